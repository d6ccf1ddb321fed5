// One card: a playing card, or a number or a name that stands for one.

import { element } from "../dom.ts";
import type { Item, PlayingCard, Suit } from "../engine/protocol.ts";

const RANK_SIGNS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const RANK_NAMES = ["ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king"];
// The selector after each symbol keeps phones from drawing it as an emoji.
const SUIT_SIGNS: Record<Suit, string> = {
  clubs: "♣\uFE0E",
  diamonds: "♦\uFE0E",
  hearts: "♥\uFE0E",
  spades: "♠\uFE0E",
};
const COURT_SIGNS: Record<number, string> = { 11: "♞", 12: "♛", 13: "♚" };
const LONGEST_CORNER = 3;

export function cardName(item: Item): string {
  if (item.kind !== "card") return item.text === "" ? "a blank" : item.text;
  return item.rank === null ? "joker" : `${RANK_NAMES[item.rank - 1]} of ${item.suit}`;
}

/** The same for equal cards, whichever way they face. */
export function cardKey(item: Item): string {
  return `${item.kind}:${cardName(item)}`;
}

export function isFaceUp(item: Item): boolean {
  return item.kind === "card" && item.isFaceUp;
}

/** Whether what it says is too long for a corner, so that it cannot lie under its neighbour. */
export function needsRoom(item: Item): boolean {
  return item.kind !== "card" && item.text.length > LONGEST_CORNER;
}

/** Cards are face down by default, so backs are drawn only on request, and even then say what they are. */
export function drawCard(item: Item, showsBacks: boolean): HTMLElement {
  const card = element("span", { class: "card", role: "img" });
  let facing = "";
  if (item.kind === "card") {
    paintFace(card, item);
    if (item.isFaceUp || showsBacks) {
      card.dataset.facing = item.isFaceUp ? "up" : "down";
      facing = `, face ${card.dataset.facing}`;
    }
  } else if (needsRoom(item)) {
    card.classList.add("named");
    card.append(element("span", { class: "name" }, item.text));
  } else {
    card.classList.add("numbered");
    card.append(element("span", { class: "corner" }, item.text), element("span", { class: "pip" }, item.text));
  }
  if (item.kind !== "card") card.style.setProperty("--hue", String(hue(item.text)));
  card.title = cardName(item) + facing;
  card.setAttribute("aria-label", card.title);
  return card;
}

function paintFace(card: HTMLElement, { rank, suit }: PlayingCard): void {
  const rankSign = rank === null ? "★" : (RANK_SIGNS[rank - 1] ?? "");
  const suitSign = suit === null ? "" : SUIT_SIGNS[suit];
  const courtSign = rank === null ? "JKR" : COURT_SIGNS[rank];
  card.classList.add(suit ?? "joker");
  card.classList.toggle("court", courtSign !== undefined);
  card.append(
    element("span", { class: "corner" }, rankSign, element("span", { class: "suit" }, suitSign)),
    element("span", { class: "pip" }, courtSign ?? suitSign),
  );
}

/** Neighbouring numbers get neighbouring colours, so that a shuffle's pattern shows. Equal names get the same. */
function hue(text: string): number {
  if (Number.isSafeInteger(Number(text))) return (Number(text) * 23) % 360;
  return Array.from(text).reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
}
