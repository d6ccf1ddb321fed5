//! Checking that some cards are different cards of the 52.

use super::Context;
use crate::core::cards::Card;
use crate::core::poker::{Hand, Misdeal};
use crate::error::{Code, Error, Result};
use crate::value::Value;

pub fn hand_of(cx: &Context<'_>, argument: usize, cards: &[Card]) -> Result<Hand> {
    Hand::new(cards).map_err(|misdeal| misdealt(cx, argument, cards, misdeal))
}

#[cold]
pub fn misdealt(cx: &Context<'_>, argument: usize, cards: &[Card], misdeal: Misdeal) -> Error {
    let name = cx.operation.name;
    let (message, help) = match misdeal {
        Misdeal::Joker => {
            (format!("`{name}` has no wild cards, but got a joker"), "take the jokers out first, with `reject Joker`")
        }
        Misdeal::Repeated(card) => (
            format!("`{name}` needs different cards, but got {card} twice"),
            "take the known cards out of the pack before you deal the rest, as in `pack | without hand | draw 5`",
        ),
    };
    Code::BadValue.error(message).blame(argument, Value::from(cards.to_vec()).brief()).help(help)
}
