//! What a text's words alone say about files. Nothing is run, so the page may ask at any time.

use std::path::Path;

use serde_json::{Value as Json, json};
use trick::unstable::{Class, highlight, own_names};

use crate::files::name_in;

type Token<'a> = (&'a str, Class);

/// The files that a script may read.
///
/// `used` has the scripts that it uses. `named` has every text in quotes, since any of them may come to be loaded.
/// `computesAName` says that these may not be all, as with `load "{n}.txt"`.
pub fn mentions(source: &str) -> Json {
    let tokens = tokens(source);
    let (mut used, mut named, mut computes_a_name) = (Vec::new(), Vec::new(), false);
    for (place, &token) in tokens.iter().enumerate() {
        let argument = leading_text(&tokens[place + 1..]);
        match token {
            ("use", Class::Keyword) => used.extend(argument.map(|path| name_in(Path::new(path)))),
            (name, Class::Operation) if name.starts_with("load") => computes_a_name |= argument.is_none(),
            _ => {}
        }
        if let Some(path) = leading_text(&tokens[place..]) {
            // `cards.xlsx#Deck` is a sheet of `cards.xlsx`.
            let ends = path.match_indices('#').map(|(mark, _)| mark).chain([path.len()]);
            named.extend(ends.map(|end| name_in(Path::new(&path[..end]))));
        }
    }
    json!({ "used": used, "named": named, "computesAName": computes_a_name })
}

/// Whether a text is more like a deck list than a script: it has several lines, and few of them are code.
///
/// `load` cannot be the judge. It takes nearly any line for the name of a card, and it refuses some real lists, which
/// their owners would still want as files, so as to be told what to mend.
pub fn is_like_a_list(text: &str) -> bool {
    let lines = Vec::from_iter(text.lines().map(tokens).filter(|line| !line.is_empty()));
    lines.len() > 1 && 3 * lines.iter().filter(|line| is_code(line)).count() < lines.len()
}

/// A card's name may have one of the language's words in it, as `Fire and Ice` does, but seldom starts with one.
fn is_code(line: &[Token<'_>]) -> bool {
    let starts_as_code = matches!(line, [(_, Class::Keyword | Class::Operation), ..]);
    let pipes_into_a_name =
        |pair: &[Token<'_>]| matches!(pair, [(_, Class::Pipe), (_, Class::Operation | Class::Plain)]);
    starts_as_code || line.windows(2).any(pipes_into_a_name) || line.iter().any(|(text, _)| *text == "=")
}

fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut pieces = highlight(source, &own_names(source));
    pieces.retain(|&(text, class)| class != Class::Plain || !text.trim().is_empty());
    pieces
}

/// What is between the quotes, if the tokens start with a text in which nothing is worked out.
fn leading_text<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    match *tokens {
        [("\"", _), (text, Class::Literal), ("\"", _), ..] => Some(text),
        [(text, Class::Literal), ..] => text.strip_prefix('\'')?.strip_suffix('\''),
        _ => None,
    }
}
