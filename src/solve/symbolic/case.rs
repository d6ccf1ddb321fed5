//! What one case consists of, and when two cases can merge.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use dashu_int::UBig;

use super::sym::{LazyList, Sym};
use crate::chance::choices::{CERTAIN, Weight};
use crate::chance::{State, Trail};
use crate::solve::diagram::{CardPlace, Diagram, Face, LeafOp, Places, ShuffleId};
use crate::value::{OperationId, Value};

/// The results of the choices so far, together with all the deals that satisfy the path condition. It is cloned for
/// every branch, so the larger parts are shared.
#[derive(Clone)]
pub(super) struct SymbolicCase {
    /// The path condition. It is always satisfiable.
    pub path_condition: Diagram,
    pub places: Rc<Places>,
    /// The order of each lazy shuffle or cut, by its id, or `None` if it has not been forced.
    pub forced: Rc<Vec<Option<Sym>>>,
    /// The last lazy list that a proof has taken to be in a random order, and that order. See `rules/reshuffles.rs`.
    pub forgotten: Option<Rc<(LazyList, Sym)>>,
    pub stand_ins: Rc<Vec<StandIn>>,
    pub names: Option<Rc<Names>>,
    /// If choices that are only compared have been sorted: for each position, the place that stands for what is there now,
    /// and the place that was there before.
    pub sorted: Rc<[[CardPlace; 2]]>,
    /// The product of the numbers of results of each `choose` and `roll` since cases last merged.
    pub breadth: u64,
    /// The probability of its choices. Times that of the path condition, this is the case's probability.
    pub chance: Weight,
    /// How many orders its shuffles have, ignoring the path condition. A proof reports how many it has covered.
    pub orders: UBig,
    /// What each choice picked, for the replay of a failure.
    pub picks: Trail<Sym>,
}

impl SymbolicCase {
    pub fn new(path_condition: Diagram) -> SymbolicCase {
        let (places, forced, forgotten, stand_ins, names, sorted, picks) = Default::default();
        SymbolicCase {
            path_condition,
            places,
            forced,
            forgotten,
            stand_ins,
            names,
            sorted,
            breadth: 1,
            chance: CERTAIN.clone(),
            orders: UBig::ONE,
            picks,
        }
    }
}

/// A value that a shortcut uses in place of some cards, which it leaves unread. See `stand_ins.rs`.
#[derive(Clone)]
pub(super) struct StandIn {
    pub places: Vec<CardPlace>,
    pub value: Sym,
    pub shortcut: Shortcut,
    /// For a witness: a face for each of the places that would have given the stand-in this value.
    pub faces: FacesFor,
}

pub(super) type FacesFor = Rc<dyn Fn(&Value) -> Vec<Face>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Shortcut {
    /// The result of an operation such as `poker` on this hand.
    WholeHand { operation: OperationId, hand: Sym, fails: bool },
    /// What a function gives when it is folded over these values.
    Total(LeafOp, Vec<Sym>),
    /// The label of one choice, with whether no earlier choice has it, and the number of labels in use after it.
    Label { is_new: Sym, labels: Sym },
    /// The choices in some order, as the places of one shuffle.
    Counts,
}

/// One way to go on from a fork: the value that the fork gives, and the case in which it does.
#[derive(Clone)]
pub struct Branch {
    pub(super) value: Sym,
    pub(super) case: SymbolicCase,
}

impl Branch {
    /// An estimate of its memory: the case, and then the value and each of its parts.
    pub fn bytes(&self) -> u64 {
        let known = self.value.value().map_or(0, |value| value.footprint().bytes);
        400 + known + 48 * self.value.facts().size as u64
    }
}

/// A branch at the end of a round, compared by all that the rest of the program can depend on. Equal ones merge, and
/// their probabilities are added.
pub(super) struct MergeKey {
    pub branch: Branch,
    /// How many lazy shuffles and cuts there were before the first round. Any variable may hold one of those, so their
    /// orders are always compared. A later one can be reached only through the branch's value, so those that are older
    /// than any in that value are ignored.
    pub lazy_before: usize,
}

impl MergeKey {
    fn future(&self) -> impl Eq + Hash {
        let Branch { value, case } = &self.branch;
        let SymbolicCase { path_condition, places, forced, forgotten, stand_ins, names, sorted, .. } = case;
        let own = value.facts().first_lazy.map_or(forced.len(), |first| first.0);
        let stand_ins = Vec::from_iter(stand_ins.iter().map(|it| (&it.places, &it.value, &it.shortcut)));
        (
            value,
            path_condition,
            places,
            &forced[..self.lazy_before],
            &forced[own..],
            forgotten,
            stand_ins,
            names,
            sorted,
        )
    }
}

impl State for MergeKey {
    fn bytes(&self) -> u64 {
        self.branch.bytes()
    }
}

impl PartialEq for MergeKey {
    fn eq(&self, other: &MergeKey) -> bool {
        self.future() == other.future()
    }
}

impl Eq for MergeKey {}

impl Hash for MergeKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.future().hash(state);
    }
}

/// The names that `names.rs` has given out in one case.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Names {
    pub shuffle: ShuffleId,
    /// The names fall into groups, and this has the size of each. To swap two names of one group would change no value, so a
    /// choice needs only one branch for each group. The last group is the names that are not in use.
    pub groups: Vec<usize>,
    /// If a loop is naming the items of a sorted list: the name of the latest, and how far it has got.
    pub sorted: Option<(Sym, Runs)>,
}

/// Equal items of a sorted list lie side by side, in runs. This is all that the rest of such a list depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Runs {
    /// How many runs have begun, and how many items the last has so far.
    pub begun: usize,
    pub length: usize,
    pub items_left: usize,
}
