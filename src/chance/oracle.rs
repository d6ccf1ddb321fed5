//! The tests' oracle: a search too plain to be wrong.
//!
//! It runs each choice's *sampler* and tries every roll of its dice in turn. So it shares no cursor, tape, journal,
//! merging or thread with the real search, and where the two agree the samplers are exactly right as well.

use super::choices::Weight;
use super::dice::Dice;
use super::forms::{Findings, check_outcome, conclude};
use super::tally::Tally;
use super::{Form, Player, Rules, Scene, Source};
use crate::error::Result;
use crate::value::Value;

#[derive(Default)]
pub struct Oracle {
    /// Each roll of this case, and its bound.
    rolls: Vec<(u64, u64)>,
    next: usize,
}

impl Dice for Oracle {
    fn below(&mut self, bound: u64) -> u64 {
        if self.next == self.rolls.len() {
            self.rolls.push((0, bound));
        }
        self.next += 1;
        self.rolls[self.next - 1].0
    }
}

pub(super) fn survey(player: &mut dyn Player, form: Form, rules: Rules) -> Result<Findings> {
    let (mut rolls, mut tally, mut covered) = (Vec::new(), Tally::default(), 0);
    loop {
        let mut scene = Scene::new(Source::Oracle(Oracle { rolls, next: 0 }), rules);
        let outcome = scene.play(player, &Value::None)?;
        let Source::Oracle(oracle) = scene.source else { unreachable!("a scene keeps its source") };
        rolls = oracle.rolls;
        if let Some(outcome) = outcome {
            check_outcome(&outcome)?;
            let out_of = rolls.iter().map(|&(_, bound)| dashu_int::UBig::from(bound)).product();
            tally.add(outcome, &Weight { out_of, ..Weight::CERTAIN }, || (), player.budget())?;
            covered += 1;
        }
        let most = player.budget().limits.max_cases;
        player.chance().count_case(most)?;
        while rolls.pop_if(|(roll, bound)| *roll + 1 == *bound).is_some() {}
        match rolls.last_mut() {
            Some((roll, _)) => *roll += 1,
            None => return Ok(Findings { value: conclude(form, covered, tally)?, covered, dropped: 0 }),
        }
    }
}
