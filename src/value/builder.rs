//! Builds a list item by item, packed for as long as the items allow, and within the memory limit.

use super::{Footprint, Items, List, Value};
use crate::core::cards::Card;
use crate::error::Result;
use crate::flow::Flow;
use crate::limits::Budget;

/// The most items that are not worth reserving memory for.
const SHORT: usize = 64;

pub struct ListBuilder {
    items: Growing,
}

enum Growing {
    /// The first item decides how the list is stored, so room for the expected number is made only then.
    Empty {
        expected: usize,
    },
    Ints(Vec<i64>),
    Cards(Vec<Card>),
    Values(Vec<Value>, Footprint),
}

impl ListBuilder {
    /// A builder that will get at least `expected` items.
    pub fn expecting(expected: usize) -> ListBuilder {
        ListBuilder { items: Growing::Empty { expected } }
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value, budget: &Budget) -> Result<()> {
        match (&mut self.items, &item) {
            (Growing::Ints(items), Value::Int(int)) if items.len() < items.capacity() => items.push(*int),
            (Growing::Cards(items), Value::Card(word)) if items.len() < items.capacity() => items.push(word.card()),
            (&mut Growing::Empty { expected: expected @ 1..=SHORT }, &Value::Int(int)) => {
                let mut items = Vec::with_capacity(expected);
                items.push(int);
                self.items = Growing::Ints(items);
            }
            _ => return self.push_any(item, budget),
        }
        item.discard();
        Ok(())
    }

    fn push_any(&mut self, item: Value, budget: &Budget) -> Result<()> {
        match (&mut self.items, &item) {
            (Growing::Empty { expected }, _) => {
                let expected = (*expected).max(1);
                self.items = match item {
                    Value::Int(_) => Growing::Ints(with_room(expected, budget)?),
                    Value::Card(_) => Growing::Cards(with_room(expected, budget)?),
                    _ => Growing::Values(with_room(expected, budget)?, Footprint::CONTAINER),
                };
                self.push_any(item, budget)
            }
            (Growing::Ints(items), Value::Int(int)) => push_within(items, *int, budget),
            (Growing::Cards(items), Value::Card(word)) => push_within(items, word.card(), budget),
            (Growing::Values(items, footprint), _) => {
                footprint.include(&item);
                budget.admit(footprint.depth(), footprint.bytes)?;
                push_within(items, item, budget)
            }
            (Growing::Ints(_) | Growing::Cards(_), _) => {
                let items = std::mem::replace(self, ListBuilder::expecting(0)).finish().into_values(budget)?;
                let footprint = Footprint::holding(&items);
                self.items = Growing::Values(items, footprint);
                self.push_any(item, budget)
            }
        }
    }

    #[inline(always)]
    pub fn finish(self) -> List {
        match self.items {
            Growing::Empty { .. } => List::range(0, 0),
            Growing::Ints(items) => items.into(),
            Growing::Cards(items) => items.into(),
            Growing::Values(items, footprint) => List::of_values(items, footprint),
        }
    }

    /// Builds a list of all that an iterator gives, polling as it goes.
    pub fn collect<T: Into<Value>>(items: impl Iterator<Item = Result<T>>, budget: &Budget) -> Result<List> {
        let mut list = ListBuilder::expecting(items.size_hint().0);
        for item in items {
            budget.poll()?;
            list.push(item?.into(), budget)?;
        }
        Ok(list.finish())
    }
}

fn with_room<T>(count: usize, budget: &Budget) -> Result<Vec<T>> {
    budget.reserve(count, size_of::<T>())?;
    Ok(Vec::with_capacity(count))
}

fn push_within<T>(items: &mut Vec<T>, item: T, budget: &Budget) -> Result<()> {
    if items.len() == items.capacity() {
        budget.admit(0, size_of_val(&items[..]) as u64)?;
        let more = (items.len() / 2).max(8);
        budget.reserve(more, size_of::<T>())?;
        items.reserve_exact(more);
    }
    items.push(item);
    Ok(())
}

impl List {
    /// The list with each item replaced.
    #[inline(always)]
    pub fn map(&self, budget: &Budget, mut change: impl FnMut(Value) -> Flow<Value>) -> Flow<List> {
        let mut mapped = ListBuilder::expecting(self.len());
        // A hand of cards gets a loop of its own, in which the compiler knows what each item is.
        if let Items::Cards(cards) = self.items() {
            for &card in cards {
                mapped.push(change(card.into())?, budget)?;
            }
        } else {
            for index in 0..self.len() {
                mapped.push(change(self.at(index))?, budget)?;
            }
        }
        Ok(mapped.finish())
    }
}
