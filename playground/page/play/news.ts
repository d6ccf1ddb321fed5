// The top of the table: a person's last play and all that came after it, one play at a time.

import { byId, element } from "../dom.ts";
import { prefersStillness } from "../watch/slide.ts";
import { type Happening, isNews, type Moment } from "./game.ts";
import { drawHappening } from "./things.ts";

const MILLISECONDS_FOR_A_PLAY = 750;
/** A long run of plays comes faster, so as to take no more than this. */
const MOST_MILLISECONDS = 7000;
/** Even with no news, the next turn waits this long, so that the second tap of a double tap plays nothing. */
const LEAST_MILLISECONDS = 300;
/** A script may print thousands of lines between two turns. They are all among its results. */
const MOST_SHOWN = 100;

export class NewsRow {
  private readonly list: HTMLElement = byId("game-news", HTMLElement);
  private readonly spoken: HTMLElement = byId("game-spoken", HTMLElement);
  private toCome: Happening[] = [];
  private afterwards: (() => void) | null = null;
  private timer: number | undefined;

  /** Shows these at once, in place of all else. */
  set(happenings: Happening[]): void {
    clearTimeout(this.timer);
    this.toCome = [];
    this.afterwards = null;
    this.list.replaceChildren(...happenings.map(drawHappening));
    this.spoken.replaceChildren();
  }

  tell({ start, since, isFresh }: Moment, afterwards: () => void): void {
    this.set(start ? [start] : []);
    this.toCome = since.slice(-MOST_SHOWN);
    this.afterwards = afterwards;
    if (!isFresh) return this.finish();
    const plays = this.toCome.filter(isNews).length;
    const pause = prefersStillness() ? 0 : Math.min(MILLISECONDS_FOR_A_PLAY, MOST_MILLISECONDS / plays);
    this.timer = window.setTimeout(() => this.step(pause), LEAST_MILLISECONDS);
  }

  /** Skips the pauses, if the first play has come. */
  hurry(): void {
    if (this.spoken.hasChildNodes()) this.finish();
  }

  private step(pause: number): void {
    const next = this.toCome.shift();
    if (next) this.add(next, true);
    if (!next || this.toCome.length === 0 || pause === 0) return this.finish();
    this.timer = window.setTimeout(() => this.step(pause), isNews(next) ? pause : 0);
  }

  private finish(): void {
    clearTimeout(this.timer);
    for (const happening of this.toCome.splice(0)) this.add(happening, false);
    const { afterwards } = this;
    this.afterwards = null;
    afterwards?.();
    // The turn may have taken some of the room. Long rules are left at their start.
    if (this.spoken.hasChildNodes()) this.list.scrollTop = this.list.scrollHeight;
  }

  private add(happening: Happening, isArriving: boolean): void {
    const drawn = drawHappening(happening);
    drawn.classList.toggle("arriving", isArriving);
    this.list.append(drawn);
    this.list.scrollTop = this.list.scrollHeight;
    this.spoken.append(element("p", {}, isNews(happening) ? happening.sentence : drawn.textContent));
  }
}
