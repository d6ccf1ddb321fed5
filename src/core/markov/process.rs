//! The graph. A node has actions, and an action has edges whose chances come to 1, or none if it ends the game.

use std::ops::Range;

use dashu_ratio::RBig;
use foldhash::HashMap;
use indexmap::IndexSet;

pub type Node = usize;
pub type Action = usize;
pub type ChanceId = u32;

/// Is told of work as it is done, and gives `None` to stop it.
pub type Spend<'a> = &'a dyn Fn(usize) -> Option<()>;

#[derive(Clone, Copy)]
pub struct Edge {
    to: u32,
    pub chance: ChanceId,
}

impl Edge {
    pub fn new(to: Node, chance: ChanceId) -> Edge {
        Edge { to: to as u32, chance }
    }

    pub fn to(self) -> Node {
        self.to as Node
    }
}

/// A game has many edges but few different chances, so each is kept once, and so is each product.
#[derive(Clone)]
pub struct Chances {
    values: IndexSet<RBig, foldhash::fast::RandomState>,
    ratios: HashMap<(u64, u64), ChanceId>,
    products: HashMap<(ChanceId, ChanceId), ChanceId>,
}

impl Default for Chances {
    fn default() -> Chances {
        Chances { values: IndexSet::from_iter([RBig::ONE]), ratios: HashMap::default(), products: HashMap::default() }
    }
}

impl Chances {
    pub const CERTAIN: ChanceId = 0;

    pub fn id(&mut self, chance: RBig) -> ChanceId {
        self.values.insert_full(chance).0 as ChanceId
    }

    pub fn ratio(&mut self, ways: u64, out_of: u64) -> ChanceId {
        let new = || self.values.insert_full(RBig::from_parts(ways.into(), out_of.into())).0 as ChanceId;
        *self.ratios.entry((ways, out_of)).or_insert_with(new)
    }

    pub fn times(&mut self, a: ChanceId, b: ChanceId) -> ChanceId {
        if a == Chances::CERTAIN {
            return b;
        }
        let new = || self.values.insert_full(&self.values[a as usize] * &self.values[b as usize]).0 as ChanceId;
        *self.products.entry((a, b)).or_insert_with(new)
    }

    pub fn iter(&self) -> impl Iterator<Item = &RBig> {
        self.values.iter()
    }
}

impl std::ops::Index<ChanceId> for Chances {
    type Output = RBig;

    fn index(&self, id: ChanceId) -> &RBig {
        &self.values[id as usize]
    }
}

/// It is built node by node, in order, and an edge may lead to a node that is yet to come.
#[derive(Default)]
pub struct Process {
    /// Where each node's actions end, and each action's edges.
    action_ends: Vec<u32>,
    edge_ends: Vec<u32>,
    edges: Vec<Edge>,
    pub chances: Chances,
}

fn stretch(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[index] as usize
}

impl Process {
    /// Adds an action to the node that is being built.
    pub fn add_action(&mut self, edges: impl IntoIterator<Item = Edge>) {
        self.edges.extend(edges);
        self.edge_ends.push(self.edges.len() as u32);
    }

    pub fn finish_node(&mut self) {
        self.action_ends.push(self.edge_ends.len() as u32);
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.action_ends.len()
    }

    pub fn action_count(&self) -> usize {
        self.edge_ends.len()
    }

    pub fn actions(&self, node: Node) -> Range<Action> {
        stretch(&self.action_ends, node)
    }

    /// The numbers of an action's edges, among all the edges in the order that they were added.
    pub fn edge_numbers(&self, action: Action) -> Range<usize> {
        stretch(&self.edge_ends, action)
    }

    pub fn edges(&self, action: Action) -> &[Edge] {
        &self.edges[self.edge_numbers(action)]
    }

    /// The edges of all of a node's actions.
    pub fn all_edges(&self, node: Node) -> &[Edge] {
        let actions = self.actions(node);
        &self.edges[self.edge_numbers(actions.start).start..self.edge_numbers(actions.end - 1).end]
    }

    /// For each node, whether some path of allowed actions leads from it to a goal.
    pub fn reaching(&self, is_goal: impl Fn(Node) -> bool, is_allowed: impl Fn(Node, Action) -> bool) -> Vec<bool> {
        let mut reaches: Vec<bool> = self.nodes().map(is_goal).collect();
        let mut waiting: Vec<Node> = self.nodes().filter(|&node| reaches[node]).collect();
        if waiting.is_empty() {
            return reaches;
        }
        // For each node, a linked list of the edges into it: the node that each comes from, and the next in the list.
        let mut first_into = vec![u32::MAX; reaches.len()];
        let mut into = Vec::with_capacity(self.edges.len());
        for node in self.nodes() {
            for edge in self.actions(node).filter(|&action| is_allowed(node, action)).flat_map(|it| self.edges(it)) {
                let next = std::mem::replace(&mut first_into[edge.to()], into.len() as u32);
                into.push((node as u32, next));
            }
        }
        while let Some(node) = waiting.pop() {
            let mut next = first_into[node];
            while let Some(&(from, after)) = into.get(next as usize) {
                waiting.extend((!std::mem::replace(&mut reaches[from as usize], true)).then_some(from as Node));
                next = after;
            }
        }
        reaches
    }
}
