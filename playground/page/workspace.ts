import { byId } from "./dom.ts";
import { Editor } from "./editor/editor.ts";
import type { Problem } from "./engine/protocol.ts";
import { Runner } from "./engine/runner.ts";
import { introduce } from "./keep/introduction.ts";
import { OpenScript } from "./keep/open-script.ts";
import { Sharing } from "./keep/sharing.ts";
import { dropNoticeIfFalse, showNotice } from "./notice.ts";
import { forgetGame, savedGame } from "./play/saved.ts";
import { Sitting } from "./play/sitting.ts";
import type { Answer } from "./play/turn.ts";
import { Checker } from "./run/checker.ts";
import { Inputs } from "./run/inputs.ts";
import { Run } from "./run/run.ts";
import { SeedField } from "./run/seed.ts";
import { showOutdated } from "./run/status.ts";
import { findPerformance, type Performance } from "./watch/performance.ts";
import { Player } from "./watch/player.ts";
import { prefersStillness } from "./watch/slide.ts";

/** What the panels around the workspace need to hear of. */
export interface Surroundings {
  scriptOpened: () => void;
  showScript: () => void;
  showTable: () => void;
  showGame: () => void;
  removeGame: () => void;
}

/** Shows the script that is open, runs it, plays it and watches it. */
export class Workspace {
  readonly open: OpenScript = new OpenScript({ opened: () => this.opened(), changed: () => this.changed() });
  readonly editor: Editor = new Editor(() => this.edited());
  readonly player: Player = new Player(this.editor);
  private readonly nameField: HTMLInputElement = byId("script-name", HTMLInputElement);
  private readonly seedField: SeedField = new SeedField((seed, keepsSeed) => this.open.setSeed(seed, keepsSeed));
  private readonly runner: Runner;
  private readonly checker: Checker;
  private readonly sharing: Sharing;
  private readonly surroundings: Surroundings;
  private readonly sitting: Sitting;
  /** Those of the latest run, until its results are outdated. */
  private inputs: Inputs | null = null;
  private performances: Performance[] = [];

  constructor(module: WebAssembly.Module, surroundings: Surroundings) {
    this.runner = new Runner(module);
    this.checker = new Checker(module);
    this.sharing = new Sharing(this.open, module);
    this.surroundings = surroundings;
    this.sitting = new Sitting(this.runner, {
      showGame: surroundings.showGame,
      removeGame: surroundings.removeGame,
      clearWatch: (): void => this.player.clear(),
      startAgain: (): void => this.again(),
      repeat: (answers): void => this.start(() => {}, answers),
      watcherOf: (range): (() => void) | null => {
        const performance = this.performances.find(
          (each) => each.range === range && each.trace.occasion === "statement",
        );
        return performance ? (): void => this.watch(performance) : null;
      },
    });
    this.nameField.addEventListener("change", () => {
      this.open.rename(this.nameField.value);
      this.showName();
    });
  }

  /** Opens an example. The draft that was open stays as it is. */
  visit(name: string, source: string, isExample: boolean = true): void {
    forgetGame(source);
    this.open.visit(name, source, isExample);
    this.surroundings.showScript();
  }

  resume(id: string): void {
    this.open.resume(id);
    this.surroundings.showScript();
  }

  save(): void {
    this.sharing.save();
  }

  share(): void {
    if (this.checkSeed()) void this.sharing.share(this.inputs?.read ?? []);
  }

  run(): void {
    if (!this.checkSeed()) return;
    const wasChanged = this.inputs === null;
    this.surroundings.showScript();
    this.open.drawSeed();
    this.start(() => this.editor.revealResult(wasChanged));
  }

  /** Runs once more, and plays the same part of the script again. */
  again(): void {
    if (!this.checkSeed()) return;
    this.open.drawSeed();
    this.start(() => !this.sitting.hasGame && this.playIfWelcome(), [], true);
    const holds = (): boolean => this.open.script.keepsSeed;
    const take = (): void => {
      this.open.setSeed(this.open.script.seed, false);
      this.again();
    };
    if (holds())
      showNotice("The seed is kept, so the choices are the same.", { holds, offer: { label: "New seed", take } });
  }

  /** A game that is waiting for a play is left as it is. */
  stop(): void {
    if (this.runner.isBusy) this.runner.stop();
  }

  private opened(): void {
    this.inputs = null;
    this.runner.stop();
    this.showName();
    this.editor.open(this.open.script.source);
    this.player.clear();
    this.surroundings.removeGame();
    const game = savedGame(this.open.script.source);
    if (game && !this.open.script.keepsSeed) this.open.setSeed(game.seed, false);
    this.start(() => {}, game?.seed === this.open.script.seed ? game.answers : []);
    introduce(this.open, (id) => this.resume(id));
    this.surroundings.scriptOpened();
  }

  private edited(): void {
    this.player.pause();
    this.open.setSource(this.editor.source);
    this.checker.checkSoon(
      () => new Inputs(this.open.script).forEngine(),
      (problems) => this.editor.underlineFromCheck(problems),
    );
  }

  private changed(): void {
    const { script } = this.open;
    // The default is the name that was last shown, so one that is being typed is left alone.
    if (script.name !== this.nameField.defaultValue) this.showName();
    this.seedField.show(script.seed, script.keepsSeed);
    this.editor.change(script.source);
    if (this.inputs && !this.inputs.match(script)) {
      this.inputs = null;
      this.editor.results.markOutdated();
      this.sitting.markOutdated();
      if (!this.runner.isBusy) showOutdated();
    }
    dropNoticeIfFalse();
  }

  private showName(): void {
    this.nameField.defaultValue = this.open.script.name;
    this.nameField.value = this.open.script.name;
  }

  private checkSeed(): boolean {
    const holds = (): boolean => !this.seedField.isValid;
    if (holds()) showNotice("A seed is a whole number, from 0 to 18446744073709551615, with no commas.", { holds });
    return !holds();
  }

  /** The answers are those that a person has already given, in a game with the same seed. */
  private start(afterwards: () => void, answers: Answer[] = [], isAgain: boolean = false): void {
    const inputs = new Inputs(this.open.script);
    this.inputs = null;
    this.runner.stop();
    const watched = this.player.bookmark;
    this.checker.cancel();
    this.player.pause();
    this.inputs = inputs;
    const run = new Run(this.editor, {
      watch: (performance): void => this.watch(performance),
      fileRead: (name): string | null => inputs.noteRead(name),
      explain: (problem): Problem => inputs.explain(problem),
      runEnded: (performances): void => {
        this.performances = performances;
        const failure = isAgain ? null : performances.find(({ trace }) => trace.occasion === "failure");
        this.player.load(failure ?? findPerformance(performances, watched));
        if (this.inputs === null) return showOutdated();
        // A file may have changed before the run came to read it.
        this.changed();
        afterwards();
      },
    });
    const { source, seed } = inputs.script;
    this.runner.start(
      { kind: "run", script: inputs.forEngine(), seed },
      this.sitting.join(run, { source, seed, answers }),
    );
    this.changed();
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
