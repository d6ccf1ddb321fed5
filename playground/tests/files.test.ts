import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  becomes,
  cards,
  chooseFile,
  downloaded,
  drop,
  finished,
  isDimmed,
  listed,
  notice,
  paste,
  press,
  run,
  script,
  showPanel,
  texts,
  visit,
  write,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

mainJob("a deck list can be dropped, chosen or pasted, and survives a reload", async (page) => {
  const before = await script(page);
  await drop(page, [["dropped.txt", "AS KH"]]);
  await notice(page, /Added dropped/u);
  assert.equal(await script(page), before);
  await showPanel(page, "Files");
  await chooseFile(page, "Choose a file", "chosen.txt", Buffer.from("\uFEFF1 Éowyn\r\n", "utf16le"));
  await notice(page, /Added chosen/u);
  await paste(page, "2 Island");
  await write(page, 'load "dropped.txt" ++ load "decks/chosen.txt" ++ load "deck.txt"');
  await visit(page);
  assert.deepEqual(await cards(page), ["ace of spades", "king of hearts", "Éowyn", "Island", "Island"]);
});

scenario("a second list of one name destroys nothing, whether it is pasted or dropped", async (page) => {
  await showPanel(page, "Files");
  await paste(page, "1 First", "deck_60.txt");
  await notice(page, /Added deck_60.txt/u);
  await paste(page, "1 Second", "deck_60.txt");
  await press(page, "Cancel");
  assert.equal(await page.getByLabel("Paste a list").inputValue(), "1 Second");
  await press(page, "Add the list");
  await press(page, "Keep both");
  await notice(page, /Added deck_60.txt as deck_60_2.txt/u);
  await drop(page, [
    ["deck_60.txt", "1 Second"],
    ["deck_60.txt", "1 Third"],
    ["deck_60.txt", "1 Fourth"],
  ]);
  await press(page, "Keep both");
  await notice(page, /as deck_60_4.txt/u);
  await paste(page, "1 First", "deck.txt");
  await notice(page, /Added deck.txt\./u);
  await run(
    page,
    'load "deck.txt" ++ load "deck_60.txt" ++ load "deck_60_2.txt" ++ load "deck_60_3.txt" ++ load "deck_60_4.txt"',
  );
  assert.deepEqual(await cards(page), ["First", "First", "Second", "Third", "Fourth"]);
});

scenario("a newer script reads the library and list that arrive with it, whichever answer is given", async (page) => {
  const dropVersion = (version: string) =>
    drop(page, [
      ["main.trick", `use "lib.trick"\n[Main${version}] ++ extra ++ load "deck.txt"`],
      ["lib.trick", `let extra = [Lib${version}]`],
      ["deck.txt", `1 Deck${version}`],
    ]);
  await dropVersion("a");
  await becomes(() => cards(page), ["Maina", "Liba", "Decka"]);
  await dropVersion("b");
  await page
    .getByRole("dialog", { name: "You already have a different main.trick, lib.trick and deck.txt." })
    .waitFor();
  await press(page, "Replace");
  await becomes(() => cards(page), ["Mainb", "Libb", "Deckb"]);
  await showPanel(page, "Files");
  assert.deepEqual(await listed(page, "bin"), ["deck.txt", "lib.trick", "main.trick"]);
  await dropVersion("c");
  await press(page, "Keep both");
  await becomes(() => cards(page), ["Mainc", "Libc", "Deckc"]);
  await page.locator("#drafts .entry", { hasText: "main.trick" }).click();
  await becomes(() => cards(page), ["Mainb", "Libb", "Deckb"]);
});

scenario("a deck list that is pasted into the script can be kept as a file", async (page) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("Deck\r\n1 Fire and Ice (MH2) 290\r\n2 Island\r\n"));
  await write(page, "#");
  await page.keyboard.press("Control+A");
  await page.keyboard.press("Control+V");
  await page.keyboard.press("Control+Enter");
  await press(page, "Keep it as a file");
  await becomes(() => cards(page), ["Fire and Ice", "Island", "Island"]);
  assert.match(await script(page), /^let cards = load "deck.txt"\n/u);
  await page.locator(".cm-content").press("Control+Z");
  assert.match(await script(page), /^Deck\n1 Fire/u);

  await write(page, "let mine = ");
  await page.keyboard.insertText("name,count\nMage,2");
  await press(page, "Keep it as a file");
  assert.equal(await script(page), 'let mine = load "deck_2.txt"');

  // `load` would take these lines for the names of two cards.
  await write(page, "let x = y\npack | shufle");
  await page.locator(".cm-lintRange").first().waitFor();
  assert.deepEqual(await texts(page, ".notice"), []);
});

scenario("replacing or removing a list can be undone", async (page) => {
  await showPanel(page, "Files");
  await paste(page, "1 Old");
  await notice(page, /Added deck.txt/u);
  await paste(page, "1 New", "deck.txt");
  await press(page, "Replace");
  await notice(page, /Replaced deck.txt/u);
  assert.deepEqual([await listed(page, "files"), await listed(page, "bin")], [["deck.txt"], ["deck.txt"]]);
  await press(page, "Undo");
  await press(page, "Remove deck.txt");
  assert.equal(await page.locator("#files li").count(), 0);
  await press(page, "Undo");
  await page.locator("#files .entry").click();
  await finished(page);
  assert.deepEqual(await cards(page), ["Old"]);
});

scenario("a pasted list can be read, edited and downloaded, and results that read it are dimmed", async (page) => {
  await showPanel(page, "Files");
  await paste(page, "1 Éowyn");
  await run(page, 'load "deck.txt"');
  await paste(page, "1 Unread");
  assert.equal(await isDimmed(page, ".felt"), false);
  await press(page, "Edit deck.txt");
  const text = page.getByRole("textbox", { name: "deck.txt" });
  assert.equal(await text.inputValue(), "1 Éowyn");
  await text.fill("2 Éowyn");
  await page.keyboard.press("Escape");
  await notice(page, /Changed deck.txt/u);
  assert.equal(await isDimmed(page, ".felt"), true);
  await press(page, "Empty the bin");
  await press(page, "Delete");
  assert.deepEqual(await downloaded(page, "Download deck.txt"), { name: "deck.txt", text: "2 Éowyn" });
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

scenario("a workbook can be chosen and loaded, but not edited as text", async (page) => {
  await showPanel(page, "Files");
  for (const name of ["card-sheet-2.xlsx", "card-sheet-2.ods", "password.xlsx"]) {
    await chooseFile(page, "Choose a file", name, readFileSync(`../tests/decks/${name}`));
    await notice(page, new RegExp(`Added ${name}`, "u"));
  }
  await paste(page, "1 Island");
  const edits = page.locator("#files").getByRole("button", { name: /^Edit/u });
  assert.deepEqual([await edits.count(), await edits.getAttribute("aria-label")], [1, "Edit deck.txt"]);
  await run(page, 'take 1 (load "card-sheet-2.xlsx") ++ [bottom (load "card-sheet-2.ods")]');
  assert.deepEqual(await cards(page), ["Orla, the Patient", "Gull"]);
  await run(page, 'load "password.xlsx"');
  assert.match(await page.locator(".problem").innerText(), /has a password/u);
});
