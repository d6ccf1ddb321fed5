//! Lays out one step of `--trace`: its source on the left, and the deck after it on the right.

use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, DIM, card_style, card_symbol, paint};
use crate::display::{pad, wrap};
use crate::error::grouped;
use crate::frontend::{Step, Trace};
use crate::value::print::terminal_safe;
use crate::value::{Kind, List, Value};

/// A row is a suit's length where it can be, so that a pack is four rows and a card stays in its column.
const CARDS_IN_ROW: usize = 13;
const MOST_CARDS: usize = 208;
const MOST_PILES: usize = 26;

pub fn lines(trace: &Trace<'_>, width: usize, colored: bool) -> String {
    let (sign, before) = match trace.step {
        Step::Start => ("", None),
        Step::Stage { before } => ("| ", Some(before)),
        Step::Choice => ("? ", None),
    };
    let indent = "  ".repeat(trace.depth.min(4));
    let label = terminal_safe(&format!("{indent}{sign}{}", trace.label)).into_owned();
    // The label's column is narrow enough to leave thirteen cards room at 80 columns.
    let wanted = if trace.label_width == 0 { label.width() } else { indent.len() + 2 + trace.label_width };
    let column = wanted.min((width * 3 / 10).max(8));
    let rows = Deck { room: width.saturating_sub(column + 3).max(8), colored }.rows(trace.value, before);

    let mut text = String::new();
    if matches!(trace.step, Step::Start) && trace.depth == 0 {
        text.push('\n');
    }
    // A label that is too long for its column gets a line of its own.
    let fits = label.width() <= column;
    if !fits {
        text += &(paint(&clip(&label, width), BOLD, colored) + "\n");
    }
    for (index, row) in rows.iter().enumerate() {
        let label = paint(&pad(if index == 0 && fits { &label } else { "" }, column), BOLD, colored);
        text += &format!("{label} {} {row}\n", paint("│", DIM, colored));
    }
    text
}

fn clip(text: &str, width: usize) -> String {
    let mut used = 0;
    let kept = text.graphemes(true).take_while(|letter| {
        used += letter.width();
        used < width
    });
    if text.width() <= width { text.to_owned() } else { kept.chain(["…"]).collect() }
}

#[derive(Clone, Copy)]
struct Deck {
    room: usize,
    colored: bool,
}

impl Deck {
    fn rows(self, value: &Value, before: Option<&Value>) -> Vec<String> {
        match value {
            Value::List(piles)
                if !piles.is_empty() && piles.iter().take(MOST_PILES).all(|pile| pile.kind() == Kind::List) =>
            {
                self.piles(piles)
            }
            Value::List(cards) if !cards.is_empty() => self.cards(
                cards,
                before.and_then(|before| if let Value::List(before) = before { Some(before) } else { None }),
            ),
            other => wrap(&other.shortened(4 * self.room), self.room, 1),
        }
    }

    /// Each pile on rows of its own, after its number.
    fn piles(self, piles: &List) -> Vec<String> {
        let margin = piles.len().min(MOST_PILES).to_string().len() + 2;
        let inner = Deck { room: self.room.saturating_sub(margin).max(4), ..self };
        let mut rows = Vec::new();
        for (number, pile) in (1..).zip(piles.iter().take(MOST_PILES)) {
            let pile = match &pile {
                Value::List(cards) if !cards.is_empty() => inner.cards(cards, None),
                empty => vec![empty.brief()],
            };
            let heading = |row: usize| pad(&if row == 0 { format!("{number}:") } else { String::new() }, margin);
            rows.extend(pile.iter().enumerate().map(|(row, cards)| paint(&heading(row), DIM, self.colored) + cards));
        }
        rows.extend(self.more(piles.len(), MOST_PILES));
        rows
    }

    /// The cards in columns. In colour, those that are not where they were are bold and underlined.
    fn cards(self, cards: &List, before: Option<&List>) -> Vec<String> {
        // After a stage that changed the size, nearly all would be marked, and the marks would say nothing.
        let before = before.filter(|before| before.len() == cards.len());
        let cell = |(index, card): (usize, Value)| {
            let (text, style) = match &card {
                Value::Card(word) if self.colored => (card_symbol(word.card()), card_style(word.card())),
                other => (clip(&other.shortened(4 * self.room), self.room), Style::new()),
            };
            let moved = before.is_some_and(|before| before.at(index) != card);
            (text, if moved { style.bold().underline() } else { style })
        };
        let cells = Vec::from_iter(cards.iter().take(MOST_CARDS).enumerate().map(cell));
        let least = if cards.at(0).kind() == Kind::Card { "10H".len() } else { 1 };
        let cell_width = cells.iter().map(|(text, _)| text.width()).max().unwrap_or(0).max(least);
        let fitting = ((self.room + 1) / (cell_width + 1)).max(1);
        let in_row = if cells.len() <= fitting { fitting } else { fitting.min(CARDS_IN_ROW) };
        let padded = |(text, style): &(String, Style)| {
            " ".repeat(cell_width - text.width()) + &paint(text, *style, self.colored)
        };
        let rows = cells.chunks(in_row).map(|row| Vec::from_iter(row.iter().map(padded)).join(" "));
        rows.chain(self.more(cards.len(), MOST_CARDS)).collect()
    }

    fn more(self, count: usize, shown: usize) -> Option<String> {
        (count > shown).then(|| paint(&format!("… {} in all", grouped(count)), DIM, self.colored))
    }
}
