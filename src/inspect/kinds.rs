//! The checks on numbers, cards and names that are compared with one another, which is right only if a deck mixes them.

use std::slice::from_ref;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::error::Error;
use crate::ops::facts::Seeks;
use crate::ops::kinds::MIXABLE;
use crate::ops::operators::help_with_kinds;
use crate::ops::{Fit, Like};
use crate::source::Span;
use crate::value::{Items, Kind, Value};
use crate::warning::NEVER_EQUAL;

const MOST_ITEMS: usize = 10_000;

/// Each card or text that has been in one deck with another kind of thing, and that kind.
#[derive(Default)]
pub struct Mixtures(IndexSet<(Value, Kind), RandomState>);

impl Mixtures {
    /// Takes note of the items of a list, or the keys of a map.
    pub fn note(&mut self, deck: &Value) {
        match deck {
            Value::List(list) if let Items::Values(items) = list.items() => self.note_items(items.iter()),
            Value::Map(map) => self.note_items(map.entries().keys()),
            _ => {}
        }
    }

    fn note_items<'a>(&mut self, items: impl Iterator<Item = &'a Value> + Clone) {
        for kind in [Kind::Number, Kind::Card].into_iter().filter(|&kind| items.clone().any(|it| it.kind() == kind)) {
            let others = items.clone().filter(|item| item.kind() > kind && MIXABLE.contains(&item.kind()));
            for item in others {
                if self.0.len() < MOST_ITEMS {
                    self.0.insert((item.clone(), kind));
                }
            }
        }
    }

    /// Whether these are of two kinds that one deck has held.
    pub fn mixes(&self, one: &Value, other: &Value) -> bool {
        let [lower, higher] = if one.kind() < other.kind() { [one, other] } else { [other, one] };
        let like = Like::new(higher.clone());
        self.0.contains(&(higher.clone(), lower.kind()))
            || (!matches!(like, Like::Equal(_))
                && self.0.iter().any(|(it, kind)| *kind == lower.kind() && like.matches(it)))
    }

    /// As [`Mixtures::mixes`], for the first items of two lists.
    pub fn mixes_items(&self, one: &Value, other: &Value) -> bool {
        let [one, other] = [one, other].map(|list| list.as_list().and_then(|list| list.iter().next()));
        one.zip(other).is_some_and(|(one, other)| self.mixes(&one, &other))
    }

    /// The warning for an operation that seeks one kind of thing among others, if no deck has mixed them.
    pub fn check_call(&self, seeks: Seeks, sought: &Value, among: &Value, span: Span) -> Option<Error> {
        let each = |values: &Value| -> Vec<Value> {
            match values {
                Value::List(list) => list.iter().take(MOST_ITEMS).collect(),
                Value::Map(map) => map.entries().keys().take(MOST_ITEMS).cloned().collect(),
                _ => Vec::new(),
            }
        };
        match seeks {
            Seeks::Nothing => None,
            Seeks::Match | Seeks::MatchToRemove if !MIXABLE.contains(&sought.kind()) => None,
            Seeks::Match | Seeks::MatchToRemove => self.check_sought(from_ref(sought), &each(among), span),
            Seeks::Alternatives => self.check_sought(&each(sought), from_ref(among), span),
            Seeks::Matches => {
                let items = each(among);
                each(sought).iter().take(64).find_map(|one| self.check_sought(from_ref(one), &items, span))
            }
        }
    }

    /// The warning if none of the matches is of a kind to match any of the items.
    fn check_sought(&self, matches: &[Value], items: &[Value], span: Span) -> Option<Error> {
        let could_match = |one: &Value| {
            let like = Like::new(one.clone());
            one.kind() == Kind::Function
                || items.iter().any(|item| like.fit(item) != Fit::Apart || self.mixes(one, item))
        };
        let item = items.iter().find(|item| item.kind() != Kind::None).filter(|_| !matches.iter().any(could_match))?;
        self.check(matches.first()?, item, span)
    }

    /// The warning for two values that are compared, if no deck has mixed them.
    pub fn check(&self, one: &Value, other: &Value, span: Span) -> Option<Error> {
        let kinds = [one.kind(), other.kind()];
        if kinds[0] == kinds[1] || !kinds.iter().all(|kind| MIXABLE.contains(kind)) || self.mixes(one, other) {
            return None;
        }
        let [value, other] = if other.kind() == Kind::Text { [other, one] } else { [one, other] };
        let message =
            format!("{} can never equal {}, and no deck here mixes them", value.described(), other.kind().noun());
        let error = help_with_kinds(NEVER_EQUAL.at(span, message), value, other.kind());
        let names = self.0.iter().filter_map(|(item, _)| item.as_text());
        Some(if let Some(text) = value.as_text() { error.suggest(text, names) } else { error })
    }
}
