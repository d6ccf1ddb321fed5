//! `choose` and `roll`.
//!
//! At first each result is a case. Twenty dice would make 6²⁰ of those, so when they grow too many the solver starts
//! again and leaves each choice unknown. A choice is then the top card of a shuffle of its own, of a deck that holds
//! its options, and dice add up in a diagram as cards do.

use super::moves::moves;
use crate::ops::rule::DECK;
use crate::solve::diagram::KindSet;
use crate::solve::effort::Result;
use crate::solve::symbolic::{ChoiceMode, LazyOrder, Sym};
use crate::solve::walk::{OperationCall, Solver};
use crate::value::{Kind, List, Value};

/// The largest deck that may stand for a choice. Weights become copies, so odds of a million to one would need too
/// many.
const MOST_CARDS: usize = 4096;

pub fn choose(solver: &mut Solver<'_>, call: OperationCall, options: &Sym) -> Result<Option<Sym>> {
    let items = if options.is(Kind::List) { solver.state.unordered(options)? } else { options.clone() };
    let Some(known) = items.value().filter(|_| items.is_single()) else { return moves(solver, call, DECK, &[items]) };
    // To choose from a whole shuffled deck of different cards, choose a place and not a card. A trick can then find
    // that card again by its place, without reading any other.
    if let (Sym::List(_), Value::List(cards)) = (options, known)
        && solver.state.deck(cards)?.copies.len() == cards.len()
    {
        return moves(solver, call, DECK, std::slice::from_ref(options));
    }
    let cards = match known {
        Value::List(list) => Some(list.clone()).filter(|list| (1..=MOST_CARDS).contains(&list.len())),
        _ => as_deck(solver, call, vec![known.clone()], |chosen| chosen),
    };
    match unknown_choices(solver, call, cards, 1)?.and_then(|mut chosen| chosen.pop()) {
        Some(chosen) => solver.state.record(call.site(), chosen).map(Some),
        None => solver.each_way(call, vec![known.clone()], |chosen| Sym::known(chosen.clone())).map(Some),
    }
}

pub fn roll(solver: &mut Solver<'_>, call: OperationCall, count: &Sym, die: &Sym) -> Result<Option<Sym>> {
    let (Some(count @ 1..), Some(die)) = (count.value().and_then(Value::as_count), die.value()) else {
        return Ok(None);
    };
    let cards = as_deck(solver, call, vec![1i64.into(), die.clone()], |rolled| rolled.parts().swap_remove(0));
    let cards = cards.filter(|cards| !KindSet::of(&cards.clone().into()).has(KindSet::ANY_MAP));
    let Some(dice) = unknown_choices(solver, call, cards, count)? else { return Ok(None) };
    let rolled = match Sym::list(dice) {
        known @ Sym::Known(_) => known,
        dice => solver.state.lazy(dice, LazyOrder::Sorted, Vec::new()),
    };
    solver.state.record(call.site(), rolled).map(Some)
}

/// `count` independent choices from a deck, as unknowns. Gives `None` if they are to be cases instead, or there is no
/// deck.
fn unknown_choices(
    solver: &mut Solver<'_>,
    call: OperationCall,
    cards: Option<List>,
    count: usize,
) -> Result<Option<Vec<Sym>>> {
    let Some(cards) = cards else { return Ok(None) };
    solver.state.split_on_guards()?;
    let deck = solver.state.deck(&cards)?;
    let ways = (deck.copies.len() as u64).saturating_pow(count.try_into().unwrap_or(u32::MAX));
    if !solver.state.leaves_unknown(ways, solver.settings.most_combinations)? {
        return Ok(None);
    }
    let one = |_| {
        match solver.state.choice_mode {
            ChoiceMode::ByNames => return solver.state.choose_name(call.span, &deck),
            // Its results will be counted as cases, when it gets its name.
            ChoiceMode::ByLaterNames => {}
            _ => solver.state.count_orders(1, || deck.copies.len().into())?,
        }
        Ok(solver.state.new_shuffle(deck.clone(), 1)?.swap_remove(0))
    };
    (0..count).map(one).collect::<Result<_>>().map(Some)
}

/// The results of an operation's choice as a deck, with copies in proportion to their probabilities. `card` makes a
/// card of a result.
fn as_deck(
    solver: &mut Solver<'_>,
    call: OperationCall,
    arguments: Vec<Value>,
    card: fn(Value) -> Value,
) -> Option<List> {
    let mut results = solver.first_choice(call, arguments)?;
    let size = usize::try_from(results.weight().out_of).ok().filter(|&size| size <= MOST_CARDS)?;
    let mut cards = Vec::new();
    while cards.len() < size {
        cards.extend(std::iter::repeat_n(card(results.value()), results.weight().ways.try_into().ok()?));
        results.advance(&solver.effort().budget).ok()?;
    }
    Some(cards.into())
}
