// Joins each run to the Game panel, in case a person is asked to play in it.

import { byId } from "../dom.ts";
import type { Range } from "../engine/protocol.ts";
import type { Listener, Runner } from "../engine/runner.ts";
import { showRunning } from "../run/status.ts";
import { Game } from "./game.ts";
import { GamePanel } from "./panel.ts";
import type { SavedGame } from "./saved.ts";
import type { Answer } from "./turn.ts";

/** What a game needs of the rest of the page. */
export interface GameSurroundings {
  showGame: () => void;
  removeGame: () => void;
  clearWatch: () => void;
  startAgain: () => void;
  /** Runs the script again with the same seed, and gives these answers. */
  repeat: (answers: Answer[]) => void;
  /** A way to watch the statement that is written here, if there is one. */
  watcherOf: (range: Range | null) => (() => void) | null;
}

export class Sitting {
  private readonly runner: Runner;
  private readonly surroundings: GameSurroundings;
  private readonly panel: GamePanel;
  private game: Game | null = null;

  constructor(runner: Runner, surroundings: GameSurroundings) {
    this.runner = runner;
    this.surroundings = surroundings;
    this.panel = new GamePanel({
      show: surroundings.showGame,
      startAgain: surroundings.startAgain,
      answer: (answer): void => this.game?.answer(answer),
      reopen: (): void => surroundings.repeat(this.game?.answersBeforeLastPlay() ?? []),
      watcher: (): (() => void) | null => surroundings.watcherOf(this.game?.range ?? null),
    });
  }

  get hasGame(): boolean {
    return this.game?.hasBegun ?? false;
  }

  markOutdated(): void {
    this.panel.markOutdated();
  }

  /** Gives a listener that passes all that it hears to the run's own, and to the table. */
  join(run: Listener, saved: SavedGame): Listener {
    const game = new Game(saved, this.panel, (answer) => {
      showRunning();
      this.runner.answer(answer);
    });
    this.game = game;
    this.panel.clear();
    return {
      hear: (report): void => {
        if (report.kind === "turn" && !game.hasBegun) this.setInPlay(true);
        run.hear(report);
        game.hear(report);
      },
      end: (ending): void => {
        this.setInPlay(false);
        run.end(ending);
        if (game.hasBegun) game.end(ending);
        else if (ending.kind !== "stopped") this.surroundings.removeGame();
      },
    };
  }

  /** Nothing can be watched while a game is on, since an earlier statement may have dealt its cards. */
  private setInPlay(isInPlay: boolean): void {
    byId("results", HTMLElement).classList.toggle("in-play", isInPlay);
    if (isInPlay) this.surroundings.clearWatch();
  }
}
