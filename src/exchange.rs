//! Values in and out of a session as plain data, for a binding to another language. It is part of `unstable`.

use std::path::Path;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::core::cards::Card;
use crate::embed::{Error, Host, Hosted, Session};
use crate::error::{Code, Result};
use crate::frontend::{Event, Frontend};
use crate::limits::Budget;
use crate::ops::operators::repeated_key;
use crate::session::Script;
use crate::syntax::token::Kind;
use crate::syntax::{spelling, tokenize};
use crate::value::{Entries, ListBuilder, Map, Value};
use crate::wording::clipped;

/// Any value but a function. Unlike a [`Value`](crate::Value), it can go to another thread.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// `none`.
    None,
    /// `true` or `false`.
    Truth(bool),
    /// A whole number that fits.
    Int(i64),
    /// Any other number, as a numerator and a denominator in hexadecimal.
    Ratio(String, String),
    /// A playing card.
    Card(Card),
    /// A text.
    Text(String),
    /// The items, top card first.
    List(Vec<Data>),
    /// The keys and values, in order.
    Map(Vec<(Data, Data)>),
}

/// Reads a card however a file might spell it, such as `AS`, `10♥`, `^2d` or `Queen of Clubs`.
pub fn card(spelling: &str) -> Option<Card> {
    Card::from_spelling(spelling)
}

/// Gives these values names for the next run alone. A function that it defines keeps those that it reads.
pub fn give(session: &mut Session, values: Vec<(String, Data)>) -> Result<(), Error> {
    session.attempt(|session| {
        let named = values.into_iter().map(|(name, data)| Ok((checked_name(&name)?, value_of(data, &session.budget)?)));
        session.given = named.collect::<Result<_>>()?;
        Ok(())
    })
}

/// As [`Session::run`], but the value is data, and the host gets only what the script asks to print.
pub fn eval(session: &mut Session, name: &str, source: &str, host: &mut dyn Host) -> Result<Data, Error> {
    session.attempt(|session| {
        let last = session.run(Script::in_file(name, source), &mut WithoutResults(Hosted(Some(host))))?;
        data_of(&last.unwrap_or_default(), &mut 0, &session.budget)
    })
}

struct WithoutResults<'a>(Hosted<'a>);

impl Frontend for WithoutResults<'_> {
    fn show(&mut self, event: Event<'_>, budget: &Budget) -> Result<()> {
        if matches!(event, Event::Result(..) | Event::Proved(_)) { Ok(()) } else { self.0.show(event, budget) }
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.0.read(path)
    }
}

fn checked_name(name: &str) -> Result<String> {
    match tokenize(name, 0)[0] {
        token if token.kind == Kind::Name && token.span.range() == (0..name.len()) && name != "_" => Ok(spelling(name)),
        _ => Err(Code::Syntax
            .error(format!("`{}` cannot be a name", clipped(name, 40)))
            .help("a name starts with a small letter, and is not a word of the language, such as `odds` or `given`")),
    }
}

fn value_of(data: Data, budget: &Budget) -> Result<Value> {
    let value = match data {
        Data::None => Value::None,
        Data::Truth(truth) => truth.into(),
        Data::Int(int) => int.into(),
        Data::Ratio(numerator, denominator) => {
            let numerator = IBig::from_str_radix(&numerator, 16).ok();
            let denominator = UBig::from_str_radix(&denominator, 16).ok().filter(|denominator| !denominator.is_zero());
            let parts = numerator.zip(denominator).ok_or_else(|| Code::BadValue.error("this ratio is no number"))?;
            Value::number(RBig::from_parts(parts.0, parts.1))?
        }
        Data::Card(card) => card.into(),
        // It must equal the same text in the script.
        Data::Text(text) => spelling(&text).into(),
        Data::List(items) => ListBuilder::collect(items.into_iter().map(|item| value_of(item, budget)), budget)?.into(),
        Data::Map(pairs) => {
            let mut entries = Entries::default();
            for (key, value) in pairs {
                let key = value_of(key, budget)?;
                if entries.insert(key.clone(), value_of(value, budget)?).is_some() {
                    return Err(repeated_key(&key));
                }
            }
            Map::from(entries).into()
        }
    };
    value.admitted(budget)
}

/// `items` counts all that has been copied, since a range that takes no memory here may take any amount there.
fn data_of(value: &Value, items: &mut usize, budget: &Budget) -> Result<Data> {
    budget.poll()?;
    Ok(match value {
        Value::None => Data::None,
        Value::True | Value::False => Data::Truth(*value == Value::True),
        &Value::Int(int) => Data::Int(int),
        Value::Big(big) => Data::Ratio(format!("{:x}", big.numerator()), format!("{:x}", big.denominator())),
        Value::Card(word) => Data::Card(word.card()),
        Value::Text(text) => Data::Text(text.to_string()),
        Value::List(list) => {
            *items = items.saturating_add(list.len());
            budget.reserve(*items, size_of::<Data>())?;
            Data::List(list.iter().map(|item| data_of(&item, items, budget)).collect::<Result<_>>()?)
        }
        Value::Map(map) => {
            let entry = |(key, value)| Ok((data_of(key, items, budget)?, data_of(value, items, budget)?));
            Data::Map(map.entries().iter().map(entry).collect::<Result<_>>()?)
        }
        Value::Function(_) | Value::Hidden(_) => {
            let error = Code::Output.error("a function cannot leave the session");
            return Err(error.help("name it with `let`, and ask for what it gives for a deck"));
        }
    })
}
