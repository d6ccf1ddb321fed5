import { bundled } from "../bundled.ts";
import type { ScriptWithFiles } from "../engine/protocol.ts";
import { filesInReach, hasContents, type Reachable } from "../keep/files.ts";
import type { Script } from "../keep/script.ts";

/** All that decides the results of one run, as it was when the run began. */
export class Inputs {
  readonly script: Script;
  /** The names of the files that the run has asked for. */
  readonly read: Set<string>;
  private readonly files: Map<string, Reachable>;

  constructor(script: Script, read: string[] = []) {
    this.script = script;
    this.read = new Set(read);
    this.files = filesInReach(script);
  }

  forEngine(): ScriptWithFiles {
    const { name, source } = this.script;
    return { name, source, files: [...this.files.values()].filter(hasContents) };
  }

  /** Whether a run of this script would give the same results. */
  match(script: Script): boolean {
    if (script.source !== this.script.source || script.seed !== this.script.seed) return false;
    const files = filesInReach(script);
    return [...this.read].every((name) => files.get(name)?.base64 === this.files.get(name)?.base64);
  }

  /** Gives what to say if the file may not be the one that the script's author meant. */
  noteRead(name: string, isLink: boolean): string | null {
    const origin = this.read.has(name) ? undefined : this.files.get(name)?.origin;
    this.read.add(name);
    if (origin === undefined || origin === "attached") return null;
    if (isLink)
      return `${name} did not come with the link, so this reads ${origin === "own" ? "your own" : "an example’s"}.`;
    const hidesExample = origin === "own" && bundled.files.some((file) => file.name === name);
    return hidesExample ? `This reads your own ${name}, not the example’s.` : null;
  }
}
