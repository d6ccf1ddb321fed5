//! The engine against oracles, on generated games.

mod counters;
mod decisions;
mod loops;
mod opponents;
mod summaries;
mod tail_calls;

use crate::chance::Engine;
use crate::generated::{Grammar, intended};
use crate::{Error, Session, Value};

fn eval(session: &mut Session, program: &str) -> Result<Value, Error> {
    session.eval(&intended(program))
}

fn engine(grammar: &Grammar) -> Session {
    let mut session = grammar.session(1, 50_000_000);
    session.inner.chance.engine = Some(Engine::Game);
    session
}
