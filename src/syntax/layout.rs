//! Between the lexer and the parser: matches brackets, and keeps only the line ends that end something.

use super::token::{Kind, Token};
use crate::error::{Code, Error, Result};
use crate::limits::{MAX_NESTING, too_deep};
use crate::source::{Source, Span};

/// The tokens that the parser needs, or the first that is invalid or unmatched.
pub fn significant(tokens: Vec<Token>, source: &Source) -> Result<Vec<Token>> {
    let text = |token: Token| &source.text[source.range_of(token.span)];
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut open: Vec<Token> = Vec::new();
    let mut line_end = None;
    for token in tokens {
        match token.kind {
            Kind::Invalid(fault) => return Err(fault.error(text(token), token.span)),
            Kind::Comment => continue,
            Kind::Newline => {
                line_end = line_end.or(Some(token));
                continue;
            }
            _ => {}
        }
        let in_parentheses = open.last().is_some_and(|opener| opener.kind == Kind::OpenParen);
        let goes_on = kept.last().is_none_or(|last| awaits_more(last.kind)) || carries_on(token.kind);
        kept.extend(line_end.take().filter(|_| !in_parentheses && !goes_on));
        kept.push(token);

        if token.kind.closer().is_some() {
            open.push(token);
            if open.len() > MAX_NESTING {
                return Err(too_deep("this bracket").at(token.span));
            }
        } else if token.kind.is_closer() || token.kind == Kind::End {
            match open.pop() {
                Some(opener) if opener.kind.closer() != Some(token.kind) => {
                    return Err(unclosed(text(opener), opener.span, token));
                }
                None if token.kind != Kind::End => {
                    let error = Code::Syntax.error(format!("this `{}` closes nothing", text(token)));
                    return Err(error.at(token.span).help("remove it, or add the bracket that should open it"));
                }
                _ => {}
            }
        }
    }
    Ok(kept)
}

/// Whether a line that ends with this token goes on.
fn awaits_more(kind: Kind) -> bool {
    use Kind::*;
    let operator = matches!(kind, Plus | Minus | Star | Slash | DoubleSlash | Percent | DoubleStar | DoubleDot | Not);
    operator || joins_lines(kind) || kind.closer().is_some() || matches!(kind, Equals | If | Arrow | Colon)
}

/// Whether a line that starts with this token belongs to the one before.
fn carries_on(kind: Kind) -> bool {
    joins_lines(kind) || kind.is_closer() || kind == Kind::End
}

fn joins_lines(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Pipe | DoublePlus | Compare(_) | And | Or | Then | Else | Comma)
}

fn unclosed(opener: &str, span: Span, found: Token) -> Error {
    let closer = match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    let code = if found.kind == Kind::End { Code::Unfinished } else { Code::Syntax };
    let error = code.error(format!("this `{opener}` is never closed")).label(span, "opened here");
    let error = if found.kind == Kind::End { error } else { error.label(found.span, "this does not match it") };
    error.help(format!("add a `{closer}` where it should end"))
}
