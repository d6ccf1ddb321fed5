// Completion, help on hover and the hint for a call, all from the library's table of operations.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { element } from "../dom.ts";
import { drawHelpBlock } from "../draw/help.ts";
import { ask } from "../engine/language.ts";
import type { Range } from "../engine/protocol.ts";
import { LONGEST_ASSISTED, pieces } from "./highlighting.ts";

export const assistance: Extension = [
  // With nothing selected, Enter starts a new line. It takes a suggestion only after an arrow key has picked one.
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  // With nothing to complete, Tab leaves the editor, as a keyboard's user expects.
  keymap.of([{ key: "Tab", run: takeSuggestion }]),
  hoverTooltip(explain),
];

function takeSuggestion(view: EditorView): boolean {
  if (selectedCompletion(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  if (state.doc.length > LONGEST_ASSISTED) return null;
  const { partial, words } = ask({ kind: "complete", source: state.doc.toString(), typed: state.sliceDoc(0, pos) });
  if (!explicit && (partial === "" || words.some(({ word }) => word === partial))) return null;
  const options = words.map(({ word, isOwn }): Completion => {
    return isOwn ? { label: word, detail: "your own", boost: 1 } : { label: word, info: () => drawBrief(word) };
  });
  return { from: pos - partial.length, options };
}

function explain(view: EditorView, position: number): Tooltip | null {
  const word = builtInAt(view.state, position);
  if (!word) return null;
  const topic = view.state.sliceDoc(word.from, word.to);
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom: drawBrief(topic) }) };
}

/** The operation or keyword at a position. */
export function builtInAt(state: EditorState, position: number): Range | null {
  let found: Range | null = null;
  state.field(pieces).between(position, position, (from, to, mark) => {
    const { class: className } = mark.spec as { class: string };
    if (className === "operation" || className === "keyword") found = { from, to };
  });
  return found;
}

/** The first part of a page of help. */
function drawBrief(topic: string): HTMLElement {
  const blocks = ask({ kind: "help", topic });
  const gap = blocks.findIndex((block) => block.kind === "gap");
  const brief = gap === -1 ? blocks : blocks.slice(0, gap);
  return element("div", { class: "help-page brief" }, ...brief.map((block) => drawHelpBlock(block, null)));
}
