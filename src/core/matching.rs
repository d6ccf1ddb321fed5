//! Giving each of several wants a card of its own.

use foldhash::{HashMap, HashMapExt};

/// Whether each want can have a different card, given the cards that would do for each. `check` is called at each
/// step, and may stop the work.
pub fn can_meet_all<E>(options: &[Vec<usize>], check: impl Fn() -> Result<(), E>) -> Result<bool, E> {
    let mut holders: HashMap<usize, usize> = HashMap::new();
    for want in 0..options.len() {
        // A breadth-first search for a free card, through wants that could give theirs up for another.
        let mut queue = vec![Link { want, gives_up: None }];
        let mut seen = foldhash::HashSet::default();
        let mut next = 0;
        let free = loop {
            check()?;
            let Some(cards) = queue.get(next).map(|link| &options[link.want]) else { return Ok(false) };
            if let Some(&free) = cards.iter().find(|card| !holders.contains_key(card)) {
                break free;
            }
            let unseen = cards.iter().filter(|&&card| seen.insert(card));
            queue.extend(unseen.map(|&card| Link { want: holders[&card], gives_up: Some((card, next)) }));
            next += 1;
        };
        let handed_on = std::iter::successors(Some((free, next)), |&(_, link)| queue[link].gives_up);
        holders.extend(handed_on.map(|(card, link)| (card, queue[link].want)));
    }
    Ok(true)
}

struct Link {
    want: usize,
    /// The card that it holds, and the link that would take it.
    gives_up: Option<(usize, usize)>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_halls_theorem_on_every_four_wants_among_four_cards() {
        for table in 0..1u32 << 16 {
            let sets = [0, 4, 8, 12].map(|shift| table >> shift & 15);
            let options = sets.map(|set| (0..4).filter(|card| set >> card & 1 == 1).collect());
            let have_enough = |wants: u32| {
                let cards = (0..4).filter(|want| wants >> want & 1 == 1).fold(0, |cards, want| cards | sets[want]);
                cards.count_ones() >= wants.count_ones()
            };
            assert_eq!(can_meet_all(&options, || Ok::<(), ()>(())), Ok((0..16).all(have_enough)), "{options:?}");
        }
    }
}
