//! XMage's `.dck` and Magic Workstation's `.mwDeck`: cards such as `4 [M21:159] Shock`, and lines about the deck.

use super::Format;
use crate::load::input::Input;
use crate::load::list::{self, Line, has_counts};
use crate::load::text::key_of;

pub const FORMAT: Format = Format { recognises, read: |input| list::read(input, classify) };

const KEYS: [&str; 4] = ["name", "author", "layoutmain", "layoutsideboard"];

fn recognises(input: Input<'_>) -> bool {
    let has_sets = || input.head().content().any(|line| line.contains('['));
    input.head().content().any(is_about_the_deck) && has_sets() && has_counts(input, classify)
}

fn is_about_the_deck(line: &str) -> bool {
    line.starts_with(char::is_alphabetic) && key_of(line).is_some_and(|key| KEYS.contains(&key.as_str()))
}

fn classify(line: &str) -> Line<'_> {
    if is_about_the_deck(line) { Line::Remark } else { Line::parse(line) }
}
