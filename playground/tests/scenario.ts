import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { launch, newPage, visit } from "./playground.ts";

let shared: Promise<Browser> | undefined;
after(async () => (await shared)?.close());

/** A test with a fresh visitor, who has just opened the page. It also fails if the page throws, or opens a dialog. */
export function scenario(name: string, body: (page: Page) => Promise<void>, options: BrowserContextOptions = {}) {
  test(name, async () => {
    const page = await newPage(await (shared ??= launch()), options);
    const mishaps: string[] = [];
    page.on("pageerror", (error) => mishaps.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
    page.on("request", (request) => /^(?:file|blob|data):/u.test(request.url()) || mishaps.push(request.url()));
    page.on("dialog", (dialog) => {
      mishaps.push(`a dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    try {
      await visit(page);
      await body(page);
      assert.deepEqual(mishaps, []);
    } finally {
      await page.context().close();
    }
  });
}
