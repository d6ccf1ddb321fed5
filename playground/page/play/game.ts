// Follows one run of a script. If a person is asked to play in it, this tells the table what to show, and passes on answers.

import { openingComment } from "../engine/language.ts";
import type { Ending, Range, Report, Result } from "../engine/protocol.ts";
import { type SavedGame, saveGame } from "./saved.ts";
import type { Answer, NewsItem, Turn } from "./turn.ts";

/** A play, a value that was shown, or something that the script printed. */
export type Happening = NewsItem | Result;

/** What the table shows at one time. */
export interface Moment {
  /** The person's last play; or before their first, the rules. */
  start: NewsItem | null;
  /** All that has happened since. */
  since: Happening[];
  /** Whether that is new to the person, and so is to come one play at a time. */
  isFresh: boolean;
  /** In sentences: the rules, every play that they know of, and the lines that were printed. */
  history: string[];
}

/** What was heard ahead of a turn, other than its news: lines that were printed, and the end of an earlier game. */
interface Aside {
  player: string;
  /** How long that turn's past was. */
  place: number;
  heard: Happening[];
}

export type Outcome = "over" | "failed" | "stopped";

export interface GameAudience {
  showTurn: (turn: Turn, moment: Moment) => void;
  showWait: (ownPlay: NewsItem | null) => void;
  showEnd: (outcome: Outcome, moment: Moment) => void;
}

export class Game {
  /** The statement in which a person last played. */
  range: Range | null = null;
  private readonly saved: SavedGame;
  private readonly audience: GameAudience;
  private readonly send: (answer: Answer) => void;
  private readonly introduction: NewsItem[];
  /** Answers from before a reload, which are given again without showing their turns. */
  private toRepeat: Answer[];
  private isRepeating: boolean = false;
  private statement: Range | null = null;
  private turn: Turn | null = null;
  private ownPlay: NewsItem | null = null;
  private heard: Happening[] = [];
  private asides: Aside[] = [];
  /** All the plays of the game that has ended since the last turn, if one has. */
  private wholeGame: NewsItem[] | null = null;
  private hasCompany: boolean = false;

  constructor({ source, seed, answers }: SavedGame, audience: GameAudience, send: (answer: Answer) => void) {
    this.saved = { source, seed, answers: [] };
    this.toRepeat = [...answers];
    // A friend who opens a link may see nothing but the table, and this is where the rules would be written.
    const rules = openingComment(source);
    this.introduction = rules === "" ? [] : [{ player: null, sentence: rules, thing: { kind: "words", text: rules } }];
    this.audience = audience;
    this.send = send;
  }

  get hasBegun(): boolean {
    return this.turn !== null;
  }

  /** The answers that lead to the turn of the last play. */
  answersBeforeLastPlay(): Answer[] {
    const { answers } = this.saved;
    return answers.slice(0, Math.max(answers.map(isPlay).lastIndexOf(true), 0));
  }

  hear(report: Report): void {
    if (report.kind === "statement") this.statement = report.range;
    if (report.kind === "gameOver") {
      this.heard.push(...report.news);
      this.wholeGame = report.history;
    }
    // Of what comes before the game, only words and numbers belong on the table. They may be its rules.
    if (report.kind === "result" && (this.hasBegun || report.result.kind === "value")) this.heard.push(report.result);
    if (report.kind === "turn") this.takeTurn(report.turn);
  }

  end(ending: Ending): void {
    if (!this.turn) return;
    // Several people are told the last plays together, and those include the last person's own.
    const ownPlay = this.hasCompany ? null : this.ownPlay;
    const plays = this.wholeGame ?? [...this.turn.past, ...this.turn.news, ...(this.ownPlay ? [this.ownPlay] : [])];
    const history = [...this.history(this.turn.player, plays), ...this.heard.flatMap(printedLine)];
    const hasError = this.heard.some((each) => !isNews(each) && each.kind === "problem" && each.severity === "error");
    const outcome = ending.kind === "stopped" ? "stopped" : hasError || ending.kind !== "finished" ? "failed" : "over";
    this.audience.showEnd(outcome, { start: ownPlay, since: this.heard, isFresh: !this.isRepeating, history });
  }

  answer(answer: Answer): void {
    this.isRepeating = false;
    this.pass(answer);
    saveGame(this.saved);
    this.audience.showWait(answer.kind === "pick" ? this.ownPlay : null);
  }

  private pass(answer: Answer): void {
    const option = answer.kind === "pick" ? this.turn?.options[answer.index] : undefined;
    const player = this.turn?.player ?? "";
    this.ownPlay = option ? { player, thing: option.thing, sentence: `${player}: ${option.name}.` } : null;
    this.saved.answers.push(answer);
    this.send(answer);
  }

  private takeTurn(turn: Turn): void {
    this.turn = turn;
    this.range = this.statement;
    this.hasCompany ||= turn.changesSeats;
    this.placeAsides(turn);
    const answer = this.toRepeat.shift();
    // A file that the script reads may have changed, and the game with it.
    if (answer && (answer.kind !== "pick" || turn.options[answer.index]?.name === answer.name)) {
      this.isRepeating = true;
      return this.pass(answer);
    }
    this.toRepeat = [];
    saveGame(this.saved);
    // A script may have several games, and another person's last play may have been secret.
    const lastPlay = this.hasCompany ? null : this.ownPlay;
    const beforeThisGame = this.saved.answers.some(isPlay) ? lastPlay : this.introduction[0];
    this.audience.showTurn(turn, {
      start: turn.past.at(-1) ?? beforeThisGame ?? null,
      since: [...this.asidesAt(turn.player, turn.past.length), ...turn.news],
      isFresh: turn.remark === null && !this.isRepeating,
      history: this.history(turn.player, [...turn.past, ...turn.news]),
    });
  }

  /** An undo shortens the past, and takes back all that was printed after it. A new game starts with none. */
  private placeAsides({ player, past }: Turn): void {
    const stays = (aside: Aside): boolean => !this.wholeGame && (aside.player !== player || aside.place <= past.length);
    this.asides = [...this.asides.filter(stays), { player, place: past.length, heard: this.heard }];
    this.heard = [];
    this.wholeGame = null;
  }

  private asidesAt(player: string, place: number): Happening[] {
    return this.asides
      .filter((aside) => aside.player === player && aside.place === place)
      .flatMap(({ heard }) => heard);
  }

  private history(player: string, plays: NewsItem[]): string[] {
    const linesAt = (place: number): string[] => this.asidesAt(player, place).flatMap(printedLine);
    return [
      ...this.introduction.map(({ sentence }) => sentence),
      ...linesAt(0),
      ...plays.flatMap(({ sentence }, index) => [sentence].concat(linesAt(index + 1))),
    ];
  }
}

export function isNews(happening: Happening): happening is NewsItem {
  return "sentence" in happening;
}

function printedLine(happening: Happening): string[] {
  return "summary" in happening ? [happening.summary.text] : [];
}

function isPlay({ kind }: Answer): boolean {
  return kind === "pick" || kind === "typed";
}
