//! Files that are known not to hold a readable deck. Each is refused by name, so that it is not taken for a list.

use super::Format;
use super::hearthstone::is_deck_code;
use crate::error::Result;
use crate::load::deck::Loaded;
use crate::load::input::Input;
use crate::load::list::{Line, has_counts};
use crate::load::playing_cards::leading_cards;
use crate::load::text::{is_space, starts_in_any_case, without_bullet};
use crate::load::xml;

pub const FORMAT: Format = Format { recognises: |input| identify(input).is_some(), read };

const AS_TEXT: &str = "save or export the deck as plain text, CSV or JSON";

/// The line that gives a file away, what it is, and what to do instead.
type Refusal<'a> = (&'a str, &'static str, &'static str);

fn read(input: Input<'_>) -> Result<Loaded> {
    let (line, what, help) = identify(input).unwrap_or((input.body, "not a deck", AS_TEXT));
    Err(input.error(line, format!("this is {what}"), help))
}

fn identify(input: Input<'_>) -> Option<Refusal<'_>> {
    let head = input.head();
    let first = head.content().next()?;
    if let Some(what) = document(input, first) {
        return Some((first, what, AS_TEXT));
    }
    // Beside a list of cards, a code or a link does no harm.
    if first.starts_with(['[', '{']) || has_counts(input, Line::parse) {
        return None;
    }
    let is_alone = head.content().nth(1).is_none();
    head.content().find_map(|line| by_line(line, is_alone))
}

fn document(input: Input<'_>, first: &str) -> Option<&'static str> {
    let starts = |marks: &[&str]| marks.iter().any(|mark| starts_in_any_case(first, mark));
    let has_tags = || ["</", "/>", "=\"", "='"].iter().any(|mark| input.head().body.contains(mark));
    let is_named_xml = || ["xml", "cod", "dek", "o8d"].iter().any(|extension| input.has_extension(extension));
    if starts(&["{\\rtf", "%PDF-"]) {
        Some("the start of a formatted document, not of a deck")
    } else if starts(&["<!doctype html", "<html"]) {
        Some("the start of a web page, not of a deck")
    } else if !(starts(&["<?", "<!", "<cockatrice"]) || (first.starts_with('<') && (has_tags() || is_named_xml()))) {
        None
    } else if xml::first_names(input).starts_with(&["deck".into(), "section".into()]) {
        Some("an OCTGN deck, whose sections differ from game to game")
    } else {
        Some("XML or HTML, but not a whole deck from Cockatrice or Magic Online")
    }
}

fn by_line(line: &str, is_alone: bool) -> Option<Refusal<'_>> {
    let is_word = !line.contains(is_space);
    let (what, help) = if is_deck_code(line) {
        (
            "a Hearthstone deck code, which holds no names",
            "copy the deck in the game, and save all of it, with the lines that start with `#`",
        )
    } else if starts_in_any_case(line, "ydke://") {
        ("a Yu-Gi-Oh deck link, which holds no names", "export the deck as a `.ydk` file or as text")
    } else if is_alone && is_word && line.contains("://") {
        ("a link, not a deck", "open the link, export the deck as text, and load that file")
    } else if is_alone && is_code(line) {
        ("a deck code, which holds no names", "export the deck as text; if this is one name, put `1x` before it")
    } else if line.contains("|md|") || line.starts_with("md|") {
        ("a LIN file from Bridge Base Online", "export the deal as PBN")
    } else if line.contains('|')
        && line.contains("--")
        && line.chars().all(|sign| "|-:".contains(sign) || is_space(sign))
    {
        ("part of a Markdown table", "save the table as CSV, with commas between the cells and without this line")
    } else if without_bullet(line) != line && ["name:", "card:"].iter().any(|key| without_bullet(line).starts_with(key))
    {
        ("YAML", AS_TEXT)
    } else {
        return None;
    };
    Some((line, what, help))
}

/// Whether a line is like the base 32 or base 64 in which many games share their decks.
fn is_code(line: &str) -> bool {
    let code = line.trim_end_matches('=');
    let digits = code.matches(char::is_numeric).count();
    let is_no_word =
        (code.len() >= 24 && digits > 1) || (code.len() >= 32 && digits > 0) || (code.len() >= 12 && code != line);
    let is_base_64 = code.chars().all(|sign| sign.is_ascii_alphanumeric() || "+/".contains(sign));
    is_no_word && is_base_64 && code.contains(char::is_uppercase) && leading_cards(code).0.len() < 3
}
