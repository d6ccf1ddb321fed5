import { button, type Child, element } from "../dom.ts";
import type { HelpBlock } from "../engine/protocol.ts";
import { drawSentence, drawSource } from "./text.ts";

/** What a click on a page of help can do. */
export interface HelpActions {
  lookUp: (topic: string) => void;
  run: (program: string) => void;
}

export function drawHelpBlock(block: HelpBlock, actions: HelpActions | null): HTMLElement {
  switch (block.kind) {
    case "heading":
      return element("p", { class: "usage" }, block.text);
    case "paragraph":
      return element("p", {}, ...drawSentence(block.text));
    case "terms":
      return element("dl", {}, ...block.rows.flatMap(([term, meaning]) => drawTerm(term, meaning, actions)));
    case "examples":
      return element("div", {}, ...block.examples.map(([program, printed]) => drawExample(program, printed, actions)));
    case "gap":
      return element("hr");
  }
}

function drawTerm(term: string, meaning: string, actions: HelpActions | null): HTMLElement[] {
  const [name = term] = term.split(" ");
  const link: Child = actions ? button(term, () => actions.lookUp(name), { class: "link" }) : term;
  return [element("dt", {}, link), element("dd", {}, ...drawSentence(meaning))];
}

function drawExample(program: string, printed: string, actions: HelpActions | null): HTMLElement {
  return element(
    "div",
    { class: "example" },
    element("pre", {}, drawSource(program), element("samp", {}, printed)),
    actions && button("Run", () => actions.run(program), { class: "small", "aria-label": `Run ${program}` }),
  );
}
