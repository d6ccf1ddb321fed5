//! Section headings, and which of them keep their cards out of the deck.

use super::input::{is_comment, label};

/// A part of a list that is not in the deck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aside {
    Sideboard,
    Maybeboard,
    Companion,
    Commander,
    About,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Main,
    /// A card type, such as `Lands`, which might also be a card's name.
    Type,
    Aside(Aside),
}

/// Reads `Sideboard`, `// SIDEBOARD:`, `Lands (24)` and the like.
pub fn heading(line: &str) -> Option<Heading> {
    let words = line.trim_start_matches(|sign: char| !sign.is_alphabetic());
    // `24 Lands` counts cards, but `// 24 Lands` does not.
    if words.is_empty() || (line[..line.len() - words.len()].contains(char::is_numeric) && !is_comment(line)) {
        return None;
    }
    let label = label(words);
    // A heading has one count at most, so `about 1, 2, 3` is none.
    if label.is_empty() || words.split(|sign: char| !sign.is_numeric()).filter(|run| !run.is_empty()).count() > 1 {
        return None;
    }
    let label = label.strip_suffix("cards").unwrap_or(&label).trim_end_matches(char::is_numeric);
    Some(match label.strip_suffix('s').unwrap_or(label) {
        "deck" | "main" | "mainboard" | "maindeck" | "decklist" => Heading::Main,
        "creature" | "land" | "instant" | "sorcery" | "sorcerie" | "artifact" | "enchantment" | "planeswalker"
        | "battle" | "spell" | "otherspell" | "nonland" => Heading::Type,
        "sideboard" | "sb" | "sidedeck" => Heading::Aside(Aside::Sideboard),
        "maybeboard" | "considering" => Heading::Aside(Aside::Maybeboard),
        "companion" => Heading::Aside(Aside::Companion),
        "commander" | "cmdr" => Heading::Aside(Aside::Commander),
        // `# About` starts many a comment.
        "about" if !line.starts_with('#') && !line.contains(char::is_numeric) => Heading::Aside(Aside::About),
        _ => return None,
    })
}

/// `[Main]` starts a deck list, whereas `["Main"]` is JSON.
pub fn is_bracketed_heading(line: &str) -> bool {
    line.contains(']') && !line.contains('"') && heading(line).is_some()
}

/// The section that a list of tags names, as in `Commander{top},Ramp`.
pub fn tagged(tags: &str) -> Option<Aside> {
    let named = tags.split([',', '{']).find_map(|tag| match heading(tag) {
        Some(Heading::Aside(aside)) if aside != Aside::About => Some(aside),
        _ => None,
    });
    // Archidekt flags the owner's own categories that do not count towards the deck.
    named.or(tags.contains("{noDeck}").then_some(Aside::Maybeboard))
}

/// The section that the reader has reached.
#[derive(Default)]
pub struct Section {
    pub aside: Option<Aside>,
    pub has_cards: bool,
    /// Whether a card type came before any card, which shows that types divide this section rather than end it.
    divided: bool,
}

impl Section {
    pub fn enter(&mut self, heading: Heading) {
        match heading {
            Heading::Aside(aside) => *self = Section { aside: Some(aside), ..Section::default() },
            Heading::Type if self.is_board() && (self.divided || !self.has_cards) => self.divided = true,
            Heading::Type | Heading::Main => *self = Section::default(),
        }
    }

    /// The short sections come first in a list, and often only a blank line parts them from the deck.
    pub fn blank_line(&mut self) {
        if !self.is_board() && (self.has_cards || self.aside == Some(Aside::About)) {
            *self = Section::default();
        }
    }

    fn is_board(&self) -> bool {
        matches!(self.aside, Some(Aside::Sideboard | Aside::Maybeboard))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_take_many_forms() {
        let cases = [
            ("Deck|MAIN|Main Deck (60)|//Mainboard|[Main]|// 60 Maindeck", Some(Heading::Main)),
            ("Creatures|Lands (24)|sorceries: 4|// Instant|== Spells ==", Some(Heading::Type)),
            ("SIDEBOARD:|Sideboard (15 cards)|# Sideboard|\"Side board\"", Some(Heading::Aside(Aside::Sideboard))),
            ("24 Lands|Lands x24|Land Tax|Commander's Sphere|# About|about 1|Deck 1, 2|cards|12|", None),
        ];
        for (lines, expected) in cases {
            for line in lines.split('|') {
                assert_eq!(heading(line), expected, "{line}");
            }
        }
    }
}
