//! Gathers names and their counts for any reader, tells of what was left out, and decides whether the names are
//! playing cards.

use super::deck::{Deck, Loaded};
use super::details::Details;
use super::input::Input;
use super::left_out::LeftOut;
use super::mentions::Mentions;
use super::playing_cards::{CARD_SPELLINGS, card, is_kind_of_joker};
use super::sections::Aside;
use super::text::{composed, is_space, label, short};
use crate::core::cards::Card;
use crate::error::Result;
use crate::wording::{counted, grouped};

/// The size of the value that each copy of a name becomes.
const VALUE_BYTES: usize = 16;

pub struct DeckBuilder<'a> {
    input: Input<'a>,
    names: Vec<(String, usize)>,
    pub copies: usize,
    pub details: Details,
    /// The size of the deck if it turns out to be texts.
    bytes: usize,
    /// How many names are playing cards, leaving aside jokers, which many games have.
    cards: usize,
    /// `AS` can only mean a playing card, whereas `Queen of Hearts` might be anyone.
    has_signs: bool,
    /// `Red Joker` is a playing card only in the company of others.
    has_kinds_of_joker: bool,
    others: usize,
    first_other: Option<&'a str>,
    left_out: LeftOut,
    copies_at_last_total: usize,
    first_total: Option<&'a str>,
    totals: usize,
    skipped: Mentions<'a>,
    pub notes: Vec<String>,
    pub cautions: Vec<String>,
}

impl<'a> DeckBuilder<'a> {
    pub fn new(input: Input<'a>) -> DeckBuilder<'a> {
        DeckBuilder {
            input,
            names: Vec::new(),
            copies: 0,
            details: Details::default(),
            bytes: 0,
            cards: 0,
            has_signs: false,
            has_kinds_of_joker: false,
            others: 0,
            first_other: None,
            left_out: LeftOut::default(),
            copies_at_last_total: 0,
            first_total: None,
            totals: 0,
            skipped: Mentions::default(),
            notes: Vec::new(),
            cautions: Vec::new(),
        }
    }

    /// Adds copies of a name, with its details as keys and cells. `written` is the slice of the text to blame for it.
    pub fn add(&mut self, name: &str, copies: usize, written: &'a str, details: &[(&str, &str)]) -> Result<()> {
        if copies == 0 {
            return Ok(());
        }
        let name = normalised(name);
        match card(&name) {
            Some(card) if card.suit().is_none() => self.has_kinds_of_joker |= is_kind_of_joker(&name),
            Some(_) => {
                self.cards += 1;
                self.has_signs |= !name.contains(' ');
            }
            None => {
                self.others += 1;
                self.first_other.get_or_insert(written);
            }
        }
        self.copies = self.copies.saturating_add(copies);
        self.bytes = self.bytes.saturating_add(copies.saturating_mul(VALUE_BYTES + name.len()));
        self.input.reserve(written, if self.others == 0 { self.copies } else { self.bytes })?;
        if self.input.keeps_details {
            self.details.push(copies, details);
            self.input.reserve(written, self.details.bytes)?;
        }
        match self.names.last_mut() {
            Some((last, earlier)) if *last == name => *earlier += copies,
            _ => self.names.push((name, copies)),
        }
        Ok(())
    }

    pub fn leave_out(&mut self, aside: Aside, copies: usize) {
        self.left_out.add(aside, copies);
    }

    /// Passes over a line that is no card.
    pub fn skip(&mut self, line: &'a str) {
        self.skipped.push(line);
    }

    /// Whether any name so far is not a playing card.
    pub fn has_names(&self) -> bool {
        self.others > 0
    }

    /// Takes back the newest copies, which have turned out to be a sideboard.
    pub fn move_to_sideboard(&mut self, mut copies: usize) {
        self.leave_out(Aside::SIDEBOARD, copies);
        self.details.take_back(copies);
        self.copies -= copies;
        while let Some((_, last)) = self.names.pop_if(|(_, last)| *last <= copies) {
            copies -= last;
        }
        if let Some((_, last)) = self.names.last_mut() {
            *last -= copies;
        }
    }

    /// Whether a number is the sum of the deck so far, of all that was listed, or of the rows since the last total.
    pub fn adds_up_to(&self, total: usize) -> bool {
        let listed = self.copies.saturating_add(self.left_out.total());
        [self.copies, listed, self.copies - self.copies_at_last_total].contains(&total)
    }

    /// Passes over a row of totals. One that does not add up may be a card, or show that a card is missing.
    pub fn skip_total(&mut self, row: &'a str, total: Option<usize>) -> Result<()> {
        if total.is_some_and(|total| !self.adds_up_to(total)) {
            let above = grouped(self.copies);
            let message = format!("`{}` looks like a total, but the cards above it come to {above}", short(row));
            return Err(self.input.error(row, message, "correct the total, or start the line with `# ` to skip it"));
        }
        self.copies_at_last_total = self.copies;
        self.first_total.get_or_insert(row);
        self.totals += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Loaded> {
        self.notes.extend(
            self.skipped.note(self.input, 3, |lines, quoted| format!("skipped {lines} with no card: {quoted}")),
        );
        if let Some(row) = self.first_total {
            let note = format!("skipped {} of totals, starting with `{}`", counted(self.totals, "row"), short(row));
            self.notes.push(self.input.about(row, note));
        }
        self.notes.extend(self.left_out.note(self.input, self.copies));
        let deck = match self.first_other {
            None if self.cards > 0 || (self.copies > 0 && !self.has_kinds_of_joker) => {
                Deck::Cards(self.playing_cards()?)
            }
            Some(other) if self.cards + usize::from(self.has_signs) > self.others => {
                let message = format!("`{}` is among playing cards, but is not one", short(other));
                let texts =
                    "to keep them all as texts, list them in a JSON object, as in `{\"cards\": [\"AS\", \"Blank\"]}`";
                return Err(self.input.error(other, message, format!("{CARD_SPELLINGS}; {texts}")));
            }
            _ => Deck::Names(self.names),
        };
        Ok(Loaded { deck, details: self.details, notes: self.notes, cautions: self.cautions })
    }

    fn playing_cards(&self) -> Result<Vec<Card>> {
        let mut cards = Vec::with_capacity(self.copies);
        for (name, copies) in &self.names {
            self.input.budget.poll()?;
            if let Some(card) = card(name) {
                cards.resize(cards.len() + copies, card);
            }
        }
        Ok(cards)
    }
}

pub fn is_total(text: &str) -> bool {
    let label = label(text);
    let label = label.trim_matches(char::is_numeric);
    matches!(label, "total" | "totals" | "subtotal" | "grandtotal" | "sum" | "totalcards" | "cardstotal")
}

/// Names that look the same must be equal, so spaces are made plain and single, and accents are composed.
fn normalised(name: &str) -> String {
    let mut plain = String::with_capacity(name.len());
    for word in name.split(is_space).filter(|word| !word.is_empty()) {
        if !plain.is_empty() {
            plain.push(' ');
        }
        plain.push_str(word);
    }
    composed(plain)
}
