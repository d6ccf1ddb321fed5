// tools/tutorial.ts has put the manual's tutorial in the page. This colours its examples and makes them run.

import { button, byId } from "../dom.ts";
import { drawSource } from "../draw/text.ts";
import { ask } from "../engine/language.ts";

export function enlivenTutorial(open: (name: string, source: string) => void): void {
  const blocks = Array.from(byId("tutorial-panel", HTMLElement).querySelectorAll(".example pre"));
  const examples = blocks.map((block) => block.textContent);
  for (const [index, block] of blocks.entries()) {
    const example = block.textContent;
    const run = (): void => open(`tutorial_${index + 1}.trick`, standingAlone(example, examples.slice(0, index)));
    block.replaceChildren(drawSource(example));
    block.after(button("Run", run, { class: "small", "aria-label": `Run example ${index + 1}` }));
  }
}

/** The tutorial's examples build on one another, but each is opened as a script of its own. */
function standingAlone(example: string, earlier: string[]): string {
  const definitions = ask({ kind: "definitions", example, earlier });
  const preamble = definitions.length > 0 ? ["# From earlier in the tutorial:", ...definitions, ""] : [];
  return [...preamble, example, ""].join("\n");
}
