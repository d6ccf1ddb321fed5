//! `expect`, `given` and the conclusion of a proof.

use super::compile::Compiler;
use super::machine::{Machine, Runnable, runnable};
use super::operand::Evaluate;
use super::operator::not_a_truth;
use super::sides::Sides;
use crate::error::{Code, Error};
use crate::resolve::tree::{Claim, Expr, Node};
use crate::source::Span;
use crate::syntax::ast::Logic;
use crate::value::Value;
use crate::wording::grouped;

impl Compiler<'_> {
    pub fn given(&mut self, condition: &Expr) -> Runnable {
        let test = self.test(condition);
        let span = condition.span;
        runnable(move |machine, frame| match test.holds(machine, frame)? {
            true => {
                machine.chance.note_near_miss(|miss| miss.givens_passed += 1);
                Ok(Value::True)
            }
            false => Err(machine.chance.false_given().map_error(|error| error.at(span))),
        })
    }

    /// Code that gives `true`, or else an error that shows the part that is false.
    pub fn claim(&mut self, claim: Claim, condition: &Expr) -> Runnable {
        let span = condition.span;
        match &condition.node {
            Node::Remembered(inner) => self.claim(claim, inner),
            Node::Logic(Logic::And, parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.claim(claim, part)).collect();
                runnable(move |machine, frame| {
                    let mut results = parts.iter().map(|part| part(machine, frame));
                    results.find(|result| !matches!(result, Ok(Value::True))).unwrap_or(Ok(Value::True))
                })
            }
            Node::Compare(comparison, sides) => {
                let left = self.operand(&sides[0]);
                let right = self.operand(&sides[1]);
                let comparison = *comparison;
                let sides = Sides::of(sides, span);
                runnable(move |machine, frame| {
                    let values = [left.get(machine, frame)?, right.get(machine, frame)?];
                    match machine.compare(comparison, &sides, &values[0], &values[1])? {
                        true => Ok(Value::True),
                        false if may_be_false(claim, machine) => Ok(Value::False),
                        false => Err(show_sides(refuted(claim), sides, &values).into()),
                    }
                })
            }
            _ => {
                let condition = self.operand(condition);
                runnable(move |machine, frame| {
                    machine.watch.last_comparison = None;
                    match condition.get(machine, frame)? {
                        Value::True => Ok(Value::True),
                        Value::False if may_be_false(claim, machine) => Ok(Value::False),
                        Value::False => Err(plainly_false(claim, span, machine).into()),
                        other => Err(not_a_truth(&other).at(span).into()),
                    }
                })
            }
        }
    }
}

/// While `holds` looks for errors, a false conclusion is not one.
fn may_be_false(claim: Claim, machine: &Machine<'_>) -> bool {
    claim == Claim::Conclusion && machine.chance.claim_is_outcome()
}

fn refuted(claim: Claim) -> Error {
    match claim {
        Claim::Expectation => Code::Expect.error("this was expected to be true, but it is false"),
        Claim::Returned => Code::BadValue
            .error("this came to its end without a `return`, so there is no result")
            .help("add a last line with the value to give in that case"),
        Claim::Conclusion => Code::Disproved.error("the proof fails: this is not always true"),
    }
}

/// The error for a claim that is no comparison. A replay knows the last one made on the way, which usually explains it.
#[cold]
fn plainly_false(claim: Claim, span: Span, machine: &mut Machine<'_>) -> Error {
    if claim == Claim::Returned {
        return refuted(claim).at(span);
    }
    let error = refuted(claim).label(span, "this is false");
    match machine.watch.last_comparison.take() {
        Some((sides, values)) => show_sides(error, sides, &values),
        None => error,
    }
}

#[cold]
fn show_sides(mut error: Error, sides: Sides, values: &[Value; 2]) -> Error {
    for (span, value) in sides.each.into_iter().zip(values) {
        error = error.label(span, format!("this is {}", value.brief()));
    }
    let unturned = values.each_ref().map(|value| value.shortened(320).replace('^', ""));
    if values[0] != values[1]
        && values[0].as_text().is_none()
        && unturned[0] == unturned[1]
        && !unturned[0].contains('…')
    {
        error =
            error.help("these differ only in facing, since `^` is face up; to ignore that, compare them `face_down`");
    }
    // Two long decks may be alike for all that a label has room for.
    let [left, right] = values.each_ref().map(|value| value.shortened(320));
    if left == values[0].brief() && right == values[1].brief() {
        return error;
    }
    error = error.note(format!("left:  {left}")).note(format!("right: {right}"));
    let [Value::List(left), Value::List(right)] = values else { return error };
    match left.iter().zip(right.iter()).take(1 << 28).enumerate().find(|(_, (a, b))| a != b) {
        Some((index, (a, b))) => error.note(format!(
            "They first differ at position {}: {} and {}.",
            grouped(index + 1),
            a.brief(),
            b.brief()
        )),
        None => error,
    }
}
