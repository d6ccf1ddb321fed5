//! The bytecode of a register machine, whose registers are the slots of a function's frame.
//!
//! The ordinary evaluator keeps a call in progress on Rust's stack, where it cannot be copied or compared. In bytecode
//! it is plain data: a function, the index of its next instruction, and its slots.

use crate::chance::Form;
use crate::ops::rule::{Asking, Rule};
use crate::resolve::tree::{Binary, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::Comparison;
use crate::value::number::Arithmetic;
use crate::value::{Callable, FunctionId, Value};

/// One function.
#[derive(Clone)]
pub struct Bytecode {
    /// Its index among the script's functions. Those of the prelude are numbered after them.
    pub function: FunctionId,
    pub is_prelude: bool,
    pub calls_itself: bool,
    /// Whether its own code calls `decide` or `ask`.
    pub decides: bool,
    pub frame_size: usize,
    /// The slots that a call fills with the values that the closure captured, and with the closure itself.
    pub capture_slots: Vec<Slot>,
    pub own_slot: Option<Slot>,
    pub instructions: Vec<Instruction>,
    /// For each instruction, the *live* slots: those whose present values it or a later one may read. A state keeps only
    /// these, so two runs that differ only in what they are done with come to the same state.
    pub live: SlotsByInstruction,
    /// Those of them that are at most joined to other lists, and then sorted, summed or the like. The order of a list in one
    /// cannot matter, so a state keeps it sorted.
    pub unordered: SlotsByInstruction,
    /// For each slot, whether it looks like a running total: nothing is done with it but to add to it, and to give it.
    pub is_total: Vec<bool>,
}

pub type SlotsByInstruction = Vec<Box<[Slot]>>;

#[derive(Clone)]
pub enum SlotOrConstant {
    Slot(Slot),
    Constant(Value),
}

impl SlotOrConstant {
    /// Its value, given the slots of its frame.
    #[inline]
    pub fn among<'a>(&'a self, slots: &'a [Value]) -> &'a Value {
        match self {
            SlotOrConstant::Slot(slot) => &slots[*slot],
            SlotOrConstant::Constant(value) => value,
        }
    }
}

/// The target of a jump is the index of an instruction. Only `EndRound` jumps backwards.
#[derive(Clone)]
pub enum Instruction {
    Copy {
        from: SlotOrConstant,
        to: Slot,
    },
    Compute {
        opcode: Opcode,
        from: Vec<SlotOrConstant>,
        to: Slot,
    },
    Call {
        callee: SlotOrConstant,
        arguments: Vec<SlotOrConstant>,
        to: Slot,
        span: Span,
        /// Whether the function calls itself here and negates the result, as in `not wins rest`.
        is_negated_recursion: bool,
        /// Whether it is written with brackets, as `scores[player]` is.
        gets_part: bool,
    },
    /// `let [first, ..rest] = from`
    Destructure {
        from: SlotOrConstant,
        pattern: Pattern,
    },
    Jump(usize),
    /// Jumps if the truth of `condition` equals `is`.
    JumpIf {
        condition: SlotOrConstant,
        is: bool,
        to: usize,
    },
    /// Starts a `for`. It puts in `to` the list to go through: the items of `from`, or if that is a map, its entries.
    Items {
        from: SlotOrConstant,
        to: Slot,
    },
    /// Moves the first item of a `for`'s list to a slot, or if none is left, jumps out of the loop.
    NextItem {
        list: Slot,
        to: Slot,
        exit: usize,
    },
    /// Ends a round of a `for` or a `while`, and jumps back to its `NextItem` or its test.
    EndRound {
        start: usize,
        /// Where the loop is written, for an error to point at.
        heading: Span,
        /// It is true for a `while`. A `for` always comes to the end of its list.
        may_be_endless: bool,
        /// Whether the loop has a choice or a decision in its text.
        chooses: bool,
    },
    /// The instructions from here up to `end` only work out a value for `to`, and may choose. So they can be skipped if the
    /// chance of each value is known. See `summaries.rs`.
    Summarise {
        end: usize,
        to: Slot,
    },
    Expect(SlotOrConstant),
    Given(SlotOrConstant, Span),
    Return(SlotOrConstant),
}

/// The ways to make a value from others that are part of the language's syntax.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Opcode {
    Negate,
    Not,
    Arithmetic(Arithmetic),
    Binary(Binary),
    Compare(Comparison),
    /// Joins the pieces of a text such as `"{n} cards"`.
    Text,
    List,
    /// Takes keys and values in turn.
    Map,
    /// Takes the values that the function captures.
    Closure {
        code: FunctionId,
        arity: usize,
        chooses: bool,
    },
    /// A form inside the one that is being answered. Takes its body.
    Form(Form),
}

impl Instruction {
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        use Instruction::*;
        let (one, more) = match self {
            Copy { from, .. } | Destructure { from, .. } | JumpIf { condition: from, .. } => (Some(from), &[][..]),
            Expect(from) | Given(from, _) | Return(from) | Items { from, .. } => (Some(from), &[][..]),
            Compute { from, .. } => (None, &from[..]),
            Call { callee, arguments, .. } => (Some(callee), &arguments[..]),
            Jump(_) | EndRound { .. } | NextItem { .. } | Summarise { .. } => (None, &[][..]),
        };
        let list = if let NextItem { list, .. } = self { Some(*list) } else { None };
        more.iter()
            .chain(one)
            .filter_map(|from| if let SlotOrConstant::Slot(slot) = from { Some(*slot) } else { None })
            .chain(list)
    }

    pub fn ends_round(&self) -> bool {
        matches!(self, Instruction::EndRound { .. })
    }

    /// The rule of the operation that this calls, if it names one.
    pub fn rule(&self) -> Option<Rule> {
        if let Instruction::Call { callee: SlotOrConstant::Constant(Value::Function(callee)), .. } = self
            && let Callable::Native(id) = callee.callable
        {
            return Some(id.operation().rule);
        }
        None
    }

    /// How a player is asked, if this calls `decide` or `ask`.
    pub fn asking(&self) -> Option<Asking> {
        if let Some(Rule::Decide(asking)) = self.rule() { Some(asking) } else { None }
    }

    pub fn is_negated_recursion(&self) -> bool {
        matches!(self, Instruction::Call { is_negated_recursion: true, .. })
    }

    pub fn adds_or_subtracts(&self) -> bool {
        matches!(
            self,
            Instruction::Compute {
                opcode: Opcode::Negate | Opcode::Arithmetic(Arithmetic::Add | Arithmetic::Subtract),
                ..
            }
        )
    }

    pub fn writes(&self) -> Vec<Slot> {
        match self {
            Instruction::Copy { to, .. } | Instruction::Compute { to, .. } | Instruction::Call { to, .. } => vec![*to],
            Instruction::Items { to, .. } | Instruction::NextItem { to, .. } => vec![*to],
            Instruction::Destructure { pattern, .. } => pattern.slots(),
            _ => Vec::new(),
        }
    }
}
