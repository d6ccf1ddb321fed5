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
    /// A card was read that a shortcut had taken for unread.
    StartAgain,
    /// There are too many ways for the choices of one case to go for each to be a case.
    ManyChoices,
    /// A case did not repeat the one before it, which is a fault in the solver.
    Diverged,
    TooLarge,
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
