//! A map from pairs to a few options as a coloured grid, like a blackjack strategy card.

use std::collections::BTreeSet;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::table::{Table, columns_of, fields, for_reading};
use crate::value::{Kind, Map, Value};

const MOST_ROWS: usize = 120;
/// One for each card of a pack with jokers.
const MOST_COLUMNS: usize = 54;

/// The first of each pair picks a row, and the second a column. Both are in order. A pair is a list of two, or a map
/// with two parts.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The same rows and columns in words. The first column has the name of each row.
    pub table: Table,
    /// What the rows are, and what the columns are.
    pub axes: [String; 2],
    /// Each option once. Its place here picks its colour.
    pub legend: Vec<Swatch>,
    /// For each row and column, the places of its options in the legend. A pair that the map lacks has none.
    pub cells: Vec<Vec<Vec<usize>>>,
}

/// One option of a grid.
#[derive(Clone, Debug)]
pub struct Swatch {
    /// The option, as it prints.
    pub name: String,
    /// What to write in a cell: of a text, just enough to tell it from the others.
    pub sign: String,
}

impl Grid {
    /// As many as there are colours that can be told apart.
    pub(super) const MOST_OPTIONS: usize = 8;

    /// `pair` is what to call a key, if its two parts have no names.
    pub(super) fn of(map: &Map, pair: &str) -> Option<Grid> {
        let names = columns_of(map.entries().keys().cloned());
        let mut by_pair = HashMap::default();
        let (mut rows, mut columns, mut options) = (BTreeSet::new(), BTreeSet::new(), IndexSet::new());
        for (key, entry) in map.entries() {
            let [row, column] = parts_of(key, names.as_deref())?;
            rows.insert(row.clone());
            columns.insert(column.clone());
            by_pair.insert([row, column], entry);
            options.extend(options_in(entry)?);
            if rows.len() > MOST_ROWS || columns.len() > MOST_COLUMNS || options.len() > Grid::MOST_OPTIONS {
                return None;
            }
        }
        // Sorted, an option keeps its colour when the same options come in another order.
        options.sort();

        let entries = |row: &Value| -> Vec<Option<Value>> {
            let entry = |column: &Value| by_pair.get(&[row.clone(), column.clone()]).copied().cloned();
            columns.iter().map(entry).collect()
        };
        let places = |entry: Option<Value>| {
            let own = entry.as_ref().and_then(options_in).unwrap_or_default();
            own.iter().filter_map(|option| options.get_index_of(option)).collect()
        };
        let header = ["".into()].into_iter().chain(columns.iter().cloned()).collect();
        let lines = rows.iter().map(|row| [vec![Some(row.clone())], entries(row)].concat());
        (!options.is_empty()).then(|| Grid {
            table: Table::new(header, lines, rows.len()),
            axes: match names.as_deref() {
                Some([row, column]) => [row, column].map(for_reading),
                _ => ["first", "second"].map(|which| format!("the {which} of {pair}")),
            },
            legend: legend(&options),
            cells: rows.iter().map(|row| entries(row).into_iter().map(places).collect()).collect(),
        })
    }
}

fn parts_of(key: &Value, names: Option<&[Value]>) -> Option<[Value; 2]> {
    match names {
        Some(names) => fields(key, names).into_iter().collect::<Option<Vec<_>>>()?.try_into().ok(),
        None => key.as_list().filter(|pair| pair.len() == 2).map(|pair| [pair.at(0), pair.at(1)]),
    }
}

/// An entry is an option or a list of them. A fraction is a measure, which a colour would hide.
fn options_in(entry: &Value) -> Option<Vec<Value>> {
    let options = match entry {
        Value::List(list) if (1..=Grid::MOST_OPTIONS).contains(&list.len()) => list.iter().collect(),
        other => vec![other.clone()],
    };
    let is_option = |option: &Value| match option.kind() {
        Kind::List | Kind::Map | Kind::Function => false,
        Kind::Number => option.as_whole().is_some(),
        _ => true,
    };
    options.iter().all(is_option).then_some(options)
}

fn legend(options: &IndexSet<Value>) -> Vec<Swatch> {
    let names: Vec<_> = options.iter().map(for_reading).collect();
    let swatch = |(option, name): (&Value, &String)| {
        let is_telling = |start: &&str| names.iter().filter(|other| other.starts_with(start)).count() == 1;
        let mut starts = name.char_indices().skip(1).map(|(end, _)| &name[..end]);
        let sign = option.as_text().and_then(|_| starts.find(is_telling)).unwrap_or(name);
        Swatch { name: name.clone(), sign: sign.to_owned() }
    };
    options.iter().zip(&names).map(swatch).collect()
}
