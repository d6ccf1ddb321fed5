import { button, type Child, download, element } from "../dom.ts";
import type { Csv, Table } from "../engine/protocol.ts";
import { counted, grouped } from "../wording.ts";

export function drawTable({ header, rows, count, csv }: Table): HTMLElement {
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...header.map((name) => element("th", { scope: "col" }, name)))),
    element("tbody", {}, ...rows.map(drawRow)),
  );
  return element(
    "div",
    { class: "table" },
    element("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": "Table" }, table),
    element("div", { class: "tools" }, element("span", {}, rowsShown(rows.length, count)), csvButton(csv, "table.csv")),
  );
}

function drawRow(cells: string[]): HTMLElement {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

export function rowsShown(shown: number, count: number): Child {
  return shown < count ? `The first ${grouped(shown)} of ${grouped(count)} rows` : counted(count, "row");
}

export function csvButton({ text, rows, isWhole }: Csv, name: string): HTMLElement {
  const label = isWhole ? "Download CSV" : `Download the first ${counted(rows, "row")} as CSV`;
  // Without the byte order mark, Excel misreads accents.
  return button(label, () => download(name, `\uFEFF${text}`, "text/csv"), { class: "small" });
}
