//! What a running script shows, as data.

use super::chart::{Chart, estimate};
use super::plot::plot;
use super::summary::Summary;
use super::table::Table;
use super::text;
use super::totals::Totals;
use super::view::{View, moved};
use crate::error::Result;
use crate::frontend::{Event, Landmark, Step, Trace};
use crate::limits::Budget;
use crate::source::Place;
use crate::value::{Value, Weights};

/// One thing that a script has shown.
#[derive(Clone, Debug)]
pub enum Output {
    /// A result, or something printed.
    Value(Summary, View),
    /// A value that is a map, or a list of maps.
    Table(Summary, Table),
    /// What `chart`, `plot` or `summary` shows, or the result of `odds` or `simulate`.
    Chart {
        /// The bars.
        chart: Box<Chart>,
        /// "At least", "at most" and the mean, if the bars are chances of numbers.
        totals: Option<Totals>,
        /// Every outcome, for a spreadsheet.
        table: Table,
    },
    /// The line that says what a proof covered.
    Proof(String),
    /// A remark, such as that a deck list's sideboard was left out.
    Note(String),
    /// One line of a trace.
    Stage(Stage),
    /// What follows comes from the statement that is written here.
    Statement(Place),
    /// The sentence that gives the margin of a `simulate` that has just ended.
    Estimate(String),
    /// The stages that follow are one sample performance of a form.
    Sample,
}

/// A stage of a pipeline or a choice, and what it gave.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Which it is.
    pub step: Step,
    /// Its source, on one line.
    pub label: String,
    /// Where it is written.
    pub place: Place,
    /// The width of the longest label in its pipeline.
    pub label_width: usize,
    /// How many pipelines its own is inside of.
    pub depth: usize,
    /// What it gave.
    pub view: View,
    /// Which cards of a deck are not where they were, if the stage kept its size.
    pub moved: Vec<bool>,
}

impl Output {
    /// A warning is shown as an error is, so it has none.
    pub(crate) fn of(event: Event<'_>, budget: &Budget) -> Result<Option<Output>> {
        Ok(Some(match event {
            Event::Warning(..) => return Ok(None),
            Event::Result(Value::Map(map), Some(origin)) => {
                Output::chart(Chart::of_form(map, origin, budget)?, &Weights::of(map, budget)?)
            }
            Event::Result(value, _) | Event::Print(value) => match Table::of(value) {
                Some(table) => Output::Table(Summary::of(value), table),
                None => Output::Value(Summary::of(value), View::of(value)),
            },
            Event::Chart(weights) => Output::chart(Chart::whole(weights, budget)?, weights),
            Event::Plot { points, .. } => {
                Output::Chart { chart: plot(points, budget)?.into(), totals: None, table: Table::of_points(points) }
            }
            Event::Proved { covered, dropped } => Output::Proof(text::proved(covered, dropped)),
            Event::Note(note) => Output::Note(note.to_owned()),
            Event::Trace(trace) => Output::Stage(Stage::of(trace)),
        }))
    }

    pub(crate) fn at(landmark: Landmark<'_>, budget: &Budget) -> Result<Output> {
        Ok(match landmark {
            Landmark::Statement(place) => Output::Statement(place),
            Landmark::Estimate(counts) => Output::Estimate(estimate(&Weights::of(counts, budget)?)),
            Landmark::Sample => Output::Sample,
        })
    }

    fn chart(chart: Chart, weights: &Weights) -> Output {
        Output::Chart { chart: chart.into(), totals: Totals::of(weights), table: Table::of_weights(weights) }
    }
}

impl Stage {
    pub(crate) fn of(Trace { step, label, place, label_width, depth, before, value, .. }: Trace<'_>) -> Stage {
        let moved = before.map(|before| moved(before, value)).unwrap_or_default();
        Stage { step, label: label.to_owned(), place: place.clone(), label_width, depth, view: View::of(value), moved }
    }
}
