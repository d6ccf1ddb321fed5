//! Deck lists: a name to a line, with or without counts, perhaps in sections.
//!
//! Many formats are such a list with a few lines of their own. Each gives [`read`] a function that says what a line is.

mod ambiguity;
mod layout;
mod line;
mod titles;

use self::ambiguity::Ambiguity;
use self::layout::Layout;
pub use self::line::{Classify, Line, has_counts};
use self::titles::{Titles, is_remark};
use super::builder::DeckBuilder;
use super::deck::Loaded;
use super::deck_line::{Count, DeckLine};
use super::input::Input;
use super::mentions::Mentions;
use super::sections::{Aside, Heading, Section};
use super::text::short;
use crate::error::Result;

pub fn read(input: Input<'_>, classify: Classify) -> Result<Loaded> {
    let has_counts = has_counts(input, classify);
    let mut reader = Reader {
        input,
        has_counts,
        builder: DeckBuilder::new(input),
        section: Section::default(),
        ambiguity: Ambiguity::new(input),
        layout: Layout::default(),
        titles: Titles::new(input, classify),
        ends_of_boards: Mentions::default(),
    };
    for written in input.lines() {
        input.budget.poll()?;
        let line = if has_counts { classify(written).among_counts(written) } else { classify(written) };
        reader.read_line(written, &line)?;
        reader.titles.pass(&line);
    }
    let Reader { mut builder, ambiguity, layout, titles, ends_of_boards, .. } = reader;
    builder.notes.extend(ambiguity.finish()?);
    builder.notes.extend(titles.note());
    builder.notes.extend(ends_of_boards.note(input, 3, |_, quoted| {
        format!(
            "the cards under {quoted} were put in the deck; to leave them with those above, start the heading with `# `"
        )
    }));
    layout.finish(input, has_counts, &mut builder);
    builder.finish()
}

struct Reader<'a> {
    input: Input<'a>,
    /// If cards have counts, a line with none is probably something else.
    has_counts: bool,
    builder: DeckBuilder<'a>,
    section: Section,
    ambiguity: Ambiguity<'a>,
    layout: Layout<'a>,
    titles: Titles<'a>,
    ends_of_boards: Mentions<'a>,
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, written: &'a str, line: &Line<'a>) -> Result<()> {
        match line {
            Line::Blank => {
                self.ambiguity.end_group()?;
                self.section.blank_line();
                self.layout.blank_line();
            }
            Line::Heading(heading) => {
                self.enter(*heading, written)?;
                self.layout.known_heading(*heading, written);
            }
            Line::Comment => self.section.comment(),
            _ if self.section.aside == Some(Aside::About) => self.builder.leave_out(Aside::About, 1),
            Line::Remark => self.builder.skip(written),
            Line::Total(total) => self.builder.skip_total(written, Some(*total))?,
            Line::Card(entry) if self.has_counts && entry.count == Count::Absent => self.read_bare(written, entry)?,
            Line::Card(entry) => self.add(written, entry)?,
        }
        Ok(())
    }

    /// Reads a line with no count in a list that has them. If it is taken for a card, `ambiguity` will refuse it.
    fn read_bare(&mut self, written: &'a str, entry: &DeckLine<'a>) -> Result<()> {
        if is_remark(written) {
            self.builder.skip(written);
            return Ok(());
        }
        if !self.titles.accept(written, entry) {
            return self.add(written, entry);
        }
        if self.section.ends_board_at_type() {
            self.check_end_of_board(written)?;
        }
        self.enter(Heading::Type, written)
    }

    /// An owner's heading may lead from a board back to the deck, or only divide the board.
    fn check_end_of_board(&mut self, written: &'a str) -> Result<()> {
        let board = self.section.aside.map_or("", Aside::name);
        if self.builder.copies > 0 && !self.layout.has_groups {
            let message = format!("`{}` could be part of the {board}, or lead back to the deck", short(written));
            let help = "if the cards below it are in the deck, write `Deck` in its place; if not, start it with `# `";
            return Err(self.input.error(written, message, help));
        }
        self.ends_of_boards.push(written);
        Ok(())
    }

    fn enter(&mut self, heading: Heading, written: &'a str) -> Result<()> {
        self.section.enter(heading);
        self.layout.heading(heading, written);
        self.ambiguity.end_group()
    }

    fn add(&mut self, written: &'a str, entry: &DeckLine<'a>) -> Result<()> {
        let copies = self.ambiguity.check(written, entry)?;
        self.layout.card(written, entry, copies, self.builder.copies);
        self.section.has_cards = true;
        let details = [("set", entry.set), ("number", entry.number), ("category", entry.category)];
        match entry.aside.or(self.section.aside) {
            Some(aside) => self.builder.leave_out(aside, copies),
            // A spreadsheet doubles the quotes inside a quoted cell.
            None if entry.quoted => self.builder.add(&entry.name.replace("\"\"", "\""), copies, written, &details)?,
            None => self.builder.add(entry.name, copies, written, &details)?,
        }
        Ok(())
    }
}
