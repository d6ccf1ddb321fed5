//! Unfolds the graph of states into a game tree, for thinkers who may not know the state.
//!
//! Many ways of playing can lead to one state, and a player remembers which it was. So this walks every path, and
//! carries along each thinker's *history*: all that they have seen on it. The decisions at which a thinker has one history
//! are an information set. The tree itself is never stored, only the information sets and the leaves, which is all that
//! the sequence form needs.

use std::rc::Rc;

use dashu_ratio::RBig;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use smallvec::{SmallVec, smallvec};

use super::scores::Scores;
use super::sights::{Play, Sights};
use crate::core::extensive::{AmountId, InformationSetId, Payoff, SequenceForm, SequenceId, Sequences};
use crate::core::ids::index_type;
use crate::core::markov::{ActionId, ChanceId, Chances, Edge, NodeId, components, has_cycle};
use crate::game::explore::{START, SightId, StateKind};
use crate::game::interpreter::{GameEffort, Result, spending};
use crate::source::Span;

index_type! {
    /// A history that is not empty. It is stored as its last sight and the history before that.
    HistoryId
}

/// One information set.
pub struct Turn {
    pub history: HistoryId,
    /// Any one of its states. They all have the same observation.
    pub state: NodeId,
    pub plays: Rc<[Play]>,
}

/// Where a path has brought one thinker.
#[derive(Clone, Copy)]
struct View {
    history: Option<HistoryId>,
    sequence: SequenceId,
}

type Views = SmallVec<[View; 2]>;

/// The first decision of some games.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opening {
    pub thinker: usize,
    pub set: InformationSetId,
}

pub struct Unfolding<'a> {
    pub sights: &'a Sights<'a>,
    pub scores: &'a Scores,
    /// These two have an item for each thinker. A thinker's turns are in the order of their information sets.
    pub sequences: Vec<Sequences>,
    pub turns: Vec<Vec<Turn>>,
    /// Each opening, with the chance of coming to it.
    pub openings: IndexMap<Opening, RBig, RandomState>,
    /// With the information set that has this history, if there is one.
    histories: IndexMap<(Option<HistoryId>, SightId), Option<InformationSetId>, RandomState>,
    /// For each leaf, the state in which the game ends, and the chance of the cards and dice on the way there.
    leaves: Vec<Edge>,
    /// For each leaf in turn, each thinker's sequence.
    leaf_sequences: Vec<SequenceId>,
    chances: Chances,
    /// The chance that no `given` drops the case.
    kept: RBig,
    /// For each node, whether the walk stops there: the game ends, or a thinker sees something that may still matter.
    is_stop: Vec<bool>,
    /// For each action that has been taken, the stops that it leads to.
    next_stops: Vec<Option<Rc<[Edge]>>>,
}

impl<'a> Unfolding<'a> {
    pub fn new(sights: &'a Sights<'a>, scores: &'a Scores) -> Unfolding<'a> {
        let (graph, thinkers) = (sights.graph, scores.thinkers());
        let is_decision = |node: NodeId| matches!(graph.kind(node), Some(StateKind::Decision { .. }));
        let leads_to_decision = graph.mdp.can_reach(is_decision, |_, _| true);
        let is_seen = |node: NodeId| thinkers.iter().any(|player| graph.sight_at(node, player).is_some());
        let states = graph.mdp.nodes().take(graph.states().len());
        let is_stop = states.map(|node| graph.mdp.is_terminal(node) || (leads_to_decision[node] && is_seen(node)));
        Unfolding {
            sights,
            scores,
            sequences: vec![Sequences::default(); thinkers.len()],
            turns: thinkers.iter().map(|_| Vec::new()).collect(),
            openings: IndexMap::default(),
            histories: IndexMap::default(),
            leaves: Vec::new(),
            leaf_sequences: Vec::new(),
            chances: graph.mdp.chances.clone(),
            kept: RBig::ONE,
            is_stop: is_stop.collect(),
            next_stops: Vec::new(),
        }
    }

    /// A loop in which the thinkers see something each time round, if there is one. The tree would then have no end.
    pub fn endless_loop(&self) -> Option<Span> {
        let graph = self.sights.graph;
        let edges = |node: NodeId| graph.mdp.all_edges(node);
        let cycles = components([START], edges, |_| true).into_iter().filter(|nodes| has_cycle(nodes, edges));
        cycles.flatten().filter(|&node| self.is_stop[node]).max().map(|node| graph.state(node).at)
    }

    /// Walks every path. If `only_play` is given, each opening has just the play with that index.
    pub fn walk(mut self, only_play: Option<usize>, effort: &GameEffort) -> Result<Unfolding<'a>> {
        let (sights, thinkers) = (self.sights, self.scores.thinkers());
        let graph = sights.graph;
        let start = smallvec![View { history: None, sequence: Sequences::EMPTY }; thinkers.len()];
        let mut waiting: Vec<(ActionId, ChanceId, Views)> = vec![(graph.mdp.action(START, 0), Chances::CERTAIN, start)];
        while let Some((action, chance, views)) = waiting.pop() {
            for stop in self.stops_after(action, effort)?.iter() {
                effort.spend(2 + 2 * thinkers.len())?;
                let (node, chance, mut views) = (stop.to, self.chances.times(chance, stop.chance), views.clone());
                match graph.state(node).kind {
                    StateKind::Dropped => self.kept -= &self.chances[chance],
                    StateKind::End(_) => {
                        effort.hold(24 + 4 * thinkers.len() as u64)?;
                        self.leaves.push(Edge { to: node, chance });
                        self.leaf_sequences.extend(views.iter().map(|view| view.sequence));
                    }
                    StateKind::Decision { observation, .. } => {
                        let player = graph.player(observation);
                        let thinker = thinkers.iter().position(|it| it == player).unwrap_or_default();
                        let is_opening = views.iter().all(|view| view.sequence == Sequences::EMPTY);
                        let plays = match only_play.filter(|_| is_opening) {
                            Some(index) => sights.plays(node)[index..=index].into(),
                            None => sights.plays(node).clone(),
                        };
                        self.see(&mut views[thinker], SightId::Asked(observation), effort)?;
                        let set = self.information_set(thinker, views[thinker], node, &plays);
                        if is_opening {
                            *self.openings.entry(Opening { thinker, set }).or_default() += &self.chances[chance];
                        }
                        for (index, &play) in plays.iter().enumerate().rev() {
                            let mut views = views.clone();
                            views[thinker].sequence = self.sequences[thinker].sequence(set, index);
                            for (view, player) in views.iter_mut().zip(thinkers) {
                                sights.sight_of(play, player).map_or(Ok(()), |sight| self.see(view, sight, effort))?;
                            }
                            waiting.push((graph.mdp.action(node, play.option), chance, views));
                        }
                    }
                    _ => {
                        for (view, player) in views.iter_mut().zip(thinkers) {
                            graph.sight_at(node, player).map_or(Ok(()), |sight| self.see(view, sight, effort))?;
                        }
                        waiting.push((graph.mdp.action(node, 0), chance, views));
                    }
                }
            }
        }
        Ok(self)
    }

    /// The chance of each stop that comes next. The ways there that nobody can tell apart are added up once for all.
    fn stops_after(&mut self, action: ActionId, effort: &GameEffort) -> Result<Rc<[Edge]>> {
        if let Some(Some(known)) = self.next_stops.get(action.index()) {
            return Ok(known.clone());
        }
        let mdp = &self.sights.graph.mdp;
        let stops: Rc<[Edge]> = if mdp.edges(action).iter().all(|edge| self.is_stop[edge.to]) {
            mdp.edges(action).into()
        } else {
            let starts = mdp.edges(action).iter().map(|edge| (edge.to, mdp.chances[edge.chance].clone())).collect();
            let edges = |node: NodeId| if self.is_stop[node] { &[][..] } else { mdp.all_edges(node) };
            let visits = mdp.visits(starts, edges, &spending(effort))?.into_iter();
            let stops = visits.filter(|&(node, _)| self.is_stop[node]);
            stops.map(|(to, chance)| Edge { to, chance: self.chances.intern(chance) }).collect()
        };
        effort.hold(48 + 8 * stops.len() as u64)?;
        self.next_stops.resize(self.next_stops.len().max(action.index() + 1), None);
        Ok(self.next_stops[action].insert(stops).clone())
    }

    fn see(&mut self, view: &mut View, sight: SightId, effort: &GameEffort) -> Result<()> {
        let known = self.histories.len();
        let entry = self.histories.entry((view.history, sight));
        view.history = Some(HistoryId::new(entry.index()));
        entry.or_default();
        // A new history may also bring an information set, with its sequences.
        if self.histories.len() > known { effort.hold(96) } else { Ok(()) }
    }

    /// The information set of a thinker who has just been asked. It is added if it is new.
    fn information_set(&mut self, thinker: usize, view: View, state: NodeId, plays: &Rc<[Play]>) -> InformationSetId {
        let history = view.history.unwrap_or_default();
        *self.histories[history.index()].get_or_insert_with(|| {
            self.turns[thinker].push(Turn { history, state, plays: plays.clone() });
            self.sequences[thinker].add_information_set(view.sequence, plays.len())
        })
    }

    /// Each step of a history, from the last to the first: the history before it, the sight, and the history after it.
    pub fn steps(&self, history: HistoryId) -> impl Iterator<Item = (Option<HistoryId>, SightId, HistoryId)> {
        let step =
            |id: HistoryId| self.histories.get_index(id.index()).map(|(&(before, sight), _)| (before, sight, id));
        std::iter::successors(step(history), move |&(before, ..)| step(before?))
    }

    /// For each leaf, the state in which it ends, and each thinker's sequence.
    pub fn leaves(&self) -> impl Iterator<Item = (NodeId, &[SequenceId])> {
        self.leaves.iter().map(|leaf| leaf.to).zip(self.leaf_sequences.chunks(self.sequences.len()))
    }

    /// The chance of something, among the cases that `given` keeps.
    pub fn among_kept(&self, chance: &RBig) -> RBig {
        chance / &self.kept
    }

    /// The game of the first thinker against the second, or against nobody. Its payoffs are in the order of the leaves.
    pub fn sequence_form(&self) -> SequenceForm {
        let mut amounts: IndexSet<(NodeId, ChanceId), RandomState> = IndexSet::default();
        let payoffs = self.leaves.iter().zip(self.leaves()).map(|(leaf, (_, sequences))| Payoff {
            sequences: [0, 1].map(|thinker| sequences.get(thinker).copied().unwrap_or(Sequences::EMPTY)),
            amount: AmountId::new(amounts.insert_full((leaf.to, leaf.chance)).0),
        });
        let amount =
            |(end, chance): (NodeId, ChanceId)| self.among_kept(&self.chances[chance]) * self.scores.first_score(end);
        SequenceForm {
            players: [0, 1].map(|thinker| self.sequences.get(thinker).cloned().unwrap_or_default()),
            payoffs: payoffs.collect(),
            amounts: amounts.into_iter().map(amount).collect(),
        }
    }

    /// For each leaf, its chance times a number for its end, in floating point.
    pub fn measure(&self, of_end: impl Fn(NodeId) -> f64) -> Vec<f64> {
        self.leaves.iter().map(|leaf| self.chances[leaf.chance].to_f64_fast() * of_end(leaf.to)).collect()
    }

    /// The chance of each end, if the thinkers play by these strategies.
    pub fn ends(&self, strategies: &[Vec<RBig>], effort: &GameEffort) -> Result<Vec<(NodeId, RBig)>> {
        let plans: Vec<_> = self.sequences.iter().zip(strategies).map(|(it, strategy)| it.plan(strategy)).collect();
        let mut ends: IndexMap<NodeId, RBig, RandomState> = IndexMap::default();
        for (leaf, (end, sequences)) in self.leaves.iter().zip(self.leaves()) {
            let played = plans.iter().zip(sequences).map(|(plan, &sequence)| &plan[sequence]);
            if played.clone().all(|chance| !chance.is_zero()) {
                effort.spend(32)?;
                *ends.entry(end).or_default() +=
                    played.fold(self.chances[leaf.chance].clone(), |so_far, it| so_far * it);
            }
        }
        Ok(ends.into_iter().collect())
    }

    /// The strategy that always makes one play at each of a thinker's turns, which is given by its index.
    pub fn pure_strategy(&self, thinker: usize, play_at: impl Fn(InformationSetId, &Turn) -> usize) -> Vec<RBig> {
        let sequences = &self.sequences[thinker];
        let mut strategy = vec![RBig::ZERO; sequences.sequence_count()];
        strategy[Sequences::EMPTY] = RBig::ONE;
        for (set, turn) in sequences.information_sets().zip(&self.turns[thinker]) {
            strategy[sequences.sequence(set, play_at(set, turn))] = RBig::ONE;
        }
        strategy
    }
}
