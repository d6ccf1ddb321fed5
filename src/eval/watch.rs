//! What watched code reports: each stage and choice for a trace, and the last comparison for a failed proof.

use super::compile::Compiler;
use super::machine::{Machine, Runnable, Written, runnable};
use super::operand::Part;
use super::sides::Sides;
use crate::chance::Site;
use crate::error::Result;
use crate::frontend::{Event, Step, Trace};
use crate::resolve::tree::{Callee, Expr, Node, Stage};
use crate::source::{Place, Span};
use crate::syntax::ast::Comparison;
use crate::value::Value;
use crate::wording::{grouped, one_line};

/// Enough for the 52 in-faros that restore a pack.
const MOST_ROUNDS: usize = 52;

impl Compiler<'_> {
    pub fn stage(&mut self, stage: Stage, inner: &Expr, span: Span) -> Runnable {
        // A deferred shuffle has moved nothing yet. The stage that it was fused with covers it.
        let is_deferred = matches!(&inner.tail().node, Node::Call(call)
            if matches!(call.callee, Callee::Operation(id) if id.is_variant && !id.operation().chooses));
        let label = if stage.is_first { span } else { inner.span };
        let call = inner.tail().span;
        let inner = self.operand(inner);
        runnable(move |machine, frame| {
            if !machine.chance.is_traced() {
                return inner.get(machine, frame);
            }
            machine.watch.stage_calls.push(call);
            let result = inner.get(machine, frame);
            machine.watch.stage_calls.pop();
            match &result {
                Ok(value) => machine.show_stage(stage, label, value, is_deferred)?,
                Err(_) => machine.show_waiting_choice()?,
            }
            result
        })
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
            machine.watch.last_comparison = (!holds).then_some((sides, values));
            Ok(holds.into())
        })
    }
}

impl Machine<'_> {
    /// A stage that gives just what it chose is shown once, as a choice.
    fn show_stage(&mut self, stage: Stage, source: Span, value: &Value, is_deferred: bool) -> Result<()> {
        let is_choice = self.watch.waiting_choice.take_if(|(_, chosen)| chosen.is_same(value)).is_some();
        self.show_waiting_choice()?;
        let before = if stage.is_first { None } else { self.watch.pipelines.pop().map(|(before, _)| before) };
        let step = match before {
            _ if is_choice => Step::Choice,
            Some(_) => Step::Stage,
            None => Step::Start,
        };
        let depth = self.watch.pipelines.len();
        if !is_deferred {
            let (label, place) = &self.describe(source);
            let trace = Trace {
                step,
                is_first: before.is_none(),
                label,
                place,
                label_width: stage.label_width,
                depth,
                before: before.as_ref(),
                value,
            };
            self.frontend.show(Event::Trace(trace), self.budget)?;
        }
        if !stage.is_last {
            self.watch.pipelines.push((value.clone(), stage.label_width));
        }
        Ok(())
    }

    pub(super) fn show_choice(&mut self, site: Site, value: &Value) -> Result<()> {
        self.show_waiting_choice()?;
        if self.watch.stage_calls.last() == Some(&site.span) {
            self.watch.waiting_choice = Some((site.span, value.clone()));
            return Ok(());
        }
        self.show_within_stage(Step::Choice, site.span, None, value)
    }

    /// Shows the deck after a round of a loop that is a stage. The stage's own line stands for the last round.
    pub(super) fn show_round(&mut self, call: Span, round: usize, value: &Value) -> Result<()> {
        if self.watch.stage_calls.last() != Some(&call) {
            return Ok(());
        }
        let is_choice = self.watch.waiting_choice.take_if(|(_, chosen)| chosen.is_same(value)).is_some();
        self.show_waiting_choice()?;
        // Every choice is shown. Of the other rounds of a long loop, a few show how it goes on.
        if !is_choice && round > MOST_ROUNDS && round != 10usize.pow(round.ilog10()) {
            return Ok(());
        }
        let step = if is_choice { Step::Choice } else { Step::Stage };
        self.show_within_stage(step, call, Some(&format!("round {}", grouped(round))), value)
    }

    fn show_waiting_choice(&mut self) -> Result<()> {
        let Some((source, value)) = self.watch.waiting_choice.take() else { return Ok(()) };
        self.show_within_stage(Step::Choice, source, None, &value)
    }

    /// The label is the source, unless another is given.
    fn show_within_stage(&mut self, step: Step, source: Span, label: Option<&str>, value: &Value) -> Result<()> {
        let label_width = self.watch.pipelines.last().map_or(0, |&(_, width)| width);
        let depth = self.watch.pipelines.len().saturating_sub(1);
        let (written, place) = &self.describe(source);
        let label = label.unwrap_or(written);
        let trace = Trace { step, is_first: false, label, place, label_width, depth, before: None, value };
        self.frontend.show(Event::Trace(trace), self.budget)
    }

    /// Some source on one line, and where it is.
    fn describe(&self, source: Span) -> (String, Place) {
        let Some(Written { sources, .. }) = self.written else { return Default::default() };
        (one_line(sources.text(source), 60), sources.place(source))
    }
}
