//! Finds the header of a table of cards among the title rows, and what its columns mean.

use super::ranks::{RANK_LABELS, rank_and_suit_columns};
use super::records::{Record, records, separators};
use crate::error::Result;
use crate::load::deck_line::{Count, DeckLine, marked_count, whole_count};
use crate::load::input::Input;
use crate::load::number::{is_number, is_plain_number, number};
use crate::load::text::{is_comment, label, trim, trim_cells};

/// A header lies within this many rows of the top, and is no longer than this many bytes.
const MOST_ROWS: usize = 100;
const MOST_BYTES: usize = 1 << 16;

/// The best comes first, since a table may have a `Card` number beside its `Name`.
const NAME_LABELS: [&str; 9] =
    ["simplename", "cardname", "name", "cardnames", "names", "card", "cards", "title", "productname"];
const COUNT_LABELS: [&str; 9] =
    ["count", "quantity", "qty", "copies", "amount", "cardcount", "numberofcopies", "totalquantity", "totalqty"];
/// A column of counts that is left empty for one copy.
pub const DUPLICATION: &str = "duplication";

pub struct Header<'a> {
    pub titles: Record<'a>,
    /// A label for each column, up to the last that has a title.
    pub labels: Vec<String>,
    /// The separator of the rows below.
    pub separator: char,
    /// The column of names, or of ranks if there is a column of suits to go with it.
    pub name: usize,
    pub suit: Option<usize>,
    pub count: Option<usize>,
    /// The title rows above the header.
    above: Vec<&'a str>,
}

/// In a table, `#` may title a column, and `#1` may fill it.
pub fn is_skipped(row: &str) -> bool {
    let row = trim(row);
    let after_mark = row.trim_start_matches('"').strip_prefix('#').unwrap_or("");
    is_comment(row) && !after_mark.starts_with(|next: char| next.is_ascii_digit() || ",;\t\"".contains(next))
}

/// Reads `4`, `4x` or a spreadsheet's `4.00` or `4E+00`, but not `4.000`, which in many countries is four thousand.
pub fn count(cell: &str) -> Option<usize> {
    if cell.contains("E+0") && is_plain_number(cell) {
        return whole_count(&number(cell).ok()??.to_string());
    }
    let whole = cell.split_once(['.', ',']).filter(|(_, places)| matches!(*places, "0" | "00"));
    whole_count(whole.map_or(cell, |(whole, _)| whole)).or_else(|| marked_count(cell))
}

impl<'a> Header<'a> {
    pub fn find(input: Input<'a>) -> Option<Header<'a>> {
        let (separators, text) = separators(input);
        let rows = text.lines().filter(|line| !trim_cells(line).is_empty() && !is_skipped(line));
        let rows: Vec<&str> = rows.take(MOST_ROWS).collect();
        let candidates = (0..rows.len()).flat_map(|place| separators.iter().map(move |&separator| (place, separator)));
        let candidates = candidates.filter_map(|(place, separator)| Header::parse(&rows[..=place], separator));
        // A title such as `Name,Burn` may look like a header, but the true one knows more of its columns.
        let mut header = candidates.min_by_key(|header| (header.count.is_none(), !header.titles.is_wide()))?;
        let below = &rows[header.above.len() + 1..];
        // `Card, Mage` with nothing below is more likely two names.
        if header.count.is_none() && below.is_empty() {
            return None;
        }
        // A header that was typed in afterwards may not use the separator that the rows do.
        if header.count.is_some() && !below.iter().any(|row| row.contains(header.separator)) {
            let used = separators.iter().rfind(|&&separator| below.first().is_some_and(|row| row.contains(separator)));
            header.separator = used.copied().unwrap_or(header.separator);
        }
        header.learn_from(&Vec::from_iter(records(&below.join("\n"), header.separator)));
        Some(header)
    }

    /// Reads the last of some rows as a header.
    fn parse(rows: &[&'a str], separator: char) -> Option<Header<'a>> {
        let (line, above) = rows.split_last()?;
        // Building a reader costs far more than this test.
        let lower = (line.len() <= MOST_BYTES).then(|| line.to_ascii_lowercase())?;
        NAME_LABELS.iter().chain(&["suit"]).find(|label| lower.contains(*label))?;
        let titles = records(line, separator).next()?;
        // A remark in brackets, as in `Quantity (pcs)`, does not change what a column is.
        let label_of = |column: usize| label(titles.cell(column).split('(').next().unwrap_or(""));
        let labels: Vec<String> = (0..titles.width()).map(label_of).collect();
        let count = labels.iter().position(|label| COUNT_LABELS.contains(&label.as_str()));
        let mut header = Header { titles, labels, separator, name: 0, suit: None, count, above: above.to_vec() };
        header.name = header.column(&NAME_LABELS).or(header.column(&["suit"]).and(header.column(&RANK_LABELS)))?;
        let is_lone_title = !header.titles.is_wide() && header.labels[header.name] == "title";
        (!is_lone_title && !header.is_a_row_of_data()).then_some(header)
    }

    /// `Frost,2,Cards` below `motto,cost,gain` only happens to hold a title's word.
    fn is_a_row_of_data(&self) -> bool {
        let is_as_full = |row: Record<'_>| row.filled().count() >= self.titles.filled().count();
        self.count.is_none()
            && self.titles.filled().any(is_number)
            && self.above.last().and_then(|row| records(row, self.separator).next()).is_some_and(is_as_full)
    }

    /// Settles the columns whose titles are not enough.
    fn learn_from(&mut self, rows: &[Record<'_>]) {
        let holds_counts = |column: &usize| rows.iter().any(|row| row.cell(*column).starts_with(char::is_numeric));
        self.count = self.count.or(self.column(&[DUPLICATION]).filter(holds_counts));
        if let Some((rank, suit)) = rank_and_suit_columns(&self.labels, self.name, rows) {
            (self.name, self.suit) = (rank, Some(suit));
        }
    }

    /// The column of the first of these labels that the header has.
    pub fn column(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|wanted| self.labels.iter().position(|label| label == wanted))
    }

    /// The column to fall back on where TCGplayer's `Simple Name` is empty.
    pub fn full_name(&self) -> Option<usize> {
        self.column(&["name"]).filter(|_| self.labels[self.name] == "simplename")
    }

    /// Refuses an unclear header. For a clear one, it tells of the rows above it, and gives those below.
    pub fn accept(&self, input: Input<'a>) -> Result<Input<'a>> {
        let line = self.titles.text;
        let names = self.labels.iter().filter(|label| **label == self.labels[self.name]).count();
        let counts = self.labels.iter().filter(|label| COUNT_LABELS.contains(&label.as_str())).count();
        if names > 1 || counts > 1 {
            let message = format!("more than one column could hold the {}", if names > 1 { "names" } else { "counts" });
            return Err(input.error(line, message, "keep the title of the right column, and rename the others"));
        }
        if !self.titles.is_wide() && !self.is_set_apart(input) {
            let help =
                "if it is a header, start each title above it with `# `; if it is a card, put `1x` before every name";
            return Err(input.refuse(line, "could be a card, or the header of a column", help));
        }
        self.above.iter().for_each(|row| input.note(row, "skipped {lines} above the header: {few}"));
        Ok(input.below(line))
    }

    /// Above a single column, a title looks just like a card, so something else must set it apart.
    fn is_set_apart(&self, input: Input<'_>) -> bool {
        let Some(last) = self.above.last() else { return true };
        let between = &input.text[input.range_of(last).end..input.range_of(self.titles.text).start];
        let is_table = input.is_workbook || input.has_extension("csv") || input.has_extension("tsv");
        let is_title = |row: &&str| DeckLine::parse(trim(row)).count == Count::Absent;
        (is_table || between.matches('\n').count() > 1) && self.above.len() <= 5 && self.above.iter().all(is_title)
    }
}
