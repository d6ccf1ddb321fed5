//! Lists, stored as compactly as their items allow.

use std::ops::Range;
use std::rc::Rc;

use super::{Footprint, Kind, Value};
use crate::core::cards::Card;
use crate::error::Result;
use crate::limits::Budget;

#[derive(Clone)]
pub struct List(Rc<Stored>);

/// The length and footprint are asked for so often that they are kept apart, where no test of the kind is needed.
struct Stored {
    len: usize,
    footprint: Footprint,
    items: Items,
}

/// A list of small whole numbers alone, or of cards alone, is always packed, never `Values`. Equality and hashing
/// rely on that.
pub enum Items {
    /// Consecutive numbers, the last of which fits an `i64`.
    Range {
        start: i64,
        len: usize,
    },
    Ints(Vec<i64>),
    Cards(Vec<Card>),
    Values(Vec<Value>),
}

/// A list's items, owned and ready to be changed.
pub enum Unpacked {
    Ints(Vec<i64>),
    Cards(Vec<Card>),
    Values(Vec<Value>),
}

/// What a list can be stored as.
pub trait Item: Clone + Into<Value> {
    fn pack(items: Vec<Self>) -> List;
}

impl Item for i64 {
    #[inline(always)]
    fn pack(items: Vec<i64>) -> List {
        List::store(items.len(), Footprint::packed(size_of_val(&items[..])), Items::Ints(items))
    }
}

impl Item for Card {
    #[inline(always)]
    fn pack(items: Vec<Card>) -> List {
        List::store(items.len(), Footprint::packed(items.len()), Items::Cards(items))
    }
}

impl Item for Value {
    #[inline(always)]
    fn pack(items: Vec<Value>) -> List {
        if let None | Some(Value::Int(_) | Value::Card(_)) = items.first()
            && let Some(list) = packed(&items)
        {
            return list;
        }
        let footprint = Footprint::holding(&items);
        List::of_values(items, footprint)
    }
}

fn packed(items: &[Value]) -> Option<List> {
    fn all_as<T: Item>(items: &[Value], convert: impl Fn(&Value) -> Option<T>) -> Option<List> {
        let mut packed = Vec::with_capacity(items.len());
        for item in items {
            packed.push(convert(item)?);
        }
        Some(packed.into())
    }
    match items.first() {
        Some(Value::Card(_)) => {
            all_as(items, |item| if let Value::Card(word) = item { Some(word.card()) } else { None })
        }
        _ => all_as(items, |item| if let Value::Int(int) = item { Some(*int) } else { None }),
    }
}

impl<T: Item> From<Vec<T>> for List {
    fn from(items: Vec<T>) -> List {
        T::pack(items)
    }
}

/// Runs generic code on a list's items, as a mutable `Vec` of whichever type the list is stored as.
macro_rules! rearrange {
    ($list:expr, $budget:expr, |$items:pat_param| $body:expr) => {
        match $list.unpack($budget)? {
            $crate::value::Unpacked::Ints($items) => $body,
            $crate::value::Unpacked::Cards($items) => $body,
            $crate::value::Unpacked::Values($items) => $body,
        }
    };
}
pub(crate) use rearrange;

impl List {
    /// About what a list costs as an item of another, apart from its own items.
    pub const OVERHEAD: usize = size_of::<Value>() + Footprint::CONTAINER.bytes as usize;

    #[inline(always)]
    fn store(len: usize, footprint: Footprint, items: Items) -> List {
        List(Rc::new(Stored { len, footprint, items }))
    }

    /// `len` numbers from `start`. The last must fit an `i64`.
    pub fn range(start: i64, len: usize) -> List {
        List::store(len, Footprint::packed(0), Items::Range { start, len })
    }

    /// Values that cannot be packed, with their footprint.
    pub(super) fn of_values(items: Vec<Value>, footprint: Footprint) -> List {
        List::store(items.len(), footprint, Items::Values(items))
    }

    pub fn items(&self) -> &Items {
        &self.0.items
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    pub(super) fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at an index, which must be within the list.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Value {
        match self.items() {
            Items::Ints(items) => Value::Int(items[index]),
            Items::Cards(items) => items[index].into(),
            Items::Values(items) => items[index].clone(),
            Items::Range { start, .. } => Value::Int(start.wrapping_add(index as i64)),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(
            #[inline(always)]
            |index| self.at(index),
        )
    }

    /// Gives each item to `take` with its index, last first, moving them out if this is their only owner.
    #[inline(always)]
    pub fn give_each(mut self, mut take: impl FnMut(usize, Value) -> Result<()>) -> Result<()> {
        if let Some(Stored { items: Items::Values(items), .. }) = Rc::get_mut(&mut self.0) {
            while let Some(item) = items.pop() {
                take(items.len(), item)?;
            }
            return Ok(());
        }
        (0..self.len()).rev().try_for_each(|index| take(index, self.at(index)))
    }

    pub(super) fn footprint(&self) -> Footprint {
        self.0.footprint
    }

    /// The kinds of the items, in order. Those of a packed list are all alike, so its first speaks for the rest.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        let telling = if let Items::Values(_) = self.items() { self.len() } else { 1 };
        self.iter().take(telling).map(|item| item.kind())
    }

    pub fn holds_function(&self) -> bool {
        self.footprint().holds_function()
    }

    /// The bytes that one item takes in a copy of this list.
    pub fn item_size(&self) -> usize {
        match self.items() {
            Items::Range { .. } | Items::Ints(_) => size_of::<i64>(),
            Items::Cards(_) => size_of::<Card>(),
            Items::Values(_) => size_of::<Value>(),
        }
    }

    /// Takes the items if this is their only owner, and otherwise copies them.
    pub fn unpack(self, budget: &Budget) -> Result<Unpacked> {
        let shared = match Rc::try_unwrap(self.0).map(|stored| stored.items) {
            Ok(Items::Ints(items)) => return Ok(Unpacked::Ints(items)),
            Ok(Items::Cards(items)) => return Ok(Unpacked::Cards(items)),
            Ok(Items::Values(items)) => return Ok(Unpacked::Values(items)),
            Ok(Items::Range { start, len }) => List::range(start, len),
            Err(shared) => List(shared),
        };
        budget.reserve(shared.len(), shared.item_size())?;
        Ok(match shared.items() {
            Items::Range { start, len } => Unpacked::Ints((0..*len).map(|index| start + index as i64).collect()),
            Items::Ints(items) => Unpacked::Ints(items.clone()),
            Items::Cards(items) => Unpacked::Cards(items.clone()),
            Items::Values(items) => Unpacked::Values(items.clone()),
        })
    }

    pub fn into_values(self, budget: &Budget) -> Result<Vec<Value>> {
        if !matches!(self.items(), Items::Values(_)) {
            budget.reserve(self.len(), size_of::<Value>())?;
        }
        fn widen<T: Item>(items: Vec<T>) -> Vec<Value> {
            items.into_iter().map(Into::into).collect()
        }
        Ok(rearrange!(self, budget, |items| widen(items)))
    }

    /// The items at a range of indexes, which must be within the list.
    pub fn slice(&self, range: Range<usize>) -> List {
        match self.items() {
            _ if range.len() == self.len() => self.clone(),
            Items::Range { start, .. } => List::range(start.wrapping_add(range.start as i64), range.len()),
            Items::Ints(items) => items[range].to_vec().into(),
            Items::Cards(items) => items[range].to_vec().into(),
            Items::Values(items) => items[range].to_vec().into(),
        }
    }

    /// The items at these indexes, in this order.
    #[inline(always)]
    pub fn gather(&self, indexes: impl Iterator<Item = usize>) -> List {
        #[inline(always)]
        fn gather<T: Item>(items: &[T], indexes: impl Iterator<Item = usize>) -> List {
            indexes.map(|index| items[index].clone()).collect::<Vec<_>>().into()
        }
        match self.items() {
            Items::Range { start, .. } => {
                indexes.map(|index| start.wrapping_add(index as i64)).collect::<Vec<_>>().into()
            }
            Items::Ints(items) => gather(items, indexes),
            Items::Cards(items) => gather(items, indexes),
            Items::Values(items) => gather(items, indexes),
        }
    }

    /// Joins two lists. If this one has a single owner, the cost is that of the other alone.
    pub fn join(mut self, other: List, budget: &Budget) -> Result<List> {
        if other.is_empty() {
            return Ok(self);
        } else if self.is_empty() {
            return Ok(other);
        }
        budget.reserve(other.len(), self.item_size())?;
        if let Some(Stored { len, footprint, items: Items::Values(items) }) = Rc::get_mut(&mut self.0) {
            *len += other.len();
            items.extend(other.iter().inspect(|item| footprint.include(item)));
            return Ok(self);
        }
        fn joined<T: Item>(mut first: Vec<T>, second: Vec<T>) -> List {
            first.extend(second);
            first.into()
        }
        if self.item_size() == other.item_size() {
            return Ok(match (self.unpack(budget)?, other.unpack(budget)?) {
                (Unpacked::Ints(first), Unpacked::Ints(second)) => joined(first, second),
                (Unpacked::Cards(first), Unpacked::Cards(second)) => joined(first, second),
                (Unpacked::Values(first), Unpacked::Values(second)) => joined(first, second),
                _ => unreachable!("each way of storing items has its own size"),
            });
        }
        Ok(joined(self.into_values(budget)?, other.into_values(budget)?))
    }
}

impl From<Unpacked> for List {
    fn from(items: Unpacked) -> List {
        match items {
            Unpacked::Ints(items) => items.into(),
            Unpacked::Cards(items) => items.into(),
            Unpacked::Values(items) => items.into(),
        }
    }
}
