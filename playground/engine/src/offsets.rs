//! The library counts a script in bytes, and a browser in UTF-16 units.

use serde_json::{Value as Json, json};
use trick::unstable::Place;

pub struct Offsets<'a> {
    file: &'a str,
    /// For each byte of the script, and for its end, how many units come before.
    units: Vec<usize>,
}

impl<'a> Offsets<'a> {
    pub fn new(file: &'a str, source: &str) -> Offsets<'a> {
        // The library does not count byte order marks.
        let counted = source.trim_start_matches('\u{FEFF}');
        let mut before = source[..source.len() - counted.len()].encode_utf16().count();
        let mut units = Vec::with_capacity(counted.len() + 1);
        for character in counted.chars() {
            units.extend(std::iter::repeat_n(before, character.len_utf8()));
            before += character.len_utf16();
        }
        units.push(before);
        Offsets { file, units }
    }

    /// A place as a range in the editor, or null if it is in another file.
    pub fn range(&self, place: &Place) -> Json {
        match (self.units.get(place.bytes.start), self.units.get(place.bytes.end)) {
            (Some(from), Some(to)) if place.file == self.file => json!({ "from": from, "to": to }),
            _ => Json::Null,
        }
    }
}
