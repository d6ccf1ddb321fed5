// Whose file a name means. There is one rule: a script reads the files that came with it, and otherwise the visitor's.
// The examples' files stand in for any that the visitor lacks.

import { bundled } from "../bundled.ts";
import { ask } from "../engine/language.ts";
import type { Replies } from "../engine/protocol.ts";
import { hasContents, isScript, plainName } from "./files.ts";
import { allKept, asFile, isDraft, type Kept } from "./library.ts";
import type { Attachment, Script } from "./script.ts";

interface Described extends Attachment {
  /** Such as "your own deck.txt". */
  description: string;
}

export interface Reachable extends Described {
  /** Describes a different file of the same name, which this one is read in place of. */
  rival: string | null;
  /**
   * Whether one script of the run means this file and another means its rival. The engine does not say which script
   * asks for a file, so neither is read.
   */
  isDisputed: boolean;
}

/** The files that a run of the script can read, by name. */
export function filesInReach(script: Script, kept: Kept[] = allKept()): Map<string, Reachable> {
  const { brought, sought } = followUses(script, kept);
  const atHand = [
    ...described(kept.map(asFile), (name) => `your own ${name}`),
    ...described(bundled.files, (name) => `the examples’ ${name}`),
  ];
  const reach = new Map<string, Reachable>();
  for (const file of [...brought, ...atHand]) {
    const first = reach.get(file.name);
    if (!first) {
      reach.set(file.name, { ...file, rival: null, isDisputed: false });
    } else if (first.rival === null && first.base64 !== file.base64) {
      first.rival = file.description;
      const isSought = sought.has(file.name) && file === atHand.find(({ name }) => name === file.name);
      first.isDisputed = isSought || brought.includes(file);
    }
  }
  return reach;
}

/** Gives the files that came with the script or with one that it uses, and the names that they look for elsewhere. */
function followUses(script: Script, kept: Kept[]): { brought: Described[]; sought: Set<string> } {
  const brought = described(script.attachments, (name) => `the ${name} that came with this script`);
  const sought = new Set<string>();
  const followed = new Set<Attachment | Kept>();
  const scripts = [{ file: asFile(script), attachments: script.attachments }];
  // An array is walked to its end even as it grows.
  for (const { file, attachments } of scripts) {
    const { used, named } = mentionsIn(file);
    for (const name of named) if (!attachments.some((each) => each.name === name)) sought.add(name);
    for (const name of used) {
      const library = [...attachments, ...kept].find((each) => each.name === name);
      if (!library || followed.has(library)) continue;
      followed.add(library);
      if (isDraft(library)) {
        brought.push(...described(library.attachments, (its) => `the ${its} that came with ${name}`));
        scripts.push({ file: asFile(library), attachments: library.attachments });
      } else if (hasContents(library)) {
        scripts.push({ file: library, attachments });
      }
    }
  }
  return { brought, sought };
}

function described(files: Attachment[], describe: (name: string) => string): Described[] {
  return files.map(({ name, base64 }) => ({ name, base64, description: describe(name) }));
}

export interface Needs {
  files: Reachable[];
  /** If so, only a run can tell whether these are all. */
  computesAName: boolean;
}

/** The files in reach that a script names, or that a script which it names does, along with any that a run has read. */
export function filesNeeded(script: Script, reach: Map<string, Reachable>, read: Iterable<string> = []): Needs {
  const { named, computesAName } = mentionsIn(asFile(script));
  const needs: Needs = { files: [], computesAName };
  const names = new Set([...read, ...named]);
  for (const name of names) {
    const file = reach.get(name);
    if (!file || name === script.name) continue;
    needs.files.push(file);
    if (!isScript(name)) continue;
    const further = mentionsIn(file);
    needs.computesAName ||= further.computesAName;
    for (const each of further.named) names.add(each);
  }
  return needs;
}

/** An example comes with its files, as a link does, so that no file of the visitor's is taken for one of them. */
export function withExamplesFiles(script: Script): Script {
  return { ...script, attachments: filesNeeded(script, filesInReach(script, [])).files.map(asAttachment) };
}

export function asAttachment({ name, base64 }: Attachment): Attachment {
  return { name, base64 };
}

/** The names of the visitor's files that the script does not read, since it came with different ones. */
export function ownFilesHiddenBy({ attachments }: Script): string[] {
  const isHidden = (item: Kept): boolean =>
    attachments.some((file) => file.name === item.name && hasContents(file) && file.base64 !== asFile(item).base64);
  return allKept()
    .filter(isHidden)
    .map(({ name }) => name);
}

function mentionsIn(file: Attachment): Replies["mentions"] {
  const decoded = hasContents(file) ? ask({ kind: "decode", file }) : { text: "" };
  const { used, named, computesAName } = ask({ kind: "mentions", source: "text" in decoded ? decoded.text : "" });
  return { used: used.map(plainName), named: named.map(plainName), computesAName };
}
