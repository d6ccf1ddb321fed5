//! Lists whose order is left for later, and lists read in no particular order.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::calls::Use;
use super::diagrams::Work;
use super::effort::Step;
use super::places::Place;
use super::solver::Solver;
use super::sym::{Order, Sym};
use super::term::{TABLE, Term};
use crate::value::Value;

impl Solver<'_> {
    /// The value, with its order worked out if that was pending.
    pub fn settle(&mut self, value: &Sym) -> Step<Sym> {
        let Sym::Pending(pending) = value else { return Ok(value.clone()) };
        let settled = match (pending.order, &pending.inputs[..]) {
            (Order::Shuffled(number), _) => self.settle_shuffle(number, value)?,
            (Order::Joined, [left, right]) => {
                let left = self.settle(left)?;
                let right = self.settle(right)?;
                self.join(left, right)?
            }
            (Order::After(id, span), arguments) => self.in_order(Use { id, span }, arguments)?,
            (Order::GroupAfter(id, span), [function, list, key]) => {
                let items = self.items(list)?;
                let keys = self.keys(Use { id, span }, function, &Sym::of_items(items.clone()))?;
                self.group(&items, &keys, key)?
            }
            _ => {
                let items = self.unordered(value)?;
                self.sorted(&items)?
            }
        };
        self.settle(&settled)
    }

    fn settle_shuffle(&mut self, number: usize, pending: &Sym) -> Step<Sym> {
        if let Some(settled) = &self.case.settled[number] {
            return Ok(settled.clone());
        }
        self.settle_guards()?;
        let items = self.unordered(pending)?;
        let settled = Sym::list(self.draw_from(&items, None, false)?);
        Rc::make_mut(&mut self.case.settled)[number] = Some(settled.clone());
        Ok(settled)
    }

    /// A list with no map or function in it, sorted, as one diagram. Orders that sort alike share their nodes.
    pub fn sorted(&mut self, list: &Sym) -> Step<Sym> {
        if let Some(known) = list.value().and_then(Value::as_list) {
            self.effort.spend(known.len())?;
            let mut items: Vec<_> = known.iter().collect();
            items.sort();
            return Ok(Sym::known(items));
        }
        self.gather(Work("insert in order", 0), list, |items, item| {
            items.insert(items.partition_point(|earlier| *earlier < item), item);
        })
    }

    /// A list's items, in whichever order says the most about them. All the places of a shuffle are just its deck.
    pub fn unordered(&mut self, list: &Sym) -> Step<Sym> {
        let Sym::List(parts) = list.in_some_order() else { return Ok(list.in_some_order().clone()) };
        self.effort.spend((1 + self.case.places.renewals.len()) * parts.len() / 4)?;
        let mut items = parts.to_vec();
        for renewal in &self.case.places.renewals {
            // Mixing some cards among themselves changes nothing in a list that has them all.
            let is_member = |item: &Sym| item.as_table().is_some_and(|(place, _)| renewal.has(place));
            if alike_and_distinct(items.iter().filter(|item| is_member(item)))
                .is_some_and(|(_, len)| len == renewal.places.len())
            {
                items.iter_mut().filter(|item| is_member(item)).for_each(|item| *item = item.renewed());
            }
        }
        Ok(self.whole_decks(&items).map_or_else(|| Sym::list(items), Sym::known))
    }

    /// The items' values in some order, if every unknown among them is part of a whole shuffle.
    fn whole_decks(&self, items: &[Sym]) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        let mut shuffles: IndexMap<u32, Vec<&Sym>, RandomState> = IndexMap::default();
        for item in items {
            match item.as_table() {
                Some((place, _)) if !self.case.places.is_stale(place) => {
                    shuffles.entry(place.shuffle).or_default().push(item)
                }
                _ => values.push(item.value()?.clone()),
            }
        }
        for (shuffle, items) in shuffles {
            let (table, _) =
                alike_and_distinct(items.into_iter()).filter(|&(_, len)| len == self.case.places.deck(shuffle).size)?;
            values.extend(self.whole_deck(shuffle, table));
        }
        Some(values)
    }

    /// What a table gives for each card of a shuffle's deck.
    pub fn whole_deck(&self, shuffle: u32, table: &Term) -> Vec<Value> {
        let copies = (0..).zip(&self.case.places.deck(shuffle).copies);
        let values = copies.flat_map(|(face, &copies)| std::iter::repeat_n(table.after(TABLE, face).value(), copies));
        values.flatten().cloned().collect()
    }
}

/// The table that the items share and their number, if they are all that one table of different places.
pub fn alike_and_distinct<'a>(items: impl Iterator<Item = &'a Sym>) -> Option<(&'a Term, usize)> {
    let mut tables: HashMap<Place, &Term> = HashMap::default();
    for item in items {
        let (place, table) = item.as_table()?;
        tables.insert(place, table).is_none().then_some(())?;
    }
    let first = *tables.values().next()?;
    tables.values().all(|&table| table == first).then_some((first, tables.len()))
}
