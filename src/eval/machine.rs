//! The state of one thread that is running code, and the checkpoint on every call.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::recorder::Recorder;
use super::recursion::{CallKey, Recursion, Unfinished};
use super::sides::Sides;
use crate::chance::{Chance, Site};
use crate::error::{Code, Error, Result};
use crate::flow::{Exit, Flow, unboxed};
use crate::frontend::Frontend;
use crate::inspect::Inspector;
use crate::limits::stack::{self, MOST_ADDED_BYTES, SEGMENT_BYTES};
use crate::limits::{Budget, MAX_CALLS, MAX_CHOICES, StopFlag};
use crate::ops::{CardTable, Operation, Prepared, Runtime};
use crate::resolve::tree::{self, Slot};
use crate::seats::Seats;
use crate::source::{Sources, Span};
use crate::value::{Callable, Function, FunctionId, Value};
use crate::wording::grouped;

/// An expression, compiled. It is given the frame of the function that it is part of.
pub(super) type Runnable<T = Value> = Box<dyn Fn(&mut Machine<'_>, &mut [Value]) -> Flow<T> + Send + Sync>;

/// Boxes a closure as a [`Runnable`], which also tells the compiler its parameters' types.
pub(super) fn runnable<T>(
    run: impl Fn(&mut Machine<'_>, &mut [Value]) -> Flow<T> + Send + Sync + 'static,
) -> Runnable<T> {
    Box::new(run)
}

/// A function or a statement, compiled.
pub struct Compiled {
    pub(super) body: Runnable,
    pub(super) frame_size: usize,
    pub(super) capture_slots: Vec<Slot>,
    pub(super) own_slot: Option<Slot>,
    /// The globals and the other functions that the body names: what another thread needs in order to run it.
    pub(super) globals: Vec<usize>,
    pub(super) functions: Vec<FunctionId>,
    /// Whether it has `while` or `until`, or calls itself.
    pub(super) goes_round: bool,
    /// If it calls itself and makes no choice: its number of parameters.
    pub(super) rememberable: Option<usize>,
}

/// The call that a function has ended in.
#[derive(Default)]
pub struct TailCall {
    pub code: FunctionId,
    pub closure: Option<Rc<Function>>,
    pub arguments: Vec<Value>,
    pub name: Span,
    /// If the function's own result was to be memoised, it is the result of this call.
    pub waiting: Option<Unfinished>,
}

pub struct Machine<'a> {
    pub(super) functions: &'a [Compiled],
    /// While `functions` are the watched ones, those to use for what a trace does not show.
    pub(super) unwatched: &'a [Compiled],
    pub(super) globals: &'a [Value],
    pub(super) budget: &'a Budget,
    pub(super) chance: &'a mut Chance,
    pub seats: Seats,
    pub(super) frontend: &'a mut dyn Frontend,
    pub(super) written: Option<Written<'a>>,
    pub(super) watch: Watch,
    pub(super) calls: usize,
    /// What goes with [`Exit::Return`] and [`Exit::TailCall`].
    pub(super) returned: Value,
    pub(super) tail_call: TailCall,
    /// How many more may be entered the quick way. That is never so many that they could pass their limit.
    quick_calls: usize,
    /// Those, and all the calls that have been made.
    calls_allowed: usize,
    pub(super) recursion: Recursion,
    /// How often the world outside has been asked for.
    effects: usize,
    /// The budget's flag, one pointer nearer, since every call reads it.
    stop: &'a StopFlag,
    /// The lowest address that a call may start at.
    stack_floor: usize,
    /// The bytes of stack that have been added to the first segment.
    stack_added: usize,
    card_tables: HashMap<Callable, Rc<CardTable>>,
    /// What was said when the calls in progress came to their limit, if they have.
    overflow: Option<String>,
}

/// What only the main thread has: the program as it was written, for traces, replays and notes.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub functions: &'a [tree::Function],
    pub sources: &'a Sources,
    pub inspector: &'a RefCell<Inspector>,
    pub solver_settings: crate::solve::Settings,
}

/// What watched code has reported so far.
#[derive(Default)]
pub struct Watch {
    pub recorder: Recorder,
    /// The latest comparison, if it was false.
    pub last_comparison: Option<(Sides, [Value; 2])>,
}

impl<'a> Machine<'a> {
    pub fn new(
        functions: &'a [Compiled],
        globals: &'a [Value],
        budget: &'a Budget,
        chance: &'a mut Chance,
        frontend: &'a mut dyn Frontend,
        written: Option<Written<'a>>,
    ) -> Machine<'a> {
        Machine {
            functions,
            unwatched: functions,
            globals,
            budget,
            chance,
            seats: Seats::default(),
            frontend,
            written,
            watch: Watch::default(),
            calls: 0,
            returned: Value::None,
            tail_call: TailCall::default(),
            quick_calls: 0,
            calls_allowed: 0,
            recursion: Recursion::default(),
            effects: 0,
            stop: &budget.stop,
            stack_floor: stack::floor(),
            stack_added: 0,
            card_tables: HashMap::default(),
            overflow: None,
        }
    }

    /// Runs a top-level statement, and gives its value and its frame.
    pub fn run_statement(&mut self, statement: &Compiled) -> Result<(Value, Vec<Value>)> {
        self.budget.poll()?;
        let mut frame = vec![Value::None; statement.frame_size];
        match unboxed((statement.body)(self, &mut frame)) {
            Ok(value) => Ok((value, frame)),
            Err(Exit::Failed(error)) => Err(error),
            Err(_) => unreachable!("only the body of a form has a case to leave"),
        }
    }

    /// Runs a function in a frame that has been filled in.
    #[inline(always)]
    pub(super) fn enter(&mut self, function: &Compiled, frame: &mut [Value]) -> Flow<Value> {
        self.enter_once(function, frame).or_else(|exit| self.after_exit(exit))
    }

    #[cold]
    #[inline(never)]
    fn after_exit(&mut self, exit: Box<Exit>) -> Flow<Value> {
        if let Exit::TailCall = *exit { self.make_tail_calls() } else { Err(exit) }
    }

    /// What a round of a loop does in place of the checks that a call makes.
    #[inline(always)]
    pub(super) fn checkpoint(&mut self) -> Result<()> {
        if self.stop.needs_attention() { self.attend() } else { Ok(()) }
    }

    #[cold]
    fn attend(&mut self) -> Result<()> {
        self.budget.poll()?;
        // A check counts calls and rounds too, since a long loop may use no operation.
        self.inspect(1, |_, _| ()).map(drop)
    }

    /// As [`Machine::enter`], but if the function ends in a tail call, that is left to the caller.
    #[inline(always)]
    pub(super) fn enter_once(&mut self, function: &Compiled, frame: &mut [Value]) -> Flow<Value> {
        let needs_stack = stack::address() < self.stack_floor || stack::must_ask_host();
        if self.quick_calls == 0 || self.stop.needs_attention() || needs_stack {
            return self.enter_slowly(function, frame);
        }
        self.quick_calls -= 1;
        self.calls += 1;
        let result = (function.body)(self, frame);
        self.calls -= 1;
        result
    }

    #[cold]
    fn enter_slowly(&mut self, function: &Compiled, frame: &mut [Value]) -> Flow<Value> {
        self.attend()?;
        if self.calls >= MAX_CALLS {
            return Err(self
                .too_deep(format!("this is past the limit of {} calls in progress", grouped(MAX_CALLS)))
                .into());
        }
        let made = self.calls_made().wrapping_add(1);
        if self.quick_calls == 0 {
            self.quick_calls = self.recursion.calls_to_skip();
        }
        self.quick_calls = self.quick_calls.min(MAX_CALLS - self.calls - 1);
        self.calls_allowed = made.wrapping_add(self.quick_calls);
        let Some(call) = self.call_to_remember(function, frame) else { return self.enter_with_room(function, frame) };
        if let Some(result) = self.recursion.recall(&call) {
            return Ok(result);
        }
        let call = Unfinished { call, effects_and_choices: (self.effects, self.chance.choices_made()) };
        let result = self.enter_with_room(function, frame);
        match &result {
            Ok(value) => self.memoise(call, value),
            Err(exit) if matches!(**exit, Exit::TailCall) => self.tail_call.waiting = Some(call),
            Err(_) => {}
        }
        result
    }

    pub(super) fn memoise(&mut self, Unfinished { call, effects_and_choices }: Unfinished, result: &Value) {
        if effects_and_choices == (self.effects, self.chance.choices_made()) {
            self.recursion.remember(call, result, self.budget);
        }
    }

    /// A count that wraps round.
    pub(super) fn calls_made(&self) -> usize {
        self.calls_allowed.wrapping_sub(self.quick_calls)
    }

    /// Whether the running code will be seen in a trace, so that it may not be skipped.
    pub(super) fn is_shown(&self) -> bool {
        self.chance.is_traced() && self.watch.recorder.is_looking()
    }

    fn call_to_remember(&self, function: &Compiled, frame: &[Value]) -> Option<CallKey> {
        let given =
            frame[..function.rememberable?].iter().chain(function.capture_slots.iter().map(|&slot| &frame[slot]));
        let index = self.functions.element_offset(function).filter(|_| self.quick_calls == 0 && !self.is_shown())?;
        Recursion::call(index.into(), self.chance.repeated_by().is_some(), given)
    }

    fn enter_with_room(&mut self, function: &Compiled, frame: &mut [Value]) -> Flow<Value> {
        if stack::must_ask_host() {
            return stack::ask_host(|| self.enter_with_room(function, frame)).unwrap_or_else(|| {
                let calls = grouped(self.calls);
                Err(self.too_deep(format!("these {calls} calls in progress are all that this browser allows")).into())
            });
        }
        let mut run = |machine: &mut Self| {
            machine.calls += 1;
            let result = (function.body)(machine, frame);
            machine.calls -= 1;
            result
        };
        if stack::address() >= self.stack_floor {
            return run(self);
        }
        let added = self.stack_added + SEGMENT_BYTES;
        if let Err(error) = self.budget.reserve(SEGMENT_BYTES, 1).and(self.budget.admit(0, added as u64)) {
            let advice = self.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
            return Err(error.note(format!("There are {} calls in progress{advice}.", grouped(self.calls))).into());
        }
        self.on_more_stack(SEGMENT_BYTES, SEGMENT_BYTES, run)?
    }

    /// Does some work on a new segment of stack, of which `counted` bytes count as memory in use.
    pub(super) fn on_more_stack<T>(
        &mut self,
        bytes: usize,
        counted: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        // The calls on it need some room of their own, and so does their error.
        if self.stack_added + bytes > MOST_ADDED_BYTES || !(self.budget.system_has)(bytes + bytes / 2) {
            let calls = grouped(self.calls);
            return Err(self.too_deep(format!("these {calls} calls in progress have reached the limit of the stack")));
        }
        let floor = self.stack_floor;
        self.stack_added += bytes;
        (self.budget.count_stack)(counted as i64);
        let result = stack::grow(bytes, || {
            self.stack_floor = stack::floor();
            work(self)
        });
        (self.budget.count_stack)(-(counted as i64));
        self.stack_added -= bytes;
        self.stack_floor = floor;
        Ok(result)
    }

    /// The error of an earlier call that was too deep.
    pub(super) fn earlier_overflow(&mut self) -> Option<Error> {
        self.overflow.take().map(|message| self.too_deep(message))
    }

    pub(super) fn too_deep(&mut self, message: String) -> Error {
        self.overflow = Some(message.clone());
        let mut error = Code::Limit.error(message);
        error.help = self.advice().map(Into::into);
        error
    }

    /// A search that has made very many choices has only found the case in which a game does not stop.
    fn advice(&self) -> Option<&'static str> {
        let is_game = self.chance.is_searching() && self.chance.choices_made() > MAX_CHOICES / 10;
        (!is_game).then_some(
            "a function that calls itself needs a case where it stops; for a long loop, use `for` or `while`",
        )
    }
}

impl Compiled {
    /// Puts what a function captured, and if need be the function itself, in its frame.
    #[inline(always)]
    pub(super) fn fill_captures(&self, frame: &mut [Value], function: &Rc<Function>) {
        for (&slot, value) in self.capture_slots.iter().zip(&function.captured) {
            frame[slot].set(value.clone());
        }
        if let Some(slot) = self.own_slot {
            frame[slot].set(Value::Function(function.clone()));
        }
    }
}

impl Runtime for Machine<'_> {
    fn prepare(&mut self, code: FunctionId, function: &Rc<Function>) -> Prepared {
        let compiled = &self.functions[code];
        let mut frame: Vec<_> = std::iter::repeat_with(Value::default).take(compiled.frame_size).collect();
        compiled.fill_captures(&mut frame, function);
        Prepared { code, frame }
    }

    fn card_table(&mut self, function: &Function) -> Option<Rc<CardTable>> {
        // Inside a form nothing prints, so only a choice or a captured value could make two calls differ.
        let is_fixed = function.captured.is_empty() && !function.may_choose() && self.chance.runs_many_cases();
        (is_fixed && !self.stop.is_inspecting()).then(|| self.card_tables.entry(function.callable).or_default().clone())
    }

    fn run(&mut self, prepared: &mut Prepared) -> Flow<Value> {
        self.enter(&self.functions[prepared.code], &mut prepared.frame)
    }

    fn apply_inspected(&mut self, operation: &'static Operation, span: Span, arguments: &mut [Value]) -> Flow<Value> {
        self.apply_and_inspect(operation, span, arguments)
    }

    fn chance(&mut self) -> &mut Chance {
        self.chance
    }

    fn seats(&mut self) -> &mut Seats {
        &mut self.seats
    }

    fn frontend(&mut self) -> &mut dyn Frontend {
        self.effects += 1;
        self.frontend
    }

    fn loaded(&mut self, deck: &Value) {
        if let Some(written) = self.written {
            written.inspector.borrow_mut().vocabulary.note(deck);
        }
    }

    fn ordered(&mut self, keys: [&Value; 2], span: Span) -> Result<()> {
        self.inspect(0, |inspector, _| inspector.ordered(keys, span)).map(drop)
    }

    fn trace_choice(&mut self, site: Site, value: &Value) {
        self.watch.recorder.choice(site, value);
    }

    fn trace_round(&mut self, call: Span, value: &Value) {
        if self.watch.recorder.is_innermost(call) {
            self.watch.recorder.end_round(Some(value));
            self.stop_watching_if_unseen();
        }
    }
}
