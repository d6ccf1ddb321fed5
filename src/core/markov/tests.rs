//! The solvers against the equations that define their answers, on random processes.

use dashu_ratio::RBig;

use super::{Best, Edge, Process, Unsolved};
use crate::chance::{Dice, Random};

/// Node 0 is the end. The last action of every other node may lead to an earlier one, so there is always a way out.
fn random_process(dice: &mut Random, most_actions: usize) -> Process {
    let mut process = Process::default();
    let size = 2 + dice.index(12);
    process.add_action([]);
    process.finish_node();
    for node in 1..size {
        let actions = 1 + dice.index(most_actions);
        for action in 1..=actions {
            let mut targets: Vec<_> = (0..=dice.index(3)).map(|_| dice.index(size)).collect();
            targets.extend((action == actions).then(|| dice.index(node)));
            let chance = process.chances.ratio(1, targets.len() as u64);
            process.add_action(targets.into_iter().map(|to| Edge::new(to, chance)));
        }
        process.finish_node();
    }
    process
}

#[test]
fn the_best_values_cannot_be_bettered_and_their_actions_get_them() {
    let mut dice = Random::new(1);
    let mut unbounded = 0;
    for _ in 0..3000 {
        let process = random_process(&mut dice, 3);
        let rewards: Vec<_> =
            (0..process.action_count()).map(|_| RBig::from(dice.below(5) as i64 - 3) / RBig::from(2u8)).collect();
        let root = process.nodes().len() - 1;
        let best = match Best::from(&[root], &process, &rewards, &|_| Some(())) {
            Err(Unsolved::Unbounded(_)) if rewards.iter().any(|reward| *reward > RBig::ZERO) => {
                unbounded += 1;
                continue;
            }
            best => best.unwrap(),
        };
        let visits =
            process.visits(vec![(root, RBig::ONE)], |node| process.edges(best.action(node)), &|_| Some(())).unwrap();
        assert!(visits.contains(&(0, RBig::ONE)));
        let gained = visits.iter().fold(RBig::ZERO, |sum, (node, count)| sum + count * &rewards[best.action(*node)]);
        assert_eq!(&gained, best.value(root));
        for (node, _) in visits {
            assert_eq!(process.actions(node).map(|action| best.worth(action)).max().as_ref(), Some(best.value(node)));
        }
    }
    assert!((50..1000).contains(&unbounded), "{unbounded}");
}
