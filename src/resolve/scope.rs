//! What each name means, and where its value lives.

use foldhash::HashMap;

use super::tree::{Ending, Slot};
use crate::chance::Form;
use crate::frontend::Origin;
use crate::source::Span;
use crate::value::FunctionId;

/// What the text alone says about a name's value.
#[derive(Clone, Copy, Default)]
pub struct Signature {
    /// How many arguments it takes, if it is known to be a function.
    pub arity: Option<usize>,
    /// Its code, if a call needs nothing else.
    pub code: Option<FunctionId>,
    pub ending: Ending,
    /// Whether it might make a choice when it is used.
    pub chooses: bool,
    pub origin: Option<Origin>,
    /// The line that gave it its name, if an operation has that name too.
    pub hides_operation: Option<u32>,
    /// Where it was given its name.
    pub definition: Span,
    /// Whether its value has a mistake in it, or uses one that has. What the rest of this says may then be wrong.
    pub is_doubtful: bool,
    /// Whether it was named with `var`.
    pub is_variable: bool,
    /// Whether it was defined with `()` for its parameters. It really has one, which it ignores.
    pub takes_nothing: bool,
    /// If it is one of some functions that call each other, and is named from within them: its index among them.
    pub partner: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Global {
    pub index: usize,
    pub signature: Signature,
}

/// In the order that they first appeared.
pub type Names = indexmap::IndexMap<String, Global, foldhash::fast::RandomState>;

/// The top-level names of a file or an entry. New ones are kept apart, so that a failed entry leaves no trace.
pub struct TopLevel<'a> {
    pub older: &'a Names,
    pub newer: Names,
}

impl TopLevel<'_> {
    pub fn get(&self, name: &str) -> Option<Global> {
        self.newer.get(name).or_else(|| self.older.get(name)).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.newer.keys().chain(self.older.keys()).map(String::as_str)
    }
}

#[derive(Clone, Copy)]
pub struct Local {
    /// The index of its function among those being resolved, outermost first.
    pub depth: usize,
    pub slot: Slot,
    pub signature: Signature,
}

impl Local {
    pub fn place(self) -> NameAddress {
        NameAddress::Local { depth: self.depth, slot: self.slot }
    }
}

/// Where a named value lives, which tells it from others of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameAddress {
    Global(usize),
    Local { depth: usize, slot: Slot },
}

/// The frame of a function that is being resolved.
#[derive(Default)]
pub struct Frame {
    pub size: usize,
    /// For each captured value, its slot in the enclosing frame and its slot here.
    pub captures: indexmap::IndexMap<Slot, Slot>,
    pub names: Vec<(Slot, Span)>,
    pub purpose: Purpose,
    /// How many loops of its own the current expression is inside of.
    pub loops: usize,
    pub has_return: bool,
    /// In the body of a loop, or a branch that gives no value: the [mark](Locals::mark) at its start.
    pub start_of_actions: Option<usize>,
}

/// What a function is for, which says whether it may read a variable from outside, and whether it may `return`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    TopLevel,
    Definition,
    Form(Form),
    /// The braces after this operation, which hold a whole game.
    Game(&'static str),
    /// Braces or a step that is handed straight to a call, as in `map { it + pot }`.
    Argument,
    /// Braces or a step that is named, stored or given back, and so may be called later.
    Kept,
}

impl Frame {
    fn add_slot(&mut self) -> Slot {
        self.size += 1;
        self.size - 1
    }
}

/// The local names in scope, and the frames of the functions around the current expression.
pub struct Locals<'a> {
    by_name: HashMap<&'a str, Vec<Local>>,
    declared: Vec<&'a str>,
    frames: Vec<Frame>,
}

impl<'a> Locals<'a> {
    /// Starts with the frame of a top-level statement.
    pub fn new() -> Locals<'a> {
        Locals { by_name: HashMap::default(), declared: Vec::new(), frames: vec![Frame::default()] }
    }

    /// How many functions the current expression is inside of.
    pub fn depth(&self) -> usize {
        self.frames.len() - 1
    }

    pub fn is_in_function(&self) -> bool {
        self.depth() > 0
    }

    pub fn enter_function(&mut self, parameters: usize, purpose: Purpose) {
        self.frames.push(Frame { size: parameters, purpose, ..Frame::default() });
    }

    pub fn leave_function(&mut self) -> Frame {
        self.frames.pop().unwrap_or_default()
    }

    /// The frame of the innermost function.
    pub fn frame(&mut self) -> &mut Frame {
        let depth = self.depth();
        &mut self.frames[depth]
    }

    /// The frames of the functions that lie within the one at this depth.
    pub fn frames_within(&self, depth: usize) -> &[Frame] {
        &self.frames[depth + 1..]
    }

    pub fn is_in_a_loop(&self) -> bool {
        self.frames.iter().any(|frame| frame.loops > 0)
    }

    pub fn new_slot(&mut self) -> Slot {
        self.frame().add_slot()
    }

    /// A new local of the top-level statement, from however deep within it.
    pub fn new_outermost(&mut self, signature: Signature) -> Local {
        Local { depth: 0, slot: self.frames[0].add_slot(), signature }
    }

    pub fn note_name(&mut self, slot: Slot, name: Span) {
        self.frame().names.push((slot, name));
    }

    pub fn declare(&mut self, name: &'a str, slot: Slot, signature: Signature) {
        let local = Local { depth: self.depth(), slot, signature };
        self.by_name.entry(name).or_default().push(local);
        self.declared.push(name);
    }

    /// A mark for [`Locals::forget_since`].
    pub fn mark(&self) -> usize {
        self.declared.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        for name in self.declared.drain(mark..) {
            self.by_name.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn is_declared_since(&self, mark: usize, name: &str) -> bool {
        self.declared[mark..].contains(&name)
    }

    pub fn get(&self, name: &str) -> Option<Local> {
        self.by_name.get(name)?.last().copied()
    }

    /// The slot of a local in the current frame. One of an outer function is captured by each function in between.
    pub fn reach(&mut self, local: Local) -> Slot {
        self.frames[local.depth + 1..].iter_mut().fold(local.slot, |outer, frame| {
            *frame.captures.entry(outer).or_insert_with(|| {
                frame.size += 1;
                frame.size - 1
            })
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.declared.iter().copied()
    }
}
