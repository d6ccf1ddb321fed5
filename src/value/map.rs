//! Maps, which keep their keys in the order that they were added.

use std::rc::Rc;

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
    census: Option<Census>,
}

impl Map {
    /// What an entry costs, with its share of the index.
    pub const ENTRY_SIZE: usize = 56;

    pub fn entries(&self) -> &Entries {
        &self.0.entries
    }

    pub(super) fn footprint(&self) -> Footprint {
        self.0.footprint
    }

    pub fn check_key(key: &Value) -> Result<()> {
        if key.footprint().holds_function() {
            return Err(Code::WrongKind.error("a function cannot be a key, since functions cannot be compared"));
        }
        Ok(())
    }

    /// Adds an entry, or replaces a value where it stands. A map with a single owner is changed in place.
    pub fn put(&mut self, key: Value, value: Value) {
        let Stored { entries, footprint, census } = Rc::make_mut(&mut self.0);
        let is_new = !entries.contains_key(&key);
        if !is_new && census.is_none() {
            let taken = census.insert(Census::default());
            keys_and_values(entries).for_each(|item| taken.add(item));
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
        Map(Rc::new(Stored { footprint: Footprint::holding(keys_and_values(&entries)), entries, census: None }))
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
