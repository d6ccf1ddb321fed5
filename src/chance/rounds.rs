//! Searches through the choices of one step: for `reachable`, for the solver, and to merge equal decks between the
//! rounds of `repeat` and `fold` and the stages of a pipeline.

use super::choices::{CERTAIN, Cursor, Indexed, Weight};
use super::context::{Body, Breadth, ChoiceContext, ChoiceSource, Merging, Rules};
use super::measure::fewest_cases;
use super::messages::{too_many_cases, too_many_choices, with_fewest_cases};
use super::picks::{Pick, Site, Trail};
use super::search::Search;
use super::stack::ChoiceStack;
use super::tally::Tally;
use super::walk::Cases;
use crate::error::Result;
use crate::flow::{Exit, Flow, Restart, Size, unboxed};
use crate::limits::MAX_CHOICES;
use crate::value::{Same, Value};

/// The cases in a merge that is quick enough to be done before anything else.
const SMALL_MERGE: u64 = 20_000;
/// A round with so many cases takes far longer than a look at those to come.
const MANY_CASES: u64 = 1 << 17;
/// What a merge that may stop will hold. It copies and hashes each deck in each round, so a large one is not worth it.
const MOST_DECKS: usize = 50_000;
const LARGEST_DECK: u64 = 4096;

/// Runs a step once, with any choice an error.
pub fn without_choices(step: &mut dyn Body, operation: &'static str, deck: &Value) -> Flow<Value> {
    let rules = Rules { step_of: Some(operation), traced: false, ..step.chance().context.rules };
    ChoiceContext::new(ChoiceSource::Refused(operation), rules).run_case(step, deck)
}

/// Gives `found` the result of each case of a step. Only the cases of this one use count against the limit.
pub fn each_result(
    step: &mut dyn Body,
    operation: &'static str,
    deck: &Value,
    mut found: impl FnMut(Value) -> Result<()>,
) -> Flow<()> {
    let name = Some(operation);
    let rules = Rules { repeated_by: name, exact_for: name, step_of: name, ..Rules::default() };
    step.counted_apart(|step| each_case(step, rules, deck, |result, _, _| result.and_then(&mut found))).0.map(drop)
}

/// For the solver: each case of a step, with its chance and its picks. Gives how many cases `given` dropped.
pub fn each_way(
    step: &mut dyn Body,
    mut found: impl FnMut(Result<Value>, &Weight, Vec<Pick>) -> Result<()>,
) -> Flow<u64> {
    let rules = step.chance().context.rules;
    let visit =
        |result: Result<Value>, stack: &ChoiceStack, _: &mut dyn Body| found(result, stack.weight(), stack.picks());
    let (dropped, merged) = step.counted_apart(|step| each_case(step, rules, &Value::None, visit));
    Ok(dropped? + merged.dropped)
}

/// The results of the first choice that a step makes. If it gives a value with no choice, that is the one result.
pub fn first_choice(step: &mut dyn Body) -> Flow<Box<dyn Cursor>> {
    let mut context =
        ChoiceContext::new(ChoiceSource::Search, Rules { too_broad: None, ..step.chance().context.rules });
    context.stack.is_probing = true;
    let (result, _) = step.counted_apart(|step| context.run_case(step, &Value::None));
    context.stack.pop().map_or_else(|| Ok(Indexed::of_rows([(result?, CERTAIN.clone())].into()) as _), Ok)
}

/// Visits each case of a step that `given` keeps, with its choices. The visitor decides what a failure means.
/// Gives how many cases were dropped.
fn each_case(
    step: &mut dyn Body,
    rules: Rules,
    deck: &Value,
    mut visit: impl FnMut(Result<Value>, &ChoiceStack, &mut dyn Body) -> Result<()>,
) -> Flow<u64> {
    let budget = step.budget().clone();
    let mut search = Search::new(rules);
    let mut dropped = 0;
    loop {
        match unboxed(search.run(step, deck)) {
            Ok(value) => visit(Ok(value), &search.0.stack, step)?,
            Err(Exit::Failed(error)) => visit(Err(error), &search.0.stack, step)?,
            Err(Exit::Dropped) => dropped += 1,
            Err(exit) => return Err(exit.into()),
        }
        if search.0.choices_made > 0 {
            step.chance().count_case(&budget)?;
        }
        if !search.advance(&budget)? {
            return Ok(dropped);
        }
    }
}

/// `repeat` in an exact search. It follows every deck through each round, merges those that are the same, and
/// offers the last round's decks as one choice.
pub fn merge_rounds(step: &mut dyn Body, site: Site, rounds: usize, deck: Value) -> Flow<Value> {
    merge(step, site, rounds, deck, false).map(|(_, deck)| deck)
}

/// As [`merge_rounds`], for code that may have nothing to merge. It stops before a round that has too many decks to
/// hold, or that fails, and gives how many it did. The caller runs the rest case by case, so the first failure stays first.
pub fn merge_while_small(step: &mut dyn Body, site: Site, rounds: usize, deck: Value) -> Flow<(usize, Value)> {
    merge(step, site, rounds, deck, true)
}

fn merge(step: &mut dyn Body, site: Site, rounds: usize, deck: Value, may_stop: bool) -> Flow<(usize, Value)> {
    if let ChoiceSource::Measuring(before) = step.chance().context.source {
        // Only the search can tell how many decks a merge leaves, so its choices are left out of the measure.
        let deck = (0..rounds).try_fold(deck, |deck, round| {
            step.start_round(round);
            step.run(&deck)
        });
        if let ChoiceSource::Measuring(breadth @ Breadth { size: Size::About(_), .. }) =
            &mut step.chance().context.source
        {
            *breadth = before;
        }
        return Ok((rounds, deck?));
    } else if step.chance().is_at_new_choice() {
        let table = last_round(step, site, rounds, deck, may_stop)?;
        step.chance().add_choice_point(table, site)?;
    }
    let chance = step.chance();
    let rounds = chance.context.stack.rounds_at(chance.choices_made());
    Ok((rounds, chance.read_choice_point()?))
}

/// The decks after some rounds, each with the picks of the first case that led to it.
type Decks = Tally<Same, Trail>;

fn last_round(step: &mut dyn Body, site: Site, rounds: usize, deck: Value, may_stop: bool) -> Flow<Box<Indexed>> {
    let small = step.chance().counts.run + SMALL_MERGE.min(step.budget().limits.max_cases / 2);
    let mut decks = Decks::certain(Same(deck), Trail::default());
    let mut done = 0;
    let mut only_grows = false;
    while done < rounds {
        let counts = step.chance().counts;
        let mut failed_trail = None;
        step.start_round(done);
        match unboxed(next_round(
            step,
            &mut decks,
            Round { left: rounds - done, small, may_stop, only_grows },
            &mut failed_trail,
        )) {
            Ok(next) => {
                only_grows = !may_stop && (only_grows || (0..decks.len()).all(|index| next.has(decks.state(index))));
                decks = next;
            }
            Err(Exit::Failed(_)) if may_stop && !step.budget().stop.is_raised() => {
                step.chance().counts = counts;
                break;
            }
            Err(exit) => {
                failed_trail.into_iter().for_each(|trail| record_failure(&mut step.chance().context, site, trail));
                return Err(exit.into());
            }
        }
        let mut run = step.chance().counts.run;
        if may_stop {
            // The script did not ask for this merge, so it must not bring the search nearer to its limit. Each of these
            // decks is counted again by whatever follows.
            run = run.saturating_sub(decks.len() as u64).max(counts.run);
            step.chance().counts.run = run;
        }
        done += 1;
        let to_come = (run - counts.run).saturating_mul((rounds - done) as u64);
        step.budget().report_progress(run, (to_come > 0).then(|| run.saturating_add(to_come)));
    }
    let (rows, trails): (Vec<_>, _) =
        decks.rows().map(|(deck, weight, trail)| ((deck.0.clone(), weight), trail.clone())).unzip();
    Ok(Indexed::of_rows(rows.into()).after_merge(trails, done))
}

#[derive(Clone, Copy)]
struct Round {
    /// This one and those after it.
    left: usize,
    /// The count of cases past which a proof puts the merge off.
    small: u64,
    may_stop: bool,
    /// Whether a round has given back all the decks that it got. Then so does every later one.
    only_grows: bool,
}

impl Round {
    /// Refuses a `repeat` whose rounds to come, on the decks that this one has given so far, are surely past the limit.
    fn check_later(self, step: &mut dyn Body, rules: Rules, next: &Decks) -> Result<()> {
        let rounds = (self.left as u64 - 1).min(if self.only_grows { u64::MAX } else { 1 });
        let fewest = fewest_cases(step, rules, next.len(), |index| next.state(index).0.clone()).saturating_mul(rounds);
        let budget = step.budget();
        if fewest > budget.limits.max_cases {
            Err(with_fewest_cases(too_many_cases(budget), fewest, budget))
        } else {
            Ok(())
        }
    }
}

fn next_round(step: &mut dyn Body, decks: &mut Decks, round: Round, failed_trail: &mut Option<Trail>) -> Flow<Decks> {
    let around = &step.chance().context;
    let cases =
        [decks.len() as u64, round.left as u64, around.stack.breadth()].into_iter().fold(1, u64::saturating_mul);
    let widen = |(most, outer): (u64, u64)| (most, outer.saturating_mul(cases));
    let rules = Rules { too_broad: around.rules.too_broad.map(widen), ..around.rules };
    let mut next = Decks::default();
    let mut dropped = 0;
    let mut tried = 0u64;
    for (Same(deck), so_far, trail) in decks.rows() {
        dropped += each_case(step, rules, deck, |result, stack, step| {
            tried += 1;
            if tried >= MANY_CASES && tried.is_power_of_two() && !round.may_stop && round.left > 1 {
                round.check_later(step, rules, &next)?;
            }
            let budget = step.budget();
            let result = result.inspect_err(|_| *failed_trail = Some(trail.then(stack.picks())))?;
            if round.may_stop && (next.len() > MOST_DECKS || result.footprint().bytes > LARGEST_DECK) {
                return Err(budget.out_of_memory());
            }
            next.add(Same(result), &so_far.times(stack.weight()), || trail.then(stack.picks()), budget)
        })?;
        if trail.len() > MAX_CHOICES {
            return Err(too_many_choices().into());
        } else if rules.merging == Merging::WhileSmall && step.chance().counts.run > round.small {
            return Err(Restart::MergePostponed.into());
        }
    }
    // If every case was dropped, the last of them is passed on, for whoever runs this one to count.
    step.chance().counts.dropped += dropped - u64::from(next.is_empty());
    if next.is_empty() { Err(Exit::Dropped.into()) } else { Ok(next) }
}

/// Puts the picks that led to a failure on the stack around the `repeat`, where the failing case is read from.
fn record_failure(context: &mut ChoiceContext, site: Site, trail: Trail) {
    let table = Indexed::of_rows([(Value::None, CERTAIN.clone())].into()).after_merge(vec![trail], 0);
    // The failure on its way out matters more than any that the stack could add.
    let _ = context.stack.push(table, site, context.memo.position());
}
