//! Summing up a list, and ordering or grouping it by a key.

use std::cmp::Ordering;

use super::calls::Use;
use super::diagrams::Work;
use super::effort::Step;
use super::solver::Solver;
use super::sym::{Item, NONE, Order, Sym};
use super::term::Holds;
use crate::ops::operators::{check_ordered, order};
use crate::value::number::Arithmetic;
use crate::value::{Kind, Value};

impl Solver<'_> {
    pub fn count_true<'s>(&mut self, mut truths: impl Iterator<Item = &'s Sym>) -> Step<Sym> {
        truths.try_fold(Sym::known(0i64), |count, truth| {
            self.leaf_by_leaf(Work("count", 0), &[&count, truth], |leaves| {
                Some((leaves[0].as_count()? + usize::from(*leaves[1] == Value::True)).into())
            })
        })
    }

    pub fn length(&mut self, list: &Sym) -> Step<Sym> {
        let items = self.items(list)?;
        self.count_true(items.iter().map(|item| &item.present))
    }

    pub fn sum(&mut self, list: &Sym) -> Step<Sym> {
        let zero = Sym::known(0i64);
        let mut total = zero.clone();
        for Item { present, value } in self.items(list)? {
            if let Some(number) = self.under(&present, |solver| solver.of_kind(Kind::Number, value))? {
                let term = self.either(&present, &number, &zero)?;
                total = self.arithmetic(Arithmetic::Add, total, term)?;
            }
        }
        Ok(total)
    }

    pub fn mean(&mut self, list: &Sym) -> Step<Sym> {
        let total = self.sum(list)?;
        let count = self.length(list)?;
        self.arithmetic(Arithmetic::Divide, total, count)
    }

    /// `min` and `max`, or with a function before the list, `min_by` and `max_by`.
    pub fn best(&mut self, call: Use, direction: Ordering, arguments: &[Sym]) -> Step<Sym> {
        let function = if let [function, _] = arguments { Some(function) } else { None };
        function.map_or(Ok(()), |function| self.check_function(function, 1))?;
        // `none` has no order, so it can stand for there being no best yet.
        let mut best_key = NONE;
        let mut best = NONE;
        for Item { present, value } in self.items(&arguments[arguments.len() - 1])? {
            let key = self.under(&present, |solver| match function {
                Some(function) => solver.call(function, vec![value.clone()], call.span).and_then(|key| solver.key(key)),
                None => solver.key(value.clone()),
            })?;
            let Some(key) = key else { continue };
            let work = Work("better", usize::from(direction.is_lt()));
            let next = self.leaf_by_leaf(work, &[&best_key, &present, &key], |leaves| match *leaves {
                [best, Value::False, _] => Some(best.clone()),
                [Value::None, _, key] => check_ordered(key).ok().map(|()| key.clone()),
                [best, _, key] => {
                    order(key, best).ok().map(|found| if found == direction { key } else { best }.clone())
                }
                _ => None,
            })?;
            if function.is_some() {
                let is_unchanged = self.equal(&next, &best_key)?;
                best = self.merge(&is_unchanged, &best, &value)?;
            }
            best_key = next;
        }
        let is_empty = self.equal(&best_key, &NONE)?;
        self.fail_where(&is_empty)?;
        Ok(if function.is_some() { best } else { best_key })
    }

    /// A value that things are ordered by, as a single one.
    fn key(&mut self, key: Sym) -> Step<Sym> {
        if key.facts().holds_function { self.fail() } else { self.collapse(&key) }
    }

    /// What a function gives for each item. All are worked out before any is checked.
    pub fn keys(&mut self, call: Use, function: &Sym, list: &Sym) -> Step<Vec<Item>> {
        let keys = self.map(call, function, list, |_, key| Ok(key))?;
        let single = |Item { present, value }: Item| {
            Ok(self.under(&present, |solver| solver.key(value))?.map_or(Item::ABSENT, |value| Item { present, value }))
        };
        keys.into_iter().map(single).collect()
    }

    /// Leaves the order of `sort_by` pending, if its function does nothing but answer.
    pub fn sort_by_later(&mut self, call: Use, arguments: &[Sym]) -> Step<Option<Sym>> {
        let items = self.unordered(&arguments[1])?;
        let keys = self.probe(|solver| solver.keys(call, &arguments[0], &items).map(Some))?;
        Ok(keys.map(|_| Sym::pending(items, Order::After(call.id, call.span), arguments.to_vec())))
    }

    /// Each order that the keys can give is a case.
    pub fn sort_by(&mut self, call: Use, function: &Sym, list: &Sym) -> Step<Sym> {
        self.check_function(function, 1)?;
        let items = self.listed(list)?;
        let keys = Sym::of_items(self.keys(call, function, &Sym::list(items.clone()))?);
        let keys = self.collapse(&keys)?;
        let order = self.leaf_by_leaf(Work("order of keys", 0), &[&keys], |lists| {
            let keys = lists[0].as_list()?;
            let mut indexes: Vec<_> = (0..keys.len() as i64).collect();
            indexes.sort_by_key(|&index| keys.at(index as usize));
            Some(indexes.into())
        })?;
        let order = self.split(&order)?;
        let indexes = order.as_list().into_iter().flat_map(|indexes| indexes.iter());
        Ok(Sym::list(indexes.filter_map(|index| Some(items[index.as_count()?].clone())).collect()))
    }

    pub fn group_by(&mut self, call: Use, function: &Sym, list: &Sym) -> Step<Sym> {
        self.check_function(function, 1)?;
        let items = self.items(list)?;
        let keys = self.keys(call, function, &Sym::of_items(items.clone()))?;
        self.groups(&items, &keys, |group, _| group)
    }

    /// `group_by` on a pending list gives groups that are pending too.
    pub fn group_pending(&mut self, call: Use, arguments: &[Sym]) -> Step<Option<Sym>> {
        let Sym::Pending(_) = &arguments[1] else { return Ok(None) };
        let list = self.unordered(&arguments[1])?;
        let items = self.items(&list)?;
        let keys = self.probe(|solver| solver.keys(call, &arguments[0], &Sym::of_items(items.clone())).map(Some))?;
        let Some(keys) = keys.filter(|keys| keys.iter().all(|key| !key.value.holds().has(Holds::ANY_MAP))) else {
            return Ok(None);
        };
        let order = Order::GroupAfter(call.id, call.span);
        self.groups(&items, &keys, |group, key| Sym::pending(group, order, [arguments, &[key]].concat())).map(Some)
    }

    /// Each set of keys that the groups can have is a case.
    fn groups(&mut self, items: &[Item], keys: &[Item], wrap: impl Fn(Sym, Sym) -> Sym) -> Step<Sym> {
        let distinct = self.gather(Work("insert if new", 0), &Sym::of_items(keys.to_vec()), |distinct, key| {
            distinct.binary_search(&key).map(drop).unwrap_or_else(|index| distinct.insert(index, key));
        })?;
        let distinct = self.of_kind(Kind::List, distinct)?;
        let Value::List(distinct) = self.split(&distinct)? else { unreachable!("the kind has been checked") };
        let group = |key: Sym| Ok(wrap(self.group(items, keys, &key)?, key));
        let groups = distinct.iter().map(Sym::known).map(group).collect::<Step<_>>()?;
        Ok(Sym::map(distinct, groups))
    }

    /// The items that have this key.
    pub fn group(&mut self, items: &[Item], keys: &[Item], wanted: &Sym) -> Step<Sym> {
        let member = |(item, key): (&Item, &Item)| {
            let is_wanted = self.equal(&key.value, wanted)?;
            Ok(Item { present: self.and(&key.present, &is_wanted)?, value: item.value.clone() })
        };
        Ok(Sym::of_items(items.iter().zip(keys).map(member).collect::<Step<_>>()?))
    }
}
