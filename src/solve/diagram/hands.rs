//! Weighing a diagram that asks about a hand, and not about its order.
//!
//! Such a diagram gives the same whichever card comes first. So it can be fed all the cards of one class, and then those
//! of the next, as icepool does. Nothing need be kept of the cards so far but their number.

use dashu_int::UBig;
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::dealing::falling;
use super::partition::{Partition, numbered};
use super::places::Places;
use super::term::{Level, Shape, Term};
use crate::chance::choices::Weight;
use crate::solve::effort::{Effort, Result};
use crate::value::Value;

/// What a diagram asks of one shuffle.
pub struct Survey {
    pub shuffle: u32,
    /// In order.
    levels: Vec<Level>,
    /// The classes that any of its tests tell apart.
    pub classes: Partition,
    /// How many cards each of those has.
    pub sizes: Vec<usize>,
}

impl Survey {
    /// Gives `None` unless the diagram asks about several places, all of one shuffle.
    pub fn of(term: &Term, places: &Places, effort: &Effort) -> Result<Option<Survey>> {
        let shuffle_at = |level: Level| places.levels[level as usize].shuffle;
        let mut seen = HashSet::default();
        let mut levels = HashSet::default();
        let mut partitions = HashMap::default();
        let mut waiting = vec![term];
        while let Some(node) = waiting.pop() {
            if let Shape::Test { level, partition, children } = &node.shape
                && seen.insert(node.id)
            {
                if shuffle_at(*level) != shuffle_at(term.level()) {
                    return Ok(None);
                }
                levels.insert(*level);
                partitions.insert(partition.id, partition);
                waiting.extend(children);
            }
        }
        if levels.len() < 3 {
            return Ok(None);
        }
        let shuffle = shuffle_at(term.level());
        let copies = &places.deck(shuffle).copies;
        effort.spend(seen.len() / 2 + partitions.len() * copies.len() / 4)?;
        let refine = |classes: Vec<u32>, by: &&std::rc::Rc<Partition>| numbered(classes.iter().zip(&*by.class_of));
        let classes = Partition::new(u32::MAX, partitions.values().fold(vec![0; copies.len()], refine));
        let mut sizes = vec![0; classes.examples.len()];
        classes.class_of.iter().zip(copies).for_each(|(&class, copies)| sizes[class as usize] += copies);
        let mut levels = Vec::from_iter(levels);
        levels.sort_unstable();
        Ok(Some(Survey { shuffle, levels, classes, sizes }))
    }

    /// Whether swapping the cards at two places never changes the leaf. It is enough to try neighbours.
    pub fn ignores_order(&self, term: &Term, effort: &Effort) -> Result<bool> {
        let faces = &self.classes.examples;
        let mut nodes: IndexSet<&Term, RandomState> = IndexSet::from_iter([term]);
        for pair in self.levels.windows(2) {
            for node in std::mem::take(&mut nodes).into_iter().filter(|node| !node.children().is_empty()) {
                effort.spend(1 + faces.len() * faces.len() / 32)?;
                let after = |first: u32, second: u32| node.after(pair[0], first).after(pair[1], second);
                if !faces
                    .iter()
                    .enumerate()
                    .all(|(index, &a)| faces[..index].iter().all(|&b| after(a, b) == after(b, a)))
                {
                    return Ok(false);
                }
                nodes.extend(if node.level() == pair[0] { node.children() } else { std::slice::from_ref(node) });
            }
        }
        Ok(true)
    }

    /// Each value that some hand leads to, with its chance. The diagram must ignore the order.
    pub fn weigh_hands(&self, term: &Term, effort: &Effort) -> Result<Vec<(Value, Weight)>> {
        let hand = self.levels.len();
        // For each number of cards, the ways to come to each node with so many.
        let mut ways: Vec<IndexMap<&Term, UBig, RandomState>> = vec![IndexMap::default(); hand + 1];
        ways[0].insert(term, UBig::ONE);
        let mut cards_to_come: usize = self.sizes.iter().sum();
        let out_of = falling(cards_to_come, hand) / falling(hand, hand);
        for (&face, &size) in self.classes.examples.iter().zip(&self.sizes) {
            // The fuller hands go first, so that none takes from this class twice.
            for held in (hand.saturating_sub(cards_to_come)..hand).rev() {
                let (fewer, more) = ways.split_at_mut(held + 1);
                effort.spend(fewer[held].len() * size.min(hand - held))?;
                for (&start, so_far) in &fewer[held] {
                    let (mut node, mut so_far) = (start, so_far.clone());
                    for (taken, ways) in more.iter_mut().enumerate().take(size) {
                        node = node.after(self.levels[held + taken], face);
                        so_far = so_far * (size - taken) / (taken + 1);
                        *ways.entry(node).or_default() += &so_far;
                    }
                }
            }
            cards_to_come -= size;
            effort.has_room_for(ways.iter().map(|ways| 64 * ways.len() as u64).sum())?;
        }
        let chance =
            |(leaf, ways): (&Term, UBig)| Some((leaf.value()?.clone(), Weight { ways, out_of: out_of.clone() }));
        Ok(ways.swap_remove(hand).into_iter().filter_map(chance).collect())
    }
}
