// Opens the built page in a browser, from file:// with the network off, and uses it as a visitor does.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { chromium, firefox, type Browser, type BrowserContextOptions, type Page } from "playwright-core";

export const ADDRESS = new URL("../dist/trick.html", import.meta.url).href;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
/** Only so that a fault ends in a failure rather than a wait. */
const PATIENCE = Number(process.env.PATIENCE ?? 300_000);

const FIREFOX_DOWNLOADS = fileURLToPath(new URL("../dist/downloads", import.meta.url));

export type Make = "Chromium" | "Firefox";

export function launch(make: Make = "Chromium") {
  // This channel drives an ordinary Firefox, where the default needs Playwright's own build.
  if (make === "Firefox")
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: find("FIREFOX", ["firefox-esr", "firefox"]),
      downloadsPath: FIREFOX_DOWNLOADS,
    });
  // The headless shell is the same browser without its windows, and opens a page in under half the time.
  const executablePath = find("CHROMIUM", ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

function find(variable: string, names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const path = process.env[variable] ?? onPath.find((each) => existsSync(each));
  assert.ok(path, `Install ${names[0]}, or put its path in ${variable}.`);
  return path;
}

export async function newPage(browser: Browser, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, offline: true, ...options });
  context.setDefaultTimeout(PATIENCE);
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

export async function reload(page: Page) {
  await page.reload();
  await finished(page);
}

/** Another tab of the same visitor. */
export async function newTab(page: Page) {
  const tab = await page.context().newPage();
  await visit(tab);
  return tab;
}

/** Waits for what another tab, a timer or a worker will bring about. */
export async function becomes(read: () => Promise<unknown>, expected: unknown) {
  const deadline = Date.now() + PATIENCE;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await setTimeout(25);
  assert.deepEqual(await read(), expected);
}

export async function write(page: Page, source: string) {
  await page.getByRole("textbox", { name: "Script", exact: true }).focus();
  await page.keyboard.press("Control+A");
  // In Firefox, Playwright would insert the text behind the editor's back.
  await (isFirefox(page) ? page.keyboard.type(source) : page.keyboard.insertText(source));
}

function isFirefox(page: Page) {
  return page.context().browser()?.browserType().name() !== "chromium";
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
  if (isFirefox(page)) return downloadedInFirefox(page, buttonName);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, buttonName)]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** Playwright hears of no download from an ordinary Firefox, so this waits for the file itself. */
async function downloadedInFirefox(page: Page, buttonName: string) {
  rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true });
  mkdirSync(FIREFOX_DOWNLOADS);
  await press(page, buttonName);
  // Until the download is whole, Firefox keeps an empty file of its name beside a `.part`.
  await becomes(
    async () => firefoxDownloads().map((path) => !path.endsWith(".part") && statSync(path).size > 0),
    [true],
  );
  const [path] = firefoxDownloads();
  return { name: basename(path), text: readFileSync(path, "utf8") };
}

function firefoxDownloads() {
  return readdirSync(FIREFOX_DOWNLOADS).map((name) => join(FIREFOX_DOWNLOADS, name));
}

export async function chooseFile(page: Page, buttonName: string, name: string, buffer: Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, buttonName)]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer });
}

export async function paste(page: Page, list: string, name?: string) {
  await page.getByLabel("Paste a list").fill(list);
  if (name !== undefined) await page.getByLabel("Call it").fill(name);
  await press(page, "Add the list");
}

export async function drop(page: Page, files: [name: string, text: string][]) {
  await page.evaluate((dropped) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of dropped) dataTransfer.items.add(new File([text], name));
    document
      .querySelector(".cm-content")!
      .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

export async function rename(page: Page, name: string) {
  await page.getByLabel("Name of the script").selectText();
  await page.keyboard.type(`${name}\n`);
}

export function scriptName(page: Page) {
  return page.getByLabel("Name of the script").inputValue();
}

export function seedField(page: Page) {
  return page.getByLabel("Seed", { exact: true });
}

/** The names in one list of the Files panel. */
export async function listed(page: Page, id: string) {
  return (await texts(page, `#${id} b`)).toSorted();
}

export function isDimmed(page: Page, selector: string) {
  return page.locator(`#results > li:has(${selector})`).evaluate((entry) => getComputedStyle(entry).opacity !== "1");
}

/** Whether all of an element is in the window, with nothing over its corners. */
export function isInView(page: Page, selector: string) {
  return page.locator(selector).evaluate((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const corners = [document.elementFromPoint(left + 6, top + 6), document.elementFromPoint(right - 6, bottom - 6)];
    return corners.every((found) => part.contains(found));
  });
}

export function records(page: Page) {
  return page.evaluate(() => ({ ...localStorage }));
}

export function fillStorage(page: Page) {
  return page.evaluate(() => {
    let filler = "";
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
}

export async function sharedLink(page: Page) {
  await press(page, "Share");
  return page.getByRole("textbox", { name: "Link" }).inputValue();
}

export function readProjectFile(path: string) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8").replaceAll("\r\n", "\n");
}
