import { byId } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { DataFile } from "../engine/protocol.ts";
import { textFile } from "../keep/files.ts";
import { showNotice } from "../notice.ts";

/** Shows a deck list's text in a dialog. However that is closed, any change is kept. */
export class ListEditor {
  private readonly dialog: HTMLDialogElement = byId("list-dialog", HTMLDialogElement);
  private readonly text: HTMLTextAreaElement = byId("list-text", HTMLTextAreaElement);
  private editing: { name: string; kept: string; store: (list: DataFile) => void } | null = null;

  constructor() {
    this.dialog.addEventListener("close", () => this.keep());
    // A phone may drop a page that is out of sight, and tell it nothing more.
    document.addEventListener("visibilitychange", () => this.keep());
    addEventListener("pagehide", () => this.keep());
  }

  open(file: DataFile, store: (list: DataFile) => void): void {
    const decoded = ask({ kind: "decode", file });
    if ("refusal" in decoded) return showNotice(`${decoded.refusal}.`);
    byId("list-name", HTMLElement).textContent = file.name;
    this.text.value = decoded.text;
    this.editing = { name: file.name, kept: this.text.value, store };
    this.dialog.showModal();
  }

  private keep(): void {
    if (!this.editing || this.text.value === this.editing.kept) return;
    this.editing.kept = this.text.value;
    this.editing.store(textFile(this.editing.name, this.text.value));
  }
}
