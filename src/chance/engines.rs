//! Chooses the engine that answers a form. No clock has a say in this, so the output is the same on any machine.
//!
//! The plain search always starts. If it looks broad, the other engines get a number of steps in proportion to what it
//! would cost, and if those run out, it starts again. A decision goes straight to the engine for games.

use super::attempt::{Attempt, Engine, Outlook, Solution, Task};
use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::estimate::estimate;
use super::form::Form;
use super::measure::{fewest_cases, likely_size};
use super::performance::{confirm, spot_check};
use super::plan::{Failure, Findings, Plan};
use super::policy::Player;
use super::walk::Halt;
use super::{messages, plain};
use crate::error::{Code, Error};
use crate::flow::{Restart, Size};
use crate::value::{Same, Value};

/// A search with fewer cases than this is over in a moment.
const BROAD: u64 = 200_000;
/// The engines first get this small a part of their steps, so that one which does not suit cannot keep the other waiting.
const SHORT_TURN: u64 = 48;
/// How many performances check an answer, and the calls that they may make.
const CHECKS: (u64, usize) = (200, 20_000);
/// How many performances are tried of a question that is out of reach, and the calls that they may make: a second's work.
const PERFORMANCES: (u64, usize) = (100_000, 8_000_000);

/// A restart that this gives is for the form around it.
pub fn run_form(body: &mut dyn Body, form: Form, trials: u64) -> Result<Findings, Halt> {
    let plan = Plan::new(form, trials, body.chance())?;
    #[cfg(test)]
    if body.chance().oracle_errors.is_some() && plan.rules.exact_for.is_some() {
        return Ok(plain::conclude(form, super::oracle::run_form(body, plan)?)?);
    }
    let is_outermost = body.chance().repeated_by().is_none();
    let mut run =
        FormRun { body, plan, is_outermost, uses_threads: is_outermost, has_decisions: false, performed: None };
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
    has_decisions: bool,
    /// The outcomes of the random performances, once they have been tried.
    performed: Option<Vec<Value>>,
}

/// What comes of handing a form to another engine.
enum Tried {
    Solved(Box<Solution>),
    Failed(Failure),
    GaveUp(Error, Outlook),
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
        self.has_decisions = matches!(searched, Err(Halt::Restart(Restart::Decision)));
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
            Tried::GaveUp(error, _) => Err(error.into()),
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
        let mut refusal = None;
        let mut has_outgrown = false;
        loop {
            let size = match self.search(too_broad, Player::Unknown) {
                Err(Halt::Restart(Restart::Broad(Size::TooWide))) => Size::TooWide,
                Err(Halt::Restart(Restart::Broad(size))) => {
                    size.max(likely_size(self.body, self.plan.rules).map_err(Halt::Restart)?)
                }
                Err(Halt::Failed(failure)) if self.is_too_large(&failure.error) => {
                    // One case with no end may be a game that gets stuck.
                    let is_game =
                        too_broad.is_some() && known_failure.is_none() && self.is_outermost && self.body.may_go_round();
                    return match is_game.then(|| self.try_engine(Engine::Game, BROAD)).transpose()? {
                        Some(Tried::Solved(solution)) => Ok(*solution),
                        Some(Tried::Failed(failure)) => Err(failure.into()),
                        Some(Tried::GaveUp(error, Outlook::Long)) => Err(error.into()),
                        _ => Err(known_failure.unwrap_or(failure).into()),
                    };
                }
                searched => return searched,
            };
            let fitting = if let Size::About(cases) = size { (cases <= max_cases).then_some(cases) } else { None };
            if known_failure.is_none() {
                // A search that has outgrown one estimate will most likely outgrow the next.
                match self.try_others(fitting.map(|cases| cases.saturating_mul(if has_outgrown { 4 } else { 1 })))? {
                    Tried::Solved(solution) => return Ok(*solution),
                    Tried::Failed(failure) if self.body.may_go_round() => return Err(failure.into()),
                    Tried::Failed(failure) => known_failure = Some(failure),
                    Tried::GaveUp(error, outlook) => {
                        refusal = (size == Size::TooWide || outlook == Outlook::Long).then_some(error);
                    }
                }
            }
            if fitting.is_none() {
                known_failure.take().map_or(Ok(()), Err)?;
                self.perform_many()?;
                refusal.take().map_or(Ok(()), Err)?;
                let fewest = fewest_cases(self.body, self.plan.rules, 1, |_| Value::None);
                if fewest > max_cases {
                    return self.search_a_little(fewest);
                }
            }
            has_outgrown = true;
            // One broad case does not mean that all are, so the search may finish even if it seems not to fit.
            too_broad = fitting.map(|cases| cases.saturating_mul(8).min(max_cases.saturating_add(1)));
        }
    }

    /// A search that is surely past the limit may still fail in its first cases, and shows which choice is the widest.
    fn search_a_little(&mut self, fewest: u64) -> Result<Solution, Halt> {
        self.plan.cases_forgone = self.body.budget().limits.max_cases.saturating_sub(BROAD / 10);
        self.search(None, Player::Unknown).map_err(|halt| match halt {
            Halt::Failed(Failure { error, case: None, .. }) if self.is_too_large(&error) => {
                messages::with_fewest_cases(error, fewest, self.body.budget()).into()
            }
            halt => halt,
        })
    }

    /// `cases` is the size of the plain search, if that fits. An attempt in vain should cost a few per cent of it.
    fn try_others(&mut self, cases: Option<u64>) -> Result<Tried, Halt> {
        let goes_round = self.body.may_go_round();
        let likeliest = if goes_round { Engine::Game } else { Engine::Solver };
        let mut suits_game = goes_round;
        let mut reason = self.body.budget().stopped();
        for part in if cases.is_some() { &[1][..] } else { &[SHORT_TURN, 1] } {
            // A slip that most performances come to should not wait for the long turns. Nor should a game's decision,
            // after which its turn would start again.
            if cases.is_none() && *part == if goes_round { SHORT_TURN } else { 1 } {
                spot_check(self.body, self.plan, Player::Unknown, CHECKS)?;
            }
            for engine in if suits_game { [Engine::Game, Engine::Solver] } else { [Engine::Solver, Engine::Game] } {
                // The solver's proof covers the orders of a shuffle, which says more than a number of states does.
                if engine == Engine::Game && *part == SHORT_TURN && !suits_game && self.plan.form == Form::Prove {
                    continue;
                }
                let steps = cases.map_or(u64::MAX, |cases| if engine == Engine::Solver { cases / 40 } else { cases });
                let most = self.most_steps(engine) / part;
                let most = if engine == Engine::Solver { most } else { most / if suits_game { 2 } else { 6 } };
                match self.try_engine(engine, steps.min(most))? {
                    long @ Tried::GaveUp(_, Outlook::Long) if *part == 1 && goes_round => return Ok(long),
                    Tried::GaveUp(error, outlook) => {
                        suits_game |= outlook == Outlook::Unsuited;
                        reason = if engine == likeliest { error } else { reason };
                    }
                    tried => return Ok(tried),
                }
            }
        }
        Ok(Tried::GaveUp(reason, Outlook::Open))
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
        let (attempt, inner) = self.body.counted_apart(|body| body.attempt(Task { engine, form, steps }));
        self.body.chance().context = around;
        self.body.budget().report_progress(0, None);
        if let Err(mut stopped) = self.body.budget().poll() {
            if let Some(Attempt::TooLarge(error, outlook)) = attempt.filter(|_| stopped.code == Code::Limit) {
                stopped.labels = error.labels.clone();
                // More time is no cure for a game that may have no end.
                stopped.help = if outlook == Outlook::Long { error.help.clone() } else { stopped.help.take() };
            }
            return Err(stopped.into());
        }
        Ok(match attempt.ok_or(Halt::Restart(Restart::MainThread))? {
            Attempt::Solved(solution) => match self.check(&solution) {
                Err(Halt::Failed(failure)) => Tried::Failed(failure),
                checked => checked.map(|()| Tried::Solved(solution))?,
            },
            Attempt::Fails(picks, remarks) => {
                let failure = confirm(self.body, Plan { rules, ..self.plan }, &picks);
                // The inner forms of all its cases may together have passed the limit, which those of one case do not.
                let may_pass = inner.run >= self.body.budget().limits.max_cases;
                debug_assert!(failure.is_some() || may_pass, "a failure that an engine finds must fail on replay");
                let unconfirmed = || Tried::GaveUp(messages::too_many_cases(self.body.budget()), Outlook::Open);
                failure.map_or_else(unconfirmed, |failure| Tried::Failed(Failure { remarks, ..failure }))
            }
            Attempt::Refused(error) => Tried::Failed(error.into()),
            Attempt::TooLarge(error, outlook) => {
                Tried::GaveUp(messages::with_setting(error, self.body.budget()), outlook)
            }
        })
    }

    /// The net under the engines: a performance that fails, or that gives an outcome which has no chance, overrules them.
    fn check(&mut self, Solution { outcomes, value, coverage, policy, .. }: &Solution) -> Result<(), Halt> {
        if self.body.chance().calls_left.is_some() {
            return Ok(());
        }
        let form = self.plan.form;
        let is_ruled_out = |outcome: &Value| match form {
            Form::Prove | Form::Holds => coverage.covered.is_zero(),
            _ => value.is_none() && !outcomes.has(&Same(outcome.clone())),
        };
        let player = policy.clone().map_or(Player::Unknown, Player::Best);
        let mut performed = spot_check(self.body, self.plan, player, CHECKS)?.into_iter();
        performed.find(is_ruled_out).map_or(Ok(()), |outcome| Err(messages::overruled(&outcome).into()))
    }

    fn is_too_large(&self, error: &Error) -> bool {
        error.code == Code::Limit && !self.body.budget().stop.is_raised()
    }

    /// A performance that fails is a real disproof, however large the search is. With decisions it may only be badly played.
    fn perform_many(&mut self) -> Result<(), Halt> {
        let Plan { form, rules, .. } = self.plan;
        let is_telling = rules.exact_for.is_some() && !(self.has_decisions && form.is_proof());
        if is_telling && self.is_outermost && self.performed.is_none() {
            let player = if self.has_decisions { Player::AtRandom } else { Player::Unknown };
            self.performed = Some(spot_check(self.body, self.plan, player, PERFORMANCES)?);
        }
        Ok(())
    }

    fn give_up(&mut self, error: Error) -> Failure {
        match self.perform_many() {
            Err(Halt::Failed(failure)) if failure.error.code != Code::Limit => failure,
            _ => {
                let notes = estimate(self.plan.form, &self.performed.take().unwrap_or_default(), self.has_decisions);
                notes.into_iter().fold(error, Error::note).into()
            }
        }
    }
}
