// The game that this tab is playing, kept through a reload. Its script, its seed and the answers so far decide all the rest.

import type { Answer } from "./turn.ts";

const KEY = "trick.game";

export interface SavedGame {
  source: string;
  seed: string;
  answers: Answer[];
}

export function saveGame(game: SavedGame): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(game));
  } catch {
    // A browser that keeps nothing can still play, and the page has already warned of it.
  }
}

export function savedGame(source: string): SavedGame | null {
  try {
    const game = JSON.parse(sessionStorage.getItem(KEY) ?? "null") as SavedGame | null;
    return game?.source === source ? game : null;
  } catch {
    return null;
  }
}

export function forgetGame(source: string): void {
  if (savedGame(source)) sessionStorage.removeItem(KEY);
}
