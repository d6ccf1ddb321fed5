//! Calls, and the chains of stages and operators that are made of them.

use unicode_width::UnicodeWidthStr;

use super::tree::{Binary, Call, Callee, Ending, Expr, Node, Pattern, Slot, Stage};
use super::{Meaning, Resolver};
use crate::error::Result;
use crate::ops::{Variant, WordSlots};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Link, Operator};
use crate::value::OperationId;

/// A chain becomes nested expressions, which run fastest. After this many links the value so far is put in a slot
/// and the nesting starts again, so a long chain needs no deep recursion.
const LINKS_NESTED: usize = 8;
/// Only nested stages can merge their cases, so a statement has this many links to spare for that.
const MERGING_LINKS: usize = 256;

/// What a pipe supplies: the deck, and the stage that gave it, if that was written down.
pub struct Piped {
    deck: Expr,
    stage: Option<Span>,
}

impl<'a> Resolver<'a, '_> {
    /// `head` and then each link. With a `deck`, this is a step, and `head` is the call that lacks it.
    pub(super) fn chain(&mut self, head: &'a ast::Expr, links: &'a [Link], deck: Option<Slot>) -> Result<Expr> {
        let stages = || links.iter().filter(|link| matches!(link, Link::Stage(_)));
        let last_stage = stages().next_back().map(Link::span);
        let labels = stages().map(Link::span).chain([head.span]).take(100);
        let label_width = last_stage.map_or(0, |_| labels.map(|span| self.quote(span).width()).max().unwrap_or(0));
        let stage = |value: Expr, span: Span, is_first: bool| {
            Node::Stage(Stage { label_width, is_first, is_last: Some(span) == last_stage }, Box::new(value)).at(span)
        };

        let mut choices_named = self.choices_named;
        let mut value = match (deck, &head.kind) {
            (Some(deck), kind) => {
                let piped = Some(Piped { deck: Node::local(deck).at(head.span), stage: None });
                let (callee, arguments) =
                    if let ExprKind::Call(call) = kind { (&call.callee, &call.arguments[..]) } else { (head, &[][..]) };
                self.call(callee, arguments, piped)?
            }
            (None, _) => self.operand(head)?,
        };
        let mut spilt = Vec::new();
        let mut spare_slot = None;
        let mut previous = head.span;
        let mut nested = 0;
        let mut traced = false;
        let mut choosing_links = 0;
        let mut is_unmerged = false;
        for link in links.iter().map(Some).chain([None]) {
            if std::mem::replace(&mut choices_named, self.choices_named) < self.choices_named {
                choosing_links += 1;
                is_unmerged = choosing_links > 1 && matches!(value.node, Node::Stage(..));
            }
            let may_merge = choosing_links > 0 && self.may_merge();
            if may_merge && is_unmerged && !self.may_fuse(&mut value, link) {
                let span = value.span;
                value = Node::Merged(Box::new(value)).at(span);
                is_unmerged = false;
            }
            let Some(link) = link else { break };
            let so_far = head.span.to(previous);
            if may_merge {
                self.merging_links += 1
            } else {
                nested += 1
            }
            // A shuffle waits for its next stage, which may be one that it can be fused with.
            if nested > LINKS_NESTED && (deferrable_shuffle(&mut value).is_none() || nested > 2 * LINKS_NESTED) {
                let slot = *spare_slot.get_or_insert_with(|| self.locals.new_slot());
                spilt.push(Node::Let(Pattern::Bind(slot), Box::new(value)).at(so_far));
                value = Node::local(slot).at(so_far);
                nested = 1;
            }
            let span = head.span.to(link.span());
            value = match link {
                Link::Field(key) => Node::Binary(Binary::Field, Box::new([value, self.expression(key)?])).at(span),
                Link::Operator(operator, right) => {
                    let sides = Box::new([value, self.operand(right)?]);
                    match operator {
                        Operator::Arithmetic(arithmetic) => Node::Arithmetic(*arithmetic, sides).at(span),
                        Operator::Join => Node::Binary(Binary::Join, sides).at(span),
                    }
                }
                Link::Stage(call) => {
                    let deck = if std::mem::replace(&mut traced, true) { value } else { stage(value, so_far, true) };
                    let piped = Piped { stage: Some(deck.span), deck };
                    stage(self.call(&call.callee, &call.arguments, Some(piped))?, call.span(), false)
                }
            };
            previous = link.span();
        }
        let span = head.span.to(previous);
        // The span of a stage is only its own, but what stands for the whole chain must cover it all.
        spilt.push(value);
        Ok(Node::Block(spilt).at(span))
    }

    fn may_merge(&self) -> bool {
        self.options.shortcuts && self.locals.is_in_function() && self.merging_links < MERGING_LINKS
    }

    /// Whether this ends in a shuffle that the next stage, or a call around the whole chain, may make a draw.
    fn may_fuse(&self, value: &mut Expr, next: Option<&Link>) -> bool {
        let draws = |call: &ast::Call| match self.meaning_of(&call.callee) {
            Some(Meaning::Operation(id)) => id.variant(Variant::AfterShuffle).is_some(),
            _ => false,
        };
        deferrable_shuffle(value).is_some() && next.is_none_or(|link| matches!(link, Link::Stage(call) if draws(call)))
    }

    pub(super) fn call(
        &mut self,
        callee: &'a ast::Expr,
        arguments: &'a [ast::Expr],
        piped: Option<Piped>,
    ) -> Result<Expr> {
        let span = callee.span.to(arguments.last().unwrap_or(callee).span);
        self.check_callee(callee, arguments, piped.is_some())?;
        let value = self.expression(callee)?;
        let meaning = self.meaning_of(callee);
        let signature = meaning.as_ref().map(Meaning::signature).unwrap_or_default();
        let operation = if let Some(Meaning::Operation(id)) = meaning { Some(id) } else { None };

        let word_slots = operation.map_or(WordSlots::None, |id| id.operation().word_slots);
        let resolved = arguments.iter().enumerate().map(|(index, argument)| match (word_slots, &argument.kind) {
            (WordSlots::From(first), _) if index >= first => self.word_slot(argument),
            (WordSlots::ListItems, ExprKind::List(items)) => {
                Ok(super::expression::list(self.all(items, Self::word_slot)?, argument.span))
            }
            _ => self.expression(argument),
        });
        let resolved = resolved.collect::<Result<Vec<Expr>>>();
        // A range that ends in a call, as in `take 1..len d`, explains a wrong count better than the count does.
        let wrong_count = signature.arity.filter(|&arity| arity != arguments.len() + usize::from(piped.is_some()));
        let resolved = match (resolved, wrong_count) {
            (Err(error), Some(_)) if error.code == crate::error::Code::Slip => return Err(error),
            (_, Some(arity)) => return Err(self.wrong_count(callee, arguments, piped.is_some(), arity)),
            (resolved, None) => resolved?,
        };

        let chooses = value.chooses;
        let target = match (operation, signature.code) {
            (Some(id), _) => Callee::Operation(id),
            (None, Some(code)) => Callee::Known(code),
            (None, None) => Callee::Value(value),
        };
        let (piped, previous) = piped.map_or((None, None), |Piped { deck, stage }| (Some(deck), stage));
        let mut call = Call {
            callee: target,
            name: callee.span,
            arguments: resolved,
            piped,
            previous,
            ending: signature.ending,
            hides_operation: signature.hides_operation,
        };
        // The top level is never searched, and a trace should show its shuffles whole.
        let fused = self.options.shortcuts && self.locals.is_in_function() && fuse_with_shuffle(&mut call).is_some();
        let span = call.previous.filter(|_| fused).map_or(span, |shuffle| shuffle.to(span));
        Ok(Expr { node: Node::Call(Box::new(call)), span, chooses: chooses || fused })
    }

    /// A place where a lower-case word that the script has not defined is a text.
    fn word_slot(&mut self, expr: &'a ast::Expr) -> Result<Expr> {
        let is_word = |expr: &ast::Expr| matches!(&expr.kind, ExprKind::Name(name) if self.defined(name).is_none() && name != "_");
        match &expr.kind {
            ExprKind::Name(word) if is_word(expr) => Ok(Node::Constant(word.as_str().into()).at(expr.span)),
            ExprKind::Call(call) if is_word(&call.callee) && self.is_name_with_spaces(call) => {
                Err(self.name_with_spaces(expr.span))
            }
            _ => self.expression(expr),
        }
    }

    /// Whether what looks like a call in a word slot can only be a name such as `ice storm` or `red dragon`.
    fn is_name_with_spaces(&self, call: &ast::Call) -> bool {
        let is_unknown = |expr: &ast::Expr| matches!(&expr.kind, ExprKind::Name(name) if self.meaning(name).is_none());
        let takes_nothing = self.meaning_of(&call.callee).is_none_or(|meaning| meaning.signature().arity == Some(0));
        let only_words = call.arguments.iter().all(|word| matches!(word.kind, ExprKind::Name(_) | ExprKind::Word(_)));
        only_words && (takes_nothing || call.arguments.iter().any(is_unknown))
    }
}

pub fn without_arguments(id: OperationId, name: Span) -> Node {
    let callee = Callee::Operation(id);
    Node::Call(Box::new(Call {
        callee,
        name,
        arguments: Vec::new(),
        piped: None,
        previous: None,
        ending: Ending::Value,
        hides_operation: None,
    }))
}

/// Makes `shuffle` followed by `take`, `top` or `nth` a draw of only the cards that are taken.
fn fuse_with_shuffle(call: &mut Call) -> Option<()> {
    let Callee::Operation(id) = &mut call.callee else { return None };
    let shuffle = deferrable_shuffle(call.piped.as_mut().or(call.arguments.last_mut())?)?;
    *id = id.variant(Variant::AfterShuffle)?;
    *shuffle = shuffle.variant(Variant::DeferredShuffle)?;
    Some(())
}

/// The operation of a call to `shuffle`, if that is what gives this expression its value.
fn deferrable_shuffle(expr: &mut Expr) -> Option<&mut OperationId> {
    match &mut expr.node {
        Node::Stage(_, inner) => deferrable_shuffle(inner),
        Node::Block(items) => deferrable_shuffle(items.last_mut()?),
        Node::Call(call) => match &mut call.callee {
            Callee::Operation(id) if id.variant(Variant::DeferredShuffle).is_some() => Some(id),
            _ => None,
        },
        _ => None,
    }
}
