//! Shuffles that keep some of the order: `riffle`, `interleave`, `free_cut` and the like.
//!
//! A riffle follows the Gilbert-Shannon-Reeds model (see Bayer and Diaconis, 1992). The size of the top packet is
//! binomial, like the number of heads when a coin is tossed for each card. Every way of interleaving the two packets is
//! then equally likely.

use dashu_int::UBig;
use foldhash::HashSet;

use super::moves::{Placeholders, fits, moves, with_placeholders};
use super::reshuffles::{draws, one_of_few, orders, with_first_for_all};
use crate::chance::choices::{Choice, Interleave, Riffle, Weight, way_to_drop};
use crate::ops::rule::{Mixing, Part};
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{Control, LazyOrder, Sym};
use crate::solve::walk::{OperationCall, Solver};
use crate::source::Span;
use crate::value::{Kind, List, Value};

pub fn mixes(
    solver: &mut Solver<'_>,
    call: OperationCall,
    mixing: Mixing,
    parts: &[Part],
    arguments: &[Sym],
) -> Result<Option<Sym>> {
    if !fits(parts, arguments) {
        return Ok(None);
    }
    solver.state.split_on_guards()?;
    let mut placeholders = Placeholders::default();
    let moved = with_placeholders(solver, parts, arguments, &mut placeholders)?;
    let mixed = match mixing {
        _ if solver.state.exchangeable(&placeholders.items).len() == placeholders.items.len() => {
            mix_unread(solver, call, moved, placeholders)?
        }
        Mixing::Other => return moves(solver, call, parts, arguments),
        Mixing::Riffle => riffle(solver, call.span, placeholders.items)?,
        Mixing::Interleave => {
            let sizes = moved[0].parts().iter().filter_map(|packet| Some(packet.as_list()?.len())).collect();
            interleave(solver, call.span, placeholders.items, sizes)?
        }
    };
    solver.state.record(call.site(), mixed).map(Some)
}

/// Two free cuts in a row are the same as one. So a cut is lazy, and a second cut starts from the uncut deck, which
/// leaves the first unforced. A known deck is left to the general method, since its cuts merge anyway.
pub fn free_cut(solver: &mut Solver<'_>, call: OperationCall, deck: &Sym) -> Result<Option<Sym>> {
    let uncut = match deck {
        Sym::Lazy(lazy) if matches!(lazy.order, LazyOrder::Cut(..)) => lazy.items.clone(),
        _ if deck.value().is_some() || !deck.is(Kind::List) => return Ok(None),
        _ => Sym::list(solver.listed(deck)?),
    };
    if uncut.value().is_some() {
        return Ok(None);
    }
    solver.state.split_on_guards()?;
    let id = solver.state.new_lazy_id();
    let cut = solver.state.lazy(uncut, LazyOrder::Cut(id, call.span), Vec::new());
    solver.state.record(call.site(), cut).map(Some)
}

/// Forces a lazy cut, with a case for each position that the deck can be cut at.
pub fn each_cut(solver: &mut Solver<'_>, at: Span, deck: &Sym) -> Result<Sym> {
    let mut cards = solver.listed(deck)?;
    let size = cards.len();
    let weight = |_| Weight { ways: UBig::ONE, out_of: size.into() };
    cards.rotate_left(choose_cut(solver, at, size, 8 * size, weight)?);
    Ok(Sym::list(cards))
}

/// Forks into a case for each number below `cuts`, with the probability that `weight` gives it, and gives the number in
/// the running case. Making those cases is charged to the budget as `steps`.
fn choose_cut(
    solver: &mut Solver<'_>,
    at: Span,
    cuts: usize,
    steps: usize,
    weight: impl Fn(usize) -> Weight,
) -> Result<usize> {
    let cut = solver.choose(at, |solver| {
        solver.effort().spend(steps)?;
        Ok((0..cuts).map(|cut| solver.state.branch(Sym::known(cut), &weight(cut), Vec::new())).collect())
    })?;
    solver.state.count_of(&cut)
}

/// Exchangeable cards are in a uniformly random order, and still are after any mixing that does not look at them. So
/// they are renewed, and one performance of the mixing stands for all.
fn mix_unread(
    solver: &mut Solver<'_>,
    call: OperationCall,
    arguments: Vec<Value>,
    mut placeholders: Placeholders,
) -> Result<Sym> {
    let mixed = solver.perform(call, arguments);
    solver.effort().spend(placeholders.items.len())?;
    let Some(mixed) = mixed else { return solver.state.fail() };
    let all = Vec::from_iter(0..placeholders.items.len());
    solver.state.renew(&mut placeholders.items, &all);
    Ok(placeholders.restore(&mixed))
}

/// Forks into a case for each result of a riffle or an interleaving, if there are few once the exchangeable cards are
/// treated as equal. `cuts` lists the sizes that the packets may have.
fn each_of_few<C: Choice>(
    solver: &mut Solver<'_>,
    at: Span,
    cards: &[Sym],
    choice: impl Fn(List) -> C,
    mut cuts: impl Iterator<Item = Vec<usize>>,
) -> Result<Option<Sym>> {
    let alike = solver.state.exchangeable(cards);
    let mut placeholders = Placeholders::shared();
    let labels = placeholders.list(with_first_for_all(cards, &alike));
    let Some(mixed) = one_of_few(solver, at, cards.len(), || choice(labels.clone()))? else { return Ok(None) };
    if alike.is_empty() {
        return Ok(Some(placeholders.restore(&mixed.into())));
    }
    // For the probabilities, it does not matter which exchangeable card lies where. But a witness must be a result that
    // can really happen, so find a way of dropping the packets that gives this one.
    solver.effort().spend(cards.len() * cards.len() / 2)?;
    let (labels, mixed) = (Value::from(labels).parts(), Value::from(mixed).parts());
    let sources = cuts.find_map(|sizes| way_to_drop(&sizes, |place, card| mixed[place].is_same(&labels[card])));
    let mut cards = cards.to_vec();
    solver.state.renew(&mut cards, &alike);
    Ok(Some(Sym::list(sources.ok_or(SolverStop::TooLarge)?.into_iter().map(|index| cards[index].clone()).collect())))
}

fn riffle(solver: &mut Solver<'_>, at: Span, cards: Vec<Sym>) -> Result<Sym> {
    let cuts = (0..=cards.len()).map(|cut| vec![cut, cards.len() - cut]);
    if let Some(mixed) = each_of_few(solver, at, &cards, Riffle, cuts)? {
        return Ok(mixed);
    }
    let size = cards.len();
    let binomial = |cut: usize| Weight { ways: draws(size, cut, true), out_of: UBig::ONE << size };
    let cut = choose_cut(solver, at, size + 1, size.saturating_mul(size), binomial)?;
    interleave(solver, at, cards, vec![cut, size - cut])
}

/// Interleaves packets of these sizes, which `cards` holds end to end.
/// If there are too many results for each to be a case, the interleaving is left unknown (`symbolic/stretches.rs`).
fn interleave(solver: &mut Solver<'_>, at: Span, cards: Vec<Sym>, sizes: Vec<usize>) -> Result<Sym> {
    let choice = |deck: List| Interleave { deck, sizes: sizes.clone() };
    let packets = sizes.iter().filter(|&&size| size > 0);
    let numbers = (0..).zip(packets).flat_map(|(packet, &size)| std::iter::repeat_n(packet, size));
    let numbers = solver.state.deck(&numbers.collect::<Vec<i64>>().into())?;
    let ways = orders(&numbers);
    // Listing the results takes long to show that they are many. If no two cards are alike, their number is known.
    // Even a few are many if they would be listed again for each of thousands of earlier cuts.
    let in_all = &ways * solver.state.cases_like_this();
    let are_many = (ways > solver.settings.most_results.into() || in_all > solver.settings.most_combinations.into())
        && solver.state.exchangeable(&cards).is_empty()
        && HashSet::from_iter(&cards).len() == cards.len();
    if !are_many && let Some(mixed) = each_of_few(solver, at, &cards, choice, std::iter::once(sizes.clone()))? {
        return Ok(mixed);
    }
    solver.effort().spend(cards.len())?;
    solver.state.count_orders(numbers.size, || ways)?;
    let (size, cards) = (cards.len(), Sym::list(cards));
    if let Some(known) = cards.value().and_then(Value::as_list).filter(|_| cards.is_single()) {
        return solver.state.interleaving(numbers, known).map(Sym::list);
    }
    // A leaf can hold only known values. So if any card is unknown, indexes are interleaved, and looked up afterwards.
    let indexes = solver.state.interleaving(numbers, &List::range(0, size))?;
    indexes.iter().map(|index| solver.item_at(index, &cards)).collect::<Result<_>>().map(Sym::list)
}
