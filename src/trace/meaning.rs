//! Says in words what a call does, from its operation's summary, for someone who has the cards in their hands.

use super::entry::{Entry, Input, Kind};
use crate::ops::{Handling, Operation};
use crate::source::Sources;
use crate::value::{Callable, Value};

pub fn meaning(entry: &Entry, sources: &Sources) -> String {
    let mut sentences = match entry.kind {
        Kind::Join => vec!["Puts the first packet on top of the second.".to_owned()],
        _ if entry.is_choice && entry.handling() == Handling::Picks => vec!["One is chosen freely.".to_owned()],
        // This is a shuffle that has been fused with the stage after it.
        Kind::Operation(operation) if operation.summary.is_empty() => {
            vec!["Takes cards at random, as a shuffle would bring them.".to_owned()]
        }
        Kind::Operation(operation) => vec![first_sentence(operation)],
        _ => Vec::new(),
    };
    for (index, Input { value, span }) in &entry.settings {
        let parameter = entry.operation().map(|operation| operation.parameters[*index]);
        match (value, parameter) {
            (Value::Function(step), _) if let Callable::Native(id) = step.callable => {
                sentences.push(format!("`{}`: {}", id.operation().name, first_sentence(id.operation())));
            }
            (Value::Function(_), _) | (_, None) => {}
            (Value::Int(count @ 0..), Some("n")) if sentences[0].contains(" n ") => {
                sentences[0] = sentences[0].replace(" n ", &format!(" {count} ")).replace(" 1 cards", " 1 card");
            }
            (Value::Int(..0), Some("n")) if let Some(operation) = entry.operation() => {
                sentences[0] = operation.summary.to_owned();
            }
            // What is written out in the call needs no telling.
            (_, Some(parameter)) => {
                let plain = |text: &str| text.replace(['"', '`', ',', ' '], "");
                if span.is_some_and(|span| plain(sources.text(span)) != plain(&value.brief())) {
                    sentences.push(format!("Here `{parameter}` is {}.", value.brief().replace('`', "'")));
                }
            }
        }
    }
    sentences.join(" ")
}

fn first_sentence(operation: &Operation) -> String {
    operation.summary.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
}
