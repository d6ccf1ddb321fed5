//! The solver's own values. No ordinary operation ever sees one that is not known.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::limits::MAX_NESTING;
use crate::solve::diagram::{Holds, Place, Term};
use crate::solve::effort::{Result, Stop};
use crate::source::Span;
use crate::value::{Callable, Function, Kind, List, Map, OperationId, Same, Value};

/// A *symbolic* value: one that may depend on how a shuffle fell. What is wholly known is always `Known`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sym {
    Known(Same),
    Unknown(Unknown),
    List(Parts),
    /// A list that has each item only where the truth beside it holds, as `keep` leaves one.
    Filtered {
        present: Parts,
        items: Parts,
    },
    Map {
        keys: Same,
        values: Parts,
    },
    Closure {
        code: usize,
        arity: usize,
        chooses: bool,
        captured: Parts,
    },
    Pending(Rc<Pending>),
}

pub const TRUE: Sym = Sym::Known(Same(Value::True));
pub const FALSE: Sym = Sym::Known(Same(Value::False));
pub const NONE: Sym = Sym::Known(Same(Value::None));

/// A diagram with no undefined leaves and no functions. If it depends on one place alone it is a *table*, with the place beside it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Unknown {
    pub term: Term,
    pub place: Option<Place>,
}

/// A list whose order is not worked out until something reads it.
#[derive(PartialEq, Eq, Hash)]
pub struct Pending {
    /// Its items, as a list in some other order.
    pub items: Sym,
    pub order: Order,
    pub inputs: Parts,
    /// The conditions that it was made under. Elsewhere its inputs may be anything, so it is settled under these too.
    pub(super) guards: Vec<Unknown>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Order {
    Sorted,
    /// The case keeps the order under this number once it is settled, so that every reader sees the same.
    Shuffled(usize, Span),
    /// That of the two inputs, end to end.
    Joined,
    /// That which the operation gives for the inputs. It cannot fail or choose.
    After(OperationId, Span),
    /// As `After`, for one group of a map. Its key is the last input.
    GroupAfter(OperationId, Span),
}

/// An operation that has read a hand as a whole.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WholeHand {
    /// The operation and its list.
    pub reading: (OperationId, Sym),
    /// `None` if it fails.
    pub result: Option<Sym>,
}

#[derive(Clone, PartialEq)]
pub struct Item {
    pub present: Sym,
    pub value: Sym,
}

/// Values held by another, with what is known of them all, so that no check has to walk them.
#[derive(Clone)]
pub struct Parts(Rc<(Vec<Sym>, Facts)>);

#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// The number of parts, as if none were shared.
    pub size: usize,
    pub depth: usize,
    pub holds_function: bool,
    pub may_choose: bool,
}

impl Facts {
    fn and(self, other: Facts) -> Facts {
        Facts {
            size: self.size.saturating_add(other.size),
            depth: self.depth.max(other.depth),
            holds_function: self.holds_function || other.holds_function,
            may_choose: self.may_choose || other.may_choose,
        }
    }

    pub fn of<'a>(values: impl IntoIterator<Item = &'a Sym>) -> Facts {
        values.into_iter().map(Sym::facts).fold(Facts::default(), Facts::and)
    }
}

impl Sym {
    pub fn known(value: impl Into<Value>) -> Sym {
        Sym::Known(Same(value.into()))
    }

    pub fn of_term(term: Term, place: Option<Place>) -> Sym {
        match term.value() {
            Some(value) => Sym::known(value.clone()),
            None => Sym::Unknown(Unknown { term, place }),
        }
    }

    pub fn list(items: Vec<Sym>) -> Sym {
        all_known(&items).map_or_else(|| Sym::List(items.into()), Sym::known)
    }

    pub fn of_items(mut items: Vec<Item>) -> Sym {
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

    pub fn closure(code: usize, arity: usize, chooses: bool, captured: Vec<Sym>) -> Sym {
        match all_known(&captured) {
            Some(captured) => Sym::known(Function::new(Callable::Script(code), arity, captured, chooses)),
            None => Sym::Closure { code, arity, chooses, captured: captured.into() },
        }
    }

    pub fn value(&self) -> Option<&Value> {
        if let Sym::Known(Same(value)) = self { Some(value) } else { None }
    }

    /// Its place and its table, if it is one.
    pub fn as_table(&self) -> Option<(Place, &Term)> {
        if let Sym::Unknown(Unknown { term, place: Some(place) }) = self { Some((*place, term)) } else { None }
    }

    /// A table of the same place, one generation on.
    pub fn renewed(&self) -> Sym {
        self.as_table()
            .map_or_else(|| self.clone(), |(place, table)| Sym::of_term(table.clone(), Some(place.renewed())))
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

    /// The value, or if it is a pending list, its items.
    pub fn in_some_order(&self) -> &Sym {
        if let Sym::Pending(pending) = self { &pending.items } else { self }
    }

    /// A single value of the same kind. It may hold no function.
    pub fn stand_in(&self) -> Sym {
        match self {
            Sym::Known(_) | Sym::Unknown(_) => self.clone(),
            Sym::Map { .. } => Sym::known(Map::from_iter([])),
            _ => Sym::known(List::range(0, 0)),
        }
    }

    /// Refuses what would be too deep or too slow to compare, or to free.
    pub fn within_limits(self) -> Result<Sym> {
        let Facts { size, depth, .. } = self.facts();
        if depth > MAX_NESTING || size > 1 << 22 { Err(Stop::TooLarge) } else { Ok(self) }
    }

    /// Whether it can be an operand of a diagram as it stands.
    pub fn is_single(&self) -> bool {
        matches!(self, Sym::Known(_) | Sym::Unknown(_)) && !self.facts().holds_function
    }

    /// Whether it is surely of this kind.
    pub fn is(&self, kind: Kind) -> bool {
        match self {
            Sym::Known(Same(value)) => value.kind() == kind,
            Sym::List(_) | Sym::Filtered { .. } | Sym::Pending(_) => kind == Kind::List,
            _ => self.holds().is_only(kind),
        }
    }

    /// The kinds that it may be, and whether a map may be inside it.
    pub fn holds(&self) -> Holds {
        let list_of = |items: &[Sym]| {
            let has_map = items.iter().any(|item| item.holds().has(Holds::ANY_MAP));
            Holds::kind(Kind::List).and(if has_map { Holds::ANY_MAP } else { Holds::default() })
        };
        match self {
            Sym::Known(Same(value)) => Holds::of(value),
            Sym::Unknown(unknown) => unknown.term.holds,
            Sym::List(items) | Sym::Filtered { items, .. } => list_of(items),
            Sym::Pending(pending) => pending.items.holds(),
            Sym::Map { .. } => Holds::kind(Kind::Map).and(Holds::ANY_MAP),
            Sym::Closure { .. } => Holds::kind(Kind::Function),
        }
    }

    pub fn facts(&self) -> Facts {
        let inside = match self {
            Sym::Known(Same(value)) => {
                let footprint = value.footprint();
                let holds_function = footprint.holds_function();
                return Facts { size: 1, depth: footprint.depth(), holds_function, may_choose: footprint.may_choose() };
            }
            Sym::Unknown(_) => return Facts { size: 1, ..Facts::default() },
            Sym::List(parts) | Sym::Filtered { items: parts, .. } | Sym::Map { values: parts, .. } => parts.facts(),
            Sym::Closure { chooses, captured, .. } => {
                captured.facts().and(Facts { holds_function: true, may_choose: *chooses, ..Facts::default() })
            }
            // The inputs are no part of the list, but they are of the work of comparing or freeing it.
            Sym::Pending(pending) => {
                pending.items.facts().and(Facts { holds_function: false, may_choose: false, ..pending.inputs.facts() })
            }
        };
        Facts { size: inside.size.saturating_add(1), depth: inside.depth + 1, ..inside }
    }
}

pub fn all_known(values: &[Sym]) -> Option<Vec<Value>> {
    values.iter().map(|value| value.value().cloned()).collect()
}

impl Item {
    pub const ABSENT: Item = Item { present: FALSE, value: NONE };

    pub fn certain(value: Sym) -> Item {
        Item { present: TRUE, value }
    }
}

impl Parts {
    fn facts(&self) -> Facts {
        self.0.1
    }
}

impl From<Vec<Sym>> for Parts {
    fn from(parts: Vec<Sym>) -> Parts {
        let facts = Facts::of(&parts);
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
