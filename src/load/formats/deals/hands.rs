//! The hands of one deal, and their seats.

use crate::core::cards::{Card, Suit};
use crate::error::Result;
use crate::load::input::Input;
use crate::load::playing_cards::leading_rank;
use crate::wording::counted;

pub const SEATS: [&str; 4] = ["North", "East", "South", "West"];
pub const HIDDEN: &str = "-";
pub const HOW_TO_WRITE: &str =
    "write each hand as spades.hearts.diamonds.clubs, like `AK4.J32..QT98765`, and a hidden hand as `-`";

const SUITS: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];

#[derive(Clone, Copy)]
pub struct Hand<'a> {
    pub written: &'a str,
    /// Its place in `SEATS`, if that is known.
    pub seat: Option<usize>,
}

impl Hand<'_> {
    pub fn next_seat(self) -> Option<usize> {
        self.seat.map(|seat| (seat + 1) % SEATS.len())
    }
}

/// The hands among some words, which go clockwise from each seat that is named. A fifth is enough to refuse them.
pub fn hands_in<'a>(words: impl IntoIterator<Item = &'a str>, mut seat: Option<usize>) -> Vec<Hand<'a>> {
    let hands = words.into_iter().map(split_seat).filter_map(|(named, written)| {
        let hand = Hand { written, seat: named.or(seat) };
        seat = if written.is_empty() { hand.seat } else { hand.next_seat() };
        (!written.is_empty()).then_some(hand)
    });
    hands.take(SEATS.len() + 1).collect()
}

/// Splits `N:AK4…`, or dealer's lone `n`, into the seat and what follows it.
pub fn split_seat(word: &str) -> (Option<usize>, &str) {
    let (name, rest) = word.split_once(':').unwrap_or((word, ""));
    let seat = SEATS.iter().position(|seat| name.eq_ignore_ascii_case(seat) || name.eq_ignore_ascii_case(&seat[..1]));
    (seat, if seat.is_some() { rest } else { word })
}

/// The cards of each hand, which must all be different.
pub fn cards_of(input: Input<'_>, deal: &[Hand<'_>]) -> Result<Vec<Vec<Card>>> {
    let mut dealt: Vec<Vec<Card>> = Vec::new();
    let mut seen: Vec<Card> = Vec::new();
    let mut hand_size: Option<usize> = None;
    for (place, &Hand { written, seat }) in deal.iter().enumerate() {
        let refuse = |fault: &str| input.refuse(written, fault, HOW_TO_WRITE);
        if place == SEATS.len() {
            return Err(refuse("comes after the four hands"));
        } else if deal[..place].iter().enumerate().any(|(at, other)| other.seat.unwrap_or(at) == seat.unwrap_or(place))
        {
            return Err(refuse("is a second hand for one seat"));
        } else if written == HIDDEN {
            dealt.push(Vec::new());
            continue;
        }
        let cards = cards(written).ok_or_else(|| refuse("is not four suits with a rank for each card"))?;
        let size = *hand_size.get_or_insert(cards.len());
        if cards.len() != size {
            return Err(refuse(&format!("has {}, but the first hand has {size}", counted(cards.len(), "card"))));
        }
        for card in &cards {
            if seen.contains(card) {
                return Err(refuse(&format!("holds {card}, which has been dealt already")));
            }
            seen.push(*card);
        }
        dealt.push(cards);
    }
    if deal.iter().filter(|hand| hand.written != HIDDEN).count() < SEATS.len() {
        input.caution(deal[0].written, "fewer than four hands are given on {lines}");
    }
    Ok(dealt)
}

pub fn cards(written: &str) -> Option<Vec<Card>> {
    let mut holdings = written.split('.');
    let mut cards: Vec<Card> = Vec::new();
    for suit in SUITS {
        let mut ranks = holdings.next()?.trim_matches('-');
        while !ranks.is_empty() {
            let (rank, rest) = leading_rank(ranks)?;
            cards.push(Card::new(rank, suit)?);
            ranks = rest;
        }
    }
    holdings.next().is_none().then_some(cards)
}
