//! A person's turn as JSON, and their answer to it. `page/play/turn.ts` has the types.

use serde::Deserialize;
use serde_json::{Value as Json, json};
use trick::Reply;
use trick::unstable::{Hand, NewsItem, SeenPart, Thing, Turn, TurnOption};

use crate::json::view;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Answer {
    Pick { index: usize },
    Typed { line: String },
    Undo,
    Hint,
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Reply {
        match answer {
            Answer::Pick { index } => Reply::Pick(index),
            Answer::Typed { line } => Reply::Typed(line),
            Answer::Undo => Reply::Undo,
            Answer::Hint => Reply::Hint,
        }
    }
}

pub fn turn(turn: &Turn) -> Json {
    json!({
        "player": turn.player,
        "past": news(&turn.past),
        "news": news(&turn.news),
        "seen": parts(&turn.seen),
        "hand": turn.hand.as_ref().map(hand),
        "options": turn.options.iter().map(option).collect::<Json>(),
        "optionCount": turn.option_count,
        "canUndo": turn.can_undo,
        "changesSeats": turn.changes_seats,
        "remark": turn.remark,
        "hint": turn.hint,
    })
}

pub fn news(items: &[NewsItem]) -> Json {
    items.iter().map(|it| json!({ "sentence": it.sentence, "player": it.player, "thing": thing(&it.thing) })).collect()
}

fn thing(thing: &Thing) -> Json {
    match thing {
        Thing::Cards(cards) => json!({ "kind": "cards", "view": view(cards, usize::MAX) }),
        Thing::Parts(inner) => json!({ "kind": "parts", "parts": parts(inner) }),
        Thing::Words(text) => json!({ "kind": "words", "text": text }),
    }
}

fn parts(parts: &[SeenPart]) -> Json {
    parts.iter().map(|part| json!({ "label": part.label, "thing": thing(&part.thing) })).collect()
}

fn hand(Hand { label, cards }: &Hand) -> Json {
    let cards: Json = cards.iter().map(|(card, first)| json!({ "item": view(card, 0), "first": first })).collect();
    json!({ "label": label, "cards": cards })
}

fn option(option: &TurnOption) -> Json {
    json!({ "name": option.name, "thing": thing(&option.thing), "fromHand": option.from_hand })
}
