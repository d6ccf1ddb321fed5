import { button, element } from "../dom.ts";
import { drawResult, sizeOf } from "../draw/result.ts";
import type { Editor } from "../editor/editor.ts";
import type { Ending, Problem, Range, Report, Result } from "../engine/protocol.ts";
import type { Listener } from "../engine/runner.ts";
import { type Performance, PerformanceBuilder, watchLabel } from "../watch/performance.ts";
import { counted } from "../wording.ts";
import { resultOf } from "./endings.ts";
import { clearProgress, showEnded, showProgress, showRunning } from "./status.ts";

/** Past this many cards and cells, values are written rather than drawn. */
const MOST_DRAWN = 5000;
/** The same for one statement, which may be a loop that prints. Its first result is always drawn. */
const MOST_DRAWN_FOR_A_STATEMENT = 500;

export interface Audience {
  watch: (performance: Performance) => void;
  /** Gives anything that should be said of the file. */
  fileRead: (name: string) => string | null;
  /** Gives the problem as the page would put it. */
  explain: (problem: Problem) => Problem;
  runEnded: (performances: Performance[]) => void;
}

/** What has come of one statement. */
interface Entry {
  range: Range;
  /** Made when there is first something to put in it. */
  element: HTMLElement | null;
  /** Margins that no chart has shown yet. */
  estimates: string[];
  /** The files that it has said it read. */
  files: Set<string>;
  /** How many cards and cells it has. */
  size: number;
}

/** One run of the script: puts each result under its statement as it comes. */
export class Run implements Listener {
  private readonly editor: Editor;
  private readonly audience: Audience;
  private readonly builder: PerformanceBuilder = new PerformanceBuilder();
  private readonly performances: Performance[] = [];
  private readonly problems: Problem[] = [];
  private entry: Entry | null = null;
  private results: number = 0;
  private drawn: number = 0;

  constructor(editor: Editor, audience: Audience) {
    this.editor = editor;
    this.audience = audience;
    editor.beginRun();
    showRunning();
  }

  hear(report: Report): void {
    switch (report.kind) {
      case "statement":
        this.closeEntry(false);
        this.entry = newEntry(report.range);
        return clearProgress();
      case "read": {
        const text = this.audience.fileRead(report.name);
        if (text !== null && !this.entry?.files.has(report.name)) this.take({ kind: "note", text }, null);
        this.entry?.files.add(report.name);
        return;
      }
      case "result": {
        const { result, printed } = report;
        return this.take(result.kind === "problem" ? this.audience.explain(result) : result, printed);
      }
      case "progress":
        return showProgress(this.entry ? this.editor.lineOf(this.entry.range) : 1, report.done, report.total);
      case "turn":
        this.builder.noteGame();
        this.editor.results.dropOldUpTo(Infinity);
        return showEnded("Waiting for a play, under Game.");
      case "gameOver":
        return;
      default:
        return this.builder.hear(report.trace);
    }
  }

  end(ending: Ending): void {
    const last = resultOf(ending);
    if (last) this.take(last, null);
    this.closeEntry(true);
    this.editor.results.dropOldUpTo(Infinity);
    showEnded(this.summary(ending));
    this.audience.runEnded(this.performances);
  }

  private take(result: Result, printed: string | null): void {
    if (result.kind === "estimate" && this.entry) {
      this.entry.estimates.push(result.text);
      return;
    }
    if (result.kind === "chart" && result.isEstimate) this.entry?.estimates.pop();
    if (result.kind === "problem") {
      this.problems.push(result);
      this.editor.underlineFromRun(result, this.entry !== null);
    } else if (result.kind !== "note") {
      this.results += 1;
    }
    this.builder.noteResult(result);
    const entry = this.entry ?? entryOutsideStatements(result);
    const size = sizeOf(result);
    const isCrowded = this.drawn + size > MOST_DRAWN || entry.size > MOST_DRAWN_FOR_A_STATEMENT;
    entry.size += size;
    if (!isCrowded) this.drawn += size;
    this.elementOf(entry).append(drawResult(result, printed, isCrowded, this.editor.placementOf(entry.range)));
  }

  private closeEntry(isLast: boolean): void {
    const entry = this.entry;
    if (!entry) return;
    for (const text of new Set(entry.estimates))
      this.elementOf(entry).append(drawResult({ kind: "estimate", text }, null, false));
    for (const performance of this.builder.endStatement(entry.range, isLast)) {
      this.performances.push(performance);
      const watch = button(watchLabel(performance), () => this.audience.watch(performance), { class: "small watch" });
      this.elementOf(entry).append(watch);
    }
    this.editor.results.dropOldUpTo(this.editor.locate(entry.range)?.to ?? 0);
  }

  private elementOf(entry: Entry): HTMLElement {
    if (entry.element) return entry.element;
    const place = this.editor.locate(entry.range);
    entry.element = element("li", {}, element("span", { class: "unseen" }, `Line ${this.editor.lineOf(entry.range)}:`));
    if (place) {
      this.editor.results.dropOldUpTo(place.to);
      this.editor.results.add(entry.element, place);
    }
    return entry.element;
  }

  private summary(ending: Ending): string {
    if (ending.kind === "stopped") return "Stopped.";
    const errors = this.problems.filter((problem) => problem.severity === "error");
    const first = errors[0]?.message.replaceAll("`", "");
    if (first !== undefined)
      return errors.length > 1 ? `${errors.length} errors. The first: ${first}.` : `Error: ${first}.`;
    const warnings = this.problems.length > 0 ? ` and ${counted(this.problems.length, "warning")}` : "";
    return `Finished, with ${counted(this.results, "result")}${warnings}.`;
  }
}

/** What is found before anything runs goes under the place that it points to, or else under the first line. */
function entryOutsideStatements(result: Result): Entry {
  const range = result.kind === "problem" ? result.underlined.find((part) => part.range)?.range : null;
  return newEntry(range ?? { from: 0, to: 0 });
}

function newEntry(range: Range): Entry {
  return { range, element: null, estimates: [], files: new Set(), size: 0 };
}
