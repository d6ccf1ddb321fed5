//! Chooses the engine that answers a form. No clock has a say in this, so the output is the same on any machine.
//!
//! The plain search always starts. If it comes to a broad shuffle, the solver gets a number of steps in proportion to
//! what the search would cost, and if those run out, the search starts again.

use super::attempt::{Attempt, Engine, Solution, Task};
use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::performance::{confirm, spot_check, widest_shuffle};
use super::plan::{Failure, Findings, Form, Plan};
use super::stack::Breadth;
use super::walk::Halt;
use super::{messages, plain};
use crate::error::{Code, Error};
use crate::flow::{Restart, Size};
use crate::limits::{Budget, Limits};
use crate::value::{Same, Value};

/// A search with fewer cases than this is over in a moment.
const BROAD: u64 = 200_000;
/// The plain cases that pay for one step of the solver, so that an attempt in vain costs a few per cent.
const CASES_PER_STEP: u64 = 40;
/// Where the plain search does not fit, this gives the solver a few seconds under the usual limit.
const CASES_PER_STEP_AT_THE_LIMIT: u64 = 6;

/// A restart that this gives is for the form around it.
pub fn run_form(body: &mut dyn Body, form: Form) -> Result<Findings, Halt> {
    let plan = Plan::new(form, body.chance())?;
    #[cfg(test)]
    if body.chance().oracle_errors.is_some() && plan.rules.exact_for.is_some() {
        return Ok(super::oracle::run_form(body, plan)?);
    }
    let is_outermost = body.chance().repeated_by().is_none();
    let mut run =
        FormRun { body, plan, is_outermost, uses_threads: is_outermost, solver_error: None, performances: None };
    match run.answer() {
        Err(Halt::Failed(Failure { error, case: None })) if run.is_too_large(&error) => Err(run.give_up(error).into()),
        answer => answer,
    }
}

struct FormRun<'a> {
    body: &'a mut dyn Body,
    plan: Plan,
    is_outermost: bool,
    uses_threads: bool,
    /// What the solver said, if that explains more than the plain search can.
    solver_error: Option<Error>,
    /// How many random performances have been tried, and have held.
    performances: Option<usize>,
}

impl FormRun<'_> {
    fn answer(&mut self) -> Result<Findings, Halt> {
        let max_cases = self.body.budget().limits.max_cases;
        let engine = if self.plan.rules.exact_for.is_some() { self.body.chance().engine } else { Engine::Plain };
        let mut too_broad = (engine == Engine::Any).then(|| BROAD.min(max_cases.saturating_add(1)));
        // Where the plain search fits, its first failure is the one to show.
        let mut known_failure = None;
        loop {
            let size = match (engine != Engine::Solver).then(|| self.search(too_broad)) {
                None | Some(Err(Halt::Restart(Restart::Broad(Size::TooWide)))) => Size::TooWide,
                Some(Err(Halt::Restart(Restart::Broad(size)))) => size.max(widest_shuffle(self.body, self.plan)),
                Some(Err(Halt::Failed(failure))) if self.is_too_large(&failure.error) => {
                    return Err(known_failure.unwrap_or(failure).into());
                }
                Some(searched) => return searched,
            };
            let fitting = if let Size::About(cases) = size { (cases <= max_cases).then_some(cases) } else { None };
            if known_failure.is_none() {
                let steps = fitting.map_or(max_cases / CASES_PER_STEP_AT_THE_LIMIT, |cases| cases / CASES_PER_STEP);
                match self.solve(steps)? {
                    Attempt::Solved(solution) => match self.check(&solution) {
                        Ok(()) => return Ok(plain::conclude(self.plan.form, *solution)?),
                        Err(failure) => known_failure = Some(failure),
                    },
                    Attempt::Fails(picks) => {
                        known_failure = confirm(self.body, self.plan, &picks);
                        debug_assert!(known_failure.is_some(), "a failure that the solver finds must fail on replay");
                    }
                    Attempt::Endless(error) => self.solver_error = Some(error),
                    Attempt::TooLarge(error) => {
                        self.solver_error = (size == Size::TooWide).then(|| with_setting(error, self.body.budget()))
                    }
                }
            }
            if fitting.is_none() {
                known_failure.take().map_or(Ok(()), Err)?;
                self.seek_disproof()?;
                self.solver_error.take_if(|_| size == Size::TooWide).map_or(Ok(()), Err)?;
            }
            // One broad case does not mean that all are, so the search may finish even if it seems not to fit.
            too_broad = fitting.map(|cases| cases.saturating_mul(8).min(max_cases.saturating_add(1)));
        }
    }

    fn search(&mut self, too_broad: Option<u64>) -> Result<Findings, Halt> {
        let rules = Rules { too_broad: too_broad.map(|cases| (cases, Breadth::ONE)), ..self.plan.rules };
        match plain::run(Plan { rules, ..self.plan }, self.body, self.uses_threads) {
            Err(Halt::Restart(Restart::MainThread)) if self.uses_threads => {
                self.uses_threads = false;
                self.search(too_broad)
            }
            searched => searched,
        }
    }

    fn solve(&mut self, steps: u64) -> Result<Attempt, Halt> {
        let task = Task { is_proof: self.plan.form == Form::Prove, steps };
        let elsewhere = ChoiceContext::new(ChoiceSource::Elsewhere, self.plan.rules);
        let around = std::mem::replace(&mut self.body.chance().context, elsewhere);
        let (attempt, _) = self.body.counted_apart(|body| body.solve(task));
        self.body.chance().context = around;
        self.body.budget().report_progress(0, None);
        self.body.budget().poll()?;
        attempt.ok_or(Halt::Restart(Restart::MainThread))
    }

    /// The net under the solver: a performance that fails, or that gives an outcome which has no chance, overrules it.
    fn check(&mut self, Solution { outcomes, covered, .. }: &Solution) -> Result<(), Failure> {
        let is_ruled_out = |outcome: &Value| match self.plan.form {
            Form::Prove => covered.is_zero(),
            _ => !outcomes.has(&Same(outcome.clone())),
        };
        let mut performed = spot_check(self.body, self.plan, 200, 20_000)?.into_iter().flatten();
        performed.find(is_ruled_out).map_or(Ok(()), |outcome| Err(messages::overruled(&outcome).into()))
    }

    fn is_too_large(&self, error: &Error) -> bool {
        error.code == Code::Limit && !self.body.budget().stop.is_raised()
    }

    /// A performance that fails is a real disproof, however large the search is.
    fn seek_disproof(&mut self) -> Result<(), Failure> {
        if self.plan.form == Form::Prove && self.is_outermost && self.performances.is_none() {
            self.performances = Some(spot_check(self.body, self.plan, 5000, 20_000_000)?.len());
        }
        Ok(())
    }

    fn give_up(&mut self, error: Error) -> Failure {
        let error = self.solver_error.take().unwrap_or(error);
        match self.seek_disproof().map(|()| self.performances) {
            Ok(Some(performances @ 1..)) => messages::nothing_proved(error, performances).into(),
            Ok(_) => error.into(),
            Err(failure) => failure,
        }
    }
}

/// A limit that has been lowered may be all that is in the way. The usual one is nowhere near the orders of a pack.
fn with_setting(error: Error, budget: &Budget) -> Error {
    if budget.limits.max_cases >= Limits::default().max_cases { error } else { messages::limit_is_low(error, budget) }
}
