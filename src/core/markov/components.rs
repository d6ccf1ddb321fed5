//! Strongly connected components, by Tarjan's method, with no recursion.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::process::{Edge, Node};

/// The components that can be reached from the starts. Each comes after all those that it leads to.
pub fn components<'a>(
    starts: impl IntoIterator<Item = Node>,
    edges: impl Fn(Node) -> &'a [Edge],
    is_wanted: impl Fn(Node) -> bool,
) -> Vec<SmallVec<[Node; 1]>> {
    const FINISHED: usize = usize::MAX;
    let mut found = Vec::new();
    // The nodes whose components are not yet complete, and where each node is among them.
    let mut open = Vec::new();
    let mut places: HashMap<Node, usize> = HashMap::default();
    // The path so far: each node's place, the earliest place that it leads back to, and its untried edges.
    let mut path: Vec<(usize, usize, std::slice::Iter<'a, Edge>)> = Vec::new();
    let mut starts = starts.into_iter();
    loop {
        let next = match path.last_mut() {
            Some((_, _, untried)) => untried.map(|edge| edge.to()).find(|&node| is_wanted(node)),
            None => starts.next(),
        };
        let leads_to = match next {
            Some(node) if let Some(&place) = places.get(&node) => place,
            Some(node) => {
                places.insert(node, open.len());
                path.push((open.len(), open.len(), edges(node).iter()));
                open.push(node);
                continue;
            }
            None => match path.pop() {
                Some((place, earliest, _)) if earliest == place => {
                    places.extend(open[place..].iter().map(|&node| (node, FINISHED)));
                    found.push(open.drain(place..).collect());
                    continue;
                }
                Some((_, earliest, _)) => earliest,
                None => return found,
            },
        };
        if let Some((_, earliest, _)) = path.last_mut() {
            *earliest = leads_to.min(*earliest);
        }
    }
}
