//! What a running script shows, as data.

use dashu_ratio::RBig;

use super::chart::{Chart, widest_estimate};
use super::figure::Figures;
use super::shape::Shape;
use super::summary::Summary;
use super::text;
use super::view::{View, moved};
use crate::error::Result;
use crate::frontend::{Event, Landmark, Origin, Step, Trace};
use crate::limits::Budget;
use crate::source::Place;
use crate::value::{Value, Weights};

/// A loop may run `simulate` without end, so only the latest are remembered.
const MOST_ESTIMATES: usize = 32;

/// One thing that a script has shown.
#[derive(Clone, Debug)]
pub enum Output {
    /// A result, or something printed.
    Value(Summary, Shape),
    /// What `chart`, `plot` or `summary` shows.
    Chart(Box<Figures>),
    /// The line that says what a proof covered.
    Proof(String),
    /// A remark, such as that a deck list's sideboard was left out.
    Note(String),
    /// One line of a trace.
    Stage(Stage),
    /// What follows comes from the statement that is written here.
    Statement(Place),
    /// The sentence that gives the widest margin of a `simulate` that has just ended.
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

/// Makes the outputs of one run.
#[derive(Default)]
pub(crate) struct Presenter {
    /// What each `simulate` gave, so that its counts keep their margin through any names and functions.
    estimates: Vec<Weights>,
}

impl Presenter {
    /// A warning is shown as an error is, so it has none.
    pub(crate) fn show(&self, event: Event<'_>, budget: &Budget) -> Result<Option<Output>> {
        Ok(Some(match event {
            Event::Warning(..) => return Ok(None),
            Event::Result(value, origin) => Output::Value(Summary::of(value), self.shape(value, origin, budget)?),
            Event::Print(value) => Output::Value(Summary::of(value), self.shape(value, None, budget)?),
            Event::Chart(weights) => {
                let origin = self.origin_of(weights).unwrap_or(Origin::Odds);
                Output::Chart(Figures::of(Chart::whole(weights, budget)?, weights, origin, budget)?.into())
            }
            Event::Plot { points, .. } => Output::Chart(Figures::of_plot(points, budget)?.into()),
            Event::Proved(coverage) => Output::Proof(text::proved(coverage)),
            Event::Note(note) => Output::Note(note.to_owned()),
            Event::Trace(trace) => Output::Stage(Stage::of(trace)),
        }))
    }

    pub(crate) fn reach(&mut self, landmark: Landmark<'_>, budget: &Budget) -> Result<Output> {
        Ok(match landmark {
            Landmark::Statement(place) => Output::Statement(place),
            Landmark::Estimate(counts) => {
                let counts = Weights::of(counts, budget)?;
                let sentence = widest_estimate(&counts.total);
                self.estimates.drain(..self.estimates.len().saturating_sub(MOST_ESTIMATES - 1));
                self.estimates.push(counts);
                Output::Estimate(sentence)
            }
            Landmark::Sample => Output::Sample,
        })
    }

    fn shape(&self, value: &Value, origin: Option<Origin>, budget: &Budget) -> Result<Shape> {
        if let Value::Map(map) = value
            && let Ok(weights) = Weights::of(map, budget)
            && let Some(origin) = origin.or_else(|| self.origin_of(&weights))
        {
            return Ok(Shape::Chart(Figures::of(Chart::brief(&weights, budget)?, &weights, origin, budget)?.into()));
        }
        Ok(Shape::of(value))
    }

    /// Whole numbers that no `simulate` gave may be a tally, or no weights at all.
    fn origin_of(&self, weights: &Weights) -> Option<Origin> {
        if weights.are_counts {
            self.estimates.iter().any(|counts| counts.rows == weights.rows).then_some(Origin::Simulate)
        } else {
            (weights.total == RBig::ONE).then_some(Origin::Odds)
        }
    }
}

impl Stage {
    pub(crate) fn of(Trace { step, label, place, label_width, depth, before, value, .. }: Trace<'_>) -> Stage {
        let moved = before.map(|before| moved(before, value)).unwrap_or_default();
        Stage { step, label: label.to_owned(), place: place.clone(), label_width, depth, view: View::of(value), moved }
    }
}
