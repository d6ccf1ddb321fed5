//! The checks on the two sides of a comparison.

use std::collections::BTreeSet;

use super::finding::Finding;
use super::inspector::Inspector;
use super::labels::Label;
use super::rehearsal::unlike_facing;
use crate::core::cards::Card;
use crate::core::poker::CATEGORY_NAMES;
use crate::load::is_number;
use crate::ops::facts::Content;
use crate::ops::kinds::MIXABLE;
use crate::ops::operators::help_with_kinds;
use crate::source::{Sources, Span};
use crate::value::{Items, Kind, List, Value};
use crate::warning::{ALPHABETICAL, NEVER_EQUAL};

impl Inspector {
    pub fn compared(&mut self, values: [&Value; 2], sides: [Span; 2], whole: Span, sources: &Sources) {
        if self.second_look.is_some() {
            return;
        }
        let [left, right] = values;
        self.found.extend(self.mixtures.check(left, right, whole).map(Into::into));
        if let Some(kinds) = clashing_kinds(left, right).filter(|_| !self.mixtures.mixes_items(left, right)) {
            return self.add(never_equal(whole, kinds, [left, right]));
        }
        for (one, other) in [(left, right), (right, left)] {
            self.check_texts(one, other, whole);
            if let (Some(hand @ Label { own_cards: None, .. }), Value::List(list), None) =
                (self.labels.get(one), other, self.labels.get(other))
                && hand.is_hand()
                && (!list.iter().is_sorted()
                    || (hand.content == Content::ChangedHand
                        && one.as_list().is_some_and(|hand| !hand.iter().is_sorted())))
                && list.iter().any(|item| item != list.at(0))
            {
                self.order_is_read(one, whole);
            }
        }
        // Whoever writes `^` is thinking of how the cards face.
        if let (Some(rehearsal), [Some(left), Some(right)]) = (self.rehearsals.last_mut(), values.map(cards))
            && !sources.text(whole).contains('^')
        {
            let faces =
                |cards: &[Card], up: bool| !cards.is_empty() && cards.iter().all(|card| card.is_face_up() == up);
            let only_up = [(&left, &right), (&right, &left)]
                .iter()
                .position(|(one, other)| faces(one, true) && faces(other, false));
            rehearsal.compared_cards(whole, values, only_up.map(|side| sides[side]));
            if let ([a], [b], Some(side)) = (&left[..], &right[..], only_up)
                && a.turned() == *b
            {
                self.add(unlike_facing(whole, sides[side]));
            }
        }
    }

    /// Two values are put in order.
    pub fn ordered(&mut self, values: [&Value; 2], at: Span) {
        let (message, help) = match values {
            _ if self.second_look.is_some() => return,
            [Value::List(left), Value::List(right)] if !left.is_empty() && !right.is_empty() => {
                return self.ordered([&left.at(0), &right.at(0)], at);
            }
            _ if values.into_iter().all(is_poker_name) => (
                "these names of hands go by the alphabet, so \"pair\" beats \"flush\"",
                "compare hands by their `poker` strength, or list the names with `one_of`",
            ),
            _ if values.into_iter().all(is_formatted_number) => (
                "these numbers have become texts, which go by the alphabet, so \"9.5\" is more than \"10.5\"",
                "compare the numbers first, and write out only the result",
            ),
            _ => return,
        };
        self.add(ALPHABETICAL.at(at, message).help(help).into());
    }
}

pub(super) fn is_poker_name(value: &Value) -> bool {
    value.as_text().is_some_and(|name| CATEGORY_NAMES.contains(&name))
}

/// Whether it is a text as `percent` and `decimal` give. Plain digits may well be a code.
fn is_formatted_number(value: &Value) -> bool {
    value.as_text().is_some_and(|text| text.contains(['.', '%']) && is_number(text.trim_end_matches('%')))
}

/// The warning for two lists of [clashing kinds](clashing_kinds).
pub(super) fn never_equal(at: Span, kinds: String, lists: [&Value; 2]) -> Finding {
    let error = NEVER_EQUAL.at(at, kinds);
    match lists.map(|list| list.as_list().and_then(|list| list.iter().next())) {
        [Some(text @ Value::Text(_)), Some(other)] | [Some(other), Some(text)]
            if [text.kind(), other.kind()].iter().all(|kind| MIXABLE.contains(kind)) =>
        {
            help_with_kinds(error, &text, other.kind()).into()
        }
        _ => error.into(),
    }
}

fn cards(value: &Value) -> Option<Vec<Card>> {
    match value {
        Value::Card(word) => Some(vec![word.card()]),
        Value::List(list) if let Items::Cards(cards) = list.items() => Some(cards.to_vec()),
        _ => None,
    }
}

/// Says why two lists can never be equal, if their items share no kind.
pub(super) fn clashing_kinds(left: &Value, right: &Value) -> Option<String> {
    let (left, right) = (left.as_list()?, right.as_list()?);
    let kinds = |list: &List| list.kinds().take(64).collect::<BTreeSet<_>>();
    let (ours, theirs) = (kinds(left), kinds(right));
    let (one, other) = (*ours.first()?, *theirs.first()?);
    if [one, other] == [Kind::List; 2] {
        return clashing_kinds(&left.at(0), &right.at(0));
    }
    let clashes = one != Kind::None && other != Kind::None && ours.is_disjoint(&theirs);
    clashes
        .then(|| format!("one list has {} where the other has {}, so they are never equal", one.noun(), other.noun()))
}
