//! The life of a guess about what a state can leave out: it is suggested by `growth.rs`, tried on a few states, and then relied on
//! until the program shows it to be wrong. To accept, correct or rule one out starts exploration again.

use super::counters::{Counters, Location, Suspect, SuspectKind};
use super::explore::{StateGraph, StateKind};
use super::growth::{GameSize, NewState};
use super::interpreter::{Interpreter, Interruption, Result};
use super::run::{Pause, Run};
use super::shown_totals::ShownTotals;
use crate::core::markov::NodeId;
use crate::ops::rule::Asking;

/// How many states a trial of a guess explores breadth first, to see whether it is wrong. It then follows one line of play
/// for as many again, since a score is often read only at the end.
const TRIAL_STATES: usize = 48;
/// With this many states, it is worth trying a running total as a counter as soon as it grows.
const MANY_STATES: usize = 1000;
/// With this many, it is worth trying any number sooner, and leaving out the totals that the player is shown. A lower limit on
/// cases makes it fewer.
const VERY_MANY_STATES: u64 = 20_000;

impl StateGraph {
    /// Looks for something to leave out of a state that has just been added, and tries it.
    pub fn make_guesses(
        &mut self,
        interpreter: &mut Interpreter<'_>,
        counters: &mut Counters,
        run: &Run,
        node: NodeId,
    ) -> Result<()> {
        let size = size_at(interpreter, node);
        if size == GameSize::VeryLarge && interpreter.shown_totals == ShownTotals::ReadSoFar {
            interpreter.shown_totals = ShownTotals::LeftOut;
            counters.forget_ruled_out();
        }
        if let (StateKind::Announces(..), ShownTotals::LeftOut, None) =
            (&self.state(node).kind, interpreter.shown_totals, interpreter.skips_announcements)
        {
            interpreter.skips_announcements = Some(true);
            return Err(Interruption::GuessesChanged);
        }
        // Until then, decisions may look alike only because a score has yet to become a counter.
        if node.index() >= MANY_STATES {
            self.check_skipping(interpreter)?;
        }
        // A number that keeps growing is noticed soon enough in a sample of the states.
        if node.index() >= 10_000 && !node.index().is_multiple_of(13) {
            return Ok(());
        }
        let (classes, distance) = (&interpreter.classes, self.state(node).distance);
        let state = NewState { run, classes, counters, distance, size, partly_read: &self.encoder.partly_read };
        self.watcher.watch(&state).map_or(Ok(()), |suspect| self.try_guess(interpreter, counters, node, suspect))
    }

    /// Stops skipping announcements, if the player may need them to tell apart two decisions that look the same.
    pub fn check_skipping(&self, interpreter: &mut Interpreter<'_>) -> Result<()> {
        if interpreter.skips_announcements == Some(true) && self.has_lookalikes && !self.is_trial {
            interpreter.skips_announcements = Some(false);
            return Err(Interruption::GuessesChanged);
        }
        Ok(())
    }

    /// Explores a few states from one, with just one new guess. Most guesses are soon shown to be wrong, and this finds
    /// that out without starting the whole exploration again.
    fn try_guess(
        &mut self,
        interpreter: &mut Interpreter<'_>,
        counters: &mut Counters,
        node: NodeId,
        suspect: Suspect,
    ) -> Result<()> {
        let Some(start) = self.run_at(interpreter, node) else { return Ok(()) };
        let mut trial = self.trial_from(node);
        let mut only_this = Counters::default();
        only_this.learn_from(counters, suspect.location);
        only_this.accept(suspect);
        let explored = trial.explore(interpreter, &mut only_this, &start);
        interpreter.effort.release(trial.bytes());
        // In `mine - theirs`, it may be a counter that the state already has which needs another style.
        if self.state(node).counters.iter().any(|&other| counters.learn_from(&only_this, other)) {
            return Err(Interruption::GuessesChanged);
        }
        let has_learnt = counters.learn_from(&only_this, suspect.location);
        let is_number = matches!(suspect.kind, SuspectKind::Number { .. });
        match explored {
            Err(Interruption::GuessesChanged) if !only_this.is_counter(suspect.location) => {
                if !has_learnt {
                    counters.rule_out(suspect.location);
                }
                Ok(())
            }
            // The trial stopped at the first thing that it learnt, and there may be more.
            Err(Interruption::GuessesChanged) if has_learnt => self.try_guess(interpreter, counters, node, suspect),
            // A number that is shown, but is never added to, is most likely a copy of a score that the state has elsewhere. To mask
            // it would save nothing, and the player would have to guess it.
            Ok(()) if is_number && !only_this.mask.is_empty() && !trial.adds_to_a_counter() => {
                counters.rule_out(suspect.location);
                Ok(())
            }
            // If it was something else that was read, the full exploration will find that again.
            Ok(()) | Err(Interruption::GuessesChanged) => {
                counters.accept(suspect);
                Err(Interruption::GuessesChanged)
            }
            // The state has no room for another counter.
            Err(Interruption::ReadsCounters(_)) => {
                counters.rule_out(suspect.location);
                Ok(())
            }
            Err(interruption) => Err(interruption),
        }
    }

    /// The state to explore after so many others, of which `last` was the last.
    pub fn next_to_explore(&self, explored: usize, last: NodeId) -> Option<NodeId> {
        if self.failure.is_some() {
            None
        } else if !self.is_trial || explored < TRIAL_STATES {
            (explored < self.states().len()).then(|| NodeId::new(explored))
        } else {
            let mut newest_first = (last.index() + 1..self.states().len()).rev().map(NodeId::new);
            newest_first.find(|&node| self.state(node).is_under_way()).filter(|_| explored < 2 * TRIAL_STATES)
        }
    }

    /// If a run from a state has shown a guess to be wrong, corrects that guess.
    pub fn correct_guess(&self, counters: &mut Counters, node: NodeId, interruption: Interruption) -> Interruption {
        let locations = &self.state(node).counters;
        let (is_corrected, location) = match interruption {
            Interruption::ReadsCounters(read) => (false, locations[read.first()]),
            Interruption::ReadsSpentCard { deck_length } => (false, Location::of_deck(deck_length)),
            Interruption::NeedsScore(read, scorer) => {
                (counters.scorers.insert(locations[read.first()], scorer).is_none(), locations[read.first()])
            }
            Interruption::NeedsStyle(read, style) => {
                let each = (0..locations.len()).filter(|&counter| read.has(counter));
                let restyled = each.filter(|&counter| counters.restyle(locations[counter], style)).count();
                (restyled > 0, locations[read.first()])
            }
            other => return other,
        };
        // In a game too long for a trial to reach its end, each list might waste as much again, and most lists add few states.
        if !is_corrected && counters.is_about_a_list(location) && self.states().len() as u64 > VERY_MANY_STATES {
            counters.give_up_on_lists();
        } else if !is_corrected {
            counters.rule_out(location);
        }
        Interruption::GuessesChanged
    }

    /// A run may come to a decision with a plain number or list, which the key then leaves out. If the player is shown that, states
    /// with one key could show them different things. So the decision, or the announcement, is made again from the key itself,
    /// and whatever it reads is ruled out, unless that can be [masked](super::shown_totals).
    pub fn check_what_is_seen(
        &self,
        interpreter: &mut Interpreter<'_>,
        counters: &mut Counters,
        node: NodeId,
    ) -> Result<()> {
        let Some(mut run) = self.run_at(interpreter, node) else { return Ok(()) };
        let may_mask =
            matches!(self.state(node).kind, StateKind::Decision { asking: Asking::Alone(_), .. }) && !self.is_trial;
        let seen = run.last_argument().clone();
        if let Err(Pause::Interrupted(interruption)) = interpreter.step(&mut run) {
            Err(self.correct_guess(counters, node, interruption))
        } else if may_mask && counters.mask.cover_counts(&seen, &mut Vec::new()) {
            Err(Interruption::GuessesChanged)
        } else {
            Ok(())
        }
    }
}

/// A game whose totals have been left out was very large before exploration started again.
fn size_at(interpreter: &Interpreter<'_>, node: NodeId) -> GameSize {
    let very_many = VERY_MANY_STATES.min(interpreter.effort.budget.limits.max_cases / 10_000);
    match node.index() {
        states if states as u64 >= very_many || interpreter.shown_totals == ShownTotals::LeftOut => GameSize::VeryLarge,
        MANY_STATES.. => GameSize::Large,
        _ => GameSize::Small,
    }
}
