//! One performance of a form's body, with its choices made by the dice, for someone to watch.

use super::context::{Body, ChoiceContext, ChoiceSource, Rules};
use super::dice::Random;
use super::plan::Form;
use crate::error::Result;
use crate::flow::{Exit, Flow, unboxed};
use crate::value::Value;

/// The first seed, from this one on, whose performance no `given` drops. There is none if such cases are very rare.
pub fn find_sample(body: &mut dyn Body, form: Form, first_seed: u64) -> Option<u64> {
    const MOST_TRIES: u64 = 10_000;
    for seed in (0..MOST_TRIES).map(|tries| first_seed.wrapping_add(tries)) {
        match unboxed(perform(body, form, seed, false)) {
            Ok(_) => return Some(seed),
            Err(Exit::Dropped) => {}
            Err(_) => break,
        }
    }
    None
}

/// Traces the performance that [`find_sample`] found.
pub fn trace_sample(body: &mut dyn Body, form: Form, seed: u64) -> Result<()> {
    match unboxed(perform(body, form, seed, true)) {
        Err(Exit::Failed(error)) => Err(error),
        _ => Ok(()),
    }
}

fn perform(body: &mut dyn Body, form: Form, seed: u64, traced: bool) -> Flow<Value> {
    let rules = Rules { repeated_by: Some(form.name()), traced, ..Rules::default() };
    let mut context = ChoiceContext::new(ChoiceSource::Trial, rules);
    context.dice = Random::new(seed);
    context.run_case(body, &Value::None)
}
