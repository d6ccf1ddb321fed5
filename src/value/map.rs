//! Maps, which keep their keys in the order that they were added.

use std::cell::OnceCell;
use std::rc::Rc;

use dashu_int::UBig;
use indexmap::IndexMap;

use super::footprint::Census;
use super::{Footprint, Value};
use crate::error::{Code, Result};

/// No key holds a function, since functions cannot be compared.
pub type Entries = IndexMap<Value, Value, foldhash::fast::RandomState>;

#[derive(Clone)]
pub struct Map(Rc<Stored>);

#[derive(Clone)]
struct Stored {
    entries: Entries,
    footprint: Footprint,
    /// Taken only once a value is replaced, which most maps never have.
    census: Option<Box<Census>>,
    running_totals: OnceCell<RunningTotals>,
}

/// Each key that has any weight, with the sum of the weights up to and including its own, as whole numbers.
pub type RunningTotals = Rc<[(Value, UBig)]>;

impl Map {
    /// What an entry costs, with its share of the index.
    pub const ENTRY_SIZE: usize = 56;

    pub fn entries(&self) -> &Entries {
        &self.0.entries
    }

    pub(super) fn footprint(&self) -> Footprint {
        self.0.footprint
    }

    /// What `work_out` gives, which is kept until the map changes, so that each choice from it need not redo the sums.
    pub fn running_totals(&self, work_out: impl FnOnce() -> Result<RunningTotals>) -> Result<RunningTotals> {
        if let Some(known) = self.0.running_totals.get() {
            return Ok(known.clone());
        }
        work_out().map(|totals| self.0.running_totals.get_or_init(|| totals).clone())
    }

    pub fn check_key(key: &Value) -> Result<()> {
        if key.footprint().holds_function() {
            return Err(Code::WrongKind.error("a function cannot be a key, since functions cannot be compared"));
        }
        Ok(())
    }

    /// Adds an entry, or replaces a value where it stands. A map with a single owner is changed in place.
    pub fn put(&mut self, key: Value, value: Value) {
        let Stored { entries, footprint, census, running_totals } = Rc::make_mut(&mut self.0);
        running_totals.take();
        let is_new = !entries.contains_key(&key);
        if !is_new && census.is_none() {
            *census = Some(Box::new(Census::of(keys_and_values(entries))));
        }
        for item in is_new.then_some(&key).into_iter().chain([&value]) {
            footprint.include(item);
            census.iter_mut().for_each(|census| census.add(item));
        }
        if let Some((old, census)) = entries.insert(key, value).zip(census.as_mut()) {
            *footprint = census.remove(&old, *footprint);
        }
    }
}

impl From<Entries> for Map {
    fn from(entries: Entries) -> Map {
        let footprint = Footprint::holding(keys_and_values(&entries));
        Map(Rc::new(Stored { entries, footprint, census: None, running_totals: OnceCell::new() }))
    }
}

impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Map {
        Entries::from_iter(entries).into()
    }
}

fn keys_and_values(entries: &Entries) -> impl Iterator<Item = &Value> {
    entries.iter().flat_map(|(key, value)| [key, value])
}
