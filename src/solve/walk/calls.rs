//! Calls. One with nothing unknown in it goes to the compiled code, and the solver walks the rest.

use dashu_ratio::RBig;

use super::solver::{Evaluator, Solver, Use, run_compiled};
use crate::chance::State;
use crate::chance::choices::Cursor;
use crate::chance::{self, Pick};
use crate::error::Code;
use crate::flow::{Exit, Flow, unboxed};
use crate::limits::{Budget, MAX_CALLS};
use crate::ops::body_of;
use crate::resolve::tree::{Call, Callee};
use crate::solve::diagram::Work;
use crate::solve::effort::{Result, Stop};
use crate::solve::symbolic::{Answer, Branch, Control, NONE, Question, Sym, TRUE, all_known};
use crate::source::Span;
use crate::value::{Callable, Same, Value};

const MOST_CALLS: usize = 2000;

impl Solver<'_> {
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
            Callee::Operation(id) => self.operate(Use { id, span }, &arguments),
            _ => self.call(&function, arguments, span),
        }
    }

    pub fn check_function(&mut self, function: &Sym, arguments: usize) -> Result<()> {
        match function {
            Sym::Known(Same(Value::Function(function))) if function.arity == arguments => Ok(()),
            Sym::Closure { arity, .. } if *arity == arguments => Ok(()),
            _ => self.cases.fail(),
        }
    }

    /// Calls a function that has been [checked](Solver::check_function).
    pub fn call(&mut self, function: &Sym, arguments: Vec<Sym>, span: Span) -> Result<Sym> {
        let known = match function {
            Sym::Closure { code, captured, .. } => return self.walk_function(function, *code, captured, arguments),
            Sym::Known(Same(Value::Function(known))) => known,
            _ => return self.cases.fail(),
        };
        let captured = known.captured.iter().cloned().map(Sym::known);
        let code = match known.callable {
            Callable::Script(code) => code,
            Callable::Native(id) => {
                return self.operate(Use { id, span }, &captured.chain(arguments).collect::<Vec<_>>());
            }
        };
        if let Some(values) = all_known(&arguments) {
            self.cases.check_reachable()?;
            if let Some(result) = self.compiled(span, |evaluator| run_compiled(evaluator, known, &mut { values }))? {
                return Ok(result);
            }
        }
        self.walk_function(function, code, &captured.collect::<Vec<_>>(), arguments)
    }

    fn operate(&mut self, call: Use, arguments: &[Sym]) -> Result<Sym> {
        (self.rules.operate)(self, call, arguments)
    }

    pub fn walk_function(&mut self, function: &Sym, code: usize, captured: &[Sym], mut frame: Vec<Sym>) -> Result<Sym> {
        let written = &self.program.functions[code];
        self.effort().spend(1 + written.frame_size / 4 + self.calls.len() / 64)?;
        // Recursion under an unknown condition ends only where no deal comes.
        let is_recursive = self.calls.contains(&code);
        if self.calls.len() > MOST_CALLS || *self.evaluator.calls() >= MAX_CALLS {
            return Err(Stop::TooLarge);
        } else if is_recursive {
            self.cases.check_reachable()?;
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

    /// Runs compiled code. Gives `None` if it comes to a choice.
    pub fn compiled(&mut self, at: Span, run: impl FnOnce(&mut dyn Evaluator) -> Flow<Value>) -> Result<Option<Sym>> {
        let answer = self.once(Question::Call(at), |solver| {
            let result = run(solver.evaluator);
            solver.effort().poll()?;
            Ok(match unboxed(result) {
                Ok(value) => Answer::Gave(value),
                Err(Exit::Failed(_)) => Answer::Failed,
                Err(Exit::Paused | Exit::Restart(_)) => Answer::Chooses,
                Err(Exit::Dropped) => Answer::Dropped,
            })
        })?;
        match answer {
            Answer::Gave(value) => Ok(Some(Sym::known(value))),
            Answer::Chooses => Ok(None),
            Answer::Failed => self.cases.fail(),
            Answer::Dropped => self.cases.drop_where(&TRUE).and(Err(Stop::Impossible)),
        }
    }

    /// An operation that makes no choice, on known arguments.
    pub fn run_operation(&mut self, call: Use, arguments: Vec<Value>) -> Result<Option<Sym>> {
        let effort = self.effort().clone();
        self.compiled(call.span, |evaluator| call.run(evaluator, &effort.budget, &mut { arguments }))
    }

    /// An operation that makes no choice, on each leaf of some single arguments.
    pub fn operation_by_leaves(
        &mut self,
        work: Work,
        singles: &[Sym],
        run: impl Fn(&mut dyn Evaluator, &Budget, Vec<Value>) -> Flow<Value>,
    ) -> Result<Sym> {
        let effort = self.effort().clone();
        self.cases.apply(work, &singles.iter().collect::<Vec<_>>(), &mut |leaves| {
            match unboxed(run(self.evaluator, &effort.budget, leaves.iter().copied().cloned().collect())) {
                Ok(value) if !value.footprint().holds_function() => Ok(Some(value)),
                Err(Exit::Failed(_)) => effort.poll().map(|()| None),
                // No diagram can hold a function or a choice.
                _ => Err(Stop::TooLarge),
            }
        })
    }

    /// Runs an operation, with no record for later cases to read back.
    pub fn run(&mut self, call: Use, arguments: &mut [Value]) -> Flow<Value> {
        call.run(self.evaluator, &self.cases.effort().budget, arguments)
    }

    /// The results of the first choice that an operation makes, unless it fails before that.
    pub fn first_choice(&mut self, call: Use, arguments: Vec<Value>) -> Option<Box<dyn Cursor>> {
        let budget = &self.cases.effort().budget;
        let mut body =
            body_of(self.evaluator, budget, |evaluator, _, _| call.run(evaluator, budget, &mut arguments.clone()));
        chance::first_choice(&mut body).ok()
    }

    /// Runs an operation on known arguments, with any choice made by seeded dice.
    pub fn perform(&mut self, call: Use, arguments: Vec<Value>) -> Option<Value> {
        let budget = &self.cases.effort().budget;
        let mut body =
            body_of(self.evaluator, budget, |evaluator, _, _| call.run(evaluator, budget, &mut arguments.clone()));
        chance::perform(&mut body, 0).ok()
    }

    /// A branch for each way that an operation can go on known arguments, as the plain search finds them. `restore`
    /// turns each result and pick back into what it stands for.
    pub fn each_way(&mut self, call: Use, arguments: Vec<Value>, restore: impl Fn(&Value) -> Sym) -> Result<Sym> {
        self.choose(call.span, |Solver { cases, evaluator, .. }| {
            let effort = cases.effort().clone();
            let mut budget = effort.budget.clone();
            budget.limits.max_cases = effort.steps_left() / 16;
            let mut body =
                body_of(*evaluator, &budget, |evaluator, _, _| call.run(evaluator, &budget, &mut arguments.clone()));
            let mut branches: Vec<Branch> = Vec::new();
            let mut stop = Stop::TooLarge;
            let dropped = chance::each_way(&mut body, |result, weight, picks| {
                let restored = |pick: Pick| Pick { site: pick.site, value: restore(&pick.value) };
                let value = result.as_ref().map_or(NONE, &restore);
                let has_steps = effort.spend(8 + value.facts().size / 4).is_ok();
                branches.push(cases.branch(value, weight, picks.into_iter().map(restored).collect()));
                let has_room =
                    effort.has_room_for(branches[branches.len() - 1].bytes() * branches.len() as u64).is_ok();
                if result.as_ref().is_err_and(|error| error.code != Code::Limit) {
                    stop = Stop::Fails;
                }
                result.and_then(|_| if has_steps && has_room { Ok(()) } else { Err(effort.budget.out_of_memory()) })
            });
            effort.poll()?;
            let Ok(dropped) = dropped else {
                branches.pop().into_iter().for_each(|failing| drop(cases.enter(failing)));
                return Err(stop);
            };
            if dropped > 0 {
                let orders = cases.orders()?;
                *cases.dropped() += orders * RBig::from(dropped);
            }
            Ok(branches)
        })
    }
}
