//! Finds every state of a game and the chances between them, nearest the start first. Depth first, one number that
//! grows would hide all the rest.

use std::cmp::Ordering;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use smallvec::SmallVec;

use super::counters::{Counters, Position};
use super::engine::Engine;
use super::hidden::Hidden;
use super::run::{Ending, Run};
use super::state::{Carried, Coder};
use super::step::{Visit, finish_call};
use super::stop::{Result, Stop};
use crate::chance::{Form, Observation, Pick, Site, Trail};
use crate::core::markov::{ChanceId, Edge, Node, Process};
use crate::source::Span;
use crate::value::Value;

/// How many states are looked at, to see whether a number that grows is also read.
const TRIAL_STATES: usize = 48;

#[derive(Clone)]
pub enum Kind {
    Chance,
    Decision {
        observation: usize,
        direction: Ordering,
        site: Site,
    },
    /// The outcome. If that is hidden, it is the state's one counter.
    End(Value),
    Dropped,
    Fails,
}

pub struct State {
    pub kind: Kind,
    pub has_decided: bool,
    /// The loop that it was first met in, or the `given` that dropped it.
    pub at: Span,
    pub distance: u32,
    /// For each of its counters, the position that made it one.
    pub origins: SmallVec<[Position; 1]>,
}

#[derive(Clone, Copy)]
pub struct EdgeDetail {
    /// The first of the action's ways to end that takes this edge, counted from 0.
    pub way: u32,
    carried: u32,
}

/// The states are the first nodes of the process, and the start is node 0.
#[derive(Default)]
pub struct Game {
    states: IndexMap<Box<[u32]>, State, RandomState>,
    pub process: Process,
    pub details: Vec<EdgeDetail>,
    pub observations: IndexSet<Observation, RandomState>,
    carried: IndexSet<SmallVec<[Carried; 1]>, RandomState>,
    pub coder: Coder,
    /// The bytes that have been counted, and how many of the coder's known values are among them.
    bytes: u64,
    known_counted: usize,
    pub failure: Option<Node>,
    is_trial: bool,
}

impl Game {
    /// Stops at the first state that fails, if there is one.
    pub fn explore(&mut self, engine: &mut Engine<'_>, counters: &mut Counters, start: &Run) -> Result<()> {
        self.add_state(engine, counters, start, Ending::Waits, None)?;
        let mut edges: IndexMap<(Node, u32, ChanceId), (u64, u32), RandomState> = IndexMap::default();
        for node in 0.. {
            if node == self.states.len() || self.failure.is_some() || (self.is_trial && node == TRIAL_STATES) {
                break;
            } else if node % 1024 == 1023 {
                engine.effort.budget.report_progress(node as u64, None);
            }
            for run in self.runs_from(engine, node, None) {
                let mut ways = 0;
                let followed = follow(engine, run, &mut |engine, run, ending| {
                    let to = self.add_state(engine, counters, run, ending, Some(node))?;
                    let carried = &self.coder.carried;
                    let carried = self
                        .carried
                        .get_index_of(carried)
                        .unwrap_or_else(|| self.carried.insert_full(carried.clone()).0);
                    edges.entry((to, carried as u32, run.chance)).or_insert((0, ways)).0 += 1;
                    ways += 1;
                    Ok(())
                });
                if let Err(Stop::ReadsCounters(read)) = followed {
                    counters.rule_out(self.states[node].origins[read.trailing_zeros() as usize]);
                    return Err(Stop::CountersChanged);
                }
                followed?;
                self.hold(engine, 32 + 24 * edges.len() as u64)?;
                self.details.extend(edges.iter().map(|(&(_, carried, _), &(_, way))| EdgeDetail { way, carried }));
                let edge = |((to, _, chance), (times, _))| {
                    let times = engine.chances.ratio(times, 1);
                    Edge::new(to, engine.chances.times(times, chance))
                };
                self.process.add_action(edges.drain(..).map(edge));
            }
            self.process.finish_node();
        }
        Ok(())
    }

    /// A run for each of a state's actions, or `None` for the one action of a state that ends the game.
    pub fn runs_from(&self, engine: &mut Engine<'_>, node: Node, picks: Option<Trail>) -> Vec<Option<Run>> {
        let run = self.run_at(engine, node).map(|run| Run { picks, ..run });
        match (&self.states[node].kind, run) {
            (&Kind::Decision { observation, site, .. }, Some(run)) => {
                let run = Run { has_decided: true, has_forked: true, ..run };
                let take = |option: Value| {
                    let mut run = run.clone();
                    run.picks = run.picks.map(|picks| picks.then(vec![Pick { site, value: option.clone() }]));
                    finish_call(&mut run, option);
                    Some(run)
                };
                self.observations[observation].options.parts().into_iter().map(take).collect()
            }
            (_, run) => vec![run],
        }
    }

    fn add_state(
        &mut self,
        engine: &mut Engine<'_>,
        counters: &mut Counters,
        run: &Run,
        ending: Ending,
        from: Option<Node>,
    ) -> Result<Node> {
        // The mean of each first option includes what was counted before it.
        let may_count = run.has_decided || engine.form != Form::ComparePlays;
        let coder = &mut self.coder;
        coder.clear();
        coder.words.push(u32::from(run.has_decided) + 2 * ending.number());
        match &ending {
            Ending::Waits | Ending::Decides(_) => coder.write(engine, run, may_count.then_some(counters))?,
            Ending::Gives(outcome) => _ = coder.write_value(engine, run, outcome, None)?,
            Ending::Dropped(_) | Ending::Fails => {}
        }
        engine
            .effort
            .spend(6 + coder.words.len() + coder.piles.iter().map(|(_, places)| places.len() / 8).sum::<usize>())?;
        if let Some(node) = self.states.get_index_of(&coder.words[..]) {
            return Ok(node);
        }

        let from = from.map(|from| &self.states[from]);
        let inherited = |carried: &Carried| from.map_or(0, |from| from.origins[carried.from.trailing_zeros() as usize]);
        let origins = coder
            .starts
            .iter()
            .zip(&coder.carried)
            .map(|(start, carried)| start.unwrap_or_else(|| inherited(carried)))
            .collect();
        let distance = from.map_or(0, |from| from.distance + 1);
        let at = if let Ending::Dropped(at) = ending { at } else { run.loop_at };
        let kind = match ending {
            Ending::Waits => Kind::Chance,
            Ending::Decides(decision) => {
                let observation = self.observations.insert_full(decision.observation).0;
                Kind::Decision { observation, direction: decision.direction, site: decision.site }
            }
            Ending::Gives(outcome) => Kind::End(outcome),
            Ending::Dropped(_) => Kind::Dropped,
            Ending::Fails => Kind::Fails,
        };
        let is_under_way = matches!(kind, Kind::Chance | Kind::Decision { .. });
        self.failure = self.failure.or(matches!(kind, Kind::Fails).then_some(self.states.len()));
        let (known_bytes, known) = coder.bytes_since(self.known_counted);
        let bytes = 192 + 4 * coder.words.len() as u64 + known_bytes;
        let node = self
            .states
            .insert_full(coder.words[..].into(), State { kind, has_decided: run.has_decided, at, distance, origins })
            .0;
        self.known_counted = known;
        self.hold(engine, bytes)?;
        engine.effort.spend(24)?;
        if is_under_way && may_count && !self.is_trial {
            let growing = counters.watch(run, distance as usize);
            growing.map_or(Ok(()), |growing| self.try_counter(engine, counters, node, growing))?;
        }
        Ok(node)
    }

    /// Most numbers that grow are soon read, which a short trial shows with no need to start again.
    fn try_counter(
        &mut self,
        engine: &mut Engine<'_>,
        counters: &mut Counters,
        node: Node,
        (position, frame): (Position, Position),
    ) -> Result<()> {
        let Some(start) = self.run_at(engine, node) else { return Ok(()) };
        let mut trial = Game { is_trial: true, ..Game::default() };
        let mut only_this = Counters::default();
        only_this.take(position, frame);
        let explored = trial.explore(engine, &mut only_this, &start);
        engine.effort.release(trial.bytes);
        match explored {
            Err(Stop::CountersChanged) if !only_this.is_counter(position) => counters.rule_out(position),
            // Whichever other counter was read will be found again.
            Ok(()) | Err(Stop::CountersChanged) => {
                counters.take(position, frame);
                return Err(Stop::CountersChanged);
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    pub fn hold(&mut self, engine: &Engine<'_>, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        engine.effort.hold(bytes)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = &State> + DoubleEndedIterator {
        self.states.values()
    }

    pub fn state(&self, node: Node) -> &State {
        &self.states[node]
    }

    /// The counters of the state that an edge leads to.
    pub fn carried(&self, edge: usize) -> &[Carried] {
        &self.carried[self.details[edge].carried as usize]
    }

    /// A state as a run, unless the game has ended there.
    pub fn run_at(&self, engine: &mut Engine<'_>, node: Node) -> Option<Run> {
        let (words, state) = self
            .states
            .get_index(node)
            .filter(|(_, state)| matches!(state.kind, Kind::Chance | Kind::Decision { .. }))?;
        Some(Run { has_decided: state.has_decided, ..self.coder.read(engine, &words[1..], state.at) })
    }
}

pub fn follow(engine: &mut Engine<'_>, run: Option<Run>, visit: &mut Visit<'_>) -> Result<()> {
    run.map_or(Ok(()), |run| engine.follow(run, visit))
}

impl State {
    pub fn ends_in_a_count(&self) -> bool {
        matches!(&self.kind, Kind::End(outcome) if Hidden::of(outcome).is_some())
    }

    pub fn observation(&self) -> Option<usize> {
        if let Kind::Decision { observation, .. } = self.kind { Some(observation) } else { None }
    }
}
