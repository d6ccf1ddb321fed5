//! Ways of sorting a deck's distinct cards, its *faces*, into classes that a question cannot tell apart.

use std::rc::Rc;

use foldhash::HashMap;

use crate::solve::effort::{Effort, Result};

/// Classes are numbered in order of their first faces, so one way of sorting has one form.
pub struct Partition {
    pub id: u32,
    pub class_of: Rc<[u32]>,
    /// The first face of each class.
    pub examples: Vec<u32>,
}

impl Partition {
    pub fn new(id: u32, class_of: Vec<u32>) -> Partition {
        let mut examples = Vec::new();
        for (face, &class) in (0..).zip(&class_of) {
            if class as usize == examples.len() {
                examples.push(face);
            }
        }
        Partition { id, class_of: class_of.into(), examples }
    }
}

/// Keeps one copy of each partition, and remembers how they combine.
#[derive(Default)]
pub struct Partitions {
    known: HashMap<Rc<[u32]>, Rc<Partition>>,
    refined: HashMap<[u32; 2], Rc<Partition>>,
    coarsened: HashMap<(u32, Vec<u32>), Rc<Partition>>,
}

impl Partitions {
    /// Each face in a class of its own.
    pub fn finest(&mut self, faces: usize, effort: &Effort) -> Result<Rc<Partition>> {
        self.intern((0..faces as u32).collect(), effort)
    }

    /// The coarsest partition that tells apart all that either does.
    pub fn refine(&mut self, a: &Rc<Partition>, b: &Rc<Partition>, effort: &Effort) -> Result<Rc<Partition>> {
        if a.id == b.id {
            return Ok(a.clone());
        } else if let Some(known) = self.refined.get(&[a.id, b.id]) {
            return Ok(known.clone());
        }
        let refined = self.intern(numbered(a.class_of.iter().zip(&*b.class_of)), effort)?;
        self.refined.insert([a.id, b.id], refined.clone());
        Ok(refined)
    }

    /// Joins classes. `new_class` is [`numbered`], and has an entry for each old class.
    pub fn coarsen(&mut self, old: &Partition, new_class: Vec<u32>, effort: &Effort) -> Result<Rc<Partition>> {
        let key = (old.id, new_class);
        if let Some(known) = self.coarsened.get(&key) {
            return Ok(known.clone());
        }
        effort.hold(64 + 4 * key.1.len() as u64)?;
        let coarser = self.intern(old.class_of.iter().map(|&class| key.1[class as usize]).collect(), effort)?;
        self.coarsened.insert(key, coarser.clone());
        Ok(coarser)
    }

    fn intern(&mut self, class_of: Vec<u32>, effort: &Effort) -> Result<Rc<Partition>> {
        effort.spend(1 + class_of.len() / 8)?;
        if let Some(known) = self.known.get(&class_of[..]) {
            return Ok(known.clone());
        }
        effort.hold(128 + 8 * class_of.len() as u64)?;
        let partition = Rc::new(Partition::new(self.known.len() as u32, class_of));
        self.known.insert(partition.class_of.clone(), partition.clone());
        Ok(partition)
    }
}

/// A number for each item, from 0 in order of first appearance, that equal items share.
pub fn numbered<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<u32> {
    let mut numbers = HashMap::default();
    let number = |item: T| {
        let next = numbers.len() as u32;
        *numbers.entry(item).or_insert(next)
    };
    items.map(number).collect()
}
