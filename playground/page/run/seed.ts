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
  private shown: string = "";

  constructor(choose: (seed: string, keepsSeed: boolean) => void) {
    this.field.addEventListener("input", () => {
      if (this.isValid) this.shown = this.field.value.trim();
      choose(this.shown, true);
    });
    this.keep.addEventListener("change", () => choose(this.shown, this.keep.checked));
  }

  get isValid(): boolean {
    return isSeed(this.field.value.trim());
  }

  /** A seed that is being typed is left as it is. */
  show(seed: string, keepsSeed: boolean): void {
    if (seed !== this.shown || !keepsSeed) this.field.value = seed;
    this.shown = seed;
    this.keep.checked = keepsSeed;
  }
}
