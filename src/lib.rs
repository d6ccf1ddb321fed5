//! A small pipeline language for decks of cards.
#![allow(dead_code)]

mod core;
mod error;
mod limits;
mod source;

pub use crate::core::{bomb, enchantments, spellbound};
