//! Where choices come from.
//!
//! Code that makes a choice just asks [`Chance::pick`] for one. In a performance or a trial of `simulate`, the answer
//! is random. An exact search runs the same code once for every case, and answers from a stack of the choices that
//! make up that case. `docs/architecture.md` follows one such search through these files.

mod attempt;
pub mod choices;
mod context;
mod dice;
mod engines;
mod estimate;
#[cfg(test)]
mod every_roll;
mod form;
mod measure;
mod memo;
mod messages;
#[cfg(test)]
mod oracle;
mod parallel;
mod performance;
mod picks;
mod plain;
mod plan;
mod policy;
mod rounds;
mod search;
mod stack;
mod tally;
#[cfg(test)]
mod tests;
mod trials;
mod walk;

pub use attempt::{Attempt, Engine, Outlook, Solution, Task};
pub use context::{Body, Chance, SendableBody};
#[cfg(test)]
pub use dice::Dice;
pub use dice::{Random, random_seed};
pub use engines::run_form;
pub use form::{Coverage, Form};
pub use memo::Recall;
pub use messages::told;
pub use performance::{like, perform, perform_again, rehearse, replay, sample};
pub use picks::{Chooser, Pick, Site, Trail};
pub use plan::{Failure, Findings};
pub use policy::{Observation, Player, Policy};
pub use rounds::{each_result, each_way, first_choice, merge_rounds, merge_while_small, without_choices};
pub use tally::{Outcomes, State, Tally};
pub use walk::Halt;
