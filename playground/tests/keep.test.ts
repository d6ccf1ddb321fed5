import assert from "node:assert/strict";
import {
  becomes,
  cards,
  chooseFile,
  downloaded,
  drop,
  fillStorage,
  finished,
  listed,
  newTab,
  notice,
  paste,
  press,
  records,
  reload,
  rename,
  run,
  script,
  scriptName,
  seedField,
  sharedLink,
  showPanel,
  texts,
  visit,
  write,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

scenario("opening an example keeps the draft", async (page) => {
  await write(page, "# my draft");
  await showPanel(page, "Tutorial");
  await press(page, "Run example 1");
  assert.notEqual(await script(page), "# my draft");
  await press(page, /^Back to/u);
  assert.equal(await script(page), "# my draft");
});

scenario("what a later version saved is left alone", async (page) => {
  const record = JSON.stringify({ version: 2, id: "x", name: "a", source: "# later", seed: "1", touched: 1 });
  await page.evaluate((saved) => localStorage.setItem("trick.script.x", saved), record);
  await visit(page);
  await notice(page, /cannot read 1 saved item/u);
  await write(page, "# new");
  assert.equal(await page.evaluate(() => localStorage.getItem("trick.script.x")), record);
});

scenario("an edit asks the browser to keep the storage, and a run writes nothing", async (page) => {
  await page.evaluate("{ window.asked = 0; navigator.storage.persist = async () => Boolean(window.asked += 1); }");
  await write(page, "pack");
  await write(page, "pack | shuffle");
  assert.equal(await page.evaluate("asked"), 1);
  const before = await records(page);
  await press(page, /^Run/u);
  await finished(page);
  await press(page, "Again");
  await reload(page);
  assert.deepEqual(await records(page), before);
});

mainJob("a tab follows what another edits, renames or removes, and its Run undoes none of that", async (page) => {
  await write(page, "1 + 1");
  const other = await newTab(page);
  await write(other, "1 + 2");
  await rename(other, "sum");
  await page.bringToFront();
  await becomes(async () => [await script(page), await scriptName(page)], ["1 + 2", "sum.trick"]);
  await press(page, /^Run/u);
  await becomes(() => texts(page, ".value"), ["3"]);
  await other.bringToFront();
  await reload(other);
  assert.deepEqual([await script(other), await scriptName(other)], ["1 + 2", "sum.trick"]);

  await showPanel(other, "Files");
  await press(other, "Remove sum.trick");
  await page.bringToFront();
  await notice(page, /sum.trick was open here, and has been moved to the bin/u);
  await press(page, /^Run/u);
  await reload(page);
  await showPanel(page, "Files");
  assert.deepEqual([await listed(page, "drafts"), await listed(page, "bin")], [[], ["sum.trick"]]);
});

mainJob("a reload brings back the tab's own script", async (page) => {
  await write(page, "# first");
  const other = await newTab(page);
  await press(other, "New");
  await write(other, "# second");
  await page.bringToFront();
  await reload(page);
  await write(page, `${await script(page)}, edited`);
  await other.bringToFront();
  await reload(other);
  assert.deepEqual([await script(page), await script(other)], ["# first, edited", "# second"]);
});

scenario("a change that a sleeping tab never heard of goes to the bin", async (page) => {
  await write(page, "# shared");
  // A tab gets no event for its own writes.
  await page.evaluate(() => {
    const [[key, record]] = Object.entries(localStorage);
    localStorage.setItem(key, record.replace("# shared", "# theirs"));
  });
  await write(page, "# ours");
  await notice(page, /Its version is in the bin/u);
  await showPanel(page, "Files");
  await press(page, "Restore welcome.trick");
  await page.locator("#drafts .entry", { hasText: "welcome_2" }).click();
  assert.equal(await script(page), "# theirs");
});

scenario("of two tabs that write a script at once, the one that loses puts its version in the bin", async (page) => {
  await write(page, "# shared");
  const other = await newTab(page);
  const [[key, record]] = Object.entries(await records(page));
  await write(other, "# seen");
  await becomes(() => script(page), "# seen");
  await write(page, "# ours");
  await becomes(() => script(other), "# ours");
  assert.deepEqual(Object.keys(await records(page)), [key]);

  // What the other tab writes if it has not yet been shown either change.
  const theirs = JSON.stringify({
    ...JSON.parse(record),
    source: "# theirs",
    revision: JSON.parse(record).revision + 1,
  });
  await other.evaluate(([at, written]) => localStorage.setItem(at, written), [key, theirs]);
  await notice(page, /This tab’s version is in the bin/u);
  await showPanel(page, "Files");
  assert.equal(await script(page), "# theirs");
  await press(page, "Restore welcome.trick");
  await page.locator("#drafts .entry", { hasText: "welcome_2" }).click();
  assert.equal(await script(page), "# ours");
});

scenario("a double click on Remove takes one script, which Undo or the bin brings back", async (page) => {
  await showPanel(page, "Files");
  for (const source of ["# a", "# b", "# c"]) {
    await press(page, "New");
    await write(page, source);
  }
  // With a notice there already, the next row comes to lie just where the first was.
  await sharedLink(page);
  await page.getByRole("button", { name: "Remove untitled_3.trick" }).dblclick();
  assert.deepEqual(await listed(page, "drafts"), ["untitled.trick", "untitled_2.trick"]);
  await press(page, "Undo");
  assert.deepEqual([await script(page), await listed(page, "bin")], ["# c", []]);
  await press(page, "Remove untitled_2.trick");
  await page.evaluate(() => history.go(-2));
  await notice(page, /untitled_2.trick was open here, and has been moved to the bin/u);
  await press(page, "Restore");
  assert.equal(await script(page), "# b");
  await press(page, "Remove untitled.trick");
  await reload(page);
  await showPanel(page, "Files");
  await press(page, "Restore untitled.trick");
  await page.locator("#drafts .entry", { hasText: "untitled.trick" }).click();
  assert.equal(await script(page), "# a");
});

scenario("no two scripts get one name, so `use` always finds the same", async (page) => {
  for (const move of ["reverse", "cut 1", "reverse"]) {
    await chooseFile(page, "Open", "moves.trick", Buffer.from(`let mix = ${move}`));
    if (move === "cut 1") await press(page, "Keep both");
    await becomes(() => script(page), `let mix = ${move}`);
  }
  await visit(page, await sharedLink(page));
  await write(page, "let mix = cut 2");
  await press(page, "New");
  await rename(page, "moves");
  await notice(page, /You already have moves.trick, so this is moves_4.trick/u);
  await run(page, 'use "moves.trick"\n1..3 | mix');
  await showPanel(page, "Files");
  assert.deepEqual(await listed(page, "drafts"), ["moves.trick", "moves_2.trick", "moves_3.trick", "moves_4.trick"]);
  assert.deepEqual(await cards(page), ["3", "2", "1"]);
});

mainJob("when storage is full each loss is told, until room is made", async (page) => {
  await showPanel(page, "Files");
  await paste(page, "1 Old\n".repeat(500), "old.txt");
  await fillStorage(page);
  await write(page, "# my draft");
  await notice(page, /storage is full.* welcome.trick will not survive/u);
  await press(page, "New");
  await paste(page, "1 New");
  await notice(page, /welcome.trick and deck.txt will not survive/u);
  assert.equal(await page.getByText("Not kept: the storage is full").count(), 2);

  await press(page, "Remove old.txt");
  await press(page, "Empty the bin");
  await press(page, "Delete");
  await becomes(() => texts(page, ".notice"), []);
  await visit(page);
  await showPanel(page, "Files");
  assert.deepEqual([await script(page), await listed(page, "files")], ["# my draft", ["deck.txt"]]);
});

scenario("work that a full store refused is not lost to another tab's change, nor undoes it", async (page) => {
  await write(page, "# shared");
  const other = await newTab(page);
  await fillStorage(page);
  await write(page, "# ours, which is too long to be stored");
  await notice(page, /storage is full/u);
  await write(other, "# less");
  await becomes(() => script(page), "# less");
  await other.evaluate(() => localStorage.removeItem("filler"));
  await showPanel(other, "Files");
  await becomes(() => listed(other, "bin"), ["welcome.trick"]);
  assert.equal(await script(other), "# less");
  await page.locator(".notice.grave").waitFor({ state: "detached" });
});

scenario("a notice goes when it stops being true", async (page) => {
  await sharedLink(page);
  await write(page, "# no longer what the link holds");
  assert.deepEqual(await texts(page, ".notice"), []);
  await seedField(page).fill("x");
  await press(page, "Share");
  await notice(page, /A seed is a whole number/u);
  await seedField(page).fill("5");
  assert.deepEqual(await texts(page, ".notice"), []);
  await drop(page, [["deck.txt", "1 Island"]]);
  await notice(page, /Added deck.txt/u);
  const other = await newTab(page);
  await showPanel(other, "Files");
  await press(other, "Remove deck.txt");
  await becomes(() => texts(page, ".notice"), []);
});

mainJob("everything can be downloaded, and brought back beside whatever is there by then", async (page) => {
  await drop(page, [
    ["deck.txt", "1 Éowyn"],
    ["gone.txt", "1 Gone"],
    ["lib.trick", 'let mine = load "deck.txt"'],
    ["main.trick", 'use "lib.trick" # ♠😀\nmine'],
  ]);
  await showPanel(page, "Files");
  await press(page, "Remove gone.txt");
  const backup = await downloaded(page, "Download everything");
  assert.match(backup.name, /^trick-backup-\d{4}-\d\d-\d\d\.json$/u);
  await notice(page, /has 2 scripts, 1 deck list and 1 file in the bin\./u);

  await page.evaluate(() => localStorage.clear());
  await visit(page);
  await drop(page, [
    ["deck.txt", "1 Later"],
    ["main.trick", 'load "deck.txt"'],
  ]);
  await notice(page, /Opened main/u);
  const before = await records(page);
  await drop(page, [[backup.name, backup.text]]);
  await notice(page, /Brought back 2 scripts, 1 deck list and 1 file in the bin\..* deck_2.txt and main_2.trick\./u);
  const after = await records(page);
  assert.deepEqual({ ...after, ...before }, after);
  await showPanel(page, "Files");
  assert.deepEqual([await cards(page), await listed(page, "bin")], [["Later"], ["gone.txt"]]);
  await page.locator("#drafts .entry", { hasText: "main_2" }).click();
  await becomes(() => cards(page), ["Éowyn"]);
  assert.equal(await script(page), 'use "lib.trick" # ♠😀\nmine');

  await drop(page, [[backup.name, backup.text]]);
  await notice(page, /nothing in .* that is not here/u);
  assert.deepEqual(await records(page), after);
});

scenario("a backup comes back however it was saved again, and any other file gets a message", async (page) => {
  await showPanel(page, "Files");
  await press(page, "Download everything");
  await notice(page, /no scripts or deck lists yet/u);
  const good = { name: "deck.txt", base64: btoa("1 Kept") };
  const backup = { format: "trick playground backup", version: 1, scripts: [], lists: [good], bin: [] };
  const text = JSON.stringify(backup, null, 2);
  const bring = async (contents: string | Buffer, message: RegExp) => {
    await chooseFile(page, "Bring it back", "saved.json", Buffer.from(contents));
    await notice(page, message);
  };
  await bring(text.slice(0, -9), /saved.json is damaged: it may have been cut short/u);
  await bring('["Mage", "Rogue"]', /saved.json is not a backup/u);
  await bring(JSON.stringify({ ...backup, version: 2 }), /needs a later version/u);
  await bring(Buffer.from([137, 80, 78, 71, 0, 0, 0]), /saved.json is not a backup/u);
  assert.deepEqual(await records(page), {});

  await bring(Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"), /Brought back 1 deck list\./u);
  const lists = [{ name: "torn.txt", base64: "MSBLZXB…" }, null, { ...good, name: "whole.txt" }];
  await bring(JSON.stringify({ ...backup, lists }), /1 deck list\. 2 items in it could not be read/u);
  assert.deepEqual(await listed(page, "files"), ["deck.txt", "whole.txt"]);

  // A list that is JSON is still a list.
  await drop(page, [["cards.json", '["Mage", "Rogue"]']]);
  await notice(page, /Added cards.json/u);
});
