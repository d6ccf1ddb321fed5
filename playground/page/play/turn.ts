// A person's turn, as the engine sends it. `present/turn.rs` explains each part.

import type { Item, View } from "../engine/protocol.ts";

export type Thing =
  { kind: "cards"; view: View } | { kind: "parts"; parts: SeenPart[] } | { kind: "words"; text: string };

export interface SeenPart {
  label: string;
  thing: Thing;
}

export interface NewsItem {
  sentence: string;
  player: string | null;
  thing: Thing;
}

export interface Hand {
  label: string;
  cards: { item: Item; first: number }[];
}

export interface TurnOption {
  name: string;
  thing: Thing;
  fromHand: number[] | null;
}

export interface Turn {
  player: string;
  past: NewsItem[];
  news: NewsItem[];
  seen: SeenPart[];
  hand: Hand | null;
  options: TurnOption[];
  optionCount: number;
  canUndo: boolean;
  changesSeats: boolean;
  remark: string | null;
  hint: number | null;
}

/** A pick has its option's name too, so that a stored one can be checked against the turn. */
export type Answer =
  { kind: "pick"; index: number; name: string } | { kind: "typed"; line: string } | { kind: "undo" } | { kind: "hint" };
