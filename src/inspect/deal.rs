//! Which cards one performance takes, and where.
//!
//! Equal cards cannot be told apart, so the cards of each shuffle are numbered, and each move by position is made again
//! on the numbers.

use std::ops::Range;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::finding::Finding;
use crate::ops::facts::Draws;
use crate::source::Span;
use crate::value::{Items, List, Value};
use crate::warning::SEES_THE_DECK;

const MOST_PLACES: usize = 24;
const MOST_AT_ONE_PLACE: usize = 6;
const MOST_CARDS: usize = 1000;
const MOST_SHOWN: usize = 8;

pub type Takings = IndexMap<Span, Vec<Taking>, RandomState>;

/// Cards that one call has taken.
pub struct Taking {
    /// The deck that they were in before any shuffle, by its number in the rehearsal.
    pub deck: Option<usize>,
    pub source: Source,
    /// The card, unless they came as a list.
    pub card: Option<Value>,
    pub is_one_card: bool,
}

pub enum Source {
    Draw(Draws),
    /// Some cards in a row of a shuffle, and the address of the list that they were taken from.
    Slice {
        shuffle: usize,
        numbers: Range<i64>,
        list: usize,
    },
}

struct Shuffle {
    deck: Option<usize>,
    numbers: Range<i64>,
    /// Whether it is a deck to deal from, and not a hand that has been drawn.
    is_stock: bool,
}

#[derive(Default)]
pub struct Deal {
    pub takings: Takings,
    shuffles: Vec<Shuffle>,
    /// By its address, each list of shuffled cards, which is kept alive, and their numbers.
    numbered: HashMap<usize, (Value, List)>,
    /// The rest of a shuffle that each decision has been shown, and the cards whose order has been read.
    shown: Vec<(Span, Range<i64>)>,
    read: Vec<Range<i64>>,
    /// The counts that moves have been given. So many last cards are a hand that was counted out, and not what was left.
    pub counts: HashSet<Value>,
}

impl Deal {
    pub fn numbers(&self, cards: &Value) -> Option<&List> {
        self.numbered.get(&cards.address()?).map(|(_, numbers)| numbers)
    }

    pub fn shuffled(&mut self, cards: &Value, deck: Option<usize>, is_stock: bool) {
        let Some(len) = cards.as_list().map(List::len).filter(|&len| len <= MOST_CARDS) else { return };
        let start = self.shuffles.last().map_or(0, |shuffle| shuffle.numbers.end);
        self.shuffles.push(Shuffle { deck, numbers: start..start + len as i64, is_stock });
        self.number(cards, &List::range(start, len).into());
    }

    /// Gives cards their numbers, which have the same shape.
    pub fn number(&mut self, cards: &Value, numbers: &Value) {
        let (Value::List(list), Some(address), Value::List(numbers)) = (cards, cards.address(), numbers) else {
            return;
        };
        if let Items::Values(packets) = numbers.items() {
            list.iter().zip(packets).for_each(|(packet, numbers)| self.number(&packet, numbers));
        } else if list.len() == numbers.len() {
            self.numbered.insert(address, (cards.clone(), numbers.clone()));
        }
    }

    pub fn drawn(&mut self, at: Span, cards: &Value, deck: usize, how: Draws) {
        self.take(at, cards, Some(deck), Source::Draw(how));
        self.shuffled(cards, None, false);
    }

    /// A move by position has given these cards of a list.
    pub fn moved(&mut self, at: Span, list: usize, cards: &Value, numbers: &Value) {
        self.number(cards, numbers);
        let Some((shuffle, numbers)) = self.in_a_row(numbers) else { return };
        let Shuffle { deck, numbers: all, .. } = &self.shuffles[shuffle];
        self.read.extend((numbers.end - numbers.start == 1).then(|| numbers.clone()));
        if numbers != *all {
            self.take(at, cards, *deck, Source::Slice { shuffle, numbers, list });
        }
    }

    fn take(&mut self, at: Span, cards: &Value, deck: Option<usize>, source: Source) {
        if self.takings.len() < MOST_PLACES || self.takings.contains_key(&at) {
            let takings = self.takings.entry(at).or_default();
            let card = cards.as_list().is_none().then(|| cards.clone());
            let is_one_card = cards.as_list().is_none_or(|cards| cards.len() == 1);
            takings.extend((takings.len() < MOST_AT_ONE_PLACE).then_some(Taking { deck, source, card, is_one_card }));
        }
    }

    /// If these are all the numbers of some stretch of a shuffle, the index of that shuffle, and the stretch.
    fn in_a_row(&self, numbers: &Value) -> Option<(usize, Range<i64>)> {
        let (start, len) = match numbers {
            &Value::Int(number) => (number, 1),
            Value::List(list) => match list.items() {
                Items::Range { start, len: len @ 1.. } => (start, len),
                Items::Ints(ints) => {
                    let (least, most) = (*ints.iter().min()?, *ints.iter().max()?);
                    (most - least + 1 == ints.len() as i64).then_some((least, ints.len()))?
                }
                _ => return None,
            },
            _ => return None,
        };
        Some((self.shuffles.partition_point(|shuffle| shuffle.numbers.end <= start), start..start + len as i64))
    }

    fn stretch_of(&self, cards: &Value) -> Option<(usize, Range<i64>)> {
        self.in_a_row(&self.numbers(cards)?.clone().into())
    }

    pub fn order_is_read(&mut self, cards: &Value) {
        self.read.extend(self.stretch_of(cards).map(|(_, numbers)| numbers));
    }

    /// If these cards are all that is left of a shuffled deck, their numbers.
    pub fn as_rest(&self, cards: &Value) -> Option<Range<i64>> {
        let (shuffle, numbers) = self.stretch_of(cards)?;
        let Shuffle { numbers: all, is_stock, .. } = &self.shuffles[shuffle];
        let len = numbers.end - numbers.start;
        (*is_stock && numbers.end == all.end && len > 1 && !self.counts.contains(&Value::Int(len))).then_some(numbers)
    }

    /// A player sees this, and whatever is inside it.
    pub fn show(&mut self, seen: &Value, at: Span) {
        if let Some(numbers) = self.as_rest(seen) {
            self.shown.extend((self.shown.len() < MOST_SHOWN).then_some((at, numbers)));
        } else if (2..5).contains(&seen.footprint().depth()) && seen.footprint().bytes < 1 << 16 {
            seen.parts().iter().for_each(|part| self.show(part, at));
        }
    }

    /// The last cards of a deck may also be the player's own hand, but nobody deals from that.
    pub fn future_seen(&self) -> Option<Finding> {
        let is_dealt =
            |rest: &Range<i64>| self.read.iter().any(|read| rest.start <= read.start && read.end <= rest.end);
        let &(at, _) = self.shown.iter().find(|(_, rest)| is_dealt(rest))?;
        let message = "the player is shown the rest of the shuffled deck in its order, and so knows what will come";
        Some(SEES_THE_DECK.at(at, message).into())
    }
}
