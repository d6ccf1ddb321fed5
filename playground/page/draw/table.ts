import { button, type Child, download, element } from "../dom.ts";
import type { Cell, Csv, Gauge, PlayedOption, Row, Table } from "../engine/protocol.ts";
import { capitalised, counted, grouped } from "../wording.ts";
import { drawDecimal, withWholeNumbers } from "./text.ts";

/** How the visitor has chosen to see the results of one statement. It lasts from run to run. */
export interface Viewpoint {
  /** Such as "At least". */
  reading: string;
  showsAllRows: boolean;
}

export function newViewpoint(): Viewpoint {
  return { reading: "Exactly", showsAllRows: false };
}

/** What a chart or a table needs to know of where it stands. */
export interface Placement {
  viewpoint: Viewpoint;
  /** What to call a download, without its ending. */
  fileName: () => string;
}

export function drawTable(table: Table, { viewpoint, fileName }: Placement): HTMLElement {
  const { header, rows, longer, count, remark, csv } = table;
  const hasGauges = rows.some(({ gauge }) => gauge !== null);
  const headings = hasGauges ? [...header, ""] : header;
  const drawRow = ({ cells, gauge }: Row): HTMLElement[] => [
    ...cells.map((cell, column) => drawCell(cell, column < table.keyColumns)),
    ...(hasGauges ? [element("td", { class: "track" }, gauge && drawGauge(gauge))] : []),
  ];
  const body = element("div");
  const caption = element("span");
  const show = (): void => {
    const shown = (viewpoint.showsAllRows && longer) || rows;
    const drawn = shown.flatMap((row, place) => {
      const skipped = row.index - (shown[place - 1]?.index ?? -1) - 1;
      return skipped > 0 ? [[drawSkipped(skipped, headings.length)], drawRow(row)] : [drawRow(row)];
    });
    body.replaceChildren(scrolling("table", headings, drawn));
    caption.replaceChildren(remark ?? rowsShown((shown.at(-1)?.index ?? 0) + 1, count));
  };
  show();
  const more = longer && moreRowsButton(longer.length, count, viewpoint, show);
  return element(
    "div",
    { class: hasGauges ? "table gauged" : "table" },
    body,
    element("div", { class: "tools" }, caption, more, csvButton(csv, fileName)),
  );
}

/** A table that scrolls sideways if it must. It never scrolls up and down, which would hide rows with no sign of them. */
export function scrolling(kind: string, header: string[], rows: HTMLElement[][]): HTMLElement {
  const headings = header.map((name) => (name === "" ? element("td") : element("th", { scope: "col" }, name)));
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells))),
  );
  return element("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": capitalised(kind) }, table);
}

function drawCell({ text, decimal, options }: Cell, isKey: boolean): HTMLElement {
  const unbroken = withWholeNumbers(text.replace(/^± /u, "±\u00A0"));
  const content = options.length > 0 ? drawPlay(options) : [...unbroken, drawDecimal(decimal)];
  return isKey ? element("th", { scope: "row" }, ...content) : element("td", {}, ...content);
}

function drawSkipped(count: number, columns: number): HTMLElement {
  return element("td", { class: "skipped", colspan: String(columns) }, `⋮ and the same for ${grouped(count)} more`);
}

/** Each option in its colour, so that a change of play stands out. A mixed play also has a bar, split by its chances. */
function drawPlay(options: PlayedOption[]): Child[] {
  const named = options.flatMap(({ name, colour, chance }, index) => {
    const drawn = element("span", { class: "option" }, name, chance && " ", chance && element("b", {}, chance[0]));
    if (colour !== null) drawn.dataset.option = String(colour);
    return index === 0 ? [drawn] : [" or ", drawn];
  });
  if (options.length === 1) return named;
  const COLOURS = 8;
  const parts = options.map(({ colour, chance }, index) => {
    const part = element("span", { "data-option": String(colour ?? index % COLOURS) });
    part.style.flexGrow = String(chance?.[1] ?? 0);
    return part;
  });
  return [...named, element("div", { class: "mix" }, ...parts)];
}

/** The figures beside it say the same, so a screen reader needs none of it. */
function drawGauge({ zero, end, margin }: Gauge): HTMLElement {
  return element("div", { class: "gauge" }, stretch("filled", zero, end), margin && stretch("margin", ...margin));
}

function stretch(name: string, ...ends: number[]): HTMLElement {
  const part = element("div", { class: name });
  part.style.left = `${100 * Math.min(...ends)}%`;
  part.style.right = `${100 * (1 - Math.max(...ends))}%`;
  return part;
}

function rowsShown(shown: number, count: number): string {
  return shown < count ? `The first ${grouped(shown)} of ${grouped(count)} rows` : counted(count, "row");
}

/** Switches between the rows that are shown at first and the `most` that can be. */
export function moreRowsButton(most: number, count: number, viewpoint: Viewpoint, show: () => void): HTMLElement {
  const more = most < count ? `Show ${grouped(most)} rows` : `Show all ${grouped(count)} rows`;
  const label = (): string => (viewpoint.showsAllRows ? "Show fewer rows" : more);
  const toggle = (): void => {
    viewpoint.showsAllRows = !viewpoint.showsAllRows;
    made.textContent = label();
    show();
    // The rows that went may have been all that was in sight.
    if (!viewpoint.showsAllRows) made.scrollIntoView({ block: "nearest" });
  };
  const made = button(label(), toggle, { class: "small" });
  return made;
}

export function csvButton({ text, cutTo }: Csv, fileName: () => string): HTMLElement {
  const label = cutTo === null ? "Download CSV" : `Download the first ${counted(cutTo, "row")} as CSV`;
  // Without the byte order mark, Excel misreads accents.
  const save = (): void => download(`${fileName()}.csv`, `\uFEFF${text}`, "text/csv");
  return button(label, save, { class: "small download" });
}
