//! The golden files, and `trick test`, which runs them.

use std::fs::read_to_string;

use crate::support::{folder_with, trick, trick_in};

#[test]
fn the_example_scripts_print_their_golden_files() {
    let run = trick(&["test", "scripts"]);
    assert!(run.status == Some(0) && run.out.contains("scripts/bomb.trick"), "{}", run.out);
}

#[test]
fn the_language_and_its_errors_match_their_golden_files() {
    let run = trick(&["test", "tests/golden"]);
    assert!(run.status == Some(0) && run.out.contains("misspelt_name.trick"), "{}", run.out);
}

#[test]
fn a_wrong_golden_file_fails_with_a_diff_until_it_is_updated() {
    let folder =
        folder_with(&[("deep/a.trick", "1\n2 + 2"), ("deep/a.out", "1\n5\n"), ("b.trick", "1"), ("b.out", "1\r\n")]);
    let run = trick_in(&folder, &["test"]);
    assert_eq!(run.status, Some(1));
    assert!(run.out.contains(" 1\n-5\n+4\n") && run.out.ends_with("1 passed, 1 failed\n"), "{}", run.out);

    assert!(trick_in(&folder, &["test", "--update"]).success().contains("updated deep"));
    assert_eq!(read_to_string(folder.path().join("deep/a.out")).unwrap(), "1\n4\n");
    assert!(trick_in(&folder, &["test"]).success().ends_with("2 passed, 0 failed"));
}

#[test]
fn a_missing_golden_file_or_finding_no_tests_fails() {
    let folder = folder_with(&[("a.trick", "1"), ("empty/notes.txt", "")]);
    let run = trick_in(&folder, &["test", "a.trick"]);
    assert!(run.status == Some(1) && run.out.contains("a.out is missing"), "{}", run.out);
    trick_in(&folder, &["test", "empty"]).fails(1, "no tests were found");
    trick_in(&folder, &["test", "nowhere"]).fails(2, "there is no such file");
}

#[test]
fn a_test_runs_in_its_own_folder_with_seed_0_and_no_colour() {
    let script = "load \"deck.txt\" | shuffle\n1 / 0";
    let folder = folder_with(&[("sub/a.trick", script), ("sub/deck.txt", "AS 2H 3C 4D 5S 6H")]);
    trick_in(&folder, &["--color", "always", "--seed", "5", "test", "--update"]).success();
    let direct = trick_in(folder.path().join("sub"), &["--seed", "0", "a.trick"]);
    assert_eq!(read_to_string(folder.path().join("sub/a.out")).unwrap(), direct.out + &direct.errors);
}

#[cfg(unix)]
#[test]
fn an_update_that_cannot_be_written_leaves_the_old_file_whole() {
    let folder = folder_with(&[("a.trick", "1..100_000"), ("a.out", "old\n")]);
    // With the signal ignored, a write past the size limit fails as it would on a full disk.
    let script = format!("trap '' XFSZ; ulimit -f 8; exec '{}' test --update", crate::support::BINARY);
    let run: crate::support::Run =
        std::process::Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap().into();
    assert!(run.status == Some(1) && run.out.contains("cannot write a.out"), "{run:?}");
    assert_eq!(read_to_string(folder.path().join("a.out")).unwrap(), "old\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
