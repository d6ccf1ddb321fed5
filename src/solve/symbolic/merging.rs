//! One value that stands for several: the two sides of an `if`, or whichever item comes to lie at a place.

use super::cases::Cases;
use super::sym::{Item, Sym, TRUE};
use crate::solve::effort::Result;
use crate::value::{Same, Value};

/// The most items that are merged one by one.
const FEW: usize = 8;

impl Cases {
    /// One value where a truth holds and another where it does not, with a split only if they are too unlike.
    pub fn merge(&mut self, truth: &Sym, then: &Sym, otherwise: &Sym) -> Result<Sym> {
        if truth.value().is_some() || then == otherwise {
            return self.either(truth, then, otherwise);
        }
        if let (Some(then), Some(otherwise)) = (self.short_items(then)?, self.short_items(otherwise)?)
            && let Some(merged) = self.merge_lists(truth, then, otherwise)?
        {
            return Ok(Sym::of_items(merged));
        }
        if let (Some((keys, then)), Some((other_keys, otherwise))) = (then.entries(), otherwise.entries())
            && Same(keys.clone().into()) == Same(other_keys.into())
        {
            let values = then.iter().zip(&otherwise).map(|(then, otherwise)| self.merge(truth, then, otherwise));
            return Ok(Sym::map(keys, values.collect::<Result<_>>()?));
        }
        if then.is_single() && otherwise.is_single() {
            return self.either(truth, then, otherwise);
        }
        Ok(if self.decide(truth)? { then } else { otherwise }.clone())
    }

    /// The items, if the value is a list that already has them apart.
    pub fn plain_items(&self, list: &Sym) -> Result<Option<Vec<Item>>> {
        let len = list.value().and_then(Value::as_list).map_or(list.facts().size, |list| list.len());
        self.effort.spend(1 + len / 4)?;
        self.effort.has_room_for((len as u64).saturating_mul(size_of::<Item>() as u64))?;
        Ok(match list {
            Sym::Known(Same(Value::List(list))) => Some(list.iter().map(Sym::known).map(Item::certain).collect()),
            Sym::List(items) => Some(items.iter().cloned().map(Item::certain).collect()),
            Sym::Filtered { present, items } => {
                let item = |(present, value): (&Sym, &Sym)| Item { present: present.clone(), value: value.clone() };
                Some(present.iter().zip(items.iter()).map(item).collect())
            }
            _ => None,
        })
    }

    fn short_items(&self, list: &Sym) -> Result<Option<Vec<Item>>> {
        const LONG: usize = 1000;
        if list.value().and_then(Value::as_list).is_some_and(|list| list.len() > LONG) {
            Ok(None)
        } else {
            self.plain_items(list)
        }
    }

    /// Keeps what the lists share at each end, and merges the rest if it is short or is on one side only.
    fn merge_lists(&mut self, truth: &Sym, mut then: Vec<Item>, mut otherwise: Vec<Item>) -> Result<Option<Vec<Item>>> {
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

    /// Splits on the length alone. Each place of the result is then whichever item comes to lie there.
    pub fn close_up(&mut self, items: Vec<Item>) -> Result<Vec<Sym>> {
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
            later = with_it.into_iter().enumerate().map(place).collect::<Result<_>>()?;
        }
        Ok(later)
    }
}
