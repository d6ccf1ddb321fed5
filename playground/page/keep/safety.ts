// Guards what is kept against the three things that could take it: a full storage, another tab, and the browser itself.

import { showNotice, showWarning } from "../notice.ts";
import { listed } from "../wording.ts";
import { bin, copyToBin, drafts, type Kept, lists } from "./library.ts";
import { onRecordsChange } from "./shelf.ts";

export function guardRecords(): void {
  drafts.onDisplaced(rescue);
  lists.onDisplaced(rescue);
  let hasAsked = false;
  onRecordsChange(() => {
    warnOfUnstored();
    // Firefox puts this question to the visitor, so it waits until there is something to keep.
    if (!hasAsked) void askBrowserToKeep();
    hasAsked = true;
  });
}

function rescue(item: Kept): void {
  const binned = copyToBin(item);
  showNotice(`Another tab has changed ${item.name}. This tab’s version is in the bin, under Files.`, {
    holds: () => bin.get(binned) !== null,
  });
}

/** The browser may refuse, and the page's advice is the same either way: download a backup. */
async function askBrowserToKeep(): Promise<void> {
  try {
    await navigator.storage.persist();
  } catch {
    // A page that is served without HTTPS, or whose storage is turned off, cannot even ask.
  }
}

/** Says what the browser has no room for, for as long as that is so. */
function warnOfUnstored(): void {
  const kept = [...drafts.unstored().values(), ...lists.unstored().values()].map(({ name }) => name);
  const binned = Array.from(bin.unstored().values(), ({ item }) => `the ${item.name} in the bin`);
  const names = [...kept, ...binned];
  if (names.length === 0) return showWarning(null);
  showWarning(
    `This browser’s storage is full or turned off, so ${listed(names)} will not survive a reload. ` +
      "Under Files, download everything, or make room and empty the bin.",
  );
}
