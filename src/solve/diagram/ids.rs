//! The numbers by which the parts of diagrams are known.

use crate::core::ids::index_type;

index_type!(DeckId);
index_type! {
    /// One of the distinct cards of a deck, numbered in order of first appearance. `[AS, KH, AS]` has two faces.
    Face
}
index_type! {
    /// A place's position in the variable order. Level 0 is tested first, at the root of a diagram.
    Level
}
index_type!(NodeId);
index_type!(PartitionId);
index_type! {
    /// A sorted list of requests, in the model counter.
    RequestsId
}
index_type! {
    /// A set of faces of one deck, in the model counter.
    SetId
}
index_type! {
    /// One of the shuffles of a case, numbered in the order that they were made.
    ShuffleId
}

/// Compares and hashes a type by one of its fields, which must decide all the others.
macro_rules! identified_by {
    ($name:ident . $field:ident) => {
        impl PartialEq for $name {
            fn eq(&self, other: &$name) -> bool {
                self.$field == other.$field
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.$field.hash(state);
            }
        }
    };
}

pub(super) use identified_by;
