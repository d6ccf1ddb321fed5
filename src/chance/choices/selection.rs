//! A free selection: one card, and the deck without it.

use super::groups::Groups;
use super::{Choice, Cursor, Weight, within_limit};
use crate::chance::dice::Dice;
use crate::error::Result;
use crate::limits::Budget;
use crate::value::{List, Value};

/// Any card of a deck that is not empty.
pub struct Selection(pub List);

fn taken_out(deck: &List, index: usize) -> Value {
    vec![deck.at(index), deck.gather((0..index).chain(index + 1..deck.len())).into()].into()
}

impl Choice for Selection {
    fn sample(self, dice: &mut impl Dice, budget: &Budget) -> Result<Value> {
        budget.reserve(self.0.len(), self.0.item_size())?;
        Ok(taken_out(&self.0, dice.index(self.0.len())))
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        // Two identical cards leave the same deck only if no other card lies between them.
        let cards = Groups::of(&self.0, budget)?.of_card;
        let lengths: Vec<usize> = cards.chunk_by(|a, b| a == b).map(<[usize]>::len).collect();
        within_limit(Some(lengths.len() as u64), "pick from fewer cards", budget)?;
        Ok(Box::new(Selections { deck: self.0, lengths, run: 0, start: 0 }))
    }
}

/// A cursor over the runs of identical cards.
struct Selections {
    deck: List,
    lengths: Vec<usize>,
    run: usize,
    /// The index in the deck of this run's first card.
    start: usize,
}

impl Cursor for Selections {
    fn count(&self) -> u64 {
        self.lengths.len() as u64
    }

    fn value(&self) -> Value {
        taken_out(&self.deck, self.start)
    }

    fn weight(&self) -> Weight {
        Weight { ways: self.lengths[self.run].into(), out_of: self.deck.len().into() }
    }

    fn advance(&mut self, _: &Budget) -> Result<bool> {
        let has_next = self.run + 1 < self.lengths.len();
        if has_next {
            self.start += self.lengths[self.run];
            self.run += 1;
        }
        Ok(has_next)
    }
}
