//! Lays out `--trace`: the source of each line on the left, and the cards or the value that it gave on the right.

use anstyle::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, DIM, card_style, card_symbol, paint};
use crate::frontend::{Action, Line, Occasion, Pile, Trace};
use crate::present::columns::{pad, wrap};
use crate::value::Value;
use crate::value::print::terminal_safe;

/// A row is a suit's length where it can be, so that a pack is four rows and a card stays in its column.
const CARDS_IN_ROW: usize = 13;
const DEEPEST_INDENT: usize = 4;

/// The lead-up is left out, since it was shown when it ran.
pub fn lay_out(trace: &Trace<Value>, width: usize, colored: bool) -> String {
    let mut lines = &trace.lines[trace.lead_up..];
    // A statement's result is about to be printed.
    if let [before @ .., Line { action: Action::Outcome, depth: 0, .. }] = lines
        && trace.occasion == Occasion::Statement
    {
        lines = before;
    }
    // The labels' column is narrow enough to leave thirteen cards room at 80 columns.
    let most = (width * 3 / 10).max(8);
    let with_cards = lines.iter().filter(|line| has_rows(line));
    let column = with_cards.map(|line| label(line).width()).max().unwrap_or(0).min(most);
    let painter = Painter { cards: &trace.cards, room: width.saturating_sub(column + 3).max(8), colored };

    let mut text = if lines.is_empty() { String::new() } else { "\n".to_owned() };
    let mut before = trace.lines[..trace.lead_up].last().map_or(&[][..], |line| &line.piles);
    for line in lines {
        let label = label(line);
        // A heading, or a label that is too long for its column, gets a line of its own.
        let fits = label.width() <= column && has_rows(line);
        if line.action == Action::Announcement {
            let said = wrap(&terminal_safe(&line.meaning), width.saturating_sub(label.width() + 1).max(20), 0);
            let said = said.join(&format!("\n{}", " ".repeat(label.width() + 1)));
            text += &(format!("{} {said}", paint(&label, BOLD, colored)).trim_end().to_owned() + "\n");
        } else if !fits {
            text += &(paint(&clip(&label, width), BOLD, colored) + "\n");
        }
        if !has_rows(line) {
            continue;
        }
        for (index, row) in painter.rows(line, before).iter().enumerate() {
            let label = paint(&pad(if index == 0 && fits { &label } else { "" }, column), BOLD, colored);
            text += &format!("{label} {} {row}\n", paint("│", DIM, colored));
        }
        before = &line.piles;
    }
    text
}

fn has_rows(line: &Line) -> bool {
    !matches!(line.action, Action::Heading | Action::Announcement)
}

fn label(line: &Line) -> String {
    let sign = match line.action {
        Action::Choice => "? ",
        Action::Outcome => "= ",
        Action::Gap => "… ",
        _ if line.is_piped && line.round.is_none() => "| ",
        _ => "",
    };
    let indent = "  ".repeat(line.depth.min(DEEPEST_INDENT));
    let round = line.round.map(|round| format!("round {round}: ")).unwrap_or_default();
    // The heading has already said what this is the outcome of.
    let source = if line.action == Action::Outcome && line.depth > 0 { "" } else { &line.label };
    terminal_safe(format!("{indent}{sign}{round}{source}").trim_end()).into_owned()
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
struct Painter<'a> {
    cards: &'a [Value],
    room: usize,
    colored: bool,
}

impl Painter<'_> {
    /// The value, or else each pile that the line gave, after its variable or its number if it has one.
    fn rows(self, line: &Line, before: &[Pile]) -> Vec<String> {
        if let Some(value) = &line.value {
            return wrap(&terminal_safe(value), self.room, 1);
        }
        let piles: Vec<_> = line.piles.iter().filter(|pile| pile.is_in_use).collect();
        let is_game = line.piles.iter().any(|pile| pile.is_variable);
        let heading = |pile: &Pile| match pile.number {
            _ if let Some(name) = pile.name.as_ref().filter(|_| is_game) => {
                format!("{}: ", terminal_safe(name))
            }
            Some(number) => format!("{number}: "),
            None if is_game => "aside: ".to_owned(),
            None if piles.len() > 1 => "-: ".to_owned(),
            None => String::new(),
        };
        let margin = piles.iter().map(|pile| heading(pile).width()).max().unwrap_or(0);
        let inner = Painter { room: self.room.saturating_sub(margin).max(4), ..self };
        let mut rows = Vec::new();
        for pile in &piles {
            for (index, cards) in inner.pile(pile, before).into_iter().enumerate() {
                let heading = pad(&if index == 0 { heading(pile) } else { String::new() }, margin);
                rows.push(paint(&heading, DIM, self.colored && margin > 0) + &cards);
            }
        }
        rows
    }

    /// The cards in columns. In colour, those that have moved within their pile, or turned, are bold and underlined.
    fn pile(self, Pile { cards, .. }: &Pile, before: &[Pile]) -> Vec<String> {
        let Some(&(top, _)) = cards.first() else { return vec!["[]".to_owned()] };
        let old =
            before.iter().find(|old| old.cards.len() == cards.len() && old.cards.iter().any(|&(id, _)| id == top));
        let cell = |(index, &(id, is_face_up)): (usize, &(usize, bool))| {
            let (text, style) = match &self.cards[id] {
                Value::Card(word) => {
                    let card = word.card().facing(is_face_up);
                    if self.colored { (card_symbol(card), card_style(card)) } else { (card.to_string(), Style::new()) }
                }
                other => (clip(&other.shortened(self.room), self.room), Style::new()),
            };
            let has_moved = old.is_some_and(|old| old.cards[index] != (id, is_face_up));
            (text, if has_moved { style.bold().underline() } else { style })
        };
        let cells: Vec<(String, Style)> = cards.iter().enumerate().map(cell).collect();
        let least = if let Value::Card(_) = self.cards[top] { "10H".len() } else { 1 };
        let cell_width = cells.iter().map(|(text, _)| text.width()).max().unwrap_or(0).max(least);
        let fitting = ((self.room + 1) / (cell_width + 1)).max(1);
        let in_row = if cells.len() <= fitting { fitting } else { fitting.min(CARDS_IN_ROW) };
        let padded = |(text, style): &(String, Style)| {
            " ".repeat(cell_width - text.width()) + &paint(text, *style, self.colored)
        };
        cells.chunks(in_row).map(|row| row.iter().map(padded).collect::<Vec<_>>().join(" ")).collect()
    }
}
