// The strip under the header, for what the page itself has to say.

import { button, byId, type Child, element } from "./dom.ts";

export interface Offer {
  label: string;
  take: () => void;
}

export function showNotice(message: Child, offer: Offer | null = null): void {
  const accept = (): void => {
    clearNotice();
    offer?.take();
  };
  const notice = element(
    "div",
    { class: "notice" },
    element("p", {}, message),
    offer && button(offer.label, accept),
    button("×", clearNotice, { class: "quiet", "aria-label": "Dismiss" }),
  );
  byId("notices", HTMLElement).replaceChildren(notice);
}

export function clearNotice(): void {
  byId("notices", HTMLElement).replaceChildren();
}
