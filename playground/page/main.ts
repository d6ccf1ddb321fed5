// Starts the engine, joins the parts of the page, and opens the first script.

import { bundled } from "./bundled.ts";
import { byId, onClick } from "./dom.ts";
import { loadLanguage } from "./engine/language.ts";
import { fileShelf } from "./keep/files.ts";
import { readHash } from "./keep/link.ts";
import { share } from "./keep/sharing.ts";
import { showNotice } from "./notice.ts";
import { FilesPanel } from "./panels/files.ts";
import { drawGallery } from "./panels/gallery.ts";
import { HelpPanel } from "./panels/help.ts";
import { Intake } from "./panels/intake.ts";
import { Tabs } from "./panels/tabs.ts";
import { enlivenTutorial } from "./panels/tutorial.ts";
import { counted } from "./wording.ts";
import { Workspace } from "./workspace.ts";

async function start(): Promise<void> {
  const workspace: Workspace = new Workspace(await loadLanguage(), {
    scriptOpened: (): void => tabs.closeDrawer(),
    draftsChanged: (): void => files.draw(),
    showTable: (): void => tabs.show("watch"),
  });
  const files = new FilesPanel(workspace);
  const help = new HelpPanel((program) => workspace.visit("example.trick", `${program}\n`));
  const visit = (name: string, source: string): void => workspace.visit(name, source);
  // Each panel is drawn when it is first wanted, so that the first result need not wait for them.
  const tabs = new Tabs((panel, isFirstTime) => {
    if (panel === "examples" && isFirstTime) drawGallery(visit);
    if (panel === "tutorial" && isFirstTime) enlivenTutorial(visit);
    if (panel === "help" && isFirstTime) help.draw();
    if (panel !== "watch") workspace.player.pause();
    if (panel === "files") files.draw();
  });
  await openFirstScript(workspace);

  new Intake(workspace, files).listen();
  listenToButtons(workspace);
  addEventListener("hashchange", () => void openLink(workspace));
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      workspace.run();
    } else if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
      workspace.save();
    } else if (event.key === "F1") {
      tabs.show("help");
      help.lookUp(workspace.editor.wordAtCursor());
    } else {
      if (event.key === "Escape" && !event.defaultPrevented) workspace.stop();
      return;
    }
    event.preventDefault();
  });
}

function listenToButtons(workspace: Workspace): void {
  onClick("run", () => workspace.run());
  onClick("stop", () => workspace.stop());
  onClick("again", () => workspace.again());
  onClick("save", () => workspace.save());
  onClick("share", () => void share(workspace.script, fileShelf.all().size > 0));
  onClick("new", () => {
    workspace.visit("untitled.trick", "");
    workspace.editor.focus();
  });
  const asText = byId("as-text", HTMLInputElement);
  asText.addEventListener("change", () => byId("results", HTMLElement).classList.toggle("as-text", asText.checked));
}

async function openFirstScript(workspace: Workspace): Promise<void> {
  const opened = location.hash === "" ? null : await readHash(location.hash);
  const [latest] = workspace.drafts.latestFirst();
  if (opened && "script" in opened) return openLink(workspace);
  if (latest) workspace.resume(latest.id);
  else workspace.visit("welcome.trick", bundled.welcome);

  const unreadable = workspace.drafts.shelf.countUnreadable() + fileShelf.countUnreadable();
  if (opened) showNotice(opened.refusal);
  else if (unreadable > 0) {
    showNotice(
      `This page cannot read ${counted(unreadable, "saved item")}, perhaps from a later version. Nothing was deleted.`,
    );
  }
}

async function openLink(workspace: Workspace): Promise<void> {
  const { hash } = location;
  if (hash === "") return;
  const opened = await readHash(hash);
  if ("refusal" in opened) return showNotice(opened.refusal);
  workspace.visit(opened.script.name, opened.script.source, opened.script.seed);
  // Until the script is edited, a reload should open the link again.
  history.replaceState(null, "", hash);
}

start().catch((error: unknown) => {
  showNotice(
    `The playground could not start. It needs a browser from 2023 or later, with WebAssembly. (${String(error)})`,
  );
});
