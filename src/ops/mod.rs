//! The table of operations, one file for each group.
//!
//! An operation is declared once, with its names, parameters, summary, examples and body. Help, completion, hints,
//! suggestions, the reference page and the example tests all read this table.

mod arguments;
mod bomb;
mod cards;
mod choices;
mod context;
mod enchantments;
mod lists;
mod loops;
mod maps;
mod matcher;
mod moves;
mod numbers;
pub mod operators;
mod outside;
mod searches;
mod spellbound;
mod study;
#[cfg(test)]
mod tests;
mod texts;

pub use context::{Context, Prepared, Runtime};

use self::arguments::typed;
use crate::error::Result;
use crate::value::{Entry, Function, List, OperationId, Value};

pub struct Group {
    pub title: &'static str,
    /// What holds for all of the group's operations.
    pub about: &'static str,
    pub operations: &'static [Operation],
}

pub static GROUPS: [&Group; 14] = [
    &cards::GROUP,
    &moves::GROUP,
    &study::GROUP,
    &choices::GROUP,
    &lists::GROUP,
    &searches::GROUP,
    &loops::GROUP,
    &maps::GROUP,
    &texts::GROUP,
    &numbers::GROUP,
    &outside::GROUP,
    &enchantments::GROUP,
    &spellbound::GROUP,
    &bomb::GROUP,
];

#[derive(Clone, Copy)]
pub struct Body {
    /// It may take the arguments out of the slice, which has as many as the operation has parameters.
    pub apply: fn(&mut Context<'_>, &mut [Value]) -> Result<Value>,
    /// For an operation of one parameter, the same code in a loop, so that `map rank` makes no call for each card.
    pub map: fn(&mut Context<'_>, &List) -> Result<List>,
}

pub struct Operation {
    pub name: &'static str,
    pub other_names: &'static [&'static str],
    /// The last is the one that a pipe supplies.
    pub parameters: &'static [&'static str],
    pub summary: &'static str,
    /// Programs, each with what it prints.
    pub examples: &'static [(&'static str, &'static str)],
    pub body: Body,
    /// For a name that stands for a fixed value, that value.
    pub constant: Option<fn() -> Value>,
    pub word_slots: WordSlots,
    /// Whether it makes a choice.
    pub chooses: bool,
    /// Whether it is used for what it does, so that its value may go unused and is not printed again.
    pub quiet: bool,
    /// An operation that scripts cannot name is found by this instead.
    pub hidden_as: Option<Hidden>,
}

/// Where a lower-case word that the script has not defined is a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordSlots {
    None,
    /// The arguments from this one on.
    From(usize),
    /// The items of a list written as the argument.
    ListItems,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hidden {
    /// What `make_shuffle` gives.
    Shuffler,
    /// A `shuffle` that leaves the work to the next stage.
    DeferredShuffle,
    /// Such a next stage: the operation of the same name, on a deck that is yet to be shuffled.
    AfterShuffle,
}

impl Operation {
    const fn new(name: &'static str, parameters: &'static [&'static str], body: Body) -> Operation {
        Operation {
            name,
            other_names: &[],
            parameters,
            summary: "",
            examples: &[],
            body,
            constant: None,
            word_slots: WordSlots::None,
            chooses: false,
            quiet: false,
            hidden_as: None,
        }
    }

    const fn constant(name: &'static str, value: fn() -> Value) -> Operation {
        let body = typed!(|cx: &mut Context<'_>| Ok(cx.operation.constant.map(|value| value())));
        Operation { constant: Some(value), ..Operation::new(name, &[], body) }
    }

    const fn also(self, other_names: &'static [&'static str]) -> Operation {
        Operation { other_names, ..self }
    }

    const fn summary(self, summary: &'static str) -> Operation {
        Operation { summary, ..self }
    }

    const fn examples(self, examples: &'static [(&'static str, &'static str)]) -> Operation {
        Operation { examples, ..self }
    }

    const fn words(self, word_slots: WordSlots) -> Operation {
        Operation { word_slots, ..self }
    }

    const fn chooses(self) -> Operation {
        Operation { chooses: true, ..self }
    }

    const fn quiet(self) -> Operation {
        Operation { quiet: true, ..self }
    }

    const fn hidden(self, role: Hidden) -> Operation {
        Operation { hidden_as: Some(role), ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.other_names.iter().copied())
    }

    /// The name and its parameters, as a call is written: `take n deck`.
    pub fn usage(&self) -> String {
        [&[self.name], self.parameters].concat().join(" ")
    }
}

impl Group {
    pub fn visible(&self) -> impl Iterator<Item = &'static Operation> + use<> {
        self.operations.iter().filter(|operation| operation.hidden_as.is_none())
    }
}

impl OperationId {
    #[inline]
    pub fn operation(self) -> &'static Operation {
        &GROUPS[usize::from(self.group)].operations[usize::from(self.index)]
    }

    /// The operation as a function, with its first arguments given already.
    pub fn as_function(self, given: Vec<Value>) -> Value {
        let operation = self.operation();
        Function::new(Entry::Native(self), operation.parameters.len() - given.len(), given, operation.chooses).into()
    }
}

/// Every operation that a script can name.
pub fn all() -> impl Iterator<Item = &'static Operation> {
    GROUPS.iter().flat_map(|group| group.visible())
}

pub fn named(name: &str) -> Option<OperationId> {
    find(|operation| operation.hidden_as.is_none() && (operation.name == name || operation.other_names.contains(&name)))
}

pub fn hidden(role: Hidden, name: &str) -> Option<OperationId> {
    find(|operation| operation.hidden_as == Some(role) && operation.name == name)
}

fn find(wanted: impl Fn(&Operation) -> bool) -> Option<OperationId> {
    (0..).zip(GROUPS).find_map(|(group, Group { operations, .. })| {
        operations.iter().position(&wanted).map(|index| OperationId { group, index: index as u16 })
    })
}
