//! The quick ways give what the ordinary ones do, and hide no error, output or choice.

use crate::support::{trick, value};

/// The result or the error's message.
fn outcome(program: &str) -> String {
    let seen = trick::Session::new().eval(program);
    seen.map_or_else(|error| error.to_string().split_once(": ").unwrap().1.to_owned(), |value| value.to_string())
}

#[test]
fn a_pipeline_in_pieces_agrees_with_one_that_is_not() {
    let sources = ["1..270_000", "cards"];
    let stages = [
        "map { it * it % 1009 } | keep { it % 3 == 1 }",
        "reject { it < n or it > 900 } | map { if it % 2 == 0 then it // 2 else 3 * it + n }",
        "keep { not it == 7 and it != n }",
        "flat_map { [it, n] } | keep 5",
        "map { it + choose [0] }",
        "map { 6 // (it - 269_000) }",
        "keep { it != 269_000 and 6 // (it - 269_000) < 1 }",
        "keep { it + 1 }",
        "map { it > 1 }",
    ];
    let names = "let n = 5; let cards = flatten (copies 5100 pack)";
    for (source, stages) in sources.into_iter().flat_map(|source| stages.map(|stages| (source, stages))) {
        for ending in ["| keep { it < 9 }", "| sum", "| count { it % 2 == 0 }"] {
            // A stage that needs its whole list keeps the others apart.
            let apart = format!("{stages} {ending}").replace("} |", "} | drop 0 |");
            let [whole, in_pieces] =
                [apart, format!("{stages} {ending}")].map(|stages| outcome(&format!("{names}; {source} | {stages}")));
            assert_eq!(in_pieces, whole, "{source} | {stages} {ending}");
        }
    }
}

#[test]
fn a_long_pipeline_holds_no_list() {
    let code = "1..5_000_000 | map { it * 2 } | keep { it % 4 == 0 } | len";
    let named = "let twice n = n * 2; 1..5_000_000 | map twice | keep { it % 4 == 0 } | len";
    for code in [code, named] {
        assert_eq!(trick(&["--max-memory", "20M", "-e", code]).success(), "2500000");
    }
}

#[test]
fn a_long_pipeline_prints_once_and_stage_by_stage() {
    let code = "let tell at n = if n == at then print n else n; 1..300_000 | map (tell 9000) | map (tell 1) | len";
    assert_eq!(trick(&["-e", code]).success(), "9000\n1\n300000");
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
