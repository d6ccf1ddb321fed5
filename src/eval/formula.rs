//! A function of one whole number that only does arithmetic and compares, worked out for many numbers at once.

use crate::resolve::tree::{Expr, Function, Node, Slot};
use crate::syntax::ast::{Comparison, Logic};
use crate::value::number::Arithmetic;
use crate::value::{Callable, Value};

/// A truth is 1 or 0.
pub enum Formula {
    Argument,
    Int(i64),
    /// A local of the code around the function.
    Local(Slot),
    Global(usize),
    Arithmetic(Arithmetic, Box<[Formula; 2]>),
    Compare(Comparison, Box<[Formula; 2]>),
    If(Box<[Formula; 3]>),
}

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub frame: &'a [Value],
    pub globals: &'a [Value],
}

impl Formula {
    /// An expression that gives a number, outside any function of its own.
    pub fn of(expr: &Expr) -> Option<Formula> {
        Formula::read(expr, false, &|slot| Some(Formula::Local(slot)))
    }

    /// Braces with one parameter, that give a number or a truth.
    pub fn of_function(braces: &Expr, gives_truth: bool, program: &[Function]) -> Option<Formula> {
        let (code, captures) = match &braces.unwrapped().node {
            Node::Closure { code, arity: 1, captures } => (*code, &captures[..]),
            Node::Constant(Value::Function(function))
                if let (Callable::Script(code), 1) = (function.callable, function.arity) =>
            {
                (code, &[][..])
            }
            _ => return None,
        };
        let function = &program[code];
        Formula::read(&function.body, gives_truth, &|slot| match function
            .capture_slots
            .iter()
            .position(|&own| own == slot)
        {
            Some(index) => Formula::of(&captures[index]),
            None => (slot == 0).then_some(Formula::Argument),
        })
    }

    fn read(expr: &Expr, is_truth: bool, local: &dyn Fn(Slot) -> Option<Formula>) -> Option<Formula> {
        let number = |expr: &Expr| Formula::read(expr, false, local);
        let truth = |expr: &Expr| Formula::read(expr, true, local);
        let select = |parts: [Formula; 3]| Formula::If(Box::new(parts));
        Some(match (&expr.unwrapped().node, is_truth) {
            (&Node::Constant(Value::Int(int)), false) => Formula::Int(int),
            (&Node::Local { slot, .. }, false) => local(slot)?,
            (&Node::Global(index), false) => Formula::Global(index),
            (Node::Arithmetic(operator, sides), false) => {
                Formula::Arithmetic(*operator, Box::new([number(&sides[0])?, number(&sides[1])?]))
            }
            (Node::Compare(operator, sides), true) => {
                Formula::Compare(*operator, Box::new([number(&sides[0])?, number(&sides[1])?]))
            }
            (Node::Not(inner), true) => select([truth(inner)?, Formula::Int(0), Formula::Int(1)]),
            (Node::Logic(Logic::And, parts), true) if let [a, b] = &parts[..] => {
                select([truth(a)?, truth(b)?, Formula::Int(0)])
            }
            (Node::Logic(Logic::Or, parts), true) if let [a, b] = &parts[..] => {
                select([truth(a)?, Formula::Int(1), truth(b)?])
            }
            (Node::If(arms, otherwise), false) if let [[test, then]] = &arms[..] => {
                select([truth(test)?, number(then)?, number(otherwise)?])
            }
            _ => return None,
        })
    }

    /// The value of a formula that has no argument, if it is a small whole number.
    pub fn number(&self, names: Names<'_>) -> Option<i64> {
        match self {
            Formula::Int(int) => Some(*int),
            Formula::Local(slot) if let Value::Int(int) = names.frame[*slot] => Some(int),
            Formula::Global(index) if let Value::Int(int) = names.globals[*index] => Some(int),
            Formula::Arithmetic(operator, sides) => operator.small(sides[0].number(names)?, sides[1].number(names)?),
            _ => None,
        }
    }

    /// Its value for each argument, unless some part of it is not a small whole number for one of them.
    pub fn each(&self, arguments: &[i64], names: Names<'_>) -> Option<Vec<i64>> {
        let both = |sides: &[Formula; 2]| Some((sides[0].each(arguments, names)?, sides[1].each(arguments, names)?));
        match self {
            Formula::Argument => Some(arguments.to_vec()),
            Formula::Arithmetic(operator, sides) => pairwise(both(sides)?, |a, b| operator.small(a, b)),
            Formula::Compare(operator, sides) => pairwise(both(sides)?, |a, b| Some(operator.holds(a.cmp(&b)).into())),
            Formula::If(parts) => {
                let [tests, thens, others] = parts.each_ref().map(|part| part.each(arguments, names));
                let rows = tests?.into_iter().zip(thens?).zip(others?);
                Some(rows.map(|((test, then), other)| if test != 0 { then } else { other }).collect())
            }
            _ => Some(vec![self.number(names)?; arguments.len()]),
        }
    }
}

fn pairwise((mut left, right): (Vec<i64>, Vec<i64>), combine: impl Fn(i64, i64) -> Option<i64>) -> Option<Vec<i64>> {
    for (left, right) in left.iter_mut().zip(right) {
        *left = combine(*left, right)?;
    }
    Some(left)
}
