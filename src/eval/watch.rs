//! What watched code reports: its calls and names for a trace, and its last comparison, for a failed proof or a near miss.

use smallvec::SmallVec;

use super::compile::{Compiler, compile};
use super::machine::{Compiled, Machine, Runnable, runnable};
use super::operand::{Evaluate, Operand};
use super::pattern::{Binding, new_part};
use super::recorder::Explorations;
use super::sides::Sides;
use crate::error::Result;
use crate::frontend::{Event, Occasion};
use crate::limits::stack;
use crate::resolve::tree::{Binary, Ending, Expr, Node, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::trace::{EntryKind, RecordEntry, fits, is_flat, narrate};
use crate::value::Value;

impl Compiler<'_> {
    /// The code for an expression, if it has something to report.
    pub fn watched_operand(&mut self, expr: &Expr) -> Option<Runnable> {
        let span = expr.span;
        let call = match &expr.node {
            Node::Call(call) => self.watched_call(call, span),
            Node::Binary(Binary::Join, sides) => self.watched_join(sides, span),
            Node::Form(kind, parts) => {
                let form = self.form(*kind, parts);
                return Some(runnable(move |machine, frame| machine.with_unwatched_code(|it| form(it, frame))));
            }
            Node::Block(items) if is_one_assignment(items, span) => {
                return Some(self.watched_assignment(items, span));
            }
            &Node::Global(index) => return Some(self.watched_global(index, span)),
            _ => return None,
        };
        let parts = self.operands(expr.parts());
        Some(runnable(move |machine, frame| {
            let mut values = SmallVec::<[Value; 4]>::new();
            for part in &parts {
                values.push(part.get(machine, frame)?);
            }
            call.run(machine, &mut values)
        }))
    }

    /// A card that was named at the top level wears that name in a form too.
    fn watched_global(&mut self, index: usize, name: Span) -> Runnable {
        let global = self.global(index);
        runnable(move |machine, frame| {
            let value = global.get(machine, frame)?;
            if let Value::Card(_) = value
                && machine.is_recording()
            {
                machine.watch.recorder.add(RecordEntry::new(EntryKind::Names(vec![(name, value.clone())]), name));
            }
            Ok(value)
        })
    }

    /// Reports the names of a function's decks, and if it is the whole performance, what that gives.
    pub fn watched_body(&self, code: Runnable, body: &Expr) -> Runnable {
        let names = self.names.to_vec();
        let outcome = last_statement(body).span;
        let has_outcome = body.ending() == Ending::Value && !matches!(body.tail().node, Node::Let(..));
        runnable(move |machine, frame| {
            if !machine.is_recording() {
                return code(machine, frame);
            }
            let is_whole = machine.watch.recorder.is_outermost();
            let decks = named(&names, frame).filter(|(_, value)| value.as_list().is_some()).collect::<Vec<_>>();
            if !decks.is_empty() && !is_whole {
                machine.watch.recorder.add(RecordEntry::new(EntryKind::Names(decks), outcome));
            }
            let value = code(machine, frame)?;
            if is_whole && has_outcome {
                let mut entry = RecordEntry::new(EntryKind::Outcome, outcome);
                entry.set_result(&value);
                machine.watch.recorder.add(entry);
            }
            Ok(value)
        })
    }

    /// Where each name of a pattern was written.
    pub fn watched_names(&self, pattern: &Pattern) -> Vec<(Slot, Span)> {
        let slots = if self.watched { pattern.slots() } else { Vec::new() };
        slots.into_iter().filter_map(|slot| self.names.iter().copied().find(|name| name.0 == slot)).collect()
    }

    /// Records a loop as a call would be, with its rounds inside it.
    pub fn watched_loop(&self, rounds: Runnable<()>, heading: Span) -> Runnable<()> {
        runnable(move |machine, frame| {
            if !machine.is_recording() {
                return rounds(machine, frame);
            }
            let watched = machine.functions;
            machine.watch.recorder.begin(RecordEntry::new(EntryKind::Loop, heading));
            let result = rounds(machine, frame);
            machine.functions = watched;
            machine.watch.recorder.end(None);
            result
        })
    }

    /// A statement such as `hands[player] = hand` may have been made into several, and is reported as one.
    fn watched_assignment(&mut self, items: &[Expr], span: Span) -> Runnable {
        let variables: Vec<_> = items.iter().filter_map(part_set_by).collect();
        let code = self.block(items);
        runnable(move |machine, frame| {
            let mark = machine.watch.recorder.mark();
            let value = code.get(machine, frame)?;
            if machine.is_recording() {
                let mut entry = RecordEntry::new(EntryKind::Let(Vec::new()), span);
                (entry.assigned, entry.inner) =
                    (named(&variables, frame).collect(), machine.watch.recorder.since(mark));
                machine.watch.recorder.add(entry);
            }
            Ok(value)
        })
    }

    /// The statement is a `let`, or sets a whole variable.
    pub fn watched_let(&mut self, pattern: &Pattern, value: &Expr, statement: &Expr) -> Operand {
        let span = statement.span;
        let assigned = if let Node::Assign(slot, _) = statement.node { vec![(slot, span)] } else { Vec::new() };
        let names = self.watched_names(pattern);
        let is_taken_apart = matches!(pattern, Pattern::List { .. });
        let source = (value.span != span).then_some(value.span);
        let value = self.operand(value);
        let pattern = pattern.clone();
        Operand::Code(runnable(move |machine, frame| {
            let mark = machine.watch.recorder.mark();
            let value = value.get(machine, frame)?;
            let whole = value.as_list().filter(|list| is_taken_apart && is_flat(list)).map(|_| value.clone());
            Binding::bind(&pattern, value, machine, frame)?;
            if !names.is_empty() && machine.is_recording() {
                let mut entry = RecordEntry::new(EntryKind::Let(named(&names, frame).collect()), span);
                whole.iter().for_each(|list| entry.add_input(list, source));
                (entry.assigned, entry.inner) = (named(&assigned, frame).collect(), machine.watch.recorder.since(mark));
                machine.watch.recorder.add(entry);
            }
            Ok(Value::None)
        }))
    }

    pub fn watched_comparison<T: From<bool>>(
        &mut self,
        comparison: Comparison,
        sides: &[Expr; 2],
        span: Span,
    ) -> Runnable<T> {
        let left = self.operand(&sides[0]);
        let right = self.operand(&sides[1]);
        let sides = Sides::of(sides, span);
        runnable(move |machine, frame| {
            let values = [left.get(machine, frame)?, right.get(machine, frame)?];
            let holds = machine.compare(comparison, &sides, &values[0], &values[1])?;
            machine.chance.note_near_miss(|miss| miss.compared(&values));
            // Outside a form, an error reads the same with a trace as without.
            machine.watch.last_comparison =
                (!holds && machine.chance.repeated_by().is_some()).then_some((sides, values));
            Ok(holds.into())
        })
    }
}

/// Whether a block is what the resolver has made of one assignment, or of a `from` on a part of a variable.
fn is_one_assignment(items: &[Expr], whole: Span) -> bool {
    let [first, .., last @ Expr { node: Node::Assign(..), .. }] = items else {
        return items.iter().any(|item| part_set_by(item).is_some());
    };
    // Between a script's own braces, no statement starts or ends where the block does.
    part_set_by(last).is_some() || last.span.start == whole.start || first.span == whole
}

/// The variable that a statement gives a new part, and where that part is written. A constant is only the filler that
/// stands in for a part while it is being changed.
fn part_set_by(statement: &Expr) -> Option<(Slot, Span)> {
    let Node::Assign(variable, value) = &statement.node else { return None };
    new_part(value)?.as_constant().is_none().then_some((*variable, statement.span))
}

/// A pipeline is a block too, but its last item is only its last stage.
fn last_statement(body: &Expr) -> &Expr {
    match &body.node {
        Node::Remembering(inner) | Node::Returning(inner) => last_statement(inner),
        Node::Block(items) if items.len() > 1 => &items[items.len() - 1],
        _ => body,
    }
}

/// The values of some names, apart from those that are too large to keep.
fn named(names: &[(Slot, Span)], frame: &[Value]) -> impl Iterator<Item = (Span, Value)> {
    names.iter().filter(|&&(slot, _)| fits(&frame[slot])).map(|&(slot, name)| (name, frame[slot].clone()))
}

impl<'a> Machine<'a> {
    /// As [`Machine::run_statement`], with the program's functions as watched code. Gives the record too.
    pub fn run_watched(
        &mut self,
        statement: &Compiled,
        functions: &'a [Compiled],
        explorations: &mut Explorations,
    ) -> (Result<(Value, Vec<Value>)>, Vec<RecordEntry>) {
        self.functions = functions;
        std::mem::swap(&mut self.watch.recorder.explorations, explorations);
        let result = self.run_statement(statement);
        std::mem::swap(&mut self.watch.recorder.explorations, explorations);
        (result, self.watch.recorder.take())
    }

    /// Lends a machine on which every function is watched, if this thread has the program as it was written.
    pub(super) fn with_watched_code<T>(&mut self, work: impl FnOnce(&mut Machine<'_>) -> T) -> Option<T> {
        let written = self.written?.functions;
        // Compiling takes more stack than a call is sure to have.
        Some(stack::on_new_segment(|| {
            let mut globals = self.globals.to_vec();
            let functions: Vec<_> =
                written.iter().map(|function| compile(function, written, &mut globals, true)).collect();
            let mut machine = Machine::new(&functions, &globals, self.budget, self.chance, self.frontend, self.written);
            (machine.calls, machine.seats) = (self.calls, self.seats.for_a_form(0));
            work(&mut machine)
        }))
    }

    pub fn show_trace(&mut self, occasion: Occasion, lead_up: &[&RecordEntry], entries: &[RecordEntry]) -> Result<()> {
        let trace = self.written.and_then(|written| narrate(occasion, lead_up, entries, written.sources));
        trace.map_or(Ok(()), |trace| self.frontend.show(Event::Trace(&trace), self.budget))
    }

    pub(super) fn record_names(&mut self, names: &[(Slot, Span)], frame: &[Value], span: Span) {
        if self.is_recording() {
            self.watch.recorder.add(RecordEntry::new(EntryKind::Names(named(names, frame).collect()), span));
        }
    }

    pub(super) fn record_round(&mut self, heading: Span) {
        if self.chance.is_traced() && self.watch.recorder.is_innermost(heading) {
            self.watch.recorder.end_round(None);
            self.stop_watching_if_unseen();
        }
    }

    /// Whether what happens next goes in the record.
    pub(super) fn is_recording(&mut self) -> bool {
        if !self.chance.is_traced() {
            return false;
        }
        let recorder = &mut self.watch.recorder;
        let is_recording = recorder.is_looking() && recorder.has_room();
        self.stop_watching_if_unseen();
        is_recording
    }

    /// The innermost call takes up the watched code again when it ends.
    pub(super) fn stop_watching_if_unseen(&mut self) {
        if !self.watch.recorder.is_looking() {
            self.functions = self.unwatched;
        }
    }

    fn with_unwatched_code<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let watched = std::mem::replace(&mut self.functions, self.unwatched);
        let result = work(self);
        self.functions = watched;
        result
    }

    /// Does some work of which nothing is recorded, not even a choice.
    pub(super) fn without_watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_traced = self.chance.is_traced();
        self.chance.set_traced(false);
        let result = self.with_unwatched_code(work);
        self.chance.set_traced(was_traced);
        result
    }
}
