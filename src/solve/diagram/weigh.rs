//! The chance of each leaf of a diagram, and whether a truth can hold at all.
//!
//! A path through a diagram asks each of its places for a card from some set. Its chance depends only on how many cards
//! it asks of each set, so paths that come to one node with the same *requests* go on together.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::UBig;
use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::dealing::{Demand, count_deals, falling};
use super::hands::Survey;
use super::partition::Partition;
use super::places::{Deck, Places};
use super::term::{LEAF, Level, Shape, Term};
use crate::chance::choices::Weight;
use crate::solve::effort::{Effort, Result};
use crate::value::Value;

const STATE_BYTES: u64 = 96;

/// So many cards of one shuffle, from one set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Request {
    shuffle: u32,
    set: u32,
    cards: u32,
}

/// The number of a sorted list of requests.
type Requests = u32;
const NO_REQUESTS: Requests = 0;

type Ways<State> = IndexMap<State, UBig, RandomState>;

/// A shuffle whose places have all been passed, after which its requests can be counted and forgotten.
#[derive(Clone, Copy)]
struct End {
    last_level: Level,
    shuffle: u32,
    places: usize,
}

/// The faces that a path asks for at each level that it tests.
pub type Path = Vec<(Level, Vec<u32>)>;

pub struct Weigher {
    effort: Rc<Effort>,
    /// Each set as its deck and faces, with its number of cards.
    sets: IndexMap<(u32, Vec<u32>), usize, RandomState>,
    /// For a deck and a partition, the set of each class.
    classes: HashMap<[u32; 2], Rc<[u32]>>,
    requests: IndexSet<Vec<Request>, RandomState>,
    extended: HashMap<(Requests, u32, u32), Option<Requests>>,
    closed: HashMap<(Requests, u32), (Requests, UBig, usize)>,
}

impl Weigher {
    pub fn new(effort: Rc<Effort>) -> Weigher {
        Weigher {
            effort,
            sets: IndexMap::default(),
            classes: HashMap::default(),
            requests: IndexSet::from_iter([Vec::new()]),
            extended: HashMap::default(),
            closed: HashMap::default(),
        }
    }

    /// Each value that some deal leads to, with its chance.
    pub fn weigh(&mut self, term: &Term, places: &Places) -> Result<Vec<(Value, Weight)>> {
        let mut by_class = None;
        let mut most_requests = usize::MAX;
        if let Some(survey) = Survey::of(term, places, &self.effort)? {
            if survey.ignores_order(term, &self.effort)? {
                return survey.weigh_hands(term, &self.effort);
            }
            // Sets that overlap can be asked for in more ways than there are counts of the classes that they are made of.
            most_requests = survey.sizes.iter().fold(1, |counts: usize, size| counts.saturating_mul(size + 1));
            by_class = Some(survey);
        }
        if let Some(chances) = self.weigh_paths(term, places, None, most_requests)? {
            return Ok(chances);
        }
        Ok(self.weigh_paths(term, places, by_class.as_ref(), usize::MAX)?.unwrap_or_default())
    }

    /// With a survey, each test asks for one of its classes. Gives `None` once there are too many new lists of requests.
    fn weigh_paths(
        &mut self,
        term: &Term,
        places: &Places,
        survey: Option<&Survey>,
        most_requests: usize,
    ) -> Result<Option<Vec<(Value, Weight)>>> {
        let most_requests = most_requests.saturating_add(self.requests.len());
        let finest = survey.map(|survey| self.new_sets(places.deck(survey.shuffle), &survey.classes)).transpose()?;
        let ends = ends(places);
        // At each level: the ways to come to a node with some requests, and with so many shuffles closed.
        let mut waiting: BTreeMap<Level, Ways<(&Term, Requests, usize)>> = BTreeMap::new();
        waiting.entry(term.level()).or_default().insert((term, NO_REQUESTS, 0), UBig::ONE);
        let mut chances = Vec::new();
        let all_ways: UBig = ends.iter().map(|end| falling(places.deck(end.shuffle).size, end.places)).product();
        while let Some((level, arrivals)) = waiting.pop_first() {
            if self.requests.len() > most_requests {
                return Ok(None);
            }
            let closed = ends.partition_point(|end| end.last_level < level);
            let mut states: Ways<(&Term, Requests)> = IndexMap::default();
            for ((term, mut requests, closed_before), mut ways) in arrivals {
                for end in &ends[closed_before..closed] {
                    let deck = places.deck(end.shuffle);
                    let (rest, deals, asked) = self.close(requests, end.shuffle, deck)?;
                    // The places that were not asked about take any of the other cards.
                    ways *= deals * falling(deck.size - asked, end.places - asked);
                    requests = rest;
                }
                if !ways.is_zero() {
                    *states.entry((term, requests)).or_default() += ways;
                }
            }
            for ((term, requests), ways) in states {
                let Shape::Test { partition, .. } = &term.shape else {
                    let chance = Weight { ways, out_of: all_ways.clone() };
                    chances.extend(term.value().map(|value| (value.clone(), chance)));
                    continue;
                };
                let shuffle = places.levels[level as usize].shuffle;
                let sets = finest.clone().map_or_else(|| self.sets_of(places.deck(shuffle), partition), Ok)?;
                let faces = &survey.map_or(&**partition, |survey| &survey.classes).examples;
                self.effort.spend(2 * faces.len())?;
                for (child, &set) in faces.iter().map(|&face| term.after(level, face)).zip(&*sets) {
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

    /// A path that some deal follows to `true`, if there is one.
    pub fn find_path(&mut self, truth: &Term, places: &Places) -> Result<Option<Path>> {
        let mut search = PathSearch { weigher: self, places, dead_ends: HashSet::default(), path: Vec::new() };
        let found = search.descend(truth, NO_REQUESTS, &ends(places))?;
        Ok(found.then_some(search.path))
    }

    /// The requests after each class is asked for in turn, or `None` where its set has no more cards.
    fn ask(
        &mut self,
        before: Requests,
        level: Level,
        partition: &Partition,
        places: &Places,
    ) -> Result<Vec<Option<Requests>>> {
        let shuffle = places.levels[level as usize].shuffle;
        let sets = self.sets_of(places.deck(shuffle), partition)?;
        sets.iter().map(|&set| self.extend(before, shuffle, set)).collect()
    }

    fn sets_of(&mut self, deck: &Deck, partition: &Partition) -> Result<Rc<[u32]>> {
        if let Some(known) = self.classes.get(&[deck.id, partition.id]) {
            return Ok(known.clone());
        }
        let sets = self.new_sets(deck, partition)?;
        self.classes.insert([deck.id, partition.id], sets.clone());
        Ok(sets)
    }

    fn new_sets(&mut self, deck: &Deck, partition: &Partition) -> Result<Rc<[u32]>> {
        self.effort.spend(deck.copies.len())?;
        self.effort.hold(STATE_BYTES * partition.examples.len() as u64 + 4 * deck.copies.len() as u64)?;
        let mut classes = vec![Vec::new(); partition.examples.len()];
        (0..).zip(&*partition.class_of).for_each(|(face, &class)| classes[class as usize].push(face));
        let number = |faces: Vec<u32>| {
            let cards = faces.iter().map(|&face| deck.copies[face as usize]).sum();
            self.sets.insert_full((deck.id, faces), cards).0 as u32
        };
        Ok(classes.into_iter().map(number).collect())
    }

    fn extend(&mut self, before: Requests, shuffle: u32, set: u32) -> Result<Option<Requests>> {
        if let Some(&known) = self.extended.get(&(before, shuffle, set)) {
            return Ok(known);
        }
        let mut requests = self.requests[before as usize].clone();
        let found = requests.binary_search_by_key(&(shuffle, set), |request| (request.shuffle, request.set));
        let index = found.unwrap_or_else(|index| {
            requests.insert(index, Request { shuffle, set, cards: 0 });
            index
        });
        requests[index].cards += 1;
        let is_met = requests[index].cards as usize <= self.sets[set as usize];
        let after = is_met.then(|| self.number(requests)).transpose()?;
        self.effort.hold(STATE_BYTES / 3)?;
        self.extended.insert((before, shuffle, set), after);
        Ok(after)
    }

    /// The other shuffles' requests, the ways to meet those of this one, and how many cards that takes.
    fn close(&mut self, requests: Requests, shuffle: u32, deck: &Deck) -> Result<(Requests, UBig, usize)> {
        if let Some(known) = self.closed.get(&(requests, shuffle)) {
            return Ok(known.clone());
        }
        let (own, rest): (Vec<Request>, _) =
            self.requests[requests as usize].iter().partition(|request| request.shuffle == shuffle);
        let demand = |request: &Request| {
            let faces = self.sets.get_index(request.set as usize).map_or(&[][..], |((_, faces), _)| faces);
            Demand { faces, places: request.cards as usize }
        };
        let mut demands: Vec<_> = own.iter().map(demand).collect();
        let deals = count_deals(&deck.copies, &mut demands, &self.effort)?;
        let closed = (self.number(rest)?, deals, own.iter().map(|request| request.cards as usize).sum());
        self.effort.hold(STATE_BYTES)?;
        self.closed.insert((requests, shuffle), closed.clone());
        Ok(closed)
    }

    fn number(&mut self, requests: Vec<Request>) -> Result<Requests> {
        self.effort.spend(2 + requests.len() / 4)?;
        let bytes = STATE_BYTES / 2 + 12 * requests.len() as u64;
        let (number, is_new) = self.requests.insert_full(requests);
        self.effort.hold(if is_new { bytes } else { 0 }).map(|()| number as Requests)
    }
}

/// The shuffles that have been read, in the order that their last levels come.
fn ends(places: &Places) -> Vec<End> {
    let mut ends: Vec<_> =
        (0..places.shuffles.len() as u32).map(|shuffle| End { last_level: LEAF, shuffle, places: 0 }).collect();
    for (level, place) in (0..).zip(&places.levels) {
        ends[place.shuffle as usize].last_level = level;
        ends[place.shuffle as usize].places += 1;
    }
    ends.retain(|end| end.places > 0);
    ends.sort_by_key(|end| end.last_level);
    ends
}

struct PathSearch<'a> {
    weigher: &'a mut Weigher,
    places: &'a Places,
    dead_ends: HashSet<(u32, Requests)>,
    /// Filled in on the way back up.
    path: Path,
}

impl PathSearch<'_> {
    fn descend(&mut self, truth: &Term, mut requests: Requests, mut open: &[End]) -> Result<bool> {
        if truth.level() == LEAF && !matches!(truth.value(), Some(Value::True)) {
            return Ok(false);
        }
        while let Some((end, later)) = open.split_first().filter(|(end, _)| end.last_level < truth.level()) {
            let (rest, deals, _) = self.weigher.close(requests, end.shuffle, self.places.deck(end.shuffle))?;
            if deals.is_zero() {
                return Ok(false);
            }
            requests = rest;
            open = later;
        }
        let Shape::Test { level, partition, children } = &truth.shape else { return Ok(true) };
        if !self.dead_ends.insert((truth.id, requests)) {
            return Ok(false);
        }
        self.weigher.effort.spend(1 + children.len())?;
        self.weigher.effort.has_room_for(STATE_BYTES / 4 * self.dead_ends.len() as u64)?;
        for (class, after) in (0..).zip(self.weigher.ask(requests, *level, partition, self.places)?) {
            if let Some(after) = after
                && self.descend(&children[class as usize], after, open)?
            {
                let faces = (0..).zip(&*partition.class_of).filter(|&(_, &of)| of == class).map(|(face, _)| face);
                self.path.push((*level, faces.collect()));
                return Ok(true);
            }
        }
        Ok(false)
    }
}
