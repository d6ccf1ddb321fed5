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
use crate::wording::one_line;

impl Compiler<'_> {
    pub fn stage(&mut self, stage: Stage, inner: &Expr, span: Span) -> Runnable {
        // A deferred shuffle has moved nothing yet. The stage that it was fused with covers it.
        let is_deferred = matches!(&inner.tail().node, Node::Call(call)
            if matches!(call.callee, Callee::Operation(id) if id.is_variant && !id.operation().chooses));
        let label = if stage.is_first { span } else { inner.span };
        let inner = self.operand(inner);
        runnable(move |machine, frame| {
            let value = inner.get(machine, frame)?;
            if machine.chance.is_traced() {
                machine.show_stage(stage, label, &value, is_deferred)?;
            }
            Ok(value)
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
    fn show_stage(&mut self, stage: Stage, source: Span, value: &Value, is_deferred: bool) -> Result<()> {
        let before = if stage.is_first { None } else { self.watch.pipelines.pop().map(|(before, _)| before) };
        let step = if before.is_some() { Step::Stage } else { Step::Start };
        let depth = self.watch.pipelines.len();
        if !is_deferred {
            let (label, place) = &self.describe(source);
            let trace =
                Trace { step, label, place, label_width: stage.label_width, depth, before: before.as_ref(), value };
            self.frontend.show(Event::Trace(trace), self.budget)?;
        }
        if !stage.is_last {
            self.watch.pipelines.push((value.clone(), stage.label_width));
        }
        Ok(())
    }

    pub(super) fn show_choice(&mut self, site: Site, value: &Value) -> Result<()> {
        let label_width = self.watch.pipelines.last().map_or(0, |&(_, width)| width);
        let depth = self.watch.pipelines.len().saturating_sub(1);
        let (label, place) = &self.describe(site.span);
        let trace = Trace { step: Step::Choice, label, place, label_width, depth, before: None, value };
        self.frontend.show(Event::Trace(trace), self.budget)
    }

    /// Some source on one line, and where it is.
    fn describe(&self, source: Span) -> (String, Place) {
        let Some(Written { sources, .. }) = self.written else { return Default::default() };
        (one_line(sources.text(source), 60), sources.place(source))
    }
}
