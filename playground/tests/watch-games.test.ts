import assert from "node:assert/strict";
import { readProjectFile, run } from "./playground.ts";
import { scenario } from "./scenario.ts";
import { allScenes, type Scene, STILL, watch } from "./watching.ts";

const pileOf = ({ piles }: Scene, name: string) => piles.find(({ caption }) => caption.startsWith(`${name}:`))?.cards;

scenario(
  "a card turns at the step that turns it, and a false count only looks",
  async (page) => {
    for (const source of ["[AS KH] | top | turn_over", "let c = top [AS KH]\nlet shown = turn_over c"]) {
      const [, looked, turned] = await watch(page, source);
      assert.deepEqual(looked.piles[0].cards, ["ace of spades, face down", "king of hearts, face down"]);
      assert.deepEqual(turned.piles[0].cards, ["ace of spades, face up", "king of hearts, face down"]);
    }
    const counts = (await watch(page, readProjectFile("scripts/false_count.trick"))).slice(1, -1);
    const packets = counts.map(({ piles }) =>
      piles
        .filter(({ caption }) => !caption.startsWith("Set aside"))
        .flatMap(({ cards }) => cards.map((card) => card.split(",")[0]))
        .toSorted(),
    );
    assert.equal(packets[0].length, 4);
    assert.deepEqual(new Set(packets.map(String)).size, 1);
    assert.equal(counts.filter(({ caption, value }) => caption.includes("_shows") && value !== "").length, 2);

    const [, cut, riffled, dealt] = await watch(page, "pack | free_cut | riffle | chunks 13");
    assert.match(cut.meaning, /top \d+ cards? to the bottom|stay in their order/u);
    assert.match(riffled.meaning, /^Cuts off the top \d+ cards/u);
    assert.equal(dealt.meaning, "Splits a list into packets of 13.");
  },
  STILL,
);

scenario(
  "a decision says what each option is worth, blackjack shows both hands, and discards are one pile",
  async (page) => {
    const luck = await watch(page, readProjectFile("scripts/push_your_luck.trick"), 0);
    const decisions = luck.filter(({ caption }) => caption.startsWith("You played"));
    assert.equal(decisions[0].meaning, "Worth on average: 9.289 for Hit, 0 for Stay.");
    for (const decision of decisions.slice(1)) {
      const total = pileOf(decision, "hand")!.reduce((sum, card) => sum + Number(card), 0);
      assert.match(decision.meaning, new RegExp(` ${total} for Stay`, "u"));
    }
    assert.equal(await page.locator("#choices li").count(), 0);

    await run(page, readProjectFile("scripts/blackjack.trick"));
    const round = await allScenes(page);
    const [yours, house] = ["yours", "house"].map((name) => pileOf(round.at(-1)!, name)!);
    assert.ok(yours.length >= 2 && house.length >= 2);
    assert.deepEqual(
      [...yours, ...house].toSorted(),
      round[1].piles[0].cards.slice(0, yours.length + house.length).toSorted(),
    );

    const gamble = /^let gamble [^]*?^\}$/mu.exec(readProjectFile("docs/games.md"))![0];
    const drawn = await watch(page, `${gamble}\nseat [You: { options seen -> Draw }] { gamble [AS 2H 3C 4D 5S 6H] }`);
    assert.deepEqual(
      drawn.at(-1)!.piles.map(({ caption }) => caption),
      ["stock: 0 cards", "Set aside: 6 cards"],
    );
  },
  STILL,
);
