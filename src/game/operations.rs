//! Operators and operations on values with hidden parts. What has no rule here looks at all of its arguments.

use super::code::Work;
use super::engine::{Action, Engine};
use super::hidden::Hidden;
use super::looking::is_hidden;
use super::run::{FAILS, Paused, Run};
use crate::core::cards::Card;
use crate::ops::Like;
use crate::ops::rule::{Part, Rule, Search};
use crate::resolve::tree::Binary;
use crate::solve::Use;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Kind, List, Value};

impl Engine<'_> {
    pub fn compute(&mut self, run: &Run, work: Work, from: &mut [Value]) -> Paused<Value> {
        let action = Action::Work(work);
        let span = run.loop_at;
        match (work, &mut *from) {
            (Work::Arithmetic(operator), [Value::Int(a), Value::Int(b)])
                if let Some(small) = operator.small(*a, *b) =>
            {
                return Ok(Value::Int(small));
            }
            (Work::Compare(comparison), [Value::Int(a), Value::Int(b)]) => {
                return Ok(comparison.holds((*a).cmp(b)).into());
            }
            (Work::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract)), [left, right]) => {
                return self.add(run, operator, left, right);
            }
            (Work::List | Work::Closure { .. }, _) => {}
            (Work::Binary(Binary::Join), [Value::List(_), Value::List(_)] | [Value::Map(_), Value::Map(_)]) => {}
            (Work::Binary(Binary::Field), [Value::Map(_), _]) => {}
            (Work::Map, parts) => {
                parts.iter_mut().step_by(2).try_for_each(|key| self.known(run, key).map(|known| *key = known))?
            }
            // Lists of different lengths differ, whatever they hold.
            (Work::Compare(Comparison::Equal | Comparison::NotEqual), [Value::List(a), Value::List(b)])
                if a.len() != b.len() => {}
            (
                Work::Compare(_),
                [Value::List(_) | Value::Map(_), Value::None] | [Value::None, Value::List(_) | Value::Map(_)],
            ) => {}
            (Work::Form(_), parts) => {
                parts.iter_mut().try_for_each(|part| self.known(run, part).map(|known| *part = known))?
            }
            _ => return self.look(run, action, from, span),
        }
        self.act_plainly(action, from, span)
    }

    /// An operation that makes no choice, and is given no function that might.
    pub fn operate(&mut self, run: &Run, call: Use, arguments: &mut [Value]) -> Paused<Value> {
        let action = Action::Operation(call.id);
        let rule = call.operation().rule;
        if rule.ignores_order(arguments.len())
            && let Some(Value::List(list)) = arguments.last_mut().filter(|list| is_hidden(list))
            && has_only_single_cards(list)
        {
            *list = self.in_some_order(run, list)?;
        }
        let list = arguments.last().and_then(Value::as_list).cloned();
        match (rule, list) {
            _ if !arguments.iter().any(is_hidden) => {}
            (Rule::Moves(parts), _) if self.can_move(run, parts, arguments)? => {}
            (Rule::Flatten, _) if self.can_move(run, &[Part::Lists], arguments)? => {}
            (Rule::Length | Rule::Unchanged, _) if Hidden::of(&arguments[0]).is_none() => {}
            (Rule::EachItem { reverses }, Some(list)) if has_only_single_cards(&list) => {
                let mut changed = self.look_at_each(run, Action::OnItem(call.id), &[], &list, call.span)?;
                if reverses {
                    changed.reverse();
                }
                return Ok(changed.into());
            }
            (Rule::Turns, Some(list)) if has_only_single_cards(&list) => return self.turn(run, call, arguments, &list),
            (Rule::Sum, Some(list)) => {
                return list.iter().try_fold(Value::Int(0), |sum, item| self.add(run, Arithmetic::Add, &sum, &item));
            }
            (Rule::Search(search), Some(list)) if self.can_match(run, &arguments[0], &list)? => {
                return self.search(run, call, search, &arguments[0], &list);
            }
            (Rule::Counts, Some(list))
                if let Value::List(matches) = &arguments[0]
                    && self.can_match_each(run, matches, &list)? =>
            {
                let count = |wanted: Value| self.search(run, call, Search::Count, &wanted, &list);
                return Ok(matches.iter().map(count).collect::<Paused<Vec<_>>>()?.into());
            }
            _ => return self.look(run, action, arguments, call.span),
        }
        self.act_plainly(action, arguments, call.span)
    }

    /// Whether a move would only move what is hidden. If so, this makes known the arguments that it reads.
    pub fn can_move(&mut self, run: &Run, parts: &[Part], arguments: &mut [Value]) -> Paused<bool> {
        let is_open = |value: &Value| Hidden::of(value).is_none();
        let is_moved = |(part, argument): (&Part, &Value)| match part {
            Part::Read | Part::Item => true,
            Part::List => argument.as_list().is_some(),
            Part::Map => is_open(argument),
            Part::Lists => argument.as_list().is_some_and(|lists| lists.iter().all(|list| is_open(&list))),
        };
        let moves_hidden =
            parts.iter().zip(&*arguments).any(|(part, argument)| *part != Part::Read && is_hidden(argument));
        if !moves_hidden || !parts.iter().zip(&*arguments).all(is_moved) {
            return Ok(false);
        }
        for (_, argument) in parts.iter().zip(arguments).filter(|(part, _)| **part == Part::Read) {
            *argument = self.known(run, argument)?;
        }
        Ok(true)
    }

    /// Runs the operation on cards that are all face down, to see which it turns.
    fn turn(&mut self, run: &Run, call: Use, arguments: &[Value], cards: &List) -> Paused<Value> {
        let model = Card::pack().take(1).flat_map(|card| std::iter::repeat_n(card, cards.len())).collect::<Vec<_>>();
        let before = arguments[..arguments.len() - 1].iter().map(|argument| self.known(run, argument));
        let mut arguments = before.chain([Ok(model.into())]).collect::<Paused<Vec<_>>>()?;
        let mut turned = self.act_plainly(Action::Operation(call.id), &mut arguments, call.span)?.parts();
        for (index, model) in turned.iter_mut().enumerate() {
            let turn = Action::Turn(matches!(model, Value::Card(word) if word.card().is_face_up()));
            *model = self.look_at_each(run, turn, &[], &cards.slice(index..index + 1), call.span)?.swap_remove(0);
        }
        Ok(turned.into())
    }

    /// Whether a value is sought that each item could be like, so that the search cannot fail.
    fn can_match(&mut self, run: &Run, wanted: &Value, list: &List) -> Paused<bool> {
        if wanted.footprint().holds_function() || !is_hidden(&list.clone().into()) || !has_only_single_cards(list) {
            return Ok(false);
        }
        let like = Like::new(self.known(run, wanted)?);
        self.effort.spend(list.len())?;
        let mut seen = Vec::new();
        Ok(list.iter().all(|item| self.has_only(&item, &|kind| kind == Kind::None || like.fits(kind), &mut seen)))
    }

    fn can_match_each(&mut self, run: &Run, matches: &List, list: &List) -> Paused<bool> {
        matches.iter().try_fold(true, |can, wanted| Ok(can && self.can_match(run, &wanted, list)?))
    }

    /// Whether all that a value may be is of a wanted kind. The tables that have been `seen` are known to be.
    pub fn has_only(&self, value: &Value, is_wanted: &dyn Fn(Kind) -> bool, seen: &mut Vec<u32>) -> bool {
        match Hidden::of(value) {
            None => is_wanted(value.kind()),
            Some(Hidden::Count { .. }) => false,
            Some(Hidden::Alike(table) | Hidden::Unread { table, .. }) if seen.contains(&table) => true,
            Some(Hidden::Alike(table) | Hidden::Unread { table, .. }) => {
                seen.push(table);
                self.classes.table(table).values.iter().all(|value| self.has_only(&value.0, is_wanted, seen))
            }
        }
    }

    /// Reads the items in turn, and only until the answer is known.
    fn search(&mut self, run: &Run, call: Use, search: Search, wanted: &Value, list: &List) -> Paused<Value> {
        let sought = !matches!(search, Search::All | Search::Reject);
        let mut hits = Vec::new();
        for (index, item) in list.iter().enumerate() {
            let matches = self.look(run, Action::Matches, &mut [wanted.clone(), item], call.span)?;
            if self.known(run, &matches)?.as_truth().ok_or(FAILS)? == sought {
                hits.push(index);
                if !matches!(search, Search::Count | Search::Keep | Search::Reject) {
                    break;
                }
            }
        }
        Ok(match search {
            Search::Count => hits.len().into(),
            Search::Any => (!hits.is_empty()).into(),
            Search::All => hits.is_empty().into(),
            Search::Keep | Search::Reject => list.gather(hits.into_iter()).into(),
            Search::First => hits.first().map(|&index| list.at(index)).into(),
            Search::Position(top) => hits.first().map(|&index| index as i64 + top).into(),
        })
    }
}

/// Whether whatever is hidden in a list is an item, and not a part of one.
pub fn has_only_single_cards(list: &List) -> bool {
    let is_single = |item: Value| Hidden::of(&item).is_some() || !is_hidden(&item);
    // A range may be too long to walk.
    !list.holds_function() && (!is_hidden(&list.clone().into()) || list.iter().all(is_single))
}
