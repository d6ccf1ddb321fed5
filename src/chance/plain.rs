//! The plain way to run a form: walk through its cases or trials, and draw the conclusion.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::context::{Body, Detour, Merging, Rules};
use super::messages;
use super::parallel::walk_with_threads;
use super::plan::{Failure, Findings, Form, Plan};
use super::search::Search;
use super::stack::Counts;
use super::tally::Tally;
use super::trials::Trials;
use super::walk::{CaseWalk, Cases, Halt};
use crate::error::Result;
use crate::value::{Map, Value};

/// The number of cases that were kept, and their outcomes.
type Walked = Result<(u64, Tally<()>), Halt>;

/// Only the outermost form may use threads.
pub(super) fn run(plan: Plan, body: &mut dyn Body, uses_threads: bool) -> Result<Findings, Halt> {
    let budget = body.budget().clone();
    let chance = body.chance();
    let around = chance.context.rules;
    // A search inside another spends the same allowance of cases.
    let shares_limit = around.exact_for.is_some();
    let outer = chance.counts;
    chance.counts = Counts { run: if shares_limit { outer.run } else { 0 }, dropped: 0 };
    chance.widest = chance.widest.filter(|_| shares_limit);

    let is_outermost = around.repeated_by.is_none();
    let walked = match plan.form {
        Form::Prove if is_outermost => walk_proof(plan, body, uses_threads),
        Form::Prove | Form::Odds => walk::<Search>(plan, body, uses_threads),
        Form::Simulate { .. } => walk::<Trials>(plan, body, uses_threads),
    };

    let chance = body.chance();
    let Counts { run, dropped } = chance.counts;
    chance.counts = Counts { run: if shares_limit { run } else { outer.run }, ..outer };
    let is_within_limit = run <= budget.limits.max_cases;
    match (walked, chance.widest) {
        (Ok((covered, tally)), _) if is_within_limit => Ok(conclude(plan.form, tally, covered.into(), dropped.into())?),
        (Err(Halt::Failed(failure)), Some((count @ 1000.., site))) if is_outermost && budget.stop.is_raised() => {
            Err(messages::blame_slowness(failure.error, count, site).into())
        }
        (Err(halt), _) if is_within_limit => Err(halt),
        // The error is made afresh, so that it does not depend on which thread came to the limit, or in which call.
        _ => Err(messages::too_many_cases(chance.widest, &budget).into()),
    }
}

fn walk<C: Cases>(plan: Plan, body: &mut dyn Body, uses_threads: bool) -> Walked {
    let mut walk = CaseWalk::<C>::new(plan, body.budget().clone());
    if uses_threads { walk_with_threads(&mut walk, body) } else { walk.walk(body, None) }?;
    Ok((walk.covered, walk.tally))
}

/// A proof that comes to a large merge first tries some cases unmerged, in case it is plainly false, and then starts again.
fn walk_proof(plan: Plan, body: &mut dyn Body, uses_threads: bool) -> Walked {
    const UNMERGED_CASES: usize = 2000;
    let with = |rules: Rules| Plan { rules, ..plan };
    match walk::<Search>(with(Rules { merging: Merging::WhileSmall, ..plan.rules }), body, uses_threads) {
        Err(Halt::Detour(Detour::MergePostponed)) => body.chance().counts = Counts::default(),
        walked => return walked,
    }
    let unmerged = with(Rules { merging: Merging::Never, too_broad: None, ..plan.rules });
    let mut unmerged = CaseWalk::<Search>::new(unmerged, body.budget().clone());
    for _ in 0..UNMERGED_CASES {
        match unmerged.run_case(body).and_then(|()| Ok(unmerged.advance()?)) {
            Err(failed @ Halt::Failed(Failure { case: Some(_), .. })) => return Err(failed),
            Ok(()) if !unmerged.finished => {}
            _ => break,
        }
    }
    body.chance().counts = Counts::default();
    walk::<Search>(plan, body, uses_threads)
}

pub(super) fn conclude(form: Form, tally: Tally<()>, covered: UBig, dropped: UBig) -> Result<Findings> {
    let kept_any = !covered.is_zero() || !tally.is_empty();
    match form {
        Form::Simulate { .. } if !kept_any => return Err(messages::all_dropped("trial", form.name())),
        _ if !kept_any => return Err(messages::all_dropped("case", form.name())),
        Form::Prove => return Ok(Findings { value: Value::True, covered, dropped, joined_maps: false }),
        _ => {}
    }
    let distinct = tally.len();
    let outcomes = tally.into_sorted();
    let joined_maps = outcomes.len() < distinct;
    // Sharing over what was kept, rather than over everything, is what makes up for the cases that `given` dropped.
    let total = if form == Form::Odds { outcomes.iter().map(|(_, ways)| ways).sum() } else { UBig::ONE };
    let share = |ways: UBig| Value::number(RBig::from_parts(ways.into(), total.clone()));
    let odds = outcomes.into_iter().map(|(outcome, ways)| Ok((outcome, share(ways)?))).collect::<Result<Map>>()?;
    Ok(Findings { value: odds.into(), covered, dropped, joined_maps })
}
