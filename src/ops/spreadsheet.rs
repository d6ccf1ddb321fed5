//! A table as CSV, which a spreadsheet reads as the same numbers and texts.

use dashu_base::Abs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexSet;

use super::Context;
use crate::error::{Code, Result};
use crate::limits::Budget;
use crate::load::quoted;
use crate::value::number::{decimal, leading_zeros};
use crate::value::{Kind, Value};

/// All that a spreadsheet keeps of a number.
const SIGNIFICANT_DIGITS: usize = 15;
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
const SHAPES: &str = "a table is a map, as `odds` gives, or a list of rows: `[[1, 2], [3, 4]]` or `[[n: 1], [n: 2]]`";

struct Row {
    /// The first cell, if the row is an entry of a map.
    key: Option<Value>,
    cells: Value,
}

impl Row {
    fn is_empty(&self) -> bool {
        match (&self.key, &self.cells) {
            (None, Value::List(cells)) => cells.is_empty(),
            (None, Value::Map(cells)) => cells.entries().is_empty(),
            _ => false,
        }
    }
}

pub fn csv(cx: &mut Context<'_>, table: Value) -> Result<String> {
    let rows = rows(cx, &table)?;
    table.check_printable(cx.budget)?;
    let columns: IndexSet<&Value, foldhash::fast::RandomState> = rows
        .iter()
        .filter_map(|row| if let Value::Map(cells) = &row.cells { Some(cells.entries().keys()) } else { None })
        .flatten()
        .collect();

    let mut sheet = Sheet { text: String::new(), budget: cx.budget };
    if rows[0].cells.kind() == Kind::Map {
        let corner = rows[0].key.as_ref().map(|_| Value::None);
        sheet.add_row(corner.into_iter().chain(columns.iter().copied().cloned()))?;
    }
    for Row { key, cells } in &rows {
        let key = key.iter().cloned();
        match cells {
            Value::List(cells) => sheet.add_row(key.chain(cells.iter())),
            Value::Map(cells) => {
                let cell = |&column: &&Value| cells.entries().get(column).cloned().unwrap_or_default();
                sheet.add_row(key.chain(columns.iter().map(cell)))
            }
            cell => sheet.add_row(key.chain([cell.clone()])),
        }?;
    }
    // Printing adds the last line end.
    sheet.text.pop();
    Ok(sheet.text)
}

/// The rows of a table: at least one, and either all maps or none.
fn rows(cx: &Context<'_>, table: &Value) -> Result<Vec<Row>> {
    super::arguments::comparable(cx, 0, table).map_err(|_| {
        let error = Code::WrongKind.error("a function cannot be written in a cell").blame(0, table.brief());
        error.help("give it its last argument, so that the table has its result")
    })?;
    let rows: Vec<Row> = match table {
        Value::Map(map) => {
            map.entries().iter().map(|(key, cells)| Row { key: Some(key.clone()), cells: cells.clone() }).collect()
        }
        Value::List(list) => {
            if let Some(index) = list.kinds().position(|kind| !matches!(kind, Kind::List | Kind::Map)) {
                let error = cx.refuse_item(0, "a list or a map for each row", list, index);
                return Err(error.help("for one column, write `map { [it] } | csv`; for one row, `csv [cards]`"));
            }
            list.iter().map(|cells| Row { key: None, cells }).collect()
        }
        other => return Err(cx.refuse(Code::WrongKind, 0, "a table", other).help(SHAPES)),
    };
    if rows.iter().all(Row::is_empty) {
        return Err(cx.refuse(Code::BadValue, 0, "a table with something in it", table).help(SHAPES));
    }
    let is_map = |row: &Row| row.cells.kind() == Kind::Map;
    let first = &rows[0];
    if let Some(index) = rows.iter().position(|row| is_map(row) != is_map(first)) {
        let [one, other] = [first, &rows[index]].map(|row| row.cells.kind().noun());
        let error = Code::WrongKind.error(format!("row 1 of this table is {one}, but row {} is {other}", index + 1));
        return Err(error
            .blame(0, table.brief())
            .help("the keys of maps name the columns, so make every row a map, or none"));
    }
    Ok(rows)
}

struct Sheet<'a> {
    text: String,
    budget: &'a Budget,
}

impl Sheet<'_> {
    fn add_row(&mut self, cells: impl Iterator<Item = Value>) -> Result<()> {
        let start = self.text.len();
        for (column, value) in cells.enumerate() {
            self.budget.poll()?;
            self.budget.admit(0, self.text.len() as u64)?;
            let cell = respelt(&value).map_or_else(|| value.printed(self.budget), Ok)?;
            self.text += if column > 0 { "," } else { "" };
            self.text += &if needs_quotes(&cell) { quoted(&cell) } else { cell };
        }
        // Readers pass over an empty line.
        self.text += if self.text.len() == start { "\"\"\n" } else { "\n" };
        Ok(())
    }
}

/// A spreadsheet may also split at `;` or a tab, which would make a formula of the end of `x;=1+1`. The csv crate
/// cannot be told to quote one cell.
fn needs_quotes(cell: &str) -> bool {
    let starts_formula = |piece: &str| piece.trim_start_matches(' ').starts_with(FORMULA_STARTS);
    cell.contains([',', '"', '\n', '\r']) || cell.split([';', '\t']).skip(1).any(starts_formula)
}

/// The cell for a value that a spreadsheet would misread as it prints.
pub fn respelt(value: &Value) -> Option<String> {
    match value {
        Value::None => Some(String::new()),
        // A spreadsheet would read `1/3` as a date.
        Value::Big(fraction) if !fraction.is_int() => Some(rounded(fraction)),
        Value::Text(text) if text.starts_with(FORMULA_STARTS) => Some(format!("'{text}")),
        _ => None,
    }
}

fn rounded(fraction: &RBig) -> String {
    let whole = fraction.trunc().abs();
    let whole_digits = if whole.is_zero() { 0 } else { whole.to_string().len() };
    if whole_digits >= SIGNIFICANT_DIGITS {
        let unit = UBig::from(10u8).pow(whole_digits - SIGNIFICANT_DIGITS);
        return ((fraction / &unit).round() * unit).to_string();
    }
    let digits = decimal(fraction, SIGNIFICANT_DIGITS - whole_digits + leading_zeros(fraction));
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}
