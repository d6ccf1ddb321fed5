//! Answers a form, by trying the three engines in turn.
//!
//! The plain search goes through every case. The solver leaves shuffled cards unknown. The engine for games finds the
//! states of a game. Each is quick at some questions and hopeless at others, and the text of a question does not say which.
//! So they take turns, with a budget that grows from round to round, until one of them finishes. That is an *algorithm
//! portfolio* with restarts, and it costs a small multiple of what the best engine would take alone.
//!
//! Budgets are counted in cases and steps, never by a clock, so the output is the same on any machine and with any number
//! of threads.

mod attempt;
mod estimate;
mod local_search;
#[cfg(test)]
mod tests;

pub use attempt::{Question, WithProgram};

use self::attempt::{Turn, TurnShare, take_turn};
use crate::chance::{
    self, Body, Engine, Failure, Findings, Form, Halt, Performed, Plan, Player, Precision, Samples, SearchSize,
    Solution, measure, messages, spot_check,
};
use crate::error::{Code, Error};
use crate::flow::Restart;
use crate::game::worth_from_outcomes;
use crate::value::{Same, Value};

/// The budget of the first round, in cases. A plain search of this size is over in a few hundredths of a second.
const FIRST_BUDGET: u64 = 200_000;
/// How much larger each round is than the last. An engine starts afresh in each round, so fewer rounds repeat less work.
const GROWTH: u64 = 8;
/// The performances behind the estimate for a question that is out of reach: about a second's work.
const FOR_AN_ESTIMATE: Samples = Samples { performances: 100_000, calls: 8_000_000 };
/// The performances that check an answer: a few milliseconds' work. They catch a gross fault, and not a rare one.
const FOR_A_SPOT_CHECK: Samples = Samples { performances: 200, calls: 20_000 };
/// The engine for games can run any program, but slowly. When the solver is the likelier to answer, its steps are divided
/// by this.
const LONG_SHOT: u64 = 3;
/// The budgets suppose that a case makes about this many calls.
const CALLS_IN_A_SIMPLE_CASE: usize = 10;
/// The calls that a local search may make for each case of a round's budget. It then takes about as long as the next round would.
const CALLS_OF_A_LOCAL_SEARCH: u64 = 4;

/// Answers a form. The restarts that concern this form are dealt with here, so a [`Halt::Restart`] that comes back is for
/// the form around it, as when this one is on a worker thread and needs the main one.
pub fn run_form(question: &mut dyn Question, form: Form, precision: Precision) -> Result<Findings, Halt> {
    let plan = Plan::new(form, precision, question.chance())?;
    #[cfg(test)]
    if let Some(solution) = chance::ask_oracle(question, plan) {
        return Ok(chance::conclude(form, solution?)?);
    }
    let with_value = |value: Value| Solution { value: Some(value), ..Solution::default() };
    let solution = match (form, Portfolio::new(question, plan).answer_or_refuse()) {
        (Form::Holds, Err(Halt::Failed(failure))) if failure.error.code == Code::Disproved => {
            look_for_errors(question, plan)?;
            with_value(Value::False)
        }
        (Form::Example, Err(Halt::Failed(failure))) => {
            // A case that has a real error has no outcome.
            let outcome = failure.case.as_ref().and_then(|case| chance::outcome_of(question, plan, case));
            let Some(outcome) = outcome else { return Err(failure.into()) };
            return Ok(Findings { case: failure.case, ..chance::conclude(form, with_value(outcome))? });
        }
        (Form::Example, Ok(solution)) => with_value(solution.value.unwrap_or(Value::None)),
        (Form::Worth, Ok(solution)) if solution.value.is_none() => worth_from_outcomes(solution, plan.tolerance)?,
        (_, solution) => solution?,
    };
    Ok(chance::conclude(form, solution)?)
}

/// A proof stops at its first failure, and the engines meet cases in different orders. So that a false claim in one case
/// does not hide an error in another, `holds` goes through the cases again with the claim as a plain outcome. The claim is
/// known to be false by then, so this gets a small budget, and running out of it is no error.
fn look_for_errors(question: &mut dyn Question, plan: Plan) -> Result<(), Halt> {
    let mut portfolio = Portfolio::new(question, plan.with_claim_as_outcome());
    portfolio.last_budget = portfolio.last_budget.min(FIRST_BUDGET * GROWTH);
    portfolio.must_finish = false;
    match portfolio.answer() {
        Err(Halt::Failed(Failure { error, .. })) if portfolio.is_too_large(&error) => Ok(()),
        answer => answer.map(drop),
    }
}

/// The engines, at work on one form.
struct Portfolio<'a> {
    question: &'a mut dyn Question,
    plan: Plan,
    /// The budget of the last round. It is half the limit on cases, which by default is a few seconds' work.
    last_budget: u64,
    /// Whether to fall back on random performances and a search with no budget, if no round gives an answer.
    must_finish: bool,
    is_outermost: bool,
    uses_threads: bool,
    has_decisions: bool,
    /// Whether the engine for games is likelier to answer than the solver, and so goes first in each round.
    suits_games: bool,
    /// Whether the solver has a shortcut that the others lack, and only ran out of steps. It then goes first even so.
    suits_solver: bool,
    /// How many simple cases take as long as one of this question's, if it has a loop and the plain search may finish.
    case_weight: u64,
    /// The budgets of the turns so far, and about what they will add up to if every round comes to nothing.
    spent: u64,
    to_spend: u64,
    /// Each turn of a round that came to nothing, with its budget and its error.
    given_up: Vec<(Engine, u64, Error)>,
    /// What the performances for a spot check gave, and those for an estimate, so that each are made only once.
    spot_checked: Option<Result<Performed, Halt>>,
    performed: Option<Performed>,
}

impl<'a> Portfolio<'a> {
    fn new(question: &'a mut dyn Question, plan: Plan) -> Portfolio<'a> {
        let is_outermost = question.chance().repeated_by().is_none();
        Portfolio {
            last_budget: question.budget().limits.max_cases / 2,
            question,
            plan,
            must_finish: true,
            is_outermost,
            uses_threads: is_outermost,
            has_decisions: false,
            suits_games: false,
            suits_solver: false,
            case_weight: 1,
            spent: 0,
            to_spend: 0,
            given_up: Vec::new(),
            spot_checked: None,
            performed: None,
        }
    }

    /// A question that is too large gets an estimate with its error, unless a random performance fails outright. One with
    /// decisions gets none, since random play says nothing of the best.
    fn answer_or_refuse(mut self) -> Result<Solution, Halt> {
        let error = match self.answer() {
            Err(Halt::Failed(Failure { error, case: None, .. })) if self.is_too_large(&error) => error,
            answer => return answer,
        };
        match self.perform_at_random() {
            Err(Halt::Failed(failure)) if failure.error.code != Code::Limit => Err(failure.into()),
            _ => {
                let notes =
                    self.performed.filter(|_| !self.has_decisions).map(|it| estimate::notes(self.plan.form, &it));
                Err(notes.into_iter().flatten().fold(error, Error::note).into())
            }
        }
    }

    fn answer(&mut self) -> Result<Solution, Halt> {
        let answer = match (self.plan.form, self.question.chance().engine) {
            (Form::Strategy | Form::ComparePlays, _) => Err(Halt::Restart(Restart::Decision)),
            // A short turn of the engine for games shows whether there are players, whom only that engine knows of.
            (Form::Worth, _) => match self.turn(Engine::Game, FIRST_BUDGET.min(self.last_budget))? {
                Turn::Answered(solution) => Ok(*solution),
                Turn::GaveUp(_) | Turn::Promising(_) => Err(Halt::Restart(Restart::Decision)),
                Turn::Unsuited(_) => self.take_turns(),
            },
            // Which example is found depends on the engine that finds it. A check has too few calls to follow the usual
            // turns, so it must stop after the first, or it might come to another example than the real run does.
            (Form::Example, _) if self.question.chance().calls_left.is_some() => {
                let limit = messages::too_many_cases(self.question.budget());
                let budget = FIRST_BUDGET.min(self.question.budget().limits.max_cases);
                self.search(Some(budget), Player::Unknown).map_err(|halt| match halt {
                    Halt::Restart(Restart::GiveWay { .. }) => limit.into(),
                    halt => halt,
                })
            }
            #[cfg(test)]
            (Form::Example, Some(Engine::LocalSearch)) => {
                self.search_locally(5_000).and(Err(messages::too_many_cases(self.question.budget()).into()))
            }
            (Form::Simulate, _) | (_, Some(Engine::Plain)) => self.search(None, Player::Unknown),
            (_, Some(Engine::Game)) => self.only(Engine::Game, self.question.budget().limits.max_cases),
            (_, Some(engine)) => self.only(engine, self.last_budget),
            (_, None) => self.take_turns(),
        };
        if !matches!(answer, Err(Halt::Restart(Restart::Decision))) {
            return answer;
        } else if self.plan.form == Form::Example {
            return Err(messages::decision_in_example().into());
        }
        // Only the engine for games can make decisions. With no rival to leave time for, it may use the whole limit.
        self.has_decisions = true;
        let solution = self.only(Engine::Game, self.question.budget().limits.max_cases)?;
        if self.plan.form != Form::Simulate {
            return Ok(solution);
        }
        // The trials follow the best play, whose values cannot be shared with other threads.
        self.uses_threads = false;
        let trials = self.search(None, solution.policy.clone().map_or(Player::AtRandom, Player::Best))?;
        Ok(Solution { policy: solution.policy, ..trials })
    }

    fn only(&mut self, engine: Engine, budget: u64) -> Result<Solution, Halt> {
        (self.spent, self.to_spend) = (0, budget);
        match self.turn(engine, budget)? {
            Turn::Answered(solution) => Ok(*solution),
            Turn::GaveUp(error) | Turn::Unsuited(error) | Turn::Promising(error) => Err(error.into()),
        }
    }

    /// The plain search gives way as soon as it sees more cases than its budget. The other two then get a turn at the next
    /// budget, before it tries again.
    fn take_turns(&mut self) -> Result<Solution, Halt> {
        let mut budget = FIRST_BUDGET.min(self.question.budget().limits.max_cases);
        let mut refusal = None;
        loop {
            let wanted = match self.search(Some(budget), Player::Unknown) {
                Err(Halt::Restart(Restart::GiveWay { cases })) => cases,
                Err(Halt::Failed(failure)) if self.is_too_large(&failure.error) => {
                    return self.after_endless_case(failure);
                }
                searched => return searched,
            };
            match refusal {
                Some(refusal) if budget == self.last_budget => return self.last_resort(refusal, wanted),
                None if let Some(answer) = self.before_the_rounds(wanted) => return answer,
                _ => {}
            }
            budget = next_budget(budget, wanted, self.last_budget);
            let is_first_round = refusal.is_none();
            // A weight can make a turn very long, so if there will be another round, both engines first get a short one.
            let weight = if is_first_round && budget < wanted { 1 } else { self.case_weight };
            match self.round(budget, weight)? {
                Turn::Answered(solution) => return Ok(*solution),
                Turn::GaveUp(error) | Turn::Unsuited(error) | Turn::Promising(error) => refusal = Some(error),
            }
            // An engine's failing case is the easier to read, since its cards lie in order wherever they can. But a
            // failure that most performances come to should not wait for the longer rounds.
            self.spot_checked.take().transpose()?;
            // A local search takes as long as the next round would, which is too long after the last of several.
            if self.plan.form == Form::Example && (is_first_round || budget < self.last_budget) {
                self.search_locally(budget)?;
            }
        }
    }

    /// An example that it finds comes back as a failure, as every example does.
    fn search_locally(&mut self, budget: u64) -> Result<(), Halt> {
        let (plan, calls, share) = (self.plan, budget.saturating_mul(CALLS_OF_A_LOCAL_SEARCH), self.next_share(budget));
        let report = self.question.budget().on_progress.clone();
        let mut found = None;
        let search = &mut |body: &mut dyn Body| {
            found = local_search::search(body, plan, calls, |made| report(share.progress(made, calls)));
        };
        self.question.watched(search).ok_or(Halt::Restart(Restart::MainThread))?;
        self.question.budget().poll()?;
        found.and_then(|picks| chance::confirm(self.question, plan, &picks)).map_or(Ok(()), |found| Err(found.into()))
    }

    fn next_share(&mut self, budget: u64) -> TurnShare {
        let part = self.spent..self.spent.saturating_add(budget);
        self.spent = part.end;
        TurnShare { total: self.to_spend.max(part.end), part }
    }

    /// Makes the spot check, and gives the answer if that shows the rounds to be needless: if it finds an example, or
    /// something that only the engine for games can do.
    fn before_the_rounds(&mut self, wanted: u64) -> Option<Result<Solution, Halt>> {
        self.suits_games = self.question.may_go_round();
        if self.question.chance().calls_left.is_some() {
            return None;
        }
        match spot_check(self.question, self.plan, Player::Unknown, FOR_A_SPOT_CHECK) {
            Err(halt) if matches!(halt, Halt::Restart(_)) || self.plan.form == Form::Example => Some(Err(halt)),
            Ok(Performed { has_too_many_choices: true, .. }) => Some(self.only(Engine::Game, self.last_budget)),
            performed => {
                if let (Ok(Performed { calls, count, .. }), true) =
                    (&performed, self.suits_games && wanted < self.last_budget)
                {
                    self.case_weight = (calls / count / CALLS_IN_A_SIMPLE_CASE).max(1) as u64;
                }
                self.spot_checked = Some(performed);
                None
            }
        }
    }

    /// A turn for the solver and one for the engine for games. If both give up, the error is that of the engine for games
    /// if the program has a loop, since only that engine can close one.
    fn round(&mut self, budget: u64, weight: u64) -> Result<Turn, Halt> {
        let [first, second] = if self.suits_games && !self.suits_solver {
            [Engine::Game, Engine::Solver]
        } else {
            [Engine::Solver, Engine::Game]
        };
        let second_share = if self.suits_games { 1 } else { LONG_SHOT };
        let last_round = self.last_budget.saturating_add(self.last_budget / second_share);
        // The earlier rounds are an eighth of the last, a sixty-fourth, and so on, which add up to a seventh.
        self.to_spend = last_round.saturating_add(last_round / (GROWTH - 1));
        let refusal = match self.longer_turn(first, budget.saturating_mul(weight).min(self.last_budget))? {
            Turn::GaveUp(error) | Turn::Unsuited(error) | Turn::Promising(error) => error,
            answered => return Ok(answered),
        };
        match self.longer_turn(second, if self.suits_games { budget } else { budget / LONG_SHOT }) {
            // Time ran out. If the first engine saw a cause, such as a number with no bound, more time will not help.
            Err(Halt::Failed(mut failure))
                if failure.error.code == Code::Limit
                    && !self.is_too_large(&failure.error)
                    && refusal.help.is_some() =>
            {
                failure.error.labels.clone_from(&refusal.labels);
                failure.error.help.clone_from(&refusal.help);
                Err(failure.into())
            }
            Ok(Turn::GaveUp(_) | Turn::Unsuited(_) | Turn::Promising(_))
                if (first == Engine::Game) == self.question.may_go_round() =>
            {
                Ok(Turn::GaveUp(refusal))
            }
            turn => turn,
        }
    }

    /// A turn, unless the engine has given up with nearly this budget before, which `case_weight` can bring about.
    fn longer_turn(&mut self, engine: Engine, budget: u64) -> Result<Turn, Halt> {
        let nearly = if budget < self.last_budget { budget / 4 * 3 } else { budget };
        if let Some((.., error)) = self.given_up.iter().find(|earlier| earlier.0 == engine && earlier.1 >= nearly) {
            return Ok(Turn::GaveUp(error.clone()));
        }
        let turn = self.turn(engine, budget)?;
        if let Turn::GaveUp(error) | Turn::Unsuited(error) | Turn::Promising(error) = &turn {
            self.given_up.push((engine, budget, error.clone()));
        }
        Ok(turn)
    }

    fn turn(&mut self, engine: Engine, budget: u64) -> Result<Turn, Halt> {
        let mut plan = self.plan;
        if (plan.form, engine) == (Form::Worth, Engine::Solver) {
            plan.form = Form::Mean;
        }
        let share = self.next_share(budget);
        let turn = take_turn(self.question, plan, engine, steps(engine, budget), share)?;
        match &turn {
            Turn::Answered(solution) => self.check(engine, solution)?,
            _ if engine == Engine::Game => {}
            Turn::GaveUp(_) | Turn::Promising(_) => {
                self.suits_games = self.question.may_go_round();
                self.suits_solver = matches!(turn, Turn::Promising(_));
            }
            Turn::Unsuited(_) => self.suits_games = true,
        }
        Ok(match turn {
            Turn::Answered(mean) if plan.form != self.plan.form => {
                Turn::Answered(worth_from_outcomes(*mean, plan.tolerance)?.into())
            }
            turn => turn,
        })
    }

    /// An answer is overruled by a performance that fails, that gives an outcome which was said to have no chance, or that
    /// comes to a decision which the answer did not foresee.
    fn check(&mut self, engine: Engine, solution: &Solution) -> Result<(), Halt> {
        let form = self.plan.form;
        // If no way of playing makes a claim hold, there is no play to follow.
        let has_no_play = form == Form::Holds && solution.coverage.has_decisions && solution.policy.is_none();
        if self.question.chance().calls_left.is_some() || has_no_play {
            return Ok(());
        }
        // A mean may come with no play.
        let otherwise = if solution.coverage.has_decisions { Player::AtRandom } else { Player::Unknown };
        let player = solution.policy.clone().map_or(otherwise, Player::Best);
        let made = self.spot_checked.take().filter(|_| solution.policy.is_none());
        let performed = match made.unwrap_or_else(|| spot_check(self.question, self.plan, player, FOR_A_SPOT_CHECK)) {
            Err(Halt::Restart(Restart::Decision)) if engine == Engine::Game => {
                Err(messages::overruled("a decision").into())
            }
            performed => performed,
        };
        let is_ruled_out = |outcome: &Value| match form.is_proof() {
            true => solution.coverage.covered.is_zero(),
            false => solution.value.is_none() && !solution.outcomes.has(&Same(outcome.clone())),
        };
        let ruled_out = performed?.outcomes.into_iter().find(is_ruled_out);
        ruled_out.map_or(Ok(()), |outcome| Err(messages::overruled(&outcome.brief()).into()))
    }

    /// The plain search has passed a limit within one case, so more budget cannot help it. But that case may be endless
    /// because the program is a game that goes round. So the engine for games gets one short turn, in which it may
    /// answer, or explain why the game never ends.
    fn after_endless_case(&mut self, failure: Failure) -> Result<Solution, Halt> {
        if self.is_outermost
            && self.question.may_go_round()
            && let Turn::Answered(solution) = self.turn(Engine::Game, FIRST_BUDGET)?
        {
            return Ok(*solution);
        }
        Err(failure.into())
    }

    /// All three engines have had their longest turn. But the plain search only guessed its size, from one case whose
    /// choices had many results, and the other cases may have few. So it now runs up to the limit on cases, unless it
    /// is sure not to finish. `wanted` is that guess, and `refusal` is the error from the last round.
    fn last_resort(&mut self, refusal: Error, wanted: u64) -> Result<Solution, Halt> {
        if !self.must_finish {
            return Err(refusal.into());
        }
        self.perform_at_random()?;
        let budget = self.question.budget().clone();
        let SearchSize { fewest, has_too_wide_a_choice } = measure(self.question, self.plan);
        let is_hopeless = has_too_wide_a_choice || fewest > budget.limits.max_cases;
        if wanted == Restart::COUNTLESS || (is_hopeless && self.question.may_go_round()) {
            return Err(refusal.into());
        } else if is_hopeless {
            // Run just its first cases. One of them may fail, and if none does, they show which choice to blame for its
            // size.
            self.plan.cases_forgone = budget.limits.max_cases.saturating_sub(FIRST_BUDGET / 10);
        }
        // If a game has no end, the search meets ever longer cases, and would take hours to reach the limit. So it still
        // gives way, at a case whose choices multiply to more than it can count.
        let is_game = self.question.may_go_round();
        let broadest = (is_game && wanted < Restart::VERY_MANY).then_some(Restart::VERY_MANY - 1);
        match self.search(broadest, Player::Unknown) {
            Err(Halt::Restart(Restart::GiveWay { .. })) => Err(refusal.into()),
            Err(Halt::Failed(Failure { error, case: None, .. })) if self.is_too_large(&error) => {
                let error = match error {
                    _ if fewest > budget.limits.max_cases => messages::with_fewest_cases(error, fewest, &budget),
                    _ if has_too_wide_a_choice => return Err(refusal.into()),
                    error => error,
                };
                Err(if is_game { refusal } else { error }.into())
            }
            searched => searched,
        }
    }

    /// The plain search, or the trials of `simulate`. With no budget, it goes on to the limit on cases.
    fn search(&mut self, budget: Option<u64>, player: Player) -> Result<Solution, Halt> {
        match chance::search(self.plan.giving_way_past(budget), player.clone(), self.question, self.uses_threads) {
            Err(Halt::Restart(Restart::MainThread)) if self.uses_threads => {
                self.uses_threads = false;
                self.search(budget, player)
            }
            searched => searched,
        }
    }

    /// Whether this is a limit on size, and not time running out or an interruption.
    fn is_too_large(&self, error: &Error) -> bool {
        error.code == Code::Limit && !self.question.budget().stop.is_raised()
    }

    /// Makes the random performances for an estimate. One that fails is a real failure, however large the search is,
    /// and so comes back as the error. A proof with decisions gets none, since a random player who loses does not show
    /// that the best one would.
    fn perform_at_random(&mut self) -> Result<(), Halt> {
        let form = self.plan.form;
        let is_telling = form != Form::Simulate && !(self.has_decisions && form.is_proof());
        if is_telling && (self.is_outermost || form == Form::Example) && self.performed.is_none() {
            let (player, samples) = if self.has_decisions {
                (Player::AtRandom, FOR_A_SPOT_CHECK)
            } else {
                (Player::Unknown, FOR_AN_ESTIMATE)
            };
            self.performed = Some(spot_check(self.question, self.plan, player, samples)?);
        }
        Ok(())
    }
}

/// The budget of the next round. `wanted` is how many cases the plain search thinks that it has. The budgets are found
/// by dividing that by [`GROWTH`] again and again, so that the last is exactly what the search needs, and the other
/// engines never get much longer than it would take. For 50,000,000, they are 781,250, 6,250,000 and 50,000,000.
fn next_budget(budget: u64, wanted: u64, last_budget: u64) -> u64 {
    let least = budget.saturating_mul(2).max(1);
    // `wanted` may be far too low, since the search gave way before it had seen its later choices. So aim for at least
    // half the usual growth.
    let mut next = wanted.max(budget.saturating_mul(GROWTH / 2)).min(last_budget);
    while next / GROWTH >= least {
        next /= GROWTH;
    }
    next
}

/// An engine's steps for a budget. A turn that comes to nothing should cost well under half of what the plain search needs for
/// that many cases. A step of the solver takes about as long as one simple case, so it gets a third as many. A step of the
/// engine for games takes about a tenth as long, so it gets one for each.
fn steps(engine: Engine, budget: u64) -> u64 {
    if engine == Engine::Solver { budget / 3 } else { budget }
}
