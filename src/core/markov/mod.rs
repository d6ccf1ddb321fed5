//! Markov decision processes, solved exactly: where chance leads, and the best that decisions can make of it.

mod best;
mod components;
mod equations;
mod process;
#[cfg(test)]
mod tests;
mod visits;

pub use best::{Best, Unsolved};
pub use components::components;
pub use process::{Action, ChanceId, Chances, Edge, Node, Process};
