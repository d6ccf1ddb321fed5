//! The solver: exact answers about a shuffle that has too many orders to try.
//!
//! It leaves each shuffled card unknown, and keeps only what the question can tell apart. The method is that of the
//! probabilistic languages Dice and Roulette, with dealing without replacement added. `docs/solver.md` follows one
//! question through these files, which are in four layers: `diagram`, `symbolic`, `walk` and `rules`.
//!
//! It may give up at any point, and it only ever suggests a failure: the ordinary evaluator replays that to be sure.

mod diagram;
mod effort;
mod rules;
mod symbolic;
#[cfg(test)]
mod tests;
mod walk;
mod witness;

use dashu_ratio::RBig;

use self::effort::{Effort, Result, Stop};
use self::symbolic::{Cases, Choosing, Control, NONE, Sym};
use self::walk::Solver;
pub use self::walk::{Evaluator, Program, Settings, Use, run_compiled};
use crate::chance::{Attempt, Coverage, Outcomes, Outlook, Solution, Task};
use crate::error::Code;
use crate::limits::Budget;
use crate::value::{Callable, Function, Value};

/// Tries to answer for the body of a form, which is a function of the script's with no parameters.
pub fn solve(
    body: &Function,
    program: Program<'_>,
    evaluator: &mut dyn Evaluator,
    task: Task,
    settings: Settings,
    budget: &Budget,
) -> Attempt {
    let Callable::Script(code) = body.callable else { unreachable!("the body of a form is script code") };
    let mut choosing = Choosing::WhileFew;
    let mut finished = 0;
    let (stop, mut solver) = loop {
        let steps = if choosing == Choosing::LeftUnknown { task.steps / 2 } else { task.steps };
        let cases = Cases::new(Effort::new(steps, budget), task.form.is_proof(), choosing);
        let mut solver = Solver::new(cases, program, evaluator, settings, rules::RULES);
        let stop = loop {
            match every_case(&mut solver, code, &body.captured, task.form.is_proof(), &mut finished) {
                Ok(solution) => return Attempt::Solved(solution.into()),
                Err(Stop::StartAgain) => solver.cases.start_again(),
                Err(stop) => break stop,
            }
        };
        choosing = match (stop, choosing) {
            (Stop::ManyChoices, _) => Choosing::LeftUnknown,
            // One diagram may be too large where its cases are not. With no shuffle, the plain search is quicker at those.
            (Stop::TooLarge, Choosing::LeftUnknown) if solver.cases.has_shuffled() => Choosing::ByCases,
            _ => break (stop, solver),
        };
    };
    debug_assert!(stop != Stop::Diverged, "a case must repeat the one before it");
    solver.effort().allow_more();
    if stop == Stop::Fails
        && let Ok(picks) = witness::witness(&mut solver)
    {
        return Attempt::Fails(picks, Vec::new());
    }
    let at = solver.blamed().unwrap_or(program.functions[code].body.tail().span);
    let error = Code::Limit.error("there are too many possibilities to work this out exactly");
    let outlook = if solver.cases.has_shuffled() || choosing != Choosing::WhileFew || finished > 0 {
        Outlook::Open
    } else {
        Outlook::Unsuited
    };
    Attempt::TooLarge(error.label(at, "they grow too many here"), outlook)
}

/// Counts the cases that it finishes.
fn every_case(
    solver: &mut Solver<'_>,
    code: usize,
    captured: &[Value],
    is_proof: bool,
    count: &mut u64,
) -> Result<Solution> {
    let captured: Vec<_> = captured.iter().cloned().map(Sym::known).collect();
    let mut outcomes = Outcomes::default();
    let mut covered = RBig::ZERO;
    *count = 0;
    let run = |solver: &mut Solver<'_>| {
        let outcome = solver.walk_function(&NONE, code, &captured, Vec::new())?;
        if outcome.facts().holds_function { solver.cases.fail() } else { solver.collapse(&outcome) }
    };
    solver.each_case(run, |solver, outcome| {
        *count += 1;
        solver.effort().budget.report_progress(*count, None);
        if is_proof {
            solver.cases.orders().map(|orders| covered += orders)
        } else {
            solver.cases.weigh(&outcome, &mut outcomes)
        }
    })?;
    let whole = |count: &RBig| count.ceil().into_parts().1;
    let coverage = Coverage { covered: whole(&covered), dropped: whole(solver.cases.dropped()), ..Coverage::default() };
    Ok(Solution { outcomes, coverage, ..Solution::default() })
}
