//! The last layer: picks the way to do an operation, from its rule and from how much of its arguments is known.

mod all_of;
mod choices;
mod draws;
mod hands;
mod loops;
mod moves;
mod ranks;
mod reshuffles;
mod riffles;
mod searches;
mod totals;

use crate::ops::rule::{DECK, Part, Rule, Search};
use crate::solve::diagram::{Holds, Work};
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, Facts, Order, Pending, Sym, all_known};
use crate::solve::walk::Rules;
use crate::solve::walk::{Solver, Use};
use crate::value::Kind;

pub const RULES: Rules = Rules { operate, put_in_order };

fn operate(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Sym> {
    let operation = call.operation();
    if let Some(values) = all_known(arguments).filter(|_| !operation.chooses) {
        if Facts::of(arguments).holds_function {
            solver.cases.check_reachable()?;
        }
        if let Some(result) = solver.run_operation(call, values)? {
            return Ok(result);
        }
    } else if !operation.chooses && arguments.iter().all(Sym::is_single) && !only_moves_unknowns(call, arguments) {
        return without_a_rule(solver, call, arguments);
    }
    match in_any_order(solver, call, arguments)? {
        Some(result) => Ok(result),
        None => in_order(solver, call, arguments),
    }
}

/// Runs the operation itself on every value that its arguments can have.
fn without_a_rule(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Sym> {
    if call.operation().chooses || Facts::of(arguments).holds_function {
        let known = all_known(&solver.force_each(arguments)?).unwrap_or_default();
        return solver.each_way(call, known, |result| Sym::known(result.clone()));
    }
    let singles = solver.singles(arguments)?;
    solver.operation_by_leaves(Work::Operation(call.id), &singles, |evaluator, budget, leaves| {
        call.run(evaluator, budget, &mut { leaves })
    })
}

/// Does the operation without working out the order of its list, if that order cannot matter.
fn in_any_order(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Sym>> {
    let rule = (solver.settings().rule_of)(call.operation());
    let Some((list, before)) = arguments.split_last().filter(|(list, _)| list.is(Kind::List)) else {
        return Ok(None);
    };
    // Which of two equal maps is kept depends on their order, and so may an error in comparing lists.
    let is_plain = || !list.holds().has(Holds::ANY_MAP) && !list.facts().holds_function;
    let gives_a_list = match rule {
        Rule::Length | Rule::Sum | Rule::Mean | Rule::Counts => false,
        Rule::AllOf | Rule::SumOfItems | Rule::Shape => false,
        Rule::Search(Search::Any | Search::All | Search::Count) => false,
        Rule::IgnoresOrder
            if is_plain()
                && let Some(result) = hands::of_whole_hand(solver, call, list)? =>
        {
            return Ok(Some(result));
        }
        Rule::IgnoresOrder | Rule::Sort if is_plain() => false,
        Rule::Best(_) if before.is_empty() && has_only(solver, Kind::Number, list)? => false,
        Rule::Map | Rule::FlatMap | Rule::Flatten | Rule::Each | Rule::EachItem { .. } => true,
        Rule::Search(Search::Keep | Search::Reject) => true,
        Rule::Unique if is_plain() => true,
        Rule::Moves(_) => return ranks::move_sorted(solver, call, arguments),
        Rule::SortBy => return totals::sort_by_later(solver, call, arguments),
        Rule::GroupBy => return totals::group_pending(solver, call, arguments),
        Rule::Without => return searches::without_own_cards(solver, call, arguments),
        _ => return Ok(None),
    };
    let items = solver.cases.unordered(list)?;
    if items == *list || (gives_a_list && !matches!(list, Sym::Pending(_))) {
        return Ok(None);
    }
    let unordered = [before, &[items]].concat();
    let result = solver.probe(|solver| match rule {
        // Which items are tested before the answer is found depends on the order, so all of them are.
        Rule::Search(search) => searches::search(solver, call, search, &unordered, false),
        _ => by_rule(solver, call, &unordered),
    })?;
    Ok(result.map(|result| match rule {
        Rule::Each => list.clone(),
        _ if gives_a_list => solver.cases.pending(result, Order::After(call.id, call.span), arguments.to_vec()),
        _ => result,
    }))
}

fn has_only(solver: &mut Solver<'_>, kind: Kind, list: &Sym) -> Result<bool> {
    Ok(solver.items(list.in_some_order())?.iter().all(|item| item.value.is(kind)))
}

fn in_order(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Sym> {
    match by_rule(solver, call, arguments)? {
        Some(result) => Ok(result),
        None => without_a_rule(solver, call, arguments),
    }
}

/// Gives `None`, having done nothing, if the operation has no rule for such arguments.
fn by_rule(solver: &mut Solver<'_>, call: Use, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Some(last) = arguments.last() else { return Ok(None) };
    let first = &arguments[0];
    let is_list = last.is(Kind::List);
    let is_comparable = is_list && !last.facts().holds_function;
    let is_plain = is_comparable && !last.holds().has(Holds::ANY_MAP);
    Ok(Some(match (solver.settings().rule_of)(call.operation()) {
        Rule::Moves(parts) => return moves::moves(solver, call, parts, arguments),
        Rule::FreeCut => return moves::moves(solver, call, DECK, arguments),
        Rule::Mixes(mixing, parts) => return riffles::mixes(solver, call, mixing, parts, arguments),
        Rule::Draws(drawing) if is_comparable => return draws::draw(solver, call, drawing, arguments),
        Rule::DrawUntil if is_comparable && !first.facts().may_choose => {
            return draws::draw_until(solver, call, first, last);
        }
        Rule::Search(search) => return searches::search(solver, call, search, arguments, true),
        Rule::Counts => return searches::counts(solver, call, first, last),
        Rule::OneOf => return searches::one_of(solver, call, first, last),
        Rule::AllOf if is_list => return all_of::all_of(solver, call, first, last),
        Rule::Shape if is_comparable => return searches::shape(solver, call, last),
        Rule::SumOfItems if is_comparable => {
            let each = moves::each_alone(solver, call, last)?;
            totals::sum(solver, &Sym::of_items(each))?
        }
        Rule::Choose => return choices::choose(solver, call, last),
        Rule::Roll => return choices::roll(solver, call, first, last),
        Rule::Unchanged if is_list => last.clone(),
        Rule::EachItem { reverses } if is_comparable => moves::each_item(solver, call, last, reverses)?,
        Rule::Turns if is_list => moves::turns(solver, call, arguments)?,
        Rule::Without if !Facts::of(arguments).holds_function => searches::without(solver, call, first, last)?,
        Rule::Unique if is_comparable => searches::unique(solver, last)?,
        Rule::Length if let Sym::Map { values, .. } = last => Sym::known(values.len()),
        Rule::Length if is_list => totals::length(solver, last)?,
        Rule::Sum if is_list => totals::sum(solver, last)?,
        Rule::Mean if is_list => totals::mean(solver, last)?,
        Rule::Best(direction) => totals::best(solver, call, direction, arguments)?,
        Rule::Sort if is_plain && last.value().is_none() => {
            solver.cases.pending(last.clone(), Order::Sorted, Vec::new())
        }
        Rule::Sort if is_plain => solver.sorted(last)?,
        Rule::IgnoresOrder if is_plain => {
            let sorted = solver.sorted(last)?;
            without_a_rule(solver, call, &[sorted])?
        }
        Rule::SortBy => totals::sort_by(solver, call, first, last)?,
        Rule::GroupBy => totals::group_by(solver, call, first, last)?,
        Rule::Map => Sym::of_items(loops::map(solver, call, first, last, |_, result| Ok(result))?),
        Rule::FlatMap => loops::flat_map(solver, call, first, last)?,
        Rule::Flatten => {
            let lists = solver.items(last)?;
            loops::flatten(solver, lists)?
        }
        Rule::Each => loops::each(solver, call, first, last)?,
        Rule::Fold => loops::fold(solver, call, first, &arguments[1], last)?,
        Rule::Repeat => loops::repeat(solver, call, first, &arguments[1], last)?,
        Rule::Until => loops::until(solver, call, first, &arguments[1], last)?,
        Rule::OnTop => moves::on_end(solver, call, true, arguments)?,
        Rule::OnBottom => moves::on_end(solver, call, false, arguments)?,
        _ => return Ok(None),
    }))
}

fn put_in_order(solver: &mut Solver<'_>, pending: &Pending) -> Result<Sym> {
    match (pending.order, &pending.inputs[..]) {
        (Order::Shuffled(number, _), _) if let Some(settled) = solver.cases.settled_shuffle(number) => {
            Ok(settled.clone())
        }
        (Order::Shuffled(number, at), _) => {
            solver.cases.settle_guards()?;
            let items = solver.cases.unordered(&pending.items)?;
            let settled = Sym::list(draws::draw_from(solver, at, &items, None, false)?);
            solver.cases.settle_shuffle(number, settled.clone());
            Ok(settled)
        }
        (Order::Joined, [left, right]) => {
            let left = solver.settle(left)?;
            let right = solver.settle(right)?;
            solver.join(left, right)
        }
        (Order::After(id, span), arguments) => in_order(solver, Use { id, span }, arguments),
        (Order::GroupAfter(id, span), [function, list, key]) => {
            let items = solver.items(list)?;
            let keys = totals::keys(solver, Use { id, span }, function, &Sym::of_items(items.clone()))?;
            totals::group(solver, &items, &keys, key)
        }
        _ => {
            let items = solver.cases.unordered(&pending.items)?;
            solver.sorted(&items)
        }
    }
}

/// Whether every unknown argument is an item that the operation only puts somewhere, and so can stay as it is.
fn only_moves_unknowns(call: Use, arguments: &[Sym]) -> bool {
    let Rule::Moves(parts) = call.operation().rule else { return false };
    parts.iter().zip(arguments).all(|(part, argument)| *part == Part::Item || argument.value().is_some())
}
