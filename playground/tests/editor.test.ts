import assert from "node:assert/strict";
import {
  becomes,
  finished,
  isDimmed,
  isInView,
  PHONE,
  press,
  run,
  script,
  showPanel,
  texts,
  write,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

scenario("colours come from the lexer, and an operation loses its colour to a name of one's own", async (page) => {
  await write(page, 'let top = "😀 take" # sort\n[AH] | reverse | top');
  const coloured = await page
    .locator(".cm-line span")
    .evaluateAll((all) => all.map((span) => `${span.className} ${span.textContent}`));
  for (const piece of ["keyword let", "comment # sort", "red-card AH", "operation reverse", "literal 😀 take"]) {
    assert.ok(coloured.includes(piece), `${piece} in ${coloured}`);
  }
  assert.equal(coloured.filter((piece) => piece.startsWith("operation")).length, 1);
});

scenario("completion offers operations and one's own names, and leaves a whole word alone", async (page) => {
  await write(page, "let revealed = 1\npack | ");
  await page.keyboard.type("reve");
  await page.getByRole("option", { name: "reverse" }).waitFor();
  assert.deepEqual(await texts(page, ".cm-completionLabel"), ["revealed", "reverse"]);
  await page.getByRole("option", { name: "reverse" }).click();
  await page.keyboard.type(" | cut");
  await page.locator(".cm-tooltip-autocomplete").waitFor({ state: "detached" });
  await page.keyboard.press("Enter");
  assert.equal(await script(page), "let revealed = 1\npack | reverse | cut\n");
});

scenario("help comes on hover, under the editor, and on F1", async (page) => {
  await write(page, "pack | take");
  assert.match(await page.locator("#hint").innerText(), /deck \| take n/u);
  await page.locator(".cm-line .operation", { hasText: "take" }).hover();
  assert.match(await page.locator(".cm-tooltip .brief").innerText(), /^take n deck/u);
  await page.keyboard.press("F1");
  assert.match(await page.locator("#help-page").innerText(), /^take n deck/u);
  await page.locator("#help-page .example button").first().click();
  await finished(page);
  assert.deepEqual(await texts(page, ".printed"), (await texts(page, "#help-page samp")).slice(0, 1));
});

scenario("a mistake is underlined without a run, with its help", async (page) => {
  await write(page, '"é😀"\npack | tripple3 | top');
  await page.locator(".cm-lintRange-error").hover();
  assert.deepEqual(await texts(page, ".cm-lintRange-error"), ["tripple3"]);
  assert.match(await page.locator(".cm-tooltip .tip").innerText(), /did you mean triple3/u);
});

scenario("an error in a run is underlined, explained, and scrolled to", async (page) => {
  await write(page, `1..5 | drop 2 | sandwich${"\n".repeat(80)}`);
  await press(page, /^Run/u);
  await finished(page);
  assert.equal((await texts(page, ".cm-lintRange-error")).join(""), "sandwich");
  assert.match(await page.locator(".problem").innerText(), /bad_value[^]*this gives \[3, 4, 5\][^]*Help:/u);
  const box = await page.locator(".problem").boundingBox();
  assert.ok(box && box.y > 0 && box.y < 768);
});

mainJob("typing, deleting and moving pass over results as if they were not there", async (page) => {
  await run(page, "pack\n1..5");
  await page.keyboard.type("0");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type(" | top\n");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Delete");
  await page.keyboard.type("; ");
  assert.equal(await script(page), "pack | top; 1..50");
});

const CHOSEN_TWICE = "odds { 1..2 | map { choose pack } | count red }";

scenario("a warning is drawn and underlined like an error, in another colour", async (page) => {
  const colours = async (severity: string, source: string, guilty: string, code: string) => {
    await run(page, source);
    const report = await page.locator(`.problem.${severity}`).innerText();
    assert.match(report, new RegExp(`${code}[^]*Line 1[^]*Help:`, "u"));
    const underline = page.locator(`.cm-lintRange-${severity}`, { hasText: guilty });
    return [
      await underline.evaluate((part) => getComputedStyle(part).textDecorationColor),
      await page.locator(".problem").evaluate((part) => getComputedStyle(part).backgroundColor),
    ];
  };
  const ofError = await colours("error", "[AS KH 2D] | flip", "flip", "trick::flip_on_cards");
  const ofWarning = await colours("warning", CHOSEN_TWICE, "choose", "trick::drawn_twice");
  assert.equal(new Set([...ofError, ...ofWarning]).size, 4);
  assert.match(await page.getByRole("status").innerText(), /^Finished, .* and 1 warning/u);
});

mainJob("Enter starts a new line unless a suggestion has been picked, and Tab takes the first", async (page) => {
  await write(page, "n + ");
  await page.keyboard.type("m");
  await page.getByRole("option").first().waitFor();
  // The editor ignores a key that comes as its list opens.
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
  await page.keyboard.type("rever");
  await page.getByRole("option", { name: "reverse" }).waitFor();
  await page.waitForTimeout(200);
  await page.keyboard.press("Tab");
  assert.equal(await script(page), "n + m\nreverse");
});

scenario("the help popup goes on Escape, and as soon as anything is typed", async (page) => {
  await write(page, "pack | take 5 | reverse");
  for (const [word, key] of [
    ["take", "Escape"],
    ["reverse", "Enter"],
  ]) {
    await page.locator(".cm-line .operation", { hasText: word }).hover();
    await page.locator(".brief").waitFor();
    await page.keyboard.press(key);
    assert.equal(await page.locator(".brief").count(), 0, key);
  }
});

scenario("a warning's underline stays until its line changes", async (page) => {
  await run(page, `${CHOSEN_TWICE}\n${CHOSEN_TWICE}\n`);
  const underlinedLines = () => page.locator(".cm-line:has(.cm-lintRange-warning)").count();
  for (const errors of [1, 0, 1]) {
    await (errors === 1 ? page.keyboard.type(")") : page.keyboard.press("Backspace"));
    // Nothing shows when a check finds no more than before.
    await page.waitForTimeout(1000);
    await becomes(() => page.locator(".cm-lintRange-error").count(), errors);
    assert.equal(await underlinedLines(), 2);
  }
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("1; ");
  assert.equal(await underlinedLines(), 1);
});

scenario("a run's error stays underlined and legible until its own line changes", async (page) => {
  await run(page, "6 * 7\n1..5 | sandwich\n");
  const underlined = async () => (await texts(page, ".cm-lintRange-error")).join("");
  await page.keyboard.type("oops");
  await becomes(underlined, "sandwichoops");
  assert.deepEqual([await isDimmed(page, ".value"), await isDimmed(page, ".problem")], [true, false]);

  // What a check can find, it can also find to be mended.
  await page.keyboard.press("Control+Enter");
  await finished(page);
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("let oops = ");
  await becomes(underlined, "");
});

scenario("all of a script's mistakes are underlined at once, and a run explains each", async (page) => {
  await write(
    page,
    'let hand = ["🂡", oops] | sortt\nlet n = 1 +* 2\nhand | take n | oops\npack | count { rank it == 14 }',
  );
  const mistakes = ["oops", "sortt", "*", "oops", "rank it == 14"];
  // The colours of the last mistake may split its underline into parts.
  const underlined = async () => (await texts(page, ".cm-lintRange-error")).join("");
  await becomes(underlined, mistakes.join(""));
  await page.keyboard.press("Control+Enter");
  await finished(page);
  assert.deepEqual(await texts(page, "#results .place"), ["Line 1", "Line 1", "Line 2", "Line 3", "Line 4"]);
  assert.equal(await underlined(), mistakes.join(""));
  assert.match(await page.getByRole("status").innerText(), /^5 errors/u);
});

scenario(
  "at 360 px the hint shows all of a warning's cure",
  async (page) => {
    await run(page, "odds { rank (choose pack) == rank (choose pack) } | chance true");
    await page.keyboard.press("F8");
    assert.match(await page.locator("#hint").innerText(), /from the deck without the first$/u);
    assert.ok(await isInView(page, "#hint"));
    assert.ok(
      await page
        .locator("#hint")
        .evaluate((hint) => [hint, hint.firstElementChild!].every((part) => part.scrollHeight <= hint.clientHeight)),
    );
  },
  PHONE,
);

scenario(
  "on a phone the editor has 16 px, and a line that wraps hangs below its start, in the tutorial too",
  async (page) => {
    await write(page, `{\n    ${"1 + ".repeat(30)}1\n}`);
    assert.equal(await page.locator(".cm-content").evaluate((text) => getComputedStyle(text).fontSize), "16px");
    await showPanel(page, "Tutorial");
    for (const selector of [".cm-line", "#tutorial-panel .example .line"]) {
      const hangs = await page.locator(selector).evaluateAll((lines) =>
        lines.flatMap((line) => {
          const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
          const words: DOMRect[] = [];
          while (walker.nextNode()) {
            for (const { index } of walker.currentNode.textContent!.matchAll(/\S+/gu)) {
              const range = new Range();
              range.setStart(walker.currentNode, index);
              range.setEnd(walker.currentNode, index + 1);
              words.push(range.getBoundingClientRect());
            }
          }
          return words.filter(({ top }) => top > words[0].bottom - 2).map(({ left }) => left > words[0].left + 10);
        }),
      );
      assert.deepEqual([...new Set(hangs)], [true], selector);
    }
  },
  PHONE,
);
