//! What a form is asked, and what it can come back with.

use dashu_int::UBig;

use super::context::{Chance, ChoiceSource, Rules};
use super::messages;
use super::picks::Pick;
use crate::error::{Error, Result};
use crate::value::{Portable, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Prove,
    Odds,
    Simulate { trials: u64 },
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Form::Prove => "prove",
            Form::Odds => "odds",
            Form::Simulate { .. } => "simulate",
        }
    }
}

pub struct Findings {
    /// `true` for a proof, and otherwise the map of outcomes.
    pub value: Value,
    pub covered: UBig,
    pub dropped: UBig,
    /// Whether some outcome stands for maps that differ in the order of their entries.
    pub joined_maps: bool,
}

pub struct Failure {
    pub error: Error,
    /// The case that failed, if one of an exact search did. A search that ran past a limit has none.
    pub case: Option<Vec<Pick<Portable>>>,
}

impl Failure {
    pub(super) fn in_case(error: Error, form: Form, picks: &[Pick]) -> Failure {
        let case = picks.iter().map(|pick| Pick { site: pick.site, value: Portable::from(&pick.value) });
        Failure { case: Some(case.collect()), error: messages::tell_case(error, form.name(), picks) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { error, case: None }
    }
}

/// All that a thread needs, apart from the body, to walk a form's cases.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub form: Form,
    pub rules: Rules,
    /// The seed of the first trial.
    pub seed: u64,
}

impl Plan {
    /// Refuses a `simulate` where nothing may be random.
    pub fn new(form: Form, chance: &mut Chance) -> Result<Plan> {
        let around = &mut *chance.context;
        let name = Some(form.name());
        let rules = Rules { repeated_by: name, exact_for: name, ..Rules::default() };
        match (form, &around.source) {
            (Form::Prove | Form::Odds, _) => Ok(Plan { form, rules, seed: 0 }),
            (_, ChoiceSource::Performance | ChoiceSource::Trial) if around.rules.exact_for.is_none() => {
                around.choices_made += 1;
                Ok(Plan { form, rules: Rules { exact_for: None, ..rules }, seed: around.dice.next_seed() })
            }
            (_, ChoiceSource::Refused(operation)) => Err(messages::choice_refused("simulate", operation)),
            _ => Err(messages::estimate_inside(around.rules.exact_for.unwrap_or("odds"))),
        }
    }
}
