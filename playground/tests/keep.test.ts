import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import {
  ADDRESS,
  cards,
  finished,
  notice,
  press,
  run,
  script,
  sharedLink,
  showPanel,
  texts,
  visit,
  write,
} from "./playground.ts";
import { scenario } from "./scenario.ts";

const hashOf = (held: unknown) => `#v1.${gzipSync(JSON.stringify(held)).toString("base64url")}`;

scenario("a link holds the script and the seed, and opening it keeps the draft", async (page) => {
  await run(page, "pack | shuffle # ♠é");
  const [link, shuffled] = [await sharedLink(page), await cards(page)];
  await write(page, "# my draft");
  await visit(page, link);
  assert.deepEqual([await script(page), await cards(page)], ["pack | shuffle # ♠é", shuffled]);
  await write(page, "# the link, edited");
  await page.waitForURL(ADDRESS);
  await page.reload();
  await finished(page);
  assert.equal(await script(page), "# the link, edited");
  await showPanel(page, "Files");
  await page.locator("#drafts .entry").last().click();
  assert.equal(await script(page), "# my draft");
});

scenario("a link made by the first version of the page still opens", async (page) => {
  await page.goto(ADDRESS + hashOf({ name: "old.trick", source: "1 + 2", seed: "7" }));
  await page.locator(".value", { hasText: "3" }).waitFor();
  assert.equal(await page.getByLabel("Seed", { exact: true }).inputValue(), "7");
});

scenario("opening an example keeps the draft", async (page) => {
  await write(page, "# my draft");
  await showPanel(page, "Tutorial");
  await press(page, "Run example 1");
  assert.notEqual(await script(page), "# my draft");
  await press(page, /^Back to/u);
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
    ["#v2.abc", /later version/u],
    [hashOf({ ...good, source: " ".repeat(20_000_000) }), /holds more than/u],
    [`#v1.${"A".repeat(100_000)}`, /holds more than/u],
  ];
  for (const [hash, message] of links) {
    await visit(page, ADDRESS + hash);
    assert.match(await page.locator(".notice").innerText(), message, hash.slice(0, 40));
    assert.deepEqual([await script(page), await texts(page, ".value")], ["6 * 7", ["42"]]);
  }
});

scenario("two tabs that edit one draft keep both versions", async (page) => {
  await write(page, "# shared");
  const other = await page.context().newPage();
  await visit(other);
  await write(other, "# theirs");
  await page.waitForFunction(() => Object.values(localStorage).join().includes("theirs"));
  await write(page, "# ours");
  const kept = await page.evaluate(() => Object.values(localStorage).map((record) => JSON.parse(record).source));
  assert.deepEqual(kept.toSorted(), ["# ours", "# theirs"]);
});

scenario("what a later version saved is left alone", async (page) => {
  const record = JSON.stringify({ version: 2, id: "x", name: "a", source: "# later", seed: "1", touched: 1 });
  await page.evaluate((saved) => localStorage.setItem("trick.script.x", saved), record);
  await visit(page);
  await notice(page, /cannot read 1 saved item/u);
  await write(page, "# new");
  assert.equal(await page.evaluate(() => localStorage.getItem("trick.script.x")), record);
});

scenario("when storage is full, the page says so and still holds the draft", async (page) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await write(page, "# my draft");
  await notice(page, /storage is full/u);
  await press(page, "New");
  await press(page, /^Back to/u);
  assert.equal(await script(page), "# my draft");
});
