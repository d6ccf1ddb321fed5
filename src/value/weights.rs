//! A map read as outcomes and their weights, as `odds`, `simulate` and `tally` make them.

use dashu_ratio::RBig;

use super::{Map, Value};
use crate::error::{Code, Result};
use crate::limits::Budget;
use crate::value::number::check_digits;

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

    /// The chance that a weight stands for. Counts are shared out over their total, but fractions are chances already,
    /// so part of a table is not rescaled.
    pub fn chance(&self, weight: &RBig) -> RBig {
        if self.are_counts { weight / &self.total } else { weight.clone() }
    }
}
