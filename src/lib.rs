//! A small pipeline language for decks of cards.
#![allow(dead_code, unused_imports)]

mod chance;
mod core;
mod error;
mod eval;
mod frontend;
mod limits;
mod load;
mod ops;
mod resolve;
mod source;
mod syntax;
mod value;

pub use crate::core::{bomb, enchantments, spellbound};
