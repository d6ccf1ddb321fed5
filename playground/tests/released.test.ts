// The files in released/ are what each release's page stored and shared, copied from a browser. They must never change.

import assert from "node:assert/strict";
import {
  ADDRESS,
  becomes,
  cards,
  listed,
  notice,
  press,
  readProjectFile,
  records,
  script,
  scriptName,
  seedField,
  showPanel,
  texts,
  visit,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

const release02 = JSON.parse(readProjectFile("playground/tests/released/0.2.json"));
const release03 = JSON.parse(readProjectFile("playground/tests/released/0.3.json"));

mainJob("the records of release 0.2 open whole", async (page) => {
  await page.evaluate((saved) => void Object.assign(localStorage, saved), release02.records);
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
  const changed = Object.entries(await records(page)).filter(([key, record]) => record !== release02.records[key]);
  assert.deepEqual(
    changed.map(([key]) => key),
    ["trick.script.yl3z94dzzpi"],
  );
  await showPanel(page, "Files");
  await page.locator("#drafts .entry", { hasText: "moves_2" }).click();
  assert.deepEqual([await script(page), await seedField(page).inputValue()], ["let mix = cut 1\n", "492020851"]);
});

mainJob("the links of release 0.2 open whole, and say whose files they read", async (page) => {
  await visit(page, ADDRESS + release02.links.plain);
  assert.deepEqual(
    [await scriptName(page), await script(page), await seedField(page).inputValue(), await texts(page, ".printed")],
    ["cut.trick", "# ♠é😀\n[AS KH 2D] | cut 1", "7", ["[KH, 2D, AS]"]],
  );
  await page.evaluate((saved) => void Object.assign(localStorage, saved), release02.records);
  await visit(page, ADDRESS + release02.links.withFiles);
  assert.deepEqual(
    [await scriptName(page), await cards(page)],
    ["my trick ♠_2.trick", ["Forêt", "Éowyn", "Lightning Bolt"]],
  );
  assert.ok((await texts(page, ".remark")).includes("Read your own deck.txt."));
});

scenario("the records, bin and links of release 0.3 open whole, with the files that came with them", async (page) => {
  await page.evaluate((saved) => void Object.assign(localStorage, saved), release03.records);
  await visit(page);
  const shown = async () => [await scriptName(page), await seedField(page).inputValue(), await cards(page)];
  assert.deepEqual(await shown(), ["shared.trick", "42", ["Forêt", "Sent", "Éowyn"]]);
  assert.deepEqual(await records(page), release03.records);
  await showPanel(page, "Files");
  assert.deepEqual(await listed(page, "bin"), ["deck.txt", "gone.trick"]);
  await press(page, "Restore gone.trick");
  await page.locator("#drafts .entry", { hasText: "gone" }).click();
  assert.equal(await script(page), "# removed ♠");
  await page.getByRole("button", { name: "Restore deck.txt" }).press("Enter");
  await page.locator("#files .entry", { hasText: "deck_2" }).click();
  await becomes(() => cards(page), ["Old"]);
  await page.locator("#drafts .entry", { hasText: "big" }).click();
  await page.locator(".problem", { hasText: "too large for its link" }).waitFor();

  const follow = (hash: string) => page.evaluate((link) => void (location.hash = link), hash);
  await follow(release03.links.plain);
  await becomes(shown, ["cut.trick", "7", ["king of hearts", "2 of diamonds", "ace of spades"]]);
  await follow(release03.links.withFiles);
  await becomes(shown, ["shared_2.trick", "42", ["Sent", "Éowyn"]]);
  await follow(release03.links.withoutRoom);
  await notice(page, /no room for big.txt/u);
});
