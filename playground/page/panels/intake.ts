// Every way that a file comes in: dropped, chosen or pasted.

import { byId, onClick } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { DataFile } from "../engine/protocol.ts";
import { chosenFile, isWorkbook, loadCall, MOST_FILE_BYTES, textFile } from "../keep/files.ts";
import { add, lists, replaceList } from "../keep/library.ts";
import { MOST_SCRIPT_BYTES, scriptName } from "../keep/script.ts";
import { showNotice, type Terms } from "../notice.ts";
import { grouped } from "../wording.ts";
import type { Workspace } from "../workspace.ts";
import { showCards } from "./files.ts";

/** What to tell the visitor about one file. */
interface Outcome extends Terms {
  sentence: string;
}

export class Intake {
  private readonly workspace: Workspace;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  /** Puts a list in the place of the one of its name: the visitor's own, or one that came with the script. */
  replace(list: DataFile, isAttached: boolean): void {
    tell([isAttached ? this.attach(list) : replaceOwn(list)]);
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
    if (new Blob([list.value]).size > MOST_FILE_BYTES) return tell([tooLarge(name, MOST_FILE_BYTES)]);
    tell([this.take(textFile(name, list.value))]);
    byId("paste-form", HTMLFormElement).reset();
  }

  private async takeAll(files: File[]): Promise<void> {
    const read = await Promise.all(files.map(readFile));
    const taken = read.filter((each) => "base64" in each);
    // Deck lists come first, so that a script which came with them can load them.
    const inOrder = [...taken.filter(({ name }) => !isScript(name)), ...taken.filter(({ name }) => isScript(name))];
    tell([...read.filter((each) => "sentence" in each), ...inOrder.map((file) => this.take(file))]);
  }

  private take(file: DataFile): Outcome {
    const decoded = isWorkbook(file) ? null : ask({ kind: "decode", file });
    if (decoded && "refusal" in decoded) return { sentence: `${decoded.refusal}.` };
    if (this.workspace.open.script.attachments.some(({ name }) => name === file.name)) return this.attach(file);
    return decoded && isScript(file.name) ? this.openScript(file.name, decoded.text, decoded.note) : this.addList(file);
  }

  private attach(file: DataFile): Outcome {
    const { open } = this.workspace;
    open.replaceAttachment(file.name, file);
    const holds = (): boolean => open.script.attachments.some(({ base64 }) => base64 === file.base64);
    return { sentence: `This script now reads the new ${file.name}.`, holds };
  }

  private addList(file: DataFile): Outcome {
    const { name } = isKept(file) ? file : add(file);
    const holds = (): boolean => isKept({ ...file, name });
    if (name === file.name) {
      const offer = { label: "Show its cards", take: (): void => showCards(this.workspace, name) };
      return { sentence: `Added ${name}. Read it with ${loadCall(name)}.`, offer, holds };
    }
    const take = (): void => {
      lists.remove(name);
      this.replace(file, false);
    };
    const sentence = `You already have ${file.name}, so this is ${name}. Read it with ${loadCall(name)}.`;
    return { sentence, offer: { label: `Replace ${file.name}`, take }, holds };
  }

  private openScript(fileName: string, source: string, note: string | null): Outcome {
    this.workspace.adopt(fileName, source);
    const { name } = this.workspace.open.script;
    const renaming = name === scriptName(fileName) ? "" : ` as ${name}, since you already have one of that name`;
    return { sentence: `Opened ${fileName}${renaming}.${note === null ? "" : ` ${note}.`}` };
  }
}

function replaceOwn(list: DataFile): Outcome {
  const old = lists.get(list.name);
  replaceList(list);
  const offer = old ? { label: "Undo", take: (): void => replaceList(old) } : undefined;
  return {
    sentence: `Changed ${list.name}.${old ? " The earlier one is in the bin." : ""}`,
    offer,
    holds: () => isKept(list),
  };
}

function isKept({ name, base64 }: DataFile): boolean {
  return lists.get(name)?.base64 === base64;
}

function tell(outcomes: Outcome[]): void {
  showNotice(outcomes.map(({ sentence }) => sentence).join(" "), {
    offer: outcomes.length === 1 ? outcomes[0]?.offer : undefined,
    holds: () => outcomes.every(({ holds }) => holds?.() ?? true),
  });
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
