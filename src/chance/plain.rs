//! The plain way to run a form: walk through its cases or trials, and draw the conclusion.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::attempt::Solution;
use super::context::{Body, Merging, Rules};
use super::form::{Coverage, Form};
use super::messages;
use super::parallel::Scheduler;
use super::plan::{Failure, Findings, Plan};
use super::policy::Player;
use super::search::Search;
use super::stack::Counts;
use super::tally::Outcomes;
use super::trials::Trials;
use super::walk::{CaseWalk, Cases, Halt};
use crate::error::{Code, Result};
use crate::flow::Restart;
use crate::value::{Map, Value};

/// The number of cases that were kept, and their outcomes.
type Walked = Result<(u64, Outcomes), Halt>;

/// Only the outermost form may use threads.
pub(super) fn run(plan: Plan, player: Player, body: &mut dyn Body, uses_threads: bool) -> Result<Solution, Halt> {
    let around = body.chance().context.rules;
    let is_outermost = around.repeated_by.is_none();
    // A search inside another spends the same allowance of cases.
    let spent = around.exact_for.map(|_| body.chance().counts.run);
    let (walked, Counts { run, dropped }) = body.counted_apart(|body| {
        body.chance().counts.run = spent.unwrap_or(0).max(plan.cases_forgone);
        match plan.form {
            Form::Simulate => walk::<Trials>(plan, player, body, uses_threads),
            form if form.is_proof() && is_outermost => walk_proof(plan, body, uses_threads),
            _ => walk::<Search>(plan, player, body, uses_threads),
        }
    });
    if spent.is_some() {
        body.chance().counts.run = run;
    }
    let (covered, outcomes) = walked?;
    let coverage = Coverage { covered: covered.into(), dropped: dropped.into(), ..Coverage::default() };
    Ok(Solution { outcomes, coverage, ..Solution::default() })
}

fn walk<C: Cases>(plan: Plan, player: Player, body: &mut dyn Body, uses_threads: bool) -> Walked {
    let budget = body.budget().clone();
    let is_outermost = body.chance().repeated_by().is_none();
    let mut walk = CaseWalk::<C>::new(plan, player, budget.clone());
    let scheduler = uses_threads.then(|| Scheduler::new(body));
    let first_case = walk.run_case(body);
    // Only the first case is sure to run on this thread, and the error must be the same with any number of them.
    let widest = body.chance().widest;
    let walked = first_case.and_then(|()| match scheduler {
        Some(scheduler) => scheduler.walk_on(&mut walk, body),
        None => walk.advance().map_err(Halt::from).and_then(|()| walk.walk(body, None)),
    });
    match (walked, widest) {
        _ if body.chance().counts.run > budget.limits.max_cases => {
            Err(messages::blame_width(messages::too_many_cases(&budget), widest).into())
        }
        (Err(Halt::Failed(Failure { error, case: None, .. })), widest) if is_outermost && error.code == Code::Limit => {
            Err(messages::blame_width(error, widest.filter(|&(count, _)| count >= 1000)).into())
        }
        (walked, _) => walked.map(|()| (walk.covered, walk.tally)),
    }
}

/// A proof that comes to a large merge first tries some cases unmerged, in case it is plainly false, and then starts again.
fn walk_proof(plan: Plan, body: &mut dyn Body, uses_threads: bool) -> Walked {
    const UNMERGED_CASES: usize = 2000;
    let fresh = body.chance().counts;
    let with = |rules: Rules| Plan { rules, ..plan };
    match walk::<Search>(
        with(Rules { merging: Merging::WhileSmall, ..plan.rules }),
        Player::Unknown,
        body,
        uses_threads,
    ) {
        Err(Halt::Restart(Restart::MergePostponed)) => body.chance().counts = fresh,
        walked => return walked,
    }
    let unmerged = with(Rules { merging: Merging::Never, too_broad: None, ..plan.rules });
    let mut unmerged = CaseWalk::<Search>::new(unmerged, Player::Unknown, body.budget().clone());
    for _ in 0..UNMERGED_CASES {
        match unmerged.run_case(body).and_then(|()| Ok(unmerged.advance()?)) {
            Err(failed @ Halt::Failed(Failure { case: Some(_), .. })) => return Err(failed),
            Ok(()) if !unmerged.finished => {}
            _ => break,
        }
    }
    body.chance().counts = fresh;
    walk::<Search>(plan, Player::Unknown, body, uses_threads)
}

pub(super) fn conclude(form: Form, solution: Solution) -> Result<Findings> {
    let Solution { outcomes: tally, value, coverage, policy, note } = solution;
    if coverage.covered.is_zero() && tally.is_empty() && value.is_none() {
        return Err(messages::all_dropped(if form == Form::Simulate { "trial" } else { "case" }, form.name()));
    } else if let Some(value) = value.or(form.is_proof().then_some(Value::True)) {
        return Ok(Findings { value, coverage, policy, note, joined_maps: false });
    }
    let distinct = tally.len();
    let outcomes = tally.into_sorted();
    let joined_maps = outcomes.len() < distinct;
    // Sharing over what was kept, rather than over everything, is what makes up for the cases that `given` dropped.
    let total = if form == Form::Simulate { UBig::ONE } else { outcomes.iter().map(|(_, ways)| ways).sum() };
    let share = |ways: UBig| Value::number(RBig::from_parts(ways.into(), total.clone()));
    let odds = outcomes.into_iter().map(|(outcome, ways)| Ok((outcome, share(ways)?))).collect::<Result<Map>>()?;
    Ok(Findings { value: odds.into(), coverage, policy, note, joined_maps })
}
