//! The conditions that running code is under, and what happens only where they hold: an error, a drop or a split.

use super::case::{Branch, Case};
use super::control::Control;
use super::history::{Answer, Question};
use super::sym::{FALSE, Sym, TRUE};
use crate::solve::diagram::Term;
use crate::solve::effort::{Result, Stop};
use crate::value::Value;

use super::cases::Cases;

impl Cases {
    /// The truth may not be known to be false.
    pub fn assume(&mut self, truth: &Sym) {
        if let Sym::Unknown(unknown) = truth {
            self.guards.push(unknown.clone());
        }
    }

    pub(super) fn refuse_if_probing(&self) -> Result<()> {
        if self.is_probing { Err(Stop::OrderMatters) } else { Ok(()) }
    }

    /// Where the running code counts: what the case has learnt, and all the conditions around it.
    fn here(&mut self) -> Result<Term> {
        self.effort.spend(self.guards.len())?;
        let mut here = self.case.learnt.clone();
        for guard in self.guards.clone() {
            let guard = self.diagram(&Sym::Unknown(guard))?;
            here = self.diagrams.and(&here, &guard)?;
        }
        Ok(here)
    }

    fn is_possible(&mut self, truth: &Term) -> Result<bool> {
        if let Some(value) = truth.value() {
            return Ok(*value == Value::True);
        }
        let answer = self.once(Question::IsPossible(truth.clone()), |cases| {
            Ok(Answer::Gave(cases.weigher.find_path(truth, &cases.case.places)?.is_some().into()))
        })?;
        Ok(matches!(answer, Answer::Gave(Value::True)))
    }

    /// Leaves code that no deal comes to, before it does something that might never end.
    pub fn check_reachable(&mut self) -> Result<()> {
        let here = self.here()?;
        if here == self.case.learnt || self.is_possible(&here)? { Ok(()) } else { Err(Stop::Impossible) }
    }

    /// Where the running code counts and a truth holds, if any deal comes there.
    fn here_with(&mut self, truth: &Sym) -> Result<Option<Term>> {
        if *truth == FALSE {
            return Ok(None);
        }
        let here = self.here()?;
        let truth = self.diagram(truth)?;
        let both = self.diagrams.and(&here, &truth)?;
        Ok(self.is_possible(&both)?.then_some(both))
    }

    /// Whether any deal comes to the running code with a truth holding.
    pub fn can_hold(&mut self, truth: &Sym) -> Result<bool> {
        Ok(self.here_with(truth)?.is_some())
    }

    /// Raises an error where a truth holds. A failure that no deal comes to is no failure.
    pub fn fail_where(&mut self, truth: &Sym) -> Result<()> {
        let Some(failing) = self.here_with(truth)? else { return Ok(()) };
        self.refuse_if_probing()?;
        self.case.learnt = failing;
        Err(Stop::Fails)
    }

    pub fn fail<T>(&mut self) -> Result<T> {
        self.fail_where(&TRUE).and(Err(Stop::Impossible))
    }

    /// Drops the orders in which the running code counts and a truth holds.
    pub fn drop_where(&mut self, truth: &Sym) -> Result<()> {
        let Some(lost) = self.here_with(truth)? else { return Ok(()) };
        self.fork(Question::Drop(lost.clone()), |cases| {
            if cases.is_proof {
                let orders = cases.orders_where(&lost)?;
                cases.dropped += orders;
            }
            let never = cases.diagrams.truth(false);
            let kept = cases.diagrams.select(&lost, &never, &cases.case.learnt)?;
            Ok(cases.branch_where(kept, TRUE)?.into_iter().collect())
        })
        .map(drop)
    }

    /// The branch that has learnt this and no more, if any deal comes to it.
    fn branch_where(&mut self, learnt: Term, value: Sym) -> Result<Option<Branch>> {
        self.effort.spend(8)?;
        Ok(self.is_possible(&learnt)?.then(|| Branch { value, case: Case { learnt, ..self.case.clone() } }))
    }

    /// Splits the case into one where the conditions around the running code hold, and one that leaves that code.
    pub fn settle_guards(&mut self) -> Result<()> {
        self.refuse_if_probing()?;
        let here = self.here()?;
        if here == self.case.learnt || self.split_term(&here)? == TRUE { Ok(()) } else { Err(Stop::Impossible) }
    }

    /// Makes a case for each value that an unknown can have. That is always right, though it may be slow.
    pub fn split(&mut self, unknown: &Sym) -> Result<Value> {
        if let Some(value) = unknown.value() {
            return Ok(value.clone());
        }
        self.settle_guards()?;
        let term = self.diagram(unknown)?;
        Ok(self.split_term(&term)?.value().cloned().unwrap_or_default())
    }

    fn split_term(&mut self, term: &Term) -> Result<Sym> {
        self.fork(Question::Split(term.clone()), |cases| {
            let mut branches = Vec::new();
            for value in term.leaves() {
                let leaf = cases.diagrams.leaf(value.clone())?;
                let is_leaf = cases.diagrams.is(term, &leaf)?;
                let learnt = cases.diagrams.and(&cases.case.learnt, &is_leaf)?;
                branches.extend(cases.branch_where(learnt, Sym::known(value.clone()))?);
            }
            Ok(branches)
        })
    }
}
