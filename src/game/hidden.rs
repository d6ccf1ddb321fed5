//! Values that the game has not looked at, and the classes of cards that it has not told apart.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::value::{Distinct, Items, Same, Value};

pub type TableId = u32;
pub const MOST_TABLES: usize = 1 << 24;
pub const MOST_PILES: usize = 1 << 12;
pub const MOST_PLACES: usize = 1 << 24;

/// What a [`Value::Hidden`] stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Hidden {
    /// What a table gives for some card of its class. Two that look the same may be different cards.
    Alike(TableId),
    /// What a table gives for the sort of card at a place of a shuffled pile, which chance has yet to settle.
    Unread { pile: usize, place: usize, table: TableId },
    /// A number that is only added to: the sum of some counters, which are bits, and of the one value of a table.
    Count { counters: u16, offset: TableId },
}

impl Hidden {
    pub fn of(value: &Value) -> Option<Hidden> {
        let Value::Hidden(bits) = *value else { return None };
        let (table, rest) = ((bits >> 2) as TableId % MOST_TABLES as TableId, (bits >> 26) as usize);
        Some(match bits % 4 {
            0 => Hidden::Alike(table),
            1 => Hidden::Unread { pile: (bits >> 50) as usize, place: rest % MOST_PLACES, table },
            _ => Hidden::Count { counters: rest as u16, offset: table },
        })
    }

    /// All that a value holds, in order.
    pub fn all_in(value: &Value, found: &mut Vec<Hidden>) {
        match value {
            _ if !value.footprint().holds_hidden() => {}
            Value::List(list) if let Items::Values(items) = list.items() => {
                items.iter().for_each(|item| Hidden::all_in(item, found))
            }
            _ if let Some(hidden) = Hidden::of(value) => found.push(hidden),
            _ => value.parts().iter().for_each(|part| Hidden::all_in(part, found)),
        }
    }
}

impl From<Hidden> for Value {
    fn from(hidden: Hidden) -> Value {
        Value::Hidden(match hidden {
            Hidden::Alike(table) => u64::from(table) << 2,
            Hidden::Unread { pile, place, table } => {
                1 | u64::from(table) << 2 | (place as u64) << 26 | (pile as u64) << 50
            }
            Hidden::Count { counters, offset } => 2 | u64::from(offset) << 2 | u64::from(counters) << 26,
        })
    }
}

/// The value with something else for each hidden part.
pub fn replace_hidden(value: &Value, with: &mut impl FnMut(Hidden) -> Value) -> Value {
    match Hidden::of(value) {
        Some(hidden) => with(hidden),
        None if !value.footprint().holds_hidden() => value.clone(),
        None => {
            value.with_parts(value.parts().iter().map(|part| replace_hidden(part, with)).collect()).unwrap_or_default()
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Table {
    /// The class that it has a value for each member of, if it is not about a pile or a count.
    pub class: Option<usize>,
    pub values: Box<[Same]>,
}

/// A class, and something for each member that differs where they must be told apart.
pub struct Split {
    pub class: usize,
    pub by: Vec<Same>,
}

#[derive(Default)]
pub struct Classes {
    members: Vec<Vec<Same>>,
    class_of: HashMap<Same, usize>,
    /// For each class, what stands for one of its cards.
    stand_ins: HashMap<usize, Value>,
    tables: IndexSet<Rc<Table>, RandomState>,
}

impl Classes {
    pub fn table(&self, id: TableId) -> &Rc<Table> {
        &self.tables[id as usize]
    }

    pub fn table_count(&self) -> usize {
        self.tables.len()
    }

    pub fn add_table(&mut self, class: Option<usize>, values: impl IntoIterator<Item = Value>) -> TableId {
        let table = Table { class, values: values.into_iter().map(Same).collect() };
        self.tables.get_index_of(&table).unwrap_or_else(|| self.tables.insert_full(table.into()).0) as TableId
    }

    /// What stands for one of these, which are for the members of a class in turn.
    pub fn one_of(&mut self, class: usize, mut values: Vec<Value>) -> Value {
        if values.iter().all(|value| value.is_same(&values[0])) {
            return values.swap_remove(0);
        }
        Hidden::Alike(self.add_table(Some(class), values)).into()
    }

    /// Whether the table gives each member itself.
    pub fn is_plain(&self, table: &Table) -> bool {
        table.class.is_some_and(|class| self.members[class][..] == table.values[..])
    }

    /// The cards, each known only by its class. Those that have none yet start out in one.
    pub fn blur(&mut self, cards: Vec<Value>) -> Vec<Value> {
        let is_card = |card: &Value| !card.footprint().holds_hidden() && !card.footprint().holds_function();
        let new: Distinct<()> =
            cards.iter().filter(|card| is_card(card)).map(|card| (Same(card.clone()), ())).collect();
        let new: Vec<_> = new.into_keys().filter(|card| !self.class_of.contains_key(card)).collect();
        if !new.is_empty() {
            self.add_class(new);
        }
        let blurred = |card: Value| {
            let Some(&class) = is_card(&card).then(|| &self.class_of[&Same(card.clone())]) else { return card };
            if !self.stand_ins.contains_key(&class) {
                let stand_in = self.one_of(class, self.members[class].iter().map(|member| member.0.clone()).collect());
                self.stand_ins.insert(class, stand_in);
            }
            self.stand_ins[&class].clone()
        };
        cards.into_iter().map(blurred).collect()
    }

    fn add_class(&mut self, members: Vec<Same>) {
        self.class_of.extend(members.iter().map(|member| (member.clone(), self.members.len())));
        self.members.push(members);
    }

    /// After this, no hidden value that was made before means anything.
    pub fn split(&mut self, Split { class, by }: Split) {
        let mut groups: Distinct<Vec<Same>> = Distinct::default();
        std::mem::take(&mut self.members[class])
            .into_iter()
            .zip(by)
            .for_each(|(member, key)| groups.entry(key).or_default().push(member));
        groups.into_values().for_each(|members| self.add_class(members));
        self.stand_ins.clear();
        self.tables.clear();
    }
}
