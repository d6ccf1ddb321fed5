//! Adds up the chances of outcomes as whole numbers over one denominator, so that no case has a fraction to reduce.

use dashu_base::Gcd;
use dashu_int::UBig;

use super::choices::Weight;
use crate::error::Result;
use crate::limits::Budget;
use crate::value::number::check_digits;
use crate::value::{Distinct, Map, Value};

/// Each outcome has its ways, and some data about the first case that gave it.
pub struct Tally<T> {
    pub outcomes: Distinct<(UBig, T)>,
    pub out_of: UBig,
    bytes: u64,
}

impl<T> Default for Tally<T> {
    fn default() -> Tally<T> {
        Tally { outcomes: Distinct::default(), out_of: UBig::ONE, bytes: 0 }
    }
}

impl<T> Tally<T> {
    #[inline]
    pub fn add(&mut self, outcome: Value, weight: &Weight, first: impl FnOnce() -> T, budget: &Budget) -> Result<()> {
        let scaled = if weight.out_of == self.out_of { None } else { Some(self.in_common_terms(weight)?) };
        let bytes = outcome.footprint().bytes;
        let (_, (ways, _)) = self.outcomes.entry(outcome, || {
            self.bytes = self.bytes.saturating_add(bytes + Map::ENTRY_SIZE as u64);
            (UBig::ZERO, first())
        });
        *ways += scaled.as_ref().unwrap_or(&weight.ways);
        budget.admit(0, self.bytes)
    }

    /// The weight's ways over the tally's denominator, which grows first if it must.
    fn in_common_terms(&mut self, weight: &Weight) -> Result<UBig> {
        if !(&self.out_of % &weight.out_of).is_zero() {
            let growth = &weight.out_of / (&self.out_of).gcd(&weight.out_of);
            self.out_of *= &growth;
            check_digits(&self.out_of)?;
            self.outcomes.data_mut().for_each(|(ways, _)| *ways *= &growth);
        }
        Ok(&self.out_of / &weight.out_of * &weight.ways)
    }

    /// The outcomes in order, with their ways. Of equal outcomes, which differ only in the order of a map's entries,
    /// the least stands for all, so the result does not depend on which was found first.
    pub fn into_sorted(self) -> Vec<(Value, UBig)> {
        let mut sorted = Vec::from_iter(self.outcomes.into_entries().map(|(outcome, (ways, _))| (outcome, ways)));
        sorted.sort_by(|(a, _), (b, _)| a.strict_cmp(b));
        sorted.dedup_by(|(later, later_ways), (kept, ways)| {
            let equal = later == kept;
            if equal {
                *ways += &*later_ways;
            }
            equal
        });
        sorted
    }
}
