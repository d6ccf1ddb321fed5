//! Colour. Results use only red, and attributes such as bold, which can be read on dark and light backgrounds alike.

use std::fmt;

use anstyle::{AnsiColor, Style};
use clap::ColorChoice;

use crate::core::cards::Card;
use crate::present::highlight::Class;

pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

/// Whether standard output and standard error can take escape codes. The classic Windows console must be asked to.
pub fn enable_escapes() -> [bool; 2] {
    #[cfg(windows)]
    return [console::Term::stdout(), console::Term::stderr()]
        .map(|stream| !stream.is_term() || stream.features().colors_supported());
    #[cfg(not(windows))]
    [true; 2]
}

/// Whether to use colour on a stream. `auto` follows `NO_COLOR`, `CLICOLOR_FORCE` and `TERM`.
pub fn is_colored(choice: ColorChoice, stream: &impl anstream::stream::RawStream, takes_escapes: bool) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        // anstream would colour even a dumb terminal wherever `CI` is set.
        ColorChoice::Auto if std::env::var_os("TERM").is_some_and(|term| term == "dumb") => false,
        ColorChoice::Auto => takes_escapes && anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never,
    }
}

pub fn paint(text: &str, style: Style, colored: bool) -> String {
    if colored { format!("{style}{text}{style:#}") } else { text.to_owned() }
}

pub fn class_style(class: Class) -> Style {
    // These colours are the middle tones, which a terminal's theme keeps readable on its own background.
    match class {
        Class::Plain => Style::new(),
        Class::Keyword => AnsiColor::Magenta.on_default().bold(),
        Class::Operation => AnsiColor::Cyan.on_default(),
        Class::Literal => AnsiColor::Green.on_default(),
        Class::Card(card) => card_style(card).bold(),
        Class::Pipe => BOLD,
        Class::Comment => DIM,
        Class::Fault => AnsiColor::Red.on_default().underline(),
    }
}

/// Red suits are red and black ones are the terminal's own ink. A face-up card is a block of colour.
pub fn card_style(card: Card) -> Style {
    let ink = Style::new().fg_color(card.suit().filter(|suit| suit.is_red()).map(|_| AnsiColor::Red.into()));
    if card.is_face_up() { ink.invert() } else { ink }
}

/// The card with its suit as a symbol, which the language reads back as well as a letter.
pub fn card_symbol(card: Card) -> String {
    let mut name = card.to_string();
    if let Some(suit) = card.suit() {
        name.pop();
        name.push(['♣', '♦', '♥', '♠'][suit as usize]);
    }
    name
}

pub fn colored_card(card: Card, out: &mut dyn fmt::Write) -> fmt::Result {
    out.write_str(&paint(&card_symbol(card), card_style(card), true))
}
