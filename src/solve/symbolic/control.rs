//! Running code once for each of its cases, or under a condition.

use super::case::{Branch, Case};
use super::cases::{Cases, Choosing};
use super::history::{Answer, Event, Question};
use super::sym::{FALSE, Pending, Sym, TRUE};
use crate::chance::Tally;
use crate::chance::choices::{CERTAIN, Weight};
use crate::solve::effort::{Result, Stop};
use crate::source::Span;

/// For whatever owns the cases, so that the code which these methods run can use all the rest of it.
pub trait Control: Sized {
    fn cases(&mut self) -> &mut Cases;

    /// Runs some code once for each of its cases, starting from the current one, which is under no condition.
    fn each_case(
        &mut self,
        mut run: impl FnMut(&mut Self) -> Result<Sym>,
        mut visit: impl FnMut(&mut Self, Sym) -> Result<()>,
    ) -> Result<()> {
        let start = self.cases().case.clone();
        let effort = self.cases().effort.clone();
        apart(self, |owner| {
            loop {
                effort.spend(8)?;
                owner.cases().case = start.clone();
                match run(owner) {
                    Ok(value) => visit(owner, value)?,
                    Err(Stop::Dropped | Stop::Impossible) => {}
                    Err(stop) => return Err(stop),
                }
                if !owner.cases().history.advance(&effort)? {
                    return Ok(());
                }
            }
        })
    }

    /// Goes on with one branch in this case, and with the others in later ones. With none, the case is dropped.
    fn fork(&mut self, question: Question, branches: impl FnOnce(&mut Self) -> Result<Vec<Branch>>) -> Result<Sym> {
        self.cases().refuse_if_probing()?;
        if let Some(Event::Choice(branches)) = self.cases().history.recall(&question)? {
            let branch = branches[branches.len() - 1].clone();
            return Ok(self.cases().enter(branch));
        }
        let guards = std::mem::take(&mut self.cases().guards);
        let branches = apart(self, branches);
        let cases = self.cases();
        cases.guards = guards;
        let mut branches = branches?;
        let first = branches.first().ok_or(Stop::Dropped)?.clone();
        branches.reverse();
        cases.history.add(question, Event::Choice(branches), &cases.effort)?;
        Ok(cases.enter(first))
    }

    /// A choice, which is made only where the conditions around it hold.
    fn choose(&mut self, at: Span, branches: impl FnOnce(&mut Self) -> Result<Vec<Branch>>) -> Result<Sym> {
        self.cases().settle_guards()?;
        self.fork(Question::Choice(at), branches)
    }

    /// Does some work in the first case that comes to it.
    fn once(&mut self, question: Question, work: impl FnOnce(&mut Self) -> Result<Answer>) -> Result<Answer> {
        if let Some(Event::Answer(answer)) = self.cases().history.recall(&question)? {
            return Ok(answer.clone());
        }
        let answer = work(self)?;
        let cases = self.cases();
        cases.history.add(question, Event::Answer(answer.clone()), &cases.effort).map(|()| answer)
    }

    /// Follows every case through each round, and offers the last round's as one choice.
    fn merge_rounds(
        &mut self,
        at: Span,
        rounds: usize,
        start: Sym,
        mut step: impl FnMut(&mut Self, usize, Sym) -> Result<Sym>,
    ) -> Result<Sym> {
        self.choose(at, |owner| {
            let first = vec![owner.cases().branch(start, &CERTAIN, Vec::new())];
            // Cases that hold unknown choices would never be the same.
            let choosing = std::mem::replace(&mut owner.cases().choosing, Choosing::ByCases);
            let last = (0..rounds).try_fold(first, |branches, round| {
                next_round(owner, branches, |owner, value| step(owner, round, value))
            });
            owner.cases().choosing = choosing;
            last
        })
    }

    /// The cases of the first stages of a pipeline as one choice. Cases that read new places seldom merge, and hold
    /// large diagrams, so then they are run one at a time after all.
    fn merge_stages(&mut self, at: Span, mut run: impl FnMut(&mut Self) -> Result<Sym>) -> Result<Sym> {
        let merged = self.choose(at, |owner| {
            let unmerged = vec![owner.cases().branch(FALSE, &CERTAIN, Vec::new())];
            let levels = owner.cases().places().levels.len();
            let dropped = owner.cases().dropped.clone();
            let merged = next_round(owner, unmerged.clone(), |owner, _| match run(owner)? {
                _ if owner.cases().places().levels.len() > levels => Err(Stop::Unmerged),
                value => Ok(Sym::List(vec![value].into())),
            });
            if let Err(Stop::Unmerged) = merged {
                owner.cases().dropped = dropped;
                return Ok(unmerged);
            }
            merged
        })?;
        if let Sym::List(only) = merged { Ok(only[0].clone()) } else { run(self) }
    }

    /// Runs code that counts only where a truth holds. Gives `None` if it turns out that it never does.
    fn under(&mut self, truth: &Sym, run: impl FnOnce(&mut Self) -> Result<Sym>) -> Result<Option<Sym>> {
        if *truth == FALSE {
            return Ok(None);
        }
        self.assuming(|owner| {
            owner.cases().assume(truth);
            match run(owner) {
                Err(Stop::Impossible) => Ok(None),
                result => result.map(Some),
            }
        })
    }

    /// As [`Control::under`], for the conditions that a pending list was made under.
    fn where_made(&mut self, list: &Pending, run: impl FnOnce(&mut Self) -> Result<Sym>) -> Result<Option<Sym>> {
        self.assuming(|owner| {
            owner.cases().guards.extend(list.guards.iter().cloned());
            owner.under(&TRUE, run)
        })
    }

    /// Runs code that may [assume](Cases::assume) things, which hold until it ends.
    fn assuming<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let guards = self.cases().guards.len();
        let result = run(self);
        self.cases().guards.truncate(guards);
        result
    }

    /// Runs code on cards in no particular order. Gives `None` if the order could make a difference.
    fn probe<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let was_probing = std::mem::replace(&mut self.cases().is_probing, true);
        let result = run(self);
        self.cases().is_probing = was_probing;
        if let Err(Stop::OrderMatters) = result { Ok(None) } else { result }
    }
}

impl Control for Cases {
    fn cases(&mut self) -> &mut Cases {
        self
    }
}

/// Does work that later cases will not repeat, and so keeps it out of the history.
fn apart<C: Control, T>(owner: &mut C, work: impl FnOnce(&mut C) -> Result<T>) -> Result<T> {
    let outer = std::mem::take(&mut owner.cases().history);
    let result = work(owner);
    let cases = owner.cases();
    std::mem::replace(&mut cases.history, outer).release(&cases.effort);
    result
}

/// Merges the cases that hold the same and have learnt the same.
fn next_round<C: Control>(
    owner: &mut C,
    before: Vec<Branch>,
    mut step: impl FnMut(&mut C, Sym) -> Result<Sym>,
) -> Result<Vec<Branch>> {
    let mut merged = Tally::default();
    for branch in before {
        let value = owner.cases().enter(branch);
        let visit = |owner: &mut C, value: Sym| {
            let Cases { case, effort, .. } = owner.cases();
            effort.spend(4 + value.facts().size / 4)?;
            merged.add(Branch { value, case: case.clone() }, &case.chance, || (), &effort.budget)?;
            effort.has_room_for(merged.bytes())
        };
        owner.each_case(|owner| step(owner, value.clone()), visit)?;
    }
    let with_chance = |(Branch { value, case }, chance, _): (&Branch, Weight, _)| Branch {
        value: value.clone(),
        case: Case { chance, breadth: 1, ..case.clone() },
    };
    Ok(merged.rows().map(with_chance).collect())
}
