//! JSON, with exact numbers and keys in their order.
//!
//! Left to itself, serde_json would round numbers to floats. So the reader looks ahead at each value: it visits lists
//! and objects, but takes everything else as raw text, which also tells it where in the file that value lies.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Format;
use crate::error::{Error, Result};
use crate::limits::{MAX_NESTING, too_deep};
use crate::load::builder::DeckBuilder;
use crate::load::deck::{Data, Deck, Loaded};
use crate::load::input::Input;
use crate::load::number::{digit_bytes, number};
use crate::load::playing_cards::card;
use crate::load::sections::is_bracketed_heading;
use crate::load::text::{composed, short, trim};

pub const FORMAT: Format = Format { recognises, read };

fn recognises(input: Input<'_>) -> bool {
    let body = trim(input.body);
    input.has_extension("json")
        || (body.starts_with(['[', '{']) && !body.lines().next().is_some_and(is_bracketed_heading))
}

fn read(input: Input<'_>) -> Result<Loaded> {
    let body = trim(input.body);
    let mut reader = Reader { input, rest: body, depth: 0, bytes: 0, fault: None };
    let mut parser = serde_json::Deserializer::from_str(body);
    parser.disable_recursion_limit();
    let data = reader.deserialize(&mut parser).and_then(|data| parser.end().map(|()| data));
    let data = data.map_err(|error| reader.fault.unwrap_or_else(|| malformed(input, body, &error)))?;
    Ok(playing_cards(input, body, &data)?.unwrap_or(Deck::Json(data)).into())
}

/// Judges a list of texts as the names of any other file are judged.
fn playing_cards<'a>(input: Input<'a>, body: &'a str, data: &Data) -> Result<Option<Deck>> {
    let Data::List(items) = data else { return Ok(None) };
    let texts = items.iter().map(|item| if let Data::Text(text) = item { Some(text.as_str()) } else { None });
    let Some(texts) = texts.collect::<Option<Vec<&str>>>() else { return Ok(None) };
    if !texts.iter().any(|text| input.budget.stop.is_raised() || card(text).is_some()) {
        return Ok(None);
    }
    let written: Vec<&RawValue> = serde_json::from_str(body).map_err(|error| malformed(input, body, &error))?;
    let mut builder = DeckBuilder::new(input);
    for (text, written) in texts.into_iter().zip(written) {
        input.budget.poll()?;
        builder.add(text, 1, written.get(), &[])?;
    }
    Ok(Some(builder.finish()?.deck).filter(|deck| matches!(deck, Deck::Cards(_))))
}

/// Turns serde_json's complaint about a slice of the text into one that points at the file.
fn malformed(input: Input<'_>, parsed: &str, error: &serde_json::Error) -> Error {
    let line_start: usize = parsed.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let start = parsed.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let guilty = &parsed[start..parsed.ceil_char_boundary(start + 1)];
    let complaint = error.to_string();
    let complaint = complaint.rsplit_once(" at line ").map_or(complaint.as_str(), |(complaint, _)| complaint);
    let mut help = String::from(if error.is_eof() {
        "close every `[`, `{` and `\"`"
    } else {
        "JSON is one value, with texts in straight double quotes, commas only between items, plain spaces \
         and no comments"
    });
    help.push_str(if input.has_extension("json") {
        "; if this is not meant as JSON, give the file a name that does not end in `.json`"
    } else {
        "; if this is a deck list, it must not start with a bracket, so put `# ` before a title \
         or a count before a card"
    });
    input.error(guilty, format!("this is not valid JSON: {}", complaint.replace("EOF", "the text ends")), help)
}

struct Reader<'a> {
    input: Input<'a>,
    /// The text after the last opening bracket or raw value.
    rest: &'a str,
    depth: usize,
    /// The size of the data so far.
    bytes: usize,
    /// serde's errors hold only a message, so the true error waits here while one of them unwinds the parser.
    fault: Option<Error>,
}

impl<'a> Reader<'a> {
    fn check<T, E: de::Error>(&mut self, result: Result<T>) -> Result<T, E> {
        result.map_err(|error| {
            self.fault = Some(error);
            E::custom("")
        })
    }

    fn pass(&mut self, written: &'a str) {
        self.rest = &self.input.text[self.input.range_of(written).end..];
    }

    fn grow(&mut self, written: &str, bytes: usize) -> Result<()> {
        self.input.budget.poll()?;
        self.bytes = self.bytes.saturating_add(size_of::<Data>() + bytes);
        self.input.reserve(written, self.bytes)
    }

    fn open(&mut self, bracket: &'a str) -> Result<()> {
        self.pass(bracket);
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self
                .input
                .locate(bracket, too_deep("this JSON").help("nest its lists and objects less deeply")));
        }
        self.grow(bracket, 0)
    }

    fn text(&mut self, written: &'a str) -> Result<String> {
        self.pass(written);
        self.grow(written, written.len())?;
        serde_json::from_str(written).map(composed).map_err(|error| malformed(self.input, written, &error))
    }

    fn scalar(&mut self, written: &'a str) -> Result<Data> {
        if written.starts_with('"') {
            return self.text(written).map(Data::Text);
        }
        self.pass(written);
        let number = number(written).map_err(|error| self.input.locate(written, error))?;
        self.grow(written, number.as_ref().map_or(0, digit_bytes))?;
        Ok(match number {
            Some(number) => Data::Number(number),
            None if written == "null" => Data::None,
            None => Data::Truth(written == "true"),
        })
    }

    fn new_key(&mut self, written: &'a str, entries: &IndexMap<String, Data>) -> Result<String> {
        let key = self.text(written)?;
        if entries.contains_key(&key) {
            let message = format!("the key `{}` comes twice in one object", short(&key));
            return Err(self.input.error(written, message, "remove or rename one of the two"));
        }
        Ok(key)
    }
}

impl<'a> DeserializeSeed<'a> for &mut Reader<'a> {
    type Value = Data;

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<Data, D::Error> {
        // The parser has already checked the punctuation between the last value and this one.
        let next = self.rest.trim_start_matches([' ', '\t', '\n', ',', ':', ']', '}']);
        if next.starts_with(['[', '{']) {
            let opened = self.open(&next[..1]);
            self.check(opened)?;
            let data = parser.deserialize_any(&mut *self)?;
            self.depth -= 1;
            return Ok(data);
        }
        let scalar = self.scalar(<&RawValue>::deserialize(parser)?.get());
        self.check(scalar)
    }
}

impl<'a> Visitor<'a> for &mut Reader<'a> {
    type Value = Data;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Data, A::Error> {
        let mut entries = IndexMap::new();
        while let Some(written) = object.next_key::<&RawValue>()? {
            let key = self.new_key(written.get(), &entries);
            entries.insert(self.check(key)?, object.next_value_seed(&mut *self)?);
        }
        Ok(Data::Map(entries.into_iter().collect()))
    }
}
