//! The control flow of symbolic execution: running code once for each of its cases, merging cases, and running code
//! under a guard.
//!
//! Rust cannot copy a running function, so a fork does not really fork. It goes on with its first branch, and logs the
//! others. When the case ends, the code is run again from its start, and `replay.rs` steers it to the next branch.

use super::case::{Branch, MergeKey, SymbolicCase};
use super::replay::{Answer, LogEntry, LogKey};
use super::sym::{FALSE, LazyList, Sym, TRUE};
use super::{ChoiceMode, SymbolicState};
use crate::chance::Tally;
use crate::chance::choices::{CERTAIN, Weight};
use crate::solve::effort::{Result, SolverStop};
use crate::source::Span;

/// These methods take closures that need the whole `Solver`, which this layer cannot name. So they belong to a trait,
/// for anything that owns the state.
pub trait Control: Sized {
    fn state(&mut self) -> &mut SymbolicState;

    /// Runs some code once for each case that it splits the running case into, and gives `visit` each result. There
    /// must be no guards.
    fn each_case(
        &mut self,
        mut run: impl FnMut(&mut Self) -> Result<Sym>,
        mut visit: impl FnMut(&mut Self, Sym) -> Result<()>,
    ) -> Result<()> {
        let start = self.state().case.clone();
        let effort = self.state().effort.clone();
        apart(self, |owner| {
            loop {
                effort.spend(8)?;
                owner.state().case = start.clone();
                match run(owner) {
                    Ok(value) => visit(owner, value)?,
                    Err(SolverStop::Dropped | SolverStop::Impossible) => {}
                    Err(stop) => return Err(stop),
                }
                if !owner.state().log.advance(&effort)? {
                    return Ok(());
                }
            }
        })
    }

    /// Goes on with the first of some branches, and leaves the others for later cases. If there are none, the case is
    /// dropped. `branches` is called only by the first case that comes here.
    fn fork(&mut self, key: LogKey, branches: impl FnOnce(&mut Self) -> Result<Vec<Branch>>) -> Result<Sym> {
        self.state().refuse_if_probing()?;
        if let Some(LogEntry::Choice(branches)) = self.state().log.recall(&key)? {
            let branch = branches[branches.len() - 1].clone();
            return Ok(self.state().enter(branch));
        }
        let guards = std::mem::take(&mut self.state().guards);
        let branches = apart(self, branches);
        let state = self.state();
        state.guards = guards;
        let mut branches = branches?;
        let first = branches.first().ok_or(SolverStop::Dropped)?.clone();
        branches.reverse();
        state.log.add(key, LogEntry::Choice(branches), &state.effort)?;
        Ok(state.enter(first))
    }

    /// A fork for a random choice, which is made only in the deals that reach it.
    fn choose(&mut self, at: Span, branches: impl FnOnce(&mut Self) -> Result<Vec<Branch>>) -> Result<Sym> {
        if self.state().choice_mode.only_compares() {
            // This choice is not left unknown, so its cases would only repeat the work of the later modes.
            return Err(SolverStop::TooLarge);
        }
        self.state().split_on_guards()?;
        self.fork(LogKey::Choice(at), branches)
    }

    /// Computes an answer in the first case that comes here. Later cases read it from the log.
    fn once(&mut self, key: LogKey, compute: impl FnOnce(&mut Self) -> Result<Answer>) -> Result<Answer> {
        if let Some(LogEntry::Answer(answer)) = self.state().log.recall(&key)? {
            return Ok(answer.clone());
        }
        let answer = compute(self)?;
        let state = self.state();
        state.log.add(key, LogEntry::Answer(answer.clone()), &state.effort).map(|()| answer)
    }

    /// Runs a loop breadth first: every case goes through one round, and equal cases merge before the next. So ten free
    /// cuts of a pack make 52 cases and not 52¹⁰. To the code around it, the whole loop is one fork, with a branch for
    /// each case that is left. A case leaves the loop early if its value `is_over`.
    fn merge_rounds(
        &mut self,
        at: Span,
        rounds: usize,
        start: Sym,
        is_over: fn(&Sym) -> bool,
        mut step: impl FnMut(&mut Self, usize, Sym) -> Result<Sym>,
    ) -> Result<Sym> {
        self.state().split_on_guards()?;
        let (choice_mode, fixed_names) = (self.state().choice_mode, self.state().names_in_use());
        if !choice_mode.only_compares() {
            // A choice that is left unknown makes a new shuffle each round, so no two cases would be equal.
            self.state().choice_mode = ChoiceMode::ByCases;
        }
        let merged = self.fork(LogKey::Choice(at), |owner| {
            let (mut going, mut over) = (vec![owner.state().branch(start, &CERTAIN, Vec::new())], Vec::new());
            let lazy_before = owner.state().case.forced.len();
            for round in 0..rounds {
                going = next_round(owner, going, lazy_before, |owner, value| match step(owner, round, value)? {
                    value if choice_mode.has_names() => owner.state().rename(&value, fixed_names),
                    value => Ok(value),
                })?;
                over.extend(going.extract_if(.., |branch| is_over(&branch.value)));
                if going.is_empty() {
                    break;
                }
            }
            Ok([over, going].concat())
        });
        self.state().choice_mode = choice_mode;
        merged
    }

    /// Runs the first stages of a pipeline as one round, and merges the equal cases. If the stages read new places,
    /// their cases seldom merge and each holds a large diagram, so then the attempt is abandoned and they are run in
    /// the ordinary way.
    fn merge_stages(&mut self, at: Span, mut run: impl FnMut(&mut Self) -> Result<Sym>) -> Result<Sym> {
        if self.state().choice_mode.only_compares() {
            return run(self);
        }
        // A merged value comes out of the fork in a list of one item, and `false` comes out if the attempt was
        // abandoned.
        let merged = self.choose(at, |owner| {
            let unmerged = vec![owner.state().branch(FALSE, &CERTAIN, Vec::new())];
            let levels = owner.state().places().levels.len();
            let dropped = owner.state().dropped.clone();
            let lazy_before = owner.state().case.forced.len();
            let merged = next_round(owner, unmerged.clone(), lazy_before, |owner, _| match run(owner)? {
                _ if owner.state().places().levels.len() > levels => Err(SolverStop::Unmerged),
                value => Ok(Sym::List(vec![value].into())),
            });
            if let Err(SolverStop::Unmerged) = merged {
                owner.state().dropped = dropped;
                return Ok(unmerged);
            }
            merged
        })?;
        if let Sym::List(only) = merged { Ok(only[0].clone()) } else { run(self) }
    }

    /// Runs code with a truth as a guard. Gives `None` if it turns out that no deal reaches it.
    fn under(&mut self, truth: &Sym, run: impl FnOnce(&mut Self) -> Result<Sym>) -> Result<Option<Sym>> {
        if *truth == FALSE {
            return Ok(None);
        }
        self.assuming(|owner| {
            owner.state().assume(truth);
            match run(owner) {
                Err(SolverStop::Impossible) => Ok(None),
                result => result.map(Some),
            }
        })
    }

    /// As [`Control::under`], with the guards that a lazy list was made under.
    fn where_made(&mut self, list: &LazyList, run: impl FnOnce(&mut Self) -> Result<Sym>) -> Result<Option<Sym>> {
        self.assuming(|owner| {
            owner.state().guards.extend(list.guards.iter().cloned());
            owner.under(&TRUE, run)
        })
    }

    /// Runs code that may [add guards](SymbolicState::assume), and removes them afterwards.
    fn assuming<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let guards = self.state().guards.len();
        let result = run(self);
        self.state().guards.truncate(guards);
        result
    }

    /// Tries code on the items of a list in the wrong order, which saves forcing a lazy list. That is sound if the code
    /// only computes values. If it would fail, choose, split or drop deals, then which item comes first could matter,
    /// so the probe is called off and gives `None`.
    fn probe<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let was_probing = std::mem::replace(&mut self.state().is_probing, true);
        let result = run(self);
        self.state().is_probing = was_probing;
        if let Err(SolverStop::OrderMatters) = result { Ok(None) } else { result }
    }
}

impl Control for SymbolicState {
    fn state(&mut self) -> &mut SymbolicState {
        self
    }
}

/// Does work with a log of its own. Later cases will skip this work, so it must leave no entries in theirs.
fn apart<C: Control, T>(owner: &mut C, compute: impl FnOnce(&mut C) -> Result<T>) -> Result<T> {
    let outer = std::mem::take(&mut owner.state().log);
    let result = compute(owner);
    let state = owner.state();
    std::mem::replace(&mut state.log, outer).release(&state.effort);
    result
}

/// Takes each branch through one step, and merges the equal cases among the results.
fn next_round<C: Control>(
    owner: &mut C,
    before: Vec<Branch>,
    lazy_before: usize,
    mut step: impl FnMut(&mut C, Sym) -> Result<Sym>,
) -> Result<Vec<Branch>> {
    let mut merged = Tally::default();
    for branch in before {
        let value = owner.state().enter(branch);
        let visit = |owner: &mut C, value: Sym| {
            let SymbolicState { case, effort, .. } = owner.state();
            effort.spend(4 + value.facts().size / 4)?;
            let merging = MergeKey { branch: Branch { value, case: case.clone() }, lazy_before };
            merged.add(merging, &case.chance, || (), &effort.budget)?;
            effort.has_room_for(merged.bytes())
        };
        owner.each_case(|owner| step(owner, value.clone()), visit)?;
    }
    let with_chance = |(MergeKey { branch: Branch { value, case }, .. }, chance, _): (&MergeKey, Weight, _)| Branch {
        value: value.clone(),
        case: SymbolicCase { chance, breadth: 1, ..case.clone() },
    };
    Ok(merged.rows().map(with_chance).collect())
}
