//! What a running script shows, as data.

use super::chart::Chart;
use super::plot::plot;
use super::summary::Summary;
use super::text;
use super::view::{View, moved};
use crate::error::Result;
use crate::frontend::{Event, Step, Trace};
use crate::limits::Budget;
use crate::source::Place;
use crate::value::Value;

/// One thing that a script has shown.
#[derive(Clone, Debug)]
pub enum Output {
    /// A result, or something printed.
    Value(Summary, View),
    /// What `chart`, `plot` or `summary` shows, or the result of `odds` or `simulate`.
    Chart(Chart),
    /// The line that says what a proof covered.
    Proof(String),
    /// A remark, such as that a deck list's sideboard was left out.
    Note(String),
    /// One line of a trace.
    Stage(Stage),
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
            Event::Result(Value::Map(map), Some(origin)) => Output::Chart(Chart::of_form(map, origin, budget)?),
            Event::Result(value, _) | Event::Print(value) => Output::Value(Summary::of(value), View::of(value)),
            Event::Chart(weights) => Output::Chart(Chart::whole(weights, budget)?),
            Event::Plot { points, .. } => Output::Chart(plot(points, budget)?),
            Event::Proved { covered, dropped } => Output::Proof(text::proved(covered, dropped)),
            Event::Note(note) => Output::Note(note.to_owned()),
            Event::Trace(trace) => Output::Stage(Stage::of(trace)),
        }))
    }
}

impl Stage {
    pub(crate) fn of(Trace { step, label, place, label_width, depth, before, value }: Trace<'_>) -> Stage {
        let moved = before.map(|before| moved(before, value)).unwrap_or_default();
        Stage { step, label: label.to_owned(), place: place.clone(), label_width, depth, view: View::of(value), moved }
    }
}
