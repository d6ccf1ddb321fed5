// A link ends in `#v1.` and a script as gzipped JSON, in URL-safe base64. Browsers send that part to no server.

import { fromBase64, gunzip, gzip, toBase64 } from "../bytes.ts";
import { MOST_SCRIPT_BYTES, readScript, type Script } from "./script.ts";
import type { Fields } from "./shelf.ts";

const START = "#v1.";
/** Some browsers refuse an address that is much longer. */
const LONGEST_HASH = 60_000;

export type Opened = { script: Script } | { refusal: string };

/** Gives null if the script is too long for a link. */
export async function hashFor(script: Script): Promise<string | null> {
  const json = new TextEncoder().encode(JSON.stringify(script));
  if (json.length > MOST_SCRIPT_BYTES) return null;
  const base64 = toBase64(await gzip(json));
  const hash = START + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return hash.length <= LONGEST_HASH ? hash : null;
}

export async function readHash(hash: string): Promise<Opened> {
  const tooLarge = { refusal: "This link holds more than the playground can open. Ask for the script as a file." };
  const broken = { refusal: "This link is broken, and may have been cut short. Ask for it again." };
  if (hash.length > LONGEST_HASH) return tooLarge;
  if (!hash.startsWith(START)) {
    return /^#v\d+\./u.test(hash) ? { refusal: "This link needs a later version of the playground." } : broken;
  }
  try {
    const gzipped = fromBase64(hash.slice(START.length).replaceAll("-", "+").replaceAll("_", "/"));
    const json = new TextDecoder("utf-8", { fatal: true }).decode(await gunzip(gzipped, MOST_SCRIPT_BYTES));
    const script = readScript(JSON.parse(json) as Fields);
    return script ? { script } : broken;
  } catch (error) {
    return error instanceof RangeError ? tooLarge : broken;
  }
}
