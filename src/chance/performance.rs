//! Single runs of a body: at random, as a check that must not take long, or again from a record of the picks.

use std::ops::{ControlFlow, Range};

use super::attempt::Engine;
use super::choices::Likeness;
use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::dice::Random;
use super::form::Form;
use super::messages;
use super::picks::Pick;
use super::plan::{Failure, Plan};
use super::policy::Player;
use super::walk::Halt;
use crate::error::{Code, Result};
use crate::flow::{Exit, Flow, Restart, unboxed};
use crate::value::{Portable, Value};

/// Runs a step once at random, within the form that is running.
pub fn perform(step: &mut dyn Body, seed: u64) -> Flow<Value> {
    let rules = step.chance().context.rules;
    recorded(step, rules, Player::Unknown, seed).0
}

/// Runs a step once more, with its choices made as they were.
pub fn perform_again(step: &mut dyn Body, picks: &[Pick]) -> Flow<Value> {
    let rules = step.chance().context.rules;
    Ok(rerun(step, rules, picks)?)
}

fn recorded(body: &mut dyn Body, rules: Rules, player: Player, seed: u64) -> (Flow<Value>, Vec<Pick>) {
    let mut context = ChoiceContext::new(ChoiceSource::Recorded(Vec::new()), rules);
    context.dice = Random::new(seed);
    context.player = player;
    let result = context.run_case(body, &Value::None);
    let ChoiceSource::Recorded(picks) = context.source else { unreachable!("a context keeps its source") };
    (result, picks)
}

/// Runs a body with a context's dice seeded from each seed in turn, for as long as `ended` asks. Another engine's work would
/// not be counted, so an inner form that needs one fails as too large.
pub(super) fn from_seeds(
    body: &mut dyn Body,
    context: &mut Box<ChoiceContext>,
    deck: &Value,
    mut seeds: Range<u64>,
    mut ended: impl FnMut(u64, Result<Value, Exit>, &ChoiceContext) -> ControlFlow<()>,
) {
    let engine = body.chance().engine.replace(Engine::Plain);
    let _ = body.counted_apart(|body| {
        seeds.try_for_each(|seed| {
            context.dice = Random::new(seed);
            ended(seed, unboxed(context.run_case(body, deck)), context)
        })
    });
    body.chance().engine = engine;
}

/// Does some work that fails as too large once it has made so many calls.
pub(super) fn within_calls<T>(body: &mut dyn Body, calls: usize, work: impl FnOnce(&mut dyn Body) -> T) -> T {
    let around = body.chance().calls_left.replace(calls);
    let was_inspecting = body.budget().stop.set_inspecting(true);
    let result = work(body);
    body.budget().stop.set_inspecting(was_inspecting);
    body.chance().calls_left = around;
    result
}

fn go_on_if(wanted: bool) -> ControlFlow<()> {
    if wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

/// Performs a form's body until one performance fails, and tells `ended` of each outcome, or of `None` where there is
/// none. If `ended` says so, it goes on past a false claim. Gives whether it made no choice at all, in which case once is
/// enough.
pub fn rehearse(body: &mut dyn Body, performances: u64, mut ended: impl FnMut(Option<&Value>) -> bool) -> bool {
    let rules = Rules { repeated_by: Some("simulate"), ..Rules::default() };
    let mut made_no_choice = false;
    let mut context = ChoiceContext::new(ChoiceSource::Trial, rules);
    context.player = Player::AtRandom;
    from_seeds(body, &mut context, &Value::None, 0..performances, |_, result, context| {
        let may_lose = ended(result.as_ref().ok());
        made_no_choice = context.choices_made == 0 && result.is_ok();
        let has_failed = matches!(result, Err(Exit::Failed(error)) if !may_lose || error.code != Code::Disproved);
        go_on_if(context.choices_made > 0 && !has_failed)
    });
    made_no_choice
}

/// The outcomes of some random performances that `given` keeps, which are the same each time, or the first failure among
/// them. They stop early after so many calls.
pub(super) fn spot_check(
    body: &mut dyn Body,
    plan: Plan,
    player: Player,
    (performances, calls): (u64, usize),
) -> Result<Vec<Value>, Halt> {
    let mut decides = false;
    let mut outcomes = Vec::new();
    let mut failed_seed = None;
    let mut context = ChoiceContext::new(ChoiceSource::Trial, plan.rules);
    context.player = player.clone();
    let ended = |seed: u64, result: Result<Value, Exit>, _: &ChoiceContext| {
        match result {
            Ok(outcome) => outcomes.push(outcome),
            Err(Exit::Failed(error)) => {
                failed_seed = (!error.code.is_stop()).then_some(seed);
                return ControlFlow::Break(());
            }
            Err(Exit::Dropped) => {}
            Err(exit) => {
                decides = matches!(exit, Exit::Restart(Restart::Decision));
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    };
    within_calls(body, calls, |body| from_seeds(body, &mut context, &Value::None, 0..performances, ended));
    body.budget().poll()?;
    if decides {
        return Err(Halt::Restart(Restart::Decision));
    }
    let picks = failed_seed.map(|seed| recorded(body, plan.rules, player, seed).1);
    picks.and_then(|picks| confirm(body, plan, &picks)).map_or(Ok(outcomes), |failure| Err(failure.into()))
}

/// One performance for someone to watch. Gives whether it came to its end, and no `given` dropped it.
pub fn sample(body: &mut dyn Body, form: Form, player: Player, seed: u64, traced: bool) -> Result<bool> {
    let rules = Rules { repeated_by: Some(form.name()), traced, ..Rules::default() };
    let mut context = ChoiceContext::new(ChoiceSource::Trial, rules);
    context.dice = Random::new(seed);
    context.player = player;
    match unboxed(context.run_case(body, &Value::None)) {
        Err(Exit::Failed(error)) => Err(error),
        result => Ok(result.is_ok()),
    }
}

/// The picks of a real performance in which each is like the next of these. It ends where they do.
pub fn like(body: &mut dyn Body, likenesses: Vec<Likeness>) -> Option<Vec<Pick>> {
    let count = likenesses.len();
    let rules = body.chance().context.rules;
    let mut context = ChoiceContext::new(ChoiceSource::Like(likenesses.into_iter(), Vec::new()), rules);
    let _ = context.run_case(body, &Value::None);
    let ChoiceSource::Like(_, picks) = context.source else { unreachable!("a context keeps its source") };
    (picks.len() == count).then_some(picks)
}

/// The failure that these picks lead to, if they do.
pub(super) fn confirm(body: &mut dyn Body, plan: Plan, picks: &[Pick]) -> Option<Failure> {
    match rerun(body, plan.rules, picks) {
        Ok(outcome) => outcome.footprint().holds_function().then(|| messages::function_as_outcome().into()),
        Err(Exit::Failed(error)) if error.code.is_stop() => Some(error.into()),
        Err(Exit::Failed(error)) => Some(Failure::in_case(error, plan.form, picks)),
        Err(_) => None,
    }
}

/// Runs one case again, with its choices made as they were. An error in it comes back with the case told.
pub fn replay(body: &mut dyn Body, form: Form, case: &[Pick<Portable>], traced: bool) -> Result<()> {
    let picks: Vec<Pick> = case.iter().map(|pick| Pick { site: pick.site, value: Value::from(&pick.value) }).collect();
    let rules = Rules { traced, ..Plan::new(form, 0, body.chance())?.rules };
    match rerun(body, rules, &picks) {
        Err(Exit::Failed(error)) => Err(messages::tell_case(error, form.name(), &picks)),
        _ => Ok(()),
    }
}

fn rerun(body: &mut dyn Body, rules: Rules, picks: &[Pick]) -> Result<Value, Exit> {
    let values: Vec<Value> = picks.iter().map(|pick| pick.value.clone()).collect();
    unboxed(ChoiceContext::new(ChoiceSource::Replay(values.into_iter()), rules).run_case(body, &Value::None))
}
