//! A call in watched code: the plain call, with a record of what it got and gave.

use super::compile::Compiler;
use super::machine::{Machine, Runnable};
use super::recorder::Exploration;
use crate::flow::{Exit, Flow};
use crate::ops::{Context, Handling, Operation};
use crate::resolve::tree::{Binary, Call, Callee, Expr, Node};
use crate::source::Span;
use crate::trace::{CallInput, EntryKind, RecordEntry, fits, is_flat};
use crate::value::{Callable, List, Value};

pub struct WatchedCall {
    /// The plain call, whose frame is the values of its parts, in the order that they are worked out.
    plain: Runnable,
    target: Target,
    span: Span,
    /// For each argument, its slot in that frame and where it was written.
    arguments: Vec<(usize, Option<Span>)>,
    is_piped: bool,
}

enum Target {
    Known(Callable),
    /// The function in this slot.
    InSlot(usize),
    Join,
}

/// Stands for a part of a call that has been worked out already.
fn in_slot(slot: usize, part: &Expr) -> Expr {
    Node::Local { slot, last_use: true }.at(part.span)
}

/// Where a value was written. A call that only passes it on, as a shuffle that is yet to be made does, is looked past.
fn source_of(value: &Expr, written: Option<Span>) -> Option<Span> {
    match &value.tail().node {
        Node::Call(call) if matches!(call.callee, Callee::Operation(id) if id.operation().handling() == Handling::Nothing) => {
            source_of_deck(call)
        }
        _ => written,
    }
}

fn source_of_deck(call: &Call) -> Option<Span> {
    match &call.piped {
        Some(deck) => source_of(deck, call.previous),
        None => call.arguments.last().and_then(|deck| source_of(deck, Some(deck.span))),
    }
}

impl Compiler<'_> {
    pub fn watched_call(&mut self, call: &Call, span: Span) -> WatchedCall {
        let piped = call.piped.as_ref().map(|deck| in_slot(0, deck));
        let after_pipe = usize::from(piped.is_some());
        let (callee, target) = match &call.callee {
            &Callee::Operation(id) => (Callee::Operation(id), Target::Known(Callable::Native(id))),
            &Callee::Known(code) => (Callee::Known(code), Target::Known(Callable::Script(code))),
            Callee::Value(callee) => (Callee::Value(in_slot(after_pipe, callee)), Target::InSlot(after_pipe)),
        };
        let slots = after_pipe + usize::from(matches!(target, Target::InSlot(_)))..;
        let written = call.arguments.iter().zip(slots);
        let arguments = written.clone().map(|(argument, slot)| (slot, source_of(argument, Some(argument.span))));
        let arguments = arguments.chain(piped.as_ref().map(|_| (0, source_of_deck(call)))).collect();
        let plain = Call {
            callee,
            arguments: written.map(|(argument, slot)| in_slot(slot, argument)).collect(),
            piped,
            ..*call
        };
        WatchedCall { plain: self.call(&plain, span), target, span, arguments, is_piped: call.piped.is_some() }
    }

    pub fn watched_join(&mut self, [left, right]: &[Expr; 2], span: Span) -> WatchedCall {
        let plain = self.binary(Binary::Join, &[in_slot(0, left), in_slot(1, right)], span);
        let arguments = vec![(0, Some(left.span)), (1, Some(right.span))];
        WatchedCall { plain, target: Target::Join, span, arguments, is_piped: false }
    }
}

fn picks_a_pile(operation: &Operation, from: Option<&Value>) -> bool {
    matches!(operation.handling(), Handling::Picks | Handling::Moves)
        && from.and_then(Value::as_list).is_some_and(|list| !is_flat(list))
}

impl WatchedCall {
    pub fn run(&self, machine: &mut Machine<'_>, parts: &mut [Value]) -> Flow<Value> {
        machine.chance.note_near_miss(|miss| miss.steps += 1);
        if !machine.is_recording() {
            return (self.plain)(machine, parts);
        }
        let Some((operation, arguments)) = self.begin(machine, parts) else { return (self.plain)(machine, parts) };
        let watched = machine.functions;
        machine.stop_watching_if_unseen();
        let result = (self.plain)(machine, parts);
        machine.functions = watched;
        self.end(machine, operation, arguments, result)
    }

    /// Starts the call's entry. Gives its operation, if it is one, and the arguments if they are needed afterwards.
    #[inline(never)]
    fn begin(&self, machine: &mut Machine<'_>, parts: &[Value]) -> Option<(Option<&'static Operation>, Vec<Value>)> {
        let (callable, given) = match self.target {
            Target::Known(callable) => (Some(callable), &[][..]),
            Target::InSlot(slot) => match &parts[slot] {
                Value::Function(function) if function.arity == self.arguments.len() => match function.callable {
                    Callable::Native(_) => (Some(function.callable), &function.captured[..]),
                    script => (Some(script), &[][..]),
                },
                _ => return None,
            },
            Target::Join => (None, &[][..]),
        };
        let kind = match callable {
            Some(Callable::Native(id)) => EntryKind::Operation(id.operation()),
            Some(Callable::Script(code)) => EntryKind::Function(code),
            None => EntryKind::Join,
        };
        let mut entry = RecordEntry { is_piped: self.is_piped, ..RecordEntry::new(kind, self.span) };
        let operation = entry.operation();
        let written = self.arguments.iter().map(|&(slot, span)| (&parts[slot], span));
        let arguments = given.iter().map(|value| (value, None)).chain(written);
        for (index, (value, span)) in arguments.clone().enumerate() {
            let is_handled = operation.is_none_or(|operation| operation.handles(index));
            if is_handled {
                entry.add_input(value, span);
            }
            let is_last = index + 1 == given.len() + self.arguments.len();
            if operation.is_some() && (!is_handled || (!is_last && value.address().is_none())) && fits(value) {
                entry.settings.push((index, CallInput { value: value.clone(), span }));
            }
        }
        let last = arguments.clone().last().map(|(value, _)| value);
        let is_needed =
            |it: &Operation| it.explores() || picks_a_pile(it, last) || (it.moves_by_position() && !entry.is_large);
        let kept = arguments.filter(|_| operation.is_some_and(is_needed)).map(|(value, _)| value.clone()).collect();
        machine.watch.recorder.begin(entry);
        Some((operation, kept))
    }

    #[inline(never)]
    fn end(
        &self,
        machine: &mut Machine<'_>,
        operation: Option<&'static Operation>,
        mut arguments: Vec<Value>,
        mut result: Flow<Value>,
    ) -> Flow<Value> {
        let mut positions = None;
        if let (Some(operation), Ok(value)) = (operation, &result) {
            if operation.explores()
                && let ([step, start], Value::List(decks)) = (&arguments[..], value)
            {
                let step = CallInput { value: step.clone(), span: self.arguments[0].1 };
                let exploration = Exploration { step, start: start.clone(), decks: decks.clone() };
                machine.watch.recorder.explorations.add(exploration);
            } else if picks_a_pile(operation, arguments.last()) {
                if let Some(exploration) = machine.watch.recorder.explorations.finder_of(value).cloned()
                    && let Err(exit) = machine.uninspected(|machine| machine.retrace(&exploration, self.span, value))
                {
                    result = Err(exit);
                }
            } else if operation.moves_by_position() && fits(value) {
                positions = self.positions(machine, operation, &mut arguments);
            }
        }
        machine.watch.recorder.is_undoing |= result.as_ref().is_err_and(|exit| matches!(**exit, Exit::Paused));
        if let Some(entry) = machine.watch.recorder.end(result.as_ref().ok()) {
            (entry.positions, entry.best_play) = (positions, machine.chance.take_best_play());
        }
        result
    }

    /// Makes the move again on the positions of its cards, since equal cards cannot show where each one went.
    fn positions(
        &self,
        machine: &mut Machine<'_>,
        operation: &'static Operation,
        arguments: &mut [Value],
    ) -> Option<Value> {
        let deck = arguments.last_mut()?;
        let size = deck.as_list()?.len();
        *deck = List::range(0, size).into();
        Context { operation, span: self.span, budget: machine.budget, runtime: machine }.apply_plainly(arguments).ok()
    }
}
