//! Makes and combines diagrams, with the three usual techniques (Brace, Rudell and Bryant, 1990).
//!
//! - *Hash-consing*: a new node is first looked up in a table of all nodes, so equal nodes are shared.
//! - *Apply*: to add two diagrams, say, walk down both together and add the values at their leaves.
//! - *Memoisation*: each result of apply is kept under its operation and operands. A node that many paths share is then
//!   visited once, and later cards and later cases reuse most of the work.

use std::cmp::Ordering;
use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::ids::{DeckId, Face, Level, NodeId};
use super::node::{Children, Diagram, DiagramNode, KindSet, LEAF, NodeShape, TABLE};
use super::partition::{Partition, Partitions, numbered};
use crate::ops::Fit;
use crate::solve::effort::{Result, SolverEffort, SolverStop};
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Kind, OperationId, Same, Value};

/// The most diagrams that apply can combine. No operation of the language has more parameters than this.
const MOST_OPERANDS: usize = 4;
/// Estimates of the memory that a node and a memoised result take, with their entries in the hash tables.
const NODE_BYTES: u64 = 96;
const RESULT_BYTES: u64 = 40;

/// Computes a leaf of the result from a leaf of each operand. `None` makes it undefined.
pub type LeafFunction<'a> = dyn FnMut(&[&Value]) -> Result<Option<Value>> + 'a;
type AtLeaves<'a> = dyn FnMut(&[&Diagram]) -> Result<Option<Value>> + 'a;

/// The name of a function that is applied at the leaves. Closures cannot be compared, so results are memoised under
/// this name instead. A name must therefore always come with the same function, and carry anything that the closure
/// captures and that can change its result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LeafOp {
    AddToSet,
    Append,
    AppendNumber,
    Arithmetic(Arithmetic),
    Better(Ordering),
    Compare(Comparison),
    Count,
    EachItem(OperationId),
    Equal,
    Field,
    Fits(Fit),
    HasItem(usize),
    InStretch(NodeId, DeckId),
    InsertIfNew,
    InsertIfUseful,
    InsertInOrder,
    Is,
    IsKey,
    IsNew,
    Item(usize),
    ItemAt,
    ItemsAt(usize),
    Join,
    LongestFirst,
    MakeMap,
    Matches,
    MeetsAll(usize),
    Negate,
    NotFalse,
    OfKind(Kind),
    OneMoreDropped,
    Operation(OperationId),
    OrderOfKeys,
    Pass,
    Position(i64),
    Print,
    Range,
    RunLength,
    SortedEnd(Ordering, usize),
    Turn,
}

/// The id of an operation, and then those of its operands, padded with zeros. No node has the id 0.
type MemoKey = [u32; 1 + MOST_OPERANDS];

/// An operation as a number, which is quick to hash. The builder's own come first, and then each [`LeafOp`] as it is met.
#[derive(Clone, Copy, PartialEq)]
struct MemoId(u32);
const IF_THEN_ELSE: MemoId = MemoId(0);
const FILL_UNDEFINED: MemoId = MemoId(1);
const AT_LEVEL: MemoId = MemoId(2);
const FIRST_LEAF_OP: u32 = 3;

pub struct DiagramBuilder {
    effort: Rc<SolverEffort>,
    truths: [Diagram; 2],
    undefined: Diagram,
    /// The table for hash-consing, which has every node but those three. It is in order of creation, so children come
    /// before their parents.
    nodes: IndexSet<Rc<DiagramNode>, RandomState>,
    last_id: u32,
    partitions: Partitions,
    memo_ids: HashMap<LeafOp, MemoId>,
    /// The memo of apply.
    results: HashMap<MemoKey, Diagram>,
    /// The memo of [`DiagramBuilder::fold`], which has any number of operands.
    folds: HashMap<Vec<u32>, Diagram>,
    /// The estimated size of the nodes and the memo.
    bytes: u64,
    /// What `bytes` was just after the last garbage collection.
    live_bytes: u64,
}

impl DiagramBuilder {
    pub fn new(effort: Rc<SolverEffort>) -> DiagramBuilder {
        let constant = |id, kinds, shape| Diagram(Rc::new(DiagramNode { id: NodeId(id), kinds, shape }));
        let truths = [(1, Value::False), (2, Value::True)]
            .map(|(id, truth)| constant(id, KindSet::of(&truth), NodeShape::Leaf(Same(truth))));
        DiagramBuilder {
            effort,
            truths,
            undefined: constant(3, KindSet::UNDEFINED, NodeShape::Undefined),
            nodes: IndexSet::default(),
            last_id: 3,
            partitions: Partitions::default(),
            memo_ids: HashMap::default(),
            results: HashMap::default(),
            folds: HashMap::default(),
            bytes: 0,
            live_bytes: 0,
        }
    }

    /// The value may not hold a function, since functions cannot be compared.
    pub fn leaf(&mut self, value: Value) -> Result<Diagram> {
        if let Some(truth) = value.as_truth() {
            return Ok(self.truth(truth));
        }
        self.effort.spend(1 + (value.footprint().bytes / 64) as usize)?;
        self.hash_cons(KindSet::of(&value), NodeShape::Leaf(Same(value)))
    }

    pub fn truth(&self, truth: bool) -> Diagram {
        self.truths[usize::from(truth)].clone()
    }

    pub fn undefined(&self) -> Diagram {
        self.undefined.clone()
    }

    /// The table that maps each face to the leaf at its index.
    pub fn table(&mut self, faces: Children) -> Result<Diagram> {
        let partition = self.partitions.finest(faces.len(), &self.effort)?;
        self.decision(TABLE, partition, faces)
    }

    /// A copy of a table that tests the place at this level, and so can be combined with other places' diagrams.
    pub fn at_level(&mut self, table: &Diagram, level: Level) -> Result<Diagram> {
        let NodeShape::Decision { partition, children, .. } = &table.shape else { return Ok(table.clone()) };
        self.memoised([AT_LEVEL.0, table.id.0, level.0, 0, 0], |builder| {
            builder.decision(level, partition.clone(), children.clone())
        })
    }

    /// The diagram whose value in each deal is the function of the operands' values in that deal. No operand may have
    /// an undefined leaf.
    pub fn apply(&mut self, op: LeafOp, operands: &[&Diagram], function: &mut LeafFunction<'_>) -> Result<Diagram> {
        // A memo key has no room for more, and one that left an operand out would give wrong answers.
        if operands.len() > MOST_OPERANDS {
            return Err(SolverStop::TooLarge);
        }
        let op = self.begin(op);
        self.at_values(op, operands, function)
    }

    fn at_values(&mut self, op: MemoId, operands: &[&Diagram], function: &mut LeafFunction<'_>) -> Result<Diagram> {
        self.combine(op, operands, &mut |leaves| {
            function(&leaves.iter().filter_map(|leaf| leaf.value()).collect::<SmallVec<[_; MOST_OPERANDS]>>())
        })
    }

    /// Folds a function over some items, as when counting cards. `start` must be a leaf. Each item must be a leaf, or a
    /// single decision node at a later level than the items before it.
    ///
    /// Calling [`DiagramBuilder::apply`] for each item would rebuild the whole diagram each time. This goes forward
    /// once, to find which running values can occur before each item, and then builds the nodes from the bottom up.
    pub fn fold(
        &mut self,
        op: LeafOp,
        start: &Diagram,
        items: &[Diagram],
        function: &mut LeafFunction<'_>,
    ) -> Result<Diagram> {
        let op = self.begin(op);
        let key: Vec<_> = [op.0, start.id.0].into_iter().chain(items.iter().map(|item| item.id.0)).collect();
        if let Some(known) = self.folds.get(&key) {
            return Ok(known.clone());
        }
        // For each item, a grid with a row for each running value and a column for each leaf of the item. A cell is the
        // index of the next running value.
        let mut rounds = Vec::new();
        let mut values: IndexSet<Diagram, RandomState> = IndexSet::from_iter([start.clone()]);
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
                        self.at_values(op, &[&so_far, leaf], function)?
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
                    NodeShape::Decision { level, partition, .. } => self.decision(*level, partition.clone(), children),
                    _ => Ok(children.swap_remove(0)),
                }
            };
            nodes = leads_to.chunks(item.children().len().max(1)).map(node).collect::<Result<_>>()?;
        }
        self.grow(RESULT_BYTES + 4 * key.len() as u64)?;
        self.folds.insert(key, nodes[0].clone());
        Ok(nodes.swap_remove(0))
    }

    /// The diagram that is `then` where the condition is true, and `otherwise` where it is false.
    pub fn if_then_else(&mut self, condition: &Diagram, then: &Diagram, otherwise: &Diagram) -> Result<Diagram> {
        self.collect_garbage_if_due();
        self.combine(IF_THEN_ELSE, &[condition, then, otherwise], &mut |_| Ok(None))
    }

    pub fn and(&mut self, a: &Diagram, b: &Diagram) -> Result<Diagram> {
        self.if_then_else(a, b, &self.truth(false))
    }

    /// The truth that holds in the deals that lead to this leaf.
    pub fn is(&mut self, diagram: &Diagram, leaf: &Diagram) -> Result<Diagram> {
        let op = self.begin(LeafOp::Is);
        self.combine(op, &[diagram, leaf], &mut |leaves| Ok(Some((leaves[0] == leaves[1]).into())))
    }

    /// Replaces each undefined leaf by a sibling. The caller has checked that no deal that matters reaches one, so any
    /// value will do, and reusing a sibling keeps the diagram small.
    pub fn fill_undefined(&mut self, diagram: &Diagram) -> Result<Diagram> {
        let NodeShape::Decision { level, partition, children } = &diagram.shape else { return Ok(diagram.clone()) };
        if !diagram.kinds.has(KindSet::UNDEFINED) {
            return Ok(diagram.clone());
        }
        self.memoised([FILL_UNDEFINED.0, diagram.id.0, 0, 0, 0], |builder| {
            let neighbour = children.iter().find(|child| !child.is_undefined()).unwrap_or(&children[0]);
            let fill = |child: &Diagram| builder.fill_undefined(if child.is_undefined() { neighbour } else { child });
            let children = children.iter().map(fill).collect::<Result<_>>()?;
            builder.decision(*level, partition.clone(), children)
        })
    }

    /// Gives the id of an operation that is about to be applied. Between operations is a safe time to collect garbage.
    fn begin(&mut self, op: LeafOp) -> MemoId {
        self.collect_garbage_if_due();
        let next = FIRST_LEAF_OP + self.memo_ids.len() as u32;
        *self.memo_ids.entry(op).or_insert(MemoId(next))
    }

    /// The recursion of apply. It finds the first level that any operand tests, combines the cofactors for each class
    /// at that level, and makes a node of the results.
    fn combine(&mut self, op: MemoId, operands: &[&Diagram], at_leaves: &mut AtLeaves<'_>) -> Result<Diagram> {
        if let (IF_THEN_ELSE, &[condition, then, otherwise]) = (op, operands) {
            match [condition, then, otherwise].map(Diagram::value) {
                [Some(Value::True), ..] => return Ok(then.clone()),
                [Some(_), ..] => return Ok(otherwise.clone()),
                [_, Some(Value::True), Some(Value::False)] => return Ok(condition.clone()),
                _ if then == otherwise => return Ok(then.clone()),
                _ => {}
            }
        }
        let mut key = [op.0, 0, 0, 0, 0];
        key[1..].iter_mut().zip(operands).for_each(|(id, operand)| *id = operand.id.0);
        self.memoised(key, |builder| {
            let level = operands.iter().map(|operand| operand.level()).min().unwrap_or(LEAF);
            let Some(partition) = builder.classes_at(level, operands)? else {
                builder.effort.spend(2)?;
                return match at_leaves(operands)? {
                    Some(value) => builder.leaf(value),
                    None => Ok(builder.undefined()),
                };
            };
            let mut children = Children::with_capacity(partition.representatives.len());
            for &face in &partition.representatives {
                let rest: SmallVec<[_; MOST_OPERANDS]> =
                    operands.iter().map(|diagram| diagram.cofactor(level, face)).collect();
                children.push(builder.combine(op, &rest, at_leaves)?);
            }
            builder.decision(level, partition, children)
        })
    }

    /// The common refinement of the operands' partitions at a level, or `None` if no operand tests that level.
    fn classes_at(&mut self, asked: Level, operands: &[&Diagram]) -> Result<Option<Rc<Partition>>> {
        let mut classes = None;
        for operand in operands {
            if let NodeShape::Decision { level, partition, .. } = &operand.shape
                && *level == asked
            {
                classes =
                    Some(self.partitions.refine(classes.as_ref().unwrap_or(partition), partition, &self.effort)?);
            }
        }
        Ok(classes)
    }

    /// Makes a reduced decision node: classes with the same child are joined, and if only one is left, the result is
    /// that child.
    fn decision(&mut self, level: Level, mut partition: Rc<Partition>, mut children: Children) -> Result<Diagram> {
        self.effort.spend(children.len())?;
        if children.iter().all(|child| *child == children[0]) {
            return Ok(children.swap_remove(0));
        } else if children.len() > 2 {
            let new_class = numbered(children.iter());
            // The numbers run 0, 1, 2 and so on to the end only if the children all differ.
            if new_class.last() != Some(&(children.len() as u32 - 1)) {
                let coarser = self.partitions.coarsen(&partition, new_class, &self.effort)?;
                let child = |&face: &Face| children[partition.class(face)].clone();
                children = coarser.representatives.iter().map(child).collect();
                partition = coarser;
            }
        }
        let kinds = children.iter().fold(KindSet::default(), |kinds, child| kinds.union(child.kinds));
        self.hash_cons(kinds, NodeShape::Decision { level, partition, children })
    }

    fn hash_cons(&mut self, kinds: KindSet, shape: NodeShape) -> Result<Diagram> {
        let node = DiagramNode { id: NodeId(self.last_id.checked_add(1).ok_or(SolverStop::TooLarge)?), kinds, shape };
        if let Some(known) = self.nodes.get(&node) {
            return Ok(Diagram(known.clone()));
        }
        self.last_id = node.id.0;
        self.grow(bytes_of(&node))?;
        let node = Rc::new(node);
        self.nodes.insert(node.clone());
        Ok(Diagram(node))
    }

    fn memoised(&mut self, key: MemoKey, compute: impl FnOnce(&mut Self) -> Result<Diagram>) -> Result<Diagram> {
        if let Some(known) = self.results.get(&key) {
            return Ok(known.clone());
        }
        let result = compute(self)?;
        self.grow(RESULT_BYTES)?;
        self.results.insert(key, result.clone());
        Ok(result)
    }

    fn grow(&mut self, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        self.effort.hold(bytes)
    }

    /// Empties the memo, and frees the nodes that nothing but the table of nodes refers to.
    fn collect_garbage_if_due(&mut self) {
        // Collecting loses the memo, so it waits until a good deal has been added since the last time.
        let room = (self.effort.most_bytes() / 8).min(32 << 20);
        if self.bytes < self.live_bytes + room {
            return;
        }
        self.results.clear();
        self.folds.clear();
        // Parents are freed first, since that may leave their children unused too.
        let kept: Vec<_> = self.nodes.drain(..).rev().filter(|node| Rc::strong_count(node) > 1).collect();
        self.live_bytes = kept.iter().map(|node| bytes_of(node)).sum();
        self.effort.release(self.bytes - self.live_bytes);
        self.bytes = self.live_bytes;
        self.nodes.extend(kept.into_iter().rev());
    }
}

fn bytes_of(node: &DiagramNode) -> u64 {
    NODE_BYTES
        + match &node.shape {
            NodeShape::Leaf(Same(value)) => value.footprint().bytes,
            NodeShape::Undefined => 0,
            NodeShape::Decision { children, .. } => 8 * children.len() as u64,
        }
}
