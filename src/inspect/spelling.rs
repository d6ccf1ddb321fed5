//! Notices a text in a script that is nearly, but not quite, the name of a card that was loaded.
//!
//! Counting `"Urza's Rage"` in a deck that spells it with a curly apostrophe is no error, and gives a believable zero.

use foldhash::{HashMap, HashSet};

use crate::value::{Items, Map, Text, Value};
use crate::wording::nearest;

/// Past this many names or texts, the script is no question about a deck, and comparing them all would be slow.
const MOST: usize = 2000;

#[derive(Default)]
pub struct Spelling {
    names: HashSet<Text>,
    /// The keys and the other texts of loaded tables, which are right as they stand however near a name they are.
    other_cells: HashSet<Text>,
    /// A name for each way of writing one without its capitals and punctuation.
    by_letters: HashMap<String, Text>,
    /// The texts that have been written, and are not yet known to be names or near misses.
    written: Vec<Text>,
    /// How many of those have been compared with the names.
    compared: usize,
    /// The texts that have had a note or a warning, since one is enough.
    reported: HashSet<Text>,
}

impl Spelling {
    /// Gives whether this is the first report of a misspelt text.
    pub fn report(&mut self, text: &Text) -> bool {
        self.reported.insert(text.clone())
    }

    pub fn add_written(&mut self, texts: &[Text]) {
        self.written.extend(texts.iter().take(MOST.saturating_sub(self.written.len())).cloned());
    }

    pub fn add_loaded(&mut self, deck: &Value) {
        let Value::List(deck) = deck else { return };
        let Items::Values(cards) = deck.items() else { return };
        for card in cards {
            match card {
                Value::Text(name) => self.add_name(name),
                Value::Map(row) => self.add_row(row),
                _ => {}
            }
        }
    }

    fn add_name(&mut self, name: &Text) {
        if self.names.len() < MOST && self.names.insert(name.clone()) {
            for form in ways_to_call(name) {
                self.by_letters.entry(letters(form)).or_insert_with(|| name.clone());
            }
            self.compared = 0;
        }
    }

    fn add_row(&mut self, row: &Map) {
        for (key, cell) in row.entries() {
            match cell {
                Value::Text(name) if key.as_text() == Some("name") => self.add_name(name),
                Value::Text(text) if self.names.len() < MOST => drop(self.other_cells.insert(text.clone())),
                _ => {}
            }
            if let Value::Text(key) = key {
                self.other_cells.insert(key.clone());
            }
        }
    }

    /// A note for each near miss that has not had one.
    pub fn notes(&mut self) -> Vec<String> {
        if self.names.is_empty() || self.names.len() == MOST {
            return Vec::new();
        }
        let mut notes = Vec::new();
        for text in self.written.split_off(self.compared) {
            match self.meant_by(&text).filter(|_| !self.names.contains(&text) && !self.other_cells.contains(&text)) {
                Some(_) if !self.report(&text) => {}
                Some(name) => notes.push(format!(
                    "no card that was loaded is called {}; did you mean {}?",
                    Value::from(text).shortened(120),
                    Value::from(name).shortened(120)
                )),
                None => self.written.push(text),
            }
        }
        self.compared = self.written.len();
        notes
    }

    fn meant_by(&self, text: &str) -> Option<Text> {
        // A label such as "Mountains:" or "{n} Mountain" is not a try at a name.
        if text.len() > 200 || text.trim() != text || text.ends_with(':') {
            return None;
        }
        let wanted = letters(text);
        let one_slip_away = |known: &&str| wanted.len() >= 6 && strsim::osa_distance(known, &wanted) <= 1;
        let known = self.by_letters.keys().map(String::as_str).filter(|known| known.len().abs_diff(wanted.len()) <= 1);
        let near = || self.by_letters.get(nearest(&wanted, known.filter(one_slip_away))?);
        self.by_letters.get(&wanted).filter(|_| !wanted.is_empty()).or_else(near).cloned()
    }
}

/// A name in full, and as players shorten `Fire // Ice`, `Snatch (red)` and `Iono XYZ 185`.
fn ways_to_call(name: &str) -> [&str; 4] {
    let before = |mark: &str| name.split(mark).next().unwrap_or(name);
    let without_printing = match name.rsplitn(3, ' ').collect::<Vec<&str>>()[..] {
        [number, set, rest] if number.contains(char::is_numeric) && !set.contains(char::is_lowercase) => rest,
        _ => name,
    };
    [name, before(" // "), before(" ("), without_printing]
}

fn letters(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
