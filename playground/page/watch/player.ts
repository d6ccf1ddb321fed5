import { button, byId, element, onClick, setAvailable } from "../dom.ts";
import { drawSentence } from "../draw/text.ts";
import type { Editor } from "../editor/editor.ts";
import type { Line, Trace } from "../engine/protocol.ts";
import { Follower } from "./follower.ts";
import { type Bookmark, isInner, type Performance, type Scene, scenesOf } from "./performance.ts";
import { drawChoices, drawLabel, drawValue, drawWithin } from "./scene.ts";
import { Table } from "./table.ts";

const MILLISECONDS_A_SCENE = 1400;
const TITLES: Record<Trace["occasion"], string> = {
  statement: "The moves",
  sample: "One performance",
  failure: "The failing case",
};

/** The card table: steps through one performance, forwards and back, or plays it. */
export class Player {
  private readonly editor: Editor;
  private readonly table: Table = new Table();
  private readonly follower: Follower = new Follower(this.table);
  private readonly slider: HTMLInputElement = byId("slider", HTMLInputElement);
  private readonly inside: HTMLInputElement = byId("inside", HTMLInputElement);
  private readonly steps: HTMLElement = byId("steps", HTMLElement);
  private performance: Performance | null = null;
  private scenes: Scene[] = [];
  /** For each scene, its row in the list of steps, which has the headings too. */
  private rows: HTMLElement[] = [];
  private current: number = 0;
  private timer: number | null = null;

  constructor(editor: Editor) {
    this.editor = editor;
    onClick("back", () => this.stepTo(this.current - 1));
    onClick("forward", () => this.stepTo(this.current + 1));
    onClick("play", () => (this.timer === null ? this.play() : this.pause()));
    this.slider.addEventListener("input", () => this.stepTo(this.slider.valueAsNumber - 1));
    this.inside.addEventListener("change", () => this.listScenes(this.scenes[this.current]?.line));
    addEventListener("keydown", (event) => this.stepByKey(event));
    // The table has no size once its drawer is closed, or another panel is shown.
    new ResizeObserver(() => this.table.isShowing || this.pause()).observe(this.table.element);
  }

  get loaded(): Performance | null {
    return this.performance;
  }

  /** Where the statement that is being watched is now, after any edits. */
  get bookmark(): Bookmark | null {
    const range = this.performance && this.editor.locate(this.performance.range);
    return range && { range, index: this.performance?.index ?? 0 };
  }

  /** For another script, whose cards are others. */
  clear(): void {
    this.follower.forget();
    this.load(null);
  }

  load(performance: Performance | null): void {
    this.pause();
    this.performance = performance;
    byId("player", HTMLElement).hidden = performance === null;
    byId("nothing-to-watch", HTMLElement).hidden = performance !== null;
    this.scenes = [];
    if (!performance) return this.editor.lightUp(null, false);

    const { trace, range } = performance;
    const hasChoices = trace.lines.some(({ action }) => action === "choice" || action === "announcement");
    byId("performance", HTMLElement).textContent = `${TITLES[trace.occasion]}, line ${this.editor.lineOf(range)}`;
    byId("inside-option", HTMLElement).hidden = !trace.lines.some(isInner);
    byId("again", HTMLElement).hidden = trace.occasion === "failure" || !hasChoices;
    byId("verdict", HTMLElement).dataset.kind = trace.occasion;
    this.table.begin(trace);
    this.follower.begin(trace);
    this.listScenes();
  }

  play(): void {
    this.pause();
    if (!this.table.isShowing) return;
    if (this.current === this.scenes.length - 1) this.show(0, true);
    byId("play", HTMLElement).textContent = "Pause";
    this.timer = window.setInterval(() => {
      this.show(this.current + 1, true);
      if (this.current === this.scenes.length - 1) this.pause();
    }, MILLISECONDS_A_SCENE);
  }

  pause(): void {
    if (this.timer !== null) clearInterval(this.timer);
    this.timer = null;
    byId("play", HTMLElement).textContent = "Play";
  }

  private stepTo(index: number): void {
    this.pause();
    if (index !== this.current) this.show(index, true);
  }

  /** The keys step wherever the focus is in the panel, or if nothing has it, unless a list needs them. */
  private stepByKey(event: KeyboardEvent): void {
    const { target: focused, altKey, ctrlKey, metaKey } = event;
    const isInPanel = focused instanceof Element && focused.matches("body, #player :not(select)");
    if (!isInPanel || !this.table.isShowing || altKey || ctrlKey || metaKey) return;
    const targets: Record<string, number> = {
      ArrowLeft: this.current - 1,
      ArrowRight: this.current + 1,
      Home: 0,
      End: this.scenes.length - 1,
    };
    const target = targets[event.key];
    if (target === undefined) return;
    event.preventDefault();
    this.stepTo(target);
  }

  /** Shows the scene that a line is part of, or else the first. */
  private listScenes(shown?: Line): void {
    this.pause();
    const lines = this.performance?.trace.lines ?? [];
    this.scenes = scenesOf(lines, this.inside.checked);
    this.slider.max = String(this.scenes.length);
    this.steps.replaceChildren();
    this.rows = this.scenes.map(({ line, within }, index) => {
      const headings = within.filter((heading) => !this.scenes[index - 1]?.within.includes(heading));
      const row = this.drawStep(line, index);
      this.steps.append(...headings.map((heading) => this.drawStep(heading, index)), row);
      return row;
    });
    const place = shown ? lines.indexOf(shown) : 0;
    this.show(
      this.scenes.findIndex(({ after }) => lines.indexOf(after) >= place),
      false,
    );
  }

  private drawStep(line: Line, index: number): HTMLElement {
    const step = button(drawLabel(line), () => this.stepTo(index), { class: "step", tabindex: "-1" });
    step.style.setProperty("--depth", String(Math.min(line.depth, 4)));
    return element("li", {}, step);
  }

  private show(index: number, scrollsToSource: boolean): void {
    const scene = this.scenes[index];
    if (!scene) return;
    this.current = index;
    // The words come first, since the cards are sized to the room that they leave.
    this.tell(scene, index);
    this.table.show(scene.after);
    this.follower.show(scene.after);
    this.editor.lightUp(scene.line.range, scrollsToSource);

    this.slider.value = String(index + 1);
    setAvailable("back", index > 0);
    setAvailable("forward", index < this.scenes.length - 1);
    this.steps.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.rows[index]?.setAttribute("aria-current", "step");
    this.rows[index]?.scrollIntoView({ block: "nearest" });
  }

  private tell(scene: Scene, index: number): void {
    const { line, after } = scene;
    byId("within", HTMLElement).replaceChildren(`Step ${index + 1} of ${this.scenes.length}`, ...drawWithin(scene));
    byId("caption", HTMLElement).replaceChildren(drawLabel(line));
    byId("meaning", HTMLElement).replaceChildren(...drawSentence(line.meaning));
    // With no cards, the table has the value.
    const value = after.piles.length > 0 ? after.value : null;
    byId("value", HTMLElement).replaceChildren(...(value === null ? [] : [drawValue(value)]));
    const verdict = index === this.scenes.length - 1 ? this.performance?.verdict : null;
    byId("verdict", HTMLElement).replaceChildren(...drawSentence(verdict ?? ""));
    const choices = byId("choices", HTMLElement);
    choices.replaceChildren(...drawChoices(scene));
    choices.scrollLeft = choices.scrollWidth;
  }
}
