//! The engine against oracles, on generated games.

mod announcements;
mod collected;
mod counters;
mod decisions;
mod loops;
mod opponents;
mod spent_cards;
mod summaries;
mod tail_calls;

use crate::chance::Engine;
use crate::generated::{Grammar, compare_many, intended, programs};
use crate::{Error, Session, Value};

fn eval(session: &mut Session, program: &str) -> Result<Value, Error> {
    session.eval(&intended(program))
}

fn engine(grammar: &Grammar) -> Session {
    engine_within(grammar, 50_000_000)
}

/// The engine for games alone, with a limit on cases. A low one makes it take a small game for a very large one.
fn engine_within(grammar: &Grammar, max_cases: u64) -> Session {
    let mut session = grammar.session(1, max_cases);
    session.inner.chance.engine = Some(Engine::Game);
    session
}

/// The engine must answer every program of a grammar as the oracle does, and they must include odds, proofs and errors.
fn assert_agrees_with_the_oracle(grammar: &Grammar) {
    let count = programs(400);
    let judges = || (grammar.oracle(3000), engine(grammar));
    let [odds, proofs, errors, gave_up, _] = compare_many(count, |dice| grammar.fill("program", 2, dice), judges);
    assert!(odds > count / 2 && proofs > 0 && errors > count / 20 && gave_up == 0);
}
