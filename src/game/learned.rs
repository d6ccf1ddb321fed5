//! What exploration has learned of the program's expressions and calls. It is kept when exploration starts again.
//! `summaries.rs` and `tail_calls.rs` do the learning.

use std::rc::Rc;

use foldhash::HashMap;

use super::bytecode::Bytecode;
use crate::chance::Trail;
use crate::core::markov::ChanceId;
use crate::value::{Same, Value};

/// What an expression can give, once the values that it reads are known.
pub struct Summary {
    /// Each result, with its chance, and the picks of one way to it.
    pub results: Vec<(Value, ChanceId, Trail)>,
}

/// The summaries of one expression.
pub struct Summaries {
    /// The expression, as a function of its own.
    pub code: Rc<Bytecode>,
    /// By the values that it reads. It is `None` if no two ways had the same result, so that a summary would save nothing.
    pub known: HashMap<Vec<Same>, Option<Rc<Summary>>>,
    /// The steps that may still be spent. Once there are none, no more summaries are ever made. So the same values are always
    /// treated in the same way, which `witness.rs` needs in order to find a run again.
    pub credit: i64,
}

impl Summaries {
    /// A cost is earned as a number below 0.
    pub fn earn(&mut self, steps: i64) {
        if self.credit > 0 {
            self.credit += steps;
            if self.credit <= 0 {
                self.known.retain(|_, summary| summary.is_some());
            }
        }
    }
}

/// The results that a table has rows for. They are not known until the game gives them, so as with the classes of cards, each
/// new one makes exploration start again.
pub struct ResultsSeen {
    pub rows: Vec<Same>,
    pub stage: Stage,
}

/// Outside `Collecting`, a table is made only for a caller that needs a truth.
#[derive(PartialEq, Eq)]
pub enum Stage {
    Unneeded,
    Collecting,
    TooMany,
}

impl Default for ResultsSeen {
    fn default() -> ResultsSeen {
        ResultsSeen { rows: vec![Same(Value::True), Same(Value::False)], stage: Stage::Unneeded }
    }
}
