// The bottom of the table: the hand, whose cards are tapped, and a button for each other option.

import { button, element } from "../dom.ts";
import { drawCard } from "../draw/card.ts";
import { capitalised, grouped } from "../wording.ts";
import { drawThing } from "./things.ts";
import type { Answer, Hand, Turn, TurnOption } from "./turn.ts";

const MOST_BUTTONS = 200;
/** With more buttons than this, it is quicker to type. */
const MOST_BUTTONS_WITHOUT_FIELD = 40;

/** A hand that cannot be played from, without any cards that have just left it. */
export function drawIdleHand({ label, cards }: Hand, played: number[]): HTMLElement {
  const left = cards.filter((_, place) => !played.includes(place));
  return drawHand(
    label,
    left.map(({ item }) => element("span", { class: "held" }, drawCard(item, false))),
  );
}

function drawHand(label: string, cards: HTMLElement[]): HTMLElement {
  return element("div", { class: "hand", role: "group", "aria-label": capitalised(label) }, ...cards);
}

/** The ways to answer one turn. If an option is several cards, they are picked out first, and then a button plays them. */
export class Options {
  readonly element: HTMLElement = element("div", { class: "choosing" });
  /** Places in the hand. */
  picked: number[] = [];
  private readonly turn: Turn;
  private readonly answer: (answer: Answer) => void;
  private readonly cards: HTMLElement[];
  private readonly buttons: HTMLElement = element("div", { class: "buttons", role: "group", "aria-label": "Options" });
  private readonly playsAtOnce: boolean;

  constructor(turn: Turn, answer: (answer: Answer) => void) {
    this.turn = turn;
    this.answer = answer;
    const held = turn.options.flatMap(({ fromHand }) => (fromHand ? [fromHand] : []));
    this.playsAtOnce = held.every((cards) => cards.length === 1) && new Set(held.flat()).size === held.length;
    this.cards = (turn.hand?.cards ?? []).map(({ item }, place) =>
      button(drawCard(item, false), () => this.tap(place), { class: "held" }),
    );
    const hinted = this.placesOf(turn.options[turn.hint ?? -1]?.fromHand ?? []);
    for (const place of hinted) this.cards[place]?.classList.add("hinted");
    if (!this.playsAtOnce) this.picked = hinted;
    if (turn.hand) this.element.append(drawHand(turn.hand.label, this.cards));
    this.element.append(this.buttons);
    const hasMany = turn.options.length - held.length > MOST_BUTTONS_WITHOUT_FIELD;
    if (hasMany || turn.options.length < turn.optionCount) this.element.append(this.drawField());
    this.redraw();
  }

  /** Those that can be pressed, from left to right. */
  get controls(): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>('button:not([aria-disabled="true"])')];
  }

  private tap(place: number): void {
    if (this.cards[place]?.ariaDisabled === "true") return;
    this.picked = this.picked.includes(place)
      ? this.picked.filter((other) => other !== place)
      : [...this.picked, place];
    if (this.playsAtOnce) this.pick(this.turn.options.findIndex((option) => this.isPicked(option)));
    else this.redraw();
  }

  private pick(index: number): void {
    const option = this.turn.options[index];
    if (!option) return;
    if (!option.fromHand) this.picked = [];
    this.answer({ kind: "pick", index, name: option.name });
  }

  private redraw(): void {
    const { options } = this.turn;
    const withinReach = options.filter((option) => this.takesAll(option, this.picked));
    for (const [place, card] of this.cards.entries()) {
      const isPicked = this.picked.includes(place);
      const isOpen = isPicked || withinReach.some((option) => this.takesAll(option, [...this.picked, place]));
      card.ariaDisabled = String(!isOpen);
      if (!this.playsAtOnce) card.ariaPressed = String(isPicked);
    }
    const offered = [...options.entries()].filter(([, option]) => !option.fromHand || this.isPicked(option));
    const asksForCards = !this.playsAtOnce && !offered.some(([, option]) => option.fromHand);
    this.buttons.replaceChildren(
      ...(asksForCards
        ? [element("p", {}, this.picked.length > 0 ? "Pick more cards." : "Pick the cards to play.")]
        : []),
      ...offered.slice(0, MOST_BUTTONS).map(([index, option]) => this.drawButton(index, option)),
    );
  }

  private drawButton(index: number, { name, thing, fromHand }: TurnOption): HTMLElement {
    const isCards = thing.kind === "cards" && !fromHand;
    const label = isCards ? drawThing(thing) : fromHand?.length ? `Play ${name}` : name;
    const made = button(label, () => this.pick(index), { class: isCards ? "held" : "option" });
    made.classList.toggle("hinted", index === this.turn.hint);
    return made;
  }

  private drawField(): HTMLElement {
    const placeholder = `Type any of the ${grouped(this.turn.optionCount)}`;
    const field = element("input", { "aria-label": "Your play", placeholder, autocapitalize: "off", required: "" });
    const form = element("form", {}, field, element("button", { type: "submit", class: "option" }, "Play it"));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.picked = [];
      this.answer({ kind: "typed", line: field.value });
    });
    return form;
  }

  private isPicked(option: TurnOption): boolean {
    return option.fromHand?.length === this.picked.length && this.takesAll(option, this.picked);
  }

  /** Whether an option is made of the cards at these places, and perhaps of others. */
  private takesAll({ fromHand }: TurnOption, places: number[]): boolean {
    const firsts = places.map((place) => this.turn.hand?.cards[place]?.first ?? -1);
    return fromHand !== null && firsts.every((first) => copies(firsts, first) <= copies(fromHand, first));
  }

  /** A place in the hand for each of an option's cards. */
  private placesOf(fromHand: number[]): number[] {
    const firsts = (this.turn.hand?.cards ?? []).map(({ first }) => first);
    return [...firsts.entries()]
      .filter(([place, first]) => copies(firsts.slice(0, place), first) < copies(fromHand, first))
      .map(([place]) => place);
  }
}

function copies(list: number[], wanted: number): number {
  return list.filter((each) => each === wanted).length;
}
