// The visitor's scripts and deck lists. No two have one name, and whatever is removed or replaced goes to the bin.

import type { DataFile } from "../engine/protocol.ts";
import { readScript, type Script } from "./script.ts";
import { type Fields, Shelf } from "./shelf.ts";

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

drafts.onDisplaced(copyToBin);
lists.onDisplaced(copyToBin);

export function draftsLatestFirst(): Draft[] {
  return [...drafts.all().values()].toSorted((one, other) => other.touched - one.touched);
}

export function namesInUse(): string[] {
  return [...lists.all().values(), ...drafts.all().values()].map(({ name }) => name);
}

/** The name itself if nothing has it, and otherwise such as `deck_2.txt`. */
export function freeName(name: string, taken: string[] = namesInUse()): string {
  const [, stem = name, ending = ""] = /^(.*?)(?:_\d{1,2})?(\.[^.]*)?$/su.exec(name) ?? [];
  let free = name;
  // A script's name is cut short when it is read, which must not cut off its number.
  for (let number = 2; taken.includes(free); number += 1) free = `${stem.slice(0, 90)}_${number}${ending}`;
  return free;
}

export function addDraft(script: Script): Draft {
  return add({ ...script, id: newId(), touched: Date.now() });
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
  if ("source" in item) drafts.remove(item.id);
  else lists.remove(item.name);
  return id;
}

export function replaceList(list: DataFile): void {
  const old = lists.get(list.name);
  if (old) copyToBin(old);
  put(list);
}

export function copyToBin(item: Kept): string {
  const id = newId();
  bin.put(id, { item, when: Date.now() });
  return id;
}

/** Gives it as it is now kept. It replaces nothing. */
export function restore(id: string): Kept | null {
  const item = bin.get(id)?.item;
  if (!item) return null;
  const restored = add("source" in item && drafts.get(item.id) ? { ...item, id: newId() } : item);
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
  if ("source" in item) drafts.put(item.id, item);
  else lists.put(item.name, item);
}

function newId(): string {
  return Math.random().toString(36).slice(2);
}

function readDraft(fields: Fields): Draft | null {
  const script = readScript(fields);
  const { id, touched } = fields;
  return script && typeof id === "string" && typeof touched === "number" ? { ...script, id, touched } : null;
}

function readList({ name, base64 }: Fields): DataFile | null {
  return typeof name === "string" && typeof base64 === "string" ? { name, base64 } : null;
}

function readBinned({ item: fields, when }: Fields): Binned | null {
  const item = readDraft(fields as Fields) ?? readList(fields as Fields);
  return item && typeof when === "number" ? { item, when } : null;
}
