//! Choices that are only compared with one another, as birthdays are: it matters which are equal, and not what they are.
//!
//! This is *symmetry reduction*. It has three methods, and each is a [`ChoiceMode`] in which the solver reads no card at all,
//! and gives up as soon as it would have to.
//!
//! - *Labels.* The first birthday is labelled 0. Each later one has one of the `k` labels in use, with the chance 1/365
//!   for each, or else the new label `k`. So a diagram need remember only `k`, and not which days have come up.
//! - *Counts.* A list whose order does not matter is described by how often its values come, such as two pairs and 19
//!   singles. Each such *partition* is a case, and its values are different places of one shuffle of the days. This
//!   serves `tally` and `count`, for which a diagram would have to remember a count for each label.
//! - *Names*, for the keys of a map, are in `names.rs`.

use std::rc::Rc;

use dashu_int::UBig;
use foldhash::{HashMap, HashSet};

use super::case::{Shortcut, StandIn};
use super::control::Control;
use super::replay::LogKey;
use super::sym::{GuardedItem, Sym, TRUE};
use super::{ChoiceMode, SymbolicState};
use crate::chance::choices::Weight;
use crate::solve::diagram::{CardPlace, Deck, Face, LeafFunction, LeafOp, falling_factorial};
use crate::solve::effort::{Result, SolverStop};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::Value;
use crate::value::number::binomial;

impl SymbolicState {
    /// The places of some values and their deck, if each is just the card at a place, and all are from one plain deck.
    pub(super) fn plain_places<'s>(
        &self,
        values: impl IntoIterator<Item = &'s Sym>,
    ) -> Option<(Vec<CardPlace>, Rc<Deck>)> {
        let mut values = values.into_iter().peekable();
        let deck = self.case.places.deck(values.peek()?.as_table()?.0.shuffle);
        let is_card = |&(place, table): &(CardPlace, _)| {
            deck.is_plain
                && table == &deck.card
                && self.case.places.deck(place.shuffle) == deck
                && place.generation == 0
        };
        let places = values.map(|value| Some(value.as_table().filter(is_card)?.0)).collect::<Option<_>>()?;
        self.case.places.renewals.is_empty().then(|| (places, deck.clone()))
    }

    /// Whether any two of these values are different unless they are the same symbolic value.
    pub fn are_told_apart<'s>(&self, values: impl IntoIterator<Item = &'s Sym>) -> bool {
        let places = self.plain_places(values).filter(|_| self.choice_mode.only_compares());
        places.is_some_and(|(places, _)| places.iter().all(|place| place.shuffle == places[0].shuffle))
    }

    /// Applies a function that asks only whether two choices are equal, without reading either.
    pub(super) fn compare_unread(
        &mut self,
        op: LeafOp,
        singles: &[&Sym],
        function: &mut LeafFunction<'_>,
    ) -> Result<Option<Sym>> {
        let is_equality = matches!(op, LeafOp::Compare(Comparison::Equal | Comparison::NotEqual) | LeafOp::Equal);
        if !self.choice_mode.only_compares() || !(is_equality || matches!(op, LeafOp::Matches | LeafOp::Fits(_))) {
            return Ok(None);
        }
        let Some((places, deck)) = self.plain_places(singles.iter().copied()) else { return Ok(None) };
        self.effort.spend(1)?;
        let cards: Vec<_> = deck.card.children().iter().take(2).filter_map(|card| card.value()).collect();
        let (Some(same), Some(different)) = (function(&[cards[0], cards[0]])?, function(&cards)?) else {
            return Ok(None);
        };
        let is_same = if places[0].shuffle == places[1].shuffle || same == different {
            Sym::known(places[0] == places[1])
        } else if self.choice_mode == ChoiceMode::ByLabels {
            let [first, second] = [self.label_value(places[0])?, self.label_value(places[1])?];
            self.leaf_by_leaf(LeafOp::Equal, &[&first, &second], |labels| Some((labels[0] == labels[1]).into()))?
        } else {
            return Ok(None);
        };
        self.if_then_else(&is_same, &Sym::known(same), &Sym::known(different)).map(Some)
    }

    /// The truth that a choice equals one of some others, if those are all that were labelled before it. That is just
    /// whether its label is an old one, which is far cheaper than to compare it with each.
    ///
    /// A function that works its way down a list compares each item with those after it, so the first to be labelled is soon
    /// compared with the rest. The solver then starts again, and labels backwards.
    pub fn is_among(&mut self, choice: &Sym, others: &[GuardedItem]) -> Result<Option<Sym>> {
        if self.choice_mode != ChoiceMode::ByLabels {
            return Ok(None);
        }
        let values = others.iter().map(|other| &other.value).chain([choice]);
        let Some((places, _)) = self.plain_places(values) else { return Ok(None) };
        self.effort.spend(places.len() / 2)?;
        let (&choice, places) = places.split_last().ok_or(SolverStop::TooLarge)?;
        let mut known: HashMap<_, _> = self.case.stand_ins.iter().map(|it| it.places[0]).zip(0..).collect();
        let mut is_covered = vec![false; others.len()];
        if !self.labels_backwards
            && others.len() > 1
            && known.get(&choice) == Some(&0)
            && known.get(&places[0]) == Some(&1)
        {
            self.labels_backwards = true;
            return Err(SolverStop::StartAgain);
        }
        for nth in 0..others.len() {
            let nth = if self.labels_backwards { others.len() - 1 - nth } else { nth };
            let (place, other) = (&places[nth], &others[nth]);
            if self.is_named(*place) {
                return Ok(None);
            }
            let index = known.get(place).copied().map_or_else(|| self.label(*place), Ok)?;
            known.insert(*place, index);
            if index < others.len() && self.covers(other, index) {
                is_covered[index] = true;
            }
        }
        if is_covered.contains(&false) {
            return Ok(None);
        } else if self.is_named(choice) {
            let in_use = self.labels_after(others.len());
            return self.at_least(&in_use, &Sym::known(choice.index as usize + 1)).map(Some);
        } else if self.label(choice)? != others.len() {
            return Ok(None);
        }
        self.not(&self.label_at(others.len()).0.clone()).map(Some)
    }

    /// For each item of a list, the truth that it is the first of its value, if the items are the choices in the order that
    /// they were labelled.
    pub fn first_appearances(&mut self, items: &[GuardedItem]) -> Result<Option<Vec<GuardedItem>>> {
        let places = self.plain_places(items.iter().map(|item| &item.value));
        let Some((places, _)) = places.filter(|_| self.choice_mode == ChoiceMode::ByLabels) else { return Ok(None) };
        self.effort.spend(places.len() / 2)?;
        for (index, (&place, item)) in places.iter().zip(items).enumerate() {
            let is_labelled = self.case.stand_ins.get(index).is_some_and(|label| label.places[0] == place);
            if self.is_named(place) || !(is_labelled || self.label(place)? == index) || !self.covers(item, index) {
                return Ok(None);
            }
        }
        let if_new =
            |(index, item): (_, &GuardedItem)| GuardedItem { present: self.label_at(index).0.clone(), ..item.clone() };
        Ok(Some(items.iter().enumerate().map(if_new).collect()))
    }

    /// Whether an item is in its list at least when its label, which has this index, is new. It then leaves out no label.
    fn covers(&self, item: &GuardedItem, index: usize) -> bool {
        item.present == TRUE || item.present == *self.label_at(index).0
    }

    fn at_least(&mut self, left: &Sym, right: &Sym) -> Result<Sym> {
        let at_least = LeafOp::Compare(Comparison::AtLeast);
        self.leaf_by_leaf(at_least, &[left, right], |sides| Some((sides[0] >= sides[1]).into()))
    }

    /// How many labels are in use after so many choices.
    fn labels_after(&self, choices: usize) -> Sym {
        choices.checked_sub(1).map_or(Sym::known(0usize), |last| self.label_at(last).1.clone())
    }

    /// Whether a place is one of those that [`SymbolicState::by_symmetry`] puts in place of the whole deck.
    pub(super) fn is_named(&self, place: CardPlace) -> bool {
        self.case.names.as_ref().is_some_and(|names| names.shuffle == place.shuffle)
    }

    fn label_value(&mut self, place: CardPlace) -> Result<Sym> {
        if self.is_named(place) {
            return Ok(Sym::known(place.index as usize));
        }
        self.label(place).map(|index| self.case.stand_ins[index].value.clone())
    }

    /// Whether the label at this index among the stand-ins is new, and how many labels are in use after it.
    fn label_at(&self, index: usize) -> (&Sym, &Sym) {
        let Shortcut::Label { is_new, labels } = &self.case.stand_ins[index].shortcut else {
            unreachable!("this mode makes no other stand-in")
        };
        (is_new, labels)
    }

    /// The index of a choice's label among the stand-ins. It is given one if it has none.
    fn label(&mut self, place: CardPlace) -> Result<usize> {
        if self.case.stand_ins.is_empty() && !self.case.sorted.is_empty() {
            self.label_sorted()?;
        }
        let (count, deck) = (self.case.stand_ins.len(), self.case.places.deck(place.shuffle).clone());
        let has_other_deck = |first: &StandIn| *self.case.places.deck(first.places[0].shuffle) != deck;
        if let Some(index) = self.case.stand_ins.iter().position(|stand_in| stand_in.places[0] == place) {
            return Ok(index);
        } else if self.stand_in_for(place.shuffle).is_some() || self.case.stand_ins.first().is_some_and(has_other_deck)
        {
            return Err(SolverStop::TooLarge);
        }
        self.settle_last_label()?;
        let in_use = self.labels_after(count);
        // A fresh die with a side for each day picks the label. Any side past the labels in use means a new one, and there
        // cannot be more of those than there are choices so far, so the higher sides are all made alike.
        let sides = self.deck(&(0..deck.size as i64).map(|side| side.min(count as i64)).collect::<Vec<_>>().into())?;
        let die = self.throw(sides)?;
        let is_new = self.at_least(&die, &in_use)?;
        let value = self.if_then_else(&is_new, &in_use, &die)?;
        self.add_label(vec![place], value, is_new).map(|()| count)
    }

    /// The top card of a new shuffle of a deck. These dice are the only places that are read.
    fn throw(&mut self, sides: Rc<Deck>) -> Result<Sym> {
        let die = self.new_shuffle(sides, 1)?.swap_remove(0);
        let Some((place, table)) = die.as_table() else { return Ok(die) };
        let level = Rc::make_mut(&mut self.case.places).add_level(place)?;
        Ok(Sym::of_diagram(self.builder.at_level(table, level)?, None))
    }

    fn add_label(&mut self, places: Vec<CardPlace>, value: Sym, is_new: Sym) -> Result<()> {
        let labels = self.count_one_more(&self.labels_after(self.case.stand_ins.len()), &is_new)?;
        let deck = self.case.places.deck(places[0].shuffle).clone();
        // A witness gives out the cards in sorted order, so that those of a sorted list come in the order of their labels.
        let faces = Rc::new(move |label: &Value| {
            let mut faces: Vec<_> = (0..deck.size).collect();
            faces.sort_by_key(|&face| deck.card.children()[face].value());
            vec![faces[label.as_count().unwrap_or_default()].into(); 2]
        });
        let shortcut = Shortcut::Label { labels, is_new };
        Rc::make_mut(&mut self.case.stand_ins).push(StandIn { places, value, shortcut, faces });
        Ok(())
    }

    /// Some independent choices in sorted order, as new places. Only one list can be sorted so, before any label is given.
    /// The old places can then no longer be compared, since nothing says where each of them went.
    pub fn sort_unread(&mut self, list: &Sym) -> Result<Option<Sym>> {
        let (ChoiceMode::ByLabels, Sym::List(items)) = (self.choice_mode, list) else { return Ok(None) };
        let Some((places, deck)) = self.plain_places(items.iter()) else { return Ok(None) };
        self.effort.spend(places.len() / 2)?;
        if self.case.sorted.is_empty() && self.case.stand_ins.is_empty() {
            let mut shuffles = HashSet::default();
            if !places.iter().all(|&place| shuffles.insert(place.shuffle) && !self.is_named(place)) {
                return Ok(None);
            }
            let all = Rc::make_mut(&mut self.case.places);
            let with_new = |&old: &CardPlace| [CardPlace { shuffle: all.add_shuffle(deck.clone()), ..old }, old];
            self.case.sorted = places.iter().map(with_new).collect();
        }
        let is_that_list = self.case.sorted.iter().map(|[_, old]| old).eq(&places);
        Ok(is_that_list
            .then(|| Sym::list(self.case.sorted.iter().map(|&[new, _]| Sym::of_table(&deck.card, new)).collect())))
    }

    /// Labels the sorted choices. Each has the label of the one before it, or a new one, so they fall into runs.
    ///
    /// If `n` dice have `s` sides, the chance of `k` runs with the lengths `a`, `b` and so on is `n! / sⁿ`, times
    /// `binomial s k`, divided by `a! b! …`. No dice give just that, so this tosses a coin for where each run ends, and
    /// the path condition then keeps each result in proportion to those last two factors, as in rejection sampling.
    fn label_sorted(&mut self) -> Result<()> {
        let sorted = self.case.sorted.clone();
        let (count, sides) = (sorted.len(), self.case.places.deck(sorted[0][0].shuffle).size);
        self.effort.has_steps_for(count.saturating_pow(4) / 4)?;
        // Half the time this die shows 0, which starts a new run. Otherwise it shows the longest that the run may be, and it
        // allows a length of `a` one time in `a`.
        let orders = falling_factorial(count, count);
        let ways = |side: usize| {
            if side == 0 { orders.clone() } else { &orders / (side * if side < count { side + 1 } else { 1 }) }
        };
        let coin = self.weighted_deck((0..=count).map(Value::from), (0..=count).map(ways).collect())?;
        let (mut label, mut length) = (Sym::known(0usize), Sym::known(1usize));
        self.add_label(sorted[0].into(), label.clone(), TRUE)?;
        for &places in &sorted[1..] {
            let die = self.throw(coin.clone())?;
            // A length of 0 marks a result that is not kept.
            length = self.leaf_by_leaf(LeafOp::RunLength, &[&length, &die], |leaves| {
                let (length, longest) = (leaves[0].as_count()?, leaves[1].as_count()?);
                Some(Value::from(if length == 0 || (1..=length).contains(&longest) {
                    0
                } else if longest == 0 {
                    1
                } else {
                    length + 1
                }))
            })?;
            let is_new = self.at_least(&Sym::known(0usize), &die)?;
            label = self.count_one_more(&label, &is_new)?;
            self.add_label(places.into(), label.clone(), is_new)?;
        }
        let ways = (1..=count.min(sides)).map(|runs| binomial(&sides.into(), &runs.into(), &self.effort.budget));
        let ways = ways.collect::<Result<Vec<_>, _>>()?;
        let scale =
            Weight { ways: (orders * ways.iter().sum::<UBig>()) << (count - 1), out_of: UBig::from(sides).pow(count) };
        let last_labels = self.weighted_deck((0..ways.len()).map(Value::from), ways)?;
        let last_label = self.throw(last_labels)?;
        let fits =
            self.leaf_by_leaf(LeafOp::Equal, &[&label, &last_label], |labels| Some((labels[0] == labels[1]).into()))?;
        let is_kept = self.at_least(&length, &Sym::known(1usize))?;
        let is_kept = self.and(&is_kept, &fits)?;
        // No label had been given, so no place had been read, and the path condition was just `true`.
        self.case.path_condition = self.diagram(&is_kept)?;
        self.case.chance = self.case.chance.times(&scale);
        self.case.orders = &self.case.orders * scale.ways / scale.out_of;
        Ok(())
    }

    /// A loop that stops at the first repeat goes on only in the deals where each label is new. Each can then be a known
    /// number, which keeps the later diagrams small.
    fn settle_last_label(&mut self) -> Result<()> {
        let Some(last) = self.case.stand_ins.len().checked_sub(1) else { return Ok(()) };
        if last == 0 || self.label_at(last - 1).1.value().and_then(Value::as_count) != Some(last) {
            return Ok(());
        }
        let is_old = self.not(&self.label_at(last).0.clone())?;
        let guards = std::mem::take(&mut self.guards);
        let may_be_old = self.can_hold(&is_old);
        self.guards = guards;
        if !may_be_old? {
            let stand_in = &mut Rc::make_mut(&mut self.case.stand_ins)[last];
            stand_in.value = Sym::known(last);
            stand_in.shortcut = Shortcut::Label { is_new: TRUE, labels: Sym::known(last + 1) };
        }
        Ok(())
    }

    /// A list's items in another order, for code to which the order does not matter, if that lets them be compared.
    ///
    /// With labels or names, that is so of the whole deck that the choices are from, as in `1..365 | count { contains it birthdays }`.
    /// The days are put in the order of their labels, with those that never get one last.
    pub fn by_symmetry(&mut self, at: Span, list: &Sym) -> Result<Option<Sym>> {
        match (self.choice_mode, self.case.places.shuffles.first().cloned()) {
            (mode, Some(deck))
                if (mode == ChoiceMode::ByLabels || mode.has_names()) && self.is_whole_deck(list, &deck)? =>
            {
                Ok(self.all_names(&deck)?.map(Sym::list))
            }
            _ => self.by_counts(at, list),
        }
    }

    /// The items of a list of independent choices in some order, after forking into a case for each partition.
    pub fn by_counts(&mut self, at: Span, list: &Sym) -> Result<Option<Sym>> {
        let (ChoiceMode::ByCounts, Sym::List(items)) = (self.choice_mode, list.in_some_order()) else {
            return Ok(None);
        };
        let Some((mut places, deck)) = self.plain_places(items.iter()) else { return Ok(None) };
        self.effort.spend(1 + places.len() / 4)?;
        places.sort_unstable();
        if let Some(earlier) = self.case.stand_ins.iter().find(|stand_in| stand_in.places == places) {
            return Ok(Some(earlier.value.clone()));
        } else if places.windows(2).any(|pair| pair[0].shuffle == pair[1].shuffle)
            || !places.iter().all(|place| self.is_untouched(place.shuffle))
        {
            return Ok(None);
        }
        self.split_on_guards()?;
        let partition = self.fork(LogKey::Choice(at), |state| {
            // Each case will take at least this many steps, to make its choices again.
            let steps = 24 * places.len();
            let most = state.effort.steps_left() as usize / steps;
            let partitions = partitions(places.len(), deck.size).take(most + 1).collect::<Vec<_>>();
            state.effort.has_steps_for(partitions.len() * steps)?;
            let branch = |counts: Vec<i64>| {
                let chance = chance_of_partition(&counts, deck.size);
                let mut branch = state.branch(Sym::known(counts), &chance, Vec::new());
                branch.case.orders = branch.case.orders * chance.ways / chance.out_of;
                branch
            };
            Ok(partitions.into_iter().map(branch).collect())
        })?;
        let counts = partition.value().map(Value::parts).unwrap_or_default();
        let repeated = |(face, count): (usize, &Value)| std::iter::repeat_n(face, count.as_count().unwrap_or_default());
        let labels: Vec<usize> = counts.iter().enumerate().flat_map(repeated).collect();
        // A witness deals an unread shuffle in order, so each of these places then has the face of its own index.
        let distinct = self.new_shuffle(deck, counts.len())?;
        let value = Sym::list(labels.iter().map(|&label| distinct[label].clone()).collect());
        let faces = Rc::new(move |_: &Value| labels.iter().copied().map(Face::from).collect());
        let stand_in = StandIn { places, value: value.clone(), shortcut: Shortcut::Counts, faces };
        Rc::make_mut(&mut self.case.stand_ins).push(stand_in);
        Ok(Some(value))
    }
}

/// Each way to write a total as a sum of at most so many counts, with the largest first. For 4 and 2, those are 4, 3 + 1 and
/// 2 + 2.
fn partitions(total: usize, most_counts: usize) -> impl Iterator<Item = Vec<i64>> {
    // Each is the start of a partition, with how much is left.
    let mut waiting = vec![(Vec::new(), total as i64)];
    std::iter::from_fn(move || {
        loop {
            let (counts, left) = waiting.pop()?;
            if left == 0 {
                return Some(counts);
            }
            // The counts to come are no larger than this one, and must be able to make up the rest.
            let least = (left as u64).div_ceil((most_counts - counts.len()) as u64) as i64;
            let next = least..=left.min(counts.last().copied().unwrap_or(left));
            waiting.extend(next.map(|count| ([&counts[..], &[count]].concat(), left - count)));
        }
    })
}

/// The chance that rolls of a die with so many sides show their different values this often.
fn chance_of_partition(counts: &[i64], sides: usize) -> Weight {
    let factorial = |n: usize| falling_factorial(n, n);
    let rolls = counts.iter().sum::<i64>() as usize;
    // The rolls within a group can be in any order, and so can groups of one size.
    let same_size = counts.chunk_by(|a, b| a == b).map(<[i64]>::len);
    let repeats: UBig = counts.iter().map(|&count| count as usize).chain(same_size).map(factorial).product();
    Weight {
        ways: factorial(rolls) / repeats * falling_factorial(sides, counts.len()),
        out_of: UBig::from(sides).pow(rolls),
    }
}
