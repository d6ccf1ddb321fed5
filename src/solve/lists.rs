//! Taking a list apart, whichever way it is held, and merging the values of two sides of an `if`.

use foldhash::HashSet;

use super::diagrams::Work;
use super::effort::Step;
use super::solver::Solver;
use super::sym::{FALSE, Item, Known, Sym, TRUE};
use crate::value::{Kind, Value};

/// The most items that are merged one by one, and the most conditions that are split on one by one.
const FEW: usize = 8;

impl Solver<'_> {
    /// The items of what must be a list, in order, each with where it is present.
    pub fn items(&mut self, list: &Sym) -> Step<Vec<Item>> {
        let list = self.settle(list)?;
        let list = self.of_kind(Kind::List, list)?;
        if let Some(items) = self.plain_items(&list)? {
            return Ok(items);
        }
        let Sym::Unknown(unknown) = &list else { unreachable!("a settled list is held in no other way") };
        let longest = unknown.term.leaves().iter().filter_map(|leaf| leaf.as_list()).map(|list| list.len()).max();
        let item = |index: usize| {
            let has_it = |lists: &[&Value]| Some((lists[0].as_list()?.len() > index).into());
            let present = self.leaf_by_leaf(Work("has item", index), &[&list], has_it)?;
            let at = |lists: &[&Value]| lists[0].as_list().filter(|list| list.len() > index).map(|list| list.at(index));
            let value = self.under(&present, |solver| solver.leaf_by_leaf(Work("item", index), &[&list], at))?;
            Ok(value.map(|value| Item { present, value }))
        };
        (0..longest.unwrap_or(0)).map(item).filter_map(Step::transpose).collect()
    }

    /// The items, if the value is a list that already has them apart.
    fn plain_items(&self, list: &Sym) -> Step<Option<Vec<Item>>> {
        let len = list.value().and_then(Value::as_list).map_or(list.facts().size, |list| list.len());
        self.effort.spend(1 + len / 4)?;
        self.effort.has_room_for((len as u64).saturating_mul(size_of::<Item>() as u64))?;
        Ok(match list {
            Sym::Known(Known(Value::List(list))) => Some(list.iter().map(Sym::known).map(Item::certain).collect()),
            Sym::List(items) => Some(items.iter().cloned().map(Item::certain).collect()),
            Sym::Filtered { present, items } => {
                let item = |(present, value): (&Sym, &Sym)| Item { present: present.clone(), value: value.clone() };
                Some(present.iter().zip(items.iter()).map(item).collect())
            }
            _ => None,
        })
    }

    /// The items of what must be a list, after splitting on as much as it takes to know how many there are.
    pub fn listed(&mut self, list: &Sym) -> Step<Vec<Sym>> {
        let items = self.items(list)?;
        let conditions: HashSet<_> =
            items.iter().map(|item| &item.present).filter(|&present| *present != TRUE).collect();
        let places: Option<HashSet<_>> = conditions.iter().map(|truth| Some(truth.as_table()?.0)).collect();
        let few = if self.task.engine.is_solver() { 2 } else { FEW };
        if conditions.len() > few && places.is_none_or(|places| places.len() > 2) {
            return self.close_up(items);
        }
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            if self.decide(&item.present)? {
                values.push(item.value);
            }
        }
        Ok(values)
    }

    /// Splits on the length alone. Each place of the result is then whichever item comes to lie there.
    fn close_up(&mut self, items: Vec<Item>) -> Step<Vec<Sym>> {
        let len = self.count_true(items.iter().map(|item| &item.present))?;
        let Value::Int(len) = self.split(&len)? else { unreachable!("a count is a small whole number") };
        // What lies at each place among the items from here on. Going backwards adds each test above the others.
        let mut later: Vec<Sym> = Vec::new();
        for Item { present, value } in items.into_iter().rev() {
            let with_it: Vec<_> = [value].into_iter().chain(later.iter().cloned()).take(len as usize).collect();
            let place = |(index, with_it): (usize, Sym)| match later.get(index) {
                Some(without_it) => self.merge(&present, &with_it, without_it),
                None => Ok(with_it),
            };
            later = with_it.into_iter().enumerate().map(place).collect::<Step<_>>()?;
        }
        Ok(later)
    }

    /// The item at an index that may be unknown, but is within the list wherever that counts.
    pub fn item_at(&mut self, index: &Sym, list: &Sym) -> Step<Sym> {
        if list.is_single() {
            return self.leaf_by_leaf(Work("item at", 0), &[index, list], |leaves| {
                Some(leaves[1].as_list()?.at(leaves[0].as_count()?))
            });
        }
        let mut items = self.listed(list)?.into_iter().enumerate().rev();
        let last = items.next().map_or(FALSE, |(_, item)| item);
        items.try_fold(last, |others, (place, item)| {
            let is_it = self.equal(index, &Sym::known(place))?;
            self.merge(&is_it, &item, &others)
        })
    }

    /// One value where a truth holds and another where it does not, with a split only if they are too unlike.
    pub fn merge(&mut self, truth: &Sym, then: &Sym, otherwise: &Sym) -> Step<Sym> {
        if truth.value().is_some() || then == otherwise {
            return self.either(truth, then, otherwise);
        }
        if let (Some(then), Some(otherwise)) = (self.short_items(then)?, self.short_items(otherwise)?)
            && let Some(merged) = self.merge_lists(truth, then, otherwise)?
        {
            return Ok(Sym::of_items(merged));
        }
        if let (Some((keys, then)), Some((other_keys, otherwise))) = (then.entries(), otherwise.entries())
            && Known(keys.clone().into()) == Known(other_keys.into())
        {
            let values = then.iter().zip(&otherwise).map(|(then, otherwise)| self.merge(truth, then, otherwise));
            return Ok(Sym::map(keys, values.collect::<Step<_>>()?));
        }
        if then.is_single() && otherwise.is_single() {
            return self.either(truth, then, otherwise);
        }
        Ok(if self.decide(truth)? { then } else { otherwise }.clone())
    }

    fn short_items(&self, list: &Sym) -> Step<Option<Vec<Item>>> {
        const LONG: usize = 1000;
        if list.value().and_then(Value::as_list).is_some_and(|list| list.len() > LONG) {
            Ok(None)
        } else {
            self.plain_items(list)
        }
    }

    /// Keeps what the lists share at each end, and merges the rest if it is short or is on one side only.
    fn merge_lists(&mut self, truth: &Sym, mut then: Vec<Item>, mut otherwise: Vec<Item>) -> Step<Option<Vec<Item>>> {
        let start = then.iter().zip(&otherwise).take_while(|(a, b)| a == b).count();
        let mut merged: Vec<_> = then.drain(..start).collect();
        otherwise.drain(..start);
        let end = then.iter().rev().zip(otherwise.iter().rev()).take_while(|(a, b)| a == b).count();
        let shared_end = then.split_off(then.len() - end);
        otherwise.truncate(otherwise.len() - end);

        let is_certain = then.iter().chain(&otherwise).all(|item| item.present == TRUE);
        if then.len().max(otherwise.len()) > FEW && !then.is_empty() && !otherwise.is_empty() {
            return Ok(None);
        } else if then.len() == otherwise.len() && is_certain {
            for (then, otherwise) in then.iter().zip(&otherwise) {
                merged.push(Item::certain(self.merge(truth, &then.value, &otherwise.value)?));
            }
        } else {
            for (side, items) in [(truth.clone(), then), (self.not(truth)?, otherwise)] {
                for Item { present, value } in items {
                    merged.push(Item { present: self.and(&side, &present)?, value });
                }
            }
        }
        merged.extend(shared_end);
        Ok(Some(merged))
    }
}
