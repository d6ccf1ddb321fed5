// The panels beside the script. On a narrow screen they are a drawer under it, which starts closed.

import { byId, onClick } from "../dom.ts";

const PANELS = ["game", "watch", "examples", "tutorial", "help", "files"] as const;
export type Panel = (typeof PANELS)[number];

export class Tabs {
  private readonly aside: HTMLElement = byId("aside", HTMLElement);
  private readonly onShow: (panel: Panel, isFirstTime: boolean) => void;
  private readonly seen: Set<Panel> = new Set();
  private current: Panel = "watch";

  constructor(onShow: (panel: Panel, isFirstTime: boolean) => void) {
    this.onShow = onShow;
    for (const panel of PANELS) {
      onClick(`${panel}-tab`, () => (panel === this.current && this.isOpen ? this.closeDrawer() : this.show(panel)));
      tabOf(panel).addEventListener("keydown", ({ key }) => {
        if (key !== "ArrowLeft" && key !== "ArrowRight") return;
        const offered = PANELS.filter((each) => !tabOf(each).hidden);
        const neighbour =
          offered.at((offered.indexOf(panel) + (key === "ArrowLeft" ? -1 : 1)) % offered.length) ?? panel;
        this.show(neighbour);
        tabOf(neighbour).focus();
      });
    }
    onClick("close-drawer", () => {
      this.closeDrawer();
      tabOf(this.current).focus();
    });
  }

  show(shown: Panel): void {
    this.current = shown;
    tabOf(shown).hidden = false;
    this.aside.classList.add("open");
    for (const panel of PANELS) {
      tabOf(panel).setAttribute("aria-selected", String(panel === shown));
      tabOf(panel).tabIndex = panel === shown ? 0 : -1;
      byId(`${panel}-panel`, HTMLElement).hidden = panel !== shown;
    }
    this.onShow(shown, !this.seen.has(shown));
    this.seen.add(shown);
  }

  /** The Game tab is there only while there is a game. */
  removeGame(): void {
    tabOf("game").hidden = true;
    if (this.current !== "game") return;
    this.show("watch");
    this.closeDrawer();
  }

  /** Shows a panel, and gives a way to put things back as they were. */
  visit(panel: Panel): () => void {
    const { current, isOpen } = this;
    this.show(panel);
    return () => {
      this.show(current);
      if (!isOpen) this.closeDrawer();
    };
  }

  /** Changes nothing on a wide screen. */
  closeDrawer(): void {
    this.aside.classList.remove("open");
  }

  private get isOpen(): boolean {
    return this.aside.classList.contains("open");
  }
}

function tabOf(panel: Panel): HTMLElement {
  return byId(`${panel}-tab`, HTMLElement);
}
