//! The operations that call a function for each item, or round after round. For an item that may be absent, the call is
//! made under the guard that it is present.

use super::ranks::call_on_item;
use crate::solve::diagram::LeafOp;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, FALSE, GuardedItem, Sym, TRUE};
use crate::solve::walk::{LoopItems, OperationCall, Solver, Update};
use crate::source::Span;
use crate::value::{Kind, List, Value};

/// What a function gives for each item. `check` gets each result at once, under the same guard, and may fail or change
/// it.
pub fn map(
    solver: &mut Solver<'_>,
    call: OperationCall,
    function: &Sym,
    list: &Sym,
    check: impl Fn(&mut Solver<'_>, Sym) -> Result<Sym>,
) -> Result<Vec<GuardedItem>> {
    solver.check_function(function, 1)?;
    let items = solver.items(list)?;
    solver.map_items(items, |solver, item| {
        call_on_item(solver, function, &item, call.span).and_then(|result| check(solver, result))
    })
}

pub fn flat_map(solver: &mut Solver<'_>, call: OperationCall, function: &Sym, list: &Sym) -> Result<Sym> {
    let lists = map(solver, call, function, list, |solver, result| solver.state.of_kind(Kind::List, result))?;
    flatten(solver, lists)
}

/// Joins some lists. An item of the result is present where both it and its list are.
pub fn flatten(solver: &mut Solver<'_>, lists: Vec<GuardedItem>) -> Result<Sym> {
    let mut flat = Sym::known(List::range(0, 0));
    for GuardedItem { present, value } in lists {
        let only_if_present = |solver: &mut Solver<'_>| match present.value() {
            Some(_) => Ok(value),
            None => {
                let items = solver.items(&value)?.into_iter();
                let guarded =
                    items.map(|item| Ok(GuardedItem { present: solver.state.and(&present, &item.present)?, ..item }));
                Ok(Sym::of_items(guarded.collect::<Result<_>>()?))
            }
        };
        if let Some(list) = solver.under(&present, only_if_present)? {
            flat = solver.join_lists(flat, list)?;
        }
    }
    Ok(flat)
}

/// Calls a function on each item, and gives the list back. Inside a form it is an error for the function to give
/// `false`, since that is most likely a claim that would go unchecked.
pub fn each(solver: &mut Solver<'_>, call: OperationCall, function: &Sym, list: &Sym) -> Result<Sym> {
    map(solver, call, function, list, |solver, result| match result.is_single() {
        true => solver
            .state
            .leaf_by_leaf(LeafOp::NotFalse, &[&result], |results| (*results[0] != Value::False).then_some(Value::None)),
        false => Ok(result),
    })?;
    Ok(list.clone())
}

pub fn fold(solver: &mut Solver<'_>, call: OperationCall, start: &Sym, function: &Sym, list: &Sym) -> Result<Sym> {
    solver.check_function(function, 2)?;
    let items = match solver.state.start_naming(list)? {
        Some(count) => LoopItems::ToBeNamed(count),
        None => LoopItems::Listed(solver.items(list)?),
    };
    let merges = items.forks() || may_merge(solver, function);
    in_rounds(solver, call.span, merges, items.count(), start, |solver, round, so_far| {
        let GuardedItem { present, value } = &items.at(round, solver, call.span)?;
        match solver.under(present, |solver| solver.call(function, vec![so_far.clone(), value.clone()], call.span))? {
            Some(next) => solver.state.merge(present, &next, &so_far),
            None => Ok(so_far),
        }
    })
}

pub fn repeat(solver: &mut Solver<'_>, call: OperationCall, rounds: &Sym, step: &Sym, start: &Sym) -> Result<Sym> {
    let rounds = solver.state.count_of(rounds)?;
    solver.check_function(step, 1)?;
    let merges = may_merge(solver, step);
    in_rounds(solver, call.span, merges, rounds, start, |solver, _, deck| solver.call(step, vec![deck], call.span))
}

/// Whether a loop's function makes choices that may lead to equal cases.
fn may_merge(solver: &Solver<'_>, function: &Sym) -> bool {
    function.facts().may_choose
        && !(solver.may_collect_unknowns() && solver.update_by(function) == Some(Update::Collects))
}

/// Runs the rounds of a loop. If it `merges`, equal cases are merged after each round.
fn in_rounds(
    solver: &mut Solver<'_>,
    at: Span,
    merges: bool,
    rounds: usize,
    start: &Sym,
    mut step: impl FnMut(&mut Solver<'_>, usize, Sym) -> Result<Sym>,
) -> Result<Sym> {
    let mut step = |solver: &mut Solver<'_>, round: usize, value: Sym| {
        solver.effort().spend(1)?;
        step(solver, round, value).and_then(Sym::within_limits)
    };
    if rounds > 1 && merges {
        return solver.merge_rounds(at, rounds, start.clone(), |_| false, step);
    }
    (0..rounds).try_fold(start.clone(), |value, round| step(solver, round, value))
}

/// Splits on the test in each round, so each round that the loop can stop at is a case.
pub fn until(solver: &mut Solver<'_>, call: OperationCall, test: &Sym, step: &Sym, start: &Sym) -> Result<Sym> {
    solver.check_function(test, 1)?;
    solver.check_function(step, 1)?;
    solver.state.check_reachable()?;
    // The state is a list: whether the loop is over, and the value so far.
    let round = |solver: &mut Solver<'_>, _, state: Sym| {
        solver.effort().spend(1)?;
        let value = state.part(1).clone();
        let is_done = solver.call(test, vec![value.clone()], call.span)?;
        let is_done = solver.state.of_kind(Kind::Truth, is_done)?;
        let is_done = solver.state.split_on_truth(&is_done)?;
        let value = if is_done { value } else { solver.call(step, vec![value], call.span)?.within_limits()? };
        Ok(Sym::List(vec![Sym::known(is_done), value].into()))
    };
    let is_over = |state: &Sym| *state.part(0) == TRUE;
    let mut state = Sym::List(vec![FALSE, start.clone()].into());
    if solver.state.choice_mode.only_compares() && step.facts().may_choose {
        state = solver.merge_rounds(call.span, usize::MAX, state, is_over, round)?;
    }
    while !is_over(&state) {
        state = round(solver, 0, state)?;
    }
    Ok(state.part(1).clone())
}
