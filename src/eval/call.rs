//! Calls, and where their errors point.

use std::rc::Rc;

use super::compile::Compiler;
use super::machine::{Machine, Runnable, runnable};
use super::operand::{Evaluate, Operand};
use super::tail_calls::DEEP;
use crate::error::{Code, Error};
use crate::flow::Flow;
use crate::ops::{Context, Operation};
use crate::resolve::hides_operation;
use crate::resolve::tree::{Call, Callee};
use crate::source::Span;
use crate::value::{Callable, Function, FunctionId, Value};
use crate::wording::counted;

/// Where a call and its parts were written.
struct CallSpans {
    whole: Span,
    name: Span,
    /// Those in the call itself, without one from a pipe.
    arguments: Vec<Span>,
    previous_stage: Option<Span>,
    hides_operation: Option<u32>,
}

impl CallSpans {
    fn of(call: &Call, whole: Span) -> CallSpans {
        let arguments = call.arguments.iter().map(|argument| argument.span).collect();
        let Call { name, previous, hides_operation, .. } = *call;
        CallSpans { whole, name, arguments, previous_stage: previous, hides_operation }
    }

    /// Points an error at the argument that it blames. If it points somewhere already, this call is what led there.
    #[cold]
    fn locate(&self, mut error: Error) -> Error {
        let blame = error.blame.take();
        if !error.labels.is_empty() {
            error.calls.push(self.name);
            return error;
        }
        let Some(blame) = blame else { return error.at(self.whole) };
        match (self.arguments.get(blame.argument), self.previous_stage) {
            (Some(&argument), _) => error.at(argument),
            (None, Some(stage)) if !blame.value.is_empty() => {
                error.at(self.whole).label(stage, format!("this gives {}", blame.value))
            }
            (None, _) => error.at(self.whole),
        }
    }

    /// The callee, which must be a function that takes so many arguments.
    #[inline(always)]
    fn function(&self, callee: Value, count: usize, machine: &Machine<'_>) -> Flow<Rc<Function>> {
        match callee {
            Value::Function(function) if function.arity == count => Ok(function),
            other => Err(self.explain(cannot_call(&other, count), machine).into()),
        }
    }

    /// Points at a callee that cannot be called, which is no surprise if it has taken an operation's name.
    #[cold]
    fn explain(&self, error: Error, machine: &Machine<'_>) -> Error {
        let name = machine.written.map(|written| written.sources.text(self.name));
        match self.hides_operation.zip(name) {
            Some((line, name)) => error.at(self.name).help(hides_operation(name, line)),
            None => error.at(self.name),
        }
    }
}

impl Compiler<'_> {
    pub fn call(&mut self, call: &Call, whole: Span) -> Runnable {
        let spans = CallSpans::of(call, whole);
        let piped = call.piped.as_ref().map(|deck| self.operand(deck));
        let written = self.operands(&call.arguments);
        let trampoline_from = if call.is_tail { DEEP } else { usize::MAX };
        let arguments = Arguments { piped, written, trampoline_from };
        match &call.callee {
            Callee::Operation(id) => match id.operation().parameters.len() {
                0 => operation_call::<0>(id.operation(), arguments, spans),
                1 => operation_call::<1>(id.operation(), arguments, spans),
                2 => operation_call::<2>(id.operation(), arguments, spans),
                3 => operation_call::<3>(id.operation(), arguments, spans),
                _ => operation_call::<4>(id.operation(), arguments, spans),
            },
            &Callee::Known(function) => {
                self.functions.push(function);
                match self.program[function].frame_size {
                    0..=1 => known_call::<1>(function, arguments, spans),
                    2 => known_call::<2>(function, arguments, spans),
                    3..=4 => known_call::<4>(function, arguments, spans),
                    5..=8 => known_call::<8>(function, arguments, spans),
                    size => runnable(move |machine, frame| {
                        call_known(function, &arguments, &spans, &mut vec![Value::None; size], machine, frame)
                    }),
                }
            }
            Callee::Value(callee) => value_call(self.operand(callee), arguments, spans),
        }
    }
}

struct Arguments {
    piped: Option<Operand>,
    written: Box<[Operand]>,
    /// With this many calls in progress, the arguments are handed to the [trampoline](super::tail_calls). Only a tail call
    /// has a number that can be reached.
    trampoline_from: usize,
}

impl Arguments {
    /// Evaluates the arguments into the first of some empty slots.
    #[inline(always)]
    fn fill(&self, slots: &mut [Value], machine: &mut Machine<'_>, frame: &mut [Value]) -> Flow<()> {
        if let Some(deck) = &self.piped {
            fill_empty(&mut slots[self.written.len()], deck.get(machine, frame)?);
        }
        for (slot, argument) in slots.iter_mut().zip(&self.written) {
            fill_empty(slot, argument.get(machine, frame)?);
        }
        Ok(())
    }
}

fn operation_call<const N: usize>(operation: &'static Operation, arguments: Arguments, spans: CallSpans) -> Runnable {
    runnable(move |machine, frame| {
        with_slots::<N>(
            #[inline(always)]
            |slots| {
                arguments.fill(slots, machine, frame)?;
                let mut context = Context { operation, span: spans.whole, budget: machine.budget, runtime: machine };
                context.apply(slots).map_err(|exit| exit.map_error(|error| spans.locate(error)))
            },
        )
    })
}

/// A call of a function that is known from the text, and whose frame fits `N` slots.
fn known_call<const N: usize>(function: FunctionId, arguments: Arguments, spans: CallSpans) -> Runnable {
    runnable(move |machine, frame| {
        with_slots::<N>(
            #[inline(always)]
            |inner| call_known(function, &arguments, &spans, inner, machine, frame),
        )
    })
}

#[inline(always)]
fn call_known(
    function: FunctionId,
    arguments: &Arguments,
    spans: &CallSpans,
    inner: &mut [Value],
    machine: &mut Machine<'_>,
    frame: &mut [Value],
) -> Flow<Value> {
    arguments.fill(inner, machine, frame)?;
    if machine.calls >= arguments.trampoline_from {
        return machine.end_in_tail_call(function, None, inner, spans.name);
    }
    machine.enter(&machine.functions[function], inner).map_err(|exit| exit.map_error(|error| spans.locate(error)))
}

/// A call of a function that is not known until it runs.
fn value_call(callee: Operand, mut arguments: Arguments, spans: CallSpans) -> Runnable {
    const ON_THE_STACK: usize = 6;
    // What is piped in comes before the callee, which in turn says how large a frame is needed.
    let piped = arguments.piped.take();
    let count = arguments.written.len() + usize::from(piped.is_some());
    runnable(move |machine, frame| {
        let deck = piped.as_ref().map(|deck| deck.get(machine, frame)).transpose()?;
        let function = spans.function(callee.get(machine, frame)?, count, machine)?;
        let size = match function.callable {
            Callable::Script(code) => machine.functions[code].frame_size,
            Callable::Native(_) => count,
        };
        let mut spilt = if size > ON_THE_STACK { vec![Value::None; size] } else { Vec::new() };
        with_slots::<ON_THE_STACK>(
            #[inline(always)]
            |slots| {
                let inner = if size > ON_THE_STACK { &mut spilt[..] } else { slots };
                if let Some(deck) = deck {
                    fill_empty(&mut inner[count - 1], deck);
                }
                arguments.fill(inner, machine, frame)?;
                match function.callable {
                    Callable::Script(code) if machine.calls >= arguments.trampoline_from => {
                        machine.end_in_tail_call(code, Some(function), inner, spans.name)
                    }
                    Callable::Script(code) => {
                        let compiled = &machine.functions[code];
                        compiled.fill_captures(inner, &function);
                        machine.enter(compiled, inner).map_err(|exit| exit.map_error(|error| spans.locate(error)))
                    }
                    Callable::Native(id) => {
                        machine.call_operation(id.operation(), &function.captured, &mut inner[..count], &spans)
                    }
                }
            },
        )
    })
}

impl Machine<'_> {
    #[inline(never)]
    fn call_operation(
        &mut self,
        operation: &'static Operation,
        given: &[Value],
        arguments: &mut [Value],
        spans: &CallSpans,
    ) -> Flow<Value> {
        let mut context = Context { operation, span: spans.whole, budget: self.budget, runtime: self };
        let result = if given.is_empty() { context.apply(arguments) } else { context.apply_after(given, arguments) };
        result.map_err(|exit| {
            exit.map_error(|mut error| {
                // The arguments given earlier were not written in this call.
                error.blame = error.blame.take().filter(|blame| blame.argument >= given.len());
                error.blame.iter_mut().for_each(|blame| blame.argument -= given.len());
                spans.locate(error)
            })
        })
    }
}

/// Lends `N` empty slots on the stack.
#[inline(always)]
fn with_slots<const N: usize>(run: impl FnOnce(&mut [Value]) -> Flow<Value>) -> Flow<Value> {
    let mut slots = std::mem::ManuallyDrop::new([const { Value::None }; N]);
    let result = run(&mut *slots);
    slots.iter_mut().for_each(Value::release);
    result
}

/// Assigns to a slot that holds `none`, which needs no dropping.
fn fill_empty(slot: &mut Value, value: Value) {
    std::mem::forget(std::mem::replace(slot, value));
}

#[cold]
fn cannot_call(callee: &Value, given: usize) -> Error {
    match callee {
        Value::Function(function) => Code::ArgumentCount
            .error(format!("this function takes {}, but gets {given}", counted(function.arity, "argument")))
            .help("a function that is passed as a value needs all its arguments at once; to wait for one, write `{ f a it }`"),
        other => Code::WrongKind.error(format!("this is {}, not a function", other.described())).help(match other {
            Value::List(_) => "values side by side are a call; for one item of a list, write `d[1]`, with no space",
            Value::Map(_) => "values side by side are a call; to read a map, write `m.key`, or `m[key]` with no space",
            Value::Int(_) | Value::Big(_) => {
                "values side by side are a call; to subtract, put a space after the `-`, and in a list, use commas"
            }
            _ => "values side by side are a call; in a list, separate the items with commas",
        }),
    }
}
