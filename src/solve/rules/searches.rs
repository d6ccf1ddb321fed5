//! The operations that look for items, such as `any`, `count`, `keep` and `without`.
//!
//! Each is given something `wanted`: a value to match, or a function to test with. Each item gets a truth, its *hit*,
//! which holds in the deals where the item is present and passes that test. (For `all` and `reject`, a hit is an item
//! that does not pass.) The result is built from the hits: `any` is their `or`, `count` is their sum, and `keep` uses
//! them to say where each item is present.

use foldhash::HashMap;

use super::ranks;
use crate::core::cards::Suit;
use crate::ops::rule::{Rule, Search};
use crate::ops::{Fit, Like};
use crate::solve::diagram::{CardPlace, KindSet, LeafOp};
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, FALSE, GuardedItem, LazyOrder, NONE, Sym, SymFacts, TRUE};
use crate::solve::walk::{OperationCall, Solver};
use crate::value::{Kind, List, Value};

/// Does one of the searches on `arguments`, which are what is wanted and the list. `in_order` says that the list is in
/// its real order. If it is not, every item is tested, even after the answer is found, since any of them might really
/// come first.
pub fn search(
    solver: &mut Solver<'_>,
    call: OperationCall,
    search: Search,
    arguments: &[Sym],
    in_order: bool,
) -> Result<Option<Sym>> {
    let [wanted, list] = arguments else { return Ok(None) };
    let is_test = wanted.is(Kind::Function);
    if !is_test && SymFacts::of(arguments).holds_function {
        return Ok(None);
    }
    let items = solver.items(list)?;
    if search == Search::Any
        && let Some(is_among) = solver.state.is_among(wanted, &items)?
    {
        return Ok(Some(is_among));
    }
    if is_test { solver.check_function(wanted, 1) } else { check_could_match(solver, wanted, &items) }?;
    let sought = !matches!(search, Search::All | Search::Reject);
    let stops = in_order && !matches!(search, Search::Count | Search::Keep | Search::Reject);
    let hits = solver.assuming(|solver| hits(solver, call, wanted, &items, sought, stops))?;
    Ok(Some(match search {
        Search::Count => solver.state.count_true(hits.iter())?,
        Search::Any => solver.state.any_true(&hits)?,
        Search::All => {
            let has_other = solver.state.any_true(&hits)?;
            solver.state.not(&has_other)?
        }
        Search::Keep | Search::Reject => {
            Sym::of_items(hits.into_iter().zip(items).map(|(present, item)| GuardedItem { present, ..item }).collect())
        }
        Search::First => {
            // The merge below goes from the last item to the first, and would give their places levels in that order.
            // This call is made only to give them levels from the first to the last, which keeps the merged diagram
            // small.
            solver.state.any_true(&hits)?;
            hits.iter()
                .zip(&items)
                .try_rfold(NONE, |later, (hit, item)| solver.state.merge(hit, &item.value, &later))?
        }
        Search::Position(top) => position(solver, top, &items, &hits)?,
    }))
}

/// The hit of each item. If `sought` is true, that is the truth that the item is present and matches. If it is false,
/// it is the truth that the item is present and does not match.
///
/// If the search `stops` at its first hit, each item is tested under the guard that no earlier one was a hit. The
/// caller must be in [`Control::assuming`], which removes those guards afterwards. The list that comes back then ends
/// at the first hit that holds in every deal.
pub fn hits(
    solver: &mut Solver<'_>,
    call: OperationCall,
    wanted: &Sym,
    items: &[GuardedItem],
    sought: bool,
    stops: bool,
) -> Result<Vec<Sym>> {
    let mut hits = Vec::with_capacity(items.len());
    for GuardedItem { present, value } in items {
        let hit = match solver.under(present, |solver| matches(solver, call, wanted, value))? {
            Some(matches) if sought => solver.state.and(present, &matches)?,
            Some(matches) => {
                let differs = solver.state.not(&matches)?;
                solver.state.and(present, &differs)?
            }
            None => FALSE,
        };
        let goes_on = if stops { solver.state.not(&hit)? } else { TRUE };
        hits.push(hit);
        if goes_on == FALSE {
            break;
        }
        solver.state.assume(&goes_on);
    }
    Ok(hits)
}

fn matches(solver: &mut Solver<'_>, call: OperationCall, wanted: &Sym, item: &Sym) -> Result<Sym> {
    if wanted.is(Kind::Function) {
        let answer = ranks::call_on_item(solver, wanted, item, call.span)?;
        return solver.state.of_kind(Kind::Truth, answer);
    } else if !wanted.is_single() || !item.is_single() {
        return solver.equal(wanted, item);
    }
    solver.state.leaf_by_leaf(LeafOp::Matches, &[wanted, item], |leaves| {
        Some(Like::new(leaves[0].clone()).matches(leaves[1]).into())
    })
}

/// The ordinary search raises an error if what is wanted looks like a mistake: [`Like::fit`] calls it a slip for some
/// item, and there is no item that it could match. This fails in the deals where that is so of the items that are
/// present.
pub fn check_could_match(solver: &mut Solver<'_>, wanted: &Sym, items: &[GuardedItem]) -> Result<()> {
    let wanted = wanted.stand_in();
    let mut verdicts = |fit: Fit| -> Result<Vec<Sym>> {
        let verdict = |item: &GuardedItem| {
            solver.state.leaf_by_leaf(LeafOp::Fits(fit), &[&wanted, &item.value.stand_in()], |leaves| {
                Some((Like::new(leaves[0].clone()).fit(leaves[1]) == fit).into())
            })
        };
        items.iter().map(verdict).collect()
    };
    let misfits = verdicts(Fit::Slip)?;
    if misfits.iter().all(|misfit| *misfit == FALSE) {
        return Ok(());
    }
    let fits = verdicts(Fit::Possible)?;
    let mut any_present = |verdicts: Vec<Sym>| {
        let each = items.iter().zip(verdicts).map(|(item, verdict)| solver.state.and(&item.present, &verdict));
        let each = each.collect::<Result<Vec<_>>>()?;
        solver.state.any_true(&each)
    };
    let [has_misfit, has_fit] = [any_present(misfits)?, any_present(fits)?];
    let never_matches = solver.state.if_then_else(&has_fit, &FALSE, &has_misfit)?;
    solver.state.fail_where(&never_matches)
}

/// The position of the first hit among the items that are present, counting the first as `top`, or `none`.
fn position(solver: &mut Solver<'_>, top: i64, items: &[GuardedItem], hits: &[Sym]) -> Result<Sym> {
    // One number holds the state of the search. Until there is a hit, it counts the present items that have been
    // passed. Once the nth of them is a hit, it becomes `-n` and stays so. Two misses and then a hit give 1, 2, -3.
    let mut passed = Sym::known(0i64);
    for (item, hit) in items.iter().zip(hits) {
        passed = solver.state.leaf_by_leaf(LeafOp::Pass, &[&passed, &item.present, hit], |leaves| {
            Some(match *leaves {
                [&Value::Int(passed @ 0..), _, Value::True] => Value::Int(-passed - 1),
                [&Value::Int(passed @ 0..), Value::True, _] => Value::Int(passed + 1),
                _ => leaves[0].clone(),
            })
        })?;
    }
    solver.state.leaf_by_leaf(LeafOp::Position(top), &[&passed], |leaves| {
        Some(if let &Value::Int(found @ ..0) = leaves[0] { Value::Int(top - 1 - found) } else { Value::None })
    })
}

pub fn counts(solver: &mut Solver<'_>, call: OperationCall, matches: &Sym, deck: &Sym) -> Result<Option<Sym>> {
    if !matches.is(Kind::List) || !deck.is(Kind::List) || deck.facts().holds_function {
        return Ok(None);
    }
    let mut counts = Vec::new();
    for wanted in solver.listed(matches)? {
        // `search` declines only a list or a map with a function in it, and it is an error to look for one of those.
        let count = search(solver, call, Search::Count, &[wanted, deck.clone()], true)?;
        counts.push(count.map_or_else(|| solver.state.fail(), Ok)?);
    }
    Ok(Some(Sym::list(counts)))
}

/// The lengths of the suits, longest first. Counting each suit needs only the suit of each card, where the general
/// method would tell all the cards apart.
pub fn shape(solver: &mut Solver<'_>, call: OperationCall, cards: &Sym) -> Result<Option<Sym>> {
    // This is run only for its failures, as on a joker.
    super::moves::each_alone(solver, call, cards)?;
    let suits = Sym::known(Vec::from(Suit::NAMES.map(Value::from)));
    let Some(lengths) = counts(solver, call, &suits, cards)? else { return Ok(None) };
    let longest_first = solver.gather(LeafOp::LongestFirst, &lengths, |lengths, length| {
        lengths.insert(lengths.partition_point(|longer| *longer > length), length);
    });
    longest_first.map(Some)
}

/// `one_of`: the truth that the value matches some item of the list. The rule applies only if the value and the items
/// are all cards, all numbers or all texts. Then no comparison can fail, and the order of the items does not matter.
pub fn one_of(solver: &mut Solver<'_>, call: OperationCall, list: &Sym, value: &Sym) -> Result<Option<Sym>> {
    let Some(kind) = [Kind::Card, Kind::Number, Kind::Text].into_iter().find(|&kind| value.is(kind)) else {
        return Ok(None);
    };
    let items = solver.items(list.in_some_order())?;
    if !items.iter().all(|item| item.value.is(kind)) {
        return Ok(None);
    }
    let mut any = FALSE;
    for item in items {
        let matches = matches(solver, call, &item.value, value)?;
        let hit = solver.state.and(&item.present, &matches)?;
        any = solver.state.or(&any, &hit)?;
    }
    Ok(Some(any))
}

/// An item stays where no earlier item that is present equals it.
pub fn unique(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let items = solver.items(list)?;
    if let Some(kept) = solver.state.first_appearances(&items)? {
        return Ok(Sym::of_items(kept));
    }
    let has_few_values = |item: &GuardedItem| {
        item.value.is_plain() && item.value.as_table().is_some_and(|(_, table)| table.children().len() < items.len())
    };
    if !solver.state.choice_mode.only_compares() && items.iter().all(has_few_values) {
        return unique_of_few(solver, items);
    }
    let mut kept = Vec::new();
    for (index, GuardedItem { present, value }) in items.iter().enumerate() {
        let mut is_new = present.clone();
        for earlier in &items[..index] {
            let equal = solver.equal(&earlier.value, value)?;
            let is_repeat = solver.state.and(&earlier.present, &equal)?;
            is_new = solver.state.if_then_else(&is_repeat, &FALSE, &is_new)?;
        }
        kept.push(GuardedItem { present: is_new, value: value.clone() });
    }
    Ok(Sym::of_items(kept))
}

/// With more items than values, as with the suits of a hand, it is cheaper to keep the set of values so far than to compare
/// each pair of items.
fn unique_of_few(solver: &mut Solver<'_>, mut items: Vec<GuardedItem>) -> Result<Sym> {
    let mut seen = Sym::known(List::range(0, 0));
    for item in &mut items {
        item.present = solver.state.leaf_by_leaf(LeafOp::IsNew, &[&seen, &item.present, &item.value], |leaves| {
            Some((*leaves[1] == Value::True && !leaves[0].as_list()?.iter().any(|it| it == *leaves[2])).into())
        })?;
        seen = solver.state.leaf_by_leaf(LeafOp::AddToSet, &[&seen, &item.present, &item.value], |leaves| {
            let mut values = leaves[0].parts();
            values.extend((*leaves[1] == Value::True).then(|| leaves[2].clone()));
            values.sort();
            Some(values.into())
        })?;
    }
    Ok(Sym::of_items(items))
}

/// Each unwanted item removes the first item that it matches. It is an error if there is none.
pub fn without(solver: &mut Solver<'_>, call: OperationCall, unwanted: &Sym, deck: &Sym) -> Result<Sym> {
    let mut items = solver.items(deck)?;
    for GuardedItem { present: mut is_sought, value: unwanted } in solver.items(unwanted)? {
        for item in &mut items {
            if is_sought != FALSE && item.present != FALSE {
                let matches = matches(solver, call, &unwanted, &item.value)?;
                let is_there = solver.state.and(&item.present, &matches)?;
                let goes = solver.state.and(&is_sought, &is_there)?;
                item.present = solver.state.if_then_else(&goes, &FALSE, &item.present)?;
                is_sought = solver.state.if_then_else(&is_there, &FALSE, &is_sought)?;
            }
        }
        solver.state.fail_where(&is_sought)?;
    }
    Ok(Sym::of_items(items))
}

/// A shortcut for `deck | without hand`, where the hand was drawn from that deck. What is left is just the other places
/// of the shuffle, so no card has to be read. Their order is lazy.
pub fn without_own_cards(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Sym::List(unwanted) = arguments[0].in_some_order() else { return Ok(None) };
    let deck = solver.state.unordered(&arguments[1])?;
    let mut cards = match (&deck, unwanted[0].as_table()) {
        (Sym::List(cards), _) => cards.to_vec(),
        (Sym::Known(_), Some((CardPlace { shuffle, .. }, table))) if only_match_themselves(&unwanted[..1]) => {
            let whole = Sym::known(solver.state.whole_deck(shuffle, table));
            let is_a_total = solver.state.places().deck(shuffle).weights.is_some();
            if is_a_total || !deck.is_single() || solver.sorted(&whole)? != solver.sorted(&deck)? {
                return Ok(None);
            }
            solver.state.places().current(shuffle).map(|place| Sym::of_table(table, place)).collect()
        }
        _ => return Ok(None),
    };
    solver.effort().spend(cards.len() + unwanted.len())?;
    let mut to_take: HashMap<&Sym, usize> = HashMap::default();
    unwanted.iter().for_each(|card| *to_take.entry(card).or_default() += 1);
    if !only_match_themselves(&cards) {
        return Ok(None);
    }
    let size = cards.len();
    cards.retain(|card| to_take.get_mut(card).filter(|left| **left > 0).map(|left| *left -= 1).is_none());
    let order = LazyOrder::After(call.id, call.span);
    Ok((cards.len() + unwanted.len() == size).then(|| solver.state.lazy(Sym::list(cards), order, arguments.to_vec())))
}

/// A shortcut for `sheet | reject day` or `sheet | without [day]`, where the sheet has every day that could be chosen. What is
/// left is the other names, in a lazy order.
pub fn cross_off(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let (day, sheet) = match (call.operation().rule, arguments) {
        (Rule::Search(Search::Reject), [day @ Sym::Unknown(_), sheet]) => (day, sheet),
        (Rule::Without, [Sym::List(days), sheet]) if days.len() == 1 => (&days[0], sheet),
        _ => return Ok(None),
    };
    let left = solver.state.other_names(day, sheet)?.filter(|_| only_match_themselves(std::slice::from_ref(day)));
    Ok(left.map(|left| solver.state.lazy(left, LazyOrder::After(call.id, call.span), arguments.to_vec())))
}

/// Whether one of these items can match another only if the two are identical. That is so if they are all face-down
/// cards, or if none is a card or holds a map. It is not so with a face-up card among them, since looking for `AS`
/// finds the face-up `^AS` too.
pub fn only_match_themselves(items: &[Sym]) -> bool {
    let is_face_down = |value: &Value| matches!(value, Value::Card(word) if !word.card().is_face_up());
    // Neighbouring items usually share a table, which need not be checked again.
    let mut checked = None;
    let mut are_face_down = |item: &Sym| match item {
        Sym::Unknown(unknown) if checked.replace(unknown.diagram.id) == Some(unknown.diagram.id) => true,
        Sym::Unknown(unknown) => unknown.diagram.leaves().into_iter().all(is_face_down),
        other => other.value().is_some_and(is_face_down),
    };
    let has_no_card_or_map =
        |item: &Sym| item.is_single() && !item.kinds().has(KindSet::kind(Kind::Card).union(KindSet::ANY_MAP));
    items.iter().all(has_no_card_or_map) || items.iter().all(&mut are_face_down)
}
