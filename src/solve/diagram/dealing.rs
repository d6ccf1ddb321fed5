//! Counts the ways to deal different cards to some places, when each place wants a card from some set.
//!
//! If the sets do not overlap, this is a product: two hearts and a spade can be dealt in 13 × 12 × 13 ways. If they do,
//! as for a heart and an ace, then what one place takes changes what is left for another. In general that is the
//! permanent of a matrix, which is hard to compute, so there are three methods here, and the cheapest that applies is
//! used.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use super::ids::Face;
use super::partition::numbered;
use crate::core::ids::with_ids;
use crate::solve::effort::{Result, SolverEffort};

/// A number of places that each want a card with one of these faces. The faces are sorted.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub faces: &'a [Face],
    pub places: usize,
}

/// `n × (n − 1) × …` with so many factors: the ways to deal that many of `n` cards in order.
pub fn falling_factorial(n: usize, factors: usize) -> UBig {
    (0..factors).fold(UBig::ONE, |product, taken| product * n.saturating_sub(taken))
}

/// The ways to meet all the demands from a deck with so many copies of each face.
pub fn count_deals(copies: &[usize], demands: &mut [Demand<'_>], effort: &SolverEffort) -> Result<UBig> {
    effort.spend(2 + copies.len() * demands.len() / 32)?;
    if are_disjoint(copies.len(), demands.iter().flat_map(|demand| demand.faces)) {
        let cards = |demand: &Demand<'_>| demand.faces.iter().map(|&face| copies[face]).sum();
        return Ok(demands.iter().map(|demand| falling_factorial(cards(demand), demand.places)).product());
    }
    by_inclusion_exclusion(copies, demands, effort)?.map_or_else(|| by_dynamic_programming(copies, demands, effort), Ok)
}

/// Whether no face comes twice among the members of some sets.
fn are_disjoint<'a>(faces: usize, mut members: impl Iterator<Item = &'a Face>) -> bool {
    let mut is_seen = vec![false; faces];
    members.all(|&face| !std::mem::replace(&mut is_seen[face], true))
}

/// The general method, which deals the cards for one demand at a time. Faces that the remaining demands cannot tell
/// apart form a *group*, and the state is just how many cards each group has left. For a heart and an ace there are
/// four groups: the ace of hearts, the other hearts, the other aces, and the rest. Once the ace is dealt there are only
/// two, hearts and the rest, so states that differed can merge.
fn by_dynamic_programming(copies: &[usize], demands: &mut [Demand<'_>], effort: &SolverEffort) -> Result<UBig> {
    // Small sets go first, since they can be served in the fewest ways.
    demands.sort_by_key(|demand| demand.faces.len());
    // The group of each face before each demand, and after the last. These are built from the last to the first.
    let mut groupings = vec![vec![0; copies.len()]];
    for demand in demands.iter().rev() {
        effort.spend(1 + copies.len() / 4)?;
        let later = with_ids(&groupings[groupings.len() - 1]);
        groupings.push(numbered(later.map(|(face, &group)| (group, demand.faces.binary_search(&face).is_ok()))));
    }
    groupings.reverse();

    // The number of ways to reach each state.
    let mut ways = HashMap::from_iter([(totals(&groupings[0], copies.iter().copied()), UBig::ONE)]);
    for (demand, groups) in demands.iter().zip(groupings.windows(2)) {
        let mut next_group = vec![0; groups[0].iter().max().map_or(0, |&last| last as usize + 1)];
        groups[0].iter().zip(&groups[1]).for_each(|(&group, &next)| next_group[group as usize] = next);
        let mut sources: Vec<_> = demand.faces.iter().map(|&face| groups[0][face] as usize).collect();
        sources.sort_unstable();
        sources.dedup();
        let mut served: HashMap<Vec<usize>, UBig> = HashMap::default();
        for (mut left, ways) in ways {
            serve(demand.places, &sources, &mut left, ways, effort, &mut |left, ways| {
                *served.entry(totals(&next_group, left.iter().copied())).or_default() += ways;
            })?;
        }
        ways = served;
    }
    Ok(ways.into_values().sum())
}

/// Counts by inclusion-exclusion, as with rook polynomials (Kaplansky and Riordan, 1946). It applies if there are
/// disjoint sets such that each place either wants one of them or avoids one, as in "no card lies at its own rank's
/// position". Otherwise it gives `None`.
///
/// Call a place *wrong* if it gets a card from the set that it avoids. The deals with no wrong place are all the deals,
/// less those in which one chosen place is wrong, plus those in which two chosen places are, and so on.
fn by_inclusion_exclusion(copies: &[usize], demands: &[Demand<'_>], effort: &SolverEffort) -> Result<Option<UBig>> {
    // For each set, how many places want it and how many avoid it. A demand for more than half of the faces is taken as
    // avoiding the others.
    let mut sets: BTreeMap<Vec<Face>, [usize; 2]> = BTreeMap::new();
    for demand in demands {
        let avoids = 2 * demand.faces.len() > copies.len();
        let set = (0..copies.len()).map(Face::from).filter(|face| demand.faces.binary_search(face).is_ok() != avoids);
        sets.entry(set.collect()).or_default()[usize::from(avoids)] += demand.places;
    }
    if !are_disjoint(copies.len(), sets.keys().flatten()) {
        return Ok(None);
    }
    // `ways[k]` counts the ways to give `k` places a card from the set that they name, among the sets so far. Those are
    // all the places that want their set, and any that are chosen to be wrong. A way counts as negative if it has an
    // odd number of wrong places. The sets are disjoint, so each is dealt independently, and its counts are combined
    // with `ways` as two polynomials are multiplied.
    let mut ways = vec![IBig::ONE];
    for (set, &[wanting, avoiding]) in &sets {
        effort.spend(ways.len() * (avoiding + 1))?;
        let cards = set.iter().map(|&face| copies[face]).sum();
        let mut next = vec![IBig::ZERO; ways.len() + wanting + avoiding.min(cards)];
        let mut own = IBig::from(falling_factorial(cards, wanting));
        for wrong in 0..=avoiding.min(cards) {
            next[wanting + wrong..].iter_mut().zip(&ways).for_each(|(next, ways)| *next += ways * &own);
            own = -own * (avoiding - wrong) * cards.saturating_sub(wanting + wrong) / (wrong + 1);
        }
        ways = next;
    }
    let (size, places) = (copies.iter().sum::<usize>(), demands.iter().map(|demand| demand.places).sum::<usize>());
    effort.spend(places * places / 16)?;
    // The remaining places take any of the remaining cards.
    let deals = ways.iter().enumerate().map(|(given, ways)| ways * falling_factorial(size - given, places - given));
    Ok(deals.sum::<IBig>().try_into().ok())
}

/// Adds up the amounts that belong to each group.
fn totals(groups: &[u32], amounts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut totals = vec![0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    groups.iter().zip(amounts).for_each(|(&group, amount)| totals[group as usize] += amount);
    totals
}

/// Calls `done` for each way to divide some places among the groups in `sources`, with the cards that each group then
/// has left, and `ways` multiplied by the number of deals that divide them so.
fn serve(
    places: usize,
    sources: &[usize],
    left: &mut [usize],
    mut ways: UBig,
    effort: &SolverEffort,
    done: &mut dyn FnMut(&[usize], UBig),
) -> Result<()> {
    effort.spend(2)?;
    let Some((&group, others)) = sources.split_first().filter(|_| places > 0) else {
        if places == 0 {
            done(left, ways);
        }
        return Ok(());
    };
    let cards = left[group];
    for taken in 0..=places.min(cards) {
        left[group] = cards - taken;
        if !others.is_empty() || taken == places {
            serve(places - taken, others, left, ways.clone(), effort, done)?;
        }
        // Choose one more place and a card for it. Any of the `taken + 1` could have been chosen last, so divide by
        // that.
        ways = ways * (places - taken) * (cards - taken) / (taken + 1);
    }
    left[group] = cards;
    Ok(())
}
