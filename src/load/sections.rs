//! Section headings, and which of them keep their cards out of the deck.

use super::text::{is_comment, label};

/// A part of a list that is not in the deck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aside {
    /// It runs until the next heading.
    Board(&'static str),
    /// It may come first in a list, with only a blank line to part it from the deck.
    Short(&'static str),
    /// Lines about the deck, which are not cards.
    About,
}

impl Aside {
    pub const SIDEBOARD: Aside = Aside::Board("Sideboard");
    pub const MAYBEBOARD: Aside = Aside::Board("Maybeboard");
    pub const EXTRA_DECK: Aside = Aside::Board("Extra Deck");
    pub const OTHER: Aside = Aside::Board("other sections");
    pub const COMMANDER: Aside = Aside::Short("Commander");
    pub const COMPANION: Aside = Aside::Short("Companion");
    pub const TOKENS: Aside = Aside::Short("Tokens");

    pub fn name(self) -> &'static str {
        match self {
            Aside::Board(name) | Aside::Short(name) => name,
            Aside::About => "About",
        }
    }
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
    let label = heading_label(line)?;
    let aside = match label.strip_suffix('s').unwrap_or(&label) {
        "deck" | "main" | "mainboard" | "maindeck" | "decklist" => return Some(Heading::Main),
        "creature" | "land" | "instant" | "sorcery" | "sorcerie" | "artifact" | "enchantment" | "planeswalker"
        | "battle" | "spell" | "otherspell" | "nonland" => return Some(Heading::Type),
        "sideboard" | "sb" | "sidedeck" => Aside::SIDEBOARD,
        "side" if line.starts_with('!') || line.eq_ignore_ascii_case("#side") => Aside::SIDEBOARD,
        "maybeboard" | "considering" => Aside::MAYBEBOARD,
        "extradeck" => Aside::EXTRA_DECK,
        "extra" if line.eq_ignore_ascii_case("#extra") => Aside::EXTRA_DECK,
        "planardeck" => Aside::Board("Planar Deck"),
        "schemedeck" => Aside::Board("Scheme Deck"),
        "attractiondeck" => Aside::Board("Attraction Deck"),
        "companion" => Aside::COMPANION,
        "commander" | "cmdr" => Aside::COMMANDER,
        "displaycommander" => Aside::Short("Display Commander"),
        // `# About` starts many a comment.
        "about" if !line.starts_with('#') && !line.contains(char::is_numeric) => Aside::About,
        _ => return None,
    };
    Some(Heading::Aside(aside))
}

/// Reads the headings that could as well be cards, unless the cards have counts. Arena writes in the player's language.
pub fn heading_among_counts(line: &str) -> Option<Heading> {
    let aside = match heading_label(line)?.as_str() {
        "mazo" | "mazzo" | "baralho" | "колода" | "デッキ" | "덱" | "套牌" => return Some(Heading::Main),
        "monster" | "monsters" | "trap" | "traps" if !is_comment(line) => return Some(Heading::Type),
        "side" | "banquillo" | "reserva" | "réserve" | "сайдборд" => Aside::SIDEBOARD,
        "дополнительнаяколода" | "サイドボード" | "사이드보드" | "备牌" | "備牌" => {
            Aside::SIDEBOARD
        }
        "comandante" | "commandant" | "kommandeur" => Aside::COMMANDER,
        "командир" | "統率者" | "커맨더" | "사령관" | "指挥官" | "指揮官" => Aside::COMMANDER,
        "compañero" | "companheiro" | "compagnon" | "compagno" | "gefährte" => Aside::COMPANION,
        "спутник" | "相棒" | "단짝" | "行侣" | "行侶" => Aside::COMPANION,
        "extra" if !is_comment(line) => Aside::EXTRA_DECK,
        "token" | "tokens" => Aside::TOKENS,
        _ => return None,
    };
    Some(Heading::Aside(aside))
}

/// The label of a line that is shaped like a heading, without its count.
pub fn heading_label(line: &str) -> Option<String> {
    let words = line.trim_start_matches(|sign: char| !sign.is_alphabetic());
    // `24 Lands` counts cards, but `// 24 Lands` does not.
    if words.is_empty() || (line[..line.len() - words.len()].contains(char::is_numeric) && !is_comment(line)) {
        return None;
    }
    let label = label(words);
    // A heading has one count at most, so `about 1, 2, 3` is none.
    if label.is_empty() || numbers_in(words).count() > 1 {
        return None;
    }
    let label = label.trim_end_matches(char::is_numeric);
    Some(label.strip_suffix("cards").unwrap_or(label).trim_end_matches(char::is_numeric).to_owned())
}

pub fn numbers_in(line: &str) -> impl Iterator<Item = &str> {
    line.split(|sign: char| !sign.is_numeric()).filter(|run| !run.is_empty())
}

/// `[Main]` starts a deck list, whereas `["Main"]` is JSON.
pub fn is_bracketed_heading(line: &str) -> bool {
    line.contains(']') && !line.contains('"') && heading(line).is_some()
}

/// The section that a card's categories put it in. The first decides, so `Ramp,Sideboard` is in the deck.
pub fn by_first_category(categories: &str) -> Option<Aside> {
    by_any_category(categories.split(',').next()?)
}

/// The first section that a list of categories names, as in `Commander{top},Ramp`.
pub fn by_any_category(categories: &str) -> Option<Aside> {
    let named = categories.split([',', '{']).find_map(|category| match heading(category) {
        Some(Heading::Aside(aside)) if aside != Aside::About => Some(aside),
        _ => None,
    });
    // Archidekt flags the owner's own categories that do not count towards the deck.
    let is_flagged = || categories.split(['{', '}']).skip(1).any(|flag| flag.eq_ignore_ascii_case("noDeck"));
    named.or_else(|| is_flagged().then_some(Aside::MAYBEBOARD))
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
            Heading::Type if self.is_board() && !self.ends_board_at_type() => self.divided = true,
            Heading::Type | Heading::Main => *self = Section::default(),
        }
    }

    pub fn blank_line(&mut self) {
        if !self.is_board() && (self.has_cards || self.aside == Some(Aside::About)) {
            *self = Section::default();
        }
    }

    /// `// Tokens` is often one of the owner's own groups, so the next such comment ends it.
    pub fn comment(&mut self) {
        if self.aside == Some(Aside::TOKENS) && self.has_cards {
            *self = Section::default();
        }
    }

    /// Whether a card type would lead from a board back into the deck.
    pub fn ends_board_at_type(&self) -> bool {
        self.is_board() && self.has_cards && !self.divided
    }

    fn is_board(&self) -> bool {
        matches!(self.aside, Some(Aside::Board(_)))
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
            ("SIDEBOARD:|Sideboard (15 cards)|# Sideboard|\"Side board\"", Some(Heading::Aside(Aside::SIDEBOARD))),
            ("24 Lands|Lands x24|Land Tax|Commander's Sphere|# About|about 1|Deck 1, 2|cards|12|", None),
        ];
        for (lines, expected) in cases {
            for line in lines.split('|') {
                assert_eq!(heading(line), expected, "{line}");
            }
        }
    }
}
