//! What is said of a question that is out of reach: a place, a cause, an estimate, and only advice that works.

use crate::support::{on_one_line, trick, value};

const TENNIS: &str = "let game a b = if a >= 4 and a - b >= 2 then true else if b >= 4 and b - a >= 2 then false
    else if choose 1..5 <= 3 then game (a + 1) b else game a (b + 1)\n";
const FLIPS: &str = "let flips n = if choose [H, T] == H then n else flips (n + 1)\n";
const NEAR_BIRTHDAYS: &str = "{ 1..14 | map { choose 1..365 } | sort | windows 2 | any { [a, b] -> b - a <= 1 } }";

/// A low limit makes each engine give up sooner, in the same way.
fn refusal(code: &str) -> String {
    let run = trick(&["--max-cases", "2_000_000", "-e", code]);
    on_one_line(&run.fails(1, "trick::limit").errors)
}

/// The figure and the margin in "about 4.5% ± 0.2".
fn estimate(report: &str) -> (f64, f64) {
    let (before, after) = report.split_once(" ± ").expect(report);
    let number = |word: &str| word.trim_end_matches(['%', ',']).parse::<f64>().expect(report);
    (number(before.rsplit(' ').next().unwrap()), number(after.split(' ').next().unwrap()))
}

#[test]
fn a_refusal_has_a_place_a_cause_and_an_estimate_that_is_near_the_truth() {
    let questions = [
        (
            "odds { pack | shuffle | map rank | windows 2 | all { [a, b] -> a != b } }",
            "they grow too many here",
            4.5476,
        ),
        (&format!("odds {NEAR_BIRTHDAYS}"), "has 365 results here", 53.6810),
        ("odds { pack | shuffle | zip pack | count { [a, b] -> a == b } } | mean", "they grow too many here", 1.0),
        (&format!("{TENNIS}odds {{ game 0 0 }}"), "keeps coming to new values", 73.5729),
        (&format!("{FLIPS}odds {{ flips 1 > 3 }}"), "keeps coming to new values", 12.5),
        (&format!("{FLIPS}odds {{ flips 1 }}"), "it grows each time round", 50.0),
    ];
    for (question, cause, truth) in questions {
        let report = refusal(question);
        let (figure, margin) = estimate(&report);
        assert!(report.contains("<code>:") && report.contains(cause), "{report}");
        // Twice the margin is four standard errors.
        assert!((figure - truth).abs() <= 2.0 * margin && margin < truth / 10.0, "{report}");
    }
}

#[test]
fn a_game_with_no_end_is_refused_long_before_the_search_could_reach_its_limit() {
    // Each case is longer than the last, so ten million of them would take days.
    let run = trick(&["--max-cases", "10_000_000", "-e", &format!("{TENNIS}odds {{ game 0 0 }}")]);
    run.fails(1, "keeps coming to new values");
}

#[test]
fn a_finite_question_is_not_told_to_end_its_game() {
    for question in ["odds { 1..12 | repeat 7 riffle }", "odds { pack | repeat 10 (overhand 8) | take 5 | poker_name }"]
    {
        let report = refusal(question);
        assert!(!report.contains("no bound") && !report.contains("help:"), "{report}");
    }
}

#[test]
fn the_advice_works_when_it_is_followed() {
    assert!(refusal(&format!("{FLIPS}odds {{ flips 1 }}")).contains("put `| mean` straight after the braces"));
    assert_eq!(value(&format!("{FLIPS}odds {{ flips 1 }} | mean")), "2");

    assert!(refusal(&format!("{FLIPS}odds {{ flips 1 > 3 }}")).contains("end the game when it comes to some cap"));
    let capped = FLIPS.replace("if choose", "if n == 100 or choose");
    assert_eq!(value(&format!("{capped}odds {{ flips 1 > 3 }} | chance true")), "1/8");

    let next = "let next player = player % 20 + 1\n";
    let waits = "let winner () = if choose 1..6 == 6 then 1 else next (winner ())\nodds { winner () }";
    assert!(refusal(&format!("{next}{waits}")).contains("`winner (next player)` in place of"));
    let passes = "let winner player = if choose 1..6 == 6 then player else winner (next player)\nodds { winner 1 }";
    assert_eq!(value(&format!("{next}{passes} | chance 1 | decimal 4")), "0.1711");

    assert!(refusal(&format!("odds {NEAR_BIRTHDAYS}")).contains("write `simulate 100_000` in place of `odds`"));
    assert_eq!(value(&format!("simulate 100_000 {NEAR_BIRTHDAYS} | chance true | between 0.527 0.547")), "true");
}

#[test]
fn the_limit_that_ran_out_is_named_unless_no_limit_would_do() {
    let sum = "odds { pack | shuffle | take 14 | map { rank it ** 2 } | sum } | mean";
    assert!(refusal(sum).contains("which you can raise with `--max-cases`"));
    assert_eq!(value(sum), "882");
    let cramped = trick(&["--max-memory", "8M", "-e", sum]);
    assert!(on_one_line(&cramped.fails(1, "trick::limit").errors).contains("which you can raise with `--max-memory`"));
    assert!(!refusal("odds { pack | shuffle }").contains("--max"));
}

#[test]
fn a_search_whose_first_cases_are_its_only_small_ones_is_seen_to_be_hopeless() {
    let report = refusal(
        "odds { let [a, b] = pack | free_cut | deal_off (choose 1..51); let mixed = interleave [a, b]; text mixed }",
    );
    // Had the search run on to the limit, it would have said that, or that the interleaving alone is past it.
    assert!(report.contains("too many possibilities") && !report.contains("past the limit"), "{report}");
}

#[test]
fn an_estimate_is_only_of_what_was_asked() {
    let matches = "{ pack | shuffle | zip pack | count { [a, b] -> a == b } }";
    assert!(!refusal(&format!("odds {matches} | chance 0")).contains("the mean"));
    let guess = "{ let d = shuffle pack; let seen = take 9 d; decide [0, 1] seen == position AS d % 2 }";
    let stack = "{ let d = shuffle pack; given d | map text | join \"\" | has_text \"ASKSQSJS10S9S\"; d }";
    for question in [format!("odds {guess}"), format!("example {stack}")] {
        let report = refusal(&question);
        assert!(!report.contains("An estimate") && !report.contains("random performances"), "{report}");
    }
}

#[test]
fn there_is_no_estimate_that_leaves_out_a_long_performance() {
    let report = refusal(
        "let hits _ = zip (shuffle pack) pack | count { top it == bottom it }
         odds { let n = hits 0; if n >= 5 then (0 | repeat 9_000_000 { it + 1 }) else n } | mean",
    );
    assert!(report.contains("There is no estimate") && !report.contains('±'), "{report}");
}

#[test]
fn a_list_of_all_that_has_happened_is_named_and_sorting_it_works() {
    let game = |kept: &str| {
        let program = format!(
            "odds {{
              var thrown = []
              while len thrown < 12 do thrown = {kept}
              if decide [Best, Two] thrown == Best then max thrown else 2
            }} | chance 4 | decimal 3"
        );
        trick(&["--max-cases", "2_000_000", "-e", &program])
    };
    game("thrown ++ [choose 1..4]").fails(1, "this list comes to many different values");
    // The best of twelve throws is a four with the chance 1 - (3/4)¹².
    assert_eq!(game("sort (thrown ++ [choose 1..4])").success(), "0.968");
}
