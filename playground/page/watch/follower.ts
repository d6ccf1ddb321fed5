import { byId, element } from "../dom.ts";
import { cardKey, cardName } from "../draw/card.ts";
import { cardsIn } from "../draw/decks.ts";
import type { Item, View } from "../engine/protocol.ts";
import { isCards, type Scene } from "./performance.ts";

const MOST_OFFERED = 500;
const MOST_PLACES_TOLD = 6;

/** Marks one card through a performance, and says where it is. A click picks it, and so does a list, for a keyboard. */
export class Follower {
  private readonly list: HTMLSelectElement = byId("follow", HTMLSelectElement);
  private readonly table: HTMLElement = byId("table", HTMLElement);
  private view: View | null = null;

  constructor() {
    this.list.addEventListener("change", () => this.mark());
    this.table.addEventListener("click", ({ target }) => {
      const key = target instanceof Element ? target.closest<HTMLElement>(".card")?.dataset.key : undefined;
      if (key === undefined) return;
      if (!Array.from(this.list.options).some(({ value }) => value === key)) this.offerFromTable(key);
      this.list.value = key === this.list.value ? "" : key;
      this.mark();
    });
  }

  /** At first it follows the card that the spectator chose, if there is one. */
  begin(scenes: Scene[]): void {
    const cards = scenes.flatMap(({ table }) => (isCards(table) ? cardsIn(table) : []));
    const distinct = [...new Map(cards.map((card) => [cardKey(card), card])).values()].slice(0, MOST_OFFERED);
    this.list.replaceChildren(element("option", { value: "" }, "no card"), ...distinct.map(drawOption));
    const chosen = scenes.at(-1)?.choices.find(({ view }) => view.kind === "card")?.view;
    if (chosen?.kind === "card" && cards.some((card) => cardKey(card) === cardKey(chosen)))
      this.list.value = cardKey(chosen);
  }

  show(view: View): void {
    this.view = view;
    this.mark();
  }

  private offerFromTable(key: string): void {
    const card = this.view && cardsIn(this.view).find((each) => cardKey(each) === key);
    if (card) this.list.append(drawOption(card));
  }

  private mark(): void {
    const key = this.list.value;
    for (const card of this.table.querySelectorAll<HTMLElement>(".card")) {
      card.classList.toggle("followed", card.dataset.key === key);
    }
    byId("whereabouts", HTMLElement).textContent = key !== "" && this.view ? whereabouts(key, this.view) : "";
  }
}

function drawOption(card: Item): HTMLElement {
  return element("option", { value: cardKey(card) }, cardName(card));
}

function whereabouts(key: string, view: View): string {
  const positionsIn = (cards: Item[]): number[] =>
    cards.flatMap((card, index) => (cardKey(card) === key ? [index + 1] : []));
  const places =
    view.kind === "piles"
      ? view.piles.flatMap((pile, index) =>
          positionsIn(pile.cards).map((position) => `${position} in pile ${index + 1}`),
        )
      : positionsIn(cardsIn(view)).map(String);
  if (places.length === 0) return "not in sight";
  if (!isCards(view)) return "this is it";
  const more = places.length > MOST_PLACES_TOLD ? ", …" : "";
  return `at ${places.length === 1 ? "position" : "positions"} ${places.slice(0, MOST_PLACES_TOLD).join(", ")}${more}`;
}
