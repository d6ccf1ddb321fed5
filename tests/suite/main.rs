//! Tests from outside the crate: through its public API, and of the real binary.

#![cfg(feature = "cli")]

mod architecture;
mod bridge;
mod command;
mod dealing;
mod decks;
mod design;
mod docs;
mod embedding;
mod facts;
mod files;
mod games;
mod golden;
mod humans;
mod limits;
mod lsp;
mod mistakes;
mod packets;
mod players;
mod playing;
mod playtests;
mod poker;
mod properties;
mod refusals;
mod released;
mod resumable;
mod samplers;
mod solver;
mod statistics;
mod support;
mod tables;
mod trace;
mod tuning;
mod unstable;
mod warnings;
mod watch;
