//! Moves on a list whose sorting is pending. To take the best three of many needs only the best three so far.

use std::cmp::Ordering;

use crate::ops::rule::{Part, Rule};
use crate::solve::diagram::Work;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Order, Sym, all_known};
use crate::solve::walk::{Solver, Use};
use crate::value::{List, Value};

pub fn move_sorted(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Some(ranks) = ranks_after(solver, call, arguments)? else { return Ok(None) };
    let Sym::List(items) = solver.cases.unordered(&arguments[arguments.len() - 1])? else { return Ok(None) };
    let mut wanted = Vec::new();
    gather_ranks(&ranks, &mut wanted);
    wanted.sort_unstable();
    if ranks.as_list().is_some_and(|ranks| ranks.iter().all(|rank| rank.as_count().is_some()))
        && wanted.iter().copied().eq(0..items.len())
    {
        return Ok(Some(solver.cases.pending(Sym::List(items), Order::After(call.id, call.span), arguments.to_vec())));
    }
    let (Some(&lowest), Some(&highest)) = (wanted.first(), wanted.last()) else { return Ok(Some(Sym::known(ranks))) };
    let (end, count, first) = if highest < items.len() - lowest {
        (Ordering::Less, highest + 1, 0)
    } else {
        (Ordering::Greater, items.len() - lowest, lowest)
    };
    let kept = solver.cases.sorted_end(&items, end, count)?;
    let pick = |leaves: &[&Value]| Some(items_at(leaves[1], leaves[0].as_list()?, first));
    solver.cases.leaf_by_leaf(Work::ItemsAt(first), &[&kept, &Sym::known(ranks)], pick).map(Some)
}

/// What a move gives if each item is its rank in sorted order, from 0. `None` unless the move is on a list that has only
/// been sorted and rearranged.
fn ranks_after(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Value>> {
    let (Rule::Moves([read @ .., Part::List]), [before @ .., Sym::Pending(pending)]) =
        (call.operation().rule, arguments)
    else {
        return Ok(None);
    };
    let (Some(before), Sym::List(items)) = (all_known(before), &pending.items) else { return Ok(None) };
    if call.operation().chooses || read.iter().any(|part| *part != Part::Read) || !items.iter().all(Sym::is_single) {
        return Ok(None);
    }
    let ranks = match pending.order {
        Order::Sorted => Some(List::range(0, items.len()).into()),
        Order::After(id, span) => ranks_after(solver, Use { id, span }, &pending.inputs)?,
        _ => None,
    };
    let Some(ranks) = ranks else { return Ok(None) };
    Ok(solver.run_operation(call, [before, vec![ranks]].concat())?.and_then(|moved| moved.value().cloned()))
}

fn gather_ranks(ranks: &Value, found: &mut Vec<usize>) {
    found.extend(ranks.as_count());
    ranks.parts().iter().for_each(|part| gather_ranks(part, found));
}

/// The value with each rank replaced by its item. The list starts at the rank `first`.
fn items_at(ranks: &Value, items: &List, first: usize) -> Value {
    match ranks.as_count() {
        Some(rank) => items.at(rank - first),
        None => ranks.parts().iter().map(|part| items_at(part, items, first)).collect::<Vec<_>>().into(),
    }
}
