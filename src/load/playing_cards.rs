//! The spellings of playing cards that only files use, and how a line splits into them.

use super::text::{is_space, label, strip_prefix_in_any_case, trim};
use crate::core::cards::{Card, Suit, is_variation_selector};

pub const CARD_SPELLINGS: &str = "playing cards are written like `AS`, `10H`, `K♦`, `Queen of Clubs` or `Joker`";

/// The words that tell the two jokers of a pack apart.
const JOKER_KINDS: [&str; 5] = ["red", "black", "big", "little", "small"];

/// Reads a spelling that can only be a playing card.
pub fn card(item: &str) -> Option<Card> {
    // Nearly every card is spelt as in source code, and that test allocates nothing.
    Card::from_literal(item)
        .or_else(|| Card::from_spelling(item))
        .or_else(|| Card::new(10, suit_sign(item.strip_prefix('0')?)?))
        .or_else(|| is_kind_of_joker(item).then_some(Card::JOKER))
}

/// Whether this is like `Red Joker` or `Joker (black)`.
pub fn is_kind_of_joker(item: &str) -> bool {
    let label = label(item);
    label.strip_suffix("joker").or_else(|| label.strip_prefix("joker")).is_some_and(|kind| JOKER_KINDS.contains(&kind))
}

/// Reads `K`, `10` or `king`.
pub fn rank(word: &str) -> Option<u8> {
    let is_one_word = word.len() <= 5 && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_one_word.then(|| Card::from_spelling(&format!("{word} of spades"))?.rank())?
}

/// Reads `H`, `♥`, `heart` or `hearts`.
pub fn suit(word: &str) -> Option<Suit> {
    let is_named = |name: &str| [name, &name[..name.len() - 1]].iter().any(|name| name.eq_ignore_ascii_case(word));
    suit_sign(word).or_else(|| Suit::ALL.into_iter().find(|suit| is_named(suit.name())))
}

pub fn suit_sign(word: &str) -> Option<Suit> {
    Suit::from_sign(word.trim_end_matches(is_variation_selector).parse().ok()?)
}

/// Reads `SA` or `D10`, which may as well be a name or a die.
pub fn suit_first(item: &str) -> Option<Card> {
    let (sign, rest) = item.split_at_checked(1)?;
    let suit = suit_sign(sign)?;
    Card::new(rank(rest).filter(|_| rest.len() <= 2)?, suit)
}

/// Reads two or more cards with nothing between them, as in `AhKd`.
pub fn run(mut word: &str) -> Option<Vec<Card>> {
    let mut cards: Vec<Card> = Vec::new();
    while !word.is_empty() {
        let (rank, rest) = leading_rank(word)?;
        let sign = rest.chars().next()?;
        cards.push(Card::new(rank, Suit::from_sign(sign)?)?);
        word = rest[sign.len_utf8()..].trim_start_matches(is_variation_selector);
    }
    (cards.len() > 1).then_some(cards)
}

/// The rank whose sign starts a word, and the rest of it.
pub fn leading_rank(word: &str) -> Option<(u8, &str)> {
    if let Some(rest) = word.strip_prefix("10") {
        return Some((10, rest));
    }
    let first = word.bytes().next()?.to_ascii_uppercase();
    let (rank, _) = (1..).zip(b"A23456789TJQK").find(|(_, sign)| **sign == first)?;
    Some((rank, &word[1..]))
}

pub fn is_gap(character: char) -> bool {
    is_space(character) || matches!(character, ';' | '"')
}

fn ends_item(character: char) -> bool {
    is_gap(character) || character == ','
}

/// The first word of a text, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(ends_item).unwrap_or(text.len()))
}

/// The items of a line. Words such as `Ace of Spades` or `Red Joker` are one item.
pub fn items(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(ends_item);
        let (first, after_first) = split_word(start);
        let next = after_first.trim_start_matches(is_space);
        rest = match strip_prefix_in_any_case(next, "of").filter(|suit| suit.starts_with(is_space)) {
            Some(suit) => split_word(suit.trim_start_matches(is_space)).1,
            None if starts_joker(first, next) => split_word(next).1,
            None => after_first,
        };
        Some(&start[..start.len() - rest.len()]).filter(|item| !item.is_empty())
    })
}

fn starts_joker(first: &str, rest: &str) -> bool {
    let is_kind = |word: &str| JOKER_KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(word));
    let in_brackets = || split_word(rest).0.strip_prefix('(')?.strip_suffix(')');
    (is_kind(first) && split_word(rest).0.eq_ignore_ascii_case("joker"))
        || (first.eq_ignore_ascii_case("joker") && in_brackets().map(trim).is_some_and(is_kind))
}
