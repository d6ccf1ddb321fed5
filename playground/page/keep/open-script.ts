// The script that this tab has open. It is one of the visitor's drafts, or a *visit*: an example or a link, which
// becomes a new draft when it is first edited. Each is an entry in the tab's history, so Back and a reload return to it.

import { bundled } from "../bundled.ts";
import type { DataFile } from "../engine/protocol.ts";
import { showNotice } from "../notice.ts";
import { randomSeed } from "../run/seed.ts";
import { hasContents } from "./files.ts";
import {
  add,
  bin,
  copyToBin,
  type Draft,
  drafts,
  draftsLatestFirst,
  freeName,
  isDraft,
  newDraft,
  restore,
} from "./library.ts";
import { readHash } from "./link.ts";
import { withExamplesFiles } from "./reach.ts";
import { readScript, type Script, scriptName, withPlainLineEnds } from "./script.ts";
import { asFields, onRecordsChange } from "./shelf.ts";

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

  /** Opens what this entry of the tab's history stands for. */
  async followHistory(): Promise<void> {
    const { hash } = location;
    const { draftId, visit } = asFields(history.state);
    const remembered = typeof draftId === "string" ? drafts.get(draftId) : readScript(asFields(visit));
    if (remembered) return this.open(remembered, hash);
    const linked = hash === "" ? null : await readHash(hash);
    if (hash !== location.hash) return;
    if (linked && "script" in linked) return this.open({ ...linked.script, name: freeName(linked.script.name) }, hash);
    this.open((this.id === null ? null : drafts.get(this.id)) ?? this.latest());
    if (linked) showNotice(linked.refusal);
    else if (typeof draftId === "string") this.tellOfRemoval(draftId);
  }

  /** An example, unless it is there to read the visitor's own files. */
  visit(name: string, source: string, isExample: boolean = true): void {
    const script = { ...this.fresh(name, source), name: freeName(scriptName(name)) };
    this.goTo(isExample ? withExamplesFiles(script) : script);
  }

  /** A script that is not open yet. A seed that is kept goes on to it. */
  fresh(name: string, source: string): Script {
    const { keepsSeed } = this.current;
    const seed = keepsSeed ? this.current.seed : randomSeed();
    return { name: scriptName(name), source: withPlainLineEnds(source), seed, keepsSeed, attachments: [] };
  }

  /** Gives a function that opens this script again, if by then another is open. */
  wayBack(): () => void {
    const { id, current } = this;
    const { name, source, seed, keepsSeed, attachments } = current;
    return () => {
      if (id === null ? this.current === current : this.id === id) return;
      this.goTo((id === null ? null : drafts.get(id)) ?? { name, source, seed, keepsSeed, attachments });
    };
  }

  /** Makes a draft of a visit. */
  keep(): void {
    if (this.id === null) this.edit({});
  }

  resume(id: string): void {
    const draft = drafts.get(id);
    if (draft) this.goTo(draft);
  }

  setSource(source: string): void {
    if (source === this.current.source) return;
    const kept = this.id === null ? null : drafts.get(this.id);
    const binned = kept !== null && kept.source !== this.current.source ? copyToBin(kept) : null;
    this.edit({ source });
    if (binned === null) return;
    showNotice(`Another tab changed ${this.current.name} at the same time. Its version is in the bin, under Files.`, {
      holds: () => bin.get(binned) !== null,
    });
  }

  rename(typed: string): void {
    const wanted = scriptName(typed);
    if (wanted === this.current.name) return;
    const name = freeName(wanted);
    this.edit({ name });
    const holds = (): boolean => this.current.name === name;
    if (name !== wanted) showNotice(`You already have ${wanted}, so this is ${name}.`, { holds });
  }

  /** The files that came with the script by these names go to the bin, and any others are put in their place. */
  replaceAttachments(names: string[], others: DataFile[] = []): void {
    const { attachments } = this.current;
    for (const old of attachments.filter(hasContents)) if (names.includes(old.name)) copyToBin(old);
    this.edit({ attachments: [...attachments.filter(({ name }) => !names.includes(name)), ...others] });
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
      this.id = add(newDraft(this.current)).id;
      this.bookmark("");
    }
    this.watcher.changed();
  }

  private followRecord(): void {
    if (this.id === null) return this.watcher.changed();
    const kept = drafts.get(this.id);
    if (!kept) {
      const removed = this.id;
      this.open(this.latest());
      return this.tellOfRemoval(removed);
    }
    this.current = { ...kept, seed: kept.keepsSeed ? kept.seed : this.current.seed };
    this.watcher.changed();
  }

  private tellOfRemoval(id: string): void {
    const versions = [...bin.all()].filter(([, { item }]) => isDraft(item) && item.id === id);
    const [last] = versions.toSorted(([, one], [, other]) => other.when - one.when);
    if (!last) return showNotice("The script that was open here has been deleted.", { holds: () => !drafts.get(id) });
    const [binned, { item }] = last;
    const take = (): void => {
      restore(binned);
      this.resume(id);
    };
    showNotice(`${item.name} was open here, and has been moved to the bin.`, {
      offer: { label: "Restore", take },
      holds: () => bin.get(binned) !== null && !drafts.get(id),
    });
  }

  private latest(): Script | Draft {
    return draftsLatestFirst()[0] ?? this.fresh("welcome.trick", bundled.welcome);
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
