//! The bars of a chart: for a map of weights, or for a plot of numbers that are not shares of a total.

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashSet;

use crate::core::estimates::{margin, margin_of_mean};
use crate::error::Result;
use crate::frontend::{Origin, Point};
use crate::limits::Budget;
use crate::value::number::{decimal, leading_zeros, percent};
use crate::value::{Map, Value, Weights};
use crate::wording::{counted, grouped};

/// Enough for a whole pack as one outcome.
const LONGEST_OUTCOME: usize = 300;
/// Enough for one row for each card of a pack.
const LONGEST_CHART: usize = 60;
const ROWS_OF_A_LONG_CHART: usize = 20;

/// Outcomes and how likely they are, or a *plot*: numbers that are not shares of a total.
#[derive(Clone, Debug)]
pub struct Chart {
    /// One for each outcome.
    pub bars: Vec<Bar>,
    /// The last row, which is drawn with no bar. A plot has none.
    pub total: Option<Bar>,
    /// Sentences to go under the chart, such as the margin of an estimate.
    pub remarks: Vec<String>,
}

/// One row of a chart.
#[derive(Clone, Debug)]
pub struct Bar {
    /// The outcome, as it prints.
    pub label: String,
    /// In a plot with several bars side by side for one label, which of them this is.
    pub series: Option<String>,
    /// The exact weight, or in a plot, the number as a decimal.
    pub weight: String,
    /// Its chance, as a percentage. In a plot it is empty.
    pub percent: String,
    pub(super) share: RBig,
}

impl Bar {
    /// How long it is, where the longest bar is 1. A plot's negative numbers have negative lengths.
    pub fn length(&self) -> f64 {
        self.share.to_f64().value()
    }
}

impl Chart {
    /// The whole chart, as `chart` shows it.
    pub(crate) fn whole(weights: &Weights, budget: &Budget) -> Result<Chart> {
        let heaviest = weights.rows.iter().map(|(_, weight)| weight).max().unwrap_or(&weights.total);
        let bar = |label: String, weight: &RBig| {
            let percent = percent(&weights.chance(weight));
            Bar { label, series: None, weight: weight.to_string(), percent, share: weight / heaviest }
        };
        let bars = weights.rows.iter().map(|(outcome, weight)| Ok(bar(outcome.printed(budget)?, weight)));
        let total = Bar { share: RBig::ZERO, ..bar("total".to_owned(), &weights.total) };
        Ok(Chart { bars: bars.collect::<Result<_>>()?, total: Some(total), remarks: Vec::new() })
    }

    /// The result of a form, with its margin if it has one.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the REPL shows a chart in just one way"))]
    pub(crate) fn of_form(map: &Map, origin: Origin, budget: &Budget) -> Result<Chart> {
        let weights = Weights::of(map, budget)?;
        let shown = likeliest(&weights, rows_at_first(&weights));
        let omission = omission(&weights, &shown).map(|omission| omission + " `| chart` shows them all.");
        let remarks = omission.into_iter().chain((origin == Origin::Simulate).then(|| estimate(&weights))).collect();
        Ok(Chart { remarks, ..Chart::part(&weights, &shown, budget)? })
    }

    /// The bars of some outcomes, which keep their order and their shares. An outcome that is very long is shortened.
    pub(super) fn part(weights: &Weights, shown: &HashSet<Value>, budget: &Budget) -> Result<Chart> {
        let row = |(outcome, weight): &(Value, RBig)| {
            let label = outcome.shortened(LONGEST_OUTCOME);
            (if super::summary::is_shortened(&label) { label.into() } else { outcome.clone() }, weight.clone())
        };
        let rows = weights.rows.iter().filter(|(outcome, _)| shown.contains(outcome)).map(row).collect();
        Chart::whole(&Weights { rows, total: weights.total.clone(), ..*weights }, budget)
    }
}

/// How many rows to show of a chart that nobody asked for.
pub(super) fn rows_at_first(weights: &Weights) -> usize {
    if weights.rows.len() > LONGEST_CHART { ROWS_OF_A_LONG_CHART } else { weights.rows.len() }
}

/// So many of the likeliest outcomes. Of two that are as likely, the earlier is taken.
pub(super) fn likeliest(Weights { rows, .. }: &Weights, count: usize) -> HashSet<Value> {
    let mut order = Vec::from_iter(0..rows.len());
    if count < rows.len() {
        order.select_nth_unstable_by(count, |&a, &b| rows[b].1.cmp(&rows[a].1).then(a.cmp(&b)));
    }
    order.into_iter().take(count).map(|index| rows[index].0.clone()).collect()
}

/// The sentence that says what a chart of the likeliest outcomes leaves out, if anything.
pub(super) fn omission(weights: &Weights, shown: &HashSet<Value>) -> Option<String> {
    let dropped = Some(weights.rows.len() - shown.len()).filter(|&dropped| dropped > 0)?;
    let kept = weights.rows.iter().filter(|(outcome, _)| shown.contains(outcome));
    let rest = kept.fold(weights.total.clone(), |rest, (_, weight)| rest - weight);
    Some(format!(
        "Not shown: {} more outcomes, none likelier than these, with {} between them.",
        grouped(dropped),
        percent(&weights.chance(&rest))
    ))
}

/// The sentence that gives the margin of some counts from a `simulate`.
pub(super) fn estimate(counts: &Weights) -> String {
    let shares = counts.rows.iter().map(|(_, count)| counts.chance(count).to_f64().value());
    margin_sentence("each percentage", shares, "", &counts.total)
}

/// As [`estimate`], for what a script works out from the counts, which may be any share at all, or their mean.
pub(super) fn widest_estimate(counts: &Weights) -> String {
    let shares = (0..=1000).map(|thousandths| f64::from(thousandths) / 1000.0);
    let of_mean = mean_margin(counts).map(|(margin, _)| format!(", and their mean within ±{margin}"));
    margin_sentence("any percentage of them", shares, &of_mean.unwrap_or_default(), &counts.total)
}

fn margin_sentence(subject: &str, shares: impl Iterator<Item = f64>, more: &str, trials: &RBig) -> String {
    let count = trials.to_f64().value();
    let (points, _) = rounded_up(100.0 * shares.map(|share| margin(share, count)).fold(0.0, f64::max));
    format!(
        "An estimate from {}: {subject} is within ±{points} points{more}, at 95% confidence.",
        counted(trials, "trial")
    )
}

/// The margin of the mean of some counts, and its decimal places. There is none if the outcomes are not all numbers, or
/// are too few or too alike to show how they vary.
pub(super) fn mean_margin(counts: &Weights) -> Option<(String, usize)> {
    let rough =
        |(outcome, count): &(Value, RBig)| Some((outcome.as_number()?.to_f64().value(), count.to_f64().value()));
    let rows: Vec<_> = counts.rows.iter().map(rough).collect::<Option<_>>().filter(|_| counts.rows.len() > 1)?;
    let mean = rows.iter().map(|(outcome, count)| outcome * count).sum::<f64>() / counts.total.to_f64().value();
    let spread: f64 = rows.iter().map(|(outcome, count)| (outcome - mean).powi(2) * count).sum();
    let margin = margin_of_mean(&RBig::try_from(spread).ok()?, &counts.total)?;
    (!margin.is_zero()).then(|| rounded_up(margin.to_f64().value()))
}

/// A margin to two significant digits, and its decimal places. It is rounded up, so that it never looks smaller than it is.
fn rounded_up(margin: f64) -> (String, usize) {
    let places = (1.0 - margin.log10().floor()).max(0.0) as usize;
    let scale = 10f64.powi(places as i32);
    (format!("{:.places$}", (margin * scale).ceil() / scale), places)
}

const USUAL_PLACES: usize = 4;

/// What `plot` and `summary` show.
pub(crate) fn plot(points: &[Point], budget: &Budget) -> Result<Chart> {
    let largest = points.iter().map(|point| point.number.clone().abs()).max();
    let largest = largest.filter(|largest| !largest.is_zero()).unwrap_or(RBig::ONE);
    // All the numbers get the same places, so that their points line up.
    let most_places = leading_zeros(&largest) + USUAL_PLACES;
    let are_exact = |&places: &usize| points.iter().all(|point| scaled(&point.number, places).is_int());
    let places = (most_places - USUAL_PLACES..most_places).find(are_exact).unwrap_or(most_places);

    let bar = |Point { label, series, number }: &Point| {
        Ok(Bar {
            label: label.printed(budget)?,
            series: series.as_ref().map(|series| series.printed(budget)).transpose()?,
            weight: decimal(number, places_to_show(number, places)),
            percent: String::new(),
            share: number / &largest,
        })
    };
    Ok(Chart { bars: points.iter().map(bar).collect::<Result<_>>()?, total: None, remarks: Vec::new() })
}

fn scaled(number: &RBig, places: usize) -> RBig {
    number * UBig::from(10u8).pow(places)
}

/// More places for a number that would pass for a whole one, so that no mere chance looks impossible or certain.
fn places_to_show(number: &RBig, places: usize) -> usize {
    let offset = number - RBig::from(number.round());
    if !offset.is_zero() && scaled(&offset, places).round().is_zero() { leading_zeros(&offset) + 2 } else { places }
}
