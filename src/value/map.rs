//! Maps, which keep their keys in the order that they were added.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{Footprint, Value};
use crate::error::{Code, Result};

/// No key holds a function, since functions cannot be compared.
pub type Entries = IndexMap<Value, Value, foldhash::fast::RandomState>;

#[derive(Clone)]
pub struct Map(Rc<(Entries, Footprint)>);

impl Map {
    /// What an entry costs, with its share of the index.
    pub const ENTRY_SIZE: usize = 56;

    pub fn entries(&self) -> &Entries {
        &self.0.0
    }

    pub(super) fn footprint(&self) -> Footprint {
        self.0.1
    }

    pub fn check_key(key: &Value) -> Result<()> {
        if key.footprint().holds_function() {
            return Err(Code::WrongKind.error("a function cannot be a key, since functions cannot be compared"));
        }
        Ok(())
    }

    /// Adds an entry, or replaces a value where it stands. A map with a single owner is changed in place.
    pub fn put(&mut self, key: Value, value: Value) {
        let (entries, footprint) = Rc::make_mut(&mut self.0);
        let new = value.footprint();
        footprint.include(&value);
        let Some(slot) = entries.get_mut(&key) else {
            footprint.include(&key);
            entries.insert(key, value);
            return;
        };
        let old = std::mem::replace(slot, value).footprint();
        footprint.bytes -= old.bytes + size_of::<Value>() as u64;
        // The old value may have been all that made the map so deep, or its only function.
        if (old.depth() > new.depth() && old.depth() + 1 == footprint.depth())
            || (old.holds_function() && !new.holds_function())
        {
            *footprint = footprint_of(entries);
        }
    }
}

impl From<Entries> for Map {
    fn from(entries: Entries) -> Map {
        let footprint = footprint_of(&entries);
        Map(Rc::new((entries, footprint)))
    }
}

impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Map {
        Entries::from_iter(entries).into()
    }
}

fn footprint_of(entries: &Entries) -> Footprint {
    Footprint::holding(entries.iter().flat_map(|(key, value)| [key, value]))
}
