//! The first layer: decision diagrams over the places of some shuffles, and their chances. It knows nothing of programs.

mod builder;
mod dealing;
mod hands;
mod partition;
mod places;
mod term;
mod weigh;
mod work;

pub use builder::{Diagrams, LeafFunction};
pub use dealing::falling;
pub use partition::numbered;
pub use places::{Deck, Place, Places, Renewal};
pub use term::{Holds, LEAF, Level, TABLE, Term};
pub use weigh::Weigher;
pub use work::Work;
