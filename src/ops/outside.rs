//! Printing, files and the command line.

use std::path::Path;

use super::arguments::typed;
use super::{Context, Group, Operation};
use crate::error::{Error, Result};
use crate::frontend::Event;
use crate::limits::Budget;
use crate::load::{self, Cell, Data, Deck, Loaded, Table};
use crate::value::{List, ListBuilder, Map, Text, Value};

pub static GROUP: Group = Group {
    title: "Input and output",
    about: "`print`, `load` and `load_table` cannot be used inside `prove`, `odds` or `simulate`.",
    operations: &[
        Operation::new("print", &["value"], typed!(print))
            .quiet()
            .summary("Prints a value and passes it on.")
            .examples(&[("1..3 | print | sum", "[1, 2, 3]\n6")]),
        Operation::new("load", &["path"], typed!(load))
            .summary(
                "Reads a deck from a file: cards or numbers, a deck list, an app's export, CSV or JSON. \
                 The path \"-\" is standard input.",
            )
            .examples(&[("load \"scripts/burn.txt\" | count \"Mountain\"", "20")]),
        Operation::new("load_table", &["path"], typed!(load_table))
            .summary("Reads a table or a deck list as one map for each copy of a card, with all its columns.")
            .examples(&[(
                r#"load_table "scripts/burn.txt" | top"#,
                r#"["name": "Goblin Guide", "set": "ZEN", "number": 126]"#,
            )]),
        Operation::new("args", &[], typed!(args))
            .summary("The script's arguments from the command line, as a list of texts.")
            .examples(&[("args | map number | sum", "0")]),
    ],
};

fn print(cx: &mut Context<'_>, value: Value) -> Result<Value> {
    cx.show(Event::Print(&value)).map(|()| value)
}

fn args(cx: &mut Context<'_>) -> Result<Vec<Value>> {
    Ok(cx.runtime.frontend().arguments().iter().map(|argument| argument.as_str().into()).collect())
}

fn load(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    let (name, text) = read_file(cx, &path)?;
    read_deck(cx, name, &text).inspect(|deck| cx.runtime.loaded(deck))
}

fn load_table(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    let (name, text) = read_file(cx, &path)?;
    let (loaded, table) = load::read_table(name, &text, cx.budget).map_err(blame_source)?;
    let Value::List(names) = accept(cx, loaded)? else { unreachable!("only JSON gives anything but a list") };
    let cards = to_maps(&names, table, cx.budget)?.into();
    cx.runtime.loaded(&cards);
    Ok(cards)
}

/// The name of a file as messages give it, and its text.
fn read_file<'a>(cx: &mut Context<'_>, path: &'a str) -> Result<(&'a str, String)> {
    let read = cx.frontend(|| "load the deck first, and give it a name with `let`".into())?.read(Path::new(path));
    let bytes = read.map_err(|error| {
        blame_source(error).or_path_help("a relative path starts at the folder that you ran `trick` in")
    })?;
    let name = if path == "-" { "standard input" } else { path };
    let decoded = load::decode(name, bytes).map_err(blame_source)?;
    show_notes(cx, decoded.note.as_slice())?;
    Ok((name, decoded.text))
}

/// Reads the text of a deck file.
pub fn read_deck(cx: &mut Context<'_>, name: &str, text: &str) -> Result<Value> {
    let loaded = load::read(name, text, cx.budget).map_err(blame_source)?;
    accept(cx, loaded)
}

/// Makes a value of a deck, and passes on any notes about how it was read.
fn accept(cx: &mut Context<'_>, loaded: Loaded) -> Result<Value> {
    // A note that cannot be shown, inside a form, must not turn into cards that are dropped in silence.
    show_notes(cx, &loaded.notes).map_err(|error| {
        loaded.notes.iter().fold(error, Error::note).help("read the deck first, and give it a name with `let`")
    })?;
    // A caution is about cards that were kept, so it is no reason to stop a form.
    if cx.frontend(String::new).is_ok() {
        show_notes(cx, &loaded.cautions)?;
    }
    Ok(match loaded.deck {
        Deck::Integers(integers) => integers.into(),
        Deck::Cards(cards) => cards.into(),
        Deck::Numbers(numbers) => ListBuilder::collect(numbers.into_iter().map(Value::number), cx.budget)?.into(),
        Deck::Names(names) => {
            let copies = names.into_iter().flat_map(|(name, count)| std::iter::repeat_n(Value::from(name), count));
            ListBuilder::collect(copies.map(Ok), cx.budget)?.into()
        }
        Deck::Json(data) => from_json(data, cx.budget)?,
    })
}

/// A map for each card of a deck. The copies that one row stands for share theirs.
fn to_maps(names: &List, table: Table, budget: &Budget) -> Result<List> {
    let keys: Vec<Value> = std::iter::once("name".to_owned()).chain(table.keys).map(Value::from).collect();
    let mut rows = table.rows.into_iter();
    let mut cards = ListBuilder::expecting(names.len());
    let mut place = 0;
    while place < names.len() {
        let (copies, cells) = rows.next().map_or((1, Vec::new()), |row| (row.copies, row.cells));
        let mut values = vec![Value::None; keys.len()];
        values[0] = names.at(place);
        for (column, cell) in cells {
            values[column + 1] = match cell {
                Cell::Number(number) => Value::number(number)?,
                Cell::Text(text) => text.into(),
            };
        }
        let card: Value = keys.iter().cloned().zip(values).collect::<Map>().into();
        for _ in 0..copies {
            budget.poll()?;
            cards.push(card.clone(), budget)?;
        }
        place += copies;
    }
    Ok(cards.finish())
}

fn blame_source(error: Error) -> Error {
    error.blame(0, String::new())
}

fn show_notes(cx: &mut Context<'_>, notes: &[String]) -> Result<()> {
    notes.iter().try_for_each(|note| cx.show(Event::Note(note)))
}

fn from_json(data: Data, budget: &Budget) -> Result<Value> {
    Ok(match data {
        Data::None => Value::None,
        Data::Truth(truth) => truth.into(),
        Data::Number(number) => Value::number(number)?,
        Data::Text(text) => text.into(),
        Data::List(items) => {
            let list: List = ListBuilder::collect(items.into_iter().map(|item| from_json(item, budget)), budget)?;
            list.into()
        }
        Data::Map(entries) => {
            let entries = entries.into_iter().map(|(key, value)| Ok((key.into(), from_json(value, budget)?)));
            entries.collect::<Result<Map>>()?.into()
        }
    })
}
