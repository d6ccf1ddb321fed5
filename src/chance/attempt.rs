//! What an engine other than the plain search is asked, and what it can come back with.

use dashu_int::UBig;

use super::picks::Pick;
use super::tally::Outcomes;
use crate::error::Error;

/// Which engine answers `prove` and `odds`. Only tests have a reason to say.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Any,
    Plain,
    #[cfg_attr(not(any(test, feature = "cli")), expect(dead_code, reason = "only the command can ask for it"))]
    Solver,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub is_proof: bool,
    /// The most work to do.
    pub steps: u64,
}

pub enum Attempt {
    Solved(Box<Solution>),
    /// The picks of a performance that should fail.
    Fails(Vec<Pick>),
    TooLarge(Error),
    /// It gave up on a case that seems to have no end.
    Endless(Error),
}

pub struct Solution {
    /// Each outcome with its chance, before `given` is made up for. A proof has none.
    pub outcomes: Outcomes,
    /// For a proof, the orders that it covered and dropped.
    pub covered: UBig,
    pub dropped: UBig,
}
