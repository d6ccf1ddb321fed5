// Turns the stages of a trace into performances: scenes that can be stepped through.

import type { Range, Report, Result, Stage, View } from "../engine/protocol.ts";

const LONGEST_LEAD_UP = 300;

export interface Performance {
  kind: "plain" | "sample" | "failure";
  /** Its last statement. */
  range: Range;
  stages: Stage[];
  isShortened: boolean;
  /** How a proof came out in this performance. */
  verdict: string | null;
}

export interface Scene {
  stage: Stage;
  /** What lies on the table after it. */
  table: View;
  /** Every choice that has been made so far. */
  choices: Stage[];
}

export function watchLabel({ kind }: Performance): string {
  return { plain: "Watch", sample: "Watch one performance", failure: "Watch the failing case" }[kind];
}

/**
 * A performance is one statement that shows something, with the silent ones that led up to it. A form's sample or
 * failing case stands alone, since the lines before it are no part of that case.
 */
export class PerformanceBuilder {
  private leadUp: Stage[] = [];
  private stages: Stage[] = [];
  private kind: Performance["kind"] = "plain";
  private isSilent: boolean = true;
  private isShortened: boolean = false;
  private verdict: string | null = null;

  hear(report: Extract<Report, { kind: "stage" | "stagesLeftOut" | "sample" }>): void {
    if (report.kind === "stage") this.stages.push(report.stage);
    else if (report.kind === "sample") this.kind = "sample";
    else this.isShortened = true;
  }

  noteResult(result: Result): void {
    if (result.kind === "proof") this.verdict = "The claim holds here, as it does in every case.";
    if (result.kind === "problem" && result.code === "trick::disproved") {
      this.kind = "failure";
      const sides = result.underlined.filter(({ label }) => label.startsWith("this is "));
      const found = sides.map(({ source, label }) => label.replace("this", () => `\`${source}\``));
      this.verdict = `The claim fails${found.length > 0 ? `: ${found.join(", and ")}` : ""}.`;
    }
    if (result.kind !== "note") this.isSilent = false;
  }

  /** Gives the performance that the statement ends, if there is one worth watching. */
  endStatement(range: Range, isLast: boolean): Performance | null {
    const { kind, isShortened } = this;
    const verdict = kind === "plain" ? null : this.verdict;
    const stages = kind === "plain" ? this.leadUp.concat(this.stages) : this.stages;
    const goesOn = kind === "plain" && this.isSilent && !isLast;
    this.leadUp = goesOn ? stages.slice(-LONGEST_LEAD_UP) : [];
    this.isShortened = goesOn && (isShortened || stages.length > LONGEST_LEAD_UP);
    this.verdict = null;
    this.stages = [];
    this.kind = "plain";
    this.isSilent = true;
    const isWorthWatching = stages.some(({ step, view }) => isCards(view) || (step === "choice" && kind !== "plain"));
    return !goesOn && isWorthWatching ? { kind, range, stages, isShortened, verdict } : null;
  }
}

export function isCards(view: View): boolean {
  return view.kind === "deck" || view.kind === "piles";
}

export function scenesOf(stages: Stage[], goesInside: boolean): Scene[] {
  const scenes: Scene[] = [];
  let choices: Stage[] = [];
  for (const stage of stages) {
    const table = scenes.at(-1)?.table;
    if (stage.step === "choice") choices = [...choices, stage];
    if (stage.depth > 0 && !goesInside) continue;
    if (stage.step === "choice") {
      scenes.push({ stage, table: isCards(stage.view) ? stage.view : (table ?? stage.view), choices });
    } else if (stage.step === "move" || JSON.stringify(stage.view) !== JSON.stringify(table)) {
      scenes.push({ stage, table: stage.view, choices });
    }
  }
  return scenes;
}
