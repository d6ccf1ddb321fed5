//! Doing something for each item, or again and again.

use crate::solve::diagram::Work;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, Item, Sym};
use crate::solve::walk::{Solver, Use};
use crate::source::Span;
use crate::value::{Kind, List, Value};

/// What a function gives for each item, where that is present. `check` gets each result as it comes.
pub fn map(
    solver: &mut Solver<'_>,
    call: Use,
    function: &Sym,
    list: &Sym,
    check: impl Fn(&mut Solver<'_>, Sym) -> Result<Sym>,
) -> Result<Vec<Item>> {
    solver.check_function(function, 1)?;
    let mut results = Vec::new();
    for Item { present, value } in solver.items(list)? {
        let run = |solver: &mut Solver<'_>| {
            solver.call(function, vec![value], call.span).and_then(|result| check(solver, result))
        };
        results.push(solver.under(&present, run)?.map_or(Item::ABSENT, |value| Item { present, value }));
    }
    Ok(results)
}

pub fn flat_map(solver: &mut Solver<'_>, call: Use, function: &Sym, list: &Sym) -> Result<Sym> {
    let lists = map(solver, call, function, list, |solver, result| solver.cases.of_kind(Kind::List, result))?;
    flatten(solver, lists)
}

pub fn flatten(solver: &mut Solver<'_>, lists: Vec<Item>) -> Result<Sym> {
    let mut flat = Sym::known(List::range(0, 0));
    for Item { present, value } in lists {
        let only_if_present = |solver: &mut Solver<'_>| match present.value() {
            Some(_) => Ok(value),
            None => {
                let items = solver.items(&value)?.into_iter();
                let guarded =
                    items.map(|item| Ok(Item { present: solver.cases.and(&present, &item.present)?, ..item }));
                Ok(Sym::of_items(guarded.collect::<Result<_>>()?))
            }
        };
        if let Some(list) = solver.under(&present, only_if_present)? {
            flat = solver.join_lists(flat, list)?;
        }
    }
    Ok(flat)
}

/// Inside a form, it is an error to throw away a `false`.
pub fn each(solver: &mut Solver<'_>, call: Use, function: &Sym, list: &Sym) -> Result<Sym> {
    map(solver, call, function, list, |solver, result| match result.is_single() {
        true => solver
            .cases
            .leaf_by_leaf(Work::NotFalse, &[&result], |results| (*results[0] != Value::False).then_some(Value::None)),
        false => Ok(result),
    })?;
    Ok(list.clone())
}

pub fn fold(solver: &mut Solver<'_>, call: Use, start: &Sym, function: &Sym, list: &Sym) -> Result<Sym> {
    solver.check_function(function, 2)?;
    let items = solver.items(list)?;
    in_rounds(solver, call.span, function, items.len(), start, |solver, round, so_far| {
        let Item { present, value } = &items[round];
        match solver.under(present, |solver| solver.call(function, vec![so_far.clone(), value.clone()], call.span))? {
            Some(next) => solver.cases.merge(present, &next, &so_far),
            None => Ok(so_far),
        }
    })
}

pub fn repeat(solver: &mut Solver<'_>, call: Use, rounds: &Sym, step: &Sym, start: &Sym) -> Result<Sym> {
    let rounds = solver.cases.count_of(rounds)?;
    solver.check_function(step, 1)?;
    in_rounds(solver, call.span, step, rounds, start, |solver, _, deck| solver.call(step, vec![deck], call.span))
}

fn in_rounds(
    solver: &mut Solver<'_>,
    at: Span,
    function: &Sym,
    rounds: usize,
    start: &Sym,
    mut step: impl FnMut(&mut Solver<'_>, usize, Sym) -> Result<Sym>,
) -> Result<Sym> {
    let mut step = |solver: &mut Solver<'_>, round: usize, value: Sym| {
        solver.effort().spend(1)?;
        step(solver, round, value).and_then(Sym::within_limits)
    };
    if rounds > 1 && function.facts().may_choose {
        return solver.merge_rounds(at, rounds, start.clone(), step);
    }
    (0..rounds).try_fold(start.clone(), |value, round| step(solver, round, value))
}

/// Each round that it may stop at is a case.
pub fn until(solver: &mut Solver<'_>, call: Use, test: &Sym, step: &Sym, start: &Sym) -> Result<Sym> {
    solver.check_function(test, 1)?;
    solver.check_function(step, 1)?;
    solver.cases.check_reachable()?;
    let mut value = start.clone();
    loop {
        solver.effort().spend(1)?;
        let is_done = solver.call(test, vec![value.clone()], call.span)?;
        let is_done = solver.cases.of_kind(Kind::Truth, is_done)?;
        if solver.cases.decide(&is_done)? {
            return Ok(value);
        }
        value = solver.call(step, vec![value], call.span)?.within_limits()?;
    }
}
