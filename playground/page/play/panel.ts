// The Game panel: the table that a person plays at.

import { button, byId, element, onClick, setAvailable } from "../dom.ts";
import { drawSentence } from "../draw/text.ts";
import type { GameAudience, Moment, Outcome } from "./game.ts";
import { NewsRow } from "./news.ts";
import { drawIdleHand, Options } from "./options.ts";
import { drawParts } from "./things.ts";
import type { Answer, NewsItem, Turn } from "./turn.ts";

const HEADINGS: Record<Outcome, string> = {
  over: "The game is over",
  failed: "The game cannot go on",
  stopped: "The game was stopped",
};
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** What the table asks of the page around it. */
export interface GameActions {
  show: () => void;
  answer: (answer: Answer) => void;
  startAgain: () => void;
  /** Goes back from the end of a game to the turn of its last play. */
  reopen: () => void;
  /** Gives a way to watch the game that has ended, if it moved any cards. */
  watcher: () => (() => void) | null;
}

export class GamePanel implements GameAudience {
  private readonly actions: GameActions;
  private readonly panel: HTMLElement = byId("game-panel", HTMLElement);
  private readonly seen: HTMLElement = byId("game-seen", HTMLElement);
  private readonly near: HTMLElement = byId("game-near", HTMLElement);
  private readonly history: HTMLElement = byId("game-history", HTMLElement);
  private readonly changeRemark: HTMLElement = byId("game-changed", HTMLElement);
  private readonly news: NewsRow = new NewsRow();
  /** The turn that is on the table, or was last. */
  private turn: Turn | null = null;
  /** Present while the person can answer. */
  private options: Options | null = null;
  private isOver: boolean = false;
  /** Whether the last thing that was done here was done with a key. If so, each turn starts with an option in focus. */
  private usesKeys: boolean = false;

  constructor(actions: GameActions) {
    this.actions = actions;
    onClick("game-undo", () => this.undo());
    onClick("game-hint", () => this.turn?.hint === null && this.answer({ kind: "hint" }));
    onClick("game-new", () => actions.startAgain());
    onClick("game-plays", () => this.showHistory(this.history.hidden === true));
    // Were this done as the finger comes down, it might lift from a card that has only just appeared, and play it.
    this.panel.addEventListener("click", () => this.news.hurry(), { capture: true });
    this.panel.addEventListener("pointerdown", () => (this.usesKeys = false));
    this.panel.addEventListener("keydown", (event) => this.press(event));
  }

  /** For a new run, which may be no game. */
  clear(): void {
    this.turn = null;
    this.isOver = false;
    this.changeRemark.hidden = true;
    this.blank("Starting…");
  }

  markOutdated(): void {
    this.changeRemark.hidden = false;
    if (this.isOver) setAvailable("game-undo", false);
  }

  showTurn(turn: Turn, moment: Moment): void {
    const isFirst = this.turn === null;
    if (isFirst) this.actions.show();
    if (isFirst && this.changeRemark.hidden) this.panel.focus();
    if (isFirst || turn.changesSeats) this.blank("");
    const begin = (): void => {
      this.lock(turn.news.length > 0 && moment.isFresh ? "The others play…" : "");
      if (turn.hand && !this.near.hasChildNodes()) this.near.append(drawIdleHand(turn.hand, []));
      this.news.tell(moment, () => this.offer(turn, moment.history));
    };
    this.turn = turn;
    if (!turn.changesSeats) return begin();
    this.say(`Pass the game to ${turn.player}`);
    this.panel.ariaBusy = "false";
    const sitDown = (): void => {
      this.putNear();
      begin();
    };
    this.putNear(
      element("div", { class: "buttons" }, button(`Show the table to ${turn.player}`, sitDown, { class: "option" })),
    );
  }

  showWait(ownPlay: NewsItem | null): void {
    const hand = this.turn?.hand;
    const played = ownPlay ? (this.options?.picked ?? []) : [];
    this.lock("Thinking…");
    this.putNear(...(hand ? [drawIdleHand(hand, played)] : []));
    if (ownPlay) this.news.set([ownPlay]);
  }

  showEnd(outcome: Outcome, moment: Moment): void {
    if (this.turn === null) this.actions.show();
    this.lock(moment.since.length > 0 ? "The last plays…" : "");
    this.news.tell(moment, () => {
      const watch = this.actions.watcher();
      const again = button("Play again", () => this.actions.startAgain(), { class: "primary" });
      this.isOver = true;
      this.say(HEADINGS[outcome]);
      this.seen.replaceChildren();
      this.putNear(
        element("div", { class: "buttons" }, again, watch && button("Watch it all", watch, { class: "option" })),
      );
      this.listPlays(moment.history);
      setAvailable("game-undo", this.changeRemark.hidden === true);
      this.panel.ariaBusy = "false";
    });
  }

  private offer(turn: Turn, history: string[]): void {
    this.options = new Options(turn, (answer) => this.answer(answer));
    this.say(turn.player === "You" ? "Your turn" : `${turn.player} to play`, turn.remark ?? "");
    this.seen.replaceChildren(drawParts(turn.seen));
    this.putNear(this.options.element);
    this.listPlays(history);
    setAvailable("game-undo", turn.canUndo);
    setAvailable("game-hint", turn.hint === null);
    this.panel.ariaBusy = "false";
    const first = this.near.querySelector<HTMLElement>(".hinted") ?? this.options.controls[0];
    if (document.activeElement === this.panel && this.usesKeys) first?.focus();
    this.near.querySelector(".hinted")?.scrollIntoView({ block: "nearest" });
  }

  private answer(answer: Answer): void {
    if (this.options) this.actions.answer(answer);
  }

  private undo(): void {
    if (byId("game-undo", HTMLElement).ariaDisabled === "true") return;
    if (this.isOver) this.actions.reopen();
    else this.answer({ kind: "undo" });
  }

  private press(event: KeyboardEvent): void {
    this.usesKeys = true;
    // A key that is held down would play the rest of the game.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    const step = ARROWS[event.key];
    if (!this.options && event.target === this.panel && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      this.news.hurry();
    } else if (step !== undefined && !(event.target instanceof HTMLInputElement) && event.target !== this.history) {
      event.preventDefault();
      const controls = this.options?.controls ?? [...this.near.querySelectorAll<HTMLElement>("button")];
      const current = controls.findIndex((control) => control === event.target);
      controls.at(current === -1 ? 0 : (current + step) % controls.length)?.focus();
    }
  }

  /** Takes everything off the table, so that the next person sees nothing of the last one's. */
  private blank(heading: string): void {
    this.lock(heading);
    this.news.set([]);
    this.seen.replaceChildren();
    this.putNear();
    this.listPlays([]);
  }

  private lock(heading: string): void {
    this.options = null;
    this.say(heading);
    this.showHistory(false);
    setAvailable("game-undo", false);
    setAvailable("game-hint", false);
    this.panel.ariaBusy = "true";
  }

  /** The keyboard's focus stays at the table when the control that had it goes. */
  private putNear(...parts: HTMLElement[]): void {
    if (this.near.contains(document.activeElement)) this.panel.focus();
    this.near.replaceChildren(...parts);
  }

  private say(heading: string, remark: string = ""): void {
    byId("game-heading", HTMLElement).textContent = heading;
    byId("game-remark", HTMLElement).replaceChildren(...drawSentence(remark));
  }

  private listPlays(history: string[]): void {
    const sentences = history.length > 0 ? history : ["Nothing has been played yet."];
    this.history.replaceChildren(...sentences.map((sentence) => element("li", {}, sentence)));
  }

  private showHistory(isShown: boolean): void {
    this.history.hidden = !isShown;
    this.history.scrollTop = this.history.scrollHeight;
    byId("game-plays", HTMLElement).ariaExpanded = String(isShown);
  }
}
