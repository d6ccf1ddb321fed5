//! Makes `docs/operations.md` from the table of operations, and checks that the file is current.

use crate::ops::{GROUPS, Group, Operation};

const REWRITE: &str = "TRICK_UPDATE_DOCS=1 cargo test --lib reference";

fn reference() -> String {
    let contents = GROUPS.map(|group| {
        let names: Vec<_> = group.operations.iter().map(|operation| format!("`{}`", operation.name)).collect();
        format!("| [{}](#{}) | {} |\n", group.title, group.title.to_lowercase().replace(' ', "-"), names.join(" "))
    });
    format!(
        "# Operations\n\n\
         A pipe supplies the last parameter, so `deck | take n` is `take n deck`. `trick help NAME` shows one entry.\n\n\
         This page is generated from the table in `src/ops/`. To rewrite it, run `{REWRITE}`.\n\n\
         | Group | Operations |\n|---|---|\n{}{}",
        contents.concat(),
        GROUPS.map(section).concat()
    )
}

fn section(group: &Group) -> String {
    format!("\n## {}\n\n{}\n{}", group.title, group.about, group.operations.iter().map(entry).collect::<String>())
}

fn entry(operation: &Operation) -> String {
    let mut entry = format!("\n### `{}`\n\n{}", operation.usage(), operation.summary);
    if !operation.other_names.is_empty() {
        entry += &format!(" Other names: `{}`.", operation.other_names.join("`, `"));
    }
    entry += "\n";
    let is_short = |(program, printed): &&(&str, &str)| !program.contains('\n') && printed.lines().count() == 1;
    let (short, long): (Vec<_>, Vec<_>) = operation.examples.iter().partition(is_short);
    if !short.is_empty() {
        let lines = short.iter().map(|(program, printed)| format!("{program}   # => {printed}\n"));
        entry += &format!("\n```trick\n{}```\n", lines.collect::<String>());
    }
    entry.extend(long.iter().map(|(program, printed)| format!("\n```text\n> {program}\n{printed}\n```\n")));
    entry
}

#[test]
fn the_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operations.md");
    if std::env::var_os("TRICK_UPDATE_DOCS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(page == reference(), "docs/operations.md is out of date; run `{REWRITE}`");
}
