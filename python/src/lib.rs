//! `trick._native`: the part of the Python package that must be Rust. `trick/_native.pyi` has its types.

mod card;
mod html;
mod output;
mod session;
mod values;

use pyo3::prelude::*;

/// The command's limit on memory needs this count. It sees none of Python's own memory.
#[global_allocator]
static ALLOCATOR: trick::cli::CountingAllocator = trick::cli::CountingAllocator;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::card::Card;
    #[pymodule_export]
    use crate::session::Engine;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and ends the process.
    #[pyfunction]
    fn command(words: Vec<OsString>) {
        trick::cli::main_with(&words)
    }
}
