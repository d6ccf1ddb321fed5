import { byId, element } from "../dom.ts";
import { drawHelpBlock, type RunExample } from "../draw/help.ts";
import { helpLink } from "../draw/text.ts";
import { ask } from "../engine/language.ts";
import { drawLicences } from "./licences.ts";
import type { Tabs } from "./tabs.ts";

/** The pages of `trick help`, with a search box. */
export class HelpPanel {
  private readonly tabs: Tabs;
  private readonly run: RunExample;
  private readonly panel: HTMLElement = byId("help-panel", HTMLElement);
  private readonly search: HTMLInputElement = byId("help-search", HTMLInputElement);
  private goBack: (() => void) | null = null;

  constructor(tabs: Tabs, run: RunExample) {
    this.tabs = tabs;
    this.run = run;
    this.search.addEventListener("input", () => this.draw());
    addEventListener("click", ({ target }) => {
      const topic = target instanceof HTMLElement ? target.dataset.topic : undefined;
      if (topic !== undefined) this.open(topic);
    });
  }

  open(topic: string): void {
    const focused = document.activeElement;
    if (!this.panel.contains(focused)) {
      const restoreTabs = this.tabs.visit("help");
      this.goBack = (): void => {
        restoreTabs();
        if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
      };
    }
    this.search.value = topic;
    this.draw();
    // A link that was clicked may have gone, and the focus would go with it.
    this.panel.focus();
    this.panel.scrollTo(0, 0);
  }

  /** Returns to where the help was opened from, and says whether there was such a place. */
  leave(): boolean {
    const goBack = this.panel.contains(document.activeElement) ? this.goBack : null;
    this.goBack = null;
    goBack?.();
    return goBack !== null;
  }

  draw(): void {
    // The manual tells people to type `help cut`.
    const topic = this.search.value.trim().replace(/^help\b\s*/u, "");
    const blocks = ask({ kind: "help", topic });
    const groups = blocks.flatMap((block) => (block.kind === "terms" ? block.rows : []));
    const drawn =
      topic === ""
        ? [drawOverviews(), ...groups.flatMap((row) => drawGroup(...row)), drawLicences()]
        : [...blocks.map((block) => drawHelpBlock(block, this.run)), element("p", {}, helpLink("All names", ""))];
    byId("help-page", HTMLElement).replaceChildren(...drawn);
  }
}

function drawOverviews(): HTMLElement {
  const language = helpLink("language", "language");
  return element(
    "p",
    {},
    "See the ",
    language,
    " for signs such as + and ==, or the list of ",
    helpLink("warnings", "warnings"),
    ".",
  );
}

function drawGroup(title: string, names: string): HTMLElement[] {
  const links = names.split(" ").map((name) => helpLink(name, name));
  return [element("h2", {}, title), element("p", { class: "names" }, ...links)];
}
