//! The keys under which a table's columns are given.

use foldhash::HashSet;

use super::header::Header;
use super::records::Record;
use crate::load::details::Details;
use crate::load::text::normalised;

/// Each key, and its column.
pub type Keys = Vec<(String, usize)>;

/// Apps have their own titles for a printing. Such a column keeps its own key too.
const PRINTING: [(&str, &[&str]); 2] = [
    ("set", &["setcode", "editioncode", "edition", "expansion", "setname"]),
    ("number", &["collectornumber", "collectorsnumber", "cardnumber", "collector"]),
];

/// The keys that `load_table` gives besides `name`.
pub fn beside_name(header: &Header<'_>) -> Keys {
    let columns = (0..header.labels.len()).filter(|&column| column != header.name || header.suit.is_some());
    let wanted = columns.map(|column| match key_for(&header.titles, column) {
        key if key == "name" && column == header.name => ("rank".into(), column),
        _ if header.full_name() == Some(column) => ("full_name".into(), column),
        key => (key, column),
    });
    let mut keys = distinct(wanted, Some("name"));
    for (key, labels) in PRINTING {
        let column = header.column(labels).filter(|_| keys.iter().all(|(taken, _)| taken != key));
        keys.extend(column.map(|column| (key.to_owned(), column)));
    }
    keys
}

pub fn key_for(titles: &Record<'_>, column: usize) -> String {
    let key = normalised(&titles.cell(column).to_lowercase()).replace(' ', "_");
    if key.is_empty() { format!("column_{}", column + 1) } else { key }
}

/// A key that is taken gets the number of its column.
pub fn distinct(wanted: impl Iterator<Item = (String, usize)>, reserved: Option<&str>) -> Keys {
    let mut taken: HashSet<String> = reserved.into_iter().map(str::to_owned).collect();
    let untaken = |(mut key, column): (String, usize)| {
        while !taken.insert(key.clone()) {
            key = format!("{key}_{}", column + 1);
        }
        (key, column)
    };
    wanted.map(untaken).collect()
}

/// A column with a title is given even if it is empty. One with none is given only once it has a cell.
pub fn add_titled(keys: &Keys, titles: &Record<'_>, details: &mut Details) {
    for (key, _) in keys.iter().filter(|(_, column)| !titles.cell(*column).is_empty()) {
        details.add_key(key);
    }
}
