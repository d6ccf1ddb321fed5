//! Shows that a search is hopeless without running it, from a few of its cases at random.
//!
//! A random case whose choices had 6, 5 and 2 results is one of 60 like it, and so *stands for* 60 cases. The mean of such
//! products is Knuth's estimate of the size of a search tree ("Estimating the efficiency of backtrack programs", 1975).

use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::dice::{Dice, Random};
use super::performance::{with_call_limit, with_plain_search};
use super::plan::Plan;
use crate::value::Value;

const SAMPLE: u64 = 256;
/// A case that takes more calls is measured by the choices that it has made by then.
const CALLS_IN_A_CASE: usize = 20_000;

pub struct SearchSize {
    /// A lower bound on the number of cases. It comes from a sample, but is very unlikely to be too high.
    pub fewest: u64,
    /// Whether some case comes to a choice that is past the limits, so that the search is sure to be refused there.
    pub has_too_wide_a_choice: bool,
}

pub fn measure(body: &mut dyn Body, plan: Plan) -> SearchSize {
    measure_on_decks(body, plan.rules, 1, |_| Value::None)
}

/// As [`measure`], for a step that is run on each of so many decks. `deck` gives the deck at an index.
///
/// Knuth's mean can be far too high, if the sample happens to hold one very broad case, and a refusal must not rest on luck.
/// So this uses a lower bound: if half of the sample stands for 1,000 cases or more, there are at least about 500.
pub(super) fn measure_on_decks(
    step: &mut dyn Body,
    rules: Rules,
    decks: usize,
    deck: impl Fn(usize) -> Value,
) -> SearchSize {
    let mut dice = Random::new(0);
    let (mut sample, are_too_wide): (Vec<u64>, Vec<bool>) =
        (0..SAMPLE).map(|seed| stands_for(step, rules, &deck(dice.index(decks)), seed)).unzip();
    sample.sort_unstable_by(|a, b| b.cmp(a));
    let bound = |(this_broad, cases): (u64, u64)| {
        // `this_broad` cases of the sample stand for `cases` or more each. That share may be high by luck, so five
        // standard errors and a little more are taken off it.
        let standard_error = (this_broad * (SAMPLE - this_broad) / SAMPLE).isqrt();
        let surely_this_broad = this_broad.saturating_sub(5 * standard_error + 16);
        u128::from(cases) * u128::from(surely_this_broad) / u128::from(SAMPLE)
    };
    let each = (1..).zip(sample).map(bound).max().unwrap_or(0);
    let fewest = each.saturating_mul(decks as u128).try_into().unwrap_or(u64::MAX);
    SearchSize { fewest, has_too_wide_a_choice: are_too_wide.contains(&true) }
}

/// Runs one random case, and gives how many cases it stands for, and whether it came to a choice that is too wide. Any other
/// error in it is ignored, since the search itself will report that.
fn stands_for(body: &mut dyn Body, rules: Rules, deck: &Value, seed: u64) -> (u64, bool) {
    let mut context = ChoiceContext::new(ChoiceSource::Measuring(1), rules);
    context.dice = Random::new(seed);
    with_plain_search(body, |body| drop(with_call_limit(body, CALLS_IN_A_CASE, |body| context.run_case(body, deck))));
    (if let ChoiceSource::Measuring(cases) = context.source { cases } else { 0 }, context.has_too_wide_a_choice)
}
