//! What the help says of the words that belong to the language itself.

pub struct Keyword {
    pub names: &'static [&'static str],
    pub usages: &'static [&'static str],
    pub summary: &'static str,
    /// Programs, each with what it prints.
    pub examples: &'static [(&'static str, &'static str)],
}

pub static KEYWORDS: [Keyword; 21] = [
    Keyword {
        names: &["let"],
        usages: &["let name = value", "let [first, ..rest] = list", "let name a b = value", "let name () = value"],
        summary: "Names a value, takes a list apart, or defines a function. A pipeline with no deck at its start is a \
                  step, which can be named too. A later `let` may reuse any name.",
        examples: &[
            ("let hand = [AS KH 2D]; hand | reverse", "[2D, KH, AS]"),
            ("let [card, ..rest] = 1..4; rest", "[2, 3, 4]"),
            ("let add a b = a + b; add 2 3", "5"),
            ("let mix = cut 2 | reverse; 1..5 | mix", "[2, 1, 5, 4, 3]"),
        ],
    },
    Keyword {
        names: &["var"],
        usages: &["var name = value", "name = value", "name += value", "name |= step", "name[key] = value"],
        summary: "Starts a variable: a name that can be given a new value, with `=`, `+=`, `-=`, `*=` or `++=`. `|=` \
                  passes it through a step. One part of a list or a map can be set in the same ways.",
        examples: &[
            ("var pot = 5; pot += 2; pot", "7"),
            ("var stock = 1..3; stock |= reverse; stock", "[3, 2, 1]"),
            ("var scores = [Ann: 0, Bob: 0]; scores[Bob] += 1; scores", "[\"Ann\": 0, \"Bob\": 1]"),
        ],
    },
    Keyword {
        names: &["for", "in", "do"],
        usages: &["for name in list do …"],
        summary: "A loop that does something once for each item of a list, or for each entry of a map. After `do` comes \
                  one statement, or several in braces.",
        examples: &[
            ("var total = 0; for n in 1..4 do total += n; total", "10"),
            ("for [name, score] in [Ann: 3] do print \"{name} has {score}\"", "Ann has 3"),
        ],
    },
    Keyword {
        names: &["while", "break"],
        usages: &["while condition do …", "break"],
        summary: "A loop that goes round for as long as the condition is true. `break` leaves a `while` or a `for` at \
                  once.",
        examples: &[
            ("odds { var throws = 1; while choose 1..6 != 6 do throws += 1; throws } | mean", "6"),
            ("var n = 0; while true do { n += 3; if n > 10 then break }; n", "12"),
        ],
    },
    Keyword {
        names: &["return"],
        usages: &["return value"],
        summary: "Leaves the function that is being defined, or the braces of a form such as `odds`, with this result.",
        examples: &[(
            "let first_red cards = { for c in cards do if color c == red then return c; none }; first_red [AS 2H]",
            "2H",
        )],
    },
    Keyword {
        names: &["from"],
        usages: &["top from stock", "take n from stock", "draw n from stock", "keep match from stock"],
        summary: "Takes cards off a variable and gives them, so that the deck runs down and no card is dealt twice. It \
                  may also follow `bottom`, `take_last n` and `choose`.",
        examples: &[("var stock = 1..5; let hand = take 2 from stock; [hand, stock]", "[[1, 2], [3, 4, 5]]")],
    },
    Keyword {
        names: &["if", "then", "else"],
        usages: &["if condition then value else value"],
        summary: "One value or the other. The condition must be `true` or `false`. An `if` that only does something, such as set a variable, needs no `else`.",
        examples: &[
            ("if rank AS == 1 then \"ace\" else \"other\"", "ace"),
            ("1..4 | map { if it % 2 == 0 then it else 0 }", "[0, 2, 0, 4]"),
        ],
    },
    Keyword {
        names: &["prove"],
        usages: &["prove { … }"],
        summary: "Follows every way that the choices in the braces can go, and checks that each ends in `true`. If \
                  one does not, the error shows its choices. A claim is proved only if every case has been covered.",
        examples: &[("prove { let n = choose 1..6; n + (7 - n) == 7 }", "proved for all 6 cases")],
    },
    Keyword {
        names: &["odds"],
        usages: &["odds { … }"],
        summary: "The exact probability of each value that the braces can give, as a map from outcome to fraction. \
                  `chance`, `mean` and `chart` read such a map.",
        examples: &[
            ("odds { choose pack | color }", "[\"black\": 1/2, \"red\": 1/2]"),
            ("odds { choose 1..6 + choose 1..6 } | chance 7", "1/6"),
        ],
    },
    Keyword {
        names: &["simulate"],
        usages: &["simulate trials { … }"],
        summary: "Runs the braces many times at random, and gives a map from outcome to count. It is an estimate, \
                  for questions with too many cases for `odds`.",
        examples: &[
            ("simulate 1000 { pack | shuffle | top | color } | keys", "[\"black\", \"red\"]"),
            ("simulate 100 { pack | riffle | len }", "[52: 100]"),
        ],
    },
    Keyword {
        names: &["holds"],
        usages: &["holds { … }"],
        summary: "Whether the claim in the braces is always true, as `true` or `false`, to use in `keep` or `if`. If \
                  any case ends in an error, so does `holds`.",
        examples: &[(
            "2..6 | keep { holds { 1..it | repeat 2 (cut (choose 0..1)) | top <= 3 and it % 2 == 0 } }",
            "[2, 4, 6]",
        )],
    },
    Keyword {
        names: &["example"],
        usages: &["example { … }"],
        summary: "Finds one way for the choices in the braces to go that passes every `given`, and gives the last \
                  line's value, such as a stack that does what a trick needs. It is the same one each time, or `none` \
                  if there is no way. Put each `given` as early as you can, since a false one rules out all that \
                  would follow it.",
        examples: &[
            ("example { let d = shuffle 1..5; given down_under d == 1..5; d }", "[5, 1, 4, 2, 3]"),
            ("example { let n = choose 1..6; given n * n == 10; n }", "none"),
        ],
    },
    Keyword {
        names: &["strategy"],
        usages: &["strategy { … }"],
        summary: "The best play of the game in the braces, for a crib sheet: a map from each thing that `decide` is \
                  shown to the best option. Where that depends on what came earlier, the entry lists the options.",
        examples: &[(
            "strategy { let r = choose 1..3; if decide [Keep, Reroll] r == Keep then r else choose 1..3 }",
            "[1: \"Reroll\", 2: \"Keep\", 3: \"Keep\"]",
        )],
    },
    Keyword {
        names: &["compare_plays"],
        usages: &["compare_plays { … }"],
        summary: "What each option of the game's first `decide` is worth: a map from the option to the mean outcome, \
                  with the best play after it.",
        examples: &[(
            "compare_plays { if decide [Keep, Reroll] 4 == Keep then 4 else choose 1..6 }",
            "[\"Keep\": 4, \"Reroll\": 7/2]",
        )],
    },
    Keyword {
        names: &["worth"],
        usages: &["worth error { … }"],
        summary: "What the game in the braces is worth with the best play: a map from each player to their mean score, \
                  or one number if nobody is asked by name. The answer is sure to be within the error. An error of 0 \
                  is exact, and a larger one reaches larger games.",
        examples: &[(
            "worth 0 { if ask_secretly Ann [H, T] none == ask_secretly Bob [H, T] none then Ann else Bob }",
            "[\"Ann\": 1/2, \"Bob\": 1/2]",
        )],
    },
    Keyword {
        names: &["playtest"],
        usages: &["playtest games seats { … }"],
        summary: "Plays the game in the braces so many times, with the seats as for `seat`. It gives a table of each \
                  player's wins or mean score, the draws, the turns in a game and the options in a turn. Each row has \
                  a `mean` and its `margin`. Set a bot against random players to see how much skill counts.",
        examples: &[(
            "let report = playtest 400 [Ann: bot 20, Bob: at_random] {\n  \
             if ask Ann 1..3 none >= ask Bob 1..2 none then Ann else Bob\n}\n\
             [keys report, report[\"wins for Ann\"].mean > 0.9, report.turns.mean]",
            "[[\"wins for Ann\", \"wins for Bob\", \"draws\", \"turns\", \"options\"], true, 2]",
        )],
    },
    Keyword {
        names: &["given"],
        usages: &["given condition"],
        summary: "Inside `prove`, `odds` or `simulate`, drops the cases in which the condition is false. The odds are \
                  then shared among the cases that are left.",
        examples: &[("odds { let n = choose 1..4; given n > 1; n % 2 }", "[0: 2/3, 1: 1/3]")],
    },
    Keyword {
        names: &["expect"],
        usages: &["expect condition"],
        summary: "Checks a fact, and stops with an error unless it is true. For a comparison, the error shows both \
                  sides.",
        examples: &[("let hand = pack | take 5; expect len hand == 5; \"all is well\"", "all is well")],
    },
    Keyword {
        names: &["use"],
        usages: &["use \"file.trick\""],
        summary: "Runs another script once, without printing its values, and brings in its names. On the command \
                  line, the path starts from the folder of the file that says it, or in the REPL, from the working directory.",
        examples: &[("use \"scripts/bomb.trick\"; flipper [1, 2, 3]", "[2, 1, 3]")],
    },
    Keyword {
        names: &["and", "or", "not"],
        usages: &["condition and condition", "condition or condition", "not condition"],
        summary: "Both, either, and the opposite. The right side runs only if the left does not settle the answer.",
        examples: &[("1..9 | keep { it > 6 or it < 3 and not it == 1 }", "[2, 7, 8, 9]")],
    },
    Keyword {
        names: &["true", "false", "none"],
        usages: &["true", "false", "none"],
        summary: "The two truths, which are all that a condition takes, and the value that means \"not found\".",
        examples: &[("1 < 2", "true"), ("1..3 | position 9", "none")],
    },
];
