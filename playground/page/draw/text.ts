import { type Child, element } from "../dom.ts";
import { ask } from "../engine/language.ts";
import type { Piece } from "../engine/protocol.ts";

/** A sentence from the library, which puts code in backticks. */
export function drawSentence(text: string): (Node | string)[] {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.flatMap((part, index) => (index % 2 === 0 ? withWholeNumbers(part) : drawCode(part)));
}

/** A line that broke inside one of a fraction's numbers would read as another fraction, so it may break only at the bar. */
export function withWholeNumbers(text: string): (Node | string)[] {
  const MOST_DIGITS_IN_LINE = 28;
  return text.split(/(-?\d+\/\d+)/u).map((part, index) => {
    if (index % 2 === 0) return part;
    const [above = "", below = ""] = part.split("/");
    return element(
      "span",
      { class: Math.max(above.length, below.length) > MOST_DIGITS_IN_LINE ? "fraction long" : "fraction" },
      element("span", {}, above),
      element("span", {}, "/"),
      element("span", {}, below),
    );
  });
}

/** Where the library or the tutorial says to type `help cut`, the page has a link. */
export function drawCode(code: string): HTMLElement {
  const topic = /^help (.+)$/u.exec(code)?.[1];
  return topic === undefined ? element("code", {}, code) : helpLink(`Help on ${topic}`, topic);
}

/** The Help panel listens for a click on any of these, wherever it is. */
export function helpLink(label: string, topic: string): HTMLElement {
  return element("button", { type: "button", class: "link", "data-topic": topic }, label);
}

export function drawDecimal(decimal: string | null): HTMLElement | null {
  return decimal === null ? null : element("span", { class: "decimal" }, ` ${decimal}`);
}

/** Source, in the editor's colours. */
export function drawSource(source: string): HTMLElement {
  return element(
    "code",
    { class: "source" },
    ...coloured(source, ask({ kind: "highlight", source }), 0, source.length),
  );
}

/** As `drawSource`, for whole lines. One that is too long for its box hangs below its own start. */
export function drawProgram(source: string): HTMLElement {
  const pieces = ask({ kind: "highlight", source });
  const lines = Array.from(source.matchAll(/[^\n]*\n|[^\n]+/gu), ({ 0: line, index }) =>
    element(
      "span",
      { class: "line", style: indentStyle(line) },
      ...coloured(source, pieces, index, index + line.length),
    ),
  );
  return element("code", { class: "source" }, ...lines);
}

/** Tells the style sheet how far a line is indented, up to what a phone has room for. */
export function indentStyle(line: string): string {
  return `--indent: ${/^ {0,10}/u.exec(line)?.[0].length}ch`;
}

function coloured(source: string, pieces: Piece[], start: number, end: number): Child[] {
  const drawn: Child[] = [];
  let copied = start;
  for (const [from, to, className] of pieces.filter((piece) => piece[0] < end && piece[1] > start)) {
    const text = source.slice(Math.max(from, start), Math.min(to, end));
    drawn.push(source.slice(copied, from), element("span", { class: className }, text));
    copied = to;
  }
  return [...drawn, source.slice(copied, end)];
}
