//! The formats, in the order that they are tried. To add one, give it a file here and a line in a list below.

mod bridge_hands;
mod cards;
mod cockatrice;
mod flesh_and_blood;
mod forge;
mod hearthstone;
mod json;
mod magic_online;
mod numbered;
mod numbers;
mod pbn;
mod pokemon;
mod printed;
mod rank_and_suit;
mod stackview;
mod survey;
mod table;
mod unreadable;
mod xmage;
mod ydk;

use super::deck::{Deck, Loaded};
use super::input::Input;
use super::list::{self, Line};
use crate::error::Result;

pub struct Format {
    /// Whether the text is of this kind, even if it is damaged. The reader then says what is wrong with it.
    pub recognises: fn(Input<'_>) -> bool,
    pub read: fn(Input<'_>) -> Result<Loaded>,
}

/// The formats that apps write, which have marks of their own.
const EXPORTED: &[Format] = &[
    cockatrice::FORMAT,
    magic_online::FORMAT,
    hearthstone::FORMAT,
    unreadable::FORMAT,
    pbn::FORMAT,
    forge::FORMAT,
    printed::FORMAT,
    json::FORMAT,
    ydk::FORMAT,
    stackview::FORMAT,
    table::FORMAT,
    pokemon::FORMAT,
    flesh_and_blood::FORMAT,
    xmage::FORMAT,
];

/// The formats that people type, perhaps as the one column of a spreadsheet. What is none of these is a list of names.
const TYPED: &[Format] =
    &[numbered::FORMAT, bridge_hands::FORMAT, rank_and_suit::FORMAT, numbers::FORMAT, cards::FORMAT];

pub fn read(input: Input<'_>) -> Result<Loaded> {
    let mut loaded = match EXPORTED.iter().find(|format| (format.recognises)(input)) {
        Some(format) => (format.read)(input)?,
        None => read_typed(input)?,
    };
    if matches!(&loaded.deck, Deck::Names(names) if names.is_empty()) {
        loaded.notes.push(format!("{} gives a deck with no cards", input.name));
    }
    Ok(loaded)
}

fn read_typed(input: Input<'_>) -> Result<Loaded> {
    let start = table::find_start(input);
    let note = start.check(input)?;
    let input = input.with_body(start.body);
    let mut loaded = match TYPED.iter().find(|format| (format.recognises)(input)) {
        Some(format) => (format.read)(input)?,
        None => list::read(input, Line::parse)?,
    };
    loaded.notes.splice(..0, note);
    Ok(loaded)
}
