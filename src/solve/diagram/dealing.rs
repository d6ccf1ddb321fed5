//! Dealing without replacement: the ways to give distinct cards to places that each ask for one from some set.

use dashu_int::UBig;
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
