//! Calls. One with nothing unknown in it goes to the compiled code, and the solver walks the rest.

use std::rc::Rc;

use dashu_ratio::RBig;

use super::case::{Answer, Branch};
use super::diagrams::Work;
use super::effort::{Step, Stop};
use super::solver::{Evaluator, Solver};
use super::sym::{Known, NONE, Sym, TRUE, all_known};
use crate::chance::{self, Body, Chance, Pick, Site};
use crate::error::Code;
use crate::flow::{Exit, Flow};
use crate::limits::{Budget, MAX_CALLS};
use crate::ops::{Context, Operation};
use crate::resolve::tree::{Call, Callee};
use crate::source::Span;
use crate::value::{Callable, Function, OperationId, Value};

/// Deeper recursion is taken to be endless.
const MOST_CALLS: usize = 2000;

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

    pub fn work(self, name: &'static str) -> Work {
        Work(name, std::ptr::from_ref(self.operation()).addr())
    }

    pub fn run(self, evaluator: &mut dyn Evaluator, budget: &Budget, mut arguments: Vec<Value>) -> Flow<Value> {
        Context { operation: self.operation(), span: self.span, budget, runtime: evaluator }.apply(&mut arguments)
    }
}

/// An operation with its arguments, as something that the plain search can run.
pub struct OperationBody<'a> {
    pub evaluator: &'a mut dyn Evaluator,
    pub budget: Budget,
    pub call: Use,
    pub arguments: Vec<Value>,
}

impl Body for OperationBody<'_> {
    fn chance(&mut self) -> &mut Chance {
        self.evaluator.chance()
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }

    fn run(&mut self, _: &Value) -> Flow<Value> {
        self.call.run(self.evaluator, &self.budget, self.arguments.clone())
    }
}

impl Solver<'_> {
    pub fn call_written(&mut self, call: &Call, span: Span, frame: &mut [Sym]) -> Step<Sym> {
        let piped = call.piped.as_ref().map(|deck| self.eval(deck, frame)).transpose()?;
        let count = call.arguments.len() + usize::from(piped.is_some());
        let function = match &call.callee {
            Callee::Operation(_) => NONE,
            Callee::Known(code) => Sym::closure(*code, count, false, Vec::new()),
            Callee::Value(callee) => {
                let function = self.eval(callee, frame)?;
                self.check_function(&function, count).map(|()| function)?
            }
        };
        let mut arguments = self.eval_each(&call.arguments, frame)?;
        arguments.extend(piped);
        match call.callee {
            Callee::Operation(id) => self.operate(Use { id, span }, &arguments),
            _ => self.call(&function, arguments, span),
        }
    }

    pub fn check_function(&mut self, function: &Sym, arguments: usize) -> Step<()> {
        match function {
            Sym::Known(Known(Value::Function(function))) if function.arity == arguments => Ok(()),
            Sym::Closure { arity, .. } if *arity == arguments => Ok(()),
            _ => self.fail(),
        }
    }

    /// Calls a function that has been [checked](Solver::check_function).
    pub fn call(&mut self, function: &Sym, arguments: Vec<Sym>, span: Span) -> Step<Sym> {
        let known = match function {
            Sym::Closure { code, captured, .. } => return self.walk_function(function, *code, captured, arguments),
            Sym::Known(Known(Value::Function(known))) => known,
            _ => return self.fail(),
        };
        let captured = known.captured.iter().cloned().map(Sym::known);
        let code = match known.callable {
            Callable::Script(code) => code,
            Callable::Native(id) => {
                return self.operate(Use { id, span }, &captured.chain(arguments).collect::<Vec<_>>());
            }
        };
        if let Some(values) = all_known(&arguments) {
            self.check_reachable()?;
            if let Some(result) = self.compiled(|evaluator| run_compiled(evaluator, code, known, values))? {
                return Ok(result);
            }
        }
        self.walk_function(function, code, &captured.collect::<Vec<_>>(), arguments)
    }

    pub fn walk_function(&mut self, function: &Sym, code: usize, captured: &[Sym], mut frame: Vec<Sym>) -> Step<Sym> {
        let written = &self.program.functions[code];
        self.effort.spend(1 + written.frame_size / 4 + self.calls.len() / 64)?;
        // Recursion under an unknown condition ends only where no deal comes.
        let is_recursive = self.calls.contains(&code);
        if self.calls.len() > MOST_CALLS || *self.evaluator.calls() >= MAX_CALLS {
            return Err(Stop::Endless);
        } else if is_recursive {
            self.check_reachable()?;
        }
        frame.resize(written.frame_size, NONE);
        let own = written.own_slot.map(|slot| (slot, function));
        for (slot, value) in written.capture_slots.iter().copied().zip(captured).chain(own) {
            frame[slot] = value.clone();
        }
        self.calls.push(code);
        *self.evaluator.calls() += 1;
        let mut run = |solver: &mut Self| solver.eval(&written.body, &mut frame);
        let result = if is_recursive { self.without_bound(run) } else { run(self) };
        *self.evaluator.calls() -= 1;
        self.calls.pop();
        result
    }

    /// Runs compiled code. Gives `None` if it comes to a choice.
    pub fn compiled(&mut self, run: impl FnOnce(&mut dyn Evaluator) -> Flow<Value>) -> Step<Option<Sym>> {
        let answer = self.once(|solver| {
            let result = run(solver.evaluator);
            solver.effort.poll()?;
            Ok(match result {
                Ok(value) => Answer::Gave(value),
                Err(Exit::Failed(_)) => Answer::Failed,
                Err(Exit::LeaveCase) if solver.evaluator.chance().left_at_a_choice() => Answer::Chooses,
                Err(Exit::LeaveCase) => Answer::Dropped,
            })
        })?;
        match answer {
            Answer::Gave(value) => Ok(Some(Sym::known(value))),
            Answer::Chooses => Ok(None),
            Answer::Failed => self.fail(),
            Answer::Dropped => self.drop_where(&TRUE).and(Err(Stop::Impossible)),
        }
    }

    /// An operation that makes no choice, on known arguments.
    pub fn run_operation(&mut self, call: Use, arguments: Vec<Value>) -> Step<Option<Sym>> {
        let effort = self.effort.clone();
        self.compiled(|evaluator| call.run(evaluator, &effort.budget, arguments))
    }

    /// An operation that makes no choice, on each leaf of some single arguments.
    pub fn operation_by_leaves(
        &mut self,
        work: Work,
        singles: &[Sym],
        run: impl Fn(&mut dyn Evaluator, &Budget, Vec<Value>) -> Flow<Value>,
    ) -> Step<Sym> {
        let effort = self.effort.clone();
        self.leaf_by_leaf_with(work, &singles.iter().collect::<Vec<_>>(), |evaluator, leaves| {
            match run(evaluator, &effort.budget, leaves.iter().copied().cloned().collect()) {
                Ok(value) if !value.footprint().holds_function() => Ok(Some(value)),
                Err(Exit::Failed(_)) => effort.poll().map(|()| None),
                // No diagram can hold a function or a choice.
                Ok(_) | Err(Exit::LeaveCase) => Err(Stop::TooLarge),
            }
        })
    }

    /// A branch for each way that an operation can go on known arguments, as the plain search finds them. `restore`
    /// turns each result and pick back into what it stands for.
    pub fn each_way(&mut self, call: Use, arguments: Vec<Value>, restore: impl Fn(&Value) -> Sym) -> Step<Sym> {
        self.choose(|solver| {
            let effort = solver.effort.clone();
            let mut budget = effort.budget.clone();
            budget.limits.max_cases = effort.steps_left() / 16;
            let start = solver.case.clone();
            let mut branches: Vec<Branch> = Vec::new();
            let mut stop = Stop::TooLarge;
            let mut body = OperationBody { evaluator: solver.evaluator, budget, call, arguments };
            let dropped = chance::each_way(&mut body, |result, weight, picks| {
                let mut case = start.clone();
                let restored = |pick: Pick| Pick { site: pick.site, value: restore(&pick.value) };
                case.picks = case.picks.then(picks.into_iter().map(restored).collect());
                case.chance *= RBig::from(weight);
                let value = result.as_ref().map_or(NONE, &restore);
                let branch = Branch { value, case };
                let has_room = effort.has_room_for(branch.bytes() * branches.len() as u64);
                let is_within = has_room.and_then(|()| effort.spend(8 + branch.value.facts().size / 4)).is_ok();
                branches.push(branch);
                if result.as_ref().is_err_and(|error| error.code != Code::Limit) {
                    stop = Stop::Fails;
                }
                result.and_then(|_| if is_within { Ok(()) } else { Err(effort.budget.out_of_memory()) })
            });
            effort.poll()?;
            let Ok(dropped) = dropped else {
                solver.case = branches.pop().map_or(start, |failing| failing.case);
                return Err(stop);
            };
            if dropped > 0 {
                let orders = solver.orders_where(&start.learnt)?;
                solver.dropped += orders * RBig::from(dropped);
            }
            Ok(branches)
        })
    }
}

fn run_compiled(
    evaluator: &mut dyn Evaluator,
    code: usize,
    function: &Rc<Function>,
    arguments: Vec<Value>,
) -> Flow<Value> {
    let mut prepared = evaluator.prepare(code, function);
    prepared.frame.iter_mut().zip(arguments).for_each(|(slot, argument)| *slot = argument);
    evaluator.run(&mut prepared)
}
