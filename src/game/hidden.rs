//! Values that the game has not looked at. Each one saves states, by standing for many that behave alike.
//!
//! **Lumping.** Cards that the program never tells apart are one *class*: in blackjack, all that count ten. A card is
//! known only by its class, so states that differ only in which ten lies where are one state. All the cards of a deck
//! start in one class. When the program gives different results for two of them, the class is split, and exploration
//! starts again. That is *abstraction refinement*.
//!
//! **Piles.** A shuffle is not made when it is called. It gives a *pile* of unread places, and a count of the cards of
//! each *type* that lie among them. The types are the different values in the deck once it has been lumped, so a pack
//! whose classes are red and black has two, with 26 of each. The game forks on a place only when it reads that card.
//!
//! **Counts.** A number whose whole value is never read before the end is a *counter*, and is left out of the state. See
//! `counters.rs`. A value that is made of counters, such as `turns + 1`, is a *count*.
//!
//! **Records of the past.** Of a list that is only added to, a state may keep just the score, or the items in no order. See
//! `collected.rs`. Of a deck that is read by position, it may leave out the cards that are *spent*. See `spent_cards.rs`.
//!
//! Each hidden value has a [`ValueTable`], which lists what it may be. It is never allowed to stand for a function. So
//! the summary that every value keeps of its parts, its `footprint`, is always right about whether it holds one.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::core::ids::index_type;
use crate::value::{Distinct, Items, Same, Value};

index_type!(ClassId);
index_type!(TableId);
index_type! {
    /// One of the piles of a run.
    PileId
}
index_type! {
    /// One of the types of card in a pile, as an index into that pile's counts and tables.
    CardType
}

// A hidden value is packed into 64 bits: 2 for its variant, 24 for a table, 24 for a place, and the rest for a pile.
pub const MOST_TABLES: usize = 1 << 24;
pub const MOST_PLACES: usize = 1 << 24;
pub const MOST_PILES: usize = 1 << 12;

/// What a [`Value::Hidden`] stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Hidden {
    /// A card that is known only by its class, or a value worked out from such a card. The table has what it would be
    /// for each member of the class. Two lumped values with the same table may be different cards.
    Lumped(TableId),
    /// The card at a place of a pile, or a value worked out from it. The table has what it would be for each type of
    /// card in the pile.
    Unread { pile: PileId, place: usize, table: TableId },
    /// A known number, the *offset*, with the sum of some counters added to it or taken from it. The offset is kept as a
    /// table of one value, so that it fits in these bits.
    Count { counters: CounterSet, style: CountStyle, offset: TableId },
    /// A list of which only a part is kept, such as its score. The table has that.
    Collected { counters: CounterSet, style: CountStyle, kept: TableId },
    /// A card that has been read, and then left out of the state. It lay in a deck of this length.
    Spent { deck_length: usize },
}

impl Hidden {
    pub fn of(value: &Value) -> Option<Hidden> {
        let Value::Hidden(bits) = *value else { return None };
        let (table, rest) = (TableId::new((bits >> 2) as usize % MOST_TABLES), (bits >> 26) as usize);
        let (counters, style) = (CounterSet(rest as u16), CountStyle::from_bits((rest >> 16) as u32));
        Some(match bits % 4 {
            0 => Hidden::Lumped(table),
            1 => Hidden::Unread { pile: PileId::new((bits >> 50) as usize), place: rest % MOST_PLACES, table },
            2 => Hidden::Count { counters, style, offset: table },
            _ if counters.is_empty() => Hidden::Spent { deck_length: table.index() },
            _ => Hidden::Collected { counters, style, kept: table },
        })
    }

    /// Whether it was left out of the state on the guess that it would not be read, so that to read it is to start again.
    pub fn is_left_out(self) -> bool {
        !matches!(self, Hidden::Lumped(_) | Hidden::Unread { .. })
    }

    /// Every hidden part of some values, in order.
    pub fn all_in(values: &[Value]) -> Vec<Hidden> {
        fn gather(value: &Value, found: &mut Vec<Hidden>) {
            match value {
                _ if !holds_hidden(value) => {}
                Value::List(list) if let Items::Values(items) = list.items() => {
                    items.iter().for_each(|item| gather(item, found))
                }
                _ if let Some(hidden) = Hidden::of(value) => found.push(hidden),
                _ => value.parts().iter().for_each(|part| gather(part, found)),
            }
        }
        let mut found = Vec::new();
        values.iter().for_each(|value| gather(value, &mut found));
        found
    }
}

impl From<Hidden> for Value {
    fn from(hidden: Hidden) -> Value {
        let packed = |counters: CounterSet, style: CountStyle| u64::from(counters.0) | u64::from(style.bits()) << 16;
        let (variant, table, rest) = match hidden {
            Hidden::Lumped(table) => (0, table, 0),
            Hidden::Unread { pile, place, table } => (1, table, place as u64 | (pile.index() as u64) << 24),
            Hidden::Count { counters, style, offset } => (2, offset, packed(counters, style)),
            Hidden::Collected { counters, style, kept } => (3, kept, packed(counters, style)),
            Hidden::Spent { deck_length } => (3, TableId::new(deck_length), 0),
        };
        Value::Hidden(variant | (table.index() as u64) << 2 | rest << 26)
    }
}

/// Whether the value itself is hidden.
pub fn is_hidden(value: &Value) -> bool {
    matches!(value, Value::Hidden(_))
}

/// Whether the value is hidden, or any part of it is.
pub fn holds_hidden(value: &Value) -> bool {
    value.footprint().holds_hidden()
}

/// The value with something else in place of each hidden part.
pub fn replace_hidden(value: &Value, with: &mut impl FnMut(Hidden) -> Value) -> Value {
    match Hidden::of(value) {
        Some(hidden) => with(hidden),
        None if !holds_hidden(value) => value.clone(),
        None => {
            value.with_parts(value.parts().iter().map(|part| replace_hidden(part, with)).collect()).unwrap_or_default()
        }
    }
}

/// Some of a state's counters, which are numbered from 0, as one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct CounterSet(u16);

impl CounterSet {
    /// How many counters a state may have.
    pub const CAPACITY: usize = 15;
    /// The one bit that is left stands for the result of a call that has not been made yet. See `tail_calls.rs`.
    pub const PENDING_RESULT: CounterSet = CounterSet::only(CounterSet::CAPACITY);

    pub const fn only(counter: usize) -> CounterSet {
        CounterSet(1 << counter)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn overlaps(self, other: CounterSet) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn intersection(self, other: CounterSet) -> CounterSet {
        CounterSet(self.0 & other.0)
    }

    pub fn union(self, other: CounterSet) -> CounterSet {
        CounterSet(self.0 | other.0)
    }

    pub fn without(self, other: CounterSet) -> CounterSet {
        CounterSet(self.0 & !other.0)
    }

    pub fn has(self, counter: usize) -> bool {
        self.overlaps(CounterSet::only(counter))
    }

    /// The number of the first counter in a set that is not empty.
    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }
}

/// How a count is made from its counters. Every counter starts in the plain style, and gets another if the program needs it.
#[derive(Clone, Copy, PartialEq)]
pub struct CountStyle {
    /// If this is more than 1, the counters hold only whole multiples of it, and the remainder is in the offset. So
    /// `turns % 2` can be found without reading them.
    pub step: u16,
    /// Whether the counters are taken from the offset. If `cost` is kept so, then `prize - cost` is a sum of counters.
    pub is_negated: bool,
}

impl CountStyle {
    pub const PLAIN: CountStyle = CountStyle { step: 1, is_negated: false };

    pub fn bits(self) -> u32 {
        2 * u32::from(self.step) + u32::from(self.is_negated)
    }

    pub fn from_bits(bits: u32) -> CountStyle {
        CountStyle { step: (bits / 2) as u16, is_negated: bits % 2 == 1 }
    }
}

/// A [`Hidden::Count`] with its offset at hand. Any other value is a count with no counters, and is its own offset.
pub struct Count {
    pub counters: CounterSet,
    pub style: CountStyle,
    pub offset: Value,
}

impl Count {
    pub fn plain(counters: CounterSet, offset: Value) -> Count {
        Count { counters, style: CountStyle::PLAIN, offset }
    }
}

/// All that a hidden value may be. If `card` is some member of the class `[AS, AH, KH]`, then `rank card` has the table
/// `[1, 1, 13]`.
#[derive(PartialEq, Eq, Hash)]
pub struct ValueTable {
    /// The class whose members the values belong to. It is `None` in the table of a pile or of a count.
    pub class: Option<ClassId>,
    pub values: Box<[Same]>,
}

/// How to split a class: members stay together only if they have the same key.
pub struct Refinement {
    pub class: ClassId,
    pub keys: Vec<Same>,
}

/// The classes of cards, and the tables, each of which is stored once.
#[derive(Default)]
pub struct Classes {
    members: Vec<Vec<Same>>,
    class_of: HashMap<Same, ClassId>,
    /// For each class, the value that stands for any one of its cards.
    representatives: HashMap<ClassId, Value>,
    tables: IndexSet<Rc<ValueTable>, RandomState>,
}

impl Classes {
    pub fn table(&self, id: TableId) -> &Rc<ValueTable> {
        &self.tables[id.index()]
    }

    /// What a pile's table has for one type of card.
    pub fn value(&self, table: TableId, card_type: CardType) -> &Value {
        &self.table(table).values[card_type].0
    }

    /// Whether there are so many tables that the number of another might soon not fit in a hidden value.
    pub fn is_nearly_full(&self) -> bool {
        self.tables.len() >= MOST_TABLES / 2
    }

    pub fn add_table(&mut self, class: Option<ClassId>, values: impl IntoIterator<Item = Value>) -> TableId {
        let table = ValueTable { class, values: values.into_iter().map(Same).collect() };
        TableId::new(self.tables.get_index_of(&table).unwrap_or_else(|| self.tables.insert_full(table.into()).0))
    }

    /// Makes a lumped value from what it would be for each member of a class, in order. If those are all the same,
    /// there is nothing to hide, and it gives that value itself.
    pub fn one_of(&mut self, class: Option<ClassId>, mut values: Vec<Value>) -> Value {
        if values.iter().all(|value| value.is_same(&values[0])) {
            return values.swap_remove(0);
        }
        Hidden::Lumped(self.add_table(class, values)).into()
    }

    /// Whether a table holds the members of its class themselves, and not something worked out from them.
    pub fn is_identity(&self, table: &ValueTable) -> bool {
        table.class.is_some_and(|class| self.members[class][..] == table.values[..])
    }

    /// The cards, each known only by its class. Those that have no class yet are put in a new one together.
    pub fn lump(&mut self, cards: Vec<Value>) -> Vec<Value> {
        let is_card = |card: &Value| !holds_hidden(card) && !card.footprint().holds_function();
        let distinct: Distinct<()> =
            cards.iter().filter(|card| is_card(card)).map(|card| (Same(card.clone()), ())).collect();
        let new: Vec<_> = distinct.into_keys().filter(|card| !self.class_of.contains_key(card)).collect();
        if !new.is_empty() {
            self.add_class(new);
        }
        cards
            .into_iter()
            .map(|card| if is_card(&card) { self.representative(self.class_of[&Same(card)]) } else { card })
            .collect()
    }

    fn representative(&mut self, class: ClassId) -> Value {
        if !self.representatives.contains_key(&class) {
            let any_member =
                self.one_of(Some(class), self.members[class].iter().map(|member| member.0.clone()).collect());
            self.representatives.insert(class, any_member);
        }
        self.representatives[&class].clone()
    }

    fn add_class(&mut self, members: Vec<Same>) {
        self.class_of.extend(members.iter().map(|member| (member.clone(), ClassId::new(self.members.len()))));
        self.members.push(members);
    }

    pub fn refine(&mut self, Refinement { class, keys }: Refinement) {
        let mut groups: Distinct<Vec<Same>> = Distinct::default();
        for (member, key) in std::mem::take(&mut self.members[class]).into_iter().zip(keys) {
            groups.entry(key).or_default().push(member);
        }
        groups.into_values().for_each(|members| self.add_class(members));
        self.representatives.clear();
        self.tables.clear();
    }

    pub fn split_count(&self, number: &Value) -> Count {
        match Hidden::of(number) {
            Some(Hidden::Count { counters, style, offset }) => {
                Count { counters, style, offset: self.table(offset).values[0].0.clone() }
            }
            _ => Count::plain(CounterSet::default(), number.clone()),
        }
    }

    /// The inverse of [`Classes::split_count`].
    pub fn count(&mut self, Count { counters, style, offset }: Count) -> Value {
        if counters.is_empty() {
            offset
        } else {
            Hidden::Count { counters, style, offset: self.add_table(None, [offset]) }.into()
        }
    }
}
