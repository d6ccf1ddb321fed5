import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  becomes,
  cards,
  downloaded,
  drop,
  finished,
  listed,
  notice,
  press,
  reload,
  run,
  script,
  seedField,
  sharedLink,
  showPanel,
  texts,
  visit,
  write,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

const hashOf = (held: unknown) => `#v1.${gzipSync(JSON.stringify(held)).toString("base64url")}`;
const remarks = (page: Page) => texts(page, "#results .remark");

/** A teacher's link, whose library and list have names that its reader may have too. */
const TEACHERS_LINK =
  ADDRESS +
  hashOf({
    name: "odds.trick",
    source: 'use "lib.trick"\nlet cards = load "deck.txt" | mix\ncards',
    seed: "1",
    files: [
      { name: "lib.trick", bytes: "let mix = reverse" },
      { name: "deck.txt", bytes: "1 Sent\n1 Too" },
    ],
  });

mainJob("a link holds the script and the seed, and opening it keeps the draft", async (page) => {
  await run(page, "pack | shuffle # ♠é");
  const [link, shuffled] = [await sharedLink(page), await cards(page)];
  assert.match(link, /#v2\./u);
  await write(page, "# my draft");
  await visit(page, link);
  assert.deepEqual([await script(page), await cards(page)], ["pack | shuffle # ♠é", shuffled]);
  await write(page, "# the link, edited");
  assert.equal(await page.evaluate(() => location.href), ADDRESS);
  await reload(page);
  assert.equal(await script(page), "# the link, edited");
  await showPanel(page, "Files");
  await page.locator("#drafts .entry").last().click();
  assert.equal(await script(page), "# my draft");
});

scenario("a broken or oversized link gets a message, and leaves the draft", async (page) => {
  await write(page, "6 * 7");
  const good = { name: "a", source: "1", seed: "1" };
  const links: [string, RegExp][] = [
    [hashOf(good).slice(0, -6), /broken/u],
    ["#v1.%%%<img src=x onerror=alert(1)>", /broken/u],
    [hashOf(null), /broken/u],
    [hashOf({ ...good, seed: "-1" }), /broken/u],
    [hashOf({ ...good, files: [{ name: 1, bytes: "" }] }), /broken/u],
    ["#v3.abc", /later version/u],
    [hashOf({ ...good, source: " ".repeat(20_000_000) }), /holds more than/u],
    [`#v1.${"A".repeat(100_000)}`, /holds more than/u],
  ];
  for (const [hash, message] of links) {
    await visit(page, ADDRESS + hash);
    assert.match(await page.locator(".notice").innerText(), message, hash.slice(0, 40));
    assert.deepEqual([await script(page), await texts(page, ".value")], ["6 * 7", ["42"]]);
  }
});

mainJob("a link carries the files that its script reads, and they never mix with the friend's", async (page) => {
  await drop(page, [
    ["deck.txt", "1 Éowyn"],
    ["private.txt", "1 Secret"],
    ["n2.txt", "1 Two"],
    ["moves.trick", 'let extra = load "burn.txt" | take 1'],
  ]);
  await notice(page, /Opened moves/u);
  await press(page, "New");
  await run(page, 'use "moves.trick" # not private.txt\nload "decks/deck.txt" ++ load "n{1 + 1}.txt" ++ extra');
  const link = await sharedLink(page);
  await notice(page, /It holds the script, its seed, moves.trick, burn.txt, deck.txt and n2.txt\./u);

  await page.evaluate(() => localStorage.clear());
  await visit(page);
  await drop(page, [
    ["deck.txt", "1 Theirs"],
    ["burn.txt", "1 Theirs"],
  ]);
  await notice(page, /Added burn/u);
  await visit(page, link);
  await notice(page, /came with .*deck.txt.* in place of yours/u);
  assert.deepEqual(await cards(page), ["Éowyn", "Two", "Goblin Guide"]);
  await write(page, 'load "deck.txt"');
  await visit(page);
  assert.deepEqual(await cards(page), ["Éowyn"]);
  await showPanel(page, "Files");
  await page.locator("#attachments").getByRole("button", { name: "Remove deck.txt" }).click();
  await run(page, 'load "deck.txt"');
  assert.deepEqual([await cards(page), await listed(page, "bin")], [["Theirs"], ["deck.txt"]]);
});

scenario("a script that has not been run is shared with the files that it names, or would read", async (page) => {
  await drop(page, [
    ["deck.txt", "1 Mine"],
    ["1.txt", "1 One"],
    ["2.txt", "1 Two"],
    ["cards.xlsx", "not read here"],
    ["moves.trick", "let mine = load 'deck.txt'"],
  ]);
  await notice(page, /Opened moves/u);
  await press(page, "New");
  await write(page, 'use "moves.trick"\nmine ++ load "cards.xlsx#Deck"');
  await sharedLink(page);
  await notice(page, /its seed, moves.trick, cards.xlsx and deck.txt\./u);
  await run(page, 'let n = 1\nload "{n}.txt"');
  await write(page, 'let n = 2\nload "{n}.txt"');
  await sharedLink(page);
  await notice(page, /It holds the script, its seed and 2.txt\./u);
  await write(page, 'simulate 9_000_000_000 { choose 1..2 }\nload "{1}.txt"');
  await sharedLink(page);
  await notice(page, /and its seed\. If the script reads any other file, run it to its end/u);
});

scenario("a link's script keeps its files when it is saved and opened again, or is used", async (page) => {
  await drop(page, [["deck.txt", "1 Mine"]]);
  await notice(page, /Added deck/u);
  await visit(page, TEACHERS_LINK);
  const saved = await downloaded(page, "Save");
  await notice(page, /saved file has only the script/u);
  await press(page, "New");
  await drop(page, [["odds (1).trick", saved.text]]);
  await becomes(() => cards(page), ["Too", "Sent"]);
  assert.deepEqual(await remarks(page), [
    "Read the lib.trick that came with this script.",
    "Read the deck.txt that came with this script, not your own deck.txt.",
  ]);

  await press(page, "New");
  await run(page, 'use "odds.trick"\ncards');
  assert.deepEqual(await cards(page), ["Too", "Sent"]);
  assert.ok((await remarks(page)).includes("Read the deck.txt that came with odds.trick, not your own deck.txt."));

  // Here each script means its own list by the one name.
  await run(page, 'use "odds.trick"\nload "deck.txt"');
  const dispute = /could mean the deck.txt that came with odds.trick, or your own deck.txt/u;
  assert.match(await page.locator(".problem").innerText(), dispute);
  assert.deepEqual(await cards(page), []);
  await press(page, "Share");
  await notice(page, dispute);

  await run(page, 'load "deck.txt" ++ load "deck.txt"');
  assert.deepEqual([await cards(page), await remarks(page)], [["Mine", "Mine"], ["Read your own deck.txt."]]);
});

scenario("whatever is added while a link is open is the visitor's own", async (page) => {
  await visit(page, TEACHERS_LINK);
  await drop(page, [["deck.txt", "1 Mine"]]);
  await notice(page, /The open script came with its own deck.txt, and reads that/u);
  await showPanel(page, "Files");
  assert.deepEqual([await listed(page, "files"), await cards(page)], [["deck.txt"], ["Too", "Sent"]]);
  await press(page, "Read mine instead");
  await becomes(() => cards(page), ["Mine"]);
  await drop(page, [["lib.trick", 'load "deck.txt" ++ [Own]']]);
  await becomes(() => cards(page), ["Mine", "Own"]);
  assert.deepEqual(await listed(page, "drafts"), ["lib.trick", "odds.trick"]);
  await page.locator("#drafts .entry", { hasText: "odds" }).click();
  await becomes(() => cards(page), ["Mine"]);
  assert.equal((await remarks(page))[0], "Read the lib.trick that came with this script, not your own lib.trick.");
});

scenario("an edit to a link's list is kept with its script, though Back is pressed before Done", async (page) => {
  await write(page, "# my draft");
  await page.evaluate((link) => void (location.href = link), TEACHERS_LINK);
  await showPanel(page, "Files");
  await press(page, "Edit deck.txt");
  await page.getByRole("textbox", { name: "deck.txt" }).fill("1 Edited");
  await page.evaluate(() => history.back());
  await becomes(() => script(page), "# my draft");
  await press(page, "Done");
  await notice(page, /Changed the deck.txt that came with this script/u);
  await reload(page);
  await showPanel(page, "Files");
  assert.deepEqual([await cards(page), await listed(page, "drafts")], [["Edited"], ["odds.trick", "welcome.trick"]]);
});

scenario("if a file is too large for a link, both people are told, and no other is read for it", async (page) => {
  await drop(page, [["burn.txt", `1 Mine\n# ${randomBytes(70_000).toString("hex")}`]]);
  await notice(page, /Added burn/u);
  await write(page, 'load "burn.txt"');
  const link = await sharedLink(page);
  await notice(page, /no room for burn.txt: send that too/u);
  await visit(page, link);
  await notice(page, /no room for burn.txt. Ask for that/u);
  assert.match(
    await page.locator(".problem").innerText(),
    /burn.txt that came with this script was too large for its link/u,
  );
  await drop(page, [["burn.txt", "1 Sent"]]);
  await notice(page, /now has the burn.txt that its link had no room for/u);
  await press(page, /^Run/u);
  await becomes(() => cards(page), ["Sent"]);
});

scenario("an example reads its own list, though the visitor has one of that name", async (page) => {
  await drop(page, [["burn.txt", "1 Mine"]]);
  await press(page, "Show its cards");
  await becomes(() => cards(page), ["Mine"]);
  await showPanel(page, "Examples");
  await page.locator('[data-script="deck_list.trick"]').click();
  await page.getByText("Read the burn.txt that came with this script, not your own burn.txt.").waitFor();
  await finished(page);
  assert.match(await page.locator("#results").innerText(), /Mountain/u);
});

scenario("Share hands the clipboard its link during the click, as WebKit demands", async (page) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const writesDuringClick = await page.evaluate(`{
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    let writes = 0;
    navigator.clipboard.write = (items) => ((writes += 1), write(items));
    document.getElementById("share").click();
    writes;
  }`);
  await notice(page, /Link copied/u);
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  assert.deepEqual([writesDuringClick, await page.evaluate(() => navigator.clipboard.readText())], [1, link]);
  assert.match((await page.locator("head style").last().textContent()) ?? "", /-webkit-user-select:none/u);
});

mainJob("a seed that is typed is shared, and one that is kept survives a reload and Again", async (page) => {
  await run(page, "pack | shuffle");
  await seedField(page).fill("42");
  const link = await sharedLink(page);
  await press(page, /^Run/u);
  await finished(page);
  const expected = ["42", true, await cards(page)];
  const shown = async () => [
    await seedField(page).inputValue(),
    await page.getByLabel("Keep this seed").isChecked(),
    await cards(page),
  ];
  await reload(page);
  assert.deepEqual(await shown(), expected);
  await press(page, "Again");
  await finished(page);
  assert.deepEqual(await shown(), expected);
  await visit(page, link);
  assert.deepEqual(await shown(), expected);
  await seedField(page).fill("7");
  await reload(page);
  assert.equal(await seedField(page).inputValue(), "7");
});

mainJob("Back returns from a link or an example to the draft", async (page) => {
  await write(page, "# my draft");
  await page.evaluate((hash) => void (location.hash = hash), hashOf({ name: "a", source: "# link", seed: "1" }));
  await becomes(() => script(page), "# link");
  await page.evaluate(() => history.back());
  await becomes(() => script(page), "# my draft");
  await page.evaluate(() => history.forward());
  await becomes(() => script(page), "# link");
  await press(page, "New");
  await page.evaluate(() => history.go(-2));
  await becomes(() => script(page), "# my draft");
});
