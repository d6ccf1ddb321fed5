// The files that a script can `load` or `use`.

import { bundled } from "../bundled.ts";
import { toBase64 } from "../bytes.ts";
import type { DataFile } from "../engine/protocol.ts";
import type { Drafts } from "./drafts.ts";
import { type Fields, Shelf } from "./shelf.ts";

/** Browsers store about 5 MB for a page. */
export const MOST_FILE_BYTES = 2_000_000;

/** Each is kept under its name. */
export const fileShelf: Shelf<DataFile> = new Shelf("file", ({ name, base64 }: Fields) =>
  typeof name === "string" && typeof base64 === "string" ? { name, base64 } : null,
);

export function textFile(name: string, text: string): DataFile {
  return { name, base64: toBase64(new TextEncoder().encode(text)) };
}

export async function chosenFile(file: File): Promise<DataFile> {
  return { name: file.name, base64: toBase64(new Uint8Array(await file.arrayBuffer())) };
}

/** The visitor's own come first, and so hide an example's file of the same name. */
export function filesInReach(drafts: Drafts): DataFile[] {
  const scripts = drafts.latestFirst().map(({ name, source }) => textFile(name, source));
  return [...fileShelf.all().values(), ...scripts, ...bundled.files];
}
