//! A map from pairs to a few options as a coloured grid, like a blackjack strategy card.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::table::{Table, for_reading};
use crate::value::{Kind, Map, Value};

/// As many as there are colours that can be told apart.
const MOST_OPTIONS: usize = 8;
const MOST_ROWS: usize = 120;
/// One for each card of a pack with jokers.
const MOST_COLUMNS: usize = 54;

/// The first of each pair picks a row, and the second a column. Both are in order.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The same rows and columns in words. The first column has the name of each row.
    pub table: Table,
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
    pub(super) fn of(map: &Map) -> Option<Grid> {
        let (mut rows, mut columns, mut options) = (BTreeSet::new(), BTreeSet::new(), IndexSet::new());
        for (key, entry) in map.entries() {
            let pair = key.as_list().filter(|pair| pair.len() == 2)?;
            rows.insert(pair.at(0));
            columns.insert(pair.at(1));
            options.extend(options_in(entry)?);
            if rows.len() > MOST_ROWS || columns.len() > MOST_COLUMNS || options.len() > MOST_OPTIONS {
                return None;
            }
        }
        // Sorted, an option keeps its colour when the same options come in another order.
        options.sort();

        let entries = |row: &Value| -> Vec<Option<Value>> {
            let entry = |column: &Value| map.entries().get(&Value::from(vec![row.clone(), column.clone()])).cloned();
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
            legend: legend(&options),
            cells: rows.iter().map(|row| entries(row).into_iter().map(places).collect()).collect(),
        })
    }
}

/// An entry is an option or a list of them. A fraction is a measure, which a colour would hide.
fn options_in(entry: &Value) -> Option<Vec<Value>> {
    let options = match entry {
        Value::List(list) if (1..=MOST_OPTIONS).contains(&list.len()) => list.iter().collect(),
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
