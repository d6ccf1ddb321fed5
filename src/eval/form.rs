//! `prove`, `odds` and `simulate`: hands a compiled body to the search, and shows what comes of it.

use std::collections::BTreeSet;

use dashu_ratio::RBig;

use super::body::FormBody;
use super::compile::Compiler;
use super::machine::{Machine, Runnable, Written, runnable};
use super::operand::Evaluate;
use super::reach::reach;
use super::recursion::{CallKey, Recursion};
use crate::chance::{self, Chooser, Failure, Findings, Form, Halt, Player, Precision, Random, Site, merge_while_small};
use crate::engines;
use crate::error::{Code, Error, Result};
use crate::flow::Flow;
use crate::frontend::{Event, Landmark, Occasion};
use crate::ops::body_of;
use crate::ops::rule::{Asking, Rule};
use crate::resolve::tree::{Callee, Expr, Node};
use crate::solve::Evaluator;
use crate::source::Sources;
use crate::value::{Callable, Portable, Value};
use crate::wording::one_line;

impl Compiler<'_> {
    pub fn form(&mut self, form: Form, parts: &[Expr]) -> Runnable {
        let first = parts[0].span;
        let keyword = parts[parts.len() - 1].span;
        let parts = self.operands(parts);
        runnable(move |machine, frame| {
            let precision = match &parts[..] {
                [number, _] => precision(form, &number.get(machine, frame)?).map_err(|error| error.at(first))?,
                _ => Precision::default(),
            };
            let body = parts[parts.len() - 1].get(machine, frame)?;
            let question = machine.question_to_remember(form, &body);
            if let Some(odds) = question.as_ref().and_then(|question| machine.recursion.recall(question)) {
                return Ok(odds);
            }
            machine.rehearse(form, &body, keyword)?;
            let findings = machine.uninspected(|machine| machine.answer(form, precision, &body));
            let findings = findings.map_err(|exit| exit.map_error(|error| error.or_at(keyword)))?;
            if form == Form::Example {
                return Ok(findings.value);
            }
            machine.inspect_findings(precision.trials, &findings, keyword)?;
            if let Some(question) = question.filter(|_| findings.note.is_none()) {
                machine.recursion.remember(question, &findings.value, machine.budget);
            }
            Ok(findings.value)
        })
    }

    /// In a search, the cases of a pipeline so far are one choice, in which those that give the same are merged.
    pub fn merged(&mut self, pipeline: &Expr) -> Runnable {
        static PIPE: Chooser = Chooser { name: "|", verb: "gave", shuffles: false };
        let site = Site { chooser: &PIPE, span: pipeline.span };
        let code = self.operand(pipeline).into_runnable();
        runnable(move |machine, frame| {
            let budget = machine.budget;
            // Each run gets a copy of the frame, since the last use of a local takes its value.
            let stages = |machine: &mut Machine<'_>, _: &Value, _| code(machine, &mut frame.to_vec());
            if machine.chance.merges_rounds()
                && let (1, value) = merge_while_small(&mut body_of(machine, budget, stages), site, 1, Value::None)?
            {
                return Ok(value);
            }
            code(machine, frame)
        })
    }
}

fn precision(form: Form, number: &Value) -> Result<Precision> {
    let refuse = |wanted: &str| {
        Code::BadValue.error(format!("`{}` needs {wanted}, but got {}", form.name(), number.described()))
    };
    match (form, number, number.as_number()) {
        (Form::Simulate | Form::Playtest, &Value::Int(trials @ 1..), _) => {
            Ok(Precision { trials: trials as u64, tolerance: 0.0 })
        }
        (Form::Simulate, ..) => Err(refuse(&format!("a whole number of trials from 1 to {}", i64::MAX))),
        (Form::Playtest, ..) => Err(refuse("a whole number of games, from 1")),
        // The nearest number in floating point may be a little too large, but the one below it is not.
        (_, _, Some(error)) if error >= RBig::ZERO => {
            Ok(Precision { trials: 0, tolerance: error.to_f64().value().next_down().max(0.0) })
        }
        _ => Err(refuse("the most that its answer may be out by").help("write `worth 0.001 { … }`, or 0 to be exact")),
    }
}

impl Evaluator for Machine<'_> {
    fn run_form(&mut self, form: Form, body: &Value) -> Flow<Value> {
        self.answer(form, Precision::default(), body).map(|findings| findings.value)
    }

    fn calls(&mut self) -> &mut usize {
        &mut self.calls
    }

    fn calls_made(&self) -> usize {
        Machine::calls_made(self)
    }

    fn sources(&self) -> Option<&Sources> {
        self.written.map(|written| written.sources)
    }
}

impl Machine<'_> {
    /// A formula often asks for the same odds again and again, such as those of one throw. Inside another form they are
    /// worked out each time, since their cases count towards its limit, which must not depend on what one thread has seen.
    fn question_to_remember(&self, form: Form, body: &Value) -> Option<CallKey> {
        let (Form::Odds | Form::Mean, Value::Function(body)) = (form, body) else { return None };
        let Callable::Script(code) = body.callable else { return None };
        // The seats of a game that is being played would reach into the braces.
        let stands_alone = self.chance.repeated_by().is_none() && self.seats.running().next().is_none();
        Recursion::call(code, false, body.captured.iter()).filter(|_| stands_alone && !self.is_shown())
    }

    fn answer(&mut self, form: Form, precision: Precision, body: &Value) -> Flow<Findings> {
        let loose_choices = self.chance.loose_choices();
        let inside = self.seats.for_a_form(loose_choices);
        let around = std::mem::replace(&mut self.seats, inside);
        let findings = self.answer_and_show(form, precision, body);
        self.seats = around;
        self.chance.settle_choices(loose_choices);
        findings
    }

    fn answer_and_show(&mut self, form: Form, precision: Precision, body: &Value) -> Flow<Findings> {
        let is_outermost = self.chance.repeated_by().is_none();
        let dice = self.chance.dice().clone();
        let findings = match engines::run_form(&mut FormBody::new(self, body), form, precision) {
            Ok(findings) => findings,
            Err(Halt::Restart(restart)) => return Err(restart.into()),
            Err(Halt::Failed(Failure { mut error, case, remarks })) => {
                if let Some(case) = case.filter(|_| is_outermost) {
                    error = self.replay(form, body, &case, error);
                }
                error.notes.extend(remarks);
                return Err(error.into());
            }
        };
        if form == Form::Prove && is_outermost {
            self.frontend.show(Event::Proved(&findings.coverage), self.budget)?;
        }
        if let Some(note) = findings.note.as_ref().filter(|_| is_outermost) {
            self.frontend.show(Event::Note(note), self.budget)?;
        }
        if is_outermost && let (Form::Simulate, Value::Map(counts)) = (form, &findings.value) {
            self.frontend.reach(Landmark::Estimate(counts), self.budget)?;
        }
        if is_outermost
            && let (Form::Strategy | Form::ComparePlays | Form::Worth, Value::Map(table)) = (form, &findings.value)
        {
            self.frontend.reach(Landmark::Answer { form, table, seen: self.seen_as_written(body) }, self.budget)?;
        }
        let is_traced = is_outermost && self.chance.is_traced();
        // A mean may be found without the best play.
        let is_mean = matches!(form, Form::Worth | Form::Mean);
        let can_be_performed = findings.policy.is_some() || !is_mean || !findings.coverage.has_decisions;
        if let Some(case) = findings.case.as_ref().filter(|_| is_traced && self.calls == 0) {
            let replay = |body: &mut FormBody<'_, '_>| chance::replay(body, form, case, true);
            self.illustrate(body, Occasion::Statement, replay)?;
        } else if is_traced && can_be_performed && form != Form::Example && findings.value != Value::False {
            self.sample(form, findings.policy.clone().map_or(Player::Unknown, Player::Best), body, dice)?;
        }
        Ok(Findings { value: findings.value.admitted(self.budget)?, ..findings })
    }

    /// For [`Landmark::Answer`], which names the columns of a strategy after it.
    fn seen_as_written(&self, body: &Value) -> Vec<String> {
        let Some(Written { functions, sources, .. }) = self.written else { return Vec::new() };
        let reached = reach(vec![body], self.functions, self.globals).functions;
        let mut unread = Vec::from_iter(reached.into_iter().map(|code| &functions[code].body));
        let mut wordings = BTreeSet::new();
        while let Some(expr) = unread.pop() {
            unread.extend(expr.parts());
            if let Node::Call(call) = &expr.node
                && let Callee::Operation(id) = call.callee
                && let Rule::Decide(asking) = id.operation().rule
            {
                let seen = call.piped.as_ref().or(call.arguments.last()).filter(|_| matches!(asking, Asking::Alone(_)));
                let parts = seen.into_iter().flat_map(|seen| match &seen.tail().node {
                    Node::List(_) => seen.tail().parts(),
                    _ => vec![seen],
                });
                wordings.insert(Vec::from_iter(parts.map(|part| one_line(sources.text(part.span), 40))));
            }
        }
        wordings.pop_first().filter(|_| wordings.is_empty()).unwrap_or_default()
    }

    /// Traces one performance of a form. The dice are a copy, so that watching changes no later choice.
    #[cold]
    fn sample(&mut self, form: Form, player: Player, body: &Value, mut dice: Random) -> Result<()> {
        // A form in a function may run any number of times.
        if self.calls > 0 {
            return Ok(());
        }
        let seeds = std::iter::successors(Some(dice.next_seed()), |seed| Some(seed.wrapping_add(1))).take(10_000);
        let mut tries = seeds.map_while(|seed| {
            Some((seed, chance::sample(&mut FormBody::new(self, body), form, player.clone(), seed, false).ok()?))
        });
        let Some((seed, _)) = tries.find(|&(_, is_complete)| is_complete) else {
            self.budget.poll()?;
            return self
                .frontend
                .show(Event::Note("no random performance got to the end, so none is traced"), self.budget);
        };
        let perform = |body: &mut FormBody<'_, '_>| chance::sample(body, form, player.clone(), seed, true).map(drop);
        self.illustrate(body, Occasion::Sample, perform)
    }

    /// Traces a performance that only shows an answer at work. Watched code takes more stack and memory than plain code, so it
    /// may come to a limit that the answer did not. That cuts the trace short, and the answer stands.
    fn illustrate(
        &mut self,
        body: &Value,
        occasion: Occasion,
        perform: impl FnOnce(&mut FormBody<'_, '_>) -> Result<()>,
    ) -> Result<()> {
        match self.with_all_watched(body, occasion, perform) {
            Some(Err(error)) if error.code == Code::Limit => {
                self.budget.poll()?;
                self.frontend.show(Event::Note("this performance is too long to be traced to its end"), self.budget)
            }
            traced => traced.unwrap_or(Ok(())),
        }
    }

    /// Runs a failing case once more, to trace it and to explain it better.
    #[cold]
    fn replay(&mut self, form: Form, body: &Value, case: &[chance::Pick<Portable>], error: Error) -> Error {
        let traced = self.chance.is_traced();
        match self.with_all_watched(body, Occasion::Failure, |body| chance::replay(body, form, case, traced)) {
            None => error,
            Some(Err(again)) if again.code == error.code => again,
            Some(outcome) => {
                debug_assert!(outcome.is_err_and(|error| error.code.is_stop()), "a failing case must fail on replay");
                error
            }
        }
    }

    /// Lends out a form's body with every function watched, if this thread has the program as it was written.
    fn with_all_watched(
        &mut self,
        body: &Value,
        occasion: Occasion,
        work: impl FnOnce(&mut FormBody<'_, '_>) -> Result<()>,
    ) -> Option<Result<()>> {
        self.with_watched_code(|machine| {
            let outcome = work(&mut FormBody::new(machine, body));
            let entries = machine.watch.recorder.take();
            outcome.and(machine.show_trace(occasion, &[], &entries))
        })
    }
}
