//! Compiles a resolved function to bytecode: one of the script's, or one of those in `prelude.trick`.

use foldhash::HashMap;

use super::bytecode::{Bytecode, Instruction, Opcode, SlotOrConstant};
use super::liveness::{live_and_unordered, totals};
use super::sides::negated_recursive_calls;
use crate::optimize::optimize;
use crate::resolve::tree::{self, Call, Callee, Claim, Expr, Loop, Node, Pattern, Rounds, Slot};
use crate::resolve::{self, Names, TopLevel};
use crate::solve::ProgramView;
use crate::source::{Sources, Span};
use crate::syntax::ast::Logic;
use crate::value::{Callable, Function, FunctionId, OperationId, Value};
use crate::{ops, syntax};

struct Prelude {
    functions: Vec<tree::Function>,
    /// For each operation that the prelude defines, the index of its function.
    by_operation: HashMap<OperationId, FunctionId>,
    names: Names,
}

thread_local! {
    static PRELUDE: Prelude = read_prelude();
}

fn read_prelude() -> Prelude {
    let mut sources = Sources::default();
    let source = sources.add("prelude", include_str!("prelude.trick").to_owned()).expect("the prelude is short");
    let mut program = tree::Program::default();
    let mut names = TopLevel { older: &Names::default(), newer: Names::default() };
    for statement in syntax::parse(source).expect("the prelude parses") {
        let first = program.functions.len();
        let resolved = resolve::statement(&statement, source, &mut names, &mut program, false);
        optimize(&mut resolved.expect("the prelude resolves"), &mut program.functions[first..], false);
    }
    let by_operation = names.newer.iter().filter_map(|(name, global)| ops::named(name).zip(global.signature.code));
    Prelude { by_operation: by_operation.collect(), functions: program.functions, names: names.newer }
}

/// The prelude's function for an operation, if it has one.
pub fn prelude_function(operation: OperationId, script: ProgramView<'_>) -> Option<FunctionId> {
    PRELUDE.with(|prelude| prelude.by_operation.get(&operation).map(|&id| after(script.functions.len(), id)))
}

pub fn prelude_function_named(name: &str, script: ProgramView<'_>) -> FunctionId {
    let id = PRELUDE.with(|prelude| prelude.names[name].signature.code);
    after(script.functions.len(), id.expect("the prelude defines only functions"))
}

/// The prelude's functions are numbered after the script's.
fn after(earlier_functions: usize, id: FunctionId) -> FunctionId {
    FunctionId::new(earlier_functions + id.index())
}

pub fn lower(function: FunctionId, script: ProgramView<'_>) -> Bytecode {
    let count = script.functions.len();
    match function.index().checked_sub(count) {
        None => lower_from(script, 0, function),
        Some(index) => {
            PRELUDE.with(|it| lower_from(ProgramView { functions: &it.functions, globals: &[] }, count, index.into()))
        }
    }
}

fn lower_from(program: ProgramView<'_>, first_number: usize, index: FunctionId) -> Bytecode {
    let function = &program.functions[index];
    let mut lowering = Lowering {
        program,
        first_number,
        has_parameters: function.arity > 0,
        negated_calls: negated_recursive_calls(function, index),
        instructions: Vec::new(),
        breaks: Vec::new(),
        free_slot: function.frame_size,
        frame_size: function.frame_size,
    };
    lowering.body(function);
    let (live, unordered) = live_and_unordered(&lowering.instructions);
    Bytecode {
        function: after(first_number, index),
        is_prelude: first_number > 0,
        calls_itself: function.calls_itself,
        decides: lowering.instructions.iter().any(|instruction| instruction.asking().is_some()),
        frame_size: lowering.frame_size,
        capture_slots: function.capture_slots.clone(),
        own_slot: function.own_slot,
        live,
        unordered,
        is_total: totals(&lowering.instructions, lowering.frame_size),
        instructions: lowering.instructions,
    }
}

struct Lowering<'a> {
    /// The functions and globals that the code can name: the script's, or the prelude's.
    program: ProgramView<'a>,
    /// What is added to an index into those functions to give a [`Bytecode::function`]. It is 0 for the script.
    first_number: usize,
    /// A function with no parameters is the braces of a form, which run only once.
    has_parameters: bool,
    negated_calls: Vec<Span>,
    instructions: Vec<Instruction>,
    /// The jumps out of the innermost loop, so far.
    breaks: Vec<usize>,
    /// The function's own slots come first, and then temporaries, which are used as a stack. This is the top of it.
    free_slot: Slot,
    frame_size: usize,
}

impl Lowering<'_> {
    fn temporary(&mut self) -> Slot {
        self.free_slot += 1;
        self.frame_size = self.frame_size.max(self.free_slot);
        self.free_slot - 1
    }

    /// Emits whatever is needed to work out an expression, and gives where its value then is.
    fn operand(&mut self, expr: &Expr) -> SlotOrConstant {
        match &expr.node {
            Node::Constant(value) => SlotOrConstant::Constant(value.clone()),
            Node::Global(index) => SlotOrConstant::Constant(self.program.globals[*index].clone()),
            Node::Local { slot, .. } => SlotOrConstant::Slot(*slot),
            Node::Remembered(inner) => self.operand(inner),
            _ => {
                let slot = self.temporary();
                self.store(expr, slot);
                SlotOrConstant::Slot(slot)
            }
        }
    }

    /// Whether a summary might save work. One choice alone needs none.
    fn may_summarise(&self, expr: &Expr) -> bool {
        let last = expr.tail();
        let is_one_operation = matches!(&last.node, Node::Call(call) if matches!(call.callee, Callee::Operation(_)))
            && expr.choice() == Some(last.span)
            && !last.parts().into_iter().any(Expr::may_choose);
        self.first_number == 0 && expr.may_choose() && !is_one_operation
    }

    /// Emits a whole function. Its summary goes by its arguments, which often come again when the values that they were worked
    /// out from do not, as in `throw (min [3, armies.attack])`.
    fn body(&mut self, function: &tree::Function) {
        if !self.has_parameters || function.calls_itself || !self.may_summarise(&function.body) {
            return self.result(&function.body, None);
        }
        let (mark, to) = (self.jump(), self.temporary());
        self.result(&function.body, None);
        self.instructions[mark] = Instruction::Summarise { end: self.instructions.len(), to };
        self.give(SlotOrConstant::Slot(to), None);
    }

    /// Emits the code that puts an expression's value in a slot.
    fn store(&mut self, expr: &Expr, to: Slot) {
        if expr.has_effects() || !self.may_summarise(expr) {
            return self.result(expr, Some(to));
        }
        let mark = self.jump();
        self.result(expr, Some(to));
        self.instructions[mark] = Instruction::Summarise { end: self.instructions.len(), to };
    }

    /// Emits the code that puts an expression's value in a slot, or with no slot, returns it from the function.
    fn result(&mut self, expr: &Expr, to: Option<Slot>) {
        let free_slot = self.free_slot;
        match &expr.node {
            // These five only wrap an expression, with a hint for the ordinary evaluator or another engine.
            Node::Merged(inner) | Node::Remembered(inner) | Node::Remembering(inner) => self.result(inner, to),
            Node::Returning(inner) | Node::Setting(_, inner) => self.result(inner, to),
            Node::Return(value) => self.result(value, None),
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
                // One true operand settles `or`, and one false operand settles `and`.
                let decisive = *logic == Logic::Or;
                let decided: Vec<_> = operands.iter().map(|operand| self.jump_if(operand, decisive)).collect();
                self.give(SlotOrConstant::Constant((!decisive).into()), to);
                let exit = to.map(|_| self.jump());
                self.land(decided);
                self.give(SlotOrConstant::Constant(decisive.into()), to);
                self.land(exit);
            }
            // The *conclusion* is the last expression of a proof. If it is false, that is an outcome and not a failure,
            // since a decision may be able to avoid it.
            Node::Claim(Claim::Conclusion, claim) => self.result(claim, to),
            Node::Let(..) | Node::Claim(..) | Node::Given(_) | Node::Loop(_) | Node::Assign(..) | Node::Break => {
                self.statement(expr);
                let value = if let Node::Assign(..) = expr.node { Value::None } else { Value::True };
                self.give(SlotOrConstant::Constant(value), to);
            }
            Node::Constant(_) | Node::Global(_) | Node::Local { .. } => {
                let from = self.operand(expr);
                self.give(from, to);
            }
            _ => {
                let slot = to.unwrap_or_else(|| self.temporary());
                let instruction = if let Node::Call(call) = &expr.node {
                    self.call(call, expr, slot)
                } else {
                    self.compute(expr, slot)
                };
                self.instructions.push(instruction);
                self.instructions.extend(to.is_none().then_some(Instruction::Return(SlotOrConstant::Slot(slot))));
            }
        }
        self.free_slot = free_slot;
    }

    fn give(&mut self, from: SlotOrConstant, to: Option<Slot>) {
        self.instructions.push(match to {
            Some(to) => Instruction::Copy { from, to },
            None => Instruction::Return(from),
        });
    }

    fn statement(&mut self, statement: &Expr) {
        let free_slot = self.free_slot;
        let instruction = match &statement.node {
            Node::Let(Pattern::Bind(slot), value) | Node::Assign(slot, value) => {
                return self.store(value, *slot);
            }
            Node::Block(items) => return items.iter().for_each(|item| self.statement(item)),
            Node::Remembered(inner) | Node::Remembering(inner) => return self.statement(inner),
            Node::Loop(looping) => return self.looping(looping),
            Node::Break => {
                self.breaks.push(self.instructions.len());
                Instruction::Jump(0)
            }
            Node::Let(pattern, value) => {
                Instruction::Destructure { from: self.operand(value), pattern: pattern.clone() }
            }
            Node::Claim(_, condition) => Instruction::Expect(self.operand(condition)),
            Node::Given(condition) => Instruction::Given(self.operand(condition), statement.span),
            _ => Instruction::Destructure { from: self.operand(statement), pattern: Pattern::Ignore },
        };
        self.instructions.push(instruction);
        self.free_slot = free_slot;
    }

    /// Emits a loop: its test or its `NextItem`, which jumps out when it is over, then its body, and an `EndRound`.
    ///
    /// A loop that chooses, and leaves just one variable for what follows, is summarised as an expression is.
    fn looping(&mut self, Loop { rounds, body, heading, results, .. }: &Loop) {
        let free_slot = self.free_slot;
        let chooses = body.may_choose() || matches!(rounds, Rounds::While(test) if test.may_choose());
        let may_come_again = self.has_parameters || !self.breaks.is_empty();
        let (Rounds::Each(_, first) | Rounds::While(first)) = rounds;
        let may_return = body.has(&|node| matches!(node, Node::Return(_)));
        let is_summarised = chooses && may_come_again && results.len() == 1 && !may_return && !first.has_effects();
        let (start, exit) = match rounds {
            Rounds::While(test) => {
                self.instructions.extend(is_summarised.then_some(Instruction::Jump(0)));
                (self.instructions.len(), self.jump_if(test, false))
            }
            Rounds::Each(pattern, whole) => {
                let (from, list, item) = (self.operand(whole), self.temporary(), self.temporary());
                self.instructions.push(Instruction::Items { from, to: list });
                self.instructions.extend(is_summarised.then_some(Instruction::Jump(0)));
                let start = self.instructions.len();
                self.instructions.push(Instruction::NextItem { list, to: item, exit: 0 });
                let from = SlotOrConstant::Slot(item);
                self.instructions.push(match *pattern {
                    Pattern::Bind(to) => Instruction::Copy { from, to },
                    _ => Instruction::Destructure { from, pattern: pattern.clone() },
                });
                (start, start)
            }
        };
        let outer = std::mem::replace(&mut self.breaks, vec![exit]);
        self.statement(body);
        let may_be_endless = matches!(rounds, Rounds::While(_));
        self.instructions.push(Instruction::EndRound { start, heading: *heading, may_be_endless, chooses });
        let exits = std::mem::replace(&mut self.breaks, outer);
        self.land(exits);
        if is_summarised {
            self.instructions[start - 1] = Instruction::Summarise { end: self.instructions.len(), to: results[0] };
        }
        self.free_slot = free_slot;
    }

    /// Emits the code for the operands of one instruction, in order.
    ///
    /// An operand that is a variable is usually just its slot, which is read when the instruction runs. That is too
    /// late in `[stock, top from stock]`, where the second operand changes the first. So if any operand sets a
    /// variable, each is copied to a temporary in its turn.
    fn operands(&mut self, parts: Vec<&Expr>) -> Vec<SlotOrConstant> {
        let must_copy = parts.iter().any(|part| part.has_effects());
        let operand = |part: &Expr| {
            if !must_copy {
                return self.operand(part);
            }
            let slot = self.temporary();
            self.result(part, Some(slot));
            SlotOrConstant::Slot(slot)
        };
        parts.into_iter().map(operand).collect()
    }

    fn compute(&mut self, expr: &Expr, to: Slot) -> Instruction {
        let opcode = match expr.node {
            Node::Template(_) => Opcode::Text,
            Node::List(_) => Opcode::List,
            Node::Map(_) => Opcode::Map,
            Node::Negate(_) => Opcode::Negate,
            Node::Not(_) => Opcode::Not,
            Node::Arithmetic(operator, _) => Opcode::Arithmetic(operator),
            Node::Binary(operator, _) => Opcode::Binary(operator),
            Node::Compare(comparison, _) => Opcode::Compare(comparison),
            Node::Closure { code, arity, .. } => Opcode::Closure { code, arity, chooses: expr.chooses },
            Node::Form(form, _) => Opcode::Form(form),
            _ => unreachable!("chains have been nested, and the other nodes have instructions of their own"),
        };
        Instruction::Compute { opcode, from: self.operands(expr.parts()), to }
    }

    fn call(&mut self, call: &Call, expr: &Expr, to: Slot) -> Instruction {
        let mut parts = self.operands(expr.parts()).into_iter();
        let piped = call.piped.as_ref().and_then(|_| parts.next());
        let arity = call.arguments.len() + usize::from(piped.is_some());
        let callee = match &call.callee {
            Callee::Operation(id) => SlotOrConstant::Constant(id.as_function(Vec::new())),
            &Callee::Known(index) => {
                let (code, chooses) =
                    (Callable::Script(after(self.first_number, index)), self.program.functions[index].chooses);
                SlotOrConstant::Constant(Function::new(code, arity, Vec::new(), chooses).into())
            }
            Callee::Value(_) => parts.next().unwrap_or_else(|| unreachable!("the callee is one of the parts")),
        };
        let arguments = parts.chain(piped).collect();
        let is_negated_recursion = self.negated_calls.contains(&expr.span);
        let gets_part = matches!(call.callee, Callee::Operation(id) if id == ops::get_part());
        Instruction::Call { callee, arguments, to, span: expr.span, is_negated_recursion, gets_part }
    }

    /// Emits a jump whose target is not known yet, and gives its index, for [`Lowering::land`] to fill that in.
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

    /// Points some jumps at the next instruction to be emitted.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.instructions.len();
        for jump in jumps {
            if let Instruction::Jump(to) | Instruction::JumpIf { to, .. } | Instruction::NextItem { exit: to, .. } =
                &mut self.instructions[jump]
            {
                *to = here;
            }
        }
    }
}
