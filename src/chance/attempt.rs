//! What the solver is asked, and what it can come back with.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::picks::Pick;
use crate::error::Error;
use crate::value::Value;

/// Which engine answers `prove` and `odds`. Only tests have a reason to say.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Either,
    Plain,
    #[cfg(any(test, feature = "cli"))]
    Solver,
    /// The solver, as if only shuffles and draws had rules.
    #[cfg(test)]
    SolverWithoutRules,
}

impl Engine {
    pub fn is_solver(self) -> bool {
        !matches!(self, Engine::Either | Engine::Plain)
    }
}

#[derive(Clone, Copy)]
pub struct Task {
    pub is_proof: bool,
    /// The most work to do.
    pub steps: u64,
    pub engine: Engine,
}

pub enum Attempt {
    Solved(Solution),
    /// The picks of a performance that should fail.
    Fails(Vec<Pick>),
    TooLarge(Error),
    /// It gave up on a case that seems to have no end.
    Endless(Error),
}

pub struct Solution {
    /// Each outcome with its chance, before `given` is made up for. A proof has none.
    pub outcomes: Vec<(Value, RBig)>,
    /// For a proof, the orders that it covered and dropped.
    pub covered: UBig,
    pub dropped: UBig,
}
