//! The card logic as plain Rust functions. Nothing here knows about source text, values or I/O.

pub mod bomb;
pub mod bridge;
pub mod cards;
pub mod dealing;
pub mod enchantments;
pub mod estimates;
pub mod extensive;
pub mod faces;
pub mod group;
pub mod ids;
pub mod jobs;
pub mod markov;
pub mod matching;
pub mod moves;
pub mod poker;
pub mod spellbound;
pub mod stacks;
