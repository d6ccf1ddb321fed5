//! The solver: exact answers about a shuffle that has too many orders to try.
//!
//! It leaves each shuffled card unknown, and keeps only what the question can tell apart. The method is that of the
//! probabilistic languages Dice and Roulette, with dealing without replacement added. `docs/solver.md` follows one
//! question through these files.
//!
//! It may give up at any point, and it only ever suggests a failure: the ordinary evaluator replays that to be sure.

mod advice;
mod calls;
mod case;
mod dealing;
mod diagrams;
mod draws;
mod effort;
mod lists;
mod loops;
mod moves;
mod operators;
mod partition;
mod pending;
mod places;
mod reshuffles;
mod riffles;
mod rules;
mod searches;
mod solver;
mod sym;
mod term;
#[cfg(test)]
mod tests;
mod totals;
mod unknowns;
mod walk;
mod weigh;
mod witness;

use dashu_ratio::RBig;

use self::effort::{Effort, Step, Stop};
use self::solver::Solver;
pub use self::solver::{Evaluator, Program};
use self::sym::Sym;
use crate::chance::{Attempt, Solution, Task};
use crate::limits::Budget;
use crate::value::{Callable, Distinct, Function, Value};

/// Tries to answer for the body of a form, which is a function of the script's with no parameters.
pub fn solve(
    body: &Function,
    program: Program<'_>,
    evaluator: &mut dyn Evaluator,
    task: Task,
    budget: &Budget,
) -> Attempt {
    let Callable::Script(code) = body.callable else { unreachable!("the body of a form is script code") };
    let mut solver = Solver::new(program, evaluator, task, Effort::new(task.steps, budget));
    let start = solver.case.clone();
    let stop = loop {
        solver.case = start.clone();
        solver.dropped = RBig::ZERO;
        match solver.solve(code, &body.captured) {
            Ok(solution) => return Attempt::Solved(solution),
            Err(Stop::StalePlace) => {}
            Err(stop) => break stop,
        }
    };
    solver.effort.allow_more();
    let last = program.functions[code].body.tail().span;
    match stop {
        Stop::Fails if let Ok(picks) = solver.witness() => Attempt::Fails(picks),
        Stop::Endless => Attempt::Endless(solver.endless(last)),
        _ => Attempt::TooLarge(solver.too_large(last)),
    }
}

impl Solver<'_> {
    fn solve(&mut self, code: usize, captured: &[Value]) -> Step<Solution> {
        let captured: Vec<_> = captured.iter().cloned().map(Sym::known).collect();
        let mut outcomes = Distinct::default();
        let mut covered = RBig::ZERO;
        let mut cases = 0;
        let run = |solver: &mut Self| {
            let outcome = solver.walk_function(&sym::NONE, code, &captured, Vec::new())?;
            if outcome.facts().holds_function { solver.fail() } else { solver.collapse(&outcome) }
        };
        self.each_case(run, |solver, outcome| {
            cases += 1;
            solver.effort.budget.report_progress(cases, None);
            if solver.task.is_proof {
                covered += solver.orders_where(&solver.case.learnt.clone())?;
                return Ok(());
            }
            for (value, chance) in solver.weigh(&outcome)? {
                let bytes = value.footprint().bytes + 128;
                let known = outcomes.len();
                *outcomes.entry(value, || RBig::ZERO).1 += chance * &solver.case.chance;
                solver.effort.hold(if outcomes.len() > known { bytes } else { 0 })?;
            }
            Ok(())
        })?;
        let whole = |count: &RBig| count.ceil().into_parts().1;
        Ok(Solution {
            outcomes: outcomes.into_entries().collect(),
            covered: whole(&covered),
            dropped: whole(&self.dropped),
        })
    }

    /// The chance of each value of an outcome, within what the case has learnt. It takes no case for each value.
    fn weigh(&mut self, outcome: &Sym) -> Step<Vec<(Value, RBig)>> {
        let outcome = self.diagram(outcome)?;
        let blank = self.diagrams.blank();
        let kept = self.diagrams.select(&self.case.learnt, &outcome, &blank)?;
        let mut only = |value: &Value| {
            let leaf = self.diagrams.leaf(value.clone())?;
            let is_leaf = self.diagrams.is(&kept, &leaf)?;
            self.diagrams.select(&is_leaf, &leaf, &blank)
        };
        // The highest of many cards tells every rank apart, but each of its values only those below, at and above it.
        // Where that is so, the values are far cheaper to weigh one by one.
        let values = kept.leaves();
        let parts = match values.get(values.len() / 2).filter(|_| values.len() <= 128) {
            Some(middle) if 2 * only(middle)?.children().len() < kept.children().len() => {
                values.into_iter().map(only).collect::<Step<_>>()?
            }
            _ => vec![kept.clone()],
        };
        let chances = parts.iter().map(|part| self.weigher.weigh(part, &self.case.places));
        Ok(chances.collect::<Step<Vec<_>>>()?.concat())
    }
}
