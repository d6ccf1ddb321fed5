// Says what the browser has no room for, for as long as that is so.

import { showWarning } from "../notice.ts";
import { listed } from "../wording.ts";
import { bin, drafts, lists } from "./library.ts";

export function warnOfUnstored(): void {
  const kept = [...drafts.unstored().values(), ...lists.unstored().values()].map(({ name }) => name);
  const binned = Array.from(bin.unstored().values(), ({ item }) => `the ${item.name} in the bin`);
  const names = [...kept, ...binned];
  if (names.length === 0) return showWarning(null);
  showWarning(
    `This browser’s storage is full or turned off, so ${listed(names)} will not survive a reload. ` +
      "Under Files, download what you need, or make room and empty the bin.",
  );
}
