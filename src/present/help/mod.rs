//! The pages of help, made from the tables of operations, keywords, signs, checks and goals.
//!
//! What is true only in a terminal goes at the end of its text, after "On the command line", where the playground cuts it off.

mod goals;
mod keywords;
mod language;
#[cfg(test)]
mod reference;
mod search;

use self::goals::{GOALS, Goal};
use self::keywords::{KEYWORDS, Keyword};
use self::language::SIGNS;
use self::search::search;
use crate::check::{CHECKS, Check};
use crate::error::Result;
use crate::ops::{self, GROUPS, Group, Operation};

/// A part of a page.
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// A title, or how something is written.
    Heading(String),
    /// What is said of the headings above it.
    Description(String),
    /// Text that stands on its own.
    Paragraph(String),
    /// Terms, each with its meaning.
    Table(Vec<(String, String)>),
    /// Programs, each with what it prints.
    Examples(&'static [(&'static str, &'static str)]),
    /// A break between two parts of the page.
    Gap,
}

/// Every operation and keyword, under each of its names.
pub fn names() -> impl Iterator<Item = &'static str> {
    ops::all().flat_map(Operation::names).chain(keyword_names())
}

fn keyword_names() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().flat_map(|keyword| keyword.names).copied()
}

/// The page for a name or a group, the results of a search for any other words, or with no words, the contents.
/// `command` is what the reader types to get another page.
pub fn page(topic: &str, command: &str) -> Result<Vec<Block>> {
    match topic.trim() {
        "" => Ok(contents(command)),
        topic => own_page(topic).map_or_else(|| search(&topic.to_lowercase(), command), Ok),
    }
}

/// Whether a topic has a page of its own, and so is worth a link.
pub fn has_help(topic: &str) -> bool {
    own_page(topic).is_some()
}

fn own_page(topic: &str) -> Option<Vec<Block>> {
    let name = topic.to_lowercase();
    // `Text` is a group and `text` is an operation, but otherwise letter case does not matter.
    Some(if let Some(group) = GROUPS.into_iter().find(|group| group.title == topic) {
        group_page(group)
    } else if let Some(id) = names().find(|known| known.eq_ignore_ascii_case(topic)).and_then(ops::named) {
        operation_page(id.operation(), GROUPS[usize::from(id.group)])
    } else if let Some(keyword) = KEYWORDS.iter().chain(&SIGNS).find(|keyword| keyword.names.contains(&&*name)) {
        keyword_page(keyword)
    } else if let Some(check) = CHECKS.iter().find(|check| [check.code, check.name()].contains(&&*name)) {
        check_page(check)
    } else if let Some(goal) = GOALS.iter().find(|goal| goal.name == name) {
        goal_page(goal)
    } else if name == "checks" || name == "warnings" {
        vec![Block::Table(CHECKS.iter().map(|check| (check.name().into(), check.reason.into())).collect())]
    } else if name == "language" {
        vec![Block::Table(SIGNS.iter().chain(&KEYWORDS).map(keyword_row).collect())]
    } else {
        group_page(GROUPS.into_iter().find(|group| group.title.to_lowercase() == name)?)
    })
}

fn contents(command: &str) -> Vec<Block> {
    let groups =
        GROUPS.iter().map(|group| (group.title, group.operations.iter().map(|operation| operation.name).collect()));
    let keywords = ("Keywords", keyword_names().collect::<Vec<_>>());
    let signs = ("Language", SIGNS.iter().map(|signs| signs.names[0]).collect());
    let goals = ("How to", GOALS.iter().map(|goal| goal.name).collect());
    let rows = groups.chain([keywords, signs, goals]).map(|(title, names)| (title.to_owned(), names.join(" ")));
    let advice = format!(
        "`{command} take` explains one name, with examples; `{command} moves` explains a group, and \
         `{command} checks` lists the slips that are caught. Or say what you want to do, as in `{command} force a card`."
    );
    vec![Block::Table(rows.collect()), Block::Gap, Block::Paragraph(advice)]
}

fn group_page(group: &Group) -> Vec<Block> {
    let rows = group.operations.iter().map(|operation| (operation.usage(), operation.summary.to_owned()));
    vec![
        Block::Heading(group.title.into()),
        Block::Paragraph(group.about.into()),
        Block::Gap,
        Block::Table(rows.collect()),
    ]
}

fn operation_page(operation: &Operation, group: &Group) -> Vec<Block> {
    let mut page = vec![Block::Heading(operation.usage())];
    page.extend((!operation.parameters.is_empty()).then(|| Block::Heading(operation.piped_usage())));
    page.push(Block::Description(operation.summary.into()));
    if !operation.other_names.is_empty() {
        page.push(Block::Description(format!("Other names: {}", operation.other_names.join(", "))));
    }
    if !operation.related.is_empty() {
        page.push(Block::Description(format!("See also: {}", operation.related.join(", "))));
    }
    page.extend([Block::Examples(operation.examples), Block::Gap]);
    page.extend([Block::Heading(group.title.into()), Block::Description(group.about.into())]);
    page
}

fn check_page(check: &Check) -> Vec<Block> {
    let programs = [("A slip", check.slip), ("Mended", check.mended)];
    vec![
        Block::Heading(check.code.into()),
        Block::Description(check.reason.into()),
        Block::Description(format!("The cure: {}.", check.cure)),
        Block::Gap,
        Block::Table(programs.map(|(what, program)| (what.into(), format!("`{program}`"))).into()),
    ]
}

fn keyword_page(keyword: &Keyword) -> Vec<Block> {
    let usages = keyword.usages.iter().map(|&usage| Block::Heading(usage.into()));
    usages.chain([Block::Description(keyword.summary.into()), Block::Examples(keyword.examples)]).collect()
}

fn goal_page(goal: &Goal) -> Vec<Block> {
    vec![Block::Heading(goal.title.into()), Block::Description(goal.advice.into()), Block::Examples(goal.examples)]
}

fn keyword_row(keyword: &Keyword) -> (String, String) {
    (keyword.names.join(" "), keyword.summary.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_keyword_has_a_page() {
        assert!(crate::resolve::language_words().all(|word| keyword_names().any(|known| known == word)));
    }

    #[test]
    fn no_page_of_signs_is_hidden_by_another() {
        for signs in &SIGNS {
            assert!(signs.names.iter().all(|name| own_page(name) == Some(keyword_page(signs))), "{:?}", signs.names);
        }
    }

    #[test]
    fn no_page_of_a_goal_is_hidden_by_another() {
        for goal in GOALS {
            assert_eq!(own_page(goal.name), Some(goal_page(goal)));
        }
    }
}
