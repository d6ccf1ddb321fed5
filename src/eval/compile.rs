//! From resolved expressions to closures. The larger constructs have files of their own.

use std::rc::Rc;

use super::machine::{Compiled, Runnable, runnable};
use super::operand::{Evaluate, Operand, Other, get_all};
use crate::chance::Recall;
use crate::flow::Exit;
use crate::ops::operators::repeated_key;
use crate::ops::rule::Rule;
use crate::resolve::tree::{self, Expr, Node, Rounds};
use crate::source::Span;
use crate::value::{Callable, Entries, Function, FunctionId, List, Map, Value};

pub(super) struct Compiler<'a> {
    table: &'a mut Vec<Value>,
    pub program: &'a [tree::Function],
    /// Whether the code should report its calls, names and comparisons. Other code pays nothing for that.
    pub watched: bool,
    pub names: &'a [(tree::Slot, Span)],
    globals: Vec<usize>,
    pub functions: Vec<FunctionId>,
}

/// Compiles a statement, or one of the program's functions. Its constants are added to the table of `globals`.
pub fn compile(
    function: &tree::Function,
    program: &[tree::Function],
    globals: &mut Vec<Value>,
    watched: bool,
) -> Compiled {
    let names = &function.names;
    let mut compiler = Compiler { table: globals, program, watched, names, globals: Vec::new(), functions: Vec::new() };
    let body = compiler.operand(&function.body).into_runnable();
    Compiled {
        body: if watched { compiler.watched_body(body, &function.body) } else { body },
        frame_size: function.frame_size,
        capture_slots: function.capture_slots.clone(),
        own_slot: function.own_slot,
        globals: compiler.globals,
        functions: compiler.functions,
        rememberable: (function.calls_itself && !function.chooses).then_some(function.arity),
        goes_round: function.calls_itself
            || function.body.calls(|operation| operation.rule == Rule::Until)
            || function.body.has(&|node| matches!(node, Node::Loop(it) if matches!(it.rounds, Rounds::While(_)))),
    }
}

impl Compiler<'_> {
    pub fn operand(&mut self, expr: &Expr) -> Operand {
        if self.watched
            && let Some(code) = self.watched_operand(expr)
        {
            return Operand::Code(code);
        }
        let span = expr.span;
        Operand::Code(match &expr.node {
            Node::Constant(Value::Int(int)) => return Other::Int(*int).into(),
            Node::Constant(value) => {
                self.table.push(value.clone());
                return self.global(self.table.len() - 1);
            }
            Node::Global(index) => return self.global(*index),
            &Node::Local { slot, last_use } => return Operand::Local { slot, last_use },
            Node::Block(items) => return self.block(items),
            Node::Template(pieces) => self.template(pieces, span),
            Node::List(items) => self.list(items, span),
            Node::Map(entries) => self.map(entries, span),
            Node::Negate(operand) => self.negate(operand),
            Node::Arithmetic(operator, sides) => return self.arithmetic(*operator, sides, span),
            Node::Binary(operator, sides) => self.binary(*operator, sides, span),
            Node::Compare(..) | Node::Not(_) | Node::Logic(..) => self.condition(expr),
            Node::If(arms, otherwise) => self.conditional(arms, otherwise),
            Node::Call(call) => self.call(call, span),
            Node::Closure { code, arity, captures } => self.closure(*code, *arity, captures, expr),
            Node::Loop(looping) => self.looping(looping),
            Node::Break => runnable(|_, _| Err(Exit::Break.into())),
            Node::Return(value) => self.leave_function(value),
            Node::Returning(body) => self.returning(body),
            Node::Setting(_, inner) => return self.operand(inner),
            &Node::Assign(slot, ref value) if !self.watched => {
                let value = self.operand(value);
                runnable(move |machine, frame| {
                    let value = value.get(machine, frame)?;
                    frame[slot].set(value);
                    Ok(Value::None)
                })
            }
            Node::Let(..) | Node::Assign(..) => {
                let binding = self.statement(expr);
                runnable(move |machine, frame| binding.run(machine, frame).map(|()| Value::None))
            }
            Node::Claim(claim, condition) => self.claim(*claim, condition),
            Node::Given(condition) => self.given(condition),
            Node::Form(kind, parts) => self.form(*kind, parts),
            Node::Merged(pipeline) => self.merged(pipeline),
            Node::Chain(_) | Node::SoFar => unreachable!("chains have been nested"),
            Node::Remembering(body) => self.remembering(body),
            Node::Remembered(work) => self.remembered(work),
        })
    }

    pub fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Box<[Operand]> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    pub fn global(&mut self, index: usize) -> Operand {
        self.globals.push(index);
        Other::Global(index).into()
    }

    pub fn block(&mut self, items: &[Expr]) -> Operand {
        let Some((last, before)) = items.split_last() else { return self.operand(&Expr::default()) };
        let before: Vec<_> = before.iter().map(|item| self.statement(item)).collect();
        let last = self.operand(last);
        if before.is_empty() {
            return last;
        }
        Operand::Code(runnable(move |machine, frame| {
            for statement in &before {
                statement.run(machine, frame)?;
            }
            last.get(machine, frame)
        }))
    }

    fn template(&mut self, pieces: &[Expr], span: Span) -> Runnable {
        let pieces = self.operands(pieces);
        runnable(move |machine, frame| {
            let mut text = String::new();
            for piece in &pieces {
                match piece.get(machine, frame)? {
                    // A first piece with a single owner is added to where it lies, as in `"{so_far}, and more"`.
                    Value::Text(start) if text.is_empty() => text = Rc::unwrap_or_clone(start),
                    value => value.append_to(&mut text, machine.budget).map_err(|error| error.at(span))?,
                }
            }
            Ok(text.into())
        })
    }

    fn list(&mut self, items: &[Expr], span: Span) -> Runnable {
        let items = self.operands(items);
        runnable(move |machine, frame| {
            let list = match &*items {
                // `[card]` is how a game adds a card to a pile, or takes one out.
                [item] => match item.get(machine, frame)? {
                    Value::Card(word) => return Ok(List::of_cards(1, std::iter::once(word.card())).into()),
                    item => vec![item],
                },
                _ => get_all(&items, machine, frame)?,
            };
            Ok(Value::from(list).admitted(machine.budget).map_err(|error| error.at(span))?)
        })
    }

    fn map(&mut self, entries: &[[Expr; 2]], span: Span) -> Runnable {
        let entries: Vec<_> =
            entries.iter().map(|[key, value]| (self.operand(key), self.operand(value), key.span)).collect();
        runnable(move |machine, frame| {
            let mut map = Entries::with_capacity(entries.len());
            for (key, value, key_span) in &entries {
                let key = key.get(machine, frame)?;
                Map::check_key(&key).map_err(|error| error.at(*key_span))?;
                if map.insert(key.clone(), value.get(machine, frame)?).is_some() {
                    return Err(repeated_key(&key).at(*key_span).into());
                }
            }
            Ok(Value::from(Map::from(map)).admitted(machine.budget).map_err(|error| error.at(span))?)
        })
    }

    fn closure(&mut self, function: FunctionId, arity: usize, captures: &[Expr], expr: &Expr) -> Runnable {
        self.functions.push(function);
        let captures = self.operands(captures);
        let chooses = expr.chooses;
        let span = expr.span;
        runnable(move |machine, frame| {
            let closure =
                Function::new(Callable::Script(function), arity, get_all(&captures, machine, frame)?, chooses);
            Ok(Value::from(closure).admitted(machine.budget).map_err(|error| error.at(span))?)
        })
    }

    fn remembering(&mut self, body: &Expr) -> Runnable {
        let body = self.operand(body);
        runnable(move |machine, frame| {
            let mark = machine.chance.mark();
            let result = body.get(machine, frame);
            machine.chance.forget_unless_chosen(mark);
            result
        })
    }

    fn remembered(&mut self, work: &Expr) -> Runnable {
        let Node::Loop(looping) = &work.node else { return recalled(self.operand(work)) };
        let (results, slots) = (recalled(Operand::Code(self.loop_for_its_results(looping))), looping.results.clone());
        runnable(move |machine, frame| {
            tree::write_slots(&slots, results(machine, frame)?.parts(), frame);
            Ok(Value::True)
        })
    }
}

fn recalled(work: Operand) -> Runnable {
    runnable(move |machine, frame| match machine.chance.recall() {
        Recall::Known(value) => Ok(value),
        Recall::Wanted(mark) => {
            work.get(machine, frame).inspect(|value| machine.chance.remember(mark, value, machine.budget))
        }
        Recall::Unwanted => work.get(machine, frame),
    })
}
