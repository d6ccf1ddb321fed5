import { byId } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { DataFile } from "../engine/protocol.ts";
import { textFile } from "../keep/files.ts";
import { showNotice } from "../notice.ts";

/** Shows a deck list's text in a dialog. However that is closed, any change is kept. */
export class ListEditor {
  private readonly dialog: HTMLDialogElement = byId("list-dialog", HTMLDialogElement);
  private readonly text: HTMLTextAreaElement = byId("list-text", HTMLTextAreaElement);
  private readonly replace: (list: DataFile, isAttached: boolean) => void;
  private editing: { name: string; isAttached: boolean; before: string } | null = null;

  constructor(replace: (list: DataFile, isAttached: boolean) => void) {
    this.replace = replace;
    this.dialog.addEventListener("close", () => this.keep());
    addEventListener("pagehide", () => this.keep());
  }

  open(file: DataFile, isAttached: boolean): void {
    const decoded = ask({ kind: "decode", file });
    if ("refusal" in decoded) return showNotice(`${decoded.refusal}.`);
    byId("list-name", HTMLElement).textContent = file.name;
    this.text.value = decoded.text;
    this.editing = { name: file.name, isAttached, before: this.text.value };
    this.dialog.showModal();
  }

  private keep(): void {
    if (!this.editing || this.text.value === this.editing.before) return;
    this.editing.before = this.text.value;
    this.replace(textFile(this.editing.name, this.text.value), this.editing.isAttached);
  }
}
