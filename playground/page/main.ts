// Starts the engine, joins the parts of the page, and opens the first script.

import { byId, onClick } from "./dom.ts";
import { loadLanguage } from "./engine/language.ts";
import { countUnreadable, renameNamesakes } from "./keep/library.ts";
import { guardRecords } from "./keep/safety.ts";
import { onRecordsChange } from "./keep/shelf.ts";
import { addToNotice, showNotice } from "./notice.ts";
import { FilesPanel } from "./panels/files.ts";
import { drawGallery } from "./panels/gallery.ts";
import { HelpPanel } from "./panels/help.ts";
import { Intake } from "./panels/intake.ts";
import { listenForPastedLists } from "./panels/misplaced-list.ts";
import { Tabs } from "./panels/tabs.ts";
import { enlivenTutorial } from "./panels/tutorial.ts";
import { counted, listed } from "./wording.ts";
import { Workspace } from "./workspace.ts";

async function start(): Promise<void> {
  const module = await loadLanguage();
  const workspace: Workspace = new Workspace(module, {
    scriptOpened: (): void => files.draw(),
    showScript: (): void => tabs.closeDrawer(),
    showTable: (): void => tabs.show("watch"),
    showGame: (): void => tabs.show("game"),
    removeGame: (): void => tabs.removeGame(),
  });
  const visit = (name: string, source: string): void => workspace.visit(name, source);
  // Each panel is drawn when it is first wanted, so that the first result need not wait for them.
  const tabs = new Tabs((panel, isFirstTime) => {
    if (panel === "examples" && isFirstTime) drawGallery(visit);
    if (panel === "tutorial" && isFirstTime) enlivenTutorial(visit);
    if (panel === "help" && isFirstTime) help.draw();
    if (panel !== "watch") workspace.player.pause();
    if (panel === "files") files.draw();
  });
  const help: HelpPanel = new HelpPanel(tabs, (program) => visit("example.trick", `${program}\n`));
  const files = new FilesPanel(workspace);
  guardRecords();
  onRecordsChange(() => files.draw());
  await openFirstScript(workspace);

  new Intake(workspace).listen();
  listenForPastedLists(workspace, module);
  listenToButtons(workspace);
  listenToKeys(workspace, help);
}

function listenToButtons(workspace: Workspace): void {
  onClick("run", () => workspace.run());
  onClick("stop", () => workspace.stop());
  onClick("again", () => workspace.again());
  onClick("save", () => workspace.save());
  onClick("share", () => workspace.share());
  onClick("new", () => {
    workspace.visit("untitled.trick", "");
    workspace.editor.focus();
  });
  const asText = byId("as-text", HTMLInputElement);
  asText.addEventListener("change", () => byId("results", HTMLElement).classList.toggle("as-text", asText.checked));
}

function listenToKeys(workspace: Workspace, help: HelpPanel): void {
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      workspace.run();
    } else if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
      workspace.save();
    } else if (event.key === "F1") {
      help.open(workspace.editor.topicAtCursor());
    } else if (event.key === "Escape") {
      // One press does one thing, and the editor may have closed its suggestions with it already.
      const isSpent = workspace.editor.closePopups() || event.defaultPrevented || help.leave();
      if (!isSpent) return workspace.stop();
    } else {
      return;
    }
    event.preventDefault();
  });
}

async function openFirstScript(workspace: Workspace): Promise<void> {
  const renamed = renameNamesakes();
  await workspace.open.followHistory();
  const unreadable = countUnreadable();
  if (renamed.length > 0) {
    addToNotice(`Some of your scripts had the same name, so you now also have ${listed(renamed)}.`);
  }
  if (unreadable > 0) {
    addToNotice(
      `This page cannot read ${counted(unreadable, "saved item")}, perhaps from a later version. Nothing was deleted.`,
    );
  }
}

start().catch((error: unknown) => {
  showNotice(
    `The playground could not start. It needs a browser from 2023 or later, with WebAssembly. (${String(error)})`,
  );
});
