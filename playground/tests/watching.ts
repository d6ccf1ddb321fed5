// Steps through a performance in Watch, and reads what the page shows.

import type { Page } from "playwright-core";
import { run } from "./playground.ts";

export const STILL = { reducedMotion: "reduce" } as const;

/** What the page shows at one step. */
export function scene(page: Page) {
  return page.evaluate(() => {
    const table = document.getElementById("table")!;
    const followed = table.querySelector(".followed");
    const [frame, box] = [table.getBoundingClientRect(), followed?.getBoundingClientRect()];
    const [caption, within, meaning, value, whereabouts] = ["caption", "within", "meaning", "value", "whereabouts"].map(
      (id) => document.getElementById(id)!.textContent,
    );
    const piles = Array.from(table.querySelectorAll(".deck"), (pile) => ({
      caption: pile.querySelector("figcaption")!.textContent.trim(),
      cards: Array.from(pile.querySelectorAll(".card"), (card) => card.ariaLabel!),
      isInUse: pile.classList.contains("in-use"),
    }));
    const bottom = Math.min(frame.bottom, innerHeight);
    const isInView =
      !!box && box.top >= frame.top && box.bottom <= bottom && box.left >= frame.left && box.right <= frame.right;
    const tags = Array.from(
      table.querySelectorAll(".tag"),
      (tag) => `${tag.textContent}: ${tag.parentElement!.ariaLabel}`,
    );
    return { caption, within, meaning, value, whereabouts, piles, tags, followed: followed?.ariaLabel, isInView };
  });
}

export async function allScenes(page: Page) {
  const scenes = [];
  for (let step = 1; step <= Number(await page.locator("#slider").getAttribute("max")); step += 1) {
    await page.locator("#slider").fill(String(step));
    scenes.push(await scene(page));
  }
  return scenes;
}

export async function watch(page: Page, source: string, button = -1) {
  await run(page, source);
  await page.locator("button.watch").nth(button).click();
  return allScenes(page);
}

export type Scene = Awaited<ReturnType<typeof scene>>;
export const inUse = ({ piles }: Scene) => piles.filter(({ isInUse }) => isInUse).map((pile) => pile.cards.join(" "));
export const told = (scenes: Scene[]) =>
  scenes.map((each) => `${each.caption} → ${each.value || inUse(each).join(" / ")}`);
