// Opens the built page in Chromium, from file:// with the network off, and uses it as a visitor does.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";

export const ADDRESS = new URL("../dist/trick.html", import.meta.url).href;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "Install Chromium, or put its path in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function newPage(browser: Browser, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, offline: true, ...options });
  // Only so that a fault ends in a failure rather than a wait.
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 120_000));
  return context.newPage();
}

export async function finished(page: Page) {
  await page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
}

export async function visit(page: Page, address = ADDRESS) {
  await page.goto("about:blank");
  await page.goto(address);
  await finished(page);
}

export async function write(page: Page, source: string) {
  await page.getByRole("textbox", { name: "Script", exact: true }).focus();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(source);
}

export async function start(page: Page, source: string) {
  await write(page, source);
  await page.keyboard.press("Control+Enter");
}

export async function run(page: Page, source: string) {
  await start(page, source);
  await finished(page);
}

export function press(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function showPanel(page: Page, name: string) {
  return page.getByRole("tab", { name }).click();
}

export async function script(page: Page) {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

/** What a screen reader calls each card in a part of the page. */
export function cards(page: Page, within = "#results") {
  return page.locator(`${within} .card:not(.leaving)`).evaluateAll((all) => all.map((card) => card.ariaLabel));
}

export function texts(page: Page, selector: string) {
  return page.locator(selector).allTextContents();
}

export async function notice(page: Page, pattern: RegExp) {
  await page.locator(".notice", { hasText: pattern }).waitFor();
}

export async function downloaded(page: Page, buttonName: string) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, buttonName)]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export async function chooseFile(page: Page, buttonName: string, name: string, buffer: Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, buttonName)]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer });
}

export async function sharedLink(page: Page) {
  await press(page, "Share");
  return page.getByRole("textbox", { name: "Link" }).inputValue();
}

export function readProjectFile(path: string) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");
}
