//! What to say when the solver gives up.

use crate::chance::ENDLESS_GAME;
use crate::error::{Code, Error};
use crate::ops::rule::{Drawing, Rule};
use crate::solve::walk::Solver;
use crate::source::Span;
use crate::value::{Kind, Value};

/// `last` is the body's last expression, which is to blame if no call was under way.
pub fn too_large(solver: &Solver<'_>, last: Span) -> Error {
    Code::Limit
        .error("there are too many possibilities to work this out exactly")
        .label(solver.blamed().unwrap_or(last), "they grow too many here")
        .help(advice(solver))
}

pub fn endless(solver: &Solver<'_>, last: Span) -> Error {
    Code::Limit
        .error("this seems able to go on for ever")
        .label(solver.blamed().unwrap_or(last), "one case comes here again and again")
        .help(ENDLESS_GAME)
}

fn advice(solver: &Solver<'_>) -> String {
    let rules = || solver.used().map(|call| (call.operation().rule, Some(call.span)));
    let is_on_a_hand = solver.blamed().is_some() && rules().any(|used| used == (Rule::IgnoresOrder, solver.blamed()));
    let richest = solver.cases.places().shuffles.iter().max_by_key(|deck| (deck.copies.len(), deck.id));
    let example = richest.filter(|deck| deck.copies.len() > 13).and_then(|deck| deck.card.leaves().first().copied());
    let first = match example {
        _ if rules().any(|(rule, _)| matches!(rule, Rule::Mixes(..))) => {
            "follow just the card that matters, as in `pack | map { it == AS } | repeat 7 riffle | position true`"
                .to_owned()
        }
        Some(Value::Card(_)) if is_on_a_hand && rules().all(|(rule, _)| rule != Rule::Draws(Drawing::Hand)) => {
            "the order of these cards does not matter, so try drawing them in no order, as in `pack | draw_hand 5`"
                .to_owned()
        }
        Some(Value::Card(_)) => {
            "ask about less of each card, as `rank`, `suit` and `color` do, or about fewer cards".to_owned()
        }
        Some(name) if name.kind() == Kind::Text => {
            format!("ask only about the cards that matter, as in `count {}`, or about fewer cards", name.brief())
        }
        _ => "ask about fewer cards, or for a count rather than the cards themselves".to_owned(),
    };
    format!("{first}; or estimate with `simulate`")
}
