//! The cursor for results that can be made from their index alone.

use std::rc::Rc;

use super::{Cursor, Weight};
use crate::chance::picks::Trail;
use crate::error::Result;
use crate::limits::Budget;
use crate::value::Value;

pub struct Indexed {
    count: u64,
    index: u64,
    value: Box<dyn Fn(u64) -> Value>,
    weight: Box<dyn Fn(u64) -> Weight>,
    /// If the results come from a merge: the picks behind each, and how many rounds they come after.
    trails: Vec<Trail>,
    rounds: usize,
}

impl Indexed {
    pub fn new(
        count: u64,
        value: impl Fn(u64) -> Value + 'static,
        weight: impl Fn(u64) -> Weight + 'static,
    ) -> Indexed {
        Indexed { count, index: 0, value: Box::new(value), weight: Box::new(weight), trails: Vec::new(), rounds: 0 }
    }

    pub fn of_rows(rows: Rc<[(Value, Weight)]>) -> Box<Indexed> {
        let same = rows.clone();
        Indexed::new(
            rows.len() as u64,
            move |row| rows[row as usize].0.clone(),
            move |row| same[row as usize].1.clone(),
        )
        .into()
    }

    pub fn after_merge(self, trails: Vec<Trail>, rounds: usize) -> Box<Indexed> {
        Box::new(Indexed { trails, rounds, ..self })
    }
}

impl Cursor for Indexed {
    fn count(&self) -> u64 {
        self.count
    }

    fn value(&self) -> Value {
        (self.value)(self.index)
    }

    fn weight(&self) -> Weight {
        (self.weight)(self.index)
    }

    fn advance(&mut self, budget: &Budget) -> Result<bool> {
        Ok(self.skip(1, budget)? == 1)
    }

    fn skip(&mut self, most: u64, _: &Budget) -> Result<u64> {
        let skipped = most.min(self.count - 1 - self.index);
        self.index += skipped;
        Ok(skipped)
    }

    fn trail(&self) -> Option<&Trail> {
        self.trails.get(self.index as usize)
    }

    fn rounds(&self) -> usize {
        self.rounds
    }
}
