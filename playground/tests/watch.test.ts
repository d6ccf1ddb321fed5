import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { cards, finished, PHONE, press, readProjectFile, run, texts } from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";
import { allScenes, inUse, type Scene, scene, STILL, told, watch } from "./watching.ts";

const onTable = async (page: Page) => (await cards(page, "#table")).join(" ");
const lit = async (page: Page) => (await texts(page, ".lit")).join("");

mainJob("stepping forwards and back moves the cards and lights up the source", async (page) => {
  await run(page, "let d = 1..4 | cut 1\nd | reverse");
  assert.deepEqual([await onTable(page), await lit(page)], ["1 2 3 4", "1..4"]);
  await press(page, "Step forward");
  await press(page, "Step forward");
  assert.deepEqual([await onTable(page), await lit(page)], ["1 4 3 2", "reverse"]);
  await press(page, "Step back");
  assert.deepEqual([await onTable(page), await lit(page)], ["2 3 4 1", "cut 1"]);
});

scenario("a loop deals from a deck that runs down, and no card is made or lost", async (page) => {
  const scenes = await watch(
    page,
    "var stock = [AS 2H 3C 4D]\nvar hand = []\nfor _ in 1..2 do hand ++= [top from stock]\nhand | reverse",
  );
  assert.ok(scenes.some(({ caption }) => caption === "hand ++= [top from stock]"));
  for (const { piles } of scenes) assert.equal(new Set(piles.flatMap((pile) => pile.cards)).size, 4);
  assert.deepEqual(inUse(scenes.at(-1)!), ["2 of hearts ace of spades"]);
});

scenario("a card slides from where it was to where it goes", async (page) => {
  await run(page, "1..4 | reverse");
  const [before, start, middle, end] = await page.evaluate(() => {
    const lefts = [document.querySelector('#table [aria-label="1"]')!.getBoundingClientRect().left];
    document.getElementById("forward")!.click();
    const card = document.querySelector('#table [aria-label="1"]')!;
    const [slide] = card.getAnimations();
    for (const share of [0, 0.6, 1]) {
      slide.currentTime = share * Number(slide.effect!.getComputedTiming().endTime);
      lefts.push(card.getBoundingClientRect().left);
    }
    return lefts;
  });
  assert.ok(Math.abs(start - before) < 1 && start < middle && middle < end, `${[before, start, middle, end]}`);
});

scenario("Watch plays a performance to its end", async (page) => {
  await run(page, "1..2 | top\n1..3 | reverse");
  await page.getByRole("button", { name: "Watch" }).last().click();
  await page.getByText("Step 2 of 2").waitFor();
  assert.equal(await onTable(page), "3 2 1");
  assert.equal(await page.locator("#play").innerText(), "Play");
});

scenario("a click follows one card", async (page) => {
  await run(page, "[AS KH 2D 3C] | deal_piles 2");
  await page.locator("#table").getByRole("img", { name: "king of hearts" }).click();
  assert.deepEqual(await texts(page, "#whereabouts"), ["at position 2"]);
  await press(page, "Step forward");
  assert.deepEqual(await texts(page, "#whereabouts"), ["at position 2 in pile 2"]);
  assert.equal(await page.locator(".followed").getAttribute("aria-label"), "king of hearts");
});

scenario("choices are shown, and Again draws new ones", async (page) => {
  await run(page, "1..3 | top\nlet n = choose 1..20\n1..20 | cut n | shuffle");
  await page.getByRole("button", { name: "Watch" }).last().click();
  const perform = async () => {
    await page.locator("#slider").press("End");
    const [chosen] = await texts(page, "#choices b");
    assert.deepEqual(await texts(page, "#choices code"), ["choose 1..20"]);
    assert.deepEqual(await cards(page, "#table"), await cards(page, "#results li:last-child"));
    assert.ok((await cards(page, "#table")).includes(chosen));
    return onTable(page);
  };
  const first = await perform();
  await press(page, "Again");
  await finished(page);
  assert.notEqual(await perform(), first);
});

scenario("a proof that holds is watched as one performance, through its functions", async (page) => {
  await run(
    page,
    "let mix d = d | reverse\nprove { let n = choose 1..9; given n == 2; 1..3 | cut n | mix | len == 3 }",
  );
  await press(page, "Watch one performance");
  assert.deepEqual(await texts(page, "#steps li"), ["choose 1..9", "1..3", "| cut n", "| mix", "| reverse", "| len"]);
  await page.getByLabel("Inner steps").uncheck();
  await page.getByRole("button", { name: "| mix" }).click();
  assert.deepEqual([await onTable(page), await texts(page, "#choices b")], ["2 1 3", ["2"]]);
  assert.equal(await page.locator("#steps li").count(), 5);
});

scenario("a proof that fails is watched as its failing case", async (page) => {
  await run(page, "prove { 1..5 | cut (choose 0..4) | top != 4 }");
  await press(page, "Watch the failing case");
  await page.getByRole("button", { name: "| cut" }).click();
  assert.deepEqual([await onTable(page), await texts(page, "#choices b")], ["4 5 1 2 3", ["3"]]);
  await press(page, "Step forward");
  assert.match(await page.locator("#verdict").innerText(), /^The claim fails: .*top is 4/u);
});

for (const [width, device] of Object.entries({ 1366: {}, 360: PHONE })) {
  scenario(
    `at ${width} px, the 21-card trick deals three columns, marks theirs, and picks it up between the others`,
    async (page) => {
      const scenes = await watch(page, readProjectFile("scripts/twenty_one.trick"), 0);
      const card = scenes[0].followed!;
      assert.ok(scenes.every(({ isInView, followed }) => isInView && followed === card));
      assert.deepEqual(scenes[3].tags, [`thought_of: ${card}`]);
      for (const round of [1, 2, 3]) {
        const [, dealt, theirs, others, , gathered] = scenes.filter(({ within }) => within.includes(`Round ${round}`));
        const columns = dealt.piles.slice(0, 3).map((pile) => pile.cards);
        const place = columns.findIndex((column) => column.includes(card));
        const [left, right] = columns.filter((_, index) => index !== place);
        assert.deepEqual(inUse(theirs), [columns[place].join(" ")]);
        assert.match(others.whereabouts, new RegExp(`in pile ${place + 1}$`, "u"));
        assert.equal(others.piles[place].caption, `Pile ${place + 1} theirs`);
        assert.equal(gathered.caption, "left ++ theirs ++ right");
        assert.deepEqual(gathered.piles[0].cards, [...left, ...columns[place], ...right]);
        assert.equal(gathered.piles[1].caption, "Set aside: 31 cards");
      }
      assert.equal(scenes.at(-1)?.whereabouts, "at position 11");
    },
    { ...device, ...STILL },
  );

  scenario(
    `at ${width} px, a followed card is in view in a long pile and in a deck of 99, and no name is cut`,
    async (page) => {
      const sources = [
        "let d = 1..200\nlet last = bottom d\nd | cut 70 | deal_piles 2 | map reverse | flatten",
        'let d = load "goblins.txt"\nlet last = bottom d\nd | cut 50 | reverse | shuffle | take 7',
      ];
      for (const source of sources) {
        const scenes = await watch(page, source);
        assert.deepEqual(
          scenes.filter(({ isInView }) => !isInView),
          [],
        );
      }
      await run(page, '["Asmoranomardicadaistinaculdacar", "Commander\'s Sphere", "Blasphemous Act"] | reverse');
      await press(page, "Watch");
      const broken = await page.locator(".card .name").evaluateAll((names) =>
        names.flatMap((name) =>
          Array.from(name.textContent.matchAll(/\S+/gu)).filter((word) => {
            const range = new Range();
            range.setStart(name.firstChild!, word.index);
            range.setEnd(name.firstChild!, word.index + word[0].length);
            const [only, ...more] = range.getClientRects();
            const card = name.parentElement!.getBoundingClientRect();
            return more.length > 0 || only.left < card.left || only.right > card.right;
          }),
        ),
      );
      assert.deepEqual([await page.locator(".card .name").count(), broken], [6, []]);
    },
    { ...device, ...STILL },
  );
}

scenario(
  "each move is a step however it is written, and the last is the result",
  async (page) => {
    assert.deepEqual(told(await watch(page, "let d = 1..5\nlet e = cut 2 d\ne")), [
      "d → 1 2 3 4 5",
      "cut 2 d → 3 4 5 1 2",
    ]);
    const nested = await watch(page, "faro out (pack | take 8)");
    assert.deepEqual(
      nested.map(({ caption }) => caption),
      ["pack", "| take 8", "faro out (pack | take 8)"],
    );
    assert.deepEqual(nested[2].piles[0].cards, await cards(page));
    assert.equal(nested[2].piles[1].cards.length, 44);
    const own =
      "let slip d = { let [upper, lower] = d | cut_off 2; lower ++ reverse upper }\nlet rot [a, b, c] = [b, c, a]\n";
    assert.deepEqual(told(await watch(page, `${own}1..3 | slip | rot`)), [
      "1..3 → 1 2 3",
      "| cut_off 2 → 1 2 / 3",
      "reverse upper → 2 1",
      "lower ++ reverse upper → 3 2 1",
      "| rot → 2 1 3",
    ]);
  },
  STILL,
);

scenario(
  "Watch under a name shows the moves that made it, and no others",
  async (page) => {
    const scenes = await watch(page, "let d = 1..4\nlet a = d | cut 1\nlet b = d | reverse\na\nb", 0);
    assert.deepEqual(told(scenes), ["d → 1 2 3 4", "| cut 1 → 2 3 4 1"]);
  },
  STILL,
);

scenario(
  "Baby Hummer shows the cuts and turns that lead to the chosen packet",
  async (page) => {
    let scenes = await watch(page, readProjectFile("scripts/baby_hummer.trick"));
    // One packet in 48 needs no mixing at all.
    for (let tries = 0; tries < 5 && !scenes.some(({ within }) => within.includes("mix")); tries += 1) {
      await press(page, "Again");
      await finished(page);
      scenes = await allScenes(page);
    }
    const mixes = scenes.filter(({ within }) => within.includes("mix"));
    assert.ok(mixes.length >= 2 && scenes.every(({ piles, isInView }) => piles.length <= 2 && isInView));
    for (const [index, { caption, piles }] of mixes.entries()) {
      const before = scenes[scenes.indexOf(mixes[index]) - 1].piles[0].cards;
      const turned = before.map((card) =>
        card.endsWith("up") ? card.replace(/up$/u, "down") : card.replace(/down$/u, "up"),
      );
      const cut = before.indexOf(piles[0].cards[0]);
      const expected =
        index % 2 === 0
          ? ["| free_cut", [...before.slice(cut), ...before.slice(0, cut)]]
          : ["| on_top 2 turn_over", [turned[1], turned[0], ...before.slice(2)]];
      assert.deepEqual([caption, piles[0].cards], expected);
    }
    assert.match(scenes.at(-1)!.tags[0], /^noted: /u);
  },
  STILL,
);

scenario(
  "the four aces are set up, shuffled and dealt to the dealer",
  async (page) => {
    const scenes = await watch(page, readProjectFile("scripts/four_aces.trick"));
    const captions = scenes.slice(-5).map(({ caption }) => caption);
    assert.deepEqual(captions, [
      "Round 1: faro in",
      "Round 2: faro in",
      "| deal_hands 4 5",
      "| bottom",
      "| poker_name",
    ]);
    const { piles, value } = scenes.at(-1)!;
    assert.deepEqual(
      piles.map((pile) => pile.cards.filter((card) => card.startsWith("ace")).length),
      [0, 0, 0, 4, 0],
    );
    assert.equal(value, "four of a kind");
  },
  STILL,
);

scenario(
  "a face-down card that is followed keeps its back",
  async (page) => {
    await watch(page, "[AS KH 2D] | turn_nth 3");
    const paint = (name: string) =>
      page
        .locator("#table")
        .getByRole("img", { name })
        .evaluate((card) => getComputedStyle(card).background);
    await page.locator("#table").getByRole("img", { name: "ace of spades, face down" }).click();
    assert.equal((await scene(page)).followed, "ace of spades, face down");
    assert.equal(await paint("ace of spades"), await paint("king of hearts"));
    assert.notEqual(await paint("ace of spades"), await paint("2 of diamonds"));
  },
  STILL,
);

scenario(
  "a position or a length is a number, even where the cards are numbers, and the top card is a card",
  async (page) => {
    for (const [look, value, given] of [
      ["position 5", "3", []],
      ["len", "9", []],
      ["top", "3", ["3"]],
    ]) {
      const last = (await watch(page, `1..9 | cut 2 | ${look}`)).at(-1)!;
      assert.deepEqual(
        [last.value, last.piles[0].cards.length, await texts(page, "#table .given .corner")],
        [value, 9, given],
      );
    }
  },
  STILL,
);

scenario(
  "named cards wear their names, and the followed card survives Again and Inner steps",
  async (page) => {
    const source =
      "let mix = free_cut | reverse\nlet d = pack | take 9 | shuffle\nlet [key, theirs] = [bottom d, top d]\nd | mix";
    const scenes = await watch(page, source);
    const shuffled = scenes[2].piles[0].cards;
    assert.deepEqual(scenes[1].piles[0].cards.slice(0, 2), ["ace of clubs", "2 of clubs"]);
    assert.deepEqual(scenes.at(-1)!.tags.toSorted(), [`key: ${shuffled[8]}`, `theirs: ${shuffled[0]}`]);
    for (const [label, isFollowed] of [
      [`theirs: ${shuffled[0]}`, ({ tags, followed }: Scene) => tags.includes(`theirs: ${followed}`)],
      ["7 of clubs", ({ followed }: Scene) => followed === "7 of clubs"],
    ] as const) {
      await page.locator("#follow").selectOption({ label });
      await page.getByLabel("Inner steps").click();
      assert.ok(isFollowed(await scene(page)), label);
      await press(page, "Again");
      await finished(page);
      await page.locator("#slider").press("End");
      assert.ok(isFollowed(await scene(page)), label);
    }
  },
  STILL,
);

scenario(
  "a choice of a word or a number is a step, with cards or without",
  async (page) => {
    const walk = await watch(page, "simulate 3 { 0 | until { it == 2 } { it + choose [1] } }");
    assert.equal(walk.filter(({ caption }) => caption.endsWith("choose [1]")).length, 2);
    assert.deepEqual(await texts(page, "#table .plaque"), ["2"]);
    const game = await watch(page, "odds { if choose [Hit, Hit] == Hit then [AS KH] | cut 1 | top else none }");
    assert.deepEqual(told(game).slice(1), [
      "[AS KH] → ace of spades king of hearts",
      "| cut 1 → king of hearts ace of spades",
      "| top → KH",
    ]);
    assert.deepEqual(await texts(page, "#choices b"), ["Hit"]);
  },
  STILL,
);

scenario(
  "a long loop shows its first rounds and its end, and each round can be one step",
  async (page) => {
    await run(page, "1..5 | repeat 1002 (cut 1 | reverse | reverse)");
    await page.getByLabel("Inner steps").uncheck();
    const steps = told(await allScenes(page));
    assert.deepEqual(
      [steps.length, steps[1], steps.at(-1)],
      [54, "Round 1: cut 1 | reverse | reverse → 2 3 4 5 1", "… 950 more rounds → 3 4 5 1 2"],
    );
  },
  STILL,
);
