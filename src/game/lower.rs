//! From a resolved function to its instructions.

use super::code::{Code, Instruction, Operand, Work, live_slots};
use crate::resolve::tree::{self, Call, Callee, Claim, Expr, Node, Pattern, Slot};
use crate::syntax::ast::Logic;
use crate::value::{Callable, Function, Value};

/// The functions that some code can name, and the number of the first of them.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub functions: &'a [tree::Function],
    pub first_id: usize,
    pub globals: &'a [Value],
}

pub fn lower(id: usize, scope: Scope<'_>) -> Code {
    let function = &scope.functions[id - scope.first_id];
    let size = function.frame_size;
    let mut lowering = Lowering { scope, instructions: Vec::new(), free_slot: size, frame_size: size };
    lowering.result(&function.body, None);
    Code {
        id,
        is_prelude: scope.first_id > 0,
        calls_itself: function.calls_itself,
        is_repeat: false,
        frame_size: lowering.frame_size,
        capture_slots: function.capture_slots.clone(),
        own_slot: function.own_slot,
        live: live_slots(&lowering.instructions),
        instructions: lowering.instructions,
    }
}

struct Lowering<'a> {
    scope: Scope<'a>,
    instructions: Vec<Instruction>,
    /// The slots from this one on hold no part of an expression that is under way.
    free_slot: Slot,
    frame_size: usize,
}

impl Lowering<'_> {
    fn spare_slot(&mut self) -> Slot {
        self.free_slot += 1;
        self.frame_size = self.frame_size.max(self.free_slot);
        self.free_slot - 1
    }

    fn operand(&mut self, expr: &Expr) -> Operand {
        match &expr.node {
            Node::Constant(value) => Operand::Constant(value.clone()),
            Node::Global(index) => Operand::Constant(self.scope.globals[*index].clone()),
            Node::Local { slot, .. } => Operand::Slot(*slot),
            Node::Stage(_, inner) | Node::Remembered(inner) => self.operand(inner),
            _ => {
                let slot = self.spare_slot();
                self.result(expr, Some(slot));
                Operand::Slot(slot)
            }
        }
    }

    /// Puts an expression's value in a slot, or with none, returns it.
    fn result(&mut self, expr: &Expr, to: Option<Slot>) {
        let free_slot = self.free_slot;
        match &expr.node {
            Node::Stage(_, inner) | Node::Merged(inner) | Node::Remembered(inner) | Node::Remembering(inner) => {
                self.result(inner, to)
            }
            Node::Block(items) if let Some((last, before)) = items.split_last() => {
                before.iter().for_each(|statement| self.statement(statement));
                self.result(last, to);
            }
            Node::If(arms, otherwise) => {
                let mut exits = Vec::new();
                for [condition, result] in arms {
                    let skip = self.jump_if(condition, false);
                    self.result(result, to);
                    exits.extend(to.map(|_| self.jump()));
                    self.land([skip]);
                }
                self.result(otherwise, to);
                self.land(exits);
            }
            Node::Logic(logic, operands) => {
                let decisive = *logic == Logic::Or;
                let decided: Vec<_> = operands.iter().map(|operand| self.jump_if(operand, decisive)).collect();
                self.give(Operand::Constant((!decisive).into()), to);
                let exit = to.map(|_| self.jump());
                self.land(decided);
                self.give(Operand::Constant(decisive.into()), to);
                self.land(exit);
            }
            // A false conclusion is an outcome like any other, since a decision may be able to avoid it.
            Node::Claim(Claim::Conclusion, claim) => self.result(claim, to),
            Node::Let(..) | Node::Claim(..) | Node::Given(_) => {
                self.statement(expr);
                self.give(Operand::Constant(Value::True), to);
            }
            Node::Constant(_) | Node::Global(_) | Node::Local { .. } => {
                let from = self.operand(expr);
                self.give(from, to);
            }
            _ => {
                let slot = to.unwrap_or_else(|| self.spare_slot());
                let instruction = if let Node::Call(call) = &expr.node {
                    self.call(call, expr, slot)
                } else {
                    self.compute(expr, slot)
                };
                self.instructions.push(instruction);
                self.instructions.extend(to.is_none().then_some(Instruction::Return(Operand::Slot(slot))));
            }
        }
        self.free_slot = free_slot;
    }

    fn give(&mut self, from: Operand, to: Option<Slot>) {
        self.instructions.push(match to {
            Some(to) => Instruction::Copy { from, to },
            None => Instruction::Return(from),
        });
    }

    fn statement(&mut self, statement: &Expr) {
        let free_slot = self.free_slot;
        let instruction = match &statement.node {
            Node::Let(Pattern::Bind(slot), value) => return self.result(value, Some(*slot)),
            Node::Let(pattern, value) => Instruction::TakeApart { from: self.operand(value), pattern: pattern.clone() },
            Node::Claim(_, condition) => Instruction::Expect(self.operand(condition)),
            Node::Given(condition) => Instruction::Given(self.operand(condition), statement.span),
            _ => Instruction::TakeApart { from: self.operand(statement), pattern: Pattern::Ignore },
        };
        self.instructions.push(instruction);
        self.free_slot = free_slot;
    }

    fn compute(&mut self, expr: &Expr, to: Slot) -> Instruction {
        let work = match expr.node {
            Node::Template(_) => Work::Text,
            Node::List(_) => Work::List,
            Node::Map(_) => Work::Map,
            Node::Negate(_) => Work::Negate,
            Node::Not(_) => Work::Not,
            Node::Arithmetic(operator, _) => Work::Arithmetic(operator),
            Node::Binary(operator, _) => Work::Binary(operator),
            Node::Compare(comparison, _) => Work::Compare(comparison),
            Node::Closure { code, arity, .. } => Work::Closure { code, arity, chooses: expr.chooses },
            Node::Form(form, _) => Work::Form(form),
            _ => unreachable!("chains have been nested, and the other nodes have instructions of their own"),
        };
        Instruction::Compute { work, from: expr.parts().into_iter().map(|part| self.operand(part)).collect(), to }
    }

    fn call(&mut self, call: &Call, expr: &Expr, to: Slot) -> Instruction {
        let piped = call.piped.as_ref().map(|deck| self.operand(deck));
        let arity = call.arguments.len() + usize::from(piped.is_some());
        let callee = match &call.callee {
            Callee::Operation(id) => Operand::Constant(id.as_function(Vec::new())),
            &Callee::Known(index) => {
                let (code, chooses) =
                    (Callable::Script(self.scope.first_id + index), self.scope.functions[index].chooses);
                Operand::Constant(Function::new(code, arity, Vec::new(), chooses).into())
            }
            Callee::Value(callee) => self.operand(callee),
        };
        let arguments = call.arguments.iter().map(|argument| self.operand(argument)).chain(piped).collect();
        Instruction::Call { callee, arguments, to, span: expr.span }
    }

    /// Gives the jump's index, for it to [land](Lowering::land) later.
    fn jump_if(&mut self, condition: &Expr, is: bool) -> usize {
        let free_slot = self.free_slot;
        let condition = self.operand(condition);
        self.free_slot = free_slot;
        self.instructions.push(Instruction::JumpIf { condition, is, to: 0 });
        self.instructions.len() - 1
    }

    fn jump(&mut self) -> usize {
        self.instructions.push(Instruction::Jump(0));
        self.instructions.len() - 1
    }

    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.instructions.len();
        for jump in jumps {
            if let Instruction::Jump(to) | Instruction::JumpIf { to, .. } = &mut self.instructions[jump] {
                *to = here;
            }
        }
    }
}
