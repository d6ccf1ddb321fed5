// tools/tutorial.ts has put the manual's tutorial in the page. This makes its examples run, and links its names to help.

import { button, byId } from "../dom.ts";
import { drawCode, drawProgram, helpLink } from "../draw/text.ts";
import { ask } from "../engine/language.ts";

export function enlivenTutorial(open: (name: string, source: string) => void): void {
  const panel = byId("tutorial-panel", HTMLElement);
  for (const code of panel.querySelectorAll("code")) {
    const [topic = ""] = code.textContent.split(" ");
    if (topic === "help") code.replaceWith(drawCode(code.textContent));
    else if (ask({ kind: "hasHelp", topic })) code.replaceWith(helpLink(code.textContent, topic));
  }
  const blocks = Array.from(panel.querySelectorAll(".example pre"));
  const examples = blocks.map((block) => block.textContent);
  for (const [index, block] of blocks.entries()) {
    const example = block.textContent;
    const run = (): void => open(`tutorial_${index + 1}.trick`, standingAlone(example, examples.slice(0, index)));
    block.replaceChildren(drawProgram(example));
    block.after(button("Run", run, { class: "small", "aria-label": `Run example ${index + 1}` }));
  }
}

/** The tutorial's examples build on one another, but each is opened as a script of its own. */
function standingAlone(example: string, earlier: string[]): string {
  const definitions = ask({ kind: "definitions", example, earlier });
  const preamble = definitions.length > 0 ? ["# From earlier in the tutorial:", ...definitions, ""] : [];
  return [...preamble, example, ""].join("\n");
}
