// What the page and the Rust in engine/src say to each other.

import type { Answer, NewsItem, Turn } from "../play/turn.ts";

/** In UTF-16 units, as the editor counts. */
export interface Range {
  from: number;
  to: number;
}

export interface DataFile {
  name: string;
  base64: string;
}

export interface ScriptWithFiles {
  name: string;
  source: string;
  files: DataFile[];
}

/** Work that may take any time, and so is done in a worker. */
export type Job =
  | { kind: "run"; script: ScriptWithFiles; seed: string }
  | { kind: "answer"; answer: Answer }
  | { kind: "check"; script: ScriptWithFiles };

export type Question =
  | { kind: "highlight" | "mentions"; source: string }
  | { kind: "isLikeAList"; text: string }
  | { kind: "complete" | "hint"; source: string; typed: string }
  | { kind: "help" | "hasHelp"; topic: string }
  | { kind: "definitions"; example: string; earlier: string[] }
  | { kind: "decode"; file: DataFile };

export interface Replies {
  highlight: Piece[];
  complete: { partial: string; words: { word: string; isOwn: boolean }[] };
  hint: { name: string; usage: string; summary: string } | null;
  help: HelpBlock[];
  hasHelp: boolean;
  definitions: string[];
  decode: { text: string; note: string | null } | { refusal: string };
  mentions: { used: string[]; named: string[]; computesAName: boolean };
  isLikeAList: boolean;
}

export type Piece = [from: number, to: number, className: string];

export type HelpBlock =
  | { kind: "heading" | "paragraph"; text: string }
  | { kind: "terms"; rows: [term: string, meaning: string][] }
  | { kind: "examples"; examples: [program: string, printed: string][] }
  | { kind: "gap" };

/** What comes of a job while it runs. Its last results may be any number of errors. After a turn, it waits for an answer. */
export type Report =
  | { kind: "statement"; range: Range }
  | { kind: "result"; result: Result; printed: string | null }
  | { kind: "trace"; trace: Trace }
  | { kind: "turn"; turn: Turn }
  | { kind: "gameOver"; news: NewsItem[]; history: NewsItem[] }
  | { kind: "read"; name: string }
  | { kind: "progress"; done: number; total: number | null };

export type EngineMessage = Report | { kind: "reply"; reply: unknown } | { kind: "panic"; message: string };

export type Ending =
  { kind: "finished" | "stopped" | "outOfStack" | "outOfMemory" } | { kind: "fault"; message: string };

export type WorkerMessage = Report | { kind: "end"; ending: Ending };

export type Suit = "clubs" | "diamonds" | "hearts" | "spades";

export interface PlayingCard {
  kind: "card";
  /** A joker has no rank and no suit. */
  rank: number | null;
  suit: Suit | null;
  isFaceUp: boolean;
}

/** Whatever can lie in a deck. */
export type Item = PlayingCard | { kind: "number" | "name" | "other"; text: string };

/** Of a long list, only the start. */
export interface Deck {
  kind: "deck";
  cards: Item[];
  count: number;
}

export interface Piles {
  kind: "piles";
  piles: Deck[];
  count: number;
}

export type View = Item | Deck | Piles;

/** What happened to the cards in one performance. `frontend.rs` explains each part. */
export interface Trace {
  occasion: "statement" | "sample" | "failure";
  cards: Item[];
  lines: Line[];
}

/** An index into a trace's cards. */
export type CardId = number;

export interface Line {
  action: "start" | "move" | "choice" | "announcement" | "look" | "heading" | "outcome" | "gap";
  label: string;
  isPiped: boolean;
  meaning: string;
  /** Null if it is in another file. */
  range: Range | null;
  depth: number;
  round: number | null;
  piles: Pile[];
  value: string | null;
  card: CardId | null;
  names: [name: string, card: CardId][];
}

export interface Pile {
  cards: CardId[];
  faceUp: CardId[];
  number: number | null;
  name: string | null;
  isVariable: boolean;
  isInUse: boolean;
  isSetAside: boolean;
}

export interface Summary {
  text: string;
  isSource: boolean;
  decimal: string | null;
}

export interface Csv {
  text: string;
  /** How many rows it has, if that is not all. */
  cutTo: number | null;
}

export interface Bar {
  label: string;
  /** In a plot with several bars for one label, which of them this is. */
  series: string | null;
  weight: string;
  /** Empty in a plot. */
  percent: string;
  /** From -1 to 1. */
  length: number;
}

export interface Bars {
  bars: Bar[];
  /** Plots and running totals have none. */
  total: Bar | null;
  remarks: string[];
}

/** One way to read a chart. */
export interface Figure {
  first: Bars;
  /** If the first leave some outcomes out, what to show on request. */
  longer: Bars | null;
  /** How many outcomes there are. */
  count: number;
  csv: Csv;
}

export interface Chart {
  kind: "chart";
  exactly: Figure;
  totals: { atLeast: Figure; atMost: Figure; mean: Summary } | null;
  /** If so, each figure gives its own margin. */
  isEstimate: boolean;
}

export interface PlayedOption {
  name: string;
  colour: number | null;
  chance: [written: string, share: number] | null;
}

export interface Cell {
  text: string;
  decimal: string | null;
  /** If it is a play of a strategy, the same in parts. */
  options: PlayedOption[];
}

/** A bar from zero to a number. Each place is from 0 to 1. */
export interface Gauge {
  zero: number;
  end: number;
  margin: [least: number, most: number] | null;
}

export interface Row {
  /** Its place in the whole table. Any rows that are left out between two others differ from them only in their keys. */
  index: number;
  cells: Cell[];
  gauge: Gauge | null;
}

export interface Table {
  kind: "table";
  header: string[];
  keyColumns: number;
  rows: Row[];
  /** If the rows leave some out, what to show on request. */
  longer: Row[] | null;
  count: number;
  remark: string | null;
  csv: Csv;
}

export interface Swatch {
  name: string;
  sign: string;
}

export interface Grid {
  kind: "grid";
  axes: [down: string, across: string];
  columns: string[];
  /** A cell has the places of its options in the legend. */
  rows: { name: string; cells: number[][] }[];
  legend: Swatch[];
  csv: Csv;
}

/** A strategy for several players. */
export interface Players {
  kind: "players";
  players: { name: string; plays: Table | Grid }[];
}

export interface Underlined {
  /** Null if it is in another file. */
  range: Range | null;
  file: string;
  line: number;
  source: string;
  label: string;
}

export interface Problem {
  kind: "problem";
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  /** The guilty part comes first. */
  underlined: Underlined[];
  notes: string[];
}

/** How a value is drawn. */
export type Shape = { kind: "value"; csv: Csv | null } | { kind: "cards"; view: View } | Chart | Table | Grid | Players;

export type Result =
  (Shape & { summary: Summary }) | Chart | { kind: "proof" | "note" | "estimate"; text: string } | Problem;
