import { byId, element } from "../dom.ts";
import type { CardId, Line, Trace } from "../engine/protocol.ts";
import { type Arrangement, arrangeNames, canBeUpright, drawPiles, type Pack } from "./piles.ts";
import { drawValue } from "./scene.ts";
import { slide } from "./slide.ts";

/** The widths of a card, in pixels. If none fits, the table scrolls. */
const CARD_WIDTHS = [72, 62, 54, 48, 43, 38, 34, 30, 27, 24];
/** How well each arrangement reads, beside the others with cards of the same width. */
const CLARITY: [Arrangement, number][] = [
  ["upright", 1.8],
  ["rows", 1],
  ["close", 0.85],
  ["tight", 0.6],
];
/** Room for a card's name and its outline. */
const MARGIN_IN_VIEW = 22;

/** The cloth: shows the piles of one line as large as they can be with all in view, or else the card that matters. */
export class Table {
  readonly element: HTMLElement = byId("table", HTMLElement);
  private pack: Pack = { cards: [], showsBacks: false };
  private line: Line | null = null;
  private followed: CardId | null = null;
  private fittedTo: string = "";

  constructor() {
    new ResizeObserver(() => {
      if (this.fittedTo !== this.size) this.draw();
    }).observe(this.element);
  }

  get isShowing(): boolean {
    return this.element.offsetParent !== null;
  }

  begin({ cards, lines }: Trace): void {
    this.pack = { cards, showsBacks: lines.some(({ piles }) => piles.some(({ faceUp }) => faceUp.length > 0)) };
    this.line = null;
    this.element.replaceChildren();
  }

  show(line: Line): void {
    const isFirst = this.line === null;
    this.line = line;
    if (isFirst) this.draw();
    else slide(this.element, () => this.draw());
  }

  follow(card: CardId | null): void {
    this.followed = card;
    this.element.querySelector(".followed")?.classList.remove("followed");
    this.element.querySelector(`.card[data-id="${card}"]:not(.leaving)`)?.classList.add("followed");
    this.scroll();
  }

  /** With its scroll bar, if it has one, so that to draw on it does not change this. */
  private get size(): string {
    return `${this.element.offsetWidth} by ${this.element.offsetHeight}`;
  }

  private draw(): void {
    const { line } = this;
    this.fittedTo = this.size;
    if (!line) return;
    if (line.piles.length === 0) {
      const value = line.value === null ? null : drawValue(line.value);
      return this.element.replaceChildren(element("div", { class: "table-top" }, value));
    }
    const { scrollTop } = this.element;
    this.element.replaceChildren(this.clearest(line));
    this.element.scrollTop = scrollTop;
    this.follow(this.followed);
  }

  /** Tries each arrangement on the table. The last is also for cards that do not fit in any. */
  private clearest(line: Line): HTMLElement {
    let best: { top: HTMLElement; score: number } | null = null;
    for (const [arrangement, clarity] of CLARITY) {
      const toBeat: number = best?.score ?? 0;
      const widths = CARD_WIDTHS.filter((width) => width * clarity > toBeat);
      if (widths.length === 0 || (arrangement === "upright" && !canBeUpright(line, this.pack))) continue;
      const { top, cardsWide } = drawPiles(line, this.pack, arrangement);
      this.element.replaceChildren(top);
      const width = widths.find((each) => this.fits(top, each, cardsWide));
      if (width !== undefined || toBeat === 0) best = { top, score: (width ?? 0) * clarity };
    }
    return best?.top ?? element("div");
  }

  private fits(top: HTMLElement, width: number, cardsWide: number): boolean {
    const { paddingTop, paddingLeft } = getComputedStyle(this.element);
    top.style.setProperty("--fitted", `${width}px`);
    arrangeNames(top);
    const isLowEnough = top.offsetHeight + 2 * parseFloat(paddingTop) <= this.element.clientHeight;
    // Cards in a row overlap, but their corners must show.
    return isLowEnough && width * cardsWide <= this.element.clientWidth - 2 * parseFloat(paddingLeft);
  }

  /** Offsets are used because they are not changed by a slide that is under way. */
  private scroll(): void {
    const wanted = [".followed", ".given", ".in-use .card"].map((selector) =>
      this.element.querySelector<HTMLElement>(`.table-top ${selector}`),
    );
    const card = wanted.find((found) => found !== null);
    if (!card) return;
    const lowest = card.offsetTop + card.offsetHeight + MARGIN_IN_VIEW - this.element.clientHeight;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), card.offsetTop - MARGIN_IN_VIEW);
  }
}
