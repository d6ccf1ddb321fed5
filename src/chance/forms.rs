//! Runs `prove`, `odds` and `simulate`: picks the kind of walk, and draws the conclusion.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::context::{Body, ChoiceContext, ChoiceSource, Merging, Rules};
use super::messages;
use super::parallel::walk_with_threads;
use super::picks::Pick;
use super::plan::{Failure, Findings, Form, Plan};
use super::search::Search;
use super::stack::Counts;
use super::tally::Tally;
use super::trials::Trials;
use super::walk::{CaseWalk, Cases, Halt};
use crate::error::Result;
use crate::flow::Exit;
use crate::value::{Map, Portable, Value};

/// The number of cases that were kept, and their outcomes.
type Walked = Result<(u64, Tally<()>), Halt>;

pub fn run_form(body: &mut dyn Body, form: Form) -> Result<Findings, Failure> {
    let budget = body.budget().clone();
    let chance = body.chance();
    let around = chance.context.rules;
    let plan = Plan::new(form, chance)?;
    #[cfg(test)]
    if chance.oracle_errors.is_some() && plan.rules.exact_for.is_some() {
        return Ok(super::oracle::run_form(body, plan)?);
    }
    // A search inside another spends the same allowance of cases.
    let shares_limit = around.exact_for.is_some();
    let outer = chance.counts;
    chance.counts = Counts { run: if shares_limit { outer.run } else { 0 }, dropped: 0 };
    chance.widest = chance.widest.filter(|_| shares_limit);

    let is_outermost = around.repeated_by.is_none();
    let walked = match form {
        Form::Prove if is_outermost => walk_proof(plan, body),
        Form::Prove | Form::Odds => walk::<Search>(plan, body, is_outermost),
        Form::Simulate { .. } => walk::<Trials>(plan, body, is_outermost),
    };

    let chance = body.chance();
    let Counts { run, dropped } = chance.counts;
    chance.counts = Counts { run: if shares_limit { run } else { outer.run }, ..outer };
    let is_within_limit = run <= budget.limits.max_cases;
    match (walked, chance.widest) {
        (Ok((covered, tally)), _) if is_within_limit => {
            Ok(Findings { value: conclude(form, covered, tally)?, covered, dropped })
        }
        (Err(Halt::Failed(failure)), Some((count @ 1000.., site))) if is_outermost && budget.stop.is_raised() => {
            Err(messages::blame_slowness(failure.error, count, site).into())
        }
        (Err(Halt::Failed(failure)), _) if is_within_limit => Err(failure),
        // The error is made afresh, so that it does not depend on which thread came to the limit, or in which call.
        _ => Err(messages::too_many_cases(chance.widest, &budget).into()),
    }
}

/// Only the outermost form starts threads.
fn walk<C: Cases>(plan: Plan, body: &mut dyn Body, is_outermost: bool) -> Walked {
    let mut walk = CaseWalk::<C>::new(plan, body.budget().clone());
    if is_outermost { walk_with_threads(&mut walk, body) } else { walk.walk(body, None) }?;
    Ok((walk.covered, walk.tally))
}

/// A proof that comes to a large merge first tries some cases unmerged, in case it is plainly false, and then starts again.
fn walk_proof(plan: Plan, body: &mut dyn Body) -> Walked {
    const UNMERGED_CASES: usize = 2000;
    let merging = |merging: Merging| Plan { rules: Rules { merging, ..plan.rules }, ..plan };
    match walk::<Search>(merging(Merging::WhileSmall), body, true) {
        Err(Halt::MergePostponed) => body.chance().counts = Counts::default(),
        walked => return walked,
    }
    let mut unmerged = CaseWalk::<Search>::new(merging(Merging::Never), body.budget().clone());
    for _ in 0..UNMERGED_CASES {
        match unmerged.run_case(body).and_then(|()| Ok(unmerged.advance()?)) {
            Err(failed @ Halt::Failed(Failure { case: Some(_), .. })) => return Err(failed),
            Ok(()) if !unmerged.finished => {}
            _ => break,
        }
    }
    body.chance().counts = Counts::default();
    walk::<Search>(merging(Merging::Always), body, true)
}

fn conclude(form: Form, covered: u64, tally: Tally<()>) -> Result<Value> {
    match form {
        Form::Simulate { .. } if covered == 0 => return Err(messages::all_dropped("trial", form.name())),
        _ if covered == 0 => return Err(messages::all_dropped("case", form.name())),
        Form::Prove => return Ok(Value::True),
        _ => {}
    }
    let outcomes = tally.into_sorted();
    // Sharing over what was kept, rather than over everything, is what makes up for the cases that `given` dropped.
    let total = if form == Form::Odds { outcomes.iter().map(|(_, ways)| ways).sum() } else { UBig::ONE };
    let share = |ways: UBig| Value::number(RBig::from_parts(ways.into(), total.clone()));
    outcomes.into_iter().map(|(outcome, ways)| Ok((outcome, share(ways)?))).collect::<Result<Map>>().map(Value::from)
}

/// Runs one case again, with its choices made as they were. An error in it comes back with the case told.
pub fn replay(body: &mut dyn Body, form: Form, case: &[Pick<Portable>], traced: bool) -> Result<()> {
    let picks: Vec<Pick> = case.iter().map(|pick| Pick { site: pick.site, value: Value::from(&pick.value) }).collect();
    let values: Vec<Value> = picks.iter().map(|pick| pick.value.clone()).collect();
    let rules = Rules { traced, ..Plan::new(form, body.chance())?.rules };
    match ChoiceContext::new(ChoiceSource::Replay(values.into_iter()), rules).run_case(body, &Value::None) {
        Err(Exit::Failed(error)) => Err(messages::tell_case(error, form.name(), &picks)),
        Ok(_) | Err(Exit::LeaveCase) => Ok(()),
    }
}
