//! The quick ways give what the ordinary ones do, and hide no error, output or choice.

use crate::support::{trick, value};

#[test]
fn a_long_pipeline_prints_once_and_stage_by_stage() {
    let code = "let tell at n = if n == at then print n else n; 1..300_000 | map (tell 9000) | map (tell 1) | len";
    assert_eq!(trick(&["-e", code]).success(), "9000\n1\n300000");
}

#[test]
fn odds_are_remembered_only_for_the_same_question() {
    let sixes = "let sixes dice = odds { roll dice 6 | count 6 } | mean\n[1, 2, 1, 2] | map sixes";
    assert_eq!(value(sixes), "[1/6, 1/3, 1/6, 1/3]");
    let growing = "var means = []\nvar die = [1]\nfor side in 2..3 do { die ++= [side]; means ++= [odds { choose die } | mean] }\nmeans";
    assert_eq!(value(growing), "[3/2, 2]");
    assert_eq!(value("let ask f = odds { f (choose 1..2) } | mean\n[{ it }, { it * 2 }] | map ask"), "[3/2, 3]");
}

#[test]
fn a_function_of_a_card_is_remembered_only_if_it_always_gives_the_same() {
    assert_eq!(value("odds { [AS AS] | map { rank it + choose 0..1 } | sum }"), "[2: 1/4, 3: 1/2, 4: 1/4]");
    assert_eq!(value("odds { let n = choose 1..2; [AS AS] | map { rank it + n } | sum }"), "[4: 1/2, 6: 1/2]");
    assert_eq!(value("odds { [AS ^AS KH] | shuffle | take 2 | count { is_face_up it } }"), "[0: 1/3, 1: 2/3]");
    assert_eq!(value("odds { [AS KH] | draw 1 | map { given it != AS; rank it } }"), "[[13]: 1]");
    let inner_trials = "simulate 200 { [AS] | map { simulate 1 { choose 1..2 } | keys } } | len";
    assert_eq!(value(inner_trials), "2");
    assert_eq!(trick(&["-e", "[AS AS] | each { print it }"]).success(), "AS\nAS");
}
