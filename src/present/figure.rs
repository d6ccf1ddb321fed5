//! The ways to read a chart: as it is, and if its outcomes are all numbers, as "at least" and "at most".

use dashu_ratio::RBig;
use foldhash::HashSet;

use super::chart::{Chart, estimate, likeliest, mean_margin, omission, plot};
use super::summary::Summary;
use super::table::Table;
use crate::error::Result;
use crate::frontend::{Origin, Point};
use crate::limits::Budget;
use crate::value::number::decimal;
use crate::value::{Value, Weights};
use crate::wording::counted;

/// Running totals of exact fractions grow costly, and nobody reads so long a chart.
const MOST_OUTCOMES: usize = 10_000;
/// As many as a page can draw without a pause.
const MOST_BARS: usize = 1_000;

/// One way to read a chart. Its remarks and its table are true of these bars alone.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The bars to show at first.
    pub chart: Chart,
    /// If those leave some outcomes out, the bars for a reader who asks for more.
    pub longer: Option<Chart>,
    /// Every outcome, for a spreadsheet.
    pub table: Table,
}

/// Every way to read one chart.
#[derive(Clone, Debug)]
pub struct Figures {
    /// Each outcome on its own.
    pub exactly: Figure,
    /// If the bars are chances of numbers.
    pub totals: Option<Totals>,
    /// Whether the bars are the counts of a `simulate`. Each figure then gives its own margin.
    pub is_estimate: bool,
}

/// Running totals, with the least outcome first.
#[derive(Clone, Debug)]
pub struct Totals {
    /// For each outcome, the weight of it and all greater ones.
    pub at_least: Figure,
    /// For each outcome, the weight of it and all lesser ones.
    pub at_most: Figure,
    /// The mean outcome. That of an estimate has its margin, as in `3.51 ± 0.11`.
    pub mean: Summary,
}

impl Figures {
    /// At first there are bars for only so many of the likeliest outcomes. Each way to read them has the same ones.
    pub(super) fn of(weights: &Weights, at_first: usize, origin: Origin, budget: &Budget) -> Result<Figures> {
        let is_estimate = origin == Origin::Simulate;
        let [first, most] = [at_first.min(MOST_BARS), MOST_BARS].map(|count| likeliest(weights, count));
        let figure = |heading: &str, read: &Weights, is_running: bool| -> Result<Figure> {
            let chart = |shown: &HashSet<Value>| -> Result<Chart> {
                let mut chart = Chart::part(read, shown, budget)?;
                let omission = omission(weights, shown);
                let counted_in = if is_running { " They are counted in these totals." } else { "" };
                chart.remarks.extend(omission.map(|omission| omission + counted_in));
                chart.remarks.extend(is_estimate.then(|| estimate(read)));
                // Running totals overlap, so their sum means nothing.
                chart.total.take_if(|_| is_running);
                Ok(chart)
            };
            let longer = (first.len() < most.len()).then(|| chart(&most)).transpose()?;
            Ok(Figure { chart: chart(&first)?, longer, table: Table::of_weights(heading, read) })
        };
        let totals = match running_totals(weights) {
            Some((at_least, at_most, mean)) => Some(Totals {
                at_least: figure("at least", &at_least, true)?,
                at_most: figure("at most", &at_most, true)?,
                mean: Summary::of(&match is_estimate.then(|| mean_margin(weights)).flatten() {
                    Some((margin, places)) => format!("{} ± {margin}", decimal(&mean, places)).into(),
                    None => Value::number(mean)?,
                }),
            }),
            None => None,
        };
        Ok(Figures { exactly: figure("outcome", weights, false)?, totals, is_estimate })
    }

    pub(super) fn of_plot(points: &[Point], budget: &Budget) -> Result<Figures> {
        let mut chart = plot(&points[..points.len().min(MOST_BARS)], budget)?;
        let omission = || format!("Not shown: {}.", counted(points.len() - MOST_BARS, "more row"));
        chart.remarks.extend((points.len() > MOST_BARS).then(omission));
        let exactly = Figure { chart, longer: None, table: Table::of_points(points) };
        Ok(Figures { exactly, totals: None, is_estimate: false })
    }
}

/// "At least", "at most" and the mean. There are none for fractions that do not add up to 1: they are part of a
/// table, or no chances at all.
fn running_totals(weights: &Weights) -> Option<(Weights, Weights, RBig)> {
    if weights.rows.len() > MOST_OUTCOMES || weights.chance(&weights.total) != RBig::ONE {
        return None;
    }
    let numbered = weights.rows.iter().map(|(outcome, weight)| Some((outcome.as_number()?, outcome, weight)));
    let mut rows: Vec<_> = numbered.collect::<Option<_>>()?;
    rows.sort();

    let empty = || Weights { rows: Vec::new(), total: weights.total.clone(), are_counts: weights.are_counts };
    let (mut at_least, mut at_most) = (empty(), empty());
    let mut so_far = RBig::ZERO;
    let mut sum = RBig::ZERO;
    for (number, outcome, weight) in rows {
        at_least.rows.push((outcome.clone(), &weights.total - &so_far));
        so_far += weight;
        at_most.rows.push((outcome.clone(), so_far.clone()));
        sum += number * weight;
    }
    let mean = sum / &weights.total;
    Value::number(mean.clone()).is_ok().then_some((at_least, at_most, mean))
}
