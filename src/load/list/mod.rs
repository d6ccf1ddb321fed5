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
            ("4 Mage (big)", "4 Mage", "`(big)` was dropped"),
            ("1 Opt [Draw,Sideboard]", "1 Opt", "the first of `Draw,Sideboard` decides"),
            ("Creatures (4)\n4 Mage\nLands (24)\n9 Isl", "4 Mage|9 Isl", "may be cut off"),
            ("4 Opt\nCommander: Atraxa", "4 Opt", "Commander (1 card)"),
            ("3 Ash\n# Extra Deck\n1 Zeus\n\n1 Ty\n!side\n2 Nib", "3 Ash", "Extra Deck (2 cards), Sideboard (2 cards)"),
            ("Monster\n3 Ash\nTrap\n1 Hole\nExtra\n1 Zeus\nSide\n2 Nib", "3 Ash|1 Hole", "Extra Deck (1 card), Side"),
            ("//Tokens\n1 Goblin\n//Draw\n4 Opt", "4 Opt", "Tokens (1 card)"),
            ("統率者\n1 Atraxa\n\nデッキ\n4 選択\n\nRE\u{301}SERVE\n1 Choc", "4 選択", "Commander (1 card), Sideboard"),
            ("# nothing\n", "", "deck gives a deck with no cards"),
        ]);
        assert_reads(&[
            ("1x Land\n1 \"Mage (big)\"", "1 Land|1 Mage (big)"),
            ("Soldado\nComandante\nToken\nExtra", "1 Soldado|1 Comandante|1 Token|1 Extra"),
            ("4 Opt\n# Extra\n1 Shock", "4 Opt|1 Shock"),
        ]);
    }

    #[test]
    fn only_one_layout_implies_a_sideboard() {
        assert_noted(&[
            ("60 Opt\n\n15 Duress", "60 Opt", "Sideboard (15 cards)"),
            ("\n58 Mage\n2 Opt\n\n\n2 Opt\n1 Duress\n\n", "58 Mage|2 Opt", "Sideboard (3 cards)"),
        ]);
        assert_noted(&[
            ("59 Opt\n\n15 Duress", "59 Opt|15 Duress", "line 3 of deck: the last group, of 15 cards, was kept"),
            ("60 Opt\n\n16 Duress", "60 Opt|16 Duress", "was kept"),
            ("99 Opt\n\n1 Atraxa", "99 Opt|1 Atraxa", "was kept"),
            ("30 Opt\n\n30 Mage\n\n15 Duress", "30 Opt|30 Mage|15 Duress", "was kept"),
            ("Deck\n60 Opt\n\n15 Duress", "60 Opt|15 Duress", "was kept"),
        ]);
        assert_reads(&[
            ("40 Opt\n\n20 Island", "40 Opt|20 Island"),
            ("4 Opt\n\n2 Island", "4 Opt|2 Island"),
            ("50 Opt\n\nLands\n10 Island", "50 Opt|10 Island"),
        ]);
        let loaded = crate::load::tests::load("deck", "Burn\n\n60 Opt\n\n15 Duress").unwrap();
        assert_eq!(crate::load::tests::shown(&loaded.deck), "60 Opt");
    }
}
