import assert from "node:assert/strict";
import { press, run, script, showPanel, texts, write } from "./playground.ts";
import { scenario } from "./scenario.ts";

scenario("the tutorial sends nobody to a terminal, and its names lead to help", async (page) => {
  await showPanel(page, "Tutorial");
  const prose = (await texts(page, "#tutorial-panel > :is(p, ul)")).join("\n");
  assert.doesNotMatch(
    prose,
    /\bREPL\b|--trace|:trace|type (?:trick|help)|\.trick|scripts\/|folder|In the playground/iu,
  );
  assert.match(prose, /Press Run on an example[^]*Watch the failing case[^]*Three things[^]*Download CSV/u);
  await page.locator("#tutorial-panel").getByRole("button", { name: "given" }).first().click();
  assert.match(await page.locator("#help-page").innerText(), /^given condition/u);
  await page.keyboard.press("Escape");
  assert.ok(
    await page
      .locator("#tutorial-panel")
      .evaluate((panel) => panel.scrollTop > 0 && panel.contains(document.activeElement)),
  );
});

scenario("no blurb or page of help speaks of a terminal, and `help decide` leads to its page", async (page) => {
  const OF_A_TERMINAL = /terminal|command line|\bREPL\b|standard input|working directory|(?<!\S)--\w|trick \S+\.trick/u;
  await showPanel(page, "Examples");
  assert.deepEqual(
    (await texts(page, ".gallery li")).filter((blurb) => OF_A_TERMINAL.test(blurb)),
    [],
  );
  await showPanel(page, "Help");
  const pages = await page.getByLabel("Search the help").evaluate((search: HTMLInputElement) => {
    const shown = document.getElementById("help-page")!;
    const topics = Array.from(shown.querySelectorAll("h2, [data-topic]"), (name) => name.textContent);
    return topics.map((topic) => {
      search.value = topic;
      search.dispatchEvent(new Event("input"));
      return shown.textContent;
    });
  });
  assert.deepEqual([pages.length > 200, pages.filter((text) => OF_A_TERMINAL.test(text))], [true, []]);

  await showPanel(page, "Tutorial");
  await press(page, "Help on decide");
  assert.match(await page.locator("#help-page").innerText(), /^decide options seen/u);
  await run(page, "help cut");
  await press(page, "Help on cut");
  assert.match(await page.locator("#help-page").innerText(), /^cut n deck/u);
});

scenario("a check that stops a run links to its help", async (page) => {
  await run(page, "[AS KH 2D] | flip");
  await press(page, "Help on flip_on_cards");
  assert.match(await page.locator("#help-page").innerText(), /^trick::flip_on_cards/u);
  assert.deepEqual(await texts(page, "#help-page dt button"), []);
});

scenario("help has the signs of the language, and a search puts a name's own page first", async (page) => {
  await showPanel(page, "Help");
  const pages = {
    "+": /^a \+ b/u,
    "%": /remainder/u,
    "==": /^a == b/u,
    "..": /^first\.\.last/u,
    comment: /^comments/u,
    digit: /^digits base n/u,
    language: /pipes[^]*prove/u,
  };
  for (const [topic, start] of Object.entries(pages)) {
    await page.getByLabel("Search the help").fill(topic);
    assert.match(await page.locator("#help-page").innerText(), start);
  }
});

scenario("F1 opens the help that the hint shows, and Escape returns", async (page) => {
  await write(page, "pack | deal_piles 3");
  await page.keyboard.press("F1");
  assert.match(await page.locator("#help-page").innerText(), /^deal_piles/u);
  await page.keyboard.press("Escape");
  await page.keyboard.type("0");
  assert.deepEqual(
    [await script(page), await page.locator("#watch-panel").isVisible()],
    ["pack | deal_piles 30", true],
  );
  await run(page, "[AS KH 2D] | flip");
  await page.keyboard.press("F1");
  assert.match(await page.locator("#help-page").innerText(), /^trick::flip_on_cards/u);
});

scenario("the page has the licence notices of its crates and packages, each text once", async (page) => {
  await showPanel(page, "Help");
  await page.getByText("Licences").click();
  const notices = await page.locator(".licences pre:not(:empty)").innerText();
  for (const part of ["@codemirror/view", "Marijn Haverbeke", "dashu-ratio", "encoding_rs", "WHATWG", "dlmalloc"]) {
    assert.ok(notices.includes(part), part);
  }
  const licences = notices.split("\n\n* * *\n\n").map((entry) => entry.slice(entry.indexOf("\n\n")));
  assert.equal(new Set(licences).size, licences.length);
  assert.doesNotMatch(notices, /^(?:clap|esbuild|serde_derive) /mu);
});
