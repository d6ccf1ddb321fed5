//! Runs a pipeline such as `map f | keep g | sum` on a very long list a piece at a time, so that no list is held between
//! its stages. If a function fails, prints or chooses, the order of the calls matters, and it starts again on the whole.

use super::call::CallSpans;
use super::compile::Compiler;
use super::machine::{Machine, Runnable, runnable};
use super::operand::{Operand, Part};
use super::watched_call::WatchedCall;
use crate::flow::Flow;
use crate::ops::facts::Combine;
use crate::ops::{Context, Operation, operators};
use crate::resolve::tree::{Call, Callee, Node};
use crate::source::Span;
use crate::value::number::Arithmetic;
use crate::value::{Kind, List, Value};

const PIECE: usize = 4096;
/// A shorter list takes little room, and the warnings look at it whole.
const LONG: usize = 64 * PIECE;

struct Stage {
    operation: &'static Operation,
    /// A name or a function, which has no effect, and so can be read before the stages ahead of it have run.
    argument: Option<Operand>,
    spans: CallSpans,
    watched: Option<WatchedCall>,
}

impl Compiler<'_> {
    /// The code for a call, if it ends such a pipeline.
    pub fn in_pieces(&mut self, last: &Call, span: Span) -> Option<Runnable> {
        let combine = stage_of(last)?.facts.in_pieces?;
        let mut calls = vec![(last, span)];
        let mut source = last.piped.as_ref()?;
        while let Node::Call(call) = &source.node
            && stage_of(call).is_some_and(|operation| operation.facts.in_pieces == Some(Combine::Join))
            && let Some(deck) = &call.piped
        {
            calls.push((call, source.span));
            source = deck;
        }
        if calls.len() < 2 {
            return None;
        }
        let source = self.operand(source);
        let stage = |(call, span): (&Call, Span)| {
            let argument = call.arguments.first().map(|argument| self.operand(argument));
            let watched = self.watched.then(|| self.watched_call(call, span));
            Some(Stage { operation: stage_of(call)?, argument, spans: CallSpans::of(call, span), watched })
        };
        let stages = calls.into_iter().rev().map(stage).collect::<Option<Vec<_>>>()?;
        Some(runnable(move |machine, frame| {
            let deck = source.get(machine, frame)?;
            if let Some(list) = deck.as_list().filter(|list| list.len() >= LONG)
                && let Some(result) =
                    machine.without_watching(|machine| machine.piece_by_piece(&stages, list, combine, frame))
            {
                return Ok(result);
            }
            machine.run_stages(&stages, deck, frame)
        }))
    }
}

fn stage_of(call: &Call) -> Option<&'static Operation> {
    let has_no_effect =
        |node: &Node| matches!(node, Node::Constant(_) | Node::Local { .. } | Node::Global(_) | Node::Closure { .. });
    let Callee::Operation(id) = call.callee else { return None };
    call.arguments.iter().all(|argument| has_no_effect(&argument.node)).then(|| id.operation())
}

impl Machine<'_> {
    fn run_stages(&mut self, stages: &[Stage], mut deck: Value, frame: &mut [Value]) -> Flow<Value> {
        for Stage { operation, argument, spans, watched } in stages {
            let argument = argument.as_ref().map(|argument| argument.get(self, frame)).transpose()?;
            if let Some(call) = watched {
                deck = call.run(self, &mut [deck].into_iter().chain(argument).collect::<Vec<_>>())?;
                continue;
            }
            let mut context = Context { operation, span: spans.whole, budget: self.budget, runtime: self };
            let result = match argument {
                Some(argument) => context.apply(&mut [argument, deck]),
                None => context.apply(&mut [deck]),
            };
            deck = result.map_err(|exit| exit.map_error(|error| spans.locate(error)))?;
        }
        Ok(deck)
    }

    #[cold]
    fn piece_by_piece(&mut self, stages: &[Stage], list: &List, combine: Combine, frame: &[Value]) -> Option<Value> {
        // A value is found in a range at once, however long that is.
        stages[0]
            .argument
            .as_ref()?
            .get(self, &mut frame.to_vec())
            .ok()
            .filter(|first| first.kind() == Kind::Function)?;
        self.inspect(list.len(), |_, _| ()).ok()?;
        let around = self.chance.refuse_effects(stages[0].operation.name);
        let nothing = if combine == Combine::Join { List::range(0, 0).into() } else { Value::Int(0) };
        let result = (0..list.len()).step_by(PIECE).try_fold(nothing, |so_far, start| {
            let piece = list.slice(start..list.len().min(start + PIECE));
            let next = self.run_stages(stages, piece.into(), &mut frame.to_vec()).ok()?;
            match combine {
                Combine::Join => operators::join(so_far, next, self.budget).ok(),
                Combine::Add => operators::arithmetic(Arithmetic::Add, &so_far, &next).ok(),
            }
        });
        self.chance.restore(around);
        result
    }
}
