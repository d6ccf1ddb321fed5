//! Computing with [single](Sym::is_single) values, by applying ordinary functions at the leaves of their diagrams.
//!
//! A function of one card, such as `rank c + 1`, stays a table, and its place stays unread. Only when different places
//! are combined do they get levels.

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::SymbolicState;
use super::sym::{FALSE, Subject, Sym, TRUE, Unknown};
use crate::solve::diagram::{
    CardPlace, Diagram, KindSet, LeafFunction, LeafOp, Level, Places, ShuffleId, falling_factorial,
};
use crate::solve::effort::{Result, SolverStop};
use crate::value::{Kind, List, Same, Value};

impl SymbolicState {
    /// A single value as a diagram over levels. If it is a table, this reads its place.
    pub fn diagram(&mut self, single: &Sym) -> Result<Diagram> {
        match single {
            Sym::Unknown(Unknown { diagram, subject: Some(Subject::Place(place)) }) => {
                let level = self.level(*place)?;
                self.builder.at_level(diagram, level)
            }
            Sym::Unknown(Unknown { diagram, subject: Some(Subject::Stretch(stretch)) }) => {
                self.spelt_out(diagram, *stretch)
            }
            _ => self.own_diagram(single),
        }
    }

    /// A single value as a diagram, where a table stays a table.
    fn own_diagram(&mut self, single: &Sym) -> Result<Diagram> {
        match single {
            Sym::Known(Same(value)) => self.builder.leaf(value.clone()),
            Sym::Unknown(unknown) => Ok(unknown.diagram.clone()),
            _ => unreachable!("only a single value is a diagram"),
        }
    }

    /// The level of a place, which is given the next one if it has not been read before.
    fn level(&mut self, place: CardPlace) -> Result<Level> {
        self.effort.spend(1 + self.case.places.levels.len() / 64)?;
        if let Some(level) = self.case.places.level_of(place) {
            return Ok(level);
        } else if self.choice_mode.only_compares() {
            // If names have been put in place of a known list, the real list may still do.
            return Err(if self.is_probing && self.is_named(place) {
                SolverStop::OrderMatters
            } else {
                SolverStop::TooLarge
            });
        }
        self.check_current(place)?;
        self.check_no_stand_in(place)?;
        Rc::make_mut(&mut self.case.places).add_level(place)
    }

    /// Checks that a place is not stale, which it is if it has been shuffled again by renaming it. Nothing says how its
    /// old card is related to the new order, so the solver must start again, and leave that place out of renewals. That
    /// suits a trick that remembers a card or two and shuffles the rest. Each such place costs a new start, so at the
    /// third the solver stops renewing altogether.
    fn check_current(&mut self, place: CardPlace) -> Result<()> {
        const MOST_KEPT: usize = 2;
        if !self.case.places.is_stale(place) {
            return Ok(());
        } else if self.has_forgotten_an_order {
            return Err(SolverStop::StartAgain);
        }
        let kept = self.kept_places.take().filter(|kept| kept.len() < MOST_KEPT);
        self.kept_places = kept.map(|kept| [kept, vec![place]].concat());
        Err(SolverStop::StartAgain)
    }

    /// The diagrams of some operands. If all the unknown ones are tables of the same place, or of one short stretch of an
    /// interleaving, they stay tables, and this gives their subject too.
    fn operands(&mut self, singles: &[&Sym]) -> Result<(Vec<Diagram>, Option<Subject>)> {
        let unknowns: SmallVec<[_; 4]> = unknowns(singles).collect();
        let subject = match unknowns.first().and_then(|first| first.subject) {
            Some(first) if unknowns.iter().all(|other| other.subject == Some(first)) => Some(first),
            _ => self.common_stretch(&unknowns)?.map(Subject::Stretch),
        };
        let diagram = |single: &&Sym| match (single, subject) {
            (_, None) => self.diagram(single),
            (
                Sym::Unknown(Unknown { diagram, subject: Some(Subject::Stretch(own)) }),
                Some(Subject::Stretch(common)),
            ) if *own != common => self.widened(diagram, *own, common),
            _ => self.own_diagram(single),
        };
        Ok((singles.iter().map(diagram).collect::<Result<_>>()?, subject))
    }

    /// Applies an ordinary function to some single values. Where it gives `None`, the program fails, if any deal gets
    /// there.
    pub fn leaf_by_leaf(
        &mut self,
        op: LeafOp,
        singles: &[&Sym],
        mut function: impl FnMut(&[&Value]) -> Option<Value>,
    ) -> Result<Sym> {
        match singles.iter().map(|single| single.value()).collect::<Option<SmallVec<[_; 4]>>>() {
            Some(values) => function(&values).map_or_else(|| self.fail(), |value| Ok(Sym::known(value))),
            None => self.apply(op, singles, &mut |values| Ok(function(values))),
        }
    }

    /// As [`SymbolicState::leaf_by_leaf`], for a costly function: it may stop the solver, and it is memoised even if
    /// all its operands are known.
    pub fn apply(&mut self, op: LeafOp, singles: &[&Sym], function: &mut LeafFunction<'_>) -> Result<Sym> {
        if let Some(result) = self.compare_unread(op, singles, function)? {
            return Ok(result);
        } else if let Some(value) = self.same_for_any_two_cards(op, singles, function)? {
            return Ok(Sym::known(value));
        }
        let (diagrams, subject) = self.operands(singles)?;
        let mut result = self.builder.apply(op, &diagrams.iter().collect::<Vec<_>>(), function)?;
        if result.is_undefined() {
            return self.fail();
        } else if result.kinds.has(KindSet::UNDEFINED) {
            let undefined = self.builder.undefined();
            let fails = self.builder.is(&result, &undefined)?;
            self.fail_where(&Sym::of_diagram(fails, subject))?;
            result = self.builder.fill_undefined(&result)?;
        }
        Ok(Sym::of_diagram(result, subject))
    }

    /// The value of a function of two places of one shuffle, if it is the same whichever two cards lie there.
    ///
    /// In a pack with no duplicates, "is this the chosen card?" is false of every other place. Seeing that here leaves
    /// both places unread, which is why a trick that finds a card is proved at once.
    fn same_for_any_two_cards(
        &mut self,
        op: LeafOp,
        singles: &[&Sym],
        function: &mut LeafFunction<'_>,
    ) -> Result<Option<Value>> {
        let places: Vec<_> = unknowns(singles).map(|unknown| unknown.subject).collect();
        let [Some(Subject::Place(first)), Some(Subject::Place(second))] = places[..] else { return Ok(None) };
        if first.shuffle != second.shuffle || first == second {
            return Ok(None);
        }
        // The function is tried on a shuffle of its own with just two levels, 0 and 1.
        let mut diagrams = Vec::new();
        for single in singles {
            diagrams.push(match single.as_table() {
                Some((place, table)) => self.builder.at_level(table, Level((place == second).into()))?,
                None => self.own_diagram(single)?,
            });
        }
        let result = self.builder.apply(op, &diagrams.iter().collect::<Vec<_>>(), function)?;
        if result.value().is_some() || !result.kinds.is_only(Kind::Truth) {
            return Ok(result.value().cloned());
        }
        let deck = self.case.places.deck(first.shuffle).clone();
        let key = (result.id, deck.id);
        if !self.pairs.contains_key(&key) {
            let levels = [0, 1].map(|index| CardPlace { shuffle: ShuffleId(0), index, generation: 0 }).into();
            let answers =
                self.counter.weigh(&result, &Places { shuffles: vec![deck], levels, renewals: Vec::new() })?;
            self.pairs.insert(key, if let [(only, _)] = &answers[..] { Some(only.clone()) } else { None });
        }
        self.check_current(first)?;
        self.check_current(second)?;
        Ok(self.pairs[&key].clone())
    }

    /// The single value that is `then` where a truth holds, and `otherwise` where it does not.
    pub fn if_then_else(&mut self, truth: &Sym, then: &Sym, otherwise: &Sym) -> Result<Sym> {
        if let Some(truth) = truth.value() {
            return Ok(if *truth == Value::True { then } else { otherwise }.clone());
        } else if then == otherwise {
            return Ok(then.clone());
        }
        let (diagrams, subject) = self.operands(&[truth, then, otherwise])?;
        Ok(Sym::of_diagram(self.builder.if_then_else(&diagrams[0], &diagrams[1], &diagrams[2])?, subject))
    }

    pub fn and(&mut self, a: &Sym, b: &Sym) -> Result<Sym> {
        self.if_then_else(a, b, &FALSE)
    }

    pub fn or(&mut self, a: &Sym, b: &Sym) -> Result<Sym> {
        self.if_then_else(a, &TRUE, b)
    }

    pub fn not(&mut self, truth: &Sym) -> Result<Sym> {
        self.if_then_else(truth, &FALSE, &TRUE)
    }

    pub fn any_true(&mut self, truths: &[Sym]) -> Result<Sym> {
        truths.iter().try_fold(FALSE, |any, truth| self.or(&any, truth))
    }

    pub fn count_true<'s>(&mut self, truths: impl Iterator<Item = &'s Sym>) -> Result<Sym> {
        self.fold_in_any_order(LeafOp::Count, Sym::known(0i64), &Vec::from_iter(truths), count_if_true)
    }

    /// A count, with one more where a truth holds.
    pub(super) fn count_one_more(&mut self, count: &Sym, truth: &Sym) -> Result<Sym> {
        self.leaf_by_leaf(LeafOp::Count, &[count, truth], count_if_true)
    }

    /// The `count` least of some single values, or the greatest if `end` is `Greater`, as a sorted list. They may hold
    /// no map.
    pub fn sorted_end(&mut self, items: &[Sym], end: Ordering, count: usize) -> Result<Sym> {
        // To sort a whole hand is to try each value with each hand of one card fewer, at three steps a try. For five cards of
        // a pack that is too much, and there is no need to wait and see.
        let alike = if count == items.len() { self.exchangeable(items) } else { Vec::new() };
        if let Some((_, table)) = alike.first().and_then(|&index| items[index].as_table()) {
            let (values, others) = (table.children().len(), alike.len() - 1);
            let hands = falling_factorial(values + others - 1, others) / falling_factorial(others, others);
            self.effort.has_steps_for((hands * (3 * values)).try_into().unwrap_or(usize::MAX))?;
        }
        let start = Sym::known(List::range(0, 0));
        self.fold_in_any_order(LeafOp::SortedEnd(end, count), start, &Vec::from_iter(items), |leaves| {
            let mut kept = leaves[0].parts();
            kept.insert(kept.partition_point(|earlier| earlier < leaves[1]), leaves[1].clone());
            if kept.len() > count {
                kept.remove(if end == Ordering::Less { count } else { 0 });
            }
            Some(kept.into())
        })
    }

    /// Folds a function over some single values, from a known start. The result must not depend on their order, so that
    /// tables of different places can be taken in the order of their levels, by the builder's quicker fold.
    pub fn fold_in_any_order(
        &mut self,
        op: LeafOp,
        start: Sym,
        items: &[&Sym],
        function: impl Fn(&[&Value]) -> Option<Value>,
    ) -> Result<Sym> {
        let places: HashSet<_> = items.iter().filter_map(|item| Some(item.as_table()?.0)).collect();
        if places.len() > 2 && places.len() == unknowns(items).count() {
            let values = [&start].into_iter().chain(items.iter().copied()).cloned().collect();
            if let Some(total) = self.total_of_independent(op, values, &function)? {
                return Ok(total);
            }
            let mut tests = items.iter().map(|item| self.diagram(item)).collect::<Result<Vec<_>>>()?;
            tests.sort_by_key(Diagram::level);
            let first = self.own_diagram(&start)?;
            let folded = self.builder.fold(op, &first, &tests, &mut |values| Ok(function(values)))?;
            // If the function can fail, the slow way below finds out whether any deal makes it.
            if !folded.kinds.has(KindSet::UNDEFINED) {
                return Ok(Sym::of_diagram(folded, None));
            }
        }
        items.iter().try_fold(start, |so_far, item| self.leaf_by_leaf(op, &[&so_far, item], &function))
    }

    /// Fails in the deals where a value is not of this kind. What comes back has no leaf of another kind.
    pub fn of_kind(&mut self, kind: Kind, value: Sym) -> Result<Sym> {
        match value {
            _ if value.is(kind) => Ok(value),
            Sym::Unknown(_) => self.leaf_by_leaf(LeafOp::OfKind(kind), &[&value], |values| {
                (values[0].kind() == kind).then(|| values[0].clone())
            }),
            _ => self.fail(),
        }
    }

    /// Splits on a truth, and says whether it holds in the running case.
    pub fn split_on_truth(&mut self, truth: &Sym) -> Result<bool> {
        Ok(self.split(truth)? == Value::True)
    }

    /// Splits on an argument that must be a count, and gives its value in the running case.
    pub fn count_of(&mut self, count: &Sym) -> Result<usize> {
        let count = self.of_kind(Kind::Number, count.clone())?;
        self.split(&count)?.as_count().map_or_else(|| self.fail(), Ok)
    }

    /// Gives up at once if going through every combination of these values would take more steps than are left, as it
    /// would for a whole shuffled pack.
    pub fn check_combinations(&self, values: &[Sym]) -> Result<()> {
        let tables: HashMap<_, _> = values.iter().filter_map(Sym::as_table).collect();
        let combinations =
            tables.values().fold(1, |product: u64, table| product.saturating_mul(table.children().len() as u64));
        if combinations > self.effort.steps_left() { Err(SolverStop::TooLarge) } else { Ok(()) }
    }
}

fn count_if_true(leaves: &[&Value]) -> Option<Value> {
    Some((leaves[0].as_count()? + usize::from(*leaves[1] == Value::True)).into())
}

fn unknowns<'a>(singles: &'a [&Sym]) -> impl Iterator<Item = &'a Unknown> {
    singles.iter().filter_map(|single| if let Sym::Unknown(unknown) = single { Some(unknown) } else { None })
}
