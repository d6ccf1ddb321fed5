//! Makes and combines diagrams, and remembers every result, since later cards and later cases repeat most of them.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::partition::{Partition, Partitions, numbered};
use super::term::{Children, Holds, LEAF, Level, Node, Shape, TABLE, Term};
use super::work::Work;
use crate::solve::effort::{Effort, Result, Stop};
use crate::value::Value;

/// No operation has more parameters.
const MOST_OPERANDS: usize = 4;
const NODE_BYTES: u64 = 96;
const RESULT_BYTES: u64 = 40;

/// Gives a leaf's value from those of the operands, or `None` if it is undefined.
pub type LeafFunction<'a> = dyn FnMut(&[&Value]) -> Result<Option<Value>> + 'a;
type AtLeaves<'a> = dyn FnMut(&[&Term]) -> Result<Option<Value>> + 'a;

/// A number for the work, and then those of its operands.
type Key = [u32; 1 + MOST_OPERANDS];
const SELECT: u32 = 0;
const FILL_UNDEFINED: u32 = 1;
const AT_LEVEL: u32 = 2;
const FIRST_WORK: u32 = 3;

pub struct Diagrams {
    effort: Rc<Effort>,
    truths: [Term; 2],
    undefined: Term,
    /// The other nodes in the order they were made, so each comes after its children.
    nodes: IndexSet<Rc<Node>, RandomState>,
    last_id: u32,
    partitions: Partitions,
    works: HashMap<Work, u32>,
    results: HashMap<Key, Term>,
    folds: HashMap<Vec<u32>, Term>,
    /// The estimated size of the nodes and results, and the size at which those that nothing uses are freed.
    bytes: u64,
    sweep_at: u64,
}

impl Diagrams {
    pub fn new(effort: Rc<Effort>) -> Diagrams {
        let constant = |id: u32, holds: Holds, shape: Shape| Term(Rc::new(Node { id, holds, shape }));
        let truths = [(1, Value::False), (2, Value::True)]
            .map(|(id, truth)| constant(id, Holds::of(&truth), Shape::Leaf(truth)));
        Diagrams {
            effort,
            truths,
            undefined: constant(3, Holds::UNDEFINED, Shape::Undefined),
            nodes: IndexSet::default(),
            last_id: 3,
            partitions: Partitions::default(),
            works: HashMap::default(),
            results: HashMap::default(),
            folds: HashMap::default(),
            bytes: 0,
            sweep_at: 0,
        }
    }

    /// The value may hold no function, since those cannot be compared.
    pub fn leaf(&mut self, value: Value) -> Result<Term> {
        if let Some(truth) = value.as_truth() {
            return Ok(self.truth(truth));
        }
        self.effort.spend(1 + (value.footprint().bytes / 64) as usize)?;
        self.intern(Holds::of(&value), Shape::Leaf(value))
    }

    pub fn truth(&self, truth: bool) -> Term {
        self.truths[usize::from(truth)].clone()
    }

    pub fn undefined(&self) -> Term {
        self.undefined.clone()
    }

    /// The table that gives each face its own leaf.
    pub fn table(&mut self, faces: Children) -> Result<Term> {
        let partition = self.partitions.finest(faces.len(), &self.effort)?;
        self.test(TABLE, partition, faces)
    }

    /// A table as a diagram that can be combined with those of other places.
    pub fn at_level(&mut self, table: &Term, level: Level) -> Result<Term> {
        let Shape::Test { partition, children, .. } = &table.shape else { return Ok(table.clone()) };
        self.remembered([AT_LEVEL, table.id, level, 0, 0], |diagrams| {
            diagrams.test(level, partition.clone(), children.clone())
        })
    }

    /// Applies a function leaf by leaf. No operand may have an undefined leaf.
    pub fn apply(&mut self, work: Work, operands: &[&Term], function: &mut LeafFunction<'_>) -> Result<Term> {
        let work = self.begin(work);
        self.at_values(work, operands, function)
    }

    fn at_values(&mut self, work: u32, operands: &[&Term], function: &mut LeafFunction<'_>) -> Result<Term> {
        self.combine(work, operands, &mut |leaves| {
            function(&leaves.iter().filter_map(|leaf| leaf.value()).collect::<SmallVec<[_; MOST_OPERANDS]>>())
        })
    }

    /// Applies a function to a start and to each item in turn. Each item is a leaf, or one test at a later level than those
    /// before. This builds the result once, where [`Diagrams::apply`] would build it again for each item.
    pub fn fold(&mut self, work: Work, start: &Term, items: &[Term], function: &mut LeafFunction<'_>) -> Result<Term> {
        let work = self.begin(work);
        let key: Vec<_> = [work, start.id].into_iter().chain(items.iter().map(|item| item.id)).collect();
        if let Some(known) = self.folds.get(&key) {
            return Ok(known.clone());
        }
        // For each item, the values so far that come to it, and where each leads for each of its leaves.
        let mut rounds = Vec::new();
        let mut values: IndexSet<Term, RandomState> = IndexSet::from_iter([start.clone()]);
        let mut bytes = 0;
        for item in items {
            let leaves = if item.children().is_empty() { std::slice::from_ref(item) } else { item.children() };
            bytes += (NODE_BYTES + 12 * leaves.len() as u64) * values.len() as u64;
            self.effort.has_room_for(bytes)?;
            self.effort.spend(values.len() * leaves.len() / 4)?;
            let mut leads_to = Vec::with_capacity(values.len() * leaves.len());
            for so_far in std::mem::take(&mut values) {
                for leaf in leaves {
                    let next = if so_far.is_undefined() {
                        so_far.clone()
                    } else {
                        self.at_values(work, &[&so_far, leaf], function)?
                    };
                    leads_to.push(values.insert_full(next).0 as u32);
                }
            }
            rounds.push(leads_to);
        }
        let mut nodes = Vec::from_iter(values);
        for (item, leads_to) in items.iter().zip(rounds).rev() {
            let node = |next: &[u32]| {
                let mut children: Children = next.iter().map(|&next| nodes[next as usize].clone()).collect();
                match &item.shape {
                    Shape::Test { level, partition, .. } => self.test(*level, partition.clone(), children),
                    _ => Ok(children.swap_remove(0)),
                }
            };
            nodes = leads_to.chunks(item.children().len().max(1)).map(node).collect::<Result<_>>()?;
        }
        self.grow(RESULT_BYTES + 4 * key.len() as u64)?;
        self.folds.insert(key, nodes[0].clone());
        Ok(nodes.swap_remove(0))
    }

    /// One diagram where the condition is true, and the other where it is false.
    pub fn select(&mut self, condition: &Term, then: &Term, otherwise: &Term) -> Result<Term> {
        self.sweep_if_due();
        self.combine(SELECT, &[condition, then, otherwise], &mut |_| Ok(None))
    }

    pub fn and(&mut self, a: &Term, b: &Term) -> Result<Term> {
        self.select(a, b, &self.truth(false))
    }

    /// The truth that is true where a diagram has this leaf.
    pub fn is(&mut self, term: &Term, leaf: &Term) -> Result<Term> {
        let work = self.begin(Work::Is);
        self.combine(work, &[term, leaf], &mut |leaves| Ok(Some((leaves[0] == leaves[1]).into())))
    }

    /// Gives each undefined leaf a neighbour's value. That is for leaves that no deal comes to, where any value will do.
    pub fn fill_undefined(&mut self, term: &Term) -> Result<Term> {
        let Shape::Test { level, partition, children } = &term.shape else { return Ok(term.clone()) };
        if !term.holds.has(Holds::UNDEFINED) {
            return Ok(term.clone());
        }
        self.remembered([FILL_UNDEFINED, term.id, 0, 0, 0], |diagrams| {
            let neighbour = children.iter().find(|child| !child.is_undefined()).unwrap_or(&children[0]);
            let fill = |child: &Term| diagrams.fill_undefined(if child.is_undefined() { neighbour } else { child });
            let children = children.iter().map(fill).collect::<Result<_>>()?;
            diagrams.test(*level, partition.clone(), children)
        })
    }

    fn begin(&mut self, work: Work) -> u32 {
        self.sweep_if_due();
        let next = FIRST_WORK + self.works.len() as u32;
        *self.works.entry(work).or_insert(next)
    }

    /// Goes down all the operands together, a level at a time.
    fn combine(&mut self, work: u32, operands: &[&Term], at_leaves: &mut AtLeaves<'_>) -> Result<Term> {
        if let (SELECT, &[condition, then, otherwise]) = (work, operands) {
            match [condition, then, otherwise].map(Term::value) {
                [Some(Value::True), ..] => return Ok(then.clone()),
                [Some(_), ..] => return Ok(otherwise.clone()),
                [_, Some(Value::True), Some(Value::False)] => return Ok(condition.clone()),
                _ if then == otherwise => return Ok(then.clone()),
                _ => {}
            }
        }
        let mut key = [work, 0, 0, 0, 0];
        key[1..].iter_mut().zip(operands).for_each(|(id, operand)| *id = operand.id);
        self.remembered(key, |diagrams| {
            let level = operands.iter().map(|operand| operand.level()).min().unwrap_or(LEAF);
            let Some(partition) = diagrams.classes_at(level, operands)? else {
                diagrams.effort.spend(2)?;
                return match at_leaves(operands)? {
                    Some(value) => diagrams.leaf(value),
                    None => Ok(diagrams.undefined()),
                };
            };
            let mut children = Children::with_capacity(partition.examples.len());
            for &face in &partition.examples {
                let rest: SmallVec<[_; MOST_OPERANDS]> = operands.iter().map(|term| term.after(level, face)).collect();
                children.push(diagrams.combine(work, &rest, at_leaves)?);
            }
            diagrams.test(level, partition, children)
        })
    }

    /// The classes that the operands' tests at a level tell apart, if there are any such tests.
    fn classes_at(&mut self, asked: Level, operands: &[&Term]) -> Result<Option<Rc<Partition>>> {
        let mut classes = None;
        for operand in operands {
            if let Shape::Test { level, partition, .. } = &operand.shape
                && *level == asked
            {
                classes =
                    Some(self.partitions.refine(classes.as_ref().unwrap_or(partition), partition, &self.effort)?);
            }
        }
        Ok(classes)
    }

    /// A test, with the classes that lead to the same child joined.
    fn test(&mut self, level: Level, mut partition: Rc<Partition>, mut children: Children) -> Result<Term> {
        self.effort.spend(children.len())?;
        if children.iter().all(|child| *child == children[0]) {
            return Ok(children.swap_remove(0));
        } else if children.len() > 2 {
            let new_class = numbered(children.iter());
            if new_class.last() != Some(&(children.len() as u32 - 1)) {
                let coarser = self.partitions.coarsen(&partition, new_class, &self.effort)?;
                let child = |&face: &u32| children[partition.class_of[face as usize] as usize].clone();
                children = coarser.examples.iter().map(child).collect();
                partition = coarser;
            }
        }
        let holds = children.iter().fold(Holds::default(), |holds, child| holds.and(child.holds));
        self.intern(holds, Shape::Test { level, partition, children })
    }

    fn intern(&mut self, holds: Holds, shape: Shape) -> Result<Term> {
        let node = Node { id: self.last_id.checked_add(1).ok_or(Stop::TooLarge)?, holds, shape };
        if let Some(known) = self.nodes.get(&node) {
            return Ok(Term(known.clone()));
        }
        self.last_id = node.id;
        self.grow(bytes_of(&node))?;
        let node = Rc::new(node);
        self.nodes.insert(node.clone());
        Ok(Term(node))
    }

    fn remembered(&mut self, key: Key, work: impl FnOnce(&mut Diagrams) -> Result<Term>) -> Result<Term> {
        if let Some(known) = self.results.get(&key) {
            return Ok(known.clone());
        }
        let result = work(self)?;
        self.grow(RESULT_BYTES)?;
        self.results.insert(key, result.clone());
        Ok(result)
    }

    fn grow(&mut self, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        self.effort.hold(bytes)
    }

    /// Forgets all results, and frees the nodes that only this table holds.
    fn sweep_if_due(&mut self) {
        let room = (self.effort.most_bytes() / 8).min(32 << 20);
        if self.bytes < self.sweep_at + room {
            return;
        }
        self.results.clear();
        self.folds.clear();
        // Parents go first, which may leave their children unused.
        let kept: Vec<_> = self.nodes.drain(..).rev().filter(|node| Rc::strong_count(node) > 1).collect();
        self.sweep_at = kept.iter().map(|node| bytes_of(node)).sum();
        self.effort.release(self.bytes - self.sweep_at);
        self.bytes = self.sweep_at;
        self.nodes.extend(kept.into_iter().rev());
    }
}

fn bytes_of(node: &Node) -> u64 {
    NODE_BYTES
        + match &node.shape {
            Shape::Leaf(value) => value.footprint().bytes,
            Shape::Undefined => 0,
            Shape::Test { children, .. } => 8 * children.len() as u64,
        }
}
