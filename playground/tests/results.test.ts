import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
  cards,
  downloaded,
  finished,
  PHONE,
  press,
  readProjectFile,
  rename,
  run,
  seedField,
  texts,
} from "./playground.ts";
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
    "\uFEFFat most,chance,fraction\n1,0.25,1 / 4\n2,0.75,3 / 4\n5,1,1\n",
  );
  await press(page, "Exactly");
  assert.equal(
    (await downloaded(page, "Download CSV")).text,
    "\uFEFFoutcome,chance,fraction\n1,0.25,1 / 4\n2,0.5,1 / 2\n5,0.25,1 / 4\n",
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

mainJob("a table downloads as CSV, in which a text stays a text", async (page) => {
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

scenario("a long chart has the same rows however it is read, and keeps its reading from run to run", async (page) => {
  await seedField(page).fill("1");
  await run(page, "odds { choose 1..2 }\nsimulate 10_000 { choose 1..200 }");
  await rename(page, "dice");
  const long = page.locator(".chart").last();
  const choose = (name: string) => long.getByRole("button", { name }).click();
  const rows = () => long.locator("tbody th").allTextContents();
  const remarks = async () => (await long.locator(".remark").allTextContents()).join(" ");
  const likeliest = await rows();
  assert.match(await remarks(), /^Not shown: 180 more outcomes, [^|]*±0\.\d+ points/u);
  assert.match(await long.locator(".mean").innerText(), /^Mean \d+\.\d ± 1\.2$/u);
  await choose("At least");
  assert.deepEqual(
    await rows(),
    likeliest.map((outcome) => `≥ ${outcome}`),
  );
  await choose("Show all 200 rows");
  assert.equal(
    await remarks(),
    "An estimate from 10,000 trials: each percentage is within ±0.98 points, at 95% confidence.",
  );

  await page.getByRole("textbox", { name: "Script", exact: true }).press("Control+Home");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+Enter");
  await finished(page);
  assert.deepEqual(await texts(page, '.chart [aria-pressed="true"]'), ["Exactly", "At least"]);
  assert.equal((await rows()).length, 200);
  const [download] = await Promise.all([page.waitForEvent("download"), choose("Download CSV")]);
  assert.equal(download.suggestedFilename(), "dice_line_3_at_least.csv");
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

/** The text of each cell of the last such part of the page. */
function cells(page: Page, selector: string) {
  return page
    .locator(selector)
    .last()
    .locator("tr")
    .evaluateAll((all) => all.map((row) => Array.from(row.children, (cell) => cell.textContent)));
}

/** Where such elements start and end, as percentages of their parent's width. */
function stretches(page: Page, selector: string) {
  return page.locator(selector).evaluateAll((all) =>
    all.map((part) => {
      const [own, whole] = [part.getBoundingClientRect(), part.parentElement!.getBoundingClientRect()];
      return [own.left, own.right].map((edge) => Math.abs(Math.round((100 * (edge - whole.left)) / whole.width)));
    }),
  );
}

scenario("a strategy says what is seen and what is played, and shows where the play changes", async (page) => {
  const stakes =
    "let bets n = strategy { let chips = choose 1..n; if decide [Fold, Bet] chips == Bet then chips - 150 else 0 }";
  await run(page, `${stakes}\nbets 200`);
  assert.deepEqual(await cells(page, ".table"), [
    ["chips", "plays"],
    ["1", "Fold"],
    ["⋮ and the same for 148 more"],
    ["150", "Fold"],
    ["151", "Bet"],
    ["⋮ and the same for 48 more"],
    ["200", "Bet"],
  ]);
  await press(page, "Show all 200 rows");
  assert.equal((await cells(page, ".table")).length, 201);
  assert.ok(await page.locator(".scrolls").evaluate((box) => box.scrollHeight === box.clientHeight));

  await run(
    page,
    `strategy { decide [Fold, Bet] [hand: [AS KH], pot: 3, round: 1] == Bet }
strategy { let [mine, up] = [choose 1..2, choose 3..4]; decide [Fold, Bet] [mine, up] == Bet }
[[total: 9, dealer: 2]: Hit]
[[9, 2]: Hit]`,
  );
  assert.deepEqual(await cells(page, ".table"), [
    ["hand", "pot", "round", "plays"],
    ["AS KH", "3", "1", "Bet"],
  ]);
  assert.deepEqual(await texts(page, ".axes"), [
    "Down: mine. Across: up.",
    "Down: total. Across: dealer.",
    "Down: the first of the key. Across: the second of the key.",
  ]);
});

scenario("a mixed strategy shows its chances, a playtest its margins, and a code its crib sheets", async (page) => {
  const kuhn = /^let kuhn[^]*?^\}/mu.exec(readProjectFile("scripts/kuhn.trick"))![0];
  await run(page, `${kuhn}\nstrategy { kuhn () }`);
  assert.deepEqual(await texts(page, ".player"), ["Ann", "Bob"]);
  assert.deepEqual((await cells(page, ".table")).slice(0, 3), [
    ["sees", "plays"],
    ["JS, Bet", "Fold"],
    ["JS, Check", "Check 2/3 or Bet 1/3"],
  ]);
  const [[, check]] = await stretches(page, ".table:last-child .mix > *");
  assert.ok(Math.abs(check - 200 / 3) < 2, `${check}`);

  await run(page, "playtest 100 [Ann: at_random, Bob: at_random] { ask Ann 1..2 none; Bob }");
  assert.deepEqual((await cells(page, ".table")).slice(1, 3), [
    ["wins for Ann", "0.0%", "±\u00A03.7%", ""],
    ["wins for Bob", "100.0%", "±\u00A03.7%", ""],
  ]);
  assert.deepEqual(await stretches(page, ".gauge .margin"), [
    [0, 4],
    [96, 100],
    [0, 4],
  ]);

  await run(page, "compare_plays { decide [-1, 3] none }");
  assert.deepEqual((await cells(page, ".table"))[0], ["first play", "mean outcome", ""]);
  assert.deepEqual(await stretches(page, ".gauge .filled"), [
    [0, 25],
    [25, 100],
  ]);

  await run(
    page,
    "strategy { let c = choose [AS]; ask Assistant [[1, 2]] [c, c]; ask Magician [AS] none == c } | get Assistant",
  );
  assert.deepEqual(await cells(page, ".table"), [
    ["sees", "plays"],
    ["AS AS", "1, 2"],
  ]);
});

scenario(
  "on a phone, a fraction breaks only at its bar, and a simulated mean has its margin",
  async (page) => {
    const long = "(7 ** 23) / (3 ** 41)";
    await run(page, `${long}\n[a: ${long}]\nodds { pack | draw_hand 13 | count hearts }\n"It is {${long}}."`);
    const lines = await page.locator("#results :is(.value, td)").evaluateAll((all) =>
      all.flatMap((part) => {
        const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
        const counts = [];
        while (walker.nextNode()) {
          for (const { 0: digits, index } of walker.currentNode.textContent!.matchAll(/\d{6,}/gu)) {
            const range = new Range();
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + digits.length);
            counts.push(new Set(Array.from(range.getClientRects(), ({ top }) => top)).size);
          }
        }
        return counts;
      }),
    );
    assert.deepEqual([lines.length > 25, [...new Set(lines)]], [true, [1]]);
    await run(page, "simulate 10_000 { choose [1, 7] } | mean");
    assert.match(await page.locator("#results .remark").innerText(), /their mean within ±0\.059,/u);
  },
  PHONE,
);
