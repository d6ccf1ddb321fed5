import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { cards, finished, press, run, texts } from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

const onTable = async (page: Page) => (await cards(page, "#table")).join(" ");
const lit = async (page: Page) => (await texts(page, ".lit")).join("");

mainJob("stepping forwards and back moves the cards and lights up the source", async (page) => {
  await run(page, "let d = 1..4 | cut 1\nd | reverse");
  assert.deepEqual([await onTable(page), await lit(page)], ["1 2 3 4", "1..4"]);
  await press(page, "Step forward");
  await press(page, "Step forward");
  assert.deepEqual([await onTable(page), await lit(page)], ["1 4 3 2", "reverse"]);
  await press(page, "Step back");
  assert.deepEqual([await onTable(page), await lit(page)], ["2 3 4 1", "cut 1"]);
});

scenario("a card slides from where it was to where it goes", async (page) => {
  await run(page, "1..4 | reverse");
  const [before, start, middle, end] = await page.evaluate(() => {
    const lefts = [document.querySelector('#table [aria-label="1"]')!.getBoundingClientRect().left];
    document.getElementById("forward")!.click();
    const card = document.querySelector('#table [aria-label="1"]')!;
    const [slide] = card.getAnimations();
    for (const share of [0, 0.6, 1]) {
      slide.currentTime = share * Number(slide.effect!.getComputedTiming().endTime);
      lefts.push(card.getBoundingClientRect().left);
    }
    return lefts;
  });
  assert.ok(Math.abs(start - before) < 1 && start < middle && middle < end, `${[before, start, middle, end]}`);
});

scenario("Watch plays a performance to its end", async (page) => {
  await run(page, "1..2 | top\n1..3 | reverse");
  await page.getByRole("button", { name: "Watch" }).last().click();
  await page.getByText("Step 2 of 2").waitFor();
  assert.equal(await onTable(page), "3 2 1");
  assert.equal(await page.locator("#play").innerText(), "Play");
});

scenario("a click follows one card", async (page) => {
  await run(page, "[AS KH 2D 3C] | deal_piles 2");
  await page.locator("#table").getByRole("img", { name: "king of hearts" }).click();
  assert.deepEqual(await texts(page, "#whereabouts"), ["at position 2"]);
  await press(page, "Step forward");
  assert.deepEqual(await texts(page, "#whereabouts"), ["at position 2 in pile 2"]);
  assert.equal(await page.locator(".followed").getAttribute("aria-label"), "king of hearts");
});

scenario("choices are shown, and Again draws new ones", async (page) => {
  await run(page, "1..3 | top\nlet n = choose 1..20\n1..20 | cut n | shuffle");
  await page.getByRole("button", { name: "Watch" }).last().click();
  const perform = async () => {
    await page.locator("#slider").press("End");
    const [chosen] = await texts(page, "#choices b");
    assert.deepEqual(await texts(page, "#choices code"), ["choose 1..20", "shuffle"]);
    assert.deepEqual(await cards(page, "#table"), await cards(page, "#results li:last-child"));
    assert.ok((await cards(page, "#table")).includes(chosen));
    return onTable(page);
  };
  const first = await perform();
  await press(page, "Again");
  await finished(page);
  assert.notEqual(await perform(), first);
});

scenario("a proof that holds is watched as one performance, through its functions", async (page) => {
  await run(
    page,
    "let mix d = d | reverse\nprove { let n = choose 1..9; given n == 2; 1..3 | cut n | mix | len == 3 }",
  );
  await press(page, "Watch one performance");
  assert.deepEqual(await texts(page, "#steps li"), ["choose 1..9", "1..3", "| cut n", "| reverse", "| mix", "| len"]);
  await page.getByLabel("Inner steps").uncheck();
  await page.getByRole("button", { name: "| mix" }).click();
  assert.deepEqual([await onTable(page), await texts(page, "#choices b")], ["2 1 3", ["2"]]);
  assert.equal(await page.locator("#steps li").count(), 5);
});

scenario("a proof that fails is watched as its failing case", async (page) => {
  await run(page, "prove { 1..5 | cut (choose 0..4) | top != 4 }");
  await press(page, "Watch the failing case");
  await page.getByRole("button", { name: "| cut" }).click();
  assert.deepEqual([await onTable(page), await texts(page, "#choices b")], ["4 5 1 2 3", ["3"]]);
  await press(page, "Step forward");
  assert.match(await page.locator("#verdict").innerText(), /^The claim fails: .*top is 4/u);
});
