//! Calls, and the ways to run an operation's ordinary code.
//!
//! A call with nothing unknown in it goes to the compiled code. If that comes to a random choice it pauses, and the
//! solver walks the function instead.

use dashu_ratio::RBig;

use super::{Evaluator, OperationCall, Solver, run_compiled};
use crate::chance::choices::Cursor;
use crate::chance::{self, Pick};
use crate::error::Code;
use crate::flow::{Exit, Flow, unboxed};
use crate::limits::{Budget, MAX_CALLS};
use crate::ops::body_of;
use crate::resolve::tree::{Call, Callee};
use crate::solve::diagram::LeafOp;
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{Answer, Branch, Control, LogKey, NONE, Sym, TRUE, all_known};
use crate::source::Span;
use crate::value::{Callable, FunctionId, Same, Value};

/// The most calls that may be in progress in the walk. A recursion that is deeper is seldom going to finish within the
/// budget.
const MOST_CALLS: usize = 2000;

impl Solver<'_> {
    /// A call as it is written in the script. The piped value is evaluated first, though it is the last argument.
    pub fn call_written(&mut self, call: &Call, span: Span, frame: &mut [Sym]) -> Result<Sym> {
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
            Callee::Operation(id) => self.operate(OperationCall { id, span }, &arguments),
            _ => self.call(&function, arguments, span),
        }
    }

    /// Fails unless the value is a function that takes so many arguments.
    pub fn check_function(&mut self, function: &Sym, arguments: usize) -> Result<()> {
        match function {
            Sym::Known(Same(Value::Function(function))) if function.arity == arguments => Ok(()),
            Sym::Closure { arity, .. } if *arity == arguments => Ok(()),
            _ => self.state.fail(),
        }
    }

    /// Calls a function that has been [checked](Solver::check_function).
    pub fn call(&mut self, function: &Sym, arguments: Vec<Sym>, span: Span) -> Result<Sym> {
        let known = match function {
            Sym::Closure { code, captured, .. } => return self.walk_function(function, *code, captured, arguments),
            Sym::Known(Same(Value::Function(known))) => known,
            _ => return self.state.fail(),
        };
        let captured = known.captured.iter().cloned().map(Sym::known);
        let code = match known.callable {
            Callable::Script(code) => code,
            Callable::Native(id) => {
                return self.operate(OperationCall { id, span }, &captured.chain(arguments).collect::<Vec<_>>());
            }
        };
        if let Some(values) = all_known(&arguments) {
            self.state.check_reachable()?;
            if let Some(result) = self.compiled(span, |evaluator| run_compiled(evaluator, known, &mut { values }))? {
                return Ok(Sym::known(result));
            }
        }
        self.walk_function(function, code, &captured.collect::<Vec<_>>(), arguments)
    }

    fn operate(&mut self, call: OperationCall, arguments: &[Sym]) -> Result<Sym> {
        (self.rules.operate)(self, call, arguments)
    }

    /// Evaluates the body of one of the script's functions symbolically. `frame` starts as its arguments.
    pub fn walk_function(
        &mut self,
        function: &Sym,
        code: FunctionId,
        captured: &[Sym],
        mut frame: Vec<Sym>,
    ) -> Result<Sym> {
        let written = &self.program.functions[code];
        self.effort().spend(1 + written.frame_size / 4 + self.calls.len() / 64)?;
        // Both sides of an unknown condition are run, so a recursion would go on past its base case for ever. It ends
        // when no deal satisfies the guards.
        let is_recursive = self.calls.contains(&code);
        if self.calls.len() > MOST_CALLS || *self.evaluator.calls() >= MAX_CALLS {
            return Err(SolverStop::TooLarge);
        } else if is_recursive {
            self.state.check_reachable()?;
        }
        frame.resize(written.frame_size, NONE);
        let own = written.own_slot.map(|slot| (slot, function));
        for (slot, value) in written.capture_slots.iter().copied().zip(captured).chain(own) {
            frame[slot] = value.clone();
        }
        self.calls.push(code);
        *self.evaluator.calls() += 1;
        let result = self.eval(&written.body, &mut frame);
        *self.evaluator.calls() -= 1;
        self.calls.pop();
        result
    }

    /// Runs compiled code, or reads its result from the log if an earlier case ran it. Gives `None` if it comes to a
    /// random choice.
    pub fn compiled(&mut self, at: Span, run: impl FnOnce(&mut dyn Evaluator) -> Flow<Value>) -> Result<Option<Value>> {
        let answer = self.once(LogKey::Call(at), |solver| {
            let result = run(solver.evaluator);
            solver.effort().poll()?;
            Ok(match unboxed(result) {
                Ok(value) => Answer::Gave(value),
                Err(Exit::Failed(_)) => Answer::Failed,
                Err(Exit::Paused | Exit::Restart(_)) => Answer::Chooses,
                Err(Exit::Break | Exit::Return | Exit::TailCall) => unreachable!("a jump does not leave its function"),
                Err(Exit::Dropped) => Answer::Dropped,
            })
        })?;
        match answer {
            Answer::Gave(value) => Ok(Some(value)),
            Answer::Chooses => Ok(None),
            Answer::Failed => self.state.fail(),
            Answer::Dropped => self.state.drop_where(&TRUE).and(Err(SolverStop::Impossible)),
        }
    }

    /// Runs an operation on known arguments, as [`Solver::compiled`] does.
    pub fn run_operation(&mut self, call: OperationCall, arguments: Vec<Value>) -> Result<Option<Value>> {
        let effort = self.effort().clone();
        self.compiled(call.span, |evaluator| call.run(evaluator, &effort.budget, &mut { arguments }))
    }

    /// Runs an operation on each combination of the leaves of its arguments, and gives the results as one diagram. The
    /// arguments must be [single](Sym::is_single), and the operation must make no choice.
    pub fn operation_by_leaves(
        &mut self,
        op: LeafOp,
        singles: &[Sym],
        run: impl Fn(&mut dyn Evaluator, &Budget, Vec<Value>) -> Flow<Value>,
    ) -> Result<Sym> {
        let effort = self.effort().clone();
        self.state.apply(op, &singles.iter().collect::<Vec<_>>(), &mut |leaves| {
            match unboxed(run(self.evaluator, &effort.budget, leaves.iter().copied().cloned().collect())) {
                Ok(value) if !value.footprint().holds_function() => Ok(Some(value)),
                Err(Exit::Failed(_)) => effort.poll().map(|()| None),
                // A leaf cannot hold a function, and cannot depend on a choice or a `given`.
                _ => Err(SolverStop::TooLarge),
            }
        })
    }

    /// Runs an operation without putting its result in the replay log. This suits work that only the first case does,
    /// such as listing the branches of a fork.
    pub fn run(&mut self, call: OperationCall, arguments: &mut [Value]) -> Flow<Value> {
        call.run(self.evaluator, &self.state.effort().budget, arguments)
    }

    /// The results of the first random choice that an operation makes, or `None` if it fails before that.
    pub fn first_choice(&mut self, call: OperationCall, arguments: Vec<Value>) -> Option<Box<dyn Cursor>> {
        let budget = &self.state.effort().budget;
        let mut body =
            body_of(self.evaluator, budget, |evaluator, _, _| call.run(evaluator, budget, &mut arguments.clone()));
        chance::first_choice(&mut body).ok()
    }

    /// Runs an operation on known arguments, with seeded dice for its choices. This is for when any one result will do.
    pub fn perform(&mut self, call: OperationCall, arguments: Vec<Value>) -> Option<Value> {
        let budget = &self.state.effort().budget;
        let mut body =
            body_of(self.evaluator, budget, |evaluator, _, _| call.run(evaluator, budget, &mut arguments.clone()));
        chance::perform(&mut body, 0).ok()
    }

    /// Forks into a case for each way that an operation can go on known arguments, as the plain search lists them.
    /// `restore` turns each result and pick into a symbolic value. A caller that has put placeholders in the arguments,
    /// in place of unknown items (`rules/moves.rs`), uses it to put those items back.
    pub fn each_way(
        &mut self,
        call: OperationCall,
        arguments: Vec<Value>,
        restore: impl Fn(&Value) -> Sym,
    ) -> Result<Sym> {
        self.choose(call.span, |Solver { state, evaluator, .. }| {
            let effort = state.effort().clone();
            let mut budget = effort.budget.clone();
            // Each result will cost at least 8 steps to list and 8 to run as a case.
            budget.limits.max_cases = effort.steps_left() / 16;
            let mut body =
                body_of(*evaluator, &budget, |evaluator, _, _| call.run(evaluator, &budget, &mut arguments.clone()));
            let mut branches: Vec<Branch> = Vec::new();
            let mut stop = SolverStop::TooLarge;
            let dropped = chance::each_way(&mut body, |result, weight, picks| {
                let restored = |pick: Pick| Pick { site: pick.site, value: restore(&pick.value) };
                let value = result.as_ref().map_or(NONE, &restore);
                let has_steps = effort.spend(8 + value.facts().size / 4).is_ok();
                branches.push(state.branch(value, weight, picks.into_iter().map(restored).collect()));
                let has_room =
                    effort.has_room_for(branches[branches.len() - 1].bytes() * branches.len() as u64).is_ok();
                if result.as_ref().is_err_and(|error| error.code != Code::Limit) {
                    stop = SolverStop::Fails;
                }
                result.and_then(|_| if has_steps && has_room { Ok(()) } else { Err(effort.budget.out_of_memory()) })
            });
            effort.poll()?;
            let Ok(dropped) = dropped else {
                // The last branch is the one that failed. Entering it keeps its picks for the witness.
                branches.pop().into_iter().for_each(|failing| drop(state.enter(failing)));
                return Err(stop);
            };
            if dropped > 0 {
                let orders = state.orders()?;
                *state.dropped() += orders * RBig::from(dropped);
            }
            Ok(branches)
        })
    }
}
