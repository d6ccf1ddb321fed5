// Adds files that arrive together, in one drop or in a backup, without touching anything that is kept already.

import { add, allKept, asFile, isDraft, isNamedAfter, type Kept } from "./library.ts";
import { asAttachment, filesInReach, filesNeeded } from "./reach.ts";
import type { Attachment } from "./script.ts";

export interface Added {
  /** The name that it arrived with. */
  name: string;
  kept: Kept;
  /** False if the same was kept already. */
  isNew: boolean;
}

/**
 * One whose name is taken gets a number. A script that arrived with it would then read the wrong file, so that script
 * keeps its own copies of the files that it needs, as the script of a link does.
 */
export function addTogether(items: Kept[]): Added[] {
  const before = allKept();
  const taken = new Set(before.map(({ name }) => name));
  const clashing = items.filter((item) => hasRival(item, before));
  const addOne = (item: Kept): Added => {
    // If its name is taken, it may have been added under a number the last time that it came.
    const earlier = taken.has(item.name) ? before.filter(({ name }) => isNamedAfter(name, item.name)) : [];
    const twins = earlier.filter((old) => hasAllOf(old, item));
    const twin = twins.find(({ name }) => name === item.name) ?? twins[0];
    return { name: item.name, kept: twin ?? add(withItsFiles(item, items, clashing)), isNew: !twin };
  };
  // Those whose names are free go first, so that no other is given one of those names.
  const free = items.filter(({ name }) => !taken.has(name));
  return [...free, ...items.filter(({ name }) => taken.has(name))].map(addOne);
}

/** Whether something different has its name. */
export function hasRival(item: Kept, kept: Kept[] = allKept()): boolean {
  return kept.some((old) => old.name === item.name && !hasAllOf(old, item));
}

/** Whether it has the same contents as `item`, and any files that came with that. Seeds and dates do not count. */
export function hasAllOf(old: Kept, item: Kept): boolean {
  if (!isDraft(old) || !isDraft(item)) return asFile(old).base64 === asFile(item).base64;
  const isThere = ({ name, base64 }: Attachment): boolean =>
    old.attachments.some((file) => file.name === name && file.base64 === base64);
  return old.source === item.source && item.attachments.every(isThere);
}

function withItsFiles(item: Kept, together: Kept[], clashing: Kept[]): Kept {
  if (!isDraft(item) || clashing.length === 0) return item;
  const reach = filesInReach(item, together);
  const renamed = clashing.map(({ name }) => name);
  // A name that the script works out as it runs may be that of any list.
  const renamedLists = clashing.filter((each) => !isDraft(each)).map(({ name }) => name);
  const { files } = filesNeeded(item, reach, filesNeeded(item, reach).computesAName ? renamedLists : []);
  const lacking = files.filter(({ name }) => !item.attachments.some((file) => file.name === name));
  if (!lacking.some(({ name }) => renamed.includes(name))) return item;
  return { ...item, attachments: [...item.attachments, ...lacking.map(asAttachment)] };
}
