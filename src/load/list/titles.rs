//! Tells a title, or a heading of the owner's own, from a card whose count was forgotten.

use super::line::{Classify, Line};
use crate::load::deck_line::{Count, DeckLine};
use crate::load::input::Input;
use crate::load::mentions::Mentions;
use crate::load::number::is_number;
use crate::load::playing_cards::{card, items};
use crate::load::sections::{Heading, heading_label};
use crate::load::text::{SEPARATORS, key_of, label, without_bullet};

/// More lines than this above `Deck` are no title.
const MOST_TITLE_LINES: usize = 8;

const KEYS: [&str; 9] = ["name", "deck", "deckname", "title", "author", "creator", "format", "date", "source"];
const CREDITS: [&str; 6] = ["madewith", "sharedvia", "sharedfrom", "exportedfrom", "generatedby", "createdwith"];

/// Whether a line with no count says of itself that it is no card: `Format: Modern`, a link, or an app's credit.
pub fn is_remark(line: &str) -> bool {
    let start = label(&line[..line.floor_char_boundary(32)]);
    key_of(line).is_some_and(|key| KEYS.contains(&key.as_str()))
        || line.contains("://")
        || CREDITS.iter().any(|credit| start.starts_with(credit))
}

/// What lies just above a line.
#[derive(Clone, Copy, PartialEq)]
enum Above {
    Nothing,
    Blank,
    Text,
}

pub struct Titles<'a> {
    input: Input<'a>,
    classify: Classify,
    above: Above,
    has_cards: bool,
    /// Where `Deck` stands, if no counted card comes before it. Whatever is above it is a title.
    deck_start: usize,
    accepted: Mentions<'a>,
}

impl<'a> Titles<'a> {
    pub fn new(input: Input<'a>, classify: Classify) -> Titles<'a> {
        let lines = input.head().lines().filter(|line| !line.is_empty()).take(MOST_TITLE_LINES + 1);
        let mut before_cards = lines.take_while(|line| !classify(line).is_counted());
        let deck = before_cards.find(|line| matches!(classify(line).among_counts(line), Line::Heading(Heading::Main)));
        let deck_start = deck.map_or(0, |line| input.range_of(line).start);
        Titles { input, classify, above: Above::Nothing, has_cards: false, deck_start, accepted: Mentions::default() }
    }

    /// Called after each line.
    pub fn pass(&mut self, line: &Line<'_>) {
        self.has_cards |= line.is_counted();
        self.above = match line {
            Line::Blank | Line::Remark if self.above == Above::Nothing => Above::Nothing,
            Line::Blank | Line::Remark => Above::Blank,
            _ => Above::Text,
        };
    }

    /// Whether a line with no count is to be taken for a title or a heading.
    pub fn accept(&mut self, written: &'a str, entry: &DeckLine<'_>) -> bool {
        let start = self.input.range_of(written).start;
        let follows_empty_cell = self.input.text[..start].ends_with([',', ';']);
        let is_title = !(follows_empty_cell || looks_like_a_card(written, entry))
            && (start < self.deck_start || self.stands_as_title(written));
        if is_title {
            self.accepted.push(written);
        }
        is_title
    }

    fn stands_as_title(&self, written: &str) -> bool {
        let below =
            || self.input.after(written).lines().skip(1).map(|line| (line, (self.classify)(line).among_counts(line)));
        let Some((next_written, next)) =
            below().find(|(_, line)| !matches!(line, Line::Blank | Line::Comment | Line::Remark))
        else {
            return false;
        };
        let is_decorated = written.ends_with(':') || written.starts_with(['=', '*', '-', '[', '~']);
        let is_first = self.above == Above::Nothing || (self.above == Above::Blank && !self.has_cards);
        match next {
            // The header of a table whose columns are unknown must not turn its first column into counts.
            Line::Card(DeckLine { count: Count::Cell(_), .. }) if written.contains(SEPARATORS) => false,
            Line::Card(entry) if entry.count != Count::Absent => {
                let names_category = heading_label(written).is_some_and(|words| words == label(entry.category));
                self.above != Above::Text || is_decorated || names_category
            }
            Line::Card(_) => {
                let is_set_apart = below().next().is_some_and(|(_, line)| matches!(line, Line::Blank | Line::Remark));
                self.above == Above::Nothing && (is_set_apart || is_remark(next_written))
            }
            _ => is_first || is_decorated,
        }
    }

    /// A guess that drops lines quotes many of them, so that a card among them is seen.
    pub fn note(&self) -> Option<String> {
        self.accepted.note(self.input, 20, |lines, quoted| {
            format!("read {lines} with no count as a title or a heading: {quoted}; for a card, put `1x` before it")
        })
    }
}

fn looks_like_a_card(written: &str, entry: &DeckLine<'_>) -> bool {
    let is_listed = without_bullet(written) != written || written.starts_with(char::is_numeric);
    let has_tags = entry.aside.is_some() || !entry.number.is_empty() || !entry.category.is_empty();
    let is_loose = items(written).take(100).all(|item| is_number(item) || card(item).is_some());
    is_listed || has_tags || is_loose || written.contains('\t')
}
