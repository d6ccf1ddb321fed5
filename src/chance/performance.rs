//! Single runs of a body: at random with a record of the picks, or again from such a record.

use super::attempt::Engine;
use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::dice::Random;
use super::messages;
use super::picks::Pick;
use super::plan::{Failure, Form, Plan};
use crate::error::{Code, Result};
use crate::flow::{Exit, Flow};
use crate::value::{Portable, Value};

/// Runs a step once at random, within the form that is running.
pub fn perform(step: &mut dyn Body, seed: u64) -> Flow<Value> {
    let rules = step.chance().context.rules;
    recorded(step, rules, seed).0
}

/// Performs a form's body from fixed seeds, until one performance fails, and tells `ended` of each outcome, or of `None`
/// where there is none. Gives whether it made no choice at all, in which case once is enough.
pub fn rehearse(body: &mut dyn Body, performances: u64, mut ended: impl FnMut(Option<&Value>)) -> bool {
    let rules = Rules { repeated_by: Some("simulate"), ..Rules::default() };
    let mut context = ChoiceContext::new(ChoiceSource::Trial, rules);
    let chance = body.chance();
    let counts = chance.counts;
    // The solver's work would not be counted, so an inner form that needs it ends the rehearsal.
    let engine = std::mem::replace(&mut chance.engine, Engine::Plain);
    let mut made_no_choice = false;
    for seed in 0..performances {
        context.dice = Random::new(seed);
        let result = context.run_case(body, &Value::None);
        ended(result.as_ref().ok());
        made_no_choice = context.choices_made == 0 && result.is_ok();
        if context.choices_made == 0 || matches!(result, Err(Exit::Failed(_))) {
            break;
        }
    }
    body.chance().engine = engine;
    body.chance().counts = counts;
    made_no_choice
}

fn recorded(body: &mut dyn Body, rules: Rules, seed: u64) -> (Flow<Value>, Vec<Pick>) {
    let mut context = ChoiceContext::new(ChoiceSource::Recorded(Vec::new()), rules);
    context.dice = Random::new(seed);
    let result = context.run_case(body, &Value::None);
    let ChoiceSource::Recorded(picks) = context.source else { unreachable!("a context keeps its source") };
    (result, picks)
}

/// The most results of any shuffle in a few performances, or `u64::MAX` if one has too many. A search meets its choices'
/// first results first, which may be the narrow ones, as a cut of no cards is for a riffle.
pub(super) fn widest_shuffle(body: &mut dyn Body, plan: Plan) -> u64 {
    let counts = body.chance().counts;
    let mut context = ChoiceContext::new(ChoiceSource::Scout(0), plan.rules);
    for _ in 0..4 {
        // A failure here is the search's to find, in its own order.
        let _ = context.run_case(body, &Value::None);
        body.chance().detour = None;
    }
    body.chance().counts = counts;
    if let ChoiceSource::Scout(widest) = context.source { widest } else { 0 }
}

/// Looks for a failure among some random performances, which are the same each time. If there is none, gives how many
/// it tried.
pub(super) fn seek_disproof(body: &mut dyn Body, plan: Plan) -> Result<u64, Failure> {
    const PERFORMANCES: u64 = 5000;
    const MOST_WORK: u64 = 2_000_000;
    let counts = std::mem::take(&mut body.chance().counts);
    let mut choices = 0;
    let mut tried = Ok(0);
    for seed in 0..PERFORMANCES {
        let (result, picks) = recorded(body, plan.rules, seed);
        choices += picks.len() as u64;
        tried = match result {
            Err(Exit::Failed(error)) if matches!(error.code, Code::Limit | Code::Interrupted) => break,
            Err(Exit::Failed(error)) => Err(Failure::in_case(error, plan.form, &picks)),
            _ => Ok(seed + 1),
        };
        if tried.is_err() || choices + body.chance().counts.run > MOST_WORK {
            break;
        }
    }
    body.chance().counts = counts;
    body.budget().poll()?;
    tried
}

/// The failure that these picks lead to, if they do.
pub(super) fn confirm(body: &mut dyn Body, plan: Plan, picks: &[Pick]) -> Option<Failure> {
    match rerun(body, plan.rules, picks) {
        Ok(outcome) => outcome.footprint().holds_function().then(|| messages::function_as_outcome().into()),
        Err(Exit::Failed(error)) if matches!(error.code, Code::Limit | Code::Interrupted) => Some(error.into()),
        Err(Exit::Failed(error)) => Some(Failure::in_case(error, plan.form, picks)),
        Err(Exit::LeaveCase) => None,
    }
}

/// Runs one case again, with its choices made as they were. An error in it comes back with the case told.
pub fn replay(body: &mut dyn Body, form: Form, case: &[Pick<Portable>], traced: bool) -> Result<()> {
    let picks: Vec<Pick> = case.iter().map(|pick| Pick { site: pick.site, value: Value::from(&pick.value) }).collect();
    let rules = Rules { traced, ..Plan::new(form, body.chance())?.rules };
    match rerun(body, rules, &picks) {
        Err(Exit::Failed(error)) => Err(messages::tell_case(error, form.name(), &picks)),
        Ok(_) | Err(Exit::LeaveCase) => Ok(()),
    }
}

fn rerun(body: &mut dyn Body, rules: Rules, picks: &[Pick]) -> Flow<Value> {
    let values: Vec<Value> = picks.iter().map(|pick| pick.value.clone()).collect();
    ChoiceContext::new(ChoiceSource::Replay(values.into_iter()), rules).run_case(body, &Value::None)
}
