import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type ChangeDesc, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  closeHoverTooltips,
  Decoration,
  EditorView,
  hasHoverTooltips,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { byId } from "../dom.ts";
import { newViewpoint, type Placement } from "../draw/table.ts";
import type { Problem, Range } from "../engine/protocol.ts";
import { assistance, builtInAt } from "./assistance.ts";
import { gaps, spotlight } from "./decorations.ts";
import { pieces } from "./highlighting.ts";
import { type Hint, hintForCall, hintForProblem } from "./hint.ts";
import { mapRange, ResultLayer } from "./result-layer.ts";
import { Underlines } from "./underlines.ts";
import { wrapping } from "./wrapping.ts";

export class Editor {
  readonly results: ResultLayer;
  private readonly view: EditorView;
  private readonly underlines: Underlines = new Underlines();
  private readonly onEdit: () => void;
  /** A run knows the script as it was when it began. */
  private editsSinceRun: ChangeDesc;

  constructor(onEdit: () => void) {
    this.onEdit = onEdit;
    this.view = new EditorView({ parent: byId("editor", HTMLElement), extensions: this.extensions() });
    this.results = new ResultLayer(this.view);
    this.editsSinceRun = this.view.state.changes().desc;
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh, so that Undo cannot mix two scripts. */
  open(source: string): void {
    this.results.clear();
    this.underlines.clear();
    this.view.setState(EditorState.create({ doc: source, extensions: this.extensions() }));
    this.beginRun();
    byId("scroller", HTMLElement).scrollTo(0, 0);
  }

  /** Makes a change that came from elsewhere. Only the part that differs is replaced, so the cursor and results stay. */
  change(source: string, isUndoable: boolean = false): void {
    const old = this.source;
    if (old === source) return;
    const shorter = Math.min(old.length, source.length);
    let from = 0;
    while (from < shorter && old[from] === source[from]) from += 1;
    let tail = 0;
    while (from + tail < shorter && old.at(-1 - tail) === source.at(-1 - tail)) tail += 1;
    const changes = { from, to: old.length - tail, insert: source.slice(from, source.length - tail) };
    this.view.dispatch({ changes, annotations: Transaction.addToHistory.of(isUndoable) });
  }

  focus(): void {
    this.view.focus();
  }

  beginRun(): void {
    this.editsSinceRun = this.view.state.changes().desc;
    this.results.markStale();
    this.underlines.clear();
    this.showUnderlines();
  }

  /** Where a range that the latest run gave is now, unless it has been deleted. */
  locate(range: Range): Range | null {
    return range.to > this.editsSinceRun.length ? null : mapRange(range, this.editsSinceRun);
  }

  lineOf(range: Range): number {
    return this.view.state.doc.lineAt(this.locate(range)?.from ?? 0).number;
  }

  /** For the results of the statement that the latest run gave this range for. */
  placementOf(range: Range): Placement {
    const [line, place] = [this.lineOf(range), this.locate(range)];
    const name = byId("script-name", HTMLInputElement);
    return {
      // The statement may have been deleted while it ran.
      viewpoint: place ? this.results.viewpointAt(place) : newViewpoint(),
      fileName: () => `${name.defaultValue.replace(/\.trick$/u, "")}_line_${line}`,
    };
  }

  /** A problem that was found before any statement ran is one that a check can find too. */
  underlineFromRun(problem: Problem, tookARun: boolean): void {
    this.underlines.addFromRun(problem, tookARun, (range) => this.locate(range));
    this.showUnderlines();
  }

  underlineFromCheck(problems: Problem[]): void {
    this.underlines.setFromCheck(problems);
    this.showUnderlines();
  }

  lightUp(range: Range | null, scrollsToIt: boolean): void {
    const place = range && this.locate(range);
    const marks = place && place.from < place.to ? [Decoration.mark({ class: "lit" }).range(place.from, place.to)] : [];
    const scroll = place && scrollsToIt ? [EditorView.scrollIntoView(place.from, { yMargin: 40 })] : [];
    this.view.dispatch({ effects: [spotlight.set.of(Decoration.set(marks)), ...scroll] });
  }

  /** Brings an error into view, or else the result of the line being worked on. */
  revealResult(wasEdited: boolean): void {
    const { doc, selection } = this.view.state;
    this.results.reveal(doc.lineAt(selection.main.head).from, wasEdited);
  }

  /** The page of help for what the hint says, or else for the word at the cursor, or nothing. */
  topicAtCursor(): string {
    const { state } = this.view;
    const word = builtInAt(state, state.selection.main.head);
    return this.hint()?.topic ?? (word ? state.sliceDoc(word.from, word.to) : "");
  }

  /** Says whether there were any. */
  closePopups(): boolean {
    const hadAny = hasHoverTooltips(this.view.state);
    if (hadAny) this.view.dispatch({ effects: closeHoverTooltips });
    return hadAny;
  }

  private extensions(): Extension {
    return [
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      bracketMatching(),
      placeholder("Try:  pack | shuffle | take 5"),
      pieces,
      assistance,
      spotlight.field,
      gaps.field,
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      keymap.of([
        // The whole page listens for this, and the editor must not add a line as well.
        { key: "Ctrl-Enter", run: (): boolean => true },
        { key: "Meta-Enter", run: (): boolean => true },
        { key: "F8", run: nextDiagnostic },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of((update) => this.follow(update)),
    ];
  }

  private follow(update: ViewUpdate): void {
    if (update.docChanged) {
      this.editsSinceRun = this.editsSinceRun.composeDesc(update.changes.desc);
      this.results.followEdit(update.changes);
      this.underlines.followEdit(update.changes, update.startState.doc, update.state.doc);
      this.showUnderlines();
      this.closePopups();
      this.onEdit();
    }
    if (update.geometryChanged) this.results.place();
    if (update.transactions.length > 0 || update.focusChanged) this.showHint();
  }

  private showUnderlines(): void {
    this.view.dispatch(setDiagnostics(this.view.state, this.underlines.diagnostics()));
  }

  private hint(): Hint | null {
    const { state } = this.view;
    const problem = this.underlines.problemAt(state.selection.main.head);
    return problem ? hintForProblem(problem) : hintForCall(state);
  }

  private showHint(): void {
    const hint = this.view.hasFocus ? this.hint() : null;
    byId("hint", HTMLElement).replaceChildren(...(hint ? [hint.drawn] : []));
  }
}
