//! The two ways for running code to end without a value.

use crate::error::Error;

/// What anything gives that runs the script's own code, or makes a choice.
pub type Flow<T> = Result<T, Exit>;

#[derive(Debug)]
pub enum Exit {
    Failed(Error),
    /// Nothing is wrong, but this case of a form goes no further, as when a `given` is false. The form catches it.
    LeaveCase,
}

impl Exit {
    /// Adds to the error, if this is one.
    #[cold]
    pub fn map_error(self, change: impl FnOnce(Error) -> Error) -> Exit {
        if let Exit::Failed(error) = self { Exit::Failed(change(error)) } else { self }
    }
}

impl From<Error> for Exit {
    fn from(error: Error) -> Exit {
        Exit::Failed(error)
    }
}
