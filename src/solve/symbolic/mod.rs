//! The second layer: values that depend on the shuffles, and the cases that a question is split into. It runs no code
//! of its own, only what it is handed.

mod case;
mod cases;
mod conditions;
mod control;
mod deal;
mod hands;
mod history;
mod merging;
mod shuffles;
mod sym;
mod unknowns;

pub use case::Branch;
pub use cases::{Cases, Choosing};
pub use control::Control;
pub use deal::Deal;
pub use history::{Answer, Question};
pub use sym::{FALSE, Facts, Item, NONE, Order, Pending, Sym, TRUE, WholeHand, all_known};
