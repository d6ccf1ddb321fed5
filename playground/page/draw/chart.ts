import { button, element } from "../dom.ts";
import type { Bar, Chart, Figure, Summary } from "../engine/protocol.ts";
import { csvButton, rowsShown } from "./table.ts";
import { drawSentence } from "./text.ts";

interface Reading {
  name: string;
  sign: string;
  figure: Figure;
}

/** What the bars of one chart share. */
interface Axis {
  /** How far the most negative bar reaches to the left of zero. */
  below: number;
  span: number;
  series: string[];
}

export function drawChart({ exactly, totals }: Chart): HTMLElement {
  const plain: Reading = { name: "Exactly", sign: "", figure: exactly };
  const readings: Reading[] = totals
    ? [
        plain,
        { name: "At least", sign: "≥ ", figure: totals.atLeast },
        { name: "At most", sign: "≤ ", figure: totals.atMost },
      ]
    : [];
  const body = element("div");
  const download = element("span", { class: "download" });
  const buttons = readings.map((reading) => button(reading.name, () => show(reading), { class: "small" }));
  const show = (shown: Reading): void => {
    const { remarks, csv } = shown.figure;
    const sentences = remarks.map((remark) => element("p", { class: "remark" }, ...drawSentence(remark)));
    buttons.forEach((each, index) => each.setAttribute("aria-pressed", String(readings[index] === shown)));
    body.replaceChildren(...drawBars(shown), ...sentences);
    download.replaceChildren(csvButton(csv, "chart.csv"));
  };
  show(plain);

  const tools = element(
    "div",
    { class: "tools" },
    totals && element("div", { class: "switch", role: "group", "aria-label": "How to read the chart" }, ...buttons),
    totals && drawMean(totals.mean),
    download,
  );
  return element("div", { class: "chart" }, body, tools);
}

function drawBars({ name, sign, figure: { bars, count, total } }: Reading): HTMLElement[] {
  const axis = axisOf(bars);
  const table = element(
    "table",
    { "aria-label": `Chart: ${name.toLowerCase()}` },
    element("tbody", {}, ...bars.map((bar) => drawRow(bar, sign, axis))),
    total && element("tfoot", {}, drawRow(total, "", axis)),
  );
  return bars.length < count ? [table, element("p", { class: "remark" }, rowsShown(bars.length, count))] : [table];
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
    element("th", { scope: "row" }, element("span", {}, sign + label)),
    axis.series.length > 0 ? element("td", { class: "series" }, element("span", {}, series)) : null,
    element("td", { class: "track" }, bar.length === 0 ? null : drawBar(bar, axis)),
    element("td", { class: percent === "" ? "percent" : "weight", title: weight }, element("span", {}, weight)),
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
  return element("span", { class: "mean" }, "Mean ", element("b", {}, parts.join(" ").trim()));
}
