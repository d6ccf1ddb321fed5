//! One case of the solver.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use dashu_int::UBig;

use super::sym::{Sym, WholeHand};
use crate::chance::choices::{CERTAIN, Weight};
use crate::chance::{State, Trail};
use crate::solve::diagram::{Place, Places, Term};

/// The results of some choices, and all the orders of its shuffles that agree with what it has learnt.
#[derive(Clone)]
pub(super) struct Case {
    /// A truth, which some deal always makes true.
    pub learnt: Term,
    pub places: Rc<Places>,
    /// The order of each pending shuffle, once something has read it.
    pub settled: Rc<Vec<Option<Sym>>>,
    pub hands: Rc<Vec<WholeHand>>,
    /// Faces for the places of those hands, which give their results.
    pub example: Rc<Vec<(Place, u32)>>,
    /// In how many ways its uses of `choose` since the last merge could have gone.
    pub breadth: u64,
    /// The chance of its choices, apart from what it has learnt.
    pub chance: Weight,
    /// How many orders its shuffles have, before it has learnt anything.
    pub orders: UBig,
    /// What a performance would pick, for the replay of a failure.
    pub picks: Trail<Sym>,
}

impl Case {
    pub fn new(learnt: Term) -> Case {
        let (places, settled, hands, example, picks) = Default::default();
        Case { learnt, places, settled, hands, example, breadth: 1, chance: CERTAIN.clone(), orders: UBig::ONE, picks }
    }
}

/// One way to go on: a value, and the case in which it is the value.
#[derive(Clone)]
pub struct Branch {
    pub(super) value: Sym,
    pub(super) case: Case,
}

impl Branch {
    pub fn bytes(&self) -> u64 {
        let known = self.value.value().map_or(0, |value| value.footprint().bytes);
        400 + known + 48 * self.value.facts().size as u64
    }
}

/// A branch at the end of a round. Those with the same future merge.
pub(super) struct Merging {
    pub branch: Branch,
    /// How many shuffles had been put off before the first round. Only the branch's value can read any later one.
    pub put_off_before: usize,
}

impl Merging {
    /// All that the rest of the program can depend on.
    fn future(&self) -> impl Eq + Hash {
        let Branch { value, case: Case { learnt, places, settled, hands, .. } } = &self.branch;
        let own = value.facts().first_put_off.unwrap_or(settled.len());
        (value, learnt, places, &settled[..self.put_off_before], &settled[own..], hands)
    }
}

impl State for Merging {
    fn bytes(&self) -> u64 {
        self.branch.bytes()
    }
}

impl PartialEq for Merging {
    fn eq(&self, other: &Merging) -> bool {
        self.future() == other.future()
    }
}

impl Eq for Merging {}

impl Hash for Merging {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.future().hash(state);
    }
}
