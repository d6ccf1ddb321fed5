//! Expressions that make several choices, but have few results.
//!
//! `1..3 | map { choose 1..6 } | sort` can go in 216 ways, and has 56 results. To follow it from each state of a game
//! would add hundreds of states to each. But it reads nothing of the state, or only a little, such as the number of dice.
//! So it is followed once for each set of values that it reads, apart from the game, and its results are kept with their
//! chances. That is its *summary*, and from then on it is one choice.
//!
//! Nothing depends on a summary but speed. If one cannot be made, the expression runs as any other code does.

use std::rc::Rc;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::hidden::holds_hidden;
use super::interpreter::{Interpreter, Interruption, Result};
use super::learned::{Summaries, Summary};
use super::run::{OnEnd, Run, RunEnd};
use crate::chance::Trail;
use crate::resolve::tree::Slot;
use crate::value::{Distinct, Same, Value};

/// An expression gets no summary if a way that it can go is less likely than one in this many. Five dice just fit.
const MOST_WAYS: u32 = 10_000;
/// The steps that may be spent on an expression's summaries before any has been of use. In a short turn they are fewer, so that
/// a summary which cannot be made leaves most of the steps for the game.
const FIRST_CREDIT: u64 = 600_000;
/// About the steps that a summary saves for each of its results, whenever it is used again.
const SAVED_BY_A_RESULT: i64 = 20;

impl Interpreter<'_> {
    /// The summary of the expression that a run is about to start, if it has one. See [`super::bytecode::Instruction::Summarise`].
    pub fn summary(&mut self, run: &Run, end: usize, to: Slot) -> Result<Option<Rc<Summary>>> {
        let frame = run.frame();
        let place = (frame.code.function, frame.next);
        let summaries = self.summaries.entry(place).or_insert_with(|| Summaries {
            code: frame.code.part(frame.next + 1..end, to).into(),
            known: HashMap::default(),
            credit: FIRST_CREDIT.min(self.effort.steps_left() / 8) as i64,
        });
        let reads = || summaries.code.live[0].iter().map(|slot| &run.slots[frame.base + slot]);
        if (summaries.credit <= 0 && summaries.known.is_empty()) || reads().any(holds_hidden) {
            return Ok(None);
        }
        let key: Vec<_> = reads().cloned().map(Same).collect();
        if let Some(summary) = summaries.known.get(&key).cloned() {
            let saved = summary.as_ref().map_or(-SAVED_BY_A_RESULT, |it| it.results.len() as i64 * SAVED_BY_A_RESULT);
            summaries.earn(saved);
            return Ok(summary);
        } else if summaries.credit <= 0 {
            return Ok(None);
        }

        // The credit is taken away for now, so a recursion that comes here again runs as ordinary code. It is given back only if
        // this succeeds.
        let credit = std::mem::take(&mut summaries.credit);
        let mut start = Run { picks: Some(Trail::default()), is_for_summary: true, ..run.with_frame_alone() };
        start.frames[0].code = summaries.code.clone();
        start.jump_to(0);
        let steps = self.effort.steps_left();
        let as_kept = |result: Value| frame.code.sorted_if_unordered(end, to, &result).unwrap_or(result);
        let Some((summary, ways)) = self.summarise(start, steps.saturating_sub(credit as u64), &as_kept)? else {
            return Ok(None);
        };
        let summary = (summary.results.len() < ways).then(|| Rc::new(summary));
        self.effort.hold(128 + summary.as_ref().map_or(0, |it| 256 * it.results.len() as u64))?;
        let spent = (steps - self.effort.steps_left()) as i64;
        let summaries = self.summaries.get_mut(&place).expect("it was added above");
        summaries.known.insert(key, summary.clone());
        summaries.credit = credit;
        summaries.earn(-spent);
        Ok(summary)
    }

    /// Follows every way that a run can go, with no states, and also gives how many there were. It gives up when the
    /// steps that are left fall to `least_steps`, and at anything but a known result: a decision, a shuffle, a false `given`
    /// or an error. Ways have the same result if `as_kept` makes them equal.
    fn summarise(
        &mut self,
        start: Run,
        least_steps: u64,
        as_kept: &dyn Fn(Value) -> Value,
    ) -> Result<Option<(Summary, usize)>> {
        let mut results: Distinct<(RBig, Trail)> = Distinct::default();
        let (mut ways, mut gave_up) = (0, false);
        let mut waiting = vec![start];
        while let Some(mut run) = waiting.pop() {
            let followed = self.follow(&mut run, &mut |interpreter, run, end| {
                interpreter.effort.spend(8)?;
                let chance = &interpreter.chances[run.chance];
                let trail = run.picks.clone().unwrap_or_default();
                let may_go_on = run.piles.is_empty()
                    && interpreter.effort.steps_left() > least_steps
                    && chance * RBig::from(MOST_WAYS) >= RBig::ONE;
                match end {
                    RunEnd::Checkpoint | RunEnd::Overdue if may_go_on => {
                        let mut rest = Run::default();
                        rest.copy_from(run);
                        waiting.push(Run { has_forked: false, is_overdue: false, rounds: 0, ..rest });
                    }
                    RunEnd::Gives(result) if may_go_on && !holds_hidden(&result) && !hides_a_pick(&trail) => {
                        ways += 1;
                        results.entry(Same(as_kept(result))).or_insert((RBig::ZERO, trail)).0 += chance;
                    }
                    // An interruption is the way to stop the other runs.
                    _ => {
                        gave_up = true;
                        return Err(Interruption::TooLarge);
                    }
                }
                Ok(())
            });
            if gave_up {
                return Ok(None);
            }
            followed?;
        }
        let result = |(Same(result), (chance, trail))| (result, self.chances.intern(chance), trail);
        Ok(Some((Summary { results: results.into_iter().map(result).collect() }, ways)))
    }

    /// Follows each result of a summary, as it would those of a choice.
    pub fn follow_summary(
        &mut self,
        run: &mut Run,
        summary: &Summary,
        (end, to): (usize, Slot),
        on_end: &mut OnEnd<'_>,
    ) -> Result<()> {
        summary.results.iter().try_for_each(|(result, chance, trail)| {
            self.follow_fork(run, *chance, on_end, |fork| {
                fork.record_picks(|| trail.picks());
                fork.set(to, result.clone());
                fork.jump_to(end);
            })
        })
    }
}

/// A lumped card means nothing once its class has been split, and summaries outlive that.
fn hides_a_pick(trail: &Trail) -> bool {
    trail.picks().iter().any(|pick| holds_hidden(&pick.value))
}
