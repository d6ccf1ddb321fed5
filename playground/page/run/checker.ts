import type { Problem, ScriptWithFiles } from "../engine/protocol.ts";
import { Runner } from "../engine/runner.ts";

const MILLISECONDS_OF_QUIET = 600;

/** Looks for mistakes once typing has paused. It has its own worker, so that it never waits for a run. */
export class Checker {
  private readonly runner: Runner;
  private timer: number | undefined;

  constructor(module: WebAssembly.Module) {
    this.runner = new Runner(module);
  }

  checkSoon(script: () => ScriptWithFiles, show: (problems: Problem[]) => void): void {
    this.cancel();
    this.timer = window.setTimeout(() => this.check(script(), show), MILLISECONDS_OF_QUIET);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.runner.stop();
  }

  private check(script: ScriptWithFiles, show: (problems: Problem[]) => void): void {
    const problems: Problem[] = [];
    this.runner.start(
      { kind: "check", script },
      {
        hear: (report) => {
          if (report.kind === "result" && report.result.kind === "problem") problems.push(report.result);
        },
        end: (ending) => {
          if (ending.kind === "finished") show(problems);
        },
      },
    );
  }
}
