//! The allowance that an engine works within.

use std::cell::Cell;
use std::marker::PhantomData;

use super::Budget;

/// The steps or the memory have run out, or the stop flag is raised.
pub struct Exhausted;

/// The work and memory that one attempt may use. Both are counted, not measured, so an attempt ends at the same point
/// on every machine.
pub struct Effort<Stop> {
    pub budget: Budget,
    steps_left: Cell<u64>,
    bytes: Cell<u64>,
    stop: PhantomData<Stop>,
}

impl<Stop: From<Exhausted>> Effort<Stop> {
    pub fn new(steps: u64, budget: &Budget) -> Effort<Stop> {
        Effort { budget: budget.clone(), steps_left: Cell::new(steps), bytes: Cell::new(0), stop: PhantomData }
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left.get()
    }

    pub fn spend(&self, steps: usize) -> Result<(), Stop> {
        self.poll()?;
        self.steps_left.set(self.steps_left.get().checked_sub(steps as u64).ok_or(Exhausted)?);
        Ok(())
    }

    /// Once a failure is found, showing it is worth whatever it takes.
    pub fn allow_more(&self) {
        self.steps_left.set(u64::MAX);
        self.bytes.set(0);
    }

    pub fn poll(&self) -> Result<(), Stop> {
        if self.budget.stop.is_raised() { Err(Exhausted.into()) } else { Ok(()) }
    }

    /// The estimates leave out the slack in tables, and the plain search may need room afterwards.
    pub fn most_bytes(&self) -> u64 {
        self.budget.limits.max_memory / 4
    }

    pub fn hold(&self, bytes: u64) -> Result<(), Stop> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        self.has_room_for(0)
    }

    /// As [`Effort::hold`], for memory that is about to be freed again.
    pub fn has_room_for(&self, bytes: u64) -> Result<(), Stop> {
        if self.bytes.get().saturating_add(bytes) > self.most_bytes() { Err(Exhausted.into()) } else { Ok(()) }
    }

    pub fn release(&self, bytes: u64) {
        self.bytes.set(self.bytes.get().saturating_sub(bytes));
    }
}
