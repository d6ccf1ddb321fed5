//! [Names](super::names) for choices that are all made first, and that a loop then goes through.
//!
//! To name 23 birthdays as they were chosen would make a case for each way that they can be equal, and none could merge, since
//! each would hold the whole list. So they are left unknown, and each gets its name only when the loop comes to it. The list
//! itself never learns those names, so the solver gives up if its items are compared in any other way.

use dashu_ratio::RBig;
use foldhash::HashSet;

use super::case::{Names, Runs};
use super::control::Control;
use super::replay::LogKey;
use super::sym::{LazyOrder, NONE, Sym};
use super::{ChoiceMode, SymbolicState};
use crate::chance::choices::{CERTAIN, Weight};
use crate::solve::effort::{Result, SolverStop};
use crate::source::Span;

impl SymbolicState {
    /// If a loop over this list is to get its items from [`SymbolicState::next_name`], gives how many there are. That is so only
    /// of a list of independent choices, as they were made or sorted, and only once in a case.
    pub fn start_naming(&mut self, list: &Sym) -> Result<Option<usize>> {
        let is_sorted = matches!(list, Sym::Lazy(lazy) if lazy.order == LazyOrder::Sorted);
        let (ChoiceMode::ByLaterNames, None, Sym::List(items)) =
            (self.choice_mode, &self.case.names, if is_sorted { list.in_some_order() } else { list })
        else {
            return Ok(None);
        };
        let Some((places, deck)) = self.plain_places(items.iter()) else { return Ok(None) };
        if places.iter().map(|place| place.shuffle).collect::<HashSet<_>>().len() < places.len() {
            return Ok(None);
        }
        let shuffle = self.names_for(&deck).ok_or(SolverStop::TooLarge)?;
        if is_sorted {
            // This is about what `weight_of_the_rest` will take, and it keeps that recursion shallow.
            self.effort.has_steps_for(places.len().saturating_pow(3))?;
            let runs = Runs { begun: 0, length: 0, items_left: places.len() };
            self.case.names = Some(Names { shuffle, groups: vec![deck.size], sorted: Some((NONE, runs)) }.into());
        }
        Ok(Some(places.len()))
    }

    /// The next item of that list. In a sorted list, it either has the name of the one before it, or a new one.
    pub fn next_name(&mut self, at: Span) -> Result<Sym> {
        let names = self.case.names.clone().ok_or(SolverStop::TooLarge)?;
        let deck = self.case.places.deck(names.shuffle).clone();
        let Some((latest, runs)) = &names.sorted else { return self.choose_name(at, &deck) };
        self.fork(LogKey::Choice(at), |state| {
            let mut branches = Vec::new();
            for (weight, next) in runs.ways_to_go_on(deck.size) {
                let share =
                    weight * state.weight_of_the_rest(deck.size, next)? / state.weight_of_the_rest(deck.size, *runs)?;
                let (name, names) = match next.length {
                    1 => names.first_of(names.groups.len() - 1, &deck),
                    _ => (latest.clone(), Names::clone(&names)),
                };
                let names = Names { sorted: Some((name.clone(), next)), ..names };
                let mut branch = state.with_names(name, &CERTAIN, names);
                // Nearly all of each share cancels with the one before it. Left in, that would make the numbers huge.
                let (ways, out_of) = (RBig::from(&state.case.chance) * share).into_parts();
                branch.case.chance = Weight { ways: ways.into_parts().1, out_of };
                branches.push(branch);
            }
            Ok(branches)
        })
    }

    /// The total weight of all the ways that a sorted list can go on from here to its end.
    fn weight_of_the_rest(&mut self, sides: usize, runs: Runs) -> Result<RBig> {
        self.effort.spend(2)?;
        if runs.items_left == 0 {
            return Ok(RBig::ONE);
        } else if let Some(total) = self.sorted_weights.get(&(sides, runs)) {
            return Ok(total.clone());
        }
        let mut total = RBig::ZERO;
        for (weight, next) in runs.ways_to_go_on(sides) {
            total += weight * self.weight_of_the_rest(sides, next)?;
        }
        self.effort.hold(128 + 2 * runs.items_left as u64)?;
        self.sorted_weights.insert((sides, runs), total.clone());
        Ok(total)
    }
}

impl Runs {
    /// The next item makes the last run longer, or begins another. This gives whichever can happen, each with a weight.
    ///
    /// The chance that sorted dice with `s` sides fall into `k` runs, with the lengths `a`, `b` and so on, is in proportion to
    /// `binomial s k` divided by `a! b! …`. The weights of a list's items multiply to just that.
    fn ways_to_go_on(self, sides: usize) -> impl Iterator<Item = (RBig, Runs)> {
        let Runs { begun, length, items_left } = Runs { items_left: self.items_left - 1, ..self };
        let longer = (begun > 0).then_some((1, length + 1, Runs { begun, length: length + 1, items_left }));
        let another =
            (begun < sides).then(|| (sides - begun, begun + 1, Runs { begun: begun + 1, length: 1, items_left }));
        longer.into_iter().chain(another).map(|(over, under, next)| (RBig::from_parts(over.into(), under.into()), next))
    }
}
