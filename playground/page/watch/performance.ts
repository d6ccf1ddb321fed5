// Turns a run's traces into performances, and a performance into scenes that can be stepped through.

import type { Line, Range, Result, Trace } from "../engine/protocol.ts";

export interface Performance {
  trace: Trace;
  /** Its statement. */
  range: Range;
  /** How many performances of that statement came before it. */
  index: number;
  /** How a proof came out in this performance. */
  verdict: string | null;
}

export interface Scene {
  /** What was done. */
  line: Line;
  /** The line with the table after it. For a heading that is not gone into, that is the last line under it. */
  after: Line;
  /** The headings that it is under, outermost first. */
  within: Line[];
  /** The choices before it that the table does not show. */
  choices: Line[];
}

export function watchLabel({ trace }: Performance): string {
  return { statement: "Watch", sample: "Watch one performance", failure: "Watch the failing case" }[trace.occasion];
}

/** Enough to find a performance again in another run. */
export type Bookmark = Pick<Performance, "range" | "index">;

/** The one that a bookmark is for, or else the first with cards in it. */
export function findPerformance(performances: Performance[], bookmark: Bookmark | null): Performance | null {
  const overlaps = ({ range }: Performance): boolean =>
    bookmark !== null && range.from < bookmark.range.to && bookmark.range.from < range.to;
  const ofItsStatement = performances.filter(overlaps);
  const withCards = performances.find(({ trace }) => trace.lines.some(({ piles }) => piles.length > 0));
  return ofItsStatement[bookmark?.index ?? 0] ?? ofItsStatement[0] ?? withCards ?? performances[0] ?? null;
}

/** Gathers the performances of one statement after another. */
export class PerformanceBuilder {
  private traces: Trace[] = [];
  private isSilent: boolean = true;
  private verdict: string | null = null;

  hear(trace: Trace): void {
    this.traces.push(trace);
  }

  /** A game that a person has played can be watched, even if its outcome is only given a name. */
  noteGame(): void {
    this.isSilent = false;
  }

  noteResult(result: Result): void {
    if (result.kind === "proof") this.verdict = "The claim holds here, as it does in every case.";
    if (result.kind === "problem" && result.code === "trick::disproved") {
      const sides = result.underlined.filter(({ label }) => label.startsWith("this is "));
      const found = sides.map(({ source, label }) => label.replace("this", () => `\`${source}\``));
      this.verdict = `The claim fails${found.length > 0 ? `: ${found.join(", and ")}` : ""}.`;
    }
    if (result.kind !== "note") this.isSilent = false;
  }

  /** The moves of a silent `let` are watched under the results that use it. */
  endStatement(range: Range, isLast: boolean): Performance[] {
    const isWanted = ({ occasion, lines }: Trace): boolean =>
      occasion !== "statement" ||
      lines.some(({ action, piles }) => action === "announcement" || (piles.length > 0 && (isLast || !this.isSilent)));
    const performances = this.traces
      .filter(isWanted)
      .map((trace, index) => ({ trace, range, index, verdict: trace.occasion === "statement" ? null : this.verdict }));
    this.traces = [];
    this.isSilent = true;
    this.verdict = null;
    return performances;
  }
}

/** The rounds of an outermost loop are not inner steps, but what is done in each one is. */
export function isInner({ action, depth, round }: Line): boolean {
  return depth > (round === null && action !== "gap" ? 0 : 1);
}

export function scenesOf(lines: Line[], goesInside: boolean): Scene[] {
  const scenes: Scene[] = [];
  let within: Line[] = [];
  let choices: Line[] = [];
  let folded: Scene | null = null;
  for (const [index, line] of lines.entries()) {
    within = within.filter(({ depth }) => depth < line.depth);
    if (folded && line.depth <= folded.line.depth) folded = null;
    if (folded) {
      Object.assign(folded, { after: line, choices });
    } else if (line.action === "heading" && (goesInside || hasRounds(lines, index))) {
      within = [...within, line];
    } else {
      const scene = { line, after: line, within, choices };
      scenes.push(scene);
      if (line.action === "heading") folded = scene;
    }
    if (line.action === "choice" && line.value !== null) choices = [...choices, line];
  }
  return scenes;
}

function hasRounds(lines: Line[], heading: number): boolean {
  const next = lines[heading + 1];
  return next !== undefined && next.depth === 1 && next.round !== null;
}
