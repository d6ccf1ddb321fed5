//! Deals with no tags around them, as people type them and as dealer prints them: `n AK4.J32..QT98765 e …`.

use super::hands::{HIDDEN, Hand, SEATS, cards, hands_in, split_seat};
use super::pbn::{LINE_END, tokens};
use crate::error::Result;
use crate::load::input::Input;
use crate::load::text::{trim_cells, words};

/// A label before a deal and the deal itself lie within this many words.
const MOST_WORDS: usize = 32;

pub fn starts_with_deal(input: Input<'_>) -> bool {
    let is_marked = |first: &str| first.contains(':') || is_full_hand(first);
    lines(input.head()).next().is_some_and(|line| is_marked(line[0]) && start_of_deal(&line) == Some(0))
}

/// Among other lines, only a full hand is told from a version number or a date.
pub fn has_full_hand(input: Input<'_>) -> bool {
    lines(input.head()).flatten().any(|word| is_full_hand(split_seat(word).1))
}

pub fn deals(input: Input<'_>) -> Result<Vec<Vec<Hand<'_>>>> {
    let mut deals: Vec<Vec<Hand<'_>>> = Vec::new();
    for line in lines(input) {
        input.budget.poll()?;
        let Some(start) = start_of_deal(&line) else {
            input.skip(&input.text[input.range_of(line[0]).start..input.range_of(line[line.len() - 1]).end]);
            continue;
        };
        // Each hand may have a line of its own.
        let open = deals.last_mut().filter(|deal| deal.len() < SEATS.len());
        let next_seat = open.as_ref().and_then(|deal| deal.last()?.next_seat());
        let mut hands = hands_in(line[start..].iter().copied(), next_seat);
        // dealer may print figures after a deal.
        if hands.get(SEATS.len()).is_some_and(|fifth| !is_like_a_hand(fifth)) {
            hands.pop();
        }
        match open {
            Some(deal) if hands[0].seat == next_seat => deal.extend(hands),
            _ => deals.push(hands),
        }
    }
    Ok(deals)
}

/// The words of each line that has any, without comments and quotes.
fn lines(input: Input<'_>) -> impl Iterator<Item = Vec<&str>> {
    let mut tokens = tokens(input.body).peekable();
    let lines = std::iter::from_fn(move || {
        tokens.peek()?;
        let line: Vec<&str> = tokens.by_ref().take_while(|token| *token != LINE_END).collect();
        let all = line.iter().flat_map(|token| words(token.trim_matches('"'))).map(trim_cells);
        let before_remark = all.filter(|word| !word.is_empty()).take_while(|word| !word.starts_with('%'));
        Some(Vec::from_iter(before_remark.take(MOST_WORDS)))
    });
    lines.filter(|line| !line.is_empty())
}

/// Where the hands begin, after any label.
fn start_of_deal(line: &[&str]) -> Option<usize> {
    (0..line.len()).find(|&start| {
        let hands = hands_in(line[start..].iter().copied(), None);
        let first = hands.iter().find(|hand| hand.written != HIDDEN);
        let is_announced = start == 0 || split_seat(line[start]).0.is_some();
        is_full_hand(line[start]) || (is_announced && first.is_some_and(is_like_a_hand))
    })
}

fn is_full_hand(word: &str) -> bool {
    cards(&word.replace(['x', 'X'], "2")).is_some_and(|cards| cards.len() == 13)
}

/// A hand that is cut off or mistyped is still a hand.
fn is_like_a_hand(hand: &Hand<'_>) -> bool {
    let dots = hand.written.matches('.').count();
    let is_ranks = hand.written.chars().all(|sign| "0123456789TJQKAX.-".contains(sign.to_ascii_uppercase()));
    match hand.seat {
        Some(_) => dots >= 3 || (dots > 0 && is_ranks && hand.written.len() > 4),
        None => dots >= 3 && is_ranks,
    }
}
