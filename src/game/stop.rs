//! Why the exploration of a game stops short.

use super::hidden::Split;
use crate::error::Error;
use crate::limits::effort::{self, Exhausted};

pub type Result<T, E = Stop> = std::result::Result<T, E>;
pub type Effort = effort::Effort<Stop>;

/// After any of the first three, it starts again.
pub enum Stop {
    /// The program tells some cards of one class apart.
    TellsApart(Box<Split>),
    /// It reads these counters, which are bits, and so they are no counters.
    ReadsCounters(u16),
    /// A number has been found to be a counter, or to be none.
    CountersChanged,
    Refused(Error),
    TooLarge,
}

impl From<Exhausted> for Stop {
    fn from(_: Exhausted) -> Stop {
        Stop::TooLarge
    }
}

/// The only errors that the engine's own work can raise are those of the limits.
impl From<Error> for Stop {
    fn from(_: Error) -> Stop {
        Stop::TooLarge
    }
}
