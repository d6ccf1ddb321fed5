//! The cards of an interleaving that is left unknown.
//!
//! An interleaving amounts to saying which packet each card falls from, such as 0 1 1 0 1 for packets of two and three. All
//! those sequences are equally likely, so they are an ordinary shuffle of a deck of packet numbers.
//!
//! The card at one position depends on all the numbers before it, so its diagram is large. But a few neighbouring cards can
//! be in only a few ways. So a function of a *stretch* of neighbouring positions is held as a table, whose faces are those
//! ways, each a list of the cards' indexes before the interleaving. It becomes a real diagram only when it is combined with
//! something else. "Do these four cards have four suits?" may never do so, since its table may be `true` throughout.

use std::rc::Rc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::SymbolicState;
use super::sym::{Stretch, Subject, Sym, Unknown};
use crate::solve::diagram::{CardPlace, Deck, Diagram, Face, LeafOp, TABLE};
use crate::solve::effort::Result;
use crate::value::{List, Value};

/// A stretch with more faces than this is no cheaper than a diagram.
const MOST_FACES: usize = 600;

pub(super) type StretchFaces = Rc<IndexSet<Vec<usize>, RandomState>>;

impl SymbolicState {
    /// An unknown interleaving of packets of these cards. `numbers` is the deck of packet numbers.
    pub fn interleaving(&mut self, numbers: Rc<Deck>, cards: &List) -> Result<Vec<Sym>> {
        let packets = self.case.places.shuffles.len().into();
        for number in self.new_shuffle(numbers, cards.len())? {
            self.diagram(&number)?;
        }
        let leaves = cards.iter().map(|card| self.builder.leaf(card)).collect::<Result<_>>()?;
        let table = self.builder.table(leaves)?;
        let at = |start: u32| Subject::Stretch(Stretch { packets, start, end: start + 1 });
        Ok((0..cards.len() as u32).map(|start| Sym::of_diagram(table.clone(), Some(at(start)))).collect())
    }

    /// Whether any case has read several cards of an unknown interleaving together.
    pub fn has_interleaved(&self) -> bool {
        !self.stretches.is_empty()
    }

    /// The shortest stretch that covers some unknowns, if they are all tables of one interleaving and it has few faces.
    pub(super) fn common_stretch(&mut self, unknowns: &[&Unknown]) -> Result<Option<Stretch>> {
        let stretch =
            |unknown: &&Unknown| if let Some(Subject::Stretch(it)) = unknown.subject { Some(it) } else { None };
        let cover = |a: Option<Stretch>, b: Option<Stretch>| {
            let (a, b) = a.zip(b).filter(|(a, b)| a.packets == b.packets)?;
            Some(Stretch { start: a.start.min(b.start), end: a.end.max(b.end), ..a })
        };
        let Some(common) = unknowns.iter().map(stretch).reduce(cover).flatten() else { return Ok(None) };
        Ok(self.faces(common)?.map(|_| common))
    }

    /// The same function as a table of one stretch, as a table of a longer one.
    pub(super) fn widened(&mut self, table: &Diagram, from: Stretch, to: Stretch) -> Result<Diagram> {
        let key = (table.clone(), self.case.places.deck(to.packets).id, [from.start, from.end, to.start, to.end]);
        self.effort.spend(1)?;
        if let Some(known) = self.widened.get(&key) {
            return Ok(known.clone());
        }
        let [few, many] = [self.faces(from)?, self.faces(to)?].map(Option::unwrap_or_default);
        let part = (from.start - to.start) as usize..(from.end - to.start) as usize;
        let leaf = |cards: &Vec<usize>| table.cofactor(TABLE, face_among(&few, &cards[part.clone()])).clone();
        let wider = self.builder.table(many.iter().map(leaf).collect())?;
        self.effort.hold(64)?;
        self.widened.insert(key, wider.clone());
        Ok(wider)
    }

    /// A table of a stretch as a real diagram, over the packet numbers up to its end.
    pub(super) fn spelt_out(&mut self, table: &Diagram, stretch: Stretch) -> Result<Diagram> {
        let numbers = self.case.places.deck(stretch.packets).clone();
        // Each leaf has how many cards have fallen from each packet before the stretch, and then the numbers within it.
        let mut history = Sym::known(vec![0i64; numbers.copies.len()]);
        for index in 0..stretch.end {
            let number = Sym::of_table(&numbers.card, CardPlace { shuffle: stretch.packets, index, generation: 0 });
            let number = Sym::of_diagram(self.diagram(&number)?, None);
            let op = if index < stretch.start { LeafOp::OneMoreDropped } else { LeafOp::AppendNumber };
            history = self.leaf_by_leaf(op, &[&history, &number], |leaves| {
                let (mut history, packet) = (leaves[0].parts(), leaves[1].as_count()?);
                if index < stretch.start {
                    history[packet] = (history[packet].as_count()? + 1).into();
                } else {
                    history.push(packet.into());
                }
                Some(history.into())
            })?;
        }
        let faces = self.faces(stretch)?.unwrap_or_default();
        let whole = self.leaf_by_leaf(LeafOp::InStretch(table.id, numbers.id), &[&history], |leaves| {
            let history: Vec<_> = leaves[0].parts().iter().filter_map(Value::as_count).collect();
            let (dropped, within) = history.split_at(numbers.copies.len());
            let cards = cards_that_fall(&numbers.copies, dropped, within);
            Some(table.cofactor(TABLE, face_among(&faces, &cards)).value().cloned().unwrap_or_default())
        })?;
        self.diagram(&whole)
    }

    /// The face of a stretch, given all the packet numbers of its interleaving.
    pub(super) fn face_of_stretch(&self, stretch: Stretch, numbers: &[Face]) -> Face {
        let deck = self.case.places.deck(stretch.packets);
        let numbers: Vec<usize> = numbers[..stretch.end as usize].iter().map(|face| face.index()).collect();
        let cards = cards_that_fall(&deck.copies, &vec![0; deck.copies.len()], &numbers);
        let faces = self.stretches.get(&(deck.id, stretch.start, stretch.end)).cloned().flatten();
        let cards = &cards[stretch.start as usize..];
        faces.map_or(cards[0].into(), |faces| face_among(&faces, cards))
    }

    /// The ways that a stretch can be, or `None` if they are too many.
    fn faces(&mut self, Stretch { packets, start, end }: Stretch) -> Result<Option<StretchFaces>> {
        let deck = self.case.places.deck(packets);
        if let Some(known) = self.stretches.get(&(deck.id, start, end)) {
            return Ok(known.clone());
        }
        // A single position has every card as a face, though some cannot come there, so that all of them share one table.
        let faces = if end - start == 1 {
            Some((0..deck.size).map(|card| vec![card]).collect())
        } else {
            ways_to_fall(&deck.copies, start as usize, (end - start) as usize)
        };
        let count = faces.as_ref().map_or(MOST_FACES, IndexSet::len);
        self.effort.spend(count)?;
        self.effort.hold(64 + faces.as_ref().map_or(0, |_| 80 * count as u64))?;
        Ok(self.stretches.entry((deck.id, start, end)).or_insert(faces.map(Rc::new)).clone())
    }
}

/// Some paths of a diagram take more cards from a packet than it has. No deal follows those, so any face will do for them.
fn face_among(faces: &StretchFaces, cards: &[usize]) -> Face {
    faces.get_index_of(cards).unwrap_or_default().into()
}

/// The indexes of the cards that fall from these packets in turn, once so many have dropped from each.
fn cards_that_fall(sizes: &[usize], dropped: &[usize], packets: &[usize]) -> Vec<usize> {
    let mut dropped = dropped.to_vec();
    let fall = |&packet: &usize| {
        dropped[packet] += 1;
        sizes[..packet].iter().sum::<usize>() + dropped[packet] - 1
    };
    packets.iter().map(fall).collect()
}

/// Each list of `len` cards that can fall after the first `start`, unless there are too many.
fn ways_to_fall(sizes: &[usize], start: usize, len: usize) -> Option<IndexSet<Vec<usize>, RandomState>> {
    // Each is how many have dropped from each packet, and then the packets that the stretch's cards fall from.
    let mut histories = vec![Vec::new()];
    for step in 0..sizes.len() + len {
        let options = |history: &[usize]| -> Vec<usize> {
            if step < sizes.len() {
                let left = start - history.iter().sum::<usize>();
                return (left.saturating_sub(sizes[step + 1..].iter().sum())..=left.min(sizes[step])).collect();
            }
            let gone = |packet| history[packet] + history[sizes.len()..].iter().filter(|&&it| it == packet).count();
            (0..sizes.len()).filter(|&packet| gone(packet) < sizes[packet]).collect()
        };
        let longer = |history: &Vec<usize>| {
            Vec::from_iter(options(history).into_iter().map(|next| [&history[..], &[next]].concat()))
        };
        histories = Some(Vec::from_iter(histories.iter().flat_map(longer))).filter(|all| all.len() <= MOST_FACES)?;
    }
    let cards = |history: &Vec<usize>| cards_that_fall(sizes, &history[..sizes.len()], &history[sizes.len()..]);
    Some(histories.iter().map(cards).collect())
}
