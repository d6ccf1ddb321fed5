//! Working on single values leaf by leaf.

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::cases::Cases;
use super::sym::{FALSE, Sym, TRUE, Unknown};
use crate::solve::diagram::{Holds, LeafFunction, Level, Place, Places, Term, Work};
use crate::solve::effort::{Result, Stop};
use crate::value::{Kind, List, Same, Value};

impl Cases {
    /// A [single](Sym::is_single) value as a diagram over the case's levels.
    pub fn diagram(&mut self, single: &Sym) -> Result<Term> {
        match single.as_table() {
            Some((place, table)) => {
                let level = self.level(place)?;
                self.diagrams.at_level(table, level)
            }
            None => self.own_term(single),
        }
    }

    fn own_term(&mut self, single: &Sym) -> Result<Term> {
        match single {
            Sym::Known(Same(value)) => self.diagrams.leaf(value.clone()),
            Sym::Unknown(unknown) => Ok(unknown.term.clone()),
            _ => unreachable!("only a single value is a diagram"),
        }
    }

    pub fn level(&mut self, place: Place) -> Result<Level> {
        self.effort.spend(1 + self.case.places.levels.len() / 64)?;
        if let Some(level) = self.case.places.level_of(place) {
            return Ok(level);
        }
        self.check_current(place)?;
        self.check_no_whole_hand(place)?;
        Rc::make_mut(&mut self.case.places).add_level(place)
    }

    /// A stale place cannot be read, so the solver must start again, and leave that one out when it renews places.
    fn check_current(&mut self, place: Place) -> Result<()> {
        const MOST_KEPT: usize = 2;
        if !self.case.places.is_stale(place) {
            return Ok(());
        }
        let kept = self.kept_places.take().filter(|kept| kept.len() < MOST_KEPT);
        self.kept_places = kept.map(|kept| [kept, vec![place]].concat());
        Err(Stop::StartAgain)
    }

    /// The operands' diagrams. If they are all tables of one place they stay tables, and this gives that place too.
    fn operands(&mut self, singles: &[&Sym]) -> Result<(Vec<Term>, Option<Place>)> {
        let mut places = unknowns(singles).map(|unknown| unknown.place);
        let place = places.next().flatten().filter(|&first| places.all(|other| other == Some(first)));
        let term = |single: &&Sym| if place.is_some() { self.own_term(single) } else { self.diagram(single) };
        Ok((singles.iter().map(term).collect::<Result<_>>()?, place))
    }

    /// What a function gives for some single values. Where it gives `None`, that is an error.
    pub fn leaf_by_leaf(
        &mut self,
        work: Work,
        singles: &[&Sym],
        mut function: impl FnMut(&[&Value]) -> Option<Value>,
    ) -> Result<Sym> {
        match singles.iter().map(|single| single.value()).collect::<Option<SmallVec<[_; 4]>>>() {
            Some(values) => function(&values).map_or_else(|| self.fail(), |value| Ok(Sym::known(value))),
            None => self.apply(work, singles, &mut |values| Ok(function(values))),
        }
    }

    /// As [`Cases::leaf_by_leaf`], for a function that may stop the solver, and whose results are worth remembering.
    pub fn apply(&mut self, work: Work, singles: &[&Sym], function: &mut LeafFunction<'_>) -> Result<Sym> {
        if let Some(value) = self.same_for_any_two_cards(work, singles, function)? {
            return Ok(Sym::known(value));
        }
        let (terms, place) = self.operands(singles)?;
        let mut result = self.diagrams.apply(work, &terms.iter().collect::<Vec<_>>(), function)?;
        if result.is_undefined() {
            return self.fail();
        } else if result.holds.has(Holds::UNDEFINED) {
            let undefined = self.diagrams.undefined();
            let fails = self.diagrams.is(&result, &undefined)?;
            self.fail_where(&Sym::of_term(fails, place))?;
            result = self.diagrams.fill_undefined(&result)?;
        }
        Ok(Sym::of_term(result, place))
    }

    /// The answer to a question about two places of one shuffle, if any two cards give the same one. This is what makes
    /// "is this the chosen card?" plainly false of every other card.
    fn same_for_any_two_cards(
        &mut self,
        work: Work,
        singles: &[&Sym],
        function: &mut LeafFunction<'_>,
    ) -> Result<Option<Value>> {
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
        let result = self.diagrams.apply(work, &terms.iter().collect::<Vec<_>>(), function)?;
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
    pub fn either(&mut self, truth: &Sym, then: &Sym, otherwise: &Sym) -> Result<Sym> {
        if let Some(truth) = truth.value() {
            return Ok(if *truth == Value::True { then } else { otherwise }.clone());
        } else if then == otherwise {
            return Ok(then.clone());
        }
        let (terms, place) = self.operands(&[truth, then, otherwise])?;
        Ok(Sym::of_term(self.diagrams.select(&terms[0], &terms[1], &terms[2])?, place))
    }

    pub fn and(&mut self, a: &Sym, b: &Sym) -> Result<Sym> {
        self.either(a, b, &FALSE)
    }

    pub fn or(&mut self, a: &Sym, b: &Sym) -> Result<Sym> {
        self.either(a, &TRUE, b)
    }

    pub fn not(&mut self, truth: &Sym) -> Result<Sym> {
        self.either(truth, &FALSE, &TRUE)
    }

    pub fn any_true(&mut self, truths: &[Sym]) -> Result<Sym> {
        truths.iter().try_fold(FALSE, |any, truth| self.or(&any, truth))
    }

    pub fn count_true<'s>(&mut self, truths: impl Iterator<Item = &'s Sym>) -> Result<Sym> {
        self.fold_in_any_order(Work::Count, Sym::known(0i64), &Vec::from_iter(truths), |leaves| {
            Some((leaves[0].as_count()? + usize::from(*leaves[1] == Value::True)).into())
        })
    }

    /// So many of the least or the greatest of some single values, sorted. They may hold no map.
    pub fn sorted_end(&mut self, items: &[Sym], end: Ordering, count: usize) -> Result<Sym> {
        let start = Sym::known(List::range(0, 0));
        self.fold_in_any_order(Work::SortedEnd(end, count), start, &Vec::from_iter(items), |leaves| {
            let mut kept = leaves[0].parts();
            kept.insert(kept.partition_point(|earlier| earlier < leaves[1]), leaves[1].clone());
            if kept.len() > count {
                kept.remove(if end == Ordering::Less { count } else { 0 });
            }
            Some(kept.into())
        })
    }

    /// Applies a function to a known start and to each of some single values, where their order makes no difference.
    pub fn fold_in_any_order(
        &mut self,
        work: Work,
        start: Sym,
        items: &[&Sym],
        function: impl Fn(&[&Value]) -> Option<Value>,
    ) -> Result<Sym> {
        let places: Option<HashSet<_>> = unknowns(items).map(|unknown| unknown.place).collect();
        if places.is_some_and(|places| places.len() > 2 && places.len() == unknowns(items).count()) {
            let mut tests = items.iter().map(|item| self.diagram(item)).collect::<Result<Vec<_>>>()?;
            tests.sort_by_key(Term::level);
            let first = self.own_term(&start)?;
            let folded = self.diagrams.fold(work, &first, &tests, &mut |values| Ok(function(values)))?;
            if !folded.holds.has(Holds::UNDEFINED) {
                return Ok(Sym::of_term(folded, None));
            }
        }
        items.iter().try_fold(start, |so_far, item| self.leaf_by_leaf(work, &[&so_far, item], &function))
    }

    /// A value that must be of one kind. An unknown comes back with no leaf of any other.
    pub fn of_kind(&mut self, kind: Kind, value: Sym) -> Result<Sym> {
        match value {
            _ if value.is(kind) => Ok(value),
            Sym::Unknown(_) => self.leaf_by_leaf(Work::OfKind(kind), &[&value], |values| {
                (values[0].kind() == kind).then(|| values[0].clone())
            }),
            _ => self.fail(),
        }
    }

    pub fn decide(&mut self, truth: &Sym) -> Result<bool> {
        Ok(self.split(truth)? == Value::True)
    }

    /// An argument that must be a count, made known.
    pub fn count_of(&mut self, count: &Sym) -> Result<usize> {
        let count = self.of_kind(Kind::Number, count.clone())?;
        self.split(&count)?.as_count().map_or_else(|| self.fail(), Ok)
    }

    /// Gives up at once if telling these values apart takes more steps than are left, as for a whole shuffled pack.
    pub fn check_combinations(&self, values: &[Sym]) -> Result<()> {
        let tables: HashMap<_, _> = values.iter().filter_map(Sym::as_table).collect();
        let combinations =
            tables.values().fold(1, |product: u64, table| product.saturating_mul(table.children().len() as u64));
        if combinations > self.effort.steps_left() { Err(Stop::TooLarge) } else { Ok(()) }
    }
}

fn unknowns<'a>(singles: &'a [&Sym]) -> impl Iterator<Item = &'a Unknown> {
    singles.iter().filter_map(|single| if let Sym::Unknown(unknown) = single { Some(unknown) } else { None })
}
