//! The solver's state, and its control: cases, branches, and the conditions that running code is under.

use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::case::{Answer, Branch, Case, History};
use super::diagrams::Diagrams;
use super::effort::{Effort, Step, Stop};
use super::places::{Deck, Place};
use super::sym::{FALSE, Sym, TRUE, Unknown};
use super::term::Term;
use super::weigh::Weigher;
use crate::chance::{Form, Task, Trail};
use crate::flow::Flow;
use crate::ops::Runtime;
use crate::resolve::tree;
use crate::source::Span;
use crate::value::Value;

/// What the solver needs from the ordinary evaluator.
pub trait Evaluator: Runtime {
    fn run_form(&mut self, form: Form, body: &Value) -> Flow<Value>;
    /// The count of calls in progress, which includes those that the solver walks, so that both have one limit.
    fn calls(&mut self) -> &mut usize;
}

/// The program that the solver walks.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub functions: &'a [tree::Function],
    pub globals: &'a [Value],
}

pub struct Solver<'a> {
    pub program: Program<'a>,
    pub evaluator: &'a mut dyn Evaluator,
    pub task: Task,
    pub effort: Rc<Effort>,
    pub diagrams: Diagrams,
    pub weigher: Weigher,
    /// Each deck that has been shuffled, by its list.
    pub decks: HashMap<Term, Rc<Deck>>,
    /// For a truth about two places of one deck: its value, if that is the same for any two cards.
    pub pairs: HashMap<[u32; 2], Option<Value>>,
    pub case: Case,
    history: History,
    /// The unknown conditions that the running code is under. They are joined only when something needs them.
    guards: Vec<Unknown>,
    /// Whether the running code is on cards in no particular order.
    is_probing: bool,
    /// The functions that are running.
    pub calls: Vec<usize>,
    /// How many orders `given` has dropped.
    pub dropped: RBig,
    /// The places that are read after a second shuffle, and so are never renewed. `None` stands for all of them.
    pub kept_places: Option<Vec<Place>>,
    /// The stage that was running when the solver gave up.
    pub blamed: Option<Span>,
    pub has_riffled: bool,
    pub has_drawn_a_hand: bool,
    /// The latest call that needed to know its cards, but not their order.
    pub call_on_a_hand: Option<Span>,
}

impl<'a> Solver<'a> {
    pub fn new(program: Program<'a>, evaluator: &'a mut dyn Evaluator, task: Task, effort: Effort) -> Solver<'a> {
        let effort = Rc::new(effort);
        let diagrams = Diagrams::new(effort.clone());
        let case = Case {
            learnt: diagrams.truth(true),
            places: Rc::default(),
            settled: Rc::default(),
            chance: RBig::ONE,
            orders: UBig::ONE,
            picks: Trail::default(),
        };
        Solver {
            program,
            evaluator,
            task,
            weigher: Weigher::new(effort.clone()),
            effort,
            diagrams,
            decks: HashMap::default(),
            pairs: HashMap::default(),
            case,
            history: History::default(),
            guards: Vec::new(),
            is_probing: false,
            calls: Vec::new(),
            dropped: RBig::ZERO,
            kept_places: Some(Vec::new()),
            blamed: None,
            has_riffled: false,
            has_drawn_a_hand: false,
            call_on_a_hand: None,
        }
    }

    /// Runs some code once for each of its cases, starting from the current one, which is under no condition.
    pub fn each_case(
        &mut self,
        mut run: impl FnMut(&mut Self) -> Step<Sym>,
        mut visit: impl FnMut(&mut Self, Sym) -> Step<()>,
    ) -> Step<()> {
        let start = self.case.clone();
        self.apart(|solver| {
            loop {
                solver.effort.spend(8)?;
                solver.case = start.clone();
                match run(solver) {
                    Ok(value) => visit(solver, value)?,
                    Err(Stop::Dropped | Stop::Impossible) => {}
                    Err(stop) => return Err(stop),
                }
                if !solver.history.advance(&solver.effort) {
                    return Ok(());
                }
            }
        })
    }

    /// Does work that later cases will not repeat, and so keeps it out of the history.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let outer = std::mem::take(&mut self.history);
        let result = work(self);
        while self.history.advance(&self.effort) {}
        self.history = outer;
        result
    }

    /// Goes on with one branch in this case, and with the others in later ones. With none, the case is dropped.
    fn branch(&mut self, branches: impl FnOnce(&mut Self) -> Step<Vec<Branch>>) -> Step<Sym> {
        self.refuse_if_probing()?;
        let Branch { value, case } = match self.history.recall_branch() {
            Some(branch) => branch,
            None => {
                let guards = std::mem::take(&mut self.guards);
                let branches = self.apart(branches);
                self.guards = guards;
                self.history.add_choice(branches?, &self.effort)?
            }
        };
        self.case = case;
        Ok(value)
    }

    /// A choice, which is made only where the conditions around it hold.
    pub fn choose(&mut self, branches: impl FnOnce(&mut Self) -> Step<Vec<Branch>>) -> Step<Sym> {
        self.settle_guards()?;
        self.branch(branches)
    }

    /// Does some work in the first case that comes to it.
    pub fn once(&mut self, work: impl FnOnce(&mut Self) -> Step<Answer>) -> Step<Answer> {
        if let Some(answer) = self.history.recall_answer() {
            return Ok(answer);
        }
        let answer = work(self)?;
        self.history.add_answer(answer.clone(), &self.effort).map(|()| answer)
    }

    /// Follows every case through each round, and offers the last round's as one choice.
    pub fn merge_rounds(
        &mut self,
        rounds: usize,
        start: Sym,
        mut step: impl FnMut(&mut Self, usize, Sym) -> Step<Sym>,
    ) -> Step<Sym> {
        self.choose(|solver| {
            let first = vec![Branch { value: start, case: solver.case.clone() }];
            (0..rounds).try_fold(first, |branches, round| {
                solver.next_round(branches, |solver, value| step(solver, round, value))
            })
        })
    }

    /// The cases of the first stages of a pipeline as one choice. Cases that read new places seldom merge, and hold
    /// large diagrams, so then they are run one at a time after all.
    pub fn merge_stages(&mut self, mut run: impl FnMut(&mut Self) -> Step<Sym>) -> Step<Sym> {
        let merged = self.choose(|solver| {
            let unmerged = vec![Branch { value: FALSE, case: solver.case.clone() }];
            let levels = solver.case.places.levels.len();
            let dropped = solver.dropped.clone();
            let merged = solver.next_round(unmerged.clone(), |solver, _| match run(solver)? {
                _ if solver.case.places.levels.len() > levels => Err(Stop::Unmerged),
                value => Ok(Sym::List(vec![value].into())),
            });
            if let Err(Stop::Unmerged) = merged {
                solver.dropped = dropped;
                return Ok(unmerged);
            }
            merged
        })?;
        if let Sym::List(only) = merged { Ok(only[0].clone()) } else { run(self) }
    }

    /// Merges the cases that hold the same and have learnt the same.
    fn next_round(
        &mut self,
        before: Vec<Branch>,
        mut step: impl FnMut(&mut Self, Sym) -> Step<Sym>,
    ) -> Step<Vec<Branch>> {
        let mut merged: IndexMap<_, Branch, RandomState> = IndexMap::default();
        for Branch { value, case } in before {
            self.case = case;
            let visit = |solver: &mut Self, value: Sym| {
                let case = &solver.case;
                let key = (value.clone(), case.learnt.clone(), case.places.clone(), case.settled.clone());
                let branch = Branch { value, case: case.clone() };
                solver.effort.spend(4 + branch.value.facts().size / 4)?;
                solver.effort.has_room_for(branch.bytes() * merged.len() as u64)?;
                merged.entry(key).and_modify(|first| first.case.chance += &case.chance).or_insert(branch);
                Ok(())
            };
            self.each_case(|solver| step(solver, value.clone()), visit)?;
        }
        Ok(merged.into_values().collect())
    }

    /// Runs code that counts only where a truth holds. Gives `None` if it turns out that it never does.
    pub fn under(&mut self, truth: &Sym, run: impl FnOnce(&mut Self) -> Step<Sym>) -> Step<Option<Sym>> {
        if *truth == FALSE {
            return Ok(None);
        }
        self.assuming(|solver| {
            solver.assume(truth);
            match run(solver) {
                Err(Stop::Impossible) => Ok(None),
                result => result.map(Some),
            }
        })
    }

    /// Runs code that may [assume](Solver::assume) things, which hold until it ends.
    pub fn assuming<T>(&mut self, run: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let guards = self.guards.len();
        let result = run(self);
        self.guards.truncate(guards);
        result
    }

    /// The truth may not be known to be false.
    pub fn assume(&mut self, truth: &Sym) {
        if let Sym::Unknown(unknown) = truth {
            self.guards.push(unknown.clone());
        }
    }

    /// Runs code on cards in no particular order. Gives `None` if the order could make a difference.
    pub fn probe<T>(&mut self, run: impl FnOnce(&mut Self) -> Step<Option<T>>) -> Step<Option<T>> {
        let was_probing = std::mem::replace(&mut self.is_probing, true);
        let result = run(self);
        self.is_probing = was_probing;
        if let Err(Stop::OrderMatters) = result { Ok(None) } else { result }
    }

    fn refuse_if_probing(&self) -> Step<()> {
        if self.is_probing { Err(Stop::OrderMatters) } else { Ok(()) }
    }

    /// Where the running code counts: what the case has learnt, and all the conditions around it.
    fn here(&mut self) -> Step<Term> {
        self.effort.spend(self.guards.len())?;
        let mut here = self.case.learnt.clone();
        for guard in self.guards.clone() {
            let guard = self.diagram(&Sym::Unknown(guard))?;
            here = self.diagrams.and(&here, &guard)?;
        }
        Ok(here)
    }

    fn is_possible(&mut self, truth: &Term) -> Step<bool> {
        if let Some(value) = truth.value() {
            return Ok(*value == Value::True);
        }
        let answer = self
            .once(|solver| Ok(Answer::Gave(solver.weigher.find_path(truth, &solver.case.places)?.is_some().into())))?;
        Ok(matches!(answer, Answer::Gave(Value::True)))
    }

    /// Leaves code that no deal comes to, before it does something that might never end.
    pub fn check_reachable(&mut self) -> Step<()> {
        let here = self.here()?;
        if here == self.case.learnt || self.is_possible(&here)? { Ok(()) } else { Err(Stop::Impossible) }
    }

    /// Where the running code counts and a truth holds, if any deal comes there.
    fn here_with(&mut self, truth: &Sym) -> Step<Option<Term>> {
        if *truth == FALSE {
            return Ok(None);
        }
        let here = self.here()?;
        let truth = self.diagram(truth)?;
        let both = self.diagrams.and(&here, &truth)?;
        Ok(self.is_possible(&both)?.then_some(both))
    }

    /// Raises an error where a truth holds. A failure that no deal comes to is no failure.
    pub fn fail_where(&mut self, truth: &Sym) -> Step<()> {
        let Some(failing) = self.here_with(truth)? else { return Ok(()) };
        self.refuse_if_probing()?;
        self.case.learnt = failing;
        Err(Stop::Fails)
    }

    pub fn fail<T>(&mut self) -> Step<T> {
        self.fail_where(&TRUE).and(Err(Stop::Impossible))
    }

    /// Drops the orders in which the running code counts and a truth holds.
    pub fn drop_where(&mut self, truth: &Sym) -> Step<()> {
        let Some(lost) = self.here_with(truth)? else { return Ok(()) };
        self.branch(|solver| {
            if solver.task.is_proof {
                let orders = solver.orders_where(&lost)?;
                solver.dropped += orders;
            }
            let never = solver.diagrams.truth(false);
            let kept = solver.diagrams.select(&lost, &never, &solver.case.learnt)?;
            Ok(solver.branch_where(kept, TRUE)?.into_iter().collect())
        })
        .map(drop)
    }

    /// How many orders of the case's shuffles make a truth true.
    pub fn orders_where(&mut self, truth: &Term) -> Step<RBig> {
        let blank = self.diagrams.blank();
        let kept = self.diagrams.select(truth, truth, &blank)?;
        let chance = self.weigher.weigh(&kept, &self.case.places)?.pop().map_or(RBig::ZERO, |(_, chance)| chance);
        Ok(chance * &self.case.orders)
    }

    /// The branch that has learnt this and no more, if any deal comes to it.
    fn branch_where(&mut self, learnt: Term, value: Sym) -> Step<Option<Branch>> {
        self.effort.spend(8)?;
        Ok(self.is_possible(&learnt)?.then(|| Branch { value, case: Case { learnt, ..self.case.clone() } }))
    }

    /// Splits the case into one where the conditions around the running code hold, and one that leaves that code.
    pub fn settle_guards(&mut self) -> Step<()> {
        self.refuse_if_probing()?;
        let here = self.here()?;
        if here == self.case.learnt || self.split_term(&here)? == TRUE { Ok(()) } else { Err(Stop::Impossible) }
    }

    /// Makes a case for each value that an unknown can have. That is always right, though it may be slow.
    pub fn split(&mut self, unknown: &Sym) -> Step<Value> {
        if let Some(value) = unknown.value() {
            return Ok(value.clone());
        }
        self.settle_guards()?;
        let term = self.diagram(unknown)?;
        Ok(self.split_term(&term)?.value().cloned().unwrap_or_default())
    }

    fn split_term(&mut self, term: &Term) -> Step<Sym> {
        self.branch(|solver| {
            let mut branches = Vec::new();
            for value in term.leaves() {
                let leaf = solver.diagrams.leaf(value.clone())?;
                let is_leaf = solver.diagrams.is(term, &leaf)?;
                let learnt = solver.diagrams.and(&solver.case.learnt, &is_leaf)?;
                branches.extend(solver.branch_where(learnt, Sym::known(value.clone()))?);
            }
            Ok(branches)
        })
    }
}
