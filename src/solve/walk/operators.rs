//! The operators, on values that may be unknown.

use foldhash::HashMap;

use super::solver::Solver;
use crate::ops::operators;
use crate::resolve::tree::Binary;
use crate::solve::diagram::Work;
use crate::solve::effort::Result;
use crate::solve::symbolic::{FALSE, Order, Sym, TRUE};
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Kind, Same, Value};

impl Solver<'_> {
    pub fn arithmetic(&mut self, operator: Arithmetic, left: Sym, right: Sym) -> Result<Sym> {
        if !left.is_single() || !right.is_single() {
            return self.cases.fail();
        }
        self.cases.leaf_by_leaf(Work::Arithmetic(operator), &[&left, &right], |sides| match sides {
            [Value::Int(a), Value::Int(b)] if let Some(small) = operator.small(*a, *b) => Some(Value::Int(small)),
            _ => operators::arithmetic(operator, sides[0], sides[1]).ok(),
        })
    }

    pub fn binary(&mut self, operator: Binary, left: Sym, right: Sym) -> Result<Sym> {
        let effort = self.effort().clone();
        match (operator, &left) {
            (Binary::Join, _) => self.join(left, right),
            (Binary::Field, Sym::Map { keys: Same(Value::List(keys)), values }) => {
                match keys.iter().position(|key| Some(&key) == right.value()) {
                    Some(index) => Ok(values[index].clone()),
                    None => self.cases.fail(),
                }
            }
            (Binary::Field, Sym::Known(_) | Sym::Unknown(_)) => {
                self.cases
                    .leaf_by_leaf(Work::Field, &[&left, &right], |sides| operators::field(sides[0], sides[1]).ok())
            }
            (Binary::Range, _) if left.is_single() && right.is_single() => {
                let range = |ends: &[&Value]| operators::range(ends[0], ends[1], &effort.budget).ok();
                self.cases.leaf_by_leaf(Work::Range, &[&left, &right], range)
            }
            _ => self.cases.fail(),
        }
    }

    pub fn join(&mut self, left: Sym, right: Sym) -> Result<Sym> {
        let sides = [&left, &right];
        let is_plain = sides.iter().all(|side| side.is_single()) || sides.iter().all(|side| side.value().is_some());
        if !is_plain && sides.iter().any(|side| side.is(Kind::List)) {
            return self.join_lists(left, right);
        }
        let sides = self.singles(&[left, right])?;
        let effort = self.effort().clone();
        self.cases.leaf_by_leaf(Work::Join, &[&sides[0], &sides[1]], |sides| {
            operators::join(sides[0].clone(), sides[1].clone(), &effort.budget).ok()
        })
    }

    pub fn join_lists(&mut self, left: Sym, right: Sym) -> Result<Sym> {
        let is_pending = [&left, &right].iter().any(|side| matches!(side, Sym::Pending(_)));
        let mut items = self.items(left.in_some_order())?;
        items.extend(self.items(right.in_some_order())?);
        let joined = Sym::of_items(items);
        Ok(if is_pending { self.cases.pending(joined, Order::Joined, vec![left, right]) } else { joined })
    }

    /// The values as operands of one diagram, or if there is a function among them, all known.
    pub fn singles(&mut self, values: &[Sym]) -> Result<Vec<Sym>> {
        if values.iter().any(|value| value.facts().holds_function) {
            return self.force_each(values);
        }
        values.iter().map(|value| self.collapse(value)).collect()
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Sym, right: &Sym) -> Result<Sym> {
        if left.facts().holds_function || right.facts().holds_function {
            return self.cases.fail();
        }
        let compare = |solver: &mut Self, left: &Sym, right: &Sym| {
            solver.cases.leaf_by_leaf(Work::Compare(comparison), &[left, right], |sides| {
                operators::compare(comparison, sides[0], sides[1]).ok().map(Value::from)
            })
        };
        if (left.is_single() && right.is_single()) || !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let sides = [self.collapse(left)?, self.collapse(right)?];
            return compare(self, &sides[0], &sides[1]);
        }
        // Only the kinds can make this an error.
        compare(self, &left.stand_in(), &right.stand_in())?;
        let equal = self.equal(left, right)?;
        if comparison == Comparison::Equal { Ok(equal) } else { self.cases.not(&equal) }
    }

    /// Whether two values of any kinds are equal. Neither may hold a function.
    pub fn equal(&mut self, left: &Sym, right: &Sym) -> Result<Sym> {
        if left == right || self.are_sorted_alike(left, right)? {
            return Ok(TRUE);
        } else if !left.holds().shares_a_kind(right.holds()) {
            return Ok(FALSE);
        }
        let sides = [self.settle(left)?, self.settle(right)?];
        let are_lists = sides.iter().all(|side| side.is(Kind::List) && !matches!(side, Sym::Unknown(_)));
        if !are_lists || sides.iter().all(Sym::is_single) {
            let sides = self.singles(&sides)?;
            return self
                .cases
                .leaf_by_leaf(Work::Equal, &[&sides[0], &sides[1]], |sides| Some((sides[0] == sides[1]).into()));
        }
        let [left, right] = [self.listed(&sides[0])?, self.listed(&sides[1])?];
        let mut all_equal = Sym::known(left.len() == right.len());
        for (left, right) in left.iter().zip(&right) {
            if all_equal != FALSE {
                let equal = self.equal(left, right)?;
                all_equal = self.cases.and(&all_equal, &equal)?;
            }
        }
        Ok(all_equal)
    }

    /// The same places, sorted, are equal, whatever cards they hold.
    fn are_sorted_alike(&mut self, left: &Sym, right: &Sym) -> Result<bool> {
        let mut surplus: HashMap<(Sym, Sym), isize> = HashMap::default();
        for (side, sign) in [(left, 1), (right, -1)] {
            if !matches!(side, Sym::Pending(pending) if pending.order == Order::Sorted) {
                return Ok(false);
            }
            let items = self.cases.unordered(side)?;
            self.items(&items)?
                .into_iter()
                .for_each(|item| *surplus.entry((item.present, item.value)).or_default() += sign);
        }
        Ok(surplus.values().all(|&count| count == 0))
    }
}
