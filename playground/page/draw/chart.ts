import { button, element } from "../dom.ts";
import type { Bar, Bars, Chart, Figure, Summary } from "../engine/protocol.ts";
import { csvButton, moreRowsButton, type Placement } from "./table.ts";
import { drawSentence, withWholeNumbers } from "./text.ts";

interface Reading {
  name: string;
  sign: string;
  fileEnding: string;
  figure: Figure;
}

/** What the bars of one chart share. */
interface Axis {
  /** How far the most negative bar reaches to the left of zero. */
  below: number;
  span: number;
  series: string[];
}

export function drawChart({ exactly, totals }: Chart, { viewpoint, fileName }: Placement): HTMLElement {
  const plain: Reading = { name: "Exactly", sign: "", fileEnding: "", figure: exactly };
  const readings: Reading[] = totals
    ? [
        plain,
        { name: "At least", sign: "≥ ", fileEnding: "_at_least", figure: totals.atLeast },
        { name: "At most", sign: "≤ ", fileEnding: "_at_most", figure: totals.atMost },
      ]
    : [];
  const body = element("div");
  let download = element("span");
  const show = (): void => {
    const reading = readings.find(({ name }) => name === viewpoint.reading) ?? plain;
    const { first, longer, csv } = reading.figure;
    const shown = (viewpoint.showsAllRows && longer) || first;
    const sentences = shown.remarks.map((remark) => element("p", { class: "remark" }, ...drawSentence(remark)));
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", String(readings[index] === reading)));
    body.replaceChildren(drawBars(shown, reading), ...sentences);
    download.replaceWith((download = csvButton(csv, () => fileName() + reading.fileEnding)));
  };
  const choose = ({ name }: Reading): void => {
    viewpoint.reading = name;
    show();
  };
  const buttons = readings.map((reading) => button(reading.name, () => choose(reading), { class: "small" }));
  const more = exactly.longer && moreRowsButton(exactly.longer.bars.length, exactly.count, viewpoint, show);

  // The switch is above the bars, where no change in their height can move it.
  const choice = element("div", { class: "switch", role: "group", "aria-label": "How to read the chart" }, ...buttons);
  const above = totals && element("div", { class: "tools" }, choice, drawMean(totals.mean));
  const chart = element("div", { class: "chart" }, above, body, element("div", { class: "tools" }, more, download));
  show();
  return chart;
}

function drawBars({ bars, total }: Bars, { name, sign }: Reading): HTMLElement {
  const axis = axisOf(bars);
  return element(
    "table",
    { "aria-label": `Chart: ${name.toLowerCase()}` },
    element("tbody", {}, ...bars.map((bar) => drawRow(bar, sign, axis))),
    total && element("tfoot", {}, drawRow(total, "", axis)),
  );
}

function axisOf(bars: Bar[]): Axis {
  const lengths = bars.map(({ length }) => length);
  const below = -Math.min(0, ...lengths);
  const series = [...new Set(bars.flatMap((bar) => bar.series ?? []))];
  return { below, span: Math.max(1, below + Math.max(0, ...lengths)), series };
}

function drawRow(bar: Bar, sign: string, axis: Axis): HTMLElement {
  const { label, series, weight, percent } = bar;
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, element("span", {}, ...withWholeNumbers(sign + label))),
    axis.series.length > 0 ? element("td", { class: "series" }, element("span", {}, series)) : null,
    element("td", { class: "track" }, bar.length === 0 ? null : drawBar(bar, axis)),
    element(
      "td",
      { class: percent === "" ? "percent" : "weight", title: weight },
      element("span", {}, ...withWholeNumbers(weight)),
    ),
    percent === "" ? null : element("td", { class: "percent" }, percent),
  );
}

function drawBar({ length, series }: Bar, axis: Axis): HTMLElement {
  const COLOURS = 4;
  const bar = element("div", { class: length < 0 ? "bar negative" : "bar" });
  bar.style.width = `${(100 * Math.abs(length)) / axis.span}%`;
  bar.style.marginLeft = `${(100 * (axis.below + Math.min(0, length))) / axis.span}%`;
  if (series !== null) bar.dataset.series = String(axis.series.indexOf(series) % COLOURS);
  return bar;
}

function drawMean({ text, decimal }: Summary): HTMLElement {
  const LONGEST_FRACTION = 16;
  const parts = decimal !== null && text.length > LONGEST_FRACTION ? [decimal] : [text, decimal];
  return element("span", { class: "mean" }, "Mean ", element("b", {}, ...withWholeNumbers(parts.join(" ").trim())));
}
