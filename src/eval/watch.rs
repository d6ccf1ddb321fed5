//! What watched code reports: each stage and choice for `--trace`, and the last comparison for a failed proof.

use super::compile::Compiler;
use super::operand::Part;
use super::operator::Sides;
use super::{Code, Machine, code};
use crate::chance::Site;
use crate::error::Result;
use crate::frontend::{Event, Step, Trace};
use crate::ops::Hidden;
use crate::resolve::tree::{Callee, Expr, Node, Stage};
use crate::source::{Span, one_line};
use crate::syntax::ast::Comparison;
use crate::value::Value;

#[derive(Default)]
pub struct Watch {
    /// The pipelines under way, each with its deck so far and the width of its labels.
    pipelines: Vec<(Value, usize)>,
    /// The latest comparison, if it was false.
    pub last_comparison: Option<(Sides, [Value; 2])>,
}

impl Compiler<'_> {
    pub fn stage(&mut self, stage: Stage, inner: &Expr, span: Span) -> Code {
        // A deferred shuffle has moved nothing yet. The stage that it was fused with covers it.
        let is_deferred = matches!(&inner.tail().node, Node::Call(call)
            if matches!(call.callee, Callee::Operation(id) if id.operation().hidden_as == Some(Hidden::DeferredShuffle)));
        let (label, inner) = (if stage.is_first { span } else { inner.span }, self.operand(inner));
        code(move |machine, frame| {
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
    ) -> Code<T> {
        let (left, right, sides) = (self.operand(&sides[0]), self.operand(&sides[1]), Sides::of(sides, span));
        code(move |machine, frame| {
            let values = [left.get(machine, frame)?, right.get(machine, frame)?];
            let holds = sides.compare(comparison, &values[0], &values[1])?;
            machine.watch.last_comparison = (!holds).then_some((sides, values));
            Ok(holds.into())
        })
    }
}

impl Machine<'_> {
    fn show_stage(&mut self, stage: Stage, label: Span, value: &Value, is_deferred: bool) -> Result<()> {
        let before = if stage.is_first { None } else { self.watch.pipelines.pop() };
        if !is_deferred {
            let step = before.as_ref().map_or(Step::Start, |(before, _)| Step::Stage { before });
            self.show(step, label, stage.label_width, self.watch.pipelines.len(), value)?;
        }
        if !stage.is_last {
            self.watch.pipelines.push((value.clone(), stage.label_width));
        }
        Ok(())
    }

    pub(super) fn show_choice(&mut self, site: Site, value: &Value) -> Result<()> {
        let label_width = self.watch.pipelines.last().map_or(0, |&(_, width)| width);
        self.show(Step::Choice, site.span, label_width, self.watch.pipelines.len().saturating_sub(1), value)
    }

    fn show(&mut self, step: Step<'_>, label: Span, label_width: usize, depth: usize, value: &Value) -> Result<()> {
        let label = self.stage.map(|stage| one_line(stage.sources.text(label), 60)).unwrap_or_default();
        self.frontend.show(Event::Trace(Trace { step, label: &label, label_width, depth, value }), self.budget)
    }
}
