import { element } from "../dom.ts";
import type { Result, Summary, View } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";
import { drawChart } from "./chart.ts";
import { cardsIn, drawCards, facesBothWays } from "./decks.ts";
import { drawProblem } from "./problem.ts";
import { drawTable } from "./table.ts";
import { drawSentence, drawSource } from "./text.ts";

/** `printed` is what the command would print, which the visitor may ask to see instead. */
export function drawResult(result: Result, printed: string | null, isCrowded: boolean): HTMLElement {
  const drawn = isCrowded ? drawInBrief(result) : drawInFull(result);
  const text = printed === null ? null : element("pre", { class: "printed" }, printed);
  return element("div", { class: "result", "data-kind": result.kind }, drawn, text);
}

/** About how many cards or rows it takes to draw. */
export function sizeOf(result: Result): number {
  if (result.kind === "value") return cardsIn(result.view).length;
  if (result.kind === "chart") return result.exactly.bars.length;
  return result.kind === "table" ? result.rows.length * result.header.length : 1;
}

function drawInBrief(result: Result): HTMLElement {
  if (result.kind === "chart") return element("p", { class: "remark" }, "The page is too full to draw this chart.");
  return "summary" in result ? drawSummary(result.summary) : drawInFull(result);
}

function drawInFull(result: Result): HTMLElement {
  switch (result.kind) {
    case "value":
      return drawValue(result.summary, result.view);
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

function drawValue(summary: Summary, view: View): HTMLElement {
  if (view.kind !== "card" && view.kind !== "deck" && view.kind !== "piles") return drawSummary(summary);
  return element("div", { class: "felt" }, drawCards(view, facesBothWays(cardsIn(view))));
}

function drawSummary({ text, isSource, decimal }: Summary): HTMLElement {
  const rounded = decimal === null ? null : element("span", { class: "decimal" }, ` ${decimal}`);
  return element("p", { class: "value" }, isSource ? drawSource(text) : text, rounded);
}
