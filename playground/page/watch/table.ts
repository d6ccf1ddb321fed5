import { byId, element } from "../dom.ts";
import { drawCard } from "../draw/card.ts";
import { canStandUpright, CARDS_IN_ROW, spreadOut } from "../draw/decks.ts";
import type { CardId, Item, Line, Pile, Trace } from "../engine/protocol.ts";
import { counted } from "../wording.ts";
import { drawValue } from "./scene.ts";
import { slide } from "./slide.ts";

/** The widths of a card, in pixels, of which the first that fits is used. Past the last, the table scrolls. */
const CARD_WIDTHS = [72, 62, 54, 48, 43, 38, 34, 30, 27];
/** One card on a row of its own would look like another pile. */
const LONGEST_SINGLE_ROW = 16;
/** Beside other piles, a long one lies in longer rows, so that the hands that are dealt from it stay in view. */
const CARDS_IN_LONG_ROW = 26;
/** The share of a card's width that its corner needs. */
const CORNER = 0.45;
/** Room for a card's name and its outline. */
const MARGIN_IN_VIEW = 22;

export function pileName({ number, name }: Pile): string | null {
  return number === null ? name : `pile ${number}`;
}

/** The cloth: draws the piles of one line as large as they can be, and keeps the card that matters in view. */
export class Table {
  readonly element: HTMLElement = byId("table", HTMLElement);
  private cards: Item[] = [];
  private showsBacks: boolean = false;
  private followed: CardId | null = null;

  constructor() {
    new ResizeObserver(() => this.fit()).observe(this.element);
  }

  begin({ cards, lines }: Trace): void {
    this.cards = cards;
    this.showsBacks = lines.some(({ piles }) => piles.some(({ faceUp }) => faceUp.length > 0));
    this.element.replaceChildren();
  }

  show(line: Line): void {
    const redraw = (): void => {
      this.element.replaceChildren(this.drawTop(line));
      this.fit();
    };
    if (this.element.hasChildNodes()) slide(this.element, redraw);
    else redraw();
  }

  follow(card: CardId | null): void {
    this.followed = card;
    this.element.querySelector(".followed")?.classList.remove("followed");
    this.element.querySelector(`.card[data-id="${card}"]:not(.leaving)`)?.classList.add("followed");
    this.scroll();
  }

  private fit(): void {
    const top = this.element.querySelector<HTMLElement>(".table-top");
    if (!top) return;
    const { paddingTop, paddingLeft } = getComputedStyle(this.element);
    for (const width of CARD_WIDTHS) {
      top.style.setProperty("--fitted", `${width}px`);
      const isLowEnough = top.offsetHeight + 2 * parseFloat(paddingTop) <= this.element.clientHeight;
      // Cards in a row overlap, but their corners must show.
      const room = this.element.clientWidth - 2 * parseFloat(paddingLeft);
      if (isLowEnough && width * Number(top.dataset.cardsWide) <= room) break;
    }
    this.scroll();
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

  private drawTop(line: Line): HTMLElement {
    const top = element("div", { class: "table-top", "data-cards-wide": "0" });
    if (line.piles.length === 0) {
      if (line.value !== null) top.append(drawValue(line.value));
      return top;
    }
    const inPlay = line.piles.filter(({ isSetAside }) => !isSetAside);
    const setAside = line.piles.filter(({ isSetAside }) => isSetAside);
    const isUpright = inPlay.length > 1 && inPlay.every((pile) => canStandUpright(this.itemsOf(pile)));
    const drawn = inPlay.map((pile) => this.drawPile(pile, line, isUpright ? null : rowLength(pile, inPlay)));
    const remark = isUpright ? element("p", { class: "remark" }, "Top cards first") : null;
    top.append(element("div", { class: isUpright ? "piles upright" : "piles" }, ...drawn, remark));
    if (setAside.length > 0) {
      const small = setAside.map((pile) => this.drawPile(pile, line, pile.cards.length));
      top.append(element("div", { class: "piles set-aside" }, ...small));
    }
    const isRoomy = top.querySelector(".roomy") !== null;
    const longest = Math.max(1, ...inPlay.map((pile) => rowLength(pile, inPlay)));
    top.dataset.cardsWide = String(isRoomy ? 1 : isUpright ? Math.min(inPlay.length, 6) * 1.6 : longest * CORNER + 1);
    return top;
  }

  private itemsOf({ cards, faceUp }: Pile): Item[] {
    return cards.flatMap((id) => {
      const item = this.cards[id];
      return item?.kind === "card" ? { ...item, isFaceUp: faceUp.includes(id) } : (item ?? []);
    });
  }

  /** With no length of a row, it is a column. */
  private drawPile(pile: Pile, line: Line, inRow: number | null): HTMLElement {
    let tags = 0;
    const cards = this.itemsOf(pile).map((item, index) => {
      const id = pile.cards[index];
      const card = drawCard(item, this.showsBacks);
      card.dataset.id = String(id);
      card.classList.toggle("followed", id === this.followed);
      card.classList.toggle("given", id === line.card);
      const names = line.names.filter(([, named]) => named === id).map(([name]) => name);
      if (names.length > 0) {
        // Neighbours' names take turns, so that they do not cover each other.
        const tag = element("span", { class: tags++ % 2 === 0 ? "tag" : "tag under" }, names.join(", "));
        tag.classList.toggle("leftward", inRow !== null && index % inRow >= inRow / 2);
        card.append(tag);
        card.setAttribute("aria-description", tag.textContent);
      }
      return card;
    });
    const spread = spreadOut(cards, inRow ?? 1);
    if (pile.isSetAside) spread.classList.remove("roomy");
    return element(
      "figure",
      { class: pile.isInUse ? "deck in-use" : "deck" },
      spread,
      drawCaption(pile, inRow === null),
    );
  }
}

function rowLength({ cards }: Pile, inPlay: Pile[]): number {
  if (cards.length <= LONGEST_SINGLE_ROW) return cards.length;
  return inPlay.length > 1 && cards.length > CARDS_IN_LONG_ROW ? CARDS_IN_LONG_ROW : CARDS_IN_ROW;
}

function drawCaption({ cards, number, name, isSetAside }: Pile, isColumn: boolean): HTMLElement {
  const size = counted(cards.length, "card");
  const named = name === null ? null : element("b", {}, name);
  if (isColumn) return element("figcaption", {}, number === null ? size : `Pile ${number}`, " ", named);
  const title = isSetAside ? "Set aside" : number === null ? null : `Pile ${number}`;
  const order = cards.length > 1 && !isSetAside ? ", top first" : "";
  return element("figcaption", {}, title, title && named && " ", named, title || named ? ": " : null, size + order);
}
