//! `--trace`.

use crate::support::trick;

fn trace(program: &str) -> String {
    trick(&["--trace", "--seed", "0", "-e", program]).errors
}

#[test]
fn each_stage_stands_beside_its_deck() {
    let expected = "
1..6           │ 1 2 3 4 5 6
| cut 2        │ 3 4 5 6 1 2
| deal_piles 2 │ 1: 1 5 3
               │ 2: 2 6 4
| len          │ 2
";
    assert_eq!(trace("let n = 1..6 | cut 2 | deal_piles 2 | len"), expected);
}

#[test]
fn a_pack_fits_80_columns_and_is_four_rows_when_face_down() {
    let text = trace("pack | on_top 26 (cut 13 | reverse | cut 2) | faro out | face_up");
    assert_eq!(text.lines().filter(|line| line.contains('│')).count(), 4 + 4 + 4 + 6, "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn tracing_shows_each_choice_and_changes_no_result() {
    let program = "let hand = shuffle | take 2; [pack | shuffle | top, hand pack, 1..9 | repeat 2 free_cut]";
    let [plain, traced] = [&[][..], &["--trace"]].map(|flag| trick(&[flag, &["--seed", "1", "-e", program]].concat()));
    assert_eq!(plain.success(), traced.success());
    assert_eq!(traced.errors.lines().filter(|line| line.starts_with("? ")).count(), 4, "{}", traced.errors);
}

#[test]
fn colour_marks_the_cards_that_moved() {
    let run = trick(&["--trace", "--color", "always", "-e", "[AS 2H 3C] | flip"]);
    assert!(run.errors.contains(" \x1b[1m\x1b[4m\x1b[31m2♥\x1b[0m  \x1b[1m\x1b[4mA♠\x1b[0m  3♣\n"), "{:?}", run.errors);
}

#[test]
fn a_failed_proof_is_replayed_through_the_scripts_own_functions() {
    let text = trace("let mix d = d | free_cut | reverse\nprove { 1..3 | mix | top != 2 }");
    let expected = "
1..3   │ 1 2 3
  d          │ 1 2 3
  ? free_cut │ 3 1 2
  | reverse  │ 2 1 3
| mix  │ 2 1 3
| top  │ 2
error: trick::disproved";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn a_shuffled_deck_is_shown_once() {
    for (program, lines) in [("1..9 | shuffle", 2), ("shuffle 1..9 | top", 2), ("1..9 | repeat 3 riffle", 4)] {
        let text = trace(program);
        assert_eq!(text.lines().filter(|line| line.contains('│')).count(), lines, "{text}");
        assert!(text.starts_with('\n') && text.contains("? "), "{text}");
    }
}

#[test]
fn the_rounds_of_a_loop_are_shown() {
    let expected = "
1..4               │ 1 2 3 4
| round 1          │ 2 3 4 1
| round 2          │ 3 4 1 2
| repeat 3 (cut 1) │ 4 1 2 3
";
    assert_eq!(trace("1..4 | repeat 3 (cut 1)"), expected);
    let long = trace("0 | until { it == 5000 } { it + 1 }");
    assert!(long.matches("round").count() == 52 + 2 && long.contains("round 1,000"), "{long}");
}

#[test]
fn a_proof_that_holds_shows_one_case_that_given_keeps() {
    let program = "prove { let n = choose 1..50; given n == 2; 1..3 | cut n | len == 3 }; shuffle pack";
    let text = trace(program);
    assert!(text.starts_with("note: no case fails; here is one"), "{text}");
    assert!(text.contains("? choose 1..50 │ 2\n\n1..3    │ 1 2 3\n| cut n │ 3 1 2\n"), "{text}");
    assert_eq!(trick(&["--trace", "--seed", "0", "-e", program]).out, trick(&["--seed", "0", "-e", program]).out);
}
