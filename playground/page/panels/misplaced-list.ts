// A deck list that is pasted into the script is a mistake on every line. The page offers to make it a file instead.

import { byId } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { Problem } from "../engine/protocol.ts";
import { loadCall, MOST_FILE_BYTES, scriptToShow, textFile } from "../keep/files.ts";
import { add, freeName, lists } from "../keep/library.ts";
import { filesInReach } from "../keep/reach.ts";
import { withPlainLineEnds } from "../keep/script.ts";
import { showNotice } from "../notice.ts";
import { Checker } from "../run/checker.ts";
import { Inputs } from "../run/inputs.ts";
import type { Workspace } from "../workspace.ts";

export function listenForPastedLists(workspace: Workspace, module: WebAssembly.Module): void {
  // The workspace's own check is called off by a run, and Run is just what someone who has pasted a list presses.
  const checker = new Checker(module);
  const consider = (pasted: string | null | undefined): void => {
    const text = withPlainLineEnds(pasted ?? "").trim();
    if (!text.includes("\n") || text.length > MOST_FILE_BYTES || !ask({ kind: "isLikeAList", text })) return;
    checker.checkSoon(
      () => new Inputs(workspace.open.script).forEngine(),
      (problems) => isAtFault(text, workspace.open.script.source, problems) && offerToKeep(text, workspace),
    );
  };
  const editor = byId("editor", HTMLElement);
  editor.addEventListener("paste", ({ clipboardData }) => consider(clipboardData?.getData("text/plain")), true);
  // A phone's keyboard types what is on its clipboard, all at once.
  editor.addEventListener("beforeinput", ({ data }) => consider(data), true);
}

/** Between the quotes of `deck "…"`, for one, a list is no mistake. */
function isAtFault(text: string, source: string, problems: Problem[]): boolean {
  const start = source.indexOf(text);
  const ranges = problems.flatMap(({ underlined }) => underlined[0]?.range ?? []);
  return start !== -1 && ranges.some(({ from, to }) => from < start + text.length && start < to);
}

function offerToKeep(text: string, workspace: Workspace): void {
  const { open } = workspace;
  const take = (): void => {
    const { source } = open.script;
    const { name } = add(textFile(freeName("deck.txt", [...filesInReach(open.script).keys()]), `${text}\n`));
    const mended = source.trim() === text ? scriptToShow(name) : source.replace(text, () => loadCall(name));
    workspace.editor.change(mended, true);
    workspace.run();
    showNotice(`Your list is ${name}, under Files, and the script loads it.`, {
      holds: () => lists.get(name) !== null && open.script.source.includes(loadCall(name)),
    });
  };
  showNotice("That looks like a deck list. A script reads a list from a file.", {
    offer: { label: "Keep it as a file", take },
    holds: () => open.script.source.includes(text),
  });
}
