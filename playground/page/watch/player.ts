import { button, byId, element, onClick, setAvailable } from "../dom.ts";
import { isFaceUp } from "../draw/card.ts";
import { cardsIn } from "../draw/decks.ts";
import { drawSentence } from "../draw/text.ts";
import type { Editor } from "../editor/editor.ts";
import { Follower } from "./follower.ts";
import { type Performance, type Scene, scenesOf } from "./performance.ts";
import { drawChoices, drawStageLabel, drawTableTop, sizeFor } from "./scene.ts";
import { slideTo } from "./slide.ts";

const MILLISECONDS_A_SCENE = 1400;
const TITLES: Record<Performance["kind"], string> = {
  plain: "The moves",
  sample: "One performance",
  failure: "The failing case",
};

/** The card table: steps through one performance, forwards and back, or plays it. */
export class Player {
  private readonly editor: Editor;
  private readonly follower: Follower = new Follower();
  private readonly table: HTMLElement = byId("table", HTMLElement);
  private readonly slider: HTMLInputElement = byId("slider", HTMLInputElement);
  private readonly inside: HTMLInputElement = byId("inside", HTMLInputElement);
  private readonly steps: HTMLElement = byId("steps", HTMLElement);
  private performance: Performance | null = null;
  private scenes: Scene[] = [];
  private showsBacks: boolean = false;
  private current: number = 0;
  private timer: number | null = null;

  constructor(editor: Editor) {
    this.editor = editor;
    onClick("back", () => this.stepTo(this.current - 1));
    onClick("forward", () => this.stepTo(this.current + 1));
    onClick("play", () => (this.timer === null ? this.play() : this.pause()));
    this.slider.addEventListener("input", () => this.stepTo(this.slider.valueAsNumber - 1));
    this.inside.addEventListener("change", () => this.load(this.performance));
    this.table.addEventListener("keydown", (event) => this.stepByKey(event));
    this.steps.addEventListener("keydown", (event) => this.stepByKey(event));
  }

  get loaded(): Performance | null {
    return this.performance;
  }

  load(performance: Performance | null): void {
    this.pause();
    this.performance = performance;
    byId("player", HTMLElement).hidden = performance === null;
    byId("nothing-to-watch", HTMLElement).hidden = performance !== null;
    this.table.replaceChildren();
    this.scenes = [];
    if (!performance) return this.editor.lightUp(null, false);

    const { kind, range, stages, isShortened } = performance;
    const hasInside = stages.some(({ depth }) => depth > 0) && stages.some(({ depth }) => depth === 0);
    this.scenes = scenesOf(stages, this.inside.checked || !hasInside);
    this.showsBacks = this.scenes.some(({ table }) => cardsIn(table).some(isFaceUp));
    byId("performance", HTMLElement).textContent = `${TITLES[kind]}, line ${this.editor.lineOf(range)}`;
    byId("shortened", HTMLElement).hidden = !isShortened;
    byId("inside-option", HTMLElement).hidden = !hasInside;
    byId("again", HTMLElement).hidden = kind === "failure" || !stages.some(({ step }) => step === "choice");

    byId("verdict", HTMLElement).dataset.kind = kind;
    this.slider.max = String(this.scenes.length);
    this.steps.replaceChildren(...this.scenes.map((scene, index) => this.drawStep(scene, index)));
    this.follower.begin(this.scenes);
    this.show(0, false);
  }

  play(): void {
    this.pause();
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

  private stepByKey(event: KeyboardEvent): void {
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

  private drawStep({ stage }: Scene, index: number): HTMLElement {
    const step = button(drawStageLabel(stage), () => this.stepTo(index), { class: "step", tabindex: "-1" });
    step.style.setProperty("--depth", String(Math.min(stage.depth, 4)));
    return element("li", {}, step);
  }

  private show(index: number, scrollsToSource: boolean): void {
    const scene = this.scenes[index];
    if (!scene) return;
    this.current = index;
    const top = drawTableTop(scene.table, this.scenes[index - 1]?.table, this.showsBacks);
    top.dataset.size = sizeFor(scene.table);
    if (this.table.hasChildNodes()) slideTo(this.table, top);
    else this.table.append(top);
    this.follower.show(scene.table);
    this.editor.lightUp(scene.stage.range, scrollsToSource);

    const count = element("span", { class: "count" }, `Step ${index + 1} of ${this.scenes.length}`);
    byId("caption", HTMLElement).replaceChildren(count, " ", drawStageLabel(scene.stage));
    const verdict = index === this.scenes.length - 1 ? this.performance?.verdict : null;
    byId("verdict", HTMLElement).replaceChildren(...drawSentence(verdict ?? ""));
    const choices = byId("choices", HTMLElement);
    choices.replaceChildren(...drawChoices(scene));
    choices.scrollTop = choices.scrollHeight;
    this.slider.value = String(index + 1);
    setAvailable("back", index > 0);
    setAvailable("forward", index < this.scenes.length - 1);
    this.steps.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.steps.children[index]?.setAttribute("aria-current", "step");
    this.steps.children[index]?.scrollIntoView({ block: "nearest" });
  }
}
