//! Spread, tails, distances and margins.

use crate::support::{refused, value};

#[test]
fn each_figure_meets_its_definition_for_a_list_and_for_its_weights() {
    let program = "
        1..150 | each { size ->
          let numbers = 1..size | map { choose (-6..6) / choose 1..3 }
          let [sorted, centre, share] = [sort numbers, mean numbers, choose 0..20 / 20]
          let forms = [numbers, tally numbers, odds { choose numbers }]
          forms | each { form ->
            expect variance form == numbers | map { (it - centre) ** 2 } | mean
            expect median form == mean [nth ((size + 1) // 2) sorted, nth (size // 2 + 1) sorted]
            expect quantile share form == sorted | first { x -> count (at_most x) sorted >= share * size }
          }
          forms | drop 1 | each { weights ->
            expect weights | or_more | keys == unique sorted and weights | or_less | keys == unique sorted
            weights | or_more | entries | each { [x, p] -> expect p == count (at_least x) numbers / size }
            weights | or_less | entries | each { [x, p] -> expect p == count (at_most x) numbers / size }
          }
        } | len";
    let mut session = trick::Session::new();
    session.set_seed(1);
    assert_eq!(session.eval(program).unwrap().as_i64(), Some(150));
}

#[test]
fn an_outcome_with_no_weight_is_never_a_quantile() {
    let program = "let w = [0: 0, 2: 1, 3: 0, 6: 1, 9: 0]; [quantile 0 w, quantile 0.5 w, median w, quantile 1 w]";
    assert_eq!(value(program), "[2, 2, 4, 6]");
}

#[test]
fn a_distance_is_the_same_from_a_count_as_from_its_table_and_either_way_round() {
    let program = "let [riffled, mixed] = [odds { riffle 1..4 }, odds { shuffle 1..4 }]
                   [distance 24 riffled, distance mixed riffled, distance riffled mixed, distance riffled riffled]";
    assert_eq!(value(program), "[1/2, 1/2, 1/2, 0]");
    assert_eq!(value("[distance [1: 1] [2: 5], distance 1 [a: 3, b: 0]]"), "[1, 0]");
}

#[test]
fn roots_are_rounded_to_the_nearest() {
    assert_eq!(
        value("[sqrt 0 2.25, sqrt 0 2.24, sqrt 2 0, sqrt 4 (1/4), sqrt 0 (10 ** 40)] | join \" \""),
        "2 1 0 1/2 100000000000000000000"
    );
    assert_eq!(value("sqrt 30 2 | decimal 30"), "1.414213562373095048801688724210");
}

#[test]
fn a_margin_reaches_the_far_end_of_the_wilson_interval() {
    // None out of n gives an interval from 0 to z² / (n + z²).
    assert_eq!(value("[true: 20] | margin false | decimal 6"), value("1.96 ** 2 / (20 + 1.96 ** 2) | decimal 6"));
    // The interval for 81 out of 263 is from 0.2553 to 0.3662.
    assert_eq!(value("81/263 + margin (at_least 2) [1: 182, 2: 80, 3: 1] | decimal 4"), "0.3662");
    assert_eq!(value("[true: 10 ** 400, false: 1] | margin true"), "1/1000000");
}

#[test]
fn bad_input_is_told_what_to_do() {
    refused(&[
        ("variance []", "at least one number"),
        ("median [:]", "at least one weight must be above zero"),
        ("summary pack", "`map rank`"),
        ("odds { choose [true, false] } | median", "end the braces with a number"),
        ("quantile 90 1..9", "`quantile 0.9`"),
        ("quantile -0.1 1..9", "a share from 0 to 1"),
        ("sqrt 200_000 2", "past the limit"),
        ("at_least 10 QS", "`rank a < rank b`"),
        ("[pair: 3, flush: 1] | or_more", "outcomes that are numbers"),
        ("[1: 1/2, 2: 1/4] | or_less", "come to 1, not 3/4"),
        ("[1: 1/2] | distance 2", "come to 1, not 1/2"),
        ("[1: 1] | distance [1: 1/2]", "come to 1, not 1/2"),
        ("odds { riffle 1..3 } | distance 3", "`factorial n` orders"),
        ("[1: 1] | distance 0", "1 outcome, which is more than 0"),
        ("[AS: 1] | distance [\"AS\": 1]", "outcomes of one kind"),
        ("odds { choose 1..3 } | margin 1", "`odds` is exact"),
        ("odds { true } | margin true", "`odds` is exact"),
    ]);
}
