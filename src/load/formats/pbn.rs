//! Portable Bridge Notation: `N:AK4.J32..QT98765 …`, alone or in a `[Deal "…"]` tag.

use super::Format;
use crate::core::cards::{Card, Suit};
use crate::error::Result;
use crate::load::builder::DeckBuilder;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::playing_cards::leading_rank;
use crate::load::text::{is_space, short, starts_in_any_case, strip_prefix_in_any_case, trim};
use crate::wording::counted;

pub const FORMAT: Format = Format { recognises, read };

const SEATS: [&str; 4] = ["N", "E", "S", "W"];
const SUITS: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];
const HOW_TO_WRITE: &str =
    "write each hand as spades.hearts.diamonds.clubs, like `AK4.J32..QT98765`, and a hidden hand as `-`";

fn recognises(input: Input<'_>) -> bool {
    let Some(first) = lines(input.head()).next() else { return false };
    let is_tag = first.strip_prefix('[').and_then(|tag| tag.split_once(is_space)).is_some_and(|(name, value)| {
        name.chars().all(|sign| sign.is_ascii_alphabetic()) && !name.is_empty() && value.starts_with('"')
    });
    is_tag || is_bare_deal(first)
}

/// A hand as it was written, and its place in `SEATS` if that is known.
type Hand<'a> = (&'a str, Option<usize>);

fn read(input: Input<'_>) -> Result<Loaded> {
    let mut builder = DeckBuilder::new(input);
    let mut hands: Vec<Hand<'_>> = Vec::new();
    let mut later_deals: usize = 0;
    for line in lines(input) {
        input.budget.poll()?;
        let Some(deal) = deal_in(input, line)? else {
            builder.skip(line);
            continue;
        };
        let (seat, written) = split_seat(deal);
        let next_seat = hands.last().and_then(|(_, seat)| Some((seat.as_ref()? + 1) % SEATS.len()));
        // Outside a tag, each hand may have a line of its own.
        let goes_on = later_deals == 0 && !line.starts_with('[') && hands.len() < SEATS.len();
        if hands.is_empty() || (goes_on && (seat.is_none() || seat == next_seat)) {
            let seats = (0..=SEATS.len()).map(|place| seat.or(next_seat).map(|first| (first + place) % SEATS.len()));
            hands.extend(written.split(is_space).filter(|word| !word.is_empty()).zip(seats));
        } else {
            later_deals += 1;
        }
    }
    let Some(&(first, _)) = hands.first() else {
        let line = lines(input).next().unwrap_or(input.body);
        let help = "export it again with the hands, which are in a `[Deal \"…\"]` line";
        return Err(input.error(line, "this is like a PBN file, but holds no deal", help));
    };
    if later_deals > 0 {
        builder.notes.push(input.about(first, format!("read only the first of {}", counted(later_deals + 1, "deal"))));
    }
    add_hands(input, &hands, &mut builder)?;
    builder.finish()
}

/// The lines outside comments, which follow `%` or `;`, or lie in braces.
fn lines(input: Input<'_>) -> impl Iterator<Item = &str> {
    let mut in_braces = false;
    input.content().filter(|line| !line.starts_with(['%', ';'])).filter(move |line| {
        let is_comment = in_braces || line.starts_with('{');
        let outside_quotes = line.rsplit('"').next().filter(|_| !is_comment).unwrap_or(line);
        in_braces =
            outside_quotes.rfind(['{', '}']).map_or(in_braces, |place| outside_quotes[place..].starts_with('{'));
        !is_comment
    })
}

fn split_seat(deal: &str) -> (Option<usize>, &str) {
    let after_seat =
        |(place, seat): (usize, &str)| Some((Some(place), strip_prefix_in_any_case(deal, seat)?.strip_prefix(':')?));
    SEATS.into_iter().enumerate().find_map(after_seat).unwrap_or((None, deal))
}

/// With no seat before it, only a full hand is told from a version number or a date.
fn is_bare_deal(line: &str) -> bool {
    let (seat, hands) = split_seat(line);
    let Some(first) = hands.split(is_space).find(|word| !matches!(*word, "" | "-")) else { return false };
    match seat {
        // A hand that is cut off or mistyped is still a hand.
        Some(_) => {
            first.matches('.').count() >= 3
                || (first.len() > 4 && first.contains('.') && first.chars().all(is_in_a_hand))
        }
        None => hand(first).is_some_and(|cards| cards.len() == 13),
    }
}

fn is_in_a_hand(sign: char) -> bool {
    sign.is_ascii_digit() || ".TJQKA".contains(sign.to_ascii_uppercase())
}

fn deal_in<'a>(input: Input<'_>, line: &'a str) -> Result<Option<&'a str>> {
    let is_more_hands =
        || line.matches('.').count() > 2 && line.chars().all(|sign| is_in_a_hand(sign) || is_space(sign));
    if is_bare_deal(line) || is_more_hands() {
        return Ok(line.split(['%', ';']).next().map(trim));
    }
    let mut tags = line.split('[').skip(1).filter(|tag| starts_in_any_case(tag, "Deal"));
    let Some(value) = tags.find_map(|tag| trim(&tag["Deal".len()..]).strip_prefix('"')) else { return Ok(None) };
    match value.split_once('"') {
        Some((deal, _)) => Ok(Some(trim(deal)).filter(|deal| !matches!(*deal, "" | "?"))),
        None => Err(input.error(line, "this deal has no closing quote, so it may be cut off", HOW_TO_WRITE)),
    }
}

fn add_hands<'a>(input: Input<'a>, hands: &[Hand<'a>], builder: &mut DeckBuilder<'a>) -> Result<()> {
    let mut dealt: Vec<Card> = Vec::new();
    let mut hand_size: Option<usize> = None;
    let mut known_hands: usize = 0;
    for (place, &(written, seat)) in hands.iter().enumerate() {
        let refuse = |fault: String| input.error(written, format!("`{}` {fault}", short(written)), HOW_TO_WRITE);
        if place >= SEATS.len() {
            return Err(refuse("comes after the four hands".into()));
        } else if written == "-" {
            continue;
        }
        let cards = hand(written).ok_or_else(|| refuse("is not a hand of four suits".into()))?;
        let size = *hand_size.get_or_insert(cards.len());
        if cards.len() != size {
            return Err(refuse(format!("has {}, but the first hand has {size}", counted(cards.len(), "card"))));
        }
        let seat = seat.map_or("", |seat| SEATS[seat]);
        for card in cards {
            if dealt.contains(&card) {
                return Err(refuse(format!("holds {card}, which has been dealt already")));
            }
            dealt.push(card);
            builder.add(&card.to_string(), 1, written, &[("seat", seat)])?;
        }
        known_hands += 1;
    }
    if known_hands < SEATS.len() {
        builder.cautions.push(format!("{}: the deal gives only {} of four", input.name, counted(known_hands, "hand")));
    }
    Ok(())
}

fn hand(written: &str) -> Option<Vec<Card>> {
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
