//! Finds the calls by which a game for two is written as one function that changes sides:
//!
//! ```text
//! let wins n = n > 0 and not wins (n - decide 1..3 n)
//! ```
//!
//! That is *negamax*: what is good for whoever moves next is bad for this player, so the result of the call is negated.
//! But `decide` always plays for the outcome of the whole form, so here the opponent would play to lose.
//!
//! The text alone does not show that slip, since the other side may move by a rule, which is a sound game for one. So
//! this only marks the calls. The slip is reported when one `decide` is run under both an odd and an even number of them.

use foldhash::HashMap;

use crate::resolve::tree::{Callee, Expr, Function, Node, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{FunctionId, Value};

/// Which way a function's result goes when some part of it goes up. `true` is greater than `false`.
#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Up,
    Down,
    Unknown,
}

impl Trend {
    fn reversed_if(self, reverses: bool) -> Trend {
        match (self, reverses) {
            (Trend::Up, true) => Trend::Down,
            (Trend::Down, true) => Trend::Up,
            (trend, _) => trend,
        }
    }
}

/// Whether a caller that changes results in these ways turns `Win` into `Lose` and back, or does so for any two names. The text
/// cannot show that, so `tail_calls.rs` asks.
pub fn swaps_two_names(changes: &[(Value, Value)]) -> bool {
    let is_undone = |from: &Value, to: &Value| changes.contains(&(to.clone(), from.clone()));
    changes.iter().any(
        |change| matches!(change, (from @ Value::Text(_), to @ Value::Text(_)) if from != to && is_undone(from, to)),
    )
}

/// The places where a function calls itself, and a greater result of the call makes its own result less.
pub fn negated_recursive_calls(function: &Function, id: FunctionId) -> Vec<Span> {
    let mut search = TrendSearch { function, id, trend_of: HashMap::default(), found: Vec::new() };
    if function.calls_itself {
        search.walk(&function.body, Trend::Up);
    }
    search.found
}

struct TrendSearch<'a> {
    function: &'a Function,
    id: FunctionId,
    /// The trend of each local name, from its uses. The walk goes from the end, so it meets those before the `let`.
    trend_of: HashMap<Slot, Trend>,
    found: Vec<Span>,
}

impl TrendSearch<'_> {
    fn walk(&mut self, expr: &Expr, mut trend: Trend) {
        let parts = expr.parts();
        let constant = |index: usize| parts[index].tail().as_constant();
        let is_own_slot =
            |callee: &Expr| matches!(callee.node, Node::Local { slot, .. } if Some(slot) == self.function.own_slot);
        match &expr.node {
            Node::Local { slot, .. } => {
                let so_far = self.trend_of.entry(*slot).or_insert(trend);
                *so_far = if *so_far == trend { trend } else { Trend::Unknown };
            }
            Node::Let(Pattern::Bind(slot), _) => trend = self.trend_of.remove(slot).unwrap_or(Trend::Unknown),
            Node::Return(_) => trend = Trend::Up,
            Node::Call(call) if trend == Trend::Down => match &call.callee {
                Callee::Known(id) if *id == self.id => self.found.push(expr.span),
                Callee::Value(callee) if is_own_slot(callee) => self.found.push(expr.span),
                _ => {}
            },
            _ => {}
        }
        for (index, part) in parts.iter().enumerate().rev() {
            // Whether the node goes down when this part goes up, if the text shows that.
            let reverses = match &expr.node {
                Node::Not(_) | Node::Negate(_) => Some(true),
                Node::Merged(_) | Node::Remembered(_) | Node::Remembering(_) | Node::Logic(..) => Some(false),
                Node::Returning(_) | Node::Setting(..) | Node::Return(_) => Some(false),
                Node::Let(Pattern::Bind(_), _) | Node::Arithmetic(Arithmetic::Add, _) => Some(false),
                Node::Block(_) => (index == parts.len() - 1).then_some(false),
                Node::Arithmetic(Arithmetic::Subtract, _) => Some(index == 1),
                Node::Arithmetic(Arithmetic::Multiply, _) => constant(1 - index).map(|by| *by < Value::Int(0)),
                Node::Compare(Comparison::Greater | Comparison::AtLeast, _) => Some(index == 1),
                Node::Compare(Comparison::Less | Comparison::AtMost, _) => Some(index == 0),
                Node::Compare(comparison, _) => constant(1 - index)
                    .and_then(Value::as_truth)
                    .map(|truth| truth != (*comparison == Comparison::Equal)),
                // The parts of an `if` are each condition and its result, and then the result of `else`.
                Node::If(..) if index % 2 == 1 || index == parts.len() - 1 => Some(false),
                Node::If(..) if index + 3 == parts.len() => {
                    constant(index + 1).zip(constant(index + 2)).map(|(a, b)| a < b)
                }
                _ => None,
            };
            self.walk(part, reverses.map_or(Trend::Unknown, |reverses| trend.reversed_if(reverses)));
        }
    }
}
