//! `--trace`.

use crate::support::trick;

fn trace(program: &str) -> String {
    trick(&["--trace", "--seed", "0", "-e", program]).errors
}

#[test]
fn each_move_stands_beside_its_deck() {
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
fn a_pack_fits_80_columns_and_is_four_rows() {
    let text = trace("pack | on_top 26 (cut 13 | reverse | cut 2) | faro out | face_up");
    assert_eq!(text.lines().filter(|line| line.contains('│')).count(), 4 + 3 * 2 + 4 + 4 + 4, "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn tracing_shows_each_choice_and_changes_no_result() {
    let program = "let hand = shuffle | take 2; [pack | shuffle | top, hand pack, 1..9 | repeat 2 free_cut]";
    let [plain, traced] = [&[][..], &["--trace"]].map(|flag| trick(&[flag, &["--seed", "1", "-e", program]].concat()));
    assert_eq!(plain.success(), traced.success());
    assert_eq!(
        traced.errors.lines().filter(|line| line.trim_start().starts_with("? ")).count(),
        4,
        "{}",
        traced.errors
    );
}

#[test]
fn colour_marks_the_cards_that_moved() {
    let run = trick(&["--trace", "--color", "always", "-e", "[AS 2H 3C] | move 1 2"]);
    assert!(run.errors.contains(" \x1b[1m\x1b[4m\x1b[31m2♥\x1b[0m  \x1b[1m\x1b[4mA♠\x1b[0m  3♣\n"), "{:?}", run.errors);
}

#[test]
fn a_failed_proof_is_replayed_through_the_scripts_own_functions() {
    let text = trace("let mix d = d | free_cut | reverse\nprove { 1..3 | mix | top != 2 }");
    let expected = "
1..3         │ 1 2 3
| mix
  ? free_cut │ 3 1 2
  | reverse  │ 2 1 3
| top        │ 2
error: trick::disproved";
    assert!(text.starts_with(expected), "{text}");
}

#[test]
fn a_shuffle_starts_from_the_order_before_it() {
    for (program, lines) in [
        ("1..9 | shuffle", 2),
        ("shuffle 1..9 | top", 3),
        ("1..9 | repeat 3 riffle", 4),
        ("let f _ = 1..9 | shuffle | take 2; f 0", 2),
    ] {
        let text = trace(program);
        let rows: Vec<_> = text.lines().filter(|line| line.contains('│')).collect();
        assert_eq!(rows.len(), lines, "{text}");
        assert!(rows[0].trim_start().starts_with("1..9") && rows[0].ends_with("│ 1 2 3 4 5 6 7 8 9"), "{text}");
    }
}

#[test]
fn the_rounds_of_a_loop_are_shown() {
    let expected = "
1..4             │ 1 2 3 4
| repeat 3 (cut 1)
  round 1: cut 1 │ 2 3 4 1
  round 2: cut 1 │ 3 4 1 2
  round 3: cut 1 │ 4 1 2 3
";
    assert_eq!(trace("1..4 | repeat 3 (cut 1)"), expected);
    let long = trace("1..4 | repeat 5001 (cut 1) | top");
    let end = "  round 52: cut 1     │ 1 2 3 4\n  … 4,949 more rounds │ 2 3 4 1\n| top                 │ 2\n";
    assert!(long.ends_with(end), "{long}");
    assert_eq!(trace("0 | until { it == 5000 } { it + 1 }"), "");
}

#[test]
fn moves_are_shown_however_they_are_written() {
    let program = "let swap [a, b, ..rest] = [b, a] ++ rest; let rot [a, b, c] = [b, c, a]
        let e = swap (cut 2 1..4); e | take 3 | rot";
    let expected = "
1..4             │ 1 2 3 4
cut 2 1..4       │ 3 4 1 2
swap (cut 2 1..4)
  [a, b, ..rest] │ -: 3 4
                 │ -: 1 2
  [b, a]         │ 4 3
  [b, a] ++ rest │ 4 3 1 2

| take 3 │ 4 3 1
| rot    │ 3 1 4
";
    assert_eq!(trace(program), expected);
}

#[test]
fn a_deck_that_is_used_again_is_first_put_back_unless_its_cards_lie_right() {
    let expected = "
d                     │ 1 2 3 4
take 1 d              │ 1
drop 1 d              │ 2 3 4
d                     │ 1 2 3 4
reverse d             │ 4 3 2 1
";
    let text = trace("let d = 1..4; let parts = [take 1 d, drop 1 d, reverse d] == []");
    assert_eq!(text.split_whitespace().collect::<Vec<_>>(), expected.split_whitespace().collect::<Vec<_>>());
}

#[test]
fn counts_and_options_are_not_laid_out_as_cards() {
    let expected = "
? choose 1..6       │ 3
1..6                │ 1 2 3 4 5 6
| cut (choose 1..6) │ 4 5 6 1 2 3
| deal_piles 2      │ 1: 2 6 4
                    │ 2: 3 1 5
| map len           │ [3, 3]
| reverse           │ [3, 3]
";
    assert_eq!(trace("1..6 | cut (choose 1..6) | deal_piles 2 | map len | reverse"), expected);
}

#[test]
fn a_list_that_is_shuffled_for_one_card_is_a_deck() {
    let text = trace("prove { [Land, Land, Spell] | shuffle | top == Land }");
    assert!(text.contains(r#"│  "Land"  "Land" "Spell""#), "{text}");
}

#[test]
fn a_deck_picked_from_all_that_a_step_can_reach_is_shown_with_the_moves_that_reach_it() {
    let text = trace("let all = 1..4 | reachable (cut 1)\nlet _ = all | first { top it == 3 }");
    assert!(text.ends_with("  round 1: cut 1 │ 2 3 4 1\n  round 2: cut 1 │ 3 4 1 2\n"), "{text}");
    let of_many = trace("1..6 | reachable riffle | bottom | cut 0");
    assert_eq!(of_many.matches("? round").count(), 3, "{of_many}");
    assert!(of_many.contains("│ 720 in all\n") && of_many.ends_with("│ 6 5 4 3 2 1\n"), "{of_many}");
}

#[test]
fn a_game_that_calls_itself_does_not_drift_to_the_right_and_shows_its_choices() {
    let program = "let total hand = hand | map rank | sum
        let play hand shoe = if total hand > 2 or choose [Hit] != Hit then 0 else play (hand ++ [top shoe]) (drop 1 shoe)
        let _ = play [AS] [AH AD 9C]";
    let expected = "
[AS]                     │  AS
[AH AD 9C]               │  AH  AD  9C
play [AS] [AH AD 9C]
  total hand             │ 1
  ? choose [Hit]         │ Hit
  top shoe               │ AH
  hand ++ [top shoe]     │  AS  AH
  drop 1 shoe            │  AD  9C
play (hand ++ [top shoe]) (drop 1 shoe)
  total hand             │ 2
  ? choose [Hit]         │ Hit
  top shoe               │ AD
  hand ++ [top shoe]     │  AS  AH  AD
  drop 1 shoe            │  9C
  play (hand ++ [top shoe]) (drop 1 shoe)
                         │ 0
";
    assert_eq!(trace(program), expected);
}

#[test]
fn a_decision_is_a_choice_that_follows_the_best_play_and_what_is_seen_is_not_laid_out() {
    let text = trace("odds { let d = [AS KH] | cut 1; decide [Black, Red] [top d, 16] == Red } | len");
    let given: Vec<_> = text.lines().filter_map(|line| Some(line.split_once('│')?.1.trim())).collect();
    assert_eq!(given, ["AS  KH", "KH  AS", "KH", "true"], "{text}");
    assert!(text.contains("\nYou played Red. "), "{text}");
}

#[test]
fn moves_in_a_test_are_not_shown_in_a_form_either() {
    let text = trace("prove { 1..4 | chunks 2 | keep { it | cut 1 | top == 2 } == [[1, 2]] }");
    assert_eq!(text.matches("cut 1").count(), 1, "{text}");
}

#[test]
fn recursion_that_repeats_itself_is_remembered_in_a_trace_and_in_a_replay() {
    let fib = "let fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)";
    let program = format!("{fib}; fib 90; prove {{ fib 90 > choose 1..2 }}; prove {{ fib 90 < choose 1..2 }}");
    for flags in [&["--trace"][..], &[]] {
        let run = trick(&[flags, &["--timeout", "60", "-e", &program]].concat());
        assert!(
            run.out.starts_with("2880067194370816120\nproved") && run.errors.contains("trick::disproved"),
            "{}",
            run.errors
        );
    }
}

#[test]
fn a_trace_of_much_work_is_short_and_ends_on_the_result() {
    let text = trace("let mix n d = if n == 0 then d else mix (n - 1) (cut 1 d); let _ = 1..7 | mix 20001");
    assert!(
        text.lines().count() < 300 && text.contains("… mix (n - 1)") && text.ends_with("│ 3 4 5 6 7 1 2\n"),
        "{text}"
    );
    let text = trace("let _ = 1..100000 | fold 1..7 { d _ -> cut 1 d }");
    assert!(text.lines().count() < 2100 && text.ends_with("│ 6 7 1 2 3 4 5\n"), "{}", text.lines().count());
}

#[test]
fn a_proof_that_holds_shows_one_case_that_given_keeps() {
    let program = "prove { let n = choose 1..50; given n == 2; 1..3 | cut n | len == 3 }; shuffle pack";
    let text = trace(program);
    assert!(text.starts_with("note: no case fails; here is one"), "{text}");
    assert!(text.contains("? choose 1..50 │ 2\n1..3           │ 1 2 3\n| cut n        │ 3 1 2\n"), "{text}");
    assert_eq!(trick(&["--trace", "--seed", "0", "-e", program]).out, trick(&["--seed", "0", "-e", program]).out);
}
