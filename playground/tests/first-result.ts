// Measures the time from opening the page to the frame that shows its first result. Each visit has a new browser.

import { ADDRESS, launch, newPage } from "./playground.ts";

const VISITS = 5;
const WATCHER = `window.firstResult = new Promise((done) => {
  new MutationObserver(() => {
    if (document.querySelector(".result")) requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  }).observe(document, { childList: true, subtree: true });
})`;

const times = [];
for (let visit = 0; visit < VISITS; visit += 1) {
  const browser = await launch();
  const page = await newPage(browser);
  await page.addInitScript(WATCHER);
  await page.goto(ADDRESS);
  times.push(Math.round(await page.evaluate<number>("firstResult")));
  await browser.close();
}
times.sort((one, other) => one - other);
console.log(`First result after ${times[Math.floor(VISITS / 2)]} ms (the median of ${times.join(", ")})`);
