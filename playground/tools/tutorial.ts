// Turns docs/tutorial.md into the HTML of the Tutorial panel.

import { Marked, type Renderer, type Tokens } from "marked";

const markdown = new Marked({
  renderer: {
    code({ lang, text }: Tokens.Code): string {
      // The panel is too narrow for comments that are lined up in a column.
      const narrowed = text.replaceAll(/(?<=\S) +# =>/gu, "  # =>");
      const escaped = narrowed.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      return lang === "trick"
        ? `<div class="example"><pre>${escaped}</pre></div>`
        : `<pre tabindex="0" role="group" aria-label="What it shows">${escaped}</pre>`;
    },
    // The page has its own first heading.
    heading(this: Renderer, { depth, tokens }: Tokens.Heading): string {
      return depth === 1 ? "" : `<h${depth}>${this.parser.parseInline(tokens)}</h${depth}>`;
    },
    // The rest of the manual is not in the page, so a link to it would lead nowhere.
    link(this: Renderer, { tokens }: Tokens.Link): string {
      return this.parser.parseInline(tokens);
    },
  },
});

/** A comment that starts so has the page's own wording of the paragraph or list below it. */
const OWN_WORDING = /^<!-- In the playground:\n(.*?)-->\n.*?(?:\n\n|$(?!\n))/gmsu;

export function tutorialHtml(source: string): string {
  return markdown.parse(source.replaceAll(OWN_WORDING, "$1\n"), { async: false });
}
