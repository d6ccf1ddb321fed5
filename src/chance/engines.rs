//! Chooses the engine that answers a form. No clock has a say in this, so the output is the same on any machine.
//!
//! The plain search always starts. If it looks broad, the other engines get a number of steps in proportion to what it
//! would cost, and if those run out, it starts again. A decision goes straight to the engine for games.

use super::attempt::{Attempt, Engine, Solution, Task};
use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::performance::{confirm, measure, spot_check};
use super::plan::{Failure, Findings, Form, Plan};
use super::policy::Player;
use super::walk::Halt;
use super::{messages, plain};
use crate::error::{Code, Error};
use crate::flow::{Restart, Size};
use crate::limits::{Budget, Limits};
use crate::value::{Same, Value};

/// A search with fewer cases than this is over in a moment.
const BROAD: u64 = 200_000;

/// A restart that this gives is for the form around it.
pub fn run_form(body: &mut dyn Body, form: Form, trials: u64) -> Result<Findings, Halt> {
    let plan = Plan::new(form, trials, body.chance())?;
    #[cfg(test)]
    if body.chance().oracle_errors.is_some() && plan.rules.exact_for.is_some() {
        return Ok(plain::conclude(form, super::oracle::run_form(body, plan)?)?);
    }
    let is_outermost = body.chance().repeated_by().is_none();
    let mut run = FormRun { body, plan, is_outermost, uses_threads: is_outermost, reason: None, performances: None };
    let solution = match run.answer() {
        Err(Halt::Failed(Failure { error, case: None, .. })) if run.is_too_large(&error) => {
            Err(run.give_up(error).into())
        }
        answer => answer,
    };
    let solution = match solution {
        Err(Halt::Failed(failure)) if form == Form::Holds && failure.error.code == Code::Disproved => {
            Solution { value: Some(Value::False), ..Solution::default() }
        }
        solution => solution?,
    };
    Ok(plain::conclude(form, solution)?)
}

struct FormRun<'a> {
    body: &'a mut dyn Body,
    plan: Plan,
    is_outermost: bool,
    uses_threads: bool,
    /// Why the likeliest of the other engines gave up.
    reason: Option<Error>,
    /// How many random performances have been tried, and have held.
    performances: Option<usize>,
}

/// What comes of handing a form to another engine.
enum Tried {
    Solved(Box<Solution>),
    Failed(Failure),
    GaveUp(Error),
}

impl FormRun<'_> {
    fn answer(&mut self) -> Result<Solution, Halt> {
        let Plan { form, rules, .. } = self.plan;
        let searched = match self.body.chance().engine.filter(|_| rules.exact_for.is_some()) {
            _ if matches!(form, Form::Strategy | Form::ComparePlays) => Err(Halt::Restart(Restart::Decision)),
            None if rules.exact_for.is_some() => self.search_or_hand_over(),
            None | Some(Engine::Plain) => self.search(None, Player::Unknown),
            Some(engine) => self.only(engine),
        };
        match searched {
            Err(Halt::Restart(Restart::Decision)) if form == Form::Simulate => {
                let Solution { policy, .. } = self.only(Engine::Game)?;
                // The policy's values cannot be shared with other threads.
                self.uses_threads = false;
                let trials = self.search(None, policy.clone().map_or(Player::AtRandom, Player::Best))?;
                Ok(Solution { policy, ..trials })
            }
            Err(Halt::Restart(Restart::Decision)) => self.only(Engine::Game),
            searched => searched,
        }
    }

    fn only(&mut self, engine: Engine) -> Result<Solution, Halt> {
        let steps = self.most_steps(engine);
        match self.try_engine(engine, steps)? {
            Tried::Solved(solution) => Ok(*solution),
            Tried::Failed(failure) => Err(failure.into()),
            Tried::GaveUp(error) => Err(with_setting(error, self.body.budget()).into()),
        }
    }

    /// Under the usual limit on cases, this is a few seconds' work.
    fn most_steps(&mut self, engine: Engine) -> u64 {
        let steps = self.body.budget().limits.max_cases / if engine == Engine::Solver { 6 } else { 1 };
        // Within a check, a step counts as a call.
        self.body.chance().calls_left.map_or(steps, |calls| steps.min(calls as u64))
    }

    fn search_or_hand_over(&mut self) -> Result<Solution, Halt> {
        let max_cases = self.body.budget().limits.max_cases;
        let mut too_broad = Some(BROAD.min(max_cases.saturating_add(1)));
        // Where the plain search fits, its first failure is the one to show.
        let mut known_failure = None;
        loop {
            let size = match self.search(too_broad, Player::Unknown) {
                Err(Halt::Restart(Restart::Broad(Size::TooWide))) => Size::TooWide,
                Err(Halt::Restart(Restart::Broad(size))) => size.max(measure(self.body, self.plan)),
                Err(Halt::Failed(failure)) if self.is_too_large(&failure.error) => {
                    // One case with no end may be a game that gets stuck.
                    let is_game =
                        too_broad.is_some() && known_failure.is_none() && self.is_outermost && self.body.may_go_round();
                    return match is_game.then(|| self.try_engine(Engine::Game, BROAD)).transpose()? {
                        Some(Tried::Solved(solution)) => Ok(*solution),
                        Some(Tried::Failed(failure)) => Err(failure.into()),
                        _ => Err(known_failure.unwrap_or(failure).into()),
                    };
                }
                searched => return searched,
            };
            let fitting = if let Size::About(cases) = size { (cases <= max_cases).then_some(cases) } else { None };
            if known_failure.is_none() {
                match self.try_others(fitting)? {
                    Tried::Solved(solution) => return Ok(*solution),
                    Tried::Failed(failure) if self.body.may_go_round() => return Err(failure.into()),
                    Tried::Failed(failure) => known_failure = Some(failure),
                    Tried::GaveUp(error) => {
                        self.reason = (size == Size::TooWide).then(|| with_setting(error, self.body.budget()))
                    }
                }
            }
            if fitting.is_none() {
                known_failure.take().map_or(Ok(()), Err)?;
                self.seek_disproof()?;
                self.reason.take().map_or(Ok(()), Err)?;
            }
            // One broad case does not mean that all are, so the search may finish even if it seems not to fit.
            too_broad = fitting.map(|cases| cases.saturating_mul(8).min(max_cases.saturating_add(1)));
        }
    }

    fn try_others(&mut self, cases: Option<u64>) -> Result<Tried, Halt> {
        let mut engines = [Engine::Solver, Engine::Game];
        if self.body.may_go_round() {
            engines.reverse();
        }
        let mut reason = None;
        for engine in engines {
            // A step of the solver is slower, and an attempt in vain should cost a few per cent of the search.
            let steps = cases.map_or(u64::MAX, |cases| if engine == Engine::Solver { cases / 40 } else { cases });
            let most = self.most_steps(engine);
            match self.try_engine(engine, steps.min(most))? {
                Tried::GaveUp(error) => _ = reason.get_or_insert(error),
                tried => return Ok(tried),
            }
        }
        Ok(Tried::GaveUp(reason.unwrap_or_else(|| self.body.budget().stopped())))
    }

    fn search(&mut self, too_broad: Option<u64>, player: Player) -> Result<Solution, Halt> {
        let rules = Rules { too_broad: too_broad.map(|cases| (cases, 1)), ..self.plan.rules };
        match plain::run(Plan { rules, ..self.plan }, player.clone(), self.body, self.uses_threads) {
            Err(Halt::Restart(Restart::MainThread)) if self.uses_threads => {
                self.uses_threads = false;
                self.search(too_broad, player)
            }
            searched => searched,
        }
    }

    /// Nothing that an engine says is taken on trust: a failure is replayed, and an answer is checked.
    fn try_engine(&mut self, engine: Engine, steps: u64) -> Result<Tried, Halt> {
        let Plan { form, rules, .. } = self.plan;
        let rules = Rules { exact_for: rules.exact_for.or(Some("simulate")), ..rules };
        let around =
            std::mem::replace(&mut self.body.chance().context, ChoiceContext::new(ChoiceSource::Elsewhere, rules));
        let (attempt, _) = self.body.counted_apart(|body| body.attempt(Task { engine, form, steps }));
        self.body.chance().context = around;
        self.body.budget().report_progress(0, None);
        self.body.budget().poll()?;
        Ok(match attempt.ok_or(Halt::Restart(Restart::MainThread))? {
            Attempt::Solved(solution) => self.check(&solution).map_or_else(Tried::Failed, |()| Tried::Solved(solution)),
            Attempt::Fails(picks, remarks) => {
                let failure = confirm(self.body, Plan { rules, ..self.plan }, &picks);
                debug_assert!(failure.is_some(), "a failure that an engine finds must fail on replay");
                let unconfirmed = || Tried::GaveUp(messages::too_many_cases(self.body.budget()));
                failure.map_or_else(unconfirmed, |failure| Tried::Failed(Failure { remarks, ..failure }))
            }
            Attempt::Refused(error) => Tried::Failed(error.into()),
            Attempt::TooLarge(error) => Tried::GaveUp(error),
        })
    }

    /// The net under the engines: a performance that fails, or that gives an outcome which has no chance, overrules them.
    fn check(&mut self, Solution { outcomes, value, coverage, policy, .. }: &Solution) -> Result<(), Failure> {
        if self.body.chance().calls_left.is_some() {
            return Ok(());
        }
        let is_ruled_out = |outcome: &Value| match self.plan.form {
            Form::Prove | Form::Holds => coverage.covered.is_zero(),
            _ => value.is_none() && !outcomes.has(&Same(outcome.clone())),
        };
        let player = policy.clone().map_or(Player::Unknown, Player::Best);
        let mut performed = spot_check(self.body, self.plan, player, 200, 20_000)?.into_iter().flatten();
        performed.find(is_ruled_out).map_or(Ok(()), |outcome| Err(messages::overruled(&outcome).into()))
    }

    fn is_too_large(&self, error: &Error) -> bool {
        error.code == Code::Limit && !self.body.budget().stop.is_raised()
    }

    /// A performance that fails is a real disproof, however large the search is.
    fn seek_disproof(&mut self) -> Result<(), Failure> {
        if self.plan.form.is_proof() && self.is_outermost && self.performances.is_none() {
            self.performances = Some(spot_check(self.body, self.plan, Player::Unknown, 5000, 20_000_000)?.len());
        }
        Ok(())
    }

    fn give_up(&mut self, error: Error) -> Failure {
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
