//! Keeps track of which numbers in a game's states are *counters*: numbers that keep growing, and whose whole value is not read.
//!
//! A count of turns would give a game endless states. But if nothing reads it before the end, the state can leave it
//! out, and each edge can note how much it goes up. `rewards.rs` works out the mean from those increases.
//!
//! Each counter is a guess, which `guesses.rs` tries. A wrong one costs only time: if the program does read the number, it is
//! ruled out, and exploration starts again. If it only subtracts the number or takes a remainder, that gets another
//! [`CountStyle`] instead. [Collected lists](super::collected) and [spent cards](super::spent_cards) are guesses of the same kind.

use std::hash::{BuildHasher, Hash};

use dashu_base::Gcd;
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use super::collected::Keeping;
use super::hidden::CountStyle;
use super::run::{CallFrame, Run};
use super::shown_totals::Mask;
use crate::value::Value;

/// A list or a map with more parts than this is taken for a deck, and is not searched for counters.
const MOST_PARTS: usize = 12;
/// Stands in for a slot, in the location of a frame's continuation.
pub const CONTINUATION: usize = usize::MAX;

/// Where a value lies in a state: at an instruction, in a slot, and at some path of indexes within that. It is only a
/// hash of those, since a collision is just another wrong guess.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(u64);

impl Location {
    /// A frame's location is its function, its next instruction, and the functions in its live slots. Those last tell a
    /// script's uses of `until` apart, since they all run the same instructions of the prelude.
    pub fn of_frame(run: &Run, frame: &CallFrame) -> Location {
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

    /// The two guesses about a list here: that at most its score is needed, and that its order is not.
    pub fn of_list_guesses(self) -> [(Keeping, Location); 2] {
        [(Keeping::Nothing, Location(self.0 ^ 1)), (Keeping::SortedItems, Location(self.0 ^ 2))]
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

/// A number that may be a counter, or something else that may be left out of the state as one is.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub location: Location,
    pub kind: SuspectKind,
}

#[derive(Clone, Copy)]
pub enum SuspectKind {
    Number { frame: Location },
    List { frame: Location },
    SpentCards { deck_length: usize },
}

impl SuspectKind {
    fn frame(self) -> Option<Location> {
        match self {
            SuspectKind::Number { frame } | SuspectKind::List { frame } => Some(frame),
            SuspectKind::SpentCards { .. } => None,
        }
    }
}

#[derive(Default)]
pub struct Counters {
    accepted: HashMap<Location, SuspectKind>,
    /// The frames that those lie in, so that a frame with no counter is quick to pass over.
    frames: HashSet<Location>,
    ruled_out: HashSet<Location>,
    has_given_up_on_lists: bool,
    styles: HashMap<Location, CountStyle>,
    /// The function that the program scores each collected list with, once that is known.
    pub scorers: HashMap<Location, Value>,
    /// Where the counters lie in `seen`, if it may have any.
    pub mask: Mask,
}

impl Counters {
    pub fn is_counter(&self, location: Location) -> bool {
        self.accepted.contains_key(&location)
    }

    /// What is kept of the list at a location, and the location of its counter, if it is collected.
    pub fn of_list(&self, location: Location) -> Option<(Keeping, Location)> {
        let (keeping, location) = location.of_list_guesses().into_iter().find(|&(_, guess)| self.is_counter(guess))?;
        Some((self.scorers.get(&location).cloned().map_or(keeping, Keeping::Score), location))
    }

    pub fn is_untried(&self, location: Location) -> bool {
        !self.ruled_out.contains(&location) && !self.is_counter(location)
    }

    /// The lengths of the decks whose read cards are spent.
    pub fn decks(&self) -> impl Iterator<Item = usize> {
        self.accepted.values().filter_map(|kind| match *kind {
            SuspectKind::SpentCards { deck_length } => Some(deck_length),
            _ => None,
        })
    }

    /// A frame's location, if there is a counter in it.
    pub fn in_frame(&self, run: &Run, frame: &CallFrame) -> Option<Location> {
        (!self.frames.is_empty()).then(|| Location::of_frame(run, frame)).filter(|frame| self.frames.contains(frame))
    }

    pub fn accept(&mut self, Suspect { location, kind }: Suspect) {
        self.accepted.insert(location, kind);
        self.frames.extend(kind.frame());
    }

    pub fn is_about_a_list(&self, location: Location) -> bool {
        self.accepted.get(&location).is_some_and(|kind| !matches!(kind, SuspectKind::Number { .. }))
    }

    pub fn may_guess_about_lists(&self) -> bool {
        !self.has_given_up_on_lists
    }

    pub fn give_up_on_lists(&mut self) {
        self.has_given_up_on_lists = true;
        let lists: Vec<_> = self.accepted.keys().copied().filter(|&location| self.is_about_a_list(location)).collect();
        lists.into_iter().for_each(|location| self.withdraw(location));
    }

    /// Takes over what another set of guesses has learnt of how a location is used, and gives whether any of that is new.
    pub fn learn_from(&mut self, other: &Counters, location: Location) -> bool {
        let scorer = other.scorers.get(&location).cloned();
        let has_new_scorer = scorer.is_some_and(|scorer| self.scorers.insert(location, scorer).is_none());
        self.restyle(location, other.style(location)) || has_new_scorer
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
        self.frames = self.accepted.values().filter_map(|kind| kind.frame()).collect();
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
}
