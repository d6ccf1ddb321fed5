//! A bot: a seat that picks its option by playing trial games.
//!
//! It is given the game's code and its own player's history, and is never given the real cards, so it cannot cheat. It has to
//! invent a *world*, which is a past in which that player would have seen the same. It does this in two steps.
//!
//! 1. It *mends* the world that it had at its last move, until that also fits what the player has seen since. This is a local
//!    search, which keeps each change that fits at least as much of the history.
//! 2. Before each trial game it *stirs* the world, and keeps the change by the rule of Metropolis and Hastings. So in the long
//!    run each world that fits comes up as often as it is likely.

use std::cell::RefCell;
use std::rc::Rc;

use super::changes::{Clue, Sightings, Stir, nudge};
use super::trial::{Difference, Misfit, TrialGame};
use crate::chance::{Body, Dice, Imagination, Luck, Random, World, imagine};
use crate::error::Error;
use crate::flow::{Exit, Flow, unboxed};
use crate::value::Value;

/// Mending stops after so many changes in a row have brought the world no nearer.
const PATIENCE: usize = 1_000;
/// After so many, it also follows up changes that break an earlier sight. A card may belong where another lies that has
/// been played, and that one must then be found a new place.
const DIRECT_TRIES: usize = 40;

/// What a bot keeps from one move to the next.
#[derive(Clone, Default)]
pub struct Bot {
    world: World,
    excused: Vec<usize>,
    /// Set once no world could be found with the game's own riffles. A hand after seven of those cannot be mended card by
    /// card, but it is nearly as if the deck had been shuffled.
    mixes_fully: bool,
}

/// What came of one move's thinking.
#[derive(Clone)]
pub struct Thought {
    /// The index of the option that did best.
    pub picked: usize,
    /// The bot as it was afterwards.
    pub bot: Rc<Bot>,
}

/// The thoughts of all the bots in one statement, in order. A run of it with the same dice and the same replies would come to
/// the same thoughts, so it reads them from here, and takes next to no time to get back to where the last run stopped.
#[derive(Default)]
pub struct Thoughts {
    /// `None` stands for thinking that ended in an error. A game can go on after that, if it was for a hint.
    known: Vec<Option<Thought>>,
    /// How many the present run has come to.
    reached: usize,
}

impl Thoughts {
    pub fn rewind(&mut self) {
        self.reached = 0;
    }

    /// Moves on to the next thought, and gives it, unless it has still to be thought.
    pub fn advance(&mut self) -> Option<Thought> {
        if self.reached == self.known.len() {
            self.known.push(None);
        }
        self.reached += 1;
        self.known[self.reached - 1].clone()
    }

    /// Keeps the thought that [`Thoughts::advance`] has just lacked.
    pub fn keep(&mut self, thought: Thought) {
        self.known[self.reached - 1] = Some(thought);
    }
}

/// The work of one move.
struct Thinking<'a> {
    game: &'a mut dyn Body,
    trial: &'a RefCell<TrialGame>,
    seated: &'a [Value],
    sightings: Sightings,
    mixes_fully: bool,
    dice: Random,
}

/// A world whose past has been played.
struct TriedWorld {
    world: World,
    /// Its likelihood, or how it fails to fit.
    fit: Result<f64, Misfit>,
    /// The error that its past ended in, if it did.
    error: Option<Error>,
}

impl Bot {
    /// The index of the option to take. While `game` runs, it must put its decisions to `trial`.
    pub fn pick(
        &mut self,
        game: &mut dyn Body,
        trial: &RefCell<TrialGame>,
        seated: &[Value],
        trials: usize,
        seed: u64,
    ) -> Flow<usize> {
        trial.borrow_mut().excused = std::mem::take(&mut self.excused);
        let sightings = Sightings::of(trial.borrow().history());
        let (mixes_fully, dice) = (self.mixes_fully, Random::new(seed));
        let mut thinking = Thinking { game, trial, seated, sightings, mixes_fully, dice };
        let TriedWorld { world, fit, error } = thinking.find_world(std::mem::take(&mut self.world))?;
        let world = match (fit, error) {
            (Ok(likelihood), _) => thinking.play_trials(world, likelihood, trials)?,
            (Err(_), Some(error)) => return Err(in_a_trial(error).into()),
            // With no world there are no trials, so the options all tie.
            (Err(_), None) => world,
        };
        let mut trial = trial.borrow_mut();
        trial.check_winners(seated)?;
        *self = Bot { world, excused: std::mem::take(&mut trial.excused), mixes_fully: thinking.mixes_fully };
        Ok(trial.tree.best_option())
    }
}

impl Thinking<'_> {
    /// Plays a world's past. If that fits, and is at least so likely, it plays on to the end as one trial.
    fn play(&mut self, world: World, least_likelihood: f64) -> Flow<TriedWorld> {
        self.game.budget().poll()?;
        self.trial.borrow_mut().start(least_likelihood);
        let (result, world) = imagine(self.game, Imagination::new(world, self.dice.next_seed(), self.mixes_fully));
        let mut trial = self.trial.borrow_mut();
        let fit = trial.fit();
        let is_trial = fit.as_ref().is_ok_and(|&likelihood| likelihood >= least_likelihood);
        match unboxed(result) {
            Ok(outcome) if is_trial => trial.learn(Some(&outcome), self.seated)?,
            Err(Exit::Paused) if is_trial => trial.learn(None, self.seated)?,
            Err(Exit::Failed(error)) if is_trial || error.code.is_stop() => return Err(in_a_trial(error).into()),
            // The real game came this far without an error, so this is just a world that does not fit.
            Err(Exit::Failed(error)) => return Ok(TriedWorld { world, fit, error: Some(error) }),
            Err(Exit::Restart(restart)) => return Err(restart.into()),
            // After a false `given`, the trial does not count.
            _ => {}
        }
        Ok(TriedWorld { world, fit, error: None })
    }

    /// A world that fits, if need be by asking less of it; or else the nearest that can be found.
    fn find_world(&mut self, mut world: World) -> Flow<TriedWorld> {
        loop {
            let mut nearest = self.mend(world)?;
            let Err(misfit) = nearest.fit.clone() else { return Ok(nearest) };
            // The world may have gone wrong in a way that no small change can mend, so start afresh.
            let fresh = self.mend(World::new())?;
            let is_as_near = |fresh: &TriedWorld| fresh.fit.as_ref().err().is_none_or(|it| it.time >= misfit.time);
            nearest = if is_as_near(&fresh) { fresh } else { nearest };
            let may_riffle = nearest.world.iter().any(|lot| matches!(lot.luck, Luck::Roll(_)));
            match &nearest.fit {
                Ok(_) => return Ok(nearest),
                Err(_) if !self.mixes_fully && may_riffle => self.mixes_fully = true,
                Err(misfit) if misfit.difference == Difference::Sight => {
                    self.trial.borrow_mut().excused.push(misfit.time)
                }
                Err(_) => return Ok(nearest),
            }
            world = nearest.world;
        }
    }

    fn mend(&mut self, world: World) -> Flow<TriedWorld> {
        let mut nearest = self.play(world, f64::INFINITY)?;
        let Err(misfit) = &nearest.fit else { return Ok(nearest) };
        let mut clue = Clue::of(misfit);
        // A world that is further off than the nearest, from which the search goes on for a step or two.
        let mut detour: Option<(World, Clue)> = None;
        let mut failures = 0;
        while failures < PATIENCE && !nearest.world.is_empty() {
            failures += 1;
            let changed = match detour.take() {
                Some((world, clue)) => nudge(&world, &clue, &self.sightings, &mut self.dice),
                None => nudge(&nearest.world, &clue, &self.sightings, &mut self.dice),
            };
            let changed = self.play(changed, f64::INFINITY)?;
            let Err(misfit) = &changed.fit else { return Ok(changed) };
            let may_detour = failures > DIRECT_TRIES && !changed.world.is_empty() && self.dice.index(3) > 0;
            if misfit.time < clue.time && !may_detour {
                continue;
            }
            let new_clue = Clue::of(misfit);
            if new_clue.distance() < clue.distance() {
                failures = 0;
            }
            // A change that is no better is kept too, since it may make room for one that is.
            if new_clue.distance() <= clue.distance() {
                (nearest, clue) = (changed, new_clue);
            } else if may_detour {
                // The run was left early, so it has lost the later lots, which may well be right.
                let later = nearest.world.iter().skip(changed.world.len()).cloned();
                detour = Some((changed.world.into_iter().chain(later).collect(), new_clue));
            }
        }
        Ok(nearest)
    }

    /// Gives the world of the last trial.
    fn play_trials(&mut self, mut world: World, mut likelihood: f64, trials: usize) -> Flow<World> {
        let lots = world.len();
        // For each way to stir, how often it has been kept and how often tried. Most time goes to those that work here.
        let mut counts = Stir::ALL.map(|_| (1.0, 1.0));
        for _ in 0..trials {
            let way = self.dice.weighted(&counts.map(|(kept, tried)| kept / tried));
            counts[way].1 += 1.0;
            if let Some(changed) = Stir::ALL[way].apply(&world, lots, &self.sightings, usize::MAX, &mut self.dice) {
                let least_likelihood = likelihood + self.dice.fraction().ln();
                let changed = self.play(changed, least_likelihood)?;
                if let Some(new) = changed.fit.ok().filter(|&new| new >= least_likelihood) {
                    (world, likelihood) = (changed.world, new);
                    counts[way].0 += 1.0;
                    continue;
                }
            }
            self.play(world.clone(), f64::NEG_INFINITY)?;
        }
        Ok(world)
    }
}

fn in_a_trial(error: Error) -> Error {
    if error.code.is_stop() {
        return error;
    }
    error.note("This was in a game that a bot was trying out, in which any player may take any of their options.")
}
