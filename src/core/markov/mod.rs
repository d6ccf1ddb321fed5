//! Markov decision processes, solved exactly in fractions, or within sure bounds.
//! Nothing here knows of cards or of the language.
//!
//! A *Markov decision process* (MDP) is a graph. At each *node* a player takes one of its *actions*, collects that
//! action's *reward*, and moves along one of the action's *edges*, picked by chance. A node whose one action has no
//! edges is *terminal*: the game ends there.
//!
//! A *policy* gives one action for each node. It is *proper* if it comes to a terminal node with chance 1. The *value*
//! of a node is the greatest mean total of rewards that a proper policy can get from it. Once a policy is fixed, only
//! chance is left, and the graph is a *Markov chain*.
//!
//! | File | Its job |
//! |---|---|
//! | `mdp.rs` | The graph |
//! | `components.rs` | Splits it into strongly connected components, which can be solved one at a time |
//! | `equations.rs` | Solves the linear equations of one component |
//! | `visits.rs` | Finds where a Markov chain ends, and with what chances |
//! | `optimum.rs` | Finds the value and the best actions of each node |
//! | `ties.rs` | Makes one proper policy of those best actions |
//! | `opponents.rs` | Does both for two players, one of whom wants the least |
//! | `bounds.rs` | Finds sure bounds on a value, with no fractions |

mod bounds;
mod components;
mod equations;
mod mdp;
mod opponents;
mod optimum;
#[cfg(test)]
mod tests;
mod ties;
mod visits;

pub use components::{components, has_cycle};
pub use mdp::{ActionId, ChanceId, Chances, Edge, EdgeId, Mdp, NodeId, OutOfSteps, Spend};
pub use opponents::Opponent;
pub use optimum::{Optimum, Unsolved};
pub use ties::TieBreaker;
