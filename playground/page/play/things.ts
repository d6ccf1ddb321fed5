// What lies on the table in a game: the parts of `seen`, and the latest plays.

import { element } from "../dom.ts";
import { drawCard } from "../draw/card.ts";
import { CARDS_IN_ROW, spreadOut } from "../draw/decks.ts";
import { drawResult } from "../draw/result.ts";
import type { View } from "../engine/protocol.ts";
import { capitalised, grouped } from "../wording.ts";
import { type Happening, isNews } from "./game.ts";
import type { SeenPart, Thing } from "./turn.ts";

export function drawParts(parts: SeenPart[]): HTMLElement {
  return element("dl", { class: "parts" }, ...parts.map(drawPart));
}

function drawPart({ label, thing }: SeenPart): HTMLElement {
  const term = element("dt", {}, capitalised(label.replaceAll("_", " ")));
  return element("div", {}, term, element("dd", {}, drawThing(thing)));
}

export function drawThing(thing: Thing): HTMLElement {
  if (thing.kind === "words") return element("span", { class: "words" }, thing.text);
  return thing.kind === "parts" ? drawParts(thing.parts) : drawView(thing.view);
}

function drawView(view: View): HTMLElement {
  if (view.kind !== "piles" && view.kind !== "deck") return drawCard(view, false);
  const shown = view.kind === "piles" ? view.piles.length : view.cards.length;
  const inner =
    view.kind === "piles"
      ? view.piles.map(drawView)
      : [
          spreadOut(
            view.cards.map((card) => drawCard(card, false)),
            CARDS_IN_ROW,
          ),
        ];
  return element(
    "div",
    { class: "laid-out" },
    ...inner,
    shown < view.count ? `and ${grouped(view.count - shown)} more` : null,
  );
}

export function drawHappening(happening: Happening): HTMLElement {
  if (!isNews(happening)) return element("li", { class: "printout" }, drawResult(happening, null, false));
  const { player, thing, sentence } = happening;
  if (player === null && thing.kind !== "cards") return element("li", { class: "comment-made" }, sentence);
  return element("li", { class: "play-made" }, element("b", {}, player ?? "Shown"), drawThing(thing));
}
