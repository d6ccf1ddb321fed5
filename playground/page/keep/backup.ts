// Everything that is kept, as one JSON file, and the way back in. docs/playground.md describes the format.

import { download } from "../dom.ts";
import { type Outcome, showNotice } from "../notice.ts";
import { counted, listed } from "../wording.ts";
import { addTogether, hasAllOf } from "./adding.ts";
import {
  bin,
  copyToBin,
  countUnreadable,
  drafts,
  draftsLatestFirst,
  isDraft,
  type Kept,
  keptAs,
  lists,
  newDraft,
  readBinned,
  readDraft,
  readList,
} from "./library.ts";
import { asFields, type Fields } from "./shelf.ts";

const FORMAT = "trick playground backup";
const VERSION = 1;
/** Several times what a browser keeps, since a character may be written as six. */
export const MOST_BACKUP_BYTES = 40_000_000;

export function downloadEverything(): void {
  const [scripts, ownLists, binned] = [draftsLatestFirst(), [...lists.all().values()], [...bin.all().values()]];
  const contents = inWords([...scripts, ...ownLists], binned.length);
  if (contents === "") return showNotice("You have no scripts or deck lists yet.", { holds: isEmpty });
  const json = JSON.stringify({ format: FORMAT, version: VERSION, scripts, lists: ownLists, bin: binned }, null, 2);
  // Sweden writes dates as ISO does, and this one is in the visitor's own time zone.
  const name = `trick-backup-${new Date().toLocaleDateString("sv")}.json`;
  download(name, inAscii(json), "application/json");
  const unreadable = countUnreadable();
  const lack = unreadable > 0 ? ` It lacks ${counted(unreadable, "saved item")} that this page cannot read.` : "";
  showNotice(`${name} has ${contents}.${lack}`);
}

function isEmpty(): boolean {
  return drafts.all().size + lists.all().size === 0;
}

/** So that an editor which saves the file in another encoding can do it no harm. */
function inAscii(json: string): string {
  // Without the `u` flag, each half of a surrogate pair is matched, and escaped as JSON wants.
  return json.replaceAll(/[^ -~\n]/g, (unit) => String.raw`\u` + unit.charCodeAt(0).toString(16).padStart(4, "0"));
}

/** A deck list may be JSON too. This knows a backup even if it is too damaged to be parsed. */
export function isBackup(text: string): boolean {
  return text.includes(`"${FORMAT}"`);
}

/** Adds whatever is in a backup and is not here. It changes nothing that is. */
export function bringBack(name: string, text: string): Outcome {
  const backup = parse(text);
  if (typeof backup.version === "number" && backup.version > VERSION)
    return { sentence: `${name} needs a later version of the playground, so nothing was brought back.` };
  const { scripts, lists: ownLists, bin: inBin } = backup;
  if (backup.version !== VERSION || !Array.isArray(scripts) || !Array.isArray(ownLists) || !Array.isArray(inBin))
    return { sentence: `${name} is damaged: it may have been cut short, or edited. Nothing was brought back.` };

  const items = [
    ...readEach(ownLists, readList),
    // Each gets a new id, since a later version of the same script may be here under the old one.
    ...readEach(scripts, readDraft).map((draft) => newDraft(draft, draft.touched)),
  ].filter(isWhole);
  const binned = readEach(inBin, readBinned).filter(({ item }) => isWhole(item));
  const damaged = scripts.length + ownLists.length + inBin.length - items.length - binned.length;

  const added = addTogether(items).filter(({ isNew }) => isNew);
  const here = Array.from(bin.all().values(), ({ item }) => item);
  const newlyBinned = binned.filter(({ item }) => !here.some((old) => old.name === item.name && hasAllOf(old, item)));
  for (const { item, when } of newlyBinned) copyToBin(item, when);

  const brought = inWords(
    added.map(({ kept }) => kept),
    newlyBinned.length,
  );
  const renamed = added.filter((each) => each.name !== each.kept.name);
  const sentences = [
    brought === "" ? `There is nothing in ${name} to bring back that is not here.` : `Brought back ${brought}.`,
    renamed.length > 0 &&
      `You had a different ${listed(renamed.map((each) => each.name))}, so look for ${listed(renamed.map(({ kept }) => kept.name))}.`,
    damaged > 0 && `${counted(damaged, "item")} in it could not be read, since the file is damaged.`,
  ];
  return {
    sentence: sentences.filter(Boolean).join(" "),
    holds: () => renamed.every(({ kept }) => keptAs(kept.name) !== undefined),
  };
}

function parse(text: string): Fields {
  try {
    return asFields(JSON.parse(text));
  } catch {
    return {};
  }
}

function readEach<Item>(values: unknown[], read: (fields: Fields) => Item | null): Item[] {
  return values.flatMap((value) => read(asFields(value)) ?? []);
}

/** Whether its bytes, and those of any files that came with it, are still base64. */
function isWhole(item: Kept): boolean {
  const files = isDraft(item) ? item.attachments : [item];
  return files.every(
    ({ base64 }) => base64 === null || (base64.length % 4 === 0 && /^[\dA-Za-z+/]*={0,2}$/u.test(base64)),
  );
}

/** Such as "2 scripts and 1 deck list". */
function inWords(items: Kept[], binned: number): string {
  const scripts = items.filter(isDraft).length;
  const parts = [
    scripts > 0 && counted(scripts, "script"),
    items.length > scripts && counted(items.length - scripts, "deck list"),
    binned > 0 && `${counted(binned, "file")} in the bin`,
  ];
  return listed(parts.filter((part) => part !== false));
}
