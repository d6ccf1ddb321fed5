//! Whether a deck holds a different card for each of several matches.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::Context;
use super::matcher::{Like, Matcher};
use crate::core::matching::find_deal;
use crate::error::Code;
use crate::flow::Flow;
use crate::value::{List, Map, Value};

pub fn all_of(cx: &mut Context<'_>, wants: Value, deck: List) -> Flow<bool> {
    let Value::List(wants) = wants else {
        let error = cx.refuse(Code::WrongKind, 0, "a list of matches", &wants);
        return Err(error
            .help("write `all_of [AS, KS]`; for one match, use `contains`, or `all` for every item")
            .into());
    };
    cx.budget.reserve(wants.len(), Map::ENTRY_SIZE)?;
    if !wants.holds_function() && wants.iter().all(|want| matches!(Like::new(want), Like::Equal(_))) {
        return has_copies(cx, &wants, &deck);
    }
    // One card may do for several matches, as the ace of hearts does for `[hearts, AH]`, so it matters which gets it.
    let mut useful: IndexSet<usize, RandomState> = IndexSet::default();
    let mut options = Vec::new();
    for want in wants.iter() {
        let mut matcher = Matcher::new(cx, want, &deck)?;
        let mut found = Vec::new();
        for index in matcher.candidates(&deck) {
            // The other matches cannot take more cards than there are of them.
            if matcher.matches(cx, deck.at(index))? && found.len() < wants.len() {
                found.push(useful.insert_full(index).0 as u32);
            }
        }
        options.push(found);
    }
    Ok(find_deal(&vec![1; useful.len()], &options).is_some())
}

/// For values that each match only what is equal, which needs just one pass through the deck.
fn has_copies(cx: &mut Context<'_>, wants: &List, deck: &List) -> Flow<bool> {
    let mut missing: HashMap<Value, usize> = HashMap::default();
    for want in wants.iter() {
        Matcher::new(cx, want.clone(), deck)?;
        *missing.entry(want).or_default() += 1;
    }
    let mut left = wants.len();
    for card in deck.iter() {
        cx.budget.poll()?;
        if left == 0 {
            break;
        } else if let Some(copies @ 1..) = missing.get_mut(&card) {
            *copies -= 1;
            left -= 1;
        }
    }
    Ok(left == 0)
}
