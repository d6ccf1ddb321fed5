import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { cards, downloaded, press, run, seedField, texts } from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

/** The lines and the results, from the top of the page down. Overlapping ones fail. */
async function fromTopToBottom(page: Page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const boxes = await page.locator(".cm-line, .value").evaluateAll((all) =>
    all.map((part) => ({
      text: part.textContent,
      top: part.getBoundingClientRect().top,
      bottom: part.getBoundingClientRect().bottom,
    })),
  );
  boxes.sort((one, other) => one.top - other.top);
  boxes.slice(1).forEach((box, index) => assert.ok(box.top >= boxes[index].bottom - 1, `${box.text} overlaps`));
  return boxes.map(({ text }) => text);
}

mainJob("each result is under its line, and stays there through edits", async (page) => {
  await run(page, "1 + 1; 1 / 3\nlet n = 5\nn *\n  2");
  assert.deepEqual(await fromTopToBottom(page), ["1 + 1; 1 / 3", "2", "1/3 ≈ 0.3333", "let n = 5", "n *", "  2", "10"]);
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("Shift+End");
  await page.keyboard.type("# a\n# b");
  assert.deepEqual(await fromTopToBottom(page), ["# a", "# b", "let n = 5", "n *", "  2", "10"]);
});

scenario("cards are drawn with their facing, piles as piles, and names and numbers as cards", async (page) => {
  await run(page, '[^AS 10H Joker]\n["Ice Storm"]\n[8, 7]\n1..6 | deal_piles 3');
  assert.deepEqual((await cards(page)).slice(0, 5), [
    "ace of spades, face up",
    "10 of hearts, face down",
    "joker, face down",
    "Ice Storm",
    "8",
  ]);
  assert.equal(await page.locator("#results .piles .deck").count(), 3);
  assert.deepEqual(await cards(page, "#results .piles .deck:nth-child(2)"), ["5", "2"]);
});

scenario("printed columns line up", async (page) => {
  await run(page, 'print "11   W W W"\nprint "12   i i i"');
  const [wide, narrow] = await page.locator("#results .value").evaluateAll((lines) =>
    lines.map((line) => {
      const range = document.createRange();
      range.selectNodeContents(line);
      return Math.round(range.getBoundingClientRect().width);
    }),
  );
  assert.ok(wide > 0 && wide === narrow, `${wide} and ${narrow}`);
});

scenario("odds are a chart, with at least, at most and the mean", async (page) => {
  await run(page, "odds { choose [1, 2, 2, 5] }");
  const rows = async () =>
    (await page.locator(".chart tbody tr").allInnerTexts()).map((row) => row.trim().replaceAll(/\s+/gu, " "));
  assert.deepEqual(await rows(), ["1 1/4 25.00%", "2 1/2 50.00%", "5 1/4 25.00%"]);
  const [short, long] = await page
    .locator(".bar")
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  assert.equal(Math.round(long / short), 2);
  await press(page, "At least");
  assert.deepEqual(await rows(), ["≥ 1 1 100.00%", "≥ 2 3/4 75.00%", "≥ 5 1/4 25.00%"]);
  await press(page, "At most");
  assert.deepEqual(await rows(), ["≤ 1 1/4 25.00%", "≤ 2 3/4 75.00%", "≤ 5 1 100.00%"]);
  assert.deepEqual(await texts(page, ".mean"), ["Mean 5/2 = 2.5"]);
  assert.equal(
    (await downloaded(page, "Download CSV")).text,
    "\uFEFFat most,chance,exactly\n1,0.25,1 / 4\n2,0.75,3 / 4\n5,1,1\n",
  );
  await press(page, "Exactly");
  assert.equal(
    (await downloaded(page, "Download CSV")).text,
    "\uFEFFoutcome,chance,exactly\n1,0.25,1 / 4\n2,0.5,1 / 2\n5,0.25,1 / 4\n",
  );
});

scenario("an estimate shows its margin once, however it is read", async (page) => {
  await run(
    page,
    "simulate 10 { choose [1] }\nsimulate 10 { choose [1] } | chart\nsimulate 10 { choose [1] } | chance 1",
  );
  const margins = (await texts(page, "#results > li")).map((text) => text.match(/±\d+/gu));
  assert.deepEqual(margins, [["±28"], ["±28"], ["±31"]]);
});

scenario("a table downloads as CSV, in which a text stays a text", async (page) => {
  await run(page, '[[name: "=A1,é", share: 1/4], [name: Bo, share: 2]]');
  assert.deepEqual(await texts(page, ".table :is(th, td)"), ["name", "share", "=A1,é", "1/4 = 0.25", "Bo", "2"]);
  assert.equal((await downloaded(page, "Download CSV")).text, `\uFEFFname,share\n"'=A1,é",0.25\nBo,2\n`);
});

scenario("results can be seen as the command prints them", async (page) => {
  await run(page, "[AS KH]");
  assert.doesNotMatch(await page.locator("#results").innerText(), /\[AS, KH\]/u);
  await page.getByLabel("Results as text").check();
  assert.match(await page.locator("#results").innerText(), /\[AS, KH\]/u);
  assert.equal(await page.locator("#results .card:visible").count(), 0);
});

scenario("a plot has a bar for each series, and a negative one goes to the left", async (page) => {
  await run(page, "plot [20: [play: 1/2, draw: -2]]");
  assert.deepEqual(await texts(page, ".chart :is(th, .series, .percent)"), ["20", "play", "0.5", "20", "draw", "-2.0"]);
  const [above, below] = await page
    .locator(".bar")
    .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()));
  assert.deepEqual([Math.abs(above.left - below.right) < 1, Math.round(below.width / above.width)], [true, 4]);
  assert.equal((await downloaded(page, "Download CSV")).text, "\uFEFFlabel,series,number\n20,play,0.5\n20,draw,-2\n");
});

scenario("far down a long script, results are still under their lines", async (page) => {
  await run(
    page,
    Array.from({ length: 200 }, (_, index) => `${index} + 1000 # ${"long ".repeat(index % 30)}`).join("\n"),
  );
  await page.locator("#scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
  await page.locator(".cm-line", { hasText: /^100 \+/u }).waitFor();
  const order = await fromTopToBottom(page);
  const line = order.findIndex((text) => text.startsWith("100 +"));
  assert.deepEqual([order[line - 1], order[line + 1]], ["1099", "1100"]);
});

scenario("At least has its own margin, and no remark about rows that it shows", async (page) => {
  await seedField(page).fill("1");
  await run(page, "simulate 1000 { choose 1..99 }");
  assert.match((await texts(page, "#results .remark")).join(), /^Not shown: 79 more.*±1\.\d points/u);
  for (const reading of ["At least", "At most"]) {
    await press(page, reading);
    assert.equal(await page.locator(".chart tbody tr").count(), 99);
    assert.deepEqual(await texts(page, "#results .remark"), [
      "An estimate from 1,000 trials: each percentage is within ±3.1 points, at 95% confidence.",
    ]);
  }
});

scenario("a map whose rows are maps has columns, on the page and in its CSV", async (page) => {
  await run(page, "[20: [play: 1/3, draw: 1], 24: [draw: 2]]");
  assert.deepEqual(await texts(page, ".table :is(th, td)"), [
    "",
    "play",
    "draw",
    "20",
    "1/3 ≈ 0.3333",
    "1",
    "24",
    "",
    "2",
  ]);
  assert.equal((await downloaded(page, "Download CSV")).text, "\uFEFF,play,draw\n20,0.333333333333333,1\n24,,2\n");
});

scenario("counts are not cards, odds from a function are a chart, and `csv` has Download", async (page) => {
  await run(
    page,
    "pack | counts suits\nlet die n = odds { choose 1..n }\n[die 2] | top\n[1: Reroll, 2: [Keep, Reroll]]",
  );
  assert.deepEqual(await page.locator(".result").evaluateAll((all) => all.map((result) => result.dataset.kind)), [
    "value",
    "chart",
    "table",
  ]);
  await run(page, 'csv [["Jace, Mage", 1/2], [Bo, 2]]');
  assert.equal((await downloaded(page, "Download CSV")).text, '\uFEFF"Jace, Mage",0.5\nBo,2\n');
});

mainJob("a map from pairs to a few options is a coloured grid", async (page) => {
  await run(page, "[[17, 10]: Stand, [16, 10]: Hit, [16, 6]: Stand, [17, 6]: [Split, Stand], [9, 6]: Hit]");
  const rows = await page
    .locator(".grid tr")
    .evaluateAll((all) => all.map((row) => Array.from(row.children, (cell) => cell.textContent)));
  assert.deepEqual(rows, [
    ["", "6", "10"],
    ["9", "H", ""],
    ["16", "St", "H"],
    ["17", "SpSt", "St"],
  ]);
  const painted = await page
    .locator(".swatch")
    .evaluateAll((all) => all.map((swatch) => [swatch.textContent, getComputedStyle(swatch).backgroundColor]));
  assert.deepEqual([new Set(painted.map(String)).size, new Set(painted.map(([, colour]) => colour)).size], [3, 3]);
  assert.equal(await page.getByRole("img", { name: "Split or Stand" }).count(), 1);
});
