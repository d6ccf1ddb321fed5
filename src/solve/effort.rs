//! Why the solver stops short, and the allowance that it works within.

use std::cell::Cell;

use crate::error::Error;
use crate::limits::Budget;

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
    /// The stop flag is raised.
    Interrupted,
}

/// The work and memory that one attempt may use. Both are counted, not measured, so an attempt ends at the same point
/// on every machine.
pub struct Effort {
    pub budget: Budget,
    steps_left: Cell<u64>,
    bytes: Cell<u64>,
}

impl Effort {
    pub fn new(steps: u64, budget: &Budget) -> Effort {
        Effort { budget: budget.clone(), steps_left: Cell::new(steps), bytes: Cell::new(0) }
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left.get()
    }

    pub fn spend(&self, steps: usize) -> Result<()> {
        self.poll()?;
        self.steps_left.set(self.steps_left.get().checked_sub(steps as u64).ok_or(Stop::TooLarge)?);
        Ok(())
    }

    /// Once a failure is found, showing it is worth whatever it takes.
    pub fn allow_more(&self) {
        self.steps_left.set(u64::MAX);
        self.bytes.set(0);
    }

    pub fn poll(&self) -> Result<()> {
        if self.budget.stop.is_raised() { Err(Stop::Interrupted) } else { Ok(()) }
    }

    /// The estimates leave out the slack in tables, and the plain search may need room afterwards.
    pub fn most_bytes(&self) -> u64 {
        self.budget.limits.max_memory / 4
    }

    pub fn hold(&self, bytes: u64) -> Result<()> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        self.has_room_for(0)
    }

    /// As [`Effort::hold`], for memory that is about to be freed again.
    pub fn has_room_for(&self, bytes: u64) -> Result<()> {
        if self.bytes.get().saturating_add(bytes) > self.most_bytes() { Err(Stop::TooLarge) } else { Ok(()) }
    }

    pub fn release(&self, bytes: u64) {
        self.bytes.set(self.bytes.get().saturating_sub(bytes));
    }
}

/// The only errors that the solver's own work can raise are those of the limits.
impl From<Error> for Stop {
    fn from(_: Error) -> Stop {
        Stop::TooLarge
    }
}
