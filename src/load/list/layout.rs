//! What the place of a line shows: a sideboard with no heading, a list that is cut off, or a title.

use super::line::{ClassifiedLines, ListLine};
use crate::error::Result;
use crate::load::builder::DeckBuilder;
use crate::load::deck_line::{Count, DeckLine, whole_count};
use crate::load::input::Wanted;
use crate::load::number::is_number;
use crate::load::playing_cards::{card, items};
use crate::load::sections::{Heading, heading_label, is_marked_as_heading, numbers_in, title};
use crate::load::text::{SEPARATORS, has_columns, is_error_value, label, trim, without_bullet};
use crate::wording::counted;

const LARGEST_SIDEBOARD: usize = 15;

/// A larger number in a heading is more likely a year than a count.
const LARGEST_SECTION: usize = 250;

#[derive(Default)]
pub struct ListLayout<'a> {
    has_sections: bool,
    pub after_blank: bool,
    gaps: usize,
    /// The first line of the last group, if only a blank line sets it apart, and the copies in the deck above it.
    last_group: Option<(&'a str, usize)>,
    /// The heading of the last section, and the lines and the copies under it.
    last_section: Option<(&'a str, usize, usize)>,
}

impl<'a> ListLayout<'a> {
    /// `divides` is false for a title above all the cards.
    pub fn heading(&mut self, line: &'a str, divides: bool) {
        self.has_sections |= divides;
        (self.last_section, self.last_group) = (Some((line, 0, 0)), None);
    }

    pub fn card(&mut self, line: &'a str, card: &DeckLine<'a>, copies: usize, copies_above: usize) {
        let follows_heading = matches!(self.last_section, Some((_, 0, _)));
        if std::mem::take(&mut self.after_blank) && copies_above > 0 && !follows_heading {
            self.gaps += 1;
            self.last_group = Some((line, copies_above));
        }
        if let Some((_, lines, below)) = &mut self.last_section {
            *lines += 1;
            *below = below.saturating_add(copies);
        }
        self.has_sections |= card.aside.is_some();
    }

    pub fn finish(&self, builder: &mut DeckBuilder<'_>, has_counts: bool) -> Result<()> {
        let input = builder.input;
        // The number in `Player 2:` is part of the title. Apps count either the copies or the lines under a heading.
        if let Some((heading, lines, copies)) = self.last_section
            && let Some(promised) = numbers_in(&heading.replace(title(heading), "")).next().and_then(whole_count)
            && (promised > copies && promised != lines && promised <= LARGEST_SECTION)
        {
            let fault = format!("has only {} under it, so the list may be cut off", counted(copies, "card"));
            return Err(input.refuse(heading, &fault, "copy the whole list again, or remove the heading's number"));
        }
        let Some((line, above)) = self.last_group else { return Ok(()) };
        let group = builder.copies - above;
        let is_small = (1..=LARGEST_SIDEBOARD).contains(&group);
        // A sealed pool has a larger sideboard.
        let follows_a_deck = (is_small && above >= 40) || (self.gaps == 1 && group > 0 && matches!(above, 40 | 60));
        // 40 spells and 20 lands are one deck, and so are 60 cards in three groups or more.
        let is_one_deck = builder.copies == 60 && (self.gaps > 1 || !is_small);
        // Magic Online marks a sideboard with a blank line alone.
        if is_small && (60..=80).contains(&above) && self.gaps == 1 && !self.has_sections {
            builder.move_to_sideboard(group);
        } else if follows_a_deck && !is_one_deck && has_counts && !builder.is_pack()? {
            let fault = format!("starts a last group of {}, which may not be in the deck", counted(group, "card"));
            let help = "above it, write `Sideboard` or `Commander`; if it is in the deck, write `Deck`";
            return Err(input.refuse(line, &fault, help));
        }
        Ok(())
    }
}

/// More lines than this above `Deck` are no title.
const MOST_TITLE_LINES: usize = 8;

/// What lies just above a line.
#[derive(Clone, Copy, PartialEq)]
enum Above {
    Nothing,
    Blank,
    Text,
}

/// Tells a title, or a heading of the owner's own, from a single card that has no count.
pub struct Titles<'a> {
    list: ClassifiedLines<'a>,
    above: Above,
    has_cards: bool,
    /// Where `Deck` stands, if no counted card comes before it. Whatever is above it is a title.
    deck_start: usize,
    /// Whether the list writes a single card as `1 Mage`. If not, `Rogue` above `4 Mage` may well be a card.
    shows_its_habit: bool,
}

impl<'a> Titles<'a> {
    pub fn new(list: ClassifiedLines<'a>) -> Titles<'a> {
        let lines = Vec::from_iter(ClassifiedLines { input: list.input.head(), ..list }.lines());
        let first_lines = lines.iter().filter(|(written, _)| !written.is_empty()).take(MOST_TITLE_LINES + 1);
        let mut before_cards = first_lines.take_while(|(_, line)| !line.is_counted());
        let deck = before_cards.find(|(_, line)| matches!(line, ListLine::Heading(Heading::Main)));
        let deck_start = deck.map_or(0, |(written, _)| list.input.range_of(written).start);
        let shows_its_habit = lines.iter().any(|(_, line)| line.copies() == Some(1));
        Titles { list, above: Above::Nothing, has_cards: false, deck_start, shows_its_habit }
    }

    /// Called after each line.
    pub fn pass(&mut self, line: &ListLine<'_>) {
        self.has_cards |= line.is_counted();
        self.above = match line {
            ListLine::Blank | ListLine::Remark if self.above == Above::Nothing => Above::Nothing,
            ListLine::Blank | ListLine::Remark => Above::Blank,
            _ => Above::Text,
        };
    }

    /// Whether a line with no count is surely a title or a heading.
    pub fn accept(&self, written: &str, entry: &DeckLine<'_>) -> bool {
        let start = self.list.input.range_of(written).start;
        let is_in_a_later_cell = self.list.input.text[..start].ends_with([',', ';']);
        let may_be_title = self.list.has_counts && !is_in_a_later_cell && !looks_like_a_card(written, entry);
        is_marked_as_heading(written) || (may_be_title && (start < self.deck_start || self.stands_as_title(written)))
    }

    /// Apps write headings like `//Ramp` or `## Ramp`, straight above their cards. `// 4 Opt` is a card taken out.
    pub fn is_heading_in_a_comment(&self, written: &str) -> bool {
        let words = written.strip_prefix("//").or(written.strip_prefix("##"));
        words.is_some_and(|words| DeckLine::parse(trim(words)).count == Count::Absent)
            && matches!(self.list.below(written).lines().next(), Some((_, ListLine::Card(_))))
    }

    fn stands_as_title(&self, written: &str) -> bool {
        let below = self.list.below(written);
        let Some((_, next)) = below.first() else { return false };
        let is_decorated = written.starts_with(['=', '*', '-', '[', '~']);
        let is_first = self.above == Above::Nothing || (self.above == Above::Blank && !self.has_cards);
        let is_set_apart = matches!(below.lines().next(), Some((_, ListLine::Blank | ListLine::Remark)));
        match next {
            // The header of a table whose columns are unknown must not turn its first column into counts.
            ListLine::Card(DeckLine { count: Count::Cell(_), .. }) if written.contains(SEPARATORS) => false,
            ListLine::Card(entry) if entry.count != Count::Absent => {
                let names_category = heading_label(written).is_some_and(|words| words == label(entry.category));
                let is_in_place = self.above != Above::Text || self.list.input.wanted == Wanted::Sections;
                let has_count = title(written) != written;
                let is_likely = self.shows_its_habit || has_count || (is_first && is_set_apart);
                is_decorated || names_category || (is_in_place && is_likely)
            }
            ListLine::Card(_) => self.above == Above::Nothing && is_set_apart,
            _ => is_first || is_decorated,
        }
    }
}

fn looks_like_a_card(written: &str, entry: &DeckLine<'_>) -> bool {
    let is_listed = without_bullet(written) != written || written.starts_with(char::is_numeric);
    let has_tags = entry.aside.is_some() || !entry.number.is_empty() || !entry.category.is_empty();
    let is_loose = items(written).take(100).all(|item| is_number(item) || card(item).is_some());
    is_listed || has_tags || is_loose || has_columns(written) || is_error_value(written)
}
