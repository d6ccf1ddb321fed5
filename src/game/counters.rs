//! Finds the numbers in a game's states that keep growing. One that is only ever added to need not be kept, just its
//! increase from each state to the next, and then a game of endless counts has few states.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::run::{Frame, Run};
use crate::source::Span;
use crate::value::{Kind, Value};

/// Where a number lies: the place in the code, the slot, and the way to it within that. Only a hash is kept, since a
/// wrong guess costs nothing but time.
pub type Position = u64;

/// A number must set a record at this many distances from the start before it is tried as a counter.
const GROWING: usize = 4;
const MOST_PARTS: usize = 12;
pub const ADDEND: usize = usize::MAX;

pub fn within(outer: Position, index: usize) -> Position {
    FixedState::default().hash_one((outer, index))
}

/// The functions that a frame holds tell one use of the prelude's loops from another.
pub fn position_of(run: &Run, frame: &Frame) -> Position {
    let code = |value: &Value| if let Value::Function(function) = value { Some(function.callable) } else { None };
    let place = within(frame.code.id as u64, frame.next);
    run.live(frame)
        .filter_map(|(_, value)| code(value))
        .fold(place, |place, code| FixedState::default().hash_one((place, code)))
}

/// Whether a value is small enough to be a record of a game, and not a deck.
pub fn may_hold_counters(value: &Value) -> bool {
    match value {
        Value::List(list) => list.len() <= MOST_PARTS && value.footprint().bytes < 4096,
        Value::Map(map) => map.entries().len() <= MOST_PARTS && value.footprint().bytes < 4096,
        _ => false,
    }
}

pub struct Growth {
    least: Value,
    most: Value,
    /// At how many distances it has set a record, and the last of those.
    pub records: usize,
    distance: usize,
    pub latest: Value,
    pub loop_at: Span,
}

#[derive(Default)]
pub struct Counters {
    /// The positions that are taken for counters, each with that of its frame.
    taken: HashMap<Position, Position>,
    frames: HashSet<Position>,
    read: HashSet<Position>,
    growth: HashMap<Position, Growth>,
}

impl Counters {
    pub fn is_counter(&self, position: Position) -> bool {
        self.taken.contains_key(&position)
    }

    /// A frame's position, if there is a counter in it.
    pub fn in_frame(&self, run: &Run, frame: &Frame) -> Option<Position> {
        (!self.frames.is_empty()).then(|| position_of(run, frame)).filter(|position| self.frames.contains(position))
    }

    pub fn take(&mut self, position: Position, frame: Position) {
        self.taken.insert(position, frame);
        self.frames.insert(frame);
    }

    /// Gives up on a position for good, since the game reads the number there.
    pub fn rule_out(&mut self, position: Position) {
        self.read.insert(position);
        self.taken.remove(&position);
        self.frames = self.taken.values().copied().collect();
    }

    pub fn forget_growth(&mut self) {
        self.growth.clear();
    }

    pub fn fastest_growing(&self) -> Option<&Growth> {
        self.growth.iter().max_by_key(|&(position, growth)| (growth.records, position)).map(|(_, growth)| growth)
    }

    /// Takes note of the numbers of a new state. Gives one that is worth trying as a counter, with its frame's position.
    pub fn watch(&mut self, run: &Run, distance: usize) -> Option<(Position, Position)> {
        let mut found = None;
        // Of a deep stack, the rest has been seen in the states before.
        for frame in run.frames.iter().rev().take(4) {
            let place = position_of(run, frame);
            for (slot, value) in run.live(frame).chain([(ADDEND, &frame.addend)]) {
                found =
                    self.watch_value(within(place, slot), value, run.loop_at, distance).map(|it| (it, place)).or(found);
            }
        }
        found
    }

    fn watch_value(&mut self, position: Position, value: &Value, loop_at: Span, distance: usize) -> Option<Position> {
        if may_hold_counters(value) {
            let parts = value.parts().into_iter().enumerate();
            return parts
                .filter_map(|(index, part)| self.watch_value(within(position, index), &part, loop_at, distance))
                .last();
        } else if value.kind() != Kind::Number {
            return None;
        }
        let new = || Growth {
            least: value.clone(),
            most: value.clone(),
            records: 0,
            distance,
            latest: value.clone(),
            loop_at,
        };
        let growth = self.growth.entry(position).or_insert_with(new);
        let record = match value {
            _ if *value > growth.most => &mut growth.most,
            _ if *value < growth.least => &mut growth.least,
            _ => return None,
        };
        *record = value.clone();
        growth.latest = value.clone();
        growth.records += usize::from(std::mem::replace(&mut growth.distance, distance) < distance);
        (growth.records >= GROWING && !self.read.contains(&position) && !self.is_counter(position)).then_some(position)
    }
}
