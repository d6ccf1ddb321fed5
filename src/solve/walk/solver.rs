//! The walk's state, and what it is given to work with.

use std::rc::Rc;

use crate::chance::{Form, Site};
use crate::flow::Flow;
use crate::limits::Budget;
use crate::ops::rule::Rule;
use crate::ops::{Context, Operation, Runtime};
use crate::resolve::tree::{self};
use crate::solve::effort::{Effort, Result};
use crate::solve::symbolic::Control;
use crate::solve::symbolic::{Cases, Pending, Sym};
use crate::source::Span;
use crate::value::{Callable, Function, OperationId, Value};

/// What the solver needs from the ordinary evaluator.
pub trait Evaluator: Runtime {
    fn run_form(&mut self, form: Form, body: &Value) -> Flow<Value>;
    /// The count of calls in progress, which includes those that the solver walks, so that both have one limit.
    fn calls(&mut self) -> &mut usize;
}

/// Calls one of the script's functions in the ordinary evaluator.
pub fn run_compiled(evaluator: &mut dyn Evaluator, function: &Rc<Function>, arguments: &mut [Value]) -> Flow<Value> {
    let Callable::Script(code) = function.callable else { unreachable!("an operation is run as one") };
    let mut prepared = evaluator.prepare(code, function);
    prepared.frame.iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = std::mem::take(argument));
    evaluator.run(&mut prepared)
}

/// The program that the solver walks.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub functions: &'a [tree::Function],
    pub globals: &'a [Value],
}

/// Where the solver changes its method. The tests lower these, so that their small decks take the way that large ones do.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The most results of a shuffle that are each made a case.
    pub most_results: u64,
    /// The most conditions on a list's items that are split on one by one.
    pub most_conditions: usize,
    /// The most ways for some choices to go that are each made a case, and the most hands that are put in a diagram.
    pub most_combinations: u64,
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

/// The layer above, which the walk must call back, since an operation may be given a function.
#[derive(Clone, Copy)]
pub struct Rules {
    pub operate: fn(&mut Solver<'_>, Use, &[Sym]) -> Result<Sym>,
    /// Works out the order that an operation left pending.
    pub put_in_order: fn(&mut Solver<'_>, &Pending) -> Result<Sym>,
}

/// An operation, where it was called.
#[derive(Clone, Copy)]
pub struct Use {
    pub id: OperationId,
    pub span: Span,
}

impl Use {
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

pub struct Solver<'a> {
    pub cases: Cases,
    pub(super) program: Program<'a>,
    pub(super) evaluator: &'a mut dyn Evaluator,
    pub(super) settings: Settings,
    pub(super) rules: Rules,
    /// The functions that are running.
    pub(super) calls: Vec<usize>,
    /// The call that was running when the solver gave up.
    pub(super) blamed: Option<Span>,
}

impl<'a> Solver<'a> {
    pub fn new(
        cases: Cases,
        program: Program<'a>,
        evaluator: &'a mut dyn Evaluator,
        settings: Settings,
        rules: Rules,
    ) -> Solver<'a> {
        Solver { cases, program, evaluator, settings, rules, calls: Vec::new(), blamed: None }
    }

    pub fn effort(&self) -> &Rc<Effort> {
        self.cases.effort()
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn blamed(&self) -> Option<Span> {
        self.blamed
    }
}

impl Control for Solver<'_> {
    fn cases(&mut self) -> &mut Cases {
        &mut self.cases
    }
}
