//! Marks the work that a choice follows, which a search can then do once rather than once for each case.

use crate::resolve::tree::{Expr, Node};

/// A mark in the wrong place costs time, but changes no result.
pub fn remembering(mut body: Expr) -> Expr {
    let mut marked = false;
    let span = body.span;
    remember_work(&mut body, false, &mut marked);
    if marked { Node::Remembering(Box::new(body)).at(span) } else { body }
}

/// Gives whether the expression names a choice.
fn remember_work(expr: &mut Expr, choice_follows: bool, marked: &mut bool) -> bool {
    // These have an effect on the frame or on the case, so it is the work inside them that is remembered.
    let is_wrapper = matches!(expr.node, Node::Let(..) | Node::Claim(..) | Node::Given(_));
    let is_work = !matches!(expr.node, Node::Constant(_) | Node::Local { .. } | Node::Global(_) | Node::Closure { .. });
    let mut chooses = expr.chooses;
    for child in expr.children().into_iter().rev() {
        chooses |= remember_work(child, chooses || (is_wrapper && choice_follows), marked);
    }
    if choice_follows && is_work && !is_wrapper {
        *marked = true;
        let span = expr.span;
        *expr = Node::Remembered(Box::new(std::mem::take(expr))).at(span);
    }
    chooses
}
