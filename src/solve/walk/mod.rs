//! The third layer: walks the resolved tree, as the ordinary evaluator runs it, but with values that may be unknown. It
//! knows the language, and leaves each operation to the rules that it is given.

mod calls;
mod expressions;
mod lists;
mod operators;
mod solver;

pub use solver::{Evaluator, Program, Rules, Settings, Solver, Use, run_compiled};
