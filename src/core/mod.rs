//! The card logic as plain Rust functions. Nothing here knows about source text, values or I/O.

pub mod bomb;
pub mod cards;
pub mod enchantments;
pub mod moves;
pub mod spellbound;
pub mod stacks;
