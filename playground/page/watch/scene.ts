// The parts of one scene, drawn.

import { element } from "../dom.ts";
import { cardKey, cardName, drawCard } from "../draw/card.ts";
import { cardsIn, drawCards } from "../draw/decks.ts";
import { drawSource } from "../draw/text.ts";
import type { Stage, View } from "../engine/protocol.ts";
import { counted } from "../wording.ts";
import { isCards, type Scene } from "./performance.ts";

const MOST_CHOICES_SHOWN = 12;

/** A number or a text is drawn as a card only if it was one in the scene before, as after `top`. */
export function drawTableTop(table: View, before: View | undefined, showsBacks: boolean): HTMLElement {
  if (table.kind === "deck" || table.kind === "piles" || table.kind === "card") return drawCards(table, showsBacks);
  const wasCard = before && isCards(before) && cardsIn(before).some((card) => cardKey(card) === cardKey(table));
  return wasCard ? drawCards(table, showsBacks) : element("p", { class: "plaque" }, table.text);
}

export function drawStageLabel({ step, label }: Stage): HTMLElement {
  return drawSource(step === "move" ? `| ${label}` : label);
}

export function drawChoices({ choices }: Scene): HTMLElement[] {
  const latest = choices.slice(-MOST_CHOICES_SHOWN);
  const earlier = choices.length - latest.length;
  return [
    ...(earlier > 0 ? [element("li", {}, counted(earlier, "earlier choice"))] : []),
    ...latest.map(({ label, view }) => element("li", {}, element("code", {}, label), " gave ", drawChosen(view))),
  ];
}

function drawChosen(view: View): HTMLElement {
  const MOST_CARDS = 8;
  if (view.kind === "number" || view.kind === "name" || view.kind === "other") return element("b", {}, cardName(view));
  const cards = cardsIn(view);
  const drawn = cards.slice(0, MOST_CARDS).map((card) => drawCard(card, false));
  return element("span", { class: "chosen" }, ...drawn, cards.length > MOST_CARDS ? "…" : null);
}

/** The fewer the cards, the larger they are drawn. */
export function sizeFor(table: View): string {
  const count = cardsIn(table).length;
  if (count <= 8) return "large";
  return count <= 27 ? "medium" : "small";
}
