//! Maps, which keep their keys in the order that they were added, and maps read as the weights of outcomes.

use std::cell::OnceCell;
use std::rc::Rc;

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::footprint::Census;
use super::number::check_digits;
use super::{Entries, Footprint, Value};
use crate::error::{Code, Result};
use crate::limits::Budget;

#[derive(Clone)]
pub struct Map(Rc<StoredMap>);

#[derive(Clone)]
struct StoredMap {
    entries: Entries,
    footprint: Footprint,
    /// Taken only once a value is replaced by one of another shape, which most maps never have.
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
        let StoredMap { entries, footprint, census, running_totals } = Rc::make_mut(&mut self.0);
        running_totals.take();
        let (key_size, size) = (key.footprint(), value.footprint());
        let Some(old) = entries.insert(key, value) else {
            for part in [key_size, size] {
                footprint.add(part);
                census.iter_mut().for_each(|census| census.add_shape(part));
            }
            return;
        };
        if footprint.replace(old.footprint(), size) {
            return old.discard();
        }
        census.iter_mut().for_each(|census| census.add_shape(size));
        let census = census.get_or_insert_with(|| Box::new(Census::of(keys_and_values(entries).chain([&old]))));
        footprint.add(size);
        *footprint = census.remove_shape(old.footprint(), *footprint);
    }
}

impl From<Entries> for Map {
    fn from(entries: Entries) -> Map {
        let mut footprint = Footprint::CONTAINER;
        for (key, value) in entries.iter() {
            footprint.include(key);
            footprint.include(value);
        }
        Map(Rc::new(StoredMap { entries, footprint, census: None, running_totals: OnceCell::new() }))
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

/// A map read as outcomes and their weights, as `odds`, `simulate` and `tally` make them.
pub struct Weights {
    pub rows: Vec<(Value, RBig)>,
    pub total: RBig,
    /// Whether every weight is a whole number.
    pub are_counts: bool,
}

impl Weights {
    pub fn of(map: &Map, budget: &Budget) -> Result<Weights> {
        let mut weights = Weights { rows: Vec::new(), total: RBig::ZERO, are_counts: true };
        for (outcome, weight) in map.entries() {
            budget.poll()?;
            let refuse = |code: Code, wanted: &str| {
                code.error(format!("a weight must be {wanted}, but {} has {}", outcome.brief(), weight.described()))
            };
            let number = weight.as_number().ok_or_else(|| refuse(Code::WrongKind, "a number"))?;
            if number < RBig::ZERO {
                return Err(refuse(Code::Slip, "zero or more").help("a weight says how often an outcome happens"));
            }
            weights.total += &number;
            check_digits(weights.total.denominator())?;
            weights.are_counts &= number.is_int();
            weights.rows.push((outcome.clone(), number));
        }
        if weights.total.is_zero() {
            return Err(Code::BadValue
                .error("no outcome has any weight")
                .help("at least one weight must be above zero"));
        }
        Ok(weights)
    }

    /// The outcomes that have any weight, with whole numbers in the same proportions.
    pub fn into_whole(mut self) -> Result<Vec<(Value, UBig)>> {
        self.rows.retain(|(_, weight)| !weight.is_zero());
        // The least common denominator makes every weight a whole number.
        let mut scale = UBig::ONE;
        for (_, weight) in &self.rows {
            scale *= weight.denominator() / (&scale).gcd(weight.denominator());
            check_digits(&scale)?;
        }
        Ok(self.rows.into_iter().map(|(key, weight)| (key, (weight * &scale).numerator().unsigned_abs())).collect())
    }

    pub fn into_running_totals(self) -> Result<RunningTotals> {
        let mut total = UBig::ZERO;
        let add = |(key, weight): (Value, UBig)| {
            total += weight;
            (key, total.clone())
        };
        Ok(self.into_whole()?.into_iter().map(add).collect())
    }

    /// The chance that a weight stands for. Counts are shared out over their total, but fractions are chances already,
    /// so part of a table is not rescaled.
    pub fn chance(&self, weight: &RBig) -> RBig {
        if self.are_counts { weight / &self.total } else { weight.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_that_is_changed_has_the_footprint_of_one_that_is_made_afresh() {
        let nested = |depth: usize| (0..depth).fold(Value::from("text"), |inner, _| vec![inner, Value::None].into());
        let mut map = Map::from(Entries::default());
        for step in 0..200usize {
            map.put((step * step % 7).into(), nested(step * 5 % 11 % 4));
            let [kept, fresh] = [map.footprint(), Map::from(map.entries().clone()).footprint()];
            assert_eq!((kept.bytes, kept.depth()), (fresh.bytes, fresh.depth()));
        }
    }
}
