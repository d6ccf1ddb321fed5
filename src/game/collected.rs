//! Lists that a game only adds to, such as the bids so far, or a pile of won prizes.
//!
//! Such a list is a record of how the game went, so no two ways of playing it ever come to the same state. Yet the rest of the
//! game seldom needs all of that record. So once a game proves very large, a list that has grown is tried as its total alone,
//! and if that is too little, as its items in no order. It is then *collected*.
//!
//! A collected list has a counter, which is its total if that is what is kept. An operation that needs more than is kept reads
//! that counter, so the guess is ruled out just as a wrong one about a number is. See `counters.rs`.

use super::hidden::{Classes, Count, Hidden};
use crate::ops::operators;
use crate::ops::rule::{Rule, Search};
use crate::value::number::Arithmetic;
use crate::value::{Kind, Value};

/// A longer list is left as it is, since it would cost too much to go through it in every state.
const MOST_ITEMS: usize = 64;

/// What a state keeps of a collected list.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    Total,
    SortedItems,
}

impl Kept {
    /// The ways to keep a list, starting with the one that makes the fewest states.
    pub const ALL: [Kept; 2] = [Kept::Total, Kept::SortedItems];

    /// What is kept of a value, if it is a short list whose items are known. Only for cards, numbers and texts does a [`Rule`]
    /// promise that their order does not matter, so no others are sorted.
    pub fn of(self, value: &Value) -> Option<Value> {
        let mut items = value.as_list().filter(|list| list.len() <= MOST_ITEMS).map(|_| value.parts())?;
        match self {
            Kept::Total => items.iter().try_fold(Value::Int(0), |total, item| {
                matches!(item, Value::Int(_)).then(|| operators::arithmetic(Arithmetic::Add, &total, item).ok())?
            }),
            Kept::SortedItems => {
                items.iter().all(|item| matches!(item, Value::Int(_) | Value::Card(_) | Value::Text(_))).then(|| {
                    items.sort();
                    items.into()
                })
            }
        }
    }
}

impl Classes {
    /// A collected list. The count is its total, unless the offset is a list: then that has its items, sorted.
    pub fn collected(&mut self, Count { counters, style, offset }: Count) -> Value {
        Hidden::Collected { counters, style, kept: self.add_table(None, [offset]) }.into()
    }

    /// The inverse of [`Classes::collected`].
    pub fn split_collected(&self, list: &Value) -> Option<(Kept, Count)> {
        let Hidden::Collected { counters, style, kept } = Hidden::of(list)? else { return None };
        let offset = self.table(kept).values[0].0.clone();
        let kept = if offset.kind() == Kind::List { Kept::SortedItems } else { Kept::Total };
        Some((kept, Count { counters, style, offset }))
    }

    /// The items of a collected list, if they are kept.
    pub fn sorted_items(&self, list: &Value) -> Option<Value> {
        self.split_collected(list).filter(|(kept, _)| *kept == Kept::SortedItems).map(|(_, count)| count.offset)
    }

    /// Puts its sorted items in place of a collected list, if the operation would give the same for any order of them.
    pub fn sort_if_order_is_unread(&self, rule: Rule, arguments: &mut [Value]) {
        let ignores_order = rule.ignores_order(arguments.len())
            || matches!(rule, Rule::Length | Rule::Search(Search::Any | Search::All));
        // A test could tell the order, by failing at one item and not at another.
        let has_test = arguments.iter().any(|argument| argument.footprint().holds_function());
        let list = match arguments {
            [unwanted, _] if rule == Rule::Without => unwanted,
            [.., list] if ignores_order && !has_test => list,
            _ => return,
        };
        // `without` takes the first match for each item in turn, so their order matters if two can match one card.
        let matches_only_its_like = |item: &Value| {
            matches!(item, Value::Int(_)) || matches!(item, Value::Card(word) if !word.card().is_face_up())
        };
        if let Some(items) = self.sorted_items(list)
            && (rule != Rule::Without || items.parts().iter().all(matches_only_its_like))
        {
            *list = items;
        }
    }
}
