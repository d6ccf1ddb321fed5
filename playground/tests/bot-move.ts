// Times the wait after each play of a few deals of Hearts, which is the time for all the bots' moves up to the next turn.

import { options, settled, sitDown } from "./games.ts";
import { launch, newPage, press, visit } from "./playground.ts";

const DEALS = 5;

const browser = await launch();
const page = await newPage(browser, { reducedMotion: "reduce" });
await visit(page);
await sitDown(page, "hearts.trick");
await page.evaluate(`{
  window.waits = [];
  let start = 0;
  const results = document.getElementById("results");
  new MutationObserver(() => {
    if (results.ariaBusy === "true") start = performance.now();
    else waits.push(performance.now() - start);
  }).observe(results, { attributeFilter: ["aria-busy"] });
}`);
for (let deal = 0; deal < DEALS; deal += 1) {
  while ((await settled(page)) === "Your turn") await options(page).first().click();
  await press(page, "Play again");
}
const waits = (await page.evaluate<number[]>("waits")).map(Math.round).toSorted((one, other) => one - other);
console.log(`${waits.length} waits: median ${waits[waits.length >> 1]} ms, longest ${waits.at(-1)} ms`);
await browser.close();
