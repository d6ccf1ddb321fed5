//! Single runs of a body: at random, as a check that must not take long, or again from a record of its picks.

use super::answer::{Engine, Failure, Halt};
use super::choices::Likeness;
use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::dice::Random;
use super::form::{Form, Precision};
use super::imagination::{Imagination, World};
use super::messages;
use super::near_miss::NearMiss;
use super::picks::Pick;
use super::plan::Plan;
use super::policy::Player;
use crate::error::{Code, Result};
use crate::flow::{Exit, Flow, Restart, unboxed};
use crate::limits::{MAX_CHOICES, stack};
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

/// Plays a game once as a bot imagines it. Also gives the luck that its past has used.
pub fn imagine(game: &mut dyn Body, imagination: Imagination) -> (Flow<Value>, World) {
    let rules = Rules { repeated_by: Some("bot"), ..Rules::default() };
    let mut context = ChoiceContext::new(ChoiceSource::Imagined(Box::new(imagination)), rules);
    let result = context.run_case(game, &Value::None);
    let ChoiceSource::Imagined(imagination) = context.source else { unreachable!("a context keeps its source") };
    (result, imagination.into_world())
}

/// What came of [`perform_with_luck`].
pub struct Tried {
    pub result: Result<Value, Exit>,
    /// The luck that it used, and the results that its choices had.
    pub world: World,
    pub picks: Vec<Pick>,
    pub calls: usize,
    pub near_miss: NearMiss,
}

/// Performs a form's body with some luck that is given. The seed is for any more that it needs.
pub fn perform_with_luck(body: &mut dyn Body, plan: Plan, world: World, seed: u64, most_calls: usize) -> Tried {
    let mut imagination = Imagination::new(world, seed, false);
    imagination.picks = Some(Vec::new());
    let mut context = ChoiceContext::new(ChoiceSource::Imagined(Box::new(imagination)), plan.rules);
    context.near_miss = Some(NearMiss::default());
    let (result, calls) =
        with_plain_search(body, |body| with_call_limit(body, most_calls, |body| context.run_case(body, &Value::None)));
    let ChoiceSource::Imagined(mut imagination) = context.source else { unreachable!("a context keeps its source") };
    let (picks, near_miss) = (imagination.picks.take().unwrap_or_default(), context.near_miss.unwrap_or_default());
    Tried { result: unboxed(result), world: imagination.into_world(), picks, calls, near_miss }
}

/// Does some work in which inner forms get only the plain search. The work of the other engines is not counted in calls, so
/// a check could otherwise take long. An inner form that needs one of them fails as too large.
pub(super) fn with_plain_search<T>(body: &mut dyn Body, work: impl FnOnce(&mut dyn Body) -> T) -> T {
    let engine = body.chance().engine.replace(Engine::Plain);
    let (result, _) = body.counted_apart(|body| work(body));
    body.chance().engine = engine;
    result
}

/// Does some work that fails as too large once it has made so many calls. Also gives how many it made.
pub(super) fn with_call_limit<T>(
    body: &mut dyn Body,
    calls: usize,
    work: impl FnOnce(&mut dyn Body) -> T,
) -> (T, usize) {
    let around = body.chance().calls_left.replace(calls);
    // The evaluator counts calls only while this flag is set, so that ordinary calls do not pay for it.
    let was_inspecting = body.budget().stop.set_inspecting(true);
    let result = work(body);
    body.budget().stop.set_inspecting(was_inspecting);
    let left = std::mem::replace(&mut body.chance().calls_left, around);
    (result, calls - left.unwrap_or(0))
}

/// Performs a form's body up to so many times, for the checks in `inspect/` to watch. Any decisions are made at random.
///
/// After each performance, `ended` gets its outcome, or `None` if it had none. A failure ends the rehearsal, except that
/// `ended` can return `true` to let it go on after a false claim, which in a game may be just a loss.
///
/// Gives whether the body made no choice at all. In that case it is performed only once.
pub fn rehearse(body: &mut dyn Body, performances: u64, mut ended: impl FnMut(Option<&Value>) -> bool) -> bool {
    let rules = Rules { repeated_by: Some("simulate"), ..Rules::default() };
    let mut context = ChoiceContext::new(ChoiceSource::Trial, rules);
    context.player = Player::AtRandom;
    with_plain_search(body, |body| {
        for seed in 0..performances {
            context.dice = Random::new(seed);
            let result = unboxed(context.run_case(body, &Value::None));
            let may_lose = ended(result.as_ref().ok());
            if context.choices_made == 0 {
                return result.is_ok();
            } else if matches!(result, Err(Exit::Failed(error)) if !may_lose || error.code != Code::Disproved) {
                break;
            }
        }
        false
    })
}

/// How many random performances to make.
#[derive(Clone, Copy)]
pub struct Samples {
    pub performances: u64,
    /// No more are started once they have made this many calls in all. One alone may make as many, or [`LONG_ENOUGH`].
    pub calls: usize,
}

/// Enough calls for a performance of a game with no end to pass the limit on choices.
const LONG_ENOUGH: usize = 20 * MAX_CHOICES;

#[derive(Default)]
pub struct Performed {
    /// Of the performances that `given` kept.
    pub outcomes: Vec<Value>,
    /// Whether a performance came to a limit, and so has no outcome here.
    pub is_cut_short: bool,
    /// Whether one made more choices than a case may have, which only the engine for games can get round.
    pub has_too_many_choices: bool,
    /// How many were made, and the calls that they took in all.
    pub count: usize,
    pub calls: usize,
}

/// Makes some random performances, which are the same each time, and gives their outcomes or the first failure.
pub fn spot_check(body: &mut dyn Body, plan: Plan, player: Player, samples: Samples) -> Result<Performed, Halt> {
    let mut performed = Performed::default();
    let mut context = ChoiceContext::new(ChoiceSource::Trial, plan.rules);
    context.player = player.clone();
    let refusals = stack::host_refusals();
    let early_exit = with_plain_search(body, |body| {
        let most_calls = samples.calls.max(LONG_ENOUGH);
        for seed in 0..samples.performances {
            context.dice = Random::new(seed);
            let (result, calls) = with_call_limit(body, most_calls, |body| context.run_case(body, &Value::None));
            performed.count += 1;
            performed.calls += calls;
            performed.has_too_many_choices |= context.choices_made > MAX_CHOICES;
            match unboxed(result) {
                Ok(_) if plan.form == Form::Example => return Some((seed, Exit::Failed(messages::example_found()))),
                Ok(outcome) => performed.outcomes.push(outcome),
                Err(Exit::Dropped) => {}
                Err(exit) => return Some((seed, exit)),
            }
            if performed.calls >= samples.calls {
                break;
            }
        }
        None
    });
    body.budget().poll()?;
    match early_exit {
        None => Ok(performed),
        Some((_, Exit::Restart(Restart::Decision))) => Err(Halt::Restart(Restart::Decision)),
        // A long game may be too deep for a browser to perform. That is no fault of the game, which an engine may still solve.
        Some((seed, Exit::Failed(error))) if !error.code.is_stop() && stack::host_refusals() == refusals => {
            // The performance is made again to record its picks, and those are replayed to get an error that lists
            // them. A replay does not ask the player, so if the error was that the player had no answer to a decision,
            // the replay will not raise it. The first error is used then.
            let (_, picks) = recorded(body, plan.rules, player, seed);
            Err(confirm(body, plan, &picks).unwrap_or(error.into()).into())
        }
        Some(_) => Ok(Performed { is_cut_short: true, ..performed }),
    }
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

/// Finds the picks of a real performance that fits a description of each choice, such as "a red card" and then "an
/// ace". The engine for games needs this, since it may know a failing case only that roughly. Gives `None` if some
/// choice has no result that fits.
pub fn like(body: &mut dyn Body, likenesses: Vec<Likeness>) -> Option<Vec<Pick>> {
    let count = likenesses.len();
    let rules = body.chance().context.rules;
    let mut context = ChoiceContext::new(ChoiceSource::Like(likenesses.into_iter(), Vec::new()), rules);
    let _ = context.run_case(body, &Value::None);
    let ChoiceSource::Like(_, picks) = context.source else { unreachable!("a context keeps its source") };
    (picks.len() == count).then_some(picks)
}

/// The failure that these picks lead to, if they do.
pub fn confirm(body: &mut dyn Body, plan: Plan, picks: &[Pick]) -> Option<Failure> {
    match rerun(body, plan.rules, picks) {
        Ok(outcome) if outcome.footprint().holds_function() => Some(messages::function_as_outcome().into()),
        Ok(_) => (plan.form == Form::Example).then(|| Failure::in_case(messages::example_found(), plan.name(), picks)),
        Err(Exit::Failed(error)) if error.code.is_stop() => Some(error.into()),
        Err(Exit::Failed(error)) => Some(Failure::in_case(error, plan.name(), picks)),
        Err(_) => None,
    }
}

/// Runs one case again, with its choices made as they were. An error in it comes back with notes that list the picks.
pub fn replay(body: &mut dyn Body, form: Form, case: &[Pick<Portable>], traced: bool) -> Result<()> {
    let picks = picks_of(case);
    let rules = Rules { traced, ..Plan::new(form, Precision::default(), body.chance())?.rules };
    match rerun(body, rules, &picks) {
        Err(Exit::Failed(error)) => Err(messages::tell_case(error, form.name(), &picks)),
        _ => Ok(()),
    }
}

/// The outcome of a case, if it has one.
pub fn outcome_of(body: &mut dyn Body, plan: Plan, case: &[Pick<Portable>]) -> Option<Value> {
    body.counted_apart(|body| rerun(body, plan.rules, &picks_of(case))).0.ok()
}

fn picks_of(case: &[Pick<Portable>]) -> Vec<Pick> {
    case.iter().map(|pick| Pick { site: pick.site, value: Value::from(&pick.value) }).collect()
}

fn rerun(body: &mut dyn Body, rules: Rules, picks: &[Pick]) -> Result<Value, Exit> {
    let values: Vec<Value> = picks.iter().map(|pick| pick.value.clone()).collect();
    unboxed(ChoiceContext::new(ChoiceSource::Replay(values.into_iter()), rules).run_case(body, &Value::None))
}
