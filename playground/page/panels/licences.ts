import { fromBase91 } from "../base91.ts";
import { bundled } from "../bundled.ts";
import { gunzip } from "../bytes.ts";
import { element } from "../dom.ts";

/** The notices of all that is built into the page. They are unpacked only if someone looks. */
export function drawLicences(): HTMLElement {
  const text = element("pre");
  const details = element("details", { class: "licences" }, element("summary", {}, "Licences"), text);
  const unpack = async (): Promise<void> => {
    text.textContent = new TextDecoder().decode(await gunzip(fromBase91(bundled.licences), Infinity));
  };
  details.addEventListener("toggle", () => void unpack(), { once: true });
  return details;
}
