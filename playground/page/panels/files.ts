// The list of the visitor's scripts and deck lists.

import { button, byId, element } from "../dom.ts";
import type { DataFile } from "../engine/protocol.ts";
import type { Draft } from "../keep/drafts.ts";
import { fileShelf } from "../keep/files.ts";
import type { Shelf } from "../keep/shelf.ts";
import { showNotice } from "../notice.ts";
import type { Workspace } from "../workspace.ts";

export class FilesPanel {
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  draw(): void {
    const drafts = this.workspace.drafts.latestFirst().map((draft) => this.drawDraft(draft));
    const files = [...fileShelf.all().values()].toSorted((one, other) => one.name.localeCompare(other.name));
    byId("drafts", HTMLElement).replaceChildren(...drafts);
    byId("files", HTMLElement).replaceChildren(...files.map((file) => this.drawFile(file)));
  }

  /** Opens a script that loads the file. */
  tryOut(name: string): void {
    this.workspace.visit("my_deck.trick", `let cards = ${loadCall(name)}\ncards\ncards | tally | chart\n`);
  }

  private drawDraft(draft: Draft): HTMLElement {
    const { drafts } = this.workspace;
    const when = new Date(draft.touched).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const detail = draft.id === drafts.openId ? "Open now" : when;
    const resume = (): void => this.workspace.resume(draft.id);
    return this.drawRow(draft.name, detail, resume, () => this.remove(drafts.shelf, draft.id));
  }

  private drawFile({ name }: DataFile): HTMLElement {
    return this.drawRow(
      name,
      loadCall(name),
      () => this.tryOut(name),
      () => this.remove(fileShelf, name),
    );
  }

  private drawRow(name: string, detail: string, open: () => void, remove: () => void): HTMLElement {
    const label = element("span", {}, element("b", {}, name), element("span", {}, detail));
    const removal = button("Remove", remove, { class: "small", "aria-label": `Remove ${name}` });
    return element("li", {}, button(label, open, { class: "entry" }), removal);
  }

  private remove<Item extends { name: string }>(shelf: Shelf<Item>, id: string): void {
    const item = shelf.get(id);
    shelf.remove(id);
    this.draw();
    byId("files-panel", HTMLElement).focus();
    if (!item) return;
    const restore = (): void => {
      shelf.put(id, item);
      this.draw();
    };
    showNotice(`Removed ${item.name}.`, { label: "Undo", take: restore });
  }
}

export function loadCall(name: string): string {
  return `load "${name.replaceAll(/["\\{}]/gu, String.raw`\$&`)}"`;
}
