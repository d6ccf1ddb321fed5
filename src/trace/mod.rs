//! Works out what happened to the cards, from a record of the calls that a performance made.
//!
//! A value never changes, but a card can be in only one place. So the calls are played again on a table: each takes its
//! cards from wherever they lie, and those that it does not give stay where they were. A game is told by what its
//! variables hold instead, in `game.rs`.

mod captions;
mod decks;
mod entry;
mod game;
mod history;
mod names;
mod narrator;
mod outline;
mod table;
mod variables;

pub use entry::{CallInput, EntryKind, RecordEntry, fits, is_flat};
pub use history::RecentStatements;
pub use narrator::narrate;
