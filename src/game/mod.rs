//! Exact answers about a game that is played turn by turn: one that may go round, or in which a player decides.
//!
//! It finds the game's states and the chances between them, as the model checker Storm does, with a deck that is turned
//! up only as it is read. `docs/games-engine.md` follows one game through these files.
//!
//! As the solver does, it may give up at any point, and only ever suggests a failure.

mod addends;
mod answer;
mod choices;
mod code;
mod counters;
mod engine;
mod explore;
mod hands;
mod hidden;
mod looking;
mod losses;
mod lower;
mod messages;
mod operations;
mod prelude;
mod rewards;
mod run;
mod situations;
mod state;
mod step;
mod stop;
mod strategy;
#[cfg(test)]
mod tests;
mod witness;

use std::rc::Rc;

use self::counters::Counters;
use self::engine::Engine;
use self::explore::Game;
use self::run::Run;
use self::stop::{Effort, Result, Stop};
use crate::chance::{Attempt, Outlook, Task};
use crate::limits::Budget;
use crate::solve::{Evaluator, Program};
use crate::value::{Callable, Function};

/// A number that has set records for this many turns is the likeliest reason that a game is too large.
const STILL_GROWING: usize = 200;
/// A game with so many forks in a row, and too many states, has far too many cases.
const LONG: u32 = 60;

/// Tries to answer for the body of a form, which is a function of the script's with no parameters.
pub fn play(
    body: &Rc<Function>,
    program: Program<'_>,
    evaluator: &mut dyn Evaluator,
    task: Task,
    budget: &Budget,
) -> Attempt {
    let Callable::Script(id) = body.callable else { unreachable!("the body of a form is script code") };
    let mut engine = Engine::new(program, evaluator, task.form, Effort::new(task.steps, budget));
    let mut start = Run::new(program.functions[id].body.tail().span);
    let (code, at) = (engine.code(id), start.loop_at);
    let _ = engine.enter(&mut start, code, Some(body), Default::default(), at);
    let mut counters = Counters::default();
    loop {
        let mut game = Game::default();
        match attempt(&mut engine, &mut game, &mut counters, &start, body) {
            Ok(attempt) => return attempt,
            Err(Stop::TellsApart(split)) => {
                engine.classes.split(*split);
                engine.results.clear();
            }
            Err(Stop::CountersChanged) => {}
            Err(Stop::Refused(error)) => return Attempt::Refused(error),
            Err(Stop::TooLarge | Stop::ReadsCounters(_)) => {
                let growth = counters.fastest_growing().filter(|growth| growth.records >= STILL_GROWING);
                let (at, distance) = game.states().last().map_or((at, 0), |state| (state.at, state.distance));
                let outlook = if distance >= LONG { Outlook::Long } else { Outlook::Open };
                return Attempt::TooLarge(messages::too_many_states(at, growth), outlook);
            }
        }
        engine.effort.release(game.bytes());
        counters.forget_growth();
    }
}

fn attempt(
    engine: &mut Engine<'_>,
    game: &mut Game,
    counters: &mut Counters,
    start: &Run,
    body: &Rc<Function>,
) -> Result<Attempt> {
    game.explore(engine, counters, start)?;
    let Some(failure) = game.failure else { return answer::answer(engine, game, counters, body) };
    engine.effort.allow_more();
    let picks = witness::path_to(game, failure).and_then(|path| witness::picks_along(engine, game, body, &path));
    Ok(Attempt::Fails(picks.ok_or(Stop::TooLarge)?, Vec::new()))
}
