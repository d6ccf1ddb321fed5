//! Small pieces of messages: counts, shortened quotes, and the name that was probably meant.

use std::borrow::Cow;

/// The known name that was most likely meant, allowing about one slip of the fingers in three letters.
pub fn nearest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if written.len() > 64 {
        return None;
    }
    let written = written.to_lowercase();
    let allowed = written.chars().count() / 3;
    let plausible = known.into_iter().filter(|name| name.len() <= 64);
    let distances = plausible.map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name));
    distances.filter(|&(distance, _)| distance <= allowed).min().map(|(_, name)| name)
}

/// A count and its noun, such as "1 card" or "2,048 cards".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = grouped(count);
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// A count with commas between the thousands.
pub fn grouped(count: impl std::fmt::Display) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// The start of a text that may be too long for a message.
pub fn clipped(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Source text on one line, with each run of white space made one space, and cut short if it is long.
pub fn one_line(text: &str, most: usize) -> String {
    let words: Vec<&str> = text.split_whitespace().take(most).collect();
    clipped(&words.join(" "), most).into_owned()
}

/// "did you mean …?", if known names are near the one that was written, or start with it.
pub fn suggestion<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    let is_longer = |name: &&str| written.len() > 2 && name.len() <= 64 && name.starts_with(written);
    let mut longer: Vec<&str> = known.iter().copied().filter(is_longer).collect();
    longer.sort_unstable();
    longer.dedup();
    match nearest(written, known) {
        Some(name) if longer.is_empty() || longer.contains(&name) => Some(format!("did you mean `{name}`?")),
        _ if longer.is_empty() => None,
        _ => Some(format!("did you mean `{}`?", longer[..longer.len().min(4)].join("` or `"))),
    }
}
