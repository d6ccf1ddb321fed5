//! Runs `prove`, `odds` and `simulate`, and picks the engine for the first two.
//!
//! The plain search always starts. If it comes to a broad shuffle, the solver gets a number of steps in proportion to
//! what the search would cost, and if those run out, the search starts again. No clock has a say in this.

use dashu_base::UnsignedAbs;

use super::attempt::{Attempt, Engine, Solution, Task};
use super::choices::Weight;
use super::context::{Body, ChoiceContext, ChoiceSource, Detour, Rules};
use super::performance::{confirm, seek_disproof, widest_shuffle};
use super::plan::{Failure, Findings, Form, Plan};
use super::stack::Breadth;
use super::tally::Tally;
use super::walk::Halt;
use super::{messages, plain};
use crate::error::{Code, Error, Result};
use crate::limits::{Budget, Limits};

/// A search with fewer cases than this is over in a moment.
const BROAD: u64 = 200_000;
/// The plain cases that pay for one step of the solver, so that an attempt in vain costs a few per cent.
const CASES_PER_STEP: u64 = 40;
/// Where the plain search does not fit, this gives the solver a few seconds under the usual limit.
const CASES_PER_STEP_AT_THE_LIMIT: u64 = 6;

/// Gives `None` if the case around this form must be left, for a reason that the form around it will deal with.
pub fn run_form(body: &mut dyn Body, form: Form) -> Result<Option<Findings>, Failure> {
    let plan = Plan::new(form, body.chance())?;
    #[cfg(test)]
    if body.chance().oracle_errors.is_some() && plan.rules.exact_for.is_some() {
        return Ok(Some(super::oracle::run_form(body, plan)?));
    }
    let is_outermost = body.chance().repeated_by().is_none();
    let mut run =
        FormRun { body, plan, is_outermost, uses_threads: is_outermost, solver_error: None, performances: None };
    match run.answer() {
        Ok(findings) => Ok(Some(findings)),
        Err(Halt::Failed(Failure { error, case: None })) if run.is_too_large(&error) => Err(run.give_up(error)),
        Err(Halt::Failed(failure)) => Err(failure),
        Err(Halt::Detour(detour)) => {
            run.body.chance().take_detour(detour);
            Ok(None)
        }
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
    performances: Option<u64>,
}

impl FormRun<'_> {
    fn answer(&mut self) -> Result<Findings, Halt> {
        let max_cases = self.body.budget().limits.max_cases;
        let engine = if self.plan.rules.exact_for.is_some() { self.body.chance().engine } else { Engine::Plain };
        let mut too_broad = (engine == Engine::Either).then(|| BROAD.min(max_cases.saturating_add(1)));
        // Where the plain search fits, its first failure is the one to show.
        let mut known_failure = None;
        loop {
            let searched = if engine.is_solver() { Err(Halt::Detour(Detour::TooWide)) } else { self.search(too_broad) };
            let cases = match searched {
                Err(Halt::Detour(Detour::Broad(cases))) => {
                    cases.min(u64::MAX - 1).max(widest_shuffle(self.body, self.plan))
                }
                Err(Halt::Detour(Detour::TooWide)) => u64::MAX,
                Err(Halt::Failed(failure)) if self.is_too_large(&failure.error) => {
                    return Err(Halt::Failed(known_failure.unwrap_or(failure)));
                }
                searched => return searched,
            };
            let is_too_wide = cases == u64::MAX;
            let fits = cases <= max_cases && !is_too_wide;
            if known_failure.is_none() {
                match self.solve(if fits { cases / CASES_PER_STEP } else { max_cases / CASES_PER_STEP_AT_THE_LIMIT })? {
                    Attempt::Solved(solution) => return Ok(conclude(self.plan.form, solution, self.body.budget())?),
                    Attempt::Fails(picks) => {
                        known_failure = confirm(self.body, self.plan, &picks);
                        debug_assert!(known_failure.is_some(), "a failure that the solver finds must fail on replay");
                    }
                    Attempt::Endless(error) => self.solver_error = Some(error),
                    Attempt::TooLarge(error) => {
                        self.solver_error = is_too_wide.then(|| with_setting(error, self.body.budget()))
                    }
                }
            }
            if !fits {
                known_failure.take().map_or(Ok(()), |failure| Err(Halt::Failed(failure)))?;
                self.seek_disproof().map_err(Halt::Failed)?;
                self.solver_error.take_if(|_| is_too_wide).map_or(Ok(()), Err)?;
            }
            // One broad case does not mean that all are, so the search may finish even if it seems not to fit.
            too_broad = fits.then(|| cases.saturating_mul(8).min(max_cases.saturating_add(1)));
        }
    }

    fn search(&mut self, too_broad: Option<u64>) -> Result<Findings, Halt> {
        let rules = Rules { too_broad: too_broad.map(|cases| (cases, Breadth::ONE)), ..self.plan.rules };
        match plain::run(Plan { rules, ..self.plan }, self.body, self.uses_threads) {
            Err(Halt::Detour(Detour::MainThread)) if self.uses_threads => {
                self.uses_threads = false;
                self.search(too_broad)
            }
            searched => searched,
        }
    }

    fn solve(&mut self, steps: u64) -> Result<Attempt, Halt> {
        let chance = self.body.chance();
        let task = Task { is_proof: self.plan.form == Form::Prove, steps, engine: chance.engine };
        let around = std::mem::replace(&mut chance.context, ChoiceContext::new(ChoiceSource::Solver, self.plan.rules));
        let (counts, widest) = (chance.counts, chance.widest);
        let attempt = self.body.solve(task);
        let chance = self.body.chance();
        chance.context = around;
        chance.counts = counts;
        chance.widest = widest;
        self.body.budget().report_progress(0, None);
        self.body.budget().poll()?;
        attempt.ok_or(Halt::Detour(Detour::MainThread))
    }

    fn is_too_large(&self, error: &Error) -> bool {
        error.code == Code::Limit && !self.body.budget().stop.is_raised()
    }

    /// A performance that fails is a real disproof, however large the search is.
    fn seek_disproof(&mut self) -> Result<(), Failure> {
        if self.plan.form == Form::Prove && self.is_outermost && self.performances.is_none() {
            self.performances = Some(seek_disproof(self.body, self.plan)?);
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

fn conclude(form: Form, Solution { outcomes, covered, dropped }: Solution, budget: &Budget) -> Result<Findings> {
    let mut tally = Tally::default();
    for (outcome, chance) in outcomes {
        let (ways, out_of) = chance.into_parts();
        budget.poll()?;
        tally.add(outcome, &Weight { ways: ways.unsigned_abs(), out_of }, || (), budget)?;
    }
    plain::conclude(form, tally, covered, dropped)
}
