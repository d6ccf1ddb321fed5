//! Where choices come from, and the plain search through all of them.
//!
//! An operation such as `choose` or `shuffle` does not know why it is being run. It asks [`Chance::pick`] for a result, and
//! the answer depends on what is around it:
//!
//! - In a *performance*, which is one run with random choices, the *dice* answer. They are a seeded source of random
//!   numbers. Each trial of `simulate` is a performance.
//! - In the *plain search*, the same code runs once for each *case*, which is one way for all of its choices to go. A
//!   stack of the current case's choices answers. This is exact inference by enumeration, with depth-first
//!   backtracking.
//! - In a *replay*, the answers come from a record of *picks*, which are the results that the choices had in an earlier
//!   run. That is how a failing case is explained.
//!
//! `docs/architecture.md` follows one search through these files. Read `context.rs` first, then `stack.rs` and `walk.rs`.
//! `memo.rs`, `rounds.rs` and `parallel.rs` only save time, and change no result.

mod answer;
pub mod choices;
mod context;
mod dice;
#[cfg(test)]
mod every_roll;
mod form;
mod imagination;
mod measure;
mod memo;
pub mod messages;
mod near_miss;
#[cfg(test)]
mod oracle;
mod parallel;
mod performance;
mod picks;
mod plain;
mod plan;
mod playtest;
mod policy;
mod rounds;
mod search;
mod stack;
mod tally;
#[cfg(test)]
mod tests;
mod trials;
mod walk;

pub use answer::{Attempt, Engine, Failure, Findings, Halt, Solution, Task, conclude};
pub use context::{Body, Chance, SendableBody};
pub use dice::{Dice, Random, random_seed};
pub use form::{Coverage, Form, Precision};
pub use imagination::{DeckOrder, Imagination, Luck, World};
pub use measure::{SearchSize, measure};
pub use memo::Recall;
pub use messages::told;
pub use near_miss::NearMiss;
#[cfg(test)]
pub use oracle::ask_oracle;
pub use performance::{
    Performed, Samples, confirm, imagine, like, outcome_of, perform, perform_again, perform_with_luck, rehearse,
    replay, sample, spot_check,
};
pub use picks::{Chooser, Pick, Site, Trail};
pub use plain::search;
pub use plan::Plan;
pub use playtest::TurnCount;
pub use policy::{Announcement, Move, Observation, Player, PlayerPolicy, Policy, Sight, Worths};
pub use rounds::{each_result, each_way, first_choice, merge_rounds, merge_while_small, without_choices};
pub use tally::{Outcomes, State, Tally};
