//! The trials of `simulate`. Each has a seed of its own, so it does not matter which thread runs it.

use super::answer::{Failure, Halt};
use super::choices::{CERTAIN, Weight};
use super::context::{Body, ChoiceContext, ChoiceSource};
use super::dice::Random;
use super::plan::Plan;
use super::playtest::TurnCount;
use super::policy::Player;
use super::walk::Runs;
use crate::error::{Error, Result};
use crate::flow::Flow;
use crate::limits::Budget;
use crate::value::Value;
use crate::wording::grouped;

pub(super) struct Trials {
    context: Box<ChoiceContext>,
    seed: u64,
    total: u64,
    /// The trial that runs next, from 0. This number is its whole path.
    current: u64,
}

impl Runs for Trials {
    const IS_EXACT: bool = false;

    fn first(Plan { rules, trials, seed, is_playtest, .. }: Plan, player: Player) -> Trials {
        let mut context = ChoiceContext::new(ChoiceSource::Trial, rules);
        context.player = player;
        context.turn_count = is_playtest.then(TurnCount::default);
        Trials { context, seed, total: trials, current: 0 }
    }

    fn run(&mut self, body: &mut dyn Body, deck: &Value) -> Flow<Value> {
        self.context.dice = Random::new(self.seed.wrapping_add(self.current));
        if let Some(count) = &mut self.context.turn_count {
            *count = TurnCount::default();
        }
        self.context.run_case(body, deck)
    }

    fn weight(&self) -> &Weight {
        &CERTAIN
    }

    fn turn_count(&mut self) -> Option<TurnCount> {
        self.context.turn_count.as_mut().map(std::mem::take)
    }

    fn failure(&self, error: Error, form: &str) -> Failure {
        error.note(format!("This was in trial {} of `{form}`.", grouped(self.current + 1))).into()
    }

    fn advance(&mut self, _: &Budget) -> Result<bool> {
        self.current += 1;
        Ok(self.current < self.total)
    }

    fn skip_towards(&mut self, path: &[u64], _: &mut dyn Body) -> Result<bool, Halt> {
        self.current = path[0];
        Ok(true)
    }

    fn path(&self) -> impl Iterator<Item = u64> {
        std::iter::once(self.current)
    }

    fn widths(&self) -> Vec<u64> {
        vec![self.total]
    }
}
