//! The solver: exact answers about a shuffle that has too many orders to try.
//!
//! It leaves each shuffled card unknown, and keeps only what the question can tell apart. The method is that of the
//! probabilistic languages Dice and Roulette, with dealing without replacement added. `docs/solver.md` follows one
//! question through these files, which are in four layers: `diagram`, `symbolic`, `walk` and `rules`.
//!
//! It may give up at any point, and it only ever suggests a failure: the ordinary evaluator replays that to be sure.

mod advice;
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
use self::symbolic::{Cases, Control, NONE, Sym};
use self::walk::Solver;
pub use self::walk::{Evaluator, Program, Settings, Use, run_compiled};
use crate::chance::{Attempt, Coverage, Outcomes, Solution, Task};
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
    let cases = Cases::new(Effort::new(task.steps, budget), task.form.is_proof());
    let mut solver = Solver::new(cases, program, evaluator, settings, rules::RULES);
    let stop = loop {
        match every_case(&mut solver, code, &body.captured, task.form.is_proof()) {
            Ok(solution) => return Attempt::Solved(solution.into()),
            Err(Stop::StalePlace) => solver.cases.start_again(),
            Err(stop) => break stop,
        }
    };
    debug_assert!(stop != Stop::Diverged, "a case must repeat the one before it");
    solver.effort().allow_more();
    let last = program.functions[code].body.tail().span;
    match stop {
        Stop::Fails if let Ok(picks) = witness::witness(&mut solver) => Attempt::Fails(picks, Vec::new()),
        Stop::Endless => Attempt::TooLarge(advice::endless(&solver, last)),
        _ => Attempt::TooLarge(advice::too_large(&solver, last)),
    }
}

fn every_case(solver: &mut Solver<'_>, code: usize, captured: &[Value], is_proof: bool) -> Result<Solution> {
    let captured: Vec<_> = captured.iter().cloned().map(Sym::known).collect();
    let mut outcomes = Outcomes::default();
    let mut covered = RBig::ZERO;
    let mut count = 0;
    let run = |solver: &mut Solver<'_>| {
        let outcome = solver.walk_function(&NONE, code, &captured, Vec::new())?;
        if outcome.facts().holds_function { solver.cases.fail() } else { solver.collapse(&outcome) }
    };
    solver.each_case(run, |solver, outcome| {
        count += 1;
        solver.effort().budget.report_progress(count, None);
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
