//! Runs a form's body for every case or trial, and gathers what it gives.

use super::choices::Weight;
use super::forms::{Failure, Form, Plan, check_outcome, tell_case};
use super::parallel::Handover;
use super::tally::Tally;
use super::tape::{Path, Tape};
use super::trials::Trials;
use super::{Pick, Player, Scene, Source};
use crate::error::{Code, Error, Result, grouped};
use crate::limits::Budget;
use crate::value::{Portable, Value};

/// A walk through the cases of one form. One thread may do it all, or several may each do stretches of their own.
pub(super) struct Survey {
    pub plan: Plan,
    scene: Box<Scene>,
    budget: Budget,
    pub tally: Tally<()>,
    pub covered: u64,
    pub finished: bool,
}

impl Survey {
    pub fn new(plan: Plan, budget: Budget) -> Survey {
        let source = match plan.form {
            Form::Simulate { trials } => Source::Trials(Trials::new(plan.seed, trials)),
            Form::Prove | Form::Odds => Source::Search(Tape::default()),
        };
        Survey {
            plan,
            scene: Scene::new(source, plan.rules),
            budget,
            tally: Tally::default(),
            covered: 0,
            finished: false,
        }
    }

    /// Walks every case, and from time to time shows progress and considers calling on other threads.
    pub fn walk_with_help(mut self, player: &mut dyn Player) -> Result<Survey, Failure> {
        let mut handover = Handover::new(player);
        let (mut walked, mut next_look) = (0, 1);
        while !self.finished {
            self.run_case(player)?;
            walked += 1;
            let widths = (walked == next_look).then(|| self.widths());
            self.advance()?;
            if let Some(widths) = widths.filter(|_| !self.finished) {
                next_look += (walked / 8).clamp(1, 4096);
                let total = if let [only] = widths[..] { Some(only) } else { None };
                self.budget.progress.set(walked, total);
                handover.consider(&mut self, player, &widths, total)?;
            }
        }
        self.budget.progress.set(0, None);
        Ok(self)
    }

    /// Walks the cases from here up to a path, or to the end.
    pub fn walk(&mut self, player: &mut dyn Player, end: Option<&[u64]>) -> Result<(), Failure> {
        while !self.finished && end.is_none_or(|end| self.is_before(end)) {
            self.run_case(player)?;
            self.advance()?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn run_case(&mut self, player: &mut dyn Player) -> Result<(), Failure> {
        match self.scene.play(player, &Value::None).map_err(|error| self.failure(error))? {
            None => player.chance().counts.dropped += 1,
            Some(outcome) => {
                self.covered += 1;
                if self.plan.form != Form::Prove {
                    check_outcome(&outcome)?;
                    let weight =
                        if let Source::Search(tape) = &self.scene.source { tape.weight() } else { &Weight::CERTAIN };
                    self.tally.add(outcome, weight, || (), &self.budget)?;
                }
            }
        }
        if let Source::Search(_) = self.scene.source {
            player.chance().count_case(self.budget.limits.max_cases)?;
        }
        Ok(())
    }

    #[cold]
    fn failure(&self, error: Error) -> Failure {
        match &self.scene.source {
            _ if matches!(error.code, Code::Limit | Code::Interrupted | Code::Postponed) => error.into(),
            Source::Search(tape) => {
                let picks = tape.picks();
                let case = picks.iter().map(|pick| Pick { site: pick.site, value: Portable::from(&pick.value) });
                Failure { case: Some(case.collect()), error: tell_case(error, self.plan.form, &picks) }
            }
            _ => error.note(format!("This was in trial {} of `simulate`.", grouped(self.path()[0] + 1))).into(),
        }
    }

    #[inline]
    pub fn advance(&mut self) -> Result<()> {
        let Scene { source, journal, .. } = &mut *self.scene;
        self.finished = !match source {
            Source::Search(tape) => tape.advance(journal, &self.budget)?,
            Source::Trials(trials) => trials.advance(),
            _ => false,
        };
        Ok(())
    }

    /// The path of the next case. A trial's path is its number.
    pub fn path(&self) -> Path {
        match &self.scene.source {
            Source::Search(tape) => tape.path().collect(),
            Source::Trials(trials) => vec![trials.current],
            _ => Path::new(),
        }
    }

    #[inline]
    fn is_before(&self, path: &[u64]) -> bool {
        match &self.scene.source {
            Source::Search(tape) => tape.path().lt(path.iter().copied()),
            Source::Trials(trials) => trials.current < path[0],
            _ => false,
        }
    }

    fn widths(&self) -> Vec<u64> {
        match &self.scene.source {
            Source::Search(tape) => tape.widths(),
            Source::Trials(trials) => vec![trials.total],
            _ => Vec::new(),
        }
    }

    /// Skips to the first case at or after a path. The path need not be a real case's.
    pub fn seek(&mut self, player: &mut dyn Player, path: &[u64]) -> Result<()> {
        while !self.finished && self.is_before(path) {
            let Scene { source, journal, .. } = &mut *self.scene;
            match source {
                Source::Search(tape) => match tape.turn_towards(path, journal, &self.budget)? {
                    Some(more) => self.finished = !more,
                    None => self.probe(player)?,
                },
                Source::Trials(trials) => trials.current = path[0],
                _ => self.finished = true,
            }
        }
        Ok(())
    }

    /// Runs the next case just far enough to put its next choice on the tape. If it has no more, it is skipped.
    fn probe(&mut self, player: &mut dyn Player) -> Result<()> {
        let depth = self.path().len();
        let set_probing = |scene: &mut Scene, probing: bool| {
            if let Source::Search(tape) = &mut scene.source {
                tape.set_probing(probing);
            }
        };
        set_probing(&mut self.scene, true);
        let played = self.scene.play(player, &Value::None);
        set_probing(&mut self.scene, false);
        // The case comes before the path, so another thread reports it. If it fails here, it has failed there first.
        played?;
        if self.path().len() == depth { self.advance() } else { Ok(()) }
    }
}
