import { element } from "../dom.ts";
import { ask } from "../engine/language.ts";

/** A sentence from the library, which puts code in backticks. */
export function drawSentence(text: string): (Node | string)[] {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, index) => (index % 2 === 0 ? part : drawCode(part)));
}

/** Where the library says to type `help cut`, the page has a link. */
function drawCode(code: string): HTMLElement {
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
  const code = element("code", { class: "source" });
  let copied = 0;
  for (const [from, to, className] of ask({ kind: "highlight", source })) {
    code.append(source.slice(copied, from), element("span", { class: className }, source.slice(from, to)));
    copied = to;
  }
  code.append(source.slice(copied));
  return code;
}
