import type { DataFile, Problem, ScriptWithFiles } from "../engine/protocol.ts";
import { hasContents } from "../keep/files.ts";
import { filesInReach, type Reachable } from "../keep/reach.ts";
import type { Script } from "../keep/script.ts";

/** All that decides the results of one run, as it was when the run began. */
export class Inputs {
  readonly script: Script;
  readonly files: Map<string, Reachable>;
  /** The names of the files that the run has asked for. */
  readonly read: Set<string> = new Set();

  constructor(script: Script) {
    this.script = script;
    this.files = filesInReach(script);
  }

  forEngine(): ScriptWithFiles {
    const { name, source } = this.script;
    return { name, source, files: [...this.files.values()].filter(isReadable) };
  }

  /** Whether a run of this script would give the same results. */
  match(script: Script): boolean {
    if (script.source !== this.script.source || script.seed !== this.script.seed) return false;
    if (this.read.size === 0) return true;
    const files = filesInReach(script);
    return [...this.read].every((name) => {
      const [then, now] = [this.files.get(name), files.get(name)];
      return then?.base64 === now?.base64 && then?.isDisputed === now?.isDisputed;
    });
  }

  /** Gives a remark that says whose file it is, unless it cannot be read. */
  noteRead(name: string): string | null {
    this.read.add(name);
    const file = this.files.get(name);
    if (!file || !isReadable(file)) return null;
    return `Read ${file.description}${file.rival === null ? "" : `, not ${file.rival}`}.`;
  }

  /** The engine can only say that a file is not there. If it was kept from the engine, this says why. */
  explain(problem: Problem): Problem {
    const file = [...this.files.values()].find((each) => this.read.has(each.name) && !isReadable(each));
    if (!file || problem.code !== "trick::file") return problem;
    const message = file.isDisputed ? disputeOver(file) : `${file.description} was too large for its link`;
    const help = file.isDisputed
      ? "remove one of the two under Files, or add one of them under another name"
      : "ask for the file, and drop it on this page while the script from the link is open";
    return { ...problem, message, help };
  }
}

function isReadable(file: Reachable): file is Reachable & DataFile {
  return hasContents(file) && !file.isDisputed;
}

export function disputeOver({ name, description, rival }: Reachable): string {
  return `the name ${name} could mean ${description}, or ${rival}`;
}
