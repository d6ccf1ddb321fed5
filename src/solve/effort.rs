//! Why the solver stops short, and the allowance that it works within.

use crate::error::Error;
use crate::limits::effort::{self, Exhausted};

pub type Effort = effort::Effort<Stop>;

/// What any part of the solver gives.
pub type Result<T, E = Stop> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// No order of the cards comes this way. The innermost condition that was assumed catches this.
    Impossible,
    /// `given` has left nothing of this case.
    Dropped,
    /// Code that was run on cards in no particular order would fail, choose, split or drop a case.
    OrderMatters,
    /// The stages of a pipeline are better run case by case.
    Unmerged,
    /// Every order that agrees with what the case has learnt raises an error.
    Fails,
    /// A card was read where it lay before a shuffle that took it for unread.
    StalePlace,
    /// A case did not repeat the one before it, which is a fault in the solver.
    Diverged,
    TooLarge,
    /// One case goes on shuffling or choosing, as a redraw that may never end does.
    Endless,
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Stop {
        Stop::TooLarge
    }
}

/// The only errors that the solver's own work can raise are those of the limits.
impl From<Error> for Stop {
    fn from(_: Error) -> Stop {
        Stop::TooLarge
    }
}
