//! Flesh and Blood lists, as Fabrary writes them: a hero, the `Arena cards` that start in play, and the `Deck cards`.

use super::Format;
use crate::load::input::Input;
use crate::load::list::{self, Line, has_counts};
use crate::load::sections::{Aside, Heading, heading_label};
use crate::load::text::{is_comment, key_of};

pub const FORMAT: Format = Format { recognises, read: |input| list::read(input, classify) };

const KEYS: [&str; 7] = ["name", "hero", "format", "class", "weapon", "weapons", "equipment"];

fn recognises(input: Input<'_>) -> bool {
    let is_mark = |line: &str| key(line).is_some_and(|key| key == "hero") || is_arena(line);
    input.head().content().any(is_mark) && has_counts(input, classify)
}

/// `Hero: Zero x2` is a card.
fn key(line: &str) -> Option<String> {
    key_of(line).filter(|_| !is_comment(line) && !Line::parse(line).is_counted())
}

/// `Arena` alone may be the title of a Magic deck.
fn is_arena(line: &str) -> bool {
    heading_label(line).is_some_and(|label| label == "arena") && line.to_lowercase().contains("cards")
}

fn classify(line: &str) -> Line<'_> {
    if is_arena(line) {
        Line::Heading(Heading::Aside(Aside::Short("Arena cards")))
    } else if key(line).is_some_and(|key| KEYS.contains(&key.as_str())) {
        Line::Remark
    } else {
        Line::parse(line)
    }
}
