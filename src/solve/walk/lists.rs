//! Taking a list apart, whichever way it is held, and turning any value into one diagram or into a known value.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::solver::Solver;
use crate::solve::diagram::Work;
use crate::solve::effort::{Result, Stop};
use crate::solve::symbolic::{Control, FALSE, Item, Sym, TRUE};
use crate::value::{Kind, List, Map, Same, Value};

impl Solver<'_> {
    /// The value, with its order worked out if that was pending.
    pub fn settle(&mut self, value: &Sym) -> Result<Sym> {
        let Sym::Pending(pending) = value else { return Ok(value.clone()) };
        let settled = self.where_made(pending, |solver| (solver.rules.put_in_order)(solver, pending))?;
        // Where no deal comes, any order will do.
        self.settle(settled.as_ref().unwrap_or(&pending.items))
    }

    /// The items of what must be a list, in order, each with where it is present.
    pub fn items(&mut self, list: &Sym) -> Result<Vec<Item>> {
        let list = self.settle(list)?;
        let list = self.cases.of_kind(Kind::List, list)?;
        if let Some(items) = self.cases.plain_items(&list)? {
            return Ok(items);
        }
        let Sym::Unknown(unknown) = &list else { unreachable!("a settled list is held in no other way") };
        let longest = unknown.term.leaves().iter().filter_map(|leaf| leaf.as_list()).map(|list| list.len()).max();
        let item = |index: usize| {
            let has_it = |lists: &[&Value]| Some((lists[0].as_list()?.len() > index).into());
            let present = self.cases.leaf_by_leaf(Work::HasItem(index), &[&list], has_it)?;
            let at = |lists: &[&Value]| lists[0].as_list().filter(|list| list.len() > index).map(|list| list.at(index));
            let value = self.under(&present, |solver| solver.cases.leaf_by_leaf(Work::Item(index), &[&list], at))?;
            Ok(value.map(|value| Item { present, value }))
        };
        (0..longest.unwrap_or(0)).map(item).filter_map(Result::transpose).collect()
    }

    /// The items of what must be a list, after splitting on as much as it takes to know how many there are.
    pub fn listed(&mut self, list: &Sym) -> Result<Vec<Sym>> {
        let items = self.items(list)?;
        let conditions: HashSet<_> =
            items.iter().map(|item| &item.present).filter(|&present| *present != TRUE).collect();
        let places: Option<HashSet<_>> = conditions.iter().map(|truth| Some(truth.as_table()?.0)).collect();
        if conditions.len() > self.settings.most_conditions && places.is_none_or(|places| places.len() > 2) {
            return self.cases.close_up(items);
        }
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            if self.cases.decide(&item.present)? {
                values.push(item.value);
            }
        }
        Ok(values)
    }

    /// The item at an index that may be unknown, but is within the list wherever that counts.
    pub fn item_at(&mut self, index: &Sym, list: &Sym) -> Result<Sym> {
        if list.is_single() {
            return self.cases.leaf_by_leaf(Work::ItemAt, &[index, list], |leaves| {
                Some(leaves[1].as_list()?.at(leaves[0].as_count()?))
            });
        }
        let mut items = self.listed(list)?.into_iter().enumerate().rev();
        let last = items.next().map_or(FALSE, |(_, item)| item);
        items.try_fold(last, |others, (place, item)| {
            let is_it = self.equal(index, &Sym::known(place))?;
            self.cases.merge(&is_it, &item, &others)
        })
    }

    /// A list with no map or function in it, sorted, as one diagram. Orders that sort alike share their nodes.
    pub fn sorted(&mut self, list: &Sym) -> Result<Sym> {
        if let Some(known) = list.value().and_then(Value::as_list) {
            self.effort().spend(known.len())?;
            let mut items: Vec<_> = known.iter().collect();
            items.sort();
            return Ok(Sym::known(items));
        }
        if let Sym::List(items) = list
            && items.iter().all(Sym::is_single)
        {
            return self.cases.sorted_end(items, Ordering::Less, items.len());
        }
        self.gather(Work::InsertInOrder, list, |items, item| {
            items.insert(items.partition_point(|earlier| *earlier < item), item);
        })
    }

    /// A value that holds no function, as a single one: a diagram with whole lists and maps at its leaves.
    pub fn collapse(&mut self, value: &Sym) -> Result<Sym> {
        match value {
            Sym::Known(_) | Sym::Unknown(_) | Sym::Closure { .. } => Ok(value.clone()),
            Sym::Map { keys: Same(keys), values } => {
                let values = self.collapse(&Sym::List(values.clone()))?;
                self.cases.leaf_by_leaf(Work::MakeMap, &[&Sym::known(keys.clone()), &values], |lists| {
                    Some(lists[0].as_list()?.iter().zip(lists[1].as_list()?.iter()).collect::<Map>().into())
                })
            }
            Sym::Pending(_) => {
                let settled = self.settle(value)?;
                self.collapse(&settled)
            }
            Sym::List(parts) | Sym::Filtered { items: parts, .. } => {
                if let Sym::List(_) = value {
                    self.cases.check_combinations(parts)?;
                }
                self.gather(Work::Append, value, |items, item| items.push(item))
            }
        }
    }

    /// Builds one diagram of lists, by adding each item that is present to the list at each leaf.
    pub fn gather(&mut self, work: Work, list: &Sym, add: impl Fn(&mut Vec<Value>, Value)) -> Result<Sym> {
        let mut gathered = Sym::known(List::range(0, 0));
        for item in self.items(list)? {
            let Some(value) = self.under(&item.present, |solver| solver.collapse(&item.value))? else { continue };
            gathered = self.cases.leaf_by_leaf(work, &[&gathered, &item.present, &value], |leaves| {
                let mut items: Vec<_> = leaves[0].as_list()?.iter().collect();
                if *leaves[1] == Value::True {
                    add(&mut items, leaves[2].clone());
                }
                Some(items.into())
            })?;
        }
        Ok(gathered)
    }

    /// Splits on every unknown in a value, through closures too.
    pub fn force(&mut self, value: &Sym) -> Result<Value> {
        let forced = match value {
            Sym::Known(_) | Sym::Unknown(_) => return self.cases.split(value),
            Sym::Map { keys: Same(keys), values } => {
                Sym::map(keys.as_list().cloned().ok_or(Stop::TooLarge)?, self.force_each(values)?)
            }
            Sym::Closure { code, arity, chooses, captured } => {
                Sym::closure(*code, *arity, *chooses, self.force_each(captured)?)
            }
            Sym::List(_) | Sym::Filtered { .. } | Sym::Pending(_) => {
                let items = self.listed(value)?;
                Sym::list(self.force_each(&items)?)
            }
        };
        self.cases.split(&forced)
    }

    pub fn force_each(&mut self, values: &[Sym]) -> Result<Vec<Sym>> {
        self.cases.check_combinations(values)?;
        values.iter().map(|value| self.force(value).map(Sym::known)).collect()
    }
}
