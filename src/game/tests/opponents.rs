//! Two opponents in a game that goes round, the bounds of `worth`, and what is said of a game that is too large.

use crate::{Limits, Session, Value};

/// `first` is the test that makes a player roll without being asked.
fn pig(first: &str) -> String {
    format!(
        "let pig goal = {{
          var scores = [Ann: 0, Bob: 0]
          while true do for player in [Ann, Bob] do {{
            var turn = 0
            while {first} or ask player [Hold, Roll] [scores, turn] == Roll do {{
              let die = choose 1..6
              if die == 1 then {{ turn = 0; break }}
              turn += die
              if scores[player] + turn >= goal then return player
            }}
            scores[player] += turn
          }}
        }}\n"
    )
}

fn value(program: &str) -> Value {
    Session::new().eval(program).unwrap()
}

fn refusal(program: &str) -> String {
    Session::new().eval(program).unwrap_err().to_string()
}

/// The first player's chance at Pig, by plain value iteration over the player's score, the rival's, and the turn's total.
fn pig_by_iteration(goal: usize) -> f64 {
    let mut chances = vec![vec![vec![0.5; goal]; goal]; goal];
    for _ in 0..200 {
        for (mine, theirs) in (0..goal).flat_map(|mine| (0..goal).map(move |theirs| (mine, theirs))) {
            for turn in (0..goal - mine).rev() {
                let after =
                    |die: usize| if mine + turn + die >= goal { 1.0 } else { chances[mine][theirs][turn + die] };
                let roll = (1.0 - chances[theirs][mine][0] + (2..=6).map(after).sum::<f64>()) / 6.0;
                chances[mine][theirs][turn] = f64::max(roll, 1.0 - chances[theirs][mine + turn][0]);
            }
        }
    }
    chances[0][0][0]
}

#[test]
fn pig_has_the_value_that_plain_iteration_gives_even_if_both_may_hold_at_once() {
    let expected = pig_by_iteration(16);
    for first in ["turn == 0", "false"] {
        for (question, error) in [
            ("worth 0.000001 { pig 16 } | get Ann", 1e-6),
            ("worth 0 { pig 16 } | get Ann", 1e-12),
            ("odds { pig 16 } | chance Ann", 1e-12),
        ] {
            let found = value(&(pig(first) + question)).to_f64().unwrap();
            assert!((found - expected).abs() <= error, "{question} with {first} gives {found}, and not {expected}");
        }
    }
}

#[test]
fn pig_against_a_rule_is_worth_the_same_with_a_seat_as_with_the_rule_written_in() {
    let rule = "seat [Bob: { _ seen -> if seen[2] < 6 then Roll else Hold }]";
    let seated = pig("turn == 0") + &format!("odds {{ {rule} {{ pig 14 }} }} | chance Ann");
    let written_in = pig("turn == 0 or (player == Bob and turn < 6)").replace("ask player", "player == Ann and decide");
    let written_in = written_in + "odds { pig 14 == Ann } | chance true";
    assert_eq!(value(&seated).to_string(), value(&written_in).to_string());
}

#[test]
fn a_failure_between_a_throw_and_the_next_decision_is_shown() {
    let game = "var n = 0; while n < 9 and decide [Go, Stop] (1 / (7 - n)) == Go do n += choose 1..2; n";
    assert!(refusal(&format!("odds {{ {game} }}")).contains("zero"));
}

const WAITING: &str = "let game prize = {
  while true do {
    if ask Ann [Wait, Go] none == Go then return prize ()
    if ask Bob [Wait, Resign] none == Resign then return Ann
  }
}\n";

#[test]
fn a_player_who_is_winning_does_not_wait_though_waiting_loses_nothing() {
    let won = format!("{WAITING}let prize () = if ask Ann [Win, Lose] 1 == Win then Ann else Bob\n");
    assert_eq!(value(&format!("{won}odds {{ game prize }}")).to_string(), r#"["Ann": 1]"#);
    assert_eq!(value(&format!("{won}(strategy {{ game prize }}).Ann | get none")).to_string(), "Go");
}

#[test]
fn a_value_that_depends_on_endless_play_is_refused_until_there_is_a_draw() {
    let prize = "let prize () = choose [Ann, Bob, Bob]\n";
    for form in ["odds", "worth 0", "worth 0.01", "strategy"] {
        assert!(refusal(&format!("{WAITING}{prize}{form} {{ game prize }}")).contains("going for ever"));
    }
    let capped = WAITING.replace("while true", "for _ in 1..50").replace("  }\n}", "  }\n  none\n}");
    assert_eq!(value(&format!("{capped}{prize}odds {{ game prize }}")).to_string(), "[none: 1]");
}

#[test]
fn worth_gives_a_short_decimal_whether_it_comes_from_bounds_or_from_fractions() {
    assert_eq!(value("worth 0.001 { choose 1..3 == 1 } == 0.333").to_string(), "true");
    // Floating point cannot hold these, or be this precise.
    assert_eq!(value("worth 0.001 { choose [0, 1, 3 * (10 ** 400)] } - (10 ** 400) == 0.333").to_string(), "true");
    assert_eq!(
        value("worth (1 / (10 ** 30)) { choose 1..3 == 1 } * (10 ** 30) == (10 ** 30) // 3").to_string(),
        "true"
    );
    // The score of a third player, who has a seat, is always worked out exactly.
    let pennies = "let won = if ask_secretly Ann 1..3 none == ask_secretly Bob 1..3 none then 1 else 0
      ask Cy [Clap] none
      [Ann: won, Bob: -won, Cy: won]";
    assert_eq!(
        value(&format!("(worth 0.001 {{ seat [Cy: at_random] {{ {pennies} }} }}).Cy == 0.333")).to_string(),
        "true"
    );
    // A fair bet that may be repeated for ever has no bounds.
    let bets = "var won = 1/3; while decide [Stop, Bet] none == Bet do won += choose [-1, 1]; won";
    assert_eq!(value(&format!("worth 0.001 {{ {bets} }} == 0.333")).to_string(), "true");
}

#[test]
fn a_decision_that_plays_for_both_sides_is_refused_when_the_calls_keep_no_frames() {
    for body in ["n > 0 and not wins (n - decide 1..3 n)", "if n <= 0 then 0 else 1 - wins (n - decide 1..3 n)"] {
        assert!(refusal(&format!("let wins n = {body}\nodds {{ wins 9 }}")).contains("both sides"));
    }
}

/// What a session with a low limit on cases says, on one line.
fn with_limit(max_cases: u64, program: &str) -> String {
    let mut session = Session::with_limits(Limits { max_cases, ..Limits::default() });
    let said = session.eval(program).map_or_else(|error| error.report(), |value| value.to_string());
    said.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_refusal_blames_the_fractions_or_the_states_and_its_advice_works() {
    let walk = "let walk x y = if x == 0 or y == 0 or x + y == 30 then x == 0 else {
      let [right, up] = choose [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1]]
      walk (x + right) (y + up)
    }\n";
    let said = with_limit(600_000, &format!("{walk}odds {{ walk 9 9 }}"));
    assert!(said.contains("fractions grow too long") && said.contains("`worth 0.0001"), "{said}");
    assert_eq!(with_limit(1_200_000, &format!("{walk}worth 0.0001 {{ walk 9 9 }} | between 0.001 0.002")), "true");

    let said = with_limit(300_000, &(pig("turn == 0") + "odds { pig 1000 }"));
    assert!(said.contains("seat [Ann: bot 100, Bob: bot 100]") && said.contains("300,000 cases"), "{said}");
    assert!(!said.contains("cap") && !said.contains("`seen`"), "{said}");

    let said = with_limit(1000, "worth 0.1 { let n = sum (map rank (draw 9 pack)); ask Cy [Cy, Di] n }");
    assert!(said.contains("seat [Name: bot 100, …]") && !said.contains("Bob"), "{said}");
}

#[test]
fn a_player_need_not_be_shown_the_parts_of_a_sum() {
    let pig = |seen: &str| {
        format!(
            "let turn me you pot = {{
              let die = choose 1..6
              if die == 1 then 0
              else if me + pot + die >= 16 or decide [Roll, Hold] {seen} == Hold then pot + die
              else turn me you (pot + die)
            }}
            let game () = {{
              var me = 0; var you = 0
              while me < 16 and you < 16 do {{ me += turn me you 0; you += choose 0..6 }}
              me >= 16
            }}
            [odds {{ game () }}, strategy {{ game () }} | len]"
        )
    };
    let answers = |seen| Vec::from_iter(Session::new().eval(&pig(seen)).unwrap().items().unwrap());
    let [parts, sum] = ["[me, you, pot, die]", "[me, you, pot + die]"].map(answers);
    assert_eq!(sum[0].to_string(), parts[0].to_string());
    assert!(sum[1].to_f64() < parts[1].to_f64());
}

#[test]
fn only_a_game_with_no_cap_is_told_to_add_one() {
    let game =
        |test: &str| format!("odds {{ var n = 0; while {test} decide [Go, Stop] n == Go do n += choose 1..2; n % 2 }}");
    assert!(with_limit(100_000, &game("")).contains("some cap"));
    let said = with_limit(100_000, &game("n < 100_000 and"));
    assert!(said.contains("seat [You: bot 100]") && !said.contains("cap"), "{said}");
}

#[test]
fn worth_answers_what_only_another_engine_can() {
    let question = "{ pack | shuffle | take 13 | map { max [0, high_rank it - 10] } | sum }";
    assert_eq!(value(&format!("worth 0.01 {question}")).to_string(), "10");
    let question = "{ let d = shuffle pack; 1..51 | any { rank (nth it d) == 1 and rank (nth (it + 1) d) == 1 } }";
    assert_eq!(value(&format!("worth 0.001 {question} == 0.217")).to_string(), "true");
}
