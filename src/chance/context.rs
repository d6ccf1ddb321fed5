//! What answers a choice, and what the forms around the running code allow.

use std::time::Duration;

use super::attempt::{Attempt, Engine, Task};
use super::choices::{Choice, Cursor, Likeness};
use super::dice::Random;
use super::memo::{Mark, PrefixMemo, Recall};
use super::messages;
use super::picks::{Pick, Site};
use super::policy::{Observation, Player};
use super::stack::{ChoiceStack, Counts};
use crate::error::{Code, Result};
use crate::flow::{Exit, Flow, Restart, Size};
use crate::limits::Budget;
use crate::value::Value;

/// The braces of a form, or a step, together with the machine that runs it.
pub trait Body {
    fn chance(&mut self) -> &mut Chance;
    fn budget(&self) -> &Budget;
    /// Runs the code once. A step takes the deck, and a form ignores it.
    fn run(&mut self, deck: &Value) -> Flow<Value>;
    /// Tells a step which round of a merge its next runs belong to.
    fn start_round(&mut self, _round: usize) {}
    /// Hands a form's body to another engine, unless this thread does not have the program as it was written.
    fn attempt(&mut self, _task: Task) -> Option<Attempt> {
        None
    }
    /// Whether it can come to `until`, or to a function that calls itself.
    fn may_go_round(&self) -> bool {
        false
    }
    /// A copy for other threads, unless it would be larger than `most_bytes`.
    fn sendable(&self, _most_bytes: u64) -> Option<Box<dyn SendableBody + '_>> {
        None
    }
}

impl dyn Body + '_ {
    /// Does work whose cases are no part of the form's, and gives their counts too.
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

/// One machine's state of chance.
pub struct Chance {
    /// That of the innermost form, or outside any, of the performance.
    pub(super) context: Box<ChoiceContext>,
    pub(super) counts: Counts,
    /// The choice with the most results that this thread has met, which is the one to blame if a search is too long.
    pub(super) widest: Option<(u64, Site)>,
    /// The calls that may still be made, while code runs only as a check, which must not take long.
    pub calls_left: Option<usize>,
    /// The engine that is to answer every form that it can. Only tests and checks have a reason to say.
    pub engine: Option<Engine>,
    /// How long a search runs alone before it starts threads. The tests set it to zero.
    pub(super) wait_for_threads: Duration,
    /// Present if the tests' oracle is to run the exact forms. It gathers every error that any case raises.
    #[cfg(test)]
    pub oracle_errors: Option<Vec<String>>,
}

/// A context that has been put aside.
pub struct Suspended(Box<ChoiceContext>);

pub(super) struct ChoiceContext {
    pub source: ChoiceSource,
    pub dice: Random,
    pub stack: ChoiceStack,
    pub memo: PrefixMemo,
    pub rules: Rules,
    /// How many choices this case has made.
    pub choices_made: usize,
    pub player: Player,
    /// The player's situation at this case's last decision.
    situation: Option<usize>,
}

pub(super) enum ChoiceSource {
    /// The dice.
    Performance,
    /// The dice, seeded afresh for each trial.
    Trial,
    /// The stack.
    Search,
    /// The dice, with a record of each pick.
    Recorded(Vec<Pick>),
    /// The dice pick among each choice's distinct results.
    Measuring(Breadth),
    /// Another engine makes the choices, so compiled code must pause at one.
    Elsewhere,
    Replay(std::vec::IntoIter<Value>),
    /// Any result that is like the next of these, with a record of each pick.
    Like(std::vec::IntoIter<Likeness>, Vec<Pick>),
    /// The step given to this operation may make no choices.
    Refused(&'static str),
    #[cfg(test)]
    Oracle(super::every_roll::EveryRoll),
}

/// What the choices of one case so far say of the whole search.
#[derive(Clone, Copy)]
pub(super) struct Breadth {
    /// The product of their numbers of results, some of which are only bounds.
    pub size: Size,
    /// One over the chance that this case was the one to be picked, or less.
    pub stands_for: u64,
}

/// What the forms and steps around the running code allow.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    /// The innermost thing that runs this code many times over.
    pub repeated_by: Option<&'static str>,
    /// The innermost thing that promises an exact answer.
    pub exact_for: Option<&'static str>,
    /// The operation whose step this is, where a false `given` would lose a deck.
    pub step_of: Option<&'static str>,
    pub traced: bool,
    pub merging: Merging,
    /// The breadth at which a search is offered to the other engines, and that of the searches around it.
    pub too_broad: Option<(u64, u64)>,
}

/// When `repeat` merges its rounds. A merge runs every case of them before the first case of what follows, which can
/// be a long wait for a proof that fails at once.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Merging {
    #[default]
    Always,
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
            player: Player::Unknown,
            situation: None,
        })
    }

    /// Runs one case, with its choices answered from this context.
    #[inline(always)]
    pub fn run_case(self: &mut Box<ChoiceContext>, body: &mut dyn Body, deck: &Value) -> Flow<Value> {
        self.choices_made = 0;
        self.situation = None;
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

    /// Makes it an error to choose, to print or to drop a case, until what this gives is [restored](Chance::restore).
    pub fn refuse_effects(&mut self, operation: &'static str) -> Suspended {
        let name = Some(operation);
        let rules = Rules { repeated_by: name, step_of: name, ..self.context.rules };
        Suspended(std::mem::replace(&mut self.context, ChoiceContext::new(ChoiceSource::Refused(operation), rules)))
    }

    pub fn restore(&mut self, Suspended(context): Suspended) {
        self.context = context;
    }

    /// The performance's dice, for a session to seed, or to put back after a failed run.
    pub fn dice(&mut self) -> &mut Random {
        &mut self.context.dice
    }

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
            ChoiceSource::Measuring(Breadth { size, stands_for }) => {
                let sampled = choice.measure(&mut context.dice, budget);
                let sampled =
                    sampled.inspect_err(|_| *size = if site.chooser.shuffles { Size::TooWide } else { *size })?;
                if let Size::About(cases) = size {
                    *cases = cases.saturating_mul(sampled.results);
                }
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

    /// In a search, whether no earlier case has come to the next choice.
    pub(super) fn is_at_new_choice(&self) -> bool {
        self.context.choices_made == self.context.stack.depth()
    }

    fn add_choice(&mut self, cursor: Result<Box<dyn Cursor>>, site: Site) -> Flow<()> {
        let Some((most, around)) = self.context.rules.too_broad else { return self.add_choice_point(cursor?, site) };
        if site.chooser.shuffles && cursor.as_ref().is_err_and(|error| error.code == Code::Limit) {
            return Err(Restart::Broad(Size::TooWide).into());
        }
        self.add_choice_point(cursor?, site)?;
        let cases = around.saturating_mul(self.context.stack.breadth());
        if cases >= most { Err(Restart::Broad(Size::About(cases)).into()) } else { Ok(()) }
    }

    /// A loop that may choose has gone round many times in one case, so another engine should look for a way out of it.
    pub fn long_loop(&self) -> Flow<()> {
        match self.context.rules.too_broad.filter(|_| self.is_searching()) {
            Some((most, _)) => Err(Restart::Broad(Size::About(most)).into()),
            None => Ok(()),
        }
    }

    /// The index of the option that the player takes, or `None` if it is to be picked as any choice is.
    pub fn decide(&mut self, observation: Observation, site: Site) -> Flow<Option<usize>> {
        let context = &mut *self.context;
        match (&mut context.source, &context.player) {
            _ if let Some(operation) = context.rules.step_of => Err(messages::decision_in_step(site, operation).into()),
            (ChoiceSource::Performance, _) => Err(messages::decision_outside_form(site).into()),
            (ChoiceSource::Elsewhere | ChoiceSource::Replay(_) | ChoiceSource::Like(..), _) => Ok(None),
            #[cfg(test)]
            (ChoiceSource::Oracle(rolls), _) => Ok(Some(rolls.decide(observation, site))),
            (_, Player::Unknown) => Err(Restart::Decision.into()),
            (_, Player::AtRandom) => Ok(None),
            (_, Player::Best(policy)) => {
                let seen = observation.seen.clone();
                let (situation, option) =
                    policy.next(context.situation, observation).ok_or_else(|| messages::overruled(&seen))?;
                context.situation = Some(situation);
                Ok(Some(option))
            }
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

    /// Something that changes with each choice, and with each case of an inner form.
    pub fn work_done(&self) -> (usize, u64) {
        (self.context.choices_made, self.counts.run)
    }

    pub fn runs_many_cases(&self) -> bool {
        matches!(self.context.source, ChoiceSource::Search | ChoiceSource::Trial) && !self.is_traced()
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

    /// The value that the expression about to begin had in an earlier case, if it must have the same in this one.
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
