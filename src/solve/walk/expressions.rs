//! Evaluates each kind of expression symbolically. A `frame` holds the local names of the running function, with a
//! symbolic value in the slot for each.
//!
//! Where the program would raise an error, this code just calls `fail`, with no message. The ordinary evaluator makes
//! the message later, when it replays a deal that fails (`witness.rs`).

use super::Solver;
use crate::chance::Form;
use crate::limits::stack;
use crate::ops::operators;
use crate::resolve::tree::{Claim, Expr, Node, Pattern, Slot};
use crate::resolve::{Portion, portions};
use crate::solve::diagram::LeafOp;
use crate::solve::effort::{Result, SolverStop};
use crate::solve::symbolic::{Control, FALSE, NONE, Sym, TRUE};
use crate::syntax::ast::Logic;
use crate::value::{Kind, Value};

/// The walk gives up when less stack than this is left, so that the recursion over the deepest diagram still fits.
const HEADROOM: usize = 8 << 20;

impl Solver<'_> {
    pub fn eval(&mut self, expr: &Expr, frame: &mut [Sym]) -> Result<Sym> {
        let result = self
            .with_room(|solver| solver.effort().spend(1).and_then(|()| solver.eval_node(expr, frame)))
            .and_then(Sym::within_limits);
        // The budget may run out on any small expression, but a call is what the user can recognise and change.
        if let (Err(SolverStop::TooLarge), Node::Call(_)) = (&result, &expr.node) {
            self.blamed.get_or_insert(expr.span);
        }
        result
    }

    /// Goes one level deeper, if there is stack for it.
    fn with_room(&mut self, work: impl FnOnce(&mut Self) -> Result<Sym>) -> Result<Sym> {
        stack::with_room(HEADROOM, || work(self)).unwrap_or(Err(SolverStop::TooLarge))
    }

    fn eval_node(&mut self, expr: &Expr, frame: &mut [Sym]) -> Result<Sym> {
        match &expr.node {
            Node::Constant(value) => Ok(Sym::known(value.clone())),
            Node::Local { slot, .. } => Ok(frame[*slot].clone()),
            Node::Global(index) => Ok(Sym::known(self.program.globals[*index].clone())),
            Node::Remembered(inner) | Node::Remembering(inner) => self.eval(inner, frame),
            Node::Merged(inner) => self.merge_stages(expr.span, |solver| solver.eval(inner, &mut frame.to_vec())),
            Node::Block(items) => items.iter().try_fold(NONE, |_, item| self.eval(item, frame)),
            Node::Let(pattern, value) => {
                let value = self.eval(value, frame)?;
                self.bind(pattern, value, frame).map(|()| NONE)
            }
            Node::List(items) => Ok(Sym::list(self.eval_each(items, frame)?)),
            Node::Map(entries) => self.map_literal(entries, frame),
            Node::Template(pieces) => self.template(pieces, frame),
            Node::Closure { code, arity, captures } => {
                Ok(Sym::closure(*code, *arity, expr.chooses, self.eval_each(captures, frame)?))
            }
            Node::Call(call) => self.call_written(call, expr.span, frame),
            Node::Negate(operand) => {
                let number = self.eval_as(Kind::Number, operand, frame)?;
                self.state.leaf_by_leaf(LeafOp::Negate, &[&number], |numbers| operators::negate(numbers[0]).ok())
            }
            Node::Arithmetic(operator, sides) => {
                let [left, right] = self.eval_sides(sides, frame)?;
                self.arithmetic(*operator, left, right)
            }
            Node::Binary(operator, sides) => {
                let [left, right] = self.eval_sides(sides, frame)?;
                self.binary(*operator, left, right)
            }
            Node::Compare(comparison, sides) => {
                let [left, right] = self.eval_sides(sides, frame)?;
                self.compare(*comparison, &left, &right)
            }
            Node::Not(inner) => {
                let truth = self.eval_as(Kind::Truth, inner, frame)?;
                self.state.not(&truth)
            }
            Node::Logic(logic, operands) => self.assuming(|solver| solver.logic(*logic, operands, frame)),
            Node::If(arms, otherwise) => self.past_exits(|solver| solver.conditional(arms, otherwise, None, frame)),
            Node::Setting(variables, inner) => {
                let Node::If(arms, otherwise) = &inner.node else { unreachable!("only an `if` is marked so") };
                self.past_exits(|solver| solver.conditional(arms, otherwise, Some(variables), frame))
            }
            Node::Assign(slot, value) => {
                frame[*slot] = self.eval(value, frame)?;
                Ok(NONE)
            }
            Node::Loop(looping) => self.past_exits(|solver| solver.looping(looping, frame)),
            Node::Break => self.exit_early(None, frame),
            Node::Return(value) => self.eval(value, frame).and_then(|value| self.exit_early(Some(value), frame)),
            Node::Returning(body) => self.returning(body, frame),
            // After `holds` has found its claim false, it goes through the cases again as `odds`, in case one has an
            // error. A false claim is then an ordinary outcome.
            Node::Claim(Claim::Conclusion, claim) if !self.state.is_proof => self.eval_as(Kind::Truth, claim, frame),
            Node::Claim(_, condition) => self.claim(condition, frame).map(|()| TRUE),
            Node::Given(condition) => {
                let holds = self.eval_as(Kind::Truth, condition, frame)?;
                let is_false = self.state.not(&holds)?;
                self.state.drop_where(&is_false)?;
                if holds == FALSE { Err(SolverStop::Impossible) } else { Ok(TRUE) }
            }
            Node::Chain(_) | Node::SoFar => unreachable!("chains have been nested"),
            Node::Form(kind, parts) => self.inner_form(*kind, parts, frame),
        }
    }

    pub fn eval_each(&mut self, exprs: &[Expr], frame: &mut [Sym]) -> Result<Vec<Sym>> {
        exprs.iter().map(|expr| self.eval(expr, frame)).collect()
    }

    fn eval_sides(&mut self, [left, right]: &[Expr; 2], frame: &mut [Sym]) -> Result<[Sym; 2]> {
        Ok([self.eval(left, frame)?, self.eval(right, frame)?])
    }

    /// Evaluates an expression that must be of one kind.
    pub fn eval_as(&mut self, kind: Kind, expr: &Expr, frame: &mut [Sym]) -> Result<Sym> {
        let value = self.eval(expr, frame)?;
        self.state.of_kind(kind, value)
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Sym, frame: &mut [Sym]) -> Result<()> {
        match pattern {
            Pattern::Ignore => {}
            Pattern::Bind(slot) => frame[*slot] = value,
            Pattern::List { items: parts, rest, .. } => {
                let items = self.listed(&value)?;
                let Some(parts) = portions(parts, *rest, items.len()) else { return self.state.fail() };
                for (part, portion) in parts {
                    match portion {
                        Portion::Item(index) => self.bind(part, items[index].clone(), frame)?,
                        Portion::Rest(range) => self.bind(part, Sym::list(items[range].to_vec()), frame)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn map_literal(&mut self, entries: &[[Expr; 2]], frame: &mut [Sym]) -> Result<Sym> {
        let mut keys = Vec::new();
        let mut values = Vec::new();
        for [key, value] in entries {
            let key = self.eval(key, frame)?;
            if key.facts().holds_function {
                return self.state.fail();
            }
            let key = self.concretise(&key)?;
            values.push(self.eval(value, frame)?);
            if keys.contains(&key) {
                return self.state.fail();
            }
            keys.push(key);
        }
        Ok(Sym::map(keys.into(), values))
    }

    /// A text with values in it, such as `"{n} cards"`.
    fn template(&mut self, pieces: &[Expr], frame: &mut [Sym]) -> Result<Sym> {
        let effort = self.effort().clone();
        let mut text = Sym::known("");
        for piece in pieces {
            let piece = self.eval(piece, frame)?;
            let piece = if piece.facts().holds_function {
                Sym::known(self.concretise(&piece)?)
            } else {
                self.collapse(&piece)?
            };
            let piece = self.state.leaf_by_leaf(LeafOp::Print, &[&piece], |values| {
                values[0].printed(&effort.budget).ok().map(Value::from)
            })?;
            text = self.join(text, piece)?;
        }
        Ok(text)
    }

    /// A chain of `and` or of `or`. Each operand runs under the guard that those before it have not decided the answer.
    fn logic(&mut self, logic: Logic, operands: &[Expr], frame: &mut [Sym]) -> Result<Sym> {
        let mut undecided = TRUE;
        let mut goes_on = TRUE;
        for operand in operands {
            self.state.assume(&goes_on);
            let Some(truth) = self.under(&TRUE, |solver| solver.eval_as(Kind::Truth, operand, frame))? else { break };
            goes_on = if logic == Logic::And { truth } else { self.state.not(&truth)? };
            undecided = self.state.and(&undecided, &goes_on)?;
            if undecided == FALSE {
                break;
            }
        }
        if logic == Logic::And { Ok(undecided) } else { self.state.not(&undecided) }
    }

    /// An `if` with its `else if` arms. Each side runs under its guard, and their values are merged.
    /// If it sets variables, the first side runs on a copy of the frame, and those in `set` are merged too.
    fn conditional(
        &mut self,
        arms: &[[Expr; 2]],
        otherwise: &Expr,
        set: Option<&[Slot]>,
        frame: &mut [Sym],
    ) -> Result<Sym> {
        self.effort().spend(1)?;
        let Some(([condition, result], later)) = arms.split_first() else { return self.eval(otherwise, frame) };
        let truth = self.eval_as(Kind::Truth, condition, frame)?;
        let path_condition = self.state.path_condition().clone();
        let mut copy = set.filter(|_| truth.value().is_none()).map(|_| frame.to_vec());
        let then = self.under(&truth, |solver| solver.eval(result, copy.as_deref_mut().unwrap_or(frame)))?;
        let is_false = self.state.not(&truth)?;
        let rest = self.under(&is_false, |solver| {
            // If the first side split the case, the condition may now hold in every deal that is left.
            if *solver.state.path_condition() != path_condition {
                solver.state.check_reachable()?;
            }
            solver.with_room(|solver| solver.conditional(later, otherwise, set, frame))
        })?;
        match (copy.filter(|_| then.is_some()), &rest) {
            (Some(copy), Some(_)) => self.merge_variables(&truth, set.unwrap_or_default(), &copy, frame)?,
            (Some(copy), None) => frame.clone_from_slice(&copy),
            (None, _) => {}
        }
        match (then, rest) {
            (Some(then), Some(rest)) => self.state.merge(&truth, &then, &rest),
            (then, rest) => then.or(rest).ok_or(SolverStop::Impossible),
        }
    }

    /// Fails where a claim is false. The parts of an `and` are checked one by one, which saves building the diagram of
    /// them all.
    fn claim(&mut self, condition: &Expr, frame: &mut [Sym]) -> Result<()> {
        if let Node::Logic(Logic::And, parts) = &condition.node {
            return parts.iter().try_for_each(|part| self.claim(part, frame));
        }
        let holds = self.eval_as(Kind::Truth, condition, frame)?;
        let is_false = self.state.not(&holds)?;
        self.state.fail_where(&is_false)
    }

    /// A `prove` or an `odds` inside the form that is being solved. The inner form treats the outer one's cards as
    /// fixed, and not as random. So the case is split until all that its body captures is known, and the ordinary
    /// evaluator then answers it.
    fn inner_form(&mut self, form: Form, parts: &[Expr], frame: &mut [Sym]) -> Result<Sym> {
        let body = self.eval_each(parts, frame)?.pop().unwrap_or(NONE);
        if form == Form::Simulate {
            return self.state.fail();
        }
        let body = self.concretise(&body)?;
        self.state.check_reachable()?;
        let answer = self.compiled(parts[parts.len() - 1].span, |evaluator| evaluator.run_form(form, &body))?;
        answer.map(Sym::known).ok_or(SolverStop::TooLarge)
    }
}
