// Plays at the table in the Game panel, as a visitor does.

import { readdirSync } from "node:fs";
import type { Page } from "playwright-core";
import { showPanel } from "./playground.ts";

export const GAMES = readdirSync(new URL("../../scripts/games", import.meta.url)).filter((name) =>
  name.endsWith(".trick"),
);

/** Waits until the table is ready for the visitor, and gives its heading. */
export async function settled(page: Page) {
  await page.waitForFunction(() => document.querySelector('#game-panel[aria-busy="false"]:not([hidden])'));
  return page.locator("#game-heading").innerText();
}

export async function sitDown(page: Page, game: string) {
  await showPanel(page, "Examples");
  await page.locator(`[data-script="${game}"]`).click();
  await settled(page);
}

export function options(page: Page) {
  return page.locator('#game-near button:not([aria-disabled="true"])');
}

export async function choose(page: Page, name: string) {
  await page.locator("#game-panel").getByRole("button", { name, exact: true }).click();
  return settled(page);
}

/** What All plays lists. */
export function plays(page: Page) {
  return page.locator("#game-history li").allTextContents();
}
