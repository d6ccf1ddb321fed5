//! The graph of a Markov decision process, stored in flat arrays, and the chances on its edges.

use std::ops::Range;

use dashu_ratio::RBig;
use foldhash::HashMap;
use indexmap::IndexSet;

use crate::core::ids::index_type;

index_type! {
    /// A node. Nodes, actions and edges are each numbered from 0, in the order that they were added.
    NodeId
}
index_type!(ActionId);
index_type!(EdgeId);
index_type! {
    /// A fraction in a table of [`Chances`].
    ChanceId
}

/// The solvers report their work to this, in steps, and stop if it refuses.
pub type Spend<'a> = &'a dyn Fn(usize) -> Result<(), OutOfSteps>;

#[derive(Debug)]
pub struct OutOfSteps;

#[derive(Clone, Copy, PartialEq)]
pub struct Edge {
    pub to: NodeId,
    pub chance: ChanceId,
}

/// Interned fractions. A game has many edges but few different chances, so each is stored once, and products are
/// memoised.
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
    pub const CERTAIN: ChanceId = ChanceId::new(0);

    pub fn intern(&mut self, chance: RBig) -> ChanceId {
        ChanceId::new(self.values.insert_full(chance).0)
    }

    pub fn ratio(&mut self, ways: u64, out_of: u64) -> ChanceId {
        let intern = || ChanceId::new(self.values.insert_full(RBig::from_parts(ways.into(), out_of.into())).0);
        *self.ratios.entry((ways, out_of)).or_insert_with(intern)
    }

    pub fn times(&mut self, a: ChanceId, b: ChanceId) -> ChanceId {
        if a == Chances::CERTAIN {
            return b;
        }
        let intern = || ChanceId::new(self.values.insert_full(&self.values[a.index()] * &self.values[b.index()]).0);
        *self.products.entry((a, b)).or_insert_with(intern)
    }

    pub fn iter(&self) -> impl Iterator<Item = &RBig> {
        self.values.iter()
    }
}

impl std::ops::Index<ChanceId> for Chances {
    type Output = RBig;

    fn index(&self, id: ChanceId) -> &RBig {
        &self.values[id.index()]
    }
}

/// A Markov decision process. Every node has at least one action, and the chances of an action's edges add up to 1,
/// unless it has none.
///
/// It is built a node at a time: call [`Mdp::add_action`] for each action, and then [`Mdp::finish_node`]. An edge may
/// lead to a node that has not been built yet.
#[derive(Default)]
pub struct Mdp {
    /// For each node, where its actions end. They start where those of the node before end.
    action_ends: Vec<u32>,
    /// The same for the edges of each action.
    edge_ends: Vec<u32>,
    edges: Vec<Edge>,
    pub chances: Chances,
}

fn range_at(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[index] as usize
}

impl Mdp {
    pub fn with_chances(chances: Chances) -> Mdp {
        Mdp { chances, ..Mdp::default() }
    }

    pub fn add_action(&mut self, edges: impl IntoIterator<Item = Edge>) {
        self.edges.extend(edges);
        self.edge_ends.push(self.edges.len() as u32);
    }

    pub fn finish_node(&mut self) {
        self.action_ends.push(self.edge_ends.len() as u32);
    }

    /// Makes each edge lead to the node that stands in for its own.
    pub fn redirect(&mut self, stand_ins: &[NodeId]) {
        self.edges.iter_mut().for_each(|edge| edge.to = stand_ins[edge.to]);
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + DoubleEndedIterator + use<> {
        (0..self.action_ends.len()).map(NodeId::new)
    }

    pub fn actions(&self, node: NodeId) -> impl ExactSizeIterator<Item = ActionId> + Clone + use<> {
        range_at(&self.action_ends, node.index()).map(ActionId::new)
    }

    /// One of a node's actions, by its position among them, which is called the *option*.
    pub fn action(&self, node: NodeId, option: usize) -> ActionId {
        ActionId::new(range_at(&self.action_ends, node.index()).start + option)
    }

    /// The inverse of [`Mdp::action`].
    pub fn option(&self, node: NodeId, action: ActionId) -> usize {
        action.index() - self.action(node, 0).index()
    }

    pub fn edges(&self, action: ActionId) -> &[Edge] {
        &self.edges[range_at(&self.edge_ends, action.index())]
    }

    /// Counts up without end from the id of an action's first edge. Zip it with [`Mdp::edges`] or [`Mdp::all_edges`] to
    /// get each edge with its id.
    pub fn edge_ids(&self, action: ActionId) -> impl Iterator<Item = EdgeId> + use<> {
        (range_at(&self.edge_ends, action.index()).start..).map(EdgeId::new)
    }

    /// The edges of all of a node's actions.
    pub fn all_edges(&self, node: NodeId) -> &[Edge] {
        let actions = range_at(&self.action_ends, node.index());
        &self.edges[range_at(&self.edge_ends, actions.start).start..self.edge_ends[actions.end - 1] as usize]
    }

    pub fn is_terminal(&self, node: NodeId) -> bool {
        self.all_edges(node).is_empty()
    }

    /// The nodes that some actions can lead to from a start, nearest first, beginning with the start itself.
    pub fn reachable<A: IntoIterator<Item = ActionId>>(
        &self,
        start: NodeId,
        actions: impl Fn(NodeId) -> A,
    ) -> Vec<NodeId> {
        let mut is_found = vec![false; self.nodes().len()];
        is_found[start] = true;
        let mut found = vec![start];
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            let edges = actions(node).into_iter().flat_map(|action| self.edges(action));
            found.extend(edges.map(|edge| edge.to).filter(|&to| !std::mem::replace(&mut is_found[to], true)));
            next += 1;
        }
        found
    }

    /// For each node, whether some path of allowed actions leads from it to a goal. It searches back from the goals.
    pub fn can_reach(
        &self,
        is_goal: impl Fn(NodeId) -> bool,
        is_allowed: impl Fn(NodeId, ActionId) -> bool,
    ) -> Vec<bool> {
        let mut reaches: Vec<bool> = self.nodes().map(is_goal).collect();
        if !reaches.contains(&true) {
            return reaches;
        }
        let successors = |node: NodeId| {
            let allowed = &is_allowed;
            self.actions(node)
                .filter(move |&action| allowed(node, action))
                .flat_map(|it| self.edges(it))
                .map(|it| it.to)
        };
        // Most edges lead to a later node, so one pass from the last node to the first leaves little to search.
        for node in self.nodes().rev() {
            reaches[node] = reaches[node] || successors(node).any(|to| reaches[to]);
        }
        let mut waiting: Vec<NodeId> = self.nodes().filter(|&node| reaches[node]).collect();
        // The edges into each node make a linked list, which saves allocating a `Vec` for each of a million nodes. An
        // entry of `links` has the node that an edge comes from, and the index of the next entry.
        const END_OF_LIST: u32 = u32::MAX;
        let mut first_link = vec![END_OF_LIST; reaches.len()];
        let mut links = Vec::new();
        for node in self.nodes().filter(|&node| !reaches[node]) {
            for to in successors(node) {
                let next = std::mem::replace(&mut first_link[to], links.len() as u32);
                links.push((node, next));
            }
        }
        while let Some(node) = waiting.pop() {
            let mut link = first_link[node];
            while let Some(&(from, next)) = links.get(link as usize) {
                if !std::mem::replace(&mut reaches[from], true) {
                    waiting.push(from);
                }
                link = next;
            }
        }
        reaches
    }
}
