//! The check for a game that takes the better of stopping and going on, once it has seen how going on turns out.

use std::cmp::Ordering;

use super::finding::Finding;
use super::functions::{Functions, MOST_SOURCE, arguments, has_call, is_local, locals};
use crate::ops::rule::Rule;
use crate::resolve::tree::{Call, Callee, Expr, Node, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::warning::HINDSIGHT;

/// The place of such a pick in the function with this index. If the function makes no choice itself, that is a slip only
/// when it deals from a shuffled deck.
pub fn best_with_hindsight(functions: Functions<'_>, code: usize) -> Option<Span> {
    let function = &functions.all[code];
    (function.calls_itself && function.body.span.range().len() < MOST_SOURCE)
        .then(|| Search { functions, code, futures: Vec::new() }.walk(&function.body))?
}

pub fn hindsight(at: Span) -> Finding {
    HINDSIGHT.at(at, "this picks between stopping and going on when it already knows how the rest turns out").into()
}

struct Search<'a> {
    functions: Functions<'a>,
    code: usize,
    /// The locals that come from the function's call of itself.
    futures: Vec<Slot>,
}

impl Search<'_> {
    fn walk(&mut self, expr: &Expr) -> Option<Span> {
        if let Node::Let(Pattern::Bind(slot), value) = &expr.node
            && self.goes_on(value)
        {
            self.futures.push(*slot);
        }
        let (best, options) = best_of(self.functions, expr).unwrap_or((Ordering::Equal, Vec::new()));
        // A fresh choice is one more die in the pool, and the lesser of a count and a fixed number is a cap.
        let stops = |option: &&&Expr| {
            let is_cap = best == Ordering::Less && matches!(option.node, Node::Constant(_) | Node::Global(_));
            !self.goes_on(option) && !option.may_choose() && !is_cap
        };
        let function = &self.functions.all[self.code];
        for going_on in options.iter().filter(|option| self.goes_on(option)) {
            // What a player stops with is carried on if they do not, unlike the best so far in a search of the deck.
            let is_stake = |slot: Slot| self.functions.reads(going_on, slot) && !is_dealt_from(&function.body, slot);
            if options.iter().filter(stops).any(|stop| function.chooses || locals(stop).into_iter().all(is_stake)) {
                return Some(expr.span);
            }
        }
        expr.parts().into_iter().find_map(|part| self.walk(part))
    }

    fn goes_on(&self, expr: &Expr) -> bool {
        let own_slot = self.functions.all[self.code].own_slot;
        let is_itself = |call: &Call| match &call.callee {
            Callee::Known(code) => *code == self.code,
            Callee::Value(callee) => own_slot.is_some_and(|slot| is_local(callee, slot)),
            Callee::Operation(_) => false,
        };
        has_call(expr, &is_itself) || self.futures.iter().any(|&slot| self.functions.reads(expr, slot))
    }
}

fn is_dealt_from(body: &Expr, slot: Slot) -> bool {
    has_call(body, &|call| {
        matches!(call.callee, Callee::Operation(id) if id.operation().moves_by_position())
            && arguments(call).last().is_some_and(|deck| is_local(deck, slot))
    })
}

/// If an expression gives the greatest or least of some options, which, and those options.
fn best_of<'e>(functions: Functions<'_>, expr: &'e Expr) -> Option<(Ordering, Vec<&'e Expr>)> {
    match &expr.node {
        Node::Call(call) => match (&call.callee, &arguments(call).last()?.tail().node) {
            (Callee::Operation(id), Node::List(options)) if let Rule::Best(best) = id.operation().rule => {
                Some((best, options.iter().collect()))
            }
            _ => {
                let (function, inner) = functions.called(call)?;
                let (best, options) = best_of(inner, function.body.tail())?;
                let is_option = |index: usize| options.iter().any(|option| is_local(option, index));
                Some((
                    best,
                    arguments(call).enumerate().filter(|&(index, _)| is_option(index)).map(|it| it.1).collect(),
                ))
            }
        },
        // `if a > b then a else b`
        Node::If(arms, otherwise) if let [[condition, result]] = &arms[..] => {
            let Node::Compare(comparison, sides) = &condition.tail().node else { return None };
            let is_same = |one: &Expr, other: &Expr| match (&one.tail().node, &other.tail().node) {
                (&Node::Local { slot, .. }, _) => is_local(other.tail(), slot),
                (Node::Constant(one), Node::Constant(other)) => one.is_same(other),
                _ => false,
            };
            let left = match comparison {
                Comparison::Greater | Comparison::AtLeast => Ordering::Greater,
                Comparison::Less | Comparison::AtMost => Ordering::Less,
                Comparison::Equal | Comparison::NotEqual => return None,
            };
            let taken = (0..2).find(|&side| is_same(&sides[side], result) && is_same(&sides[1 - side], otherwise))?;
            Some((if taken == 0 { left } else { left.reverse() }, sides.iter().collect()))
        }
        _ => None,
    }
}
