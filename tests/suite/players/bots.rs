//! Bots: what they cannot know, what they can learn, what they play for, and where they are refused.
//!
//! The seed is fixed, so a share is the same in every run. Its bounds are about three standard errors, so that they hold for
//! nearly any seed.

use crate::support::{refused, trick};

/// What a program prints with the fixed seed.
#[track_caller]
fn value(program: &str) -> String {
    trick(&["--seed", "1", "-e", program]).success().to_owned()
}

/// How often Ann wins a game in which she is a bot and Bob plays at random.
#[track_caller]
fn assert_wins(games: usize, trials: usize, game: &str, share: std::ops::RangeInclusive<f64>) {
    let seats = format!("[Ann: bot {trials}, Bob: at_random]");
    let wins = value(&format!("simulate {games} {{ seat {seats} {{ {game} }} }} | get_or Ann 0"));
    let won = wins.parse::<f64>().unwrap() / games as f64;
    assert!(share.contains(&won), "Ann won {won} of the games of {game}");
}

/// The end of a game in which Ann must name something.
fn guess(options: &str, answer: &str) -> String {
    format!("if ask Ann {options} none == {answer} then Ann else Bob")
}

#[test]
fn a_long_run_of_shown_cards_does_not_give_away_the_next() {
    let guess = guess("[true, false]", "(position d[21] pack < position d[22] pack)");
    assert_wins(100, 8, &format!("let d = shuffle pack; for c in take 20 d do show c; {guess}"), 0.35..=0.65);
}

#[test]
fn a_password_of_secret_plays_is_not_given_away_by_a_sum_that_ties_them_together() {
    // No change to one play alone keeps the sum, so a bot that started from the real plays would be stuck with them.
    let plays = "let bits = 1..8 | map { ask_secretly Bob [0, 1] none }; show (sum bits % 2)";
    assert_wins(150, 8, &format!("{plays}; {}", guess("[0, 1]", "top bits")), 0.37..=0.63);
}

#[test]
fn a_hidden_card_stays_hidden_late_in_a_game() {
    let turns = "for turn in 1..10 do { show (choose 1..6); ask Bob [Left, Right] none; ask Ann [Wait] none }";
    let game = format!("let c = choose pack; {turns}; {}", guess("[red, black]", "color c"));
    assert_wins(100, 8, &game, 0.35..=0.65);
}

#[test]
fn the_number_of_secret_plays_is_hidden() {
    let plays = "let n = choose [1, 5]; for turn in 1..n do { show_to Bob (ask_secretly Bob [A, B] none) }";
    assert_wins(150, 8, &format!("{plays}; {}", guess("[1, 5]", "n")), 0.37..=0.63);
}

#[test]
fn a_bot_does_not_know_the_rule_of_another_seat() {
    let game = format!("let b = ask_secretly Bob [H, T] none; {}", guess("[H, T]", "b"));
    let seated = format!("seat [Ann: bot 8] {{ seat [Bob: {{ options seen -> H }}] {{ {game} }} }}");
    assert_eq!(value(&format!("simulate 150 {{ {seated} }} | chance Ann | between 0.37 0.63")), "true");
}

#[test]
fn a_bot_makes_the_same_move_whatever_the_hidden_cards_are() {
    // The two runs use the dice alike and show Ann the same, and differ only in what Bob has really picked.
    let picks = |secret: &str| {
        let seats = format!("[Ann: bot 10, Bob: {{ options seen -> {secret} }}]");
        let game = "let b = ask_secretly Bob 1..9 none; let a = ask Ann 1..9 none; [Ann: -(abs (a - b)), Pick: a]";
        value(&format!("simulate 30 {{ (seat {seats} {{ {game} }}).Pick }}"))
    };
    assert_eq!(picks("1"), picks("9"));
}

#[test]
fn a_bot_switches_doors() {
    let doors = format!("let car = choose 1..3; show (choose ([2, 3] | reject car)); {}", guess("1..3", "car"));
    assert_wins(200, 100, &doors, 0.54..=0.76);
}

#[test]
fn a_bot_learns_from_what_is_shown_however_it_is_put() {
    let last = guess("(take 13 pack)", "bottom d");
    for shown in ["c", "(rank c)", "\"It is {c}.\"", "[card: c, left: 1]"] {
        assert_wins(
            3,
            40,
            &format!("let d = shuffle (take 13 pack); for c in take 12 d do show {shown}; {last}"),
            1.0..=1.0,
        );
    }
}

#[test]
fn a_bot_finds_a_deal_however_the_cards_were_dealt() {
    let deals = [
        "shuffle pack | take 10",
        "draw_hand 10 pack",
        "1..10 | fold [] { hand turn -> hand ++ [choose (without hand pack)] }",
        "shuffle (pack ++ pack) | take 10 | map rank | sort",
        "roll 10 6",
        "pack | repeat 3 riffle | take 10",
    ];
    for deal in deals {
        // To be right, the bot has only to imagine the hand that it holds.
        let game = format!("let hand = {deal}; if ask Ann (unique hand) hand == bottom hand then Ann else Bob");
        assert_wins(2, 30, &game, 1.0..=1.0);
    }
}

#[test]
fn a_player_who_has_shown_out_of_a_suit_holds_none_of_it() {
    // Bob must follow suit in five tricks. If he could not, Ann is asked whether his last two cards have that suit.
    let game = "let [ann, dealt] = pack | keep { rank it <= 7 } | shuffle | deal [7, 7]
        var bob = dealt
        var voids = []
        for led in take 5 ann do {
          ask Ann [led] ann
          let legal = keep (suit led) bob
          let card = ask Bob (if legal == [] then bob else legal) bob
          bob |= without [card]
          if legal == [] then voids ++= [suit led]
        }
        if voids == [] then return Ann
        # She wins a bet that he has none only if that is so, and a refusal wins three times in four.
        let wins = if ask Ann [Bet, Refuse] none == Bet then count (top voids) bob == 0 else choose 1..4 > 1
        if wins then Ann else Bob";
    assert_wins(40, 80, game, 0.97..=1.0);
}

#[test]
fn a_bot_still_has_a_deal_in_mind_at_the_end_of_hearts() {
    // With no deal that fits, it would answer the last question at random.
    let rules = include_str!("../../../benches/hearts_rules.trick");
    let seats = "[N: bot 10, E: at_random, S: at_random, W: at_random]";
    let game = "let scores = deal_of_hearts [N, E, S, W]; ask N 1..10 none == 7";
    assert_eq!(value(&format!("{rules}simulate 8 {{ seat {seats} {{ {game} }} }}")), "[true: 8]");
}

#[test]
fn a_bot_plays_for_each_kind_of_outcome() {
    let pick = |game: &str| value(&format!("seat [Ann: bot 60, You: bot 60, 2: bot 60] {{ {game} }}"));
    assert_eq!(pick("let n = ask Ann 1..5 none; [Ann: n * 1000, Bob: -n]"), r#"["Ann": 5000, "Bob": -5]"#);
    assert_eq!(pick("nth (ask Ann 1..3 none) [Bob, [Ann, Bob], [Ann, Bob, Cy]]"), r#"["Ann", "Bob"]"#);
    assert_eq!(pick("ask 2 [Ann, 2] none"), "2");
    assert_eq!(pick("ask Ann 1..5 none + ask 2 1..2 none == 7"), "true");
    assert_eq!(pick("decide [3, 1, 4, 2] none"), "4");
    assert_eq!(pick("decide_least [3, 1, 4, 2] none"), "1");
}

#[test]
fn a_bot_looks_ahead_against_an_opponent() {
    let nim = "var left = 6
        while true do for player in [Ann, Bob] do { left -= ask player 1..(min [3, left]) left; if left == 0 then return player }";
    assert_eq!(value(&format!("simulate 5 {{ seat [Ann: bot 300, Bob: bot 300] {{ {nim} }} }}")), r#"["Ann": 5]"#);
}

#[test]
fn a_rule_can_leave_some_options_to_a_bot() {
    let rule = "{ options seen -> (bot 30) (reject 5 options) seen }";
    assert_eq!(value(&format!("seat [You: {rule}] {{ decide 1..5 none }}")), "4");
}

#[test]
fn a_trial_that_is_dropped_does_not_count_and_one_without_end_is_broken_off() {
    let given = "let n = decide [1, 2] none; let c = choose 1..4; given n == 1 or c == 4; if n == 1 then 2 else c";
    assert_eq!(value(&format!("simulate 40 {{ seat [You: bot 40] {{ {given} }} }} | keys")), "[4]");
    let endless = "if decide [Stay, Go] none == Stay then { while true do { ask You [1, 2] none } }; -5";
    assert_eq!(value(&format!("seat [You: bot 4] {{ {endless} }}")), "-5");
}

#[test]
fn only_the_real_game_prints() {
    assert_eq!(value("seat [You: bot 20] { print 0; let n = decide 1..3 none; print n; n * 2 }"), "0\n3\n6");
}

#[test]
fn a_seed_gives_the_same_games_on_any_number_of_threads() {
    let game =
        "let d = shuffle 1..9; let a = ask Ann (take 3 d) none; [Ann: a * d[4] % 7, Bob: ask Bob (drop 6 d) none]";
    let program = format!("simulate 200 {{ seat [Ann: bot 5, Bob: bot 5] {{ {game} }} }}");
    let on = |threads| trick(&["--seed", "1", "--threads", threads, "-e", &program]).success().to_owned();
    assert_eq!(on("1"), on("3"));
}

#[test]
fn a_deal_outside_the_braces_is_refused() {
    let play = "let play d = seat [Ann: bot 5] { if ask Ann [red, black] none == color (top d) then Ann else Bob }\n";
    let outside = "outside the braces of `seat`";
    refused(&[
        (&format!("{play}play (shuffle pack)"), outside),
        (&format!("{play}simulate 10 {{ play (shuffle pack) }}"), outside),
        (&format!("{play}let d = shuffle pack\nsimulate 10 {{ play d }}"), "this came from chance"),
        (&format!("{play}let game d = simulate 10 {{ play d }}\ngame (shuffle pack)"), "a choice was made outside"),
        (&format!("{play}play (seat [Bob: at_random] {{ shuffle pack }})"), outside),
        ("let c = choose 1..3\nlet prize () = c\nseat [You: bot 5] { decide 1..3 none == prize () }", outside),
    ]);
    // Earlier games and estimates hide nothing.
    let earlier = "let first = play pack\nlet base = simulate 5 { choose 1..2 }\n";
    let all = "[first, len base > 0, 1..2 | map { play pack }, keys (simulate 2 { [play pack, play pack] })]";
    assert_eq!(value(&format!("{play}{earlier}{all}")), r#"["Ann", true, ["Ann", "Ann"], [["Ann", "Ann"]]]"#);
}

#[test]
fn a_bot_is_refused_where_it_cannot_play() {
    refused(&[
        ("odds { seat [You: bot 5] { decide 1..3 none } }", "must be exact"),
        ("prove { seat [You: bot 5] { decide 1..3 none > 0 } }", "must be exact"),
        (
            "simulate 5 { seat [Ann: bot 5] { ask Ann [Ann, Bob] none; ask Bob [Ann, Bob] none } }",
            "every player needs one",
        ),
        ("(bot 5) [1, 2] none", "only as a player's seat"),
        ("seat [You: bot] { decide 1..3 none }", "needs a number of trial games"),
        ("seat [You: bot 9] { decide [Win, Lose] none }", "neither says which is better for You"),
        ("seat [You: bot 0] { decide 1..3 none }", "at least one trial"),
        ("seat [You: { options seen -> bot 5 options seen }] { decide 1..3 none }", "(bot 100) options seen"),
        ("seat [You: { options seen -> (bot 5) [1, 9] seen }] { decide 1..3 none }", "not an option for You"),
        ("seat [Ann: bot 5] { ask Ann 1..3 none }", "does not say how well each player has done"),
        ("seat [Ann: bot 5] { [Bob: ask Ann 1..3 none] }", "has no score for Ann"),
        ("seat [You: bot 9] { 6 / decide 0..2 none }", "a game that a bot was trying out"),
    ]);
}
