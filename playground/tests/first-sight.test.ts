import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import type { Page } from "playwright-core";
import { cards, finished, press, readProjectFile, showPanel, texts } from "./playground.ts";
import { GAMES } from "./games.ts";
import { mainJob, scenario } from "./scenario.ts";

mainJob("the first sight is a trick that has already run", async (page) => {
  assert.ok((await cards(page)).length > 4 && (await cards(page, "#table")).length > 4);
  assert.match((await texts(page, ".proof")).join(), /^Proved/u);
  const chart = await page.locator(".chart").boundingBox();
  assert.ok(chart && chart.y + chart.height < 768, "the chart is in sight");
});

/** A mixed play is printed as `"Bet": 1/3`, and drawn as "Bet 1/3". */
const words = (text: string) => text.split(/[\s":]+/u).filter((word) => word !== "");

/** Checks the drawing of each result against the text that the command prints for it. */
async function checkDrawings(page: Page) {
  const results = await page.locator(".result:has(.printed)").evaluateAll((all) =>
    all.map((result) => ({
      printed: result.querySelector(".printed")?.textContent ?? "",
      parts: Array.from(
        result.querySelectorAll(".card, .proof, .value, .message, .table td, .chart th, .weight, .percent"),
        (part) =>
          (
            part.querySelector(".corner, .name, .source") ??
            (part.matches(".table td") ? part.firstChild : null) ??
            part
          ).textContent,
      ).concat(
        Array.from(result.querySelectorAll<HTMLTableCellElement>(".grid td:has([role=img])"), (cell) => {
          const row = cell.closest("tr")!.cells[0].textContent;
          const column = cell.closest("table")!.rows[0].cells[cell.cellIndex].textContent;
          const option = cell.querySelector("[role=img]")!.ariaLabel!;
          const [down, across] = Array.from(result.querySelectorAll(".axes b"), (axis) => axis.textContent);
          const isNamed = result.querySelector(".printed")!.textContent.startsWith(`[["${down}":`);
          const key = isNamed ? `"${down}": ${row}, "${across}": ${column}` : `${row}, ${column}`;
          return `[${key}]: ${/^\d+$/u.test(option) ? option : `"${option}"`}`;
        }),
      ),
    })),
  );
  for (const { printed, parts } of results) {
    const drawn = parts.map((part) =>
      part.replace(/[♣♦♥♠]\uFE0E/u, (suit) => "CDHS"["♣♦♥♠".indexOf(suit[0])]).replace("★", "Joker"),
    );
    const plain = words(printed.toLowerCase().replaceAll("`", "")).join("");
    for (const part of drawn.filter((each) => !each.includes("…") && each !== "total")) {
      // The command prints the result of a bare `odds` as a map, with no percentages.
      const isAdded = printed.startsWith("[") && /%$|^\d+$/u.test(part);
      assert.ok(isAdded || plain.includes(words(part.toLowerCase()).join("")), `${part} is not in ${printed}`);
    }
    assert.ok(drawn.length > 0 || printed === "[]", printed);
  }
}

scenario("the gallery has every script, by topic, and each gives what the command does", async (page) => {
  const names = readdirSync(new URL("../../scripts", import.meta.url)).filter((name) => name.endsWith(".trick"));
  await showPanel(page, "Examples");
  assert.equal(await page.locator(".gallery li").count(), names.length + GAMES.length);
  assert.ok((await page.locator("#examples-panel h2").count()) > 1);
  // The golden files are made with seed 0, and `cargo test` holds the command to them.
  await page.getByLabel("Seed", { exact: true }).fill("0");
  for (const name of names) {
    await page.locator(`[data-script="${name}"]`).click();
    await finished(page);
    const printed = (await texts(page, ".printed")).map((text) => `${text}\n`).join("");
    assert.equal(printed, readProjectFile(`scripts/${name.replace(/trick$/u, "out")}`), name);
    await checkDrawings(page);
  }
});

scenario("each example of the tutorial runs on a click, and shows what the tutorial says", async (page) => {
  const blocks = [
    ...readProjectFile("docs/tutorial.md").matchAll(/```trick\n([^`]*)```(?:\s*```output\n([^]*?)```)?/gu),
  ];
  await showPanel(page, "Tutorial");
  await page.getByLabel("Seed", { exact: true }).fill("0");
  assert.ok(blocks.length > 5);
  for (const [index, [, source, output]] of blocks.entries()) {
    await press(page, `Run example ${index + 1}`);
    await finished(page);
    const printed = (await texts(page, ".printed")).join("\n");
    const expectedError = /(?:^|# => )error: (?:trick::)?(\w+)/mu.exec(output ?? source);
    assert.deepEqual(
      await texts(page, ".error .kind code"),
      expectedError ? [`trick::${expectedError[1]}`] : [],
      source,
    );
    if (expectedError) continue;
    // The manual's examples share their dice, so what one shows by chance depends on those before it.
    if ((await page.locator("#player:not([hidden]) #again:not([hidden])").count()) > 0 && !/prove|odds/u.test(source))
      continue;
    const expected = output ?? Array.from(source.matchAll(/# => (.*)/gu), ([, shown]) => shown).join("\n");
    assert.ok(printed.endsWith(expected.trimEnd()), `${source} gave ${printed}`);
  }
});
