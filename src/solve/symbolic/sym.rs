//! Symbolic values: those that may depend on the deal.
//!
//! Any value could be one diagram with whole lists at its leaves, but a shuffled pack would then have 52! leaves. So
//! lists, maps and closures keep their structure, with a symbolic value for each part, as in Rosette (Torlak and Bodik,
//! 2014). Moving cards about then only rearranges a `Vec`.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::limits::MAX_NESTING;
use crate::solve::diagram::{CardPlace, Diagram, KindSet, ShuffleId};
use crate::solve::effort::{Result, SolverStop};
use crate::source::Span;
use crate::value::{Callable, Function, FunctionId, Kind, List, Map, OperationId, Same, Value};

/// Parts are shared, so a loop can double the size of a value each round at no cost, until something has to walk it.
const MOST_PARTS: usize = 1 << 22;

/// A symbolic value. The constructors below turn one with no unknown part into `Known`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sym {
    Known(Same),
    /// A value of any kind, as one diagram.
    Unknown(Unknown),
    /// A list whose length is known. At least one item is not.
    List(Parts),
    /// A list that has each item only in the deals where its truth in `present` holds. `keep` gives one.
    Filtered {
        present: Parts,
        items: Parts,
    },
    /// A map whose keys are known. `keys` is a list.
    Map {
        keys: Same,
        values: Parts,
    },
    /// One of the script's functions, which has captured something unknown. `code` is its index in the program.
    Closure {
        code: FunctionId,
        arity: usize,
        chooses: bool,
        captured: Parts,
    },
    Lazy(Rc<LazyList>),
}

pub const TRUE: Sym = Sym::Known(Same(Value::True));
pub const FALSE: Sym = Sym::Known(Same(Value::False));
pub const NONE: Sym = Sym::Known(Same(Value::None));

/// A diagram that is more than a leaf. It has no undefined leaf, and no leaf that holds a function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unknown {
    pub diagram: Diagram,
    /// If the diagram is a table, what it tests.
    pub subject: Option<Subject>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Place(CardPlace),
    Stretch(Stretch),
}

/// Some neighbouring positions in an interleaving. See `stretches.rs`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stretch {
    /// The shuffle that says which packet each card falls from.
    pub packets: ShuffleId,
    pub start: u32,
    pub end: u32,
}

/// A list whose items are at hand, but whose order is not worked out until something *forces* it by reading it. Orders
/// are costly and often unread: `draw_hand 13 | count red` never needs to sort the hand.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LazyList {
    /// Its items, as a list in some other order. This is never lazy itself.
    pub items: Sym,
    pub order: LazyOrder,
    /// The values that `order` refers to.
    pub inputs: Parts,
    /// The guards that it was made under. Where they are false its inputs may be nonsense, so it is forced under them
    /// too.
    pub(super) guards: Vec<Unknown>,
}

/// How to put a lazy list in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LazyOrder {
    Sorted,
    /// Shuffle the items.
    Shuffled(LazyId, Span),
    /// Cut the items at random.
    Cut(LazyId, Span),
    /// Join the two inputs.
    Joined,
    /// The items came from running this operation on a list in the wrong order. Run it again on the inputs, which are
    /// its real arguments. It is known not to fail or to make a choice.
    After(OperationId, Span),
    /// As `After`, for one group of the map that `group_by` gives. The key of that group is the last input.
    GroupAfter(OperationId, Span),
    /// As `After`, for an operation that gives a map whose keys are unknown. The value is then no list but that map, and
    /// the items are its entries.
    MapAfter(OperationId, Span),
    /// The list has been set at positions that are [names](super::names), so its order cannot be worked out. The inputs
    /// are the item that it was filled with, and then a pair for each name: that name, and the item there.
    AtNames,
    /// The items are names that have been given out afresh, so their order is lost.
    Lost,
}

/// A lazy shuffle or cut. It is random, so once it is forced the case keeps its order under this id, and every reader sees
/// the same one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LazyId(pub(super) usize);

/// An item that is in its list only in the deals where the truth `present` holds. Elsewhere its value means nothing.
#[derive(Clone, PartialEq)]
pub struct GuardedItem {
    pub present: Sym,
    pub value: Sym,
}

/// The values inside another, shared, with their facts worked out once so that no check has to walk them.
#[derive(Clone)]
pub struct Parts(Rc<(Vec<Sym>, SymFacts)>);

/// A summary of a value and all that is inside it.
#[derive(Clone, Copy, Default)]
pub struct SymFacts {
    /// The number of parts, counting a shared part each time that it appears.
    pub size: usize,
    pub depth: usize,
    pub holds_function: bool,
    /// Whether it holds a function that may make a random choice.
    pub may_choose: bool,
    /// The earliest lazy shuffle or cut in it.
    pub first_lazy: Option<LazyId>,
}

impl SymFacts {
    fn and(self, other: SymFacts) -> SymFacts {
        SymFacts {
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
            holds_function: self.holds_function || other.holds_function,
            may_choose: self.may_choose || other.may_choose,
            first_lazy: self.first_lazy.into_iter().chain(other.first_lazy).min(),
        }
    }

    pub fn of<'a>(values: impl IntoIterator<Item = &'a Sym>) -> SymFacts {
        values.into_iter().map(Sym::facts).fold(SymFacts::default(), SymFacts::and)
    }
}

impl Sym {
    pub fn known(value: impl Into<Value>) -> Sym {
        Sym::Known(Same(value.into()))
    }

    /// `subject` is what the diagram tests, if it is a table.
    pub fn of_diagram(diagram: Diagram, subject: Option<Subject>) -> Sym {
        match diagram.value() {
            Some(value) => Sym::known(value.clone()),
            None => Sym::Unknown(Unknown { diagram, subject }),
        }
    }

    pub fn of_table(table: &Diagram, place: CardPlace) -> Sym {
        Sym::of_diagram(table.clone(), Some(Subject::Place(place)))
    }

    pub fn list(items: Vec<Sym>) -> Sym {
        all_known(&items).map_or_else(|| Sym::List(items.into()), Sym::known)
    }

    pub fn of_items(mut items: Vec<GuardedItem>) -> Sym {
        items.retain(|item| item.present != FALSE);
        let (present, items): (Vec<_>, Vec<_>) = items.into_iter().map(|item| (item.present, item.value)).unzip();
        if present.iter().all(|present| *present == TRUE) {
            return Sym::list(items);
        }
        Sym::Filtered { present: present.into(), items: items.into() }
    }

    /// The keys must differ.
    pub fn map(keys: List, values: Vec<Sym>) -> Sym {
        match all_known(&values) {
            Some(values) => Sym::known(keys.iter().zip(values).collect::<Map>()),
            None => Sym::Map { keys: Same(keys.into()), values: values.into() },
        }
    }

    pub fn closure(code: FunctionId, arity: usize, chooses: bool, captured: Vec<Sym>) -> Sym {
        match all_known(&captured) {
            Some(captured) => Sym::known(Function::new(Callable::Script(code), arity, captured, chooses)),
            None => Sym::Closure { code, arity, chooses, captured: captured.into() },
        }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Sym::Known(Same(value)) = self { Some(value) } else { None }
    }

    /// A part of a `Sym::List` that the solver has made for itself, to hold the state of a loop.
    pub fn part(&self, index: usize) -> &Sym {
        let Sym::List(parts) = self else { unreachable!("a state is a list") };
        &parts[index]
    }

    /// Its place and its table, if it is one.
    pub fn as_table(&self) -> Option<(CardPlace, &Diagram)> {
        let Sym::Unknown(Unknown { diagram, subject: Some(Subject::Place(place)) }) = self else { return None };
        Some((*place, diagram))
    }

    /// The same table at the next generation of its place. Any other value is unchanged.
    pub fn renewed(&self) -> Sym {
        self.as_table().map_or_else(|| self.clone(), |(place, table)| Sym::of_table(table, place.renewed()))
    }

    /// The keys and values, if it is a map whose keys are known.
    pub fn entries(&self) -> Option<(List, Vec<Sym>)> {
        match self {
            Sym::Map { keys: Same(keys), values } => Some((keys.as_list()?.clone(), values.to_vec())),
            Sym::Known(Same(Value::Map(map))) => {
                let keys: Vec<_> = map.entries().keys().cloned().collect();
                Some((keys.into(), map.entries().values().cloned().map(Sym::known).collect()))
            }
            _ => None,
        }
    }

    /// The items of a lazy list, without forcing it. Any other value is unchanged.
    pub fn in_some_order(&self) -> &Sym {
        match self {
            Sym::Lazy(lazy) if self.lazy_entries().is_none() => &lazy.items,
            _ => self,
        }
    }

    /// The entries of a lazy map, as a list in some order.
    pub fn lazy_entries(&self) -> Option<&Sym> {
        let Sym::Lazy(lazy) = self else { return None };
        matches!(lazy.order, LazyOrder::MapAfter(..)).then_some(&lazy.items)
    }

    /// A [single](Sym::is_single) value of the same kind, for checks that look only at kinds. A list or a map with
    /// unknown parts gives an empty one, and a value that is single already gives itself. It must not be called on a
    /// function.
    pub fn stand_in(&self) -> Sym {
        match self {
            Sym::Known(_) | Sym::Unknown(_) => self.clone(),
            map if map.is(Kind::Map) => Sym::known(Map::from_iter([])),
            _ => Sym::known(List::range(0, 0)),
        }
    }

    /// Gives up on a value that is too deep or too large to compare, hash or free, which are all done by recursion.
    pub fn within_limits(self) -> Result<Sym> {
        let SymFacts { size, depth, .. } = self.facts();
        if depth > MAX_NESTING || size > MOST_PARTS { Err(SolverStop::TooLarge) } else { Ok(self) }
    }

    /// Whether it is *single*: just one diagram or one known value, with no function in it. Only those can be operands
    /// of apply.
    pub fn is_single(&self) -> bool {
        matches!(self, Sym::Known(_) | Sym::Unknown(_)) && !self.facts().holds_function
    }

    /// Whether it holds no function and no map. Such values can be compared, and equal ones are interchangeable.
    pub fn is_plain(&self) -> bool {
        !self.facts().holds_function && !self.kinds().has(KindSet::ANY_MAP)
    }

    /// Whether it is of this kind at every leaf.
    pub fn is(&self, kind: Kind) -> bool {
        match self {
            Sym::Known(Same(value)) => value.kind() == kind,
            Sym::Lazy(_) if self.lazy_entries().is_some() => kind == Kind::Map,
            Sym::List(_) | Sym::Filtered { .. } | Sym::Lazy(_) => kind == Kind::List,
            _ => self.kinds().is_only(kind),
        }
    }

    /// The kinds that it may be, and whether a map may be inside it.
    pub fn kinds(&self) -> KindSet {
        let list_of = |items: &[Sym]| {
            let has_map = items.iter().any(|item| item.kinds().has(KindSet::ANY_MAP));
            KindSet::kind(Kind::List).union(if has_map { KindSet::ANY_MAP } else { KindSet::default() })
        };
        match self {
            Sym::Known(Same(value)) => KindSet::of(value),
            Sym::Unknown(unknown) => unknown.diagram.kinds,
            Sym::List(items) | Sym::Filtered { items, .. } => list_of(items),
            Sym::Lazy(lazy) if self.lazy_entries().is_none() => lazy.items.kinds(),
            Sym::Map { .. } | Sym::Lazy(_) => KindSet::kind(Kind::Map).union(KindSet::ANY_MAP),
            Sym::Closure { .. } => KindSet::kind(Kind::Function),
        }
    }

    pub fn facts(&self) -> SymFacts {
        let inside = match self {
            Sym::Known(Same(value)) => {
                let footprint = value.footprint();
                let holds_function = footprint.holds_function();
                let may_choose = footprint.may_choose();
                return SymFacts { size: 1, depth: footprint.depth(), holds_function, may_choose, first_lazy: None };
            }
            Sym::Unknown(_) => return SymFacts { size: 1, ..SymFacts::default() },
            Sym::List(parts) | Sym::Filtered { items: parts, .. } | Sym::Map { values: parts, .. } => parts.facts(),
            Sym::Closure { chooses, captured, .. } => {
                captured.facts().and(SymFacts { holds_function: true, may_choose: *chooses, ..SymFacts::default() })
            }
            // The inputs are not items of the list, so a function among them does not count. Their size does, since
            // they are compared and freed with it.
            Sym::Lazy(lazy) => {
                let inputs = SymFacts { holds_function: false, may_choose: false, ..lazy.inputs.facts() };
                let own = if let LazyOrder::Shuffled(own, _) | LazyOrder::Cut(own, _) = lazy.order {
                    Some(own)
                } else {
                    None
                };
                lazy.items.facts().and(inputs).and(SymFacts { first_lazy: own, ..SymFacts::default() })
            }
        };
        SymFacts { size: inside.size.saturating_add(1), depth: inside.depth + 1, ..inside }
    }
}

pub fn all_known(values: &[Sym]) -> Option<Vec<Value>> {
    values.iter().map(|value| value.value().cloned()).collect()
}

impl GuardedItem {
    pub const ABSENT: GuardedItem = GuardedItem { present: FALSE, value: NONE };

    pub fn certain(value: Sym) -> GuardedItem {
        GuardedItem { present: TRUE, value }
    }
}

impl Parts {
    fn facts(&self) -> SymFacts {
        self.0.1
    }
}

impl From<Vec<Sym>> for Parts {
    fn from(parts: Vec<Sym>) -> Parts {
        let facts = SymFacts::of(&parts);
        Parts(Rc::new((parts, facts)))
    }
}

impl std::ops::Deref for Parts {
    type Target = [Sym];

    fn deref(&self) -> &[Sym] {
        &self.0.0
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Parts) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl Eq for Parts {}

impl Hash for Parts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}
