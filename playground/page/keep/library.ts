// The visitor's scripts and deck lists. No two have one name, and whatever is removed or replaced goes to the bin.

import type { DataFile } from "../engine/protocol.ts";
import { textFile } from "./files.ts";
import { type Attachment, readScript, type Script } from "./script.ts";
import { asFields, type Fields, Shelf } from "./shelf.ts";

export interface Draft extends Script {
  id: string;
  /** When it was last changed, in milliseconds since 1970. */
  touched: number;
}

export type Kept = Draft | DataFile;

export interface Binned {
  item: Kept;
  when: number;
}

export const drafts: Shelf<Draft> = new Shelf("script", readDraft);
/** Each is kept under its name. */
export const lists: Shelf<DataFile> = new Shelf("file", readList);
export const bin: Shelf<Binned> = new Shelf("bin", readBinned);

export function isDraft(item: Kept | Attachment): item is Draft {
  return "source" in item;
}

/** As `load` or `use` would get it. */
export function asFile(item: Script | DataFile): DataFile {
  return "source" in item ? textFile(item.name, item.source) : item;
}

export function draftsLatestFirst(): Draft[] {
  return [...drafts.all().values()].toSorted((one, other) => other.touched - one.touched);
}

export function allKept(): Kept[] {
  return [...lists.all().values(), ...drafts.all().values()];
}

export function keptAs(name: string): Kept | undefined {
  return allKept().find((item) => item.name === name);
}

export function namesInUse(): string[] {
  return allKept().map(({ name }) => name);
}

/** The name itself if nothing has it, and otherwise such as `deck_2.txt`. */
export function freeName(name: string, taken: string[] = namesInUse()): string {
  let free = name;
  for (let number = 2; taken.includes(free); number += 1) free = numbered(name, number);
  return free;
}

/** Whether `name` is `original`, or is what `freeName` might make of it. */
export function isNamedAfter(name: string, original: string): boolean {
  const number = /_(\d+)(?:\.[^.]*)?$/u.exec(name)?.[1];
  return name === original || name === numbered(original, Number(number));
}

/** A number that the name already has is part of it: `deck_60.txt` is a deck of 60 cards, not the 60th deck. */
function numbered(name: string, number: number): string {
  const [, stem = name, ending = ""] = /^(.*?)(\.[^.]*)?$/su.exec(name) ?? [];
  // A script's name is cut short when it is read, which must not cut off its number.
  return `${stem.slice(0, 90)}_${number}${ending}`;
}

/** It is not kept until it is added. */
export function newDraft(script: Script, touched: number = Date.now()): Draft {
  return { ...script, id: newId(), touched };
}

export function countUnreadable(): number {
  return drafts.countUnreadable() + lists.countUnreadable() + bin.countUnreadable();
}

/** Gives the item under the name that it gets. */
export function add<Item extends Kept>(item: Item): Item {
  const named = { ...item, name: freeName(item.name) };
  put(named);
  return named;
}

/** Gives its id in the bin. */
export function remove(item: Kept): string {
  const id = copyToBin(item);
  if (isDraft(item)) drafts.remove(item.id);
  else lists.remove(item.name);
  return id;
}

/**
 * Puts it in the place of whatever has its name, and gives that one's id in the bin. A script gets only a new source,
 * so it keeps its seed and the files that came with it, and stays open in any tab.
 */
export function replace(item: Kept): string | null {
  const old = keptAs(item.name);
  const id = old ? copyToBin(old) : null;
  put(old && isDraft(old) && isDraft(item) ? { ...old, source: item.source, touched: Date.now() } : item);
  return id;
}

export function copyToBin(item: Kept, when: number = Date.now()): string {
  const id = newId();
  bin.put(id, { item, when });
  return id;
}

/** Gives it as it is now kept. It replaces nothing. */
export function restore(id: string): Kept | null {
  const item = bin.get(id)?.item;
  if (!item) return null;
  const restored = add(isDraft(item) && drafts.get(item.id) ? { ...item, id: newId() } : item);
  bin.remove(id);
  return restored;
}

/**
 * The first version of the page let scripts share a name. The one that `use` found keeps it. Gives the new names of
 * the others.
 */
export function renameNamesakes(): string[] {
  const seen = new Set(lists.all().keys());
  return draftsLatestFirst().flatMap((draft) => {
    const isNamesake = seen.has(draft.name);
    seen.add(draft.name);
    return isNamesake ? [add(draft).name] : [];
  });
}

function put(item: Kept): void {
  if (isDraft(item)) drafts.put(item.id, item);
  else lists.put(item.name, item);
}

function newId(): string {
  return Math.random().toString(36).slice(2);
}

export function readDraft(fields: Fields): Draft | null {
  const script = readScript(fields);
  const { id, touched } = fields;
  return script && typeof id === "string" && typeof touched === "number" ? { ...script, id, touched } : null;
}

export function readList({ name, base64 }: Fields): DataFile | null {
  return typeof name === "string" && typeof base64 === "string" ? { name, base64 } : null;
}

export function readBinned({ item: fields, when }: Fields): Binned | null {
  const item = readDraft(asFields(fields)) ?? readList(asFields(fields));
  return item && typeof when === "number" ? { item, when } : null;
}
