//! Where chance leads, once the actions are settled.

use dashu_base::BitTest;
use dashu_ratio::RBig;
use foldhash::HashMap;

use super::components::components;
use super::equations::{Equation, solve};
use super::process::{Edge, Node, Process, Spend};

impl Process {
    /// How often, on average, each node is visited from some starts that have chances. For a node with no edges, that
    /// is the chance of ending there. Every node must lead to one of those.
    pub fn visits<'a>(
        &self,
        starts: Vec<(Node, RBig)>,
        edges: impl Fn(Node) -> &'a [Edge],
        spend: Spend<'_>,
    ) -> Option<Vec<(Node, RBig)>> {
        let components = components(starts.iter().map(|&(node, _)| node), &edges, |_| true);
        let mut arriving: HashMap<Node, RBig> = HashMap::default();
        starts.into_iter().for_each(|(node, chance)| *arriving.entry(node).or_default() += chance);
        let mut visits = Vec::new();
        for nodes in components.into_iter().rev() {
            let mut counts: Vec<_> = nodes.iter().map(|node| arriving.remove(node).unwrap_or_default()).collect();
            let mut indexes: HashMap<Node, usize> = HashMap::default();
            if nodes.len() > 1 || edges(nodes[0]).iter().any(|edge| edge.to() == nodes[0]) {
                indexes.extend(nodes.iter().copied().zip(0..));
                let mut equations: Vec<_> =
                    counts.into_iter().map(|constant| Equation { terms: Vec::new(), constant }).collect();
                for (from, edge) in
                    nodes.iter().enumerate().flat_map(|(from, &node)| edges(node).iter().map(move |edge| (from, edge)))
                {
                    if let Some(&to) = indexes.get(&edge.to()) {
                        equations[to].terms.push((from, &self.chances[edge.chance]));
                    }
                }
                counts = solve(&equations, spend)?;
            }
            for (node, count) in nodes.into_iter().zip(counts) {
                spend((1 + edges(node).len()) * (8 + count.denominator().bit_len() / 16))?;
                for edge in edges(node).iter().filter(|edge| !indexes.contains_key(&edge.to())) {
                    *arriving.entry(edge.to()).or_default() += &count * &self.chances[edge.chance];
                }
                visits.push((node, count));
            }
        }
        Some(visits)
    }
}
