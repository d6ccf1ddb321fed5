//! Deck lists: a name to a line, with or without counts, perhaps in sections.

use super::Loaded;
use super::ambiguity::Ambiguity;
use super::builder::{DeckBuilder, is_total};
use super::input::{Input, is_comment, label, short, trim_cells};
use super::line::{Count, DeckLine, whole_count};
use super::sections::{Aside, Heading, Section, heading};
use crate::error::Result;
use crate::wording::counted;

pub fn read<'a>(input: Input<'a>, body: &'a str) -> Result<Loaded> {
    let mut builder = DeckBuilder::new(input);
    let mut section = Section::default();
    let mut ambiguity = Ambiguity::new(input);
    let mut layout = Layout::default();
    for line in body.lines().map(trim_cells) {
        input.budget.poll()?;
        if line.is_empty() {
            ambiguity.end_group()?;
            section.blank_line();
            layout.after_blank = true;
        } else if let Some(heading) = heading(line) {
            ambiguity.end_group()?;
            section.enter(heading);
            layout.heading(heading, line);
        } else if is_comment(line) {
            continue;
        } else if section.aside == Some(Aside::About) {
            builder.leave_out(Aside::About, 1);
        } else if let Some(total) = total(line) {
            builder.skip_total(line, Some(total))?;
        } else {
            let entry = DeckLine::parse(line);
            let copies = ambiguity.check(line, &entry)?;
            layout.entry(&entry, builder.copies);
            section.has_cards = true;
            match entry.aside.or(section.aside) {
                Some(aside) => builder.leave_out(aside, copies),
                // A spreadsheet doubles the quotes inside a quoted cell.
                None if entry.quoted => builder.add(&entry.name.replace("\"\"", "\""), copies, line)?,
                None => builder.add(entry.name, copies, line)?,
            }
        }
    }
    ambiguity.finish()?;
    layout.finish(input, &mut builder);
    builder.finish()
}

/// The number in `Total: 60` or `60 cards`.
fn total(line: &str) -> Option<usize> {
    let label = label(line);
    let words = label.trim_matches(char::is_numeric);
    if words == "cards" || is_total(words) { whole_count(label.trim_matches(char::is_alphabetic)) } else { None }
}

/// What only the whole list can show: a sideboard with no heading, and guesses that deserve a note.
#[derive(Default)]
struct Layout<'a> {
    has_sections: bool,
    has_counts: bool,
    after_blank: bool,
    gaps: usize,
    copies_before_gap: usize,
    /// The card types that were taken for headings, and the first of them.
    types: usize,
    first_type: Option<&'a str>,
    /// The newest such heading until a card follows it, and the first that no card followed.
    open_type: Option<&'a str>,
    empty_type: Option<&'a str>,
    doubtful_code: Option<&'a str>,
}

impl<'a> Layout<'a> {
    fn heading(&mut self, heading: Heading, line: &'a str) {
        self.has_sections = true;
        self.empty_type = self.empty_type.or(self.open_type.take());
        if heading == Heading::Type && !is_comment(line) {
            self.types += 1;
            self.first_type.get_or_insert(line);
            self.open_type = Some(line);
        }
    }

    fn entry(&mut self, entry: &DeckLine<'a>, copies_before: usize) {
        if std::mem::take(&mut self.after_blank) && copies_before > 0 {
            self.gaps += 1;
            self.copies_before_gap = copies_before;
        }
        self.has_sections |= entry.aside.is_some();
        self.has_counts |= entry.count != Count::Absent;
        self.open_type = None;
        self.doubtful_code = self.doubtful_code.or(entry.doubtful_code);
    }

    fn finish(self, input: Input<'_>, builder: &mut DeckBuilder<'_>) {
        // Magic Online marks a sideboard with a blank line alone. A hundred cards are a Commander deck, which has none.
        let last_group = builder.copies - self.copies_before_gap;
        let fits = self.copies_before_gap >= 60 && (1..=15).contains(&last_group) && builder.copies != 100;
        if fits && self.gaps == 1 && !self.has_sections {
            builder.move_to_sideboard(last_group);
        }
        if let Some(line) = if self.has_counts { self.empty_type.or(self.open_type) } else { self.first_type } {
            let note = format!(
                "`{}` was read as a heading, not a card ({} in all); for a card, give every line a count, \
                 as in `1x Land`",
                short(line),
                counted(self.types, "such heading"),
            );
            builder.notes.push(input.about(line, note));
        }
        if let Some(code) = self.doubtful_code {
            let note = "was dropped as a set code, like any others; to keep it, write the line like `1 \"Mage (red)\"`";
            builder.notes.push(input.about(code, format!("`{}` {note}", short(code))));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::load::tests::{assert_noted, assert_reads};

    #[test]
    fn lists_give_names_in_order() {
        assert_reads(&[
            ("4 Lightning Bolt\n2x Mage\nRogue x3\n0 Opt", "4 Lightning Bolt|2 Mage|3 Rogue"),
            ("Mage\nMage\n\nIce  Storm\u{A0}\nMage", "2 Mage|1 Ice Storm|1 Mage"),
            ("# Burn, v2\n// by me\nDeck\nCreatures (4)\n4 Mage\n\nLANDS:\n2 Island", "4 Mage|2 Island"),
            ("[Main]\n1 Jace, the Mind Sculptor\n2 Fire // Ice", "1 Jace, the Mind Sculptor|2 Fire // Ice"),
            ("4 Mage,,\n,,\n\"1 Kongming, \"\"Dragon\"\"\",\"\"", "4 Mage|1 Kongming, \"Dragon\""),
            ("1 Se\u{301}ance\n1 Séance", "2 Séance"),
            ("24 Lands\n36 Spells", "24 Lands|36 Spells"),
            ("4 Ad Nauseam\n4 As Foretold", "4 Ad Nauseam|4 As Foretold"),
            ("1 Borrowing 100,000 Arrows\n1 Opt", "1 Borrowing 100,000 Arrows|1 Opt"),
            ("1 Opt (XLN) 65", "1 Opt"),
            ("Red 1\nRed 2\n2 of Cups", "1 Red 1|1 Red 2|1 2 of Cups"),
            ("Joker\nBatman", "1 Joker|1 Batman"),
            ("4 Queen of Hearts\n2 Alice", "4 Queen of Hearts|2 Alice"),
            ("2 Ace of Spades\n1 kh\n2 Joker", "cards AS AS KH Joker Joker"),
            ("Deck\n2 Joker", "cards Joker Joker"),
        ]);
    }

    #[test]
    fn sections_are_left_out_with_a_note() {
        let arena =
            "About\nName Burn, v2\n\nCompanion\n1 Lurrus (IKO) 226\n\nDeck\n4 Opt (XLN) 65\n\nSideboard\n2 Duress";
        let archidekt =
            "1x Atraxa (c16) 28 [Commander{top}]\n1x Opt (xln) 65 *F* [Draw]\n2x Shock [Maybeboard{noDeck}]";
        let deckstats = "//Main\n1 [C16#28] Atraxa # !Commander\n4 [XLN] Opt\n\n//Sideboard\nSB: 2 Duress";
        assert_noted(&[
            (arena, "4 Opt", "kept 4 cards and left out About (1 line), Companion (1 card), Sideboard (2 cards)"),
            (archidekt, "1 Opt", "Commander (1 card), Maybeboard (2 cards)"),
            (deckstats, "4 Opt", "Commander (1 card), Sideboard (2 cards)"),
            ("// COMMANDER\n1 Atraxa\n\n4 Opt", "4 Opt", "Commander (1 card)"),
            ("4 Opt\nSIDEBOARD:\n\n1 Duress\n\n2 Shock", "4 Opt", "Sideboard (3 cards)"),
            ("4 Opt\nSideboard\nCreatures\n1 Mage\nLands\n1 Island", "4 Opt", "Sideboard (2 cards)"),
            ("Sideboard\n1 Mage\n\nSorcery\n4 Duress", "4 Duress", "Sideboard (1 card)"),
            ("4 Opt\n2 Mage\nTotal: 6", "4 Opt|2 Mage", "line 3 of deck: skipped 1 row of totals"),
            ("4 Opt\n4 cards", "4 Opt", "`4 cards`"),
            ("Land\nLand\nMage", "1 Mage", "`Land` was read as a heading, not a card (2 such headings in all)"),
            ("4 Mage\nLands (24)", "4 Mage", "`Lands (24)` was read as a heading"),
            ("4 Mage (red)", "4 Mage", "`(red)` was dropped"),
            ("# nothing\n", "", "deck gives a deck with no cards"),
        ]);
        assert_reads(&[("1x Land\n1 \"Mage (red)\"", "1 Land|1 Mage (red)")]);
    }

    #[test]
    fn only_one_layout_implies_a_sideboard() {
        assert_noted(&[
            ("60 Opt\n\n15 Duress", "60 Opt", "Sideboard (15 cards)"),
            ("\n58 Mage\n2 Opt\n\n\n2 Opt\n1 Duress\n\n", "58 Mage|2 Opt", "Sideboard (3 cards)"),
        ]);
        assert_reads(&[
            ("59 Opt\n\n15 Duress", "59 Opt|15 Duress"),
            ("60 Opt\n\n16 Duress", "60 Opt|16 Duress"),
            ("99 Opt\n\n1 Atraxa", "99 Opt|1 Atraxa"),
            ("30 Opt\n\n30 Mage\n\n15 Duress", "30 Opt|30 Mage|15 Duress"),
            ("Deck\n60 Opt\n\n15 Duress", "60 Opt|15 Duress"),
        ]);
    }
}
