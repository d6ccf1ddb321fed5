// The visitor's scripts and deck lists, the files that came with the open script, and the bin.

import { fromBase64 } from "../bytes.ts";
import { byId, download, element, onClick, singleButton } from "../dom.ts";
import type { DataFile } from "../engine/protocol.ts";
import { downloadEverything } from "../keep/backup.ts";
import { hasContents, isWorkbook, loadCall, scriptToShow } from "../keep/files.ts";
import {
  bin,
  type Binned,
  type Draft,
  drafts,
  draftsLatestFirst,
  freeName,
  isDraft,
  type Kept,
  lists,
  namesInUse,
  remove,
  replace,
  restore,
} from "../keep/library.ts";
import type { Attachment } from "../keep/script.ts";
import { showNotice } from "../notice.ts";
import { counted } from "../wording.ts";
import type { Workspace } from "../workspace.ts";
import { ListEditor } from "./list-editor.ts";

const UNSTORED = "Not kept: the storage is full";

type Actions = Record<string, () => void>;

export class FilesPanel {
  private readonly workspace: Workspace;
  private readonly listEditor: ListEditor = new ListEditor();
  private readonly panel: HTMLElement = byId("files-panel", HTMLElement);

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    onClick("download-everything", downloadEverything);
    onClick("empty-bin", askToEmptyBin);
  }

  draw(): void {
    if (this.panel.hidden) return;
    const { attachments } = this.workspace.open.script;
    const own = [...lists.all().values()].toSorted((one, other) => one.name.localeCompare(other.name));
    const binned = [...bin.all()].toSorted(([, one], [, other]) => other.when - one.when);
    const hadFocus = this.panel.contains(document.activeElement);
    fill(
      "drafts",
      draftsLatestFirst().map((draft) => this.drawDraft(draft)),
    );
    fill(
      "attachments",
      attachments.map((file) => this.drawAttachment(file)),
    );
    fill(
      "files",
      own.map((list) => this.drawList(list)),
    );
    fill(
      "bin",
      binned.map(([id, each]) => this.drawBinned(id, each)),
    );
    // A button that was pressed has gone, and the focus would go with it.
    if (hadFocus && !this.panel.contains(document.activeElement)) this.panel.focus({ preventScroll: true });
    const taken = [...namesInUse(), ...attachments.filter(hasContents).map(({ name }) => name)];
    byId("pasted-name", HTMLInputElement).defaultValue = freeName("deck.txt", taken);
  }

  private drawDraft(draft: Draft): HTMLElement {
    const detail = draft.id === this.workspace.open.draftId ? "Open now" : dated(draft.touched);
    return drawRow(
      draft.name,
      drafts.unstored().has(draft.id) ? UNSTORED : detail,
      () => this.workspace.resume(draft.id),
      {
        Download: () => downloadKept(draft),
        Remove: () => this.remove(draft),
      },
    );
  }

  private drawList(list: DataFile): HTMLElement {
    const { name } = list;
    return drawRow(
      name,
      lists.unstored().has(name) ? UNSTORED : loadCall(name),
      () => showCards(this.workspace, name),
      {
        ...(isWorkbook(list) ? {} : { Edit: (): void => this.listEditor.open(list, changeOwnList) }),
        Download: () => downloadKept(list),
        Remove: () => this.remove(list),
      },
    );
  }

  private drawAttachment(file: Attachment): HTMLElement {
    const removal = { Remove: (): void => this.workspace.open.replaceAttachments([file.name]) };
    if (!hasContents(file)) return drawRow(file.name, "Too large for the link. Drop it on this page.", null, removal);
    return drawRow(file.name, `Only for ${this.workspace.open.script.name}`, null, {
      ...(isWorkbook(file) ? {} : { Edit: (): void => this.editAttachment(file) }),
      Download: () => downloadKept(file),
      ...removal,
    });
  }

  private editAttachment(file: DataFile): void {
    const { open } = this.workspace;
    // The browser's Back button can open another script behind the dialog.
    let returnToScript = open.wayBack();
    this.listEditor.open(file, (list) => {
      returnToScript();
      open.replaceAttachments([list.name], [list]);
      returnToScript = open.wayBack();
      showNotice(`Changed the ${list.name} that came with this script.`, {
        holds: () => open.script.attachments.some(({ base64 }) => base64 === list.base64),
      });
    });
  }

  private drawBinned(id: string, { item, when }: Binned): HTMLElement {
    return drawRow(item.name, bin.unstored().has(id) ? UNSTORED : dated(when), null, {
      Download: () => downloadKept(item),
      Restore: () => {
        const name = restore(id)?.name;
        if (name === undefined) return;
        const holds = (): boolean => namesInUse().includes(name);
        showNotice(`Restored ${item.name}${name === item.name ? "" : ` as ${name}`}.`, { holds });
      },
    });
  }

  private remove(item: Kept): void {
    const wasOpen = isDraft(item) && item.id === this.workspace.open.draftId;
    const id = remove(item);
    const undo = (): void => {
      const restored = restore(id);
      if (wasOpen && restored && isDraft(restored)) this.workspace.open.resume(restored.id);
    };
    const terms = { offer: { label: "Undo", take: undo }, holds: (): boolean => bin.get(id) !== null };
    // If it was open, another script opens first, and has its own notice.
    queueMicrotask(() => showNotice(`Moved ${item.name} to the bin.`, terms));
  }
}

/** Opens a script that loads the list. */
export function showCards(workspace: Workspace, name: string): void {
  workspace.visit("my_deck.trick", scriptToShow(name), false);
}

function changeOwnList(list: DataFile): void {
  const old = lists.get(list.name);
  const binned = replace(list);
  if (!old || binned === null) return;
  showNotice(`Changed ${list.name}. The earlier one is in the bin.`, {
    offer: { label: "Undo", take: () => void replace(old) },
    holds: () => lists.get(list.name)?.base64 === list.base64 && bin.get(binned) !== null,
  });
}

function fill(id: string, rows: HTMLElement[]): void {
  byId(id, HTMLElement).replaceChildren(...rows);
}

function drawRow(name: string, detail: string, open: (() => void) | null, actions: Actions): HTMLElement {
  const label = element("span", {}, element("b", {}, name), element("span", {}, detail));
  const buttons = Object.entries(actions).map(([verb, act]) =>
    singleButton(verb, act, { class: "small", "aria-label": `${verb} ${name}` }),
  );
  const entry = open ? singleButton(label, open, { class: "entry" }) : element("div", { class: "entry" }, label);
  return element("li", {}, entry, element("div", { class: "actions" }, ...buttons));
}

function downloadKept(item: Kept): void {
  download(item.name, isDraft(item) ? item.source : fromBase64(item.base64));
}

function dated(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

function askToEmptyBin(): void {
  const ids = [...bin.all().keys()];
  showNotice(`Delete the ${counted(ids.length, "file")} in the bin for good?`, {
    offer: { label: "Delete", take: () => ids.forEach((id) => bin.remove(id)) },
    holds: () => bin.all().size === ids.length,
  });
}
