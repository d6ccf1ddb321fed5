//! *Weighted model counting*: to *weigh* a diagram is to find the probability of each leaf, by counting the deals that
//! lead to it. Also *satisfiability*: whether any deal at all makes a truth hold.
//!
//! With independent variables, one would multiply probabilities along each path. Cards are not independent, since a
//! card that lies at one place cannot lie at another. But they are exchangeable, so the probability of a path depends
//! only on how many cards it asks for from each set, and not on their order. Those numbers are the path's *requests*:
//! "red, black, red" and "red, red, black" both request two reds and one black.
//!
//! So the counter goes down the diagram a level at a time, and paths that reach the same node with the same requests go
//! on as one. After the last level of a shuffle, it *closes* that shuffle: `dealing.rs` counts the ways to meet its
//! requests, and they are forgotten.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::UBig;
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::dealing::{Demand, count_deals};
use super::hands::ShuffleSurvey;
use super::ids::{DeckId, Face, Level, NodeId, PartitionId, RequestsId, SetId, ShuffleId};
use super::node::{Diagram, LEAF, NodeShape};
use super::partition::Partition;
use super::places::{Deck, Places};
use crate::chance::choices::Weight;
use crate::core::ids::with_ids;
use crate::solve::effort::{Result, SolverEffort};
use crate::value::Value;

/// An estimate of the memory for one entry of a hash table here. Smaller entries count as fractions of it.
const STATE_BYTES: u64 = 96;

/// A path asks for so many cards of one shuffle to come from one set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct SetRequest {
    shuffle: ShuffleId,
    set: SetId,
    cards: u32,
}

const NO_REQUESTS: RequestsId = RequestsId(0);

/// The number of ways to reach each state.
type Ways<State> = IndexMap<State, UBig, RandomState>;

/// Where a shuffle can be closed.
#[derive(Clone, Copy)]
struct ShuffleEnd {
    last_level: Level,
    shuffle: ShuffleId,
    /// How many of its places have levels.
    places: usize,
}

/// A path from the root to a leaf: each level that it tests, with the faces that it allows there.
pub type DiagramPath = Vec<(Level, Vec<Face>)>;

/// Sets and lists of requests are stored once and known by their ids, so that a state is small and quick to hash.
pub struct ModelCounter {
    effort: Rc<SolverEffort>,
    /// Each set as its deck and its faces, with how many cards it has.
    sets: IndexMap<(DeckId, Vec<Face>), usize, RandomState>,
    /// The memo of `sets_of`.
    classes: HashMap<(DeckId, PartitionId), Rc<[SetId]>>,
    requests: IndexSet<Vec<SetRequest>, RandomState>,
    /// The memo of `extend`.
    extended: HashMap<(RequestsId, ShuffleId, SetId), Option<RequestsId>>,
    /// The memo of `close`.
    closed: HashMap<(RequestsId, ShuffleId), (RequestsId, UBig, usize)>,
}

impl ModelCounter {
    pub fn new(effort: Rc<SolverEffort>) -> ModelCounter {
        ModelCounter {
            effort,
            sets: IndexMap::default(),
            classes: HashMap::default(),
            requests: IndexSet::from_iter([Vec::new()]),
            extended: HashMap::default(),
            closed: HashMap::default(),
        }
    }

    /// Each value that some deal leads to, with its probability. Undefined leaves are left out.
    pub fn weigh(&mut self, diagram: &Diagram, places: &Places) -> Result<Vec<(Value, Weight)>> {
        let mut by_class = None;
        let mut most_requests = usize::MAX;
        if let Some(survey) = ShuffleSurvey::of(diagram, places, &self.effort)? {
            if survey.is_symmetric(diagram, &self.effort)? {
                return survey.weigh_hands(diagram, &self.effort);
            }
            // If sets overlap, as "above 3" and "above 7" do, the paths can have very many different lists of requests.
            // The other way is to request only disjoint classes: "up to 3", "4 to 7" and "above 7". Each class can be
            // asked for anything from none to all of its cards, so that way makes at most this many lists. The first
            // way is tried until it has made more.
            most_requests = survey.sizes.iter().fold(1, |counts: usize, size| counts.saturating_mul(size + 1));
            by_class = Some(survey);
        }
        if let Some(chances) = self.weigh_paths(diagram, places, None, most_requests)? {
            return Ok(chances);
        }
        Ok(self.weigh_paths(diagram, places, by_class.as_ref(), usize::MAX)?.unwrap_or_default())
    }

    /// Weighs by following the paths, as the head of this file describes. If it is given a survey, each node requests
    /// the survey's disjoint classes in place of its own sets. Gives `None` if it makes more than `most_requests` new
    /// lists of requests.
    fn weigh_paths(
        &mut self,
        diagram: &Diagram,
        places: &Places,
        survey: Option<&ShuffleSurvey>,
        most_requests: usize,
    ) -> Result<Option<Vec<(Value, Weight)>>> {
        let most_requests = most_requests.saturating_add(self.requests.len());
        let finest = survey.map(|survey| self.new_sets(places.deck(survey.shuffle), &survey.classes)).transpose()?;
        let ends = ends(places);
        // The states that have arrived at each level. A state is a node, the requests of the path to it, and how many
        // shuffles that path has closed.
        let mut waiting: BTreeMap<Level, Ways<(&Diagram, RequestsId, usize)>> = BTreeMap::new();
        waiting.entry(diagram.level()).or_default().insert((diagram, NO_REQUESTS, 0), UBig::ONE);
        let mut chances = Vec::new();
        let all_ways: UBig = ends.iter().map(|end| places.deck(end.shuffle).ways_to_deal(0, end.places)).product();
        while let Some((level, arrivals)) = waiting.pop_first() {
            if self.requests.len() > most_requests {
                return Ok(None);
            }
            let closed = ends.partition_point(|end| end.last_level < level);
            let mut states: Ways<(&Diagram, RequestsId)> = IndexMap::default();
            for ((diagram, mut requests, closed_before), mut ways) in arrivals {
                for end in &ends[closed_before..closed] {
                    let deck = places.deck(end.shuffle);
                    let (rest, deals, asked) = self.close(requests, end.shuffle, deck)?;
                    // A place that the path did not test takes any of the other cards.
                    ways *= deals * deck.ways_to_deal(asked, end.places - asked);
                    requests = rest;
                }
                if !ways.is_zero() {
                    *states.entry((diagram, requests)).or_default() += ways;
                }
            }
            for ((diagram, requests), ways) in states {
                let NodeShape::Decision { partition, .. } = &diagram.shape else {
                    let chance = Weight { ways, out_of: all_ways.clone() };
                    chances.extend(diagram.value().map(|value| (value.clone(), chance)));
                    continue;
                };
                let shuffle = places.at(level).shuffle;
                let sets = finest.clone().map_or_else(|| self.sets_of(places.deck(shuffle), partition), Ok)?;
                let faces = &survey.map_or(&**partition, |survey| &survey.classes).representatives;
                self.effort.spend(2 * faces.len())?;
                for (child, &set) in faces.iter().map(|&face| diagram.cofactor(level, face)).zip(&*sets) {
                    if let Some(requests) = self.extend(requests, shuffle, set)?.filter(|_| !child.is_undefined()) {
                        let arrivals = waiting.entry(child.level()).or_default();
                        *arrivals.entry((child, requests, closed)).or_default() += &ways;
                        self.effort.has_room_for(3 * STATE_BYTES * arrivals.len() as u64)?;
                    }
                }
            }
        }
        Ok(Some(chances))
    }

    /// A path to `true` that some deal follows, or `None` if the truth is unsatisfiable.
    pub fn find_path(&mut self, truth: &Diagram, places: &Places) -> Result<Option<DiagramPath>> {
        let mut search = PathSearch { counter: self, places, dead_ends: HashSet::default(), path: Vec::new() };
        let found = search.descend(truth, NO_REQUESTS, &ends(places))?;
        Ok(found.then_some(search.path))
    }

    fn faces(&self, set: SetId) -> &[Face] {
        self.sets.get_index(set.index()).map_or(&[], |((_, faces), _)| faces)
    }

    /// The set for each class of a partition.
    fn sets_of(&mut self, deck: &Deck, partition: &Partition) -> Result<Rc<[SetId]>> {
        if let Some(known) = self.classes.get(&(deck.id, partition.id)) {
            return Ok(known.clone());
        }
        let sets = self.new_sets(deck, partition)?;
        self.classes.insert((deck.id, partition.id), sets.clone());
        Ok(sets)
    }

    fn new_sets(&mut self, deck: &Deck, partition: &Partition) -> Result<Rc<[SetId]>> {
        self.effort.spend(deck.copies.len())?;
        self.effort.hold(STATE_BYTES * partition.representatives.len() as u64 + 4 * deck.copies.len() as u64)?;
        let number = |faces: Vec<Face>| {
            let cards = faces.iter().map(|&face| deck.copies[face]).sum();
            self.sets.insert_full((deck.id, faces), cards).0.into()
        };
        Ok(partition.members().into_iter().map(number).collect())
    }

    /// The requests with one more card from a set, or `None` if the set does not have that many.
    fn extend(&mut self, before: RequestsId, shuffle: ShuffleId, set: SetId) -> Result<Option<RequestsId>> {
        if let Some(&known) = self.extended.get(&(before, shuffle, set)) {
            return Ok(known);
        }
        let mut requests = self.requests[before.index()].clone();
        let found = requests.binary_search_by_key(&(shuffle, set), |request| (request.shuffle, request.set));
        let index = found.unwrap_or_else(|index| {
            requests.insert(index, SetRequest { shuffle, set, cards: 0 });
            index
        });
        requests[index].cards += 1;
        let is_met = requests[index].cards as usize <= self.sets[set.index()];
        let after = is_met.then(|| self.number(requests)).transpose()?;
        self.effort.hold(STATE_BYTES / 3)?;
        self.extended.insert((before, shuffle, set), after);
        Ok(after)
    }

    /// Closes a shuffle. Gives the requests that remain for other shuffles, the number of ways to meet this shuffle's,
    /// and how many cards those ask for.
    fn close(&mut self, requests: RequestsId, shuffle: ShuffleId, deck: &Deck) -> Result<(RequestsId, UBig, usize)> {
        if let Some(known) = self.closed.get(&(requests, shuffle)) {
            return Ok(known.clone());
        }
        let (own, rest): (Vec<SetRequest>, _) =
            self.requests[requests.index()].iter().partition(|request| request.shuffle == shuffle);
        let demand = |request: &SetRequest| Demand { faces: self.faces(request.set), places: request.cards as usize };
        let mut demands: Vec<_> = own.iter().map(demand).collect();
        let deals = match demands[..] {
            [Demand { faces, places: 1 }] => deck.ways_of(faces),
            _ => count_deals(&deck.copies, &mut demands, &self.effort)?,
        };
        let closed = (self.number(rest)?, deals, own.iter().map(|request| request.cards as usize).sum());
        self.effort.hold(STATE_BYTES)?;
        self.closed.insert((requests, shuffle), closed.clone());
        Ok(closed)
    }

    /// The id of a sorted list of requests.
    fn number(&mut self, requests: Vec<SetRequest>) -> Result<RequestsId> {
        self.effort.spend(2 + requests.len() / 4)?;
        let bytes = STATE_BYTES / 2 + 12 * requests.len() as u64;
        let (number, is_new) = self.requests.insert_full(requests);
        self.effort.hold(if is_new { bytes } else { 0 }).map(|()| number.into())
    }
}

/// The shuffles that have been read, in the order that they can be closed.
fn ends(places: &Places) -> Vec<ShuffleEnd> {
    let mut ends: Vec<_> =
        with_ids(&places.shuffles).map(|(shuffle, _)| ShuffleEnd { last_level: LEAF, shuffle, places: 0 }).collect();
    for (level, place) in with_ids(&places.levels) {
        ends[place.shuffle].last_level = level;
        ends[place.shuffle].places += 1;
    }
    ends.retain(|end| end.places > 0);
    ends.sort_by_key(|end| end.last_level);
    ends
}

/// A depth-first search. It stops at the first path, so it is usually far cheaper than weighing.
struct PathSearch<'a> {
    counter: &'a mut ModelCounter,
    places: &'a Places,
    /// The states that have been visited. The search would have ended if one of them led to `true`.
    dead_ends: HashSet<(NodeId, RequestsId)>,
    /// Filled in on the way back up.
    path: DiagramPath,
}

impl PathSearch<'_> {
    /// Whether some deal that meets the requests so far leads from this node to `true`. `open` has the shuffles that
    /// are yet to be closed.
    fn descend(&mut self, truth: &Diagram, mut requests: RequestsId, mut open: &[ShuffleEnd]) -> Result<bool> {
        if truth.level() == LEAF && !matches!(truth.value(), Some(Value::True)) {
            return Ok(false);
        }
        while let Some((end, later)) = open.split_first().filter(|(end, _)| end.last_level < truth.level()) {
            let (rest, deals, _) = self.counter.close(requests, end.shuffle, self.places.deck(end.shuffle))?;
            if deals.is_zero() {
                return Ok(false);
            }
            requests = rest;
            open = later;
        }
        let NodeShape::Decision { level, partition, children } = &truth.shape else { return Ok(true) };
        if !self.dead_ends.insert((truth.id, requests)) {
            return Ok(false);
        }
        self.counter.effort.spend(1 + children.len())?;
        self.counter.effort.has_room_for(STATE_BYTES / 4 * self.dead_ends.len() as u64)?;
        let shuffle = self.places.at(*level).shuffle;
        let sets = self.counter.sets_of(self.places.deck(shuffle), partition)?;
        for (child, &set) in children.iter().zip(&*sets) {
            if let Some(requests) = self.counter.extend(requests, shuffle, set)?
                && self.descend(child, requests, open)?
            {
                self.path.push((*level, self.counter.faces(set).to_vec()));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
