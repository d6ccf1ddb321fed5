//! Finds out whether a game has *perfect information*: whether each thinker can work out the state at each of their
//! decisions, from all that they have seen. In Nim they can, even if `seen` is `none`, since every play is open.
//!
//! This follows the set of states that the game may be in, for each thing that a player can see next. That is the *subset
//! construction* (Rabin and Scott, 1959), and it ends even if the game goes round. In a game with hidden cards it stops
//! early, at the first decision whose set has two states.

use std::collections::BTreeMap;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::sights::Sights;
use crate::chance::{Move, PlayerPolicy, Policy, Sight};
use crate::core::markov::{Edge, NodeId};
use crate::game::explore::{START, SightId};
use crate::game::interpreter::{GameEffort, Result};
use crate::value::Value;

/// Where the game may be, for all that a player knows.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Whereabouts {
    /// It has just come to one of these states, which are in order.
    ArrivingAt(Vec<NodeId>),
    /// The player has been asked, in this state.
    Deciding(NodeId),
}

/// A step of the automaton: from the whereabouts with one number, on a sight, to those with another.
struct Transition {
    from: usize,
    sight: Sight,
    to: usize,
    decision: Option<NodeId>,
}

/// For each thinker, an automaton that reads their sights and tells the state at each of their decisions.
pub struct Knowledge(Vec<(Value, Vec<Transition>)>);

impl Knowledge {
    pub fn if_perfect(sights: &Sights<'_>, thinkers: &[Value], effort: &GameEffort) -> Result<Option<Knowledge>> {
        let mut automata = Vec::new();
        for player in thinkers {
            let Some(transitions) = follow(sights, player, effort)? else { return Ok(None) };
            automata.push((player.clone(), transitions));
        }
        Ok(Some(Knowledge(automata)))
    }

    /// The play that makes the `move_at` each state, in the form that a random performance can follow.
    pub fn into_policy(self, move_at: impl Fn(NodeId) -> Move) -> Policy {
        let entry = |Transition { from, sight, to, decision }| {
            let chosen = decision.map_or(Move::Note, &move_at);
            (((from > 0).then_some(from), sight), (to, chosen))
        };
        let policy = |(player, transitions): (Value, Vec<Transition>)| PlayerPolicy {
            player,
            moves: transitions.into_iter().map(entry).collect(),
        };
        Policy { players: self.0.into_iter().map(policy).collect() }
    }
}

fn follow(sights: &Sights<'_>, player: &Value, effort: &GameEffort) -> Result<Option<Vec<Transition>>> {
    let mut found: IndexSet<Whereabouts, RandomState> = IndexSet::from_iter([Whereabouts::ArrivingAt(vec![START])]);
    let mut transitions = Vec::new();
    let mut from = 0;
    while let Some(whereabouts) = found.get_index(from) {
        for (sight, mut states) in next_sights(sights, player, whereabouts, effort)? {
            states.sort_unstable();
            states.dedup();
            effort.hold(160 + 4 * states.len() as u64)?;
            let (next, decision) = match (sight, &states[..]) {
                (SightId::Asked(_), &[state]) => (Whereabouts::Deciding(state), Some(state)),
                (SightId::Asked(_), _) => return Ok(None),
                (SightId::Told(_), _) => (Whereabouts::ArrivingAt(states), None),
            };
            transitions.push(Transition { from, sight: sights.sight(sight), to: found.insert_full(next).0, decision });
        }
        from += 1;
    }
    Ok(Some(transitions))
}

/// Lets the game run on, unseen, until the player next sees something. Gives the states that fit each such sight.
fn next_sights(
    sights: &Sights<'_>,
    player: &Value,
    whereabouts: &Whereabouts,
    effort: &GameEffort,
) -> Result<BTreeMap<SightId, Vec<NodeId>>> {
    let (graph, mdp) = (sights.graph, &sights.graph.mdp);
    let (mut waiting, has_been_asked) = match whereabouts {
        Whereabouts::ArrivingAt(states) => (states.clone(), false),
        &Whereabouts::Deciding(state) => (vec![state], true),
    };
    let mut next: BTreeMap<SightId, Vec<NodeId>> = BTreeMap::new();
    let mut visited = HashSet::default();
    while let Some(node) = waiting.pop() {
        if !visited.insert(node) {
            continue;
        }
        effort.spend(4 + mdp.all_edges(node).len())?;
        let sight = graph.sight_at(node, player).filter(|_| !has_been_asked);
        if let Some(asked @ SightId::Asked(_)) = sight {
            next.entry(asked).or_default().push(node);
            continue;
        }
        let mut follow = |sight: Option<SightId>, edges: &[Edge]| {
            sight.map_or(&mut waiting, |sight| next.entry(sight).or_default()).extend(edges.iter().map(|edge| edge.to));
        };
        if sights.plays(node).is_empty() {
            follow(sight, mdp.all_edges(node));
        }
        for &play in sights.plays(node).iter() {
            follow(sights.sight_of(play, player), mdp.edges(mdp.action(node, play.option)));
        }
    }
    Ok(next)
}
