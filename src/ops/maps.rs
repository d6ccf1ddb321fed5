//! Maps.

use super::arguments::{comparable, typed};
use super::facts::Content;
use super::operators::{self, repeated_key};
use super::rule::{Part, Rule};
use super::{Context, Group, Operation};
use crate::error::Result;
use crate::value::{Entries, List, ListBuilder, Map, Value};

pub static GROUP: Group = Group {
    title: "Maps",
    about: "A map keeps its keys in the order that they were added. `m.name` reads a key that is a text.",
    operations: &[
        Operation::new("keys", &["map"], typed!(|map: Map| map.entries().keys().cloned().collect::<Vec<_>>()))
            .rule(Rule::Moves(&[Part::Map]))
            .passes_on(&[(Content::Odds, Content::Outcomes), (Content::JoinedOdds, Content::Outcomes)])
            .summary("The keys, as a list.")
            .examples(&[("[a: 1, b: 2] | keys", "[\"a\", \"b\"]")]),
        Operation::new("values", &["map"], typed!(|map: Map| map.entries().values().cloned().collect::<Vec<_>>()))
            .rule(Rule::Moves(&[Part::Map]))
            .passes_on(&[(Content::Tally, Content::Counts)])
            .summary("The values, as a list.")
            .examples(&[("[a: 1, b: 2] | values", "[1, 2]")]),
        Operation::new("entries", &["map"], typed!(entries))
            .rule(Rule::Moves(&[Part::Map]))
            .summary("A list of pairs, each a key and its value.")
            .examples(&[("[a: 1] | entries", "[[\"a\", 1]]")]),
        Operation::new("to_map", &["pairs"], typed!(to_map))
            .summary("Makes a map of pairs. No key may come twice.")
            .examples(&[("[[AS, 11], [KH, 10]] | to_map", "[AS: 11, KH: 10]")]),
        Operation::new("get", &["key", "map"], typed!(get))
            .rule(Rule::Moves(&[Part::Read, Part::Map]))
            .summary("Looks up a key. It is an error if the map does not have it.")
            .examples(&[("[a: 1] | get \"a\"", "1")]),
        Operation::new("get_or", &["key", "default", "map"], typed!(get_or))
            .rule(Rule::Moves(&[Part::Read, Part::Item, Part::Map]))
            .summary("Looks up a key, or gives the default.")
            .examples(&[("[a: 1] | put \"b\" 2 | get_or \"c\" 0", "0")]),
        Operation::new("put", &["key", "value", "map"], typed!(put))
            .rule(Rule::Moves(&[Part::Read, Part::Item, Part::Map]))
            .summary("The map with a key added, or its value replaced.")
            .examples(&[("[a: 1] | put \"b\" 2", "[\"a\": 1, \"b\": 2]")]),
    ],
};

fn entries(cx: &mut Context<'_>, map: Map) -> Result<List> {
    ListBuilder::collect(map.entries().iter().map(|(key, value)| Ok(vec![key.clone(), value.clone()])), cx.budget)
}

fn to_map(cx: &mut Context<'_>, pairs: List) -> Result<Map> {
    let mut entries = Entries::default();
    for (index, pair) in pairs.iter().enumerate() {
        cx.budget.poll()?;
        let (key, value) = match pair {
            Value::List(pair) if pair.len() == 2 => (pair.at(0), pair.at(1)),
            _ => return Err(cx.refuse_item(0, "pairs of a key and a value", &pairs, index)),
        };
        comparable(cx, 0, &key)?;
        if entries.insert(key.clone(), value).is_some() {
            return Err(repeated_key(&key).blame(0, Value::from(pairs.clone()).brief()));
        }
    }
    Ok(entries.into())
}

fn get(cx: &mut Context<'_>, key: Value, map: Map) -> Result<Value> {
    comparable(cx, 0, &key)?;
    operators::get(&map, &key).map_err(|error| error.blame(0, key.brief()))
}

fn get_or(cx: &mut Context<'_>, key: Value, default: Value, map: Map) -> Result<Value> {
    comparable(cx, 0, &key).map(|()| map.entries().get(&key).cloned().unwrap_or(default))
}

fn put(cx: &mut Context<'_>, key: Value, value: Value, mut map: Map) -> Result<Map> {
    comparable(cx, 0, &key)?;
    map.put(key, value);
    Ok(map)
}
