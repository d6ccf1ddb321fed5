//! Cursors against their samplers, on every small deck.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::{Choice, OneOf, Overhand, Roll, Selection, Weight, Weighted};
use crate::chance::every_roll::EveryRoll;
use crate::limits::{Budget, Limits};
use crate::value::{List, Value};

/// Every deck of up to five cards, as far as which of its cards are identical.
fn small_decks() -> Vec<List> {
    let mut decks: Vec<Vec<i64>> = vec![Vec::new()];
    let mut next = 0;
    while decks[next].len() < 5 {
        let deck = decks[next].clone();
        let unused = deck.iter().max().map_or(0, |most| most + 1);
        decks.extend((0..=unused).map(|card| [&deck[..], &[card]].concat()));
        next += 1;
    }
    assert_eq!(decks.len(), 1 + 1 + 2 + 5 + 15 + 52);
    decks.into_iter().map(List::from).collect()
}

/// Checks that the cursor lists each result once, with the chance that all the rolls of the sampler's dice give it.
fn check<C: Choice>(choice: impl Fn() -> C) {
    let mut budget = Budget::new(Limits::default());
    let mut sampled: BTreeMap<Value, RBig> = BTreeMap::new();
    let mut rolls = EveryRoll::default();
    while sampled.is_empty() || rolls.advance() {
        let result = choice().sample(&mut rolls, &budget).unwrap();
        *sampled.entry(result).or_default() += rolls.chance();
    }

    // A choice must not be refused if its results just fit the limit.
    budget.limits.max_cases = sampled.len() as u64;
    let mut cursor = choice().cursor(&budget).unwrap();
    assert_eq!(cursor.count(), sampled.len() as u64);
    let mut listed = Vec::new();
    while listed.is_empty() || cursor.advance(&budget).unwrap() {
        let Weight { ways, out_of } = cursor.weight();
        listed.push((cursor.value(), RBig::from_parts(ways.into(), out_of)));
    }
    listed.sort();
    assert_eq!(listed, Vec::from_iter(sampled));
}

#[test]
fn a_selection_has_the_odds_of_its_sampler() {
    for deck in small_decks().into_iter().filter(|deck| !deck.is_empty()) {
        check(|| Selection(deck.clone()));
    }
}

#[test]
fn an_overhand_shuffle_has_the_odds_of_its_sampler() {
    for deck in small_decks() {
        for (ways, out_of) in [(1u8, 1u8), (1, 2), (1, 4), (2, 5)] {
            check(|| Overhand { deck: deck.clone(), gap_breaks: Weight { ways: ways.into(), out_of: out_of.into() } });
        }
    }
}

#[test]
fn a_roll_has_the_odds_of_its_sampler() {
    for count in 1..=3 {
        for deck in small_decks().into_iter().filter(|deck| !deck.is_empty()) {
            check(|| Roll { count, die: OneOf(deck.gather((0..deck.len()).rev())) });
        }
        check(|| Roll { count, die: OneOf(List::range(1, 6)) });
        check(|| Roll { count, die: Weighted([("Hit".into(), 2u8.into()), (Value::Int(0), 7u8.into())].into()) });
    }
}
