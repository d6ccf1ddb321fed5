// The script that this tab has open. It is one of the visitor's drafts, or a *visit*: an example or a link, which
// becomes a new draft when it is first edited. Each is an entry in the tab's history, so Back and a reload return to it.

import { bundled } from "../bundled.ts";
import type { DataFile } from "../engine/protocol.ts";
import { showNotice } from "../notice.ts";
import { randomSeed } from "../run/seed.ts";
import { hasContents } from "./files.ts";
import { addDraft, copyToBin, type Draft, drafts, draftsLatestFirst, freeName } from "./library.ts";
import { readHash } from "./link.ts";
import { readScript, type Script, scriptName, withPlainLineEnds } from "./script.ts";
import { type Fields, onRecordsChange } from "./shelf.ts";

export interface Watcher {
  /** Another script is open. */
  opened: () => void;
  /** The same script has changed, here or in another tab. */
  changed: () => void;
}

export class OpenScript {
  private readonly watcher: Watcher;
  private current: Script = { name: "", source: "", seed: "0", keepsSeed: false, attachments: [] };
  private id: string | null = null;

  constructor(watcher: Watcher) {
    this.watcher = watcher;
    onRecordsChange(() => this.followRecord());
    addEventListener("popstate", () => void this.followHistory());
  }

  get script(): Script {
    return this.current;
  }

  /** Null for a visit. */
  get draftId(): string | null {
    return this.id;
  }

  get isLink(): boolean {
    return location.hash !== "";
  }

  /** Opens what this entry of the tab's history stands for. */
  async followHistory(): Promise<void> {
    const { hash } = location;
    const { draftId, visit } = (history.state ?? {}) as Fields;
    const remembered = typeof draftId === "string" ? drafts.get(draftId) : readScript((visit ?? {}) as Fields);
    if (remembered) return this.open(remembered, hash);
    const linked = hash === "" ? null : await readHash(hash);
    if (hash !== location.hash) return;
    if (linked && "script" in linked) return this.open({ ...linked.script, name: freeName(linked.script.name) }, hash);
    this.open((this.id === null ? null : drafts.get(this.id)) ?? this.latest());
    if (linked) showNotice(linked.refusal);
    else if (draftId !== undefined) showNotice("The script that was open here is no longer kept.");
  }

  visit(name: string, source: string): void {
    this.goTo(this.fresh(name, source));
  }

  /** Opens a script from a file. Unless the same is kept already, it becomes a new draft. */
  adopt(name: string, source: string): void {
    const script = this.fresh(name, source);
    const same = draftsLatestFirst().find((draft) => draft.name === scriptName(name) && draft.source === script.source);
    this.goTo(same ?? addDraft(script));
  }

  resume(id: string): void {
    const draft = drafts.get(id);
    if (draft) this.goTo(draft);
  }

  setSource(source: string): void {
    if (source === this.current.source) return;
    const kept = this.id === null ? null : drafts.get(this.id);
    const isBehind = kept !== null && kept.source !== this.current.source;
    if (isBehind) copyToBin(kept);
    this.edit({ source });
    if (isBehind)
      showNotice(`Another tab changed ${kept.name} at the same time. Its version is in the bin, under Files.`);
  }

  rename(typed: string): void {
    const wanted = scriptName(typed);
    if (wanted === this.current.name) return;
    const name = freeName(wanted);
    this.edit({ name });
    const holds = (): boolean => this.current.name === name;
    if (name !== wanted) showNotice(`You already have ${wanted}, so this is ${name}.`, { holds });
  }

  /** Replaces a file that came with the script, or with null, lets the script do without. */
  replaceAttachment(name: string, file: DataFile | null): void {
    const { attachments } = this.current;
    attachments
      .filter(hasContents)
      .filter((old) => old.name === name)
      .forEach(copyToBin);
    this.edit({ attachments: attachments.flatMap((old) => (old.name === name ? (file ?? []) : old)) });
  }

  /** A seed alone is no reason to make a draft of a visit. */
  setSeed(seed: string, keepsSeed: boolean): void {
    if (this.id !== null) return this.edit({ seed, keepsSeed });
    this.current = { ...this.current, seed, keepsSeed };
    this.bookmark(location.hash);
    this.watcher.changed();
  }

  /** For a new run, which writes nothing. */
  drawSeed(): void {
    if (!this.current.keepsSeed) this.current = { ...this.current, seed: randomSeed() };
  }

  /** Only what has changed is written, so nothing that another tab did to the rest is undone. */
  private edit(change: Partial<Script>): void {
    const kept = this.id === null ? null : drafts.get(this.id);
    this.current = { ...this.current, ...change };
    if (kept) {
      drafts.put(kept.id, { ...kept, ...change, touched: Date.now() });
    } else {
      this.id = addDraft(this.current).id;
      this.bookmark("");
    }
    this.watcher.changed();
  }

  private followRecord(): void {
    if (this.id === null) return this.watcher.changed();
    const kept = drafts.get(this.id);
    if (!kept) {
      const { name } = this.current;
      this.open(this.latest());
      return showNotice(`${name} has been removed. Look for it in the bin, under Files.`);
    }
    this.current = { ...kept, seed: kept.keepsSeed ? kept.seed : this.current.seed };
    this.watcher.changed();
  }

  private latest(): Script | Draft {
    return draftsLatestFirst()[0] ?? this.fresh("welcome.trick", bundled.welcome);
  }

  /** A seed that is kept goes on to the next example. */
  private fresh(name: string, source: string): Script {
    const { keepsSeed } = this.current;
    const seed = keepsSeed ? this.current.seed : randomSeed();
    return { name: freeName(scriptName(name)), source: withPlainLineEnds(source), seed, keepsSeed, attachments: [] };
  }

  private goTo(script: Script | Draft): void {
    history.pushState(null, "");
    this.open(script);
  }

  private open(script: Script | Draft, hash: string = ""): void {
    this.current = script;
    this.id = "id" in script ? script.id : null;
    this.bookmark(hash);
    this.watcher.opened();
  }

  private bookmark(hash: string): void {
    const state = this.id === null ? { visit: this.current } : { draftId: this.id };
    history.replaceState(state, "", location.href.split("#")[0] + hash);
  }
}
