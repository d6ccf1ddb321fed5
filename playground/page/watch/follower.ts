import { byId, element } from "../dom.ts";
import { cardKey, cardName } from "../draw/card.ts";
import type { CardId, Line, Trace } from "../engine/protocol.ts";
import { pileName } from "./piles.ts";
import type { Table } from "./table.ts";

const MOST_OFFERED = 500;

/** Something to follow. Its value stands for the same thing in another run of the script. */
interface Offer {
  value: string;
  label: string;
  card: CardId;
}

/** Marks one card through a performance, and says where it is. A click picks it, and so does a list, for a keyboard. */
export class Follower {
  private readonly list: HTMLSelectElement = byId("follow", HTMLSelectElement);
  private readonly table: Table;
  private offers: Offer[] = [];
  /** What the visitor has asked for, which outlasts the performance. An empty one is no card. */
  private wish: string | null = null;
  private line: Line | null = null;

  constructor(table: Table) {
    this.table = table;
    this.list.addEventListener("change", () => this.ask(this.list.value));
    table.element.addEventListener("click", ({ target }) => {
      const id = target instanceof Element ? target.closest<HTMLElement>(".card")?.dataset.id : undefined;
      const offer = this.offers.findLast(({ card }) => String(card) === id);
      if (offer) this.ask(offer.card === this.card ? "" : offer.value);
    });
  }

  forget(): void {
    this.wish = null;
  }

  /** Until it is asked for another, it follows the card that was chosen, or else the first to get a name. */
  begin(trace: Trace): void {
    const cards = cardOffers(trace);
    const names = nameOffers(trace);
    this.offers = [...names, ...cards];
    this.list.replaceChildren(
      element("option", { value: "" }, "no card"),
      ...this.offers.slice(0, MOST_OFFERED).map(drawOption),
    );
    const chosen = trace.lines.find(({ action, card }) => action === "choice" && card !== null)?.card;
    const usual = this.offers.find(({ card }) => card === chosen) ?? names[0];
    const canGrant = this.wish === "" || this.offers.some(({ value }) => value === this.wish);
    this.line = null;
    this.select((canGrant ? this.wish : usual?.value) ?? "");
  }

  show(line: Line): void {
    this.line = line;
    this.tell();
  }

  private get card(): CardId | null {
    return this.offers.find(({ value }) => value === this.list.value)?.card ?? null;
  }

  private ask(wish: string): void {
    this.wish = wish;
    this.select(wish);
  }

  private select(value: string): void {
    const unlisted = this.offers.slice(MOST_OFFERED).find((offer) => offer.value === value);
    if (unlisted) this.list.append(drawOption(unlisted));
    this.list.value = value;
    this.table.follow(this.card);
    this.tell();
  }

  private tell(): void {
    const { card, line } = this;
    byId("whereabouts", HTMLElement).textContent = card !== null && line ? whereabouts(card, line) : "";
  }
}

/** Each name, with the first card that wears it. */
function nameOffers({ cards, lines }: Trace): Offer[] {
  const offers = new Map<string, Offer>();
  for (const [name, card] of lines.flatMap(({ names }) => names)) {
    const item = cards[card];
    if (item && !offers.has(name)) offers.set(name, { value: name, label: `${name}: ${cardName(item)}`, card });
  }
  return [...offers.values()];
}

/** Equal cards are numbered in the order that they came on the table. */
function cardOffers({ cards, lines }: Trace): Offer[] {
  const seen = new Set(lines.flatMap(({ piles }) => piles.flatMap((pile) => pile.cards)));
  const copies = new Map<string, number>();
  return cards.flatMap((item, card) => {
    if (!seen.has(card)) return [];
    const copy = (copies.get(cardKey(item)) ?? 0) + 1;
    copies.set(cardKey(item), copy);
    return { value: `${copy} ${cardKey(item)}`, label: cardName(item) + (copy > 1 ? ` (${copy})` : ""), card };
  });
}

function drawOption({ value, label }: Offer): HTMLElement {
  return element("option", { value }, label);
}

function whereabouts(card: CardId, { piles }: Line): string {
  const pile = piles.find(({ cards }) => cards.includes(card));
  if (!pile) return "not on the table";
  if (pile.isSetAside) return "set aside";
  const name = piles.filter(({ isSetAside }) => !isSetAside).length > 1 ? pileName(pile) : null;
  return `at position ${pile.cards.indexOf(card) + 1}${name === null ? "" : ` in ${name}`}`;
}
