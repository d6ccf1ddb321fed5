//! A state is the rest of the program, with only what that will still read, written as numbers so that equal states are
//! found by a hash. Piles, places and counters are numbered in the order that they are met.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::counters::{ADDEND, Counters, Position, may_hold_counters, within};
use super::engine::Engine;
use super::hidden::{Hidden, Split, TableId};
use super::looking::is_hidden;
use super::run::{Frame, Pile, Run};
use super::stop::{Result, Stop};
use crate::ops::operators;
use crate::source::Span;
use crate::value::number::Arithmetic;
use crate::value::{Distinct, Items, Kind, Same, Value};

/// The low bits of the first word of each value say what the rest of it holds, and which words follow.
const TAGS: u32 = 8;
const SMALL_NUMBER: u32 = 0;
/// The index of a known value.
const KNOWN: u32 = 1;
/// A length, and then the items.
const LIST: u32 = 2;
/// The index of a map or a function with `none` for its parts, and then the parts.
const SHAPE: u32 = 3;
const ALIKE: u32 = 4;
/// A table, and then a pile, a first place and how many in a row there are.
const UNREAD: u32 = 5;
/// A counter, and then what is added to it.
const COUNT: u32 = 6;

const MOST_COUNTERS: usize = 15;
const UNNUMBERED: u32 = u32::MAX;

/// A counter of a new state: the sum of some of the last state's, which are bits, and an increase.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Carried {
    pub from: u16,
    pub increase: Same,
}

#[derive(Default)]
pub struct Coder {
    known: Distinct<()>,
    /// Those values by address, which saves hashing them again. The table keeps them alive.
    by_address: HashMap<usize, u32>,
    pub words: Vec<u32>,
    /// For each pile that has been met, its index in the run, and the new number of each of its places.
    pub piles: Vec<(usize, Vec<u32>)>,
    numbered: Vec<u32>,
    pub carried: SmallVec<[Carried; 1]>,
    /// For each counter, the position that it starts at, if it is new.
    pub starts: SmallVec<[Option<Position>; 1]>,
}

impl Coder {
    pub fn clear(&mut self) {
        self.words.clear();
        self.piles.clear();
        self.numbered.clear();
        self.carried.clear();
        self.starts.clear();
    }

    /// Adds the words for a run that has stopped.
    pub fn write(&mut self, engine: &Engine<'_>, run: &Run, counters: Option<&Counters>) -> Result<()> {
        self.words.push(run.frames.len() as u32);
        for frame in &run.frames {
            self.words.extend([frame.code.id as u32, frame.next as u32]);
            let place = counters.and_then(|counters| Some((counters, counters.in_frame(run, frame)?)));
            for (slot, value) in run.live(frame).chain([(ADDEND, &frame.addend)]) {
                self.write_value(engine, run, value, place.map(|(counters, place)| (counters, within(place, slot))))?;
            }
        }
        for &(pile, _) in &self.piles {
            self.words.push(run.piles[pile].left.len() as u32);
            self.words.extend(&run.piles[pile].left);
        }
        Ok(())
    }

    /// Gives whether anything in the value is hidden.
    pub fn write_value(
        &mut self,
        engine: &Engine<'_>,
        run: &Run,
        value: &Value,
        at: Option<(&Counters, Position)>,
    ) -> Result<bool> {
        let start = self.words.len();
        match (Hidden::of(value), at) {
            (Some(Hidden::Unread { pile, place, table }), _) => match run.sort_at(pile, place) {
                Some(sort) => return self.write_value(engine, run, &engine.classes.table(table).values[sort].0, at),
                None => {
                    let [pile, place] = self.renumber(run, pile, place);
                    self.words.extend([UNREAD + TAGS * table, pile, place, 1]);
                }
            },
            (Some(Hidden::Alike(id)), _) => {
                // A sum that hid a card could grow unseen.
                let table = engine.classes.table(id);
                if let (Some(class), Kind::Number) = (table.class, table.values[0].0.kind())
                    && !engine.classes.is_plain(table)
                {
                    return Err(Stop::TellsApart(Split { class, by: table.values.to_vec() }.into()));
                }
                self.words.push(ALIKE + TAGS * id);
            }
            (Some(Hidden::Count { .. }), _) => self.write_count(engine.counted(value), None)?,
            (None, Some((counters, position))) if value.kind() == Kind::Number && counters.is_counter(position) => {
                self.write_count((0, value.clone()), Some(position))?;
            }
            (None, _) if self.write_row(run, value) => {}
            (None, _) => {
                let at = at.filter(|_| may_hold_counters(value));
                if (!is_hidden(value) && at.is_none()) || !self.write_parts(engine, run, value, at)? {
                    self.words.truncate(start);
                    self.write_known(&run.as_read(value, &engine.classes));
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Does at once what [`Coder::write_parts`] would, if this is a row of cards that have been neither read nor met.
    fn write_row(&mut self, run: &Run, value: &Value) -> bool {
        let Some(row) = value.as_list().filter(|list| list.is_row()) else { return false };
        let Some(Hidden::Unread { pile, place, table }) = Hidden::of(&row.at(0)) else { return false };
        let places = place..place + row.len();
        if run.reads.iter().any(|read| read.pile == pile && places.contains(&read.place)) {
            return false;
        }
        let index = self.meet(run, pile);
        let (numbers, first, count) = (&mut self.piles[index].1[places], self.numbered[index], row.len() as u32);
        if first > 0 && numbers.iter().any(|&number| number != UNNUMBERED) {
            return false;
        }
        numbers.iter_mut().zip(first..first + count).for_each(|(number, next)| *number = next);
        self.numbered[index] += count;
        self.words.extend([LIST + TAGS * count, UNREAD + TAGS * table, index as u32, first, count]);
        true
    }

    fn write_parts(
        &mut self,
        engine: &Engine<'_>,
        run: &Run,
        value: &Value,
        at: Option<(&Counters, Position)>,
    ) -> Result<bool> {
        let owned;
        let parts = match value {
            Value::List(list) if let Items::Values(items) = list.items() => items,
            _ => {
                owned = value.parts();
                &owned[..]
            }
        };
        let word = match value {
            Value::List(_) => LIST + TAGS * parts.len() as u32,
            _ => SHAPE + TAGS * self.index_of(&value.with_parts(vec![Value::None; parts.len()]).unwrap_or_default()),
        };
        self.words.push(word);
        let mut has_hidden = false;
        let mut index = 0;
        while let Some(part) = parts.get(index) {
            let start = self.words.len();
            has_hidden |= self.write_value(
                engine,
                run,
                part,
                at.map(|(counters, position)| (counters, within(position, index))),
            )?;
            index += 1;
            if let (Some(Hidden::Unread { pile, table, .. }), &[first, new_pile, new_place, _]) =
                (Hidden::of(part), &self.words[start..])
                && first % TAGS == UNREAD
            {
                let more = self.number_in_a_row(run, &parts[index..], (pile, table), new_pile as usize, new_place);
                self.words[start + 3] += more as u32;
                index += more;
            }
        }
        Ok(has_hidden)
    }

    /// Numbers the unread cards of one pile and table at the start of some parts, while each follows the last.
    fn number_in_a_row(
        &mut self,
        run: &Run,
        parts: &[Value],
        like: (usize, TableId),
        new_pile: usize,
        last: u32,
    ) -> usize {
        let (numbers, numbered) = (&mut self.piles[new_pile].1, &mut self.numbered[new_pile]);
        let follows = |(part, wanted): &(&Value, u32)| match Hidden::of(part) {
            Some(Hidden::Unread { pile, place, table })
                if (pile, table) == like && run.sort_at(pile, place).is_none() =>
            {
                if numbers[place] == UNNUMBERED && *numbered == *wanted {
                    numbers[place] = std::mem::replace(numbered, wanted + 1);
                }
                numbers[place] == *wanted
            }
            _ => false,
        };
        parts.iter().zip(last + 1..).take_while(follows).count()
    }

    /// The new index of a pile.
    fn meet(&mut self, run: &Run, pile: usize) -> usize {
        self.piles.iter().position(|&(met, _)| met == pile).unwrap_or_else(|| {
            self.piles.push((pile, vec![UNNUMBERED; run.piles[pile].places]));
            self.numbered.push(0);
            self.piles.len() - 1
        })
    }

    fn renumber(&mut self, run: &Run, pile: usize, place: usize) -> [u32; 2] {
        let index = self.meet(run, pile);
        let number = &mut self.piles[index].1[place];
        if *number == UNNUMBERED {
            *number = self.numbered[index];
            self.numbered[index] += 1;
        }
        [index as u32, *number]
    }

    /// The old places of a pile in their new order. Those that nothing can read any more come last.
    pub fn old_places(&self, run: &Run, new_pile: usize) -> Vec<usize> {
        let (pile, numbers) = &self.piles[new_pile];
        let mut places: Vec<_> = (0..numbers.len()).filter(|&place| run.sort_at(*pile, place).is_none()).collect();
        places.sort_by_key(|&place| numbers[place]);
        places
    }

    /// The first use of a counter takes in all that has been added to it, and any other is written as a difference.
    fn write_count(&mut self, (from, offset): (u16, Value), start: Option<Position>) -> Result<()> {
        let earlier = self.carried.iter().position(|carried| carried.from & from != 0);
        let difference = match earlier.map(|index| &self.carried[index]) {
            Some(carried) if carried.from != from => return Err(Stop::ReadsCounters(carried.from & from)),
            Some(carried) => operators::arithmetic(Arithmetic::Subtract, &offset, &carried.increase.0)?,
            None if self.carried.len() == MOST_COUNTERS => {
                return Err(if from == 0 { Stop::TooLarge } else { Stop::ReadsCounters(from) });
            }
            None => {
                self.carried.push(Carried { from, increase: Same(offset) });
                self.starts.push(start);
                Value::Int(0)
            }
        };
        self.words.push(COUNT + TAGS * earlier.unwrap_or(self.carried.len() - 1) as u32);
        self.write_known(&difference);
        Ok(())
    }

    fn write_known(&mut self, value: &Value) {
        let word = match value {
            &Value::Int(int @ 0..0x1000_0000) => SMALL_NUMBER + TAGS * int as u32,
            _ => KNOWN + TAGS * self.index_of(value),
        };
        self.words.push(word);
    }

    fn index_of(&mut self, value: &Value) -> u32 {
        if let Some(&index) = value.address().and_then(|address| self.by_address.get(&address)) {
            return index;
        }
        let (index, old) = self.known.insert_full(Same(value.clone()), ());
        self.by_address.extend(value.address().filter(|_| old.is_none()).map(|address| (address, index as u32)));
        index as u32
    }

    /// The bytes of the known values from an index on, and the index after them.
    pub fn bytes_since(&self, first: usize) -> (u64, usize) {
        (self.known[first..].keys().map(|value| 64 + value.0.footprint().bytes).sum(), self.known.len())
    }

    pub fn read(&self, engine: &mut Engine<'_>, mut words: &[u32], loop_at: Span) -> Run {
        let mut run = Run::new(loop_at);
        let mut values = Vec::new();
        for _ in 0..take(&mut words) {
            let (code, next) = (engine.code(take(&mut words) as usize), take(&mut words) as usize);
            self.read_values(engine, &mut words, code.live[next].len() + 1, &mut values);
            let (base, addend) = (run.slots.len(), values.pop().unwrap_or_default());
            run.slots.resize(base + code.frame_size, Value::None);
            code.live[next].iter().zip(values.drain(..)).for_each(|(slot, value)| run.slots[base + slot] = value);
            run.frames.push(Frame { code, next, base, addend });
        }
        while !words.is_empty() {
            let left: Vec<_> = (0..take(&mut words)).map(|_| take(&mut words)).collect();
            run.piles.push(Pile { places: left.iter().sum::<u32>() as usize, left, part_of: None });
        }
        run
    }

    fn read_values(&self, engine: &mut Engine<'_>, words: &mut &[u32], count: usize, values: &mut Vec<Value>) {
        let end = values.len() + count;
        values.reserve(count);
        while values.len() < end {
            let word = take(words);
            let rest = word / TAGS;
            if let (LIST, &[first, pile, place, count, ref later @ ..]) = (word % TAGS, *words)
                && first % TAGS == UNREAD
                && count == rest
                && count > 0
            {
                values
                    .push(engine.unread(pile as usize, first / TAGS, place as usize..(place + count) as usize).into());
                *words = later;
                continue;
            }
            let known = || self.known.get_index(rest as usize).map(|(value, ())| value.0.clone()).unwrap_or_default();
            let mut parts = |count: usize| {
                let mut parts = Vec::new();
                self.read_values(engine, words, count, &mut parts);
                parts
            };
            let value = match word % TAGS {
                SMALL_NUMBER => Value::Int(rest.into()),
                KNOWN => known(),
                LIST => parts(rest as usize).into(),
                SHAPE => known().with_parts(parts(known().parts().len())).unwrap_or_default(),
                ALIKE => Hidden::Alike(rest).into(),
                UNREAD => {
                    let [pile, first, count] = [(); 3].map(|()| take(words) as usize);
                    values.extend(
                        (first..first + count).map(|place| Value::from(Hidden::Unread { pile, place, table: rest })),
                    );
                    continue;
                }
                _ => {
                    let offset = parts(1).swap_remove(0);
                    engine.count(1 << rest, offset)
                }
            };
            values.push(value);
        }
    }
}

fn take(words: &mut &[u32]) -> u32 {
    words.split_off_first().copied().unwrap_or_default()
}
