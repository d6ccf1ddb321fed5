//! Summing up a list, and ordering or grouping it by a key.

use std::cmp::Ordering;

use super::loops::map;
use crate::ops::operators::{arithmetic, check_ordered, order};
use crate::solve::diagram::{Holds, Work};
use crate::solve::effort::Result;
use crate::solve::symbolic::{Cases, Control, Item, NONE, Order, Sym};
use crate::solve::walk::{Solver, Use};
use crate::value::number::Arithmetic;
use crate::value::{Kind, Value};

pub fn length(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let items = solver.items(list)?;
    solver.cases.count_true(items.iter().map(|item| &item.present))
}

pub fn sum(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let zero = Sym::known(0i64);
    let mut terms = Vec::new();
    for Item { present, value } in solver.items(list)? {
        if let Some(number) = solver.under(&present, |solver| solver.cases.of_kind(Kind::Number, value))? {
            terms.push(solver.cases.either(&present, &number, &zero)?);
        }
    }
    let add = |sides: &[&Value]| arithmetic(Arithmetic::Add, sides[0], sides[1]).ok();
    solver.cases.fold_in_any_order(Work::Arithmetic(Arithmetic::Add), zero, &Vec::from_iter(&terms), add)
}

pub fn mean(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let total = sum(solver, list)?;
    let count = length(solver, list)?;
    solver.arithmetic(Arithmetic::Divide, total, count)
}

/// `min` and `max`, or with a function before the list, `min_by` and `max_by`.
pub fn best(solver: &mut Solver<'_>, call: Use, direction: Ordering, arguments: &[Sym]) -> Result<Sym> {
    let function = if let [function, _] = arguments { Some(function) } else { None };
    function.map_or(Ok(()), |function| solver.check_function(function, 1))?;
    // `none` has no order, so it can stand for there being no best yet.
    let mut best_key = NONE;
    let mut best = NONE;
    for Item { present, value } in solver.items(&arguments[arguments.len() - 1])? {
        let key = solver.under(&present, |solver| match function {
            Some(function) => solver.call(function, vec![value.clone()], call.span).and_then(|key| as_key(solver, key)),
            None => as_key(solver, value.clone()),
        })?;
        let Some(key) = key else { continue };
        let work = Work::Better(direction);
        let next = solver.cases.leaf_by_leaf(work, &[&best_key, &present, &key], |leaves| match *leaves {
            [best, Value::False, _] => Some(best.clone()),
            [Value::None, _, key] => check_ordered(key).ok().map(|()| key.clone()),
            [best, _, key] => order(key, best).ok().map(|found| if found == direction { key } else { best }.clone()),
            _ => None,
        })?;
        if function.is_some() {
            let is_unchanged = solver.equal(&next, &best_key)?;
            best = solver.cases.merge(&is_unchanged, &best, &value)?;
        }
        best_key = next;
    }
    let is_empty = solver.equal(&best_key, &NONE)?;
    solver.cases.fail_where(&is_empty)?;
    Ok(if function.is_some() { best } else { best_key })
}

/// A value that things are ordered by, as a single one.
fn as_key(solver: &mut Solver<'_>, key: Sym) -> Result<Sym> {
    if key.facts().holds_function { solver.cases.fail() } else { solver.collapse(&key) }
}

/// What a function gives for each item. All are worked out before any is checked.
pub fn keys(solver: &mut Solver<'_>, call: Use, function: &Sym, list: &Sym) -> Result<Vec<Item>> {
    let keys = map(solver, call, function, list, |_, key| Ok(key))?;
    let single = |Item { present, value }: Item| {
        Ok(solver
            .under(&present, |solver| as_key(solver, value))?
            .map_or(Item::ABSENT, |value| Item { present, value }))
    };
    keys.into_iter().map(single).collect()
}

/// Leaves the order of `sort_by` pending, if its function does nothing but answer.
pub fn sort_by_later(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Sym>> {
    let items = solver.cases.unordered(&arguments[1])?;
    let keys = solver.probe(|solver| keys(solver, call, &arguments[0], &items).map(Some))?;
    Ok(keys.map(|_| solver.cases.pending(items, Order::After(call.id, call.span), arguments.to_vec())))
}

/// Each order that the keys can give is a case.
pub fn sort_by(solver: &mut Solver<'_>, call: Use, function: &Sym, list: &Sym) -> Result<Sym> {
    solver.check_function(function, 1)?;
    let items = solver.listed(list)?;
    let keys = Sym::of_items(keys(solver, call, function, &Sym::list(items.clone()))?);
    let keys = solver.collapse(&keys)?;
    let order = solver.cases.leaf_by_leaf(Work::OrderOfKeys, &[&keys], |lists| {
        let keys = lists[0].as_list()?;
        let mut indexes: Vec<_> = (0..keys.len() as i64).collect();
        indexes.sort_by_key(|&index| keys.at(index as usize));
        Some(indexes.into())
    })?;
    let order = solver.cases.split(&order)?;
    let indexes = order.as_list().into_iter().flat_map(|indexes| indexes.iter());
    Ok(Sym::list(indexes.filter_map(|index| Some(items[index.as_count()?].clone())).collect()))
}

pub fn group_by(solver: &mut Solver<'_>, call: Use, function: &Sym, list: &Sym) -> Result<Sym> {
    solver.check_function(function, 1)?;
    let items = solver.items(list)?;
    let keys = keys(solver, call, function, &Sym::of_items(items.clone()))?;
    groups(solver, &items, &keys, |_, group, _| group)
}

/// `group_by` on a pending list gives groups that are pending too.
pub fn group_pending(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Sym::Pending(_) = &arguments[1] else { return Ok(None) };
    let list = solver.cases.unordered(&arguments[1])?;
    let items = solver.items(&list)?;
    let keys = solver.probe(|solver| keys(solver, call, &arguments[0], &Sym::of_items(items.clone())).map(Some))?;
    let Some(keys) = keys.filter(|keys| keys.iter().all(|key| !key.value.holds().has(Holds::ANY_MAP))) else {
        return Ok(None);
    };
    let order = Order::GroupAfter(call.id, call.span);
    groups(solver, &items, &keys, |cases, group, key| cases.pending(group, order, [arguments, &[key]].concat()))
        .map(Some)
}

/// Each set of keys that the groups can have is a case.
fn groups(
    solver: &mut Solver<'_>,
    items: &[Item],
    keys: &[Item],
    wrap: impl Fn(&Cases, Sym, Sym) -> Sym,
) -> Result<Sym> {
    let distinct = solver.gather(Work::InsertIfNew, &Sym::of_items(keys.to_vec()), |distinct, key| {
        distinct.binary_search(&key).map(drop).unwrap_or_else(|index| distinct.insert(index, key));
    })?;
    let distinct = solver.cases.of_kind(Kind::List, distinct)?;
    let Value::List(distinct) = solver.cases.split(&distinct)? else { unreachable!("the kind has been checked") };
    let wrapped = |key: Sym| group(solver, items, keys, &key).map(|group| wrap(&solver.cases, group, key));
    let groups = distinct.iter().map(Sym::known).map(wrapped).collect::<Result<_>>()?;
    Ok(Sym::map(distinct, groups))
}

/// The items that have this key.
pub fn group(solver: &mut Solver<'_>, items: &[Item], keys: &[Item], wanted: &Sym) -> Result<Sym> {
    let member = |(item, key): (&Item, &Item)| {
        let is_wanted = solver.equal(&key.value, wanted)?;
        Ok(Item { present: solver.cases.and(&key.present, &is_wanted)?, value: item.value.clone() })
    };
    Ok(Sym::of_items(items.iter().zip(keys).map(member).collect::<Result<_>>()?))
}
