//! Finds a table's header among the title rows, and what its columns mean.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::ranks::{RANK_LABELS, rank_and_suit_columns};
use crate::error::Result;
use crate::load::deck_line::{Count, DeckLine};
use crate::load::input::Input;
use crate::load::text::{SEPARATORS, is_comment, label, short, trim, trim_cells};
use crate::wording::counted;

/// A header lies within this many rows of the top, and is no longer than this many bytes.
const MOST_ROWS: usize = 100;
const MOST_BYTES: usize = 1 << 16;

/// The best comes first, since a table may have a `Card` number beside its `Name`.
const NAME_LABELS: [&str; 9] =
    ["simplename", "cardname", "name", "cardnames", "names", "card", "cards", "title", "productname"];
const COUNT_LABELS: [&str; 9] =
    ["count", "quantity", "qty", "copies", "amount", "cardcount", "numberofcopies", "totalquantity", "totalqty"];

/// Where the cards begin.
pub struct Start<'a> {
    header: Option<Header<'a>>,
    /// The title rows above the header.
    above: Vec<&'a str>,
    pub body: &'a str,
}

impl<'a> Start<'a> {
    /// Absent unless there are several columns. A single column is read like any other list.
    pub fn header(&self) -> Option<&Header<'a>> {
        self.header.as_ref().filter(|header| header.is_wide())
    }

    /// Refuses an unclear header, and gives a note on the rows above a clear one.
    pub fn check(&self, input: Input<'_>) -> Result<Option<String>> {
        if let Some(header) = &self.header {
            header.check(input, &self.above)?;
        }
        Ok(self.above.first().map(|first| {
            let rows = counted(self.above.len(), "row");
            input.about(first, format!("skipped {rows} above the header, starting with `{}`", short(first)))
        }))
    }
}

pub struct Header<'a> {
    pub line: &'a str,
    pub separator: u8,
    /// Each column's title as written, up to the last that has one.
    pub titles: Vec<String>,
    pub labels: Vec<String>,
    /// The column of names, or of ranks if there is a column of suits to go with it.
    pub name: usize,
    pub suit: Option<usize>,
    pub count: Option<usize>,
}

pub fn find(input: Input<'_>) -> Start<'_> {
    let (declared, text) = declared_separator(input.text);
    let rows = text.lines().filter(|line| !trim_cells(line).is_empty() && !is_skipped(line));
    let rows: Vec<&str> = rows.take(MOST_ROWS).collect();
    let separators = declared.map_or(SEPARATORS.to_vec(), |separator| vec![separator]);
    let candidates = rows.iter().enumerate().flat_map(|(above, line)| {
        separators.iter().filter_map(move |&separator| Some((above, Header::parse(line, separator as u8)?)))
    });
    // A title such as `Name,Burn` may look like a header, but the true one knows more of its columns.
    let best = candidates.min_by_key(|(_, header)| (header.count.is_none(), !header.is_wide()));
    // `Card, Mage` with nothing below is more likely two names.
    let best = best.filter(|(above, header)| header.count.is_some() || above + 1 < rows.len());
    let Some((above, mut header)) = best else { return Start { header: None, above: Vec::new(), body: text } };
    // A header that was typed in afterwards may not use the separator that the rows do.
    if let (None, Some(row)) = (declared, rows.get(above + 1))
        && !rows[above + 1..].iter().any(|row| row.contains(char::from(header.separator)))
        && let Some(separator) = ['\t', ';', ','].into_iter().find(|&separator| row.contains(separator))
        && header.count.is_some()
    {
        header.separator = separator as u8;
    }
    if header.labels.iter().any(|label| label == "suit") {
        let below = rows[above + 1..].join("\n");
        let below: Vec<StringRecord> = reader(&below, header.separator).into_records().flatten().collect();
        if let Some((rank, suit)) = rank_and_suit_columns(&header.labels, header.name, &below) {
            header.name = rank;
            header.suit = Some(suit);
        }
    }
    Start { body: input.after(header.line).body, header: Some(header), above: rows[..above].to_vec() }
}

/// Excel reads and writes a first line such as `sep=;`.
fn declared_separator(text: &str) -> (Option<char>, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    match first.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] if separator.is_ascii() && first.len() < 64 => {
            (Some(char::from(*separator)), rest)
        }
        _ => (None, text),
    }
}

/// In a table, `#` may title a column, and `#1` may fill it.
pub fn is_skipped(row: &str) -> bool {
    let row = trim(row);
    let after_mark = row.trim_start_matches('"').strip_prefix('#').unwrap_or("");
    is_comment(row) && !after_mark.starts_with(|next: char| next.is_ascii_digit() || ",;\t\"".contains(next))
}

pub fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

impl<'a> Header<'a> {
    fn parse(line: &'a str, separator: u8) -> Option<Header<'a>> {
        // Building a reader costs far more than this test.
        let lower = (line.len() <= MOST_BYTES).then(|| line.to_ascii_lowercase())?;
        NAME_LABELS.iter().chain(&["suit"]).find(|label| lower.contains(*label))?;
        let cells: StringRecord = reader(line, separator).records().next()?.ok()?;
        let mut titles: Vec<String> = cells.iter().map(|cell| trim(cell).to_owned()).collect();
        while titles.pop_if(|title| title.is_empty()).is_some() {}
        // A remark in brackets, as in `Quantity (pcs)`, does not change what a column is.
        let labels: Vec<String> = titles.iter().map(|title| label(title.split('(').next().unwrap_or(""))).collect();
        let column = |wanted: &&str| labels.iter().position(|label| label == wanted);
        let name =
            NAME_LABELS.iter().find_map(column).or_else(|| column(&"suit").and(RANK_LABELS.iter().find_map(column)))?;
        let count = labels.iter().position(|label| COUNT_LABELS.contains(&label.as_str()));
        let header = Header { line, separator, titles, labels, name, suit: None, count };
        (header.is_wide() || header.labels[name] != "title").then_some(header)
    }

    /// The column to fall back on where TCGplayer's `Simple Name` is empty.
    pub fn full_name(&self) -> Option<usize> {
        (self.labels[self.name] == "simplename").then(|| self.labels.iter().position(|label| label == "name"))?
    }

    fn is_wide(&self) -> bool {
        self.titles.iter().filter(|title| !title.is_empty()).count() > 1
    }

    fn check(&self, input: Input<'_>, above: &[&str]) -> Result<()> {
        let names = self.labels.iter().filter(|label| **label == self.labels[self.name]).count();
        let counts = self.labels.iter().filter(|label| COUNT_LABELS.contains(&label.as_str())).count();
        if names > 1 || counts > 1 {
            let message = format!("more than one column could hold the {}", if names > 1 { "names" } else { "counts" });
            return Err(input.error(self.line, message, "keep the title of the right column, and rename the others"));
        }
        // Above a single column, a title looks just like a card, so something else must set it apart.
        let Some(last) = above.last().filter(|_| !self.is_wide()) else { return Ok(()) };
        let between = &input.text[input.range_of(last).end..input.range_of(self.line).start];
        let set_apart = between.matches('\n').count() > 1 || input.has_extension("csv") || input.has_extension("tsv");
        if set_apart && above.len() <= 5 && above.iter().all(|row| DeckLine::parse(trim(row)).count == Count::Absent) {
            return Ok(());
        }
        let message = format!("`{}` could be a card, or the header of a column", short(self.line));
        let help =
            "if it is a header, start each title above it with `# `; if it is a card, put `1x` before every name";
        Err(input.error(self.line, message, help))
    }
}
