//! Finds every state of a game and the chances between them, as a Markov decision process.
//!
//! The search is breadth first. Depth first, it would follow one number that grows for ever, and find nothing else.

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use super::counters::{Counters, Location};
use super::encoding::{CounterUpdate, StateEncoder};
use super::growth::Watcher;
use super::hidden::holds_hidden;
use super::interpreter::{Interpreter, Interruption, Result};
use super::keys::KeySet;
use super::run::{Run, RunEnd};
use super::shown_totals::ShownTotals;
use crate::chance::{Announcement, Form, Observation, Pick, Sight, Site};
use crate::core::ids::index_type;
use crate::core::markov::{ChanceId, Chances, Edge, EdgeId, Mdp, NodeId};
use crate::ops::rule::Asking;
use crate::source::Span;
use crate::value::{List, Same, Value};

/// The state in which the game starts.
pub const START: NodeId = NodeId::new(0);
/// The overdue runs that have been seen lately are forgotten when they take this many bytes, so they stay in the cache.
const RECENT_BYTES: usize = 128 << 10;

index_type! {
    /// Something that a player can be shown at a decision: the options, and `seen`.
    ObservationId
}
index_type!(AnnouncementId);
index_type! {
    /// A list of updates, with one for each counter of a state.
    UpdatesId
}

/// A [`Sight`], by its number in the graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SightId {
    Asked(ObservationId),
    Told(AnnouncementId),
}

pub enum StateKind {
    /// The game runs on from here by chance alone, so the state has one action.
    Chance,
    /// The state has one action for each option.
    Decision {
        observation: ObservationId,
        asking: Asking,
        site: Site,
    },
    /// Something is shown, or a seat plays openly. The state has one action.
    Announces(AnnouncementId, Site),
    /// The game is over, with this outcome. If that is hidden, it is the state's one counter. It may also be a
    /// [lead](super::leads).
    End(Value),
    Dropped,
    Fails,
}

pub struct GameState {
    pub kind: StateKind,
    /// Whether the game has come to a decision by now.
    pub has_decided: bool,
    /// The loop that it was first met in, or the `given` that dropped it.
    pub at: Span,
    /// The fewest edges from the start.
    pub distance: u32,
    /// For each of its counters, the location at which that number became one.
    pub counters: SmallVec<[Location; 1]>,
}

/// What the game has to add to an edge of the process.
pub struct EdgeDetail {
    /// An action forks into runs in a fixed order. This is the index of the first of them that takes this edge, so that
    /// `witness.rs` can find that run again.
    pub run: u32,
    updates: UpdatesId,
}

#[derive(Default)]
pub struct StateGraph {
    states: Vec<GameState>,
    keys: KeySet,
    /// Its first nodes are the states. `beliefs.rs` adds more.
    pub mdp: Mdp,
    pub details: Vec<EdgeDetail>,
    /// A large game may have one for each state, and as keys they take a fifth of the room that values would.
    observations: KeySet,
    /// The keys of some overdue runs, and for each, the state that it came to, unless that has a counter.
    recent: KeySet,
    recent_states: Vec<Option<NodeId>>,
    pub announcements: IndexSet<Announcement, RandomState>,
    updates: IndexSet<SmallVec<[CounterUpdate; 1]>, RandomState>,
    pub encoder: StateEncoder,
    pub watcher: Watcher,
    /// The memory that has been charged for, and how many of the encoder's interned values that includes.
    bytes: u64,
    interned_charged: usize,
    pub failure: Option<NodeId>,
    /// Whether two decisions have the same observation.
    pub has_lookalikes: bool,
    /// Whether beliefs are being added, so that they are to blame if the game proves too large.
    pub is_adding_beliefs: bool,
    /// Whether some belief has had more than one state, so that the player really has to guess.
    pub has_doubt: bool,
    /// Whether to give up at the first such belief.
    pub allows_no_doubt: bool,
    /// Whether this only tries out a guess, on a few states.
    pub is_trial: bool,
    /// A trial starts in the middle of a game, which may have counters by then.
    counters_at_start: SmallVec<[Location; 1]>,
}

impl StateGraph {
    /// Stops at the first state that fails, if there is one.
    pub fn explore(&mut self, interpreter: &mut Interpreter<'_>, counters: &mut Counters, start: &Run) -> Result<()> {
        // Most edges have no updates, so that list is number 0.
        self.updates.insert(SmallVec::new());
        self.add_state(interpreter, counters, &mut start.clone(), RunEnd::Checkpoint, None)?;
        // Runs that come to one state with the same updates and chance make one edge. They are counted and their chance
        // is multiplied once, which is cheaper than adding fractions. Each entry has that count, and the index of the
        // first such run.
        let mut edges: IndexMap<(NodeId, UpdatesId, ChanceId), (u64, u32), RandomState> = IndexMap::default();
        let mut action = Run::default();
        let mut node = START;
        for index in 0.. {
            let Some(next) = self.next_to_explore(index, node) else { break };
            node = next;
            let Some(at_state) = self.run_at(interpreter, node) else {
                self.hold(interpreter, 16)?;
                self.mdp.add_action([]);
                self.mdp.finish_node();
                continue;
            };
            let options = self.state(node).observation().and_then(|id| self.options(id).as_list());
            for option in 0..options.map_or(1, List::len) {
                action.copy_from(&at_state);
                self.take_option(&mut action, node, option);
                let mut runs = 0;
                let followed = interpreter.follow(&mut action, &mut |interpreter, run, end| {
                    let to = match end {
                        RunEnd::Overdue => self.finish_overdue(interpreter, counters, run, node)?,
                        end => self.add_state(interpreter, counters, run, end, Some(node))?,
                    };
                    let updates = &self.encoder.updates;
                    let updates = match &updates[..] {
                        [] => 0,
                        _ if let Some(index) = self.updates.get_index_of(updates) => index,
                        _ => self.updates.insert_full(updates.clone()).0,
                    };
                    let (times, _first_run) =
                        edges.entry((to, UpdatesId::new(updates), run.chance)).or_insert((0, runs));
                    *times += 1;
                    runs += 1;
                    Ok(())
                });
                followed.map_err(|interruption| self.correct_guess(counters, node, interruption))?;
                self.hold(interpreter, 16 + 16 * edges.len() as u64)?;
                self.mdp.add_action(edges.drain(..).map(|((to, updates, chance), (times, run))| {
                    self.details.push(EdgeDetail { run, updates });
                    let times = if times == 1 { Chances::CERTAIN } else { interpreter.chances.ratio(times, 1) };
                    Edge { to, chance: interpreter.chances.times(times, chance) }
                }));
            }
            self.mdp.finish_node();
        }
        self.check_skipping(interpreter)
    }

    /// Takes a run that is at a state into one of the state's actions.
    pub fn take_option(&self, run: &mut Run, node: NodeId, option: usize) {
        let (result, site): (Value, _) = match self.state(node).kind {
            StateKind::Decision { observation, site, .. } => {
                run.has_forked = true;
                (self.options(observation).as_list().map(|options| options.at(option)).into(), site)
            }
            StateKind::Announces(id, site) => (self.announcements[id.index()].value.0.clone(), site),
            _ => return,
        };
        run.record_picks(|| vec![Pick { site, value: result.clone() }]);
        run.finish_call(result);
    }

    /// The state that an overdue run comes to. It cannot fork on the way, so that is the state which any run with its key
    /// came to. Such runs tend to come close together: in Pig, a 4 after a total of 10 is followed soon by a 3 after 11.
    fn finish_overdue(
        &mut self,
        interpreter: &mut Interpreter<'_>,
        counters: &mut Counters,
        run: &mut Run,
        from: NodeId,
    ) -> Result<NodeId> {
        if self.recent.bytes() > RECENT_BYTES {
            (self.recent, self.recent_states) = Default::default();
        }
        self.encoder.start_key(run.has_decided.into());
        self.encoder.write_run(&interpreter.classes, run, None)?;
        interpreter.effort.spend(self.encoder.steps())?;
        let number = self.recent.number_of(&self.encoder.words);
        if let Some(&Some(node)) = self.recent_states.get(number) {
            return Ok(node);
        }
        let mut node = START;
        interpreter.follow(run, &mut |interpreter, run, end| {
            self.add_state(interpreter, counters, run, end, Some(from)).map(|state| node = state)
        })?;
        self.recent_states.resize(self.recent.count(), self.encoder.updates.is_empty().then_some(node));
        Ok(node)
    }

    /// The node of the state that a run has come to, which is added if it is new.
    fn add_state(
        &mut self,
        interpreter: &mut Interpreter<'_>,
        counters: &mut Counters,
        run: &mut Run,
        end: RunEnd,
        from: Option<NodeId>,
    ) -> Result<NodeId> {
        if let (RunEnd::Decides(decision), ShownTotals::LeftOut) = (&end, interpreter.shown_totals)
            && matches!(decision.asking, Asking::Alone(_))
        {
            if counters.mask.cover_counts(run.last_argument(), &mut Vec::new()) && !self.is_trial {
                return Err(Interruption::GuessesChanged);
            }
            // A key cannot hold `mine - theirs` beside both of those counters, and it need not, since that is masked.
            run.replace_if_only_shown(counters.mask.apply(decision.observation.seen.0.clone()));
        }
        // `has_decided` is part of the key. It is already true at the first decision, or else a game that came back to
        // that decision would seem to be in a new state.
        let has_decided = run.has_decided || matches!(end, RunEnd::Decides(_));
        // `compare_plays` gives the mean outcome after each option of the first decision. That must include what was
        // added up before the decision, so until then no number is left out of the state.
        let may_count = run.has_decided || interpreter.form != Form::ComparePlays;
        let encoder = &mut self.encoder;
        let variant = match end {
            RunEnd::Checkpoint | RunEnd::Overdue => 0,
            RunEnd::Decides(_) => 1,
            RunEnd::Gives(_) => 2,
            RunEnd::Dropped(_) => 3,
            RunEnd::Fails => 4,
            RunEnd::Announces(..) => 5,
        };
        encoder.start_key(2 * variant + u32::from(has_decided));
        match &end {
            RunEnd::Checkpoint | RunEnd::Overdue | RunEnd::Decides(_) | RunEnd::Announces(..) => {
                encoder.write_run(&interpreter.classes, run, may_count.then_some(counters))?
            }
            RunEnd::Gives(outcome) => _ = encoder.write_value(&interpreter.classes, run, outcome, None)?,
            RunEnd::Dropped(_) | RunEnd::Fails => {}
        }
        interpreter.effort.spend(encoder.steps())?;
        let node = NodeId::new(self.keys.number_of(&encoder.words));
        if interpreter.classes.is_nearly_full() || self.keys.is_nearly_full() {
            return Err(Interruption::TooLarge);
        } else if node.index() < self.states.len() {
            return Ok(node);
        }

        let from = from.map(|from| &self.states[from.index()]);
        let before = from.map_or(&self.counters_at_start, |from| &from.counters);
        let locations = encoder.new_counters.iter().zip(&encoder.updates);
        let locations = locations.map(|(new, update)| new.unwrap_or_else(|| before[update.from.first()])).collect();
        let makes_a_counter = encoder.new_counters.iter().any(Option::is_some);
        let distance = from.map_or(0, |from| from.distance + 1);
        let at = if let RunEnd::Dropped(at) = end { at } else { run.loop_at };
        let mut bytes = 112 + 4 * encoder.words.len() as u64;
        let kind = match end {
            RunEnd::Checkpoint | RunEnd::Overdue => StateKind::Chance,
            RunEnd::Decides(mut decision) if interpreter.check_decision(run, &decision)? => {
                if matches!(decision.asking, Asking::Alone(_)) {
                    decision.observation.seen.0 = counters.mask.apply(decision.observation.seen.0);
                }
                encoder.write_observation(&decision.observation);
                let known = self.observations.count();
                let index = self.observations.number_of(&encoder.words);
                self.has_lookalikes |= index < known;
                bytes += if index == known { 32 + 4 * encoder.words.len() as u64 } else { 0 };
                let (asking, site) = (decision.asking, decision.call.site());
                StateKind::Decision { observation: ObservationId::new(index), asking, site }
            }
            RunEnd::Announces(announcement, site) => {
                StateKind::Announces(AnnouncementId::new(self.announcements.insert_full(*announcement).0), site)
            }
            RunEnd::Gives(outcome) => StateKind::End(outcome),
            RunEnd::Dropped(_) => StateKind::Dropped,
            RunEnd::Fails | RunEnd::Decides(_) => {
                self.failure.get_or_insert(node);
                StateKind::Fails
            }
        };
        let (interned_bytes, interned) = encoder.bytes_since(self.interned_charged);
        bytes += interned_bytes;
        self.states.push(GameState { kind, has_decided, at, distance, counters: locations });
        self.interned_charged = interned;
        self.hold(interpreter, bytes)?;
        interpreter.effort.spend(16)?;
        if makes_a_counter && matches!(self.state(node).kind, StateKind::Decision { .. } | StateKind::Announces(..)) {
            self.check_what_is_seen(interpreter, counters, node)?;
        }
        if self.state(node).is_under_way() && may_count && !self.is_trial {
            self.make_guesses(interpreter, counters, run, node)?;
        }
        Ok(node)
    }

    fn hold(&mut self, interpreter: &Interpreter<'_>, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        interpreter.effort.hold(bytes)
    }

    /// A graph for trying out a guess, starting from a state of this one.
    pub fn trial_from(&self, node: NodeId) -> StateGraph {
        StateGraph { is_trial: true, counters_at_start: self.state(node).counters.clone(), ..StateGraph::default() }
    }

    /// Whether every state has been found, and has its actions.
    pub fn is_explored(&self) -> bool {
        !self.states.is_empty() && self.mdp.nodes().len() >= self.states.len()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &GameState> + DoubleEndedIterator {
        self.states.iter()
    }

    pub fn state(&self, node: NodeId) -> &GameState {
        &self.states[node.index()]
    }

    /// What kind of state a node is, or `None` if it is a belief.
    pub fn kind(&self, node: NodeId) -> Option<&StateKind> {
        self.states.get(node.index()).map(|state| &state.kind)
    }

    pub fn observation_ids(&self) -> impl ExactSizeIterator<Item = ObservationId> + use<> {
        (0..self.observations.count()).map(ObservationId::new)
    }

    pub fn observation(&self, id: ObservationId) -> Observation {
        Observation {
            player: self.player(id).clone(),
            options: Same(self.options(id).clone()),
            seen: Same(self.seen(id)),
        }
    }

    pub fn player(&self, id: ObservationId) -> &Value {
        self.encoder.interned(self.observations.get(id.index())[0])
    }

    pub fn options(&self, id: ObservationId) -> &Value {
        self.encoder.interned(self.observations.get(id.index())[1])
    }

    pub fn seen(&self, id: ObservationId) -> Value {
        self.encoder.read_known(&mut &self.observations.get(id.index())[2..])
    }

    /// Whoever is asked first. In a game with beliefs, that is the one player who thinks.
    pub fn first_player(&self) -> &Value {
        self.player(ObservationId::new(0))
    }

    /// What a player sees on coming to a state, if anything.
    pub fn sight_at(&self, node: NodeId, player: &Value) -> Option<SightId> {
        match self.state(node).kind {
            StateKind::Decision { observation, .. } if self.player(observation) == player => {
                Some(SightId::Asked(observation))
            }
            StateKind::Announces(id, _) if self.announcements[id.index()].reaches(player) => Some(SightId::Told(id)),
            _ => None,
        }
    }

    pub fn sight(&self, id: SightId) -> Sight {
        match id {
            SightId::Asked(id) => Sight::Asked(self.observation(id)),
            SightId::Told(id) => Sight::Told(self.announcements[id.index()].clone()),
        }
    }

    /// How each counter of the state that an edge leads to gets its value.
    pub fn updates(&self, edge: EdgeId) -> &[CounterUpdate] {
        &self.updates[self.details[edge].updates.index()]
    }

    /// Whether any edge adds to a counter that its state already had.
    pub fn adds_to_a_counter(&self) -> bool {
        self.updates.iter().flatten().any(|update| !update.from.is_empty() && update.increase.0 != Value::Int(0))
    }

    /// A state as a run, unless the game is over there.
    pub fn run_at(&self, interpreter: &mut Interpreter<'_>, node: NodeId) -> Option<Run> {
        let state = self.states.get(node.index()).filter(|state| state.is_under_way())?;
        let key = self.keys.get(node.index());
        Some(Run { has_decided: state.has_decided, ..self.encoder.read_run(interpreter, &key[1..], state.at) })
    }
}

impl GameState {
    pub fn is_under_way(&self) -> bool {
        matches!(self.kind, StateKind::Chance | StateKind::Decision { .. } | StateKind::Announces(..))
    }

    pub fn ends_in_a_count(&self) -> bool {
        matches!(&self.kind, StateKind::End(outcome) if holds_hidden(outcome))
    }

    pub fn observation(&self) -> Option<ObservationId> {
        if let StateKind::Decision { observation, .. } = self.kind { Some(observation) } else { None }
    }
}
