//! The size of the group that some permutations generate, by the Schreier–Sims method.
//!
//! Each level of a chain follows one place, its *base*, under the moves that leave the bases above it alone. The size
//! is the product of how many places each base can go to.

/// Where the card at each index goes.
pub type Permutation = Vec<usize>;

fn then(first: &[usize], second: &[usize]) -> Permutation {
    first.iter().map(|&place| second[place]).collect()
}

fn inverse(permutation: &[usize]) -> Permutation {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().enumerate().for_each(|(from, &to)| inverse[to] = from);
    inverse
}

struct Level {
    base: usize,
    generators: Vec<Permutation>,
    /// For each place that the base can go to, a way to bring it back.
    ways_back: Vec<Option<Permutation>>,
    /// The places of the orbit, each with a generator that has yet to be tried from there.
    untried: Vec<(usize, usize)>,
}

impl Level {
    fn orbit(&self) -> impl Iterator<Item = usize> {
        (0..self.ways_back.len()).filter(|&place| self.ways_back[place].is_some())
    }
}

/// The numbers whose product is the order of the group. `check` is called at each step, with how many permutations are
/// being kept, and may stop the work.
pub fn order_factors<E>(
    generators: Vec<Permutation>,
    mut check: impl FnMut(usize) -> Result<(), E>,
) -> Result<Vec<usize>, E> {
    let mut chain: Vec<Level> = Vec::new();
    let mut kept = 0;
    for generator in generators {
        add(&mut chain, 0, generator);
        // The deepest level goes first, so that those below a level are complete when they are asked what they hold.
        while let Some(depth) = chain.iter().rposition(|level| !level.untried.is_empty()) {
            check(kept + 2 * chain.len())?;
            let level = &mut chain[depth];
            let Some((place, generator)) = level.untried.pop() else { continue };
            let Some(way_back) = &level.ways_back[place] else { continue };
            let way_on = then(&inverse(way_back), &level.generators[generator]);
            let reached = way_on[level.base];
            if let Some(way_back) = &level.ways_back[reached] {
                let fixes_base = then(&way_on, way_back);
                add(&mut chain, depth + 1, fixes_base);
            } else {
                level.ways_back[reached] = Some(inverse(&way_on));
                level.untried.extend((0..level.generators.len()).map(|generator| (reached, generator)));
                kept += 1;
            }
        }
    }
    Ok(chain.iter().map(|level| level.orbit().count()).collect())
}

/// Makes a permutation a generator of a level, unless that level's group holds it already.
fn add(chain: &mut Vec<Level>, depth: usize, permutation: Permutation) {
    let Some(moved) = first_moved(&sift(&chain[depth..], permutation.clone())) else { return };
    if depth == chain.len() {
        let mut ways_back = vec![None; permutation.len()];
        ways_back[moved] = Some((0..permutation.len()).collect());
        chain.push(Level { base: moved, generators: Vec::new(), ways_back, untried: Vec::new() });
    }
    let level = &mut chain[depth];
    let untried: Vec<_> = level.orbit().map(|place| (place, level.generators.len())).collect();
    level.untried.extend(untried);
    level.generators.push(permutation);
}

/// Brings each level's base back in turn, as far as that can be done. What is left of a member moves nothing.
fn sift(chain: &[Level], mut permutation: Permutation) -> Permutation {
    for level in chain {
        let Some(way_back) = &level.ways_back[permutation[level.base]] else { break };
        if permutation[level.base] != level.base {
            permutation.iter_mut().for_each(|place| *place = way_back[*place]);
        }
    }
    permutation
}

fn first_moved(permutation: &[usize]) -> Option<usize> {
    (0..permutation.len()).find(|&place| permutation[place] != place)
}
