//! The resolved program. Names have become slots, pipelines have become calls, and steps have become functions.

use crate::chance::Form;
use crate::frontend::Origin;
use crate::ops::Operation;
use crate::source::Span;
use crate::syntax::ast::{Comparison, Logic};
use crate::value::number::Arithmetic;
use crate::value::{FunctionId, OperationId, Text, Value};

/// An index into the frame of the running function.
pub type Slot = usize;

/// The values in some slots of a frame, such as the variables that a loop carries. Each engine has its own type of value.
pub fn read_slots<T: Clone>(slots: &[Slot], frame: &[T]) -> Vec<T> {
    slots.iter().map(|&slot| frame[slot].clone()).collect()
}

/// Puts back what [`read_slots`] gave.
pub fn write_slots<T>(slots: &[Slot], values: impl IntoIterator<Item = T>, frame: &mut [T]) {
    slots.iter().zip(values).for_each(|(&slot, value)| frame[slot] = value);
}

/// All that a session has defined. Both tables only grow, and a global is assigned once.
#[derive(Default)]
pub struct Program {
    pub functions: Vec<Function>,
    /// The values of top-level names, and of the constants that compiled code refers to.
    pub globals: Vec<Value>,
}

impl Program {
    /// The id that the next function to be added will have.
    pub fn next_function(&self) -> FunctionId {
        FunctionId::new(self.functions.len())
    }
}

/// A function's frame holds its arguments first, and then its captured values and locals, in the order they were met.
#[derive(Clone, Default)]
pub struct Function {
    pub arity: usize,
    pub frame_size: usize,
    pub capture_slots: Vec<Slot>,
    /// Where a local function that calls itself finds itself.
    pub own_slot: Option<Slot>,
    pub body: Expr,
    /// Whether it names anything that makes a choice.
    pub chooses: bool,
    pub calls_itself: bool,
    /// If it is a step, a choice among its arguments, which looks as if it were made just once.
    pub choice_in_step: Option<Span>,
    /// Where each parameter and each `let` got its name, for a trace.
    pub names: Vec<(Slot, Span)>,
    /// The opening brace, if its parameter is `it`.
    pub it: Option<Span>,
}

/// A statement at the top level, which runs as a function with no arguments.
pub struct Statement {
    pub code: Function,
    pub span: Span,
    /// The slots whose values become globals once it has run.
    pub defines: Vec<(Slot, usize)>,
    /// The globals whose names it has taken over.
    pub hides: Vec<usize>,
    pub outcome: Outcome,
    /// Each mention of a global, in order.
    pub reads: Vec<(usize, Span)>,
    pub forms: Vec<FormReads>,
    /// The texts that are written in it.
    pub texts: Vec<Text>,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Nothing,
    /// An expression that has printed what it had to say.
    Quiet,
    Shown(Option<Origin>),
}

/// Which of a statement's `reads` are inside a form.
pub struct FormReads {
    pub kind: Form,
    pub reads: std::ops::Range<usize>,
}

#[derive(Clone, Default)]
pub struct Expr {
    pub node: Node,
    pub span: Span,
    /// Whether this very node, apart from its children, names something that makes a choice.
    pub chooses: bool,
}

#[derive(Clone)]
pub enum Node {
    Constant(Value),
    /// On its last use a local is moved, which lets a list with no other owner be changed in place.
    Local {
        slot: Slot,
        last_use: bool,
    },
    Global(usize),
    Template(Vec<Expr>),
    List(Vec<Expr>),
    Map(Vec<[Expr; 2]>),
    Negate(Box<Expr>),
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    Binary(Binary, Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    Not(Box<Expr>),
    Logic(Logic, Vec<Expr>),
    If(Vec<[Expr; 2]>, Box<Expr>),
    Call(Box<Call>),
    Closure {
        code: FunctionId,
        arity: usize,
        captures: Vec<Expr>,
    },
    /// The last gives the value.
    Block(Vec<Expr>),
    Let(Pattern, Box<Expr>),
    /// Gives a new value to a slot that has one already.
    Assign(Slot, Box<Expr>),
    /// Its value is `true`, as that of `expect` is.
    Loop(Box<Loop>),
    Break,
    Return(Box<Expr>),
    /// The body of a function that has a `Return` in it.
    Returning(Box<Expr>),
    /// An `If` that sets variables, with those of them that are read afterwards. The solver runs both sides, and must merge
    /// these.
    Setting(Vec<Slot>, Box<Expr>),
    Claim(Claim, Box<Expr>),
    Given(Box<Expr>),
    /// The number of trials, if it has one, and then the body as a function with no arguments.
    Form(Form, Vec<Expr>),
    /// A first value, and then links that each work on the value so far. The optimiser replaces these two with the rest.
    Chain(Vec<Expr>),
    SoFar,
    /// A pipeline up to a stage that makes a choice, after an earlier one did. Many of its cases may give the same.
    Merged(Box<Expr>),
    /// Work that comes before a choice, and need not be redone for each case.
    Remembered(Box<Expr>),
    /// The body of a function that has such work.
    Remembering(Box<Expr>),
}

#[derive(Clone)]
pub struct Loop {
    pub rounds: Rounds,
    pub body: Expr,
    /// All that is written before `do`.
    pub heading: Span,
    /// The loop's state: the variables that it sets and that a later round, or what follows, may read. The optimiser fills
    /// in these two.
    pub carried: Vec<Slot>,
    /// Those of them that what follows may read.
    pub results: Vec<Slot>,
}

#[derive(Clone)]
pub enum Rounds {
    /// One for each item of a list, or each entry of a map.
    Each(Pattern, Expr),
    While(Expr),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Join,
    Range,
    Field,
}

/// Something that must be true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    Expectation,
    /// The last expression of a proof.
    Conclusion,
    /// That the code before it has come to a `return`. It is never true.
    Returned,
}

#[derive(Clone)]
pub struct Call {
    pub callee: Callee,
    /// Where the callee was written.
    pub name: Span,
    pub arguments: Vec<Expr>,
    /// The last argument, if a pipe supplies it. It is evaluated first.
    pub piped: Option<Expr>,
    /// The stage before this one.
    pub previous: Option<Span>,
    pub ending: Ending,
    /// If the callee is the script's own name for something, and hides an operation: the line that gave it.
    pub hides_operation: Option<u32>,
    /// Whether its result is that of the function around it, which has nothing left to do. The optimiser marks these.
    pub is_tail: bool,
}

/// What an expression ends in. Only a value may not go unused, and only a print is not printed again.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    #[default]
    Value,
    /// It sets a variable, or goes round a loop.
    Action,
    /// It lets players know something, as `ask` and `show` do.
    Announcement,
    /// It requires something to be true, as `expect` and `prove` do.
    Claim,
    Print,
}

#[derive(Clone)]
pub enum Callee {
    Operation(OperationId),
    /// A function that is known from the text and captures nothing.
    Known(FunctionId),
    Value(Expr),
}

#[derive(Clone)]
pub enum Pattern {
    Bind(Slot),
    Ignore,
    List { items: Vec<Pattern>, rest: Option<usize>, span: Span },
}

impl Default for Node {
    fn default() -> Node {
        Node::Constant(Value::None)
    }
}

impl Node {
    pub fn at(self, span: Span) -> Expr {
        Expr { node: self, span, chooses: false }
    }

    pub fn local(slot: Slot) -> Node {
        Node::Local { slot, last_use: false }
    }
}

/// One list of what is inside each kind of node serves for both kinds of reference.
macro_rules! children {
    ($node:expr, $iter:ident, $($borrow:tt)+) => {{
        use Node::*;
        match $node {
            Constant(_) | Local { .. } | Global(_) | SoFar | Break => Vec::new(),
            Negate(inner) | Not(inner) | Let(_, inner) | Claim(_, inner) | Given(inner) => vec![inner],
            Merged(inner) | Remembered(inner) | Remembering(inner) => vec![inner],
            Assign(_, inner) | Return(inner) | Returning(inner) | Setting(_, inner) => vec![inner],
            Loop(looping) => {
                let self::Loop { rounds: Rounds::Each(_, first) | Rounds::While(first), body, .. } = $($borrow)+ **looping;
                vec![first, body]
            }
            Arithmetic(_, sides) | Binary(_, sides) | Compare(_, sides) => sides.$iter().collect(),
            Template(items) | List(items) | Logic(_, items) | Block(items) | Chain(items) | Form(_, items) => items.$iter().collect(),
            Closure { captures, .. } => captures.$iter().collect(),
            Map(entries) => entries.$iter().flatten().collect(),
            If(arms, otherwise) => arms.$iter().flatten().chain([$($borrow)+ **otherwise]).collect(),
            Call(call) => {
                let callee = if let Callee::Value(callee) = $($borrow)+ call.callee { Some(callee) } else { None };
                call.piped.$iter().chain(callee).chain($($borrow)+ call.arguments).collect()
            }
        }
    }};
}

impl Expr {
    /// The expressions directly inside this one, in the order they are evaluated.
    pub fn children(&mut self) -> Vec<&mut Expr> {
        children!(&mut self.node, iter_mut, &mut)
    }

    /// As [`Expr::children`], to be read.
    pub fn parts(&self) -> Vec<&Expr> {
        children!(&self.node, iter, &)
    }

    /// Where working this out makes its first choice, as far as the text shows.
    pub fn choice(&self) -> Option<Span> {
        match &self.node {
            Node::Call(_) if self.chooses => Some(self.span),
            _ => self.parts().into_iter().find_map(Expr::choice),
        }
    }

    /// The first choice that is made for the sake of an argument of one of a pipeline's stages.
    pub fn choice_in_arguments(&self) -> Option<Span> {
        match &self.node {
            Node::Call(call) => call
                .piped
                .iter()
                .find_map(Expr::choice_in_arguments)
                .or_else(|| call.arguments.iter().find_map(Expr::choice)),
            _ => self.parts().into_iter().find_map(Expr::choice_in_arguments),
        }
    }

    /// Whether it names anything that makes a choice.
    pub fn may_choose(&self) -> bool {
        self.chooses || self.parts().into_iter().any(Expr::may_choose)
    }

    /// Whether it is such a node, or has one anywhere inside it.
    pub fn has(&self, is_wanted: &impl Fn(&Node) -> bool) -> bool {
        is_wanted(&self.node) || self.parts().into_iter().any(|part| part.has(is_wanted))
    }

    pub fn sets(&self, variable: Slot) -> bool {
        self.has(&|node| matches!(node, Node::Assign(slot, _) if *slot == variable))
    }

    /// Whether it may do more to the running function than give a value: set a variable, `break` or `return`.
    pub fn has_effects(&self) -> bool {
        self.has(&|node| matches!(node, Node::Assign(..) | Node::Break | Node::Return(_)))
    }

    /// Whether it has a call of such an operation.
    pub fn calls(&self, is_wanted: fn(&Operation) -> bool) -> bool {
        self.has(&|node| matches!(node, Node::Call(call) if matches!(call.callee, Callee::Operation(id) if is_wanted(id.operation()))))
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Node::Constant(value) = &self.node { Some(value) } else { None }
    }

    /// The part that gives this expression its value, past blocks and marks.
    pub fn tail(&self) -> &Expr {
        match &self.node {
            Node::Merged(inner) | Node::Remembered(inner) | Node::Remembering(inner) => inner.tail(),
            Node::Returning(inner) | Node::Setting(_, inner) => inner.tail(),
            Node::Block(items) | Node::Chain(items) => items.last().map_or(self, Expr::tail),
            _ => self,
        }
    }

    pub fn ending(&self) -> Ending {
        match &self.tail().node {
            Node::Call(call) => call.ending,
            Node::Claim(Claim::Returned, _) => Ending::Value,
            Node::Claim(..) | Node::Form(Form::Prove, _) => Ending::Claim,
            Node::Assign(..) | Node::Break | Node::Return(_) | Node::Given(_) => Ending::Action,
            Node::Loop(looping) => match &looping.body {
                body if body.has(&|node| matches!(node, Node::Call(call) if call.ending == Ending::Print)) => {
                    Ending::Print
                }
                body if body.has(&|node| {
                    matches!(node, Node::Claim(..)) || matches!(node, Node::Call(call) if call.ending == Ending::Claim)
                }) =>
                {
                    Ending::Claim
                }
                _ => Ending::Action,
            },
            Node::If(arms, otherwise) => {
                // `else none` is how to say "otherwise do nothing".
                let results = arms.iter().map(|[_, result]| result).chain([&**otherwise]);
                let telling = results.filter(|result| !matches!(result.tail().as_constant(), Some(Value::None)));
                telling.map(Expr::ending).min().unwrap_or_default()
            }
            _ => Ending::Value,
        }
    }
}
