//! CSV and TSV files with a header.

mod header;
mod keys;
mod ranks;
mod row;

use csv::StringRecord;

pub use self::header::find as find_start;
use self::header::{Header, is_skipped, reader};
use self::row::Row;
use super::Format;
use crate::error::{Code, Result};
use crate::load::builder::DeckBuilder;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::sections::{Heading, Section};
use crate::load::text::{is_rule, short};

pub const FORMAT: Format = Format { recognises: |input| header::find(input).header().is_some(), read };

fn read(input: Input<'_>) -> Result<Loaded> {
    let start = header::find(input);
    let note = start.check(input)?;
    let mut builder = DeckBuilder::new(input);
    if let Some(header) = start.header() {
        read_rows(input.with_body(start.body), header, &mut builder)?;
    }
    builder.notes.splice(..0, note);
    builder.finish()
}

fn read_rows<'a>(input: Input<'a>, header: &Header<'_>, builder: &mut DeckBuilder<'a>) -> Result<()> {
    let body = input.body;
    let keys = if input.keeps_details { keys::of(header) } else { Vec::new() };
    for (key, _) in keys.iter().filter(|(_, column)| !header.titles[*column].is_empty()) {
        builder.details.add_key(key);
    }
    let mut section = Section::default();
    let mut records = reader(body, header.separator);
    let mut cells = StringRecord::new();
    let mut start: usize = 0;
    while records.read_record(&mut cells).map_err(|error| Code::Data.error(error.to_string()))? {
        input.budget.poll()?;
        let end = records.position().byte() as usize;
        let row = Row {
            input,
            header,
            keys: &keys,
            cells: &cells,
            text: body.get(start..end).unwrap_or(body).trim_matches('\n'),
        };
        start = end;
        row.check_quotes()?;
        let filled = row.cells().filter(|cell| !cell.is_empty()).take(2).count();
        if let Some(heading) = row.heading().filter(|_| filled == 1) {
            section.enter(heading);
            if heading == Heading::Type && builder.notes.is_empty() {
                let note = format!("`{}` has no count, so it and rows like it were read as headings", short(row.text));
                builder.notes.push(input.about(row.text, note));
            }
        } else if is_rule(row.text) {
            builder.skip(row.text);
        } else if filled > 0 && !is_skipped(row.text) && !row.repeats_header() {
            row.add_to(builder, section.aside)?;
            section.has_cards = true;
        }
    }
    Ok(())
}
