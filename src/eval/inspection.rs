//! Shows the inspector what runs, while the stop flag asks for that, and passes its warnings on.

use super::body::FormBody;
use super::machine::{Machine, Written};
use super::sides::Sides;
use crate::chance::{self, Findings, Form};
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::inspect::{self, Afterwards, Inspector, PERFORMANCES, Seen};
use crate::ops::{Context, Operation, operators};
use crate::source::{Sources, Span};
use crate::syntax::ast::Comparison;
use crate::value::{Callable, Value};

impl Machine<'_> {
    /// Lets the inspector do some work, if it may still do that much. A rehearsal that may not is over.
    pub(super) fn inspect<T>(
        &mut self,
        work: usize,
        look: impl FnOnce(&mut Inspector, &Sources) -> T,
    ) -> Result<Option<T>> {
        if let Some(calls_left) = &mut self.chance.calls_left {
            *calls_left = calls_left.checked_sub(work).ok_or_else(|| Code::Limit.error("a check is over"))?;
            return Ok(None);
        }
        let Some(written) = self.written.filter(|_| self.budget.stop.is_inspecting()) else { return Ok(None) };
        let mut inspector = written.inspector.borrow_mut();
        if inspector.spend(work) {
            let seen = look(&mut inspector, written.sources);
            drop(inspector);
            return self.warn().map(|()| Some(seen));
        } else if inspector.is_rehearsing() {
            return Err(Code::Limit.error("a rehearsal is over"));
        }
        self.budget.stop.set_inspecting(false);
        Ok(None)
    }

    fn warn(&mut self) -> Result<()> {
        self.written.map_or(Ok(()), |written| {
            written.inspector.borrow_mut().report(written.sources, self.frontend, self.budget)
        })
    }

    pub(super) fn apply_and_inspect(
        &mut self,
        operation: &'static Operation,
        span: Span,
        arguments: &mut [Value],
    ) -> Flow<Value> {
        let call = Seen { operation, span, arguments };
        let functions = self.written.map_or(&[][..], |written| written.functions);
        let mut afterwards = self.inspect(call.size(), |inspector, _| inspector.before(call, functions))?;
        let mut context = Context { operation, span, budget: self.budget, runtime: self };
        let result = context.apply_plainly(arguments)?;
        let numbered = afterwards.as_mut().and_then(|afterwards| afterwards.numbered_arguments(&result));
        let numbers = numbered.and_then(|arguments| context.apply_plainly(arguments).ok());
        Ok(self.inspect_result(afterwards, result, numbers)?)
    }

    #[cold]
    pub(super) fn join_and_inspect(&mut self, left: Value, right: Value) -> Result<Value> {
        let afterwards = self.inspect(0, |inspector, _| inspector.before_join([&left, &right]))?;
        self.inspect_result(afterwards, operators::join(left, right, self.budget)?, None)
    }

    fn inspect_result(
        &mut self,
        afterwards: Option<Afterwards>,
        mut result: Value,
        numbers: Option<Value>,
    ) -> Result<Value> {
        if let Some(afterwards) = afterwards {
            let work = (result.footprint().bytes / 512).try_into().unwrap_or(usize::MAX);
            self.inspect(work, |inspector, _| inspector.after(afterwards, &mut result, numbers))?;
        }
        Ok(result)
    }

    #[inline(never)]
    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        sides: &Sides,
        left: &Value,
        right: &Value,
    ) -> Result<bool> {
        let holds = sides.compare(comparison, left, right)?;
        if !self.budget.stop.is_inspecting() {
            return Ok(holds);
        } else if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let work = [left, right]
                .iter()
                .filter_map(|side| side.as_list())
                .map(|list| list.len() / 8)
                .fold(1, usize::saturating_add);
            self.inspect(work, |inspector, sources| {
                inspector.compared([left, right], sides.each, sides.whole, sources)
            })?;
        } else {
            self.inspect(0, |inspector, _| inspector.ordered([left, right], sides.whole))?;
        }
        Ok(holds)
    }

    /// Performs a form's body a few times for the inspector. What goes wrong there is for the form itself to report.
    pub(super) fn rehearse(&mut self, form: Form, body: &Value, keyword: Span) -> Result<()> {
        let (Some(written), Value::Function(function)) = (self.written, body) else { return Ok(()) };
        if !self.is_watched(written) || !written.inspector.borrow_mut().start_rehearsal(keyword, form.is_proof()) {
            return Ok(());
        }
        let was_inspecting = self.budget.stop.set_inspecting(true);
        let end_performance = |outcome: Option<&Value>| {
            let mut inspector = written.inspector.borrow_mut();
            inspector.end_performance(outcome);
            inspector.has_a_player()
        };
        let mut perform =
            |performances| chance::rehearse(&mut FormBody::new(self, body), performances, end_performance);
        let made_no_choice = perform(PERFORMANCES);
        Inspector::look_again(written.inspector, body, made_no_choice, |performances| _ = perform(performances));
        self.budget.stop.set_inspecting(was_inspecting);

        let mut inspector = written.inspector.borrow_mut();
        let could_choose = function.may_choose()
            || matches!(function.callable, Callable::Script(code) if written.functions[code].chooses);
        if made_no_choice && !could_choose && !form.is_proof() {
            inspector.nothing_chosen(keyword);
        }
        let code = inspect::Code { functions: written.functions, globals: self.globals, sources: written.sources };
        inspector.end_rehearsal(body, code);
        drop(inspector);
        self.warn()
    }

    /// Runs a form with the inspector looking away. Within a rehearsal the work must still be counted.
    pub(super) fn uninspected<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let stop = &self.budget.stop;
        let Some(Written { inspector, .. }) = self.written.filter(|_| stop.is_inspecting()) else { return run(self) };
        if self.chance.calls_left.is_some() {
            return run(self);
        }
        let allowance = inspector.borrow().rehearsal_allowance();
        stop.set_inspecting(allowance.is_some());
        self.chance.calls_left = allowance;
        let result = run(self);
        let spent = allowance.zip(self.chance.calls_left.take()).map_or(0, |(before, after)| before - after);
        inspector.borrow_mut().spend(spent);
        stop.set_inspecting(true);
        result
    }

    /// Whether the running code is at the top level, or is part of a rehearsal.
    fn is_watched(&self, written: Written<'_>) -> bool {
        let is_rehearsing = written.inspector.borrow().is_rehearsing();
        self.chance.repeated_by().is_none() || (is_rehearsing && self.chance.calls_left.is_none())
    }

    pub(super) fn inspect_findings(&mut self, trials: u64, findings: &Findings, keyword: Span) -> Result<()> {
        let Some(written) = self.written.filter(|&written| self.is_watched(written)) else { return Ok(()) };
        let mut inspector = written.inspector.borrow_mut();
        inspector.odds_found(&findings.value, keyword, findings.joined_maps);
        if self.chance.repeated_by().is_none() {
            inspector.trials_kept(keyword, u64::try_from(&findings.coverage.covered).unwrap_or(trials), trials);
        }
        drop(inspector);
        self.warn()
    }
}
