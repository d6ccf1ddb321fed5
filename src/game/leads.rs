//! A running score that one player gains and the other loses, as in `[Ann: lead, Bob: -lead]`.
//!
//! The scores of named players are read from the states that end the game, so usually no part of them can be a counter. But if
//! only one player thinks, and the other's score is always the rest of one total, that player is no different from the player
//! of `decide`. The lead can then be paid to them bit by bit, and left out of the state.

use super::hidden::{Classes, Count, Hidden};
use crate::ops::operators;
use crate::value::Value;
use crate::value::number::Arithmetic;

/// A map of two scores, one of which adds some counters, and the other takes the same ones away.
pub struct Lead {
    /// The player whose score adds them.
    pub gainer: Value,
    /// The scores without the one counter of a state that ends in them. A key makes that counter the whole of the first score,
    /// so this has 0 there, and then the total of the two.
    pub rest: Value,
}

impl Lead {
    pub fn of(outcome: &Value, classes: &Classes) -> Option<Lead> {
        let Value::Map(scores) = outcome else { return None };
        let count = |score: &Value| {
            let is_count = matches!(Hidden::of(score), Some(Hidden::Count { style, .. }) if style.step == 1);
            is_count.then(|| classes.split_count(score))
        };
        let counts: Vec<Count> = scores.entries().values().map(count).collect::<Option<_>>()?;
        let [first, second] = &counts[..] else { return None };
        if first.counters != second.counters || first.style.is_negated == second.style.is_negated {
            return None;
        }
        let total = operators::arithmetic(Arithmetic::Add, &first.offset, &second.offset).ok()?;
        let gainer = scores.entries().keys().nth(first.style.is_negated.into())?.clone();
        Some(Lead { gainer, rest: outcome.with_parts(vec![Value::Int(0), total])? })
    }
}
