//! The engine for games as the command shows it: threads, and the limits that stop it.

use crate::support::{on_one_line, trick};

/// A walk with no bound, which has new states for as long as it is explored.
const ENDLESS: &str = "odds { 1 | until { it == 0 } { it + choose [-1, -1, 1] } }";

#[test]
fn threads_change_nothing() {
    for script in ["craps", "mulligan", "push_your_luck"] {
        let path = format!("scripts/{script}.trick");
        let [one, eight] = ["1", "8"].map(|threads| trick(&["--seed", "1", "--threads", threads, &path]));
        assert_eq!(one.success(), eight.success(), "{script}");
    }
    let game = "let r = choose 1..6; if decide [Keep, Reroll] r == Keep then r else choose 1..6";
    let in_a_late_case = format!("odds {{ if choose 1..300_000 < 299_990 then 0 else odds {{ {game} }} | mean }}");
    for program in [format!("simulate 100_000 {{ {game} }}"), in_a_late_case] {
        let [one, eight] = ["1", "8"].map(|threads| trick(&["--seed", "1", "--threads", threads, "-e", &program]));
        assert_eq!(one.success(), eight.success(), "{program}");
    }
}

#[test]
fn the_limit_on_time_stops_it_and_is_not_offered_as_a_cure_for_an_endless_game() {
    let run = trick(&["--max-cases", "1_000_000_000_000", "--max-memory", "16G", "--timeout", "2", "-e", ENDLESS]);
    let report = on_one_line(&run.fails(1, "time limit").errors);
    assert!(report.contains("<code>:1:") && !report.contains("--timeout"), "{report}");
}

#[test]
fn the_limit_on_memory_stops_it() {
    trick(&["--max-cases", "1_000_000_000_000", "--max-memory", "20M", "-e", ENDLESS]).fails(1, "trick::limit");
}
