//! The solver: exact answers about a shuffle that has too many orders to try.
//!
//! It works by *symbolic execution*: it runs the program with the shuffled cards left unknown, so that each value is a
//! function of those cards. Such a function is held as a decision diagram, and its probabilities are found by counting
//! the deals that lead to each result. This is the method of the probabilistic languages Dice (Holtzen, Van den Broeck
//! and Millstein, 2020) and Roulette (Moy and others, 2025). Their random variables are independent, and cards are not,
//! so the counting here is for dealing without replacement.
//!
//! `docs/solver.md` follows one question through the code. There are four layers, and each defines its terms in its
//! `mod.rs`. Read them in this order: `diagram`, `symbolic`, `walk`, `rules`.
//!
//! The solver may give up at any point. It never reports an error in the program by itself: it suggests a deal that
//! fails, and the ordinary evaluator replays that deal to be sure.

mod diagram;
mod effort;
mod rules;
mod symbolic;
#[cfg(test)]
mod tests;
mod walk;
mod witness;

use dashu_ratio::RBig;

use self::effort::{Result, SolverEffort, SolverStop};
use self::symbolic::{ChoiceMode, Control, NONE, Sym, SymbolicState};
use self::walk::Solver;
pub use self::walk::{Evaluator, OperationCall, ProgramView, Settings, run_compiled};
use crate::chance::{Attempt, Coverage, Form, Outcomes, Solution, Task};
use crate::error::Code;
use crate::limits::Budget;
use crate::value::{Callable, Function, FunctionId, Value};

/// Tries to answer for the body of a form, which is a function of the script's with no parameters.
pub fn solve(
    body: &Function,
    program: ProgramView<'_>,
    evaluator: &mut dyn Evaluator,
    task: Task,
    settings: Settings,
    budget: &Budget,
) -> Attempt {
    let Callable::Script(code) = body.callable else { unreachable!("the body of a form is script code") };
    let mut choice_mode = ChoiceMode::ByCounts;
    let mut cases_finished = 0;
    // The last of the modes that only compare to have run out of steps, and not come to anything that it cannot do.
    let mut suited = None;
    let (stop, mut solver) = loop {
        // Leaving choices unknown is a gamble, so it gets only some of the steps.
        let steps = match choice_mode {
            _ if choice_mode.only_compares() => task.steps / 3,
            ChoiceMode::LeftUnknown => task.steps / 2,
            _ => task.steps,
        };
        let state = SymbolicState::new(SolverEffort::new(steps, budget), task.form.is_proof(), choice_mode);
        let mut solver = Solver::new(state, program, evaluator, settings, rules::RULES);
        let stop = loop {
            match every_case(&mut solver, code, &body.captured, task.form, &mut cases_finished) {
                Ok(solution) if solution.coverage.dropped.is_zero() || !solver.state.has_forgotten_an_order => {
                    return Attempt::Solved(solution.into());
                }
                // With an order forgotten, a failure may be in no real case, and so may all the cases that `given` kept.
                _ if solver.state.has_forgotten_an_order && !solver.effort().has_run_out() => {
                    solver.state.start_again()
                }
                Ok(_) => break SolverStop::TooLarge,
                Err(SolverStop::StartAgain) => solver.state.start_again(),
                Err(stop) => break stop,
            }
        };
        if choice_mode.only_compares() && solver.effort().has_run_out() {
            suited = Some(choice_mode);
        }
        choice_mode = match (stop, choice_mode) {
            // These modes come first since, unless the program only compares its choices, they give up at once.
            (SolverStop::TooLarge, ChoiceMode::ByCounts) if solver.state.has_chosen => ChoiceMode::ByLabels,
            (SolverStop::TooLarge, ChoiceMode::ByLabels) if solver.state.may_suit_names => ChoiceMode::ByLaterNames,
            (SolverStop::TooLarge, ChoiceMode::ByLaterNames) if suited != Some(choice_mode) => ChoiceMode::ByNames,
            (SolverStop::TooLarge, ChoiceMode::ByCounts | ChoiceMode::ByLabels) => ChoiceMode::WhileFew,
            (SolverStop::TooLarge | SolverStop::Fails, _) if choice_mode.has_names() => ChoiceMode::WhileFew,
            // A diagram of the values themselves is larger than one of their labels.
            (SolverStop::ManyChoices, _) if suited != Some(ChoiceMode::ByLabels) => ChoiceMode::LeftUnknown,
            // One diagram for all the choices may be too large where a diagram for each is not. That is worth trying
            // only if there is a shuffle: the plain search is quicker at choices alone.
            (SolverStop::TooLarge, ChoiceMode::LeftUnknown) if solver.state.has_shuffled => ChoiceMode::ByCases,
            _ => break (stop, solver),
        };
    };
    debug_assert!(stop != SolverStop::Diverged, "a case must repeat the one before it");
    if stop == SolverStop::Fails {
        solver.effort().allow_more();
        if let Ok(picks) = witness::witness(&mut solver) {
            return Attempt::Fails(picks, Vec::new());
        }
    }
    let at = solver.blamed.unwrap_or(program.functions[code].body.tail().span);
    let error = Code::Limit.error("there are too many possibilities to work this out exactly");
    let error = solver.effort().with_what_ran_out(error.label(at, "they grow too many here"));
    // With no shuffle and no choice left unknown, a first case that never ends is a merge of ever more decks.
    let is_unsuited = choice_mode == ChoiceMode::WhileFew && !solver.state.has_shuffled && cases_finished == 0;
    // The other engines would have to list each result of an interleaving.
    let has_a_way = suited.is_some() || (solver.state.has_interleaved() && cases_finished > 0);
    match (has_a_way, is_unsuited) {
        (true, _) => Attempt::Promising(error),
        (_, true) => Attempt::Unsuited(error),
        _ => Attempt::TooLarge(error),
    }
}

/// Runs the body once for each case, and adds up the outcomes.
fn every_case(
    solver: &mut Solver<'_>,
    code: FunctionId,
    captured: &[Value],
    form: Form,
    finished: &mut u64,
) -> Result<Solution> {
    let captured: Vec<_> = captured.iter().cloned().map(Sym::known).collect();
    let mut outcomes = Outcomes::default();
    let mut covered = RBig::ZERO;
    let run = |solver: &mut Solver<'_>| {
        let outcome = solver.walk_function(&NONE, code, &captured, Vec::new())?;
        // To find an example is to disprove that no case gets this far.
        let fails = form == Form::Example || outcome.facts().holds_function;
        if fails { solver.state.fail() } else { solver.collapse(&outcome) }
    };
    solver.each_case(run, |solver, outcome| {
        *finished += 1;
        if form.is_proof() {
            solver.state.orders().map(|orders| covered += orders)
        } else {
            solver.state.weigh(&outcome, &mut outcomes)
        }
    })?;
    let whole = |count: &RBig| count.ceil().into_parts().1;
    let coverage = Coverage { covered: whole(&covered), dropped: whole(solver.state.dropped()), ..Coverage::default() };
    Ok(Solution { outcomes, coverage, ..Solution::default() })
}
