//! Tests from outside the crate: through its public API, and of the real binary.

#![cfg(feature = "cli")]

mod architecture;
mod command;
mod docs;
mod embedding;
mod facts;
mod files;
mod golden;
mod limits;
mod properties;
mod released;
mod samplers;
mod support;
mod trace;
mod unstable;
