// Writes pictures of the page to dist/screenshots, to be looked at. With words after it, only the scenes of those names.

import type { Page } from "playwright-core";
import { launch, newPage, PHONE, press, run, showPanel, visit, write } from "./playground.ts";

async function watch(page: Page, steps: number) {
  await page.locator("button.watch").last().click();
  await press(page, "Pause");
  await page.locator("#slider").fill(String(Math.min(steps + 1, await page.locator("#steps li").count())));
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
}

const FLAWED = `prove {
  let packet = [AS 2H 3C 4D 5S 6H]
  let mixed = packet | free_cut | riffle
  mixed | cut (position 6H mixed) | top == AS
}`;

const SCENES: Record<string, (page: Page) => Promise<unknown>> = {
  first: async () => {},
  faro: async (page) => {
    await run(page, "pack | faro out | faro out\n");
    await watch(page, 0);
    await page.locator("#follow").selectOption({ label: "ace of hearts" });
    await page.evaluate(() => {
      document.getElementById("forward")?.click();
      for (const animation of document.getAnimations()) {
        animation.pause();
        animation.currentTime = 330;
      }
    });
  },
  piles: async (page) => {
    await run(page, "let packet = pack | shuffle | take 21\npacket | deal_piles 3\n");
    await watch(page, Infinity);
  },
  chart: (page) =>
    run(page, "odds { pack | draw_hand 5 | count hearts }\n\nsimulate 10_000 { choose 1..6 + choose 1..6 } | chart\n"),
  failure: (page) => run(page, FLAWED),
  case: async (page) => {
    await run(page, FLAWED);
    await watch(page, Infinity);
  },
  warning: async (page) => {
    await run(page, "odds { 1..10 | draw_hand 3 | top } | chance 1\n");
  },
  kinds: (page) =>
    run(
      page,
      '[AS KH QD 10C Joker] | on_top 2 turn_over\nload "burn.txt" | shuffle | take 7\n1..12 | milk\n[[name: Ada, odds: 1/3], [name: Bo, odds: 2/3]]\n22/7\npack | top\n',
    ),
  plot: (page) => run(page, "plot [20: [play: 1/2, draw: 0.6], 24: [play: -0.2, draw: 1]]\nsummary 1..9\n"),
  typing: async (page) => {
    await write(page, "pack | tripple3\npack | ");
    await page.locator(".cm-lintRange, .cm-lintPoint").waitFor();
    await page.keyboard.type("de");
    await page.locator(".cm-completionInfo").waitFor();
  },
  examples: (page) => showPanel(page, "Examples"),
  tutorial: (page) => showPanel(page, "Tutorial"),
  help: async (page) => {
    await showPanel(page, "Help");
    await press(page, "faro");
  },
  files: async (page) => {
    await run(page, "1");
    await showPanel(page, "Files");
    await page.getByLabel("Paste a list").fill("4 Bolt");
    await press(page, "Add the list");
  },
};

const wanted = process.argv.slice(2);
const browser = await launch();
for (const [name, arrange] of Object.entries(SCENES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  for (const [width, device] of Object.entries({ 1280: {}, 360: PHONE })) {
    const page = await newPage(browser, device);
    page.on("pageerror", console.error);
    await visit(page);
    await arrange(page);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `dist/screenshots/${name}-${width}-${colorScheme}.png` });
    }
    await page.context().close();
  }
}
await browser.close();
