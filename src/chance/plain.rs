//! The plain way to run a form: go through its cases one by one, or for `simulate`, through its trials.

use super::answer::{Failure, Halt, Solution};
use super::context::{Body, Merging, Rules, SearchBudget};
use super::form::{Coverage, Form};
use super::messages;
use super::parallel::Scheduler;
use super::plan::Plan;
use super::policy::Player;
use super::search::EveryCase;
use super::stack::Counts;
use super::tally::Outcomes;
use super::trials::Trials;
use super::walk::{CaseWalk, Runs};
use crate::error::Code;
use crate::flow::Restart;

/// The number of cases that were kept, and their outcomes.
type Walked = Result<(u64, Outcomes), Halt>;

/// Answers a form by running each of its cases, or each of its trials. `uses_threads` may be true only for the
/// outermost form.
pub fn search(plan: Plan, player: Player, body: &mut dyn Body, uses_threads: bool) -> Result<Solution, Halt> {
    let around = body.chance().context.rules;
    let is_outermost = around.repeated_by.is_none();
    // The cases of a search inside another count against the outer one's limit.
    let spent = around.exact_for.map(|_| body.chance().counts.run);
    let (walked, Counts { run, dropped }) = body.counted_apart(|body| {
        body.chance().counts.run = spent.unwrap_or(0).max(plan.cases_forgone);
        match plan.form {
            Form::Simulate => walk::<Trials>(plan, player, body, uses_threads),
            Form::Example if let Some(budget) = plan.rules.search_budget => walk_depth_first(plan, budget, body),
            form if form.is_proof() && is_outermost => walk_proof(plan, body, uses_threads),
            _ => walk::<EveryCase>(plan, player, body, uses_threads),
        }
    });
    if spent.is_some() {
        body.chance().counts.run = run;
    }
    let (covered, outcomes) = walked?;
    let coverage = Coverage { covered: covered.into(), dropped: dropped.into(), ..Coverage::default() };
    Ok(Solution { outcomes, coverage, ..Solution::default() })
}

fn walk<C: Runs>(plan: Plan, player: Player, body: &mut dyn Body, uses_threads: bool) -> Walked {
    let budget = body.budget().clone();
    let is_outermost = body.chance().repeated_by().is_none();
    let mut walk = CaseWalk::<C>::new(plan, player, budget.clone());
    let scheduler = uses_threads.then(|| Scheduler::new(body));
    let first_case = walk.run_case(body);
    // A search that is too large blames its widest choice. That is taken from the first case, which is the only one that is
    // sure to run on this thread, so that the error is the same with any number of threads.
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

/// The search for an example, which is *backtracking*: it needs only one case, and a false `given` cuts off all that would
/// have followed. So the breadth of a case says little of its size, and it gives way only when it has run its share of the
/// budget. It does not merge, since a merge runs all the cases of its rounds before any goes on.
fn walk_depth_first(plan: Plan, budget: SearchBudget, body: &mut dyn Body) -> Walked {
    const SHARE: u64 = 16;
    let search_budget = Some(SearchBudget { repeats: 0, ..budget });
    let plan = Plan { rules: Rules { merging: Merging::Never, search_budget, ..plan.rules }, ..plan };
    let mut walk = CaseWalk::<EveryCase>::new(plan, Player::Unknown, body.budget().clone());
    for done in 0..budget.cases {
        walk.run_case(body)?;
        let may_fit = walk.cases.0.stack.breadth() <= budget.cases;
        walk.advance()?;
        if walk.finished {
            return Ok((0, Outcomes::default()));
        } else if !may_fit && done > budget.cases / SHARE {
            break;
        } else if done % 4096 == 4095 {
            body.budget().report_progress(done, Some(if may_fit { budget.cases } else { budget.cases / SHARE }));
        }
    }
    Err(Halt::Restart(Restart::GiveWay { cases: Restart::VERY_MANY }))
}

/// A merge runs every case of its rounds before the first case of what follows them, which is a long wait if the claim is
/// plainly false. So a proof that comes to a large merge first tries some cases without merging, and then starts again.
fn walk_proof(plan: Plan, body: &mut dyn Body, uses_threads: bool) -> Walked {
    const UNMERGED_CASES: usize = 2000;
    let fresh = body.chance().counts;
    let with = |rules: Rules| Plan { rules, ..plan };
    match walk::<EveryCase>(
        with(Rules { merging: Merging::WhileSmall, ..plan.rules }),
        Player::Unknown,
        body,
        uses_threads,
    ) {
        Err(Halt::Restart(Restart::MergePostponed)) => body.chance().counts = fresh,
        walked => return walked,
    }
    let unmerged = with(Rules { merging: Merging::Never, search_budget: None, ..plan.rules });
    let mut unmerged = CaseWalk::<EveryCase>::new(unmerged, Player::Unknown, body.budget().clone());
    for _ in 0..UNMERGED_CASES {
        match unmerged.run_case(body).and_then(|()| Ok(unmerged.advance()?)) {
            Err(failed @ Halt::Failed(Failure { case: Some(_), .. })) => return Err(failed),
            Ok(()) if !unmerged.finished => {}
            _ => break,
        }
    }
    body.chance().counts = fresh;
    walk::<EveryCase>(plan, Player::Unknown, body, uses_threads)
}
