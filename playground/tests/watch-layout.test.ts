import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { becomes, finished, isInView, PHONE, press, readProjectFile, run, texts } from "./playground.ts";
import { scenario } from "./scenario.ts";
import { scene, STILL } from "./watching.ts";

const SCREENS = [
  { width: 1366, height: 650 },
  { width: 390, height: 720 },
  { width: 360, height: 640 },
  { width: 844, height: 390 },
];

/** How many cards are wholly within the table and the window, and which of their names cover another. */
async function layout(page: Page) {
  const [[frame], cards, names] = await page.evaluate(async () => {
    // The table is fitted to a new size in the frame after it gets that.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return ["#table", "#table .card", "#table .tag"].map((selector) =>
      Array.from(document.querySelectorAll(selector), (part) => part.getBoundingClientRect().toJSON() as DOMRect),
    );
  });
  const lowest = Math.min(frame.bottom, page.viewportSize()!.height);
  const isWithin = ({ top, bottom, left, right }: DOMRect) =>
    top >= frame.top && bottom <= lowest && left >= frame.left && right <= frame.right;
  const isCovered = (a: DOMRect) =>
    names.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
  const clearNames = names.filter((name) => isWithin(name) && !isCovered(name)).length;
  return { cards: cards.filter((box) => isWithin(box)).length, clearNames };
}

scenario(
  "on any screen, every card and name is in view with the controls",
  async (page) => {
    const hearts = readProjectFile("scripts/games/hearts.trick").replaceAll(/human|bot \d+/gu, "at_random");
    const named = "first_card, second_card, third_card, fourth_card, fifth_card";
    for (const [source, step, clearNames] of [
      [readProjectFile("scripts/miraskill.trick"), "last", 0],
      [readProjectFile("scripts/gilbreath.trick").split("# The dealing matters")[0], "last", 0],
      [hearts, "20", 0],
      [`let [${named}, ..rest] = shuffle pack\n[${named}] ++ rest | cut 41`, "last", 5],
    ] as const) {
      await page.setViewportSize(SCREENS[0]);
      await run(page, source);
      await page.locator("button.watch").last().click();
      await page.locator("#slider").fill(step === "last" ? (await page.locator("#slider").getAttribute("max"))! : step);
      for (const screen of SCREENS) {
        await page.setViewportSize(screen);
        assert.deepEqual(await layout(page), { cards: 52, clearNames }, `${source.slice(0, 30)} at ${screen.width}`);
        assert.ok((await isInView(page, "#forward")) && (await isInView(page, "#follow")));
      }
    }
    assert.ok((await page.locator("#table").boundingBox())!.height > 250);
  },
  STILL,
);

scenario(
  "Again stays with its statement, the arrow keys step at once, and an edit dims the table",
  async (page) => {
    await run(page, "1..3 | shuffle\n1..5 | shuffle | reverse\nprove { 1..2 | free_cut | top == 1 }");
    await page.getByRole("button", { name: "Watch", exact: true }).last().click();
    await page.keyboard.press("ArrowRight");
    assert.equal((await scene(page)).caption, "| shuffle");
    const again = async () => {
      await press(page, "Again");
      await finished(page);
      return texts(page, "#performance");
    };
    assert.deepEqual(await again(), ["The moves, line 2"]);

    const opacity = () => page.locator("#table").evaluate((table) => Number(getComputedStyle(table).opacity));
    assert.equal(await opacity(), 1);
    await page.getByRole("textbox", { name: "Script", exact: true }).focus();
    await page.keyboard.press("Control+Home");
    await page.keyboard.insertText("1..4 | shuffle\n");
    assert.ok((await opacity()) < 1);
    assert.deepEqual([await again(), await opacity()], [["The moves, line 3"], 1]);
  },
  STILL,
);

scenario(
  "closing the drawer stops the playing",
  async (page) => {
    await run(page, "1..9 | repeat 40 (cut 1)");
    await page.getByRole("button", { name: "Watch", exact: true }).click();
    assert.deepEqual(await texts(page, "#play"), ["Pause"]);
    await press(page, "Close the panel");
    await becomes(() => texts(page, "#play"), ["Play"]);
    assert.notEqual(await page.locator("#slider").inputValue(), "41");
  },
  PHONE,
);
