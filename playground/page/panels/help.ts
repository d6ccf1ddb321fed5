import { button, byId, element } from "../dom.ts";
import { drawHelpBlock, type HelpActions } from "../draw/help.ts";
import { ask } from "../engine/language.ts";

/** The pages of `trick help`, with a search box. */
export class HelpPanel implements HelpActions {
  readonly run: (program: string) => void;
  private readonly search: HTMLInputElement = byId("help-search", HTMLInputElement);

  constructor(run: (program: string) => void) {
    this.run = run;
    this.search.addEventListener("input", () => this.draw());
  }

  lookUp(topic: string): void {
    this.search.value = topic;
    this.draw();
    // The link that was clicked has gone, and the focus would go with it.
    byId("help-panel", HTMLElement).focus();
    byId("help-panel", HTMLElement).scrollTo(0, 0);
  }

  draw(): void {
    // The manual tells people to type `help cut`.
    const topic = this.search.value.trim().replace(/^help\b\s*/u, "");
    const blocks = ask({ kind: "help", topic });
    const drawn =
      topic === ""
        ? blocks.flatMap((block) => (block.kind === "terms" ? block.rows.flatMap((row) => this.drawGroup(...row)) : []))
        : [
            ...blocks.map((block) => drawHelpBlock(block, this)),
            button("All names", () => this.lookUp(""), { class: "small" }),
          ];
    byId("help-page", HTMLElement).replaceChildren(...drawn);
  }

  private drawGroup(title: string, names: string): HTMLElement[] {
    const links = names.split(" ").map((name) => button(name, () => this.lookUp(name), { class: "link" }));
    return [element("h2", {}, title), element("p", { class: "names" }, ...links)];
  }
}
