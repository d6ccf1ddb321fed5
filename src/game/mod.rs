//! Exact answers about a game that is played turn by turn: one that may go round, or in which a player decides.
//!
//! The engine is a probabilistic model checker. It runs the script's bytecode to find every *state* that the game can
//! be in, and the chances between them. That graph is a Markov decision process, which `core/markov/` solves.
//! `docs/games-engine.md` defines the terms, names the methods, and follows one game through these files.
//!
//! | Layer | Files |
//! |---|---|
//! | The program as data | `bytecode.rs`, `lower.rs`, `liveness.rs`, `prelude.trick` |
//! | Cards and counts that have not been looked at | `hidden.rs`, `evaluate.rs`, `operations.rs`, `choices.rs`, `hands.rs`, `sorted_hands.rs` |
//! | Running from one state to the next | `interpreter.rs`, `run.rs`, `step.rs`, `calls.rs`, `tail_calls.rs`, `summaries.rs`, `learned.rs`, `sides.rs`, `seats.rs` |
//! | Finding all the states | `explore.rs`, `encoding.rs`, `keys.rs`, `growth.rs`, `guesses.rs` |
//! | What a state can leave out | `counters.rs`, `leads.rs`, `shown_totals.rs`, `collected.rs`, `collecting.rs`, `spent_cards.rs` |
//! | Solving | `answer.rs`, `rewards.rs`, `beliefs.rs`, `best_play.rs`, `chain.rs`, `counts.rs`, `strategy.rs`, `worth.rs` |
//! | Solving a game with decisions, by one player or several | `players/` |
//! | Showing what went wrong | `witness.rs`, `disproof.rs`, `too_large.rs`, `messages.rs` |
//!
//! The engine may give up at any point. When it finds a case that fails, it only reports the choices that lead there:
//! the ordinary evaluator replays them, and makes the error.

mod answer;
mod beliefs;
mod best_play;
mod bytecode;
mod calls;
mod chain;
mod choices;
mod collected;
mod collecting;
mod counters;
mod counts;
mod disproof;
mod encoding;
mod evaluate;
mod explore;
mod growth;
mod guesses;
mod hands;
mod hidden;
mod interpreter;
mod keys;
mod leads;
mod learned;
mod liveness;
mod lower;
mod messages;
mod operations;
mod players;
mod rewards;
mod run;
mod seats;
mod shown_totals;
mod sides;
mod sorted_hands;
mod spent_cards;
mod step;
mod strategy;
mod summaries;
mod tail_calls;
#[cfg(test)]
mod tests;
mod too_large;
mod witness;
mod worth;

use std::rc::Rc;

use self::counters::Counters;
use self::explore::StateGraph;
use self::interpreter::{Interpreter, Interruption, Result};
use self::run::Run;
use self::shown_totals::ShownTotals;
pub use self::worth::worth_from_outcomes;
use crate::chance::{Attempt, Solution, Task};
use crate::limits::Budget;
use crate::solve::{Evaluator, ProgramView};
use crate::value::{Callable, Function};

/// Tries to answer for the body of a form, which is a function of the script's with no parameters.
///
/// It starts by assuming that no card needs telling from another and that no number is a counter. Each time that the
/// program shows an assumption to be wrong, it corrects that one and explores afresh.
pub fn play(
    body: &Rc<Function>,
    program: ProgramView<'_>,
    evaluator: &mut dyn Evaluator,
    task: Task,
    budget: &Budget,
) -> Attempt {
    let Callable::Script(id) = body.callable else { unreachable!("the body of a form is script code") };
    let mut interpreter = Interpreter::new(program, evaluator, task, budget);
    let mut start = Run::new(program.functions[id].body.tail().span);
    start.push_frame(interpreter.bytecode(id), Some(body), [], Default::default());
    let mut counters = Counters::default();
    loop {
        let mut graph = StateGraph::default();
        match attempt(&mut interpreter, &mut graph, &mut counters, &start, body) {
            Ok(Attempt::TooLarge(error)) => return Attempt::TooLarge(interpreter.effort.with_what_ran_out(error)),
            Ok(attempt) => return attempt,
            Err(Interruption::Refine(refinement)) => interpreter.refine(*refinement),
            Err(Interruption::GuessesChanged) => {}
            // Which calls change sides may depend on the results that are known.
            Err(Interruption::ResultsChanged) => interpreter.is_negated_at.clear(),
            Err(Interruption::Refused(error)) => return Attempt::Refused(error),
            Err(_) => return too_large::explain(&mut interpreter, &graph, &start),
        }
        interpreter.effort.release(graph.bytes());
    }
}

fn attempt(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    counters: &mut Counters,
    start: &Run,
    body: &Rc<Function>,
) -> Result<Attempt> {
    graph.explore(interpreter, counters, start)?;
    let Some(failure) = graph.failure else { return answer_with_enough_shown(interpreter, graph, counters, body) };
    interpreter.effort.allow_more();
    let picks = witness::path_to(graph, failure).and_then(|path| witness::picks_along(interpreter, graph, body, &path));
    Ok(Attempt::Fails(picks.ok_or(Interruption::TooLarge)?, Vec::new()))
}

/// An answer with [masked totals](shown_totals) stands only if the player always knows the state. It comes with no policy, since that
/// would go by masked observations, and a performance makes real ones.
fn answer_with_enough_shown(
    interpreter: &mut Interpreter<'_>,
    graph: &mut StateGraph,
    counters: &mut Counters,
    body: &Rc<Function>,
) -> Result<Attempt> {
    let is_masked = !counters.mask.is_empty();
    graph.allows_no_doubt = is_masked;
    match answer::answer(interpreter, graph, counters, body) {
        Ok(Attempt::Solved(solution)) if is_masked && solution.value.is_some() => {
            return Ok(Attempt::Solved(Solution { policy: None, ..*solution }.into()));
        }
        Ok(Attempt::Solved(_)) if is_masked => {}
        _ if is_masked && graph.has_doubt => {}
        answer => return answer,
    }
    // The counters were accepted on the grounds that they would be masked, so they must all be tried again.
    (interpreter.shown_totals, *counters) = (ShownTotals::Needed, Counters::default());
    Err(Interruption::GuessesChanged)
}
