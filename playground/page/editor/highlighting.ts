import { type EditorState, type Extension, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { ask } from "../engine/language.ts";

/** The lexer reads the whole script at each key, so a longer one goes without colours and completion. */
export const LONGEST_ASSISTED = 100_000;

export const pieces: StateField<DecorationSet> = StateField.define<DecorationSet>({
  create: lex,
  update: (old, transaction) => (transaction.docChanged ? lex(transaction.state) : old),
  provide: (field): Extension => EditorView.decorations.from(field),
});

function lex(state: EditorState): DecorationSet {
  if (state.doc.length > LONGEST_ASSISTED) return Decoration.none;
  const found = ask({ kind: "highlight", source: state.doc.toString() });
  return Decoration.set(found.map(([from, to, className]) => Decoration.mark({ class: className }).range(from, to)));
}
