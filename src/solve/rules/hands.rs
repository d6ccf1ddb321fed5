//! An operation such as `poker` on a hand that nothing else reads. Its diagram would have a leaf for each hand, so the hands
//! are gone through without one, and each result is a case.

use crate::chance::choices::{Choice, Cursor, Draw, Hand, Weight};
use crate::flow::{Exit, unboxed};
use crate::solve::effort::{Result, Stop};
use crate::solve::symbolic::{Control, Sym, WholeHand};
use crate::solve::walk::{Solver, Use};
use crate::value::{Distinct, List, Same, Value};

const MOST_RESULTS: usize = 20_000;

pub fn of_whole_hand(solver: &mut Solver<'_>, call: Use, list: &Sym) -> Result<Option<Sym>> {
    let Sym::List(items) = solver.cases.unordered(list)? else { return Ok(None) };
    let (known, unknown): (Vec<Sym>, Vec<Sym>) = items.iter().cloned().partition(|item| item.value().is_some());
    let reading = (call.id, Sym::List(items));
    if let Some(result) = solver.cases.hand_result(&reading) {
        return result.map_or_else(|| solver.cases.fail(), Ok).map(Some);
    }
    let Some(deck) = solver.cases.deck_of_untouched(&unknown)? else { return Ok(None) };
    let budget = solver.effort().budget.clone();
    let hands = Hand(Draw { count: unknown.len(), deck }).cursor(&budget).ok();
    let Some(hands) = hands.filter(|hands| hands.count() > solver.settings().most_combinations) else {
        return Ok(None);
    };
    solver.cases.settle_guards()?;
    if solver.cases.deck_of_untouched(&unknown)?.is_none() {
        return Ok(None);
    }
    let known = Sym::list(known).value().and_then(Value::as_list).cloned().ok_or(Stop::TooLarge)?;
    solver.choose(call.span, |solver| {
        let results = each_result(solver, call, &known, hands)?;
        let branch = |(Same(result), (weight, example)): (Same, (Weight, Value))| {
            let result = result.parts().pop().map(Sym::known);
            solver.cases.branch_on_hand(WholeHand { reading: reading.clone(), result }, &unknown, example, &weight)
        };
        Ok(results.into_iter().map(branch).collect())
    })?;
    of_whole_hand(solver, call, list)
}

/// Each result, with its chance and one hand that gives it. A result is in a list, which is empty if the operation fails.
fn each_result(
    solver: &mut Solver<'_>,
    call: Use,
    known: &List,
    mut hands: Box<dyn Cursor>,
) -> Result<Distinct<(Weight, Value)>> {
    let effort = solver.effort().clone();
    effort.spend(hands.count().try_into().unwrap_or(usize::MAX))?;
    let mut results: Distinct<(Weight, Value)> = Distinct::default();
    let mut failure = None;
    loop {
        let cards = hands.value();
        let cards = match cards.as_list().filter(|_| !known.is_empty()) {
            Some(cards) => cards.clone().join(known.clone(), &effort.budget)?.into(),
            None => cards,
        };
        match unboxed(solver.run(call, &mut [cards])) {
            Ok(result) => match results.entry(Same(result)) {
                indexmap::map::Entry::Occupied(mut met) => met.get_mut().0.ways += hands.weight().ways,
                indexmap::map::Entry::Vacant(new) => _ = new.insert((hands.weight(), hands.value())),
            },
            Err(Exit::Failed(_)) => failure = Some((hands.weight(), hands.value())),
            Err(_) => return Err(Stop::TooLarge),
        }
        effort.poll()?;
        if let Some(failure) = failure {
            return Ok(Distinct::from_iter([(Same(List::range(0, 0).into()), failure)]));
        } else if results.len() > MOST_RESULTS {
            return Err(Stop::TooLarge);
        } else if !hands.advance(&effort.budget)? {
            return Ok(results.into_iter().map(|(Same(result), found)| (Same(vec![result].into()), found)).collect());
        }
    }
}
