// The files in released/ are what each release's page stored and shared, copied from a browser. They must never change.

import assert from "node:assert/strict";
import {
  ADDRESS,
  cards,
  notice,
  readProjectFile,
  records,
  script,
  scriptName,
  seedField,
  showPanel,
  texts,
  visit,
} from "./playground.ts";
import { mainJob } from "./scenario.ts";

const released = JSON.parse(readProjectFile("playground/tests/released/0.2.json"));

mainJob("the records of release 0.2 open whole", async (page) => {
  await page.evaluate((saved) => void Object.assign(localStorage, saved), released.records);
  await visit(page);
  assert.deepEqual(
    [await scriptName(page), await script(page), await seedField(page).inputValue(), await cards(page)],
    [
      "my trick ♠.trick",
      'use "moves.trick" # é😀\nload "deck.txt" ++ load "wide.txt" | unique | mix',
      "18446744073709551615",
      ["Forêt", "Éowyn", "Lightning Bolt"],
    ],
  );
  // Two of its scripts had one name. The one that `use` did not find gets another, and nothing else is written.
  await notice(page, /you now also have moves_2.trick/u);
  const changed = Object.entries(await records(page)).filter(([key, record]) => record !== released.records[key]);
  assert.deepEqual(
    changed.map(([key]) => key),
    ["trick.script.yl3z94dzzpi"],
  );
  await showPanel(page, "Files");
  await page.locator("#drafts .entry", { hasText: "moves_2" }).click();
  assert.deepEqual([await script(page), await seedField(page).inputValue()], ["let mix = cut 1\n", "492020851"]);
});

mainJob("the links of release 0.2 open whole, and say which files did not come with them", async (page) => {
  await visit(page, ADDRESS + released.links.plain);
  assert.deepEqual(
    [await scriptName(page), await script(page), await seedField(page).inputValue(), await texts(page, ".printed")],
    ["cut.trick", "# ♠é😀\n[AS KH 2D] | cut 1", "7", ["[KH, 2D, AS]"]],
  );
  await page.evaluate((saved) => void Object.assign(localStorage, saved), released.records);
  await visit(page, ADDRESS + released.links.withFiles);
  assert.deepEqual(
    [await scriptName(page), await cards(page)],
    ["my trick ♠_2.trick", ["Forêt", "Éowyn", "Lightning Bolt"]],
  );
  assert.ok((await texts(page, ".remark")).includes("deck.txt did not come with the link, so this reads your own."));
});
