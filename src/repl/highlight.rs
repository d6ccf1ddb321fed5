//! Colours for the line being typed, from the real lexer.

use anstyle::{AnsiColor, Style};
use rustyline::GraphemeClusterMode;

use super::commands::Request;
use super::entry::range;
use crate::cli::style::{BOLD, DIM, card_style};
use crate::ops;
use crate::syntax::token::Kind;
use crate::syntax::tokenize;
use crate::value::print::is_unsafe;

// These three are the middle tones, which a terminal's theme keeps readable on its own background.
const KEYWORD: Style = AnsiColor::Magenta.on_default().bold();
const OPERATION: Style = AnsiColor::Cyan.on_default();
const LITERAL: Style = AnsiColor::Green.on_default();
const FAULT: Style = AnsiColor::Red.on_default().underline();
const PLAIN: Style = Style::new();

/// The whole line, in pieces that each have one style.
pub fn pieces<'a>(line: &'a str, names: &[String]) -> Vec<(&'a str, Style)> {
    if let Some(request) = Request::read(line, names) {
        let (command, argument) = line.split_at(line.len() - request.argument.len());
        return vec![(command, KEYWORD), (argument, PLAIN)];
    }
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for token in tokenize(line, 0) {
        let place = range(token.span);
        let written = &line[place.clone()];
        pieces.extend([(&line[copied..place.start], PLAIN), (written, style(token.kind, written, names))]);
        copied = place.end;
    }
    pieces
}

fn style(kind: Kind, written: &str, names: &[String]) -> Style {
    match kind {
        Kind::Name if ops::named(written).is_some() && !names.iter().any(|name| name == written) => OPERATION,
        Kind::Card(card) => card_style(card).bold(),
        Kind::Number | Kind::True | Kind::False | Kind::None | Kind::Word => LITERAL,
        Kind::RawText | Kind::OpenText | Kind::Characters | Kind::Escape(_) | Kind::CloseText => LITERAL,
        // A text that is not closed is most likely still being typed.
        Kind::Invalid(_) if matches!(written, "\"" | "'") => LITERAL,
        Kind::Invalid(_) => FAULT,
        Kind::Comment => DIM,
        Kind::Pipe => BOLD,
        _ if kind.is_keyword() => KEYWORD,
        _ => PLAIN,
    }
}

/// Replaces whatever a terminal would obey with a mark as wide as the editor takes it to be, to keep the cursor right.
pub fn disarmed(text: &str, widths: GraphemeClusterMode) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match is_unsafe(character) && !matches!(character, '\n' | '\t') {
            true => safe += &"\u{FFFD}".repeat(widths.width(character.encode_utf8(&mut [0; 4])).into()),
            false => safe.push(character),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operation_loses_its_colour_inside_a_text_and_when_the_user_takes_its_name() {
        let pieces = pieces("let d = top | sort \"take\" && # take", &["top".to_owned()]);
        let styled = Vec::from_iter(pieces.into_iter().filter(|&(text, style)| style != PLAIN && text != "\""));
        let expected =
            [("let", KEYWORD), ("|", BOLD), ("sort", OPERATION), ("take", LITERAL), ("&&", FAULT), ("# take", DIM)];
        assert_eq!(styled, expected);
    }

    proptest::proptest! {
        #[test]
        fn the_pieces_are_the_whole_line(line in r#"[:a-cA"'{}\\#|^ \n\t1.é♠\x1b]{0,24}"#) {
            proptest::prop_assert_eq!(String::from_iter(pieces(&line, &[]).into_iter().map(|(text, _)| text)), line);
        }
    }
}
