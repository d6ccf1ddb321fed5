//! Who plays for each player, as `seat` has said. A *seat* is a function of the options and of what is seen. A player with
//! no seat plays their best, which only the engine for games can work out.
//!
//! Each running `seat` is a [`Sitting`]. If a bot or a human may be playing, it keeps a record of its game, which serves
//! both: a bot learns from it what its player has seen, and a human takes back a move by having it played again.
//!
//! The bot is in four files. Read `bot.rs` first, and `docs/bots.md` before that. A person's seat is in `human.rs` and
//! `replies.rs`.

mod bot;
mod changes;
mod human;
mod replies;
mod tree;
mod trial;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

pub use self::bot::{Bot, Thought, Thoughts};
pub use self::replies::{COMMANDS, Menu, spoken};
pub use self::trial::{Aim, TrialGame};
use crate::chance::{Announcement, Random, Sight};
use crate::flow::Exit;
use crate::source::Span;
use crate::value::{Function, List, Map, Value};

#[derive(Default)]
pub struct Seats {
    /// Those that are running within the innermost form, the outermost first.
    sittings: Vec<Sitting>,
    /// The seats around the innermost form. They do not reach into it, so to ask one of these players there is a mistake.
    outside: Vec<Map>,
    /// The decision that a seat is making, if one is.
    pub decision: Option<SeatedDecision>,
    /// Present while a bot imagines the game. It then answers every `ask`, whoever has a seat.
    pub trial: Option<Rc<RefCell<TrialGame>>>,
    pub earlier_chance: EarlierChance,
    /// Present if the running statement may be run again from its start, with the same dice and replies.
    pub thoughts: Option<Thoughts>,
    /// Whether a person has been asked to play.
    pub has_asked: bool,
    /// After a move is taken back, the plays that are still to be made again.
    to_replay: VecDeque<RecordedPlay>,
    /// Whether the game is being played again, and has not yet come to the decision that was taken back.
    is_replaying: bool,
    /// The index of the sitting that is to start again, while its game is being left.
    restarting: Option<usize>,
    /// The play that was taken back, until the person is asked again.
    taken_back: Option<Value>,
}

/// One run of the braces of `seat`.
pub struct Sitting {
    pub seats: Map,
    /// The players whose seat is `human`.
    pub people: Vec<Value>,
    pub game: Rc<Function>,
    pub earlier_chance: EarlierChance,
    /// There is none unless a seat may be a bot or a human.
    pub record: Option<GameRecord>,
}

#[derive(Default)]
pub struct GameRecord {
    /// All that any player has seen, in order.
    pub sights: Vec<Sight>,
    plays: Vec<RecordedPlay>,
    /// The commentary among the first so many sights has been printed already.
    commentary_printed: usize,
    /// What each player's bot has worked out so far.
    pub bots: foldhash::HashMap<Value, Rc<Bot>>,
}

/// With the dice at the start of a game, its plays are all that is needed to play it again without asking any seat.
#[derive(Clone)]
pub struct RecordedPlay {
    pub option: Value,
    /// The dice as the seat left them.
    pub dice: Random,
    /// The player, if a human made the play.
    pub by_human: Option<Value>,
}

pub struct SeatedDecision {
    pub player: Value,
    pub options: List,
    pub aim: Aim,
    /// A human's seat sets this, so that the play can be taken back.
    pub is_by_human: bool,
    /// The index of the sitting that gave the player their seat.
    sitting: usize,
    /// How many sittings were running. What a seat does while it thinks is no part of their games.
    sittings_paused: usize,
}

/// What was left to chance before some code began. A bot plays only the braces of its `seat` again, so it would take such
/// a thing for a fixed fact, and would know it.
#[derive(Clone, Copy, Default)]
pub enum EarlierChance {
    #[default]
    Nothing,
    /// The running statement has made a choice, which the code may have been handed.
    Choice,
    /// The running statement reads this top-level name, whose value came from a choice.
    Name(Span),
}

impl Seats {
    /// The seats that the code in a form starts with.
    pub fn for_a_form(&self, loose_choices: usize) -> Seats {
        let around = self.running().chain(&self.outside);
        // A form that a seat uses to pick its option is about a game of its own.
        let outside = if self.decision.is_some() { Vec::new() } else { around.cloned().collect() };
        Seats { outside, earlier_chance: self.chance_so_far(loose_choices), ..Seats::default() }
    }

    pub fn for_a_trial(trial: Rc<RefCell<TrialGame>>) -> Seats {
        Seats { trial: Some(trial), ..Seats::default() }
    }

    /// The seats of each game that is running.
    pub fn running(&self) -> impl Iterator<Item = &Map> {
        self.sittings.iter().map(|sitting| &sitting.seats)
    }

    pub fn is_outside_the_form(&self, player: &Value) -> bool {
        self.outside.iter().any(|seats| seats.entries().contains_key(player))
    }

    /// Whether the running game is not the real one, but a bot's trial or a replay. Then nothing is printed.
    pub fn is_silent(&self) -> bool {
        self.trial.is_some() || self.is_replaying
    }

    /// What was left to chance before now, given how many choices of the running form or statement are loose.
    pub fn chance_so_far(&self, loose_choices: usize) -> EarlierChance {
        match self.earlier_chance {
            EarlierChance::Nothing if loose_choices > 0 => EarlierChance::Choice,
            earlier => earlier,
        }
    }

    pub fn sit_down(&mut self, sitting: Sitting) {
        self.sittings.push(sitting);
    }

    /// Ends the innermost sitting. Gives whether its game is to be played again, since a move was taken back.
    pub fn stand_up(&mut self) -> bool {
        self.sittings.pop();
        self.restarting.take_if(|&mut index| index == self.sittings.len()).is_some()
    }

    /// The player's seat, if they have one, and the decision that it is to make.
    pub fn seat_for(&self, player: &Value, options: &List, aim: Aim) -> Option<(Rc<Function>, SeatedDecision)> {
        let mut sittings = self.sittings.iter().enumerate().rev();
        let (sitting, seat) = sittings.find_map(|(index, it)| Some((index, it.seats.entries().get(player)?)))?;
        let Value::Function(seat) = seat else { unreachable!("`seat` has checked its seats") };
        let (player, options, sittings_paused) = (player.clone(), options.clone(), self.sittings.len());
        Some((seat.clone(), SeatedDecision { player, options, aim, is_by_human: false, sitting, sittings_paused }))
    }

    /// The decision that a seat is making, and the sitting that the seat is from.
    pub fn deciding(&mut self) -> Option<(&mut SeatedDecision, &mut Sitting)> {
        let decision = self.decision.as_mut()?;
        let sitting = &mut self.sittings[decision.sitting];
        Some((decision, sitting))
    }

    /// The records of the games that the running code is part of.
    fn records(&mut self) -> impl Iterator<Item = &mut GameRecord> {
        let paused = self.decision.as_ref().map_or(0, |decision| decision.sittings_paused);
        self.sittings[paused..].iter_mut().filter_map(|sitting| sitting.record.as_mut())
    }

    pub fn is_recording(&mut self) -> bool {
        self.records().next().is_some()
    }

    pub fn record_sight(&mut self, sight: impl Fn() -> Sight) {
        self.records().for_each(|record| record.sights.push(sight()));
    }

    pub fn record_play(&mut self, play: &RecordedPlay) {
        self.records().for_each(|record| record.plays.push(play.clone()));
    }

    /// The play to make without asking any seat, if the game is being played again.
    pub fn replayed(&mut self) -> Option<RecordedPlay> {
        if !self.is_replaying {
            return None;
        }
        let play = self.to_replay.pop_front();
        self.is_replaying = play.is_some();
        play
    }

    /// Takes back the last play that a human made for the deciding player, and all that came after it. Gives the exit that
    /// leaves the game, so that `seat` can start it again; or `None` if there is no such play.
    pub fn take_back(&mut self) -> Option<Box<Exit>> {
        let player = &self.decision.as_ref()?.player;
        let (index, record) =
            self.sittings.iter().enumerate().find_map(|(index, it)| Some((index, it.record.as_ref()?)))?;
        let kept = record.plays.iter().rposition(|play| play.by_human.as_ref() == Some(player))?;
        self.taken_back = Some(record.plays[kept].option.clone());
        self.to_replay = record.plays[..kept].iter().cloned().collect();
        (self.is_replaying, self.restarting) = (true, Some(index));
        Some(Exit::Paused.into())
    }
}

impl GameRecord {
    /// All that one player has seen.
    pub fn history<'a>(&'a self, player: &'a Value) -> impl DoubleEndedIterator<Item = &'a Sight> {
        self.sights.iter().filter(move |sight| match sight {
            Sight::Asked(observation) => observation.player == *player,
            Sight::Told(announcement) => Announcement::reaches(announcement, player),
        })
    }
}
