//! What is read off a finished case: the probabilities of its outcomes, how many orders it covers, and one example of
//! its deals.

use dashu_ratio::RBig;

use super::SymbolicState;
use super::case::StandIn;
use super::sym::{Subject, Sym, Unknown};
use crate::chance::{Outcomes, Pick};
use crate::core::ids::with_ids;
use crate::core::matching::find_deal;
use crate::solve::diagram::{CardPlace, Diagram, Face, LEAF, ShuffleId, TableShuffle};
use crate::solve::effort::{Result, SolverStop};
use crate::value::{Same, Value};

/// One deal: the face at each position of each shuffle.
pub type DealtFaces = Vec<Vec<Face>>;

/// The most values of an outcome that are weighed one by one, since each takes a pass over the whole diagram.
const MOST_WEIGHED_APART: usize = 128;

impl SymbolicState {
    /// Adds to `outcomes` the probability of being in this case with each value of a single outcome.
    pub fn weigh(&mut self, outcome: &Sym, outcomes: &mut Outcomes) -> Result<()> {
        let outcome = self.diagram(outcome)?;
        let undefined = self.builder.undefined();
        let kept = self.builder.if_then_else(&self.case.path_condition, &outcome, &undefined)?;
        let mut only = |value: &Value| {
            let leaf = self.builder.leaf(value.clone())?;
            let is_leaf = self.builder.is(&kept, &leaf)?;
            self.builder.if_then_else(&is_leaf, &leaf, &undefined)
        };
        // The diagram for the highest rank in a hand tells all 13 ranks apart, but "is the highest a nine?" has only
        // three classes: below, at and above nine. Fewer classes are far cheaper to weigh. So if a typical value needs
        // under half as many as the whole, each value is weighed alone.
        let values = if self.case.places.has_a_hand() { kept.leaves() } else { Vec::new() };
        let parts = match values.get(values.len() / 2).filter(|_| values.len() <= MOST_WEIGHED_APART) {
            Some(middle) if 2 * only(middle)?.children().len() < kept.children().len() => {
                values.into_iter().map(only).collect::<Result<_>>()?
            }
            _ => vec![kept.clone()],
        };
        let held = outcomes.bytes();
        for part in parts {
            for (value, chance) in self.counter.weigh(&part, &self.case.places)? {
                outcomes.add(Same(value), &chance.times(&self.case.chance), || (), &self.effort.budget)?;
            }
        }
        self.effort.hold(outcomes.bytes() - held)
    }

    /// How many orders of the case's shuffles make a truth hold.
    pub(super) fn orders_where(&mut self, truth: &Diagram) -> Result<RBig> {
        let undefined = self.builder.undefined();
        let kept = self.builder.if_then_else(truth, truth, &undefined)?;
        let chance =
            self.counter.weigh(&kept, &self.case.places)?.pop().map_or(RBig::ZERO, |(_, chance)| (&chance).into());
        Ok(chance * &self.case.orders)
    }

    /// How many orders satisfy the path condition.
    pub fn orders(&mut self) -> Result<RBig> {
        self.orders_where(&self.case.path_condition.clone())
    }

    pub fn dropped(&mut self) -> &mut RBig {
        &mut self.dropped
    }

    pub fn picks(&self) -> Vec<Pick<Sym>> {
        self.case.picks.picks()
    }

    /// A deal that satisfies the path condition. It starts from one path to `true` in that diagram, which allows a set
    /// of faces at each place that it tests. Bipartite matching picks a different card for each of those places, and
    /// the cards that are left fill the other places.
    pub fn find_deal(&mut self) -> Result<DealtFaces> {
        let places = self.case.places.clone();
        let path = self.counter.find_path(&self.case.path_condition, &places)?.ok_or(SolverStop::Impossible)?;
        let order = |shuffle: ShuffleId, asked: &[(CardPlace, Vec<u32>)]| -> Result<Vec<Face>> {
            let deck = places.deck(shuffle);
            let (asked, sets): (Vec<_>, Vec<_>) = asked.iter().filter(|(at, _)| at.shuffle == shuffle).cloned().unzip();
            let mut order = vec![None; deck.size];
            let mut left = deck.copies.clone();
            for (place, face) in asked.iter().zip(find_deal(&deck.copies, &sets).ok_or(SolverStop::Impossible)?) {
                order[place.index as usize] = Some(Face(face));
                left[face as usize] -= 1;
            }
            let mut others = with_ids(left).flat_map(|(face, copies)| std::iter::repeat_n(face, copies));
            Ok(order.into_iter().filter_map(|face| face.or_else(|| others.next())).collect())
        };
        let asked = path.iter().map(|(level, faces)| (places.at(*level), faces.iter().map(|face| face.0).collect()));
        let asked: Vec<_> = asked.collect();
        let mut deal = with_ids(&places.shuffles).map(|(shuffle, _)| order(shuffle, &asked)).collect::<Result<_>>()?;
        // The path says nothing of cards that have a stand-in. One stand-in may be among the cards of a later one.
        for StandIn { places, value, faces, .. } in self.case.stand_ins.iter().rev() {
            let value = match value {
                Sym::Unknown(unknown) => self.leaf_in(unknown, &deal),
                other => other.value().cloned().unwrap_or_default(),
            };
            let asked: Vec<_> = places.iter().zip(faces(&value)).map(|(&place, face)| (place, vec![face.0])).collect();
            for place in places {
                deal[place.shuffle] = order(place.shuffle, &asked)?;
            }
        }
        Ok(deal)
    }

    /// The value of an unknown in a deal.
    pub fn leaf_in(&self, unknown: &Unknown, deal: &DealtFaces) -> Value {
        let mut diagram = &unknown.diagram;
        while diagram.level() != LEAF {
            let face = match unknown.subject {
                Some(Subject::Place(place)) => self.face_in(place, deal),
                Some(Subject::Stretch(stretch)) => self.face_of_stretch(stretch, &deal[stretch.packets]),
                None => self.face_in(self.case.places.at(diagram.level()), deal),
            };
            diagram = diagram.cofactor(diagram.level(), face);
        }
        diagram.value().cloned().unwrap_or_default()
    }

    /// The face at a place. A deal has faces only for the newest generation of each place, so a stale place is followed
    /// through its renewals to a current one. The stale place was never read, so its card may be taken to have gone to
    /// any of the renewed places, as long as that place has the same table.
    fn face_in(&self, mut place: CardPlace, deal: &DealtFaces) -> Face {
        for renewal in &self.case.places.renewals {
            let Ok(old) = renewal.places.binary_search(&place) else { continue };
            // If the tables were shuffled too, the first card that had a given table goes to the first new place that
            // has it, the second to the second, and so on. Otherwise the card stays where it was.
            let new = renewal.tables.as_ref().and_then(|TableShuffle { before, after }| {
                let earlier = before[..old].iter().filter(|&&table| table == before[old]).count();
                (0..before.len()).filter(|&new| deal[*after][new] == Face(before[old])).nth(earlier)
            });
            place = renewal.places[new.unwrap_or(old)].renewed();
        }
        deal[place.shuffle][place.index as usize]
    }
}
