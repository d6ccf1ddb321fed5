//! Runs the resolved program.
//!
//! Each expression is compiled once to a Rust closure that calls those of its parts, so what kind of node it is, and
//! which operator, is settled before it runs. A call's frame is an array on Rust's own stack.
//!
//! Compiled code holds no values, only indexes into a table of them. That lets threads share it.

mod call;
mod claim;
mod compile;
mod form;
mod machine;
mod operand;
mod operator;
mod pattern;
mod watch;

pub use compile::{Compiled, compile};
pub use machine::{Machine, Stage};

use crate::error::Result;
use crate::value::Value;

/// Compiled code. It is given the frame of the function that it is part of.
type Code<T = Value> = Box<dyn Fn(&mut Machine<'_>, &mut [Value]) -> Result<T> + Send + Sync>;

/// Boxes a closure as [`Code`], which also tells the compiler its parameters' types.
fn code<T>(run: impl Fn(&mut Machine<'_>, &mut [Value]) -> Result<T> + Send + Sync + 'static) -> Code<T> {
    Box::new(run)
}
