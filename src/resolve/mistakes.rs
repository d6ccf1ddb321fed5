//! What to say about the mistakes that can be seen before a script runs.

use super::tree::{Callee, Expr, Node};
use super::{Meaning, Resolver};
use crate::chance::Form;
use crate::core::cards::Card;
use crate::error::{Code, Error, Result};
use crate::ops::rule::{Asking, Rule};
use crate::ops::{self, Misuse, WordSlots};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Link, Operator, StatementKind};
use crate::syntax::token::{KEYWORDS, SOFT_KEYWORDS};
use crate::value::number::Arithmetic;
use crate::value::{Kind, Value};
use crate::wording::{clipped, counted};

/// Words from other languages, or of this one but out of their place, and what to write.
const FOREIGN_WORDS: &[(&[&str], &str)] = &[
    (&["null", "nil", "undefined"], "\"not found\" is written `none`"),
    (&["return"], "`return` starts a statement, and needs a value after it on the same line, as in `return true`"),
    (&["continue"], "there is no `continue`; put the rest of the loop in an `if`, as in `if n > 2 then { … }`"),
    (&["end", "done", "endif"], "there is no `end`; braces group the lines of a loop or an `if`, as in `do { … }`"),
    (&["until"], "write `while not`, as in `while not (is_over board) do { … }`"),
    (&["for", "foreach"], "a loop through a list needs `do`, as in `for card in hand do { … }`"),
    (&["while", "loop"], "a loop needs `do` after its test, as in `while stock != [] do { … }`"),
    (&["in"], "`in` belongs to `for`; to ask whether a list has an item, write `contains card hand`"),
    (
        &["from"],
        "`from` goes after `top`, `bottom`, `take n`, `take_last n`, `draw n`, `choose` or `keep match`, and before a variable; as an argument, all of that goes in parentheses",
    ),
    (&["var"], "a variable starts with a value, as in `var total = 0`"),
    (&["def", "fn", "func", "function", "lambda"], "define a function with `let`, as in `let add a b = a + b`"),
    (&["const", "val"], "name a value with `let`, as in `let n = 5`"),
    (&["elif", "elsif", "elseif"], "write `else if`"),
    (&["filter", "select", "where"], "`keep` keeps the items that match, and `reject` removes them"),
    (&["length", "size"], "`len` gives the size of a list"),
    (&["to", "through"], "a range is written `10..20`"),
    (&["clear", "cls"], "in the REPL, Ctrl-L clears the screen and `:reset` forgets your names"),
    (&["reduce"], "`fold` reduces a list to one value"),
    (&["assert"], "`expect` stops the script unless a condition is true"),
    (&["import", "include", "require"], "`use \"file.trick\"` brings in the names of another file"),
];

/// What the table of operations calls the parameters that are always numbers.
const NUMBER_PARAMETERS: [&str; 8] = ["n", "position", "index", "share", "places", "base", "count", "a"];

impl Resolver<'_, '_> {
    pub(super) fn unknown_name(&self, name: &str, span: Span) -> Error {
        if let Some(form) = Form::named(name) {
            return super::form::miswritten(form, span);
        }
        let shown = clipped(name, 40);
        let error = Code::UnknownName.error(format!("`{shown}` has not been defined")).at(span);
        if let Some((_, help)) = FOREIGN_WORDS.iter().find(|(words, _)| words.contains(&name)) {
            let misplaced = Code::UnknownName.error(format!("`{name}` does not belong here")).at(span);
            return if language_words().any(|word| word == name) { misplaced } else { error }.help(*help);
        }
        let meant: Vec<_> = ops::all().filter(|operation| operation.search_words.contains(&name)).collect();
        if let Some(help) = ops::operators::help_with_rank(name) {
            return error.help(help);
        } else if !meant.is_empty() {
            let usages: Vec<_> = meant.iter().map(|operation| format!("`{}`", operation.usage())).collect();
            return error.help(format!("did you mean {}?", usages.join(" or ")));
        }
        let after = &self.source.text[self.source.range_of(span).end..];
        if after
            .split(['\n', ';'])
            .any(|line| line.trim_start().strip_prefix("let ").and_then(|it| it.split(' ').next()) == Some(name))
        {
            return error.help(
                "it is defined further down, so move that up; two functions may call each other if nothing stands between their definitions",
            );
        }
        match (name, Card::from_spelling(name)) {
            _ if [".txt", ".csv", ".tsv", ".json"].iter().any(|ending| after.starts_with(ending)) => {
                error.help(QUOTE_THE_FILE)
            }
            _ if self.source.text[..self.source.range_of(span).start]
                .split_whitespace()
                .next_back()
                .is_some_and(names_a_player) =>
            {
                let error = error.help("a player's name starts with a capital letter, as in `ask Ann options seen`");
                error.suggest(name, self.locals.names().chain(self.top_level.names()))
            }
            ("help", _) => {
                let topic = after.split(['\n', ';', '#', '`']).next().map(str::trim).filter(|topic| !topic.is_empty());
                error.help(format!(
                    "help is not part of a script; see `help {}`",
                    clipped(topic.unwrap_or("language"), 40)
                ))
            }
            ("it", _) if self.locals.is_in_function() => error
                .help("`it` is the parameter of braces such as `{ it * 2 }`; these braces, or this step, have no `it`"),
            ("it", _) => error.help("`it` is the parameter of braces, so put the test in them: `keep { it > 2 }`"),
            ("_", _) if self.is_interactive => {
                error.help("`_` and a leading `|` use the last value, and there is none yet")
            }
            ("_", _) => error.help("`_` is the last value only in the REPL; in a script, name the value with `let`"),
            (_, Some(card)) => error.help(format!("a card starts with a capital letter or a digit: `{card}`")),
            _ => {
                let built_in = ops::all().flat_map(ops::Operation::names).chain(language_words());
                let known =
                    self.locals.names().chain(self.top_level.names()).chain(built_in.map(|name| -> &str { name }));
                error
                    .help(format!("define it first with `let`, or write `\"{shown}\"` if you mean a text"))
                    .suggest(name, known)
            }
        }
    }

    /// Refuses to call what is plainly not a function.
    pub(super) fn check_callee(&self, callee: &ast::Expr, arguments: &[ast::Expr], piped: bool) -> Result<()> {
        let kind = match &callee.kind {
            ExprKind::Literal(value) => value.kind(),
            ExprKind::Word(_) | ExprKind::Template(_) => Kind::Text,
            ExprKind::List(_) | ExprKind::Range(_) => Kind::List,
            ExprKind::Map(_) => Kind::Map,
            ExprKind::Call(call) if self.form_named(&call.callee).is_some() => Kind::Map,
            _ => return Ok(()),
        };
        let whole = callee.span.to(arguments.last().unwrap_or(callee).span);
        let written = self.quote(callee.span);
        let error = Code::Syntax.error(format!("`{written}` is {}, not a function", kind.noun())).at(callee.span);
        let is_word = |expr: &ast::Expr| {
            matches!(&expr.kind, ExprKind::Word(_))
                || matches!(&expr.kind, ExprKind::Name(name) if self.meaning(name).is_none())
        };
        Err(match (&callee.kind, arguments.first()) {
            (ExprKind::Range(ends), _) if self.is_unfinished_call(&ends[1]) => {
                self.call_as_range_end(&ends[0], &ends[1])
            }
            (ExprKind::Word(_), Some(next)) if !piped && is_word(next) => self.name_with_spaces(whole),
            (ExprKind::Word(word), _)
                if self.meaning(&word.to_lowercase()).is_some()
                    || language_words().any(|known| word.eq_ignore_ascii_case(known)) =>
            {
                error.help(format!("a capitalised word is a text; write `{}`", word.to_lowercase()))
            }
            (_, Some(ast::Expr { kind: ExprKind::Name(name), span })) if self.meaning(name).is_none() => {
                self.unknown_name(name, *span)
            }
            _ if piped => error.help("what follows `|` says what to do with the deck, as in `| reverse`"),
            (_, Some(next)) if self.quote(next.span).starts_with('-') => error.help(NEGATIVE_ARGUMENT),
            (_, Some(next)) if self.is_unfinished_call(next) => {
                error.help(format!("to hand it on, put `|` before `{}`", self.quote(next.span)))
            }
            _ => error.help("values side by side are a call; in a list, separate the items with commas"),
        })
    }

    /// Refuses `d | nth n - 1`, where the arithmetic works on the result but may well be meant for the argument.
    pub(super) fn check_arithmetic_after(&self, stage: &ast::Call, next: &Link, start: Span) -> Result<()> {
        let (Some(argument), Link::Operator(Operator::Arithmetic(sign), operand)) = (stage.arguments.last(), next)
        else {
            return Ok(());
        };
        let is_number =
            |expr: &ast::Expr| matches!(&expr.kind, ExprKind::Literal(value) if value.kind() == Kind::Number);
        let is_variable = match &argument.kind {
            ExprKind::Name(name) => self.defined(name).is_some_and(|meaning| meaning.signature().arity.is_none()),
            other => matches!(other, ExprKind::Chain(..)),
        };
        let operation = self.operation_named(&stage.callee);
        let parameter = operation.and_then(|operation| operation.parameters.get(stage.arguments.len() - 1).copied());
        let is_unclear = match parameter {
            Some(name) if NUMBER_PARAMETERS.contains(&name) => true,
            // Nobody works out what to look for in this way, so `count six + 1` is plain.
            Some("match") if operation.is_some_and(|operation| !operation.facts.reads_odds) => false,
            // The argument may be anything, so only the wording of an offset is doubted, and not `chance 7 * 36`.
            _ => matches!(sign, Arithmetic::Add | Arithmetic::Subtract) && is_number(operand),
        };
        if !is_unclear || !(is_number(argument) || is_variable) {
            return Ok(());
        }
        let (name, sum) = (self.quote(stage.callee.span), argument.span.to(operand.span));
        let after = self.quote(Span { start: argument.span.end, ..sum });
        let help = format!(
            "add parentheses: `({})` for the argument, or `({}) {after}` for the result",
            self.quote(sum),
            self.quote(start.to(argument.span))
        );
        let message = format!("`{after}` could belong to the argument of `{name}`, or work on its result");
        Err(Code::Slip.error(message).at(sum).help(help))
    }

    pub(super) fn name_with_spaces(&self, span: Span) -> Error {
        let words = self.quote(span);
        let apart = words.replace(' ', ", ");
        Code::Slip
            .error(format!("`{words}` could be one name or several"))
            .at(span)
            .help(format!("write `\"{words}\"` for one, or `{apart}` for several"))
    }

    fn operation_named(&self, callee: &ast::Expr) -> Option<&'static ops::Operation> {
        if let Some(Meaning::Operation(id)) = self.meaning_of(callee) { Some(id.operation()) } else { None }
    }

    /// How a known function is called, for a message.
    fn usage(&self, callee: &ast::Expr) -> Option<String> {
        let operation = self.operation_named(callee)?;
        Some(operation.usage().replacen(operation.name, &self.quote(callee.span), 1))
    }

    pub(super) fn wrong_count(&self, callee: &ast::Expr, arguments: &[ast::Expr], piped: bool, arity: usize) -> Error {
        let name = self.quote(callee.span);
        let given = arguments.len() + usize::from(piped);
        let from_pipe = if piped { ", counting the one from `|`" } else { "" };
        let message = format!("`{name}` takes {}, but gets {given}{from_pipe}", counted(arity, "argument"));
        let surplus = arguments.get(arity.saturating_sub(piped.into())..).filter(|surplus| !surplus.is_empty());
        let error = match surplus {
            Some(surplus) => Code::ArgumentCount
                .error(message)
                .label(surplus[0].span.to(surplus[surplus.len() - 1].span), "too many"),
            None => Code::ArgumentCount.error(message).at(callee.span),
        };
        let usage = self.usage(callee);
        let operation = self.operation_named(callee);
        let takes_words = operation.is_some_and(|operation| matches!(operation.word_slots, WordSlots::ListItems));
        let inner_call =
            arguments.iter().position(|argument| self.is_unfinished_call(argument)).filter(|_| given > arity);
        let is_value = |expr: &ast::Expr| matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Word(_));
        error.help(match (arguments, inner_call) {
            _ if let Some(line) = self.meaning_of(callee).and_then(|meaning| meaning.signature().hides_operation) => {
                hides_operation(&name, line)
            }
            _ if given < arity
                && let Some(number) = self.signed_number_after(arguments.last().unwrap_or(callee).span) =>
            {
                format!("a `+` after a call adds to its result; as an argument, write `(+{number})` or `{number}`")
            }
            _ if given < arity && self.is_next_line_indented(arguments.last().unwrap_or(callee).span) => {
                GOES_ON.to_owned()
            }
            ([.., word, _], _) if self.quote(word.span) == "from" && self.defined("from").is_none() => {
                return self.unknown_name("from", word.span);
            }
            ([.., last], _)
                if given < arity
                    && self.quote(last.span).ends_with(']')
                    && matches!(last.kind, ExprKind::Chain(..)) =>
            {
                TOUCHING_BRACKETS.to_owned()
            }
            _ if arity == 0 => format!("`{name}` is a value; to use it, write `{name} | …`"),
            ([.., last], _) if given > arity && self.quote(last.span).starts_with('-') => NEGATIVE_ARGUMENT.to_owned(),
            _ if let Some(help) = operation.and_then(|it| (it.help_with)(Misuse::Count(arguments, piped))) => {
                help.into()
            }
            ([first, .., last], _) if arity == 1 && arguments.len() == 3 && self.quote(arguments[1].span) == "to" => {
                format!("a range is written `{}..{}`", self.quote(first.span), self.quote(last.span))
            }
            ([first, .., last], _) if arity == 1 && !piped && (takes_words || arguments.iter().all(is_value)) => {
                format!(
                    "a deck goes in brackets: `{name} [{}]`",
                    self.quote(first.span.to(last.span)).replace(' ', ", ")
                )
            }
            ([.., last], Some(index)) if arguments[index].span != last.span => {
                format!(
                    "a call inside a call needs parentheses, such as `({})`",
                    self.quote(arguments[index].span.to(last.span))
                )
            }
            _ => match usage {
                Some(usage) => format!("it is used as `{usage}`, and `|` can supply the last"),
                None => "a pipe supplies the last argument, and a step leaves out only that one".to_owned(),
            },
        })
    }

    /// Whether this ends its line, and the next line is indented further, as if it carried on.
    fn is_next_line_indented(&self, span: Span) -> bool {
        let (before, after) = self.source.text.split_at(self.source.range_of(span).end);
        let indent = |line: &str| line.len() - line.trim_start().len();
        let own = before.rsplit('\n').next().map_or(0, indent);
        let mut lines = after.lines();
        lines.next().is_some_and(|rest| rest.trim().is_empty()) && lines.next().is_some_and(|next| indent(next) > own)
    }

    /// For a function with no parameters that is used in any other way than `throw ()`.
    pub(super) fn needs_parentheses(&self, callee: &ast::Expr) -> Error {
        let name = self.quote(callee.span);
        let error = Code::ArgumentCount.error(format!("`{name}` is a function with no parameters")).at(callee.span);
        error.help(format!("to use it, write `{name} ()`, or as an argument, `{name}()`"))
    }

    fn takes_nothing(&self, callee: &ast::Expr) -> bool {
        self.meaning_of(callee).is_some_and(|meaning| meaning.signature().takes_nothing)
    }

    /// The digits, if what follows is like ` +2`.
    fn signed_number_after(&self, span: Span) -> Option<&str> {
        let after = self.source.text[self.source.range_of(span).end..].strip_prefix(" +")?;
        after.split(|sign: char| !sign.is_ascii_digit()).next().filter(|digits| !digits.is_empty())
    }

    pub(super) fn unused_step(&self, step: &ast::Expr) -> Error {
        let written = self.quote(step.span);
        let callee = first_callee(step);
        if self.takes_nothing(callee) {
            return self.needs_parentheses(callee);
        } else if !self.is_step(step) {
            let arity = self.meaning_of(callee).and_then(|meaning| meaning.signature().arity);
            return self.wrong_count(callee, &[], false, arity.unwrap_or_default());
        }
        let is_indexed = |word: &str| word.starts_with(char::is_alphabetic) && word.contains('[');
        if let Some(usage) = self.usage(callee).filter(|usage| usage.ends_with(" options seen")) {
            let error = Code::ArgumentCount.error(format!("`{}` lacks an argument", self.quote(callee.span)));
            return error
                .at(step.span)
                .help(format!("it is used as `{usage}`; if the player sees nothing, write `none`"));
        }
        let usage = self.usage(callee).map(|usage| format!("; it is used as `{usage}`")).unwrap_or_default();
        Code::ArgumentCount
            .error(format!("`{}` lacks its last argument, so nothing would happen", self.quote(callee.span)))
            .label(step.span, "this step has no deck")
            .help(match written.strip_prefix("deck ").filter(|rest| rest.starts_with('|')) {
                _ if self.is_next_line_indented(step.span) => GOES_ON.to_owned(),
                _ if written.ends_with(']') && written.split(' ').skip(1).any(is_indexed) => {
                    TOUCHING_BRACKETS.to_owned()
                }
                Some(rest) => format!("the 52 cards are called `pack`: `pack {rest}`"),
                None => format!("give it one, as in `d | {written}`, or name the step with `let`{usage}"),
            })
    }

    pub(super) fn function_as_operand(&self, function: &ast::Expr) -> Error {
        if self.takes_nothing(first_callee(function)) {
            return self.needs_parentheses(first_callee(function));
        }
        let written = self.quote(function.span);
        let name = self.quote(first_callee(function).span);
        let error = Code::ArgumentCount
            .error(format!("`{name}` is a function that lacks an argument, but a value is needed here"));
        let place = self.source.range_of(function.span);
        let before = self.source.text[..place.start].trim_end();
        let after = self.source.text[place.end..].trim_start();
        error.at(function.span).help(match &function.kind {
            ExprKind::Call(_) if after.starts_with(['+', '-', '*', '/', '%']) => {
                "arithmetic in an argument needs parentheses, as in `take (n - 1)`".to_owned()
            }
            _ if after.starts_with('.') => QUOTE_THE_FILE.to_owned(),
            _ if before.ends_with(" and") || before.ends_with(" or") => {
                format!("each side needs its own deck; name it with `let`, and write `hand | {written}`")
            }
            ExprKind::Chain(..) => format!("for a test, write braces and `it`: `{{ it | {written} == … }}`"),
            _ if self.is_step(function) => format!("for a test, write braces and `it`: `{{ {written} it == … }}`"),
            _ => self
                .usage(function)
                .map_or("give it its arguments".to_owned(), |usage| format!("it is used as `{usage}`")),
        })
    }

    pub(super) fn call_as_range_end(&self, start: &ast::Expr, end: &ast::Expr) -> Error {
        let start = self.quote(start.span);
        let name = self.quote(end.span);
        Code::Slip
            .error(format!("this range ends at the function `{name}` itself, since `..` binds tighter than a call"))
            .at(end.span)
            .help(format!("put the call in parentheses: `{start}..({name} d)`"))
    }

    /// If an expression does nothing but shuffle a variable or a part of one, as `stock | riffle | riffle` does: where that is.
    pub(super) fn shuffled_variable(&self, expr: &ast::Expr) -> Option<Span> {
        let is_shuffle = |call: &ast::Call| {
            let repeats = self.operation_named(&call.callee).is_some_and(|operation| operation.rule == Rule::Repeat);
            let step = if repeats { call.arguments.get(1) } else { Some(&call.callee) };
            step.and_then(|step| self.operation_named(step)).is_some_and(ops::Operation::mixes)
        };
        let (head, links) = match &expr.ungrouped().kind {
            ExprKind::Call(call) if is_shuffle(call) => {
                let deck = call.arguments.last()?;
                return self.shuffled_variable(deck).or_else(|| self.written_variable(deck));
            }
            ExprKind::Chain(head, links) => (head, links),
            _ => return None,
        };
        let (keys, stages) = links.split_at(links.iter().position(|link| !link.is_key())?);
        let variable = self.written_variable(head)?;
        let only_shuffles = stages.iter().all(|link| matches!(link, Link::Stage(call) if is_shuffle(call)));
        only_shuffles.then(|| keys.last().map_or(variable, |key| variable.to(key.span())))
    }

    /// The span of an expression that is just a variable, or a part of one.
    fn written_variable(&self, expr: &ast::Expr) -> Option<Span> {
        let name = match &expr.kind {
            ExprKind::Chain(head, links) if links.iter().all(Link::is_key) => head,
            _ => expr,
        };
        self.meaning_of(name)?.signature().is_variable.then_some(expr.span)
    }

    pub(super) fn shuffle_is_lost(&self, shuffle: Span, variable: Span) -> Error {
        let (written, name) = (self.quote(shuffle), self.quote(variable));
        let error = Code::Slip.error(format!("this shuffles a copy, and leaves `{name}` as it was")).at(shuffle);
        error.help(format!("to shuffle the variable, write `{name} = {written}`; to see a copy, `print ({written})`"))
    }

    pub(super) fn unused_value(&self, expr: &ast::Expr) -> Error {
        let written = self.quote(expr.span);
        let why = if self.locals.is_in_a_loop() { "a loop gives none" } else { "only the last in braces counts" };
        let error = Code::Slip.error(format!("this value would be thrown away, since {why}")).at(expr.span);
        let is_variable = |expr: &ast::Expr| self.written_variable(expr).is_some();
        let changed = match &expr.kind {
            ExprKind::Call(call) => call.arguments.last(),
            ExprKind::Chain(head, _) => Some(&**head),
            ExprKind::Compare(ast::Comparison::Equal, sides) if is_variable(&sides[0]) => {
                return error.help(format!("`==` compares; to set `{}`, write `=`", self.quote(sides[0].span)));
            }
            _ => None,
        };
        error.help(match &expr.kind {
            ExprKind::Call(call) if let Some(Rule::Decide(asking)) = self.operation_named(&call.callee).map(|it| it.rule) => {
                let openly = if asking == Asking::Secretly { "; if it is only for the others to see, use `ask`" } else { "" };
                format!("this gives the option that is picked, so keep that, as in `let play = {written}`{openly}")
            }
            _ if let Some(name) = changed.filter(|it| is_variable(it)).map(|it| self.quote(it.span)) => {
                format!("this makes a new value and leaves `{name}` as it was, so write `{name} = {written}`")
            }
            _ if self.locals.is_in_a_loop() => {
                format!("to see it, write `print ({written})`; to require it, `expect`; to gather values, add them to a `var`")
            }
            ExprKind::Chain(head, _) if let ExprKind::Name(name) = &head.kind && self.defined(name).is_some() => {
                format!("a move makes a new deck and leaves `{name}` as it was, so write `let {name} = {written}`; for a test, `expect`")
            }
            _ => format!("to require it, write `expect {written}`; to drop the cases where it is false, `given`; to keep it, `let`"),
        })
    }
}

/// The keywords, and the names of the forms.
pub fn language_words() -> impl Iterator<Item = &'static str> {
    KEYWORDS.into_iter().map(|(keyword, _)| keyword).chain(SOFT_KEYWORDS).chain(Form::WRITTEN.map(Form::name))
}

const TOUCHING_BRACKETS: &str = "brackets that touch a value read a part of it; for a list, put a space before the `[`";
const GOES_ON: &str = "a call ends with its line; to carry it on to the next, put the whole call in parentheses";
const QUOTE_THE_FILE: &str = "a file's name goes in quotes, as in `load \"deck.txt\"`";
const NEGATIVE_ARGUMENT: &str = "a `-` with no space after it starts a negative argument; to subtract, write `a - 1`";

pub fn first_callee(expr: &ast::Expr) -> &ast::Expr {
    match &expr.kind {
        ExprKind::Chain(head, _) => first_callee(head),
        ExprKind::Call(call) => &call.callee,
        _ => expr,
    }
}

pub fn hides_operation(name: &str, line: u32) -> String {
    format!("`{name}` is now your own name, from line {line}, and hides the operation; give yours another name")
}

pub fn no_result(last: &ast::Statement) -> Error {
    let add_a_line = "add a last line with the value that the braces should give";
    let (ending, help) = match last.kind {
        StatementKind::Given(_) => ("`given`", "`given` only drops cases; to claim that this is true, remove the word"),
        StatementKind::Var(..) => ("`var`", add_a_line),
        StatementKind::Assign(..) => {
            ("`=`", "add a last line with the value to give; to compare two values, write `==`")
        }
        StatementKind::For { .. } | StatementKind::While { .. } => ("a loop", add_a_line),
        _ => ("`let`", add_a_line),
    };
    Code::Slip.error(format!("these braces end in {ending}, so they have no result")).at(last.span).help(help)
}

pub fn name_is_lost(last: &ast::Statement) -> Error {
    let error = Code::Slip.error("this name is gone at the closing brace, so nothing can use it").at(last.span);
    error.help("to change a value, start it with `var` outside these braces, and set it here with `=`")
}

pub fn stray_parentheses(span: Span) -> Error {
    let error = Code::Syntax.error("`()` goes only after a function that was defined with `()`").at(span);
    error.help("any other call needs no parentheses: write `pack`, or `take 2 d`")
}

/// Refuses to compare a suit or colour with a text that none can be, since the answer would never vary.
pub fn check_suit_spelling([left, right]: &[Expr; 2]) -> Result<()> {
    for (call, text) in [(left, right), (right, left)] {
        let (Node::Call(call), Some(Value::Text(written))) = (&call.tail().node, text.as_constant()) else { continue };
        let Callee::Operation(id) = call.callee else { continue };
        let known = id.operation().gives_one_of;
        if !known.is_empty() && !known.contains(&written.as_str()) {
            let name = id.operation().name;
            let found = Value::from(written.clone()).brief();
            let error = Code::Slip.error(format!("`{name}` never gives {found}")).at(text.span);
            return Err(error
                .help(format!("it gives one of {}", known.join(", ")))
                .suggest(written, known.iter().copied()));
        }
    }
    Ok(())
}

/// Whether the word after this one is a player.
fn names_a_player(word: &str) -> bool {
    ops::named(word.trim_start_matches('(')).is_some_and(|id| id.operation().parameters.first() == Some(&"player"))
}
