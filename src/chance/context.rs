//! [`Chance`], which answers each random choice that running code makes. It holds the context of the innermost form:
//! where the results come from, and what the code may do there, such as print or `simulate`.

use std::time::Duration;

use super::answer::Engine;
use super::choices::{Choice, Cursor, Likeness};
use super::dice::Random;
use super::imagination::Imagination;
use super::memo::{Mark, PrefixMemo, Recall};
use super::messages;
use super::near_miss::NearMiss;
use super::picks::{Pick, Site};
use super::playtest::TurnCount;
use super::policy::{Announcement, Move, Observation, Player, Situation};
use super::stack::{ChoiceStack, Counts};
use crate::error::{Code, Result};
use crate::flow::{Exit, Flow, Restart};
use crate::limits::Budget;
use crate::value::Value;

/// Code that is run many times over, together with the evaluator that runs it. It is either the braces of a form, or a
/// *step*: a function that an operation applies to a deck, such as the `riffle` of `repeat 3 riffle`.
pub trait Body {
    fn chance(&mut self) -> &mut Chance;
    fn budget(&self) -> &Budget;
    /// Runs the code once. A step takes the deck, and a form ignores it.
    fn run(&mut self, deck: &Value) -> Flow<Value>;
    /// Says which round of a loop the next runs belong to. The step of a `fold` needs this to find its item.
    fn start_round(&mut self, _round: usize) {}
    /// A copy for other threads, unless it would be larger than `most_bytes`.
    fn sendable(&self, _most_bytes: u64) -> Option<Box<dyn SendableBody + '_>> {
        None
    }
}

impl dyn Body + '_ {
    /// Does some work without adding its cases to those of the running form, and gives its own counts.
    pub(super) fn counted_apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Counts) {
        let counts = std::mem::take(&mut self.chance().counts);
        let widest = self.chance().widest.take();
        let result = work(self);
        self.chance().widest = widest;
        (result, std::mem::replace(&mut self.chance().counts, counts))
    }
}

/// A body, and all that it reads, in a form that threads can share.
pub trait SendableBody: Sync {
    /// Builds a body for the calling thread and lends it to `work`.
    fn with_body(&self, budget: &Budget, work: &mut dyn FnMut(&mut dyn Body));
}

/// All that one thread knows about the choices that its code makes.
pub struct Chance {
    /// The context of the innermost running form. Outside any form, it is that of the script's one performance.
    pub(super) context: Box<ChoiceContext>,
    pub(super) counts: Counts,
    /// The choice with the most results that this thread has met, which is the one to blame if a search is too long.
    pub(super) widest: Option<(u64, Site)>,
    /// How many more calls the code may make, if it is being run only to test or to measure something, and so must not
    /// take long. See `with_call_limit` in `performance.rs`.
    pub calls_left: Option<usize>,
    /// One engine to use for every form, in place of trying each in turn. Only tests and checks set this.
    pub engine: Option<Engine>,
    /// How long a search runs alone before it starts threads. The tests set it to zero.
    pub(super) wait_for_threads: Duration,
    /// Present if the tests' oracle is to run the exact forms. It gathers every error that any case raises.
    #[cfg(test)]
    pub oracle_errors: Option<Vec<String>>,
}

/// What answers the choices of one form or step, and how far the current case has got.
pub(super) struct ChoiceContext {
    pub source: ChoiceSource,
    pub dice: Random,
    pub stack: ChoiceStack,
    pub memo: PrefixMemo,
    pub rules: Rules,
    /// How many choices this case has made.
    pub choices_made: usize,
    /// How many of those can have left no secret behind: see [`Chance::loose_choices`].
    choices_settled: usize,
    pub player: Player,
    /// What each player of the [`Policy`](super::Policy) knows by now, in this case.
    situations: Vec<Situation>,
    /// In a trace, what the policy did at the latest decision, until the record takes that.
    best_play: Option<Move>,
    /// Present in the games of a `playtest`.
    pub turn_count: Option<TurnCount>,
    /// Present in the performances of a local search.
    pub near_miss: Option<NearMiss>,
    /// Whether a choice could not be measured, since it alone is past the limits.
    pub has_too_wide_a_choice: bool,
}

/// Where the result of each choice comes from.
pub(super) enum ChoiceSource {
    /// The dice, outside any form.
    Performance,
    /// The dice, seeded afresh for each trial.
    Trial,
    /// Luck that is given: what a bot supposes in a game that it tries out, or what a search for an example tries.
    Imagined(Box<Imagination>),
    /// The stack of the plain search.
    Search,
    /// The dice, with a record of each pick.
    Recorded(Vec<Pick>),
    /// The dice pick among each choice's distinct results, to find how large a search would be. The number is how many
    /// cases this one stands for: see `measure.rs`.
    Measuring(u64),
    /// Another engine makes the choices, so compiled code must pause at one.
    Elsewhere,
    /// These picks, in order.
    Replay(std::vec::IntoIter<Value>),
    /// Each choice takes the next of these descriptions, such as "a red card", and gives any result that fits it. The
    /// picks are recorded.
    Like(std::vec::IntoIter<Likeness>, Vec<Pick>),
    /// The step given to this operation may make no choices.
    Refused(&'static str),
    #[cfg(test)]
    Oracle(super::every_roll::EveryRoll),
}

/// A plain search *gives way*, which is to stop so that another engine can have a turn, once it seems to have more than
/// so many `cases`.
#[derive(Clone, Copy)]
pub(super) struct SearchBudget {
    pub cases: u64,
    /// How many cases of the whole form each case of this search stands for. It is 1 for the form's own search. A
    /// merged loop (`rounds.rs`) searches its step again for each deck in each round, so there it is larger.
    pub repeats: u64,
}

/// What the forms and steps around the running code allow.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    /// The name of the innermost form or operation that runs this code many times over. Such code may not print.
    pub repeated_by: Option<&'static str>,
    /// The name of the innermost one that promises an exact answer. Such code may not `simulate`.
    pub exact_for: Option<&'static str>,
    /// If this is the step of an operation such as `reachable`, its name. A false `given` is an error there, since it
    /// would leave a deck out of the result unseen.
    pub step_of: Option<&'static str>,
    pub traced: bool,
    pub merging: Merging,
    pub search_budget: Option<SearchBudget>,
    /// Whether the claim of a proof may be false, as any other outcome may.
    pub claim_is_outcome: bool,
}

/// Whether a loop merges equal decks between its rounds, as `rounds.rs` explains.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Merging {
    #[default]
    Always,
    /// A merge that grows large restarts the search. See `walk_proof` in `plain.rs`.
    WhileSmall,
    Never,
}

impl ChoiceContext {
    pub fn new(source: ChoiceSource, rules: Rules) -> Box<ChoiceContext> {
        let stack = ChoiceStack::default();
        let memo = PrefixMemo::default();
        Box::new(ChoiceContext {
            source,
            dice: Random::new(0),
            stack,
            memo,
            rules,
            choices_made: 0,
            choices_settled: 0,
            player: Player::Unknown,
            situations: Vec::new(),
            best_play: None,
            turn_count: None,
            near_miss: None,
            has_too_wide_a_choice: false,
        })
    }

    /// Runs one case, with its choices answered from this context.
    #[inline(always)]
    pub fn run_case(self: &mut Box<ChoiceContext>, body: &mut dyn Body, deck: &Value) -> Flow<Value> {
        (self.choices_made, self.choices_settled) = (0, 0);
        self.situations.clear();
        self.memo.rewind();
        std::mem::swap(&mut body.chance().context, self);
        let result = body.run(deck);
        std::mem::swap(&mut body.chance().context, self);
        result
    }
}

impl Chance {
    pub fn new(seed: u64) -> Chance {
        let mut context = ChoiceContext::new(ChoiceSource::Performance, Rules::default());
        context.dice = Random::new(seed);
        Chance {
            context,
            counts: Counts::default(),
            widest: None,
            calls_left: None,
            engine: None,
            wait_for_threads: Duration::from_millis(2),
            #[cfg(test)]
            oracle_errors: None,
        }
    }

    /// The performance's dice, for a session to seed, or to put back after a failed run.
    pub fn dice(&mut self) -> &mut Random {
        &mut self.context.dice
    }

    /// Makes a choice. This is the one way in which any operation gets a random result.
    #[inline(always)]
    pub fn pick(&mut self, choice: impl Choice, site: Site, budget: &Budget) -> Flow<Value> {
        let context = &mut *self.context;
        let value = match &mut context.source {
            source @ (ChoiceSource::Performance | ChoiceSource::Trial | ChoiceSource::Recorded(_)) => {
                let value = choice.sample(&mut context.dice, budget)?;
                if let ChoiceSource::Recorded(picks) = source {
                    picks.push(Pick { site, value: value.clone() });
                }
                value
            }
            ChoiceSource::Imagined(imagination) => imagination.pick(choice, site, budget)?,
            ChoiceSource::Measuring(stands_for) => {
                let sampled =
                    choice.measure(&mut context.dice, budget).inspect_err(|_| context.has_too_wide_a_choice = true)?;
                *stands_for = stands_for.saturating_mul(sampled.stands_for);
                sampled.value
            }
            ChoiceSource::Like(likenesses, picks) => {
                let likeness = likenesses.next().ok_or(Exit::Paused)?;
                let value = likeness.exact().or_else(|| choice.find(&likeness, budget)).ok_or(Exit::Paused)?;
                picks.push(Pick { site, value: value.clone() });
                value
            }
            ChoiceSource::Elsewhere => return Err(Exit::Paused.into()),
            ChoiceSource::Search => {
                if self.is_at_new_choice() {
                    self.add_choice(choice.cursor(budget), site)?;
                }
                return Ok(self.read_choice_point()?);
            }
            ChoiceSource::Replay(picks) => {
                let pick = picks.next().ok_or(Exit::Paused)?;
                #[cfg(test)]
                super::choices::assert_possible(choice, &pick, budget);
                pick
            }
            ChoiceSource::Refused(operation) => {
                return Err(messages::choice_refused(site.chooser.name, operation).into());
            }
            #[cfg(test)]
            ChoiceSource::Oracle(rolls) => choice.sample(rolls, budget)?,
        };
        context.choices_made += 1;
        Ok(value)
    }

    /// In a search, whether the next choice is not yet on the stack.
    pub(super) fn is_at_new_choice(&self) -> bool {
        self.context.choices_made == self.context.stack.depth()
    }

    /// Pushes a new choice, and gives way if the search then looks too large for its budget. A shuffle with too many
    /// results to list makes it give way too, and is no error, since the solver may manage it.
    fn add_choice(&mut self, cursor: Result<Box<dyn Cursor>>, site: Site) -> Flow<()> {
        let Some(budget) = self.context.rules.search_budget else { return self.add_choice_point(cursor?, site) };
        if site.chooser.shuffles && cursor.as_ref().is_err_and(|error| error.code == Code::Limit) {
            return Err(Restart::GiveWay { cases: Restart::COUNTLESS }.into());
        }
        self.add_choice_point(cursor?, site)?;
        let cases = budget.repeats.saturating_mul(self.context.stack.breadth()).min(Restart::VERY_MANY);
        if cases > budget.cases { Err(Restart::GiveWay { cases }.into()) } else { Ok(()) }
    }

    /// Called when a loop has gone round many times in one case. The search may never get out of it, so it gives way,
    /// and claims as many cases as it can. That is one under `COUNTLESS`, which would rule out ever running it to the
    /// limit.
    pub fn long_loop(&self) -> Flow<()> {
        match self.context.rules.search_budget.filter(|_| self.is_searching()) {
            Some(_) => Err(Restart::GiveWay { cases: Restart::VERY_MANY }.into()),
            None => Ok(()),
        }
    }

    /// What a player with no seat does, or `None` if their option is to be picked as any choice is.
    pub fn decide(&mut self, observation: Observation, site: Site) -> Flow<Option<Move>> {
        let context = &mut *self.context;
        match (&mut context.source, &context.player) {
            _ if let Some(operation) = context.rules.step_of => Err(messages::decision_in_step(site, operation).into()),
            (ChoiceSource::Performance, _) => Err(messages::decision_outside_form(site, &observation.player).into()),
            (ChoiceSource::Elsewhere | ChoiceSource::Replay(_) | ChoiceSource::Like(..), _) => Ok(None),
            #[cfg(test)]
            (ChoiceSource::Oracle(rolls), _) => Ok(Some(Move::Take(rolls.decide(observation, site)))),
            (_, Player::Unknown) => Err(Restart::Decision.into()),
            (_, Player::AtRandom) => Ok(None),
            (_, Player::Best(policy)) => {
                let unforeseen = || messages::overruled(&format!("the decision at {}", observation.seen.0.brief()));
                let play = policy.decide(&mut context.situations, &observation).ok_or_else(unforeseen)?;
                context.best_play = context.rules.traced.then(|| play.clone());
                Ok(Some(play))
            }
        }
    }

    pub fn take_best_play(&mut self) -> Option<Move> {
        self.context.best_play.take()
    }

    /// Tells the players of a play, or of a value that is shown.
    pub fn announce(&mut self, announcement: impl FnOnce() -> Announcement) {
        if let Player::Best(policy) = &self.context.player {
            policy.announce(&mut self.context.situations, &announcement());
        }
    }

    pub(super) fn add_choice_point(&mut self, cursor: Box<dyn Cursor>, site: Site) -> Flow<()> {
        if self.widest.is_none_or(|(most, _)| cursor.count() > most) {
            self.widest = Some((cursor.count(), site));
        }
        self.context.stack.push(cursor, site, self.context.memo.position())
    }

    pub(super) fn read_choice_point(&mut self) -> Result<Value> {
        self.context.choices_made += 1;
        self.context.stack.read(self.context.choices_made - 1, &mut self.counts)
    }

    /// How many choices have been made: in this case, or outside any form, in the whole performance.
    pub fn choices_made(&self) -> usize {
        self.context.choices_made
    }

    /// How many choices have been made whose results the running code may hold. That leaves out the choices of earlier
    /// statements, of a form, and of a game that has ended in a winner or in scores.
    pub fn loose_choices(&self) -> usize {
        self.context.choices_made.saturating_sub(self.context.choices_settled)
    }

    /// Leaves only the first so many choices loose.
    pub fn settle_choices(&mut self, loose: usize) {
        self.context.choices_settled = self.context.choices_made.saturating_sub(loose);
    }

    /// Whether this is one performance or a trial of `simulate`, and no part of an exact answer.
    pub fn is_performing(&self) -> bool {
        let ChoiceContext { source, rules, .. } = &*self.context;
        matches!(source, ChoiceSource::Performance | ChoiceSource::Trial) && rules.exact_for.is_none()
    }

    /// Whether the code is being run only for a check to watch, so that it matters little how well anyone plays.
    pub fn is_rehearsing(&self) -> bool {
        matches!(self.context.player, Player::AtRandom) || self.calls_left.is_some()
    }

    pub fn turn_count(&mut self) -> Option<&mut TurnCount> {
        self.context.turn_count.as_mut()
    }

    pub fn wants_near_miss(&self) -> bool {
        self.context.near_miss.is_some()
    }

    pub fn note_near_miss(&mut self, note: impl FnOnce(&mut NearMiss)) {
        if let Some(miss) = &mut self.context.near_miss {
            note(miss);
        }
    }

    pub fn imagination(&mut self) -> Option<&mut Imagination> {
        if let ChoiceSource::Imagined(imagination) = &mut self.context.source { Some(imagination) } else { None }
    }

    /// A value that changes with each choice and with each case of an inner form. If it is the same before and after a
    /// call, that call did neither.
    pub fn work_done(&self) -> (usize, u64) {
        (self.context.choices_made, self.counts.run)
    }

    pub fn runs_many_cases(&self) -> bool {
        matches!(self.context.source, ChoiceSource::Search | ChoiceSource::Trial | ChoiceSource::Imagined(_))
            && !self.is_traced()
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.context.source, ChoiceSource::Search)
    }

    pub fn merges_rounds(&self) -> bool {
        let is_measuring = matches!(self.context.source, ChoiceSource::Measuring(_));
        (self.is_searching() || is_measuring) && self.context.rules.merging != Merging::Never
    }

    /// The form, or `reachable`, that runs the current code many times over.
    pub fn repeated_by(&self) -> Option<&'static str> {
        self.context.rules.repeated_by
    }

    pub fn is_traced(&self) -> bool {
        self.context.rules.traced
    }

    pub fn set_traced(&mut self, traced: bool) {
        self.context.rules.traced = traced;
    }

    pub fn claim_is_outcome(&self) -> bool {
        self.context.rules.claim_is_outcome
    }

    /// What a false `given` does here.
    pub fn false_given(&self) -> Box<Exit> {
        match self.context.rules {
            Rules { step_of: Some(operation), .. } => messages::given_in_step(operation).into(),
            Rules { repeated_by: Some(_), .. } => Exit::Dropped.into(),
            _ => messages::given_outside_form().into(),
        }
    }

    /// Counts a case of an exact search against the limit.
    pub(super) fn count_case(&mut self, budget: &Budget) -> Result<()> {
        self.counts.run += 1;
        if self.counts.run > budget.limits.max_cases { Err(messages::too_many_cases(budget)) } else { Ok(()) }
    }

    /// Looks up the expression that is about to be evaluated in the [`PrefixMemo`]. Each trial of `simulate` has new
    /// dice, so a trial can reuse only the values from before its first choice.
    pub fn recall(&mut self) -> Recall {
        let context = &mut *self.context;
        let unchanged = match context.source {
            ChoiceSource::Search => context.stack.unchanged(),
            ChoiceSource::Trial if context.choices_made == 0 => 0,
            _ => return Recall::Unwanted,
        };
        context.memo.recall(&mut context.choices_made, unchanged)
    }

    pub fn remember(&mut self, mark: Mark, value: &Value, budget: &Budget) {
        self.context.memo.remember(mark, self.context.choices_made, value, budget);
    }

    pub fn mark(&self) -> Mark {
        self.context.memo.mark(self.context.choices_made)
    }

    pub fn forget_unless_chosen(&mut self, mark: Mark) {
        self.context.memo.forget_unless_chosen(mark, self.context.choices_made);
    }
}
