//! Tells `odds` when only its mean is wanted, since a count with no bound has a mean but no table of odds.

use crate::chance::Form;
use crate::resolve::tree::{Callee, Expr, Node};

pub fn mark(expr: &mut Expr) {
    if let Node::Chain(links) = &mut expr.node
        && links.get(1).is_some_and(reads_only_mean)
    {
        mark_odds(&mut links[0]);
    } else if reads_only_mean(expr) {
        expr.children().into_iter().for_each(mark_odds);
    }
    expr.children().into_iter().for_each(mark);
}

fn reads_only_mean(expr: &Expr) -> bool {
    matches!(&expr.node, Node::Call(call) if matches!(call.callee, Callee::Operation(id) if id.operation().facts.reads_only_mean))
}

fn mark_odds(expr: &mut Expr) {
    if let Node::Form(form @ Form::Odds, _) = &mut expr.node {
        *form = Form::Mean;
    }
}
