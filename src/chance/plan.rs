//! What a form is asked, and what it can come back with.

use std::rc::Rc;

use super::context::{Chance, ChoiceSource, Rules};
use super::form::{Coverage, Form};
use super::messages;
use super::picks::Pick;
use super::policy::Policy;
use crate::error::{Error, Note, Result};
use crate::value::{Portable, Value};

pub struct Findings {
    /// `true` for a proof, and otherwise the map of outcomes.
    pub value: Value,
    pub coverage: Coverage,
    /// If it has decisions, how to play.
    pub policy: Option<Rc<Policy>>,
    pub note: Option<String>,
    /// Whether some outcome stands for maps that differ in the order of their entries.
    pub joined_maps: bool,
}

pub struct Failure {
    pub error: Error,
    /// The case that failed, if one of an exact search did. A search that ran past a limit has none.
    pub case: Option<Vec<Pick<Portable>>>,
    /// What is to be said after the case, which no replay of it could show.
    pub remarks: Vec<Note>,
}

impl Failure {
    pub(super) fn in_case(error: Error, form: Form, picks: &[Pick]) -> Failure {
        let case = picks.iter().map(|pick| Pick { site: pick.site, value: Portable::from(&pick.value) });
        Failure {
            case: Some(case.collect()),
            error: messages::tell_case(error, form.name(), picks),
            remarks: Vec::new(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { error, case: None, remarks: Vec::new() }
    }
}

/// All that a thread needs, apart from the body, to walk a form's cases.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub form: Form,
    pub rules: Rules,
    /// For `simulate`, how many trials there are, and the seed of the first.
    pub trials: u64,
    pub seed: u64,
    /// How much of the limit on cases a search does without, when it is only a look at the first few.
    pub cases_forgone: u64,
}

impl Plan {
    /// Refuses a `simulate` where nothing may be random.
    pub fn new(form: Form, trials: u64, chance: &mut Chance) -> Result<Plan> {
        let around = &mut *chance.context;
        let name = Some(form.name());
        let rules = Rules { repeated_by: name, exact_for: name, ..Rules::default() };
        match &around.source {
            _ if form != Form::Simulate => Ok(Plan { form, rules, trials, seed: 0, cases_forgone: 0 }),
            ChoiceSource::Performance | ChoiceSource::Trial if around.rules.exact_for.is_none() => {
                around.choices_made += 1;
                Ok(Plan {
                    form,
                    rules: Rules { exact_for: None, ..rules },
                    trials,
                    seed: around.dice.next_seed(),
                    cases_forgone: 0,
                })
            }
            ChoiceSource::Refused(operation) => Err(messages::choice_refused("simulate", operation)),
            _ => Err(messages::estimate_inside(around.rules.exact_for.unwrap_or("odds"))),
        }
    }
}
