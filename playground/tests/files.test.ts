import assert from "node:assert/strict";
import {
  cards,
  chooseFile,
  downloaded,
  finished,
  notice,
  press,
  run,
  script,
  showPanel,
  visit,
  write,
} from "./playground.ts";
import { scenario } from "./scenario.ts";

scenario("a deck list can be dropped, chosen or pasted, and survives a reload", async (page) => {
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["AS KH"], "dropped.txt"));
    return transfer;
  });
  const before = await script(page);
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await notice(page, /Added dropped/u);
  assert.equal(await script(page), before);
  await showPanel(page, "Files");
  await chooseFile(page, "Choose a file", "chosen.txt", Buffer.from("\uFEFF1 Éowyn\r\n", "utf16le"));
  await notice(page, /Added chosen/u);
  await page.getByLabel("Paste a list").fill("2 Island");
  await press(page, "Add the list");
  await write(page, 'load "dropped.txt" ++ load "decks/chosen.txt" ++ load "deck.txt"');
  await visit(page);
  assert.deepEqual(await cards(page), ["ace of spades", "king of hearts", "Éowyn", "Island", "Island"]);
});

scenario("replacing or removing a file can be undone", async (page) => {
  await showPanel(page, "Files");
  for (const list of ["1 Old", "1 New"]) {
    await page.getByLabel("Paste a list").fill(list);
    await press(page, "Add the list");
  }
  await press(page, "Undo");
  await press(page, "Remove deck.txt");
  assert.equal(await page.locator("#files li").count(), 0);
  await press(page, "Undo");
  await page.locator("#files .entry").click();
  await finished(page);
  assert.deepEqual(await cards(page), ["Old"]);
});

scenario("a file that is missing, too large or no text gets a message", async (page) => {
  await run(page, 'load "absent.txt"');
  assert.match(await page.locator(".problem").innerText(), /no such file[^]*drop the file on this page/u);
  await chooseFile(page, "Open", "huge.txt", Buffer.alloc(2_000_001, "a"));
  await notice(page, /huge.txt is past the playground’s limit/u);
  await chooseFile(page, "Open", "picture.trick", Buffer.from([137, 80, 78, 71, 0, 0, 0]));
  await notice(page, /picture.trick/u);
  assert.equal(await script(page), 'load "absent.txt"');
});

scenario("scripts open and save as .trick, and can use one another", async (page) => {
  await chooseFile(page, "Open", "moves.trick", Buffer.from("\uFEFFlet mix = reverse\r\n# é\r\n"));
  await notice(page, /Opened moves.trick/u);
  assert.deepEqual(await downloaded(page, "Save"), { name: "moves.trick", text: "let mix = reverse\n# é\n" });
  await press(page, "New");
  await run(page, 'use "moves.trick"\n1..2 | mix');
  assert.deepEqual(await cards(page), ["2", "1"]);
});
