import { byId } from "../dom.ts";
import { listed } from "../wording.ts";

export type Verdict = "replace" | "keepBoth" | "cancel";

/** Asks what to do with files whose names are taken. Until it is answered, no script can read one for the other. */
export function askToReplace(names: string[]): Promise<Verdict> {
  const dialog = byId("replace-dialog", HTMLDialogElement);
  byId("replace-question", HTMLElement).textContent = `You already have a different ${listed([...new Set(names)])}.`;
  // Escape leaves this as it is.
  dialog.returnValue = "cancel";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve((dialog.returnValue || "cancel") as Verdict), { once: true });
  });
}
