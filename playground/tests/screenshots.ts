// Writes pictures of the page to dist/screenshots, to be looked at. With words after it, only the scenes of those names.

import type { Page } from "playwright-core";
import { options, settled, sitDown } from "./games.ts";
import {
  fillStorage,
  launch,
  newPage,
  paste,
  PHONE,
  press,
  readProjectFile,
  run,
  sharedLink,
  showPanel,
  start,
  visit,
  write,
} from "./playground.ts";

async function watch(page: Page, steps: number) {
  await page.locator("button.watch").last().click();
  await press(page, "Pause");
  await page
    .locator("#slider")
    .fill(String(Math.min(steps + 1, Number(await page.locator("#slider").getAttribute("max")))));
  await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
}

const FLAWED = `prove {
  let packet = [AS 2H 3C 4D 5S 6H]
  let mixed = packet | free_cut | riffle
  mixed | cut (position 6H mixed) | top == AS
}`;

const STRATEGY = `let play t u = if t > 16 or t > 12 and u < 7 then Stand else if t == 12 and u == 4 then [Hit, Stand] else if t == 11 then Double else Hit
9..18 | map { t -> 2..11 | map { [[t, it], play t it] } } | flatten | to_map`;

const SCENES: Record<string, (page: Page) => Promise<unknown>> = {
  first: async () => {},
  loop: async (page) => {
    await run(
      page,
      "var stock = shuffle pack\nvar hand = []\nwhile count red hand < 3 do hand ++= [top from stock]\nhand | sort\n",
    );
    await watch(page, 5);
  },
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
  columns: async (page) => {
    await run(page, readProjectFile("scripts/twenty_one.trick"));
    await watch(page, 5);
  },
  chart: (page) =>
    run(page, "odds { pack | draw_hand 5 | count hearts }\n\nsimulate 10_000 { choose 1..6 + choose 1..6 } | chart\n"),
  failure: (page) => run(page, FLAWED),
  case: async (page) => {
    await run(page, FLAWED);
    await watch(page, Infinity);
  },
  warning: async (page) => {
    await run(page, "odds { rank (choose pack) == rank (choose pack) } | chance true\n");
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
    await page.getByRole("option").first().waitFor();
  },
  game: async (page) => {
    await sitDown(page, "hearts.trick");
    await options(page).first().click();
    await settled(page);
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
    await paste(page, "4 Bolt");
    await paste(page, "2 Island");
    await press(page, "Remove deck_2.txt");
  },
  replace: async (page) => {
    await showPanel(page, "Files");
    await paste(page, "4 Bolt");
    await paste(page, "2 Island", "deck.txt");
  },
  list: async (page) => {
    await showPanel(page, "Files");
    await paste(page, "4 Bolt\n20 Mountain");
    await press(page, "Edit deck.txt");
  },
  full: async (page) => {
    await fillStorage(page);
    await write(page, "# my draft");
  },
  link: async (page) => {
    await run(page, 'load "burn.txt" | take 4');
    await visit(page, await sharedLink(page));
  },
  tables: (page) =>
    run(
      page,
      "[20: [play: 1/3, draw: 1/2], 24: [play: 2/3, draw: 1]]\npack | counts suits\n[1: Reroll, 2: [Keep, Reroll]]\ncsv [a: 1, b: 2]",
    ),
  grid: (page) => run(page, STRATEGY),
  cure: async (page) => {
    await run(page, "odds { rank (choose pack) == rank (choose pack) } | chance true");
    await page.keyboard.press("F8");
  },
  slow: async (page) => {
    await start(page, "prove { 1..3 | shuffle | len == 3 }\nsimulate 300_000_000 { choose 1..2 }");
    await page.getByText("takes a while").waitFor();
    await page.keyboard.type("\n");
  },
};

const wanted = process.argv.slice(2);
const browser = await launch();
for (const [name, arrange] of Object.entries(SCENES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  for (const [width, device] of Object.entries({ 1366: {}, 360: PHONE })) {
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
