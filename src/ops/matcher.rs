//! A *match*: a test function, or a value that stands for the items like it.

use std::ops::Range;
use std::rc::Rc;

use super::card_table::CardTable;
use super::context::{Callback, Context};
use crate::core::cards::{COLORS, Card, Suit};
use crate::error::{Code, Error, Result};
use crate::flow::Flow;
use crate::value::{Items, Kind, List, Value};

pub enum Matcher {
    Test(Callback<1>),
    CardTest(Callback<1>, Rc<CardTable>),
    Like(Like),
}

/// What a value matches.
pub enum Like {
    /// A face-down card matches itself whichever way it faces.
    Face(Card),
    /// A suit or colour matches its cards, as well as its own name.
    Suits([bool; 4], Value),
    Equal(Value),
}

impl Like {
    pub fn new(value: Value) -> Like {
        match &value {
            Value::Card(word) if !word.card().is_face_up() => Like::Face(word.card()),
            Value::Text(name) if COLORS.contains(&name.as_str()) || Suit::named(name).is_some() => {
                Like::Suits(Suit::ALL.map(|suit| **name == suit.name() || **name == suit.color()), value)
            }
            _ => Like::Equal(value),
        }
    }

    pub fn matches(&self, item: &Value) -> bool {
        match (self, item) {
            (Like::Face(face), Value::Card(word)) => word.card().facing(false) == *face,
            (Like::Face(_), _) => false,
            (Like::Suits(suits, _), Value::Card(word)) => word.card().suit().is_some_and(|suit| suits[suit as usize]),
            (Like::Suits(_, value) | Like::Equal(value), _) => value == item,
        }
    }

    /// Whether it could match something of this kind.
    pub fn fits(&self, kind: Kind) -> bool {
        match self {
            Like::Face(_) => kind == Kind::Card,
            Like::Suits(..) => matches!(kind, Kind::Card | Kind::Text),
            Like::Equal(value) => value.kind() == kind || value.kind() == Kind::None,
        }
    }
}

impl Matcher {
    /// Reads the first argument as a match for these items. A value that none of them could be like is refused,
    /// because "not found" would be a wrong answer to what was meant.
    pub fn new(cx: &mut Context<'_>, wanted: Value, items: &List) -> Result<Matcher> {
        if let Value::Function(function) = wanted {
            let test = Callback::new(cx, function, 0)?;
            return Ok(match if let Items::Cards(_) = items.items() { test.card_table(cx) } else { None } {
                Some(table) => Matcher::CardTest(test, table),
                None => Matcher::Test(test),
            });
        }
        super::arguments::comparable(cx, 0, &wanted)?;
        let like = Like::new(wanted.clone());
        let kinds = || items.kinds().filter(|&kind| kind != Kind::None);
        match kinds().next() {
            Some(kind) if !kinds().any(|kind| like.fits(kind)) => Err(never_matches(cx, &wanted, kind)),
            _ => Ok(Matcher::Like(like)),
        }
    }

    #[inline(always)]
    pub fn matches(&mut self, cx: &mut Context<'_>, item: Value) -> Flow<bool> {
        match self {
            Matcher::Test(test) => test.test(cx, item),
            Matcher::CardTest(test, table) => test.test_by_table(cx, table, item),
            Matcher::Like(like) => Ok(cx.budget.poll().map(|()| like.matches(&item))?),
        }
    }

    /// The indexes that could match. A range may be too long to walk, but a value can only be at one place in it.
    pub fn candidates(&self, list: &List) -> Range<usize> {
        match (self, list.items()) {
            (Matcher::Like(Like::Equal(Value::Int(int))), Items::Range { start, len }) => {
                let index = usize::try_from(i128::from(*int) - i128::from(start)).ok().filter(|&index| index < len);
                index.map_or(0..0, |index| index..index + 1)
            }
            (Matcher::Like(_), Items::Range { .. }) => 0..0,
            _ => 0..list.len(),
        }
    }

    /// The index of the first item for which the match is as `wanted`.
    pub fn first(&mut self, cx: &mut Context<'_>, list: &List, wanted: bool) -> Flow<Option<usize>> {
        for index in if wanted { self.candidates(list) } else { 0..list.len() } {
            if self.matches(cx, list.at(index))? == wanted {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

#[cold]
pub fn never_matches(cx: &Context<'_>, wanted: &Value, kind: Kind) -> Error {
    let name = cx.operation.name;
    let described = wanted.described();
    let error = Code::Slip.error(format!("`{name}` cannot match {described} with {}", kind.noun()));
    super::operators::help_with_kinds(error.blame(0, wanted.brief()), wanted, kind)
}
