import { isSeed } from "../run/seed.ts";
import { asFields, type Fields } from "./shelf.ts";

/** For a script from a file or a link. */
export const MOST_SCRIPT_BYTES = 500_000;
const LONGEST_NAME = 100;

/** A file that came with a script, in a link or otherwise. That script reads it in place of any other of its name. */
export interface Attachment {
  name: string;
  /** Null if it was too large for the link. */
  base64: string | null;
}

/** All that a draft or a link holds. */
export interface Script {
  name: string;
  source: string;
  seed: string;
  keepsSeed: boolean;
  attachments: Attachment[];
}

/** The first records and links had only a name, a source and a seed. */
export function readScript({ name, source, seed, keepsSeed, attachments = [] }: Fields): Script | null {
  if (typeof name !== "string" || typeof source !== "string" || typeof seed !== "string" || !isSeed(seed)) return null;
  if (!Array.isArray(attachments) || !attachments.every(isAttachment)) return null;
  return {
    name: scriptName(name),
    source: withPlainLineEnds(source),
    seed,
    keepsSeed: keepsSeed === true,
    attachments,
  };
}

function isAttachment(value: unknown): value is Attachment {
  const { name, base64 } = asFields(value);
  return typeof name === "string" && (base64 === null || typeof base64 === "string");
}

/** As the editor holds it. */
export function withPlainLineEnds(source: string): string {
  return source.replaceAll(/\r\n?/gu, "\n");
}

/** A name that can be a file's. */
export function scriptName(typed: string): string {
  const stem = typed
    .trim()
    .replace(/\.trick$/iu, "")
    .replaceAll(/[/\\\p{Cc}]/gu, "_");
  return `${stem.slice(0, LONGEST_NAME) || "untitled"}.trick`;
}
