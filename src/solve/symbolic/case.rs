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

impl State for Branch {
    fn bytes(&self) -> u64 {
        let known = self.value.value().map_or(0, |value| value.footprint().bytes);
        400 + known + 48 * self.value.facts().size as u64
    }
}

impl Branch {
    /// All that the rest of the program can depend on. Branches with the same merge.
    fn future(&self) -> impl Eq + Hash {
        (&self.value, &self.case.learnt, &self.case.places, &self.case.settled, &self.case.hands)
    }
}

impl PartialEq for Branch {
    fn eq(&self, other: &Branch) -> bool {
        self.future() == other.future()
    }
}

impl Eq for Branch {}

impl Hash for Branch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.future().hash(state);
    }
}
