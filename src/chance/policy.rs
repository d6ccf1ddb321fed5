//! What a player comes to know, and how they decide by it. A *decision*, such as `ask` or `decide`, is not left to
//! chance: a player sees something, and takes one of some options.

use std::rc::Rc;

use foldhash::HashMap;

use crate::value::{RunningTotals, Same, Value};

/// What a player is shown at a decision.
///
/// Its parts are compared as [`Same`] does it. The language's `==` will not do, since it ignores the order of a map's
/// entries, which the game can go on to read.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Observation {
    pub player: Value,
    pub options: Same,
    pub seen: Same,
}

/// A play that has been made, or a value that `show` has shown.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Announcement {
    /// The one player who learns of it, or `None` if everyone does.
    pub to: Option<Value>,
    /// Who played it, or `None` if it was shown.
    pub by: Option<Value>,
    pub value: Same,
}

impl Announcement {
    pub fn of_play(player: &Value, option: Value, is_open: bool) -> Announcement {
        Announcement { to: (!is_open).then(|| player.clone()), by: Some(player.clone()), value: Same(option) }
    }

    /// Whether it is a text that is shown to everyone.
    pub fn is_commentary(&self) -> bool {
        self.to.is_none() && self.by.is_none() && self.value.0.as_text().is_some()
    }

    pub fn reaches(&self, player: &Value) -> bool {
        self.to.as_ref().is_none_or(|to| to == player)
    }
}

/// One thing that a player sees. All that they know is their sights so far, in order: their *history*.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sight {
    Asked(Observation),
    Told(Announcement),
}

/// What a policy does on a sight.
#[derive(Clone)]
pub enum Move {
    /// It only takes note of an announcement.
    Note,
    /// It takes the option with this index.
    Take(usize),
    /// As `Take`, where it is known what each option is worth.
    Best(usize, Worths),
    /// It leaves it to chance, among these options with these weights.
    Mix(RunningTotals),
}

/// The mean outcome after each option of a decision, with the best play from there on. It is only for a trace to show.
#[derive(Clone)]
pub struct Worths {
    pub means: Rc<[f64]>,
    /// In a game for several players, the one whose score these are.
    pub to: Option<Value>,
    /// Whether they leave out a count that has been run up so far. Only their differences then mean anything.
    pub is_relative: bool,
}

/// All that matters of a player's history, summed up as a number. It is `None` at the start.
pub type Situation = Option<usize>;

/// The best play, for each player who has no seat.
#[derive(Default)]
pub struct Policy {
    pub players: Vec<PlayerPolicy>,
}

/// One player's way of playing, as a finite automaton that reads their sights.
pub struct PlayerPolicy {
    pub player: Value,
    /// Maps a situation and a sight to the next situation, and to what the player does. An announcement that makes no
    /// difference is left out. An observation that needs no memory is filed under the situation `None`.
    pub moves: HashMap<(Situation, Sight), (usize, Move)>,
}

#[derive(Clone, Default)]
pub enum Player {
    /// The form has yet to find out that it has decisions.
    #[default]
    Unknown,
    AtRandom,
    Best(Rc<Policy>),
}

impl Policy {
    /// Gives `None` if the policy did not foresee this decision. `situations` has one for each player.
    pub(super) fn decide(&self, situations: &mut Vec<Situation>, observation: &Observation) -> Option<Move> {
        situations.resize(self.players.len(), None);
        let index = self.players.iter().position(|policy| policy.player == observation.player)?;
        let look_up = |situation| self.players[index].moves.get(&(situation, Sight::Asked(observation.clone())));
        let (next, chosen) = look_up(situations[index]).or_else(|| look_up(None))?;
        situations[index] = Some(*next);
        Some(chosen.clone())
    }

    pub(super) fn announce(&self, situations: &mut Vec<Situation>, announcement: &Announcement) {
        situations.resize(self.players.len(), None);
        for (policy, situation) in self.players.iter().zip(situations) {
            if announcement.reaches(&policy.player)
                && let Some((next, _)) = policy.moves.get(&(*situation, Sight::Told(announcement.clone())))
            {
                *situation = Some(*next);
            }
        }
    }
}
