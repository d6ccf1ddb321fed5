//! Shows the inspector what runs, while the stop flag asks for that, and passes its findings on.

use super::body::FormBody;
use super::compile::compile;
use super::machine::{Machine, Written};
use super::reach::reach;
use super::sides::Sides;
use crate::chance::{self, Findings, Form, Halt};
use crate::engines;
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::inspect::{Afterwards, InspectedCall, Inspector, Listing, PERFORMANCES, with_guard};
use crate::limits::stack;
use crate::ops::rule::Rule;
use crate::ops::{Context, Operation, operators};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::{Items, Value};

impl<'a> Written<'a> {
    fn listing(self) -> Listing<'a> {
        Listing { functions: self.functions, sources: self.sources }
    }
}

impl Machine<'_> {
    /// Lets the inspector do some work, if its allowance covers that. When it does not, a rehearsal ends, and any other
    /// code goes on uninspected.
    pub(super) fn inspect<T>(
        &mut self,
        work: usize,
        look: impl FnOnce(&mut Inspector, Listing<'_>) -> T,
    ) -> Result<Option<T>> {
        if let Some(calls_left) = &mut self.chance.calls_left {
            *calls_left = calls_left.checked_sub(work).ok_or_else(|| Code::Limit.error("a check is over"))?;
            return Ok(None);
        }
        let Some(written) = self.written.filter(|_| self.budget.stop.is_inspecting()) else { return Ok(None) };
        let mut inspector = written.inspector.borrow_mut();
        if inspector.spend(work) {
            let seen = look(&mut inspector, written.listing());
            drop(inspector);
            return self.report_findings().map(|()| Some(seen));
        } else if inspector.is_rehearsing() {
            return Err(Code::Limit.error("a rehearsal is over"));
        }
        self.budget.stop.set_inspecting(false);
        Ok(None)
    }

    fn report_findings(&mut self) -> Result<()> {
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
        let call = InspectedCall { operation, span, arguments };
        let size = |argument: &Value| match argument {
            Value::Map(map) => map.entries().len(),
            _ => argument.as_list().map_or(0, |list| list.len()),
        };
        // A local search only picks one item, so `choose 1..100_000` must not use up its calls. Any other list is still charged
        // for, since it may have taken that long to make, as `permutations 1..9` does.
        let is_range = |options: &Value| options.as_list().is_some_and(|it| matches!(it.items(), Items::Range { .. }));
        let picks_one =
            operation.rule == Rule::Choose && self.chance.wants_near_miss() && call.arguments.iter().all(is_range);
        let work = if picks_one { 1 } else { call.arguments.iter().map(size).fold(8, usize::saturating_add) / 8 };
        let mut afterwards = self.inspect(work, |inspector, listing| inspector.before(call, listing))?;
        let mut context = Context { operation, span, budget: self.budget, runtime: self };
        let result = context.apply_plainly(arguments)?;
        let numbered = afterwards.as_mut().and_then(|afterwards| afterwards.numbered_arguments(&result));
        let numbers = numbered.and_then(|arguments| context.apply_plainly(arguments).ok());
        Ok(self.inspect_result(afterwards, result, numbers)?)
    }

    #[cold]
    pub(super) fn join_and_inspect(&mut self, left: Value, right: Value, at: Span) -> Result<Value> {
        let afterwards = self.inspect(0, |inspector, listing| inspector.before_join([&left, &right], at, listing))?;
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
            self.inspect(work, |inspector, listing| {
                inspector.compared([left, right], sides.each, sides.whole, listing)
            })?;
        } else {
            self.inspect(0, |inspector, _| inspector.ordered([left, right], sides.whole))?;
        }
        Ok(holds)
    }

    /// Performs a form's body a few times for the inspector. What goes wrong there is for the form itself to report.
    pub(super) fn rehearse(&mut self, form: Form, body: &Value, keyword: Span) -> Result<()> {
        let Some(written) = self.written else { return Ok(()) };
        if !self.is_watched(written) || !written.inspector.borrow_mut().start_rehearsal(keyword, form.is_proof()) {
            return Ok(());
        }
        let was_inspecting = self.budget.stop.set_inspecting(true);
        let end_performance =
            |outcome: Option<&Value>| written.inspector.borrow_mut().end_performance(outcome, written.listing());
        let mut perform =
            |performances| chance::rehearse(&mut FormBody::new(self, body), performances, end_performance);
        let made_no_choice = perform(PERFORMANCES);
        let empty_tests = Inspector::look_again(written.inspector, body, written.sources, |count| _ = perform(count));
        self.budget.stop.set_inspecting(was_inspecting);

        let mut inspector = written.inspector.borrow_mut();
        if made_no_choice && !form.is_proof() {
            inspector.made_no_choice(body, keyword, written.listing());
        }
        inspector.end_rehearsal(self.globals, || reach(vec![body], self.functions, self.globals).globals);
        drop(inspector);
        self.report_findings()?;
        for test in empty_tests {
            if let Some(is_certain) = self.uninspected(|machine| machine.confirm_empty(written, form, body, test)) {
                written.inspector.borrow_mut().always_empty(test, is_certain, form.is_proof(), body);
            }
            self.budget.poll()?;
            self.report_findings()?;
        }
        Ok(())
    }

    /// Answers a form on a copy of the program that fails if this test's list has an item. Gives `None` if it does fail,
    /// and otherwise whether every case was covered.
    fn confirm_empty(&mut self, written: Written<'_>, form: Form, body: &Value, test: Span) -> Option<bool> {
        if matches!(form, Form::Simulate | Form::Playtest | Form::Worth | Form::Example) {
            return Some(false);
        }
        let dice = self.chance.dice().clone();
        // Compiling takes more stack than a call is sure to have.
        let answer = stack::on_new_segment(|| {
            let (guarded, mut globals) = (with_guard(written.functions, test)?, self.globals.to_vec());
            let compiled: Vec<_> = guarded.iter().map(|it| compile(it, &guarded, &mut globals, false)).collect();
            let written = Some(Written { functions: &guarded, ..written });
            let mut machine = Machine::new(&compiled, &globals, self.budget, self.chance, self.frontend, written);
            machine.calls = self.calls;
            Some(engines::run_form(&mut FormBody::new(&mut machine, body), form, Default::default()))
        });
        *self.chance.dice() = dice;
        match answer? {
            // A claim that is false ends the search early, and needs no help to be doubted.
            Ok(findings) => (findings.value != Value::False).then_some(true),
            Err(Halt::Failed(failure)) if failure.error.code.is_stop() => Some(false),
            Err(_) => None,
        }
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
        self.report_findings()
    }
}
