//! One way that a game is going: its calls in progress as data, and the cards that are left.

use std::cmp::Ordering;
use std::rc::Rc;

use smallvec::SmallVec;

use super::code::{Code, Operand};
use super::hidden::{Classes, Hidden, replace_hidden};
use super::stop::Stop;
use crate::chance::choices::Cursor;
use crate::chance::{Observation, Site, Trail};
use crate::core::markov::{ChanceId, Chances};
use crate::error::Error;
use crate::resolve::tree::Slot;
use crate::source::Span;
use crate::value::{Items, Value};

#[derive(Clone)]
pub struct Frame {
    pub code: Rc<Code>,
    /// The instruction that runs next.
    pub next: usize,
    /// Where its slots start.
    pub base: usize,
    /// What is to be added to its result, on behalf of callers that had nothing else left to do, or `none`.
    pub addend: Value,
}

/// Some shuffled cards. Its places are numbered from 0.
#[derive(Clone)]
pub struct Pile {
    pub places: usize,
    /// How many cards of each sort lie at the places that are unread.
    pub left: Vec<u32>,
    /// The pile that it was split from since the last state, and its places in that.
    pub part_of: Option<(usize, Rc<[usize]>)>,
}

#[derive(Clone, Copy)]
pub struct Read {
    pub pile: usize,
    pub place: usize,
    pub sort: usize,
}

#[derive(Clone)]
pub struct Run {
    pub frames: SmallVec<[Frame; 2]>,
    pub slots: Vec<Value>,
    pub piles: SmallVec<[Pile; 1]>,
    pub reads: SmallVec<[Read; 2]>,
    pub has_decided: bool,
    /// Whether it only shows what a caller will do with a result.
    pub is_trial: bool,
    /// The chance of coming here from the last state, and whether it could have gone another way.
    pub chance: ChanceId,
    pub has_forked: bool,
    /// How often a function that calls itself has been entered since that state.
    pub rounds: usize,
    /// The latest loop or recursive call that the script itself has written.
    pub loop_at: Span,
    /// What a performance would pick, if that is wanted.
    pub picks: Option<Trail>,
}

/// How a run from one state ends.
pub enum Ending {
    /// It has come to a place where it may meet another run.
    Waits,
    Decides(Box<Decision>),
    Gives(Value),
    Dropped(Span),
    Fails,
}

#[derive(Clone)]
pub struct Decision {
    pub observation: Observation,
    pub direction: Ordering,
    pub site: Site,
}

/// Why an instruction has not been done.
pub enum Pause {
    /// It needs to know the sort of card at a place, and is then tried again.
    Read {
        pile: usize,
        place: usize,
    },
    /// It needs to know the sorts at these places, but not their order.
    Hand {
        pile: usize,
        places: Vec<usize>,
    },
    /// Its result is one of these.
    Choice(Box<dyn Cursor>, Site),
    End(Ending),
    Stop(Stop),
}

pub type Paused<T> = Result<T, Pause>;
pub const FAILS: Pause = Pause::End(Ending::Fails);

impl From<Stop> for Pause {
    fn from(stop: Stop) -> Pause {
        Pause::Stop(stop)
    }
}

/// An error of the script's, or of a limit.
impl From<Error> for Pause {
    fn from(_: Error) -> Pause {
        FAILS
    }
}

impl Run {
    pub fn new(loop_at: Span) -> Run {
        let (frames, slots, piles, reads) = Default::default();
        let chance = Chances::CERTAIN;
        Run {
            frames,
            slots,
            piles,
            reads,
            has_decided: false,
            is_trial: false,
            chance,
            has_forked: false,
            rounds: 0,
            loop_at,
            picks: None,
        }
    }

    pub fn frame(&mut self) -> &mut Frame {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    pub fn get<'a>(&'a self, operand: &'a Operand) -> &'a Value {
        match operand {
            Operand::Slot(slot) => &self.slots[self.frames[self.frames.len() - 1].base + slot],
            Operand::Constant(value) => value,
        }
    }

    pub fn set(&mut self, slot: Slot, value: Value) {
        let base = self.frame().base;
        self.slots[base + slot].set(value);
    }

    /// Each live slot of a frame, with its value.
    pub fn live<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = (Slot, &'a Value)> {
        frame.code.live[frame.next].iter().map(|&slot| (slot, &self.slots[frame.base + slot]))
    }

    pub fn sort_at(&self, pile: usize, place: usize) -> Option<usize> {
        self.reads.iter().find(|read| read.place == place && read.pile == pile).map(|read| read.sort)
    }

    /// The value, with the sorts of the cards that have been read put in.
    pub fn as_read(&self, value: &Value, classes: &Classes) -> Value {
        let read = |hidden: Hidden| match hidden {
            Hidden::Unread { pile, place, table } => {
                self.sort_at(pile, place).map(|sort| &classes.table(table).values[sort].0)
            }
            _ => None,
        };
        let may_change =
            |item: &Value| Hidden::of(item).map_or(item.footprint().holds_hidden(), |hidden| read(hidden).is_some());
        match value {
            Value::Hidden(_) => Hidden::of(value).and_then(read).unwrap_or(value).clone(),
            _ if self.reads.is_empty() || !may_change(value) => value.clone(),
            Value::List(list) if matches!(list.items(), Items::Values(items) if !items.iter().any(may_change)) => {
                value.clone()
            }
            _ => replace_hidden(value, &mut |hidden| read(hidden).cloned().unwrap_or(hidden.into())),
        }
    }
}

impl Ending {
    pub fn number(&self) -> u32 {
        match self {
            Ending::Waits => 0,
            Ending::Decides(_) => 1,
            Ending::Gives(_) => 2,
            Ending::Dropped(_) => 3,
            Ending::Fails => 4,
        }
    }
}
