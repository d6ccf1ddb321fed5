// The problems that are underlined. A check finds some as the script is typed, but others only come of a run.

import type { Diagnostic } from "@codemirror/lint";
import type { ChangeDesc, Text } from "@codemirror/state";
import { element } from "../dom.ts";
import { drawHelp } from "../draw/problem.ts";
import { drawSentence } from "../draw/text.ts";
import type { Problem, Range } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";
import { mapRange } from "./result-layer.ts";

interface Marked {
  problem: Problem;
  tookARun: boolean;
  /** Its parts in this script, where they are now. The first is the guilty one. */
  parts: (Range & { label: string })[];
}

export class Underlines {
  private marked: Marked[] = [];

  clear(): void {
    this.marked = [];
  }

  /** `locate` says where a range that the run gave is now. */
  addFromRun(problem: Problem, tookARun: boolean, locate: (range: Range) => Range | null): void {
    this.marked.push({
      problem,
      tookARun: tookARun || problem.severity === "warning",
      parts: partsOf(problem, locate),
    });
  }

  /** A check cannot tell whether a problem that took a run has gone, so those stay. */
  setFromCheck(problems: Problem[]): void {
    const found = problems.map((problem) => ({ problem, tookARun: false, parts: partsOf(problem, (range) => range) }));
    this.marked = [...this.marked.filter(({ tookARun }) => tookARun), ...found];
  }

  /** A problem goes once any of its lines is changed. */
  followEdit(changes: ChangeDesc, before: Text, after: Text): void {
    this.marked = this.marked.flatMap((each) => {
      const parts = each.parts.flatMap((part) => {
        const place = mapRange(part, changes);
        return place && linesOf(place, after) === linesOf(part, before) ? [{ ...part, ...place }] : [];
      });
      return parts.length === each.parts.length ? [{ ...each, parts }] : [];
    });
  }

  problemAt(position: number): Problem | undefined {
    return this.marked.find(({ parts }) => parts.some(({ from, to }) => from <= position && position <= to))?.problem;
  }

  /** The first part of each carries the message and the help, and the others only their labels. */
  diagnostics(): Diagnostic[] {
    return this.marked.flatMap(({ problem, parts }) =>
      parts.flatMap(({ from, to, label }, index): Diagnostic[] => {
        if (index > 0) return label === "" ? [] : [{ from, to, severity: "info", message: label }];
        const { severity, message, help } = problem;
        return [{ from, to, severity, message, renderMessage: () => drawTip(message, label, help) }];
      }),
    );
  }
}

function linesOf({ from, to }: Range, text: Text): string {
  return text.sliceString(text.lineAt(from).from, text.lineAt(to).to).trim();
}

function partsOf({ underlined }: Problem, locate: (range: Range) => Range | null): Marked["parts"] {
  return underlined.flatMap(({ range, label }) => {
    const place = range && locate(range);
    return place ? [{ ...place, label }] : [];
  });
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
