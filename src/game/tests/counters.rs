//! Numbers that are left out of the state, however they are added, subtracted or divided.

use super::{engine, engine_within, eval};
use crate::chance::Random;
use crate::generated::{Grammar, compare_many, programs};

const GRAMMAR: Grammar = Grammar(include_str!("../../../tests/grammars/counters.txt"));

#[test]
fn generated_counts_agree_with_the_oracle() {
    let count = programs(600);
    let judges = || (GRAMMAR.oracle(3000), engine(&GRAMMAR));
    let [odds, .., gave_up, _] = compare_many(count, |dice| GRAMMAR.fill("program", 2, dice), judges);
    assert!(odds > count / 2 && gave_up == 0);
}

#[test]
fn generated_games_that_show_their_totals_agree_with_the_oracle() {
    const SHOWN: Grammar = Grammar(include_str!("../../../tests/grammars/shown_totals.txt"));
    // With so low a limit, totals are masked from the thirtieth state on.
    let judges = || (SHOWN.oracle(3000), engine_within(&SHOWN, 300_000));
    let count = programs(200);
    let [odds, ..] = compare_many(count, |dice| SHOWN.fill("program", 2, dice), judges);
    assert!(odds > count * 3 / 4);
}

/// With a state for each pair of scores, this takes several times the limit.
#[test]
fn a_score_that_is_only_added_to_the_outcome_costs_nothing_to_show() {
    for seen in
        ["[round, die]", "[round, die, score]", "[scores: score, die: die]", "[round, die, score.me - score.you]"]
    {
        let game = format!(
            "odds {{ var score = [me: 0, you: 0]
              for round in 1..30 do {{
                let die = choose 1..6
                if decide [Keep, Give] {seen} == Keep then score.me += die else {{ score.you += die; score.me += 7 }}
              }}
              score.me - score.you }} | mean"
        );
        // Each round is worth the greater of the die and 7 less the die, which is 5 on average.
        assert_eq!(eval(&mut GRAMMAR.session(1, 2_000_000), &game).unwrap().to_string(), "150", "{seen}");
    }
}

/// The count and the round are always equal, so the player cannot tell which of them they are shown. The choice
/// gives each round a state, so the count is a counter before the first decision.
#[test]
fn leaving_a_total_out_tells_the_player_nothing() {
    let game = "odds { let secret = choose 0..1; var count = 0; var won = 0
        for round in 1..40 do {
          count += choose [1, 1]
          let guess = if round > 20 then decide 0..1 (if secret == 1 then count else round) else 0
          if round == 40 and guess == secret then won += 1
        }
        count + won } | mean";
    assert_eq!(eval(&mut GRAMMAR.session(1, 200_000), game).unwrap().to_string(), "81/2");
}

#[test]
fn a_total_that_is_the_only_clue_is_shown_after_all() {
    let game = |seen: &str| {
        let program = format!(
            "worth 0 {{ let secret = choose 0..1; var score = 0
              while score < 12 and choose 1..4 > 1 do score += choose [1, 2 + secret]
              score + (if decide 0..1 {seen} == secret then 100 else 0) }}"
        );
        eval(&mut GRAMMAR.session(1, 200_000), &program).unwrap().to_string()
    };
    // A text is never masked.
    assert_eq!(game("score"), game("(text score)"));
    assert_ne!(game("score"), game("none"));
}

#[test]
fn a_count_with_no_bound_may_be_subtracted_or_give_a_remainder() {
    let rolls = "var rolls = 1; var ones = 0
        while true do { let die = choose 1..6; if die == 6 then break; rolls += 1; if die == 1 then ones += 1 }";
    for (question, answer) in [
        ("rolls % 2 == 1 } | chance true", "6/11"),
        ("rolls % 3 == 1 and rolls % 2 == 1 } | chance true", "7776/31031"),
        ("rolls % 365 == 1 } | chance true | decimal 4", "0.1667"),
        ("-rolls } | mean", "-6"),
        ("10 - rolls } | mean", "4"),
        ("rolls - ones } | mean", "5"),
        ("(rolls - ones) % 2 } | mean", "5/9"),
        ("rolls - rolls % 2 } | mean", "60/11"),
    ] {
        let found = eval(&mut engine(&GRAMMAR), &format!("odds {{ {rolls}\n{question}"));
        assert_eq!(found.unwrap().to_string(), answer, "{question}");
    }
}

#[test]
fn a_place_on_a_board_that_goes_round_costs_no_more_than_any_number() {
    let game = "worth 0.001 { var p = 0; var q = 0
        while choose 1..50 != 1 do {
          if choose 1..2 == 1 then p = (p + choose 1..6) % 50 else q = (q + choose 1..6) % 50
        }
        p - q }";
    assert_eq!(eval(&mut GRAMMAR.session(1, 8_000_000), game).unwrap().to_string(), "0");
}

#[test]
fn named_players_get_the_whole_of_a_count() {
    let game = "odds { var w = 0; var v = 0
        for round in 1..8 do { w += 1; v = ask 1 [0, 1] round + ask 2 [0, 1] round }
        if v == 1 then 9 - w else 10 - w }";
    assert_eq!(eval(&mut engine(&GRAMMAR), game).unwrap().to_string(), "[2: 1]");
}

/// The oracle knows only `decide`, so it plays a twin of each game.
#[test]
fn generated_games_with_a_lead_agree_with_the_oracle() {
    const LEADS: Grammar = Grammar(include_str!("../../../tests/grammars/leads.txt"));
    for seed in 0..programs(60) {
        let game = LEADS.fill("game", 2, &mut Random::new(seed));
        let with = |ask, other, scores| game.replace("ASK", ask).replace("OTHER", other).replace("SCORES", scores);
        let scores = if seed % 2 == 0 { "[Ann: own, Bob: other]" } else { "[Bob: other, Ann: own]" };
        let named = format!(
            "let scores [own, other] = {scores}\nworth 0 {{ seat [Bob: at_random] {{ {} }} }} | get Ann",
            with("ask Ann", "ask_secretly Bob 0..1 none", "scores")
        );
        let twin = format!("odds {{ {} }} | mean", with("decide", "choose 0..1", "top"));
        let mut oracle = LEADS.oracle(10_000);
        oracle.inner.chance.oracle_errors = Some(Vec::new());
        let expected = eval(&mut oracle, &twin).unwrap().to_string();
        assert_eq!(eval(&mut engine(&LEADS), &named).unwrap().to_string(), expected, "{named}");
    }
}

/// With a state for each lead, this takes several times the limit. Each round is worth 5 on average.
#[test]
fn a_lead_over_a_seat_adds_no_states() {
    let game = "worth 0 { seat [Bob: at_random] { var won = [Ann: 0, Bob: 0]
          for round in 1..100 do {
            let die = ask Bob 1..6 none
            if ask Ann [Keep, Give] none == Keep then won.Ann += die else { won.Bob += die; won.Ann += 7 }
          }
          [Bob: won.Bob - won.Ann + 1, Ann: won.Ann - won.Bob] } }";
    let worth = eval(&mut GRAMMAR.session(1, 3_000_000), game).unwrap();
    assert_eq!(worth.to_string(), r#"["Ann": 500, "Bob": -499]"#);
}

#[test]
fn counts_that_cancel_out_are_not_said_to_have_endless_outcomes() {
    let game = "odds { var won = 0; var lost = 0; while choose [H, T] == H do { won += 1; lost += 1 }; won - lost }";
    let refusal = eval(&mut GRAMMAR.session(1, 500_000), game).unwrap_err().to_string();
    assert!(refusal.contains("too many ways"), "{refusal}");
}

/// The inner counts take up all the counters that a state can have, before the outer one is tried.
#[test]
fn a_count_for_which_there_is_no_room_stays_in_the_state() {
    let each = |with: &dyn Fn(String) -> String| (0..15).map(|n| with(format!("n{n}"))).collect::<String>();
    let (declare, add) = (each(&|name| format!("var {name} = 0; ")), each(&|name| format!("; {name} += 1")));
    let game = format!(
        "let game () = {{ var rounds = 0; var place = 0
          for round in 1..8 do {{
            for _ in 1..2 do place = (place + choose 1..2) % 3
            {declare}for _ in 1..12 do {{ place = (place + choose 1..2) % 3{add} }}
            rounds += 1
            if round == 8 then return rounds{}
          }}
          rounds + place }}
        odds {{ game () }} | mean",
        each(&|name| format!(" + {name}"))
    );
    let mut engine = engine_within(&GRAMMAR, 100_000_000);
    assert_eq!(eval(&mut engine, &game).unwrap().to_string(), "188");
}

/// `my_turn` only shows its copy of `you`. To mask that, and then find that the player needs it, takes more than the limit.
#[test]
fn a_copy_of_a_score_that_is_only_shown_is_not_masked() {
    let game = "let my_turn me you = { var pot = 0
          while true do {
            let die = choose 1..6
            if die == 1 then return 0
            pot += die
            if me + pot >= 40 or decide [Roll, Hold] [me, you, pot] == Hold then return pot
          } }
        worth 0.001 { var me = 0; var you = 0
          while me < 40 and you < 40 do { me += my_turn me you; you += choose 0..9 }
          me >= 40 } | decimal 2";
    assert_eq!(eval(&mut GRAMMAR.session(1, 7_000_000), game).unwrap().to_string(), "0.94");
}
