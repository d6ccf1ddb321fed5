//! The words that could finish what is being typed.

use super::help;
use crate::ops::{WordSlots, named};
use crate::syntax::token::{Kind, Token};
use crate::syntax::tokenize;

/// The word that `typed` ends in, and the words that it could become, in order. `names` are the user's own, and
/// `commands` are words that the front end takes at the very start.
pub fn complete<'a>(typed: &'a str, names: &[String], commands: &[&str]) -> (&'a str, Vec<String>) {
    let written = |token: &Token| &typed[token.span.range()];
    let mut tokens = tokenize(typed, 0);
    tokens.pop();
    let partial = match tokens.pop_if(|last| last.span.range().end == typed.len()) {
        Some(word) if word.kind == Kind::Name || word.kind.is_keyword() => written(&word),
        Some(opener) if opener.kind == Kind::Pipe || opener.kind.closer().is_some() => {
            tokens.push(opener);
            ""
        }
        Some(_) => return ("", Vec::new()),
        None => "",
    };
    let words = match tokens.last() {
        Some(before) if before.kind == Kind::Dot => Vec::new(),
        Some(before)
            if let Some(WordSlots::OneOf(words)) = named(written(before)).map(|id| id.operation().word_slots) =>
        {
            words()
        }
        _ => {
            // The names that this very entry has defined are not the session's yet.
            let defined = tokens.windows(2).filter(|pair| pair[0].kind == Kind::Let && pair[1].kind == Kind::Name);
            let own = names.iter().map(String::as_str).chain(defined.map(|pair| written(&pair[1])));
            let commands = commands.iter().copied().filter(|_| tokens.is_empty());
            own.chain(commands).chain(help::names().map(|name| -> &str { name })).collect()
        }
    };
    (partial, starting_with(partial, words))
}

/// The words that start with a partial one, each once, in order.
pub fn starting_with(partial: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let fitting = words.into_iter().filter(|word| word.as_ref().starts_with(partial));
    fitting.map(|word| word.as_ref().to_owned()).collect::<std::collections::BTreeSet<String>>().into_iter().collect()
}
