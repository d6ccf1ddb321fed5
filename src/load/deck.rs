//! What a reader gives.

use dashu_ratio::RBig;

use super::details::Details;
use crate::core::cards::Card;

#[derive(Debug, PartialEq)]
pub enum Deck {
    Integers(Vec<i64>),
    /// At least one of these is a fraction, or too large for an `i64`.
    Numbers(Vec<RBig>),
    Cards(Vec<Card>),
    /// Each name and its copies, in file order. A name may come more than once, but never with no copies.
    Names(Vec<(String, usize)>),
    Json(Data),
}

#[derive(Debug, PartialEq)]
pub enum Data {
    None,
    Truth(bool),
    Number(RBig),
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

#[derive(Debug)]
pub struct Loaded {
    pub deck: Deck,
    pub details: Details,
    /// What was left out or guessed, which the user must be told.
    pub notes: Vec<String>,
    /// Doubts about what was kept just as it was written.
    pub cautions: Vec<String>,
}

impl From<Deck> for Loaded {
    fn from(deck: Deck) -> Loaded {
        Loaded { deck, details: Details::default(), notes: Vec::new(), cautions: Vec::new() }
    }
}
