//! Moves on a lazily sorted list, such as `roll 10 6 | take_last 3`.
//!
//! The move is run on the *ranks* 0, 1, 2 and so on, which here are positions in sorted order, to see which of them it
//! keeps. If it keeps only the top three, the diagram need only remember the best three so far, and not the whole
//! sorted list.
//!
//! If it gives every pair of ranks, as `combinations 2` does, those are just every pair of the items, and the whole list
//! need not be sorted at all.

use std::cmp::Ordering;

use dashu_int::UBig;
use foldhash::HashSet;

use super::reshuffles::draws;
use crate::ops::rule::{Part, Rule};
use crate::solve::diagram::LeafOp;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, LazyOrder, Sym, all_known};
use crate::solve::walk::{OperationCall, Solver};
use crate::source::Span;
use crate::value::{List, Value};

pub fn move_sorted(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Some(ranks) = ranks_after(solver, call, arguments)? else { return Ok(None) };
    let Sym::List(items) = solver.state.unordered(&arguments[arguments.len() - 1])? else { return Ok(None) };
    let mut wanted = Vec::new();
    gather_ranks(&ranks, &mut wanted);
    wanted.sort_unstable();
    // A move that keeps every item, as `reverse` does, leaves the list lazy, since a later move may keep fewer.
    if ranks.as_list().is_some_and(|ranks| ranks.iter().all(|rank| rank.as_count().is_some()))
        && wanted.iter().copied().eq(0..items.len())
    {
        return Ok(Some(solver.state.lazy(Sym::List(items), LazyOrder::After(call.id, call.span), arguments.to_vec())));
    }
    if let Some(Sym::Lazy(lazy)) = arguments.last()
        && lazy.order == LazyOrder::Sorted
        && let Some(subsets) = every_subset(&ranks, items.len())
    {
        solver.effort().spend(wanted.len())?;
        let sorted = |subset: &Vec<usize>| match Sym::list(subset.iter().map(|&index| items[index].clone()).collect()) {
            known @ Sym::Known(_) => solver.sorted(&known),
            subset => Ok(solver.state.lazy(subset, LazyOrder::Sorted, Vec::new())),
        };
        let subsets = Sym::list(subsets.iter().map(sorted).collect::<Result<_>>()?);
        return Ok(Some(solver.state.lazy(subsets, LazyOrder::After(call.id, call.span), arguments.to_vec())));
    }
    if solver.state.choice_mode.only_compares() {
        return Ok(None);
    }
    let (Some(&lowest), Some(&highest)) = (wanted.first(), wanted.last()) else { return Ok(Some(Sym::known(ranks))) };
    // Work from whichever end of the sorted list reaches all the wanted ranks sooner.
    let (end, count, first) = if highest < items.len() - lowest {
        (Ordering::Less, highest + 1, 0)
    } else {
        (Ordering::Greater, items.len() - lowest, lowest)
    };
    let kept = solver.state.sorted_end(&items, end, count)?;
    let pick = |leaves: &[&Value]| Some(items_at(leaves[1], leaves[0].as_list()?, first));
    solver.state.leaf_by_leaf(LeafOp::ItemsAt(first), &[&kept, &Sym::known(ranks)], pick).map(Some)
}

/// The result of a move as lists of ranks, if it has once each rising list of each length that it has at all.
fn every_subset(ranks: &Value, size: usize) -> Option<Vec<Vec<usize>>> {
    let subset = |ranks: Value| ranks.as_list()?.iter().map(|rank| rank.as_count()).collect::<Option<Vec<_>>>();
    let subsets: Vec<_> = ranks.as_list()?.iter().map(subset).collect::<Option<_>>()?;
    let rising: HashSet<_> = subsets.iter().filter(|subset| subset.is_sorted_by(|a, b| a < b)).collect();
    let lengths: HashSet<_> = subsets.iter().map(Vec::len).collect();
    let all: UBig = lengths.into_iter().map(|length| draws(size, length, true)).sum();
    (rising.len() == subsets.len() && all == subsets.len().into()).then_some(subsets)
}

/// Calls a function on an item of a list. If the item is two or three values that are lazily sorted, and the function gives
/// the same for each order of them, as `a == b` does, they are not sorted.
pub fn call_on_item(solver: &mut Solver<'_>, function: &Sym, item: &Sym, at: Span) -> Result<Sym> {
    if let Sym::Lazy(lazy) = item
        && let (LazyOrder::Sorted, Sym::List(values)) = (lazy.order, &lazy.items)
        && let Some(orders) = ORDERS.get(values.len().wrapping_sub(2))
        && let Some(result) = solver.probe(|solver| {
            let in_order = |order: &&[usize]| Sym::list(order.iter().map(|&index| values[index].clone()).collect());
            let results = orders.iter().map(|order| solver.call(function, vec![in_order(order)], at));
            let mut results = results.collect::<Result<Vec<_>>>()?;
            results.dedup();
            Ok(results.pop().filter(|_| results.is_empty()))
        })?
    {
        return Ok(result);
    }
    solver.call(function, vec![item.clone()], at)
}

const ORDERS: [&[&[usize]]; 2] =
    [&[&[0, 1], &[1, 0]], &[&[0, 1, 2], &[0, 2, 1], &[1, 0, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0]]];

/// What a move gives if each item is replaced by its rank. Gives `None` unless its list is lazy, and has only been
/// sorted and then rearranged.
fn ranks_after(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Value>> {
    let (Rule::Moves([read @ .., Part::List]), [before @ .., Sym::Lazy(lazy)]) = (call.operation().rule, arguments)
    else {
        return Ok(None);
    };
    let (Some(before), Sym::List(items)) = (all_known(before), &lazy.items) else { return Ok(None) };
    if call.operation().chooses || read.iter().any(|part| *part != Part::Read) || !items.iter().all(Sym::is_single) {
        return Ok(None);
    }
    let ranks = match lazy.order {
        LazyOrder::Sorted => Some(List::range(0, items.len()).into()),
        LazyOrder::After(id, span) => ranks_after(solver, OperationCall { id, span }, &lazy.inputs)?,
        _ => None,
    };
    let Some(ranks) = ranks else { return Ok(None) };
    solver.run_operation(call, [before, vec![ranks]].concat())
}

fn gather_ranks(ranks: &Value, found: &mut Vec<usize>) {
    found.extend(ranks.as_count());
    ranks.parts().iter().for_each(|part| gather_ranks(part, found));
}

/// The value with each rank replaced by its item. `items` is the part of the sorted list that starts at the rank
/// `first`.
fn items_at(ranks: &Value, items: &List, first: usize) -> Value {
    match ranks.as_count() {
        Some(rank) => items.at(rank - first),
        None => ranks.parts().iter().map(|part| items_at(part, items, first)).collect::<Vec<_>>().into(),
    }
}
