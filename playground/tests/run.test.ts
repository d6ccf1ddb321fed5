import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
  becomes,
  cards,
  chooseFile,
  finished,
  isDimmed,
  isInView,
  notice,
  PHONE,
  press,
  reload,
  run,
  script,
  showPanel,
  start,
  texts,
  write,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

async function checkStillWorks(page: Page, draft: string) {
  assert.equal(await script(page), draft);
  assert.ok(
    await page.evaluate(
      (source) =>
        JSON.stringify(Object.values(localStorage).map((record) => JSON.parse(record).source)).includes(
          JSON.stringify(source),
        ),
      draft,
    ),
  );
  await write(page, "6 * 7");
  await press(page, /^Run/u);
  await finished(page);
  assert.deepEqual(await texts(page, ".value"), ["42"]);
}

mainJob("a long search says so, shows a share done, leaves the page working, and stops", async (page) => {
  await start(page, '"first"\nsimulate (10 ** 15) { choose 1..2 }');
  await page.getByText(/^Line 2: \d+% done, about [\d,]+ \w+ left$/u).waitFor();
  await page.getByText("This one takes a while").waitFor();
  await page.keyboard.type(" # typed meanwhile");
  await press(page, "Stop");
  assert.deepEqual(await texts(page, "#results :is(.value, .remark)"), ["first", "Stopped here."]);
  await checkStillWorks(page, '"first"\nsimulate (10 ** 15) { choose 1..2 } # typed meanwhile');
});

scenario("an endless loop can be stopped, even after a reload", async (page) => {
  const draft = '"begun"\n0 | until { it < 0 } { it + 1 }';
  await start(page, draft);
  await page.reload();
  await page.locator(".value", { hasText: "begun" }).waitFor();
  await page.keyboard.press("Escape");
  await finished(page);
  await checkStillWorks(page, draft);
});

scenario("endless printing fills the page only so far", async (page) => {
  const draft = "pack | until { false } { print it }";
  await start(page, draft);
  await page.getByText("The page is full").waitFor({ state: "attached" });
  await press(page, "Stop");
  assert.ok((await page.locator("#results .card").count()) <= 600);
  await checkStillWorks(page, draft);
});

const EXCESSES: [string, string, RegExp][] = [
  [
    "endless recursion",
    "let deeper n = 1 + deeper (n + 1)\ndeeper 0",
    /calls in progress[^]*Line 1 deeper \(n \+ 1\)[^]*needs a case where it stops/u,
  ],
  ["a million cards", "1..1_000_000 | shuffle", /1,000,000 cards; the top 208 are shown/u],
  ["a million piles", "1..1_000_000 | chunks 1", /1,000,000 piles/u],
  ["a huge chart", "1..100_000 | tally | chart", /Not shown: 99,000 more outcomes/u],
  ["one huge value", "copies (10 ** 9) 1", /memory limit of 2 GiB/u],
  [
    "many large values",
    Array.from({ length: 9 }, (_, index) => `let d${index} = copies 20_000_000 ${index}`).join("\n"),
    /more memory than the playground has/u,
  ],
  ["deep nesting", `${"[".repeat(300)}1${"]".repeat(300)}`, /nesting limit/u],
];

for (const [name, draft, shown] of EXCESSES) {
  scenario(`${name} leaves a working page and the draft`, async (page) => {
    await run(page, draft);
    const said = await page.locator("#results").innerText();
    assert.match(said, shown);
    assert.doesNotMatch(said, /--\w|max_/u, "the page has no flags");
    await checkStillWorks(page, draft);
  });
}

/** A gambler's ruin to 24 chips, by calls that are not the last thing that their functions do. */
const RUIN = `let wins chips = chips == 24 or chips > 0 and wins (chips + choose [-1, 1])
let bets chips = if chips == 0 or chips == 24 then 0 else 1 + bets (chips + choose [-1, 1])
(odds { wins 12 } | chance true) * 100
odds { bets 12 } | mean`;
const TOTAL = "let total n = if n == 0 then 0 else n + total (n - 1)";

mainJob("recursion goes far deeper than the browser's own stack, and a tail call takes none", async (page) => {
  const countdown = "let down n = if n == 0 then 0 else down (n - 1)\nodds { down 200_000 + choose [7] } | mean";
  await run(page, `${RUIN}\n${TOTAL}\ntotal 5000\n${countdown}`);
  assert.deepEqual(await texts(page, ".value"), ["50", "144", "12502500", "7"]);
});

scenario(
  "a browser that has only one stack solves a long game, and points at a recursion that is too deep",
  async (page) => {
    // The worker's code is the page's only script that is made from a blob.
    await page.addInitScript(`Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === "text/javascript" ? ["delete WebAssembly.promising;", ...parts] : parts, options);
    }
  }`);
    await reload(page);
    await run(page, `${RUIN}\n${TOTAL}\ntotal 5000`);
    assert.deepEqual(await texts(page, ".value"), ["50", "144"]);
    assert.match(await page.locator(".problem").innerText(), /calls in progress are all that this browser allows/u);
    assert.equal((await texts(page, ".cm-lintRange-error")).join(""), "total (n - 1)");

    // Some of these games are short enough to be performed, but too deep to be traced for Watch.
    const tosses = [200, 300, 400, 500, 600, 800];
    const heads = "let heads n = if n == 0 then 0 else choose 0..1 + heads (n - 1)";
    await run(page, [heads, ...tosses.map((count) => `2 * (worth 0.001 { heads ${count} })`)].join("\n"));
    assert.deepEqual(await texts(page, ".value"), tosses.map(String));
  },
);

scenario("markup in a card, a script or a file name stays text", async (page) => {
  const name = "<img src=x onerror=alert(1)>";
  await showPanel(page, "Files");
  await chooseFile(page, "Choose a file", `${name}.txt`, Buffer.from(`2 ${name}\n1 Island`));
  await notice(page, /Added <img/u);
  await page.getByLabel("Name of the script").fill(name);
  const draft = `let d = load "${name}.txt"\nd | reverse\nd | tally\nodds { choose d }\ntop d\nprove { d | shuffle | top == "Island" }`;
  await run(page, draft);
  assert.deepEqual(await cards(page), ["Island", name, name]);
  for (const part of [".table", ".chart", ".value", ".problem", "#files", "#drafts", "#follow"]) {
    assert.ok((await texts(page, part)).join().includes(name), part);
  }
  assert.equal(await page.locator("img").count(), 0);
  await checkStillWorks(page, draft);
});

scenario("each run draws new choices, unless the seed is kept", async (page) => {
  const shuffled = async () => {
    await run(page, "pack | shuffle");
    return cards(page);
  };
  const [first, second] = [await shuffled(), await shuffled()];
  assert.notDeepEqual(first, second);
  await page.getByLabel("Keep this seed").check();
  assert.deepEqual(await shuffled(), second);
  await page.getByLabel("Seed", { exact: true }).fill("18446744073709551616");
  await press(page, /^Run/u);
  await notice(page, /A seed is a whole number/u);
});

scenario("a proof that ends after its claim was changed is dimmed", async (page) => {
  // The worker is held back, so that the edit comes first on any machine.
  await page.evaluate(`{
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (...message) {
      Worker.prototype.postMessage = post;
      window.release = () => post.apply(this, message);
    };
  }`);
  await start(page, "prove { 1..3 | shuffle | len == 3 }");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("0");
  await page.evaluate("release()");
  await finished(page);
  assert.deepEqual(
    [await isDimmed(page, ".proof"), await texts(page, "#status")],
    [true, ["Changed since the last run."]],
  );
  await run(page, "prove { 1..3 | shuffle | len == 3 }");
  assert.equal(await isDimmed(page, ".proof"), false);
});

scenario(
  "on a phone, Run closes the drawer and brings the new result into view",
  async (page) => {
    await write(page, `1 + 1${"\n".repeat(60)}[AS KH]`);
    await page.locator("#scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
    await showPanel(page, "Tutorial");
    await page.locator("#run").tap();
    await becomes(() => isInView(page, ".felt"), true);
    assert.equal(await page.locator("#tutorial-panel").isVisible(), false);
  },
  PHONE,
);
