// A map from pairs to a few options, like a blackjack strategy card. Each colour has its letters, for those who cannot
// tell colours apart.

import { element } from "../dom.ts";
import type { Grid, Swatch } from "../engine/protocol.ts";
import { csvButton, type Placement, scrolling } from "./table.ts";

export function drawGrid(
  { axes: [down, across], columns, rows, legend, csv }: Grid,
  { fileName }: Placement,
): HTMLElement {
  const drawn = rows.map(({ name, cells }) => [
    element("th", { scope: "row" }, name),
    ...cells.map((options) => drawCell(options, legend)),
  ]);
  const meanings = legend.map(({ name, sign }, option) =>
    element("li", {}, drawSwatch(option, legend), name === sign ? null : name),
  );
  return element(
    "div",
    { class: "grid" },
    element("p", { class: "axes" }, drawAxis("Down", down), " ", drawAxis("Across", across)),
    scrolling("grid", ["", ...columns], drawn),
    element("div", { class: "tools" }, element("ul", { class: "legend" }, ...meanings), csvButton(csv, fileName)),
  );
}

function drawAxis(direction: string, name: string): HTMLElement {
  return element("span", {}, `${direction}: `, element("b", {}, name), ".");
}

function drawCell(options: number[], legend: Swatch[]): HTMLElement {
  if (options.length === 0) return element("td");
  const said = options.map((option) => legend[option]?.name).join(" or ");
  const swatches = options.map((option) => drawSwatch(option, legend));
  return element("td", {}, element("div", { role: "img", "aria-label": said, title: said }, ...swatches));
}

function drawSwatch(option: number, legend: Swatch[]): HTMLElement {
  return element("span", { class: "swatch", "data-option": String(option) }, legend[option]?.sign ?? "");
}
