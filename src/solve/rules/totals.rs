//! The operations that reduce a list to one value, and those that sort or group it by a key.

use std::cmp::Ordering;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::loops::map;
use super::moves::Placeholders;
use crate::ops::operators::{check_ordered, order};
use crate::ops::rule::{Part, Rule};
use crate::solve::diagram::{KindSet, LeafOp};
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{Control, GuardedItem, LazyOrder, NONE, Sym, SymbolicState, TRUE};
use crate::solve::walk::{OperationCall, Solver, Update};
use crate::value::number::Arithmetic;
use crate::value::{Kind, Map, Value};

pub fn length(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let items = solver.items(list)?;
    solver.state.count_true(items.iter().map(|item| &item.present))
}

pub fn sum(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let zero = Sym::known(0i64);
    let mut terms = Vec::new();
    for GuardedItem { present, value } in solver.items(list)? {
        if let Some(number) = solver.under(&present, |solver| solver.state.of_kind(Kind::Number, value))? {
            terms.push(solver.state.if_then_else(&present, &number, &zero)?);
        }
    }
    solver.add_up(&terms)
}

/// A `fold` that only adds is the `sum` of what it adds, which is far cheaper, and needs no order.
pub fn sum_by_fold(
    solver: &mut Solver<'_>,
    call: OperationCall,
    start: &Sym,
    function: &Sym,
    list: &Sym,
) -> Result<Option<Sym>> {
    let only_adds = !function.facts().may_choose && solver.update_by(function) == Some(Update::Adds);
    if !only_adds || !start.is(Kind::Number) || list.is_single() {
        return Ok(None);
    }
    solver.check_function(function, 2)?;
    let items = solver.state.unordered(list)?;
    let items = solver.items(&items)?;
    solver.probe(|solver| {
        let mut terms =
            solver.map_items(items, |solver, item| solver.call(function, vec![Sym::known(0i64), item], call.span))?;
        terms.push(GuardedItem::certain(start.clone()));
        sum(solver, &Sym::of_items(terms)).map(Some)
    })
}

pub fn mean(solver: &mut Solver<'_>, list: &Sym) -> Result<Sym> {
    let total = sum(solver, list)?;
    let count = length(solver, list)?;
    solver.arithmetic(Arithmetic::Divide, total, count)
}

/// `min` and `max`, or with a function before the list, `min_by` and `max_by`.
pub fn best(solver: &mut Solver<'_>, call: OperationCall, direction: Ordering, arguments: &[Sym]) -> Result<Sym> {
    let function = if let [function, _] = arguments { Some(function) } else { None };
    function.map_or(Ok(()), |function| solver.check_function(function, 1))?;
    // `none` cannot be ordered, so it is never a real key, and can mean that there is no best item yet.
    let mut best_key = NONE;
    let mut best = NONE;
    for GuardedItem { present, value } in solver.items(&arguments[arguments.len() - 1])? {
        let key = solver.under(&present, |solver| match function {
            Some(function) => solver.call(function, vec![value.clone()], call.span).and_then(|key| as_key(solver, key)),
            None => as_key(solver, value.clone()),
        })?;
        let Some(key) = key else { continue };
        let op = LeafOp::Better(direction);
        let next = solver.state.leaf_by_leaf(op, &[&best_key, &present, &key], |leaves| match *leaves {
            [best, Value::False, _] => Some(best.clone()),
            [Value::None, _, key] => check_ordered(key).ok().map(|()| key.clone()),
            [best, _, key] => order(key, best).ok().map(|found| if found == direction { key } else { best }.clone()),
            _ => None,
        })?;
        if function.is_some() {
            let is_unchanged = solver.equal(&next, &best_key)?;
            best = solver.state.merge(&is_unchanged, &best, &value)?;
        }
        best_key = next;
    }
    let is_empty = solver.equal(&best_key, &NONE)?;
    solver.state.fail_where(&is_empty)?;
    Ok(if function.is_some() { best } else { best_key })
}

/// A key as a single value. It is an error for a key to hold a function.
fn as_key(solver: &mut Solver<'_>, key: Sym) -> Result<Sym> {
    if key.facts().holds_function { solver.state.fail() } else { solver.collapse(&key) }
}

/// The key of each item. The function is called on every item before any key is checked, as it is in the ordinary
/// operation.
pub fn keys(solver: &mut Solver<'_>, call: OperationCall, function: &Sym, list: &Sym) -> Result<Vec<GuardedItem>> {
    let keys = map(solver, call, function, list, |_, key| Ok(key))?;
    solver.map_items(keys, as_key)
}

/// Makes the result of `sort_by` lazy, if a probe shows that its function does nothing but give keys.
pub fn sort_by_lazily(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let items = solver.state.unordered(&arguments[1])?;
    let keys = solver.probe(|solver| keys(solver, call, &arguments[0], &items).map(Some))?;
    Ok(keys.map(|_| solver.state.lazy(items, LazyOrder::After(call.id, call.span), arguments.to_vec())))
}

/// Splits into a case for each order that the keys can put the items in.
pub fn sort_by(solver: &mut Solver<'_>, call: OperationCall, function: &Sym, list: &Sym) -> Result<Sym> {
    solver.check_function(function, 1)?;
    let items = solver.listed(list)?;
    let keys = Sym::of_items(keys(solver, call, function, &Sym::list(items.clone()))?);
    let keys = solver.collapse(&keys)?;
    let order = solver.state.leaf_by_leaf(LeafOp::OrderOfKeys, &[&keys], |lists| {
        let keys = lists[0].as_list()?;
        let mut indexes: Vec<_> = (0..keys.len() as i64).collect();
        indexes.sort_by_key(|&index| keys.at(index as usize));
        Some(indexes.into())
    })?;
    let order = solver.state.split(&order)?;
    let indexes = order.as_list().into_iter().flat_map(|indexes| indexes.iter());
    Ok(Sym::list(indexes.filter_map(|index| Some(items[index.as_count()?].clone())).collect()))
}

pub fn group_by(solver: &mut Solver<'_>, call: OperationCall, function: &Sym, list: &Sym) -> Result<Sym> {
    solver.check_function(function, 1)?;
    let items = solver.items(list)?;
    let keys = keys(solver, call, function, &Sym::of_items(items.clone()))?;
    groups(solver, &items, &keys, |_, group, _| group)
}

/// `group_by` on a lazy list, without forcing it. Each group is lazy in turn.
pub fn group_lazily(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let list = match (solver.state.by_counts(call.span, &arguments[1])?, &arguments[1]) {
        (Some(list), _) => list,
        (None, lazy @ Sym::Lazy(_)) => solver.state.unordered(lazy)?,
        _ => return Ok(None),
    };
    let items = solver.items(&list)?;
    let keys = solver.probe(|solver| keys(solver, call, &arguments[0], &Sym::of_items(items.clone())).map(Some))?;
    let Some(keys) = keys.filter(|keys| keys.iter().all(|key| !key.value.kinds().has(KindSet::ANY_MAP))) else {
        return Ok(None);
    };
    let order = LazyOrder::GroupAfter(call.id, call.span);
    let lazy = |state: &SymbolicState, group: Sym, key: Sym| state.lazy(group, order, [arguments, &[key]].concat());
    match lazy_map(&solver.state, call, arguments, [&items, &keys], lazy) {
        Some(map) => Ok(Some(map)),
        None => groups(solver, &items, &keys, lazy).map(Some),
    }
}

/// `tally` of choices that are only compared, as a lazy map.
pub fn tally_lazily(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Some(list) = solver.state.by_counts(call.span, &arguments[0])? else { return Ok(None) };
    let items = solver.items(&list)?;
    let count = |_: &SymbolicState, group: Sym, _| if let Sym::List(it) = group { Sym::known(it.len()) } else { NONE };
    Ok(lazy_map(&solver.state, call, arguments, [&items, &items], count))
}

/// Groups items by keys that are unknown, if it is known which of them are equal. `wrap` makes a value of each group and
/// its key.
fn lazy_map(
    state: &SymbolicState,
    call: OperationCall,
    arguments: &[Sym],
    [items, keys]: [&[GuardedItem]; 2],
    wrap: impl Fn(&SymbolicState, Sym, Sym) -> Sym,
) -> Option<Sym> {
    if keys.iter().any(|key| key.present != TRUE) || !state.are_told_apart(keys.iter().map(|key| &key.value)) {
        return None;
    }
    let mut groups: IndexMap<&Sym, Vec<Sym>, RandomState> = IndexMap::default();
    keys.iter().zip(items).for_each(|(key, item)| groups.entry(&key.value).or_default().push(item.value.clone()));
    let entry = |(key, group): (&Sym, _)| Sym::list(vec![key.clone(), wrap(state, Sym::list(group), key.clone())]);
    let entries = Sym::list(groups.into_iter().map(entry).collect());
    Some(state.lazy(entries, LazyOrder::MapAfter(call.id, call.span), arguments.to_vec()))
}

/// An operation on a lazy map, or one that makes a lazy map by putting a name in an empty one. It is run on a model of the
/// map that is made of placeholders, so only `len` and the moves, such as `values` and `put`, can be done.
pub fn of_lazy_map(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let (rule, Some((map, before))) = (call.operation().rule, arguments.split_last()) else { return Ok(None) };
    let is_first_key = matches!((rule, before), (Rule::Moves([Part::Read, Part::Item, _]), [Sym::Unknown(_), _]))
        && matches!(map.value(), Some(Value::Map(map)) if map.entries().is_empty());
    solver.state.may_suit_names |= is_first_key;
    let entries = match map.lazy_entries() {
        Some(entries) if rule == Rule::Length => return length(solver, entries).map(Some),
        Some(entries) => solver.listed(entries)?,
        None if is_first_key && solver.state.choice_mode.has_names() => Vec::new(),
        None => return Ok(None),
    };
    let pairs = || entries.iter().filter_map(|entry| if let Sym::List(pair) = entry { Some(pair) } else { None });
    let can_be_modelled = match rule {
        Rule::Moves([Part::Map]) => true,
        Rule::Moves([Part::Read, .., Part::Map | Part::Whole]) => {
            solver.state.are_told_apart(pairs().map(|pair| &pair[0]).chain([&before[0]]))
        }
        _ => false,
    };
    if !can_be_modelled {
        return Err(SolverStop::TooLarge);
    }
    solver.effort().spend(entries.len())?;
    let mut placeholders = Placeholders::shared();
    let mut model = |value: &Sym| placeholders.placeholder(value.clone());
    let mut models: Vec<_> = before.iter().map(&mut model).collect();
    models.push(pairs().map(|pair| (model(&pair[0]), model(&pair[1]))).collect::<Map>().into());
    let (order, items) = match solver.run_operation(call, models)?.ok_or(SolverStop::TooLarge)? {
        map @ Value::Map(_) => {
            (LazyOrder::MapAfter(call.id, call.span), map.items_or_entries().ok_or(SolverStop::TooLarge)?)
        }
        Value::List(list) => (LazyOrder::After(call.id, call.span), list),
        value => return Ok(Some(placeholders.restore(&value))),
    };
    Ok(Some(solver.state.lazy(placeholders.restore(&items.into()), order, arguments.to_vec())))
}

/// The map from each key to its group. A symbolic map has known keys, so this splits on which keys occur. `wrap` gets
/// each group and its key.
fn groups(
    solver: &mut Solver<'_>,
    items: &[GuardedItem],
    keys: &[GuardedItem],
    wrap: impl Fn(&SymbolicState, Sym, Sym) -> Sym,
) -> Result<Sym> {
    let distinct = solver.gather(LeafOp::InsertIfNew, &Sym::of_items(keys.to_vec()), |distinct, key| {
        distinct.binary_search(&key).map(drop).unwrap_or_else(|index| distinct.insert(index, key));
    })?;
    let distinct = solver.state.of_kind(Kind::List, distinct)?;
    let Value::List(distinct) = solver.state.split(&distinct)? else { unreachable!("the kind has been checked") };
    let wrapped = |key: Sym| group(solver, items, keys, &key).map(|group| wrap(&solver.state, group, key));
    let groups = distinct.iter().map(Sym::known).map(wrapped).collect::<Result<_>>()?;
    Ok(Sym::map(distinct, groups))
}

/// The items that have this key, as a filtered list.
pub fn group(solver: &mut Solver<'_>, items: &[GuardedItem], keys: &[GuardedItem], wanted: &Sym) -> Result<Sym> {
    let member = |(item, key): (&GuardedItem, &GuardedItem)| {
        let is_wanted = solver.equal(&key.value, wanted)?;
        Ok(GuardedItem { present: solver.state.and(&key.present, &is_wanted)?, value: item.value.clone() })
    };
    Ok(Sym::of_items(items.iter().zip(keys).map(member).collect::<Result<_>>()?))
}
