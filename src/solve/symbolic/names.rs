//! The third method of `compared.rs`, for choices that become the keys of a map, or positions in a list.
//!
//! The days of the year are given *names*, which are the places of one shuffle of them. Two names are different days, and
//! nothing more is known of either. A choice forks: it is one of the names in use, or the next one. That alone would make
//! far too many cases. So after each round of a loop the names are given out afresh, in a standard order, and cases that
//! differed only in their names then merge. `[a: 1, b: 2]` and `[a: 2, b: 1]` both become `[a: 1, b: 2]`.
//!
//! This loses the order of that map or list, so the solver gives up if that is read. It also loses what each choice picked,
//! so it cannot show a case that fails.

use std::rc::Rc;

use foldhash::HashMap;

use super::case::Names;
use super::control::Control;
use super::replay::LogKey;
use super::sym::{LazyList, LazyOrder, Sym};
use super::{ChoiceMode, SymbolicState};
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
            Names { shuffle: Rc::make_mut(&mut case.places).add_shuffle(deck.clone()), runs: vec![deck.size] }.into()
        });
        Some(names.shuffle).filter(|&shuffle| deck.is_plain && case.places.deck(shuffle) == deck)
    }

    pub(super) fn names_in_use(&self) -> usize {
        self.case.names.iter().flat_map(|names| names.runs.iter().rev().skip(1)).sum()
    }

    /// One card of a deck at random, as a name.
    pub fn choose_name(&mut self, at: Span, deck: &Rc<Deck>) -> Result<Sym> {
        let shuffle = self.names_for(deck).ok_or(SolverStop::TooLarge)?;
        self.fork(LogKey::Choice(at), |state| {
            let runs = state.case.names.as_ref().map_or(&[][..], |names| &names.runs);
            let (mut branches, mut index) = (Vec::new(), 0);
            for (run, &length) in runs.iter().enumerate().filter(|(_, length)| **length > 0) {
                state.effort.spend(1 + runs.len() / 8)?;
                let name = Sym::of_table(&deck.card, CardPlace { shuffle, index, generation: 0 });
                let mut branch =
                    state.branch(name, &Weight { ways: length.into(), out_of: deck.size.into() }, Vec::new());
                let runs = [&runs[..run], &[1, length - 1], &runs[run + 1..]].concat();
                branch.case.names = Some(Names { shuffle, runs }.into());
                branches.push(branch);
                index += length as u32;
            }
            Ok(branches)
        })
    }

    /// Does `counts[day]` or `counts[day] = n`, if the day is a name, and the list started with all its items alike, as
    /// `copies 365 0` does. The arguments are the position, any new item, and the list.
    pub fn at_name(&mut self, arguments: &[Sym]) -> Result<Option<Sym>> {
        let [position, new @ .., list] = arguments else { return Ok(None) };
        let Some((_, deck)) = self.plain_places([position]).filter(|_| self.choice_mode.only_compares()) else {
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
        if !deck.card.children().iter().all(is_position) {
            return Ok(None);
        }
        self.has_unknown_key = true;
        if self.choice_mode != ChoiceMode::ByNames {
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
        let Some(shuffle) = self.case.names.as_ref().map(|names| names.shuffle) else { return Ok(state.clone()) };
        self.effort.spend(state.facts().size / 4)?;
        let mut renaming =
            Renaming { shuffle, fixed, uses: HashMap::default(), new: HashMap::default(), runs: vec![1; fixed] };
        renaming.count_uses(state)?;
        let renamed = renaming.renamed(state);
        let Renaming { mut runs, new, .. } = renaming;
        runs.push(self.case.places.deck(shuffle).size - fixed - new.len());
        self.case.names = Some(Names { shuffle, runs }.into());
        Ok(renamed)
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
    fixed: usize,
    /// How often each name that is not fixed appears, and the new index of each that has been given one.
    uses: HashMap<CardPlace, usize>,
    new: HashMap<CardPlace, u32>,
    runs: Vec<usize>,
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
                if name.index as usize >= self.fixed {
                    *self.uses.entry(name).or_default() += 1;
                }
            }
            _ => self.count_uses(value.lazy_entries().ok_or(SolverStop::TooLarge)?)?,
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
            (Sym::Lazy(map), _) if let Sym::List(entries) = &map.items => {
                let items = Sym::list(self.entries_renamed(entries));
                Sym::Lazy(LazyList { items, order: map.order, inputs: Vec::new().into(), guards: Vec::new() }.into())
            }
            (_, Some((name, table))) if self.uses.contains_key(&name) => {
                let next = (self.fixed + self.new.len()) as u32;
                let index = *self.new.entry(name).or_insert(next);
                self.runs.extend((index == next).then_some(1));
                Sym::of_table(table, CardPlace { index, ..name })
            }
            _ => value.clone(),
        }
    }

    fn each_renamed<'a>(&mut self, values: impl IntoIterator<Item = &'a Sym>) -> Vec<Sym> {
        values.into_iter().map(|value| self.renamed(value)).collect()
    }

    /// The entries whose keys appear nowhere else go last, sorted by their values. Those with one value are a run.
    fn entries_renamed(&mut self, entries: &[Sym]) -> Vec<Sym> {
        let (mut shared, mut apart) = (Vec::new(), Vec::new());
        for entry in entries {
            if let Sym::List(pair) = entry
                && let (Some((key, _)), Some(value)) = (pair[0].as_table(), pair[1].value())
                && self.uses.get(&key) == Some(&1)
                && pair[1].is_plain()
            {
                apart.push((value, entry));
            } else {
                shared.push(entry);
            }
        }
        let mut renamed = self.each_renamed(shared);
        apart.sort_by_key(|&(value, _)| value);
        for run in apart.chunk_by(|a, b| a.0.is_same(b.0)) {
            renamed.extend(self.each_renamed(run.iter().map(|&(_, entry)| entry)));
            self.runs.splice(self.runs.len() - run.len().., [run.len()]);
        }
        renamed
    }
}
