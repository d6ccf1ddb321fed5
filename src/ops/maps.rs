//! Maps.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::arguments::{comparable, typed};
use super::context::Callback;
use super::facts::Content;
use super::operators::{self, repeated_key};
use super::rule::{Part, Rule};
use super::{Context, Group, Operation};
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::value::{Entries, List, ListBuilder, Map, Value, Weights};

const MERGED: (Content, Content) = (Content::MergedMap, Content::MergedMap);

pub static GROUP: Group = Group {
    title: "Maps",
    about: "A map is a table for looking things up, such as `[Mage: 20, Rogue: 30]`. Each entry has a *key*, before \
            the colon, and a *value*, after it. The entries stay in the order that they were added. If a key is a \
            word, `m.name` looks it up in the map `m`.",
    operations: &[
        Operation::new("keys", &["map"], typed!(|map: Map| map.entries().keys().cloned().collect::<Vec<_>>()))
            .rule(Rule::Moves(&[Part::Map]))
            .passes_on(&[(Content::Odds, Content::Outcomes), (Content::JoinedOdds, Content::Outcomes), MERGED])
            .summary("The keys, as a list.")
            .examples(&[("[a: 1, b: 2] | keys", "[\"a\", \"b\"]")]),
        Operation::new("values", &["map"], typed!(|map: Map| map.entries().values().cloned().collect::<Vec<_>>()))
            .rule(Rule::Moves(&[Part::Map]))
            .passes_on(&[(Content::Tally, Content::Counts), MERGED])
            .summary("The values, as a list.")
            .examples(&[("[a: 1, b: 2] | values", "[1, 2]")]),
        Operation::new("entries", &["map"], typed!(entries))
            .rule(Rule::Moves(&[Part::Map]))
            .passes_on(&[MERGED])
            .summary("A list of pairs, each a key and its value.")
            .examples(&[("[a: 1] | entries", "[[\"a\", 1]]")]),
        Operation::new("to_map", &["pairs"], typed!(to_map))
            .summary("Makes a map from a list of pairs, each a key and its value. No key may come twice.")
            .examples(&[("[[AS, 11], [KH, 10]] | to_map", "[AS: 11, KH: 10]")]),
        Operation::new("get", &["key", "map"], typed!(get))
            .rule(Rule::Moves(&[Part::Read, Part::Map]))
            .summary("Looks up a key, and gives its value. It is an error if the map does not have that key.")
            .examples(&[("[a: 1] | get \"a\"", "1")]),
        Operation::new("get_or", &["key", "default", "map"], typed!(get_or))
            .rule(Rule::Moves(&[Part::Read, Part::Item, Part::Map]))
            .summary("Looks up a key, and gives its value, or the default if the map does not have that key.")
            .examples(&[("[a: 1] | put \"b\" 2 | get_or \"c\" 0", "0")]),
        Operation::new("put", &["key", "value", "map"], typed!(put))
            .rule(Rule::Moves(&[Part::Read, Part::Item, Part::Map]))
            .summary("Gives a copy of the map in which this key has this value. The key is added if it was not there.")
            .examples(&[("[a: 1] | put \"b\" 2", "[\"a\": 1, \"b\": 2]")]),
        Operation::new("map_values", &["f", "map"], typed!(map_values))
            .related(&["map", "values"])
            .summary("Does the function to each value of a map, and keeps the keys.")
            .examples(&[("[Ann: 1, Bob: 2] | map_values { it * 10 }", "[\"Ann\": 10, \"Bob\": 20]")]),
        Operation::new("part", &["key", "weights"], typed!(part))
            .reads_odds()
            .related(&["mean", "rows"])
            .summary(
                "From odds or counts whose outcomes are maps, gives those of just one key. So one `odds` or `simulate` \
                 can answer several questions.",
            )
            .examples(&[("odds { [won: choose [true, false], turns: 3] } | part \"won\"", "[false: 1/2, true: 1/2]")]),
        Operation::new("rows", &["weights"], typed!(rows))
            .search_words(&["table", "columns", "records"])
            .related(&["csv", "entries"])
            .summary(
                "Turns odds whose outcomes are maps into a table, for `csv` or as JSON. Each outcome becomes a row, \
                 with a column for each of its keys and a last column called `chance`. Where an outcome lacks a key, \
                 the cell is `none`.",
            )
            .examples(&[
                ("odds { [a: choose 1..2, b: 0] } | rows | top", "[\"a\": 1, \"b\": 0, \"chance\": 1/2]"),
                ("odds { [hits: choose [0, 1, 1, 1]] } | rows | csv", "hits,chance\n0,0.25\n1,0.75"),
            ]),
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

fn map_values(cx: &mut Context<'_>, mut function: Callback<1>, map: Map) -> Flow<Map> {
    let values = function.map(cx, &Vec::from_iter(map.entries().values().cloned()).into())?;
    Ok(map.entries().keys().cloned().zip(values.iter()).collect())
}

pub fn part(cx: &mut Context<'_>, key: Value, weights: Weights) -> Result<Map> {
    comparable(cx, 0, &key)?;
    let mut totals: BTreeMap<Value, RBig> = BTreeMap::new();
    for (outcome, weight) in weights.rows {
        cx.budget.poll()?;
        let Value::Map(outcome) = outcome else {
            let error = cx.refuse(Code::WrongKind, cx.last(), "outcomes that are maps", &outcome);
            return Err(error.help("name each thing that you want to know, as in `odds { [won: won, turns: turns] }`"));
        };
        let value = operators::get(&outcome, &key)?;
        Map::check_key(&value)?;
        *totals.entry(value).or_default() += weight;
    }
    totals.into_iter().map(|(value, weight)| Ok((value, Value::number(weight)?))).collect()
}

fn rows(cx: &mut Context<'_>, weights: Weights) -> Result<List> {
    let chance = Value::from("chance");
    let mut blank = Entries::default();
    let mut outcomes = Vec::new();
    for (outcome, weight) in &weights.rows {
        cx.budget.poll()?;
        let Value::Map(cells) = outcome else {
            let error = cx.refuse(Code::WrongKind, 0, "outcomes that are maps", outcome).blame(0, String::new());
            return Err(error.help("name the columns, as in `odds { [hits: h, damage: d] }`; `csv` takes plain odds"));
        };
        if cells.entries().contains_key(&chance) {
            let error = Code::BadValue.error("`rows` adds the column `chance`, but an outcome has that key already");
            return Err(error.blame(0, String::new()).help("give that key another name"));
        }
        blank.extend(cells.entries().keys().map(|key| (key.clone(), Value::None)));
        outcomes.push((cells, weight));
    }
    let row = |(cells, weight): (&Map, _)| {
        let mut row = blank.clone();
        row.extend(cells.entries().clone());
        row.insert(chance.clone(), Value::number(weights.chance(weight))?);
        Ok(Map::from(row))
    };
    ListBuilder::collect(outcomes.into_iter().map(row), cx.budget)
}
