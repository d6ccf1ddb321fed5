import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { forEachDiagnostic, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type ChangeDesc, EditorState, type Extension } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { byId, element } from "../dom.ts";
import { drawSentence } from "../draw/text.ts";
import type { Problem, Range } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";
import { assistance, builtInAt, drawHint } from "./assistance.ts";
import { gaps, spotlight } from "./decorations.ts";
import { pieces } from "./highlighting.ts";
import { mapRange, ResultLayer } from "./result-layer.ts";
import { underlinesOf } from "./underlines.ts";

export class Editor {
  readonly results: ResultLayer;
  private readonly view: EditorView;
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
    this.view.setState(EditorState.create({ doc: source, extensions: this.extensions() }));
    this.beginRun();
    byId("scroller", HTMLElement).scrollTo(0, 0);
  }

  focus(): void {
    this.view.focus();
  }

  beginRun(): void {
    this.editsSinceRun = this.view.state.changes().desc;
    this.results.markStale();
    this.underline([]);
  }

  /** Where a range that the latest run gave is now, unless it has been deleted. */
  locate(range: Range): Range | null {
    return range.to > this.editsSinceRun.length ? null : mapRange(range, this.editsSinceRun);
  }

  lineOf(range: Range): number {
    return this.view.state.doc.lineAt(this.locate(range)?.from ?? 0).number;
  }

  /** The ranges are those of the script as it is now, unless `locate` is given. */
  underline(problems: Problem[], locate: (range: Range) => Range | null = (range) => range): void {
    this.view.dispatch(
      setDiagnostics(
        this.view.state,
        problems.flatMap((problem) => underlinesOf(problem, locate)),
      ),
    );
  }

  lightUp(range: Range | null, scrollsToIt: boolean): void {
    const place = range && this.locate(range);
    const marks = place && place.from < place.to ? [Decoration.mark({ class: "lit" }).range(place.from, place.to)] : [];
    const scroll = place && scrollsToIt ? [EditorView.scrollIntoView(place.from, { yMargin: 40 })] : [];
    this.view.dispatch({ effects: [spotlight.set.of(Decoration.set(marks)), ...scroll] });
  }

  revealError(): void {
    this.results.reveal(".problem.error");
  }

  /** The operation or keyword at the cursor, or nothing. */
  wordAtCursor(): string {
    const word = builtInAt(this.view.state, this.view.state.selection.main.head);
    return word ? this.view.state.sliceDoc(word.from, word.to) : "";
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

      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      keymap.of([
        // The whole page listens for this, and the editor must not add a line as well.
        { key: "Ctrl-Enter", run: (): boolean => true },
        { key: "Meta-Enter", run: (): boolean => true },
        // With nothing to complete, Tab leaves the editor, as a keyboard's user expects.
        { key: "Tab", run: acceptCompletion },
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
      this.onEdit();
    }
    if (update.geometryChanged) this.results.place();
    if (update.transactions.length > 0 || update.focusChanged) this.showHint();
  }

  /** A finger and a keyboard cannot hover, so what is at the cursor is also explained under the editor. */
  private showHint(): void {
    const { state, hasFocus } = this.view;
    const cursor = state.selection.main.head;
    let hint = hasFocus ? drawHint(state) : [];
    forEachDiagnostic(state, ({ message, severity }, from, to) => {
      if (hasFocus && severity !== "info" && from <= cursor && cursor <= to) hint = drawSentence(capitalised(message));
    });
    byId("hint", HTMLElement).replaceChildren(element("span", {}, ...hint));
  }
}
