import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { cards, finished, PHONE, press, run, showPanel, texts, write } from "./playground.ts";
import { scenario } from "./scenario.ts";

const EVERY_KIND =
  "[^AS KH] | reverse\n[Island]\n1..2\n[a: [b: 1/3]]\n[[1, 2]: Hit, [2, 2]: [Hit, Stand]]\nstrategy { if ask_secretly Ann [H, T] 1 == ask_secretly Bob [H, T] 2 then Ann else Bob }\nplaytest 10 [Ann: at_random] { ask Ann 1..2 none }\n1..20 | map { [it, 1] } | to_map\ncsv [a: 1]\nodds { rank (choose pack) == rank (choose pack) } | len\nodds { choose 1..2 }\nprove { 1..3 | shuffle | len == 3 }\nprove { 1..3 | free_cut | top == 1 }";

scenario(
  "at 360 px everything fits, and works by touch",
  async (page) => {
    await write(page, `pack | faro out\n${EVERY_KIND}`);
    await page.getByRole("button", { name: "Run" }).tap();
    await finished(page);
    await page.getByRole("button", { name: "Watch", exact: true }).first().tap();
    await page.locator("#table").getByRole("img", { name: "king of spades" }).tap();
    await page.getByRole("button", { name: "Step forward" }).tap();
    assert.deepEqual(await texts(page, "#whereabouts"), ["at position 52"]);

    const sticksOut = await page
      .locator(":is(button, input, .card, .result, .chart td):visible")
      .evaluateAll((all) =>
        all.filter((part) => part.getBoundingClientRect().right > 360).map((part) => part.outerHTML),
      );
    assert.deepEqual(sticksOut, []);
    await page.getByRole("button", { name: "Close the panel" }).tap();
    assert.equal(await page.locator("#table").isVisible(), false);
  },
  // Then the table moves on only when it is told to.
  { ...PHONE, reducedMotion: "reduce" },
);

async function tabTo(page: Page, selector: string) {
  for (let presses = 0; presses < 40; presses += 1) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector)) return;
  }
  assert.fail(`Tab never came to ${selector}`);
}

scenario("a keyboard alone can write, run, watch, follow a card and change panel", async (page) => {
  await tabTo(page, ".cm-content");
  await page.keyboard.press("Control+A");
  await page.keyboard.type("1..3 | cut 1");
  await page.keyboard.press("Control+Enter");
  await finished(page);
  await tabTo(page, "button.watch");
  await page.keyboard.press("Enter");
  await tabTo(page, "#slider");
  await page.keyboard.press("End");
  await tabTo(page, "#follow");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await texts(page, "#whereabouts"), ["at position 3"]);
  await tabTo(page, '[role="tab"]');
  await page.keyboard.press("ArrowRight");
  assert.ok(await page.locator("#examples-panel").isVisible());
});

scenario("a screen reader meets each result after its line's number, and cards by name", async (page) => {
  await run(page, "\n[AS 10H]");
  const heard = await page.getByRole("list", { name: "Results" }).ariaSnapshot();
  assert.match(heard, /Line 2:[^]*img "ace of spades"[^]*img "10 of hearts"/u);
  assert.equal(await page.getByRole("status").innerText(), "Finished, with 1 result.");
});

scenario(
  "every control has a name and a role, and axe finds no fault in any panel, in light or in dark",
  async (page) => {
    await run(page, EVERY_KIND);
    await page.evaluate(axe.source);
    const papers = new Set();
    // CodeMirror lets this box take the focus from a click, but it is no control, and Tab passes it by.
    await page.locator(".cm-scroller").evaluate((box) => box.removeAttribute("tabindex"));
    const browser = await page.context().newCDPSession(page);
    const unnamedControls = async () => {
      const { nodes } = await browser.send("Accessibility.getFullAXTree");
      const controls = nodes.filter(({ properties }) =>
        properties?.some(({ name, value }) => name === "focusable" && value.value),
      );
      assert.ok(controls.length > 20);
      return controls
        .map(({ role, name }) => [role?.value, name?.value])
        .filter(([role, name]) => role === "generic" || !name);
    };
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      papers.add(await page.locator(".sheet").evaluate((sheet) => getComputedStyle(sheet).backgroundColor));
      for (const panel of ["Examples", "Tutorial", "Help", "Files", "Watch"]) {
        await showPanel(page, panel);
        if (colorScheme === "light") assert.deepEqual(await unnamedControls(), [], panel);
        // What is outside the panels need be checked only once.
        const { violations } = await page.evaluate<axe.AxeResults>(
          `axe.run("${panel === "Watch" ? "html" : "#aside"}", { resultTypes: ["violations"] })`,
        );
        assert.deepEqual(
          violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          [],
          `${panel}, ${colorScheme}`,
        );
      }
    }
    assert.equal(papers.size, 2);
  },
);

scenario(
  "with reduced motion, nothing slides or plays by itself",
  async (page) => {
    await run(page, "1..4 | reverse");
    await press(page, "Watch");
    assert.equal(await page.locator("#play").innerText(), "Play");
    const animations = await page.evaluate(() => {
      document.getElementById("forward")!.click();
      return document.getAnimations().length;
    });
    assert.deepEqual([animations, await cards(page, "#table")], [0, ["4", "3", "2", "1"]]);
  },
  { reducedMotion: "reduce" },
);
