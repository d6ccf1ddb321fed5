//! The keys under which `load_table` gives a table's columns.

use foldhash::HashSet;

use super::header::Header;
use crate::load::text::{composed, is_space};

/// Apps have their own titles for a printing. Such a column keeps its own key too.
const PRINTING: [(&str, &[&str]); 2] = [
    ("set", &["setcode", "editioncode", "edition", "expansion", "setname"]),
    ("number", &["collectornumber", "collectorsnumber", "cardnumber", "collector"]),
];

/// Each key and its column, leaving aside `name`.
pub fn of(header: &Header<'_>) -> Vec<(String, usize)> {
    let mut taken: HashSet<String> = HashSet::from_iter(["name".to_owned()]);
    let mut keys: Vec<(String, usize)> = Vec::new();
    for column in (0..header.titles.len()).filter(|&column| column != header.name || header.suit.is_some()) {
        let mut key = key_for(header, column);
        while !taken.insert(key.clone()) {
            key = format!("{key}_{}", column + 1);
        }
        keys.push((key, column));
    }
    for (key, labels) in PRINTING.into_iter().filter(|(key, _)| !taken.contains(*key)) {
        let column = labels.iter().find_map(|wanted| header.labels.iter().position(|label| label == wanted));
        keys.extend(column.map(|column| (key.to_owned(), column)));
    }
    keys
}

fn key_for(header: &Header<'_>, column: usize) -> String {
    let words: Vec<&str> = header.titles[column].split(is_space).filter(|word| !word.is_empty()).collect();
    match composed(words.join("_").to_lowercase()) {
        key if key.is_empty() => format!("column_{}", column + 1),
        key if key == "name" && column == header.name => "rank".into(),
        _ if header.full_name() == Some(column) => "full_name".into(),
        key => key,
    }
}
