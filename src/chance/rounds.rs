//! Searches through the choices of one step: for `reachable`, and to merge equal decks between the rounds of `repeat`.

use dashu_int::UBig;

use super::choices::{CERTAIN, Table, Weight};
use super::context::{Body, ChoiceContext, ChoiceSource, Merging, Rules};
use super::messages::too_many_choices;
use super::picks::{Site, Trail};
use super::search::Search;
use super::stack::ChoiceStack;
use super::tally::Tally;
use super::walk::Cases;
use crate::error::Result;
use crate::flow::{Exit, Flow};
use crate::limits::{Budget, MAX_CHOICES};
use crate::value::Value;

/// The cases in a merge that is quick enough to be done before anything else.
const SMALL_MERGE: u64 = 20_000;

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
    let outer = std::mem::take(&mut step.chance().counts);
    let result = each_case(step, rules, deck, |result, _, _| result.and_then(&mut found));
    step.chance().counts = outer;
    result
}

/// Visits each case of a step that `given` keeps, with its choices. The visitor decides what a failure means.
fn each_case(
    step: &mut dyn Body,
    rules: Rules,
    deck: &Value,
    mut visit: impl FnMut(Result<Value>, &ChoiceStack, &Budget) -> Result<()>,
) -> Flow<()> {
    let budget = step.budget().clone();
    let mut search = Search::new(rules);
    loop {
        match search.run(step, deck) {
            Ok(value) => visit(Ok(value), &search.0.stack, &budget)?,
            Err(Exit::Failed(error)) => visit(Err(error), &search.0.stack, &budget)?,
            Err(Exit::LeaveCase) if step.chance().merge_postponed => return Err(Exit::LeaveCase),
            Err(Exit::LeaveCase) => step.chance().counts.dropped += 1,
        }
        if search.0.choices_made > 0 {
            step.chance().count_case(&budget)?;
        }
        if !search.advance(&budget)? {
            return Ok(());
        }
    }
}

/// `repeat` in an exact search. It follows every deck through each round, merges those that are the same, and
/// offers the last round's decks as one choice.
pub fn merge_rounds(step: &mut dyn Body, site: Site, rounds: usize, deck: Value) -> Flow<Value> {
    if step.chance().is_at_new_choice() {
        let table = last_round(step, site, rounds, deck)?;
        step.chance().add_choice_point(Box::new(table), site)?;
    }
    Ok(step.chance().read_choice_point()?)
}

fn last_round(step: &mut dyn Body, site: Site, rounds: usize, deck: Value) -> Flow<Table> {
    let rules = step.chance().context.rules;
    let small = step.chance().counts.run + SMALL_MERGE.min(step.budget().limits.max_cases / 2);
    let mut decks = Tally::default();
    decks.add(deck, &CERTAIN, Trail::default, step.budget())?;
    for _ in 0..rounds {
        let out_of = decks.out_of.clone();
        for (deck, ways, trail) in std::mem::take(&mut decks).into_outcomes() {
            let so_far = Weight { ways, out_of: out_of.clone() };
            let mut failed_trail = None;
            let searched = each_case(step, rules, &deck, |result, stack, budget| {
                let result = result.inspect_err(|_| failed_trail = Some(trail.then(stack.picks())))?;
                decks.add(result, &so_far.times(stack.weight()), || trail.then(stack.picks()), budget)
            });
            if let Some(trail) = failed_trail {
                record_failure(&mut step.chance().context, site, trail);
            }
            searched?;
            if trail.len() > MAX_CHOICES {
                return Err(too_many_choices().into());
            } else if rules.merging == Merging::WhileSmall && step.chance().counts.run > small {
                step.chance().merge_postponed = true;
                return Err(Exit::LeaveCase);
            }
        }
        if decks.is_empty() {
            // Whoever runs a case counts it if it is dropped. This one's parts, at least one, have been counted here.
            step.chance().counts.dropped -= 1;
            return Err(Exit::LeaveCase);
        }
        let run = step.chance().counts.run;
        step.budget().report_progress(run, None);
    }
    let out_of = decks.out_of.clone();
    Ok(Table::new(decks.into_outcomes().map(|(deck, ways, trail)| (deck, ways, Some(trail))).collect(), out_of))
}

/// Puts the picks that led to a failure on the stack around the `repeat`, where the failing case is read from.
fn record_failure(context: &mut ChoiceContext, site: Site, trail: Trail) {
    let table = Table::new(vec![(Value::None, UBig::ONE, Some(trail))], UBig::ONE);
    // The failure on its way out matters more than any that the stack could add.
    let _ = context.stack.push(Box::new(table), site, context.memo.position());
}
