//! From the states of a game to the answer that its form asks for.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::counters::Counters;
use super::engine::Engine;
use super::explore::{Game, Kind, State};
use super::rewards::Fates;
use super::situations::Situations;
use super::stop::{Effort, Result, Stop};
use super::strategy::Play;
use super::{losses, messages};
use crate::chance::choices::Weight;
use crate::chance::{Attempt, Coverage, Form, Outcomes, Outlook, Site, Solution};
use crate::core::markov::{Best, Edge, Node, Process, Unsolved, components};
use crate::value::{Function, Kind as ValueKind, Map, Same, Value};

pub fn answer(
    engine: &mut Engine<'_>,
    game: &mut Game,
    counters: &mut Counters,
    body: &Rc<Function>,
) -> Result<Attempt> {
    let effort = &engine.effort.clone();
    game.process.chances = engine.chances.clone();
    let decision = check_decisions(game)?;
    check_that_it_ends(engine, game, decision.is_some())?;

    let is_number = |state: &State| {
        !matches!(&state.kind, Kind::End(outcome) if outcome.kind() != ValueKind::Number) || state.ends_in_a_count()
    };
    let form = match engine.form {
        Form::Mean if !game.states().all(is_number) => Form::Odds,
        form @ (Form::Strategy | Form::ComparePlays) if decision.is_none() => {
            return Err(Stop::Refused(messages::no_decision(form)));
        }
        form => form,
    };
    let fates = Fates::of(game);
    if let Some(count) = game.states().find(|state| state.ends_in_a_count()).filter(|_| form == Form::Odds) {
        if let Some(at) = fates.endless_count(game).filter(|_| engine.form == Form::Odds) {
            return Err(Stop::Refused(messages::endless_outcomes(at)));
        }
        counters.rule_out(count.origins[0]);
        return Err(Stop::CountersChanged);
    }
    let mut rewards = fates.rewards(game, counters, effort)?;

    let Some((direction, site)) = decision else {
        let course = Course { game, start: 0, edges: &|node| game.process.all_edges(node) };
        return Ok(Attempt::Solved(course.solution(form, Mean::OfRewards(&rewards), effort)?.into()));
    };
    let sign = if direction == Ordering::Greater { RBig::ONE } else { RBig::NEG_ONE };
    rewards.iter_mut().filter(|_| !sign.is_one()).for_each(|reward| *reward = -&*reward);
    let Ok(situations) = Situations::add_to(game, &mut rewards, effort) else {
        return Ok(Attempt::TooLarge(messages::too_many_situations(site), Outlook::Open));
    };
    let start = situations.start();
    let best =
        Best::from(&[start], &game.process, &rewards, &|steps| effort.spend(steps).ok()).map_err(|unsolved| {
            match unsolved {
                Unsolved::Unbounded(_) => Stop::Refused(messages::unbounded_gain(site)),
                Unsolved::Stopped => Stop::TooLarge,
            }
        })?;
    let play = Play { game, situations: &situations, best, sign };
    let course = Course { game, start, edges: &|node| game.process.edges(play.best.action(node)) };
    let mut solution = match form {
        Form::Strategy => {
            let (table, note) = play.table();
            Solution { value: Some(table), note, ..Solution::default() }
        }
        Form::ComparePlays => Solution { value: Some(play.first_options(effort)?), ..Solution::default() },
        _ if form.is_proof() && course.comes_to(|state| matches!(state.kind, Kind::End(Value::False))) => {
            effort.allow_more();
            return losses::disproof(engine, &play, body).ok_or(Stop::TooLarge);
        }
        _ => course.solution(form, Mean::Known(play.best.value(start) * &play.sign), effort)?,
    };
    solution.coverage.has_decisions = true;
    solution.policy = Some(play.policy().into());
    Ok(Attempt::Solved(solution.into()))
}

/// Which way the player wants the outcome, and the first decision, if there is one.
fn check_decisions(game: &Game) -> Result<Option<(Ordering, Site)>> {
    let mut first = None;
    for state in game.states() {
        let refusal = match (&state.kind, first) {
            (&Kind::Decision { direction, site, .. }, _) => {
                let (wanted, first_site) = *first.get_or_insert((direction, site));
                (wanted != direction).then(|| messages::both_directions(first_site, site))
            }
            (Kind::Dropped, _) if state.has_decided => Some(messages::given_after_decision(state.at)),
            (Kind::End(outcome), Some((_, site))) if state.has_decided && !state.ends_in_a_count() => {
                (!matches!(outcome.kind(), ValueKind::Number | ValueKind::Truth))
                    .then(|| messages::outcome_has_no_order(site, outcome))
            }
            _ => None,
        };
        refusal.map_or(Ok(()), |error| Err(Stop::Refused(error)))?;
    }
    Ok(first)
}

fn check_that_it_ends(engine: &mut Engine<'_>, game: &Game, has_decisions: bool) -> Result<()> {
    let process = &game.process;
    let can_end = process.reaching(|node| process.all_edges(node).is_empty(), |_, _| true);
    let Some(first_stuck) = can_end.iter().position(|can_end| !can_end) else { return Ok(()) };
    // The same game with each option as likely as any other, which ends on coming to a state that is stuck.
    let mut at_random = Process::default();
    at_random.chances = process.chances.clone();
    for node in process.nodes() {
        let share = at_random.chances.ratio(1, process.actions(node).len() as u64);
        let edges = process.all_edges(node).iter().filter(|_| can_end[node]);
        let edges: Vec<_> =
            edges.map(|edge| Edge::new(edge.to(), at_random.chances.times(share, edge.chance))).collect();
        at_random.add_action(edges);
        at_random.finish_node();
    }
    let visits = at_random
        .visits(vec![(0, RBig::ONE)], |node| at_random.all_edges(node), &|steps| engine.effort.spend(steps).ok());
    let stuck = visits.ok_or(Stop::TooLarge)?.into_iter().filter(|&(node, _)| !can_end[node]);
    let chance = stuck.fold(RBig::ZERO, |total, (_, chance)| total + chance);

    let cycle = components([first_stuck], |node| process.all_edges(node), |_| true).swap_remove(0);
    let node = cycle.into_iter().min().unwrap_or(first_stuck);
    let run = game.run_at(engine, node).ok_or(Stop::TooLarge)?;
    let held = run.frames.iter().flat_map(|frame| run.live(frame)).map(|(_, value)| value.clone());
    let held: Vec<_> =
        held.filter(|value| !matches!(value.kind(), ValueKind::Function | ValueKind::None)).take(4).collect();
    Err(Stop::Refused(messages::stuck(game.state(node).at, &chance, &held, has_decisions)))
}

/// How a game goes, once any decisions are settled.
struct Course<'a> {
    game: &'a Game,
    start: Node,
    edges: &'a dyn Fn(Node) -> &'a [Edge],
}

/// The mean outcome, with a case that is dropped taken as 0.
enum Mean<'a> {
    OfRewards(&'a [RBig]),
    Known(RBig),
}

impl Course<'_> {
    fn state(&self, node: Node) -> Option<&State> {
        (node < self.game.states().len()).then(|| self.game.state(node))
    }

    fn comes_to(&self, is_wanted: impl Fn(&State) -> bool) -> bool {
        components([self.start], self.edges, |_| true)
            .into_iter()
            .flatten()
            .filter_map(|node| self.state(node))
            .any(is_wanted)
    }

    fn solution(&self, form: Form, mean: Mean<'_>, effort: &Effort) -> Result<Solution> {
        let certain = |mean: RBig| Ok(Some(Map::from_iter([(Value::number(mean)?, Value::Int(1))]).into()));
        let drops = self.game.states().any(|state| matches!(state.kind, Kind::Dropped));
        let process = &self.game.process;
        match (form, &mean) {
            (Form::Prove | Form::Holds, _) => {
                return Ok(Solution { coverage: self.coverage(effort)?, ..Solution::default() });
            }
            (Form::Simulate, _) => return Ok(Solution { value: Some(Value::None), ..Solution::default() }),
            (Form::Mean, Mean::Known(mean)) if !drops => {
                return certain(mean.clone()).map(|value| Solution { value, ..Solution::default() });
            }
            _ => {}
        }
        let visits = process
            .visits(vec![(self.start, RBig::ONE)], self.edges, &|steps| effort.spend(steps).ok())
            .ok_or(Stop::TooLarge)?;
        let outcome = |(node, chance): &'_ (Node, RBig)| match &self.state(*node)?.kind {
            Kind::End(outcome) => Some((outcome.clone(), chance.clone())),
            _ => None,
        };
        let ends: Vec<_> = visits.iter().filter_map(outcome).collect();
        if form == Form::Mean && !ends.is_empty() {
            let total = match mean {
                Mean::Known(mean) => mean,
                Mean::OfRewards(rewards) => {
                    let rewarded = visits.iter().map(|(node, count)| (count, &rewards[process.actions(*node).start]));
                    rewarded
                        .filter(|(_, reward)| !reward.is_zero())
                        .fold(RBig::ZERO, |total, (count, reward)| total + count * reward)
                }
            };
            let kept = ends.into_iter().fold(RBig::ZERO, |kept, (_, chance)| kept + chance);
            return certain(total / kept).map(|value| Solution { value, ..Solution::default() });
        }
        let mut outcomes = Outcomes::default();
        for (outcome, chance) in ends {
            let (ways, out_of) = chance.into_parts();
            outcomes.add(Same(outcome), &Weight { ways: ways.unsigned_abs(), out_of }, || (), &effort.budget)?;
        }
        Ok(Solution { outcomes, ..Solution::default() })
    }

    /// The number of ways through the game, or if it goes round, of its states.
    fn coverage(&self, effort: &Effort) -> Result<Coverage> {
        let components = components([self.start], self.edges, |_| true);
        let goes_round = components
            .iter()
            .any(|nodes| nodes.len() > 1 || (self.edges)(nodes[0]).iter().any(|edge| edge.to() == nodes[0]));
        let mut coverage = Coverage { goes_round, ..Coverage::default() };
        let mut ways = vec![UBig::ZERO; self.game.process.nodes().len()];
        ways[self.start] = UBig::ONE;
        let mut states = 0u64;
        for node in components.into_iter().rev().flatten() {
            effort.spend((self.edges)(node).len())?;
            states += 1;
            let here = if goes_round { UBig::ONE } else { std::mem::take(&mut ways[node]) };
            (self.edges)(node).iter().for_each(|edge| ways[edge.to()] += &here);
            match self.state(node).map(|state| &state.kind) {
                Some(Kind::End(_)) => coverage.covered += here,
                Some(Kind::Dropped) => coverage.dropped += here,
                _ => {}
            }
        }
        if goes_round && !coverage.covered.is_zero() {
            coverage.covered = states.into();
        }
        Ok(coverage)
    }
}
