//! What only the whole list can show: a sideboard with no heading, and guesses that deserve a note.

use crate::load::builder::DeckBuilder;
use crate::load::deck_line::{DeckLine, whole_count};
use crate::load::input::Input;
use crate::load::sections::{Heading, numbers_in};
use crate::load::text::{is_comment, short};
use crate::wording::counted;

const LARGEST_SIDEBOARD: usize = 15;

/// A larger number in a heading is more likely a year than a count.
const LARGEST_SECTION: usize = 250;

#[derive(Default)]
pub struct Layout<'a> {
    has_sections: bool,
    /// Whether card types or the owner's headings divide the cards.
    pub has_groups: bool,
    has_cards: bool,
    after_blank: bool,
    gaps: usize,
    /// The first line of the last group, if only a blank line sets it apart, and the copies in the deck above it.
    last_group: Option<(&'a str, usize)>,
    /// The newest heading, until a card follows it.
    open_heading: Option<(Heading, &'a str)>,
    /// The heading of the last section, and the lines and the copies under it.
    last_section: Option<(&'a str, usize, usize)>,
    /// The card types that were taken for headings, and the first of them.
    types: usize,
    first_type: Option<&'a str>,
    /// The newest such heading until a card follows it, and the first that no card followed.
    open_type: Option<&'a str>,
    empty_type: Option<&'a str>,
    doubtful_code: Option<&'a str>,
    doubtful_categories: Option<&'a str>,
}

impl<'a> Layout<'a> {
    pub fn blank_line(&mut self) {
        self.after_blank = true;
    }

    /// Called for every heading and title.
    pub fn heading(&mut self, heading: Heading, line: &'a str) {
        // A title above all the cards divides nothing.
        self.has_sections |= self.has_cards;
        self.has_groups |= heading == Heading::Type && self.has_cards;
        self.open_heading = Some((heading, line));
        self.after_blank = false;
        self.last_group = None;
    }

    /// Called as well for a heading that was known by its words.
    pub fn known_heading(&mut self, heading: Heading, line: &'a str) {
        self.has_sections = true;
        self.has_groups |= heading == Heading::Type;
        self.empty_type = self.empty_type.or(self.open_type.take());
        if heading == Heading::Type && !is_comment(line) {
            self.types += 1;
            self.first_type.get_or_insert(line);
            self.open_type = Some(line);
        }
    }

    pub fn card(&mut self, line: &'a str, entry: &DeckLine<'a>, copies: usize, copies_above: usize) {
        let heading = self.open_heading.take();
        self.has_groups |= matches!(heading, Some((Heading::Type, _))) && !self.after_blank;
        if std::mem::take(&mut self.after_blank) && copies_above > 0 && heading.is_none() {
            self.gaps += 1;
            self.last_group = Some((line, copies_above));
        }
        self.last_section = heading.map(|(_, heading)| (heading, 0, 0)).or(self.last_section);
        if let Some((_, lines, below)) = &mut self.last_section {
            *lines += 1;
            *below = below.saturating_add(copies);
        }
        self.has_cards = true;
        self.has_sections |= entry.aside.is_some();
        self.open_type = None;
        self.doubtful_code = self.doubtful_code.or(entry.doubtful_code);
        self.doubtful_categories = self.doubtful_categories.or(entry.doubtful_categories);
    }

    pub fn finish(self, input: Input<'_>, has_counts: bool, builder: &mut DeckBuilder<'_>) {
        self.settle_last_group(input, builder);
        builder.cautions.extend(self.cut_off_caution(input));
        if let Some(line) = if has_counts { self.empty_type.or(self.open_type) } else { self.first_type } {
            let note = format!(
                "`{}` was read as a heading, not a card ({} in all); for a card, give every line a count, \
                 as in `1x Land`",
                short(line),
                counted(self.types, "such heading"),
            );
            builder.notes.push(input.about(line, note));
        }
        if let Some(code) = self.doubtful_code {
            let note = "was dropped as a set code, like any others; to keep it, write the line like `1 \"Mage (big)\"`";
            builder.notes.push(input.about(code, format!("`{}` {note}", short(code))));
        }
        if let Some(categories) = self.doubtful_categories {
            let note = format!("the first of `{}` decides whether the card is in the deck", short(categories));
            builder.cautions.push(input.about(categories, note));
        }
    }

    fn settle_last_group(&self, input: Input<'_>, builder: &mut DeckBuilder<'_>) {
        let Some((line, above)) = self.last_group else { return };
        let group = builder.copies - above;
        let is_small = (1..=LARGEST_SIDEBOARD).contains(&group);
        // A sealed pool has a larger sideboard, but 40 spells and 20 lands are one deck.
        let follows_a_deck = self.gaps == 1 && group > 0 && matches!(above, 40 | 60) && builder.copies != 60;
        // Magic Online marks a sideboard with a blank line alone. A hundred cards are a Commander deck, which has none.
        if is_small && above >= 60 && builder.copies != 100 && self.gaps == 1 && !self.has_sections {
            builder.move_to_sideboard(group);
        } else if builder.has_names() && ((is_small && above >= 20) || follows_a_deck) {
            let caution = format!(
                "the last group, of {}, was kept in the deck; if it is a sideboard or a commander, write \
                 `Sideboard` or `Commander` above it",
                counted(group, "card")
            );
            builder.cautions.push(input.about(line, caution));
        }
    }

    /// Apps count either the copies or the lines under a heading.
    fn cut_off_caution(&self, input: Input<'_>) -> Option<String> {
        let (heading, lines, copies) = self.last_section?;
        let promised = whole_count(numbers_in(heading).next()?)?;
        (promised > copies && promised != lines && promised <= LARGEST_SECTION).then(|| {
            let cards = counted(copies, "card");
            input.about(heading, format!("`{}` has only {cards} under it, so the list may be cut off", short(heading)))
        })
    }
}
