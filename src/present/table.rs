//! Maps, lists of maps and charts as rows and columns, to read or to take to a spreadsheet.

use indexmap::IndexSet;

use crate::frontend::Point;
use crate::ops::spreadsheet::respelt;
use crate::value::{List, Map, Value, Weights};
use crate::wording::clipped;

const MOST_CELLS: usize = 100_000;
const MOST_COLUMNS: usize = 50;
/// About what a spreadsheet allows.
const LONGEST_CELL: usize = 32_000;
const MOST_BYTES: usize = 4 << 20;

/// The first rows of a table.
#[derive(Clone, Debug)]
pub struct Table {
    /// The name of each column.
    pub header: Vec<String>,
    /// Each cell as it prints.
    pub rows: Vec<Vec<String>>,
    /// How many rows the whole table has.
    pub len: usize,
    /// The header and the same rows, as CSV.
    pub csv: String,
}

/// A cell, or a gap where a map lacks the column's key.
type Cell = Option<Value>;

impl Table {
    /// A map has a row for each entry, and a list of maps a row for each map. Nothing else is a table.
    pub(crate) fn of(value: &Value) -> Option<Table> {
        match value {
            Value::Map(map) if !map.entries().is_empty() => Some(Table::of_map(map)),
            Value::List(records) => Table::of_records(records),
            _ => None,
        }
    }

    pub(crate) fn of_weights(weights: &Weights) -> Table {
        let rows = weights.rows.iter().map(|(outcome, weight)| {
            let exact = if weights.are_counts { Value::number(weight.clone()).ok() } else { None };
            // With spaces round the bar, a spreadsheet does not take the fraction for a date.
            let exact = exact.unwrap_or_else(|| weight.to_string().replace('/', " / ").into());
            vec![Some(outcome.clone()), Value::number(weights.chance(weight)).ok(), Some(exact)]
        });
        let header = ["outcome", "chance", if weights.are_counts { "count" } else { "exactly" }];
        Table::new(header.map(Value::from).into(), rows, weights.rows.len())
    }

    pub(crate) fn of_points(points: &[Point]) -> Table {
        let has_series = points.iter().any(|point| point.series.is_some());
        let rows = points.iter().map(|Point { label, series, number }| {
            let cells = [Some(label.clone())].into_iter().chain(has_series.then(|| series.clone()));
            cells.chain([Value::number(number.clone()).ok()]).collect()
        });
        let header: &[&str] = if has_series { &["label", "series", "number"] } else { &["label", "number"] };
        Table::new(header.iter().map(|&name| name.into()).collect(), rows, points.len())
    }

    fn of_map(map: &Map) -> Table {
        let rows = map.entries().iter().map(|(key, value)| vec![Some(key.clone()), Some(value.clone())]);
        Table::new(vec!["key".into(), "value".into()], rows, map.entries().len())
    }

    fn of_records(records: &List) -> Option<Table> {
        let mut columns = IndexSet::new();
        for record in records.iter() {
            let Value::Map(map) = &record else { return None };
            columns.extend(map.entries().keys().take(MOST_COLUMNS + 1).cloned());
            if columns.len() > MOST_COLUMNS {
                return None;
            }
        }
        let cell = |record: &Value, column: &Value| match record {
            Value::Map(map) => map.entries().get(column).cloned(),
            _ => None,
        };
        let rows = records.iter().map(|record| columns.iter().map(|column| cell(&record, column)).collect());
        (!columns.is_empty()).then(|| Table::new(columns.iter().cloned().collect(), rows, records.len()))
    }

    fn new(header: Vec<Value>, rows: impl Iterator<Item = Vec<Cell>>, len: usize) -> Table {
        let mut csv = csv_line(header.iter().map(for_spreadsheet));
        let mut kept = Vec::new();
        for row in rows.take(MOST_CELLS / header.len()) {
            let cells = |write: fn(&Value) -> String| row.iter().map(move |cell| cell.as_ref().map(write));
            csv += &csv_line(cells(for_spreadsheet).map(Option::unwrap_or_default));
            kept.push(cells(for_reading).map(Option::unwrap_or_default).collect());
            if csv.len() > MOST_BYTES {
                break;
            }
        }
        Table { header: header.iter().map(for_reading).collect(), rows: kept, len, csv }
    }
}

fn for_reading(value: &Value) -> String {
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
