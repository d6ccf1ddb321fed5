//! Watches the states of a game as they are found, and guesses what they might leave out. See `counters.rs`.
//!
//! A number *sets a record* when it is higher or lower than it has been at the same location in any earlier state. One that keeps
//! doing so is tried as a counter. In a very large game, so is a list that has grown.

use foldhash::HashMap;

use super::bytecode::Instruction;
use super::counters::{CONTINUATION, Counters, Location, Suspect, SuspectKind, kept_values, may_hold_counters};
use super::hidden::Classes;
use super::run::{Continuation, Run};
use crate::source::Span;
use crate::value::{Kind, Value};

/// A number must set a record at this many distances from the start before it is tried as a counter.
const GROWING: usize = 4;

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
#[derive(Clone, Copy, PartialEq)]
pub enum GameSize {
    Small,
    Large,
    VeryLarge,
}

/// A state that has just been found.
pub struct NewState<'a> {
    pub run: &'a Run,
    pub classes: &'a Classes,
    pub counters: &'a Counters,
    pub distance: u32,
    pub size: GameSize,
    /// The length of each of its decks that has cards which may be spent.
    pub partly_read: &'a [usize],
}

impl NewState<'_> {
    fn may_guess_about_lists(&self) -> bool {
        self.size == GameSize::VeryLarge && self.counters.may_guess_about_lists()
    }
}

#[derive(Default)]
pub struct Watcher {
    growth: HashMap<Location, Growth>,
    /// The length of the first list that was seen at each location.
    first_lengths: HashMap<Location, usize>,
}

impl Watcher {
    pub fn fastest_growing(&self) -> Option<&Growth> {
        self.growth.iter().max_by_key(|&(location, growth)| (growth.records, location)).map(|(_, growth)| growth)
    }

    /// Takes note of the numbers and lists in a new state, and gives something that is worth trying to leave out, if there is any.
    ///
    /// A game of a few broad rounds is over before a number can set many records. So fewer are enough in a larger game, and
    /// fewest for a number that its function only adds to.
    pub fn watch(&mut self, state: &NewState<'_>) -> Option<Suspect> {
        let &NewState { run, size, .. } = state;
        let mut decks = state.partly_read.iter().map(|&deck_length| Suspect {
            location: Location::of_deck(deck_length),
            kind: SuspectKind::SpentCards { deck_length },
        });
        let mut found = decks.find(|deck| state.may_guess_about_lists() && state.counters.is_untried(deck.location));
        // The lower frames of a deep stack have been seen in earlier states.
        for frame in run.frames.iter().rev().take(4) {
            let frame_at = Location::of_frame(run, frame);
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
                let number = self.watch_value(state, frame_at.part(slot), value, enough);
                let number = number.map(|location| Suspect { location, kind: SuspectKind::Number { frame: frame_at } });
                let list = self.watch_lists(state, frame_at.part(slot), value).filter(|_| slot != CONTINUATION);
                let list = list.map(|location| Suspect { location, kind: SuspectKind::List { frame: frame_at } });
                // The items that `for _ in 1..6` has yet to visit rise too, but they add no states, and the loop needs them all.
                let visits = |it: &Instruction| matches!(*it, Instruction::NextItem { list, .. } if list == slot);
                found = list.or(number).filter(|_| !frame.code.instructions.iter().any(visits)).or(found);
            }
        }
        found
    }

    /// Finds a list that has grown, and gives the location of the next guess about it.
    fn watch_lists(&mut self, state: &NewState<'_>, location: Location, value: &Value) -> Option<Location> {
        let parts = if may_hold_counters(value) && value.footprint().depth() > 1 { value.parts() } else { Vec::new() };
        let inner =
            (0..parts.len()).filter_map(|index: usize| self.watch_lists(state, location.part(index), &parts[index]));
        let inner = inner.last();
        let has_grown =
            value.as_list().is_some_and(|list| list.len() > *self.first_lengths.entry(location).or_insert(list.len()));
        if !has_grown || !state.may_guess_about_lists() || state.counters.of_list(location).is_some() {
            return inner;
        }
        let list = state.run.up_to_date(value, state.classes);
        // A list that is sorted already would lose nothing with its order.
        let mut guesses = location.of_list_guesses().into_iter();
        let guess = guesses.find(|(keeping, guess)| {
            state.counters.is_untried(*guess) && keeping.items_of(&list).is_some_and(|items| !items.is_same(&list))
        });
        guess.map(|(_, guess)| guess).or(inner)
    }

    fn watch_value(
        &mut self,
        state: &NewState<'_>,
        location: Location,
        value: &Value,
        enough: usize,
    ) -> Option<Location> {
        let &NewState { run: &Run { loop_at, .. }, distance, counters, .. } = state;
        if may_hold_counters(value) {
            let parts = value.parts().into_iter().enumerate();
            return parts
                .filter_map(|(index, part)| self.watch_value(state, location.part(index), &part, enough))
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
        let step = i64::from(counters.style(location).step);
        let is_past_step = step == 1 || !(Value::Int(-2 * step)..Value::Int(2 * step)).contains(value);
        (is_growing && is_past_step && counters.is_untried(location)).then_some(location)
    }
}
