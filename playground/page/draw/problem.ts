// Errors and warnings differ only in their colour and their heading.

import { element } from "../dom.ts";
import type { Problem, Underlined } from "../engine/protocol.ts";
import { capitalised } from "../wording.ts";
import { drawSentence, drawSource } from "./text.ts";

export function drawProblem({ severity, code, message, help, underlined, notes }: Problem): HTMLElement {
  const parts = underlined.filter((part, index) => index === 0 || part.label !== "");
  return element(
    "div",
    { class: `problem ${severity}` },
    element("p", { class: "kind" }, element("b", {}, capitalised(severity)), element("code", {}, code)),
    element("p", { class: "message" }, ...drawSentence(capitalised(message))),
    parts.length > 0 ? element("ul", {}, ...parts.map(drawPart)) : null,
    notes.length > 0 ? element("div", { class: "notes" }, ...notes.map(drawNote)) : null,
    help === null ? null : drawHelp(help),
  );
}

export function drawHelp(help: string): HTMLElement {
  return element("p", { class: "help" }, element("b", {}, "Help: "), ...drawSentence(help));
}

function drawPart({ range, file, line, source, label }: Underlined): HTMLElement {
  const place = element("span", { class: "place" }, range ? `Line ${line}` : `${file}, line ${line}`);
  const said = label === "" ? null : element("span", { class: "label" }, ...drawSentence(label));
  return element("li", {}, place, " ", source === "" ? null : drawSource(source), " ", said);
}

/** The library indents the notes that it has lined up in columns. */
function drawNote(note: string): HTMLElement {
  return note.startsWith(" ")
    ? element("p", { class: "aligned" }, note.trim())
    : element("p", {}, ...drawSentence(note));
}
