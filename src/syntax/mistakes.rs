//! Where the mistakes in a script go as it is read. A run stops at the first, and a check goes on to find them all.

use std::cell::RefCell;

use crate::error::{Code, Error, Result};

/// A file with more is hardly a script, and each one costs a search for what was meant.
pub const MOST_MISTAKES: usize = 100;

pub struct Mistakes {
    /// The parser's input is copied freely, and every copy adds to the same list.
    found: RefCell<Vec<Error>>,
    stops_at_first: bool,
}

impl Mistakes {
    pub fn stopping_at_first() -> Mistakes {
        Mistakes { found: RefCell::default(), stops_at_first: true }
    }

    pub fn gathering() -> Mistakes {
        Mistakes { found: RefCell::default(), stops_at_first: false }
    }

    /// Whether there is no reading on after this.
    pub fn ends_reading(&self, error: &Error) -> bool {
        self.stops_at_first || error.code.is_stop()
    }

    /// Keeps a mistake if the reading can go on, and otherwise gives the error to stop with.
    pub fn add(&self, error: Error) -> Result<()> {
        if self.ends_reading(&error) {
            return Err(error);
        } else if self.count() == MOST_MISTAKES {
            let mut enough =
                Code::Limit.error(format!("the check ends here, at its limit of {MOST_MISTAKES} mistakes"));
            enough
                .labels
                .extend(error.labels.first().map(|label| crate::error::Label { text: String::new(), ..*label }));
            return Err(enough.help("mend those, and the rest will show"));
        }
        self.found.borrow_mut().push(error);
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.found.borrow().len()
    }

    /// Does some reading, and amends each mistake that it finds, whether that is kept or ends it.
    pub fn amending<T>(&self, amend: impl Fn(Error) -> Error, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let earlier = self.count();
        let outcome = read();
        let mut found = self.found.borrow_mut();
        let new = found.split_off(earlier);
        found.extend(new.into_iter().map(&amend));
        outcome.map_err(amend)
    }

    /// In the order that they were found, so the first is the one that a run stops at.
    pub fn into_list(self) -> Vec<Error> {
        self.found.into_inner()
    }
}
