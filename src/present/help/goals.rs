//! Pages for someone who knows what they want to do, but not which operations do it.

pub struct Goal {
    /// One word, which no other page of the help has for its name.
    pub name: &'static str,
    pub title: &'static str,
    /// What else someone with this goal might type, separated by commas.
    pub search_words: &'static str,
    pub advice: &'static str,
    /// Programs, each with what it prints.
    pub examples: &'static [(&'static str, &'static str)],
}

pub static GOALS: &[Goal] = &[
    Goal {
        name: "spectator",
        title: "Letting a spectator choose",
        search_words: "volunteer, audience, pick a card, free choice, always works, self working, proof, magic trick",
        advice: "`choose` names a number or a card, `pick` takes a card out, and `free_cut`, `riffle` and `shuffle` \
                 mix the cards. On its own, each happens once, at random. Inside `prove`, it happens in every way that \
                 it can, so you learn whether the trick always works.",
        examples: &[(
            "prove {\n  let [card, rest] = pack | pick\n  rest | insert 7 card | nth 7 == card\n}",
            "proved for all 52 cases",
        )],
    },
    Goal {
        name: "force",
        title: "Forcing a card",
        search_words: "prediction, predict, mind reading",
        advice: "In a force, every choice leads to the same card. Write the procedure inside `prove`, and claim on the \
                 last line that it ends at that card. Here the spectator deals 10 to 19 cards, adds the two digits of \
                 their number, and counts that far down the pile. They always reach the card that was tenth.",
        examples: &[(
            "prove {\n  let n = choose 10..19\n  let [pile, _] = pack | deal_off n\n  \
             pile | nth (digits 10 n | sum) == nth 10 pack\n}",
            "proved for all 10 cases",
        )],
    },
    Goal {
        name: "setup",
        title: "Finding the order to start from",
        search_words: "set up, stack the deck, arrange, prearranged, work backwards",
        advice: "Write the order that you want to end with, and `undo` your moves to get the order to start from. \
                 `route` finds the moves that lead from one order to another, and `stack` has the famous orders.",
        examples: &[("[AS 2S 3S 4S 5S] | undo (down_under | reverse)", "[AS, 5S, 2S, 4S, 3S]")],
    },
    Goal {
        name: "key_card",
        title: "Finding a card by its neighbour",
        search_words: "locator, glimpse, find their card, chosen card, reveal",
        advice: "Give a card a name with `let`, and `position` tells you later where it has gone. Here you glimpse the \
                 bottom card, and the spectator looks at the top one and cuts. Their card is the one after your key.",
        examples: &[(
            "let cards = shuffle pack\nlet [chosen, key] = [top cards, bottom cards]\nlet after = cards | free_cut\n\
             after | cut (position key after) | top == chosen",
            "true",
        )],
    },
    Goal {
        name: "sleights",
        title: "Writing a secret move",
        search_words: "false shuffle, false cut, double lift, palm, second deal, bottom deal, pass, control, cheat",
        advice: "Write what really happens to the cards, not what the audience sees. A false shuffle or cut changes \
                 nothing, so leave it out. A pass is a `cut`, a control is a `move`, a palm is a `cut_off`, and a \
                 double lift shows `nth 2`. `elmsley` and `jordan` are false counts.",
        examples: &[("let second_deal = move 2 1 | deal_off 1\n[AS KH 2D] | second_deal", "[[KH], [AS, 2D]]")],
    },
    Goal {
        name: "probability",
        title: "Finding how likely something is",
        search_words: "chances, likely, coin, coin flip, heads, birthday problem, distribution, expected value, \
                       binomial distribution, independent events, lottery, win rate",
        advice: "Write what happens inside `odds`, and end with what you want to know. That gives the exact chance of \
                 each outcome. Then `chance` picks one out, `mean` gives the average, and `chart` draws them all.",
        examples: &[
            ("odds { roll 3 [Heads, Tails] | count Heads }", "[0: 1/8, 1: 3/8, 2: 3/8, 3: 1/8]"),
            ("odds { pack | draw 2 | all red } | chance true | percent", "24.51%"),
            (
                "# Do two of 23 people have the same birthday?\n\
              odds { roll 23 365 | unique | len < 23 } | chance true | percent",
                "50.73%",
            ),
        ],
    },
    Goal {
        name: "conditional",
        title: "Odds when you already know something",
        search_words: "conditional probability, bayes, given that, assume",
        advice: "Say what you know with `given`. The cases in which it is false are dropped, and the odds are shared \
                 among the rest. Here at least one of two coins shows heads. Do both?",
        examples: &[(
            "odds {\n  let coins = roll 2 [Heads, Tails]\n  given coins | any Heads\n  \
             coins | all Heads\n} | chance true",
            "1/3",
        )],
    },
    Goal {
        name: "estimates",
        title: "Trying something many times at random",
        search_words: "monte carlo, simulation, experiment, trials, seed, repeatable, confidence interval",
        advice: "`simulate` runs the braces many times, and counts the outcomes. `chance` turns the counts into an \
                 estimate, and `margin` says how far out that may be. The counts differ from run to run, unless you \
                 set the seed, which is the number that random choices start from.",
        examples: &[("simulate 10_000 { roll 2 6 | sum } | chance 7 | between 0.14 0.2", "true")],
    },
    Goal {
        name: "dice",
        title: "Rolling dice",
        search_words: "die, d6, d20, advantage, exploding dice, reroll, dice pool, drop lowest, random number",
        advice: "`roll 3 6` rolls three dice with six sides, and sorts them, lowest first. For one die, write `choose \
                 1..6`. To roll again until you like the result, use `until`.",
        examples: &[
            ("# Advantage: the better of two.\nodds { roll 2 20 | max } | chance (at_least 11)", "3/4"),
            ("# Reroll every 1.\nodds { choose 1..6 | until (at_least 2) { choose 1..6 } } | mean", "4"),
            (
                "# A six explodes: roll again, and add.\n\
              let explode () = { let n = choose 1..6; if n == 6 then 6 + explode () else n }\n\
              odds { explode () } | mean",
                "21/5",
            ),
        ],
    },
    Goal {
        name: "outs",
        title: "The odds of a poker hand",
        search_words: "flush draw, straight draw, flop, turn and river, pot odds, texas holdem, hold'em, who wins",
        advice: "Take the cards that you can see out of the pack with `without`, and draw the rest inside `odds`. A \
                 call pays if your chance to win is more than your share of the final pot. Against another hand or a \
                 range, use `equity`.",
        examples: &[
            (
                "let seen = [AH 7H KH 2H 9C]\n\
              odds { pack | without seen | draw_hand 2 | any hearts } | chance true | percent",
                "34.97%",
            ),
            ("odds { pack | draw_hand 5 | poker_name } | chance \"flush\" | percent", "0.20%"),
        ],
    },
    Goal {
        name: "opening_hand",
        title: "What you will draw from your deck",
        search_words: "starting hand, lands, mana, mana curve, mtg, magic the gathering, commander, on the play, \
                       hypergeometric, without replacement",
        advice: "Make a `deck` from counts, or `load` your list, and count what `draw_hand` gives inside `odds`. For a \
                 later turn, draw as many cards as you will have seen by then: by turn three that is 9 on the play, \
                 and 10 on the draw. `all_of` asks for several cards together.",
        examples: &[(
            "let library = deck [Land: 24, Spell: 36]\n\
             odds { library | draw_hand 7 | count Land } | chance (between 2 4) | percent",
            "77.46%",
        )],
    },
    Goal {
        name: "mulligan",
        title: "Drawing again when you do not like a hand",
        search_words: "redraw, reshuffle, keep a hand",
        advice: "Draw a hand, test it with `if`, and draw again if it fails. Each draw starts from the whole deck, as \
                 if the first hand had been shuffled back in. Use `while` to go on for as long as it takes, and \
                 `decide` to find out which hands are best kept.",
        examples: &[(
            "let lands_in n = deck [Land: 24, Spell: 36] | draw_hand n | count Land\nodds {\n  \
             let lands = lands_in 7\n  if between 2 4 lands then lands else lands_in 7\n\
             } | chance (between 2 4) | percent",
            "94.92%",
        )],
    },
    Goal {
        name: "own_deck",
        title: "Using cards of your own",
        search_words: "custom deck, custom cards, make a deck, import a deck, deck list, tokens, tarot, add a card",
        advice: "A card can be a playing card, a number or a name. `deck` makes so many copies of each, `++` adds one \
                 packet to another, and `load` reads a deck list or a spreadsheet from a file. A card with several \
                 details can be a map, such as `[name: Mage, cost: 3]`.",
        examples: &[
            ("deck [Gold: 2, \"Ice Storm\": 1]", "[\"Gold\", \"Gold\", \"Ice Storm\"]"),
            ("pack ++ [Joker, Joker] | len", "54"),
        ],
    },
    Goal {
        name: "piles",
        title: "Keeping several piles or hands",
        search_words: "packets, discard pile, draw pile, gather, split the deck, scry",
        advice: "Keep each pile in a variable, and deal `from` it, so that it runs down. `++=` puts cards under a pile. \
                 `cut_off`, `deal_off`, `deal_piles` and `deal_hands` make several piles at once, and `flatten` \
                 gathers them.",
        examples: &[
            (
                "var stock = 1..6\nvar hand = take 2 from stock\nstock ++= take 1 from hand\n[hand, stock]",
                "[[2], [3, 4, 5, 6, 1]]",
            ),
            ("let [upper, lower] = 1..6 | cut_off 2\nlower ++ upper", "[3, 4, 5, 6, 1, 2]"),
        ],
    },
    Goal {
        name: "decisions",
        title: "Finding the best way to play",
        search_words: "best move, push your luck, hit or stand, blackjack, monty hall, crib sheet, patience, solitaire",
        advice: "Write `decide` where the player has a say, with the options and what the player can see. `odds` then \
                 gives the result of the best play, and `strategy` says what that play is. `decide` is for one \
                 player. For a game with an opponent or a partner, use `ask`.",
        examples: &[(
            "# You have picked door 1, and the host opens another with no car.\nodds {\n  let car = choose 1..3\n  \
             let opened = choose ([2, 3] | reject car)\n  decide 1..3 opened == car\n} | chance true",
            "2/3",
        )],
    },
    Goal {
        name: "opponent",
        title: "A game for two or more players",
        search_words: "two players, several players, multiplayer, take turns, bluff, bluffing, game theory, nash \
                       equilibrium, mixed strategy, minimax, rock paper scissors, hidden information",
        advice: "Write `ask` wherever a player has a say, with their name, their options and what they can see. End \
                 with the winner, or with a map of scores. For two opponents, `worth` gives each one's result with the \
                 best play, and `strategy` gives that play, bluffs and all. For more players, or a large game, use \
                 `playtest`.",
        examples: &[(
            "# Ann holds a jack or a king. How often should she bluff?\nlet game () = {\n  \
             let card = choose [JS, KS]\n  let showdown stake = if card == KS then stake else -stake\n  \
             let won = if ask Ann [Check, Bet] card == Check then showdown 1\n    \
             else if ask Bob [Fold, Call] none == Fold then 1 else showdown 2\n  [Ann: won, Bob: -won]\n}\n\
             (strategy { game () }).Ann[JS]",
            "[\"Check\": 2/3, \"Bet\": 1/3]",
        )],
    },
    Goal {
        name: "partners",
        title: "A trick or a game for partners",
        search_words: "assistant, accomplice, confederate, secret code, signal, cooperative, team",
        advice: "`ask` each partner, with only what that one can see, and end with whether they have succeeded. `holds` \
                 then says whether some code that they agree on beforehand always works, and `strategy` gives the code.",
        examples: &[(
            "holds {\n  let card = choose pack\n  ask Assistant [Up, Down] card\n  \
             ask Magician [red, black] none == color card\n}",
            "true",
        )],
    },
    Goal {
        name: "play",
        title: "Sitting down to play a game",
        search_words: "play a game, play against the computer, computer player, ai, interactive, input, hot seat, \
                       take back a move, hint, hearts game, crazy eights, love letter",
        advice: "Write the rules with `ask`, and say who plays with `seat`: `human` for a person, `bot 100` for the \
                 computer, or `at_random`. On your turn, type an option or its number, or `undo`, `hint` or `stop`. \
                 To play the game below yourself, put `human` in place of `at_random`.",
        examples: &[(
            "# Take 1 to 3 matches. Whoever takes the last one wins.\nlet matches () = {\n  var left = 5\n  \
             while true do for player in [Ann, Bob] do {\n    left -= ask player 1..(min [3, left]) left\n    \
             if left == 0 then return player\n  }\n}\nseat [Ann: bot 500, Bob: at_random] { matches () }",
            "Ann",
        )],
    },
    Goal {
        name: "balance",
        title: "Comparing versions of a deck or a rule",
        search_words: "tune, sweep, what if, how many copies, deck building",
        advice: "Give your question a name, with a parameter for what may change, and ask it for each value with \
                 `map`. `plot` draws the answers, and `csv` writes them for a spreadsheet. To see if a game \
                 for several players is fair, use `playtest`.",
        examples: &[(
            "let hit dice = odds { roll dice 6 | any 6 } | chance true\n1..3 | map { [it, hit it] } | to_map",
            "[1: 1/6, 2: 11/36, 3: 91/216]",
        )],
    },
    Goal {
        name: "loops",
        title: "Doing something again and again",
        search_words: "for, for each, while, iterate, rounds, turns, several times",
        advice: "`for` does something for each item of a list, and `while` goes on for as long as a test is true. Keep \
                 what changes in a `var`. In a pipeline, `repeat` does a step a set number of times, `until` does it \
                 until a test is true, and `map` does something to each item.",
        examples: &[
            ("var total = 0\nfor card in [2H 3S] do total += rank card\ntotal", "5"),
            ("var stock = 1..9\nvar total = 0\nwhile total < 10 do total += top from stock\nstock", "[5, 6, 7, 8, 9]"),
            ("1..5 | repeat 2 (cut 1)", "[3, 4, 5, 1, 2]"),
            ("1..5 | until { top it == 4 } (cut 1)", "[4, 5, 1, 2, 3]"),
            ("1..3 | map { it * 10 }", "[10, 20, 30]"),
        ],
    },
    Goal {
        name: "functions",
        title: "Naming a value, or a move of your own",
        search_words: "variable, define, assign, parameter, argument, step, routine, make my own move",
        advice: "`let` gives a name to a value. It can also name a step, which is moves with no deck in front of them. \
                 Words between the name and the `=` are parameters: details that you fill in each time. For a name \
                 whose value changes, such as a score, use `var`.",
        examples: &[
            ("let hand = pack | take 2\nhand", "[AC, 2C]"),
            ("let mix n = cut n | reverse\n1..5 | mix 2", "[2, 1, 5, 4, 3]"),
        ],
    },
    Goal {
        name: "recursion",
        title: "A function that uses itself",
        search_words: "recursive, random walk, markov chain, gambler's ruin",
        advice: "A function may use its own name, as long as an `if` gives it somewhere to stop. Like `while`, that can \
                 play a game turn after turn. Here you bet one chip at a time, until you have ten or none.",
        examples: &[(
            "let play chips =\n  if chips == 0 or chips == 10 then chips\n  else play (chips + choose [-1, 1])\n\
             odds { play 3 }",
            "[0: 7/10, 10: 3/10]",
        )],
    },
    Goal {
        name: "kinds",
        title: "The kinds of value",
        search_words: "types, string, array, dictionary, boolean, float, integer, fraction",
        advice: "There are numbers, which are exact; playing cards; texts; `true`, `false` and `none`; lists, such as \
                 a deck; maps, in which you look things up by a key; and functions.",
        examples: &[(
            "[0.5, AS, \"some text\", true, [1, 2], [cost: 3]]",
            "[1/2, AS, \"some text\", true, [1, 2], [\"cost\": 3]]",
        )],
    },
    Goal {
        name: "watching",
        title: "Seeing what happens, move by move",
        search_words: "debug, trace, step by step, show moves, counterexample, proof fails, animate",
        advice: "Put `print` between two moves to see the cards there. In the playground, Watch shows every move, \
                 and if a proof fails, the case in which it does. On the command line, `trick --trace` does that, and \
                 so does `:trace on` in the REPL.",
        examples: &[("1..4 | cut 1 | print | top", "[2, 3, 4, 1]\n2")],
    },
    Goal {
        name: "limits",
        title: "When a question is too large",
        search_words: "too slow, too many cases, too many possibilities, timeout, out of memory, faster, speed, hangs",
        advice: "`prove` and `odds` must cover every case, and some questions have too many. Ask about less: a count \
                 or one card, not a whole order. Use `draw_hand` and `roll` where the order does not matter. For a \
                 game, use `worth`. Failing that, `simulate` gives an estimate. On the command line, `--max-cases` and \
                 `--max-memory` allow more work, and `--timeout` sets a time to give up.",
        examples: &[("odds { pack | shuffle | take 26 | count red } | chance 13 | percent", "21.81%")],
    },
];
