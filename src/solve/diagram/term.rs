//! A decision diagram: a value that depends on which cards lie at some places.
//!
//! A *test* asks which class of card lies at one place, and has a child for each answer. A *leaf* is an ordinary value.
//! Places are asked about in the order of their *levels*, and a test whose answer makes no difference is left out.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::partition::Partition;
use crate::value::{Items, Kind, Value};

pub type Level = u32;
/// The level of a leaf, which is below every test.
pub const LEAF: Level = Level::MAX;
/// The level of the one test in a table, whose place is kept beside it.
pub const TABLE: Level = LEAF - 1;

/// Diagrams are interned, so two are the same exactly when they are one node.
#[derive(Clone)]
pub struct Term(pub Rc<Node>);

pub struct Node {
    pub id: u32,
    pub holds: Holds,
    pub shape: Shape,
}

pub enum Shape {
    Leaf(Value),
    /// A leaf with no value, as where an operation raised an error.
    Undefined,
    Test {
        level: Level,
        partition: Rc<Partition>,
        children: Children,
    },
}

pub type Children = SmallVec<[Term; 2]>;

/// What is found among a diagram's leaves: a bit for each kind of value, and two more.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Holds(u16);

impl Holds {
    pub const UNDEFINED: Holds = Holds(1 << 14);
    /// A map at any depth. Only maps can be equal without being the same, so only they make "which one" matter.
    pub const ANY_MAP: Holds = Holds(1 << 15);

    pub fn kind(kind: Kind) -> Holds {
        Holds(1 << kind as u16)
    }

    pub fn of(value: &Value) -> Holds {
        let has_map = match value {
            Value::List(list) if let Items::Values(items) = list.items() => {
                items.iter().any(|item| Holds::of(item).has(Holds::ANY_MAP))
            }
            other => other.kind() == Kind::Map,
        };
        Holds::kind(value.kind()).and(if has_map { Holds::ANY_MAP } else { Holds::default() })
    }

    pub fn and(self, other: Holds) -> Holds {
        Holds(self.0 | other.0)
    }

    pub fn has(self, other: Holds) -> bool {
        self.0 & other.0 != 0
    }

    pub fn shares_a_kind(self, other: Holds) -> bool {
        self.0 & other.0 & !Holds::ANY_MAP.0 != 0
    }

    pub fn is_only(self, kind: Kind) -> bool {
        self.0 & !Holds::ANY_MAP.0 & !Holds::kind(kind).0 == 0
    }
}

impl Term {
    pub fn level(&self) -> Level {
        if let Shape::Test { level, .. } = self.shape { level } else { LEAF }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Shape::Leaf(value) = &self.shape { Some(value) } else { None }
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self.shape, Shape::Undefined)
    }

    pub fn children(&self) -> &[Term] {
        if let Shape::Test { children, .. } = &self.shape { children } else { &[] }
    }

    /// What is left to ask once this face is known to lie at this level, which is no lower than the first test.
    pub fn after(&self, asked: Level, face: u32) -> &Term {
        match &self.shape {
            Shape::Test { level, partition, children } if *level == asked => {
                &children[partition.class_of[face as usize] as usize]
            }
            _ => self,
        }
    }

    /// Each distinct value among the leaves, whether or not any deal leads to it.
    pub fn leaves(&self) -> Vec<&Value> {
        let mut seen = HashSet::default();
        let mut waiting = vec![self];
        let mut leaves = Vec::new();
        while let Some(term) = waiting.pop() {
            if seen.insert(term.id) {
                leaves.extend(term.value());
                waiting.extend(term.children().iter().rev());
            }
        }
        leaves
    }
}

impl std::ops::Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Nodes are compared by shape, which is how an equal one is found when a new one is made.
impl PartialEq for Node {
    fn eq(&self, other: &Node) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Leaf(a), Shape::Leaf(b)) => a.is_same(b),
            (Shape::Undefined, Shape::Undefined) => true,
            (Shape::Test { level, partition, children }, Shape::Test { level: b, partition: p, children: c }) => {
                level == b && partition.id == p.id && children == c
            }
            _ => false,
        }
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.shape {
            Shape::Leaf(value) => value.hash(state),
            Shape::Undefined => {}
            Shape::Test { level, partition, children } => (level, partition.id, &children[..]).hash(state),
        }
    }
}
