//! Guesses which numbers in a game's states are *counters*: numbers that keep growing, and whose whole value is not read.
//!
//! A count of turns would give a game endless states. But if nothing reads it before the end, the state can leave it
//! out, and each edge can note how much it goes up. `rewards.rs` works out the mean from those increases.
//!
//! A number *sets a record* when it is higher or lower than it has been at the same location in any earlier state. One
//! that keeps doing so is tried as a counter. A wrong guess costs only time: if the program does read the number, it is
//! ruled out, and exploration starts again. If it only subtracts the number or takes a remainder, that gets another
//! [`CountStyle`] instead.
//!
//! A list that has grown is tried in the same way, as a [collected](super::collected) one, and so are a deck's
//! [spent cards](super::spent_cards).

use std::hash::{BuildHasher, Hash};

use dashu_base::Gcd;
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::bytecode::Instruction;
use super::collected::Kept;
use super::hidden::{Classes, CountStyle};
use super::run::{CallFrame, Continuation, Run};
use super::shown_totals::Mask;
use crate::source::Span;
use crate::value::{Kind, List, Value};

/// A number must set a record at this many distances from the start before it is tried as a counter.
const GROWING: usize = 4;
/// A list or a map with more parts than this is taken for a deck, and is not searched for counters.
const MOST_PARTS: usize = 12;
/// Stands in for a slot, in the location of a frame's continuation.
const CONTINUATION: usize = usize::MAX;

/// Where a value lies in a state: at an instruction, in a slot, and at some path of indexes within that. It is only a
/// hash of those, since a collision is just another wrong guess.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(u64);

impl Location {
    /// A frame's location is its function, its next instruction, and the functions in its live slots. Those last tell a
    /// script's uses of `until` apart, since they all run the same instructions of the prelude.
    fn of_frame(run: &Run, frame: &CallFrame) -> Location {
        let code = |(_, value): (_, &Value)| {
            if let Value::Function(function) = value { Some(function.callable) } else { None }
        };
        run.live(frame)
            .filter_map(code)
            .fold(Location(frame.code.function.index() as u64).part(frame.next), Location::part)
    }

    pub fn part(self, index: impl Hash) -> Location {
        Location(FixedState::default().hash_one((self, index)))
    }

    /// The guess that the read cards are spent in every deck of this length, wherever it lies.
    pub fn of_deck(length: usize) -> Location {
        Location::default().part(length)
    }

    /// Each way to keep a list is a guess of its own, so it has a location of its own.
    fn of_list_keeping(self, kept: Kept) -> Location {
        Location(self.0.wrapping_add(1 + kept as u64))
    }
}

/// The values that a frame adds to a state, each with a number for its location: the live slots, and then the continuation.
pub fn kept_values<'a>(run: &'a Run, frame: &'a CallFrame) -> impl Iterator<Item = (usize, &'a Value)> {
    run.live(frame).chain([(CONTINUATION, &frame.continuation)])
}

/// Whether a value is a list or a map that is small enough to be a record, such as `[pot: 3, bets: 0]`.
pub fn may_hold_counters(value: &Value) -> bool {
    match value {
        Value::List(list) => list.len() <= MOST_PARTS && value.footprint().bytes < 4096,
        Value::Map(map) => map.entries().len() <= MOST_PARTS && value.footprint().bytes < 4096,
        _ => false,
    }
}

/// The numbers that have been seen at one location.
pub struct Growth {
    least: Value,
    most: Value,
    /// At how many distances from the start one has set a record, high or low.
    pub records: usize,
    /// The last of those distances, and the last record.
    pub distance: u32,
    pub latest: Value,
    pub loop_at: Span,
}

/// How many states a game has been found to have.
#[derive(Clone, Copy)]
pub enum GameSize {
    Small,
    Large,
    VeryLarge,
}

/// A number that may be a counter, or something else that may be left out of the state as one is.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub location: Location,
    frame: Location,
    /// If it stands for the spent cards of a deck, the length of that.
    deck: Option<usize>,
}

#[derive(Default)]
pub struct Counters {
    /// The location of each counter, with that of its frame.
    accepted: HashMap<Location, Location>,
    /// Those frames again, so that a frame with no counter is quick to pass over.
    frames: HashSet<Location>,
    decks: Vec<usize>,
    ruled_out: HashSet<Location>,
    styles: HashMap<Location, CountStyle>,
    growth: HashMap<Location, Growth>,
    /// The length of the first list that was seen at each location.
    first_lengths: HashMap<Location, usize>,
    /// Where the counters lie in `seen`, if it may have any.
    pub mask: Mask,
}

impl Counters {
    pub fn is_counter(&self, location: Location) -> bool {
        self.accepted.contains_key(&location)
    }

    /// What is kept of the list at a location, and the location of its counter, if it is collected.
    pub fn of_list(&self, location: Location) -> Option<(Kept, Location)> {
        Kept::ALL.into_iter().map(|kept| (kept, location.of_list_keeping(kept))).find(|&(_, it)| self.is_counter(it))
    }

    pub fn suspect_deck(&self, length: usize) -> Option<Suspect> {
        let location = Location::of_deck(length);
        (!self.ruled_out.contains(&location) && !self.is_counter(location)).then_some(Suspect {
            location,
            frame: location,
            deck: Some(length),
        })
    }

    /// The lengths of the decks whose read cards are spent.
    pub fn decks(&self) -> impl Iterator<Item = usize> {
        self.decks.iter().copied().filter(|&length| self.is_counter(Location::of_deck(length)))
    }

    /// A frame's location, if there is a counter in it.
    pub fn in_frame(&self, run: &Run, frame: &CallFrame) -> Option<Location> {
        (!self.frames.is_empty()).then(|| Location::of_frame(run, frame)).filter(|frame| self.frames.contains(frame))
    }

    pub fn accept(&mut self, Suspect { location, frame, deck }: Suspect) {
        self.decks.extend(deck);
        self.accepted.insert(location, frame);
        self.frames.insert(frame);
    }

    /// Keeps the number at a location in the state from here on.
    pub fn rule_out(&mut self, location: Location) {
        self.ruled_out.insert(location);
        self.withdraw(location);
    }

    fn withdraw(&mut self, location: Location) {
        if self.accepted.remove(&location).is_some() {
            self.mask = Mask::default();
        }
        self.frames = self.accepted.values().copied().collect();
    }

    pub fn style(&self, location: Location) -> CountStyle {
        self.styles.get(&location).copied().unwrap_or(CountStyle::PLAIN)
    }

    /// Lets a counter serve as one of this style too, and gives whether that changed it. A step only grows and a negation is
    /// never undone, so the changes come to an end. A step that would not fit in its type is left as it was.
    ///
    /// With a new step it stops being a counter until it has been seen well past that step. A place on a board that goes
    /// round, as in `place = (place + die) % 40`, never is.
    pub fn restyle(&mut self, location: Location, wanted: CountStyle) -> bool {
        let old = self.style(location);
        let step = (old.step / old.step.gcd(wanted.step)).checked_mul(wanted.step).unwrap_or(old.step);
        let new = CountStyle { step, is_negated: old.is_negated || wanted.is_negated };
        if step != old.step {
            self.withdraw(location);
        }
        self.styles.insert(location, new);
        new != old
    }

    /// Gives another chance to the numbers that have been ruled out, since some were only read for the player to see.
    pub fn forget_ruled_out(&mut self) {
        self.ruled_out.clear();
    }

    pub fn forget_growth(&mut self) {
        self.growth.clear();
    }

    pub fn fastest_growing(&self) -> Option<&Growth> {
        self.growth.iter().max_by_key(|&(location, growth)| (growth.records, location)).map(|(_, growth)| growth)
    }

    /// Takes note of the numbers in a new state, and gives one that is worth trying as a counter, if there is one.
    ///
    /// A game of a few broad rounds is over before a number can set many records. So fewer are enough in a larger game, and
    /// fewest for a number that its function only adds to.
    pub fn watch(&mut self, run: &Run, classes: &Classes, distance: u32, size: GameSize) -> Option<Suspect> {
        let mut found = None;
        // The lower frames of a deep stack have been seen in earlier states.
        for frame in run.frames.iter().rev().take(4) {
            let of_frame = Location::of_frame(run, frame);
            // A copy that is only for a seat's rule to see grows as its original does, and that is watched in any case.
            let asks = frame.code.instructions[frame.next].asking().is_some();
            let is_only_shown =
                |slot: usize| asks && slot != CONTINUATION && !frame.code.live[frame.next + 1].contains(&slot);
            // The numbers in a table are only rearranged, so they cannot keep growing.
            let is_table = |slot: usize| {
                slot == CONTINUATION && matches!(Continuation::of(&frame.continuation), Continuation::Table { .. })
            };
            for (slot, value) in kept_values(run, frame).filter(|&(slot, _)| !is_only_shown(slot) && !is_table(slot)) {
                let is_total = frame.code.is_total.get(slot) != Some(&false) && value.kind() == Kind::Number;
                let enough = match size {
                    GameSize::Large | GameSize::VeryLarge if is_total => 1,
                    GameSize::VeryLarge => GROWING / 2,
                    _ => GROWING,
                };
                let growing = self.watch_value(of_frame.part(slot), value, run.loop_at, distance, enough);
                let known = |list: &Value| matches!(size, GameSize::VeryLarge).then(|| run.up_to_date(list, classes));
                let list = self.watch_lists(of_frame.part(slot), value, &known).filter(|_| slot != CONTINUATION);
                // The items that `for _ in 1..6` has yet to visit rise too, and are never read, but they add no states.
                let visits = |it: &Instruction| matches!(*it, Instruction::NextItem { list, .. } if list == slot);
                let growing = list.or(growing).filter(|_| !frame.code.instructions.iter().any(visits));
                found = growing.map(|location| Suspect { location, frame: of_frame, deck: None }).or(found);
            }
        }
        found
    }

    /// Finds a list that has grown, and gives the location for the next way of keeping it. `known` gives a list with its read
    /// cards put in, or `None` if it is too soon to try any.
    fn watch_lists(
        &mut self,
        location: Location,
        value: &Value,
        known: &dyn Fn(&Value) -> Option<Value>,
    ) -> Option<Location> {
        let is_record = may_hold_counters(value) && (value.footprint().depth() > 1);
        let parts = if is_record { value.parts() } else { Vec::new() }.into_iter().enumerate();
        let inner = parts.filter_map(|(index, part)| self.watch_lists(location.part(index), &part, known)).last();
        let Some(length) = value.as_list().map(List::len) else { return inner };
        let has_grown = length > *self.first_lengths.entry(location).or_insert(length);
        let Some(list) = (has_grown && self.of_list(location).is_none()).then(|| known(value)).flatten() else {
            return inner;
        };
        // A list that is sorted already would lose nothing with its order.
        let may_help = |kept: &Kept| kept.of(&list).is_some_and(|kept| kept != list);
        let mut locations = Kept::ALL.into_iter().filter(may_help).map(|kept| location.of_list_keeping(kept));
        locations.find(|location| !self.ruled_out.contains(location))
    }

    fn watch_value(
        &mut self,
        location: Location,
        value: &Value,
        loop_at: Span,
        distance: u32,
        enough: usize,
    ) -> Option<Location> {
        if may_hold_counters(value) {
            let parts = value.parts().into_iter().enumerate();
            return parts
                .filter_map(|(index, part)| self.watch_value(location.part(index), &part, loop_at, distance, enough))
                .last();
        } else if value.kind() != Kind::Number {
            return None;
        }
        let first = || Growth {
            least: value.clone(),
            most: value.clone(),
            records: 0,
            distance,
            latest: value.clone(),
            loop_at,
        };
        let growth = self.growth.entry(location).or_insert_with(first);
        let record = match value {
            _ if *value > growth.most => &mut growth.most,
            _ if *value < growth.least => &mut growth.least,
            _ => return None,
        };
        *record = value.clone();
        (growth.latest, growth.loop_at) = (value.clone(), loop_at);
        growth.records += usize::from(growth.distance < distance);
        growth.distance = distance;
        let is_growing = growth.records >= enough;
        let step = i64::from(self.style(location).step);
        let is_past_step = step == 1 || !(Value::Int(-2 * step)..Value::Int(2 * step)).contains(value);
        (is_growing && is_past_step && !self.ruled_out.contains(&location) && !self.is_counter(location))
            .then_some(location)
    }
}
