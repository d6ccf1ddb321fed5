//! Finding and filtering with a match.

use foldhash::HashMap;

use crate::core::cards::Suit;
use crate::ops::rule::Search;
use crate::ops::{Fit, Like};
use crate::solve::diagram::{Holds, Place, Work};
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, FALSE, Facts, Item, NONE, Order, Sym, TRUE};
use crate::solve::walk::{Solver, Use};
use crate::value::{Kind, Value};

/// Unless the list is `in_order`, every item is tested, even after the answer is found.
pub fn search(
    solver: &mut Solver<'_>,
    call: Use,
    search: Search,
    arguments: &[Sym],
    in_order: bool,
) -> Result<Option<Sym>> {
    let [wanted, list] = arguments else { return Ok(None) };
    let is_test = wanted.is(Kind::Function);
    if !is_test && Facts::of(arguments).holds_function {
        return Ok(None);
    }
    let items = solver.items(list)?;
    if is_test { solver.check_function(wanted, 1) } else { check_could_match(solver, wanted, &items) }?;
    let sought = !matches!(search, Search::All | Search::Reject);
    let stops = in_order && !matches!(search, Search::Count | Search::Keep | Search::Reject);
    let hits = solver.assuming(|solver| hits(solver, call, wanted, &items, sought, stops))?;
    Ok(Some(match search {
        Search::Count => solver.cases.count_true(hits.iter())?,
        Search::Any => solver.cases.any_true(&hits)?,
        Search::All => {
            let has_other = solver.cases.any_true(&hits)?;
            solver.cases.not(&has_other)?
        }
        Search::Keep | Search::Reject => {
            Sym::of_items(hits.into_iter().zip(items).map(|(present, item)| Item { present, ..item }).collect())
        }
        Search::First => {
            // This gives the places their levels from the top down.
            solver.cases.any_true(&hits)?;
            hits.iter()
                .zip(&items)
                .try_rfold(NONE, |later, (hit, item)| solver.cases.merge(hit, &item.value, &later))?
        }
        Search::Position(top) => position(solver, top, &items, &hits)?,
    }))
}

/// For each item, where it is present and its match is as sought. If the search `stops` at the first such item,
/// later ones are tested only where there has been none, and mean nothing elsewhere.
pub fn hits(
    solver: &mut Solver<'_>,
    call: Use,
    wanted: &Sym,
    items: &[Item],
    sought: bool,
    stops: bool,
) -> Result<Vec<Sym>> {
    let mut hits = Vec::with_capacity(items.len());
    for Item { present, value } in items {
        let hit = match solver.under(present, |solver| matches(solver, call, wanted, value))? {
            Some(matches) if sought => solver.cases.and(present, &matches)?,
            Some(matches) => {
                let differs = solver.cases.not(&matches)?;
                solver.cases.and(present, &differs)?
            }
            None => FALSE,
        };
        let goes_on = if stops { solver.cases.not(&hit)? } else { TRUE };
        hits.push(hit);
        if goes_on == FALSE {
            break;
        }
        solver.cases.assume(&goes_on);
    }
    Ok(hits)
}

fn matches(solver: &mut Solver<'_>, call: Use, wanted: &Sym, item: &Sym) -> Result<Sym> {
    if wanted.is(Kind::Function) {
        let answer = solver.call(wanted, vec![item.clone()], call.span)?;
        return solver.cases.of_kind(Kind::Truth, answer);
    } else if !wanted.is_single() || !item.is_single() {
        return solver.equal(wanted, item);
    }
    solver.cases.leaf_by_leaf(Work::Matches, &[wanted, item], |leaves| {
        Some(Like::new(leaves[0].clone()).matches(leaves[1]).into())
    })
}

/// A search is an error if it has a slip, and no item that it could match.
pub fn check_could_match(solver: &mut Solver<'_>, wanted: &Sym, items: &[Item]) -> Result<()> {
    let wanted = wanted.stand_in();
    let mut verdicts = |fit: Fit| -> Result<Vec<Sym>> {
        let verdict = |item: &Item| {
            solver.cases.leaf_by_leaf(Work::Fits(fit), &[&wanted, &item.value.stand_in()], |leaves| {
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
        let each = items.iter().zip(verdicts).map(|(item, verdict)| solver.cases.and(&item.present, &verdict));
        let each = each.collect::<Result<Vec<_>>>()?;
        solver.cases.any_true(&each)
    };
    let [has_misfit, has_fit] = [any_present(misfits)?, any_present(fits)?];
    let never_matches = solver.cases.either(&has_fit, &FALSE, &has_misfit)?;
    solver.cases.fail_where(&never_matches)
}

fn position(solver: &mut Solver<'_>, top: i64, items: &[Item], hits: &[Sym]) -> Result<Sym> {
    // The items passed so far, or once there is a hit, minus its position.
    let mut passed = Sym::known(0i64);
    for (item, hit) in items.iter().zip(hits) {
        passed = solver.cases.leaf_by_leaf(Work::Pass, &[&passed, &item.present, hit], |leaves| {
            Some(match *leaves {
                [&Value::Int(passed @ 0..), _, Value::True] => Value::Int(-passed - 1),
                [&Value::Int(passed @ 0..), Value::True, _] => Value::Int(passed + 1),
                _ => leaves[0].clone(),
            })
        })?;
    }
    solver.cases.leaf_by_leaf(Work::Position(top), &[&passed], |leaves| {
        Some(if let &Value::Int(found @ ..0) = leaves[0] { Value::Int(top - 1 - found) } else { Value::None })
    })
}

pub fn counts(solver: &mut Solver<'_>, call: Use, matches: &Sym, deck: &Sym) -> Result<Option<Sym>> {
    if !matches.is(Kind::List) || !deck.is(Kind::List) || deck.facts().holds_function {
        return Ok(None);
    }
    let mut counts = Vec::new();
    for wanted in solver.listed(matches)? {
        // What has no rule here is a list or a map with a function in it, which is no match.
        let count = search(solver, call, Search::Count, &[wanted, deck.clone()], true)?;
        counts.push(count.map_or_else(|| solver.cases.fail(), Ok)?);
    }
    Ok(Some(Sym::list(counts)))
}

/// The suits are counted one by one, which keeps far less of each card than sorting them would.
pub fn shape(solver: &mut Solver<'_>, call: Use, cards: &Sym) -> Result<Option<Sym>> {
    // This fails wherever the operation would.
    super::moves::each_alone(solver, call, cards)?;
    let suits = Sym::known(Vec::from(Suit::NAMES.map(Value::from)));
    let Some(lengths) = counts(solver, call, &suits, cards)? else { return Ok(None) };
    let longest_first = solver.gather(Work::LongestFirst, &lengths, |lengths, length| {
        lengths.insert(lengths.partition_point(|longer| *longer > length), length);
    });
    longest_first.map(Some)
}

/// Among things of one plain kind there is no error to look for, and no order to keep.
pub fn one_of(solver: &mut Solver<'_>, call: Use, list: &Sym, value: &Sym) -> Result<Option<Sym>> {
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
        let hit = solver.cases.and(&item.present, &matches)?;
        any = solver.cases.or(&any, &hit)?;
    }
    Ok(Some(any))
}

pub fn unique(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let items = solver.items(list)?;
    let mut kept = Vec::new();
    for (index, Item { present, value }) in items.iter().enumerate() {
        let mut is_new = present.clone();
        for earlier in &items[..index] {
            let equal = solver.equal(&earlier.value, value)?;
            let is_repeat = solver.cases.and(&earlier.present, &equal)?;
            is_new = solver.cases.either(&is_repeat, &FALSE, &is_new)?;
        }
        kept.push(Item { present: is_new, value: value.clone() });
    }
    Ok(Sym::of_items(kept))
}

pub fn without(solver: &mut Solver<'_>, call: Use, unwanted: &Sym, deck: &Sym) -> Result<Sym> {
    let mut items = solver.items(deck)?;
    for Item { present: mut is_sought, value: unwanted } in solver.items(unwanted)? {
        for item in &mut items {
            if is_sought != FALSE && item.present != FALSE {
                let matches = matches(solver, call, &unwanted, &item.value)?;
                let is_there = solver.cases.and(&item.present, &matches)?;
                let goes = solver.cases.and(&is_sought, &is_there)?;
                item.present = solver.cases.either(&goes, &FALSE, &item.present)?;
                is_sought = solver.cases.either(&is_there, &FALSE, &is_sought)?;
            }
        }
        solver.cases.fail_where(&is_sought)?;
    }
    Ok(Sym::of_items(items))
}

/// A deck without some cards that were drawn from it is the other places of that shuffle, in some order.
pub fn without_own_cards(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Sym::List(unwanted) = arguments[0].in_some_order() else { return Ok(None) };
    let deck = solver.cases.unordered(&arguments[1])?;
    let mut cards = match (&deck, unwanted[0].as_table()) {
        (Sym::List(cards), _) => cards.to_vec(),
        (Sym::Known(_), Some((Place { shuffle, .. }, table))) if only_match_themselves(&unwanted[..1]) => {
            let whole = Sym::known(solver.cases.whole_deck(shuffle, table));
            if !deck.is_single() || solver.sorted(&whole)? != solver.sorted(&deck)? {
                return Ok(None);
            }
            solver.cases.places().current(shuffle).map(|place| Sym::of_term(table.clone(), Some(place))).collect()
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
    let order = Order::After(call.id, call.span);
    Ok((cards.len() + unwanted.len() == size)
        .then(|| solver.cases.pending(Sym::list(cards), order, arguments.to_vec())))
}

/// Whether these are all face-down cards, or have no card among them. Then each is a match only for what is the same.
fn only_match_themselves(items: &[Sym]) -> bool {
    let is_face_down = |value: &Value| matches!(value, Value::Card(word) if !word.card().is_face_up());
    let mut checked = None;
    let mut are_face_down = |item: &Sym| match item {
        Sym::Unknown(unknown) if checked.replace(unknown.term.id) == Some(unknown.term.id) => true,
        Sym::Unknown(unknown) => unknown.term.leaves().into_iter().all(is_face_down),
        other => other.value().is_some_and(is_face_down),
    };
    let is_plain = |item: &Sym| item.is_single() && !item.holds().has(Holds::kind(Kind::Card).and(Holds::ANY_MAP));
    items.iter().all(is_plain) || items.iter().all(&mut are_face_down)
}
