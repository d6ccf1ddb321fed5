// The games that this tab has played, kept through a reload and Back. A script, a seed and the answers so far decide all the
// rest of a game.

import type { Answer } from "./turn.ts";

const KEY = "trick.games";
const MOST_GAMES = 10;

export interface SavedGame {
  source: string;
  seed: string;
  answers: Answer[];
}

export function savedGame(source: string): SavedGame | undefined {
  return read().find((game) => game.source === source);
}

export function saveGame(game: SavedGame): void {
  write([game, ...read().filter(({ source }) => source !== game.source)].slice(0, MOST_GAMES));
}

export function forgetGame(source: string): void {
  if (savedGame(source)) write(read().filter((game) => game.source !== source));
}

function read(): SavedGame[] {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "[]") as SavedGame[];
  } catch {
    return [];
  }
}

function write(games: SavedGame[]): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(games));
  } catch {
    // A browser that keeps nothing can still play, and the page has already warned of it.
  }
}
