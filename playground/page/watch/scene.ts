// What is said of one scene, beside the table.

import { element } from "../dom.ts";
import { drawSource } from "../draw/text.ts";
import type { Line } from "../engine/protocol.ts";
import { counted } from "../wording.ts";
import type { Scene } from "./performance.ts";

const MOST_CHOICES_SHOWN = 12;
const LONGEST_LARGE_VALUE = 16;

export function drawLabel({ action, label, isPiped, round }: Line): HTMLElement {
  if (action === "gap") return element("span", {}, `… ${label}`);
  const sign = action === "outcome" ? "= " : isPiped && round === null ? "| " : "";
  const number = round === null ? null : element("span", { class: "round" }, `Round ${round}: `);
  const said = action === "announcement" ? element("b", {}, label) : drawSource(sign + label);
  return element("span", {}, number, said);
}

/** The innermost headings say the most, and a round's own label says what its loop does. */
export function drawWithin({ within, line }: Scene): (Node | string)[] {
  const telling = within.filter((_, index) => (within[index + 1] ?? line).round === null).slice(-2);
  return telling.flatMap((heading) => [" › ", drawLabel({ ...heading, isPiped: false })]);
}

export function drawValue(value: string): HTMLElement {
  return element("span", { class: value.length > LONGEST_LARGE_VALUE ? "plaque long" : "plaque" }, value);
}

export function drawChoices({ choices }: Scene): HTMLElement[] {
  const latest = choices.slice(-MOST_CHOICES_SHOWN);
  const earlier = choices.length - latest.length;
  return [
    ...(earlier > 0 ? [element("li", {}, counted(earlier, "earlier choice"))] : []),
    ...latest.map(({ label, value }) =>
      element("li", {}, element("code", {}, label), " gave ", element("b", {}, value)),
    ),
  ];
}
