//! Printing, loading files, and the command line.

use std::path::Path;

use super::arguments::typed;
use super::{Context, Group, Operation};
use crate::error::{Code, Error, Result};
use crate::frontend::Event;
use crate::limits::Budget;
use crate::load::{File, Notes, Wanted, decode};
use crate::syntax::spelling;
use crate::value::{Text, Value};

pub static GROUP: Group = Group {
    title: "Input and output",
    about: "`print` and the operations that load a file cannot be used inside `prove`, `odds` or `simulate`.",
    operations: &[
        Operation::new("print", &["value"], typed!(print))
            .quiet()
            .summary("Prints a value and passes it on.")
            .examples(&[("1..3 | print | sum", "[1, 2, 3]\n6")]),
        Operation::new("load", &["path"], typed!(load))
            .related(&["load_table", "load_rows", "load_sections", "load_deals", "load_text"])
            .search_words(&["decklist", "open"]).summary(
                "Reads a deck from a file: cards or numbers, a deck list, an app's export, CSV, a workbook or \
                 JSON. The path \"cards.xlsx#Deck\" is one sheet of a workbook. On the command line, \"-\" is standard input.",
            )
            .examples(&[("load \"scripts/burn.txt\" | count \"Mountain\"", "20")]),
        Operation::new("load_table", &["path"], typed!(load_table))
            .summary("Reads a table or a deck list with all that it says about each card. Each copy of a card becomes a map \
                 from the column titles to its details.")
            .examples(&[(
                r#"load_table "scripts/burn.txt" | top"#,
                r#"["name": "Goblin Guide", "set": "ZEN", "number": 126]"#,
            )]),
        Operation::new("load_rows", &["path"], typed!(load_rows))
            .related(&["load_table"])
            .summary("Reads any table or workbook, whether or not it is about cards. Each row becomes a map, whose keys are \
                 the column titles in small letters.")
            .examples(&[(r#"load_rows "scripts/encounters.csv" | top"#, r#"["type": "Smuggler", "level": 1]"#)]),
        Operation::new("load_sections", &["path"], typed!(load_sections))
            .related(&["load"])
            .summary(
                "Reads a deck list as a map from each heading to its cards, the sideboard too. Cards above any \
                 heading are under \"Deck\".",
            )
            .examples(&[(r#"load_sections "scripts/burn.txt" | keys"#, r#"["Deck", "Sideboard"]"#)]),
        Operation::new("load_deals", &["path"], typed!(load_deals))
            .related(&["load"])
            .summary("Reads every bridge deal of a PBN file, or of dealer's output, as four hands: north, east, south and west.")
            .examples(&[(
                r#"load_deals "scripts/boards.pbn" | map (map (count spades))"#,
                "[[4, 3, 3, 3], [1, 3, 4, 5]]",
            )]),
        Operation::new("load_text", &["path"], typed!(load_text))
            .related(&["load", "hand_range"])
            .summary("Reads a whole file as one text, such as a poker range that another program has saved.")
            .examples(&[(r#"load_text "tests/decks/range-file.txt" | hand_range | values | sum"#, "17")]),
        Operation::new("args", &[], typed!(args))
            .summary("The words that the script was given, as a list of texts. On the command line, they follow its name.")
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
    read_file(cx, &path, Wanted::Deck).inspect(|deck| cx.runtime.loaded(deck))
}

fn load_table(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    read_file(cx, &path, Wanted::Table).inspect(|cards| cx.runtime.loaded(cards))
}

fn load_rows(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    read_file(cx, &path, Wanted::Rows).inspect(|rows| cx.runtime.loaded(rows))
}

fn load_sections(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    let sections = read_file(cx, &path, Wanted::Sections)?;
    if let Value::Map(sections) = &sections {
        sections.entries().values().for_each(|cards| cx.runtime.loaded(cards));
    }
    Ok(sections)
}

fn load_deals(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    read_file(cx, &path, Wanted::Deals)
}

/// The text is spelt as it would be in a script, so that it equals the same words typed there.
fn load_text(cx: &mut Context<'_>, path: Text) -> Result<Value> {
    let decoded = decode(name_of(&path), read_bytes(cx, &path)?).map_err(blame_source)?;
    decoded.note.iter().try_for_each(|note| cx.show(Event::Note(note)))?;
    Ok(spelling(&decoded.text).into())
}

/// Reads a text as `load` would read a file.
pub fn read_deck(cx: &mut Context<'_>, name: &str, text: &str) -> Result<Value> {
    let (deck, notes) = File::of_text(name, text).read(Wanted::Deck, cx.budget).map_err(blame_source)?;
    show_notes(cx, &notes).map(|()| deck)
}

fn read_bytes(cx: &mut Context<'_>, path: &str) -> Result<Vec<u8>> {
    let read = cx.frontend(|| "load the deck first, and give it a name with `let`".into())?.read(Path::new(path));
    read.map_err(|error| {
        blame_source(error).or_path_help("a relative path starts at the folder that you ran `trick` in")
    })
}

/// What messages call a file.
fn name_of(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// Splits `cards.xlsx#Deck` into a file and a sheet. Anywhere but after a workbook's name, `#` is part of the path.
fn split_sheet(path: &str) -> (&str, Option<&str>) {
    let is_workbook = |file: &str| {
        file == "-" || [".xlsx", ".xlsm", ".ods"].iter().any(|ending| file.to_ascii_lowercase().ends_with(ending))
    };
    let mark = path.match_indices('#').map(|(place, _)| place).find(|&place| is_workbook(&path[..place]));
    mark.map_or((path, None), |mark| (&path[..mark], Some(&path[mark + 1..])))
}

fn read_file(cx: &mut Context<'_>, path: &str, wanted: Wanted) -> Result<Value> {
    let (file, sheet) = split_sheet(path);
    let bytes = read_bytes(cx, file)?;
    let file = File::open(name_of(path), sheet, bytes, wanted, cx.budget).map_err(blame_source)?;
    file.note.iter().try_for_each(|note| cx.show(Event::Note(note)))?;
    let (value, notes) =
        file.read(wanted, cx.budget).map_err(|error| with_other_reader(blame_source(error), &file, path, cx.budget))?;
    show_notes(cx, &notes).map(|()| value)
}

/// Adds the line to type to an error, if a reader that does not guess makes sense of the file.
fn with_other_reader(error: Error, file: &File<'_>, path: &str, budget: &Budget) -> Error {
    let read = |wanted| file.read(wanted, budget).ok().map(|(value, _)| value);
    let (purpose, operation) = if error.code != Code::Data {
        return error;
    } else if read(Wanted::Deals).is_some() {
        ("its bridge deals", "load_deals")
    } else if read(Wanted::Rows).is_some_and(|rows| has_several_columns(&rows)) {
        ("the table as it stands", "load_rows")
    } else {
        return error;
    };
    error.note(format!("`{operation} {}` reads {purpose}.", Value::from(path).shortened(200)))
}

/// Any list would pass for a table of one column, and `1 Jace, Adept` for the titles of two.
fn has_several_columns(rows: &Value) -> bool {
    let Some(Value::Map(row)) = rows.as_list().and_then(|rows| rows.iter().next()) else { return false };
    let is_title = |key: &Value| key.as_text().is_some_and(|key| !key.starts_with(char::is_numeric));
    row.entries().len() > 1 && row.entries().keys().all(is_title)
}

fn show_notes(cx: &mut Context<'_>, notes: &Notes) -> Result<()> {
    // A note that cannot be shown, inside a form, must not turn into cards that are dropped in silence.
    notes.worded().try_for_each(|note| cx.show(Event::Note(&note))).map_err(|error| {
        notes.worded().fold(error, Error::note).help("read the deck first, and give it a name with `let`")
    })
}

fn blame_source(error: Error) -> Error {
    error.blame(0, String::new())
}
