//! What a file says of each card besides its name, and which of those columns hold numbers.

use dashu_ratio::RBig;
use indexmap::IndexSet;

use super::input::Input;
use super::number::{has_thousands_points, number};
use super::text::{composed, is_digits, short};
use crate::error::Result;

/// The cells as they were written.
#[derive(Debug, Default)]
pub struct Details {
    keys: IndexSet<String>,
    rows: Vec<Row<String>>,
    pub bytes: usize,
}

/// The rows follow the deck from its top. A deck of loose cards or numbers has none.
#[derive(Debug)]
pub struct Table {
    pub keys: Vec<String>,
    pub rows: Vec<Row<Cell>>,
}

#[derive(Debug)]
pub struct Row<T> {
    pub copies: usize,
    /// The cells that are not empty, each after the place of its key.
    pub cells: Vec<(usize, T)>,
}

#[derive(Debug)]
pub enum Cell {
    Number(RBig),
    Text(String),
}

impl Details {
    /// Makes sure of a column, and gives its place.
    pub fn add_key(&mut self, key: &str) -> usize {
        self.keys.get_index_of(key).unwrap_or_else(|| self.keys.insert_full(key.to_owned()).0)
    }

    pub fn push(&mut self, copies: usize, details: &[(&str, &str)]) {
        let mut cells: Vec<(usize, String)> = Vec::new();
        for (key, cell) in details.iter().filter(|(_, cell)| !cell.is_empty()) {
            cells.push((self.add_key(key), composed(cell.replace('\u{A0}', " "))));
            self.bytes += size_of::<(usize, String)>() + cell.len();
        }
        self.bytes += size_of::<Row<String>>();
        self.rows.push(Row { copies, cells });
    }

    /// Drops the newest rows, which hold this many copies.
    pub fn take_back(&mut self, mut copies: usize) {
        while let Some(row) = self.rows.pop_if(|row| row.copies <= copies) {
            copies -= row.copies;
        }
    }

    /// Makes numbers of each column that holds nothing else.
    pub fn into_table(self, input: Input<'_>, cautions: &mut Vec<String>) -> Result<Table> {
        let mut columns: Vec<Column<'_>> = vec![Column::default(); self.keys.len()];
        for (place, cell) in self.rows.iter().flat_map(|row| &row.cells) {
            input.budget.poll()?;
            columns[*place].count(cell);
        }
        cautions.extend(columns.iter().zip(&self.keys).filter_map(|(column, key)| column.caution(input, key)));
        let holds_numbers: Vec<bool> = columns.iter().map(|column| column.first_text.is_none()).collect();
        let typed = |(place, cell): (usize, String)| {
            input.budget.poll()?;
            let number = if holds_numbers[place] { number(&cell)? } else { None };
            Ok((place, number.map_or(Cell::Text(cell), Cell::Number)))
        };
        let rows = self.rows.into_iter().map(|Row { copies, cells }| {
            Ok(Row { copies, cells: cells.into_iter().map(typed).collect::<Result<_>>()? })
        });
        Ok(Table { rows: rows.collect::<Result<_>>()?, keys: self.keys.into_iter().collect() })
    }
}

#[derive(Clone, Default)]
struct Column<'a> {
    numbers: usize,
    texts: usize,
    first_text: Option<&'a str>,
}

impl<'a> Column<'a> {
    fn count(&mut self, cell: &'a str) {
        if is_plain_number(cell) {
            self.numbers += 1;
        } else {
            self.texts += 1;
            self.first_text.get_or_insert(cell);
        }
    }

    /// One `X` among the costs makes texts of them all, which would puzzle whoever tries to add them up.
    fn caution(&self, input: Input<'_>, key: &str) -> Option<String> {
        let text = short(self.first_text.filter(|_| self.numbers >= self.texts)?);
        Some(format!("{}: `{}` holds texts, not numbers, because of `{text}`", input.name, short(key)))
    }
}

/// Whether a cell is like `7` or `-2.5`. As numbers, `2/2`, `007`, `1E5` and `1.000` would lose what they may mean.
fn is_plain_number(cell: &str) -> bool {
    let size = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    let (whole, places) = size.split_once('.').unwrap_or((size, "0"));
    let has_whole = size.starts_with('.') || whole == "0" || (is_digits(whole) && !whole.starts_with('0'));
    has_whole && is_digits(places) && !(size.ends_with("00") && has_thousands_points(size))
}
