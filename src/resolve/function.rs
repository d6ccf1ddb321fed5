//! Functions: braces, definitions and steps.

use super::Resolver;
use super::mistakes::first_callee;
use super::scope::{Global, NameAddress, Purpose, Signature};
use super::statement::Bindings;
use super::tree::{Ending, Expr, Function, Node, Slot};
use crate::error::Code;
use crate::frontend::Origin;
use crate::source::{Span, line_and_column};
use crate::syntax::ast::{self, ExprKind, Link};
use crate::value::{self, Callable, FunctionId, Value};

/// A function whose body is being resolved.
pub(super) struct OpenFunction {
    is_argument: bool,
    code: FunctionId,
    mark: usize,
    choices_named: usize,
}

/// A definition whose body is being resolved.
struct Definition<'a> {
    name: &'a str,
    place: NameAddress,
    signature: Signature,
    parameters: usize,
    /// Whether a mistake leaves no doubt of how many arguments it takes.
    is_arity_sure: bool,
}

impl<'a> Resolver<'a, '_> {
    /// A function whose first `arity` slots hold its arguments.
    pub(super) fn function(
        &mut self,
        arity: usize,
        purpose: Purpose,
        span: Span,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let open = self.open_function(arity, purpose);
        let body = body(self);
        self.close_function(open, arity, None, body, span)
    }

    /// The purpose of braces or a step that stands here.
    fn purpose_here(&self) -> Purpose {
        if self.is_argument { Purpose::Argument } else { Purpose::Kept }
    }

    pub(super) fn open_function(&mut self, argument_slots: usize, purpose: Purpose) -> OpenFunction {
        let code = self.program.next_function();
        self.program.functions.push(Function::default());
        self.locals.enter_function(argument_slots, purpose);
        let is_argument = std::mem::take(&mut self.is_argument);
        OpenFunction { is_argument, code, mark: self.locals.mark(), choices_named: self.choices_named }
    }

    pub(super) fn close_function(
        &mut self,
        open: OpenFunction,
        arity: usize,
        own_slot: Option<Slot>,
        body: Expr,
        span: Span,
    ) -> Expr {
        let OpenFunction { is_argument, code, mark, choices_named } = open;
        self.is_argument = is_argument;
        self.locals.forget_since(mark);
        let frame = self.locals.leave_function();
        let body = if frame.has_return { super::control::catching_returns(body) } else { body };
        let chooses = self.choices_named > choices_named;
        let capture_slots = frame.captures.values().copied().collect();
        let names = frame.names;
        self.program.functions[code] = Function {
            arity,
            frame_size: frame.size,
            capture_slots,
            own_slot,
            body,
            chooses,
            names,
            ..Function::default()
        };
        let node = if frame.captures.is_empty() {
            Node::Constant(value::Function::new(Callable::Script(code), arity, Vec::new(), chooses).into())
        } else {
            Node::Closure {
                code,
                arity,
                captures: frame.captures.keys().map(|&outer| Node::local(outer).at(span)).collect(),
            }
        };
        Expr { node, span, chooses }
    }

    /// `{ a b -> … }`, or without parameters, `{ … it … }`.
    pub(super) fn braces(
        &mut self,
        parameters: Option<&'a [ast::Pattern]>,
        body: &'a ast::Statements,
        span: Span,
    ) -> Expr {
        let code = self.program.next_function();
        let it = parameters.is_none().then_some(Span { end: span.start + 1, ..span });
        let function = self.function(parameters.map_or(1, <[_]>::len), self.purpose_here(), span, |resolver| {
            if let Some(definition) = it {
                resolver.locals.declare("it", 0, Signature { definition, ..Signature::default() });
            }
            resolver
                .with_parameters(parameters.unwrap_or_default(), |resolver| resolver.block(body, &mut Self::expression))
        });
        self.program.functions[code].it = it;
        function
    }

    /// Names the arguments, and takes apart those that have patterns, before the body.
    fn with_parameters(&mut self, parameters: &'a [ast::Pattern], body: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let mut items = Vec::new();
        let mut bindings = Bindings::new();
        for (slot, parameter) in parameters.iter().enumerate() {
            match parameter {
                ast::Pattern::Ignore | ast::Pattern::Nothing => {}
                ast::Pattern::Name(name) => {
                    self.locals.note_name(slot, name.span);
                    bindings.push((&name.text, slot, self.named(name, Signature::default())));
                }
                ast::Pattern::List { span, .. } => {
                    let pattern = self.pattern(parameter, Signature::default(), &mut bindings);
                    items.push(Node::Let(pattern, Box::new(Node::local(slot).at(*span))).at(*span));
                }
            }
        }
        self.declare(bindings);
        let body = body(self);
        if items.is_empty() {
            return body;
        }
        let span = body.span;
        items.push(body);
        Node::Block(items).at(span)
    }

    /// `let name a b = value`. `global` is its index, if it is at the top level.
    pub(super) fn definition(
        &mut self,
        name: &'a ast::Name,
        parameters: &'a [ast::Pattern],
        value: &'a ast::Expr,
        global: Option<usize>,
    ) -> (Expr, Signature) {
        // The slot after the parameters is kept for the deck, in case the value turns out to be a step.
        let may_be_step = matches!(
            value.ungrouped().kind,
            ExprKind::Name(_) | ExprKind::Call(_) | ExprKind::Chain(..) | ExprKind::Body(_)
        );
        let open = self.open_function(parameters.len() + usize::from(may_be_step), Purpose::Definition);
        let takes_nothing = matches!(parameters, [ast::Pattern::Nothing]);
        let place = global.map_or_else(
            || NameAddress::Local { depth: self.locals.depth(), slot: self.locals.new_slot() },
            NameAddress::Global,
        );
        let signature = Signature {
            arity: Some(parameters.len()),
            code: global.map(|_| open.code),
            definition: name.span,
            takes_nothing,
            ..Signature::default()
        };
        let mut definition =
            Definition { name: &name.text, place, signature, parameters: parameters.len(), is_arity_sure: false };
        let doubts = self.doubts;
        self.name_itself(&definition);
        self.defining.push((place, false));
        let body = self.with_parameters(parameters, |resolver| resolver.result_of(&mut definition, value, false));
        let named_itself = self.defining.pop().is_some_and(|(_, named_itself)| named_itself);
        let own_slot =
            if let (NameAddress::Local { slot, .. }, true) = (place, named_itself) { Some(slot) } else { None };
        let arity = definition.signature.arity.unwrap_or_default();
        let code = open.code;
        let function = self.close_function(open, arity, own_slot, body, name.span.to(value.span));
        self.program.functions[code].calls_itself = named_itself;
        let signature = Signature { is_doubtful: self.doubts > doubts, ..self.signature_of_value(&function) };
        let arity = signature.arity.filter(|_| !signature.is_doubtful || definition.is_arity_sure);
        (function, self.named(name, Signature { arity, takes_nothing, ..signature }))
    }

    fn name_itself(&mut self, definition: &Definition<'a>) {
        let Definition { name, place, signature, .. } = *definition;
        match place {
            NameAddress::Global(index) => {
                self.top_level.newer.insert(name.to_owned(), Global { index, signature });
            }
            NameAddress::Local { slot, .. } => self.locals.declare(name, slot, signature),
        }
    }

    /// A definition's value. If it is a step, the definition takes the deck as one more parameter.
    fn result_of(&mut self, definition: &mut Definition<'a>, value: &'a ast::Expr, in_braces: bool) -> Expr {
        let value = value.ungrouped();
        if let ExprKind::Body(body) = &value.kind {
            return self.block(body, &mut |resolver, last| resolver.result_of(definition, last, true));
        }
        // Braces that end in a function's bare name give that function. And once a definition has called itself,
        // the number of its parameters is settled.
        let settled = self.defining.last().is_some_and(|&(_, named_itself)| named_itself);
        let settled = settled || definition.signature.takes_nothing;
        if !self.is_step(value) || settled || (in_braces && matches!(value.kind, ExprKind::Name(_))) {
            // Once it is mended, a call of an unknown function, or with the wrong count, may turn out to be a step.
            let callee = first_callee(value);
            let is_unknown = matches!(callee.kind, ExprKind::Name(_))
                && self.meaning_of(callee).is_none_or(|meaning| meaning.signature().is_doubtful);
            let earlier = self.mistakes.len();
            let result = self.expression(value);
            let is_miscounted = self.mistakes[earlier..].iter().any(|mistake| mistake.code == Code::ArgumentCount);
            definition.is_arity_sure = !is_unknown && !is_miscounted;
            return result;
        }
        definition.is_arity_sure = true;
        definition.signature.arity = Some(definition.parameters + 1);
        if self.defined(definition.name).and_then(|meaning| meaning.place()) == Some(definition.place) {
            self.name_itself(definition);
        }
        self.step_on(value, definition.parameters)
    }

    /// Whether this is a pipeline with no deck at its start: its first call lacks just its last argument.
    pub(super) fn is_step(&self, expr: &ast::Expr) -> bool {
        let lacks_one = |callee: &ast::Expr, given: usize| {
            self.meaning_of(callee).is_some_and(|meaning| meaning.signature().arity == Some(given + 1))
        };
        match &expr.kind {
            ExprKind::Name(_) => lacks_one(expr, 0),
            ExprKind::Call(call) => lacks_one(&call.callee, call.arguments.len()),
            ExprKind::Chain(head, links) => matches!(links[0], Link::Stage(_)) && self.is_step(head),
            _ => false,
        }
    }

    /// Whether this is a step, or the bare name of a function that takes more.
    pub(super) fn is_unfinished_call(&self, expr: &ast::Expr) -> bool {
        self.is_step(expr) || self.meaning_of(expr).is_some_and(|meaning| meaning.signature().arity > Some(0))
    }

    /// A step as a function of its deck.
    pub(super) fn step(&mut self, step: &'a ast::Expr) -> Expr {
        let code = self.program.next_function();
        let function = self.function(1, self.purpose_here(), step.span, |resolver| resolver.step_on(step, 0));
        let written = &mut self.program.functions[code];
        written.choice_in_step = if written.chooses { written.body.choice_in_arguments() } else { None };
        function
    }

    /// The signature of a value, once it has this name.
    pub(super) fn named(&mut self, name: &ast::Name, signature: Signature) -> Signature {
        let line = |_| line_and_column(&self.source.text, self.source.range_of(name.span).start).0 as u32;
        // Finding the line takes a pass over the script, which is too much for each name of a huge one.
        let is_near = self.source.range_of(name.span).start < 1 << 16;
        let hides_operation = crate::ops::named(&name.text).filter(|_| is_near).map(line);
        let signature = Signature { hides_operation, definition: name.span, ..signature };
        self.refer(name.span, signature);
        signature
    }

    /// The body of a step, with its deck in a slot.
    pub(super) fn step_on(&mut self, step: &'a ast::Expr, deck: Slot) -> Expr {
        match &step.kind {
            ExprKind::Chain(head, links) => self.chain(head, links, Some(deck)),
            _ => self.chain(step, &[], Some(deck)),
        }
    }

    /// What can be known about the value of `let name = written`.
    pub(super) fn signature_of(&self, written: &ast::Expr, value: &Expr) -> Signature {
        match self.meaning_of(written.ungrouped()).map(|meaning| meaning.signature()) {
            Some(alias) if alias.arity != Some(0) => Signature { is_variable: false, partner: None, ..alias },
            _ => self.signature_of_value(value),
        }
    }

    fn signature_of_value(&self, value: &Expr) -> Signature {
        let (code, arity) = match &value.node {
            Node::Closure { code, arity, .. } => (*code, *arity),
            Node::Constant(Value::Function(function)) if let Callable::Script(code) = function.callable => {
                (code, function.arity)
            }
            &Node::Form(form, _) => return Signature { origin: Origin::of(form), ..Signature::default() },
            _ => return Signature::default(),
        };
        let function = &self.program.functions[code];
        let stands_alone = function.capture_slots.is_empty() && function.own_slot.is_none();
        let ending = match function.body.node {
            Node::Returning(_) => Ending::Value,
            _ => function.body.ending(),
        };
        Signature {
            arity: Some(arity),
            code: stands_alone.then_some(code),
            ending,
            chooses: value.chooses,
            ..Signature::default()
        }
    }
}
