// The scripts in scripts/. Each one's topic, title and blurb come from the script itself, so a new one just appears.

import { bundled } from "../bundled.ts";
import { fromBase64 } from "../bytes.ts";
import { button, byId, element } from "../dom.ts";
import { drawSentence } from "../draw/text.ts";
import { ask, openingComment } from "../engine/language.ts";
import { capitalised } from "../wording.ts";

const TO_PLAY = "Games to play";
const TRICKS = "Tricks and proofs";
const ODDS = "Odds";
const GAMES = "Games and the best play";
const LISTS = "Deck lists";
const MOVES = "Moves and the language";

export function drawGallery(open: (name: string, source: string) => void): void {
  const examples = bundled.files
    .filter(({ name }) => name.endsWith(".trick"))
    .map(({ name, base64 }) => {
      const source = new TextDecoder().decode(fromBase64(base64)).replaceAll("\r\n", "\n");
      return { name, source, topic: topicOf(source) };
    });
  const drawEntry = (name: string, source: string): HTMLElement => {
    const title = element("b", {}, capitalised(name.replace(/\.trick$/u, "").replaceAll("_", " ")));
    const label = element("span", {}, title, element("span", {}, ...drawSentence(blurbOf(source))));
    return element(
      "li",
      {},
      button(label, () => open(name, source), { class: "entry", "data-script": name }),
    );
  };
  const sections = [TO_PLAY, TRICKS, ODDS, GAMES, LISTS, MOVES].flatMap((topic) => {
    const entries = examples
      .filter((example) => example.topic === topic)
      .map(({ name, source }) => drawEntry(name, source));
    return entries.length > 0 ? [element("h2", {}, topic), element("ul", { class: "gallery" }, ...entries)] : [];
  });
  byId("examples-panel", HTMLElement).replaceChildren(...sections);
}

function topicOf(source: string): string {
  const pieces = ask({ kind: "highlight", source }).filter(([, , className]) => className !== "literal");
  const words = new Set(pieces.map(([from, to]) => source.slice(from, to)));
  if (words.has("human")) return TO_PLAY;
  if (words.has("prove") || words.has("example")) return TRICKS;
  if (words.has("decide") || words.has("ask")) return GAMES;
  if (words.has("load")) return LISTS;
  return words.has("odds") || words.has("simulate") ? ODDS : MOVES;
}

/** The first sentences of the opening comment. */
function blurbOf(source: string): string {
  const ENOUGH = 60;
  const sentences = openingComment(source).split(/(?<=[.?!] )/u);
  return sentences.reduce((blurb, sentence) => (blurb.length < ENOUGH ? blurb + sentence : blurb), "").trim();
}
