import { element } from "../dom.ts";
import type { Csv, Players, Result, Shape, Summary } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";
import { drawChart } from "./chart.ts";
import { cardsIn, drawCards, facesBothWays } from "./decks.ts";
import { drawGrid } from "./grid.ts";
import { drawProblem } from "./problem.ts";
import { csvButton, drawTable, newViewpoint, type Placement } from "./table.ts";
import { drawDecimal, drawSentence, drawSource, withWholeNumbers } from "./text.ts";

/** `printed` is what the command would print, which the visitor may ask to see instead. */
export function drawResult(
  result: Result,
  printed: string | null,
  isCrowded: boolean,
  placement: Placement = { viewpoint: newViewpoint(), fileName: () => "table" },
): HTMLElement {
  const drawn = isCrowded ? drawInBrief(result, placement) : drawInFull(result, placement);
  const text = printed === null ? null : element("pre", { class: "printed" }, printed);
  return element("div", { class: "result", "data-kind": result.kind }, drawn, text);
}

/** About how many cards or rows it takes to draw. */
export function sizeOf(result: Result | Shape): number {
  if (result.kind === "cards") return cardsIn(result.view).length;
  if (result.kind === "chart") return result.exactly.first.bars.length;
  if (result.kind === "players") return result.players.reduce((size, { plays }) => size + sizeOf(plays), 0);
  if (result.kind === "grid") return result.rows.length * result.columns.length;
  return result.kind === "table" ? result.rows.length * result.header.length : 1;
}

function drawInBrief(result: Result, placement: Placement): HTMLElement {
  if ("summary" in result)
    return element(
      "p",
      { class: "value" },
      ...withWholeNumbers(result.summary.text),
      drawDecimal(result.summary.decimal),
    );
  if (result.kind === "chart") return element("p", { class: "remark" }, "The page is too full to draw this chart.");
  return drawInFull(result, placement);
}

function drawInFull(result: Result, placement: Placement): HTMLElement {
  switch (result.kind) {
    case "value":
      return drawValue(result.summary, result.csv, placement);
    case "cards":
      return element("div", { class: "felt" }, drawCards(result.view, facesBothWays(cardsIn(result.view))));
    case "grid":
      return drawGrid(result, placement);
    case "chart":
      return drawChart(result, placement);
    case "table":
      return drawTable(result, placement);
    case "players":
      return drawPlayers(result, placement);
    case "problem":
      return drawProblem(result);
    case "proof":
      return element("p", { class: "proof" }, element("span", {}, ...drawSentence(capitalised(result.text))));
    case "note":
    case "estimate":
      return element("p", { class: "remark" }, ...drawSentence(result.text));
  }
}

function drawPlayers({ players }: Players, { viewpoint, fileName }: Placement): HTMLElement {
  const parts = players.map(({ name, plays }) => {
    // With a copy, each table opens and folds on its own.
    const own = { viewpoint: { ...viewpoint }, fileName: (): string => `${fileName()}_${name}` };
    const drawn = plays.kind === "grid" ? drawGrid(plays, own) : drawTable(plays, own);
    drawn.prepend(element("p", { class: "player" }, name));
    return drawn;
  });
  return element("div", { class: "players" }, ...parts);
}

function drawValue({ text, isSource, decimal }: Summary, csv: Csv | null, { fileName }: Placement): HTMLElement {
  const fraction = (): HTMLElement => element("code", { class: "source literal" }, ...withWholeNumbers(text));
  const written = isSource ? [decimal === null ? drawSource(text) : fraction()] : withWholeNumbers(text);
  const value = element("p", { class: "value" }, ...written, drawDecimal(decimal));
  // Spaces in a row are there to line up columns.
  value.classList.toggle("aligned", text.includes("   "));
  return csv ? element("div", { class: "file" }, value, csvButton(csv, fileName)) : value;
}
