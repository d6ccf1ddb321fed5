//! The third layer: an interpreter that walks the resolved tree, with symbolic values in place of ordinary ones.
//!
//! It knows the language's expressions and calls, and leaves the operations to `rules`. Code with nothing unknown in it
//! is handed to the ordinary evaluator, which is much quicker.

mod accumulators;
mod calls;
mod expressions;
mod lists;
mod loops;
mod operators;

use std::rc::Rc;

pub use self::accumulators::Update;
pub use self::loops::LoopItems;
use crate::chance::{Form, Site};
use crate::flow::Flow;
use crate::limits::Budget;
use crate::ops::rule::Rule;
use crate::ops::{Context, Operation, Runtime};
use crate::resolve::tree;
use crate::solve::effort::{Result, SolverEffort};
use crate::solve::symbolic::{Control, LazyList, Sym, SymbolicState};
use crate::source::{Sources, Span};
use crate::value::{Callable, Function, FunctionId, OperationId, Value};

/// What the solver needs from the ordinary evaluator.
pub trait Evaluator: Runtime {
    /// Answers a `prove` or an `odds` that is inside the one being solved.
    fn run_form(&mut self, form: Form, body: &Value) -> Flow<Value>;
    /// The evaluator's count of the calls in progress. The solver adds the calls that it walks to this count, so that
    /// one limit on recursion covers both kinds.
    fn calls(&mut self) -> &mut usize;
    /// The number of calls made so far. It wraps round, so only the difference between two readings means anything.
    fn calls_made(&self) -> usize;
    /// The script's text, in which a line may say that a slip is `# intended`.
    fn sources(&self) -> Option<&Sources>;
}

/// Calls one of the script's functions in the ordinary evaluator.
pub fn run_compiled(evaluator: &mut dyn Evaluator, function: &Rc<Function>, arguments: &mut [Value]) -> Flow<Value> {
    let Callable::Script(code) = function.callable else { unreachable!("an operation is run as one") };
    let mut prepared = evaluator.prepare(code, function);
    prepared.frame.iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = std::mem::take(argument));
    evaluator.run(&mut prepared)
}

/// The functions and the top-level values of the script.
#[derive(Clone, Copy)]
pub struct ProgramView<'a> {
    pub functions: &'a [tree::Function],
    pub globals: &'a [Value],
}

/// The sizes at which the solver changes its method. None changes an answer. The tests lower them, so that decks small
/// enough for the oracle are handled as large ones would be.
#[derive(Clone, Copy)]
pub struct Settings {
    /// A riffle, or a draw from unknown cards, gets a case for each result if it has at most this many.
    pub most_results: u64,
    /// To learn which items a filtered list has, the solver splits on whether each one is present, which can make 2ⁿ
    /// cases for n different conditions. Past this many conditions, it splits only on the list's length.
    pub most_conditions: usize,
    /// This is the threshold for two shortcuts. If the results of `choose` and `roll` have more combinations than this,
    /// they are left unknown. If an operation such as `poker` could be given more hands than this, they are listed with
    /// no diagram (`rules/hands.rs`).
    pub most_combinations: u64,
    /// Tests replace this, to check each operation with its rule and without.
    pub rule_of: fn(&Operation) -> Rule,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            most_results: 3000,
            most_conditions: 8,
            most_combinations: 100_000,
            rule_of: |operation| operation.rule,
        }
    }
}

/// The way into `rules`. The walk calls operations, and an operation such as `map` calls back into the walk. Passing
/// these in keeps the two layers from importing each other.
#[derive(Clone, Copy)]
pub struct RuleHooks {
    pub operate: fn(&mut Solver<'_>, OperationCall, &[Sym]) -> Result<Sym>,
    /// Works out the order of a lazy list.
    pub put_in_order: fn(&mut Solver<'_>, &LazyList) -> Result<Sym>,
}

/// An operation, and where the script calls it.
#[derive(Clone, Copy)]
pub struct OperationCall {
    pub id: OperationId,
    pub span: Span,
}

impl OperationCall {
    pub fn operation(self) -> &'static Operation {
        self.id.operation()
    }

    pub fn site(self) -> Site {
        Site { chooser: &self.operation().chooser, span: self.span }
    }

    pub fn run(self, evaluator: &mut dyn Evaluator, budget: &Budget, arguments: &mut [Value]) -> Flow<Value> {
        Context { operation: self.operation(), span: self.span, budget, runtime: evaluator }.apply(arguments)
    }
}

/// The interpreter: the state of the symbolic execution, with the program that it runs.
pub struct Solver<'a> {
    pub state: SymbolicState,
    program: ProgramView<'a>,
    evaluator: &'a mut dyn Evaluator,
    pub settings: Settings,
    rules: RuleHooks,
    /// The functions that are being walked, as indexes into the program, with the innermost last.
    calls: Vec<FunctionId>,
    /// The `break`s and `return`s that some deals have taken, in the loops and functions that are being walked.
    exits: Vec<loops::EarlyExit>,
    /// The innermost call that was running when the solver gave up, for the error to point at.
    pub blamed: Option<Span>,
}

impl<'a> Solver<'a> {
    pub fn new(
        state: SymbolicState,
        program: ProgramView<'a>,
        evaluator: &'a mut dyn Evaluator,
        settings: Settings,
        rules: RuleHooks,
    ) -> Solver<'a> {
        Solver { state, program, evaluator, settings, rules, calls: Vec::new(), exits: Vec::new(), blamed: None }
    }

    pub fn effort(&self) -> &Rc<SolverEffort> {
        self.state.effort()
    }
}

impl Control for Solver<'_> {
    fn state(&mut self) -> &mut SymbolicState {
        &mut self.state
    }
}
