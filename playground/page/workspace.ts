import { byId, download } from "./dom.ts";
import { Editor } from "./editor/editor.ts";
import type { ScriptWithFiles } from "./engine/protocol.ts";
import { Runner } from "./engine/runner.ts";
import { Drafts } from "./keep/drafts.ts";
import { filesInReach } from "./keep/files.ts";
import { type Script, scriptName } from "./keep/script.ts";
import { clearNotice, showNotice } from "./notice.ts";
import { Checker } from "./run/checker.ts";
import { Run } from "./run/run.ts";
import { randomSeed, SeedField } from "./run/seed.ts";
import type { Performance } from "./watch/performance.ts";
import { Player } from "./watch/player.ts";
import { prefersStillness } from "./watch/slide.ts";

/** What the panels around the workspace need to hear of. */
export interface Surroundings {
  scriptOpened: () => void;
  draftsChanged: () => void;
  showTable: () => void;
}

/** The script that is open: editing it, keeping it, running it and watching it. */
export class Workspace {
  readonly drafts: Drafts = new Drafts();
  readonly editor: Editor = new Editor(() => this.edited());
  readonly player: Player = new Player(this.editor);
  private readonly nameField: HTMLInputElement = byId("script-name", HTMLInputElement);
  private readonly seedField: SeedField = new SeedField();
  private readonly runner: Runner;
  private readonly checker: Checker;
  private readonly surroundings: Surroundings;
  private seed: string = randomSeed();
  private performances: Performance[] = [];

  constructor(module: WebAssembly.Module, surroundings: Surroundings) {
    this.runner = new Runner(module);
    this.checker = new Checker(module);
    this.surroundings = surroundings;
    this.nameField.addEventListener("change", () => {
      this.nameField.value = this.script.name;
      this.edited();
    });
  }

  get script(): Script {
    return { name: scriptName(this.nameField.value), source: this.editor.source, seed: this.seed };
  }

  /** Opens an example or a link. The draft that was open stays as it is. */
  visit(name: string, source: string, seed: string = this.seedField.next() ?? randomSeed()): void {
    this.drafts.setOpen(null);
    this.open({ name, source, seed });
    const [latest] = this.drafts.latestFirst();
    if (!latest) return;
    showNotice("Your own script is kept under Files.", {
      label: `Back to ${latest.name}`,
      take: () => this.resume(latest.id),
    });
  }

  /** Opens a script from a file, as a new draft. */
  adopt(name: string, source: string): void {
    this.drafts.setOpen(null);
    this.open({ name: scriptName(name), source, seed: this.seedField.next() ?? randomSeed() });
    this.keep();
  }

  resume(id: string): void {
    const draft = this.drafts.shelf.get(id);
    if (!draft) return showNotice("That script has been removed.");
    this.drafts.setOpen(draft);
    this.open(draft);
  }

  save(): void {
    download(this.script.name, this.script.source, "application/octet-stream");
  }

  run(): void {
    const seed = this.seedField.next();
    if (seed === null) return showNotice("A seed is a whole number, from 0 to 18446744073709551615, with no commas.");
    this.runWith(seed, () => this.editor.revealError());
  }

  /** Runs with new choices, and plays the same part of the script again. */
  again(): void {
    this.runWith(randomSeed(), () => this.playIfWelcome());
  }

  stop(): void {
    this.runner.stop();
  }

  private open({ name, source, seed }: Script): void {
    this.runner.stop();
    clearNotice();
    forgetLink();
    this.nameField.value = name;
    this.editor.open(source);
    this.player.load(null);
    this.runWith(seed, () => {});
    this.surroundings.scriptOpened();
    this.surroundings.draftsChanged();
  }

  private edited(): void {
    forgetLink();
    this.player.pause();
    this.keep();
    this.checker.checkSoon(
      () => this.withFiles(),
      (problems) => this.editor.underline(problems),
    );
  }

  private keep(): void {
    this.drafts.keep(this.script);
    this.surroundings.draftsChanged();
  }

  private withFiles(): ScriptWithFiles {
    const { name, source } = this.script;
    return { name, source, files: filesInReach(this.drafts) };
  }

  private runWith(seed: string, afterwards: () => void): void {
    const watched = this.performances.findIndex((each) => each === this.player.loaded);
    this.runner.stop();
    this.checker.cancel();
    this.player.pause();
    this.seed = seed;
    this.seedField.show(seed);
    if (this.drafts.openId !== null) this.keep();
    const run = new Run(this.editor, {
      watch: (performance): void => this.watch(performance),
      runEnded: (performances): void => {
        this.performances = performances;
        this.player.load(
          performances.find(({ kind }) => kind === "failure") ?? performances[watched] ?? performances[0] ?? null,
        );
        afterwards();
      },
    });
    this.runner.start({ kind: "run", script: this.withFiles(), seed }, run);
  }

  private watch(performance: Performance): void {
    this.surroundings.showTable();
    this.player.load(performance);
    byId("play", HTMLElement).focus();
    this.playIfWelcome();
  }

  private playIfWelcome(): void {
    if (this.player.loaded && !prefersStillness()) this.player.play();
  }
}

/** Once the script is no longer the link's, a reload must bring back the draft instead. */
function forgetLink(): void {
  if (location.hash !== "") history.replaceState(null, "", location.href.split("#")[0]);
}
