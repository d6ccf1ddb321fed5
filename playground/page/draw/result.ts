import { element } from "../dom.ts";
import type { Csv, Result, Summary } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";
import { drawChart } from "./chart.ts";
import { cardsIn, drawCards, facesBothWays } from "./decks.ts";
import { drawGrid } from "./grid.ts";
import { drawProblem } from "./problem.ts";
import { csvButton, drawTable } from "./table.ts";
import { drawDecimal, drawSentence, drawSource } from "./text.ts";

/** `printed` is what the command would print, which the visitor may ask to see instead. */
export function drawResult(result: Result, printed: string | null, isCrowded: boolean): HTMLElement {
  const drawn = isCrowded ? drawInBrief(result) : drawInFull(result);
  const text = printed === null ? null : element("pre", { class: "printed" }, printed);
  return element("div", { class: "result", "data-kind": result.kind }, drawn, text);
}

/** About how many cards or rows it takes to draw. */
export function sizeOf(result: Result): number {
  if (result.kind === "cards") return cardsIn(result.view).length;
  if (result.kind === "chart") return result.exactly.bars.length;
  if (result.kind === "grid") return result.rows.length * result.columns.length;
  return result.kind === "table" ? result.rows.length * result.header.length : 1;
}

function drawInBrief(result: Result): HTMLElement {
  if ("summary" in result)
    return element("p", { class: "value" }, result.summary.text, drawDecimal(result.summary.decimal));
  if (result.kind === "chart") return element("p", { class: "remark" }, "The page is too full to draw this chart.");
  return drawInFull(result);
}

function drawInFull(result: Result): HTMLElement {
  switch (result.kind) {
    case "value":
      return drawValue(result.summary, result.csv);
    case "cards":
      return element("div", { class: "felt" }, drawCards(result.view, facesBothWays(cardsIn(result.view))));
    case "grid":
      return drawGrid(result);
    case "chart":
      return drawChart(result);
    case "table":
      return drawTable(result);
    case "problem":
      return drawProblem(result);
    case "proof":
      return element("p", { class: "proof" }, element("span", {}, ...drawSentence(capitalised(result.text))));
    case "note":
    case "estimate":
      return element("p", { class: "remark" }, ...drawSentence(result.text));
  }
}

function drawValue({ text, isSource, decimal }: Summary, csv: Csv | null): HTMLElement {
  const value = element("p", { class: "value" }, isSource ? drawSource(text) : text, drawDecimal(decimal));
  // Spaces in a row are there to line up columns.
  value.classList.toggle("aligned", text.includes("   "));
  return csv ? element("div", { class: "file" }, value, csvButton(csv, "table.csv")) : value;
}
