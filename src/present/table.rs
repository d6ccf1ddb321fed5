//! Maps, lists and charts as rows and columns, to read or to take to a spreadsheet.

use indexmap::IndexSet;

use super::summary::decimal_of;
use crate::frontend::Point;
use crate::ops::spreadsheet::respelt;
use crate::value::{Kind, List, Map, Value, Weights};
use crate::wording::clipped;

const MOST_CELLS: usize = 100_000;
const MOST_COLUMNS: usize = 50;
/// About what a spreadsheet allows.
const LONGEST_CELL: usize = 32_000;
const MOST_BYTES: usize = 4 << 20;

/// The first rows of a table.
#[derive(Clone, Debug)]
pub struct Table {
    /// The name of each column. Above the keys of a map whose values are rows, it is empty.
    pub header: Vec<String>,
    /// Each has a cell for every column.
    pub rows: Vec<Vec<Cell>>,
    /// How many rows the whole table has.
    pub len: usize,
    /// The header and the same rows.
    pub csv: Csv,
}

/// One value of a table. Where a row lacks its column's key, it is empty.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// The value, as it prints.
    pub text: String,
    /// For a fraction, `= 0.25` or `≈ 0.3333`.
    pub decimal: Option<String>,
}

/// A file for a spreadsheet.
#[derive(Clone, Debug)]
pub struct Csv {
    /// It ends with a line end.
    pub text: String,
    /// How many rows it has, if it was too large to have all.
    pub cut_to: Option<usize>,
}

impl Table {
    /// A row for each entry. If the values are all maps, their keys name the columns.
    pub(super) fn of_map(map: &Map) -> Option<Table> {
        let entries = map.entries();
        let Some(columns) = columns_of(entries.values().cloned()) else {
            let rows = entries.iter().map(|(key, value)| vec![Some(key.clone()), Some(value.clone())]);
            return (!entries.is_empty()).then(|| Table::new(vec!["key".into(), "value".into()], rows, entries.len()));
        };
        let rows = entries.iter().map(|(key, record)| [vec![Some(key.clone())], fields(record, &columns)].concat());
        Some(Table::new([vec!["".into()], columns.clone()].concat(), rows, entries.len()))
    }

    /// A row for each item, if they are all maps, or all lists of one length, or if there are decimals to show.
    pub(super) fn of_list(list: &List) -> Option<Table> {
        if let Some(columns) = columns_of(list.iter()) {
            let rows = list.iter().map(|record| fields(&record, &columns));
            return Some(Table::new(columns.clone(), rows, list.len()));
        }
        let width = list.iter().next()?.as_list().map_or(0, List::len);
        let is_row = |row: Value| row.as_list().is_some_and(|row| row.len() == width);
        if (2..=MOST_COLUMNS).contains(&width) && list.iter().all(is_row) {
            let rows = list.iter().map(|row| row.as_list().into_iter().flat_map(List::iter).map(Some).collect());
            return Some(Table::new(List::range(1, width).iter().collect(), rows, list.len()));
        }
        let is_fraction = |item: Value| item.kind() == Kind::Number && item.as_whole().is_none();
        let rows = (1i64..).zip(list.iter()).map(|(position, item)| vec![Some(position.into()), Some(item)]);
        let header = vec!["position".into(), "value".into()];
        list.iter().take(MOST_CELLS).any(is_fraction).then(|| Table::new(header, rows, list.len()))
    }

    /// `heading` is for the column of outcomes.
    pub(super) fn of_weights(heading: &str, weights: &Weights) -> Table {
        let rows = weights.rows.iter().map(|(outcome, weight)| {
            let exact = if weights.are_counts { Value::number(weight.clone()).ok() } else { None };
            // With spaces round the bar, a spreadsheet does not take the fraction for a date.
            let exact = exact.unwrap_or_else(|| weight.to_string().replace('/', " / ").into());
            vec![Some(outcome.clone()), Value::number(weights.chance(weight)).ok(), Some(exact)]
        });
        let header = [heading, "chance", if weights.are_counts { "count" } else { "exactly" }];
        Table::new(header.map(Value::from).into(), rows, weights.rows.len())
    }

    pub(super) fn of_points(points: &[Point]) -> Table {
        let has_series = points.iter().any(|point| point.series.is_some());
        let rows = points.iter().map(|Point { label, series, number }| {
            let cells = [Some(label.clone())].into_iter().chain(has_series.then(|| series.clone()));
            cells.chain([Value::number(number.clone()).ok()]).collect()
        });
        let header: &[&str] = if has_series { &["label", "series", "number"] } else { &["label", "number"] };
        Table::new(header.iter().map(|&name| name.into()).collect(), rows, points.len())
    }

    pub(super) fn new(header: Vec<Value>, rows: impl Iterator<Item = Vec<Option<Value>>>, len: usize) -> Table {
        let mut text = csv_line(header.iter().map(for_spreadsheet));
        let mut kept = Vec::new();
        for row in rows.take(MOST_CELLS / header.len()) {
            text += &csv_line(row.iter().map(|cell| cell.as_ref().map(for_spreadsheet).unwrap_or_default()));
            kept.push(row.iter().map(|cell| cell.as_ref().map(Cell::of).unwrap_or_default()).collect());
            if text.len() > MOST_BYTES {
                break;
            }
        }
        let csv = Csv { text, cut_to: (kept.len() < len).then_some(kept.len()) };
        Table { header: header.iter().map(for_reading).collect(), rows: kept, len, csv }
    }
}

impl Cell {
    fn of(value: &Value) -> Cell {
        Cell { text: for_reading(value), decimal: decimal_of(value) }
    }
}

impl Csv {
    /// A text that has several cells. In a sentence a space follows each comma, so that is no table.
    pub(super) fn in_text(text: &str) -> Option<Csv> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
        let mut row = csv::StringRecord::new();
        let (mut rows, mut cells, mut end) = (0, 0, 0);
        while end < MOST_BYTES && reader.read_record(&mut row).ok()? {
            if row.iter().any(|cell| cell.starts_with(' ')) {
                return None;
            }
            (rows, cells, end) = (rows + 1, cells + row.len(), reader.position().byte() as usize);
        }
        let kept = text.get(..end).filter(|kept| cells > 1 && kept.len() < 2 * MOST_BYTES)?;
        let cut_to = (!text[end..].trim().is_empty()).then_some(rows);
        Some(Csv { text: format!("{}\n", kept.trim_end_matches('\n')), cut_to })
    }
}

/// Every key of some maps, in the order met. There are none unless all are maps, with few keys between them.
fn columns_of(records: impl Iterator<Item = Value>) -> Option<Vec<Value>> {
    let mut columns = IndexSet::new();
    for record in records {
        let Value::Map(map) = &record else { return None };
        columns.extend(map.entries().keys().take(MOST_COLUMNS + 1).cloned());
        if columns.len() > MOST_COLUMNS {
            return None;
        }
    }
    (!columns.is_empty()).then(|| columns.into_iter().collect())
}

fn fields(record: &Value, columns: &[Value]) -> Vec<Option<Value>> {
    let field = |column: &Value| if let Value::Map(map) = record { map.entries().get(column).cloned() } else { None };
    columns.iter().map(field).collect()
}

pub(super) fn for_reading(value: &Value) -> String {
    match value.as_text() {
        Some(text) => clipped(text, LONGEST_CELL).into_owned(),
        None => value.shortened(LONGEST_CELL),
    }
}

fn for_spreadsheet(value: &Value) -> String {
    respelt(value).map_or_else(|| for_reading(value), |text| clipped(&text, LONGEST_CELL).into_owned())
}

fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let mut line = Vec::new();
    csv::Writer::from_writer(&mut line).write_record(cells).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&line).into_owned()
}
