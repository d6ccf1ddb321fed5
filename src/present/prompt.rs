//! What a person reads when it is their turn: the plays since their last, what they can see, and their options.

use unicode_width::UnicodeWidthStr;

use super::columns::{WIDTH, pad};
use super::shape::{Shape, View};
use crate::chance::Announcement;
use crate::frontend::{Feedback, Prompt};
use crate::seats::{COMMANDS, Menu, spoken};
use crate::value::print::{CardStyle, plain_card, terminal_safe};
use crate::value::{Kind, Same, Value};
use crate::wording::grouped;

/// More would scroll the rest of the turn off the screen. Those that are not listed can still be typed.
const MOST_OPTIONS: usize = 200;
/// A run of whole numbers that is longer than this is given by its ends.
const LONGEST_RUN: usize = 13;

/// One paragraph of a prompt.
#[derive(Clone, Debug)]
pub struct Passage {
    /// Its lines, which are safe for a terminal. A line end must be put after them.
    pub text: String,
    /// If it is a part of `seen` that can be drawn as cards, its label and those cards.
    pub cards: Option<(String, View)>,
}

/// How to write prompts: for so many columns, and with cards in some style.
#[derive(Clone, Copy)]
pub struct Pen {
    pub width: usize,
    pub style: CardStyle,
}

impl Pen {
    pub const PLAIN: Pen = Pen { width: WIDTH, style: plain_card };

    /// The whole prompt. It ends where the person is to type.
    pub fn prompt(self, prompt: &Prompt) -> String {
        self.passages(prompt).into_iter().map(|passage| passage.text + "\n").collect::<String>() + &cursor(prompt)
    }

    /// All that comes before the [`cursor`].
    pub fn passages(self, prompt: &Prompt) -> Vec<Passage> {
        let menu = Menu::of(&prompt.options);
        let words = |text: String| Passage { text, cards: None };
        let mut passages = vec![words(String::new())];
        match &prompt.feedback {
            Some(feedback) => {
                let remark = words(self.feedback(feedback, &menu));
                match feedback {
                    Feedback::Refused(_) => return vec![remark, words(self.options(prompt, &menu))],
                    Feedback::Hint(_) => return vec![remark],
                    Feedback::Undone(_) => passages.insert(0, remark),
                }
            }
            None if !prompt.can_undo => {
                let [undo, hint, stop] = COMMANDS.map(|(word, _)| menu.command(word));
                let number = if menu.is_numbered { " or its number" } else { "" };
                passages.insert(0, words(format!("Type an option{number}, or {undo}, {hint} or {stop}.")));
            }
            None => {}
        }
        passages.extend((!prompt.news.is_empty()).then(|| words(self.news(&prompt.news) + "\n")));
        passages.extend(self.seen(&prompt.seen));
        passages.push(words(self.options(prompt, &menu)));
        passages
    }

    pub(super) fn feedback(self, feedback: &Feedback, menu: &Menu<'_>) -> String {
        match feedback {
            Feedback::Refused(why) => why.clone(),
            Feedback::Hint(option) => format!("A bot would play {}.", menu.name(option, self.style)),
            Feedback::Undone(option) => format!("You take back {}.", spoken(option, self.style)),
        }
    }

    /// A line for each value that was shown, and for each run of plays by one player.
    pub fn news(self, news: &[Announcement]) -> String {
        let line = |run: &[Announcement]| {
            let Announcement { to, by, value: Same(value) } = &run[0];
            let said = Vec::from_iter(run.iter().map(|told| spoken(&told.value.0, self.style))).join(", then ");
            match (by, to) {
                (Some(player), _) if value.kind() == Kind::Card => format!("{} played {said}.", title(player)),
                (Some(player), _) => format!("{} chose {said}.", title(player)),
                (None, Some(player)) => format!("Shown only to {}: {said}", title(player)),
                _ if let Some(text) = value.as_text() => terminal_safe(text).into(),
                _ => format!("Shown: {said}"),
            }
        };
        Vec::from_iter(news.chunk_by(|one, next| one.by.is_some() && one.by == next.by).map(line)).join("\n")
    }

    /// A map gets a row for each of its keys.
    fn seen(self, seen: &Value) -> Vec<Passage> {
        let label = |key| format!("{}:", spoken(key, plain_card));
        let rows: Vec<(String, &Value)> = match seen {
            Value::None => Vec::new(),
            Value::Map(map) => map.entries().iter().map(|(key, value)| (label(key), value)).collect(),
            _ => vec![("You see:".to_owned(), seen)],
        };
        let column = rows.iter().map(|(label, _)| label.width()).filter(|&width| width < self.width / 3).max();
        let row = |(label, value): (String, &Value)| {
            let start = pad(&format!("  {label} "), column.unwrap_or(0) + 3);
            let [plain, styled] = [plain_card, self.style].map(|style| spoken(value, style));
            let words =
                plain.split(' ').zip(styled.split(' ')).map(|(plain, styled)| (plain.width(), styled.to_owned()));
            let text = self.filled(start, words, " ");
            let is_empty = value.as_list().is_some_and(|list| list.is_empty());
            let cards =
                if let (Shape::Cards(view), false) = (Shape::of(value), is_empty) { Some((label, view)) } else { None };
            Passage { text, cards }
        };
        rows.into_iter().map(row).collect()
    }

    fn options(self, Prompt { options, .. }: &Prompt, menu: &Menu<'_>) -> String {
        let start = "Options: ".to_owned();
        let follows =
            |pair: &[Value]| matches!(pair, &[Value::Int(one), Value::Int(next)] if one.checked_add(1) == Some(next));
        if options.len() > LONGEST_RUN && options.windows(2).all(follows) {
            return format!("{start}{:?} to {:?}", options[0], options[options.len() - 1]);
        }
        let entry = |(number, option): (usize, &Value)| {
            let number = if menu.is_numbered { format!("{number}) ") } else { String::new() };
            (number.len() + menu.name(option, plain_card).width(), number + &menu.name(option, self.style))
        };
        let rest =
            (options.len() > MOST_OPTIONS).then(|| format!("and {} more", grouped(options.len() - MOST_OPTIONS)));
        let entries = (1..).zip(options).take(MOST_OPTIONS).map(entry).chain(rest.map(|rest| (rest.len(), rest)));
        self.filled(start, entries, if menu.is_numbered { "   " } else { " | " })
    }

    /// Puts as many pieces on each line as fit, under the first. Each comes with its width, since a style takes no room.
    fn filled(self, mut text: String, pieces: impl Iterator<Item = (usize, String)>, gap: &str) -> String {
        let margin = text.width();
        let mut column = margin;
        for (width, piece) in pieces {
            if column > margin && column + gap.len() + width > self.width {
                text += &format!("\n{:margin$}", "", margin = margin.min(self.width / 2));
                column = margin;
            } else if column > margin {
                text += gap;
                column += gap.len();
            }
            text += &piece;
            column += width;
        }
        text
    }
}

/// The start of the line that a person types on.
pub fn cursor(prompt: &Prompt) -> String {
    format!("{}> ", title(&prompt.player))
}

/// A player's name, or "Player 2" for a number.
pub fn title(player: &Value) -> String {
    format!("{}{}", if player.as_text().is_some() { "" } else { "Player " }, spoken(player, plain_card))
}
