//! The pages of `trick help` and `:help`, made from the table of operations.

mod keywords;
mod layout;
#[cfg(test)]
mod reference;

pub use layout::Layout;

use self::keywords::{KEYWORDS, Keyword};
use crate::error::{Code, Result, clipped, nearest};
use crate::ops::{self, GROUPS, Group, Operation};

/// Every operation and keyword, under each of its names.
pub fn names() -> impl Iterator<Item = &'static str> {
    ops::all().flat_map(Operation::names).chain(keyword_names())
}

fn keyword_names() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().flat_map(|keyword| keyword.names).copied()
}

/// The page for a name or a group, the results of a search for any other words, or with no words, the contents.
/// `command` is what the reader types to get another page.
pub fn page(topic: &str, command: &str, layout: Layout) -> Result<String> {
    let topic = topic.trim();
    let name = topic.to_lowercase();
    let is_titled = |group: &Group| group.title.to_lowercase() == name;
    // `Text` is a group and `text` is an operation, but otherwise letter case does not matter.
    if topic.is_empty() {
        Ok(contents(command, layout))
    } else if let Some(group) = GROUPS.into_iter().find(|group| group.title == topic) {
        Ok(group_page(group, layout))
    } else if let Some(id) = names().find(|known| known.eq_ignore_ascii_case(topic)).and_then(ops::named) {
        Ok(operation_page(id.operation(), GROUPS[usize::from(id.group)], layout))
    } else if let Some(keyword) = KEYWORDS.iter().find(|keyword| keyword.names.contains(&name.as_str())) {
        Ok(keyword_page(keyword, layout))
    } else if let Some(group) = GROUPS.into_iter().find(|group| is_titled(group)) {
        Ok(group_page(group, layout))
    } else {
        search(&name, command, layout)
    }
}

fn contents(command: &str, layout: Layout) -> String {
    let groups = GROUPS.iter().map(|group| (group.title, group.visible().map(|operation| operation.name).collect()));
    let keywords = ("Keywords", Vec::from_iter(keyword_names()));
    let rows = groups.chain([keywords]).map(|(title, names)| (title.to_owned(), names.join(" ")));
    let advice = format!(
        "`{command} take` explains one name, with examples; `{command} moves` explains a group. Any other word is \
         searched for, as in `{command} deal`."
    );
    layout.table(rows) + "\n" + &layout.lines(&advice, 0)
}

fn group_page(group: &Group, layout: Layout) -> String {
    let rows = group.visible().map(|operation| (operation.usage(), operation.summary.to_owned()));
    layout.heading(group.title) + &layout.lines(group.about, 0) + "\n" + &layout.table(rows)
}

fn operation_page(operation: &Operation, group: &Group, layout: Layout) -> String {
    let mut page = layout.heading(&operation.usage());
    if !operation.parameters.is_empty() {
        page += &layout.heading(&piped_usage(operation));
    }
    page += &layout.lines(operation.summary, 2);
    if !operation.other_names.is_empty() {
        page += &layout.lines(&format!("Other names: {}", operation.other_names.join(", ")), 2);
    }
    page + &layout.examples(operation.examples) + "\n" + &layout.heading(group.title) + &layout.lines(group.about, 2)
}

/// The call as it is written in a pipeline: `deck | take n`.
pub fn piped_usage(operation: &Operation) -> String {
    match operation.parameters.split_last() {
        Some((piped, others)) => [&[piped, "|", operation.name], others].concat().join(" "),
        None => operation.usage(),
    }
}

fn keyword_page(keyword: &Keyword, layout: Layout) -> String {
    let usages: String = keyword.usages.iter().map(|usage| layout.heading(usage)).collect();
    usages + &layout.lines(keyword.summary, 2) + &layout.examples(keyword.examples)
}

fn search(words: &str, command: &str, layout: Layout) -> Result<String> {
    let operations = ops::all()
        .filter(|operation| mentions(words, &Vec::from_iter(operation.names()), operation.summary))
        .map(|operation| (operation.usage(), operation.summary.to_owned()));
    let keywords = KEYWORDS
        .iter()
        .filter(|keyword| mentions(words, keyword.names, keyword.summary))
        .map(|keyword| (keyword.names.join(" "), keyword.summary.to_owned()));
    let groups = GROUPS
        .iter()
        .filter(|group| mentions(words, &[], group.title))
        .map(|group| (group.title.to_owned(), format!("A group: see `{command} {}`.", group.title)));
    let found = Vec::from_iter(groups.chain(operations).chain(keywords));
    if found.is_empty() {
        let error = Code::UnknownName.error(format!("nothing in the help mentions `{}`", clipped(words, 40)));
        return Err(error.help(format!("`{command}` lists every name")).suggest(words, names()));
    }
    let near = nearest(words, names()).map(|name| format!("\n{}", layout.lines(&format!("Did you mean `{name}`?"), 0)));
    Ok(layout.table(found) + &near.unwrap_or_default())
}

/// Whether each word starts one in the names or the summary. Looking inside words would find "ace" in "place".
fn mentions(words: &str, names: &[&str], summary: &str) -> bool {
    let is_gap = |character: char| !character.is_alphanumeric();
    let text = format!("{} {summary}", names.join(" ")).to_lowercase();
    let is_there = |word: &str| {
        let singular = word.strip_suffix('s').filter(|singular| singular.len() > 2).unwrap_or(word);
        text.split(is_gap).any(|known| known.starts_with(word) || known == singular)
    };
    let mut words = words.split(is_gap).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(is_there)
}

#[cfg(test)]
mod tests {
    use unicode_width::UnicodeWidthStr;

    use super::*;

    #[test]
    fn every_page_fits_a_narrow_window_and_a_wide_one() {
        for width in [20, 40, 80, 200] {
            for topic in names().chain(GROUPS.map(|group| group.title)).chain(["", "card"]) {
                let page = page(topic, ":help", Layout { width, is_colored: false }).unwrap();
                assert!(page.lines().all(|line| line.width() <= width), "at {width} columns:\n{page}");
            }
        }
    }

    #[test]
    fn a_search_needs_every_word_and_matches_only_their_starts() {
        assert!(mentions("cuts pack", &["cut"], "Moves a packet."));
        assert!(!mentions("cut deal", &["cut"], "Moves a packet."));
        assert!(!mentions("ace", &["insert"], "Puts a card in its place."));
        assert!(!mentions("?", &["empty?"], ""));
    }
}
