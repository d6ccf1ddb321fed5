//! The third method of `compared.rs`, for choices that become the keys of a map or positions in a list, or are crossed off one.
//!
//! The days of the year are given *names*, which are the places of one shuffle of them. Two names are different days, and
//! nothing more is known of either. A choice forks: it is one of the names in use, or the next one. That alone would make
//! far too many cases. So after each round of a loop the names are given out afresh, in a standard order, and cases that
//! differed only in their names then merge. `[a: 1, b: 2]` and `[a: 2, b: 1]` both become `[a: 1, b: 2]`.
//!
//! This loses the order of that map or list, so the solver gives up if that is read. It also loses what each choice picked,
//! so it cannot show a case that fails.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::SymbolicState;
use super::case::{Branch, Names};
use super::control::Control;
use super::replay::LogKey;
use super::sym::{LazyList, LazyOrder, Sym};
use crate::chance::choices::Weight;
use crate::solve::diagram::{CardPlace, Deck, Diagram, ShuffleId};
use crate::solve::effort::{Result, SolverStop};
use crate::source::Span;
use crate::value::{List, Same, Value};

impl SymbolicState {
    /// The shuffle whose places are the names of a deck's cards. A case has names for only one deck.
    pub(super) fn names_for(&mut self, deck: &Rc<Deck>) -> Option<ShuffleId> {
        let case = &mut self.case;
        let names = case.names.get_or_insert_with(|| {
            let shuffle = Rc::make_mut(&mut case.places).add_shuffle(deck.clone());
            Names { shuffle, groups: vec![deck.size], sorted: None }.into()
        });
        Some(names.shuffle).filter(|&shuffle| deck.is_plain && case.places.deck(shuffle) == deck)
    }

    pub(super) fn names_in_use(&self) -> usize {
        self.case.names.iter().flat_map(|names| names.groups.iter().rev().skip(1)).sum()
    }

    /// One card of a deck at random, as a name.
    pub fn choose_name(&mut self, at: Span, deck: &Rc<Deck>) -> Result<Sym> {
        self.names_for(deck).ok_or(SolverStop::TooLarge)?;
        self.fork(LogKey::Choice(at), |state| {
            let names = state.case.names.clone().ok_or(SolverStop::TooLarge)?;
            let branch = |(group, &size): (usize, &usize)| {
                state.effort.spend(1 + names.groups.len() / 8)?;
                let (name, names) = names.first_of(group, deck);
                Ok(state.with_names(name, &Weight { ways: size.into(), out_of: deck.size.into() }, names))
            };
            names.groups.iter().enumerate().filter(|(_, size)| **size > 0).map(branch).collect()
        })
    }

    pub(super) fn with_names(&self, name: Sym, weight: &Weight, names: Names) -> Branch {
        let mut branch = self.branch(name, weight, Vec::new());
        branch.case.names = Some(names.into());
        branch
    }

    /// Whether a list has just the cards of a deck, in any order.
    pub(super) fn is_whole_deck(&mut self, list: &Sym, deck: &Rc<Deck>) -> Result<bool> {
        let Some(Value::List(cards)) = list.value() else { return Ok(false) };
        Ok(cards.len() == deck.size && list.is_plain() && self.deck(cards)? == *deck)
    }

    pub(super) fn all_names(&mut self, deck: &Rc<Deck>) -> Result<Option<Vec<Sym>>> {
        let Some(shuffle) = self.names_for(deck) else { return Ok(None) };
        self.effort.spend(deck.size / 4)?;
        Ok(Some(self.case.places.current(shuffle).map(|name| Sym::of_table(&deck.card, name)).collect()))
    }

    /// All the names but this one, if the list has just the cards of its deck.
    pub fn other_names(&mut self, name: &Sym, list: &Sym) -> Result<Option<Sym>> {
        let Some((places, deck)) = self.plain_places([name]).filter(|_| self.choice_mode.only_compares()) else {
            return Ok(None);
        };
        if !self.is_whole_deck(list, &deck)? || !self.use_as_name(places[0]) {
            return Ok(None);
        }
        Ok(self.all_names(&deck)?.map(|names| Sym::list(names.into_iter().filter(|other| other != name).collect())))
    }

    /// Whether a choice is a name. If it is not, the solver will try names if it has to give up.
    fn use_as_name(&mut self, choice: CardPlace) -> bool {
        self.may_suit_names = true;
        self.choice_mode.has_names() && self.is_named(choice)
    }

    /// Does `counts[day]` or `counts[day] = n`, if the day is a name, and the list started with all its items alike, as
    /// `copies 365 0` does. The arguments are the position, any new item, and the list.
    pub fn at_name(&mut self, arguments: &[Sym]) -> Result<Option<Sym>> {
        let [position, new @ .., list] = arguments else { return Ok(None) };
        let Some((places, deck)) = self.plain_places([position]).filter(|_| self.choice_mode.only_compares()) else {
            return Ok(None);
        };
        let (length, mut inputs) = match list {
            Sym::Lazy(lazy) if lazy.order == LazyOrder::AtNames => (length_of(&lazy.items), lazy.inputs.to_vec()),
            Sym::Known(Same(Value::List(items))) if !items.is_empty() => {
                self.effort.spend(items.len() / 16)?;
                if !items.iter().all(|item| item.is_same(&items.at(0))) {
                    return Ok(None);
                }
                (items.len(), vec![Sym::known(items.at(0))])
            }
            _ => return Ok(None),
        };
        let is_position =
            |card: &Diagram| card.value().and_then(Value::as_count).is_some_and(|at| at > 0 && at <= length);
        self.effort.spend(deck.size / 32 + inputs.len() / 4)?;
        if !deck.card.children().iter().all(is_position) || !self.use_as_name(places[0]) {
            return Ok(None);
        }
        let index = (1..inputs.len()).find(|&index| inputs[index].part(0) == position);
        let [new] = new else { return Ok(Some(index.map_or(&inputs[0], |index| inputs[index].part(1)).clone())) };
        if let Some(index) = index {
            inputs.remove(index);
        }
        inputs.push(Sym::list(vec![position.clone(), new.clone()]));
        Ok(Some(at_names(length, inputs)))
    }

    /// Gives out afresh the names in the state of a loop. The first `fixed` were in use before the loop, so code outside it
    /// may hold them, and they stay as they are. Any other name that is not in the state is free for use again.
    pub(super) fn rename(&mut self, state: &Sym, fixed: usize) -> Result<Sym> {
        let Some(Names { shuffle, sorted, groups: old_groups }) = self.case.names.as_deref().cloned() else {
            return Ok(state.clone());
        };
        self.effort.spend(state.facts().size / 4)?;
        // The next new item of a sorted list must differ from all before it, so then no name is ever freed, and those that are
        // yet to come stay as they are.
        let size = self.case.places.deck(shuffle).size;
        let movable = fixed..sorted.as_ref().map_or(size, |(_, runs)| runs.begun);
        let mut renaming =
            Renaming { shuffle, movable, uses: HashMap::default(), new: HashMap::default(), groups: vec![1; fixed] };
        sorted.iter().map(|(latest, _)| latest).chain([state]).try_for_each(|value| renaming.count_uses(value))?;
        let sorted = sorted.map(|(latest, runs)| (renaming.renamed(&latest), runs));
        let renamed = renaming.renamed(state);
        let Renaming { mut groups, new, .. } = renaming;
        groups.push(size - fixed - new.len());
        let groups = if sorted.is_some() { old_groups } else { groups };
        self.case.names = Some(Names { shuffle, groups, sorted }.into());
        Ok(renamed)
    }
}

impl Names {
    /// The first name of a group, and the names once that one has been set apart from the rest of it.
    pub(super) fn first_of(&self, group: usize, deck: &Deck) -> (Sym, Names) {
        let (before, size, after) = (&self.groups[..group], self.groups[group], &self.groups[group + 1..]);
        let place = CardPlace { shuffle: self.shuffle, index: before.iter().sum::<usize>() as u32, generation: 0 };
        let groups = [before, &[1, size - 1], after].concat();
        (Sym::of_table(&deck.card, place), Names { groups, sorted: self.sorted.clone(), ..*self })
    }
}

/// A list in the order [`LazyOrder::AtNames`].
fn at_names(length: usize, inputs: Vec<Sym>) -> Sym {
    let set = inputs[1..].iter().map(|pair| pair.part(1));
    let items = Sym::list(set.chain(std::iter::repeat(&inputs[0])).take(length).cloned().collect());
    Sym::Lazy(LazyList { items, order: LazyOrder::AtNames, inputs: inputs.into(), guards: Vec::new() }.into())
}

fn length_of(items: &Sym) -> usize {
    if let Sym::List(items) = items { items.len() } else { items.value().and_then(Value::as_list).map_or(0, List::len) }
}

struct Renaming {
    shuffle: ShuffleId,
    /// The indexes of the names that may be changed.
    movable: Range<usize>,
    /// How often each of those appears, and the new index of each that has been given one.
    uses: HashMap<CardPlace, usize>,
    new: HashMap<CardPlace, u32>,
    groups: Vec<usize>,
}

impl Renaming {
    /// Gives up on any kind of value that [`Renaming::renamed`] would not look inside.
    fn count_uses(&mut self, value: &Sym) -> Result<()> {
        match (value, value.as_table()) {
            (Sym::Known(_), _) => {}
            (Sym::List(parts) | Sym::Map { values: parts, .. }, _) => {
                parts.iter().try_for_each(|part| self.count_uses(part))?
            }
            (Sym::Lazy(list), _) if list.order == LazyOrder::AtNames => {
                list.inputs.iter().try_for_each(|input| self.count_uses(input))?
            }
            (_, Some((name, _))) if name.shuffle == self.shuffle && name.generation == 0 => {
                if self.movable.contains(&(name.index as usize)) {
                    *self.uses.entry(name).or_default() += 1;
                }
            }
            (Sym::Lazy(list), _)
                if matches!(list.order, LazyOrder::MapAfter(..) | LazyOrder::After(..) | LazyOrder::Lost) =>
            {
                self.count_uses(&list.items)?
            }
            _ => return Err(SolverStop::TooLarge),
        }
        Ok(())
    }

    /// Numbers the names in the order that they appear.
    fn renamed(&mut self, value: &Sym) -> Sym {
        match (value, value.as_table()) {
            (Sym::List(items), _) => Sym::List(self.each_renamed(items.iter()).into()),
            (Sym::Map { keys, values }, _) => {
                Sym::Map { keys: keys.clone(), values: self.each_renamed(values.iter()).into() }
            }
            (Sym::Lazy(list), _) if list.order == LazyOrder::AtNames => {
                at_names(length_of(&list.items), [&list.inputs[..1], &self.entries_renamed(&list.inputs[1..])].concat())
            }
            (Sym::Lazy(list), _) => {
                let items = match &list.items {
                    Sym::List(items) => Sym::list(self.entries_renamed(items)),
                    other => self.renamed(other),
                };
                let order = if value.lazy_entries().is_some() { list.order } else { LazyOrder::Lost };
                Sym::Lazy(LazyList { items, order, inputs: Vec::new().into(), guards: Vec::new() }.into())
            }
            (_, Some((name, table))) if self.uses.contains_key(&name) => {
                let next = (self.movable.start + self.new.len()) as u32;
                let index = *self.new.entry(name).or_insert(next);
                self.groups.extend((index == next).then_some(1));
                Sym::of_table(table, CardPlace { index, ..name })
            }
            _ => value.clone(),
        }
    }

    fn each_renamed<'a>(&mut self, values: impl IntoIterator<Item = &'a Sym>) -> Vec<Sym> {
        values.into_iter().map(|value| self.renamed(value)).collect()
    }

    /// Renames items whose order does not matter. An entry is a pair of a key and a value, or a key alone. Those whose keys
    /// appear nowhere else go last, sorted by their values, and those with one value are a group.
    fn entries_renamed(&mut self, entries: &[Sym]) -> Vec<Sym> {
        let (mut shared, mut apart) = (Vec::new(), Vec::new());
        for entry in entries {
            let (key, value) = match entry {
                Sym::List(pair) if pair.len() == 2 && pair[1].is_plain() && pair[1].value().is_some() => {
                    (&pair[0], pair[1].value())
                }
                _ => (entry, None),
            };
            match key.as_table() {
                Some((name, table)) if self.uses.get(&name) == Some(&1) => apart.push(((value, table.id), entry)),
                _ => shared.push(entry),
            }
        }
        let mut renamed = self.each_renamed(shared);
        apart.sort_by_key(|&((value, _), _)| value);
        for group in apart.chunk_by(|a, b| a.0 == b.0) {
            renamed.extend(self.each_renamed(group.iter().map(|&(_, entry)| entry)));
            self.groups.splice(self.groups.len() - group.len().., [group.len()]);
        }
        renamed
    }
}
