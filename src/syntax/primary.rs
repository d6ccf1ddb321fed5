//! The grammar of literals and of whatever brackets hold.

use dashu_int::UBig;
use dashu_ratio::RBig;
use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt, peek};
use nom::sequence::{preceded, terminated};

use super::ast::{Call, Expr, ExprKind, Link, Operator};
use super::expression::expression;
use super::input::{Parsed, Tokens, fail, mismatch, nested, require, token};
use super::layout::outer_tokens;
use super::lexer::number_parts;
use super::statement::{patterns, rest_of_body};
use super::token::{Token, TokenKind};
use crate::error::{Code, Result};
use crate::limits::{MAX_DIGITS, too_many_digits};
use crate::source::Span;
use crate::value::Value;
use crate::value::number::Arithmetic;
use crate::wording::clipped;

pub fn fields(input: Tokens<'_>) -> Parsed<'_, Expr> {
    let (mut rest, mut expr) = primary(input)?;
    loop {
        let next = rest.next();
        // `2[…]` and `Ace[…]` have no parts, so those are two values side by side.
        let touches = !next.spaced && !is_bare_literal(&expr) && !matches!(expr.kind, ExprKind::Word(_));
        (rest, expr) = match next.kind {
            TokenKind::Dot => field(rest).map(|(rest, key)| (rest, expr.then(Link::Field(key))))?,
            TokenKind::OpenBracket if touches && holds_one_item(rest) => {
                primary(rest).map(|(rest, key)| (rest, expr.then(Link::Index(key))))?
            }
            TokenKind::OpenParen
                if touches && rest.second().kind == TokenKind::CloseParen && matches!(expr.kind, ExprKind::Name(_)) =>
            {
                let (rest, nothing) = primary(rest)?;
                (
                    rest,
                    ExprKind::Call(Box::new(Call { callee: expr, arguments: vec![nothing] })).at(input.span_to(rest)),
                )
            }
            _ => return Ok((rest, expr)),
        };
    }
}

/// A `.` and the key after it.
fn field(input: Tokens<'_>) -> Parsed<'_, Expr> {
    let key = match input.second().kind {
        TokenKind::Word | TokenKind::Card(_) | TokenKind::True | TokenKind::False | TokenKind::None => {
            primary(input.skip())
        }
        _ => name_as_key(input.skip()),
    };
    key.or_else(|_| {
        let help = "`m.power` reads a map; for a list write `d[1]`, and write a decimal as `1.0` or `0.5`";
        fail(Code::Syntax.error("a key must follow this `.`").at(input.next().span).help(help))
    })
}

/// Whether the square brackets that start here could hold a key. With several items, as in `max[a, b]`, they are a list.
fn holds_one_item(input: Tokens<'_>) -> bool {
    let mut inside = outer_tokens(input.skip().rest()).map(|(_, token)| token.kind);
    let ending = inside.find(|kind| {
        matches!(kind, TokenKind::Comma | TokenKind::Colon | TokenKind::Newline | TokenKind::CloseBracket)
    });
    ending == Some(TokenKind::CloseBracket) && input.second().kind != TokenKind::CloseBracket
}

fn primary(input: Tokens<'_>) -> Parsed<'_, Expr> {
    let first = input.next();
    let rest = input.skip();
    let (rest, kind) = match first.kind {
        TokenKind::Number => match number(input.written(first.span)) {
            Ok(number) => (rest, ExprKind::Literal(number)),
            Err(error) => return fail(error.at(first.span)),
        },
        TokenKind::Card(card) => (rest, ExprKind::Literal(card.into())),
        TokenKind::True | TokenKind::False => (rest, ExprKind::Literal((first.kind == TokenKind::True).into())),
        TokenKind::None => (rest, ExprKind::Literal(Value::None)),
        TokenKind::Word => (rest, ExprKind::Word(input.spelling(first.span))),
        TokenKind::Name => (rest, ExprKind::Name(input.spelling(first.span))),
        TokenKind::RawText | TokenKind::OpenText => return text(input),
        TokenKind::OpenParen if rest.next().kind == TokenKind::CloseParen => (rest.skip(), ExprKind::Nothing),
        TokenKind::OpenParen => {
            let inner = terminated(require("a value", expression), require("`)`", token(TokenKind::CloseParen)));
            inner.map(|inner| ExprKind::Group(Box::new(inner))).parse(rest)?
        }
        TokenKind::OpenBracket => list_or_map(rest)?,
        TokenKind::OpenBrace => function(rest)?,
        TokenKind::Form => return reserved_form(input),
        _ => return mismatch(),
    };
    Ok((rest, kind.at(input.span_to(rest))))
}

fn number(written: &str) -> Result<Value> {
    if let Ok(small) = written.parse() {
        return Ok(Value::Int(small));
    }
    let (radix, whole, fraction) = number_parts(written);
    let fraction = fraction.unwrap_or_default().replace('_', "");
    let fraction = fraction.trim_end_matches('0');
    let digits = whole.replace('_', "") + fraction;
    // Even in base 2 this many digits are past the limit, and reading them would be slow.
    if digits.len() > 4 * MAX_DIGITS {
        return Err(too_many_digits());
    }
    let numerator = UBig::from_str_radix(&digits, radix).map_err(|error| Code::Syntax.error(error.to_string()))?;
    Value::number(RBig::from_parts(numerator.into(), UBig::from(10u8).pow(fraction.len())))
}

/// A text in either kind of quotes.
pub fn text(input: Tokens<'_>) -> Parsed<'_, Expr> {
    let literal = |text: String, span: Span| ExprKind::Literal(text.into()).at(span);
    if let (rest, Some(Token { span, .. })) = opt(token(TokenKind::RawText)).parse(input)? {
        return Ok((rest, literal(input.spelling(Span { start: span.start + 1, end: span.end - 1 }), span)));
    }
    let (mut rest, _) = token(TokenKind::OpenText)(input)?;
    let mut pieces = Vec::new();
    let mut characters = String::new();
    loop {
        let piece = rest.next();
        rest = rest.skip();
        match piece.kind {
            TokenKind::Characters => characters += &input.spelling(piece.span),
            TokenKind::Escape(character) => characters.push(character),
            TokenKind::OpenHole => {
                let mut hole = terminated(require("a value", expression), require("`}`", token(TokenKind::CloseHole)));
                let (after, value) = hole.parse(rest)?;
                pieces.extend([literal(std::mem::take(&mut characters), piece.span), value]);
                rest = after;
            }
            _ => break,
        }
    }
    let span = input.span_to(rest);
    if pieces.is_empty() {
        return Ok((rest, literal(characters, span)));
    }
    pieces.push(literal(characters, span));
    Ok((rest, ExprKind::Template(pieces).at(span)))
}

/// What follows `{`.
fn function(input: Tokens<'_>) -> Parsed<'_, ExprKind> {
    use TokenKind::{Arrow, CloseBracket, Comma, DoubleDot, Name, OpenBracket};
    let in_pattern = |token: &&Token| matches!(token.kind, Name | OpenBracket | CloseBracket | Comma | DoubleDot);
    if input.rest().iter().find(|token| !in_pattern(token)).is_none_or(|token| token.kind != Arrow) {
        return rest_of_body.map(|body| ExprKind::Function(None, body)).parse(input);
    }
    let (rest, parameters) = patterns(input)?;
    if parameters.is_empty() || rest.next().kind != Arrow {
        let help = "name the parameters with spaces between them, as in `{ a b -> a + b }`";
        return fail(rest.unexpected("a parameter").help(help));
    }
    let (rest, body) = rest_of_body(rest.skip())?;
    Ok((rest, ExprKind::Function(Some(parameters), body)))
}

/// A form whose name is a keyword, as a call: `odds { … }` or `simulate 100 { … }`. Since the name can mean nothing else,
/// the form ends at its braces, and so needs no parentheses in `mean odds { … }`.
pub fn reserved_form(input: Tokens<'_>) -> Parsed<'_, Expr> {
    let keyword = input.next().span;
    let callee = ExprKind::Name(input.spelling(keyword)).at(keyword);
    let braces = preceded(peek(token(TokenKind::OpenBrace)), primary);
    let count = preceded(not(token(TokenKind::OpenBrace)), nested(fields));
    let (rest, (count, braces)) = (opt(count), opt(braces)).parse(input.skip())?;
    let arguments = count.into_iter().chain(braces).collect();
    Ok((rest, ExprKind::Call(Box::new(Call { callee, arguments })).at(input.span_to(rest))))
}

pub fn item_separator(input: Tokens<'_>) -> Parsed<'_, Token> {
    alt((token(TokenKind::Comma), token(TokenKind::Newline))).parse(input)
}

/// What follows `[`.
fn list_or_map(mut input: Tokens<'_>) -> Parsed<'_, ExprKind> {
    if let (rest, Some(_)) = opt((token(TokenKind::Colon), token(TokenKind::CloseBracket))).parse(input)? {
        return Ok((rest, ExprKind::Map(Vec::new())));
    }
    let reads_a_part = input.touches_a_value();
    let mut items = Vec::new();
    let mut entries = Vec::new();
    let mut slip = None;
    while input.next().kind != TokenKind::CloseBracket {
        let key = name_as_key(input).ok().filter(|(rest, _)| rest.next().kind == TokenKind::Colon);
        let (rest, item) = key.map_or_else(|| require("an item", expression)(input), Ok)?;
        let (rest, value) = opt(preceded(token(TokenKind::Colon), require("a value", expression))).parse(rest)?;
        match (value, item.kind) {
            (Some(value), key) => entries.push([key.at(item.span), value]),
            (None, kind @ ExprKind::Range(_)) => {
                let range = clipped(input.written(item.span), 30);
                let error =
                    Code::Slip.error("a range is a list already, so this is a list inside a list").at(item.span);
                let is_alone = items.is_empty() && rest.next().kind == TokenKind::CloseBracket;
                slip.get_or_insert(error.help(match is_alone {
                    true if reads_a_part => {
                        "for a run of cards, use `take` and `drop`, as in `hand | drop 1 | take 2`".into()
                    }
                    true => format!("write `{range}` with no brackets, or `[({range})]` to nest it"),
                    false => format!("to nest it, write `[({range}), …]`; for one flat list, `{range} ++ […]`"),
                }));
                items.push(kind.at(item.span));
            }
            (None, other) => match other.at(item.span) {
                run if is_run_of_literals(&run, input) => add_literals(run, &mut items),
                item => items.push(item),
            },
        }
        if !items.is_empty() && !entries.is_empty() {
            let error = Code::Syntax.error("these brackets hold both plain items and `key: value` entries");
            return fail(error.at(input.span_to(rest)).help("a list has only items, and a map has only entries"));
        }
        let closes = rest.next().kind == TokenKind::CloseBracket;
        input = if closes { rest } else { require("`,` or `]`", item_separator).parse(rest)?.0 };
    }
    // Beside a list in brackets, as in `[0, 1..6, []]`, a range is plainly meant to be a list inside a list.
    if let Some(slip) = slip.filter(|_| !items.iter().any(|item| matches!(item.kind, ExprKind::List(_)))) {
        return fail(slip);
    }
    Ok((input.skip(), if entries.is_empty() { ExprKind::List(items) } else { ExprKind::Map(entries) }))
}

/// Whether this is a number, card or quoted text: what spaces alone may separate in a list.
pub fn is_bare_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(value) => !matches!(value, Value::None | Value::True | Value::False),
        other => matches!(other, ExprKind::Template(_)),
    }
}

/// Whether one item of a list is really several, with only spaces between them. `1 -2 3` is parsed as a call, and `0 +1`
/// as a sum, since only the brackets around them say that they are items.
fn is_run_of_literals(item: &Expr, input: Tokens<'_>) -> bool {
    match &item.kind {
        ExprKind::Call(run) => {
            let before = [&run.callee].into_iter().chain(&run.arguments);
            let is_next_item =
                |(before, item): (&Expr, &Expr)| is_bare_literal(item) && before.span.end < item.span.start;
            is_bare_literal(&run.callee) && before.zip(&run.arguments).all(is_next_item)
        }
        ExprKind::Chain(head, links) => {
            let is_signed_item = |link: &Link| {
                let Link::Operator(Operator::Arithmetic(Arithmetic::Add), next) = link else { return false };
                let before = input.written(Span { start: item.span.start, end: next.span.start });
                before.strip_suffix('+').is_some_and(|before| before.ends_with(char::is_whitespace))
                    && input.written(next.span).starts_with(|first: char| first.is_ascii_digit())
                    && is_run_of_literals(next, input)
            };
            is_run_of_literals(head, input) && links.iter().all(is_signed_item)
        }
        _ => is_bare_literal(item),
    }
}

fn add_literals(run: Expr, items: &mut Vec<Expr>) {
    match run.kind {
        ExprKind::Call(run) => items.extend([run.callee].into_iter().chain(run.arguments)),
        ExprKind::Chain(head, links) => {
            add_literals(*head, items);
            for link in links {
                if let Link::Operator(_, next) = link {
                    add_literals(next, items);
                }
            }
        }
        _ => items.push(run),
    }
}

fn name_as_key(input: Tokens<'_>) -> Parsed<'_, Expr> {
    let Token { kind, span, .. } = input.next();
    if kind == TokenKind::Name
        || (kind.is_keyword() && !matches!(kind, TokenKind::True | TokenKind::False | TokenKind::None))
    {
        Ok((input.skip(), ExprKind::Literal(input.spelling(span).into()).at(span)))
    } else {
        mismatch()
    }
}
