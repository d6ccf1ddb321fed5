//! Lays out one step of `--trace`: its source on the left, and the deck after it on the right.

use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, DIM, card_style, card_symbol, paint};
use crate::frontend::Step;
use crate::present::output::Stage;
use crate::present::text::{pad, wrap};
use crate::present::view::View;
use crate::value::print::terminal_safe;
use crate::wording::grouped;

/// A row is a suit's length where it can be, so that a pack is four rows and a card stays in its column.
const CARDS_IN_ROW: usize = 13;

pub fn lines(trace: &Stage, width: usize, colored: bool) -> String {
    let sign = match trace.step {
        Step::Start => "",
        Step::Stage => "| ",
        Step::Choice => "? ",
    };
    let indent = "  ".repeat(trace.depth.min(4));
    let label = terminal_safe(&format!("{indent}{sign}{}", trace.label)).into_owned();
    // The label's column is narrow enough to leave thirteen cards room at 80 columns.
    let wanted = if trace.label_width == 0 { label.width() } else { indent.len() + 2 + trace.label_width };
    let column = wanted.min((width * 3 / 10).max(8));
    let rows = Deck { room: width.saturating_sub(column + 3).max(8), colored }.rows(&trace.view, &trace.moved);

    let mut text = String::new();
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
    fn rows(self, view: &View, moved: &[bool]) -> Vec<String> {
        match view {
            View::Piles(piles, count) => self.piles(piles, *count),
            View::Deck(_, 0) => vec!["[]".to_owned()],
            View::Deck(cards, count) => self.cards(cards, *count, moved),
            View::Card(card) => vec![card.to_string()],
            View::Number(source) | View::Name { source, .. } | View::Other(source) => wrap(source, self.room, 1),
        }
    }

    /// Each pile on rows of its own, after its number.
    fn piles(self, piles: &[View], count: usize) -> Vec<String> {
        let margin = piles.len().to_string().len() + 2;
        let inner = Deck { room: self.room.saturating_sub(margin).max(4), ..self };
        let mut rows = Vec::new();
        for (number, pile) in (1..).zip(piles) {
            let heading = |row: usize| pad(&if row == 0 { format!("{number}:") } else { String::new() }, margin);
            let pile = inner.rows(pile, &[]).into_iter().enumerate();
            rows.extend(pile.map(|(row, cards)| paint(&heading(row), DIM, self.colored) + &cards));
        }
        rows.extend(self.more(count, piles.len()));
        rows
    }

    /// The cards in columns. In colour, those that are not where they were are bold and underlined.
    fn cards(self, cards: &[View], count: usize, moved: &[bool]) -> Vec<String> {
        let cell = |(index, card): (usize, &View)| {
            let (text, style) = match card {
                &View::Card(card) if self.colored => (card_symbol(card), card_style(card)),
                View::Number(source) | View::Name { source, .. } | View::Other(source) => {
                    (clip(source, self.room), Style::new())
                }
                other => (self.rows(other, &[]).concat(), Style::new()),
            };
            (text, if moved.get(index) == Some(&true) { style.bold().underline() } else { style })
        };
        let cells: Vec<(String, Style)> = cards.iter().enumerate().map(cell).collect();
        let least = if let View::Card(_) = cards[0] { "10H".len() } else { 1 };
        let cell_width = cells.iter().map(|(text, _)| text.width()).max().unwrap_or(0).max(least);
        let fitting = ((self.room + 1) / (cell_width + 1)).max(1);
        let in_row = if cells.len() <= fitting { fitting } else { fitting.min(CARDS_IN_ROW) };
        let padded = |(text, style): &(String, Style)| {
            " ".repeat(cell_width - text.width()) + &paint(text, *style, self.colored)
        };
        let rows = cells.chunks(in_row).map(|row| row.iter().map(padded).collect::<Vec<_>>().join(" "));
        rows.chain(self.more(count, cards.len())).collect()
    }

    fn more(self, count: usize, shown: usize) -> Option<String> {
        (count > shown).then(|| paint(&format!("… {} in all", grouped(count)), DIM, self.colored))
    }
}
