// Files as the page holds them: a name, and bytes in base64.

import { toBase64 } from "../bytes.ts";
import type { DataFile } from "../engine/protocol.ts";
import type { Attachment } from "./script.ts";

/** Browsers store about 5 MB for a page. */
export const MOST_FILE_BYTES = 2_000_000;

export function textFile(name: string, text: string): DataFile {
  return { name, base64: toBase64(new TextEncoder().encode(text)) };
}

export async function chosenFile(file: File): Promise<DataFile> {
  return { name: plainName(file.name), base64: toBase64(new Uint8Array(await file.arrayBuffer())) };
}

/** A text in a script has its accents composed and its spaces made plain, so `load` could ask for no other name. */
export function plainName(name: string): string {
  return name.normalize("NFC").replaceAll(/[\u00A0\u2007\u202F]/gu, " ");
}

export function hasContents<File extends Attachment>(file: File): file is File & DataFile {
  return file.base64 !== null;
}

export function isScript(name: string): boolean {
  return name.toLowerCase().endsWith(".trick");
}

/** It can be loaded, but has no text to show or edit. */
export function isWorkbook({ name }: DataFile): boolean {
  return /\.(?:xlsx|xlsm|ods)$/iu.test(name);
}

export function loadCall(name: string): string {
  return `load "${name.replaceAll(/["\\{}]/gu, String.raw`\$&`)}"`;
}

/** A script that shows what is in a list. */
export function scriptToShow(name: string): string {
  return `let cards = ${loadCall(name)}\ncards\ncards | tally | chart\n`;
}
