//! What an operation can reach while it runs: functions to call, choices, limits and the world outside.

use std::rc::Rc;

use super::Operation;
use crate::chance::choices::Choice;
use crate::chance::{Chance, Player, Site};
use crate::error::{Code, Error, Result};
use crate::frontend::Frontend;
use crate::limits::Budget;
use crate::source::Span;
use crate::value::{Entry, Function, Value};

/// What operations need from the evaluator.
pub trait Runtime {
    /// Sets up a frame for one of the script's functions, which can then be run any number of times.
    fn prepare(&mut self, code: usize, function: &Rc<Function>) -> Prepared;
    fn run(&mut self, prepared: &mut Prepared) -> Result<Value>;
    fn chance(&mut self) -> &mut Chance;
    fn frontend(&mut self) -> &mut dyn Frontend;
    fn trace_choice(&mut self, site: Site, value: &Value) -> Result<()>;
}

pub struct Prepared {
    pub code: usize,
    /// The arguments come first, and are filled in for each call.
    pub frame: Vec<Value>,
}

pub struct Context<'a> {
    pub operation: &'static Operation,
    /// The call, as written.
    pub span: Span,
    pub budget: &'a Budget,
    pub runtime: &'a mut dyn Runtime,
}

impl Context<'_> {
    /// Runs the operation, and checks what it made.
    #[inline(always)]
    pub fn apply(&mut self, arguments: &mut [Value]) -> Result<Value> {
        self.budget.poll()?;
        (self.operation.body)(self, arguments)?.admitted(self.budget)
    }

    /// As [`Context::apply`], for an operation that was made a function with its first arguments given.
    pub fn apply_after(&mut self, given: &[Value], arguments: &mut [Value]) -> Result<Value> {
        self.apply(&mut Vec::from_iter(given.iter().cloned().chain(arguments.iter_mut().map(std::mem::take))))
    }

    pub fn site(&self) -> Site {
        Site { operation: self.operation.name, span: self.span }
    }

    #[inline]
    pub fn pick(&mut self, choice: impl Choice) -> Result<Value> {
        let (site, chance) = (self.site(), self.runtime.chance());
        let value = chance.pick(choice, site, self.budget)?;
        if chance.is_traced() {
            self.runtime.trace_choice(site, &value)?;
        }
        Ok(value)
    }

    /// The world outside, which code that runs once for each case may not touch.
    pub fn frontend(&mut self) -> Result<&mut dyn Frontend> {
        let Some(form) = self.runtime.chance().repeated_by() else { return Ok(self.runtime.frontend()) };
        let name = self.operation.name;
        Err(Code::Chance
            .error(format!("`{name}` cannot be used inside `{form}`, which runs its code many times"))
            .help(if name == "load" {
                "load the deck first, and give it a name with `let`"
            } else {
                "show the result outside; to watch a proof fail step by step, run with `--trace`"
            }))
    }

    /// An error that says what the operation needs, and blames the argument that is something else.
    #[cold]
    pub fn refuse(&self, code: Code, argument: usize, wanted: &str, found: &Value) -> Error {
        let message = format!("`{}` needs {wanted}, but got {}", self.operation.name, found.described());
        code.error(message).blame(argument, found.brief())
    }

    /// As [`Context::refuse`], for one item of a list.
    #[cold]
    pub fn refuse_item(&self, argument: usize, wanted: &str, list: &crate::value::List, index: usize) -> Error {
        let (name, item) = (self.operation.name, list.at(index).described());
        let message = format!("`{name}` needs {wanted}, but item {} is {item}", index + 1);
        Code::WrongKind.error(message).blame(argument, Value::from(list.clone()).brief())
    }

    /// The index of the last parameter.
    pub fn last(&self) -> usize {
        self.operation.parameters.len() - 1
    }
}

/// A function argument that the operation will call with `N` arguments.
pub struct Callback<const N: usize> {
    function: Rc<Function>,
    target: Target,
    argument: usize,
}

enum Target {
    Script(Prepared),
    Native(&'static Operation),
}

impl<const N: usize> Callback<N> {
    #[inline]
    pub fn new(cx: &mut Context<'_>, function: Rc<Function>, argument: usize) -> Result<Callback<N>> {
        if function.arity != N {
            return Err(wrong_arity(cx, N, function.arity).blame(argument, String::new()));
        }
        let target = match function.entry {
            Entry::Script(code) => Target::Script(cx.runtime.prepare(code, &function)),
            Entry::Native(id) => Target::Native(id.operation()),
        };
        Ok(Callback { function, target, argument })
    }

    pub fn may_choose(&self) -> bool {
        self.function.may_choose()
    }

    #[inline(always)]
    pub fn call(&mut self, cx: &mut Context<'_>, mut arguments: [Value; N]) -> Result<Value> {
        match &mut self.target {
            Target::Script(prepared) => {
                for (slot, argument) in prepared.frame[..N].iter_mut().zip(&mut arguments) {
                    slot.set(std::mem::take(argument));
                }
                std::mem::forget(arguments);
                cx.runtime.run(prepared)
            }
            Target::Native(operation) => {
                let mut inner = Context { operation, span: cx.span, budget: cx.budget, runtime: cx.runtime };
                let given = &self.function.captured;
                let result = if given.is_empty() {
                    inner.apply(&mut arguments)
                } else {
                    inner.apply_after(given, &mut arguments)
                };
                arguments.into_iter().for_each(Value::discard);
                // What the inner operation blames was never written down, so the function takes the blame.
                result.map_err(|error| error.blame(self.argument, String::new()))
            }
        }
    }
}

impl Callback<1> {
    /// Calls a function that must give `true` or `false`.
    #[inline(always)]
    pub fn test(&mut self, cx: &mut Context<'_>, item: Value) -> Result<bool> {
        let answer = self.call(cx, [item])?;
        let truth = answer.as_truth().ok_or_else(|| self.refuse_result(cx, "`true` or `false`", &answer))?;
        answer.discard();
        Ok(truth)
    }

    #[cold]
    pub fn refuse_result(&self, cx: &Context<'_>, wanted: &str, found: &Value) -> Error {
        let (name, found) = (cx.operation.name, found.described());
        let message = format!("the function given to `{name}` must give {wanted}, but it gave {found}");
        Code::WrongKind.error(message).blame(self.argument, String::new())
    }

    /// The function as a step that a search can play.
    pub fn player<'a>(&'a mut self, cx: &'a mut Context<'_>) -> impl Player {
        Step { cx: Context { runtime: cx.runtime, ..*cx }, step: self }
    }
}

#[cold]
fn wrong_arity(cx: &Context<'_>, given: usize, taken: usize) -> Error {
    let (name, given_count) = (cx.operation.name, crate::error::counted(given, "argument"));
    Code::ArgumentCount
        .error(format!("`{name}` calls its function with {given_count}, but this one takes {taken}"))
        .help(if given == 1 {
            "give it all but its last argument, as in `(take 2)`; to take a pair apart, write `{ [a, b] -> … }`"
        } else {
            "name both parameters, as in `{ total item -> total + item }`"
        })
}

struct Step<'a> {
    cx: Context<'a>,
    step: &'a mut Callback<1>,
}

impl Player for Step<'_> {
    fn chance(&mut self) -> &mut Chance {
        self.cx.runtime.chance()
    }

    fn budget(&self) -> &Budget {
        self.cx.budget
    }

    fn play(&mut self, deck: &Value) -> Result<Value> {
        self.step.call(&mut self.cx, [deck.clone()])
    }
}
