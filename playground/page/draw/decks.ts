// Decks are spread from left to right, and piles from top to bottom, with the top card first.

import { element } from "../dom.ts";
import type { Deck, Item, Piles, View } from "../engine/protocol.ts";
import { counted, grouped } from "../wording.ts";
import { drawCard, isFaceUp, needsRoom } from "./card.ts";

/** A suit's length, so that a pack is four rows. */
export const CARDS_IN_ROW = 13;
const TALLEST_COLUMN = 9;

export function cardsIn(view: View): Item[] {
  if (view.kind === "piles") return view.piles.flatMap((pile) => pile.cards);
  return view.kind === "deck" ? view.cards : [view];
}

export function facesBothWays(cards: Item[]): boolean {
  return cards.some(isFaceUp) && cards.some((card) => card.kind === "card" && !card.isFaceUp);
}

export function drawCards(view: View, showsBacks: boolean): HTMLElement {
  if (view.kind === "piles") return drawPiles(view, showsBacks);
  if (view.kind !== "deck") return element("div", { class: "deck" }, drawSpread([view], showsBacks));
  const isWhole = view.cards.length === view.count;
  const caption = `${counted(view.count, "card")}${view.count > 1 && isWhole ? ", top first" : ""}`;
  return drawDeck(view, caption, showsBacks);
}

function drawDeck({ cards, count }: Deck, caption: string, showsBacks: boolean): HTMLElement {
  const shortened = cards.length < count ? `; the top ${grouped(cards.length)} are shown` : "";
  return element(
    "figure",
    { class: "deck" },
    drawSpread(cards, showsBacks),
    element("figcaption", {}, caption + shortened),
  );
}

function drawSpread(cards: Item[], showsBacks: boolean): HTMLElement {
  return spreadOut(
    cards.map((card) => drawCard(card, showsBacks)),
    CARDS_IN_ROW,
  );
}

export function spreadOut(cards: HTMLElement[], mostInRow: number): HTMLElement {
  const spread = element("div", { class: "spread" }, ...cards);
  if (cards.length === 0) spread.append(element("span", { class: "empty-place" }));
  spread.classList.toggle(
    "roomy",
    cards.some((card) => card.classList.contains("named")),
  );
  spread.style.setProperty("--covered", String(Math.min(cards.length, mostInRow) - 1));
  return spread;
}

export function canStandUpright(cards: Item[]): boolean {
  return cards.length <= TALLEST_COLUMN && !cards.some(needsRoom);
}

function drawPiles({ piles, count }: Piles, showsBacks: boolean): HTMLElement {
  const standsUpright = piles.every((pile) => canStandUpright(pile.cards));
  const shortened = piles.length < count ? `; the first ${piles.length} are shown` : "";
  const caption = (pile: Deck, index: number): string =>
    standsUpright ? `Pile ${index + 1}` : `Pile ${index + 1}: ${counted(pile.count, "card")}`;
  return element(
    "div",
    { class: standsUpright ? "piles upright" : "piles" },
    ...piles.map((pile, index) => drawDeck(pile, caption(pile, index), showsBacks)),
    element("p", { class: "remark" }, `${counted(count, "pile")}, top cards first${shortened}`),
  );
}
