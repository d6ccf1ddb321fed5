import assert from "node:assert/strict";
import { after, suite, test } from "node:test";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { launch, type Make, newPage, visit } from "./playground.ts";

type Body = (page: Page) => Promise<void>;

const browsers: Partial<Record<Make, Promise<Browser>>> = {};
const close = async (make: Make) => (await browsers[make])?.close();
after(() => close("Chromium"));

/** The main jobs that have been declared, while they are being gathered for Firefox. */
let gathered: [string, Body][] | null = null;

/** A test with a fresh visitor, who has just opened the page. It also fails if a tab throws, or opens a dialog. */
export function scenario(name: string, body: Body, options: BrowserContextOptions = {}) {
  if (!gathered) test(name, () => play("Chromium", body, options));
}

/** A scenario that is one of the page's main jobs, and so is played in Firefox too. */
export function mainJob(name: string, body: Body) {
  scenario(name, body);
  gathered?.push([name, body]);
}

/** Plays the main jobs of some test files in Firefox, and none of their other scenarios. */
export async function playInFirefox(files: string[]) {
  gathered = [];
  for (const file of files) await import(`./${file}`);
  assert.ok(gathered.length > 0);
  // Node runs the file's own `after` as soon as no test is waiting, which may be while those files are still being imported.
  // Firefox would then stay open, and the process would never end. So these tests have a suite, with an `after` of its own.
  suite("in Firefox", () => {
    after(() => close("Firefox"));
    for (const [name, body] of gathered ?? []) test(name, () => play("Firefox", body, {}));
  });
}

async function play(make: Make, body: Body, options: BrowserContextOptions) {
  const page = await newPage(await (browsers[make] ??= launch(make)), options);
  const mishaps: string[] = [];
  const observe = (tab: Page) => {
    tab.on("pageerror", (error) => mishaps.push(error.stack ?? error.message));
    tab.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
    tab.on("request", (request) => /^(?:file|blob|data):/u.test(request.url()) || mishaps.push(request.url()));
    tab.on("dialog", (dialog) => {
      mishaps.push(`a dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
  };
  observe(page);
  page.context().on("page", observe);
  try {
    await visit(page);
    await body(page);
    assert.deepEqual(mishaps, []);
  } finally {
    await page.context().close();
  }
}
