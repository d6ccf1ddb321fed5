// The seed decides every random choice of a run.

import { byId } from "../dom.ts";

const SEEDS = 2n ** 64n;

export function isSeed(text: string): boolean {
  return /^\d{1,20}$/u.test(text) && BigInt(text) < SEEDS;
}

/** Short enough to read out to a class. */
export function randomSeed(): string {
  return String(Math.floor(Math.random() * 1e9));
}

export class SeedField {
  private readonly field: HTMLInputElement = byId("seed", HTMLInputElement);
  private readonly keep: HTMLInputElement = byId("keep-seed", HTMLInputElement);

  constructor() {
    this.field.addEventListener("input", () => {
      this.keep.checked = true;
    });
  }

  /** The seed for the next run, or null if the one to be kept is no seed. */
  next(): string | null {
    const typed = this.field.value.trim();
    if (!this.keep.checked) return randomSeed();
    return isSeed(typed) ? typed : null;
  }

  show(seed: string): void {
    this.field.value = seed;
  }
}
