import { isSeed } from "../run/seed.ts";
import type { Fields } from "./shelf.ts";

/** For a script from a file or a link. */
export const MOST_SCRIPT_BYTES = 500_000;
const LONGEST_NAME = 100;

/** All that a draft or a link holds. */
export interface Script {
  name: string;
  source: string;
  seed: string;
}

export function readScript({ name, source, seed }: Fields): Script | null {
  const isWhole = typeof name === "string" && typeof source === "string" && typeof seed === "string" && isSeed(seed);
  return isWhole ? { name: scriptName(name), source, seed } : null;
}

/** A name that can be a file's. */
export function scriptName(typed: string): string {
  const stem = typed
    .trim()
    .replace(/\.trick$/iu, "")
    .replaceAll(/[/\\\p{Cc}]/gu, "_");
  return `${stem.slice(0, LONGEST_NAME) || "untitled"}.trick`;
}
