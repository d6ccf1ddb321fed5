import { button, type Child, download, element } from "../dom.ts";
import type { Cell, Csv, Table } from "../engine/protocol.ts";
import { capitalised, counted, grouped } from "../wording.ts";
import { drawDecimal } from "./text.ts";

export function drawTable({ header, rows, count, csv }: Table): HTMLElement {
  const drawn = rows.map((cells) => cells.map(drawCell));
  return framed("table", header, drawn, element("span", {}, rowsShown(rows.length, count)), csv);
}

/** A table that scrolls, above a line about it and its download. */
export function framed(
  kind: string,
  header: string[],
  rows: HTMLElement[][],
  caption: HTMLElement,
  csv: Csv,
): HTMLElement {
  const headings = header.map((name) => (name === "" ? element("td") : element("th", { scope: "col" }, name)));
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells))),
  );
  return element(
    "div",
    { class: kind },
    element("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": capitalised(kind) }, table),
    element("div", { class: "tools" }, caption, csvButton(csv, `${kind}.csv`)),
  );
}

function drawCell({ text, decimal }: Cell): HTMLElement {
  return element("td", {}, text, drawDecimal(decimal));
}

export function rowsShown(shown: number, count: number): Child {
  return shown < count ? `The first ${grouped(shown)} of ${grouped(count)} rows` : counted(count, "row");
}

export function csvButton({ text, cutTo }: Csv, name: string): HTMLElement {
  const label = cutTo === null ? "Download CSV" : `Download the first ${counted(cutTo, "row")} as CSV`;
  // Without the byte order mark, Excel misreads accents.
  return button(label, () => download(name, `\uFEFF${text}`, "text/csv"), { class: "small" });
}
