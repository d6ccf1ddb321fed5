//! What can be said of a chart whose outcomes are all numbers: "at least", "at most" and the mean.

use dashu_ratio::RBig;

use super::chart::Bar;
use super::summary::Summary;
use crate::value::number::percent;
use crate::value::{Value, Weights};

/// Running totals of exact fractions grow costly, and nobody reads so long a chart.
const MOST_OUTCOMES: usize = 10_000;

/// Running totals, with the least outcome first.
#[derive(Clone, Debug)]
pub struct Totals {
    /// For each outcome, the weight of it and all greater ones. A bar's length is its share of the whole.
    pub at_least: Vec<Bar>,
    /// For each outcome, the weight of it and all lesser ones.
    pub at_most: Vec<Bar>,
    /// The mean outcome.
    pub mean: Summary,
}

impl Totals {
    /// There are none for fractions that do not add up to 1: they are part of a table, or no chances at all.
    pub(crate) fn of(weights: &Weights) -> Option<Totals> {
        if weights.rows.len() > MOST_OUTCOMES || weights.chance(&weights.total) != RBig::ONE {
            return None;
        }
        let numbered = weights.rows.iter().map(|(outcome, weight)| Some((outcome.as_number()?, weight)));
        let mut rows: Vec<(RBig, &RBig)> = numbered.collect::<Option<_>>()?;
        rows.sort();

        let bar = |outcome: &RBig, weight: RBig| {
            let share = weights.chance(&weight);
            Bar {
                label: outcome.to_string(),
                series: None,
                weight: weight.to_string(),
                percent: percent(&share),
                share,
            }
        };
        let mut at_least = Vec::new();
        let mut at_most = Vec::new();
        let mut so_far = RBig::ZERO;
        let mut sum = RBig::ZERO;
        for (outcome, weight) in rows {
            at_least.push(bar(&outcome, &weights.total - &so_far));
            so_far += weight;
            at_most.push(bar(&outcome, so_far.clone()));
            sum += outcome * weight;
        }
        Some(Totals { at_least, at_most, mean: Summary::of(&Value::number(sum / &weights.total).ok()?) })
    }
}
