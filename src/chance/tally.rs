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
    outcomes: Distinct<(UBig, T)>,
    pub out_of: UBig,
    bytes: u64,
    /// For the commonest outcomes, which are truths and small counts: the outcome's index, and ways that are yet to be
    /// added to it. That saves a hash and a big sum for most cases, and a tenth or more of `simulate` and `exact`.
    quick: [Option<(usize, u64)>; QUICK],
}

const QUICK: usize = 64;

impl<T> Default for Tally<T> {
    fn default() -> Tally<T> {
        Tally { outcomes: Distinct::default(), out_of: UBig::ONE, bytes: 0, quick: [None; QUICK] }
    }
}

fn quick_place(outcome: &Value) -> Option<usize> {
    match outcome {
        Value::Int(count @ 0..62) => Some(2 + *count as usize),
        other => other.as_truth().map(usize::from),
    }
}

impl<T> Tally<T> {
    #[inline(always)]
    pub fn add(&mut self, outcome: Value, weight: &Weight, first: impl FnOnce() -> T, budget: &Budget) -> Result<()> {
        if let Some((_, waiting)) = quick_place(&outcome).and_then(|place| self.quick[place].as_mut())
            && ((weight.out_of.is_one() && self.out_of.is_one()) || weight.out_of == self.out_of)
            && let Some(sum) = u64::try_from(&weight.ways).ok().and_then(|ways| waiting.checked_add(ways))
        {
            *waiting = sum;
            outcome.discard();
            return Ok(());
        }
        self.add_slowly(outcome, weight, first, budget)
    }

    #[inline(never)]
    fn add_slowly(
        &mut self,
        outcome: Value,
        weight: &Weight,
        first: impl FnOnce() -> T,
        budget: &Budget,
    ) -> Result<()> {
        let place = quick_place(&outcome);
        let scaled = if weight.out_of == self.out_of { None } else { Some(self.in_common_terms(weight)?) };
        let bytes = outcome.footprint().bytes;
        let (index, (ways, _)) = self.outcomes.entry(outcome, || {
            self.bytes = self.bytes.saturating_add(bytes + Map::ENTRY_SIZE as u64);
            (UBig::ZERO, first())
        });
        *ways += scaled.as_ref().unwrap_or(&weight.ways);
        if let Some(place) = place {
            self.quick[place].get_or_insert((index, 0));
        }
        budget.admit(0, self.bytes)
    }

    /// Adds the ways that are waiting.
    fn settle(&mut self) {
        for (index, waiting) in self.quick.iter_mut().flatten() {
            self.outcomes.data_mut(*index).0 += std::mem::take(waiting);
        }
    }

    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.outcomes.len() == 0
    }

    /// Each outcome with its ways and data, in order of first appearance.
    pub fn into_outcomes(mut self) -> impl Iterator<Item = (Value, UBig, T)> {
        self.settle();
        self.outcomes.into_entries().map(|(outcome, (ways, data))| (outcome, ways, data))
    }

    /// The weight's ways over the tally's denominator, which grows first if it must.
    fn in_common_terms(&mut self, weight: &Weight) -> Result<UBig> {
        if !(&self.out_of % &weight.out_of).is_zero() {
            let growth = &weight.out_of / (&self.out_of).gcd(&weight.out_of);
            self.out_of *= &growth;
            check_digits(&self.out_of)?;
            self.settle();
            (0..self.outcomes.len()).for_each(|index| self.outcomes.data_mut(index).0 *= &growth);
        }
        Ok(&self.out_of / &weight.out_of * &weight.ways)
    }

    /// The outcomes in order, with their ways. Of equal outcomes, which differ only in the order of a map's entries,
    /// the least stands for all, so the result does not depend on which was found first.
    pub fn into_sorted(self) -> Vec<(Value, UBig)> {
        let mut sorted: Vec<_> = self.into_outcomes().map(|(outcome, ways, _)| (outcome, ways)).collect();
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
