// Every way that a file comes in: dropped, chosen or pasted.

import { byId, onClick } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { DataFile } from "../engine/protocol.ts";
import { chosenFile, fileShelf, MOST_FILE_BYTES, textFile } from "../keep/files.ts";
import { MOST_SCRIPT_BYTES } from "../keep/script.ts";
import { type Offer, showNotice } from "../notice.ts";
import { grouped } from "../wording.ts";
import type { Workspace } from "../workspace.ts";
import { type FilesPanel, loadCall } from "./files.ts";

/** What to tell the visitor about one file. */
interface Outcome {
  sentence: string;
  offer?: Offer;
}

export class Intake {
  private readonly workspace: Workspace;
  private readonly panel: FilesPanel;

  constructor(workspace: Workspace, panel: FilesPanel) {
    this.workspace = workspace;
    this.panel = panel;
  }

  listen(): void {
    this.listenToChooser("open", "script-chooser");
    this.listenToChooser("choose-file", "file-chooser");
    byId("paste-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.takePastedList();
    });
    addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    // These come before the editor's own listeners, which would put the file's text in the script.
    addEventListener("drop", (event) => this.takeTransfer(event, event.dataTransfer), { capture: true });
    addEventListener("paste", (event) => this.takeTransfer(event, event.clipboardData), { capture: true });
  }

  private listenToChooser(buttonId: string, chooserId: string): void {
    const chooser = byId(chooserId, HTMLInputElement);
    onClick(buttonId, () => chooser.click());
    chooser.addEventListener("change", () => {
      void this.takeAll(Array.from(chooser.files ?? []));
      // Otherwise choosing the same file again would be no change.
      chooser.value = "";
    });
  }

  private takeTransfer(event: Event, transfer: DataTransfer | null): void {
    // A spreadsheet copies a picture of its cells along with their text.
    const files = Array.from(transfer?.files ?? []).filter(
      (file) => event.type === "drop" || !file.type.startsWith("image/"),
    );
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void this.takeAll(files);
  }

  private takePastedList(): void {
    const list = byId("pasted-list", HTMLTextAreaElement);
    const name = byId("pasted-name", HTMLInputElement).value.trim().replaceAll(/[/\\]/gu, "_") || "deck.txt";
    if (new Blob([list.value]).size > MOST_FILE_BYTES) return this.tell([tooLarge(name, MOST_FILE_BYTES)]);
    this.tell([this.keepFile(textFile(name, list.value))]);
    list.value = "";
  }

  private async takeAll(files: File[]): Promise<void> {
    const read = await Promise.all(files.map(readFile));
    // Deck lists come first, so that a script which came with them can load them.
    const lists = read.flatMap((each) => ("base64" in each && !isScript(each.name) ? [this.keepFile(each)] : []));
    const scripts = read.flatMap((each) => ("base64" in each && isScript(each.name) ? [this.openScript(each)] : []));
    this.tell([...read.filter((each) => "sentence" in each), ...lists, ...scripts]);
  }

  private keepFile(file: DataFile): Outcome {
    const decoded = ask({ kind: "decode", file });
    if ("refusal" in decoded) return { sentence: `${decoded.refusal}.` };
    const old = fileShelf.get(file.name);
    const warning = fileShelf.put(file.name, file)
      ? ""
      : " This browser has no room for it, so it will not survive a reload.";
    if (!old || old.base64 === file.base64) {
      const offer = { label: "Show its cards", take: (): void => this.panel.tryOut(file.name) };
      return { sentence: `Added ${file.name}. Read it with ${loadCall(file.name)}.${warning}`, offer };
    }
    const restore = (): void => void fileShelf.put(old.name, old);
    return { sentence: `Replaced the earlier ${file.name}.${warning}`, offer: { label: "Undo", take: restore } };
  }

  private openScript(file: DataFile): Outcome {
    const decoded = ask({ kind: "decode", file });
    if ("refusal" in decoded) return { sentence: `${decoded.refusal}.` };
    this.workspace.adopt(file.name, decoded.text);
    return { sentence: `Opened ${file.name}.${decoded.note === null ? "" : ` ${decoded.note}.`}` };
  }

  private tell(outcomes: Outcome[]): void {
    this.panel.draw();
    showNotice(outcomes.map(({ sentence }) => sentence).join(" "), outcomes.length === 1 ? outcomes[0]?.offer : null);
  }
}

function isScript(name: string): boolean {
  return name.toLowerCase().endsWith(".trick");
}

async function readFile(file: File): Promise<DataFile | Outcome> {
  const most = isScript(file.name) ? MOST_SCRIPT_BYTES : MOST_FILE_BYTES;
  if (file.size > most) return tooLarge(file.name, most);
  return chosenFile(file).catch(() => ({
    sentence: `${file.name} cannot be read. If it is a folder, drop the files in it.`,
  }));
}

function tooLarge(name: string, most: number): Outcome {
  return {
    sentence: `${name} is past the playground’s limit of ${grouped(most)} bytes. The trick command reads larger files.`,
  };
}
