//! Values as JSON, for `--json`.

use std::collections::HashSet;

use crate::error::{Code, Result};
use crate::limits::Budget;
use crate::value::Value;
use crate::value::print::is_unsafe;

pub fn to_json(value: &Value, budget: &Budget) -> Result<String> {
    let mut json = String::new();
    write(value, &mut json, budget).map(|()| json)
}

fn write(value: &Value, json: &mut String, budget: &Budget) -> Result<()> {
    budget.poll()?;
    match value {
        Value::None => json.push_str("null"),
        Value::True | Value::False | Value::Int(_) => value.append_to(json, budget)?,
        Value::Big(big) if big.is_int() => value.append_to(json, budget)?,
        Value::Big(_) | Value::Card(_) | Value::Text(_) => write_string(&value.printed(budget)?, json),
        Value::List(list) => {
            json.push('[');
            for (index, item) in list.iter().enumerate() {
                json.push_str(if index > 0 { "," } else { "" });
                write(&item, json, budget)?;
            }
            json.push(']');
        }
        Value::Map(map) => {
            let mut names = HashSet::new();
            json.push('{');
            for (key, value) in map.entries() {
                let name = key.printed(budget)?;
                json.push_str(if names.is_empty() { "" } else { "," });
                write_string(&name, json);
                if let Some(name) = names.replace(name) {
                    let message = format!("two keys of this map would both be {} in JSON", Value::from(name).brief());
                    return Err(Code::Output.error(message).help("print its `entries` instead"));
                }
                json.push(':');
                write(value, json, budget)?;
            }
            json.push('}');
        }
        Value::Function(_) | Value::Hidden(_) => {
            return Err(Code::Output
                .error("a function cannot be written as JSON")
                .help("print what it gives for a deck instead"));
        }
    }
    Ok(())
}

fn write_string(text: &str, json: &mut String) {
    // JSON allows some characters that a terminal would obey, so those are escaped as well.
    for character in serde_json::Value::from(text).to_string().chars() {
        if is_unsafe(character) {
            json.push_str(&format!("\\u{:04x}", u32::from(character)))
        } else {
            json.push(character)
        }
    }
}
