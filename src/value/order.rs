//! Equality, order and hashing, all blind to how a list is stored.
//!
//! There are two notions of alike. *Equal* is the language's `==`, which ignores the order of a map's entries. *The
//! same* also counts that order, which a script can observe, so only values that are the same may be merged.
//! Functions are never equal, but two with one code and the same captured values are the same, wherever they were made.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use indexmap::IndexMap;

use super::{Items, List, Map, Value};

impl Value {
    /// The order of `sort`, with ties between equal values broken by the order of their maps' entries.
    pub fn strict_cmp(&self, other: &Value) -> Ordering {
        self.cmp(other).then_with(|| compare(self, other, MapOrder::Counts))
    }

    pub fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Map(a), Value::Map(b)) => {
                let is_same = |(a, b): ((&Value, &Value), (&Value, &Value))| a.0.is_same(b.0) && a.1.is_same(b.1);
                a.entries().len() == b.entries().len() && a.entries().iter().zip(b.entries().iter()).all(is_same)
            }
            (Value::List(_) | Value::Function(_), _) => compare(self, other, MapOrder::Counts).is_eq(),
            _ => self == other,
        }
    }

    /// The hash that goes with [`Value::is_same`]. With the ordinary one, every order of a map's entries would collide.
    pub fn strict_hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Map(map) => {
                state.write_usize(map.entries().len());
                for (key, value) in map.entries().iter() {
                    key.strict_hash(state);
                    value.strict_hash(state);
                }
            }
            Value::List(list) if let Items::Values(items @ [_, ..]) = list.items() => {
                state.write_usize(items.len());
                items.iter().for_each(|item| item.strict_hash(state));
            }
            Value::Function(function) => {
                function.callable.hash(state);
                function.captured.iter().for_each(|value| value.strict_hash(state));
            }
            _ => self.hash(state),
        }
    }
}

#[derive(Clone, Copy)]
enum MapOrder {
    Ignored,
    Counts,
}

fn compare(a: &Value, b: &Value, map_order: MapOrder) -> Ordering {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Big(a), Value::Big(b)) => a.cmp(b),
        (Value::Int(_) | Value::Big(_), Value::Int(_) | Value::Big(_)) => a.as_number().cmp(&b.as_number()),
        (Value::Card(a), Value::Card(b)) => a.card().cmp(&b.card()),
        (Value::Text(a), Value::Text(b)) => a.cmp(b),
        (Value::Hidden(a), Value::Hidden(b)) => a.cmp(b),
        (Value::Hidden(_), _) => Ordering::Greater,
        (_, Value::Hidden(_)) => Ordering::Less,
        (Value::List(a), Value::List(b)) => compare_lists(a, b, map_order),
        (Value::Map(a), Value::Map(b)) => compare_maps(a, b, map_order),
        (Value::Function(a), Value::Function(b)) => {
            let captured = || first_difference(a.captured.iter().zip(&b.captured), map_order);
            (a.callable, a.arity).cmp(&(b.callable, b.arity)).then_with(captured)
        }
        _ => (a.kind(), a.as_truth()).cmp(&(b.kind(), b.as_truth())),
    }
}

fn compare_lists(a: &List, b: &List, map_order: MapOrder) -> Ordering {
    let first_difference = match (a.items(), b.items()) {
        (Items::Ints(a), Items::Ints(b)) => return a.cmp(b),
        (Items::Cards(a), Items::Cards(b)) => return a.cmp(b),
        (Items::Values(a), Items::Values(b)) => first_difference(a.iter().zip(b), map_order),
        // Two ranges that start alike stay alike, and may be too long to walk.
        (Items::Range { .. }, Items::Range { .. }) => a.iter().next().cmp(&b.iter().next()),
        _ => first_difference(a.iter().zip(b.iter()), map_order),
    };
    first_difference.then(a.len().cmp(&b.len()))
}

fn compare_maps(a: &Map, b: &Map, map_order: MapOrder) -> Ordering {
    let [a, b] = [a, b].map(|map| {
        let mut entries: Vec<[&Value; 2]> = map.entries().iter().map(|(key, value)| [key, value]).collect();
        if let MapOrder::Ignored = map_order {
            entries.sort_by_key(|[key, _]| *key);
        }
        entries.into_flattened()
    });
    first_difference(a.iter().copied().zip(b.iter().copied()), map_order).then(a.len().cmp(&b.len()))
}

fn first_difference<V: std::borrow::Borrow<Value>>(pairs: impl Iterator<Item = (V, V)>, order: MapOrder) -> Ordering {
    pairs
        .map(|(a, b)| compare(a.borrow(), b.borrow(), order))
        .find(|ordering| ordering.is_ne())
        .unwrap_or(Ordering::Equal)
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Card(a), Value::Card(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => {
                // Most texts that differ do so in their first letter, which saves a call to compare the rest.
                Rc::ptr_eq(a, b) || (a.as_bytes().first() == b.as_bytes().first() && a == b)
            }
            (Value::None, Value::None) | (Value::True, Value::True) | (Value::False, Value::False) => true,
            _ => compounds_equal(self, other),
        }
    }
}

fn compounds_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Big(a), Value::Big(b)) => a == b,
        (Value::Hidden(a), Value::Hidden(b)) => a == b,
        (Value::Map(a), Value::Map(b)) => a.entries() == b.entries(),
        (Value::List(a), Value::List(b)) if a.len() != b.len() || a.is_empty() => a.len() == b.len(),
        (Value::List(a), Value::List(b)) => match (a.items(), b.items()) {
            (Items::Values(a), Items::Values(b)) => a == b,
            _ => compare_lists(a, b, MapOrder::Ignored).is_eq(),
        },
        _ => false,
    }
}

impl Eq for Value {}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        compare(self, other, MapOrder::Ignored)
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::None | Value::False | Value::True | Value::Function(_) => self.as_truth().hash(state),
            Value::Int(int) => int.hash(state),
            Value::Hidden(number) => number.hash(state),
            Value::Card(word) => word.card().hash(state),
            Value::Big(big) => big.hash(state),
            Value::Text(text) => text.hash(state),
            Value::List(list) => hash_list(list, state),
            Value::Map(map) => {
                // A sum does not depend on the order of the entries.
                let hasher = foldhash::quality::FixedState::default();
                map.entries().iter().map(|entry| hasher.hash_one(entry)).fold(0, u64::wrapping_add).hash(state);
            }
        }
    }
}

fn hash_list<H: Hasher>(list: &List, state: &mut H) {
    let consecutive = |items: &[i64]| items.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
    match list.items() {
        _ if list.is_empty() => state.write_usize(0),
        Items::Range { start, len } => (start, len).hash(state),
        Items::Ints(items) if consecutive(items) => (items[0], items.len()).hash(state),
        Items::Ints(items) => items.hash(state),
        Items::Cards(items) => items.hash(state),
        Items::Values(items) => items.hash(state),
    }
}

/// A value as a key, which equals only one that is the same.
#[derive(Clone)]
pub struct Same(pub Value);

impl PartialEq for Same {
    fn eq(&self, other: &Same) -> bool {
        self.0.is_same(&other.0)
    }
}

impl Eq for Same {}

impl Hash for Same {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.strict_hash(state);
    }
}

/// A table with one entry for all values that are the same, in order of first appearance.
pub type Distinct<T> = IndexMap<Same, T, foldhash::fast::RandomState>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_that_differ_only_in_order_are_equal_but_do_not_collide_as_outcomes() {
        let in_order = |keys: [i64; 3]| Value::from(Map::from_iter(keys.map(|key| (key.into(), Value::None))));
        let outcomes = [[1, 2, 3], [2, 1, 3], [3, 2, 1]].map(|keys| Value::from(vec![in_order(keys)]));
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
        let hasher = foldhash::quality::FixedState::default();
        let hashes = foldhash::HashSet::from_iter(outcomes.map(|outcome| hasher.hash_one(Same(outcome))));
        assert_eq!(hashes.len(), 3);
    }
}
