//! Writes a run that has stopped as a *key*, which is a list of 32-bit words, and reads it back.
//!
//! Two runs are the same state just when their keys are equal, so a key leaves out all that cannot matter to the rest
//! of the game: slots that are not live, the order of a list that will not be read in order, the values of counters, and
//! which places of a pile have been read. Piles, places and counters are numbered afresh, in the order that the key meets
//! them. So a deck that has lost a red card and then a black one has the same key as one that lost black and then red.
//!
//! A key has the number of frames; for each frame its function, its next instruction, its live slots and its continuation;
//! and then for each pile, how many cards of each type are left.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::collected::{Collected, Keeping};
use super::counters::{Counters, Location, kept_values, may_hold_counters};
use super::hidden::{Classes, Count, CountStyle, CounterSet, Hidden, PileId, Refinement, TableId, holds_hidden};
use super::interpreter::{Interpreter, Interruption, Result};
use super::run::{CallFrame, Run, ShuffledPile};
use super::spent_cards::newly_spent;
use crate::chance::Observation;
use crate::ops::operators;
use crate::source::Span;
use crate::value::number::Arithmetic;
use crate::value::{Distinct, Items, Kind, Map, Same, Value};

/// The first word of a value is `tag + TAGS * payload`. The tags are these:
const TAGS: u32 = 10;
/// The payload is the number.
const SMALL_NUMBER: u32 = 0;
/// The payload is the index of an interned value, which has no hidden part.
const KNOWN: u32 = 1;
/// The payload is the length, and the items follow.
const LIST: u32 = 2;
/// The payload is the index of an interned map or function, with `none` for each of its parts. The parts follow.
const SHAPE: u32 = 3;
/// The payload is a table.
const LUMPED: u32 = 4;
/// The payload is a table. Three words follow: a pile, a first place, and how many cards lie in a row from there.
const UNREAD: u32 = 5;
/// The payload is a counter, plus `COUNTERS` times its style. The offset follows.
const COUNT: u32 = 6;
const COUNTERS: u32 = CounterSet::CAPACITY as u32;
/// The payload is 0 for `none`, 1 for `false` and 2 for `true`. For a small map it is `MAP` plus the number of entries, and
/// the keys and values follow in turn.
const OTHER: u32 = 7;
const MAP: u32 = 3;
/// There is no payload. The list's count follows, and then what it is keeping, and its items.
const COLLECTED: u32 = 8;
/// The payload is the length of the deck that the card lay in.
const SPENT: u32 = 9;

const UNNUMBERED: u32 = u32::MAX;

/// How a counter of a new state gets its value: it is the sum of some counters of the state before, and an increase.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CounterUpdate {
    pub from: CounterSet,
    pub increase: Same,
    /// The new counter is a whole multiple of this, if it is more than 1.
    step: u16,
}

/// A pile that has come up in the key so far, with the new numbers of its places.
pub struct RenumberedPile {
    /// Which pile of the run it is.
    pub old: PileId,
    /// For each of its places in the run, the new number, or `UNNUMBERED`.
    numbers: Vec<u32>,
    numbered: u32,
}

/// Where a value lies, if a counter may be in it.
type Whereabouts<'a> = Option<(&'a Counters, Location)>;

/// The interned values of all the keys, and the key that is being written.
#[derive(Default)]
pub struct StateEncoder {
    known: Distinct<()>,
    /// Their indexes by address, which saves hashing a large value again. `known` keeps those addresses in use.
    by_address: HashMap<usize, u32>,
    pub words: Vec<u32>,
    pub piles: Vec<RenumberedPile>,
    /// One for each counter of the key.
    pub updates: SmallVec<[CounterUpdate; 1]>,
    /// For each counter of the key, its location, if it was an ordinary number until now.
    pub new_counters: SmallVec<[Option<Location>; 1]>,
    /// The length of each deck in the key that has cards which may be spent.
    pub partly_read: Vec<usize>,
    /// The lengths of the decks in which those cards are left out.
    spent_in: Vec<usize>,
}

impl RenumberedPile {
    fn number(&mut self, place: usize) -> u32 {
        if self.numbers[place] == UNNUMBERED {
            self.numbers[place] = self.numbered;
            self.numbered += 1;
        }
        self.numbers[place]
    }

    /// The run's unread places, in their new order. Those that the key never mentions come last.
    pub fn old_places(&self, run: &Run) -> Vec<usize> {
        let mut places: Vec<_> =
            (0..self.numbers.len()).filter(|&place| run.type_at(self.old, place).is_none()).collect();
        places.sort_by_key(|&place| self.numbers[place]);
        places
    }
}

impl StateEncoder {
    pub fn start_key(&mut self, first_word: u32) {
        self.words.clear();
        self.words.push(first_word);
        self.piles.clear();
        self.updates.clear();
        self.new_counters.clear();
        self.partly_read.clear();
    }

    /// About how many steps the key took to write.
    pub fn steps(&self) -> usize {
        3 + self.words.len() / 4 + self.piles.iter().map(|pile| pile.numbers.len() / 8).sum::<usize>()
    }

    /// Writes the frames and the piles of a run. A known number at a location that `counters` has accepted is written
    /// as a counter. If `counters` is `None`, every known number is written as it is.
    pub fn write_run(&mut self, classes: &Classes, run: &Run, counters: Option<&Counters>) -> Result<()> {
        self.spent_in.clear();
        self.spent_in.extend(counters.into_iter().flat_map(Counters::decks));
        self.words.push(run.frames.len() as u32);
        for frame in &run.frames {
            self.words.extend([frame.code.function.0, frame.next as u32]);
            let at = counters.and_then(|counters| Some((counters, counters.in_frame(run, frame)?)));
            let has_unordered = !frame.code.unordered[frame.next].is_empty();
            for (slot, value) in kept_values(run, frame) {
                let sorted = has_unordered.then(|| frame.code.sorted_if_unordered(frame.next, slot, value)).flatten();
                let value = sorted.as_ref().unwrap_or(value);
                match at {
                    None if !holds_hidden(value) => self.write_known(value),
                    _ => {
                        _ = self.write_value(
                            classes,
                            run,
                            value,
                            at.map(|(counters, frame)| (counters, frame.part(slot))),
                        )?
                    }
                }
            }
        }
        for pile in &self.piles {
            let left = &run.pile(pile.old).left;
            self.words.push(left.len() as u32);
            self.words.extend(left);
        }
        Ok(())
    }

    /// Writes an observation in place of the key, and leaves the key's counters as they are. It starts with the indexes of
    /// its player and its options, for [`StateEncoder::interned`].
    pub fn write_observation(&mut self, Observation { player, options, seen }: &Observation) {
        let indexes = [self.intern(player), self.intern(&options.0)];
        self.words.clear();
        self.words.extend(indexes);
        self.write_known(&seen.0);
    }

    /// Writes one value, and gives whether any part of it is hidden.
    pub fn write_value(&mut self, classes: &Classes, run: &Run, value: &Value, at: Whereabouts<'_>) -> Result<bool> {
        // Once a key has all the counters that it can, the rest of its numbers and lists are written as they are.
        let at = at.filter(|_| self.updates.len() < CounterSet::CAPACITY);
        match (Hidden::of(value), at) {
            (None, None) if !holds_hidden(value) => {
                self.write_known(value);
                return Ok(false);
            }
            (Some(Hidden::Unread { pile, place, table }), _) => match run.type_at(pile, place) {
                Some(card_type) => return self.write_value(classes, run, classes.value(table, card_type), at),
                None => self.write_unread(run, pile, table, place..place + 1),
            },
            (Some(Hidden::Lumped(id)), _) => {
                // A number that is worked out from a lumped card, such as a running total, would get a new table on
                // every turn. Then no state would come round again, and `counters.rs` could not see the number grow. So
                // the class is split until the number is known.
                let table = classes.table(id);
                if let (Some(class), Kind::Number) = (table.class, table.values[0].0.kind())
                    && !classes.is_identity(table)
                {
                    return Err(Interruption::Refine(Refinement { class, keys: table.values.to_vec() }.into()));
                }
                self.words.push(LUMPED + TAGS * id.index() as u32);
            }
            (Some(Hidden::Count { .. }), _) => self.write_count(classes.split_count(value), None)?,
            (None, Some((counters, location))) if value.kind() == Kind::Number && counters.is_counter(location) => {
                let count = Count { style: counters.style(location), ..classes.split_count(value) };
                self.write_count(count, Some(location))?;
            }
            (Some(Hidden::Spent { deck_length }), _) => self.words.push(SPENT + TAGS * deck_length as u32),
            (Some(Hidden::Collected { .. }), _) => {
                classes.split_collected(value).map_or(Ok(()), |list| self.write_collected(classes, run, list, None))?
            }
            (None, Some((counters, location)))
                if value.kind() == Kind::List
                    && let Some((keeping, location)) = counters.of_list(location)
                    && let Some(items) = keeping.items_of(&run.up_to_date(value, classes)) =>
            {
                let count =
                    Count { counters: CounterSet::default(), style: counters.style(location), offset: Value::Int(0) };
                self.write_collected(classes, run, Collected { keeping, count, items }, Some(location))?;
            }
            (None, _) if self.write_row(run, value) => {}
            (None, _) => {
                let start = self.words.len();
                let at = at.filter(|_| may_hold_counters(value));
                // A value may turn out to hide nothing, once its read cards are put in. It must then get the same words
                // as one that never did.
                if (!holds_hidden(value) && at.is_none()) || !self.write_parts(classes, run, value, at)? {
                    self.words.truncate(start);
                    self.write_known(&run.up_to_date(value, classes));
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Writes the cards at some places. If there are several, none may have a new number yet.
    fn write_unread(&mut self, run: &Run, pile: PileId, table: TableId, places: Range<usize>) {
        let index = self.meet(run, pile);
        let renumbered = &mut self.piles[index];
        let (first, count) = (renumbered.number(places.start), places.len());
        let later = &mut renumbered.numbers[places.start + 1..places.end];
        later.iter_mut().zip(first + 1..).for_each(|(number, new)| *number = new);
        renumbered.numbered += later.len() as u32;
        self.words.extend([UNREAD + TAGS * table.index() as u32, index as u32, first, count as u32]);
    }

    /// A short cut for the commonest deck, which is the rest of a shuffle: a row of places, none of them read or met
    /// yet. It writes the words that [`StateEncoder::write_parts`] would, and gives whether it could.
    fn write_row(&mut self, run: &Run, value: &Value) -> bool {
        let Some(row) = value.as_list().filter(|list| list.is_row()) else { return false };
        let Some(Hidden::Unread { pile, place, table }) = Hidden::of(&row.at(0)) else { return false };
        let places = place..place + row.len();
        let has_met_one =
            |met: &RenumberedPile| met.old == pile && met.numbers[places.clone()].iter().any(|&it| it != UNNUMBERED);
        if run.reads.iter().any(|read| read.pile == pile && places.contains(&read.place))
            || self.piles.iter().any(has_met_one)
        {
            return false;
        }
        self.words.push(LIST + TAGS * row.len() as u32);
        self.write_unread(run, pile, table, places);
        true
    }

    /// Writes a list, a map or a function part by part. Gives whether any part is hidden.
    fn write_parts(&mut self, classes: &Classes, run: &Run, value: &Value, at: Whereabouts<'_>) -> Result<bool> {
        let owned;
        let parts = match value {
            Value::List(list) if let Items::Values(items) = list.items() => items,
            _ => {
                owned = value.parts();
                &owned[..]
            }
        };
        let with_spent = self.with_cards_spent(run, value, parts);
        let parts = with_spent.as_deref().unwrap_or(parts);
        let word = match value {
            Value::List(_) => LIST + TAGS * parts.len() as u32,
            _ => SHAPE + TAGS * self.intern(&value.with_parts(vec![Value::None; parts.len()]).unwrap_or_default()),
        };
        self.words.push(word);
        let mut has_hidden = false;
        // Where the words of the part before start, if that is an unread card.
        let mut row = None;
        for (index, part) in parts.iter().enumerate() {
            let start = self.words.len();
            has_hidden |=
                self.write_value(classes, run, part, at.map(|(counters, whole)| (counters, whole.part(index))))?;
            // An unread card that comes next after the one before it only makes that row longer.
            match self.words[row.unwrap_or(start)..] {
                [tag, pile, first, count, next_tag, next_pile, next, 1]
                    if row.is_some() && [tag, pile, first + count] == [next_tag, next_pile, next] =>
                {
                    self.words.truncate(start);
                    self.words[start - 1] += 1;
                }
                _ => row = (self.words[start] % TAGS == UNREAD).then_some(start),
            }
        }
        Ok(has_hidden)
    }

    /// The cards of a deck, if any more of them are to be [left out](super::spent_cards).
    fn with_cards_spent(&mut self, run: &Run, deck: &Value, cards: &[Value]) -> Option<Vec<Value>> {
        let positions = newly_spent(run, deck.as_list().filter(|_| holds_hidden(deck))?, cards)?;
        self.partly_read.push(cards.len());
        let mut cards = self.spent_in.contains(&cards.len()).then(|| cards.to_vec())?;
        positions.into_iter().for_each(|position| cards[position] = Hidden::Spent { deck_length: cards.len() }.into());
        Some(cards)
    }

    /// The new number of a pile.
    fn meet(&mut self, run: &Run, pile: PileId) -> usize {
        self.piles.iter().position(|met| met.old == pile).unwrap_or_else(|| {
            self.piles.push(RenumberedPile {
                old: pile,
                numbers: vec![UNNUMBERED; run.pile(pile).places],
                numbered: 0,
            });
            self.piles.len() - 1
        })
    }

    /// Writes a count. The first count to use some counters of the old state makes them a counter of the new state, and its
    /// offset becomes the increase along the edge. A later one is written as its difference from the first. So with the old
    /// counter `n` and the new one `m`, `[n + 5, n + 7]` is written as `[m, m + 2]`, and the edge notes that `m` is `n + 5`.
    /// With a step of 2, they are `[m + 1, m + 3]`, and `m` is `n + 4`.
    fn write_count(
        &mut self,
        Count { counters: from, style, offset }: Count,
        location: Option<Location>,
    ) -> Result<()> {
        let signed = |number: &Value| if style.is_negated { operators::negate(number) } else { Ok(number.clone()) };
        let earlier = self.updates.iter().position(|update| update.from.overlaps(from));
        let step = earlier.map_or(style.step, |index| self.updates[index].step);
        let difference = match earlier.map(|index| &self.updates[index]) {
            // In `[a, a + b]`, neither count is a fixed difference from the other.
            Some(update) if update.from != from => {
                return Err(Interruption::ReadsCounters(update.from.intersection(from)));
            }
            Some(update) => operators::arithmetic(Arithmetic::Subtract, &offset, &signed(&update.increase.0)?)?,
            None if self.updates.len() == CounterSet::CAPACITY => {
                return Err(Interruption::ReadsCounters(from));
            }
            None => {
                let (mut increase, mut remainder) = (offset, Value::Int(0));
                if step > 1 {
                    remainder = operators::arithmetic(Arithmetic::Remainder, &increase, &Value::Int(step.into()))?;
                    increase = operators::arithmetic(Arithmetic::Subtract, &increase, &remainder)?;
                }
                self.updates.push(CounterUpdate { from, increase: Same(signed(&increase)?), step });
                self.new_counters.push(location);
                remainder
            }
        };
        let counter = earlier.unwrap_or(self.updates.len() - 1) as u32;
        self.words.push(COUNT + TAGS * (counter + COUNTERS * CountStyle { step, ..style }.bits()));
        self.write_known(&difference);
        Ok(())
    }

    fn write_collected(
        &mut self,
        classes: &Classes,
        run: &Run,
        list: Collected,
        location: Option<Location>,
    ) -> Result<()> {
        self.words.push(COLLECTED);
        self.write_count(list.count, location)?;
        self.write_known(&list.keeping.to_value());
        self.write_value(classes, run, &list.items, None).map(drop)
    }

    fn write_known(&mut self, value: &Value) {
        let word = match value {
            &Value::Int(int @ 0..0x1000_0000) => SMALL_NUMBER + TAGS * int as u32,
            Value::None => OTHER,
            Value::False => OTHER + TAGS,
            Value::True => OTHER + TAGS * 2,
            // A short list, such as the `seen` in `[scores, turn]`, is often new in each state, though its items are not.
            Value::List(list) if list.len() <= 4 && list.len() > 1 && value.footprint().depth() <= 2 => {
                self.words.push(LIST + TAGS * list.len() as u32);
                return list.iter().for_each(|item| self.write_known(&item));
            }
            // A small map, such as `[pot: 3, scores: [10, 12]]`, is often new in each state too.
            Value::Map(map) if map.entries().len() <= 4 && value.footprint().depth() <= 2 => {
                self.words.push(OTHER + TAGS * (MAP + map.entries().len() as u32));
                return map.entries().iter().flat_map(<[_; 2]>::from).for_each(|part| self.write_known(part));
            }
            _ => KNOWN + TAGS * self.intern(value),
        };
        self.words.push(word);
    }

    fn intern(&mut self, value: &Value) -> u32 {
        let address = if let Value::Text(text) = value { Some(Rc::as_ptr(text).addr()) } else { value.address() };
        if let Some(&index) = address.and_then(|address| self.by_address.get(&address)) {
            return index;
        }
        let (index, old) = self.known.insert_full(Same(value.clone()), ());
        self.by_address.extend(address.filter(|_| old.is_none()).map(|address| (address, index as u32)));
        index as u32
    }

    pub fn interned(&self, index: u32) -> &Value {
        &self.known.get_index(index as usize).expect("a key holds only indexes that were given out").0.0
    }

    /// The bytes of the interned values from an index on, and the index after the last.
    pub fn bytes_since(&self, first: usize) -> (u64, usize) {
        (self.known[first..].keys().map(|value| 64 + value.0.footprint().bytes).sum(), self.known.len())
    }

    /// The inverse of [`StateEncoder::write_run`].
    pub fn read_run(&self, interpreter: &mut Interpreter<'_>, mut words: &[u32], loop_at: Span) -> Run {
        let mut run = Run::new(loop_at);
        for _ in 0..take(&mut words) {
            let (code, next) = (interpreter.bytecode(take(&mut words).into()), take(&mut words));
            let mut values = self.read_values(interpreter, &mut words, code.live[next].len() + 1);
            let (base, continuation) = (run.slots.len(), values.pop().unwrap_or_default());
            run.slots.resize(base + code.frame_size, Value::None);
            code.live[next].iter().zip(values).for_each(|(slot, value)| run.slots[base + slot] = value);
            run.frames.push(CallFrame { code, next, base, continuation });
        }
        while !words.is_empty() {
            let left: Vec<_> = (0..take(&mut words)).map(|_| take(&mut words) as u32).collect();
            run.piles.push(ShuffledPile { places: left.iter().sum::<u32>() as usize, left, part_of: None });
        }
        run
    }

    /// The inverse of [`StateEncoder::write_known`].
    pub fn read_known(&self, words: &mut &[u32]) -> Value {
        let word = take(words) as u32;
        let payload = word / TAGS;
        match word % TAGS {
            SMALL_NUMBER => Value::Int(payload.into()),
            KNOWN => self.interned(payload).clone(),
            OTHER if payload < MAP => (payload > 0).then_some(payload == 2).into(),
            OTHER => Map::from_iter((MAP..payload).map(|_| (self.read_known(words), self.read_known(words)))).into(),
            _ => (0..payload).map(|_| self.read_known(words)).collect::<Vec<_>>().into(),
        }
    }

    fn read_values(&self, interpreter: &mut Interpreter<'_>, words: &mut &[u32], count: usize) -> Vec<Value> {
        let mut values = Vec::with_capacity(count);
        while values.len() < count {
            if matches!(words[0] % TAGS, SMALL_NUMBER | KNOWN | OTHER) {
                values.push(self.read_known(words));
                continue;
            }
            let word = take(words) as u32;
            let payload = (word / TAGS) as usize;
            let value = match word % TAGS {
                // A list that is one row of unread cards shares the storage of its pile.
                LIST if matches!(**words, [tag, _, _, length, ..] if tag % TAGS == UNREAD && length as usize == payload) =>
                {
                    let table = TableId::new(take(words) / TAGS as usize);
                    let (pile, places) = take_row(words);
                    interpreter.unread(pile, table, places).into()
                }
                LIST => self.read_values(interpreter, words, payload).into(),
                SHAPE => {
                    let shape = self.interned(payload as u32);
                    shape.with_parts(self.read_values(interpreter, words, shape.parts().len())).unwrap_or_default()
                }
                COLLECTED => {
                    let [count, keeping, items] =
                        [(); 3].map(|()| self.read_values(interpreter, words, 1).swap_remove(0));
                    let count = interpreter.classes.split_count(&count);
                    interpreter.classes.collected(Collected { keeping: Keeping::from_value(keeping), count, items })
                }
                SPENT => Hidden::Spent { deck_length: payload }.into(),
                LUMPED => Hidden::Lumped(TableId::new(payload)).into(),
                UNREAD => {
                    let (pile, places) = take_row(words);
                    values.extend(
                        places.map(|place| Value::from(Hidden::Unread { pile, place, table: TableId::new(payload) })),
                    );
                    continue;
                }
                _ => interpreter.classes.count(Count {
                    counters: CounterSet::only(payload % COUNTERS as usize),
                    style: CountStyle::from_bits(payload as u32 / COUNTERS),
                    offset: self.read_known(words),
                }),
            };
            values.push(value);
        }
        values
    }
}

fn take(words: &mut &[u32]) -> usize {
    words.split_off_first().copied().unwrap_or_default() as usize
}

fn take_row(words: &mut &[u32]) -> (PileId, Range<usize>) {
    let [pile, first, count] = [(); 3].map(|()| take(words));
    (PileId::new(pile), first..first + count)
}
