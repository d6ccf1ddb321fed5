//! The exact search: a depth-first walk through every case, like an odometer with one wheel for each choice.
//!
//! The body runs from its start for each case. A choice that is on the tape already gives its current option; a new
//! one adds a wheel. Between cases the last wheel turns, and falls off when it has no more options.

use super::choices::{Options, Weight};
use super::journal::Journal;
use super::{Counts, Pick, Site, drop_case};
use crate::error::{Code, Error, Result, grouped};
use crate::limits::{Budget, MAX_CHOICES};
use crate::value::Value;
use crate::value::number::check_digits;

/// A place in the walk: the option taken at each choice, without the zeros at the end. Paths sort in walking order.
pub type Path = Vec<u64>;

#[derive(Default)]
pub struct Tape {
    wheels: Vec<Wheel>,
    /// How many wheels there were when this case started. The last of them is the one that turned.
    replayed: usize,
    /// The counts, set aside while the case redoes what an earlier one was charged for.
    held: Option<Counts>,
    /// Whether to leave the case as soon as it adds a wheel.
    probing: bool,
}

struct Wheel {
    options: Box<dyn Options>,
    site: Site,
    index: u64,
    value: Value,
    /// The chance of this option and all those before it on the tape.
    weight: Weight,
    /// The picks up to here. A merged `repeat` is one wheel but many picks.
    picks: usize,
    journal_position: usize,
}

impl Tape {
    pub fn start(&mut self, counts: &mut Counts) {
        self.replayed = self.wheels.len();
        self.held = (self.replayed > 0).then(|| std::mem::take(counts));
    }

    /// How many choices at the start of this case are as they were in the last.
    pub fn unchanged(&self) -> usize {
        self.replayed.saturating_sub(1)
    }

    /// Whether the choice at this position has no wheel yet.
    pub fn is_fresh(&self, position: usize) -> bool {
        position == self.wheels.len()
    }

    pub fn push(&mut self, options: Box<dyn Options>, site: Site, journal_position: usize) -> Result<()> {
        let (value, weight) = (Value::None, Weight::CERTAIN);
        self.wheels.push(Wheel { options, site, index: 0, value, weight, picks: 0, journal_position });
        self.settle();
        if self.probing {
            return Err(drop_case());
        }
        check_digits(&self.weight().out_of)
    }

    #[inline]
    pub fn read(&mut self, position: usize, counts: &mut Counts) -> Result<Value> {
        if position + 1 == self.replayed {
            *counts = self.held.take().unwrap_or(*counts);
        }
        let wheel = &self.wheels[position];
        if wheel.picks > MAX_CHOICES { Err(too_many_choices()) } else { Ok(wheel.value.clone()) }
    }

    /// Reads the last wheel's new option.
    #[inline]
    fn settle(&mut self) {
        let Some((wheel, earlier)) = self.wheels.split_last_mut() else { return };
        wheel.value.set(wheel.options.value());
        wheel.weight = wheel.options.weight();
        wheel.picks = wheel.options.trail().map_or(1, |trail| trail.len());
        if let Some(before) = earlier.last() {
            wheel.weight = wheel.weight.times(&before.weight);
            wheel.picks += before.picks;
        }
    }

    /// Moves to the next case, if there is one.
    #[inline]
    pub fn advance(&mut self, journal: &mut Journal, budget: &Budget) -> Result<bool> {
        while let Some(wheel) = self.wheels.last_mut() {
            if wheel.options.advance(budget)? {
                wheel.index += 1;
                // All that was begun after this choice may depend on it.
                journal.forget(wheel.journal_position..);
                self.settle();
                return Ok(true);
            }
            self.wheels.pop();
        }
        Ok(false)
    }

    /// Turns the first wheel that is short of the path, which must lie ahead. Gives whether any case is left, or
    /// `None` if the wheels that matter are yet to be added, which takes a [probe](Tape::set_probing).
    pub fn turn_towards(&mut self, path: &[u64], journal: &mut Journal, budget: &Budget) -> Result<Option<bool>> {
        let Some(depth) = self.path().zip(path).position(|(index, &wanted)| index < wanted) else { return Ok(None) };
        self.wheels.truncate(depth + 1);
        let wheel = &mut self.wheels[depth];
        while wheel.index + 1 < path[depth] {
            budget.poll()?;
            let skipped = wheel.options.skip(path[depth] - 1 - wheel.index, budget)?;
            if skipped == 0 {
                self.wheels.pop();
                break;
            }
            wheel.index += skipped;
        }
        self.advance(journal, budget).map(Some)
    }

    pub fn set_probing(&mut self, probing: bool) {
        self.probing = probing;
    }

    pub fn path(&self) -> impl ExactSizeIterator<Item = u64> {
        self.wheels.iter().map(|wheel| wheel.index)
    }

    /// About how many options each choice of this case has.
    pub fn widths(&self) -> Vec<u64> {
        self.wheels.iter().map(|wheel| wheel.options.count()).collect()
    }

    /// The chance of the current case.
    #[inline]
    pub fn weight(&self) -> &Weight {
        static CERTAIN: Weight = Weight::CERTAIN;
        self.wheels.last().map_or(&CERTAIN, |wheel| &wheel.weight)
    }

    /// Every choice of the current case, with those inside a merged `repeat` spelt out.
    pub fn picks(&self) -> Vec<Pick> {
        let mut picks = Vec::new();
        for wheel in &self.wheels {
            match wheel.options.trail() {
                Some(trail) => picks.extend(trail.picks()),
                None => picks.push(Pick { site: wheel.site, value: wheel.value.clone() }),
            }
        }
        picks
    }
}

pub const ENDLESS_GAME: &str = "a game that can go on for ever has endless cases; estimate it with `simulate`";

#[cold]
pub fn too_many_choices() -> Error {
    Code::Limit
        .error(format!("one case of this search is past the limit of {} choices", grouped(MAX_CHOICES)))
        .help(ENDLESS_GAME)
}
