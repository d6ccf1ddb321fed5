//! The operators on symbolic values. Most apply the ordinary operator at the leaves. `++` and `==` work on lists item
//! by item, to avoid collapsing them.

use foldhash::HashMap;

use super::Solver;
use crate::ops::operators;
use crate::ops::rule::{Rule, Search};
use crate::resolve::tree::Binary;
use crate::solve::diagram::LeafOp;
use crate::solve::effort::Result;
use crate::solve::symbolic::{FALSE, LazyOrder, Sym, TRUE};
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Kind, Same, Value};

impl Solver<'_> {
    pub fn arithmetic(&mut self, operator: Arithmetic, left: Sym, right: Sym) -> Result<Sym> {
        if !left.is_single() || !right.is_single() {
            return self.state.fail();
        }
        self.state
            .leaf_by_leaf(LeafOp::Arithmetic(operator), &[&left, &right], |sides| arithmetic_at_leaves(operator, sides))
    }

    pub fn binary(&mut self, operator: Binary, left: Sym, right: Sym) -> Result<Sym> {
        let effort = self.effort().clone();
        match (operator, &left) {
            (Binary::Join, _) => self.join(left, right),
            (Binary::Field, Sym::Map { keys: Same(Value::List(keys)), values }) => {
                match keys.iter().position(|key| Some(&key) == right.value()) {
                    Some(index) => Ok(values[index].clone()),
                    None => self.state.fail(),
                }
            }
            (Binary::Field, Sym::Known(_) | Sym::Unknown(_)) => {
                self.state
                    .leaf_by_leaf(LeafOp::Field, &[&left, &right], |sides| operators::field(sides[0], sides[1]).ok())
            }
            (Binary::Field, _) if left.lazy_entries().is_some() => self.force(&left),
            (Binary::Range, _) if left.is_single() && right.is_single() => {
                let range = |ends: &[&Value]| operators::range(ends[0], ends[1], &effort.budget).ok();
                self.state.leaf_by_leaf(LeafOp::Range, &[&left, &right], range)
            }
            _ => self.state.fail(),
        }
    }

    /// The sum of some single numbers.
    pub fn add_up(&mut self, terms: &[Sym]) -> Result<Sym> {
        let add = |sides: &[&Value]| arithmetic_at_leaves(Arithmetic::Add, sides);
        self.state.fold_in_any_order(LeafOp::Arithmetic(Arithmetic::Add), Sym::known(0i64), &Vec::from_iter(terms), add)
    }

    /// `++`, on lists or on anything else that it can join.
    pub fn join(&mut self, left: Sym, right: Sym) -> Result<Sym> {
        let sides = [&left, &right];
        let is_plain = sides.iter().all(|side| side.is_single()) || sides.iter().all(|side| side.value().is_some());
        if !is_plain && sides.iter().any(|side| side.is(Kind::List)) {
            return self.join_lists(left, right);
        }
        let sides = self.singles(&[left, right])?;
        let effort = self.effort().clone();
        self.state.leaf_by_leaf(LeafOp::Join, &[&sides[0], &sides[1]], |sides| {
            operators::join(sides[0].clone(), sides[1].clone(), &effort.budget).ok()
        })
    }

    /// Joins two lists without forcing them. If either is lazy, so is the result.
    pub fn join_lists(&mut self, left: Sym, right: Sym) -> Result<Sym> {
        let is_lazy = [&left, &right].iter().any(|side| matches!(side, Sym::Lazy(_)));
        let mut items = self.items(left.in_some_order())?;
        items.extend(self.items(right.in_some_order())?);
        let joined = Sym::of_items(items);
        Ok(if is_lazy { self.state.lazy(joined, LazyOrder::Joined, vec![left, right]) } else { joined })
    }

    /// Makes each value [single](Sym::is_single), so that an ordinary function can be applied at their leaves. A leaf
    /// cannot hold a function, so if any of them holds one, the case is split until they are all known instead.
    pub fn singles(&mut self, values: &[Sym]) -> Result<Vec<Sym>> {
        if values.iter().any(|value| value.facts().holds_function) {
            return Ok(self.concretise_each(values)?.into_iter().map(Sym::known).collect());
        }
        values.iter().map(|value| self.collapse(value)).collect()
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Sym, right: &Sym) -> Result<Sym> {
        if left.facts().holds_function || right.facts().holds_function {
            return self.state.fail();
        }
        let compare = |solver: &mut Self, left: &Sym, right: &Sym| {
            solver.state.leaf_by_leaf(LeafOp::Compare(comparison), &[left, right], |sides| {
                operators::compare(comparison, sides[0], sides[1]).ok().map(Value::from)
            })
        };
        if (left.is_single() && right.is_single()) || !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            let sides = [self.collapse(left)?, self.collapse(right)?];
            return compare(self, &sides[0], &sides[1]);
        }
        // `==` is an error between some kinds. That depends only on the kinds, so it is checked with an empty list or
        // map in place of one with unknown parts.
        compare(self, &left.stand_in(), &right.stand_in())?;
        let equal = self.equal(left, right)?;
        if comparison == Comparison::Equal { Ok(equal) } else { self.state.not(&equal) }
    }

    /// The truth that two values are equal. Values of different kinds are just unequal. Neither may hold a function.
    pub fn equal(&mut self, left: &Sym, right: &Sym) -> Result<Sym> {
        // With names, the order of a map is lost, so the keys of two maps may look alike and yet be in different orders.
        let can_tell = !self.state.choice_mode.has_names() || left.is_single();
        if can_tell && (left == right || self.are_sorted_alike(left, right)?) {
            return Ok(TRUE);
        } else if !left.kinds().shares_a_kind(right.kinds()) {
            return Ok(FALSE);
        } else if can_tell && (is_filtered_from(left, right) || is_filtered_from(right, left)) {
            let [left, right] = [self.items(left.in_some_order())?, self.items(right.in_some_order())?];
            let left = self.state.count_true(left.iter().map(|item| &item.present))?;
            let right = self.state.count_true(right.iter().map(|item| &item.present))?;
            return self.equal(&left, &right);
        }
        let sides = [self.force(left)?, self.force(right)?];
        let are_lists = sides.iter().all(|side| side.is(Kind::List) && !matches!(side, Sym::Unknown(_)));
        if !are_lists || sides.iter().all(Sym::is_single) {
            let sides = self.singles(&sides)?;
            return self
                .state
                .leaf_by_leaf(LeafOp::Equal, &[&sides[0], &sides[1]], |sides| Some((sides[0] == sides[1]).into()));
        }
        let [left, right] = [self.listed(&sides[0])?, self.listed(&sides[1])?];
        let mut all_equal = Sym::known(left.len() == right.len());
        for (left, right) in left.iter().zip(&right) {
            if all_equal != FALSE {
                let equal = self.equal(left, right)?;
                all_equal = self.state.and(&all_equal, &equal)?;
            }
        }
        Ok(all_equal)
    }

    /// Whether both are lazily sorted lists of the same symbolic items. Those are equal in every deal, so `sort (cut 3
    /// d) == sort d` needs no diagram.
    fn are_sorted_alike(&mut self, left: &Sym, right: &Sym) -> Result<bool> {
        let mut surplus: HashMap<(Sym, Sym), isize> = HashMap::default();
        for (side, sign) in [(left, 1), (right, -1)] {
            if !matches!(side, Sym::Lazy(lazy) if lazy.order == LazyOrder::Sorted) {
                return Ok(false);
            }
            let items = self.state.unordered(side)?;
            self.items(&items)?
                .into_iter()
                .for_each(|item| *surplus.entry((item.present, item.value)).or_default() += sign);
        }
        Ok(surplus.values().all(|&count| count == 0))
    }
}

fn arithmetic_at_leaves(operator: Arithmetic, sides: &[&Value]) -> Option<Value> {
    match sides {
        [Value::Int(a), Value::Int(b)] if let Some(small) = operator.small(*a, *b) => Some(Value::Int(small)),
        _ => operators::arithmetic(operator, sides[0], sides[1]).ok(),
    }
}

/// Whether one list is another with some items left out, as `unique hand` is. Then they are equal if they are as long.
fn is_filtered_from(part: &Sym, whole: &Sym) -> bool {
    match (part, whole) {
        (Sym::Filtered { items, .. }, Sym::List(all)) => items == all,
        (Sym::Lazy(lazy), _) if let LazyOrder::After(id, _) = lazy.order => {
            matches!(id.operation().rule, Rule::Unique | Rule::Search(Search::Keep | Search::Reject))
                && lazy.inputs.last() == Some(whole)
        }
        _ => false,
    }
}
