//! Doing something for each item, or again and again.

use super::calls::Use;
use super::diagrams::Work;
use super::effort::{Step, Stop};
use super::solver::Solver;
use super::sym::{Item, Sym};
use crate::value::{Kind, List, Value};

impl Solver<'_> {
    /// What a function gives for each item, where that is present. `check` gets each result as it comes.
    pub fn map(
        &mut self,
        call: Use,
        function: &Sym,
        list: &Sym,
        check: impl Fn(&mut Self, Sym) -> Step<Sym>,
    ) -> Step<Vec<Item>> {
        self.check_function(function, 1)?;
        let mut results = Vec::new();
        for Item { present, value } in self.items(list)? {
            let run = |solver: &mut Self| {
                solver.call(function, vec![value], call.span).and_then(|result| check(solver, result))
            };
            results.push(self.under(&present, run)?.map_or(Item::ABSENT, |value| Item { present, value }));
        }
        Ok(results)
    }

    pub fn flat_map(&mut self, call: Use, function: &Sym, list: &Sym) -> Step<Sym> {
        let lists = self.map(call, function, list, |solver, result| solver.of_kind(Kind::List, result))?;
        self.flatten(lists)
    }

    pub fn flatten(&mut self, lists: Vec<Item>) -> Step<Sym> {
        let mut flat = Sym::known(List::range(0, 0));
        for Item { present, value } in lists {
            let only_if_present = |solver: &mut Self| match present.value() {
                Some(_) => Ok(value),
                None => {
                    let items = solver.items(&value)?.into_iter();
                    let guarded = items.map(|item| Ok(Item { present: solver.and(&present, &item.present)?, ..item }));
                    Ok(Sym::of_items(guarded.collect::<Step<_>>()?))
                }
            };
            if let Some(list) = self.under(&present, only_if_present)? {
                flat = self.join_lists(flat, list)?;
            }
        }
        Ok(flat)
    }

    /// Inside a form, it is an error to throw away a `false`.
    pub fn each(&mut self, call: Use, function: &Sym, list: &Sym) -> Step<Sym> {
        self.map(call, function, list, |solver, result| match result.is_single() {
            true => solver.leaf_by_leaf(Work("not false", 0), &[&result], |results| {
                (*results[0] != Value::False).then_some(Value::None)
            }),
            false => Ok(result),
        })?;
        Ok(list.clone())
    }

    pub fn fold(&mut self, call: Use, start: &Sym, function: &Sym, list: &Sym) -> Step<Sym> {
        self.check_function(function, 2)?;
        let items = self.items(list)?;
        self.rounds(function, items.len(), start, |solver, round, so_far| {
            let Item { present, value } = &items[round];
            match solver
                .under(present, |solver| solver.call(function, vec![so_far.clone(), value.clone()], call.span))?
            {
                Some(next) => solver.merge(present, &next, &so_far),
                None => Ok(so_far),
            }
        })
    }

    pub fn repeat(&mut self, call: Use, rounds: &Sym, step: &Sym, start: &Sym) -> Step<Sym> {
        let rounds = self.count_of(rounds)?;
        self.check_function(step, 1)?;
        self.rounds(step, rounds, start, |solver, _, deck| solver.call(step, vec![deck], call.span))
    }

    fn rounds(
        &mut self,
        function: &Sym,
        rounds: usize,
        start: &Sym,
        mut step: impl FnMut(&mut Self, usize, Sym) -> Step<Sym>,
    ) -> Step<Sym> {
        let mut step = |solver: &mut Self, round: usize, value: Sym| {
            solver.effort.spend(1)?;
            step(solver, round, value).and_then(Sym::within_limits)
        };
        if rounds > 1 && function.facts().may_choose {
            return self.merge_rounds(rounds, start.clone(), step);
        }
        (0..rounds).try_fold(start.clone(), |value, round| step(self, round, value))
    }

    /// Each round that it may stop at is a case.
    pub fn until(&mut self, call: Use, test: &Sym, step: &Sym, start: &Sym) -> Step<Sym> {
        self.check_function(test, 1)?;
        self.check_function(step, 1)?;
        self.check_reachable()?;
        self.without_bound(|solver| solver.until_done(call, test, step, start.clone()))
    }

    /// Runs a loop that has no set number of rounds. If that runs out of steps after many shuffles, it is a redraw.
    pub fn without_bound(&mut self, run: impl FnOnce(&mut Self) -> Step<Sym>) -> Step<Sym> {
        let shuffles = self.case.places.shuffles.len();
        match run(self) {
            Err(Stop::TooLarge) if self.case.places.shuffles.len() > shuffles + 8 => Err(Stop::Endless),
            result => result,
        }
    }

    fn until_done(&mut self, call: Use, test: &Sym, step: &Sym, mut value: Sym) -> Step<Sym> {
        loop {
            self.effort.spend(1)?;
            let is_done = self.call(test, vec![value.clone()], call.span)?;
            let is_done = self.of_kind(Kind::Truth, is_done)?;
            if self.decide(&is_done)? {
                return Ok(value);
            }
            value = self.call(step, vec![value], call.span)?.within_limits()?;
        }
    }
}
