//! Measures a workbook before it is opened, since a small one can unpack to more than any machine holds.

use std::fmt::Display;
use std::io::{Cursor, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::error::{Code, Error, Result};
use crate::limits::{Budget, MAX_FILE_BYTES, too_large_a_file};
use crate::wording::one_line;

/// About what calamine keeps for each cell of an `.ods`, even an empty one among others.
const CELL_BYTES: f64 = 64.0;

/// What is left of the size that a workbook may unpack to.
pub struct Room<'a> {
    left: usize,
    budget: &'a Budget,
}

impl Room<'_> {
    pub fn new(budget: &Budget) -> Room<'_> {
        Room { left: MAX_FILE_BYTES, budget }
    }

    pub fn take(&mut self, bytes: usize) -> Result<()> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| {
            too_large_a_file("what it unpacks to").help("copy just the cards to a new workbook, or save them as CSV")
        })?;
        self.budget.reserve(bytes, 1).and_then(|()| self.budget.poll())
    }
}

/// Unpacks each part once, within the limit, and gives whether the workbook is an `.ods`.
pub fn inspect(bytes: &[u8], budget: &Budget) -> Result<bool> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = Room::new(budget);
    let (mut is_ods, mut content) = (false, Vec::new());
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let (stated, mut unpacked) = (part.size(), Vec::new());
        room.take(usize::try_from(stated).unwrap_or(usize::MAX))?;
        if part.by_ref().take(stated + 1).read_to_end(&mut unpacked).map_err(damaged)? as u64 != stated {
            return Err(damaged("a part is not the size that it states"));
        }
        let has = |word: &str| String::from_utf8_lossy(&unpacked).contains(word);
        match part.name_raw() {
            b"mimetype" => is_ods = has("spreadsheet"),
            b"META-INF/manifest.xml" if has("encryption-data") => return Err(has_password()),
            b"content.xml" => content = unpacked,
            _ => {}
        }
    }
    Room::new(budget).take(size_with_repeats(&content).map_err(damaged)? as usize)?;
    Ok(is_ods)
}

/// An `.ods` says how often a row, a cell or a space repeats, and calamine makes every copy as it opens the file.
fn size_with_repeats(content: &[u8]) -> quick_xml::Result<f64> {
    let mut reader = Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut row, mut column, mut row_repeats) = (0.0, 0.0, 1.0);
    let (mut height, mut width, mut bytes) = (0.0, 0.0, 0.0);
    loop {
        let tag = match reader.read_event()? {
            Event::Start(tag) => tag,
            Event::Eof => return Ok(height * width * CELL_BYTES + bytes),
            _ => continue,
        };
        match tag.name().0 {
            // The empty rows at the end of a sheet cost nothing.
            "table:table" => row = height,
            "table:table-row" => {
                row_repeats = repeats(&tag, "table:number-rows-repeated")?;
                (row, column) = (row + row_repeats, 0.0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let copies = repeats(&tag, "table:number-columns-repeated")?;
                column += copies;
                if ["office:", "calcext:", "formula"].iter().any(|value| tag.contains(value)) {
                    (height, width) = (row, column.max(width));
                    bytes += row_repeats * copies * (tag.len() as f64 + size_of_text(&mut reader, &tag)?);
                }
            }
            _ => {}
        }
    }
}

fn size_of_text(reader: &mut Reader<&[u8]>, cell: &BytesStart<'_>) -> quick_xml::Result<f64> {
    let inside = reader.read_text(cell.name())?;
    let mut parts = Reader::from_str(&inside);
    let mut size = inside.len() as f64;
    loop {
        match parts.read_event()? {
            Event::Start(tag) | Event::Empty(tag) => size += repeats(&tag, "text:c")?,
            Event::Eof => return Ok(size),
            _ => {}
        }
    }
}

fn repeats(tag: &BytesStart<'_>, key: &str) -> quick_xml::Result<f64> {
    Ok(tag.try_get_attribute(key)?.map_or(1.0, |count| count.value.parse().unwrap_or(f64::INFINITY).max(1.0)))
}

pub fn damaged(cause: impl Display) -> Error {
    let error = Code::Data.error(format!("it is damaged or cut off ({})", one_line(&cause.to_string(), 120)));
    error.help("download or save the workbook again")
}

pub fn has_password() -> Error {
    Code::Data.error("it has a password").help("open it, and save a copy with no password")
}
