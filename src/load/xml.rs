//! Walks the elements of an XML file, for the formats that use it. Names match in any letter case.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::builder::DeckBuilder;
use super::deck::Loaded;
use super::deck_line::whole_count;
use super::input::Input;
use super::sections::Aside;
use super::text::{is_space, short, trim};
use crate::error::{Error, Result};
use crate::limits::{MAX_NESTING, too_deep};
use crate::wording::one_line;

const EXPORT_AGAIN: &str = "save or export the deck again from the app that made it";

pub struct Element<'a> {
    input: Input<'a>,
    /// The opening tag.
    written: &'a str,
    name: String,
    /// The root is at depth 0.
    pub depth: usize,
    attributes: Vec<(String, String)>,
}

/// The names of the first elements in lower case, from the root on. A text that is not XML has none.
pub fn first_names(input: Input<'_>) -> Vec<String> {
    let head = trim(input.head().body);
    let mut reader = Reader::from_str(if head.starts_with('<') { head } else { "" });
    let events = std::iter::from_fn(|| reader.read_event().ok().filter(|event| *event != Event::Eof));
    let names = events.filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(name_of(&tag)),
        _ => None,
    });
    names.take(8).collect()
}

/// Builds a deck by showing each element to `visit`.
pub fn read(
    input: Input<'_>,
    mut visit: impl for<'a> FnMut(&Element<'a>, &mut DeckBuilder<'a>) -> Result<()>,
) -> Result<Loaded> {
    // XML does not count a no-break space as a space, but a file that was pasted from a web page is full of them.
    let text = input.text.replace('\u{A0}', " ");
    let input = Input { text: &text, body: trim(&text), ..input };
    let mut builder = DeckBuilder::new(input);
    let mut reader = Reader::from_str(input.body);
    let mut open: Vec<&str> = Vec::new();
    let mut has_root = false;
    loop {
        input.budget.poll()?;
        let rest = &input.body[input.body.floor_char_boundary(reader.buffer_position() as usize)..];
        let event = reader.read_event().map_err(|error| damaged(input, rest.lines().next().unwrap_or(rest), error))?;
        let written =
            trim(&rest[..rest.floor_char_boundary(reader.buffer_position() as usize + rest.len() - input.body.len())]);
        match &event {
            Event::Start(_) | Event::Empty(_) | Event::Text(_)
                if has_root && open.is_empty() && !written.is_empty() =>
            {
                return Err(input.error(written, "this comes after the end of the deck", "keep one deck in each file"));
            }
            Event::Start(tag) | Event::Empty(tag) => {
                has_root = true;
                visit(&Element::new(input, written, tag, open.len())?, &mut builder)?;
                open.extend(matches!(event, Event::Start(_)).then_some(written));
                if open.len() > MAX_NESTING {
                    return Err(input.locate(written, too_deep("this XML").help(EXPORT_AGAIN)));
                }
            }
            Event::End(_) => drop(open.pop()),
            // Entities can swell a small file without limit, and no deck needs them.
            Event::DocType(_) if written.contains('[') => {
                let help = "remove the `<!DOCTYPE …>`, and write the names out in full";
                return Err(input.error(written, "this XML defines entities of its own, which are not read", help));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match open.last() {
        Some(tag) => Err(input.error(tag, "this is never closed, so the file is cut off", EXPORT_AGAIN)),
        None => builder.finish(),
    }
}

fn name_of(tag: &BytesStart<'_>) -> String {
    tag.split(is_space).next().unwrap_or("").to_ascii_lowercase()
}

fn damaged(input: Input<'_>, part: &str, error: quick_xml::Error) -> Error {
    let complaint = one_line(&error.to_string(), 120);
    input.error(part, format!("this XML is damaged or cut off ({complaint})"), EXPORT_AGAIN)
}

impl<'a> Element<'a> {
    fn new(input: Input<'a>, written: &'a str, tag: &BytesStart<'_>, depth: usize) -> Result<Element<'a>> {
        let mut attributes: Vec<(String, String)> = Vec::new();
        for attribute in tag.attributes() {
            input.budget.poll()?;
            let attribute = attribute.map_err(|error| damaged(input, written, error.into()))?;
            let value =
                attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| damaged(input, written, error))?;
            attributes.push((attribute.key.0.to_owned(), value.into_owned()));
        }
        Ok(Element { input, written, name: name_of(tag), depth, attributes })
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }

    /// An attribute's value, which is empty if there is none.
    pub fn get(&self, key: &str) -> &str {
        self.attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)).map_or("", |(_, value)| trim(value))
    }

    /// Adds the card that this element stands for. `count_key` is the attribute that holds its copies.
    pub fn add_card(
        &self,
        builder: &mut DeckBuilder<'a>,
        count_key: &str,
        aside: Option<Aside>,
        details: &[(&str, &str)],
    ) -> Result<()> {
        let name = self.get("name");
        if name.is_empty() {
            return Err(self.error("this card has no name", "export the deck as text, which gives the names"));
        }
        let Some(copies) = whole_count(self.get(count_key)) else {
            let help = format!("give it a whole number, as in `{count_key}=\"4\"`");
            return Err(self.error(format!("`{}` has no clear count", short(name)), help));
        };
        match aside {
            Some(aside) => builder.leave_out(aside, copies),
            None => builder.add(name, copies, self.written, details)?,
        }
        Ok(())
    }

    pub fn error(&self, message: impl Into<String>, help: impl Into<Cow<'static, str>>) -> Error {
        self.input.error(self.written, message, help)
    }
}
