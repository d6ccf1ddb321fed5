//! `trick help` and `trick completions`.
#![cfg(feature = "cli")]

use std::process::{Command, Output};

fn trick(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trick"));
    command.args(arguments).env_remove("CLICOLOR_FORCE");
    command
}

fn printed(arguments: &[&str]) -> String {
    let Output { status, stdout, stderr } = trick(arguments).output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn refused(arguments: &[&str], expected_status: i32) -> String {
    let Output { status, stdout, stderr } = trick(arguments).output().unwrap();
    assert_eq!((status.code(), stdout), (Some(expected_status), Vec::new()));
    String::from_utf8(stderr).unwrap()
}

#[test]
fn the_contents_list_groups_operations_and_keywords() {
    let page = printed(&["help"]);
    for word in ["Enchantments", "triple3", "Moves", "faro", "Keywords", "simulate", "`trick help take`"] {
        assert!(page.contains(word), "{word} is not in:\n{page}");
    }
    assert!(page.lines().all(|line| line.chars().count() <= 80), "{page}");
}

#[test]
fn an_operation_has_its_parameters_and_examples() {
    let page = printed(&["help", "period"]);
    assert!(page.starts_with("period step deck\ndeck | period step\n"), "{page}");
    assert!(page.contains("  pack | period (faro out)\n  # => 8\n"), "{page}");
    assert_eq!(printed(&["help", "Period"]), page);
}

#[test]
fn each_other_name_leads_to_the_same_page() {
    let page = printed(&["help", "triple3"]);
    let others = page.lines().find_map(|line| line.strip_prefix("  Other names: ")).unwrap();
    for name in others.split(", ") {
        assert_eq!(printed(&["help", name]), page);
    }
}

#[test]
fn keywords_groups_and_subcommands_have_pages() {
    for keyword in ["let", "prove", "odds", "simulate", "given", "expect", "use", "if"] {
        let page = printed(&["help", keyword]);
        assert!(page.starts_with(keyword) && page.contains("# => "), "{page}");
    }
    assert!(printed(&["help", "studying", "a", "move"]).contains("route moves goal deck"));
    assert!(printed(&["help", "test"]).contains("--update"));
}

#[test]
fn any_other_word_searches_the_summaries() {
    assert!(printed(&["help", "average"]).starts_with("mean numbers"));
}

#[test]
fn a_word_that_is_nowhere_fails_with_a_suggestion_and_stays_text() {
    assert!(refused(&["help", "shufle"], 1).contains("did you mean `shuffle`?"));
    assert!(refused(&["help", "zzz\u{1b}[2J"], 1).contains("`zzz\\u{1b}[2j`"));
}

#[test]
fn colour_is_only_for_terminals_unless_it_is_asked_for() {
    assert!(!printed(&["help", "take"]).contains('\u{1b}'));
    assert!(printed(&["--color", "always", "help", "take"]).starts_with("\u{1b}[1mtake n deck"));
}

#[test]
fn each_shell_gets_its_completions() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(printed(&["completions", shell]).contains("max-cases"), "{shell}");
    }
    assert!(printed(&["completions", "bash"]).contains("draw_hand"));
    assert!(refused(&["completions", "csh"], 2).contains("bash"));
}

#[test]
fn a_closed_pipe_ends_both_quietly() {
    for arguments in [&["help"][..], &["completions", "zsh"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let Output { status, stderr, .. } = trick(arguments).stdout(writer).output().unwrap();
        assert_eq!((status.code(), String::from_utf8_lossy(&stderr)), (Some(0), "".into()));
    }
}
