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
    /// How many of the columns say which row it is, as the key of a map does.
    pub key_columns: usize,
    /// A picture of each row's number. Most tables have none at all.
    pub gauges: Vec<Option<Gauge>>,
    /// A sentence to go under it.
    pub remark: Option<&'static str>,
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
    /// If it is a play of a strategy, the same in parts.
    pub options: Vec<PlayedOption>,
}

/// An option that a strategy takes, always or by chance.
#[derive(Clone, Debug)]
pub struct PlayedOption {
    /// As a player would say it.
    pub name: String,
    /// Its place among the strategy's options, if they are few enough for each to have a colour.
    pub colour: Option<usize>,
    /// As it is written, and as a number.
    pub chance: Option<(String, f64)>,
}

/// A bar from zero to a number. Each place is from 0 to 1, on an axis that the table's gauges share.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    /// Where the bar starts.
    pub zero: f64,
    /// Where it ends, which for a negative number is before it starts.
    pub end: f64,
    /// For an estimate, the least and the most that the true number is likely to be.
    pub margin: Option<[f64; 2]>,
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
    /// The most rows that can be taken in at a glance.
    pub(super) const SHORT: usize = 16;

    /// A row for each entry. If the values are all maps, their keys name the columns.
    pub(super) fn of_map(map: &Map) -> Option<Table> {
        match columns_of(map.entries().values().cloned()) {
            Some(columns) => Table::of_keys(map, "", Value::clone, columns.clone(), |record| fields(record, &columns)),
            None => Table::of_keys(map, "key", Value::clone, vec!["value".into()], |value| vec![Some(value.clone())]),
        }
    }

    /// A row for each entry: its key under `heading`, and then the `cells` of its value under `columns`. If the keys are
    /// all maps, each of their parts gets a column. `written` says how to write a key or a part.
    pub(super) fn of_keys(
        map: &Map,
        heading: &str,
        written: fn(&Value) -> Value,
        columns: Vec<Value>,
        cells: impl Fn(&Value) -> Vec<Option<Value>>,
    ) -> Option<Table> {
        let entries = Some(map.entries()).filter(|entries| !entries.is_empty())?;
        let parts = columns_of(entries.keys().cloned());
        let rows = entries.iter().map(|(key, value)| {
            let key = parts.as_ref().map_or_else(|| vec![Some(key.clone())], |parts| fields(key, parts));
            key.iter().map(|part| part.as_ref().map(written)).chain(cells(value)).collect()
        });
        let headings = parts.clone().unwrap_or_else(|| vec![heading.into()]);
        Some(Table { key_columns: headings.len(), ..Table::new([headings, columns].concat(), rows, entries.len()) })
    }

    /// The rows to show at first, by their indexes. A long table leaves out the middle of each run of rows that differ
    /// only in their keys, so that the places where it changes are in sight. If it is still long, it is cut short.
    pub fn outline(&self) -> Vec<usize> {
        const SHORTEST_RUN: usize = 5;
        const LONGEST: usize = 60;
        let texts = |row: usize| self.rows[row][self.key_columns..].iter().map(|cell| &cell.text);
        let all = Vec::from_iter(0..self.rows.len());
        let ends = |run: &[usize]| match run {
            &[first, .., last] if run.len() >= SHORTEST_RUN && all.len() > Table::SHORT => vec![first, last],
            _ => run.to_vec(),
        };
        let outline: Vec<_> = all.chunk_by(|&row, &next| texts(row).eq(texts(next))).flat_map(ends).collect();
        if outline.len() > LONGEST { outline[..LONGEST / 2].to_vec() } else { outline }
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
        let header = [heading, "chance", if weights.are_counts { "count" } else { "fraction" }];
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
        let header = header.iter().map(for_reading).collect();
        Table { header, rows: kept, key_columns: 0, gauges: Vec::new(), remark: None, len, csv }
    }
}

impl Cell {
    fn of(value: &Value) -> Cell {
        Cell { text: for_reading(value), decimal: decimal_of(value), options: Vec::new() }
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
pub(super) fn columns_of(records: impl Iterator<Item = Value>) -> Option<Vec<Value>> {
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

pub(super) fn fields(record: &Value, columns: &[Value]) -> Vec<Option<Value>> {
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
