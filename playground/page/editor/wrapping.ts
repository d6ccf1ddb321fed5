import type { EditorState, Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { indentStyle } from "../draw/text.ts";

/** The rest of a long line hangs below its start, so that it is not taken for a line of an outer block. */
export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.compute(["doc"], indents)];

function indents({ doc }: EditorState): DecorationSet {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  const indented = lines.filter(({ text }) => text.startsWith(" "));
  return Decoration.set(
    indented.map(({ from, text }) => Decoration.line({ attributes: { style: indentStyle(text) } }).range(from)),
  );
}
