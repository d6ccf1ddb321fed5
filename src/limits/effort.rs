//! The allowance that an engine works within.

use std::cell::Cell;
use std::marker::PhantomData;

use super::{Budget, in_units};
use crate::error::Error;
use crate::wording::grouped;

/// Progress is reported after about this many steps, which take a tenth of a second or so.
const REPORT_EVERY: u64 = 1 << 20;

/// The steps or the memory have run out, or the stop flag is raised.
pub struct Exhausted;

#[derive(Clone, Copy)]
enum Resource {
    Steps,
    Memory,
}

/// The work and memory that one attempt may use. Both are counted, not measured, so an attempt ends at the same point
/// on every machine.
pub struct Effort<Stop> {
    pub budget: Budget,
    steps: u64,
    steps_left: Cell<u64>,
    bytes: Cell<u64>,
    ran_out: Cell<Option<Resource>>,
    stop: PhantomData<Stop>,
}

impl<Stop: From<Exhausted>> Effort<Stop> {
    pub fn new(steps: u64, budget: &Budget) -> Effort<Stop> {
        let (bytes, ran_out, stop) = Default::default();
        Effort { budget: budget.clone(), steps, steps_left: Cell::new(steps), bytes, ran_out, stop }
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left.get()
    }

    pub fn spend(&self, steps: usize) -> Result<(), Stop> {
        self.poll()?;
        let before = self.steps_left.get();
        let left = before.checked_sub(steps as u64).ok_or_else(|| self.run_out_of(Resource::Steps))?;
        self.steps_left.set(left);
        if left / REPORT_EVERY != before / REPORT_EVERY {
            // An engine cannot tell how near it is to an answer, so the time left is that until it gives up.
            self.budget.report_progress(self.steps.saturating_sub(left), Some(self.steps));
        }
        Ok(())
    }

    /// Gives up at once if work that is still to come would take more steps than are left.
    pub fn has_steps_for(&self, steps: usize) -> Result<(), Stop> {
        if steps as u64 > self.steps_left() { Err(self.run_out_of(Resource::Steps)) } else { Ok(()) }
    }

    #[cold]
    fn run_out_of(&self, resource: Resource) -> Stop {
        self.ran_out.set(Some(resource));
        Exhausted.into()
    }

    pub fn has_run_out(&self) -> bool {
        self.ran_out.get().is_some()
    }

    /// Adds a note to a refusal that says whether the steps or the memory ran out, and which setting gives more.
    pub fn with_what_ran_out(&self, error: Error) -> Error {
        let Budget { limits, names, .. } = &self.budget;
        // Work that is handed a share of the last few steps may fail for lack of them, without having spent them all.
        let is_nearly_spent = self.steps_left() < self.steps / 100;
        let (limit, setting) = match self.ran_out.get().or(is_nearly_spent.then_some(Resource::Steps)) {
            Some(Resource::Steps) => {
                (format!("the work allowed by the limit of {} cases", grouped(limits.max_cases)), names.max_cases)
            }
            Some(Resource::Memory) => {
                (format!("its share of the memory limit of {}", in_units(limits.max_memory)), names.max_memory)
            }
            None => return error,
        };
        error.note(format!("It needs more than {limit}, which you can raise with {setting}."))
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
        let is_full = self.bytes.get().saturating_add(bytes) > self.most_bytes();
        if is_full { Err(self.run_out_of(Resource::Memory)) } else { Ok(()) }
    }

    pub fn release(&self, bytes: u64) {
        self.bytes.set(self.bytes.get().saturating_sub(bytes));
    }
}
