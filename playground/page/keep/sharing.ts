import { element } from "../dom.ts";
import { showNotice } from "../notice.ts";
import { hashFor } from "./link.ts";
import type { Script } from "./script.ts";

/** Copies a link to the script, and shows it too, since a browser may refuse the clipboard. */
export async function share(script: Script, hasFiles: boolean): Promise<void> {
  const hash = await hashFor(script);
  if (hash === null) return showNotice("This script is too long for a link. Save it, and send the file.");
  const link = new URL(hash, location.href).href;
  const sentences = [
    (await copy(link)) ? "Link copied." : "Copy this link.",
    hasFiles ? "It holds the script and its seed, but not your files." : "It holds the script and its seed.",
    location.protocol === "file:" ? "To open it on another computer, the page must be on the web." : "",
  ];
  const field = element("input", { readonly: "", "aria-label": "Link", value: link });
  field.addEventListener("focus", () => field.select());
  showNotice(element("span", { class: "link-notice" }, sentences.join(" "), field));
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
