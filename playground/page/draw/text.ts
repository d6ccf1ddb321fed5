import { element } from "../dom.ts";
import { ask } from "../engine/language.ts";

/** A sentence from the library, which puts code in backticks. */
export function drawSentence(text: string): (Node | string)[] {
  const parts = text.split("`");
  if (parts.length % 2 === 0) return [text];
  return parts.map((part, index) => (index % 2 === 0 ? part : element("code", {}, part)));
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
