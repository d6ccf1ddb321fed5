//! Shortcuts that put a *stand-in* in place of many cards, because a diagram of the cards themselves would be too large.
//!
//! The result of `poker` stands in for its hand (`rules/hands.rs`), and the total of a thousand dice for the dice.
//! `compared.rs` has two more. The cards stay unread, so nothing ties them to their stand-in, and if one of their shuffles
//! were read later it would get the wrong probabilities. The solver then starts again without that shortcut.

use std::mem::discriminant;
use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::UBig;
use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::SymbolicState;
use super::case::{Branch, FacesFor, Shortcut, StandIn};
use super::sym::{NONE, Sym};
use crate::chance::choices::Weight;
use crate::core::ids::with_ids;
use crate::solve::diagram::{CardPlace, Deck, Face, LeafOp, ShuffleId, TABLE};
use crate::solve::effort::{Result, SolverStop};
use crate::value::{List, OperationId, Same, Value};

impl SymbolicState {
    pub(super) fn stand_in_for(&self, shuffle: ShuffleId) -> Option<&StandIn> {
        self.case.stand_ins.iter().find(|stand_in| stand_in.places.iter().any(|place| place.shuffle == shuffle))
    }

    /// Whether nothing has been done with a shuffle, so that it may be given a stand-in.
    pub(super) fn is_untouched(&self, shuffle: ShuffleId) -> bool {
        self.case.places.is_untouched(shuffle) && self.stand_in_for(shuffle).is_none()
    }

    pub(super) fn check_no_stand_in(&mut self, place: CardPlace) -> Result<()> {
        let Some(stand_in) = self.stand_in_for(place.shuffle) else { return Ok(()) };
        self.ruled_out.push(discriminant(&stand_in.shortcut));
        Err(SolverStop::StartAgain)
    }

    fn allows(&self, shortcut: &Shortcut) -> bool {
        !self.choice_mode.only_compares() && !self.ruled_out.contains(&discriminant(shortcut))
    }

    /// The result of an operation on a hand, if the case has read that hand as a whole.
    pub fn whole_hand(&mut self, operation: OperationId, hand: &Sym) -> Result<Option<Sym>> {
        let find = |fails| {
            let shortcut = Shortcut::WholeHand { operation, hand: hand.clone(), fails };
            self.case.stand_ins.iter().find(|stand_in| stand_in.shortcut == shortcut).map(|it| it.value.clone())
        };
        if find(true).is_some() { self.fail() } else { Ok(find(false)) }
    }

    /// The deck that these cards are a random hand from, if they can be read as a whole. They must be different places
    /// of one untouched shuffle, with one table.
    pub fn deck_of_untouched(&self, operation: OperationId, cards: &[Sym]) -> Result<Option<List>> {
        let Some((CardPlace { shuffle, .. }, table)) = cards.first().and_then(Sym::as_table) else { return Ok(None) };
        let is_untouched = self.allows(&Shortcut::WholeHand { operation, hand: NONE, fails: false })
            && !self.is_probing
            && self.is_untouched(shuffle)
            && self.exchangeable(cards).len() == cards.len();
        self.effort.spend(cards.len() + if is_untouched { self.case.places.deck(shuffle).size } else { 0 })?;
        Ok(is_untouched.then(|| self.whole_deck(shuffle, table).into()))
    }

    /// The branch in which an operation has this result for a hand, or fails if that is `None`. `example` has values for
    /// the hand's unknown cards that give it, in any order.
    pub fn branch_on_hand(
        &self,
        (operation, hand): (OperationId, &Sym),
        result: Option<Sym>,
        example: Value,
        weight: &Weight,
    ) -> Branch {
        let Sym::List(cards) = hand else { unreachable!("a hand is a list with unknown cards") };
        let mut faces = Vec::new();
        for ((place, table), card) in cards.iter().filter_map(Sym::as_table).zip(example.parts()) {
            let is_left = |&(face, &copies): &(Face, &usize)| {
                table.cofactor(TABLE, face).value().is_some_and(|value| value.is_same(&card))
                    && faces.iter().filter(|&&taken| taken == face).count() < copies
            };
            let face = with_ids(&self.case.places.deck(place.shuffle).copies).find(is_left);
            faces.extend(face.map(|(face, _)| face));
        }
        let mut branch = self.branch(NONE, weight, Vec::new());
        Rc::make_mut(&mut branch.case.stand_ins).push(StandIn {
            places: places_of(cards),
            shortcut: Shortcut::WholeHand { operation, hand: hand.clone(), fails: result.is_none() },
            value: result.unwrap_or(NONE),
            faces: Rc::new(move |_| faces.clone()),
        });
        branch
    }

    /// Folds a function over some values, of which the first is known, if the unknown ones are independent: each a table of
    /// a different, untouched shuffle. A diagram would have a node for each running total before each die. This keeps only
    /// the ways to reach each total, which is *convolution*, and gives the top card of a weighted deck of the totals.
    pub(super) fn total_of_independent(
        &mut self,
        op: LeafOp,
        values: Vec<Sym>,
        function: impl Fn(&[&Value]) -> Option<Value>,
    ) -> Result<Option<Sym>> {
        let places = places_of(&values);
        let shortcut = Shortcut::Total(op, values.clone());
        let mut shuffles = HashSet::default();
        if let Some(earlier) = self.case.stand_ins.iter().find(|stand_in| stand_in.shortcut == shortcut) {
            return Ok(Some(earlier.value.clone()));
        } else if !self.allows(&shortcut)
            || !places.iter().all(|place| shuffles.insert(place.shuffle) && self.is_untouched(place.shuffle))
        {
            return Ok(None);
        }
        let key = (shortcut, places.iter().map(|place| self.case.places.deck(place.shuffle).id).collect());
        if !self.totals.contains_key(&key) {
            let Some(total) = self.convolve(&values, function)? else { return Ok(None) };
            self.totals.insert(key.clone(), total);
        }
        let (deck, faces) = self.totals[&key].clone();
        let value = self.new_shuffle(deck, 1)?.swap_remove(0);
        Rc::make_mut(&mut self.case.stand_ins).push(StandIn { places, value: value.clone(), shortcut: key.0, faces });
        Ok(Some(value))
    }

    /// Gives the weighted deck and the faces behind each total, or `None` if the function can fail.
    fn convolve(
        &mut self,
        values: &[Sym],
        function: impl Fn(&[&Value]) -> Option<Value>,
    ) -> Result<Option<(Rc<Deck>, FacesFor)>> {
        let start = Same(values[0].value().cloned().unwrap_or_default());
        let mut totals: IndexMap<Same, UBig, RandomState> = IndexMap::from_iter([(start, UBig::ONE)]);
        // For each value, and each total after it: the index of one total before it that leads there, and by which face.
        let mut steps_back: Vec<Vec<(u32, Option<Face>)>> = Vec::new();
        for value in &values[1..] {
            let results: Vec<_> = match value.as_table() {
                Some((place, table)) => {
                    let deck = self.case.places.deck(place.shuffle);
                    table.classes().into_iter().map(|(it, faces)| (it, deck.ways_of(&faces), Some(faces[0]))).collect()
                }
                None => value.value().map(|known| (known, UBig::ONE, None)).into_iter().collect(),
            };
            // Adding long numbers, or making long lists, takes longer, and so does keeping them.
            let bytes = totals.first().map_or(0, |(total, _)| total.0.footprint().bytes as usize)
                + totals[totals.len() / 2].bit_len() / 8;
            let work = 1 + totals.len() * results.len() * (1 + bytes / 256) / 4;
            // The totals seldom grow fewer, so it is plain long beforehand if the steps will run out.
            self.effort.has_steps_for(work.saturating_mul(values.len() - 1 - steps_back.len()))?;
            self.effort.spend(work)?;
            let mut steps = Vec::new();
            for (index, (Same(so_far), ways)) in std::mem::take(&mut totals).into_iter().enumerate() {
                self.effort.has_room_for((totals.len() * (2 * bytes + 128)) as u64)?;
                for (result, times, face) in &results {
                    let Some(total) = function(&[&so_far, result]) else { return Ok(None) };
                    let sum = totals.entry(Same(total)).or_insert_with(|| {
                        steps.push((index as u32, *face));
                        UBig::ZERO
                    });
                    if times.is_one() { *sum += &ways } else { *sum += &ways * times }
                }
            }
            self.effort.hold(12 * steps.len() as u64)?;
            steps_back.push(steps);
        }
        let (totals, weights): (Vec<Same>, Vec<UBig>) = totals.into_iter().unzip();
        let deck = self.weighted_deck(totals.iter().map(|total| total.0.clone()), weights)?;
        let faces = move |total: &Value| {
            let mut index = totals.iter().position(|it| it.0.is_same(total)).unwrap_or_default() as u32;
            let step_back = |steps: &Vec<(u32, Option<Face>)>| {
                let face;
                (index, face) = steps[index as usize];
                face
            };
            let backwards: Vec<_> = steps_back.iter().rev().filter_map(step_back).collect();
            backwards.into_iter().rev().collect()
        };
        Ok(Some((deck, Rc::new(faces))))
    }
}

fn places_of(values: &[Sym]) -> Vec<CardPlace> {
    values.iter().filter_map(|value| Some(value.as_table()?.0)).collect()
}
