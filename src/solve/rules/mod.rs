//! The last layer: how each operation is done when some of its arguments are unknown.
//!
//! An operation's entry in the table names its [`Rule`]. The solver takes the first of these ways that applies.
//!
//! - If all the arguments are known and the operation makes no choice, it just runs.
//! - If each argument is known or is one diagram, and it makes no choice, it runs on each combination of their leaves.
//! - If the order of its list cannot matter, its rule is tried on the items in any order, so a lazy list is not forced.
//! - Its rule is used, on the list in its real order.
//! - Each argument is collapsed into one diagram, or split until it is known, and the operation runs on every value
//!   that they can have.
//!
//! The last is always right, so rules are there only for speed. A rule that gives `None` does not apply to those
//! arguments, and the next way is tried.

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

use crate::ops::facts::Content;
use crate::ops::rule::{Part, Rule, Search};
use crate::solve::diagram::LeafOp;
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{Control, LazyList, LazyOrder, Sym, SymFacts, all_known};
use crate::solve::walk::{OperationCall, RuleHooks, Solver};
use crate::value::Kind;

pub const RULES: RuleHooks = RuleHooks { operate, put_in_order };

fn operate(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Sym> {
    let operation = call.operation();
    if let Some(values) = all_known(arguments).filter(|_| !operation.chooses) {
        // The operation may call that function on values that no deal would give it, and then it might never return.
        if SymFacts::of(arguments).holds_function {
            solver.state.check_reachable()?;
        }
        if let Some(result) = solver.run_operation(call, values)? {
            return Ok(Sym::known(result));
        }
    } else if let Some(result) = totals::of_lazy_map(solver, call, arguments)? {
        return Ok(result);
    } else if let Rule::Moves([Part::Read, .., Part::Whole]) = operation.rule
        && let Some(result) = solver.state.at_name(arguments)?
    {
        return Ok(result);
    } else if let Some(result) = searches::cross_off(solver, call, arguments)? {
        return Ok(result);
    } else if let Some(result) = moves::at_each_key(solver, call, arguments)? {
        return Ok(result);
    } else if !operation.chooses && arguments.iter().all(Sym::is_single) && !only_moves_unknowns(call, arguments) {
        return without_a_rule(solver, call, arguments);
    }
    match in_any_order(solver, call, arguments)? {
        Some(result) => Ok(result),
        None => in_order(solver, call, arguments),
    }
}

/// Runs the operation's ordinary code on every value that its arguments can have.
fn without_a_rule(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Sym> {
    if call.operation().chooses || SymFacts::of(arguments).holds_function {
        let known = solver.concretise_each(arguments)?;
        return solver.each_way(call, known, |result| Sym::known(result.clone()));
    }
    let singles = solver.singles(arguments)?;
    solver.operation_by_leaves(LeafOp::Operation(call.id), &singles, |evaluator, budget, leaves| {
        call.run(evaluator, budget, &mut { leaves })
    })
}

/// Does an operation without working out the order of its list, or gives `None` if the order may matter. `count` needs
/// no order at all. `map` needs it only to put its results in order, so it maps the items as they come, and gives a
/// lazy list of the results.
fn in_any_order(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let rule = (solver.settings.rule_of)(call.operation());
    let Some((list, before)) = arguments.split_last().filter(|(list, _)| list.is(Kind::List)) else {
        return Ok(None);
    };
    let gives_a_list = match rule {
        Rule::Length | Rule::Sum | Rule::Mean | Rule::Counts => false,
        Rule::AllOf | Rule::SumOfItems | Rule::Shape => false,
        Rule::Search(Search::Any | Search::All | Search::Count) => false,
        Rule::IgnoresOrder
            if call.operation().facts.gives == Some(Content::Tally)
                && let Some(tally) = totals::tally_lazily(solver, call, arguments)? =>
        {
            return Ok(Some(tally));
        }
        Rule::IgnoresOrder
            if list.is_plain()
                && let Some(result) = hands::of_whole_hand(solver, call, list)? =>
        {
            return Ok(Some(result));
        }
        Rule::IgnoresOrder | Rule::Sort if list.is_plain() => false,
        // Numbers can always be compared. With other kinds a comparison can fail, and the order decides which pairs of
        // items are compared.
        Rule::Best(_) if before.is_empty() && has_only(solver, Kind::Number, list)? => false,
        Rule::Map | Rule::FlatMap | Rule::Flatten | Rule::Each | Rule::EachItem { .. } => true,
        Rule::Search(Search::Keep | Search::Reject) => true,
        Rule::Unique if list.is_plain() => true,
        Rule::Moves(_) => return ranks::move_sorted(solver, call, arguments),
        Rule::Fold => return totals::sum_by_fold(solver, call, &before[0], &before[1], list),
        Rule::SortBy => return totals::sort_by_lazily(solver, call, arguments),
        Rule::GroupBy => return totals::group_lazily(solver, call, arguments),
        Rule::Without => return searches::without_own_cards(solver, call, arguments),
        _ => return Ok(None),
    };
    let may_compare = matches!(rule, Rule::Search(_) | Rule::Unique | Rule::Map);
    let counted = if may_compare { solver.state.by_symmetry(call.span, list)? } else { None };
    let has_an_order = counted.is_none() && !matches!(list, Sym::Lazy(_));
    let items = counted.map_or_else(|| solver.state.unordered(list), Ok)?;
    if items == *list || (gives_a_list && has_an_order) {
        return Ok(None);
    }
    let unordered = [before, &[items]].concat();
    let result = solver.probe(|solver| match rule {
        // `any` stops at its first match, so the real order decides which items it tests. Here they are all tested. If
        // no test can fail, then the order makes no difference.
        Rule::Search(search) => searches::search(solver, call, search, &unordered, false),
        _ => by_rule(solver, call, &unordered),
    })?;
    Ok(result.map(|result| match rule {
        Rule::Each => list.clone(),
        _ if gives_a_list => solver.state.lazy(result, LazyOrder::After(call.id, call.span), arguments.to_vec()),
        _ => result,
    }))
}

fn has_only(solver: &mut Solver<'_>, kind: Kind, list: &Sym) -> Result<bool> {
    Ok(solver.items(list.in_some_order())?.iter().all(|item| item.value.is(kind)))
}

/// Does an operation with its list in its real order.
fn in_order(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Sym> {
    match by_rule(solver, call, arguments)? {
        Some(result) => Ok(result),
        None => without_a_rule(solver, call, arguments),
    }
}

/// Gives `None` if the operation has no rule for such arguments.
fn by_rule(solver: &mut Solver<'_>, call: OperationCall, arguments: &[Sym]) -> Result<Option<Sym>> {
    let Some(last) = arguments.last() else { return Ok(None) };
    let first = &arguments[0];
    let is_list = last.is(Kind::List);
    let is_comparable = is_list && !last.facts().holds_function;
    let is_plain = is_list && last.is_plain();
    Ok(Some(match (solver.settings.rule_of)(call.operation()) {
        Rule::Moves(parts) => return moves::moves(solver, call, parts, arguments),
        Rule::FreeCut => return riffles::free_cut(solver, call, last),
        Rule::Mixes(mixing, parts) => return riffles::mixes(solver, call, mixing, parts, arguments),
        Rule::Draws(drawing) if is_comparable => return draws::draw(solver, call, drawing, arguments),
        Rule::DrawUntil if is_comparable && !first.facts().may_choose => {
            return draws::draw_until(solver, call, first, last);
        }
        Rule::DrawOut if is_comparable => return draws::draw_out(solver, call, arguments),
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
        Rule::EachItem { reverses } if is_comparable => {
            let changed = moves::each_alone(solver, call, last)?;
            Sym::of_items(if reverses { changed.into_iter().rev().collect() } else { changed })
        }
        Rule::Turns if is_list => moves::turns(solver, call, arguments)?,
        Rule::Without if !SymFacts::of(arguments).holds_function => searches::without(solver, call, first, last)?,
        Rule::Unique if is_comparable => searches::unique(solver, last)?,
        Rule::Length if let Sym::Map { values, .. } = last => Sym::known(values.len()),
        Rule::Length if is_list => totals::length(solver, last)?,
        Rule::Sum if is_list => totals::sum(solver, last)?,
        Rule::Mean if is_list => totals::mean(solver, last)?,
        Rule::Best(direction) => totals::best(solver, call, direction, arguments)?,
        Rule::Sort if is_plain && last.value().is_none() => {
            solver.state.lazy(last.clone(), LazyOrder::Sorted, Vec::new())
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

/// Works out the order of a lazy list.
fn put_in_order(solver: &mut Solver<'_>, lazy: &LazyList) -> Result<Sym> {
    match (lazy.order, &lazy.inputs[..]) {
        (LazyOrder::Sorted, _) if let Some(sorted) = solver.state.sort_unread(&lazy.items)? => Ok(sorted),
        (LazyOrder::Sorted | LazyOrder::After(..), _) if let Some(cards) = reshuffles::forget_order(solver, lazy)? => {
            Ok(cards)
        }
        (LazyOrder::Shuffled(id, _) | LazyOrder::Cut(id, _), _) if let Some(forced) = solver.state.forced_order(id) => {
            Ok(forced.clone())
        }
        (LazyOrder::Shuffled(id, at), _) => {
            solver.state.split_on_guards()?;
            let items = solver.state.unordered(&lazy.items)?;
            let forced = Sym::list(draws::draw_from(solver, at, &items, None, false)?);
            solver.state.set_forced_order(id, forced.clone());
            Ok(forced)
        }
        (LazyOrder::Cut(id, at), _) => {
            let forced = riffles::each_cut(solver, at, &lazy.items)?;
            solver.state.set_forced_order(id, forced.clone());
            Ok(forced)
        }
        (LazyOrder::Joined, [left, right]) => {
            let left = solver.force(left)?;
            let right = solver.force(right)?;
            solver.join(left, right)
        }
        (LazyOrder::MapAfter(..) | LazyOrder::AtNames | LazyOrder::Lost, _) => Err(SolverStop::TooLarge),
        (LazyOrder::After(id, span), arguments) => in_order(solver, OperationCall { id, span }, arguments),
        (LazyOrder::GroupAfter(id, span), [function, list, key]) => {
            let items = solver.items(list)?;
            let keys = totals::keys(solver, OperationCall { id, span }, function, &Sym::of_items(items.clone()))?;
            totals::group(solver, &items, &keys, key)
        }
        (LazyOrder::Sorted, _) => {
            let items = solver.state.unordered(&lazy.items)?;
            solver.sorted(&items)
        }
        (LazyOrder::Joined | LazyOrder::GroupAfter(..), _) => unreachable!("each is made with its inputs"),
    }
}

/// Whether every unknown argument is an item that a move only puts somewhere. Putting an unknown card on a known deck
/// should give a list with one unknown item, and not a diagram of whole decks.
fn only_moves_unknowns(call: OperationCall, arguments: &[Sym]) -> bool {
    let Rule::Moves(parts) = call.operation().rule else { return false };
    parts.iter().zip(arguments).all(|(part, argument)| *part == Part::Item || argument.value().is_some())
}
