//! `choose`. Each of a few options is a case. Where there are too many ways for them all to go, each choice is left
//! unknown, as the one place of a shuffle of its options.

use super::moves::moves;
use crate::ops::rule::DECK;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, Sym};
use crate::solve::walk::{Solver, Use};
use crate::value::{Kind, List, Value};

/// The most cards in the deck that stands for some options and their weights.
const MOST_CARDS: usize = 4096;

pub fn choose(solver: &mut Solver<'_>, call: Use, options: &Sym) -> Result<Option<Sym>> {
    let items = if options.is(Kind::List) { solver.cases.unordered(options)? } else { options.clone() };
    let Some(known) = items.value().filter(|_| items.is_single()) else { return moves(solver, call, DECK, &[items]) };
    // A card that is known by its place can be found again with no look at any other.
    if let (Sym::List(_), Value::List(cards)) = (options, known)
        && solver.cases.deck(cards)?.copies.len() == cards.len()
    {
        return moves(solver, call, DECK, std::slice::from_ref(options));
    }
    match unknown_choices(solver, call, known, 1)?.and_then(|mut chosen| chosen.pop()) {
        Some(chosen) => solver.cases.record(call.site(), chosen.clone()).map(|()| Some(chosen)),
        None => solver.each_way(call, vec![known.clone()], |chosen| Sym::known(chosen.clone())).map(Some),
    }
}

/// So many results of `choose`, if they are to be left unknown.
fn unknown_choices(solver: &mut Solver<'_>, call: Use, options: &Value, count: usize) -> Result<Option<Vec<Sym>>> {
    solver.cases.settle_guards()?;
    let Some(cards) = as_deck(solver, call, options) else { return Ok(None) };
    let deck = solver.cases.deck(&cards)?;
    let ways = (deck.copies.len() as u64).saturating_pow(count.try_into().unwrap_or(u32::MAX));
    if !solver.cases.leaves_unknown(ways, solver.settings().most_combinations)? {
        return Ok(None);
    }
    let one = |_| {
        solver.cases.count_orders(1, || deck.copies.len().into())?;
        Ok(solver.cases.new_shuffle(deck.clone(), 1)?.swap_remove(0))
    };
    (0..count).map(one).collect::<Result<_>>().map(Some)
}

/// The options as a deck, with as many copies of each as its weight.
fn as_deck(solver: &mut Solver<'_>, call: Use, options: &Value) -> Option<List> {
    if let Value::List(list) = options {
        return (1..=MOST_CARDS).contains(&list.len()).then(|| list.clone());
    }
    let mut results = solver.first_choice(call, vec![options.clone()])?;
    let size = usize::try_from(results.weight().out_of).ok().filter(|&size| size <= MOST_CARDS)?;
    let mut cards = Vec::new();
    while cards.len() < size {
        cards.extend(std::iter::repeat_n(results.value(), results.weight().ways.try_into().ok()?));
        results.advance(&solver.effort().budget).ok()?;
    }
    Some(cards.into())
}
