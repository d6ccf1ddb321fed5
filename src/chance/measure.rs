//! How many cases a search has, from a few of them at random. A case whose choices have 6, 5 and 2 results stands for 60,
//! and the mean of such products is Knuth's estimate. The search's own first cases may be the narrow ones.

use std::ops::ControlFlow;

use super::context::{Body, Breadth, ChoiceContext, ChoiceSource, Rules};
use super::dice::{Dice, Random};
use super::performance::{from_seeds, within_calls};
use crate::flow::Size;
use crate::value::Value;

/// A failure here is the search's to find, in its own order.
fn breadth(body: &mut dyn Body, rules: Rules, deck: &Value, seed: u64) -> Breadth {
    let start = Breadth { size: Size::About(1), stands_for: 1 };
    let mut context = ChoiceContext::new(ChoiceSource::Measuring(start), rules);
    let ended = |_, _, _: &_| ControlFlow::Continue(());
    within_calls(body, 20_000, |body| from_seeds(body, &mut context, deck, seed..seed + 1, ended));
    if let ChoiceSource::Measuring(breadth) = context.source { breadth } else { start }
}

pub(super) fn likely_size(body: &mut dyn Body, rules: Rules) -> Size {
    const CASES: u64 = 8;
    let mut mean = 0u64;
    for seed in 0..CASES {
        let Size::About(cases) = breadth(body, rules, &Value::None, seed).size else { return Size::TooWide };
        mean += cases / CASES;
    }
    Size::About(mean)
}

/// A number of cases that a step all but surely has, on all these decks together. A few broad cases sway a mean, so this
/// takes only what a share of the sample comes up to, less five standard errors of that share.
pub(super) fn fewest_cases(step: &mut dyn Body, rules: Rules, decks: usize, deck: impl Fn(usize) -> Value) -> u64 {
    const CASES: u64 = 256;
    let mut dice = Random::new(0);
    let mut sample: Vec<u64> =
        (0..CASES).map(|seed| breadth(step, rules, &deck(dice.index(decks)), seed).stands_for).collect();
    sample.sort_unstable_by(|a, b| b.cmp(a));
    let bound = |(reaching, cases): (u64, u64)| {
        let sure = reaching.saturating_sub(5 * (reaching * (CASES - reaching) / CASES).isqrt() + 16);
        u128::from(cases) * u128::from(sure) / u128::from(CASES)
    };
    let each = (1..).zip(sample).map(bound).max().unwrap_or(0);
    each.saturating_mul(decks as u128).try_into().unwrap_or(u64::MAX)
}
