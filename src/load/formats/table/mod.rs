//! Tables with a header: CSV, TSV and the sheets of workbooks.

mod header;
mod keys;
mod ranks;
mod records;
mod row;
mod rows;

use self::header::{Header, is_skipped};
use self::records::{records, separators};
use self::row::Row;
pub use self::rows::read as read_rows;
use crate::error::Result;
use crate::load::builder::DeckBuilder;
use crate::load::input::Input;
use crate::load::sections::Heading;
use crate::load::text::is_rule;
use crate::value::Value;

/// A single column is read like any other list.
pub fn recognises(input: Input<'_>) -> bool {
    Header::find(input).is_some_and(|header| header.titles.is_wide())
}

/// The items of a single column, which may have a header.
pub fn below_header(input: Input<'_>) -> Result<Input<'_>> {
    Header::find(input).map_or(Ok(input.with_body(separators(input).1)), |header| header.accept(input))
}

pub fn read(input: Input<'_>) -> Result<Value> {
    let header = Header::find(input).expect("a table is recognised by its header");
    let keys = keys::beside_name(&header);
    let mut builder = DeckBuilder::new(input);
    keys::add_titled(&keys, &header.titles, &mut builder.details);
    for record in records(header.accept(input)?.body, header.separator) {
        input.budget.poll()?;
        let row = Row { input, header: &header, record: &record };
        row.check_quotes()?;
        if let Some((heading, title)) = row.heading() {
            builder.section.enter(heading, title);
            if heading == Heading::Type {
                input.note(record.text, "read {lines} with no count as a heading: {few}");
            }
        } else if is_rule(record.text) {
            input.skip(record.text);
        } else if record.width() > 0 && !is_skipped(record.text) && !row.repeats_header() {
            row.add_to(&mut builder, &keys)?;
        }
    }
    builder.finish()
}
