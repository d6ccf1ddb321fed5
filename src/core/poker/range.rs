//! Sets of two-card hands, as hold'em players write them: `QQ+`, `AKs`, `A2s-A5s`, `AhKh`.

use crate::core::cards::{Card, is_variation_selector};
use crate::core::faces::high_rank;

const ACE: u8 = 14;

/// Why a text is not a set of hands.
#[derive(Debug, PartialEq, Eq)]
pub enum Misreading {
    Unknown,
    SameCard(Card),
    SuitedPair,
    /// The ends of a run are not of one kind.
    UnlikeEnds,
    /// A `+` after ranks that are next to each other, where the lower cannot rise. This holds the run up to ace-king.
    PlusAfterConnectors(String),
}

/// Two ranks, the higher first, and whether the suits must be the same, must differ, or may do either.
#[derive(Clone, Copy)]
struct Holding {
    high: u8,
    low: u8,
    suited: Option<bool>,
}

/// The hands that one word of a range stands for, each sorted. Letter case does not matter.
pub fn hands(word: &str) -> Result<Vec<[Card; 2]>, Misreading> {
    let word = word.replace(is_variation_selector, "").replace("10", "T").to_ascii_uppercase();
    let holdings = if word == "RANDOM" {
        (2..=ACE).flat_map(|high| (2..=high).map(move |low| Holding { high, low, suited: None })).collect()
    } else if let Some((from, to)) = word.split_once(['-', '–']) {
        run(Holding::read(from.trim())?, Holding::read(to.trim())?)?
    } else if let Some(from) = word.strip_suffix('+') {
        and_better(Holding::read(from)?)?
    } else if let Some([a, b]) = two_cards(&word) {
        return if a == b { Err(Misreading::SameCard(a)) } else { Ok(vec![[a.min(b), a.max(b)]]) };
    } else {
        vec![Holding::read(&word)?]
    };
    Ok(holdings.into_iter().flat_map(Holding::hands).collect())
}

fn two_cards(word: &str) -> Option<[Card; 2]> {
    let (first, second) = word.split_at(word.char_indices().nth(2)?.0);
    Some([Card::from_literal(first)?, Card::from_literal(second)?])
}

/// A pair rises to aces. Otherwise the lower card rises, to just under the higher.
fn and_better(from: Holding) -> Result<Vec<Holding>, Misreading> {
    if from.high == from.low {
        run(from, Holding { high: ACE, low: ACE, ..from })
    } else if from.high == from.low + 1 && from.high != ACE {
        // Some programs read `76s+` as `76s` alone, and many players mean every higher connector too.
        Err(Misreading::PlusAfterConnectors(format!("{from}-{}", Holding { high: ACE, low: ACE - 1, ..from })))
    } else {
        run(from, Holding { low: from.high - 1, ..from })
    }
}

/// From one end to the other, either under one high card or with one gap between the two.
fn run(from: Holding, to: Holding) -> Result<Vec<Holding>, Misreading> {
    let lows = from.low.min(to.low)..=from.low.max(to.low);
    let [gap, other_gap] = [from, to].map(|end| end.high - end.low);
    if from.suited != to.suited {
        Err(Misreading::UnlikeEnds)
    } else if gap == other_gap {
        Ok(lows.map(|low| Holding { high: low + gap, low, ..from }).collect())
    } else if from.high == to.high && gap > 0 && other_gap > 0 {
        Ok(lows.map(|low| Holding { low, ..from }).collect())
    } else {
        Err(Misreading::UnlikeEnds)
    }
}

const RANK_SIGNS: &str = "23456789TJQKA";

impl Holding {
    fn read(word: &str) -> Result<Holding, Misreading> {
        let mut signs = word.chars();
        let mut rank = || signs.next().and_then(|sign| RANK_SIGNS.find(sign)).ok_or(Misreading::Unknown);
        let [a, b] = [rank()?, rank()?].map(|index| index as u8 + 2);
        let suited = match signs.as_str() {
            "" => None,
            "S" if a == b => return Err(Misreading::SuitedPair),
            "S" => Some(true),
            "O" => Some(false).filter(|_| a != b),
            _ => return Err(Misreading::Unknown),
        };
        Ok(Holding { high: a.max(b), low: a.min(b), suited })
    }

    fn hands(self) -> impl Iterator<Item = [Card; 2]> {
        let of_rank = |rank: u8| Card::pack().filter(move |&card| high_rank(card) == Some(rank));
        let pairs = of_rank(self.high).flat_map(move |high| of_rank(self.low).map(move |low| [high, low]));
        pairs
            .filter(move |&[a, b]| self.high != self.low || a < b)
            .filter(move |&[a, b]| self.suited.is_none_or(|suited| suited == (a.suit() == b.suit())))
            .map(|[a, b]| [a.min(b), a.max(b)])
    }
}

impl std::fmt::Display for Holding {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [high, low] = [self.high, self.low].map(|rank| &RANK_SIGNS[usize::from(rank) - 2..][..1]);
        write!(out, "{high}{low}{}", self.suited.map_or("", |suited| if suited { "s" } else { "o" }))
    }
}
