//! Functions that call each other: definitions side by side, of which an earlier one names a later one.
//!
//! Values cannot hold each other in a ring, so these cannot simply capture one another. Instead they are all made by one
//! hidden function, which takes an index and gives that member of the group. That function finds itself as any recursive one
//! does, and the members capture it. So within the group, a mention of `odd` becomes `member 1`.

use super::Resolver;
use super::call::unwritten_call;
use super::scope::{Purpose, Signature};
use super::statement::Bindings;
use super::tree::{Callee, Expr, Node, Pattern, Slot};
use crate::source::Span;
use crate::syntax::ast::{self, Comparison, StatementKind};
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::{given_names, tokenize};

fn as_definition(statement: &ast::Statement) -> Option<(&ast::Name, &[ast::Pattern], &ast::Expr)> {
    let StatementKind::Define { name, parameters, value } = &statement.kind else { return None };
    Some((name, parameters, value))
}

impl<'a> Resolver<'a, '_> {
    /// How many of these statements, from the first on, must be defined together. It is 1 unless the first is a definition
    /// that names a later one. A name that has a meaning already keeps it, as it does with any `let`.
    pub(super) fn count_partners(&self, statements: &[ast::Statement]) -> usize {
        let definitions = || statements.iter().map_while(as_definition).map(|(name, ..)| name.text.as_str());
        let (mut count, mut read) = (1, 0);
        while read < count && definitions().nth(1).is_some() {
            for name in self.unknown_names(statements[read].span) {
                count = count.max(definitions().position(|defined| defined == name).map_or(0, |index| index + 1));
            }
            read += 1;
        }
        count
    }

    /// The names in a statement that mean nothing yet. Only a resolved tree could say for sure, so this goes by its tokens.
    fn unknown_names(&self, statement: Span) -> Vec<&'a str> {
        let text = &self.source.text[self.source.range_of(statement)];
        let tokens = tokenize(text, 0);
        let given = given_names(text, &tokens);
        let as_name = |around: &[Token]| {
            let is_key = around[0].kind == TokenKind::Dot || around[2].kind == TokenKind::Colon;
            (around[1].kind == TokenKind::Name && !is_key).then(|| &text[around[1].span.range()])
        };
        tokens
            .windows(3)
            .filter_map(as_name)
            .filter(|name| !given.contains(name) && self.meaning(name).is_none())
            .collect()
    }

    pub(super) fn define_partners(&mut self, group: &'a [ast::Statement], bindings: &mut Bindings<'a>) -> Expr {
        let span = group[0].span.to(group[group.len() - 1].span);
        let definitions = || group.iter().filter_map(as_definition).enumerate();
        let open = self.open_function(1, Purpose::Definition);
        let own_slot = self.locals.new_slot();
        for (index, (name, parameters, value)) in definitions() {
            let takes_nothing = matches!(parameters, [ast::Pattern::Nothing]);
            // One that turns out to be a step takes a deck too.
            let arity = (!self.is_step(value.ungrouped())).then_some(parameters.len());
            let signature =
                Signature { arity, takes_nothing, partner: Some(index), definition: name.span, ..Signature::default() };
            self.locals.declare(&name.text, own_slot, signature);
        }
        let mut arms = Vec::new();
        let mut members = Vec::new();
        for (index, (name, parameters, value)) in definitions() {
            let code = self.program.next_function();
            let (function, signature) = self.definition(name, parameters, value, None);
            self.program.functions[code].calls_itself = true;
            let sides = [Node::local(0).at(span), Node::Constant(index.into()).at(span)];
            arms.push([Node::Compare(Comparison::Equal, Box::new(sides)).at(span), function]);
            members.push((name, signature));
        }
        let maker = self.close_function(open, 1, Some(own_slot), Node::If(arms, Box::default()).at(span), span);
        let (chooses, maker_slot) = (maker.chooses, self.locals.new_slot());
        let (mut items, mut calls) = (Vec::new(), Vec::new());
        for (index, (name, signature)) in members.into_iter().enumerate() {
            let slot = self.locals.new_slot();
            items.push(Pattern::Bind(slot));
            calls.push(call_for(maker_slot, index, span).at(span));
            bindings.push((&name.text, slot, Signature { chooses, ..signature }));
        }
        let name_the_maker = Node::Let(Pattern::Bind(maker_slot), Box::new(maker)).at(span);
        let functions = Node::Block(vec![name_the_maker, Node::List(calls).at(span)]).at(span);
        Node::Let(Pattern::List { items, rest: None, span }, Box::new(functions)).at(span)
    }
}

/// The member of a group with this index, given the slot of the function that makes them.
pub fn call_for(maker: Slot, index: usize, span: Span) -> Node {
    let index = Node::Constant(index.into()).at(span);
    unwritten_call(Callee::Value(Node::local(maker).at(span)), vec![index], None, span)
}
