// Draws the piles of one line, in one of several arrangements.

import { element } from "../dom.ts";
import { drawCard } from "../draw/card.ts";
import { canStandUpright, CARDS_IN_ROW, spreadOut } from "../draw/decks.ts";
import type { Item, Line, Pile } from "../engine/protocol.ts";
import { counted } from "../wording.ts";

/**
 * From the most room to the least: piles as columns; as rows; as rows whose cards overlap; and as those with only a
 * name for a caption.
 */
export type Arrangement = "upright" | "rows" | "close" | "tight";

/** What stays the same through a performance. */
export interface Pack {
  cards: Item[];
  showsBacks: boolean;
}

/** One card on a row of its own would look like another pile. */
const LONGEST_SINGLE_ROW = 16;
const CARDS_IN_LONG_ROW = 26;
/** The share of a card's width that its corner needs. */
const CORNER = 0.45;

export function pileName({ number, name }: Pile): string | null {
  return number === null ? name : `pile ${number}`;
}

/** Piles that have been dealt stand side by side, as they would on a real table. */
export function canBeUpright({ piles }: Line, pack: Pack): boolean {
  const inPlay = piles.filter(({ isSetAside }) => !isSetAside);
  return inPlay.length > 1 && inPlay.every((pile) => !pile.isVariable && canStandUpright(itemsOf(pile, pack)));
}

/** Also gives how many cards' widths it needs at least. */
export function drawPiles(line: Line, pack: Pack, arrangement: Arrangement): { top: HTMLElement; cardsWide: number } {
  const inPlay = line.piles.filter(({ isSetAside }) => !isSetAside);
  const setAside = line.piles.filter(({ isSetAside }) => isSetAside);
  const isUpright = arrangement === "upright";
  const drawn = inPlay.map((pile) => drawPile(pile, line, pack, isUpright ? null : rowLength(pile, arrangement)));
  const remark = isUpright ? element("p", { class: "remark" }, "Top cards first") : null;
  const top = element(
    "div",
    { class: "table-top" },
    element("div", { class: `piles ${arrangement}` }, ...drawn, remark),
  );
  if (setAside.length > 0) {
    const small = setAside.map((pile) => drawPile(pile, line, pack, pile.cards.length));
    top.append(element("div", { class: "piles set-aside" }, ...small));
  }
  const longest = Math.max(1, ...inPlay.map((pile) => rowLength(pile, arrangement)));
  const isRoomy = top.querySelector(".roomy") !== null;
  return { top, cardsWide: isRoomy ? 1 : isUpright ? Math.min(inPlay.length, 6) * 1.6 : longest * CORNER + 1 };
}

function itemsOf({ cards, faceUp }: Pile, pack: Pack): Item[] {
  return cards.flatMap((id) => {
    const item = pack.cards[id];
    return item?.kind === "card" ? { ...item, isFaceUp: faceUp.includes(id) } : (item ?? []);
  });
}

function rowLength({ cards: { length } }: Pile, arrangement: Arrangement): number {
  if (length <= LONGEST_SINGLE_ROW) return Math.max(length, 1);
  return arrangement === "rows" ? CARDS_IN_ROW : Math.ceil(length / Math.ceil(length / CARDS_IN_LONG_ROW));
}

/** With no length of a row, it is a column. */
function drawPile(pile: Pile, line: Line, pack: Pack, inRow: number | null): HTMLElement {
  const cards = itemsOf(pile, pack).map((item, index) => {
    const id = pile.cards[index];
    const card = drawCard(item, pack.showsBacks);
    card.dataset.id = String(id);
    card.classList.toggle("given", id === line.card);
    const names = line.names.filter(([, named]) => named === id).map(([name]) => name);
    if (names.length > 0) {
      card.append(element("span", { class: "tag" }, names.join(", ")));
      card.setAttribute("aria-description", names.join(", "));
    }
    return card;
  });
  const spread = spreadOut(cards, inRow ?? 1);
  if (pile.isSetAside) spread.classList.remove("roomy");
  return element("figure", { class: pile.isInUse ? "deck in-use" : "deck" }, spread, drawCaption(pile, inRow === null));
}

function drawCaption({ cards, number, name, isVariable, isSetAside }: Pile, isColumn: boolean): HTMLElement {
  const size = counted(cards.length, "card");
  const named = name === null ? null : element("b", {}, name);
  if (isColumn) return element("figcaption", {}, number === null ? size : `Pile ${number}`, " ", named);
  const title = isSetAside ? "Set aside" : number === null ? null : `Pile ${number}`;
  const order = cards.length > 1 && !isSetAside && !isVariable ? ", top first" : "";
  const before = title === null ? null : element("span", {}, title + (named ? " " : ""));
  return element("figcaption", {}, before, named, element("span", {}, (title || named ? ": " : "") + size + order));
}

/** Lifts each name that would cover another to a higher lane, and keeps it within its pile. */
export function arrangeNames(top: HTMLElement): void {
  const GAP = 3;
  /** A marked card stands a little above its row. */
  const MOST_RAISED = 5;
  for (const spread of top.querySelectorAll<HTMLElement>(".piles:not(.upright) .spread:has(.tag)")) {
    const tags = Array.from(spread.querySelectorAll<HTMLElement>(".tag"));
    spread.style.minWidth = `${Math.max(...tags.map((tag) => tag.offsetWidth))}px`;
    const right = spread.offsetLeft + spread.offsetWidth;
    const places = tags.map((tag) => {
      const card = tag.parentElement ?? tag;
      const left = Math.min(card.offsetLeft, right - tag.offsetWidth);
      return {
        card,
        left,
        right: left + tag.offsetWidth + GAP,
        shift: left - card.offsetLeft,
        y: card.offsetTop,
        lane: -1,
      };
    });
    // From the right, so that the line down from a high name passes no lower one.
    for (const place of places.toReversed()) {
      const inRow = places.filter(({ y }) => Math.abs(y - place.y) <= MOST_RAISED);
      const covered = inRow.filter((other) => other.left < place.right && place.left < other.right);
      place.lane = 1 + Math.max(...covered.map(({ lane }) => lane));
      place.card.style.setProperty("--lane", String(place.lane));
      place.card.style.setProperty("--shift", `${place.shift}px`);
    }
  }
}
