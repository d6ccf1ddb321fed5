//! Playing cards, and the ways people spell them.

use std::fmt;

/// The suits, in sorting order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

impl Suit {
    pub(crate) const ALL: [Suit; 4] = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];
    pub(crate) const NAMES: [&str; 4] = ["clubs", "diamonds", "hearts", "spades"];

    pub(crate) fn named(name: &str) -> Option<Suit> {
        Suit::ALL.into_iter().find(|suit| suit.name() == name)
    }

    /// Reads an initial in either case, or a filled or hollow symbol.
    pub(crate) fn from_sign(sign: char) -> Option<Suit> {
        match sign {
            'C' | 'c' | '♣' | '♧' => Some(Suit::Clubs),
            'D' | 'd' | '♦' | '♢' => Some(Suit::Diamonds),
            'H' | 'h' | '♥' | '♡' => Some(Suit::Hearts),
            'S' | 's' | '♠' | '♤' => Some(Suit::Spades),
            _ => None,
        }
    }

    /// The name in lower case, such as `hearts`.
    pub fn name(self) -> &'static str {
        Suit::NAMES[self as usize]
    }

    pub(crate) fn is_red(self) -> bool {
        matches!(self, Suit::Diamonds | Suit::Hearts)
    }

    pub(crate) fn color(self) -> &'static str {
        COLORS[usize::from(self.is_red())]
    }
}

pub const COLORS: [&str; 2] = ["black", "red"];
pub(super) const RANK_SIGNS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
pub(super) const RANK_WORDS: [&str; 13] =
    ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"];

/// A card and the way it faces, in one byte: suit, then rank, then facing, so that bytes sort as cards do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    pub(crate) const JOKER: Card = Card(4 << 5);

    /// A face-down card. Ranks run from 1, the ace, to 13, the king.
    pub(crate) fn new(rank: u8, suit: Suit) -> Option<Card> {
        (1..=13).contains(&rank).then_some(Card((suit as u8) << 5 | rank << 1))
    }

    /// The 52 cards, sorted.
    pub(crate) fn pack() -> impl Iterator<Item = Card> {
        Suit::ALL.into_iter().flat_map(|suit| (1..=13).filter_map(move |rank| Card::new(rank, suit)))
    }

    /// From 1, the ace, to 13, the king. A joker has none.
    pub fn rank(self) -> Option<u8> {
        self.suit().map(|_| self.0 >> 1 & 0b1111)
    }

    /// A joker has none.
    pub fn suit(self) -> Option<Suit> {
        Suit::ALL.get(usize::from(self.0 >> 5)).copied()
    }

    pub(crate) fn is_of(self, suit: Suit) -> bool {
        self.0 >> 5 == suit as u8
    }

    /// Whether it is written with `^`.
    pub fn is_face_up(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) fn facing(self, up: bool) -> Card {
        Card(self.0 & !1 | u8::from(up))
    }

    pub(crate) fn turned(self) -> Card {
        Card(self.0 ^ 1)
    }

    pub(crate) fn to_byte(self) -> u8 {
        self.0
    }

    /// The card whose [`Card::to_byte`] this is.
    pub(crate) fn from_byte(byte: u8) -> Card {
        Card(byte)
    }

    /// Reads a card as source code spells it: an upper-case rank and a suit, or `Joker`.
    pub(crate) fn from_literal(word: &str) -> Option<Card> {
        if word == "Joker" {
            return Some(Card::JOKER);
        }
        let mut signs = word.trim_end_matches(is_variation_selector).chars();
        let suit = Suit::from_sign(signs.next_back()?)?;
        Card::new(rank_from_sign(signs.as_str())?, suit)
    }

    /// Reads a card however a file might spell it: `th`, `♠A`, `🂡`, `joker`, `Ace of Spades`, or face up with `^`.
    pub(crate) fn from_spelling(spelling: &str) -> Option<Card> {
        // No spelling is this long, and a deck list's names need not be copied to find that out.
        if spelling.len() > 64 {
            return None;
        }
        let plain = spelling.trim().replace(is_variation_selector, "").to_ascii_uppercase();
        let face = plain.strip_prefix('^');
        let words: Vec<&str> = face.unwrap_or(&plain).split_whitespace().collect();
        let card = match words[..] {
            ["JOKER"] => Card::JOKER,
            [word] => Card::from_literal(word).or_else(|| symbol_first(word)).or_else(|| picture(word))?,
            [rank, "OF", suit] => {
                let spelt = (1..).zip(RANK_WORDS).find(|(_, word)| word.eq_ignore_ascii_case(rank));
                let rank = spelt.map(|(rank, _)| rank).or_else(|| rank_from_sign(rank))?;
                Card::new(rank, Suit::named(&suit.to_ascii_lowercase())?)?
            }
            _ => return None,
        };
        Some(card.facing(face.is_some()))
    }
}

/// Phones add one of these after a suit symbol to ask for its emoji or its text form.
pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{FE0E}' | '\u{FE0F}')
}

fn rank_from_sign(sign: &str) -> Option<u8> {
    let sign = if sign == "T" { "10" } else { sign };
    (1..).zip(RANK_SIGNS).find(|(_, known)| *known == sign).map(|(rank, _)| rank)
}

fn symbol_first(word: &str) -> Option<Card> {
    let mut signs = word.chars();
    let suit = signs.next().filter(|symbol| !symbol.is_ascii()).and_then(Suit::from_sign)?;
    Card::new(rank_from_sign(signs.as_str())?, suit)
}

/// Reads one character of Unicode's Playing Cards block, which has a knight between the jack and the queen.
fn picture(word: &str) -> Option<Card> {
    let offset = u32::from(word.parse::<char>().ok()?).checked_sub(0x1F0A0)? as usize;
    let suit = *[Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs].get(offset / 16)?;
    match (offset % 16) as u8 {
        rank @ 1..=11 => Card::new(rank, suit),
        rank @ (13 | 14) => Card::new(rank - 1, suit),
        15 if suit != Suit::Spades => Some(Card::JOKER),
        _ => None,
    }
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_face_up() {
            out.write_str("^")?;
        }
        let Some((rank, suit)) = self.rank().zip(self.suit()) else { return out.write_str("Joker") };
        out.write_str(RANK_SIGNS[usize::from(rank) - 1])?;
        out.write_str(["C", "D", "H", "S"][suit as usize])
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_card_reads_back_from_its_name() {
        for card in Card::pack().chain([Card::JOKER]) {
            assert_eq!(Card::from_literal(&card.to_string()), Some(card));
            assert_eq!(Card::from_spelling(&card.turned().to_string().to_lowercase()), Some(card.turned()));
        }
    }

    #[test]
    fn cards_sort_by_suit_then_rank_then_facing() {
        let cards: Vec<Card> = Card::pack().chain([Card::JOKER]).flat_map(|card| [card, card.turned()]).collect();
        assert_eq!(cards.len(), 106);
        assert!(cards.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn files_may_spell_cards_many_ways() {
        for spelling in ["as", "A♠", "♠A", "A♤", "A♠\u{FE0F}", "🂡", "Ace of Spades", " a OF  spades "] {
            assert_eq!(Card::from_spelling(spelling), Card::new(1, Suit::Spades), "{spelling}");
        }
        assert_eq!(Card::from_spelling("🂽"), Card::new(12, Suit::Hearts));
        assert_eq!(Card::from_spelling("🃏"), Some(Card::JOKER));
        for spelling in ["", "1S", "11H", "SA", "🂬", "🂠", "Ace of Wands", "^"] {
            assert_eq!(Card::from_spelling(spelling), None, "{spelling}");
        }
    }
}
