//! Finds the places whose cards a form puts together.
//!
//! A count does not say which cards it is of, so no run can tell `count Land a + count Land b` from the same with `>`.
//! This walks the code instead, through its names and functions, and keeps for each value only where its cards were taken.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use super::functions::locals;
use crate::ops::Operation;
use crate::ops::facts::Draws;
use crate::ops::rule::{Part, Rule};
use crate::resolve::tree::{Binary, Call, Callee, Expr, Function, Node, Pattern};
use crate::source::{Sources, Span};
use crate::value::number::Arithmetic;
use crate::value::{Callable, Value};

/// Past these bounds the walk finds less, which can only lose a warning.
const MOST_NODES: usize = 4000;
const MOST_DEPTH: usize = 200;
const MOST_ORIGINS: usize = 16;

/// The program that a form is part of.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub functions: &'a [Function],
    pub globals: &'a [Value],
    pub sources: &'a Sources,
}

#[derive(Default)]
pub struct Meetings {
    pub all: Vec<Meeting>,
    /// The places that take cards in `until`, or in a function that has called itself.
    pub in_loops: Vec<Span>,
    pub has_decisions: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Meeting {
    pub places: [Span; 2],
    pub how: How,
    /// Whether the same has been done to both on the way, unlike in `count Land a + count Ramp b`.
    pub is_alike: bool,
    pub is_unread: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum How {
    Joined,
    Added,
    /// They are items of one list.
    Listed,
}

/// What is known of a value.
#[derive(Clone, Default)]
struct Known {
    origins: Vec<Origin>,
    /// The meetings among its items, for when those are flattened or summed.
    listed: Vec<Meeting>,
    /// If it is a function, its code and what it captured.
    function: Option<Rc<(Callable, Vec<Known>)>>,
}

/// One time that cards were taken.
#[derive(Clone, Copy)]
struct Origin {
    number: usize,
    place: Span,
    is_draw: bool,
    /// Whether the value is only some part of them, which may be any.
    is_divided: bool,
    /// A hash of the calls that have read them since.
    read_by: u64,
}

impl Known {
    fn with(mut self, other: Known) -> Known {
        let new: Vec<_> = other.origins.iter().filter(|origin| !self.has(origin)).copied().collect();
        self.origins.splice(..0, new);
        self.origins.truncate(MOST_ORIGINS);
        self.listed.extend(other.listed);
        self.listed.truncate(MOST_ORIGINS);
        Known { function: self.function.or(other.function), ..self }
    }

    fn has(&self, origin: &Origin) -> bool {
        self.origins.iter().any(|own| own.number == origin.number)
    }

    fn item(&self) -> Known {
        Known { origins: self.origins.clone(), ..Known::default() }
    }

    /// Any part of a draw can clash with another draw, but a part of a slice need not overlap what the slice does.
    fn part(&self) -> Known {
        let origins = self.origins.iter().map(|&origin| Origin { is_divided: !origin.is_draw, ..origin }).collect();
        Known { origins, ..Known::default() }
    }

    fn read_by(&self, reader: impl Hash) -> Known {
        let read = |&origin: &Origin| Origin { read_by: hash((origin.read_by, &reader)), ..origin };
        Known { origins: self.origins.iter().map(read).collect(), ..Known::default() }
    }

    fn meetings(&self, other: &Known, how: How) -> Vec<Meeting> {
        let own = |side: &Known, other: &Known| -> Vec<Origin> {
            side.origins.iter().filter(|origin| !origin.is_divided && !other.has(origin)).copied().collect()
        };
        let theirs = own(other, self);
        let meeting = |a: Origin, b: Origin| Meeting {
            places: [a.place, b.place],
            how,
            is_alike: a.read_by == b.read_by,
            is_unread: a.read_by == 0 && b.read_by == 0,
        };
        own(self, other).into_iter().flat_map(|a| theirs.iter().map(move |&b| meeting(a, b))).collect()
    }
}

pub fn meetings(body: &Value, code: Code<'_>) -> Meetings {
    let mut walker = Walker { code, found: Meetings::default(), calls: Vec::new(), loops: 0, nodes: 0, depth: 0 };
    let body = walker.constant(body);
    walker.call(&body, Vec::new(), Span::default());
    walker.found
}

struct Walker<'a> {
    code: Code<'a>,
    found: Meetings,
    /// The functions that are being walked.
    calls: Vec<usize>,
    /// How many loops the walk is inside of.
    loops: usize,
    nodes: usize,
    depth: usize,
}

impl Walker<'_> {
    fn walk(&mut self, expr: &Expr, frame: &mut [Known]) -> Known {
        self.nodes += 1;
        if self.nodes > MOST_NODES || self.depth > MOST_DEPTH {
            return Known::default();
        }
        self.depth += 1;
        let mut parts: Vec<_> = expr.parts().into_iter().map(|part| self.walk(part, frame)).collect();
        let known = match &expr.node {
            Node::Constant(value) => self.constant(value),
            Node::Global(index) => self.constant(&self.code.globals[*index]),
            Node::Local { slot, .. } => frame[*slot].clone(),
            Node::Closure { code, .. } => function(Callable::Script(*code), parts),
            Node::Let(pattern, _) => {
                bind(pattern, parts.swap_remove(0), frame);
                Known::default()
            }
            Node::Block(_) | Node::Merged(_) | Node::Remembered(_) | Node::Remembering(_) => {
                parts.pop().unwrap_or_default()
            }
            Node::Compare(..) => parts[0].item().with(parts[1].item()).read_by(self.code.sources.text(expr.span)),
            // In `if red then 1 else -1`, the number stands for the card.
            Node::If(arms, _)
                if let [[_, result]] = &arms[..]
                    && result.as_constant().is_some()
                    && parts[2].origins.is_empty() =>
            {
                parts[0].item()
            }
            Node::If(..) => {
                let otherwise = parts.pop().unwrap_or_default();
                parts.into_iter().skip(1).step_by(2).fold(otherwise, Known::with)
            }
            Node::Binary(Binary::Join, _) => self.meet(parts, How::Joined),
            Node::Arithmetic(Arithmetic::Add, _) => self.meet(parts, How::Added),
            Node::List(_) => self.meet(parts, How::Listed),
            Node::Map(_) => parts.into_iter().fold(Known::default(), Known::with),
            Node::Binary(Binary::Field, _) => parts[0].part(),
            Node::Call(call) => self.written_call(call, parts, expr.span),
            _ => Known::default(),
        };
        self.depth -= 1;
        known
    }

    fn constant(&mut self, value: &Value) -> Known {
        self.nodes += 1;
        match value {
            Value::Function(it) if self.nodes < MOST_NODES => {
                function(it.callable, it.captured.iter().map(|value| self.constant(value)).collect())
            }
            _ => Known::default(),
        }
    }

    fn meet(&mut self, parts: Vec<Known>, how: How) -> Known {
        parts.into_iter().fold(Known::default(), |mut so_far, part| {
            let meetings = so_far.meetings(&part, how);
            self.note(&meetings, how);
            so_far.listed.extend(meetings.into_iter().filter(|_| how == How::Listed));
            so_far.with(part)
        })
    }

    fn note(&mut self, meetings: &[Meeting], how: How) {
        self.nodes += meetings.len();
        for meeting in meetings.iter().map(|&meeting| Meeting { how, ..meeting }) {
            self.found.all.extend((!self.found.all.contains(&meeting)).then_some(meeting));
        }
    }

    /// The `parts` are in the order that they are worked out.
    fn written_call(&mut self, call: &Call, mut parts: Vec<Known>, place: Span) -> Known {
        parts.rotate_left(usize::from(call.piped.is_some()));
        match call.callee {
            Callee::Operation(id) => {
                // A name may stand for something else each time.
                let settings = call.arguments.iter().take(parts.len().saturating_sub(1));
                let written = |it: &Expr| (self.code.sources.text(it.span), locals(it).first().map(|_| self.nodes));
                self.operation(id.operation(), parts, hash(settings.map(written).collect::<Vec<_>>()), place)
            }
            Callee::Known(code) => self.call(&function(Callable::Script(code), Vec::new()), parts, place),
            Callee::Value(_) => self.call(&parts.remove(0), parts, place),
        }
    }

    /// Two rounds of a recursion show all that meets in any.
    fn call(&mut self, callee: &Known, mut frame: Vec<Known>, place: Span) -> Known {
        let (code, captured) = match callee.function.as_deref() {
            Some(&(Callable::Script(code), ref captured)) => (code, captured),
            Some((Callable::Native(id), given)) if given.len() + frame.len() == id.operation().parameters.len() => {
                return self.operation(id.operation(), [given.clone(), frame].concat(), 0, place);
            }
            _ => return Known::default(),
        };
        let rounds = self.calls.iter().filter(|&&outer| outer == code).count();
        if rounds > 1 {
            return Known::default();
        }
        let Function { frame_size, capture_slots, own_slot, body, .. } = &self.code.functions[code];
        self.nodes += frame_size / 8;
        frame.resize(*frame_size, Known::default());
        for (&slot, value) in capture_slots.iter().zip(captured).chain(own_slot.iter().zip([callee])) {
            frame[slot] = value.clone();
        }
        self.calls.push(code);
        self.loops += rounds;
        let result = self.walk(body, &mut frame);
        self.loops -= rounds;
        self.calls.pop();
        result
    }

    fn operation(&mut self, operation: &Operation, arguments: Vec<Known>, settings: u64, place: Span) -> Known {
        let Some(last) = arguments.last() else { return Known::default() };
        let is_draw = operation.facts.draws != Draws::Nothing;
        if is_draw || operation.moves_by_position() {
            self.found.in_loops.extend((self.loops > 0).then_some(place));
            self.nodes += 1;
            let origin = Origin { number: self.nodes, place, is_draw, is_divided: false, read_by: 0 };
            let before = if is_draw { Known::default() } else { last.part() };
            return before.with(Known { origins: vec![origin], ..Known::default() });
        }
        match operation.rule {
            Rule::Map | Rule::FlatMap => {
                let items = [(); 2].map(|()| self.call(&arguments[0], vec![last.item()], place));
                let how = if operation.rule == Rule::Map { How::Listed } else { How::Joined };
                self.meet(items.into(), how).with(Known { listed: last.listed.clone(), ..Known::default() })
            }
            Rule::Repeat | Rule::Until => {
                let is_loop = usize::from(operation.rule == Rule::Until);
                self.loops += is_loop;
                let result = (0..2).fold(last.clone(), |so_far, _| self.call(&arguments[1], vec![so_far], place));
                self.loops -= is_loop;
                result.with(last.clone())
            }
            Rule::Fold => (0..2)
                .fold(arguments[0].clone(), |so_far, _| self.call(&arguments[1], vec![so_far, last.item()], place)),
            Rule::Flatten | Rule::Sum => {
                self.note(&last.listed, if operation.rule == Rule::Sum { How::Added } else { How::Joined });
                last.item()
            }
            Rule::Moves([Part::Read, Part::Item, Part::List]) => self.meet(arguments[1..].to_vec(), How::Joined),
            Rule::Sort | Rule::Unchanged => last.clone(),
            Rule::Decide(_) => {
                self.found.has_decisions = true;
                arguments[0].part()
            }
            _ => last.read_by((operation.name, settings)),
        }
    }
}

fn function(callable: Callable, captured: Vec<Known>) -> Known {
    Known { function: Some(Rc::new((callable, captured))), ..Known::default() }
}

fn bind(pattern: &Pattern, known: Known, frame: &mut [Known]) {
    match pattern {
        Pattern::Bind(slot) => frame[*slot] = known,
        Pattern::Ignore => {}
        Pattern::List { items, .. } => items.iter().for_each(|item| bind(item, known.part(), frame)),
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
