//! Published figures. Those that an example script prints are in its golden file instead.

use crate::support::value;

#[test]
fn one_riffle_gives_all_but_n_of_two_to_the_n_orders() {
    for n in 1..=10 {
        let program = format!(
            "let n = {n}; let orders = odds {{ 1..n | riffle }}
             expect len orders == 2 ** n - n and orders | chance 1..n == (n + 1) / 2 ** n
             orders | entries | all {{ [order, share] -> order == 1..n or share == 1 / 2 ** n }}"
        );
        assert_eq!(value(&program), "true");
    }
}

#[test]
fn opening_hands_from_sixty_cards() {
    let hits = |copies| format!("odds {{ copies {copies} 1 ++ copies (60 - {copies}) 0 | draw_hand 7 | sum }}");
    assert_eq!(value(&format!("{} | chance {{ it > 0 }}", hits(4))), "38962/97527");
    assert_eq!(value(&format!("{} | chance (between 2 4)", hits(24))), "125902/162545");
}

#[test]
fn ten_high_card_points_in_a_bridge_hand() {
    let program = "let points card = [1: 4, 13: 3, 12: 2, 11: 1] | get_or (rank card) 0
                   odds { pack | map points | draw_hand 13 | sum } | chance 10 * binomial 52 13";
    assert_eq!(value(program), "59723754816");
}

#[test]
fn the_kruskal_count_meets_about_854_times_in_1000() {
    let mut session = trick::Session::new();
    session.set_seed(1);
    session.eval(&include_str!("../../scripts/kruskal.trick").replace("100_000", "300_000")).unwrap();
    let share = session.eval("trials | chance true").unwrap().to_f64().unwrap();
    assert!((share - 0.854).abs() < 0.003, "{share}");
}

#[test]
fn merging_follows_long_mixes_in_few_cases() {
    let mut limits = trick::Limits::default();
    limits.max_cases = 300_000;
    let mut session = trick::Session::with_limits(limits);
    let programs = [
        "odds { pack | repeat 100 free_cut | top } | values == copies 52 (1/52)",
        "odds { [1] ++ copies 51 0 | repeat 7 riffle | position 1 } | len == 52",
        "odds { pack | map rank | draw_hand 7 | tally | values | sort } | chance (copies 7 1) == binomial 13 7 * 4 ** 7 / binomial 52 7",
    ];
    for program in programs {
        assert_eq!(session.eval(program).unwrap().as_bool(), Some(true), "{program}");
    }
}

#[test]
fn work_before_a_choice_is_not_redone_for_each_case() {
    // Redoing the sum for each case would be 10^11 calls, so this test would never end.
    let program = "let pick n = choose 1..(1..n | map { 1 } | sum)
                   odds { pick 300_000 % 2 + choose 0..1 } | len";
    assert_eq!(value(program), "3");
}
