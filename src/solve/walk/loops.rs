//! Loops, `break` and `return`, where it may be unknown whether they happen.
//!
//! In `if red card then break`, some deals leave the loop and the others go on. The walk notes an *early exit*, which has the
//! guards of the deals that leave and the values that they leave with. It then goes on under one more guard: that the exit
//! was not taken. At the end of the loop, the values of all the exits are merged with those of the deals that got there.
//!
//! That is just what the walk of a recursive function would do, so a loop costs what its recursive twin does. But a loop
//! whose rounds make choices is run breadth first where it can be, so that equal cases merge after each round.

use super::Solver;
use super::accumulators::{Update, accumulators};
use crate::resolve::tree::{Expr, Loop, Node, Pattern, Rounds, Slot, read_slots, write_slots};
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{ChoiceMode, Control, FALSE, GuardedItem, NONE, Sym, TRUE};
use crate::source::Span;
use crate::value::Kind;

pub struct EarlyExit {
    /// All the guards that were in force there.
    guards: Vec<Sym>,
    is_return: bool,
    /// The value of a `return`, or the whole frame at a `break`.
    values: Vec<Sym>,
}

/// What a `for` or a `fold` goes through.
pub enum LoopItems {
    Listed(Vec<GuardedItem>),
    /// So many choices, each of which gets its name when the loop comes to it. See `symbolic/later_names.rs`.
    ToBeNamed(usize),
}

impl LoopItems {
    pub fn count(&self) -> usize {
        match self {
            LoopItems::Listed(items) => items.len(),
            LoopItems::ToBeNamed(count) => *count,
        }
    }

    /// Whether to take an item forks the case, as a choice does.
    pub fn forks(&self) -> bool {
        matches!(self, LoopItems::ToBeNamed(_))
    }

    /// Each case must ask for the items in turn, and once each.
    pub fn at(&self, index: usize, solver: &mut Solver<'_>, place: Span) -> Result<GuardedItem> {
        match self {
            LoopItems::Listed(items) => Ok(items[index].clone()),
            LoopItems::ToBeNamed(_) => solver.state.next_name(place).map(GuardedItem::certain),
        }
    }
}

impl Solver<'_> {
    /// `break`, or with a value, `return`. No deal gets past it, which is what `Impossible` tells the code around it.
    pub fn exit_early(&mut self, value: Option<Sym>, frame: &[Sym]) -> Result<Sym> {
        let (is_return, values) = value.map_or_else(|| (false, frame.to_vec()), |value| (true, vec![value]));
        let guards = self.state.guards();
        self.effort().spend(1 + (guards.len() + values.len()) / 4)?;
        self.exits.push(EarlyExit { guards, is_return, values });
        Err(SolverStop::Impossible)
    }

    /// Runs code that has guards of its own, and then goes on with only the deals that took no exit within it.
    pub fn past_exits(&mut self, run: impl FnOnce(&mut Self) -> Result<Sym>) -> Result<Sym> {
        let (exits, guards) = (self.exits.len(), self.state.guard_count());
        let result = run(self)?;
        for index in exits..self.exits.len() {
            let own_guards = self.exits[index].guards[guards..].to_vec();
            let is_taken = self.all_hold(&own_guards)?;
            let goes_on = self.state.not(&is_taken)?;
            if goes_on == FALSE {
                return Err(SolverStop::Impossible);
            }
            self.state.assume(&goes_on);
        }
        Ok(result)
    }

    fn all_hold(&mut self, truths: &[Sym]) -> Result<Sym> {
        truths.iter().rev().try_fold(TRUE, |all, truth| self.state.and(truth, &all))
    }

    /// Runs code that gives some values, and merges those with the values of its `return`s, or else of its `break`s. Only
    /// the values at the `wanted` indexes are merged.
    fn catching(
        &mut self,
        is_return: bool,
        wanted: &[usize],
        run: impl FnOnce(&mut Self) -> Result<Vec<Sym>>,
    ) -> Result<Vec<Sym>> {
        let (first, guards) = (self.exits.len(), self.state.guard_count());
        let result = self.assuming(run);
        let caught: Vec<_> = self.exits.extract_if(first.., |exit| exit.is_return == is_return).collect();
        let mut merged = if let Err(SolverStop::Impossible) = result { None } else { Some(result?) };
        for exit in caught.into_iter().rev() {
            let Some(later) = &mut merged else {
                merged = Some(exit.values);
                continue;
            };
            let is_taken = self.all_hold(&exit.guards[guards..])?;
            for &index in wanted {
                later[index] = self.state.merge(&is_taken, &exit.values[index], &later[index])?;
            }
        }
        merged.ok_or(SolverStop::Impossible)
    }

    pub fn returning(&mut self, body: &Expr, frame: &mut [Sym]) -> Result<Sym> {
        Ok(self.catching(true, &[0], |solver| Ok(vec![solver.eval(body, frame)?]))?.swap_remove(0))
    }

    pub fn looping(&mut self, looping: &Loop, frame: &mut [Sym]) -> Result<Sym> {
        let after = self.catching(false, &looping.results, |solver| {
            let items = match &looping.rounds {
                Rounds::Each(pattern, list) => match solver.eval(list, frame)? {
                    whole if let Some(count) = solver.state.start_naming(&whole)? => Some(LoopItems::ToBeNamed(count)),
                    whole if let Some(after) = solver.reduce(looping, pattern, &whole, frame)? => return Ok(after),
                    whole => Some(LoopItems::Listed(solver.items_or_entries(&whole)?)),
                },
                Rounds::While(_) => None,
            };
            solver.rounds(looping, items.as_ref(), frame).map(|()| frame.to_vec())
        })?;
        frame.clone_from_slice(&after);
        Ok(TRUE)
    }

    /// Runs a `for` without working out the order of its items, if it is a *reduction*: its variables are only added to, or only
    /// set to one constant, so its rounds can be run in any order. Gives the frame after it.
    fn reduce(&mut self, looping: &Loop, pattern: &Pattern, whole: &Sym, frame: &[Sym]) -> Result<Option<Vec<Sym>>> {
        let may_help = !whole.is_single() || self.state.choice_mode.only_compares();
        let Some(updates) = may_help.then(|| accumulators(looping)).flatten().filter(|it| !collects(it)) else {
            return Ok(None);
        };
        let totals: Vec<_> =
            updates.iter().filter(|(_, update)| *update == Update::Adds).map(|&(slot, _)| slot).collect();
        let items = match (self.state.by_symmetry(looping.heading, whole)?, whole) {
            (Some(items), _) => items,
            (None, Sym::Lazy(_)) => self.state.unordered(whole.lazy_entries().unwrap_or(whole))?,
            (None, Sym::List(_)) if !totals.is_empty() => whole.clone(),
            _ => return Ok(None),
        };
        let (items, mut frame) = (self.items(&items)?, frame.to_vec());
        self.probe(|solver| {
            // Each round adds to a total of 0, and these terms are added up at the end, which is far cheaper than one by one.
            let mut terms: Vec<_> = totals.iter().map(|&total| vec![frame[total].clone()]).collect();
            for item in &items {
                totals.iter().for_each(|&total| frame[total] = Sym::known(0i64));
                solver.for_round(looping, pattern, item, &mut frame)?;
                terms.iter_mut().zip(&totals).for_each(|(terms, &total)| terms.push(frame[total].clone()));
            }
            for (mut terms, &total) in terms.into_iter().zip(&totals) {
                terms[0] = solver.state.of_kind(Kind::Number, terms[0].clone())?;
                frame[total] = solver.add_up(&terms)?;
            }
            Ok(Some(frame))
        })
    }

    /// Runs a round for each item, or for a `while`, which has none, until every deal has taken an exit.
    fn rounds(&mut self, looping: &Loop, items: Option<&LoopItems>, frame: &mut [Sym]) -> Result<()> {
        let Loop { rounds, body, carried, results, heading } = looping;
        let round = |solver: &mut Self, index: usize, frame: &mut [Sym]| match (rounds, items) {
            (Rounds::Each(pattern, _), Some(items)) => {
                let item = items.at(index, solver, *heading)?;
                solver.for_round(looping, pattern, &item, frame)
            }
            (Rounds::Each(_, test) | Rounds::While(test), _) => solver.while_round(test, body, frame),
        };
        let count = items.map_or(usize::MAX, LoopItems::count);
        let forks = items.is_some_and(LoopItems::forks);
        let may_choose = forks || body.may_choose() || frame.iter().any(|value| value.facts().may_choose);
        // To merge, each exit must be split on. Where cards are read, it is cheaper to leave the exits as guards.
        let has_exits = items.is_none() || body.has(&|node| matches!(node, Node::Break | Node::Return(_)));
        let may_merge = count >= 2 && may_choose && (!has_exits || self.state.choice_mode.only_compares());
        let only_collects = || items.is_some() && accumulators(looping).is_some_and(|it| collects(&it));
        if !may_merge || (!forks && self.may_collect_unknowns() && only_collects()) {
            return (0..count).try_for_each(|index| round(self, index, frame));
        }
        // A state starts with `none` while the loop goes on, and then has its variables. After `break` it starts with
        // `false`, and after `return` it is `true` and the value.
        let state = |ending: Sym, values: Vec<Sym>| Sym::List([vec![ending], values].concat().into());
        let resume = |state: &Sym, slots: &[Slot], frame: &mut [Sym]| {
            write_slots(slots, (1..=slots.len()).map(|index| state.part(index).clone()), frame)
        };
        let (start, is_over) = (state(NONE, read_slots(carried, frame)), |state: &Sym| *state.part(0) != NONE);
        let last = self.merge_rounds(*heading, count, start, is_over, |solver, index, before| {
            let (frame, first_exit) = (&mut frame.to_vec()[..], solver.exits.len());
            resume(&before, carried, frame);
            let result = solver.assuming(|solver| round(solver, index, frame));
            let exits = solver.exits.split_off(first_exit);
            if matches!(result, Ok(()) | Err(SolverStop::Impossible)) {
                for EarlyExit { guards, is_return, values } in exits {
                    let is_taken = solver.all_hold(&guards)?;
                    if solver.state.split_on_truth(&is_taken)? {
                        return Ok(state(
                            Sym::known(is_return),
                            if is_return { values } else { read_slots(results, &values) },
                        ));
                    }
                }
            }
            result.map(|()| state(NONE, read_slots(carried, frame)))
        })?;
        if *last.part(0) == TRUE {
            return self.exit_early(Some(last.part(1).clone()), frame).map(drop);
        }
        resume(&last, if is_over(&last) { results } else { carried }, frame);
        Ok(())
    }

    /// Cases that keep every choice in a list never merge. So a loop that only collects its choices is run as `map` is, which lets
    /// them be left unknown.
    pub fn may_collect_unknowns(&self) -> bool {
        matches!(self.state.choice_mode, ChoiceMode::ByLaterNames | ChoiceMode::WhileFew | ChoiceMode::LeftUnknown)
    }

    fn while_round(&mut self, test: &Expr, body: &Expr, frame: &mut [Sym]) -> Result<()> {
        // Both sides of an unknown test are run, so the loop would go on for ever if it did not ask whether any deal does.
        self.state.check_reachable()?;
        let goes_on = self.eval_as(Kind::Truth, test, frame)?;
        let stops = self.state.not(&goes_on)?;
        self.past_exits(|solver| solver.under(&stops, |solver| solver.exit_early(None, frame)).map(|_| TRUE))?;
        self.eval(body, frame).map(drop)
    }

    fn items_or_entries(&mut self, whole: &Sym) -> Result<Vec<GuardedItem>> {
        if whole.is(Kind::List) {
            return self.items(whole);
        }
        let whole = if whole.entries().is_some() { whole.clone() } else { Sym::known(self.concretise(whole)?) };
        let Some((keys, values)) = whole.entries() else { return self.items(&whole) };
        let entry = |(key, value)| GuardedItem::certain(Sym::list(vec![Sym::known(key), value]));
        Ok(keys.iter().zip(values).map(entry).collect())
    }

    /// One round of a `for`. It changes nothing in the deals where its item is not in the list.
    fn for_round(&mut self, looping: &Loop, pattern: &Pattern, item: &GuardedItem, frame: &mut [Sym]) -> Result<()> {
        let run = |solver: &mut Self, frame: &mut [Sym]| {
            solver.bind(pattern, item.value.clone(), frame)?;
            solver.eval(&looping.body, frame)
        };
        if item.present == TRUE {
            return run(self, frame).map(drop);
        }
        let mut if_present = frame.to_vec();
        let finished = self.past_exits(|solver| {
            Ok(Sym::known(solver.under(&item.present, |solver| run(solver, &mut if_present))?.is_some()))
        })?;
        if finished == TRUE {
            self.merge_variables(&item.present, &looping.carried, &if_present, frame)
        } else {
            Ok(())
        }
    }

    /// Gives some variables of a frame the values that they have in `then`, in the deals where a truth holds.
    pub fn merge_variables(&mut self, truth: &Sym, variables: &[Slot], then: &[Sym], frame: &mut [Sym]) -> Result<()> {
        for &slot in variables {
            frame[slot] = self.state.merge(truth, &then[slot], &frame[slot])?;
        }
        Ok(())
    }
}

fn collects(updates: &[(Slot, Update)]) -> bool {
    updates.iter().any(|(_, update)| *update == Update::Collects)
}
