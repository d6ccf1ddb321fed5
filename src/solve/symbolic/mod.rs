//! The second layer: the machinery of symbolic execution (King, 1976). It knows nothing of the language's expressions
//! or operations. The next two layers, `walk` and `rules`, hand it the code to run as closures.
//!
//! When a program depends on something unknown, there are two ways to go on.
//!
//! - *Merge.* Both sides of an `if` are run, and their values become one symbolic value. While a side runs, its
//!   condition is a *guard*: what it computes counts only in the deals where all the guards hold.
//! - *Split.* Where a value has to be known, as the count of a `cut` does, the run forks into a *case* for each value
//!   that it can have. A case's *path condition* is the truth that says which deals belong to it: those that agree with
//!   every split and every `given` so far.
//!
//! Merging keeps the cases few, and splitting keeps the diagrams small. The solver merges where it can.
//!
//! [`SymbolicState`] holds all of this. The other files add its methods, by subject.

mod case;
mod compared;
mod conditions;
mod control;
mod deal;
mod later_names;
mod merging;
mod names;
mod replay;
mod shuffles;
mod stand_ins;
mod stretches;
mod sym;
mod unknowns;

use std::mem::Discriminant;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;

pub use self::case::Branch;
use self::case::{FacesFor, Runs, Shortcut, SymbolicCase};
pub use self::control::Control;
pub use self::deal::DealtFaces;
use self::replay::ReplayLog;
pub use self::replay::{Answer, LogKey};
use self::stretches::StretchFaces;
use self::sym::Unknown;
pub use self::sym::{FALSE, GuardedItem, LazyList, LazyOrder, NONE, Sym, SymFacts, TRUE, all_known};
use crate::chance::choices::Weight;
use crate::chance::{Pick, Site};
use crate::limits::MAX_CHOICES;
use crate::solve::diagram::{CardPlace, Deck, DeckId, Diagram, DiagramBuilder, ModelCounter, NodeId, Places};
use crate::solve::effort::{Result, SolverEffort, SolverStop};
use crate::value::Value;

/// How `choose` and `roll` are handled. The solver tries these in turn.
#[derive(Clone, Copy, PartialEq)]
pub enum ChoiceMode {
    /// Each choice is an unknown that may only be compared with others. These four use the methods of `compared.rs`.
    ByCounts,
    ByLabels,
    /// A choice gets its name when a loop comes to it in a list, and not when it is made.
    ByLaterNames,
    ByNames,
    /// Each result is a case, but the run stops if their combinations become too many.
    WhileFew,
    /// Each choice is an unknown, as a card is.
    LeftUnknown,
    /// Each result is a case, however many there are.
    ByCases,
}

impl ChoiceMode {
    pub fn only_compares(self) -> bool {
        matches!(self, ChoiceMode::ByCounts | ChoiceMode::ByLabels) || self.has_names()
    }

    pub fn has_names(self) -> bool {
        matches!(self, ChoiceMode::ByLaterNames | ChoiceMode::ByNames)
    }
}

/// The running case, and the diagrams and memos that all cases share.
pub struct SymbolicState {
    effort: Rc<SolverEffort>,
    pub is_proof: bool,
    builder: DiagramBuilder,
    counter: ModelCounter,
    /// Each deck that has been shuffled, by the leaf that holds its list of cards.
    decks: HashMap<Diagram, Rc<Deck>>,
    /// Each weighted deck, by its cards and their weights.
    weighted_decks: HashMap<(Diagram, Vec<UBig>), Rc<Deck>>,
    /// The memo of `same_for_any_two_cards`.
    pairs: HashMap<(NodeId, DeckId), Option<Value>>,
    /// The weighted deck for each total, by what is totalled and the decks that its cards come from.
    totals: HashMap<(Shortcut, Vec<DeckId>), (Rc<Deck>, FacesFor)>,
    /// The memos of `stretches.rs`, by the deck of packet numbers and the ends of each stretch.
    stretches: HashMap<(DeckId, u32, u32), Option<StretchFaces>>,
    widened: HashMap<(Diagram, DeckId, [u32; 4]), Diagram>,
    /// The memo of `weight_of_the_rest`, in `later_names.rs`.
    sorted_weights: HashMap<(usize, Runs), RBig>,
    case: SymbolicCase,
    log: ReplayLog,
    /// The guards of the running code. They are joined into one diagram only when something needs that, since most code
    /// never does.
    guards: Vec<Unknown>,
    /// Whether the running code is in a [probe](Control::probe).
    is_probing: bool,
    /// How many orders `given` has ruled out, for the report of a proof.
    dropped: RBig,
    /// The places that must be left out of every [renewal](crate::solve::diagram::Renewal), because an earlier run read
    /// them by their old names after one. `None` means that renewals have been given up altogether.
    kept_places: Option<Vec<CardPlace>>,
    /// The kinds of stand-in whose cards an earlier run went on to read.
    ruled_out: Vec<Discriminant<Shortcut>>,
    /// Whether a proof may still take a lazy list to be in any order, and whether it has. See `rules/reshuffles.rs`.
    pub may_forget_orders: bool,
    pub has_forgotten_an_order: bool,
    pub choice_mode: ChoiceMode,
    /// Whether a list of choices is labelled from its last item to its first. See [`SymbolicState::is_among`].
    labels_backwards: bool,
    /// Whether any case has come to a `choose` or a `roll`, and whether any has made an unknown the first key of a map,
    /// or a position in a list of equal items, or has crossed one off its whole deck.
    pub has_chosen: bool,
    pub may_suit_names: bool,
    /// Whether any case has come to a shuffle or a draw in the script. Those that the solver makes up, to stand for a
    /// riffle or a die, do not count.
    pub has_shuffled: bool,
}

impl SymbolicState {
    pub fn new(effort: SolverEffort, is_proof: bool, choice_mode: ChoiceMode) -> SymbolicState {
        let effort = Rc::new(effort);
        let builder = DiagramBuilder::new(effort.clone());
        SymbolicState {
            is_proof,
            case: SymbolicCase::new(builder.truth(true)),
            builder,
            counter: ModelCounter::new(effort.clone()),
            effort,
            decks: HashMap::default(),
            weighted_decks: HashMap::default(),
            pairs: HashMap::default(),
            totals: HashMap::default(),
            stretches: HashMap::default(),
            widened: HashMap::default(),
            sorted_weights: HashMap::default(),
            log: ReplayLog::default(),
            guards: Vec::new(),
            is_probing: false,
            dropped: RBig::ZERO,
            kept_places: Some(Vec::new()),
            ruled_out: Vec::new(),
            may_forget_orders: is_proof,
            has_forgotten_an_order: false,
            choice_mode,
            labels_backwards: false,
            has_chosen: false,
            may_suit_names: false,
            has_shuffled: false,
        }
    }

    /// Goes back to the start of the body. The memos are kept, and so is the record of which shortcuts have failed.
    pub fn start_again(&mut self) {
        self.case = SymbolicCase::new(self.builder.truth(true));
        self.dropped = RBig::ZERO;
        self.may_forget_orders &= !std::mem::take(&mut self.has_forgotten_an_order);
    }

    /// The order that a lazy list has been given in place of its own, if it has.
    pub fn forgotten_order(&self, list: &LazyList) -> Option<&Sym> {
        self.case.forgotten.as_deref().filter(|(forgotten, _)| forgotten == list).map(|(_, order)| order)
    }

    pub fn forget_order(&mut self, list: &LazyList, order: Sym) {
        self.has_forgotten_an_order = true;
        self.case.forgotten = Some((list.clone(), order).into());
    }

    /// Notes a shuffle or a draw in the script. Its cards are not independent choices, so it is no use going on if those
    /// are all that may be compared.
    pub fn note_shuffle(&mut self) -> Result<()> {
        self.has_shuffled = true;
        if self.choice_mode.only_compares() { Err(SolverStop::TooLarge) } else { Ok(()) }
    }

    /// Notes a choice with so many results, and says whether it is to be left unknown.
    pub fn leaves_unknown(&mut self, ways: u64, most_combinations: u64) -> Result<bool> {
        self.has_chosen = true;
        self.case.breadth = self.case.breadth.saturating_mul(ways);
        match self.choice_mode {
            ChoiceMode::WhileFew if self.case.breadth > most_combinations => Err(SolverStop::ManyChoices),
            choice_mode => Ok(choice_mode == ChoiceMode::LeftUnknown || choice_mode.only_compares()),
        }
    }

    /// How many cases there would be if each were as likely as the running one.
    pub fn cases_like_this(&self) -> UBig {
        &self.case.chance.out_of / &self.case.chance.ways
    }

    pub fn effort(&self) -> &Rc<SolverEffort> {
        &self.effort
    }

    pub fn places(&self) -> &Places {
        &self.case.places
    }

    pub fn path_condition(&self) -> &Diagram {
        &self.case.path_condition
    }

    /// Notes what a random choice picked, for the replay of a failure, and gives that value back.
    pub fn record(&mut self, site: Site, value: Sym) -> Result<Sym> {
        self.case.picks = self.case.picks.then(vec![Pick { site, value: value.clone() }]);
        if self.case.picks.len() > MAX_CHOICES { Err(SolverStop::TooLarge) } else { Ok(value) }
    }

    /// A branch of the running case in which a choice gives this value. It has this probability, and makes these picks.
    pub fn branch(&self, value: Sym, weight: &Weight, picks: Vec<Pick<Sym>>) -> Branch {
        let SymbolicCase { chance, picks: earlier, .. } = &self.case;
        Branch {
            value,
            case: SymbolicCase { chance: chance.times(weight), picks: earlier.then(picks), ..self.case.clone() },
        }
    }

    /// Makes a branch's case the running one, and gives its value.
    pub fn enter(&mut self, branch: Branch) -> Sym {
        self.case = branch.case;
        branch.value
    }

    /// A lazy list of these items.
    pub fn lazy(&self, items: Sym, order: LazyOrder, inputs: Vec<Sym>) -> Sym {
        let items = items.in_some_order().clone();
        Sym::Lazy(Rc::new(LazyList { items, order, inputs: inputs.into(), guards: self.guards.clone() }))
    }
}
