//! The names that a script puts in its decks, even if only later, or with a count of 0.

use crate::resolve::tree::{Binary, Callee, Expr, Node};
use crate::value::{Items, Text, Value};

/// Adds those that are written where a deck is built or joined.
pub fn add_written_names(expr: &Expr, names: &mut Vec<Text>) {
    let builds_deck = match &expr.node {
        Node::Call(call) => matches!(call.callee, Callee::Operation(id) if id.operation().facts.builds_deck),
        node => matches!(node, Node::Binary(Binary::Join, _)),
    };
    for part in expr.parts() {
        if builds_deck {
            add_literal_names(part, names);
        }
        add_written_names(part, names);
    }
}

fn add_literal_names(expr: &Expr, names: &mut Vec<Text>) {
    match &expr.tail().node {
        Node::Constant(value) => names.extend(names_in(value)),
        Node::List(_) | Node::Map(_) | Node::If(..) => {
            expr.tail().parts().into_iter().for_each(|part| add_literal_names(part, names));
        }
        _ => {}
    }
}

/// A name, or those that are the items of a list, the cells of its rows, or the keys of a map.
pub fn names_in(value: &Value) -> impl Iterator<Item = Text> {
    let items = match value {
        Value::List(list) if let Items::Values(items) = list.items() => items,
        _ => std::slice::from_ref(value),
    };
    let keys = if let Value::Map(map) = value { Some(map.entries().keys()) } else { None };
    let rows = items.iter().filter_map(|item| if let Value::Map(row) = item { Some(row) } else { None });
    let all = items.iter().chain(keys.into_iter().flatten()).chain(rows.flat_map(|row| row.entries().values()));
    all.filter_map(|item| if let Value::Text(name) = item { Some(name.clone()) } else { None })
}
