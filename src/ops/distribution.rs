//! Numbers and how often each comes up, read from a list or from a map of weights.

use dashu_ratio::RBig;

use super::Context;
use super::arguments::{Argument, all_of_kind, weights};
use crate::error::{Code, Result};
use crate::limits::Budget;
use crate::value::number::check_digits;
use crate::value::{Kind, List, Value, Weights};

pub struct Distribution {
    /// Each outcome once, least first, with its weight, which may be zero.
    pub rows: Vec<(RBig, RBig)>,
    /// Above zero.
    pub total: RBig,
}

impl Argument for Distribution {
    const KIND: Option<Kind> = None;

    fn convert(numbers: Value, index: usize, cx: &mut Context<'_>) -> Result<Distribution> {
        match numbers {
            Value::List(list) if list.is_empty() => Err(cx
                .refuse(Code::BadValue, index, "at least one number", &list.into())
                .help("if the list may be empty, test for that first, with `== []`")),
            Value::List(list) => Distribution::of_list(cx, list),
            Value::Map(map) => Distribution::of_weights(cx, &weights(cx, index, map)?),
            other => Err(cx
                .refuse(Code::WrongKind, index, "a list of numbers or a map of weights", &other)
                .help("`odds`, `simulate` and `tally` give maps of weights")),
        }
    }
}

impl Distribution {
    fn of_list(cx: &Context<'_>, list: List) -> Result<Distribution> {
        all_of_kind(cx, Kind::Number, &list)?;
        let total = RBig::from(list.len());
        let mut rows: Vec<(RBig, RBig)> = Vec::new();
        for number in list.unpack(cx.budget)?.sorted().iter().filter_map(|item| item.as_number()) {
            cx.budget.poll()?;
            cx.budget.admit(0, size_of_val(&rows[..]) as u64)?;
            match rows.last_mut() {
                Some((last, count)) if *last == number => *count += RBig::ONE,
                _ => rows.push((number, RBig::ONE)),
            }
        }
        Ok(Distribution { rows, total })
    }

    /// The weights are the last argument.
    pub fn of_weights(cx: &Context<'_>, weights: &Weights) -> Result<Distribution> {
        let row = |(outcome, weight): &(Value, RBig)| match outcome.as_number() {
            Some(number) => Ok((number, weight.clone())),
            None => Err(cx
                .refuse(Code::WrongKind, cx.last(), "outcomes that are numbers", outcome)
                .blame(cx.last(), String::new())
                .help("end the braces with a number, such as a `count` or a `rank`; `chance` reads any other outcome")),
        };
        let mut rows = weights.rows.iter().map(row).collect::<Result<Vec<_>>>()?;
        rows.sort_unstable();
        Ok(Distribution { rows, total: weights.total.clone() })
    }

    pub fn mean(&self, budget: &Budget) -> Result<RBig> {
        self.mean_of(RBig::clone, budget)
    }

    pub fn variance(&self, budget: &Budget) -> Result<RBig> {
        Ok(self.mean_of(RBig::sqr, budget)? - self.mean(budget)?.sqr())
    }

    fn mean_of(&self, term: fn(&RBig) -> RBig, budget: &Budget) -> Result<RBig> {
        Ok(sum(self.rows.iter().map(|(outcome, weight)| term(outcome) * weight), budget)? / &self.total)
    }

    /// The least outcome that has some weight, and at least this share, from 0 to 1, at or below it.
    pub fn quantile(&self, share: &RBig, budget: &Budget) -> Result<RBig> {
        first_to_reach(&(share * &self.total), self.rows.iter(), budget)
    }

    /// The mean of the outcomes that are half way from each end.
    pub fn median(&self, budget: &Budget) -> Result<RBig> {
        let two = RBig::from(2u8);
        let half = &self.total / &two;
        let from_below = first_to_reach(&half, self.rows.iter(), budget)?;
        let from_above = first_to_reach(&half, self.rows.iter().rev(), budget)?;
        Ok((from_below + from_above) / two)
    }
}

/// The outcome at which the weights so far come to `goal`, which is no more than their total.
fn first_to_reach<'a>(goal: &RBig, rows: impl Iterator<Item = &'a (RBig, RBig)>, budget: &Budget) -> Result<RBig> {
    let mut so_far = RBig::ZERO;
    for (outcome, weight) in rows {
        budget.poll()?;
        so_far += weight;
        if so_far >= *goal && !weight.is_zero() {
            return Ok(outcome.clone());
        }
    }
    unreachable!("the weights come to their total, which is above zero")
}

pub fn sum(mut terms: impl Iterator<Item = RBig>, budget: &Budget) -> Result<RBig> {
    terms.try_fold(RBig::ZERO, |total, term| {
        budget.poll()?;
        let total = total + term;
        check_digits(total.denominator()).map(|()| total)
    })
}
