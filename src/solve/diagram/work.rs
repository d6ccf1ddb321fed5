//! The names of the functions that are applied to diagrams.

use std::cmp::Ordering;

use crate::ops::Fit;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Kind, OperationId};

/// What is being done at the leaves. Results are remembered under it, so each must always mean the same function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Work {
    Append,
    Arithmetic(Arithmetic),
    Better(Ordering),
    CardOfPacket,
    Compare(Comparison),
    Count,
    EachItem(OperationId),
    Equal,
    Field,
    Fits(Fit),
    HasItem(usize),
    InsertIfNew,
    InsertIfUseful,
    InsertInOrder,
    Is,
    Item(usize),
    ItemAt,
    ItemsAt(usize),
    Join,
    LongestFirst,
    MakeMap,
    Matches,
    MeetsAll(usize),
    Negate,
    NextOfPacket,
    NotFalse,
    OfKind(Kind),
    OneMoreDropped,
    Operation(OperationId),
    OrderOfKeys,
    Pass,
    Position(i64),
    Print,
    Range,
    SortedEnd(Ordering, usize),
    Turn,
}
