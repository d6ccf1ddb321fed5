//! What a running script shows, as data.

use dashu_ratio::RBig;

use super::chart::{rows_at_first, widest_estimate};
use super::figure::Figures;
use super::plays::{GameAnswer, playtest};
use super::shape::{Shape, View};
use super::summary::Summary;
use super::text;
use super::turn::NewsItem;
use crate::error::Result;
use crate::frontend::{Event, Landmark, Origin, Trace};
use crate::limits::Budget;
use crate::source::Place;
use crate::value::{Value, Weights};

/// A loop may run a form without end, so only the latest results are remembered.
const MOST_REMEMBERED: usize = 32;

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
    /// What happened to the cards in a statement, or in one case of a form.
    Trace(Trace<View>),
    /// What follows comes from the statement that is written here.
    Statement(Place),
    /// The sentence that gives the widest margin of a `simulate` that has just ended.
    Estimate(String),
    /// The end of a game that people have played.
    GameOver {
        /// What came after their last turns.
        news: Vec<NewsItem>,
        /// All that has reached any of them.
        history: Vec<NewsItem>,
    },
}

/// Makes the outputs of one run.
#[derive(Default)]
pub(crate) struct Presenter {
    /// What each `simulate` gave, so that its counts keep their margin through any names and functions.
    estimates: Vec<Weights>,
    /// Likewise for the headings of a strategy.
    answers: Vec<GameAnswer>,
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
                Output::Chart(Figures::of(weights, weights.rows.len(), origin, budget)?.into())
            }
            Event::Plot { points, .. } => Output::Chart(Figures::of_plot(points, budget)?.into()),
            Event::Proved(coverage) => Output::Proof(text::proved(coverage)),
            Event::GameOver { news, history } => {
                Output::GameOver { news: NewsItem::all(news), history: NewsItem::all(history) }
            }
            Event::Note(note) => Output::Note(note.to_owned()),
            Event::Trace(&Trace { occasion, ref cards, ref lines, lead_up }) => Output::Trace(Trace {
                occasion,
                cards: cards.iter().map(View::of).collect(),
                lines: lines.clone(),
                lead_up,
            }),
        }))
    }

    pub(crate) fn reach(&mut self, landmark: Landmark<'_>, budget: &Budget) -> Result<Option<Output>> {
        Ok(match landmark {
            Landmark::Statement(place) => Some(Output::Statement(place)),
            Landmark::Estimate(counts) => {
                let counts = Weights::of(counts, budget)?;
                let sentence = widest_estimate(&counts);
                remember(&mut self.estimates, counts);
                Some(Output::Estimate(sentence))
            }
            Landmark::Answer { form, table, seen } => {
                remember(&mut self.answers, GameAnswer { form, table: table.clone(), seen });
                None
            }
        })
    }

    fn shape(&self, value: &Value, origin: Option<Origin>, budget: &Budget) -> Result<Shape> {
        if let Value::Map(map) = value
            && !origin.is_some_and(Origin::has_weights)
            && let Some(shape) = self.answers.iter().rev().find_map(|answer| answer.shape_of(map))
        {
            return Ok(shape);
        }
        if let Value::Map(map) = value
            && let Ok(weights) = Weights::of(map, budget)
            && let Some(origin) =
                origin.map_or_else(|| self.origin_of(&weights), |origin| origin.has_weights().then_some(origin))
        {
            return Ok(Shape::Chart(Figures::of(&weights, rows_at_first(&weights), origin, budget)?.into()));
        }
        Ok(playtest(value).unwrap_or_else(|| Shape::of(value)))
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

fn remember<T>(remembered: &mut Vec<T>, latest: T) {
    remembered.drain(..remembered.len().saturating_sub(MOST_REMEMBERED - 1));
    remembered.push(latest);
}
