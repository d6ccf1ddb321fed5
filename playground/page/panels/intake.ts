// Every way that a file comes in: dropped, chosen or pasted. Whatever comes in is the visitor's own.

import { byId, onClick } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { DataFile } from "../engine/protocol.ts";
import { type Added, addTogether, hasRival } from "../keep/adding.ts";
import { bringBack, isBackup, MOST_BACKUP_BYTES } from "../keep/backup.ts";
import { chosenFile, isScript, isWorkbook, loadCall, MOST_FILE_BYTES, plainName, textFile } from "../keep/files.ts";
import { asFile, bin, draftsLatestFirst, isDraft, type Kept, keptAs, newDraft, replace } from "../keep/library.ts";
import { filesInReach, filesNeeded, ownFilesHiddenBy } from "../keep/reach.ts";
import { MOST_SCRIPT_BYTES } from "../keep/script.ts";
import { type Outcome, tell } from "../notice.ts";
import { grouped, listed } from "../wording.ts";
import type { Workspace } from "../workspace.ts";
import { showCards } from "./files.ts";
import { askToReplace } from "./replace-dialog.ts";

/** What has come of one file so far: something to keep, something to say, or both. */
interface Arrival {
  item?: Kept;
  outcome?: Outcome;
}

export class Intake {
  private readonly workspace: Workspace;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(workspace: Workspace) {
    this.workspace = workspace;
  }

  listen(): void {
    listenToChooser("open", "script-chooser", (files) => this.take(files));
    listenToChooser("choose-file", "file-chooser", (files) => this.take(files));
    listenToChooser("bring-back", "backup-chooser", (files) => this.take(files, true));
    byId("paste-form", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      this.inTurn(() => this.takePastedList());
    });
    addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    // These come before the editor's own listeners, which would put the file's text in the script.
    addEventListener("drop", (event) => this.takeTransfer(event, event.dataTransfer), { capture: true });
    addEventListener("paste", (event) => this.takeTransfer(event, event.clipboardData), { capture: true });
  }

  private takeTransfer(event: Event, transfer: DataTransfer | null): void {
    // A spreadsheet copies a picture of its cells along with their text.
    const files = Array.from(transfer?.files ?? []).filter(
      (file) => event.type === "drop" || !file.type.startsWith("image/"),
    );
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    this.take(files);
  }

  private async takePastedList(): Promise<void> {
    const name = byId("pasted-name", HTMLInputElement).value.trim().replaceAll(/[/\\]/gu, "_") || "deck.txt";
    const text = byId("pasted-list", HTMLTextAreaElement).value;
    const arrival = this.examine(textFile(plainName(name), text), new Blob([text]).size, false);
    if (await this.keep([arrival])) byId("paste-form", HTMLFormElement).reset();
  }

  private take(files: File[], areBackups: boolean = false): void {
    this.inTurn(async () => this.keep(await Promise.all(files.map((file) => this.read(file, areBackups)))));
  }

  /** Files that come while a question about others is open wait for its answer. */
  private inTurn(take: () => Promise<unknown>): void {
    this.queue = this.queue.then(take, take);
  }

  private async read(chosen: File, mustBeBackup: boolean): Promise<Arrival> {
    const { name, size } = chosen;
    const mayBeBackup = mustBeBackup || name.toLowerCase().endsWith(".json");
    const most = mayBeBackup ? MOST_BACKUP_BYTES : mostBytesFor(name);
    if (size > most) return tooLarge(name, mustBeBackup ? most : mostBytesFor(name));
    const file = await chosenFile(chosen).catch(() => null);
    if (!file) return saying(`${name} cannot be read. If it is a folder, drop the files in it.`);
    return this.examine(file, size, mustBeBackup);
  }

  /** A backup is brought back at once, since it replaces nothing. */
  private examine(file: DataFile, size: number, mustBeBackup: boolean): Arrival {
    const { name } = file;
    const decoded = isWorkbook(file) ? { text: "", note: null } : ask({ kind: "decode", file });
    if ("text" in decoded && !isScript(name) && isBackup(decoded.text))
      return { outcome: bringBack(name, decoded.text) };
    if (mustBeBackup) return saying(`${name} is not a backup. Choose a file that Download everything made.`);
    if (size > mostBytesFor(name)) return tooLarge(name, mostBytesFor(name));
    if ("refusal" in decoded) return saying(`${decoded.refusal}.`);
    if (!isScript(name)) return { item: file };
    const item = newDraft(this.workspace.open.fresh(name, decoded.text));
    return { item, ...(decoded.note === null ? {} : saying(`${decoded.note}.`)) };
  }

  /** Says whether any script or list was kept. */
  private async keep(arrivals: Arrival[]): Promise<boolean> {
    const outcomes = arrivals.flatMap(({ outcome }) => outcome ?? []);
    const all = arrivals.flatMap(({ item }) => item ?? []);
    const awaited = all.filter((item) => this.isAwaited(item));
    const items = all.filter((item) => !awaited.includes(item)).map(asItWasSaved);
    const clashing = items.filter((item) => hasRival(item));
    const verdict = clashing.length > 0 ? await askToReplace(clashing.map(({ name }) => name)) : "keepBoth";
    if (verdict === "cancel") {
      tell(outcomes);
      return false;
    }

    if (awaited.length > 0) outcomes.push(this.completeLink(awaited.map(asFile)));
    const replacing = verdict === "replace" ? clashing : [];
    const replaced = replacing.length > 0 ? [replaceAll(replacing)] : [];
    // Those that have just replaced others are found to be kept already.
    const added = addTogether(items);
    const opened = mainScript(added.map(({ kept }) => kept));
    if (opened) this.workspace.resume(opened);
    const others = added.filter(({ name }) => !replacing.some((item) => item.name === name));
    const hidden = this.hiddenAmong(added);
    const described = others.map((each) => this.describe(each, added.length === 1 && hidden.length === 0));
    tell([...outcomes, ...described, ...replaced, ...hidden]);
    return all.length > 0;
  }

  /** Whether it is a file that the open script's link had no room for, and that the page has asked for. */
  private isAwaited({ name }: Kept): boolean {
    return this.workspace.open.script.attachments.some((file) => file.name === name && file.base64 === null);
  }

  private completeLink(files: DataFile[]): Outcome {
    const { open } = this.workspace;
    const names = files.map(({ name }) => name);
    open.replaceAttachments(names, files);
    return {
      sentence: `This script now has the ${listed(names)} that its link had no room for. To have it for your other scripts too, add it again.`,
      holds: () => files.every((file) => open.script.attachments.some(({ base64 }) => base64 === file.base64)),
    };
  }

  private describe({ name, kept }: Added, saysHowToRead: boolean): Outcome {
    const holds = (): boolean => keptAs(kept.name) !== undefined;
    const verb = isDraft(kept) && kept.id === this.workspace.open.draftId ? "Opened" : "Added";
    const sentence = `${verb} ${name}${kept.name === name ? "" : ` as ${kept.name}`}.`;
    if (isDraft(kept) || !saysHowToRead) return { sentence, holds };
    const offer = { label: "Show its cards", take: (): void => showCards(this.workspace, kept.name) };
    return { sentence: `${sentence} Read it with ${loadCall(kept.name)}.`, offer, holds };
  }

  /** Whoever adds a file may well expect the open script to read it. */
  private hiddenAmong(added: Added[]): Outcome[] {
    const { open } = this.workspace;
    const isJustOpened = added.some(({ kept }) => isDraft(kept) && kept.id === open.draftId);
    const names = ownFilesHiddenBy(open.script).filter(
      (name) => isJustOpened || added.some(({ kept }) => kept.name === name),
    );
    if (names.length === 0) return [];
    const take = (): void => {
      open.replaceAttachments(names);
      this.workspace.run();
    };
    return [
      {
        sentence: `The open script came with its own ${listed(names)}, and reads that.`,
        offer: { label: "Read mine instead", take },
        holds: () => names.every((name) => ownFilesHiddenBy(open.script).includes(name)),
      },
    ];
  }
}

function listenToChooser(buttonId: string, chooserId: string, take: (files: File[]) => void): void {
  const chooser = byId(chooserId, HTMLInputElement);
  onClick(buttonId, () => chooser.click());
  chooser.addEventListener("change", () => {
    take(Array.from(chooser.files ?? []));
    // Otherwise choosing the same file again would be no change.
    chooser.value = "";
  });
}

/** A script that was saved from here is known by its source, since the browser may have changed the file's name. */
function asItWasSaved(item: Kept): Kept {
  if (!isDraft(item)) return item;
  const alike = draftsLatestFirst().filter(({ source }) => source === item.source);
  return (
    alike.find(({ name }) => name === item.name) ?? alike.find(({ attachments }) => attachments.length > 0) ?? item
  );
}

/** The id of the script to open: the last that none of the others uses. */
function mainScript(items: Kept[]): string | undefined {
  const scripts = items.filter(isDraft);
  const needed = scripts.flatMap((script) => filesNeeded(script, filesInReach(script, items)).files);
  const isLibrary = (script: Kept): boolean => needed.some(({ base64 }) => base64 === asFile(script).base64);
  return (scripts.findLast((script) => !isLibrary(script)) ?? scripts.at(-1))?.id;
}

function replaceAll(items: Kept[]): Outcome {
  const earlier = items.flatMap(({ name }) => keptAs(name) ?? []);
  const binned = items.flatMap((item) => replace(item) ?? []);
  return {
    sentence: `Replaced ${listed(items.map(({ name }) => name))}. What you had before is in the bin.`,
    offer: { label: "Undo", take: () => earlier.forEach((item) => replace(item)) },
    holds: () => items.every((item) => !hasRival(item)) && binned.every((id) => bin.get(id) !== null),
  };
}

function mostBytesFor(name: string): number {
  return isScript(name) ? MOST_SCRIPT_BYTES : MOST_FILE_BYTES;
}

function saying(sentence: string): Arrival {
  return { outcome: { sentence } };
}

function tooLarge(name: string, most: number): Arrival {
  return saying(
    `${name} is past the playground’s limit of ${grouped(most)} bytes. The trick command reads larger files.`,
  );
}
