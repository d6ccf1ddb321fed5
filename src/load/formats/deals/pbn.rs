//! The tokens and the tags of Portable Bridge Notation, after sections 3.3 and 3.8 of its standard.

use super::hands::{HOW_TO_WRITE, Hand, hands_in};
use crate::error::Result;
use crate::load::input::Input;
use crate::load::text::{is_comment, is_space, length_of_string, trim, words};

pub const LINE_END: &str = "\n";

/// Words, strings with their quotes, brackets and line ends. Comments are dropped, but for a `{` that is never closed.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let mut starts_line = true;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|sign| is_space(sign) && sign != '\n');
            let up_to = |is_end: fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
            let is_remark = rest.starts_with(';') || (starts_line && (rest.starts_with('%') || is_comment(rest)));
            let length = match rest.chars().next()? {
                _ if is_remark => up_to(|sign| sign == '\n'),
                '{' => rest.find('}').map_or(rest.len(), |end| end + 1),
                '"' => length_of_string(rest).unwrap_or_else(|| up_to(|sign| sign == '\n')),
                '[' | ']' | '\n' => 1,
                _ => up_to(|sign| is_space(sign) || "[]{;\"".contains(sign)),
            };
            let token;
            (token, rest) = rest.split_at(length);
            starts_line = token == LINE_END;
            if !(is_remark || (token.starts_with('{') && token.ends_with('}'))) {
                return Some(token);
            }
        }
    })
}

/// The `[`, the name and the quoted value of each tag.
fn tags(text: &str) -> impl Iterator<Item = [&str; 3]> {
    let mut last = [""; 3];
    let runs_of_three = tokens(text).filter(|token| *token != LINE_END).map(move |token| {
        last = [last[1], last[2], token];
        last
    });
    runs_of_three.filter(|[open, name, value]| {
        *open == "[" && name.chars().all(|sign| sign.is_ascii_alphabetic()) && value.starts_with('"')
    })
}

pub fn has_tags(input: Input<'_>) -> bool {
    let head = input.head().body;
    let first = tokens(head).find(|token| *token != LINE_END).map(str::as_ptr);
    tags(head).any(|[open, name, _]| Some(open.as_ptr()) == first || name.eq_ignore_ascii_case("Deal"))
}

pub fn deals(input: Input<'_>) -> Result<Vec<Vec<Hand<'_>>>> {
    let mut deals: Vec<Vec<Hand<'_>>> = Vec::new();
    for [_, name, value] in tags(input.body) {
        input.budget.poll()?;
        if !name.eq_ignore_ascii_case("Deal") {
            continue;
        } else if length_of_string(value).is_none() {
            return Err(input.error(value, "this deal has no closing quote, so it may be cut off", HOW_TO_WRITE));
        }
        let deal = match trim(value.trim_matches('"')) {
            // This stands for the value that the tag had last.
            "#" => deals.last().cloned().unwrap_or_default(),
            "?" => Vec::new(),
            hands => hands_in(words(hands.trim_start_matches("##")), None),
        };
        if deal.is_empty() {
            input.note(value, "skipped {lines} with an empty deal");
        } else {
            deals.push(deal);
        }
    }
    if let Some(comment) = tokens(input.body).last().filter(|last| last.starts_with('{')) {
        input.note(comment, "this comment is never closed, so any deal after it was skipped");
    }
    Ok(deals)
}
