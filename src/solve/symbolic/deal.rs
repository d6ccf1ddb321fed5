//! The deals that a case stands for: their chances, their number, and one of them.

use std::rc::Rc;

use dashu_ratio::RBig;

use super::cases::Cases;
use super::sym::{Sym, Unknown};
use crate::chance::{Outcomes, Pick};
use crate::core::matching::find_deal;
use crate::solve::diagram::{Deck, LEAF, Place, TABLE, Term};
use crate::solve::effort::{Result, Stop};
use crate::value::{Same, Value};

/// The face at each index of each shuffle.
pub type Deal = Vec<Vec<u32>>;

impl Cases {
    /// Adds the chance of each value of an outcome, within what the case has learnt. It takes no case for each value.
    pub fn weigh(&mut self, outcome: &Sym, outcomes: &mut Outcomes) -> Result<()> {
        let outcome = self.diagram(outcome)?;
        let undefined = self.diagrams.undefined();
        let kept = self.diagrams.select(&self.case.learnt, &outcome, &undefined)?;
        let mut only = |value: &Value| {
            let leaf = self.diagrams.leaf(value.clone())?;
            let is_leaf = self.diagrams.is(&kept, &leaf)?;
            self.diagrams.select(&is_leaf, &leaf, &undefined)
        };
        // The highest of many cards tells every rank apart, but each of its values only those below, at and above it.
        // Where that is so, the values are far cheaper to weigh one by one.
        let values = if self.case.places.has_a_hand() { kept.leaves() } else { Vec::new() };
        let parts = match values.get(values.len() / 2).filter(|_| values.len() <= 128) {
            Some(middle) if 2 * only(middle)?.children().len() < kept.children().len() => {
                values.into_iter().map(only).collect::<Result<_>>()?
            }
            _ => vec![kept.clone()],
        };
        let held = outcomes.bytes();
        for part in parts {
            for (value, chance) in self.weigher.weigh(&part, &self.case.places)? {
                outcomes.add(Same(value), &chance.times(&self.case.chance), || (), &self.effort.budget)?;
            }
        }
        self.effort.hold(outcomes.bytes() - held)
    }

    /// How many orders of the case's shuffles make a truth true.
    pub(super) fn orders_where(&mut self, truth: &Term) -> Result<RBig> {
        let undefined = self.diagrams.undefined();
        let kept = self.diagrams.select(truth, truth, &undefined)?;
        let chance =
            self.weigher.weigh(&kept, &self.case.places)?.pop().map_or(RBig::ZERO, |(_, chance)| (&chance).into());
        Ok(chance * &self.case.orders)
    }

    /// How many orders the case stands for.
    pub fn orders(&mut self) -> Result<RBig> {
        self.orders_where(&self.case.learnt.clone())
    }

    pub fn dropped(&mut self) -> &mut RBig {
        &mut self.dropped
    }

    pub fn picks(&self) -> Vec<Pick<Sym>> {
        self.case.picks.picks()
    }

    /// An order for each shuffle that agrees with what the case has learnt.
    pub fn find_deal(&mut self) -> Result<Deal> {
        let places = self.case.places.clone();
        let path = self.weigher.find_path(&self.case.learnt, &places)?.ok_or(Stop::Impossible)?;
        let order = |(shuffle, deck): (u32, &Rc<Deck>)| {
            let asked = path.iter().map(|(level, faces)| (places.levels[*level as usize], faces.clone()));
            let asked = asked.chain(self.case.example.iter().map(|&(place, face)| (place, vec![face])));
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

    pub fn leaf_in(&self, unknown: &Unknown, deal: &Deal) -> Value {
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
