//! What the editor asks as someone types.

use serde_json::{Value as Json, json};
use trick::unstable::{self, Block, Class, Problem, Suit, own_names};

/// Each piece that has a colour, as its start, its end and its class.
pub fn highlight(source: &str) -> Json {
    let mut pieces = Vec::new();
    let mut from = 0;
    for (text, class) in unstable::highlight(source, &own_names(source)) {
        let to = from + text.encode_utf16().count();
        pieces.extend(class_name(class).filter(|_| to > from).map(|class| json!([from, to, class])));
        from = to;
    }
    pieces.into()
}

fn class_name(class: Class) -> Option<&'static str> {
    Some(match class {
        Class::Plain => return None,
        Class::Keyword => "keyword",
        Class::Operation => "operation",
        Class::Literal => "literal",
        Class::Card(card) if matches!(card.suit(), Some(Suit::Diamonds | Suit::Hearts)) => "red-card",
        Class::Card(_) => "black-card",
        Class::Pipe => "pipe",
        Class::Comment => "comment",
        Class::Fault => "fault",
    })
}

/// `typed` is the source as far as the cursor.
pub fn complete(source: &str, typed: &str) -> Json {
    let own = own_names(source);
    let (partial, words) = unstable::complete(typed, &own, &[]);
    let words: Vec<_> = words.iter().map(|word| json!({ "word": word, "isOwn": own.contains(word) })).collect();
    json!({ "partial": partial, "words": words })
}

pub fn hint(source: &str, typed: &str) -> Json {
    let own = own_names(source);
    let hint = unstable::hint(typed, &own).zip(unstable::hinted_name(typed, &own));
    hint.map_or(
        Json::Null,
        |((usage, summary), name)| json!({ "name": name, "usage": usage, "summary": for_a_browser(summary) }),
    )
}

pub fn help(topic: &str) -> Json {
    let blocks = unstable::help(topic, "help").unwrap_or_else(|error| {
        let Problem { message, help, .. } = Problem::from(&error);
        let suggestion = help.filter(|help| !help.starts_with("`help`"));
        [message].into_iter().chain(suggestion).map(Block::Paragraph).collect()
    });
    blocks.iter().map(block).collect()
}

fn block(block: &Block) -> Json {
    match block {
        Block::Heading(text) => json!({ "kind": "heading", "text": text }),
        Block::Description(text) | Block::Paragraph(text) => {
            json!({ "kind": "paragraph", "text": for_a_browser(text) })
        }
        Block::Table(rows) => {
            let rows: Vec<_> = rows.iter().map(|(term, meaning)| (term, for_a_browser(meaning))).collect();
            json!({ "kind": "terms", "rows": rows })
        }
        Block::Examples(examples) => json!({ "kind": "examples", "examples": examples }),
        Block::Gap => json!({ "kind": "gap" }),
    }
}

/// The library's help keeps what is true only in a terminal for the end of a text.
fn for_a_browser(help: &str) -> &str {
    help.split_once(" On the command line").map_or(help, |(start, _)| start)
}
