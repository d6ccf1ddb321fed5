//! The `trick` command.
fn main() {}
