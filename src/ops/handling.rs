//! What an operation does with the cards that it gets, as a trace needs to know.

use super::Operation;
use super::facts::Content;
use super::rule::{Drawing, Part, Rule, Search};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handling {
    /// It gives its own cards, or some of them, without looking at them.
    Moves,
    /// It gives one of its items, as `choose` and `first` do.
    Picks,
    /// It leaves the cards to its function, as `repeat` and `map` do.
    Delegates,
    /// It gives numbers that are no cards, even if its cards are numbers.
    Counts,
    /// It passes on what it gets.
    Nothing,
    /// Only its result can tell.
    Other,
}

impl Operation {
    pub fn handling(&self) -> Handling {
        match self.rule {
            // Which name a pile goes by is nothing that an onlooker sees.
            Rule::Moves([.., Part::Whole]) => Handling::Nothing,
            Rule::DrawOut => Handling::Moves,
            Rule::Moves(_) | Rule::FreeCut | Rule::Mixes(..) | Rule::Draws(_) | Rule::DrawUntil => Handling::Moves,
            Rule::Choose | Rule::Search(Search::First) | Rule::Best(_) => Handling::Picks,
            Rule::Map | Rule::FlatMap | Rule::Each | Rule::Fold => Handling::Delegates,
            Rule::Repeat | Rule::Until | Rule::OnTop | Rule::OnBottom | Rule::Seat => Handling::Delegates,
            Rule::Counts | Rule::Shape | Rule::Roll => Handling::Counts,
            Rule::Unchanged | Rule::Show => Handling::Nothing,
            _ if self.quiet => Handling::Nothing,
            _ => Handling::Other,
        }
    }

    /// Whether the argument at this index may be cards that it handles, not a setting, a match or what a player sees.
    pub fn handles(&self, index: usize) -> bool {
        (index + 1 == self.parameters.len() && !matches!(self.rule, Rule::Decide(_)))
            || self.handling() == Handling::Delegates
            || matches!(self.rule, Rule::Moves(parts) if parts.get(index) == Some(&Part::Item))
    }

    /// Whether it sends each card of its one deck to a place that depends only on where the card was.
    pub fn moves_by_position(&self) -> bool {
        let is_one_deck = |parts: &[Part]| {
            parts
                .split_last()
                .is_some_and(|(last, rest)| *last == Part::List && rest.iter().all(|&it| it == Part::Read))
        };
        !self.chooses && matches!(self.rule, Rule::Moves(parts) if is_one_deck(parts))
    }

    /// Whether it gives its one deck in an order that is left to chance.
    pub fn mixes(&self) -> bool {
        matches!(self.rule, Rule::Draws(Drawing::Shuffle) | Rule::Mixes(..) | Rule::FreeCut)
    }

    /// Whether it lists all that some uses of its first argument can make of its second.
    pub fn explores(&self) -> bool {
        self.facts.gives == Some(Content::Outcomes) && self.parameters.len() == 2
    }
}
