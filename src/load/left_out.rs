//! Counts the cards that are listed but are not in the deck.

use super::input::Input;
use super::sections::Aside;
use crate::wording::counted;

#[derive(Default)]
pub struct LeftOut(Vec<(Aside, usize)>);

impl LeftOut {
    pub fn add(&mut self, aside: Aside, copies: usize) {
        match self.0.iter_mut().find(|(known, _)| *known == aside) {
            Some((_, earlier)) => *earlier = earlier.saturating_add(copies),
            None => self.0.push((aside, copies)),
        }
    }

    pub fn total(&self) -> usize {
        self.0.iter().fold(0, |sum, (_, copies)| sum.saturating_add(*copies))
    }

    pub fn note(&self, input: Input<'_>, kept: usize) -> Option<String> {
        let describe = |&(aside, count): &(Aside, usize)| {
            format!("{} ({})", aside.name(), counted(count, if aside == Aside::About { "line" } else { "card" }))
        };
        let parts: Vec<String> = self.0.iter().map(describe).collect();
        (!parts.is_empty())
            .then(|| format!("{}: kept {} and left out {}", input.name, counted(kept, "card"), parts.join(", ")))
    }
}
