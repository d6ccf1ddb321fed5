//! The first layer: decision diagrams over the cards of some shuffles, and their probabilities. It knows nothing of
//! programs.
//!
//! - A *face* is one of the distinct cards of a deck, which may hold several copies of it.
//! - A *place* is a position in a shuffled deck. It is a random variable, whose value is the face that lies there.
//! - A *deal* gives a face to every place. Copies count as different cards, so all deals are equally likely.
//! - A *class* is a set of faces that some test treats alike, such as the red cards.
//! - A *diagram* is a function from deals to ordinary values. One whose values are `true` and `false` is a *truth*.
//! - A *table* is a diagram that tests only one place, so it just maps each face to a value.
//!
//! `node.rs` has the representation, `builder.rs` makes and combines diagrams, and `weigh.rs` finds their
//! probabilities, with the help of `dealing.rs` and `hands.rs`.

mod builder;
mod dealing;
mod hands;
mod ids;
mod node;
mod partition;
mod places;
mod weigh;

pub use builder::{DiagramBuilder, LeafFunction, LeafOp};
pub use dealing::falling_factorial;
pub use ids::{DeckId, Face, Level, NodeId, ShuffleId};
pub use node::{Diagram, KindSet, LEAF, TABLE};
pub use partition::numbered;
pub use places::{CardPlace, Deck, Places, Renewal, TableShuffle};
pub use weigh::ModelCounter;
