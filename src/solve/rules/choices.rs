//! `choose` and `roll`. Each of a few options is a case. Where there are too many ways for them all to go, each choice is left
//! unknown, as the one place of a shuffle of its options.

use super::moves::moves;
use crate::ops::rule::DECK;
use crate::solve::diagram::Holds;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Order, Sym};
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
    let cards = match known {
        Value::List(list) => Some(list.clone()).filter(|list| (1..=MOST_CARDS).contains(&list.len())),
        _ => as_deck(solver, call, vec![known.clone()], |chosen| chosen),
    };
    match unknown_choices(solver, cards, 1)?.and_then(|mut chosen| chosen.pop()) {
        Some(chosen) => solver.cases.record(call.site(), chosen.clone()).map(|()| Some(chosen)),
        None => solver.each_way(call, vec![known.clone()], |chosen| Sym::known(chosen.clone())).map(Some),
    }
}

pub fn roll(solver: &mut Solver<'_>, call: Use, count: &Sym, die: &Sym) -> Result<Option<Sym>> {
    let (Some(count @ 1..), Some(die)) = (count.value().and_then(Value::as_count), die.value()) else {
        return Ok(None);
    };
    let cards = as_deck(solver, call, vec![1i64.into(), die.clone()], |rolled| rolled.parts().swap_remove(0));
    let cards = cards.filter(|cards| !Holds::of(&cards.clone().into()).has(Holds::ANY_MAP));
    let Some(dice) = unknown_choices(solver, cards, count)? else { return Ok(None) };
    let rolled = match Sym::list(dice) {
        known @ Sym::Known(_) => known,
        dice => solver.cases.pending(dice, Order::Sorted, Vec::new()),
    };
    solver.cases.record(call.site(), rolled.clone()).map(|()| Some(rolled))
}

/// So many of some cards, each taken from them all, if those are to be left unknown.
fn unknown_choices(solver: &mut Solver<'_>, cards: Option<List>, count: usize) -> Result<Option<Vec<Sym>>> {
    let Some(cards) = cards else { return Ok(None) };
    solver.cases.settle_guards()?;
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

/// The results of a choice as a deck, with as many copies of each as its weight.
fn as_deck(solver: &mut Solver<'_>, call: Use, arguments: Vec<Value>, card: fn(Value) -> Value) -> Option<List> {
    let mut results = solver.first_choice(call, arguments)?;
    let size = usize::try_from(results.weight().out_of).ok().filter(|&size| size <= MOST_CARDS)?;
    let mut cards = Vec::new();
    while cards.len() < size {
        cards.extend(std::iter::repeat_n(card(results.value()), results.weight().ways.try_into().ok()?));
        results.advance(&solver.effort().budget).ok()?;
    }
    Some(cards.into())
}
