//! Searches through the choices of one step, and merges equal decks between the rounds of a loop.
//!
//! `repeat 100 free_cut` has 52^100 cases, but after each round there are only 52 different decks. So the search follows
//! every deck through one round, adds up the chances of those that come out the same, and goes on with those. This is
//! dynamic programming: it pushes a distribution forward through a Markov chain. To the search around it, the whole loop
//! is one choice among the last round's decks.
//!
//! `fold` and the stages of a pipeline are merged too, but only while the decks are few, since they often have nothing to
//! merge.

use super::choices::{CERTAIN, Cursor, Indexed, Weight};
use super::context::{Body, Chance, ChoiceContext, ChoiceSource, Merging, Rules, SearchBudget};
use super::measure::measure_on_decks;
use super::messages::{too_many_cases, too_many_choices, too_many_rounds, with_fewest_cases};
use super::picks::{Pick, Site, Trail};
use super::search::EveryCase;
use super::stack::ChoiceStack;
use super::tally::Tally;
use super::walk::Runs;
use crate::error::Result;
use crate::flow::{Exit, Flow, Restart, unboxed};
use crate::limits::{Budget, Limits, MAX_CHOICES};
use crate::value::{Same, Value};

/// A proof puts off any merge of more cases than this, and first looks for a quick failure without it. See `walk_proof`
/// in `plain.rs`.
const SMALL_MERGE: u64 = 20_000;
/// Once a round has run this many cases, it samples the later rounds, to see whether they would pass the limit on
/// cases. By then the sample adds little to the cost.
const MANY_CASES: u64 = 1 << 17;
/// [`merge_while_small`] stops at this many decks, or at a deck of this many bytes. A merge copies and hashes each deck in
/// each round, and past these that costs more than it is likely to save.
const MOST_DECKS: usize = 50_000;
const LARGEST_DECK: u64 = 4096;

impl Chance {
    /// A loop that makes no choice may go on for ever through new states, all within one case, and only a limit can end
    /// that. A low limit on cases is no reason to cut a loop short, so only a higher one counts.
    pub fn check_rounds(&self, rounds: u64, budget: &Budget) -> Result<()> {
        let most = budget.limits.max_cases.max(Limits::default().max_cases);
        if self.context.rules.exact_for.is_none() {
            return Ok(());
        }
        budget.report_progress(rounds, Some(most));
        if rounds > most { Err(too_many_rounds(most, budget)) } else { Ok(()) }
    }
}

/// Runs a step once, with any choice an error.
pub fn without_choices(step: &mut dyn Body, operation: &'static str, deck: &Value) -> Flow<Value> {
    let rules = Rules { step_of: Some(operation), traced: false, ..step.chance().context.rules };
    ChoiceContext::new(ChoiceSource::Refused(operation), rules).run_case(step, deck)
}

/// Gives `found` the result of each case of a step, for an operation such as `reachable`. The limit on cases starts afresh
/// with each call.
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

/// Gives `found` each case of a step, with its chance and its picks, for a caller that keeps track of the cases itself,
/// as the other engines do. Gives how many cases `given` dropped.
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

/// The results of the first choice that a step makes, for the other engines. If it makes none, its value is the only
/// result.
pub fn first_choice(step: &mut dyn Body) -> Flow<Box<dyn Cursor>> {
    let mut context =
        ChoiceContext::new(ChoiceSource::Search, Rules { search_budget: None, ..step.chance().context.rules });
    context.stack.pauses_at_choice = true;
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
    let mut search = EveryCase::new(rules);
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

/// As [`merge_rounds`], for code that may have nothing to merge. It stops before any round that has too many decks or that
/// fails, and gives the number of rounds that it did, with the deck. The caller runs the other rounds case by case, so a
/// failure is found in the same order as it would be with no merge.
pub fn merge_while_small(step: &mut dyn Body, site: Site, rounds: usize, deck: Value) -> Flow<(usize, Value)> {
    merge(step, site, rounds, deck, true)
}

fn merge(step: &mut dyn Body, site: Site, rounds: usize, deck: Value, may_stop: bool) -> Flow<(usize, Value)> {
    if let ChoiceSource::Measuring(before) = step.chance().context.source {
        // This run is one random case, made to measure the search, and it cannot tell how many decks a merge would
        // leave. The measure must never be too high, so the whole loop counts as a choice with one result.
        let deck = (0..rounds).try_fold(deck, |deck, round| {
            step.start_round(round);
            step.run(&deck)
        });
        step.chance().context.source = ChoiceSource::Measuring(before);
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
type MergedDecks = Tally<Same, Trail>;

/// Runs the rounds, and gives the decks after the last of them as the results of one choice.
fn last_round(step: &mut dyn Body, site: Site, rounds: usize, deck: Value, may_stop: bool) -> Flow<Box<Indexed>> {
    let small = step.chance().counts.run + SMALL_MERGE.min(step.budget().limits.max_cases / 2);
    let mut decks = MergedDecks::certain(Same(deck), Trail::default());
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
            Ok((next, each_chose)) => {
                only_grows = !may_stop && (only_grows || (0..decks.len()).all(|index| next.has(decks.state(index))));
                let is_steady = only_grows && next.len() == decks.len();
                decks = next;
                // The set of decks has stopped changing, so every later round is like this one. If each of its cases made
                // a choice, a whole case is sure to pass the limit on choices, and there is no need to wait for that.
                if is_steady && rounds - done > MAX_CHOICES + 1 && each_chose {
                    return Err(too_many_choices().into());
                }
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
            // A search that would fit the limit without this merge must fit with it. Each deck will be counted as a case
            // by whatever follows, so it is not counted here as well.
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
    /// How many rounds are left, counting this one.
    left: usize,
    /// Once the search has run this many cases in all, the merge is past [`SMALL_MERGE`], and a proof puts it off.
    small: u64,
    /// Whether this is [`merge_while_small`].
    may_stop: bool,
    /// Whether some round's results included all the decks that it started with. A `repeat` has the same step in each
    /// round, so every later round must then keep its decks too, and their number can never fall.
    only_grows: bool,
}

impl Round {
    /// Refuses a `repeat` early, if the decks that this round has made so far are sure to take the later rounds past the limit.
    fn check_later(self, step: &mut dyn Body, rules: Rules, next: &MergedDecks) -> Result<()> {
        let rounds = (self.left as u64 - 1).min(if self.only_grows { u64::MAX } else { 1 });
        let fewest = measure_on_decks(step, rules, next.len(), |index| next.state(index).0.clone())
            .fewest
            .saturating_mul(rounds);
        let budget = step.budget();
        if fewest > budget.limits.max_cases {
            Err(with_fewest_cases(too_many_cases(budget), fewest, budget))
        } else {
            Ok(())
        }
    }
}

/// Gives the next decks, and whether each case made a choice.
fn next_round(
    step: &mut dyn Body,
    decks: &mut MergedDecks,
    round: Round,
    failed_trail: &mut Option<Trail>,
) -> Flow<(MergedDecks, bool)> {
    let around = &step.chance().context;
    let cases =
        [decks.len() as u64, round.left as u64, around.stack.breadth()].into_iter().fold(1, u64::saturating_mul);
    let repeated = |budget: SearchBudget| SearchBudget { repeats: budget.repeats.saturating_mul(cases), ..budget };
    let rules = Rules { search_budget: around.rules.search_budget.map(repeated), ..around.rules };
    let mut next = MergedDecks::default();
    let mut dropped = 0;
    let mut tried = 0u64;
    let mut each_chose = true;
    for (Same(deck), so_far, trail) in decks.rows() {
        dropped += each_case(step, rules, deck, |result, stack, step| {
            tried += 1;
            each_chose &= stack.depth() > 0;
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
    // If every case was dropped, so is the case around the merge. The caller counts that one, so it is left out here.
    step.chance().counts.dropped += dropped - u64::from(next.is_empty());
    if next.is_empty() { Err(Exit::Dropped.into()) } else { Ok((next, each_chose)) }
}

/// A failing case is reported from the stack of the search around the `repeat`. The picks inside the merge are not there, so
/// this pushes them as one choice.
fn record_failure(context: &mut ChoiceContext, site: Site, trail: Trail) {
    let table = Indexed::of_rows([(Value::None, CERTAIN.clone())].into()).after_merge(vec![trail], 0);
    // A push can fail too, but the failure that is being reported comes first.
    let _ = context.stack.push(table, site, context.memo.position());
}
