//! Picks the way to do an operation, from its rule and from how much of its arguments is known.

use super::calls::Use;
use super::effort::Step;
use super::solver::Solver;
use super::sym::{Facts, Order, Sym, all_known};
use super::term::Holds;
use crate::ops::rule::{DECK, Part, Rule, Search};
use crate::value::Kind;

impl Solver<'_> {
    pub fn operate(&mut self, call: Use, arguments: &[Sym]) -> Step<Sym> {
        let operation = call.operation();
        if let Some(values) = all_known(arguments).filter(|_| !operation.chooses) {
            if Facts::of(arguments).holds_function {
                self.check_reachable()?;
            }
            if let Some(result) = self.run_operation(call, values)? {
                return Ok(result);
            }
        } else if !operation.chooses && arguments.iter().all(Sym::is_single) && !only_moves_unknowns(call, arguments) {
            return self.without_a_rule(call, arguments);
        }
        match self.in_any_order(call, arguments)? {
            Some(result) => Ok(result),
            None => self.in_order(call, arguments),
        }
    }

    fn rule(&self, call: Use) -> Rule {
        match call.operation().rule {
            #[cfg(test)]
            rule if self.task.engine == crate::chance::Engine::SolverWithoutRules && !rule.shuffles() => Rule::None,
            rule => rule,
        }
    }

    /// Runs the operation itself on every value that its arguments can have.
    fn without_a_rule(&mut self, call: Use, arguments: &[Sym]) -> Step<Sym> {
        if call.operation().chooses || Facts::of(arguments).holds_function {
            let known = all_known(&self.force_each(arguments)?).unwrap_or_default();
            return self.each_way(call, known, |result| Sym::known(result.clone()));
        }
        let singles = self.singles(arguments)?;
        self.operation_by_leaves(call.work("operation"), &singles, |evaluator, budget, leaves| {
            call.run(evaluator, budget, leaves)
        })
    }

    /// Does the operation without working out the order of its list, if that order cannot matter.
    fn in_any_order(&mut self, call: Use, arguments: &[Sym]) -> Step<Option<Sym>> {
        let rule = self.rule(call);
        let Some((list, before)) = arguments.split_last().filter(|(list, _)| list.is(Kind::List)) else {
            return Ok(None);
        };
        // Which of two equal maps is kept depends on their order, and so may an error in comparing lists.
        let is_plain = || !list.holds().has(Holds::ANY_MAP) && !list.facts().holds_function;
        let gives_a_list = match rule {
            Rule::Length | Rule::Sum | Rule::Mean | Rule::Counts => false,
            Rule::Search(Search::Any | Search::All | Search::Count) => false,
            Rule::IgnoresOrder | Rule::Sort if is_plain() => false,
            Rule::Best(_) if before.is_empty() && self.has_only(Kind::Number, list)? => false,
            Rule::Map | Rule::FlatMap | Rule::Flatten | Rule::Each | Rule::EachItem { .. } => true,
            Rule::Search(Search::Keep | Search::Reject) => true,
            Rule::Unique if is_plain() => true,
            Rule::SortBy => return self.sort_by_later(call, arguments),
            Rule::GroupBy => return self.group_pending(call, arguments),
            Rule::Without => return self.without_own_cards(call, arguments),
            _ => return Ok(None),
        };
        let items = self.unordered(list)?;
        if items == *list || (gives_a_list && !matches!(list, Sym::Pending(_))) {
            return Ok(None);
        }
        let unordered = [before, &[items]].concat();
        let result = self.probe(|solver| match rule {
            // Which items are tested before the answer is found depends on the order, so all of them are.
            Rule::Search(search) => solver.search(call, search, &unordered, false),
            _ => solver.by_rule(call, &unordered),
        })?;
        Ok(result.map(|result| match rule {
            Rule::Each => list.clone(),
            _ if gives_a_list => Sym::pending(result, Order::After(call.id, call.span), arguments.to_vec()),
            _ => result,
        }))
    }

    fn has_only(&mut self, kind: Kind, list: &Sym) -> Step<bool> {
        Ok(self.items(list.in_some_order())?.iter().all(|item| item.value.is(kind)))
    }

    pub fn in_order(&mut self, call: Use, arguments: &[Sym]) -> Step<Sym> {
        match self.by_rule(call, arguments)? {
            Some(result) => Ok(result),
            None => self.without_a_rule(call, arguments),
        }
    }

    /// Gives `None`, having done nothing, if the operation has no rule for such arguments.
    fn by_rule(&mut self, call: Use, arguments: &[Sym]) -> Step<Option<Sym>> {
        let Some(last) = arguments.last() else { return Ok(None) };
        let first = &arguments[0];
        let is_list = last.is(Kind::List);
        let is_comparable = is_list && !last.facts().holds_function;
        let is_plain = is_comparable && !last.holds().has(Holds::ANY_MAP);
        Ok(Some(match self.rule(call) {
            Rule::Moves(parts) => return self.moves(call, parts, arguments),
            Rule::Mixes(mixing, parts) => return self.mixes(call, mixing, parts, arguments),
            Rule::Draws(drawing) if is_comparable => return self.draw(call, drawing, arguments),
            Rule::DrawUntil if is_comparable && !first.facts().may_choose => return self.draw_until(call, first, last),
            Rule::Search(search) => return self.search(call, search, arguments, true),
            Rule::Counts => return self.counts(call, first, last),
            Rule::OneOf => return self.one_of(call, first, last),
            Rule::Choose if is_list => {
                let items = self.unordered(last)?;
                return self.moves(call, DECK, &[items]);
            }
            Rule::Unchanged if is_list => last.clone(),
            Rule::EachItem { reverses } if is_comparable => self.each_item(call, last, reverses)?,
            Rule::Turns if is_list => self.turns(call, arguments)?,
            Rule::Without if !Facts::of(arguments).holds_function => self.without(call, first, last)?,
            Rule::Unique if is_comparable => self.unique(last)?,
            Rule::Length if let Sym::Map { values, .. } = last => Sym::known(values.len()),
            Rule::Length if is_list => self.length(last)?,
            Rule::Sum if is_list => self.sum(last)?,
            Rule::Mean if is_list => self.mean(last)?,
            Rule::Best(direction) => self.best(call, direction, arguments)?,
            Rule::Sort if is_plain && last.value().is_none() => Sym::pending(last.clone(), Order::Sorted, Vec::new()),
            Rule::Sort if is_plain => self.sorted(last)?,
            Rule::IgnoresOrder if is_plain => {
                self.call_on_a_hand = Some(call.span);
                let sorted = self.sorted(last)?;
                self.without_a_rule(call, &[sorted])?
            }
            Rule::SortBy => self.sort_by(call, first, last)?,
            Rule::GroupBy => self.group_by(call, first, last)?,
            Rule::Map => Sym::of_items(self.map(call, first, last, |_, result| Ok(result))?),
            Rule::FlatMap => self.flat_map(call, first, last)?,
            Rule::Flatten => {
                let lists = self.items(last)?;
                self.flatten(lists)?
            }
            Rule::Each => self.each(call, first, last)?,
            Rule::Fold => self.fold(call, first, &arguments[1], last)?,
            Rule::Repeat => self.repeat(call, first, &arguments[1], last)?,
            Rule::Until => self.until(call, first, &arguments[1], last)?,
            Rule::OnTop => self.on_top(call, first, &arguments[1], last)?,
            _ => return Ok(None),
        }))
    }
}

/// Whether every unknown argument is an item that the operation only puts somewhere, and so can stay as it is.
fn only_moves_unknowns(call: Use, arguments: &[Sym]) -> bool {
    let Rule::Moves(parts) = call.operation().rule else { return false };
    parts.iter().zip(arguments).all(|(part, argument)| *part == Part::Item || argument.value().is_some())
}
