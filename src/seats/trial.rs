//! A game that a bot imagines. It is the script's own game, run from its start, with this file answering every `ask`.
//!
//! In the *past*, it makes the plays that the bot's player saw, and checks that they see all that they really saw. At the
//! first difference it leaves the game. From the *present*, which is the real decision, the search tree picks the plays.

use super::tree::SearchTree;
use crate::chance::{Announcement, Imagination, Observation, Sight};
use crate::error::{Code, Result};
use crate::flow::{Exit, Flow};
use crate::value::{List, Prize, Same, Value};

/// What a player who is asked wants of the outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// Their own share of the [`Prize`], as at an `ask`.
    Prize,
    /// As at `decide`, where the outcome may be a plain number.
    Most,
    Least,
}

pub struct TrialGame {
    player: Value,
    aim: Aim,
    /// The options that the bot was given. A rule may have handed it only some of the real ones.
    options: List,
    /// All that the player has really seen. The last sight is the present decision.
    history: Vec<Sight>,
    /// The indexes of the sights that need not be the same, since no past could be found in which they were.
    pub(super) excused: Vec<usize>,
    pub(super) tree: SearchTree,
    /// How many sights have been matched in this run.
    time: usize,
    /// The logarithm of the chance that the others, playing at random, would have made the open plays that they did.
    likelihood: f64,
    /// The run goes on from the present only if its likelihood is at least this.
    least_likelihood: f64,
    misfit: Option<Misfit>,
    /// Everyone who has won a trial.
    winners: Vec<Value>,
}

/// The first way in which an imagined past differs from what the player saw.
#[derive(Clone)]
pub(super) struct Misfit {
    /// The index of the sight.
    pub time: usize,
    pub difference: Difference,
    pub wanted: Value,
    pub found: Value,
}

/// These are in the order of how near they come to fitting.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Difference {
    /// The player had other options.
    Options,
    /// Their `seen`, or a value that was shown, was another.
    Sight,
    /// Another player's play is not one of their options. What is `found` is those, and what that player sees.
    Play,
    /// Something else happened altogether, such as the end of the game.
    Course,
}

impl TrialGame {
    pub fn new(player: Value, aim: Aim, options: List, history: Vec<Sight>, seed: u64) -> TrialGame {
        TrialGame {
            tree: SearchTree::new(&player, options.len(), seed),
            player,
            aim,
            options,
            history,
            excused: Vec::new(),
            time: 0,
            likelihood: 0.0,
            least_likelihood: 0.0,
            misfit: None,
            winners: Vec::new(),
        }
    }

    pub(super) fn history(&self) -> &[Sight] {
        &self.history
    }

    pub(super) fn start(&mut self, least_likelihood: f64) {
        (self.time, self.likelihood, self.least_likelihood, self.misfit) = (0, 0.0, least_likelihood, None);
        self.tree.start_trial();
    }

    /// The likelihood of the past that has just been run, or else how it failed to fit.
    pub(super) fn fit(&mut self) -> Result<f64, Misfit> {
        if self.time == self.history.len() {
            return Ok(self.likelihood);
        }
        let (time, difference) = (self.time, Difference::Course);
        Err(self.misfit.take().unwrap_or(Misfit { time, difference, wanted: Value::None, found: Value::None }))
    }

    /// Answers a decision. It gives `None` for a secret play of another player in the past, which is left to chance.
    pub fn ask(&mut self, asked: Observation, is_open: bool, dice: &mut Imagination) -> Flow<Option<Value>> {
        let Observation { player, options: Same(Value::List(options)), seen } = &asked else {
            unreachable!("the options are a list")
        };
        let Some(sight) = self.history.get(self.time) else {
            return Ok(Some(options.at(self.tree.pick(player, options, asked.seen.0.clone()))));
        };
        if *player != self.player {
            self.tree.show_to(player, (&asked.options, seen));
            return if is_open { self.open_play(player, options, &seen.0).map(Some) } else { Ok(None) };
        }
        let Sight::Asked(real) = sight else { return Err(self.leave_the_course(asked.options.0)) };
        if real.seen != *seen && !self.excused.contains(&self.time) {
            return Err(self.leave(Difference::Sight, real.seen.0.clone(), seen.0.clone()));
        } else if real.options != asked.options {
            return Err(self.leave(Difference::Options, real.options.0.clone(), asked.options.0));
        }
        self.time += 1;
        match self.history.get(self.time) {
            Some(Sight::Told(play)) => Ok(Some(play.value.0.clone())),
            None if self.likelihood >= self.least_likelihood => {
                dice.reach_present();
                Ok(Some(self.options.at(self.tree.pick_first())))
            }
            _ => Err(Exit::Paused.into()),
        }
    }

    fn open_play(&mut self, player: &Value, options: &List, seen: &Value) -> Flow<Value> {
        let play = match &self.history[self.time] {
            Sight::Told(Announcement { by: Some(by), value, .. }) if by == player => value.0.clone(),
            _ => return Err(self.leave_the_course(options.clone().into())),
        };
        match options.copies_of(&play) {
            0 => Err(self.leave(Difference::Play, play, vec![options.clone().into(), seen.clone()].into())),
            copies => {
                self.likelihood += (copies as f64 / options.len() as f64).ln();
                Ok(play)
            }
        }
    }

    /// Tells the players of a play, or of a value that is shown.
    pub fn announce(&mut self, announcement: Announcement, dice: &mut Imagination) -> Flow<()> {
        self.tree.tell(&announcement);
        let Some(sight) = self.history.get(self.time).filter(|_| announcement.reaches(&self.player)) else {
            return Ok(());
        };
        let real = match sight {
            Sight::Told(real) if (&real.to, &real.by) == (&announcement.to, &announcement.by) => real,
            _ => return Err(self.leave_the_course(announcement.value.0)),
        };
        if real.value != announcement.value && !self.excused.contains(&self.time) {
            return Err(self.leave(Difference::Sight, real.value.0.clone(), announcement.value.0));
        }
        self.time += 1;
        dice.set_time(self.time);
        Ok(())
    }

    /// Leaves the game because it has come to another kind of sight than the real one, or to another player's turn.
    fn leave_the_course(&mut self, found: Value) -> Box<Exit> {
        let wanted = match &self.history[self.time] {
            Sight::Asked(real) => real.options.0.clone(),
            Sight::Told(real) => real.value.0.clone(),
        };
        self.leave(Difference::Course, wanted, found)
    }

    fn leave(&mut self, difference: Difference, wanted: Value, found: Value) -> Box<Exit> {
        self.misfit = Some(Misfit { time: self.time, difference, wanted, found });
        Exit::Paused.into()
    }

    /// Refuses outcomes such as `Win` and `Lose`, which would be taken for two other players who share all the wins. One such
    /// name may well be a dealer who is never asked.
    pub(super) fn check_winners(&self, seated: &[Value]) -> Result<()> {
        let is_playing = |name: &Value| seated.contains(name) || self.tree.players.iter().any(|it| it.name == *name);
        let mut strangers = self.winners.iter().filter(|winner| !is_playing(winner)).map(Value::as_name);
        let (Some(one), Some(other), false) = (strangers.next(), strangers.next(), self.winners.contains(&self.player))
        else {
            return Ok(());
        };
        let name = self.player.as_name();
        let message = format!("this game can end in {one} or in {other}, and neither says which is better for {name}");
        Err(Code::Slip.error(message).help(format!(
            "end the braces with the winner, such as `{name}`; with a truth, which is `true` for a win; or with a map of scores"
        )))
    }

    /// Tells the tree what each player has scored. There is no outcome if the game was broken off. `seated` has the players
    /// who may not have been asked.
    pub(super) fn learn(&mut self, outcome: Option<&Value>, seated: &[Value]) -> Result<()> {
        let asked = Vec::from_iter(self.tree.players.iter().map(|player| player.name.clone()));
        let Some(outcome) = outcome else {
            (0..asked.len()).for_each(|index| self.tree.learn(index, None));
            return Ok(());
        };
        let scores = match outcome.as_number().filter(|_| self.aim != Aim::Prize) {
            Some(number) => vec![Some(number)],
            None => {
                let prize = Prize::of(outcome, |player| asked.contains(player) || seated.contains(player));
                let prize = prize.ok_or_else(|| Prize::refusal(outcome, &self.player))?;
                if let Prize::Winners(winners) = &prize {
                    let new = Vec::from_iter(winners.iter().filter(|winner| !self.winners.contains(winner)).cloned());
                    self.winners.extend(new);
                }
                // A draw must be worth less than a win, even to a player whose only rival is never asked.
                let players = asked.len().max(seated.len()).max(2);
                asked.iter().map(|player| prize.score(player, players)).collect()
            }
        };
        if scores[0].is_none() {
            return Err(Prize::no_score(&self.player, outcome));
        }
        let sign = if self.aim == Aim::Least { -1.0 } else { 1.0 };
        for (index, score) in scores.into_iter().enumerate() {
            self.tree.learn(index, score.map(|score| sign * score.to_f64_fast()));
        }
        Ok(())
    }
}
