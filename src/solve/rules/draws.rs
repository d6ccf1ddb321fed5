//! Shuffles and draws, which is where unknown cards come from.

use super::reshuffles::{draw_unknown, draws, orders};
use super::searches::search;
use crate::ops::rule::{Drawing, Search};
use crate::solve::diagram::Holds;
use crate::solve::effort::Result;
use crate::solve::symbolic::{Control, FALSE, Order, Sym};
use crate::solve::walk::{Solver, Use};
use crate::source::Span;
use crate::value::Value;

pub fn draw(solver: &mut Solver<'_>, call: Use, drawing: Drawing, arguments: &[Sym]) -> Result<Option<Sym>> {
    let deck = &arguments[arguments.len() - 1];
    if drawing == Drawing::Hand && deck.holds().has(Holds::ANY_MAP) {
        return Ok(None);
    }
    let count = if let [count, _] = arguments { solver.cases.count_of(count)? } else { 1 };
    solver.cases.settle_guards()?;
    solver.cases.note_shuffle();
    let items = solver.cases.unordered(deck)?;
    let drawn = match drawing {
        Drawing::Shuffle => shuffle(solver, call.span, items)?,
        Drawing::InOrder => Sym::list(draw_from(solver, call.span, &items, Some(count), false)?),
        Drawing::Hand => match Sym::list(draw_from(solver, call.span, &items, Some(count), true)?) {
            known @ Sym::Known(_) => solver.sorted(&known)?,
            hand => solver.cases.pending(hand, Order::Sorted, Vec::new()),
        },
        Drawing::TopOfShuffle => Sym::list(top_of_shuffle(solver, call.span, &items, count)?),
        Drawing::CardOfShuffle => match top_of_shuffle(solver, call.span, &items, count)?.pop() {
            Some(card) => card,
            None => return solver.cases.fail(),
        },
    };
    solver.cases.record(call.site(), drawn.clone()).map(|()| Some(drawn))
}

/// Known cards become places at once, and so do those that nothing has read. Other shuffles wait to be needed.
fn shuffle(solver: &mut Solver<'_>, at: Span, items: Sym) -> Result<Sym> {
    if items.value().is_some() || matches!(&items, Sym::List(cards) if solver.cases.are_all_unread(cards)) {
        return Ok(Sym::list(draw_from(solver, at, &items, None, false)?));
    }
    let number = solver.cases.put_off_shuffle();
    Ok(solver.cases.pending(items, Order::Shuffled(number, at), Vec::new()))
}

/// The script shuffled the whole deck, so all its orders are what a proof covers.
fn top_of_shuffle(solver: &mut Solver<'_>, at: Span, items: &Sym, count: usize) -> Result<Vec<Sym>> {
    match items.value().and_then(Value::as_list).filter(|list| list.len() >= count) {
        Some(list) => {
            let deck = solver.cases.deck(list)?;
            solver.cases.count_orders(deck.size, || orders(&deck))?;
            solver.cases.new_shuffle(deck, count)
        }
        None => draw_from(solver, at, items, Some(count), false),
    }
}

/// So many of a list's items at random, or all of them. The conditions around the code must have been settled.
pub fn draw_from(
    solver: &mut Solver<'_>,
    at: Span,
    items: &Sym,
    count: Option<usize>,
    is_hand: bool,
) -> Result<Vec<Sym>> {
    let Some(list) = items.value().and_then(Value::as_list) else {
        let cards = solver.listed(items)?;
        return match Sym::list(cards.clone()) {
            known @ Sym::Known(_) => draw_from(solver, at, &known, count, is_hand),
            _ if count > Some(cards.len()) => solver.cases.fail(),
            _ => draw_unknown(solver, at, count.unwrap_or(cards.len()), cards, is_hand),
        };
    };
    if count > Some(list.len()) {
        return solver.cases.fail();
    }
    let deck = solver.cases.deck(list)?;
    let drawn = count.unwrap_or(deck.size);
    solver
        .cases
        .count_orders(drawn, || count.map_or_else(|| orders(&deck), |count| draws(deck.size, count, is_hand)))?;
    solver.cases.new_shuffle(deck, drawn)
}

/// A shuffle, and a split on where its first match lies. The test must be one that does nothing but answer.
pub fn draw_until(solver: &mut Solver<'_>, call: Use, wanted: &Sym, deck: &Sym) -> Result<Option<Sym>> {
    solver.cases.settle_guards()?;
    solver.cases.note_shuffle();
    let items = solver.cases.unordered(deck)?;
    let test_all = |solver: &mut Solver<'_>| search(solver, call, Search::Any, &[wanted.clone(), items.clone()], false);
    let Some(has_match) = solver.probe(test_all)? else { return Ok(None) };
    let has_none = solver.cases.not(&has_match)?;
    solver.cases.fail_where(&has_none)?;
    let mut cards = draw_from(solver, call.span, &items, None, false)?;
    let position = search(solver, call, Search::Position(1), &[wanted.clone(), Sym::list(cards.clone())], true)?;
    cards.truncate(solver.cases.count_of(&position.unwrap_or(FALSE))?);
    let drawn = Sym::list(cards);
    solver.cases.record(call.site(), drawn.clone()).map(|()| Some(drawn))
}
