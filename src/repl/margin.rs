//! The prompt for the later lines of an entry.
//!
//! rustyline has none, but it lets a line be drawn as any text of the same width. So each new line starts with two
//! spaces, which are drawn as the prompt, and taken off again when the entry is finished.

use std::borrow::Cow;

pub const LATER_PROMPT: &str = ". ";
pub const NEW_LINE: &str = "\n  ";

/// The entry with its margin as a prompt, or with no margin. Lines that were pasted have none, and are left alone.
pub fn replaced<'a>(entry: &'a str, by: &str) -> Cow<'a, str> {
    let has_margin = entry.matches('\n').count() == entry.matches(NEW_LINE).count();
    if has_margin { entry.replace(NEW_LINE, &format!("\n{by}")).into() } else { entry.into() }
}
