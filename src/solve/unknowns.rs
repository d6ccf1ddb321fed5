//! Working on unknowns leaf by leaf, and turning any value into one diagram or into a known value.

use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::diagrams::{LeafFunction, Work};
use super::effort::{Step, Stop};
use super::places::{Place, Places};
use super::solver::{Evaluator, Solver};
use super::sym::{FALSE, Known, Sym, TRUE, Unknown};
use super::term::{Holds, Level, Term};
use crate::value::{Kind, List, Map, Value};

impl Solver<'_> {
    /// A [single](Sym::is_single) value as a diagram over the case's levels.
    pub fn diagram(&mut self, single: &Sym) -> Step<Term> {
        match single.as_table() {
            Some((place, table)) => {
                let level = self.level(place)?;
                self.diagrams.at_level(table, level)
            }
            None => self.own_term(single),
        }
    }

    fn own_term(&mut self, single: &Sym) -> Step<Term> {
        match single {
            Sym::Known(Known(value)) => self.diagrams.leaf(value.clone()),
            Sym::Unknown(unknown) => Ok(unknown.term.clone()),
            _ => unreachable!("only a single value is a diagram"),
        }
    }

    pub fn level(&mut self, place: Place) -> Step<Level> {
        self.effort.spend(1 + self.case.places.levels.len() / 64)?;
        if let Some(level) = self.case.places.level_of(place) {
            return Ok(level);
        }
        self.check_current(place)?;
        Rc::make_mut(&mut self.case.places).add_level(place)
    }

    /// A stale place cannot be read, so the solver must start again, and leave that one out when it renews places.
    fn check_current(&mut self, place: Place) -> Step<()> {
        const MOST_KEPT: usize = 2;
        if !self.case.places.is_stale(place) {
            return Ok(());
        }
        let kept = self.kept_places.take().filter(|kept| kept.len() < MOST_KEPT);
        self.kept_places = kept.map(|kept| [kept, vec![place]].concat());
        Err(Stop::StalePlace)
    }

    /// The operands' diagrams. If they are all tables of one place they stay tables, and this gives that place too.
    fn operands(&mut self, singles: &[&Sym]) -> Step<(Vec<Term>, Option<Place>)> {
        let mut places = unknowns(singles).map(|unknown| unknown.place);
        let place = places.next().flatten().filter(|&first| places.all(|other| other == Some(first)));
        let term = |single: &&Sym| if place.is_some() { self.own_term(single) } else { self.diagram(single) };
        Ok((singles.iter().map(term).collect::<Step<_>>()?, place))
    }

    /// What a function gives for some single values. Where it gives `None`, that is an error.
    pub fn leaf_by_leaf(
        &mut self,
        work: Work,
        singles: &[&Sym],
        mut function: impl FnMut(&[&Value]) -> Option<Value>,
    ) -> Step<Sym> {
        match singles.iter().map(|single| single.value()).collect::<Option<SmallVec<[_; 4]>>>() {
            Some(values) => function(&values).map_or_else(|| self.fail(), |value| Ok(Sym::known(value))),
            None => self.apply(singles, &mut |solver, terms| {
                solver.diagrams.apply(work, terms, &mut |values| Ok(function(values)))
            }),
        }
    }

    /// As [`Solver::leaf_by_leaf`], for a function that needs the ordinary evaluator.
    pub fn leaf_by_leaf_with(
        &mut self,
        work: Work,
        singles: &[&Sym],
        function: impl Fn(&mut dyn Evaluator, &[&Value]) -> Step<Option<Value>>,
    ) -> Step<Sym> {
        self.apply(singles, &mut |Solver { diagrams, evaluator, .. }, terms| {
            let at_leaves: &mut LeafFunction<'_> = &mut |values| function(*evaluator, values);
            diagrams.apply(work, terms, at_leaves)
        })
    }

    fn apply(&mut self, singles: &[&Sym], combine: &mut dyn FnMut(&mut Self, &[&Term]) -> Step<Term>) -> Step<Sym> {
        if let Some(value) = self.same_for_any_two_cards(singles, combine)? {
            return Ok(Sym::known(value));
        }
        let (terms, place) = self.operands(singles)?;
        let mut result = combine(self, &terms.iter().collect::<Vec<_>>())?;
        if result.is_blank() {
            return self.fail();
        } else if result.holds.has(Holds::BLANK) {
            let blank = self.diagrams.blank();
            let fails = self.diagrams.is(&result, &blank)?;
            self.fail_where(&Sym::of_term(fails, place))?;
            result = self.diagrams.fill_blanks(&result)?;
        }
        Ok(Sym::of_term(result, place))
    }

    /// The answer to a question about two places of one shuffle, if any two cards give the same one. This is what makes
    /// "is this the chosen card?" plainly false of every other card.
    fn same_for_any_two_cards(
        &mut self,
        singles: &[&Sym],
        combine: &mut dyn FnMut(&mut Self, &[&Term]) -> Step<Term>,
    ) -> Step<Option<Value>> {
        let places: Vec<_> = unknowns(singles).map(|unknown| unknown.place).collect();
        let [Some(first), Some(second)] = places[..] else { return Ok(None) };
        if first.shuffle != second.shuffle || first == second {
            return Ok(None);
        }
        let mut terms = Vec::new();
        for single in singles {
            terms.push(match single.as_table() {
                Some((place, table)) => self.diagrams.at_level(table, Level::from(place == second))?,
                None => self.own_term(single)?,
            });
        }
        let result = combine(self, &terms.iter().collect::<Vec<_>>())?;
        if result.value().is_some() || !result.holds.is_only(Kind::Truth) {
            return Ok(result.value().cloned());
        }
        let deck = self.case.places.deck(first.shuffle).clone();
        let key = [result.id, deck.id];
        if !self.pairs.contains_key(&key) {
            let levels = [0, 1].map(|index| Place { shuffle: 0, index, generation: 0 }).into();
            let answers =
                self.weigher.weigh(&result, &Places { shuffles: vec![deck], levels, renewals: Vec::new() })?;
            self.pairs.insert(key, if let [(only, _)] = &answers[..] { Some(only.clone()) } else { None });
        }
        self.check_current(first)?;
        self.check_current(second)?;
        Ok(self.pairs[&key].clone())
    }

    /// One single value where a truth holds, and another where it does not.
    pub fn either(&mut self, truth: &Sym, then: &Sym, otherwise: &Sym) -> Step<Sym> {
        if let Some(truth) = truth.value() {
            return Ok(if *truth == Value::True { then } else { otherwise }.clone());
        } else if then == otherwise {
            return Ok(then.clone());
        }
        let (terms, place) = self.operands(&[truth, then, otherwise])?;
        Ok(Sym::of_term(self.diagrams.select(&terms[0], &terms[1], &terms[2])?, place))
    }

    pub fn and(&mut self, a: &Sym, b: &Sym) -> Step<Sym> {
        self.either(a, b, &FALSE)
    }

    pub fn or(&mut self, a: &Sym, b: &Sym) -> Step<Sym> {
        self.either(a, &TRUE, b)
    }

    pub fn not(&mut self, truth: &Sym) -> Step<Sym> {
        self.either(truth, &FALSE, &TRUE)
    }

    /// A value that must be of one kind. An unknown comes back with no leaf of any other.
    pub fn of_kind(&mut self, kind: Kind, value: Sym) -> Step<Sym> {
        match value {
            _ if value.is(kind) => Ok(value),
            Sym::Unknown(_) => self.leaf_by_leaf(Work("of kind", kind as usize), &[&value], |values| {
                (values[0].kind() == kind).then(|| values[0].clone())
            }),
            _ => self.fail(),
        }
    }

    pub fn decide(&mut self, truth: &Sym) -> Step<bool> {
        Ok(self.split(truth)? == Value::True)
    }

    /// A value that holds no function, as a single one: a diagram with whole lists and maps at its leaves.
    pub fn collapse(&mut self, value: &Sym) -> Step<Sym> {
        match value {
            Sym::Known(_) | Sym::Unknown(_) | Sym::Closure { .. } => Ok(value.clone()),
            Sym::Map { keys: Known(keys), values } => {
                let values = self.collapse(&Sym::List(values.clone()))?;
                self.leaf_by_leaf(Work("map", 0), &[&Sym::known(keys.clone()), &values], |lists| {
                    Some(lists[0].as_list()?.iter().zip(lists[1].as_list()?.iter()).collect::<Map>().into())
                })
            }
            Sym::Pending(_) => {
                let settled = self.settle(value)?;
                self.collapse(&settled)
            }
            Sym::List(parts) | Sym::Filtered { items: parts, .. } => {
                if let Sym::List(_) = value {
                    self.check_combinations(parts)?;
                }
                self.gather(Work("append", 0), value, |items, item| items.push(item))
            }
        }
    }

    /// Builds one diagram of lists, by adding each item that is present to the list at each leaf.
    pub fn gather(&mut self, work: Work, list: &Sym, add: impl Fn(&mut Vec<Value>, Value)) -> Step<Sym> {
        let mut gathered = Sym::known(List::range(0, 0));
        for item in self.items(list)? {
            let Some(value) = self.under(&item.present, |solver| solver.collapse(&item.value))? else { continue };
            gathered = self.leaf_by_leaf(work, &[&gathered, &item.present, &value], |leaves| {
                let mut items: Vec<_> = leaves[0].as_list()?.iter().collect();
                if *leaves[1] == Value::True {
                    add(&mut items, leaves[2].clone());
                }
                Some(items.into())
            })?;
        }
        Ok(gathered)
    }

    /// Gives up at once if telling these values apart takes more steps than are left, as for a whole shuffled pack.
    fn check_combinations(&self, values: &[Sym]) -> Step<()> {
        let tables: HashMap<_, _> = values.iter().filter_map(Sym::as_table).collect();
        let combinations =
            tables.values().fold(1, |product: u64, table| product.saturating_mul(table.children().len() as u64));
        if combinations > self.effort.steps_left() { Err(Stop::TooLarge) } else { Ok(()) }
    }

    /// Splits on every unknown in a value, through closures too.
    pub fn force(&mut self, value: &Sym) -> Step<Value> {
        let forced = match value {
            Sym::Known(_) | Sym::Unknown(_) => return self.split(value),
            Sym::Map { keys: Known(keys), values } => {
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
        self.split(&forced)
    }

    pub fn force_each(&mut self, values: &[Sym]) -> Step<Vec<Sym>> {
        self.check_combinations(values)?;
        values.iter().map(|value| self.force(value).map(Sym::known)).collect()
    }
}

fn unknowns<'a>(singles: &'a [&Sym]) -> impl Iterator<Item = &'a Unknown> {
    singles.iter().filter_map(|single| if let Sym::Unknown(unknown) = single { Some(unknown) } else { None })
}
