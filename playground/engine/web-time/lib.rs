//! The types that cfb takes from `web-time`. It asks for the time only to write a file, which the page never does.

pub use std::time::{Duration, SystemTime, UNIX_EPOCH};
