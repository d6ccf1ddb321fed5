//! `.xlsx` and `.ods` workbooks. A sheet becomes text with tabs between its cells, and is then read like any file.

mod archive;

use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use self::archive::{Room, damaged, has_password, inspect};
use super::encoding::{Decoded, ZIP, with_line_feeds};
use super::text::{quoted, short, trim};
use crate::error::{Code, Result};
use crate::limits::Budget;

/// The text of the first sheet with rows, and a note if there are others. Hidden sheets come last.
pub fn first_sheet(name: &str, bytes: &[u8], budget: &Budget) -> Result<Decoded> {
    let mut sheets = read_sheets(bytes, budget).map_err(|mut error| {
        error.message = format!("cannot read {name}: {}", error.message);
        error
    })?;
    sheets.retain(|sheet| !sheet.text.is_empty());
    sheets.sort_by_key(|sheet| sheet.about.visible != SheetVisible::Visible);
    let note = sheets.get(1).map(|second| {
        let (first, second) = (short(&sheets[0].about.name), short(&second.about.name));
        format!("{name}: read only the sheet `{first}`; for another, such as `{second}`, move it to the front")
    });
    let text = sheets.into_iter().next().map(|sheet| sheet.text).unwrap_or_default();
    Ok(Decoded { text: with_line_feeds(text), note })
}

fn read_sheets(bytes: &[u8], budget: &Budget) -> Result<Vec<Sheet>> {
    let is_ods = bytes.starts_with(ZIP) && inspect(bytes, budget)?;
    if is_ods { read_ods(bytes, Room::new(budget)) } else { read_xlsx(bytes, Room::new(budget)) }
}

fn read_xlsx(bytes: &[u8], mut room: Room<'_>) -> Result<Vec<Sheet>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| match error {
        XlsxError::Password => has_password(),
        _ if bytes.starts_with(ZIP) && !matches!(error, XlsxError::FileNotFound(_)) => damaged(error),
        _ => Code::Data
            .error("it is a document, an archive or an old `.xls`, not an `.xlsx` or `.ods` workbook")
            .help("open it, and save the deck as `.xlsx`, CSV or plain text"),
    })?;
    let mut sheets = Sheet::each_of(workbook.sheets_metadata());
    for sheet in &mut sheets {
        // A whole range would take memory for every empty cell between two far ones.
        let mut cells = workbook.worksheet_cells_reader(&sheet.about.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            sheet.write(cell.get_position(), &cell.get_value().clone().into(), &mut room)?;
        }
    }
    Ok(sheets)
}

fn read_ods(bytes: &[u8], mut room: Room<'_>) -> Result<Vec<Sheet>> {
    let mut workbook = Ods::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = Sheet::each_of(workbook.sheets_metadata());
    for sheet in &mut sheets {
        let range = workbook.worksheet_range(&sheet.about.name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, cell) in range.used_cells() {
            sheet.write((top + row as u32, left + column as u32), cell, &mut room)?;
        }
    }
    Ok(sheets)
}

struct Sheet {
    about: calamine::Sheet,
    text: String,
    /// The row and the column of the last cell that was written.
    end: Option<(u32, u32)>,
}

impl Sheet {
    fn each_of(all: &[calamine::Sheet]) -> Vec<Sheet> {
        let with_cells = all.iter().filter(|about| about.typ == SheetType::WorkSheet);
        with_cells.map(|about| Sheet { about: about.clone(), text: String::new(), end: None }).collect()
    }

    /// Empty rows are kept, so that a line in a message has its row's number.
    fn write(&mut self, (row, column): (u32, u32), cell: &Data, room: &mut Room<'_>) -> Result<()> {
        let cell = cell_text(cell);
        room.take(cell.len())?;
        if cell.is_empty() {
            return Ok(());
        } else if Some((row, column)) <= self.end {
            return Err(damaged("its cells are out of order"));
        }
        let (last_row, last_column) = self.end.replace((row, column)).unwrap_or_default();
        let tabs = if row == last_row { column - last_column } else { column };
        for (gap, count) in [('\n', row - last_row), ('\t', tabs)] {
            room.take(count as usize)?;
            self.text.extend(std::iter::repeat_n(gap, count as usize));
        }
        self.text += &cell;
        Ok(())
    }
}

fn cell_text(cell: &Data) -> String {
    match cell {
        // A spreadsheet shows 15 digits, which hides the error in a sum such as 0.1 + 0.2.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        // A date is stored as a number of days, which must not pass for a count.
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}").replace("T00:00:00", "")
        }
        Data::String(text) => match trim(text) {
            text if text.starts_with('"') || text.contains(['\t', '\n', '\r']) => quoted(text),
            text => text.to_owned(),
        },
        other => other.to_string(),
    }
}
