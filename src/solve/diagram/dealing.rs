//! Dealing without replacement: the ways to give distinct cards to places that each ask for one from some set.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use super::partition::numbered;
use crate::solve::effort::{Effort, Result};

/// Some places that each ask for one of these faces, which are sorted.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub faces: &'a [u32],
    pub places: usize,
}

/// `n × (n − 1) × …` with `terms` factors.
pub fn falling(n: usize, terms: usize) -> UBig {
    (0..terms).fold(UBig::ONE, |product, term| product * n.saturating_sub(term))
}

/// The ways to meet all the demands from a deck with so many copies of each face. Copies count as different cards.
pub fn count_deals(copies: &[usize], demands: &mut [Demand<'_>], effort: &Effort) -> Result<UBig> {
    effort.spend(2 + copies.len() * demands.len() / 32)?;
    let mut is_wanted = vec![false; copies.len()];
    let mut all_faces = demands.iter().flat_map(|demand| demand.faces);
    if all_faces.all(|&face| !std::mem::replace(&mut is_wanted[face as usize], true)) {
        let cards = |demand: &Demand<'_>| demand.faces.iter().map(|&face| copies[face as usize]).sum();
        return Ok(demands.iter().map(|demand| falling(cards(demand), demand.places)).product());
    } else if let Some(deals) = by_exclusion(copies, demands, effort)? {
        return Ok(deals);
    }

    // The smallest sets are served first. Before each, the faces are grouped by which of the sets to come they are in.
    demands.sort_by_key(|demand| demand.faces.len());
    let mut groupings = vec![vec![0; copies.len()]];
    for demand in demands.iter().rev() {
        effort.spend(1 + copies.len() / 4)?;
        let later = (0..).zip(&groupings[groupings.len() - 1]);
        groupings.push(numbered(later.map(|(face, &group)| (group, demand.faces.binary_search(&face).is_ok()))));
    }
    groupings.reverse();

    // The ways to come to each number of cards left in each group.
    let mut ways = HashMap::from_iter([(totals(&groupings[0], copies.iter().copied()), UBig::ONE)]);
    for (demand, groups) in demands.iter().zip(groupings.windows(2)) {
        let mut next_group = vec![0; groups[0].iter().max().map_or(0, |&last| last as usize + 1)];
        groups[0].iter().zip(&groups[1]).for_each(|(&group, &next)| next_group[group as usize] = next);
        let mut sources: Vec<_> = demand.faces.iter().map(|&face| groups[0][face as usize] as usize).collect();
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

/// Counts by inclusion and exclusion, as rook polynomials do, if each demand is for the cards of some set or for any but
/// those, and no two of the sets overlap.
fn by_exclusion(copies: &[usize], demands: &[Demand<'_>], effort: &Effort) -> Result<Option<UBig>> {
    // For each set, how many places want a card from it, and how many do not.
    let mut sets: BTreeMap<Vec<u32>, [usize; 2]> = BTreeMap::new();
    for demand in demands {
        let avoids = 2 * demand.faces.len() > copies.len();
        let set = (0..copies.len() as u32).filter(|face| demand.faces.binary_search(face).is_ok() != avoids);
        sets.entry(set.collect()).or_default()[usize::from(avoids)] += demand.places;
    }
    let mut is_taken = vec![false; copies.len()];
    if sets.keys().flatten().any(|&face| std::mem::replace(&mut is_taken[face as usize], true)) {
        return Ok(None);
    }
    // The ways to give so many places a card from their own set, which count against if an odd number did not want one.
    let mut ways = vec![IBig::ONE];
    for (set, &[wanting, avoiding]) in &sets {
        effort.spend(ways.len() * (avoiding + 1))?;
        let cards = set.iter().map(|&face| copies[face as usize]).sum();
        let mut next = vec![IBig::ZERO; ways.len() + wanting + avoiding.min(cards)];
        let mut own = IBig::from(falling(cards, wanting));
        for wrong in 0..=avoiding.min(cards) {
            next[wanting + wrong..].iter_mut().zip(&ways).for_each(|(next, ways)| *next += ways * &own);
            own = -own * (avoiding - wrong) * cards.saturating_sub(wanting + wrong) / (wrong + 1);
        }
        ways = next;
    }
    let (size, places) = (copies.iter().sum::<usize>(), demands.iter().map(|demand| demand.places).sum::<usize>());
    effort.spend(places * places / 16)?;
    let deals = ways.iter().enumerate().map(|(given, ways)| ways * falling(size - given, places - given));
    Ok(deals.sum::<IBig>().try_into().ok())
}

/// Adds up the amounts that belong to each group.
fn totals(groups: &[u32], amounts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut totals = vec![0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    groups.iter().zip(amounts).for_each(|(&group, amount)| totals[group as usize] += amount);
    totals
}

/// Tells `done` of each way to share some places among the source groups.
fn serve(
    places: usize,
    sources: &[usize],
    left: &mut [usize],
    mut ways: UBig,
    effort: &Effort,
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
        // One more of the places, and a card for it. Which was the last to be picked makes no difference.
        ways = ways * (places - taken) * (cards - taken) / (taken + 1);
    }
    left[group] = cards;
    Ok(())
}
