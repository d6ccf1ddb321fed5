import type { Diagnostic } from "@codemirror/lint";
import { element } from "../dom.ts";
import { drawHelp } from "../draw/problem.ts";
import { drawSentence } from "../draw/text.ts";
import type { Problem, Range } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";

/** The first part that is in this script carries the message and the help, and the others only their labels. */
export function underlinesOf(problem: Problem, locate: (range: Range) => Range | null): Diagnostic[] {
  const underlines: Diagnostic[] = [];
  for (const { range, label } of problem.underlined) {
    const place = range && locate(range);
    if (!place) continue;
    if (underlines.length === 0) {
      const renderMessage = (): HTMLElement => drawTip(problem.message, label, problem.help);
      const message = problem.help === null ? problem.message : `${problem.message}. Help: ${problem.help}`;
      underlines.push({ ...place, severity: problem.severity, message, renderMessage });
    } else if (label !== "") {
      underlines.push({ ...place, severity: "info", message: label });
    }
  }
  return underlines;
}

function drawTip(message: string, label: string, help: string | null): HTMLElement {
  return element(
    "div",
    { class: "tip" },
    element("p", {}, ...drawSentence(capitalised(message))),
    label === "" ? null : element("p", {}, ...drawSentence(capitalised(label))),
    help === null ? null : drawHelp(help),
  );
}
