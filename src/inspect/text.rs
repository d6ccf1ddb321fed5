//! The checks that need no run.

use foldhash::HashSet;

use super::finding::Finding;
use super::inspector::nothing_chosen;
use crate::chance::Form;
use crate::ops::facts::Content;
use crate::resolve::tree::{Call, Callee, Expr, Function, Node, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Callable, Value};
use crate::warning::{CHOICE_IN_MATCH, COPIED_CHOICE, NO_SUCH_RANK, PLUS_IN_LIST, UNUSED_CHOICE};

/// Checks a statement, and the functions that were written in it, which are those from `first` on.
pub fn check_text(statement: &Expr, functions: &[Function], first: usize) -> Vec<Finding> {
    let mut checker = Checker { functions, found: Vec::new(), read: HashSet::default(), is_top_level: true };
    checker.walk(statement);
    checker.is_top_level = false;
    for function in &functions[first..] {
        checker.read.clear();
        checker.walk(&function.body);
    }
    checker.found.sort_by_key(|finding| finding.place().start);
    checker.found
}

struct Checker<'a> {
    functions: &'a [Function],
    found: Vec<Finding>,
    /// The locals that later code reads. The walk goes from the end to the start.
    read: HashSet<Slot>,
    is_top_level: bool,
}

impl Checker<'_> {
    fn walk(&mut self, expr: &Expr) {
        match &expr.node {
            Node::Local { slot, .. } => drop(self.read.insert(*slot)),
            Node::Let(Pattern::Bind(slot), value)
                if !self.is_top_level && !self.read.contains(slot) && value.choice().is_some() =>
            {
                self.found.push(
                    UNUSED_CHOICE.at(expr.span, "nothing reads this name, so its choice makes no difference").into(),
                );
            }
            // Inside a function, the choice may be in a function that is passed to it.
            Node::Form(Form::Odds | Form::Mean | Form::Simulate, parts) if self.is_top_level => {
                let body = &parts[parts.len() - 1];
                self.found.extend(self.function(body).filter(|body| !body.chooses).map(|_| nothing_chosen(body.span)));
            }
            Node::Compare(Comparison::Equal | Comparison::NotEqual, sides) => {
                for (one, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                    if let (Node::Call(call), Some(&Value::Int(rank))) = (&one.tail().node, other.as_constant())
                        && matches!(call.callee, Callee::Operation(id) if id.operation().facts.gives == Some(Content::Ranks))
                    {
                        self.found.extend(no_such_rank(rank, expr.span));
                    }
                }
            }
            Node::List(items) => self.found.extend(
                items
                    .iter()
                    .filter(|item| is_signed_run(item))
                    .map(|item| PLUS_IN_LIST.at(item.span, "these numbers are added, so they are one item").into()),
            ),
            Node::Call(call) => self.check_call(call),
            _ => {}
        }
        expr.parts().into_iter().rev().for_each(|part| self.walk(part));
    }

    fn check_call(&mut self, call: &Call) {
        let Callee::Operation(id) = call.callee else { return };
        if id.operation().facts.repeats_argument
            && let Some(choice) = call.piped.as_ref().or(call.arguments.last()).and_then(Expr::choice)
        {
            self.found.push(COPIED_CHOICE.at(choice, "this choice is made once, so every copy is the same").into());
        } else if id.operation().facts.takes_a_match() {
            let step = call.arguments.first().and_then(|test| self.function(test));
            self.found.extend(step.and_then(|step| step.choice_in_step).map(choice_in_match));
        }
    }

    fn function(&self, expr: &Expr) -> Option<&Function> {
        match &expr.tail().node {
            Node::Closure { code, .. } => Some(&self.functions[*code]),
            Node::Constant(Value::Function(function)) if let Callable::Script(code) = function.callable => {
                Some(&self.functions[code])
            }
            _ => None,
        }
    }
}

/// Whether this is a sum of numbers with just one space at each `+`, as in `0 +1 +2`.
fn is_signed_run(item: &Expr) -> bool {
    let Node::Arithmetic(Arithmetic::Add, sides) = &item.tail().node else { return false };
    let [left, right] = &**sides;
    right.as_constant().is_some()
        && right.span.start == left.span.end + 2
        && (left.as_constant().is_some() || is_signed_run(left))
}

pub(super) fn choice_in_match(choice: Span) -> Finding {
    CHOICE_IN_MATCH.at(choice, "this choice is made anew for each card that is tested").into()
}

pub(super) fn no_such_rank(rank: i64, span: Span) -> Option<Finding> {
    let error = (!(1..=13).contains(&rank)).then(|| NO_SUCH_RANK.at(span, format!("no card has the rank {rank}")))?;
    Some(if rank == 14 { Finding::mended(error, span, "rank", "high_rank") } else { error.into() })
}
