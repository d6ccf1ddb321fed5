//! What an operation can reach while it runs: functions to call, choices, limits and the world outside.

use std::rc::Rc;

use super::Operation;
use super::card_table::CardTable;
use crate::chance::choices::Choice;
use crate::chance::{Body, Chance, Site};
use crate::core::cards::Card;
use crate::error::{Code, Error, Result};
use crate::flow::{Exit, Flow};
use crate::frontend::{Event, Frontend};
use crate::limits::Budget;
use crate::seats::Seats;
use crate::source::Span;
use crate::value::{Callable, Function, FunctionId, Items, List, Value};
use crate::wording::counted;

/// What operations need from the evaluator.
pub trait Runtime {
    /// Sets up a frame for one of the script's functions, which can then be run any number of times.
    fn prepare(&mut self, code: FunctionId, function: &Rc<Function>) -> Prepared;
    fn run(&mut self, prepared: &mut Prepared) -> Flow<Value>;
    /// Where to remember what a function gives for each card, if it is sure to give the same each time.
    fn card_table(&mut self, function: &Function) -> Option<Rc<CardTable>>;
    /// Runs an operation, and shows the call to the checks.
    fn apply_inspected(&mut self, operation: &'static Operation, span: Span, arguments: &mut [Value]) -> Flow<Value>;
    fn chance(&mut self) -> &mut Chance;
    fn seats(&mut self) -> &mut Seats;
    fn frontend(&mut self) -> &mut dyn Frontend;
    /// Tells of a deck that has come from a file.
    fn loaded(&mut self, deck: &Value);
    /// Tells those checks of two keys that an operation puts in order.
    fn ordered(&mut self, keys: [&Value; 2], span: Span) -> Result<()>;
    fn trace_choice(&mut self, site: Site, value: &Value);
    fn trace_round(&mut self, call: Span, value: &Value);
}

pub struct Prepared {
    pub code: FunctionId,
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
    pub fn apply(&mut self, arguments: &mut [Value]) -> Flow<Value> {
        if self.budget.stop.needs_attention() {
            self.budget.poll()?;
            return self.runtime.apply_inspected(self.operation, self.span, arguments);
        }
        self.apply_plainly(arguments)
    }

    #[inline(always)]
    pub fn apply_plainly(&mut self, arguments: &mut [Value]) -> Flow<Value> {
        Ok((self.operation.body)(self, arguments)?.admitted(self.budget)?)
    }

    /// As [`Context::apply`], for an operation that was made a function with its first arguments given.
    pub fn apply_after(&mut self, given: &[Value], arguments: &mut [Value]) -> Flow<Value> {
        self.apply(&mut given.iter().cloned().chain(arguments.iter_mut().map(std::mem::take)).collect::<Vec<_>>())
    }

    fn for_operation(&mut self, operation: &'static Operation) -> Context<'_> {
        Context { operation, span: self.span, budget: self.budget, runtime: self.runtime }
    }

    fn as_body(&mut self, mut call: impl FnMut(&mut Context<'_>, Value, usize) -> Flow<Value>) -> impl Body {
        let Context { operation, span, budget, .. } = *self;
        body_of(self.runtime, budget, move |runtime, deck, round| {
            call(&mut Context { operation, span, budget, runtime }, deck.clone(), round)
        })
    }

    pub fn site(&self) -> Site {
        Site { chooser: &self.operation.chooser, span: self.span }
    }

    #[inline(always)]
    pub fn pick(&mut self, choice: impl Choice) -> Flow<Value> {
        let site = self.site();
        let chance = self.runtime.chance();
        let value = chance.pick(choice, site, self.budget)?;
        if chance.is_traced() {
            self.runtime.trace_choice(site, &value);
        }
        Ok(value)
    }

    /// Tells a trace what a loop holds at the end of a round.
    pub fn trace_round(&mut self, value: &Value) {
        self.runtime.trace_round(self.span, value);
    }

    /// The world outside, which code that runs once for each case may not touch. `instead` is the help if it tries.
    pub fn frontend(&mut self, instead: impl FnOnce() -> String) -> Result<&mut dyn Frontend> {
        let Some(form) = self.runtime.chance().repeated_by() else { return Ok(self.runtime.frontend()) };
        let message =
            format!("`{}` cannot be used inside `{form}`, which runs its code many times", self.operation.name);
        Err(Code::Chance.error(message).help(instead()))
    }

    pub fn show(&mut self, event: Event<'_>) -> Result<()> {
        if self.runtime.seats().is_silent() {
            // To ask for the frontend counts as an effect, which keeps this call from being remembered and skipped later.
            self.runtime.frontend();
            return Ok(());
        }
        let budget = self.budget;
        let instead =
            || format!("show the result outside; to watch a proof fail step by step, run with {}", budget.names.trace);
        self.frontend(instead)?.show(event, budget)
    }

    /// An error that says what the operation needs, and blames the argument that is something else.
    #[cold]
    pub fn refuse(&self, code: Code, argument: usize, wanted: &str, found: &Value) -> Error {
        let message = format!("`{}` needs {wanted}, but got {}", self.operation.name, found.described());
        code.error(message).blame(argument, found.brief())
    }

    /// As [`Context::refuse`], for one item of a list.
    #[cold]
    pub fn refuse_item(&self, argument: usize, wanted: &str, list: &List, index: usize) -> Error {
        let name = self.operation.name;
        let item = list.at(index).described();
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
    target: CallbackTarget,
    argument: usize,
}

enum CallbackTarget {
    Script(Prepared),
    Native(&'static Operation),
}

impl<const N: usize> Callback<N> {
    #[inline(always)]
    pub fn new(cx: &mut Context<'_>, function: Rc<Function>, argument: usize) -> Result<Callback<N>> {
        if function.arity != N {
            return Err(wrong_arity(cx, N, function.arity).blame(argument, String::new()));
        }
        let target = match function.callable {
            Callable::Script(code) => CallbackTarget::Script(cx.runtime.prepare(code, &function)),
            Callable::Native(id) => CallbackTarget::Native(id.operation()),
        };
        Ok(Callback { function, target, argument })
    }

    pub fn into_function(self) -> Value {
        Value::Function(self.function)
    }

    pub fn function(&self) -> Rc<Function> {
        self.function.clone()
    }

    pub fn may_choose(&self) -> bool {
        self.function.may_choose()
    }

    /// Runs an operation that was passed as a function.
    fn call_operation(
        &self,
        cx: &mut Context<'_>,
        operation: &'static Operation,
        mut arguments: [Value; N],
    ) -> Flow<Value> {
        let mut inner = cx.for_operation(operation);
        let given = &self.function.captured;
        let result =
            if given.is_empty() { inner.apply(&mut arguments) } else { inner.apply_after(given, &mut arguments) };
        arguments.into_iter().for_each(Value::discard);
        result.map_err(|exit| self.take_blame(exit))
    }

    /// What an operation that was passed as a function blames was never written down, so the function stands in.
    fn take_blame(&self, exit: Box<Exit>) -> Box<Exit> {
        exit.map_error(|error| error.blame(self.argument, String::new()))
    }
}

impl Callback<2> {
    #[inline(always)]
    pub fn call(&mut self, cx: &mut Context<'_>, first: Value, second: Value) -> Flow<Value> {
        match &mut self.target {
            CallbackTarget::Script(prepared) => {
                prepared.frame[0].set(first);
                prepared.frame[1].set(second);
                cx.runtime.run(prepared)
            }
            &mut CallbackTarget::Native(operation) => self.call_operation(cx, operation, [first, second]),
        }
    }

    /// The function as a step that a search can run, with the list's next item in each round.
    pub fn as_rounds<'a>(&'a mut self, cx: &'a mut Context<'_>, list: &'a List) -> impl Body {
        cx.as_body(|cx, so_far, round| self.call(cx, so_far, list.at(round)))
    }
}

impl Callback<1> {
    #[inline(always)]
    pub fn call(&mut self, cx: &mut Context<'_>, argument: Value) -> Flow<Value> {
        match &mut self.target {
            CallbackTarget::Script(prepared) => {
                prepared.frame[0].set(argument);
                cx.runtime.run(prepared)
            }
            &mut CallbackTarget::Native(operation) => self.call_operation(cx, operation, [argument]),
        }
    }

    /// What the function gives for each item.
    #[inline(always)]
    pub fn map(&mut self, cx: &mut Context<'_>, list: &List) -> Flow<List> {
        if let Items::Cards(cards) = list.items()
            && let Some(table) = cx.runtime.card_table(&self.function)
        {
            return table
                .map(cards)
                .map_or_else(|| list.map(cx.budget, |card| self.call_by_table(cx, &table, card)), Ok);
        }
        list.map(
            cx.budget,
            #[inline(always)]
            |item| self.call(cx, item),
        )
    }

    pub fn card_table(&self, cx: &mut Context<'_>) -> Option<Rc<CardTable>> {
        cx.runtime.card_table(&self.function)
    }

    fn call_by_table(&mut self, cx: &mut Context<'_>, table: &CardTable, item: Value) -> Flow<Value> {
        let Value::Card(word) = item else { return self.call(cx, item) };
        table.get(word.card()).cloned().map_or_else(|| self.learn(cx, table, word.card()), Ok)
    }

    #[cold]
    fn learn(&mut self, cx: &mut Context<'_>, table: &CardTable, card: Card) -> Flow<Value> {
        let before = cx.runtime.chance().work_done();
        let result = self.call(cx, card.into())?;
        // An inner form counts its cases or uses the dice, which must happen each time.
        if cx.runtime.chance().work_done() == before {
            table.remember(card, &result);
        }
        Ok(result)
    }

    /// As [`Callback::test`], with the function's table.
    pub fn test_by_table(&mut self, cx: &mut Context<'_>, table: &CardTable, item: Value) -> Flow<bool> {
        let answer = self.call_by_table(cx, table, item)?;
        Ok(answer.as_truth().ok_or_else(|| self.refuse_result(cx, "`true` or `false`", &answer))?)
    }

    /// Calls a function that must give `true` or `false`.
    #[inline(always)]
    pub fn test(&mut self, cx: &mut Context<'_>, item: Value) -> Flow<bool> {
        let answer = self.call(cx, item)?;
        let truth = answer.as_truth().ok_or_else(|| self.refuse_result(cx, "`true` or `false`", &answer))?;
        answer.discard();
        Ok(truth)
    }

    #[cold]
    pub fn refuse_result(&self, cx: &Context<'_>, wanted: &str, found: &Value) -> Error {
        let name = cx.operation.name;
        let found = found.described();
        let message = format!("the function given to `{name}` must give {wanted}, but it gave {found}");
        Code::WrongKind.error(message).blame(self.argument, String::new())
    }

    /// The function as a step that a search can run.
    pub fn as_body<'a>(&'a mut self, cx: &'a mut Context<'_>) -> impl Body {
        cx.as_body(|cx, deck, _| self.call(cx, deck))
    }
}

#[cold]
fn wrong_arity(cx: &Context<'_>, given: usize, taken: usize) -> Error {
    let name = cx.operation.name;
    let given_count = counted(given, "argument");
    Code::ArgumentCount
        .error(format!("`{name}` calls its function with {given_count}, but this one takes {taken}"))
        .help(if given == 1 {
            "give it all but its last argument, as in `(take 2)`; to take a pair apart, write `{ [a, b] -> … }`"
        } else {
            "name both parameters, as in `{ total item -> total + item }`"
        })
}

/// Code as a search can run it. It is given the runtime, the deck, and the round of the merge that it is in.
pub fn body_of<'a, R: Runtime + ?Sized>(
    runtime: &'a mut R,
    budget: &'a Budget,
    run: impl FnMut(&mut R, &Value, usize) -> Flow<Value>,
) -> impl Body {
    Searchable { runtime, budget, run, round: 0 }
}

struct Searchable<'a, R: ?Sized, F> {
    runtime: &'a mut R,
    budget: &'a Budget,
    run: F,
    round: usize,
}

impl<R: Runtime + ?Sized, F: FnMut(&mut R, &Value, usize) -> Flow<Value>> Body for Searchable<'_, R, F> {
    fn chance(&mut self) -> &mut Chance {
        self.runtime.chance()
    }

    fn budget(&self) -> &Budget {
        self.budget
    }

    fn run(&mut self, deck: &Value) -> Flow<Value> {
        (self.run)(self.runtime, deck, self.round)
    }

    fn start_round(&mut self, round: usize) {
        self.round = round;
    }
}
