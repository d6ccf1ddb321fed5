//! The engine against oracles, on generated games.

mod decisions;
mod loops;

use crate::Session;
use crate::chance::Engine;
use crate::generated::Grammar;

fn engine(grammar: &Grammar) -> Session {
    let mut session = grammar.session(1, 50_000_000);
    session.inner.chance.engine = Some(Engine::Game);
    session
}
