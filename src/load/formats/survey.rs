//! Decides whether loose items are numbers, playing cards or names.

use crate::core::cards::{Card, Suit};
use crate::load::deck_line::{marked_count, whole_count};
use crate::load::input::Input;
use crate::load::number::is_number;
use crate::load::playing_cards::{card, is_kind_of_joker, items, run, suit_first};
use crate::load::sections::{Heading, heading};
use crate::load::text::{is_comment, is_rule, split_remark, without_bullet};

/// This many items settle what a file holds. A misfit after them is still an error where it stands.
const SAMPLE: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Numbers,
    Cards { suits_come_first: bool },
    Names,
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Number,
    Count,
    Card,
    /// Many games have one, so it does not show that the names around it are misspelt playing cards.
    Joker,
    /// `Red Joker`, which is a name unless there are playing cards around it.
    KindOfJoker,
    /// `AhKd`.
    Run,
    /// A run that might be a word, such as `ASKS`.
    RunOfLetters,
    SuitFirst(Card),
    Word,
}

/// Goes by the majority, so that one slip among cards or numbers is an error rather than a deck of texts.
pub fn survey(input: Input<'_>) -> Kind {
    let mut seen: Vec<Item> = Vec::new();
    let mut lines = 0;
    let mut counted_lines = 0;
    let mut headed = false;
    for line in input.lines().filter(|line| !line.is_empty()).take(SAMPLE * 10) {
        match heading(line) {
            Some(Heading::Aside(_)) => return Kind::Names,
            _ if is_comment(line) => continue,
            Some(Heading::Type) => return Kind::Names,
            Some(Heading::Main) => headed = true,
            None => {
                let start = seen.len();
                seen.extend(items(split_remark(without_bullet(line)).0).take(SAMPLE).map(classify));
                lines += 1;
                counted_lines += usize::from(is_count_and_name(&seen[start..]));
            }
        }
        if seen.len() >= SAMPLE {
            break;
        }
    }
    // One line such as `2 Joker` is too little to show that its number is a count.
    if counted_lines == lines && (lines != 1 || headed) { Kind::Names } else { majority(&seen) }
}

/// The lines of a file of numbers or cards, without their remarks.
pub fn lines_of_items(input: Input<'_>) -> impl Iterator<Item = &str> {
    input
        .content()
        .filter(|line| !is_rule(line) && heading(line) != Some(Heading::Main))
        .map(|line| split_remark(line).0)
}

fn is_count_and_name(line: &[Item]) -> bool {
    match line {
        [Item::Number | Item::Count, Item::Card | Item::Joker, rest @ ..] => rest.is_empty(),
        [Item::Number | Item::Count, next, ..] => !matches!(next, Item::Number | Item::Count),
        _ => false,
    }
}

fn majority(seen: &[Item]) -> Kind {
    let total = |wanted: &[Item]| seen.iter().filter(|item| wanted.contains(item)).count();
    let sure = total(&[Item::Card, Item::Run]);
    let likely = total(&[Item::Joker, Item::RunOfLetters]);
    let has_words = sure + likely + total(&[Item::Number, Item::Count]) < seen.len();
    let cards = match (sure, has_words) {
        (0, true) => 0,
        _ => sure + likely + total(&[Item::KindOfJoker]),
    };
    if total(&[Item::Number]) * 2 > seen.len() + total(&[Item::Count]) {
        Kind::Numbers
    } else if suits_come_first(seen, seen.len() - total(&[Item::Joker, Item::KindOfJoker])) {
        Kind::Cards { suits_come_first: true }
    } else if cards > 0 && cards * 2 >= seen.len() {
        Kind::Cards { suits_come_first: false }
    } else {
        Kind::Names
    }
}

/// `D4` and `D6` are dice, and `C4` and `D4` are squares. It takes a court card or an ace, or three suits, to be sure.
fn suits_come_first(seen: &[Item], without_jokers: usize) -> bool {
    let cards: Vec<Card> =
        seen.iter().filter_map(|item| if let Item::SuitFirst(card) = item { Some(*card) } else { None }).collect();
    let suits = Suit::ALL.into_iter().filter(|&suit| cards.iter().any(|card| card.suit() == Some(suit))).count();
    let has_letter = cards.iter().any(|card| matches!(card.rank(), Some(1 | 11..)));
    cards.len() > 1 && cards.len() * 4 >= without_jokers * 3 && (has_letter || suits >= 3)
}

fn classify(item: &str) -> Item {
    let in_brackets = item.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match card(item) {
        Some(card) if card.suit().is_some() => Item::Card,
        Some(_) if is_kind_of_joker(item) => Item::KindOfJoker,
        Some(_) => Item::Joker,
        None if is_number(item) => Item::Number,
        None if marked_count(item).or(in_brackets.and_then(whole_count)).is_some() => Item::Count,
        None if run(item).is_some() => classify_run(item),
        None => suit_first(item).map_or(Item::Word, Item::SuitFirst),
    }
}

fn classify_run(item: &str) -> Item {
    let all = |text: &str, test: fn(&u8) -> bool| text.as_bytes().iter().all(test);
    if all(item, u8::is_ascii_uppercase) || all(item, u8::is_ascii_lowercase) {
        Item::RunOfLetters
    } else if item.starts_with(char::is_uppercase) && all(&item[1..], u8::is_ascii_lowercase) {
        Item::Word
    } else {
        Item::Run
    }
}
