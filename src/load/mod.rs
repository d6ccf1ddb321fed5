//! Bytes to decks.
//!
//! [`decode`] makes text of the bytes, and [`read`] picks a reader for it: JSON, a table, loose numbers or playing
//! cards, or a deck list. No reader guesses in silence. What can be read two ways is an error that says how to settle
//! it, and whatever is left out earns a note.

mod ambiguity;
mod builder;
mod deck_list;
mod encoding;
mod header;
mod input;
mod items;
mod json;
mod line;
mod number;
mod sections;
mod table;
#[cfg(test)]
mod tests;

use dashu_ratio::RBig;

pub use self::encoding::decode;
use self::input::{Input, trim};
use self::items::Kind;
pub use self::json::Data;
pub use self::number::number;
use crate::core::cards::Card;
use crate::error::Result;
use crate::limits::Budget;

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

#[derive(Debug)]
pub struct Loaded {
    pub deck: Deck,
    pub notes: Vec<String>,
}

impl From<Deck> for Loaded {
    fn from(deck: Deck) -> Loaded {
        Loaded { deck, notes: Vec::new() }
    }
}

/// Reads a deck. The name appears in messages, and its extension is a hint to the format.
pub fn read(name: &str, text: &str, budget: &Budget) -> Result<Loaded> {
    // A text from a script has not been through `decode`.
    let text = encoding::with_line_feeds(text.into());
    let input = Input { name, text: &text, budget };
    let body = trim(&text);
    let first_line = body.lines().next().unwrap_or(body);
    if ["<?xml", "<!DOCTYPE", "<!doctype", "<html", "{\\rtf", "%PDF"].iter().any(|start| body.starts_with(start)) {
        let help = "save or export the deck as plain text, CSV or JSON";
        return Err(input.error(first_line, "this is the start of a formatted document, not of a deck", help));
    }
    if input.has_extension("json") {
        return json::read(input, body).map(Loaded::from);
    }
    if !body.starts_with(['[', '{']) || sections::is_bracketed_heading(first_line) {
        return read_rows(input);
    }
    json::read(input, body).map(Loaded::from).or_else(|error| {
        // A printed deck, such as `[AS, KH]`, is not JSON, but it should read back.
        let inside = body.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match inside.filter(|inside| !inside.contains(['"', '[', '{'])).map(|inside| (inside, items::survey(inside))) {
            Some((inside, Kind::Numbers)) => items::numbers(input, inside),
            Some((inside, Kind::Cards)) => items::cards(input, inside).map(Loaded::from),
            _ => Err(error),
        }
    })
}

/// Reads every format but JSON.
fn read_rows(input: Input<'_>) -> Result<Loaded> {
    let start = header::find(input)?;
    let mut loaded = match &start.header {
        Some(header) => table::read(input, header, start.body)?,
        None => match items::survey(start.body) {
            Kind::Numbers => items::numbers(input, start.body)?,
            Kind::Cards => items::cards(input, start.body)?.into(),
            Kind::Names => deck_list::read(input, start.body)?,
        },
    };
    loaded.notes.splice(..0, start.note);
    if matches!(&loaded.deck, Deck::Names(names) if names.is_empty()) {
        loaded.notes.push(format!("{} gives a deck with no cards", input.name));
    }
    Ok(loaded)
}
