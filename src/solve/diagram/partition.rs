//! Partitions of a deck's faces into classes.
//!
//! A decision node has a child for each class, not for each face, so asking for a card's colour takes two children and
//! not 52. Many nodes use the same partition, so each is stored once.

use std::rc::Rc;

use foldhash::HashMap;

use super::ids::{Face, PartitionId, identified_by};
use crate::core::ids::with_ids;
use crate::solve::effort::{Result, SolverEffort};

/// Classes are numbered in the order of their first faces, so equal partitions have equal `class_of`.
pub struct Partition {
    pub id: PartitionId,
    /// The class of each face.
    pub class_of: Rc<[u32]>,
    /// The first face of each class, which can stand for all of that class.
    pub representatives: Vec<Face>,
}

impl Partition {
    pub fn new(id: PartitionId, class_of: Vec<u32>) -> Partition {
        let mut representatives = Vec::new();
        for (face, &class) in with_ids(&class_of) {
            if class as usize == representatives.len() {
                representatives.push(face);
            }
        }
        Partition { id, class_of: class_of.into(), representatives }
    }

    pub fn class(&self, face: Face) -> usize {
        self.class_of[face] as usize
    }

    /// The faces of each class, in order.
    pub fn members(&self) -> Vec<Vec<Face>> {
        let mut classes = vec![Vec::new(); self.representatives.len()];
        with_ids(&*self.class_of).for_each(|(face, &class)| classes[class as usize].push(face));
        classes
    }
}

identified_by!(Partition.id);

/// Keeps one copy of each partition, and memoises the operations on them.
#[derive(Default)]
pub struct Partitions {
    known: HashMap<Rc<[u32]>, Rc<Partition>>,
    refined: HashMap<[PartitionId; 2], Rc<Partition>>,
    coarsened: HashMap<(PartitionId, Vec<u32>), Rc<Partition>>,
}

impl Partitions {
    /// Each face in a class of its own.
    pub fn finest(&mut self, faces: usize, effort: &SolverEffort) -> Result<Rc<Partition>> {
        self.intern((0..faces as u32).collect(), effort)
    }

    /// The common refinement: two faces share a class only if they do in both. Colour and rank give 26 classes.
    pub fn refine(&mut self, a: &Rc<Partition>, b: &Rc<Partition>, effort: &SolverEffort) -> Result<Rc<Partition>> {
        if a.id == b.id {
            return Ok(a.clone());
        } else if let Some(known) = self.refined.get(&[a.id, b.id]) {
            return Ok(known.clone());
        }
        let refined = self.intern(numbered(a.class_of.iter().zip(&*b.class_of)), effort)?;
        self.refined.insert([a.id, b.id], refined.clone());
        Ok(refined)
    }

    /// Joins classes. `new_class` gives the new class of each old one, and must come from [`numbered`].
    pub fn coarsen(&mut self, old: &Partition, new_class: Vec<u32>, effort: &SolverEffort) -> Result<Rc<Partition>> {
        let key = (old.id, new_class);
        if let Some(known) = self.coarsened.get(&key) {
            return Ok(known.clone());
        }
        effort.hold(64 + 4 * key.1.len() as u64)?;
        let coarser = self.intern(old.class_of.iter().map(|&class| key.1[class as usize]).collect(), effort)?;
        self.coarsened.insert(key, coarser.clone());
        Ok(coarser)
    }

    fn intern(&mut self, class_of: Vec<u32>, effort: &SolverEffort) -> Result<Rc<Partition>> {
        effort.spend(1 + class_of.len() / 8)?;
        if let Some(known) = self.known.get(&class_of[..]) {
            return Ok(known.clone());
        }
        effort.hold(128 + 8 * class_of.len() as u64)?;
        let partition = Rc::new(Partition::new(self.known.len().into(), class_of));
        self.known.insert(partition.class_of.clone(), partition.clone());
        Ok(partition)
    }
}

/// Numbers the distinct items from 0, in order of first appearance: `b a b c` gives `0 1 0 2`.
pub fn numbered<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<u32> {
    let mut numbers = HashMap::default();
    let number = |item: T| {
        let next = numbers.len() as u32;
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}
