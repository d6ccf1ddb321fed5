//! Values: what scripts compute with.
//!
//! A value never changes while anything else can see it, but one with a single owner is reused in place. Owners are
//! counted with `Rc`, so no value is shared between threads: a worker gets a [`Portable`] copy.

mod builder;
mod entries;
mod footprint;
mod function;
mod list;
mod map;
pub mod number;
mod order;
mod portable;
pub mod print;
mod prize;
mod splice;

use std::rc::Rc;

use dashu_ratio::RBig;

pub use self::builder::ListBuilder;
pub use self::entries::Entries;
use self::footprint::Footprint;
pub use self::function::{Callable, Function, FunctionId, OperationId};
pub(crate) use self::list::rearrange;
pub use self::list::{Items, List, Packable, Unpacked};
pub use self::map::{Map, RunningTotals, Weights};
pub use self::order::{Distinct, Same};
pub use self::portable::Portable;
pub use self::prize::Prize;
use crate::core::cards::Card;
use crate::error::Result;
use crate::limits::Budget;

/// Two words: a tag and a payload. Every payload is one whole word, which lets a value travel in two registers.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    None,
    False,
    True,
    Int(i64),
    Card(CardWord),
    /// A fraction, or a whole number that does not fit `Int`.
    Big(Rc<RBig>),
    Text(Text),
    List(List),
    Map(Map),
    Function(Rc<Function>),
    /// A card or a count that an engine has not looked at. It lets only moves see one, and no script ever does.
    Hidden(u64),
}

pub type Text = Rc<String>;

const _: () = assert!(size_of::<Value>() <= 16 && size_of::<Result<Value>>() <= 16);

/// A card, widened to a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CardWord(u64);

impl CardWord {
    pub fn card(self) -> Card {
        Card::from_byte(self.0 as u8)
    }
}

/// The kinds of value, in the order that `sort` gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    None,
    Truth,
    Number,
    Card,
    Text,
    List,
    Map,
    Function,
}

impl Kind {
    /// The kind as a message names it.
    pub fn noun(self) -> &'static str {
        match self {
            Kind::None => "none",
            Kind::Truth => "a truth",
            Kind::Number => "a number",
            Kind::Card => "a card",
            Kind::Text => "a text",
            Kind::List => "a list",
            Kind::Map => "a map",
            Kind::Function => "a function",
        }
    }
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Value::None => Kind::None,
            Value::False | Value::True => Kind::Truth,
            Value::Int(_) | Value::Big(_) => Kind::Number,
            Value::Card(_) => Kind::Card,
            Value::Text(_) => Kind::Text,
            Value::List(_) => Kind::List,
            Value::Map(_) => Kind::Map,
            Value::Function(_) => Kind::Function,
            Value::Hidden(_) => Kind::None,
        }
    }

    /// The checkpoint for a value that has just been made.
    #[inline(always)]
    pub fn admitted(self, budget: &Budget) -> Result<Value> {
        if !self.is_immediate() {
            let footprint = self.footprint();
            budget.admit(footprint.depth(), footprint.bytes)?;
        }
        Ok(self)
    }

    /// Whether the value lies wholly in its two words.
    fn is_immediate(&self) -> bool {
        matches!(self, Value::None | Value::False | Value::True | Value::Int(_) | Value::Card(_) | Value::Hidden(_))
    }

    /// Drops the value. Unlike `drop`, this handles the commonest kinds in line, which matters in the evaluator's loops.
    #[inline(always)]
    pub fn discard(self) {
        if self.is_immediate() {
            std::mem::forget(self);
        } else if let Value::List(list) = self {
            drop(list);
        }
    }

    /// Lets go of whatever the value owns, in a slot that will not be read again.
    #[inline(always)]
    pub fn release(&mut self) {
        if !self.is_immediate() {
            std::mem::take(self).discard();
        }
    }

    /// Assigns, and [discards](Value::discard) the old value.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        std::mem::replace(self, value).discard();
    }

    pub fn as_truth(&self) -> Option<bool> {
        match self {
            Value::True => Some(true),
            Value::False => Some(false),
            _ => None,
        }
    }

    /// The value as a message names it: "the number 3".
    pub fn described(&self) -> String {
        match self.kind() {
            Kind::None | Kind::Truth => self.brief(),
            Kind::Function => Kind::Function.noun().to_owned(),
            kind => format!("the {} {}", kind.noun().trim_start_matches("a "), self.brief()),
        }
    }

    /// What tells a list or a map from every other that is alive, equal or not.
    pub fn address(&self) -> Option<usize> {
        match self {
            Value::List(list) => Some(list.address()),
            Value::Map(map) => Some(std::ptr::from_ref(map.entries()).addr()),
            _ => None,
        }
    }

    /// The values directly inside: a list's items, a map's values, or what a function captured.
    pub fn parts(&self) -> Vec<Value> {
        match self {
            Value::List(list) => list.iter().collect(),
            Value::Map(map) => map.entries().values().cloned().collect(),
            Value::Function(function) => function.captured.clone(),
            _ => Vec::new(),
        }
    }

    /// This value with other parts, if there are as many.
    pub fn with_parts(&self, parts: Vec<Value>) -> Option<Value> {
        Some(match self {
            Value::List(list) if list.len() == parts.len() => parts.into(),
            Value::Map(map) if map.entries().len() == parts.len() => {
                map.entries().keys().cloned().zip(parts).collect::<Map>().into()
            }
            Value::Function(old) if old.captured.len() == parts.len() => {
                Function::new(old.callable, old.arity, parts, old.may_choose()).into()
            }
            _ => return None,
        })
    }

    /// What `for` goes through: the items of a list, or a map's entries as pairs.
    pub fn items_or_entries(&self) -> Option<List> {
        let Value::Map(map) = self else { return self.as_list().cloned() };
        let pair = |(key, value): (&Value, &Value)| Value::from(vec![key.clone(), value.clone()]);
        Some(Vec::from_iter(map.entries().iter().map(pair)).into())
    }

    pub fn as_list(&self) -> Option<&List> {
        if let Value::List(list) = self { Some(list) } else { None }
    }

    /// The number, if it is whole, not negative, and small enough to count items. Two counts can be added without overflow.
    pub fn as_count(&self) -> Option<usize> {
        if let Value::Int(int) = self { isize::try_from(*int).ok()?.try_into().ok() } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }
}

/// Declares how a Rust type becomes a value.
macro_rules! values_from {
    ($($name:ident: $type:ty => $value:expr,)*) => {$(
        impl From<$type> for Value {
            fn from($name: $type) -> Value {
                $value
            }
        }
    )*};
}

values_from! {
    truth: bool => if truth { Value::True } else { Value::False },
    number: i64 => Value::Int(number),
    number: u8 => Value::Int(number.into()),
    count: u64 => i64::try_from(count).map_or_else(|_| Value::Big(Rc::new(count.into())), Value::Int),
    count: usize => (count as u64).into(),
    card: Card => Value::Card(CardWord(card.to_byte().into())),
    text: String => Value::Text(Rc::new(text)),
    text: &str => text.to_owned().into(),
    text: Text => Value::Text(text),
    list: List => Value::List(list),
    map: Map => Value::Map(map),
    function: Function => Value::Function(Rc::new(function)),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(found: Option<T>) -> Value {
        found.map_or(Value::None, Into::into)
    }
}

impl<T: Packable> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        List::from(items).into()
    }
}
