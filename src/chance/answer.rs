//! What an engine is asked, and what it can come back with.

use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::form::{Coverage, Form};
use super::picks::Pick;
use super::policy::Policy;
use super::tally::Outcomes;
use super::{messages, playtest};
use crate::error::{Error, Note, Result};
use crate::flow::Restart;
use crate::value::{Map, Portable, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// The search through every case.
    Plain,
    /// For shuffles with too many orders to try.
    Solver,
    /// For games that go round, or have decisions.
    Game,
    /// Only for `example`, which it may fail to find.
    #[cfg(test)]
    LocalSearch,
}

/// What the solver or the engine for games is asked to do with the braces of a form.
#[derive(Clone, Copy)]
pub struct Task {
    pub form: Form,
    /// It gives up after this much work.
    pub steps: u64,
    /// The most that the answer may be out by. It is 0 for every form but `worth`.
    pub tolerance: f64,
}

/// What comes of a [`Task`].
pub enum Attempt {
    Solved(Box<Solution>),
    /// The picks of a performance that should fail, and what more there is to say of it.
    Fails(Vec<Pick>, Vec<Note>),
    /// The question is wrong in a way that no one performance shows, as when a game can never end.
    Refused(Error),
    TooLarge(Error),
    /// As `TooLarge`, from an engine whose method found nothing to work on, so that the other is the likelier to answer.
    Unsuited(Error),
    /// As `TooLarge`, from an engine whose method suits the question well, so that it may only need more steps.
    Promising(Error),
}

#[derive(Default)]
pub struct Solution {
    /// Each outcome with its chance. These add up to less than 1 if `given` dropped some cases. A proof has none.
    pub outcomes: Outcomes,
    /// The form's value, if that is not made from its outcomes, as with `strategy`.
    pub value: Option<Value>,
    pub coverage: Coverage,
    pub policy: Option<Rc<Policy>>,
    pub note: Option<String>,
}

/// A [`Solution`], as the script gets it.
pub struct Findings {
    /// The form's value: a truth for a proof, and a map of outcomes for `odds` or `simulate`.
    pub value: Value,
    pub coverage: Coverage,
    /// If it has decisions, how to play.
    pub policy: Option<Rc<Policy>>,
    pub note: Option<String>,
    /// Whether outcomes such as `[a: 1, b: 2]` and `[b: 2, a: 1]`, which are equal but print differently, were counted
    /// as one.
    pub joined_maps: bool,
    /// The picks of the case that `example` found.
    pub case: Option<Vec<Pick<Portable>>>,
}

/// Why a form ended without an answer.
pub enum Halt {
    Failed(Failure),
    Restart(Restart),
}

pub struct Failure {
    pub error: Error,
    /// The picks of the case that failed, so that it can be replayed. A search that ran past a limit has none.
    pub case: Option<Vec<Pick<Portable>>>,
    /// Notes that a replay of the case could not make, such as why no other option would have won.
    pub remarks: Vec<Note>,
}

impl Failure {
    pub(super) fn in_case(error: Error, form: &str, picks: &[Pick]) -> Failure {
        let case = picks.iter().map(|pick| Pick { site: pick.site, value: Portable::from(&pick.value) });
        Failure { case: Some(case.collect()), error: messages::tell_case(error, form, picks), remarks: Vec::new() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { error, case: None, remarks: Vec::new() }
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Halt {
        Halt::Failed(failure)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error.into())
    }
}

/// Makes a form's value from what any engine has found.
pub fn conclude(form: Form, solution: Solution) -> Result<Findings> {
    let Solution { outcomes: tally, value, coverage, policy, note } = solution;
    if coverage.covered.is_zero() && tally.is_empty() && value.is_none() {
        return Err(messages::all_dropped(
            if matches!(form, Form::Simulate | Form::Playtest) { "trial" } else { "case" },
            form.name(),
        ));
    } else if let Some(value) = value.or(form.is_proof().then_some(Value::True)) {
        return Ok(Findings { value, coverage, policy, note, joined_maps: false, case: None });
    } else if form == Form::Playtest {
        let value = playtest::report(tally, &coverage.covered)?;
        return Ok(Findings { value, coverage, policy, note, joined_maps: false, case: None });
    }
    let distinct = tally.len();
    let outcomes = tally.into_sorted();
    let joined_maps = outcomes.len() < distinct;
    // Dividing by the chance of all the cases that were kept makes the odds add up to 1, whatever `given` has dropped.
    let total = if form == Form::Simulate { UBig::ONE } else { outcomes.iter().map(|(_, ways)| ways).sum() };
    let share = |ways: UBig| Value::number(RBig::from_parts(ways.into(), total.clone()));
    let odds = outcomes.into_iter().map(|(outcome, ways)| Ok((outcome, share(ways)?))).collect::<Result<Map>>()?;
    Ok(Findings { value: odds.into(), coverage, policy, note, joined_maps, case: None })
}
