//! Choices of one thing: an item, a key by its weight, or a place to cut.

use dashu_int::UBig;

use super::groups::Groups;
use super::{Choice, Cursor, Weight, within_limit};
use crate::chance::dice::Dice;
use crate::chance::picks::Trail;
use crate::error::Result;
use crate::limits::Budget;
use crate::value::{Items, List, RunningTotals, Value};

const INSTEAD: &str = "choose from fewer options";

/// One item of a list that is not empty.
pub struct OneOf(pub List);

impl Choice for OneOf {
    fn sample(self, dice: &mut impl Dice, _: &Budget) -> Result<Value> {
        Ok(self.0.at(dice.index(self.0.len())))
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        let OneOf(list) = self;
        if let Items::Range { .. } = list.items() {
            return Even::boxed(list.len(), budget, move |index| list.at(index));
        }
        let Groups { faces, sizes, .. } = Groups::of(&list, budget)?;
        by_weight(faces.iter().zip(sizes.into_iter().map(UBig::from)), list.len().into(), budget)
    }
}

/// One of some distinct values, each with its share of the total. There is at least one.
pub struct Weighted(pub RunningTotals);

impl Weighted {
    fn total(&self) -> &UBig {
        &self.0[self.0.len() - 1].1
    }
}

impl Choice for Weighted {
    fn sample(self, dice: &mut impl Dice, _: &Budget) -> Result<Value> {
        let roll = dice.below_big(self.total());
        Ok(self.0[self.0.partition_point(|(_, passed)| *passed <= roll)].0.clone())
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        let nothing = UBig::ZERO;
        let mut before = &nothing;
        let shares = self.0.iter().map(|(value, total)| (value.clone(), total - std::mem::replace(&mut before, total)));
        by_weight(shares, self.total().clone(), budget)
    }
}

fn by_weight(
    shares: impl ExactSizeIterator<Item = (Value, UBig)>,
    total: UBig,
    budget: &Budget,
) -> Result<Box<dyn Cursor>> {
    within_limit(Some(shares.len() as u64), INSTEAD, budget)?;
    Ok(Box::new(Table::new(
        shares.map(|(value, ways)| (value, Weight { ways, out_of: total.clone() }, None)).collect(),
    )))
}

/// A deck, cut anywhere or not at all.
pub struct Cut(pub List);

impl Cut {
    fn at(&self, place: usize) -> Value {
        self.0.gather((place..self.0.len()).chain(0..place)).into()
    }
}

impl Choice for Cut {
    fn sample(self, dice: &mut impl Dice, budget: &Budget) -> Result<Value> {
        budget.reserve(self.0.len(), self.0.item_size())?;
        Ok(self.at(dice.index(self.0.len().max(1))))
    }

    fn cursor(self, budget: &Budget) -> Result<Box<dyn Cursor>> {
        // A deck that repeats itself has only as many distinct cuts as its pattern is long.
        let cards = Groups::of(&self.0, budget)?.of_card;
        let repeats_after =
            |&shift: &usize| cards.len().is_multiple_of(shift) && cards[shift..] == cards[..cards.len() - shift];
        let distinct = (1..=cards.len()).find(repeats_after).unwrap_or(1);
        Even::boxed(distinct, budget, move |place| self.at(place))
    }
}

/// Equally likely results, each made from its index when it is wanted.
struct Even<F> {
    count: usize,
    index: usize,
    make: F,
}

impl<F: Fn(usize) -> Value + 'static> Even<F> {
    fn boxed(count: usize, budget: &Budget, make: F) -> Result<Box<dyn Cursor>> {
        within_limit(Some(count as u64), INSTEAD, budget)?;
        Ok(Box::new(Even { count, index: 0, make }))
    }
}

impl<F: Fn(usize) -> Value> Cursor for Even<F> {
    fn count(&self) -> u64 {
        self.count as u64
    }

    fn value(&self) -> Value {
        (self.make)(self.index)
    }

    fn weight(&self) -> Weight {
        Weight { ways: UBig::ONE, out_of: self.count.into() }
    }

    fn advance(&mut self, budget: &Budget) -> Result<bool> {
        Ok(self.skip(1, budget)? == 1)
    }

    fn skip(&mut self, most: u64, _: &Budget) -> Result<u64> {
        let skipped = most.min((self.count - 1 - self.index) as u64);
        self.index += skipped as usize;
        Ok(skipped)
    }
}

/// Results that are all known already, each with its chance, and its picks if it stands for several choices.
pub struct Table {
    rows: Vec<(Value, Weight, Option<Trail>)>,
    index: usize,
    rounds: usize,
}

impl Table {
    pub fn new(rows: Vec<(Value, Weight, Option<Trail>)>) -> Table {
        Table { rows, index: 0, rounds: 0 }
    }

    pub fn after_rounds(self, rounds: usize) -> Table {
        Table { rounds, ..self }
    }
}

impl Cursor for Table {
    fn count(&self) -> u64 {
        self.rows.len() as u64
    }

    fn value(&self) -> Value {
        self.rows[self.index].0.clone()
    }

    fn weight(&self) -> Weight {
        self.rows[self.index].1.clone()
    }

    fn advance(&mut self, _: &Budget) -> Result<bool> {
        self.index += 1;
        Ok(self.index < self.rows.len())
    }

    fn trail(&self) -> Option<&Trail> {
        self.rows[self.index].2.as_ref()
    }

    fn rounds(&self) -> usize {
        self.rounds
    }
}
