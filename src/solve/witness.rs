//! Turns a failing case into the picks of one real performance, for the ordinary evaluator to replay.

use std::rc::Rc;

use super::calls::Use;
use super::dealing::find_deal;
use super::effort::{Step, Stop};
use super::places::{Deck, Place};
use super::solver::Solver;
use super::sym::{Known, Order, Sym, Unknown};
use super::term::{LEAF, TABLE};
use crate::chance::Pick;
use crate::ops::operators;
use crate::value::{Callable, Function, Map, Value};

/// The face at each index of each shuffle.
type Deal = Vec<Vec<u32>>;

impl Solver<'_> {
    pub fn witness(&mut self) -> Step<Vec<Pick>> {
        let deal = self.find_deal()?;
        let picks = self.case.picks.picks();
        let pick = |Pick { site, value }: Pick<Sym>| Ok(Pick { site, value: self.value_in(&value, &deal)? });
        picks.into_iter().map(pick).collect()
    }

    /// An order for each shuffle that agrees with what the case has learnt.
    fn find_deal(&mut self) -> Step<Deal> {
        let places = self.case.places.clone();
        let path = self.weigher.find_path(&self.case.learnt, &places)?.ok_or(Stop::Impossible)?;
        let order = |(shuffle, deck): (u32, &Rc<Deck>)| {
            let asked = path.iter().map(|(level, faces)| (places.levels[*level as usize], faces.clone()));
            let (asked, sets): (Vec<_>, Vec<_>) = asked.filter(|(place, _)| place.shuffle == shuffle).unzip();
            let mut order = vec![None; deck.size];
            let mut left = deck.copies.clone();
            for (place, face) in asked.iter().zip(find_deal(&deck.copies, &sets).ok_or(Stop::Impossible)?) {
                order[place.index as usize] = Some(face);
                left[face as usize] -= 1;
            }
            let mut others = (0..).zip(left).flat_map(|(face, copies)| std::iter::repeat_n(face, copies));
            Ok(order.into_iter().filter_map(|face| face.or_else(|| others.next())).collect())
        };
        (0..).zip(&places.shuffles).map(order).collect()
    }

    fn value_in(&mut self, value: &Sym, deal: &Deal) -> Step<Value> {
        Ok(match value {
            Sym::Known(Known(value)) => value.clone(),
            Sym::Unknown(unknown) => self.leaf_in(unknown, deal),
            Sym::List(items) => self.each_in(items, deal)?.into(),
            Sym::Filtered { present, items } => {
                let items = self.each_in(present, deal)?.into_iter().zip(items.iter());
                let kept: Vec<_> =
                    items.filter(|(present, _)| *present == Value::True).map(|(_, item)| item.clone()).collect();
                self.each_in(&kept, deal)?.into()
            }
            Sym::Map { keys: Known(keys), values } => {
                let keys = keys.as_list().into_iter().flat_map(|keys| keys.iter());
                keys.zip(self.each_in(values, deal)?).collect::<Map>().into()
            }
            Sym::Closure { code, arity, chooses, captured } => {
                Function::new(Callable::Script(*code), *arity, self.each_in(captured, deal)?, *chooses).into()
            }
            Sym::Pending(pending) => {
                let budget = self.effort.budget.clone();
                let mut inputs = self.each_in(&pending.inputs, deal)?;
                let result = match pending.order {
                    Order::Shuffled(number) => {
                        let order = self.case.settled[number].clone().unwrap_or_else(|| pending.items.clone());
                        Some(self.value_in(&order, deal)?)
                    }
                    Order::Sorted => {
                        let items = Sym::known(self.value_in(&pending.items, deal)?);
                        self.sorted(&items)?.value().cloned()
                    }
                    Order::Joined => operators::join(inputs.remove(0), inputs.remove(0), &budget).ok(),
                    Order::After(id, span) => Use { id, span }.run(self.evaluator, &budget, inputs).ok(),
                    Order::GroupAfter(id, span) => {
                        let key = inputs.pop().unwrap_or_default();
                        let groups = Use { id, span }.run(self.evaluator, &budget, inputs).ok();
                        groups.and_then(|groups| operators::field(&groups, &key).ok())
                    }
                };
                result.ok_or(Stop::Impossible)?
            }
        })
    }

    fn each_in(&mut self, values: &[Sym], deal: &Deal) -> Step<Vec<Value>> {
        values.iter().map(|value| self.value_in(value, deal)).collect()
    }

    fn leaf_in(&self, unknown: &Unknown, deal: &Deal) -> Value {
        let mut term = &unknown.term;
        while term.level() != LEAF {
            let place = unknown.place.filter(|_| term.level() == TABLE);
            let place = place.unwrap_or_else(|| self.case.places.levels[term.level() as usize]);
            term = term.after(term.level(), self.face_in(place, deal));
        }
        term.value().cloned().unwrap_or_default()
    }

    /// The deal gives the cards at the newest places. An older place gets any that could have come from it.
    fn face_in(&self, mut place: Place, deal: &Deal) -> u32 {
        for renewal in &self.case.places.renewals {
            let Ok(old) = renewal.places.binary_search(&place) else { continue };
            let new = renewal.sorts.as_ref().and_then(|(sorts, shuffle)| {
                let earlier = sorts[..old].iter().filter(|&&sort| sort == sorts[old]).count();
                (0..sorts.len()).filter(|&new| deal[*shuffle as usize][new] == sorts[old]).nth(earlier)
            });
            place = renewal.places[new.unwrap_or(old)].renewed();
        }
        deal[place.shuffle as usize][place.index as usize]
    }
}
