import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { choose, GAMES, options, plays, settled, sitDown } from "./games.ts";
import {
  becomes,
  cards,
  isInView,
  newTab,
  PHONE,
  press,
  readProjectFile,
  reload,
  seedField,
  sharedLink,
  start,
  texts,
  visit,
  write,
} from "./playground.ts";
import { mainJob, scenario } from "./scenario.ts";

/** The plays then come all at once. */
const STILL = { reducedMotion: "reduce" } as const;
const OVER = "The game is over";

const HIGH_CARD = `# The higher card takes each trick.
let game () = {
  var stock = shuffle (keep spades pack)
  var hands = [You: sort (take 3 from stock), Ann: sort (take 3 from stock)]
  var won = [You: 0, Ann: 0]
  for _ in 1..3 do {
    var table = []
    for player in [You, Ann] do {
      let card = ask player hands[player] [tricks: won, table: table, hand: hands[player]]
      hands[player] |= without [card]
      table ++= [card]
    }
    won[if rank (top table) > rank (bottom table) then You else Ann] += 1
  }
  won
}
let won = seat [You: human, Ann: bot 20] { game () }
"You took {won.You}."`;

async function begin(page: Page, source: string) {
  await start(page, source);
  return settled(page);
}

async function playFirst(page: Page) {
  await options(page).first().click();
  return settled(page);
}

function hand(page: Page) {
  return cards(page, "#game-near");
}

scenario(
  "each game in the gallery gives the plays that the command does, for the same seed and answers",
  async (page) => {
    await seedField(page).fill("0");
    assert.ok(GAMES.length >= 5);
    for (const game of GAMES) {
      await sitDown(page, game);
      const transcript = readProjectFile(`scripts/games/${game.replace(/trick$/u, "out")}`);
      const heard = new Set(await plays(page));
      // The command's Undo and Hint are the page's buttons, and each of its numbers is the place of an option.
      for (const answer of readProjectFile(`scripts/games/${game.replace(/trick$/u, "in")}`).split("\n")) {
        if (answer === "" || answer === "stop") break;
        if (answer === "undo" || answer === "hint") await press(page, answer === "undo" ? "Undo" : "Hint");
        else
          await options(page)
            .nth(Number(answer) - 1)
            .click();
        await settled(page);
        for (const sentence of await plays(page)) heard.add(sentence);
      }
      // The first is the rules. The command does not repeat a person's own plays, and joins one player's runs.
      const others = [...heard].slice(1).filter((sentence) => !/^You (?:played|chose)/u.test(sentence));
      const told = transcript.replaceAll(
        /^(\w+) (played|chose) (.*), then (.*)\.$/gmu,
        "$1 $2 $3.\n$1 played $4.\n$1 chose $4.",
      );
      assert.ok(others.length > 0, game);
      for (const sentence of others) assert.ok(told.includes(`${sentence}\n`), `${game}: ${sentence}`);
    }
  },
  STILL,
);

scenario(
  "a deal of Hearts is played to its end by touch, and shows no card before it is played",
  async (page) => {
    await page.setViewportSize({ width: 360, height: 640 });
    await sitDown(page, "hearts.trick");
    const dealt = await hand(page);
    assert.equal(dealt.length, 13);
    for (const [width, height] of [
      [844, 390],
      [360, 640],
    ]) {
      await page.setViewportSize({ width, height });
      for (const part of [".hand > :first-child", ".hand > :last-child", "#game-seen", "#game-hint"])
        assert.ok(await isInView(page, part), `${part} at ${width}`);
    }
    for (let trick = 0; trick < 13; trick += 1) {
      const played = (await plays(page)).flatMap((sentence) => /played (\w+)\.$/u.exec(sentence)?.[1] ?? []);
      const shown = (await cards(page, ":is(#game-panel, #results, #player:not([hidden]))")).filter(
        (card) => !dealt.includes(card),
      );
      const spelt = shown.map((card) => card!.replace(/^(\d+|\w)\w* of (\w)\w*$/u, "$1$2").toUpperCase());
      assert.deepEqual(
        spelt.filter((card) => !played.includes(card)),
        [],
      );
      assert.equal(await page.locator("button.watch").count(), 0);
      await options(page).last().tap();
      assert.equal(await settled(page), trick < 12 ? "Your turn" : OVER);
    }
    const scores = (await texts(page, ".printout")).map((line) => Number(/-?\d+/u.exec(line)![0]));
    assert.ok([-26, -78].includes(scores.reduce((sum, score) => sum + score)), String(scores));
    await page.getByRole("button", { name: "Watch it all" }).tap();
    await page.locator("#slider").fill((await page.locator("#slider").getAttribute("max"))!);
    assert.equal(new Set(await cards(page, "#table")).size, 52);
  },
  { ...PHONE, ...STILL },
);

mainJob("a game has Hint and Undo, and lasts through a reload", async (page) => {
  await sitDown(page, "hearts.trick");
  const dealt = await hand(page);
  await choose(page, "Hint");
  assert.match(await page.locator("#game-remark").innerText(), /^A bot would play \w+\.$/u);
  await page.locator(".hand .hinted").click();
  await settled(page);
  const [held, history] = [await hand(page), await plays(page)];
  assert.equal(held.length, 12);

  await reload(page);
  await settled(page);
  assert.deepEqual([await hand(page), await plays(page)], [held, history]);
  await choose(page, "Undo");
  assert.deepEqual(await hand(page), dealt);
  await choose(page, "New game");
  assert.notDeepEqual(await hand(page), dealt);
});

scenario(
  "a friend plays from a link, with a keyboard alone, and can take back the play that ended the game",
  async (page) => {
    await begin(page, HIGH_CARD);
    await playFirst(page);
    const link = await sharedLink(page);
    const friend = await newTab(page);
    await visit(friend, link);
    await settled(friend);
    assert.deepEqual(await texts(friend, "#game-news li"), ["The higher card takes each trick."]);
    const dealt = await hand(friend);
    assert.equal(dealt.length, 3);

    await friend.keyboard.press("ArrowRight");
    await friend.keyboard.press("ArrowRight");
    await friend.keyboard.press("Escape");
    await friend.keyboard.press("Enter");
    await settled(friend);
    assert.deepEqual(await hand(friend), [dealt[0], dealt[2]]);
    await friend.evaluate(axe.source);
    const { violations } = await friend.evaluate<axe.AxeResults>('axe.run("#aside", { resultTypes: ["violations"] })');
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
    for (const heading of ["Your turn", OVER]) {
      await friend.keyboard.press("Enter");
      assert.equal(await settled(friend), heading);
    }
    assert.match((await texts(friend, ".printout"))[0], /^You took \d\.$/u);
    await choose(friend, "Undo");
    assert.deepEqual(await hand(friend), [dealt[2]]);
  },
  STILL,
);

scenario("the others' plays come one at a time, and a double click makes one play", async (page) => {
  await begin(
    page,
    "seat [You: human, Ann: at_random] { for _ in 1..3 do { ask You [Go, Wait] none; for n in 1..3 do ask Ann [n] none }; You }",
  );
  await page.evaluate(`{
    window.counts = [];
    new MutationObserver(() => counts.push(document.querySelectorAll("#game-news li").length))
      .observe(document.getElementById("game-news"), { childList: true });
  }`);
  await page.getByRole("button", { name: "Go", exact: true }).dblclick();
  await settled(page);
  assert.deepEqual([...new Set(await page.evaluate<number[]>("counts"))], [1, 2, 3, 4]);
  assert.deepEqual(await plays(page), ["You chose Go.", "Ann chose 1.", "Ann chose 2.", "Ann chose 3."]);
});

scenario(
  "several cards are picked out and then played, and one of very many options is typed",
  async (page) => {
    await begin(
      page,
      `seat [You: human] {
        let hand = [AS AS 2H 3C]
        [decide (combinations 2 hand ++ [Pass]) [hand: hand], decide 1..10000 none, decide [Pass, 9D] none]
      }`,
    );
    await page.getByRole("button", { name: "ace of spades" }).nth(1).click();
    assert.deepEqual(await texts(page, "#game-near .option"), ["Pass"]);
    await page.getByRole("button", { name: "3 of clubs" }).click();
    assert.equal(await page.getByRole("button", { name: "2 of hearts" }).getAttribute("aria-disabled"), "true");
    await choose(page, "Play AS 3C");
    for (const [line, remark] of [
      ["0", "0 is not an option."],
      ["9876", ""],
    ]) {
      await page.getByLabel("Your play").fill(line);
      await choose(page, "Play it");
      assert.equal(await page.locator("#game-remark").innerText(), remark);
    }
    await choose(page, "9 of diamonds");
    assert.deepEqual(await texts(page, "#results .printed"), ["[[AS, 3C], 9876, 9D]"]);
  },
  STILL,
);

scenario(
  "two people at one screen see none of each other's secrets, and nothing can be watched until the end",
  async (page) => {
    const heading = await begin(
      page,
      `let deck = shuffle [Apple, Banana]
      len (reverse deck)
      seat [Ann: human, Bob: human] {
        let a = ask_secretly Ann [Rock, Paper] [mine: top deck]
        show_to Ann "Psst"
        [a, ask_secretly Bob [Scissors] [mine: bottom deck]]
      }`,
    );
    const table = () => page.locator("#game-panel").textContent();
    assert.equal(heading, "Pass the game to Ann");
    assert.equal(await page.locator("button.watch:visible").count(), 0);
    await choose(page, "Show the table to Ann");
    const [fruit] = await texts(page, "#game-seen dd");
    assert.equal(await choose(page, "Paper"), "Pass the game to Bob");
    assert.doesNotMatch((await table())!, /Paper|Psst|Apple|Banana/u);
    await choose(page, "Show the table to Bob");
    assert.doesNotMatch((await table())!, new RegExp(`Paper|Psst|${fruit}`, "u"));
    assert.equal(await choose(page, "Scissors"), OVER);
    assert.deepEqual((await plays(page)).slice(0, 3), [
      "Ann chose Paper.",
      "Shown only to Ann: Psst",
      "Bob chose Scissors.",
    ]);
    assert.ok((await page.locator("button.watch:visible").count()) > 0);
  },
  STILL,
);

scenario(
  "a game shows each line once, goes on by its old rules after an edit, and tells of an error",
  async (page) => {
    const source = `"<b>Before</b>"
seat [You: human] { for n in 1..2 do { print "Round {n}"; if decide ["<i>On</i>", Off] none == Off then break }; 0 }
seat [You: human] { 1 / decide [1, 0] none }`;
    await begin(page, source);
    await playFirst(page);
    await write(page, "1 + 1");
    assert.ok(await page.locator("#game-changed").isVisible());
    await playFirst(page);
    assert.equal(await choose(page, "0"), "The game cannot go on");
    assert.match((await texts(page, ".printout")).at(-1)!, /zero/u);

    await begin(page, source);
    await choose(page, "<i>On</i>");
    assert.deepEqual(await texts(page, "#results .printed"), ["<b>Before</b>", "Round 1", "Round 2"]);
    const told = ["<b>Before</b>", "Round 1", "You chose <i>On</i>.", "Round 2"];
    assert.deepEqual(await plays(page), told);
    await sitDown(page, "casino_blackjack.trick");
    await page.goBack();
    await becomes(() => plays(page), told);
    await choose(page, "Undo");
    assert.deepEqual(await plays(page), told.slice(0, 2));
    await start(page, "1 + 1");
    await page.getByRole("tab", { name: "Game" }).waitFor({ state: "hidden" });
  },
  STILL,
);
