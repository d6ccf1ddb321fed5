//! Searches through the choices of one step: for `reachable`, and to merge equal decks between the rounds of `repeat`.

use std::rc::Rc;

use dashu_int::UBig;

use super::choices::{Choice, Options, Table, Weight};
use super::dice::Dice;
use super::tally::Tally;
use super::tape::{Tape, too_many_choices};
use super::{Merging, Pick, Player, Rules, Scene, Site, Source, drop_case};
use crate::error::{Code, Result};
use crate::limits::{Budget, MAX_CHOICES};
use crate::value::Value;

/// The cases in a merge that is quick enough to be done before anything else.
const SMALL_MERGE: u64 = 20_000;

/// The picks of the first case that led to a merged deck. Decks share the rounds that they have in common.
#[derive(Clone, Default)]
pub struct Trail(Option<Rc<Round>>);

struct Round {
    earlier: Trail,
    picks: Vec<Pick>,
    total: usize,
}

impl Trail {
    fn then(&self, picks: Vec<Pick>) -> Trail {
        if picks.is_empty() {
            return self.clone();
        }
        Trail(Some(Rc::new(Round { earlier: self.clone(), total: self.len() + picks.len(), picks })))
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |round| round.total)
    }

    pub fn picks(&self) -> Vec<Pick> {
        let rounds = Vec::from_iter(std::iter::successors(self.0.as_deref(), |round| round.earlier.0.as_deref()));
        rounds.into_iter().rev().flat_map(|round| round.picks.iter().cloned()).collect()
    }
}

/// Runs a step once, with any choice an error.
pub fn without_choices(player: &mut dyn Player, operation: &'static str, deck: &Value) -> Result<Value> {
    let rules = Rules { step_of: Some(operation), traced: false, ..player.chance().scene.rules };
    Scene::new(Source::Refused(operation), rules).play(player, deck)?.ok_or_else(drop_case)
}

/// Gives `found` the result of each case of a step. Only the cases of this one use count against the limit.
pub fn each_result(
    player: &mut dyn Player,
    operation: &'static str,
    deck: &Value,
    mut found: impl FnMut(Value) -> Result<()>,
) -> Result<()> {
    let name = Some(operation);
    let rules = Rules { repeated_by: name, exact_for: name, step_of: name, ..Rules::default() };
    let outer = std::mem::take(&mut player.chance().counts);
    let result = search(player, rules, deck, |result, _, _| result.and_then(&mut found));
    player.chance().counts = outer;
    result
}

/// Visits each case of a step that `given` keeps, with its tape. The visitor decides what a failure means.
fn search(
    player: &mut dyn Player,
    rules: Rules,
    deck: &Value,
    mut visit: impl FnMut(Result<Value>, &Tape, &Budget) -> Result<()>,
) -> Result<()> {
    let mut scene = Scene::new(Source::Search(Tape::default()), rules);
    let most = player.budget().limits.max_cases;
    loop {
        let result = scene.play(player, deck).transpose();
        let Source::Search(tape) = &mut scene.source else { unreachable!("a scene keeps its source") };
        match result {
            Some(result) => visit(result, tape, player.budget())?,
            None => player.chance().counts.dropped += 1,
        }
        if scene.position > 0 {
            player.chance().count_case(most)?;
        }
        if !tape.advance(&mut scene.journal, player.budget())? {
            return Ok(());
        }
    }
}

/// `repeat` in an exact search. It follows every deck through each round, merges those that are the same, and
/// offers the last round's decks as one choice.
pub fn merge_rounds(player: &mut dyn Player, site: Site, rounds: usize, deck: Value) -> Result<Value> {
    let scene = &player.chance().scene;
    let is_fresh = matches!(&scene.source, Source::Search(tape) if tape.is_fresh(scene.position));
    let table = if is_fresh { Some(last_round(player, site, rounds, deck)?) } else { None };
    let budget = player.budget().clone();
    player.chance().pick(Merged(table), site, &budget)
}

fn last_round(player: &mut dyn Player, site: Site, rounds: usize, deck: Value) -> Result<Table> {
    let rules = player.chance().scene.rules;
    let small = player.chance().counts.run + SMALL_MERGE.min(player.budget().limits.max_cases / 2);
    let mut decks = Tally::default();
    decks.add(deck, &Weight::CERTAIN, Trail::default, player.budget())?;
    for _ in 0..rounds {
        let out_of = decks.out_of.clone();
        for (deck, ways, trail) in std::mem::take(&mut decks).into_outcomes() {
            let so_far = Weight { ways, out_of: out_of.clone() };
            let mut failed_trail = None;
            let searched = search(player, rules, &deck, |result, tape, budget| {
                let result = result.inspect_err(|_| failed_trail = Some(trail.then(tape.picks())))?;
                decks.add(result, &so_far.times(tape.weight()), || trail.then(tape.picks()), budget)
            });
            if let Some(trail) = failed_trail {
                record_failure(player, site, trail);
            }
            searched?;
            if trail.len() > MAX_CHOICES {
                return Err(too_many_choices());
            } else if rules.merging == Merging::WhileSmall && player.chance().counts.run > small {
                return Err(Code::Postponed.error(String::new()));
            }
        }
        if decks.is_empty() {
            // The form is about to count this case as dropped, and its parts have been counted already.
            player.chance().counts.dropped -= 1;
            return Err(drop_case());
        }
        let run = player.chance().counts.run;
        player.budget().progress.set(run, None);
    }
    let out_of = decks.out_of.clone();
    Ok(Table::new(decks.into_outcomes().map(|(deck, ways, trail)| (deck, ways, Some(trail))).collect(), out_of))
}

/// Puts the picks that led to a failure on the tape around the `repeat`, where the failing case is read from.
fn record_failure(player: &mut dyn Player, site: Site, trail: Trail) {
    let scene = &mut *player.chance().scene;
    if let Source::Search(tape) = &mut scene.source {
        let table = Table::new(vec![(Value::None, UBig::ONE, Some(trail))], UBig::ONE);
        // The failure on its way out matters more than any that the tape could add.
        let _ = tape.push(Box::new(table), site, scene.journal.position());
    }
}

/// A merged table as a choice. There is none when the tape has it already.
struct Merged(Option<Table>);

impl Choice for Merged {
    fn sample(self, _: &mut impl Dice, _: &Budget) -> Result<Value> {
        unreachable!("rounds are merged only in a search")
    }

    fn options(self, _: &Budget) -> Result<Box<dyn Options>> {
        Ok(Box::new(self.0.ok_or_else(drop_case)?))
    }
}
