//! Lists that a game only adds to, such as the bids so far, or a pile of won cards.
//!
//! Such a list is a record of how the game went, so no two ways of playing it ever come to the same state. Yet the rest of the
//! game seldom needs all of that record. So once a game proves very large, a list that has grown is *collected*: a state keeps
//! less of it, and keeps more only when the program shows that it must.
//!
//! A collected list has a counter. An operation that needs more than is kept reads that counter, so the guess is ruled out just
//! as a wrong one about a number is. See `counters.rs`. What can be done without reading it is in `collecting.rs`.

use super::hidden::{Classes, Count, Hidden};
use crate::value::{List, Value};

/// A longer list is left as it is, since it would cost too much to go through it in every state.
const MOST_ITEMS: usize = 64;

/// What a state keeps of a collected list. These are tried in turn.
#[derive(Clone)]
pub enum Keeping {
    Nothing,
    /// The sum of what this function gives for each item, as a counter. It is a function such as `len`, `points` or `map rank`,
    /// which the program has been seen to use on the list.
    Score(Value),
    SortedItems,
}

/// A [`Hidden::Collected`] with its table at hand.
pub struct Collected {
    pub keeping: Keeping,
    /// Its score, if that is kept, and otherwise a counter that stays at 0.
    pub count: Count,
    /// Its items, if they are kept. With a score, these are the few that it had when it was first collected: to write a key
    /// cannot run a function, so they are scored when the list is next used.
    pub items: Value,
}

impl Keeping {
    /// The items to keep of a value, if it is a list that can be collected in this way.
    pub fn items_of(&self, value: &Value) -> Option<Value> {
        let list = value.as_list().filter(|list| list.len() <= MOST_ITEMS && !list.holds_function())?;
        // Any other hidden part is numbered by the state that it is in, so it cannot be put in a table.
        let is_lumped = |part: &Hidden| matches!(part, Hidden::Lumped(_));
        match self {
            Keeping::Nothing => Some(List::range(0, 0).into()),
            Keeping::Score(_) => {
                Hidden::all_in(std::slice::from_ref(value)).iter().all(is_lumped).then(|| list.clone().into())
            }
            Keeping::SortedItems => sorted(value),
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Keeping::Nothing => Value::None,
            Keeping::Score(scorer) => scorer.clone(),
            Keeping::SortedItems => Value::True,
        }
    }

    pub fn from_value(value: Value) -> Keeping {
        match value {
            Value::None => Keeping::Nothing,
            Value::True => Keeping::SortedItems,
            scorer => Keeping::Score(scorer),
        }
    }
}

/// A short list of known cards, numbers or texts, sorted. Only for those does an operation's rule promise that their order does
/// not matter.
pub fn sorted(value: &Value) -> Option<Value> {
    let mut items = value.as_list().filter(|list| list.len() <= MOST_ITEMS).map(|_| value.parts())?;
    items.iter().all(|item| matches!(item, Value::Int(_) | Value::Card(_) | Value::Text(_))).then(|| {
        items.sort();
        items.into()
    })
}

impl Classes {
    pub fn collected(&mut self, Collected { keeping, count, items }: Collected) -> Value {
        let kept = self.add_table(None, [keeping.to_value(), count.offset, items]);
        Hidden::Collected { counters: count.counters, style: count.style, kept }.into()
    }

    /// The inverse of [`Classes::collected`].
    pub fn split_collected(&self, list: &Value) -> Option<Collected> {
        let Hidden::Collected { counters, style, kept } = Hidden::of(list)? else { return None };
        let [keeping, offset, items] = std::array::from_fn(|index| self.table(kept).values[index].0.clone());
        Some(Collected { keeping: Keeping::from_value(keeping), count: Count { counters, style, offset }, items })
    }

    /// The items of a collected list, if they are kept.
    pub fn sorted_items(&self, list: &Value) -> Option<Value> {
        self.split_collected(list).filter(|list| matches!(list.keeping, Keeping::SortedItems)).map(|list| list.items)
    }
}
