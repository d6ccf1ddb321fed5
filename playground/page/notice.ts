// The strips under the header, for what the page itself has to say.

import { button, byId, type Child, element, singleButton } from "./dom.ts";

export interface Offer {
  label: string;
  take: () => void;
}

export interface Terms {
  offer?: Offer | undefined;
  /** Whether the notice is still true. */
  holds?: (() => boolean) | undefined;
}

/** What to tell the visitor about one of several things that have happened. */
export interface Outcome extends Terms {
  sentence: string;
}

let stillHolds: Terms["holds"];

/** Takes the place of the last notice. */
export function showNotice(message: Child, { offer, holds }: Terms = {}): void {
  const accept = (): void => {
    clearNotice();
    offer?.take();
  };
  const notice = element(
    "div",
    { class: "notice" },
    element("p", {}, message),
    offer ? singleButton(offer.label, accept) : null,
    button("×", clearNotice, { class: "quiet", "aria-label": "Dismiss" }),
  );
  stillHolds = holds;
  byId("notice", HTMLElement).replaceChildren(notice);
}

/** Says them all in one notice, which has room for one offer: the last. */
export function tell(outcomes: Outcome[]): void {
  if (outcomes.length === 0) return;
  showNotice(outcomes.map(({ sentence }) => sentence).join(" "), {
    offer: outcomes.at(-1)?.offer,
    holds: () => outcomes.every(({ holds }) => holds?.() ?? true),
  });
}

/** Says one more thing, without hiding what is being said. */
export function addToNotice(sentence: string): void {
  const said = byId("notice", HTMLElement).querySelector("p");
  if (said) said.append(` ${sentence}`);
  else showNotice(sentence);
}

export function clearNotice(): void {
  stillHolds = undefined;
  byId("notice", HTMLElement).replaceChildren();
}

/** For after any change. */
export function dropNoticeIfFalse(): void {
  if (stillHolds && !stillHolds()) clearNotice();
}

/** Says that work is at risk. Nothing hides this but the end of the risk. */
export function showWarning(message: string | null): void {
  const strip = byId("warning", HTMLElement);
  // A screen reader would otherwise repeat it at every key.
  if (strip.textContent === (message ?? "")) return;
  strip.replaceChildren(message === null ? "" : element("div", { class: "notice grave" }, element("p", {}, message)));
}
