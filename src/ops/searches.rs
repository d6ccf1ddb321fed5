//! Finding and filtering with a match.

use foldhash::{HashMap, HashMapExt};

use super::all_of::all_of;
use super::arguments::{comparable, typed};
use super::facts::{SOME_ITEMS, Seeks};
use super::matcher::{Fit, Like, Matcher, never_matches};
use super::operators::order;
use super::rule::{Rule, Search};
use super::{Context, Group, Operation};
use crate::chance::NearMiss;
use crate::core::cards::Suit;
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::value::{Items, Kind, List, ListBuilder, Map, Value};

pub static GROUP: Group = Group {
    title: "Searching",
    about: "A *match* says what to look for. It is a value such as `7` or `Land`, a suit or a colour, or a test such \
            as `{ rank it > 10 }`. `AS` matches that card whichever way it faces, and `^AS` only when it is face up. A \
            search that must be a mistake is an error, such as looking for a list among numbers, or for `\"AS\"` in \
            quotes among cards. You may always look for `none`.",
    operations: &[
        Operation::new("position", &["match", "deck"], typed!(position))
            .rule(Rule::Search(Search::Position(1)))
            .search_words(&["index_of", "index", "locate"])
            .reads_order()
            .seeks(Seeks::Match)
            .summary("The position of the first card that matches, counted from 1. It is `none` if no card does.")
            .examples(&[("position 6 5..7", "2")]),
        Operation::new("first", &["match", "deck"], typed!(first))
            .rule(Rule::Search(Search::First))
            .reads_order()
            .seeks(Seeks::Match)
            .summary("The first card that matches. It is `none` if no card does.")
            .examples(&[("first (between 3 9) 1..5", "3")]),
        Operation::new("contains", &["match", "deck"], typed!(any))
            .rule(Rule::Search(Search::Any))
            .search_words(&["has", "includes", "include", "member"])
            .seeks(Seeks::Match)
            .summary("Whether any card of the deck matches.")
            .examples(&[("contains 9 5..7", "false"), ("[^AS KH] | contains AS", "true")]),
        Operation::new("any", &["match", "deck"], typed!(any))
            .rule(Rule::Search(Search::Any))
            .seeks(Seeks::Match)
            .tests_items()
            .summary("Whether at least one item matches.")
            .examples(&[("[AS KH] | any red", "true")]),
        Operation::new("all", &["match", "deck"], typed!(all))
            .rule(Rule::Search(Search::All))
            .seeks(Seeks::Match)
            .tests_items()
            .summary("Whether every item matches.")
            .examples(&[("[AS KH] | all red", "false")]),
        Operation::new("count", &["match", "deck"], typed!(count))
            .rule(Rule::Search(Search::Count))
            .related(&["counts", "tally"])
            .seeks(Seeks::Match)
            .summary("How many items match.")
            .examples(&[("count { it > 5 } 5..7", "2")]),
        Operation::new("keep", &["match", "deck"], typed!(keep))
            .rule(Rule::Search(Search::Keep))
            .seeks(Seeks::Match)
            .passes_on(SOME_ITEMS)
            .search_words(&["filter"])
            .summary("Keeps only the items that match.")
            .examples(&[("1..6 | keep { it % 2 == 0 }", "[2, 4, 6]")]),
        Operation::new("reject", &["match", "deck"], typed!(reject))
            .rule(Rule::Search(Search::Reject))
            .search_words(&["remove", "discard"])
            .related(&["without"])
            .seeks(Seeks::MatchToRemove)
            .passes_on(SOME_ITEMS)
            .summary("Removes every item that matches.")
            .examples(&[("1..6 | keep { it % 2 == 0 } | reject 4", "[2, 6]")]),
        Operation::new("without", &["items", "deck"], typed!(without))
            .rule(Rule::Without)
            .search_words(&["remove", "delete", "except", "minus"])
            .related(&["reject"])
            .passes_on(SOME_ITEMS)
            .summary(
                "Takes the listed cards out of the deck, one copy for each time that a card is listed. The copy \
                 nearest the top goes first. It is an error if one is not there.",
            )
            .examples(&[("[1, 2, 1] | without [1] | insert 2 9", "[2, 9, 1]")]),
        Operation::new("one_of", &["list", "x"], typed!(one_of))
            .rule(Rule::OneOf)
            .related(&["all_of"])
            .seeks(Seeks::Alternatives)
            .summary("Whether x matches any item of the list. Use it to search for several things at once.")
            .examples(&[("one_of [AS KH] KH", "true"), ("pack | count (one_of [hearts, AS])", "14")]),
        Operation::new("all_of", &["items", "deck"], typed!(all_of))
            .rule(Rule::AllOf)
            .search_words(&["contains_all", "has_all", "subset", "combo"])
            .related(&["contains", "one_of", "without"])
            .seeks(Seeks::Matches)
            .summary(
                "Whether the deck holds everything on the list. Each item needs a card of its own, so `[2, 2]` needs \
                 two twos.",
            )
            .examples(&[
                ("[[1, 2, 2] | all_of [2, 2], [1, 2] | all_of [2, 2]]", "[true, false]"),
                ("[AH 2H 3C] | all_of [hearts, AH]", "true"),
                ("odds { pack | shuffle | take 13 | all_of [AS KS] } | chance true", "1/17"),
            ]),
        Operation::new("between", &["low", "high", "x"], typed!(between))
            .compares()
            .summary("Whether x is from low to high, both included.")
            .examples(&[("between 2 4 4", "true")]),
    ],
};

pub fn first_match(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<Option<usize>> {
    Matcher::new(cx, wanted, &deck)?.first(cx, &deck, true)
}

fn position(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<Option<usize>> {
    Ok(first_match(cx, wanted, deck)?.map(|index| index + 1))
}

fn first(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<Option<Value>> {
    Ok(first_match(cx, wanted, deck.clone())?.map(|index| deck.at(index)))
}

fn any(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<bool> {
    has_item(cx, wanted, &deck, true)
}

fn all(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<bool> {
    Ok(!has_item(cx, wanted, &deck, false)?)
}

/// Whether some item's match comes out as `matches` says. A search for an example also wants to know how many there are,
/// since a stack with one wrong pair is nearer than one with ten. The later items must not change the result, so they are
/// counted only if that makes no choice, and only up to any error.
fn has_item(cx: &mut Context<'_>, wanted: Value, deck: &List, matches: bool) -> Flow<bool> {
    let counts = cx.runtime.chance().wants_near_miss() && !wanted.footprint().may_choose() && !deck.holds_function();
    let mut matcher = Matcher::new(cx, wanted, deck)?;
    let Some(first) = matcher.first(cx, deck, matches)? else { return Ok(false) };
    if counts {
        let later = (first + 1..deck.len()).take(NearMiss::MOST_ITEMS);
        let others =
            later.map_while(|index| matcher.matches(cx, deck.at(index)).ok()).filter(|&it| it == matches).count();
        cx.runtime.chance().note_near_miss(|miss| miss.distance = 1 + others as u64);
    }
    Ok(true)
}

pub fn count(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<usize> {
    // A suit's length is asked for in every deal of a bridge simulation.
    if let (Some(suit), Items::Cards(cards)) = (wanted.as_text().and_then(Suit::named), deck.items()) {
        return Ok(cards.iter().filter(|card| card.is_of(suit)).count());
    }
    let mut matcher = Matcher::new(cx, wanted, &deck)?;
    let mut count = 0;
    for index in matcher.candidates(&deck) {
        count += usize::from(matcher.matches(cx, deck.at(index))?);
    }
    Ok(count)
}

fn keep(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<List> {
    filter(cx, wanted, &deck, true)
}

fn reject(cx: &mut Context<'_>, wanted: Value, deck: List) -> Flow<List> {
    filter(cx, wanted, &deck, false)
}

fn filter(cx: &mut Context<'_>, wanted: Value, deck: &List, keep: bool) -> Flow<List> {
    let mut matcher = Matcher::new(cx, wanted, deck)?;
    if let (Matcher::Like(like), Items::Cards(cards)) = (&matcher, deck.items()) {
        return Ok(List::of_cards(cards.len(), cards.iter().copied().filter(|&card| like.matches_card(card) == keep)));
    }
    let mut kept = ListBuilder::expecting(deck.len().min(8));
    for index in if keep { matcher.candidates(deck) } else { 0..deck.len() } {
        if matcher.matches(cx, deck.at(index))? == keep {
            kept.push(deck.at(index), cx.budget)?;
        }
    }
    Ok(kept.finish())
}

fn without(cx: &mut Context<'_>, items: List, deck: List) -> Flow<List> {
    const FEW: usize = 8;
    cx.budget.reserve(deck.len(), if items.len() > FEW { 2 * Map::ENTRY_SIZE } else { deck.item_size() })?;
    // A game takes one card out of a hand at every turn.
    if let (Items::Cards(&[card]), Items::Cards(cards)) = (items.items(), deck.items())
        && let Some(index) = Like::new(card.into()).first_card(cards, true)
    {
        return Ok(List::of_cards(cards.len() - 1, cards[..index].iter().chain(&cards[index + 1..]).copied()));
    }
    // No search starts over: each goes on from the last match of the same item, or begins where that value first lies.
    let mut starts: HashMap<Value, usize> = HashMap::new();
    let is_only_like_itself =
        |item: &Value| !item.footprint().holds_function() && matches!(Like::new(item.clone()), Like::Equal(_));
    if items.len() > FEW {
        starts.extend(
            deck.iter()
                .enumerate()
                .rev()
                .filter(|(_, card)| is_only_like_itself(card))
                .map(|(index, card)| (card, index)),
        );
    }
    let mut removed = vec![false; deck.len()];
    let nothing = List::range(0, 0);
    for item in items.iter() {
        let mut matcher = Matcher::new(cx, item.clone(), &nothing)?;
        let mut index = starts.get(&item).copied().unwrap_or(0);
        while index < deck.len() && (removed[index] || !matcher.matches(cx, deck.at(index))?) {
            index += 1;
        }
        if index == deck.len() {
            // An item of the wrong kind has a better error of its own.
            Matcher::new(cx, item.clone(), &deck)?;
            let error = Code::BadValue.error(format!("the deck has no {} left to take out", item.brief()));
            return Err(error
                .blame(1, Value::from(deck.clone()).brief())
                .help("`reject` removes every match, if there are any")
                .into());
        }
        removed[index] = true;
        if let Matcher::Like(_) = matcher {
            starts.insert(item, index + 1);
        }
    }
    Ok(deck.gather((0..deck.len()).filter(|&index| !removed[index])))
}

fn one_of(cx: &mut Context<'_>, list: List, value: Value) -> Flow<bool> {
    comparable(cx, 1, &value)?;
    if let (Items::Range { .. } | Items::Ints(_), false) = (list.items(), list.is_empty()) {
        return any(cx, value, list).map_err(|exit| exit.map_error(|error| error.blame(1, String::new())));
    }
    let mut could_match = value.kind() == Kind::None;
    let mut unlike = None;
    for wanted in list.iter().filter(|wanted| wanted.kind() != Kind::None || value.kind() == Kind::None) {
        if wanted.footprint().holds_function() {
            if Matcher::new(cx, wanted, &List::range(0, 0))?.matches(cx, value.clone())? {
                return Ok(true);
            }
            could_match = true;
            continue;
        }
        cx.budget.poll()?;
        let like = Like::new(wanted.clone());
        match like.fit(&value) {
            _ if like.matches(&value) => return Ok(true),
            Fit::Possible => could_match = true,
            Fit::Slip => unlike = unlike.or(Some(wanted)),
            Fit::Apart => {}
        }
    }
    unlike.filter(|_| !could_match).map_or(Ok(false), |wanted| Err(never_matches(cx, &wanted, &value).into()))
}

fn between(_: &mut Context<'_>, low: Value, high: Value, value: Value) -> Result<bool> {
    let against = |argument: usize, end: &Value| {
        order(end, &value).map_err(|error| match error.blame.as_ref().map(|blame| blame.argument) {
            Some(0) => error.blame(argument, end.brief()),
            _ => error.blame(2, value.brief()),
        })
    };
    Ok(against(0, &low)?.is_le() & against(1, &high)?.is_ge())
}
