//! The case that is running, and what has been worked out for all cases.

use std::rc::Rc;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::case::{Branch, Case};
use super::history::History;
use super::sym::{Order, Pending, Sym, Unknown};
use crate::chance::choices::Weight;
use crate::chance::{Pick, Site};
use crate::limits::MAX_CHOICES;
use crate::solve::diagram::{Deck, Diagrams, Place, Places, Term, Weigher};
use crate::solve::effort::{Effort, Result, Stop};
use crate::value::Value;

/// What is done with `choose`.
#[derive(Clone, Copy, PartialEq)]
pub enum Choosing {
    /// Each option is a case, unless that makes too many.
    WhileFew,
    LeftUnknown,
    ByCases,
}

pub struct Cases {
    pub(super) effort: Rc<Effort>,
    pub(super) is_proof: bool,
    pub(super) diagrams: Diagrams,
    pub(super) weigher: Weigher,
    /// Each deck that has been shuffled, by its list.
    pub(super) decks: HashMap<Term, Rc<Deck>>,
    /// For a truth about two places of one deck: its value, if that is the same for any two cards.
    pub(super) pairs: HashMap<[u32; 2], Option<Value>>,
    pub(super) case: Case,
    pub(super) history: History,
    /// The unknown conditions that the running code is under. They are joined only when something needs them.
    pub(super) guards: Vec<Unknown>,
    /// Whether the running code is on cards in no particular order.
    pub(super) is_probing: bool,
    /// How many orders `given` has dropped.
    pub(super) dropped: RBig,
    /// The places that are read after a second shuffle, and so are never renewed. `None` stands for all of them.
    pub(super) kept_places: Option<Vec<Place>>,
    pub(super) reads_whole_hands: bool,
    pub(super) choosing: Choosing,
    /// Whether any case has had several cards of one shuffle.
    has_shuffled: bool,
}

impl Cases {
    pub fn new(effort: Effort, is_proof: bool, choosing: Choosing) -> Cases {
        let effort = Rc::new(effort);
        let diagrams = Diagrams::new(effort.clone());
        Cases {
            is_proof,
            case: Case::new(diagrams.truth(true)),
            diagrams,
            weigher: Weigher::new(effort.clone()),
            effort,
            decks: HashMap::default(),
            pairs: HashMap::default(),
            history: History::default(),
            guards: Vec::new(),
            is_probing: false,
            dropped: RBig::ZERO,
            kept_places: Some(Vec::new()),
            reads_whole_hands: true,
            choosing,
            has_shuffled: false,
        }
    }

    /// Goes back to before the first choice.
    pub fn start_again(&mut self) {
        self.case = Case::new(self.diagrams.truth(true));
        self.dropped = RBig::ZERO;
    }

    /// The shuffles that stand for a riffle or a die are not the script's.
    pub fn note_shuffle(&mut self) {
        self.has_shuffled = true;
    }

    pub fn has_shuffled(&self) -> bool {
        self.has_shuffled
    }

    /// Whether a choice that can go in so many ways is to be left unknown.
    pub fn leaves_unknown(&mut self, ways: u64, most_combinations: u64) -> Result<bool> {
        self.case.breadth = self.case.breadth.saturating_mul(ways);
        match self.choosing {
            Choosing::WhileFew if self.case.breadth > most_combinations => Err(Stop::ManyChoices),
            choosing => Ok(choosing == Choosing::LeftUnknown),
        }
    }

    pub fn effort(&self) -> &Rc<Effort> {
        &self.effort
    }

    pub fn places(&self) -> &Places {
        &self.case.places
    }

    pub fn learnt(&self) -> &Term {
        &self.case.learnt
    }

    /// Notes what a performance would pick here.
    pub fn record(&mut self, site: Site, value: Sym) -> Result<()> {
        self.case.picks = self.case.picks.then(vec![Pick { site, value }]);
        if self.case.picks.len() > MAX_CHOICES { Err(Stop::TooLarge) } else { Ok(()) }
    }

    /// The branch in which a choice gives this value, by way of these picks.
    pub fn branch(&self, value: Sym, weight: &Weight, picks: Vec<Pick<Sym>>) -> Branch {
        let Case { chance, picks: earlier, .. } = &self.case;
        Branch { value, case: Case { chance: chance.times(weight), picks: earlier.then(picks), ..self.case.clone() } }
    }

    /// Goes on in a branch, and gives its value.
    pub fn enter(&mut self, branch: Branch) -> Sym {
        self.case = branch.case;
        branch.value
    }

    /// A list of these items, whose order is left for later.
    pub fn pending(&self, items: Sym, order: Order, inputs: Vec<Sym>) -> Sym {
        let items = items.in_some_order().clone();
        Sym::Pending(Rc::new(Pending { items, order, inputs: inputs.into(), guards: self.guards.clone() }))
    }
}
