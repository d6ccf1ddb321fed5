//! Bytes to decks.
//!
//! [`decode`] makes text of the bytes, and [`read`] hands it to the first of the `formats` that recognises it. No
//! reader guesses in silence. What can be read two ways is an error that says how to settle it, and whatever is left
//! out earns a note. The other modules here are what the formats share.

mod builder;
mod deck;
mod deck_line;
mod details;
mod encoding;
mod formats;
mod input;
mod left_out;
mod list;
mod mentions;
mod number;
mod playing_cards;
mod sections;
#[cfg(test)]
mod tests;
mod text;
mod xml;

pub use self::deck::{Data, Deck, Loaded};
pub use self::details::{Cell, Table};
pub use self::encoding::decode;
use self::input::Input;
pub use self::number::{is_number, number};
use crate::error::{Code, Result};
use crate::limits::Budget;

/// Reads a deck. The name appears in messages, and its extension is a hint to the format.
pub fn read(name: &str, text: &str, budget: &Budget) -> Result<Loaded> {
    // A text from a script has not been through `decode`.
    let text = encoding::with_line_feeds(text.into());
    formats::read(Input { name, text: &text, body: &text, budget, keeps_details: false })
}

/// Reads a deck from a text that [`decode`] gave, and what the text says of each card besides its name.
pub fn read_table(name: &str, text: &str, budget: &Budget) -> Result<(Loaded, Table)> {
    let input = Input { name, text, body: text, budget, keeps_details: true };
    let mut loaded = formats::read(input)?;
    if matches!(loaded.deck, Deck::Json(_)) {
        let error = Code::Data.error(format!("{name} is JSON, not a table or a deck list"));
        return Err(error.help("use `load`, which keeps all that is in a JSON file"));
    }
    let table = std::mem::take(&mut loaded.details).into_table(input, &mut loaded.cautions)?;
    Ok((loaded, table))
}
