//! From resolved expressions to closures. The larger constructs have files of their own.

use super::operand::{Operand, Other, Part, get_all};
use super::{Code, code};
use crate::chance::Recall;
use crate::ops::operators::repeated_key;
use crate::resolve::tree::{self, Expr, Node, Slot};
use crate::source::Span;
use crate::value::{Entries, Entry, Function, Map, Value};

pub struct Compiled {
    pub(super) body: Code,
    pub(super) frame_size: usize,
    pub(super) capture_slots: Vec<Slot>,
    pub(super) own_slot: Option<Slot>,
    /// The globals and the other functions that the body names: what another thread needs in order to run it.
    pub(super) globals: Vec<usize>,
    pub(super) functions: Vec<usize>,
}

pub(super) struct Compiler<'a> {
    table: &'a mut Vec<Value>,
    pub program: &'a [tree::Function],
    /// Whether the code should report its stages and comparisons. Other code pays nothing for that.
    pub watched: bool,
    globals: Vec<usize>,
    pub functions: Vec<usize>,
}

/// Compiles a statement, or one of the program's functions. Its constants are added to the table of `globals`.
pub fn compile(
    function: &tree::Function,
    program: &[tree::Function],
    globals: &mut Vec<Value>,
    watched: bool,
) -> Compiled {
    let mut compiler = Compiler { table: globals, program, watched, globals: Vec::new(), functions: Vec::new() };
    Compiled {
        body: compiler.operand(&function.body).into_code(),
        frame_size: function.frame_size,
        capture_slots: function.capture_slots.clone(),
        own_slot: function.own_slot,
        globals: compiler.globals,
        functions: compiler.functions,
    }
}

impl Compiler<'_> {
    pub fn operand(&mut self, expr: &Expr) -> Operand {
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
            Node::Stage(stage, inner) if self.watched => self.stage(*stage, inner, span),
            Node::Stage(_, inner) => return self.operand(inner),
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
            Node::Let(..) => {
                let binding = self.statement(expr);
                code(move |machine, frame| binding.run(machine, frame).map(|()| Value::None))
            }
            Node::Claim(claim, condition) => self.claim(*claim, condition),
            Node::Given(condition) => self.given(condition),
            Node::Form(kind, parts) => self.form(*kind, parts),
            Node::Remembering(body) => self.remembering(body),
            Node::Remembered(work) => self.remembered(work),
        })
    }

    pub fn operands<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Box<[Operand]> {
        exprs.into_iter().map(|expr| self.operand(expr)).collect()
    }

    fn global(&mut self, index: usize) -> Operand {
        self.globals.push(index);
        Other::Global(index).into()
    }

    fn block(&mut self, items: &[Expr]) -> Operand {
        let Some((last, before)) = items.split_last() else { return self.operand(&Expr::default()) };
        let before = Vec::from_iter(before.iter().map(|item| self.statement(item)));
        let last = self.operand(last);
        if before.is_empty() {
            return last;
        }
        Operand::Code(code(move |machine, frame| {
            for statement in &before {
                statement.run(machine, frame)?;
            }
            last.get(machine, frame)
        }))
    }

    fn template(&mut self, pieces: &[Expr], span: Span) -> Code {
        let pieces = self.operands(pieces);
        code(move |machine, frame| {
            let mut text = String::new();
            for piece in &pieces {
                piece.get(machine, frame)?.append_to(&mut text, machine.budget).map_err(|error| error.at(span))?;
            }
            Ok(text.into())
        })
    }

    fn list(&mut self, items: &[Expr], span: Span) -> Code {
        let items = self.operands(items);
        code(move |machine, frame| {
            Value::List(get_all(&items, machine, frame)?.into())
                .admitted(machine.budget)
                .map_err(|error| error.at(span))
        })
    }

    fn map(&mut self, entries: &[[Expr; 2]], span: Span) -> Code {
        let entries =
            Vec::from_iter(entries.iter().map(|[key, value]| (self.operand(key), self.operand(value), key.span)));
        code(move |machine, frame| {
            let mut map = Entries::default();
            for (key, value, key_span) in &entries {
                let key = key.get(machine, frame)?;
                Map::check_key(&key).map_err(|error| error.at(*key_span))?;
                if map.insert(key.clone(), value.get(machine, frame)?).is_some() {
                    return Err(repeated_key(&key).at(*key_span));
                }
            }
            Value::from(Map::from(map)).admitted(machine.budget).map_err(|error| error.at(span))
        })
    }

    fn closure(&mut self, function: usize, arity: usize, captures: &[Expr], expr: &Expr) -> Code {
        self.functions.push(function);
        let (captures, chooses, span) = (self.operands(captures), expr.chooses, expr.span);
        code(move |machine, frame| {
            let closure = Function::new(Entry::Script(function), arity, get_all(&captures, machine, frame)?, chooses);
            Value::from(closure).admitted(machine.budget).map_err(|error| error.at(span))
        })
    }

    fn remembering(&mut self, body: &Expr) -> Code {
        let body = self.operand(body);
        code(move |machine, frame| {
            let mark = machine.chance.mark();
            let result = body.get(machine, frame);
            machine.chance.forget_unless_chosen(mark);
            result
        })
    }

    fn remembered(&mut self, work: &Expr) -> Code {
        let work = self.operand(work);
        code(move |machine, frame| match machine.chance.recall() {
            Recall::Known(value) => Ok(value),
            Recall::Wanted(mark) => {
                work.get(machine, frame).inspect(|value| machine.chance.remember(mark, value, machine.budget))
            }
            Recall::Unwanted => work.get(machine, frame),
        })
    }
}
