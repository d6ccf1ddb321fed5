//! What the user is told about a file that was read.

use indexmap::IndexMap;

use super::text::{short, trim};
use crate::wording::{counted, grouped};

const FEW: usize = 3;
const MANY: usize = 20;

#[derive(Default)]
pub struct Notes {
    /// What was left out or guessed, which the user must be told.
    pub losses: Messages,
    /// Doubts about what was kept.
    pub cautions: Messages,
}

/// Messages by their wording. The lines that share one are told of together: in it, `{lines}` becomes their number,
/// and `{few}` or `{many}` the first of them in quotes.
#[derive(Default)]
pub struct Messages(IndexMap<String, Mentions>);

struct Mentions {
    place: String,
    quoted: Vec<String>,
    count: usize,
}

impl Messages {
    /// `place` is asked only for the first line, since finding a line's number is slow.
    pub fn add(&mut self, wording: &str, line: &str, place: impl FnOnce() -> String) {
        let first = || Mentions { place: place(), quoted: Vec::new(), count: 0 };
        let mentions = self.0.entry(wording.to_owned()).or_insert_with(first);
        mentions.count += 1;
        if mentions.count <= MANY {
            mentions.quoted.push(format!("`{}`", short(trim(line))));
        }
    }

    pub fn worded(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(wording, mentions)| {
            let (mark, most) = if wording.contains("{many}") { ("{many}", MANY) } else { ("{few}", FEW) };
            let mut quoted = mentions.quoted[..mentions.count.min(most)].join(", ");
            if mentions.count > most {
                quoted += &format!(" and {} more", grouped(mentions.count - most));
            }
            let message = wording.replace("{lines}", &counted(mentions.count, "line")).replace(mark, &quoted);
            format!("{}: {message}", mentions.place)
        })
    }
}
