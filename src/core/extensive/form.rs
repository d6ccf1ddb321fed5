//! A game in sequence form (von Stengel, 1996), and the best response to a strategy.

use std::ops::{AddAssign, Index, IndexMut, MulAssign, Range};

use dashu_base::{Abs, BitTest};
use dashu_ratio::RBig;

use crate::core::ids::index_type;
use crate::core::markov::{OutOfSteps, Spend};

index_type! {
    /// One of a player's information sets. They are numbered from 0, each after any that leads to it.
    InformationSetId
}
index_type! {
    /// One of a player's sequences. Those that end at one information set are numbered in the order of its options.
    SequenceId
}
index_type! {
    /// A fraction in [`SequenceForm::amounts`].
    AmountId
}

/// One player's information sets, and the sequences that lead to them and from them.
#[derive(Clone, Default)]
pub struct Sequences {
    /// For each information set, the sequence that leads to it.
    parents: Vec<SequenceId>,
    /// For each information set, the sequences that its options make.
    options: Vec<Range<u32>>,
}

impl Sequences {
    /// The sequence of a player who has not picked anything yet.
    pub const EMPTY: SequenceId = SequenceId::new(0);

    /// There must be at least one option.
    pub fn add_information_set(&mut self, parent: SequenceId, options: usize) -> InformationSetId {
        let first = self.sequence_count() as u32;
        self.parents.push(parent);
        self.options.push(first..first + options as u32);
        InformationSetId::new(self.parents.len() - 1)
    }

    pub fn sequence_count(&self) -> usize {
        self.options.last().map_or(1, |options| options.end as usize)
    }

    pub fn information_sets(&self) -> impl ExactSizeIterator<Item = InformationSetId> + DoubleEndedIterator + use<> {
        (0..self.parents.len()).map(InformationSetId::new)
    }

    pub fn parent(&self, set: InformationSetId) -> SequenceId {
        self.parents[set]
    }

    /// The sequence that ends with an option, which is given by its position.
    pub fn sequence(&self, set: InformationSetId, option: usize) -> SequenceId {
        SequenceId::new(self.range(set).start + option)
    }

    pub fn options(&self, set: InformationSetId) -> impl ExactSizeIterator<Item = SequenceId> + Clone + use<> {
        self.range(set).map(SequenceId::new)
    }

    /// Where a set's options lie in a table that has an item for each sequence.
    pub(super) fn range(&self, set: InformationSetId) -> Range<usize> {
        self.options[set].start as usize..self.options[set].end as usize
    }

    /// The chance of each whole sequence under a strategy.
    pub fn plan<T: Clone + for<'a> MulAssign<&'a T>>(&self, strategy: &[T]) -> Vec<T> {
        let mut plan = strategy.to_vec();
        for set in self.information_sets() {
            let reach = plan[self.parent(set)].clone();
            plan[self.range(set)].iter_mut().for_each(|chance| *chance *= &reach);
        }
        plan
    }

    /// The earliest of the options that gain most.
    pub(super) fn best_option<T: PartialOrd>(&self, set: InformationSetId, gains: &[T]) -> SequenceId {
        self.options(set).fold(self.sequence(set, 0), |best, next| if gains[next] > gains[best] { next } else { best })
    }

    /// Backward induction. It takes what each sequence gains in the games where it is the player's last, and adds what
    /// the best options gain after it. The empty sequence then has the total of a best response.
    pub(super) fn with_best_options<T>(&self, mut gains: Vec<T>) -> Vec<T>
    where
        T: Clone + PartialOrd + for<'a> AddAssign<&'a T>,
    {
        for set in self.information_sets().rev() {
            let best = gains[self.best_option(set, &gains)].clone();
            gains[self.parent(set)] += &best;
        }
        gains
    }
}

/// One of two opponents. It can index any pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    First,
    Second,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    pub fn other(self) -> Side {
        [Side::Second, Side::First][self]
    }

    /// Turns the first player's score into this one's, or back.
    pub(super) fn own<T: std::ops::Neg<Output = T>>(self, score: T) -> T {
        if self == Side::First { score } else { -score }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// A way for the game to end: after these sequences, the first player's score times the chance of the deal is this
/// amount.
#[derive(Clone, Copy)]
pub struct Payoff {
    pub sequences: [SequenceId; 2],
    pub amount: AmountId,
}

/// A game for two, in which the second player loses what the first wins.
#[derive(Default)]
pub struct SequenceForm {
    pub players: [Sequences; 2],
    /// A pair of sequences may come several times.
    pub payoffs: Vec<Payoff>,
    /// A game has many payoffs but few different amounts, so each is stored once.
    pub amounts: Vec<RBig>,
}

impl SequenceForm {
    /// The size of the largest amount. In this unit, any game's amounts suit floating point.
    pub(super) fn unit(&self) -> RBig {
        self.amounts.iter().cloned().map(Abs::abs).max().filter(|largest| !largest.is_zero()).unwrap_or(RBig::ONE)
    }

    /// What a player gains in the games that each of their sequences ends, against a plan of the other's.
    pub(super) fn gains(&self, side: Side, against: &[RBig], spend: Spend<'_>) -> Result<Vec<RBig>, OutOfSteps> {
        let mut gains = vec![RBig::ZERO; self.players[side].sequence_count()];
        spend(gains.len() + self.payoffs.len() / 8)?;
        for Payoff { sequences, amount } in &self.payoffs {
            let chance = &against[sequences[side.other()]];
            if !chance.is_zero() {
                gains[sequences[side]] += side.own(chance * &self.amounts[*amount]);
                spend(steps_to_work_on(&gains[sequences[side]]))?;
            }
        }
        Ok(gains)
    }

    /// The same, with what the best options gain after each sequence.
    pub(super) fn best_gains(&self, side: Side, against: &[RBig], spend: Spend<'_>) -> Result<Vec<RBig>, OutOfSteps> {
        Ok(self.players[side].with_best_options(self.gains(side, against, spend)?))
    }
}

/// For each of a player's sequences, the *first* player's total over all the games that go through it, if that player
/// goes on with the best response to the other's strategy. Each game is weighed by its chance and by the other's play,
/// so the empty sequence has the mean of the whole game.
pub fn best_response(
    form: &SequenceForm,
    side: Side,
    others_strategy: &[RBig],
    spend: Spend<'_>,
) -> Result<Vec<RBig>, OutOfSteps> {
    let gains = form.best_gains(side, &form.players[side.other()].plan(others_strategy), spend)?;
    Ok(gains.into_iter().map(|gain| side.own(gain)).collect())
}

/// About what it costs to make a fraction of this length by a multiplication and an addition.
pub(super) fn steps_to_work_on(fraction: &RBig) -> usize {
    let words = (fraction.numerator().bit_len() + fraction.denominator().bit_len()) / 64;
    3 + words * (8 + words / 8)
}
