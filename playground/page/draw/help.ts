import { button, element } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { HelpBlock } from "../engine/protocol.ts";
import { drawProgram, drawSentence, helpLink } from "./text.ts";

export type RunExample = (program: string) => void;

export function drawHelpBlock(block: HelpBlock, run: RunExample | null): HTMLElement {
  switch (block.kind) {
    case "heading":
      return element("p", { class: "usage" }, block.text);
    case "paragraph":
      return element("p", {}, ...drawSentence(block.text));
    case "terms":
      return element("dl", {}, ...block.rows.flatMap(([term, meaning]) => drawTerm(term, meaning)));
    case "examples":
      return element("div", {}, ...block.examples.map(([program, printed]) => drawExample(program, printed, run)));
    case "gap":
      return element("hr");
  }
}

/** A term is a topic, or starts with one as a usage does, or is just a label. */
function drawTerm(term: string, meaning: string): HTMLElement[] {
  const topic = [term, term.split(" ")[0] ?? term].find((each) => ask({ kind: "hasHelp", topic: each }));
  const drawn = topic === undefined ? term : helpLink(term, topic);
  return [element("dt", {}, drawn), element("dd", {}, ...drawSentence(meaning))];
}

function drawExample(program: string, printed: string, run: RunExample | null): HTMLElement {
  return element(
    "div",
    { class: "example" },
    element("pre", {}, drawProgram(program), element("samp", {}, printed)),
    run && button("Run", () => run(program), { class: "small", "aria-label": `Run ${program}` }),
  );
}
