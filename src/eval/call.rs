//! Calls, and where their errors point.

use std::rc::Rc;

use super::compile::Compiler;
use super::operand::Operand;
use super::{Code, Machine, code};
use crate::error::{self, Error, Result, counted};
use crate::ops::{Context, Operation};
use crate::resolve::tree::{Call, Callee};
use crate::source::Span;
use crate::value::{Entry, Function, Value};

/// Where a call and its parts were written.
struct Site {
    whole: Span,
    name: Span,
    /// Those in the call itself, without one from a pipe.
    arguments: Vec<Span>,
    previous_stage: Option<Span>,
}

impl Site {
    /// Points an error at the argument that it blames. If it points somewhere already, this call is what led there.
    #[cold]
    fn locate(&self, mut error: Error) -> Error {
        let blame = error.blame.take();
        if error.code == error::Code::Dropped {
            return error;
        } else if !error.labels.is_empty() {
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
}

impl Compiler<'_> {
    pub fn call(&mut self, call: &Call, whole: Span) -> Code {
        let spans = call.arguments.iter().map(|argument| argument.span).collect();
        let site = Site { whole, name: call.name, arguments: spans, previous_stage: call.previous };
        let piped = call.piped.as_ref().map(|deck| self.operand(deck));
        let written = self.operands(&call.arguments);
        match &call.callee {
            Callee::Operation(id) => match id.operation().parameters.len() {
                0 => operation_call::<0>(id.operation(), Arguments { piped, written }, site),
                1 => operation_call::<1>(id.operation(), Arguments { piped, written }, site),
                2 => operation_call::<2>(id.operation(), Arguments { piped, written }, site),
                3 => operation_call::<3>(id.operation(), Arguments { piped, written }, site),
                _ => operation_call::<4>(id.operation(), Arguments { piped, written }, site),
            },
            &Callee::Known(function) => {
                self.functions.push(function);
                let arguments = Arguments { piped, written };
                code(move |machine, frame| {
                    let function = &machine.functions[function];
                    with_frame(function.frame_size, |inner| {
                        arguments.fill(inner, machine, frame)?;
                        machine.enter(function, inner).map_err(|error| site.locate(error))
                    })
                })
            }
            Callee::Value(callee) => value_call(self.operand(callee), piped, Arguments { piped: None, written }, site),
        }
    }
}

struct Arguments {
    piped: Option<Operand>,
    written: Box<[Operand]>,
}

impl Arguments {
    /// Evaluates the arguments into the first of the slots.
    #[inline(always)]
    fn fill(&self, slots: &mut [Value], machine: &mut Machine<'_>, frame: &mut [Value]) -> Result<()> {
        if let Some(deck) = &self.piped {
            slots[self.written.len()].set(deck.get(machine, frame)?);
        }
        for (slot, argument) in slots.iter_mut().zip(&self.written) {
            slot.set(argument.get(machine, frame)?);
        }
        Ok(())
    }
}

fn operation_call<const N: usize>(operation: &'static Operation, arguments: Arguments, site: Site) -> Code {
    code(move |machine, frame| {
        with_slots::<N>(|slots| {
            arguments.fill(slots, machine, frame)?;
            let mut context = Context { operation, span: site.whole, budget: machine.budget, runtime: machine };
            context.apply(slots).map_err(|error| site.locate(error))
        })
    })
}

/// A call of a function that is not known until it runs.
fn value_call(callee: Operand, piped: Option<Operand>, arguments: Arguments, site: Site) -> Code {
    let count = arguments.written.len() + usize::from(piped.is_some());
    code(move |machine, frame| {
        let deck = piped.as_ref().map(|deck| deck.get(machine, frame)).transpose()?;
        let function = match callee.get(machine, frame)? {
            Value::Function(function) if function.arity == count => function,
            other => return Err(cannot_call(&other, count).at(site.name)),
        };
        let size = match function.entry {
            Entry::Script(code) => machine.functions[code].frame_size,
            Entry::Native(_) => count,
        };
        with_frame(size, |inner| {
            if let Some(deck) = deck {
                inner[count - 1].set(deck);
            }
            arguments.fill(inner, machine, frame)?;
            machine.call_in(inner, &function, &site)
        })
    })
}

impl Machine<'_> {
    /// Calls a function whose arguments are at the start of a frame that is large enough for it.
    #[inline(always)]
    fn call_in(&mut self, frame: &mut [Value], function: &Rc<Function>, site: &Site) -> Result<Value> {
        match function.entry {
            Entry::Script(code) => {
                let compiled = &self.functions[code];
                compiled.furnish(frame, function);
                self.enter(compiled, frame).map_err(|error| site.locate(error))
            }
            Entry::Native(id) => {
                self.call_operation(id.operation(), &function.captured, &mut frame[..function.arity], site)
            }
        }
    }

    #[inline(never)]
    fn call_operation(
        &mut self,
        operation: &'static Operation,
        given: &[Value],
        arguments: &mut [Value],
        site: &Site,
    ) -> Result<Value> {
        let mut context = Context { operation, span: site.whole, budget: self.budget, runtime: self };
        let result = if given.is_empty() { context.apply(arguments) } else { context.apply_after(given, arguments) };
        result.map_err(|mut error| {
            // The arguments given earlier were not written in this call.
            error.blame = error.blame.take().filter(|blame| blame.argument >= given.len());
            error.blame.iter_mut().for_each(|blame| blame.argument -= given.len());
            site.locate(error)
        })
    }
}

/// Lends a frame of at least `size` empty slots. All but the largest are on the stack.
#[inline(always)]
fn with_frame(size: usize, run: impl FnOnce(&mut [Value]) -> Result<Value>) -> Result<Value> {
    match size {
        0..=2 => with_slots::<2>(run),
        3..=4 => with_slots::<4>(run),
        5..=8 => with_slots::<8>(run),
        _ => run(&mut vec![Value::None; size]),
    }
}

#[inline(always)]
fn with_slots<const N: usize>(run: impl FnOnce(&mut [Value]) -> Result<Value>) -> Result<Value> {
    let mut slots = std::mem::ManuallyDrop::new([const { Value::None }; N]);
    let result = run(&mut *slots);
    slots.iter_mut().for_each(|slot| slot.set(Value::None));
    result
}

#[cold]
fn cannot_call(callee: &Value, given: usize) -> Error {
    match callee {
        Value::Function(function) => error::Code::ArgumentCount
            .error(format!("this function takes {}, but gets {given}", counted(function.arity, "argument")))
            .help("a function that is passed as a value needs all its arguments at once; to wait for one, write `{ f a it }`"),
        other => error::Code::WrongKind.error(format!("this is {}, not a function", other.described())).help(match other {
            Value::List(_) => "values side by side are a call; for one item of a list, write `nth 1 d`",
            Value::Map(_) => "values side by side are a call; to read a map, write `m.key` or `get key m`",
            Value::Int(_) | Value::Big(_) => {
                "values side by side are a call; to subtract, put a space after the `-`, and in a list, use commas"
            }
            _ => "values side by side are a call; in a list, separate the items with commas",
        }),
    }
}
