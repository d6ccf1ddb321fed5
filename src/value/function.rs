//! A function as a value: plain data that names its code and holds what it captured.

use super::{Footprint, Value};
use crate::core::ids::index_type;

index_type! {
    /// One of the functions that are written in a session's scripts, as an index into their trees or their compiled code.
    FunctionId
}

/// An operation's place in the table of operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OperationId {
    pub group: u16,
    pub index: u16,
    /// Whether this is the nameless variant that the operation declares, rather than the operation itself.
    pub is_variant: bool,
}

/// The code that a function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Callable {
    Script(FunctionId),
    /// An operation. Captured values are its first arguments.
    Native(OperationId),
}

pub struct Function {
    pub callable: Callable,
    /// How many arguments a call must give.
    pub arity: usize,
    pub captured: Vec<Value>,
    pub(super) footprint: Footprint,
}

impl Function {
    /// `chooses` says whether the code itself mentions anything that makes a choice.
    pub fn new(callable: Callable, arity: usize, captured: Vec<Value>, chooses: bool) -> Function {
        let footprint = Footprint::holding(&captured).of_function(chooses);
        Function { callable, arity, captured, footprint }
    }

    /// False only if no call can make a choice, short of being passed a function that does.
    pub fn may_choose(&self) -> bool {
        self.footprint.may_choose()
    }
}
