import { fromBase64 } from "../bytes.ts";
import { element } from "../dom.ts";
import { ask } from "../engine/language.ts";
import { showNotice } from "../notice.ts";
import { listed } from "../wording.ts";
import { filesInReach, hasContents } from "./files.ts";
import { pack } from "./link.ts";
import type { Attachment, Script } from "./script.ts";

/** Copies a link to the script, and shows it too, since a browser may refuse the clipboard. */
export async function share(script: Script, isCurrent: () => boolean): Promise<void> {
  const packing = pack(script);
  const copying = copy(packing.then((packed) => (packed ? addressOf(packed.hash) : Promise.reject(new RangeError()))));
  const packed = await packing;
  if (!packed)
    return showNotice("This script is too long for a link. Save it, and send the file.", { holds: isCurrent });

  const carried = packed.attachments.filter(hasContents).map(({ name }) => name);
  const leftOut = packed.attachments.filter((file) => !hasContents(file)).map(({ name }) => name);
  const sentences = [
    (await copying) ? "Link copied." : "Copy this link.",
    `It holds ${listed(["the script", "its seed", ...carried])}.`,
    leftOut.length > 0 ? `It has no room for ${listed(leftOut)}: send that too, from Files.` : "",
    location.protocol === "file:" ? "To open it on another computer, the page must be on the web." : "",
  ];
  const field = element("input", { readonly: "", "aria-label": "Link", value: addressOf(packed.hash) });
  field.addEventListener("focus", () => field.select());
  showNotice(element("span", { class: "link-notice" }, sentences.filter(Boolean).join(" "), field), {
    holds: isCurrent,
  });
}

/** Those that a run has read. It may have stopped short, so any that a text in the script names counts too. */
export function filesNeeded(script: Script, read: string[]): Attachment[] {
  const reach = filesInReach(script);
  const names = new Set([...read, ...namesIn(script.source)]);
  const needed: Attachment[] = [];
  // A set is walked to its end even as it grows.
  for (const name of names) {
    const file = reach.get(name);
    if (!file || name === script.name) continue;
    needed.push({ name, base64: file.base64 });
    if (!name.endsWith(".trick") || !hasContents(file)) continue;
    for (const further of namesIn(new TextDecoder().decode(fromBase64(file.base64)))) names.add(further);
  }
  return needed;
}

function namesIn(source: string): string[] {
  const literals = ask({ kind: "highlight", source }).filter(([, , className]) => className === "literal");
  return literals.map(([from, to]) =>
    source
      .slice(from, to)
      .replaceAll(/^['"]|['"]$/gu, "")
      .replace(/^.*\//u, ""),
  );
}

function addressOf(hash: string): string {
  return new URL(hash, location.href).href;
}

/** WebKit lets a page copy only during the click itself, so it is handed a promise of the text. */
async function copy(text: Promise<string>): Promise<boolean> {
  const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
  try {
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    return true;
  } catch {
    return false;
  }
}
