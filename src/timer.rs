//! The time limit. A host starts a timer beside each run, so the interpreter itself needs no clock.

use std::sync::mpsc;

use crate::limits::{Budget, Stop};

/// Raises the stop flag after a time, unless it is dropped first.
pub struct Timer {
    cancel: Option<mpsc::Sender<()>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Timer {
    /// There is no timer unless the budget has a timeout.
    pub fn start(budget: &Budget) -> Option<Timer> {
        let timeout = budget.limits.timeout?;
        let (cancel, cancelled) = mpsc::channel();
        let stop = budget.stop.clone();
        let thread = std::thread::Builder::new().spawn(move || {
            if cancelled.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout) {
                stop.raise(Stop::Timeout);
            }
        });
        // Work that cannot be timed is not allowed to start.
        Some(Timer { cancel: Some(cancel), thread: thread.inspect_err(|_| budget.stop.raise(Stop::Timeout)).ok() })
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // Waiting for the thread means that it cannot raise the flag on a later run.
        self.cancel.take();
        self.thread.take().map(std::thread::JoinHandle::join);
    }
}
