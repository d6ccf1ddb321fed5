//! The remark after the cursor: how the current operation is called, or what an unfinished entry is waiting for.

use unicode_width::UnicodeWidthStr;

use super::commands::{Command, Request};
use super::editor::PROMPT;
use super::entry::{range, unfinished};
use crate::error::clipped;
use crate::help::piped_usage;
use crate::ops;
use crate::syntax::token::{Kind, Token};
use crate::syntax::tokenize;

/// A hint is written as a comment, so that even without colour it is not taken for part of the entry.
pub fn hint(entry: &str, names: &[String], width: usize) -> Option<String> {
    let (essential, extra) = match Request::read(entry, names) {
        Some(request) => {
            let command = Command::named(request.name).filter(|_| request.argument.is_empty())?;
            (command.usage(), command.summary)
        }
        None if entry.ends_with('\n') => (unfinished(entry)?.message.clone(), "go on, or press Ctrl-C to start again"),
        None => {
            let (name, is_piped) = current_call(entry)?;
            let operation = ops::named(name).filter(|_| !names.iter().any(|own| own == name))?.operation();
            (if is_piped { piped_usage(operation) } else { operation.usage() }, operation.summary)
        }
    };
    let column = entry.rsplit_once('\n').map_or_else(|| PROMPT.len() + entry.width(), |(_, line)| line.width());
    let hint = format!("  # {essential}");
    // The summary is cut to the room that is left, so that the line does not jump about as it is typed.
    let room = width.saturating_sub(column % width.max(1) + hint.width() + ": …".width() + 1);
    Some(if room < 12 { hint } else { format!("{hint}: {}", clipped(extra, room)) })
}

/// The name at the head of the call that the entry ends in, and whether a pipe leads into it.
fn current_call(entry: &str) -> Option<(&str, bool)> {
    // For the entry and each bracket that is open, the first token of its latest operand, and the token before that.
    let mut heads: Vec<(Option<Token>, Kind)> = vec![(None, Kind::Newline)];
    let tokens = tokenize(entry, 0);
    for (&token, next) in tokens.iter().zip(&tokens[1..]) {
        let (head, before) = heads.last_mut()?;
        let is_sign = token.kind == Kind::Minus && token.spaced && !next.spaced && head.is_some();
        match token.kind {
            Kind::Comment if next.kind == Kind::End => return None,
            kind if kind.is_closer() => drop(heads.pop()),
            kind if ends_a_call(kind) && !is_sign => (*head, *before) = (None, kind),
            kind => {
                head.get_or_insert(token);
                heads.extend(kind.closer().map(|_| (None, kind)));
            }
        }
    }
    // Inside an argument that calls nothing of its own, the call around it is still the one being written.
    heads.into_iter().rev().find_map(|(head, before)| {
        let name = &entry[range(head.filter(|head| head.kind == Kind::Name && before != Kind::Let)?.span)];
        ops::named(name).map(|_| (name, before == Kind::Pipe))
    })
}

fn ends_a_call(kind: Kind) -> bool {
    use Kind::*;
    let is_operator = matches!(kind, Plus | Minus | Star | Slash | DoubleSlash | Percent | DoubleStar | DoublePlus);
    let is_separator = matches!(kind, Pipe | Compare(_) | Comma | Colon | Semicolon | Newline | Arrow | Equals);
    is_operator || is_separator || (kind.is_keyword() && !matches!(kind, True | False | None | Odds | Simulate))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_is_for_the_innermost_call_that_is_still_open() {
        let cases = [
            ("take", Some(("take", false))),
            ("pack | cut -1", Some(("cut", true))),
            ("pack | take (len ", Some(("len", false))),
            ("pack | take (len d) ", Some(("take", true))),
            ("pack | keep { it > ", Some(("keep", true))),
            ("pack | take 2 | ", None),
            ("let top", None),
            ("take # sort", None),
            ("take )", None),
        ];
        for (entry, expected) in cases {
            assert_eq!(current_call(entry), expected, "{entry}");
        }
    }

    #[test]
    fn a_narrow_window_gets_only_the_parameters_and_a_users_name_gets_nothing() {
        assert_eq!(hint("pack | take ", &[], 40).unwrap(), "  # deck | take n");
        assert_eq!(hint("pack | take ", &["take".to_owned()], 40), None);
    }
}
