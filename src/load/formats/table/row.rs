//! One row of a table: its name, its count, its section and its other cells.

use std::borrow::Cow;

use csv::StringRecord;

use super::header::Header;
use super::ranks::name_from;
use crate::error::{Error, Result};
use crate::load::builder::{DeckBuilder, is_total};
use crate::load::deck_line::{Count, DeckLine, marked_count, whole_count};
use crate::load::input::Input;
use crate::load::sections::{Aside, Heading, by_first_category, heading};
use crate::load::text::{is_digits, label, short, trim, unquoted};

const DITTO_MARKS: [&str; 5] = ["\"", "“", "”", "〃", "''"];

pub struct Row<'a, 'r> {
    pub input: Input<'a>,
    pub header: &'r Header<'r>,
    /// The keys of the details to keep, each with its column.
    pub keys: &'r [(String, usize)],
    pub cells: &'r StringRecord,
    pub text: &'a str,
}

impl<'a> Row<'a, '_> {
    pub fn add_to(&self, builder: &mut DeckBuilder<'a>, section: Option<Aside>) -> Result<()> {
        self.check_width()?;
        let name: &str = &self.name();
        let count = self.header.count.and_then(|column| count(self.cell(column)));
        let adds_up = || count.is_some_and(|count| count > 0 && builder.adds_up_to(count));
        let is_labelled = self.cells().find(|cell| !cell.is_empty()).is_some_and(is_total);
        if is_total(name) || ((name.is_empty() || is_digits(name)) && is_labelled) || (name.is_empty() && adds_up()) {
            return builder.skip_total(self.text, count);
        }
        if name.is_empty() {
            let help = "fill in the name, or start the line with `# ` to skip it";
            return Err(self.input.error(self.text, "this row has no name", help));
        }
        let copies = match self.header.count {
            Some(column) => count.ok_or_else(|| self.bad_count(column))?,
            None if self.header.suit.is_none() && builder.copies == 0 && builder.notes.is_empty() => {
                builder.notes.extend(self.uncounted_note());
                1
            }
            None => 1,
        };
        let details: Vec<(&str, &str)> = self.keys.iter().map(|(key, column)| (&**key, self.cell(*column))).collect();
        match self.aside()?.or(section) {
            Some(aside) => builder.leave_out(aside, copies),
            None => builder.add(name, copies, self.text, &details)?,
        }
        Ok(())
    }

    fn name(&self) -> Cow<'_, str> {
        match (self.cell(self.header.name), self.header.suit) {
            (rank, Some(suit)) => name_from(rank, self.cell(suit)).into(),
            ("", None) => self.header.full_name().map_or("", |column| self.cell(column)).into(),
            (name, None) => name.into(),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.cell(column))
    }

    /// The CSV reader leaves quotes in place if a space comes before them.
    fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or("");
        unquoted(trim(cell)).filter(|_| !cell.starts_with('"')).unwrap_or(trim(cell))
    }

    /// A cell as it stands in the file. The CSV reader knows only where rows are.
    fn written(&self, column: usize) -> &'a str {
        let mut in_quotes = false;
        let ends_cell = |character: char| {
            in_quotes ^= character == '"';
            !in_quotes && character == char::from(self.header.separator)
        };
        self.text.split(ends_cell).nth(column).map(trim).filter(|cell| !cell.is_empty()).unwrap_or(self.text)
    }

    /// Without a count to lack, a row that says `Land` is a card.
    pub fn heading(&self) -> Option<Heading> {
        let heading = heading(self.cells().find(|cell| !cell.is_empty())?)?;
        (self.header.count.is_some() || matches!(heading, Heading::Aside(_))).then_some(heading)
    }

    /// Files that were joined end to end repeat their header.
    pub fn repeats_header(&self) -> bool {
        self.header.titles.iter().enumerate().all(|(column, title)| self.cell(column).eq_ignore_ascii_case(title))
    }

    /// A quote that is never closed, or is closed by the next stray one, would swallow the rows between.
    pub fn check_quotes(&self) -> Result<()> {
        let first_line = self.text.lines().next().unwrap_or(self.text);
        let name = self.cell(self.header.name);
        if DITTO_MARKS.contains(&name) || self.cells.iter().any(|cell| self.lies_between_dittos(cell)) {
            let message = "a ditto mark cannot stand for the cell above, since in a table `\"` opens a quotation";
            return Err(self.input.error(first_line, message, "write the cell out in full in each row"));
        }
        let is_unclosed = || self.text.matches('"').count() % 2 == 1 || name.contains('\n');
        if self.text.contains('\n') && (is_unclosed() || self.text.lines().all(|line| self.is_whole_row(line))) {
            let help = "close the quote on the same line, or remove it";
            return Err(self.input.error(first_line, "a double quote opens here and runs into the next row", help));
        }
        Ok(())
    }

    /// What two lone quotes enclose starts where one cell ends, and ends where another starts.
    fn lies_between_dittos(&self, cell: &str) -> bool {
        let separator = char::from(self.header.separator);
        let cell = cell.trim_matches(' ');
        let has_edges = (cell.starts_with([separator, '\n']) && cell.ends_with(separator))
            || (cell.starts_with(separator) && cell.ends_with('\n'));
        has_edges && (cell.contains('\n') || self.cells.len() < self.header.titles.len())
    }

    /// Whether a line would be a row with a count if its quotes meant nothing.
    fn is_whole_row(&self, line: &str) -> bool {
        let cells = || line.split(char::from(self.header.separator)).map(trim);
        let has_count = self.header.count.and_then(|column| count(cells().nth(column)?)).is_some();
        has_count && cells().count() == self.header.titles.len()
    }

    /// A name with an unquoted comma spills into the next cell, and pushes the rest along.
    fn check_width(&self) -> Result<()> {
        let width = self.header.titles.len();
        let is_spaced = |column: usize| self.cells.get(column).is_some_and(|cell| cell.starts_with(' '));
        let name = self.header.name;
        let spills = is_spaced(name + 1) && !self.cell(name + 1).is_empty() && !is_spaced(name) && name > 0;
        if (spills && self.cells.len() > width) || self.cells().skip(width).any(|cell| !cell.is_empty()) {
            let help = "if a name holds the separator, put the name in double quotes, with no space before them; \
                        otherwise give every column a title";
            return Err(self.input.error(self.text, "this row has more cells than the header", help));
        }
        Ok(())
    }

    fn bad_count(&self, column: usize) -> Error {
        let message = match self.cell(column) {
            "" => format!("`{}` has no count", short(self.cell(self.header.name))),
            cell => format!("`{}` is not a count of cards", short(cell)),
        };
        let help = "write a whole number, such as `1` or `1000`, or start the line with `# ` to skip it";
        self.input.error(self.written(column), message, help)
    }

    /// Warns of numbers that may be counts under a title that is not known.
    fn uncounted_note(&self) -> Option<String> {
        let is_in_name = DeckLine::parse(self.cell(self.header.name)).count != Count::Absent;
        let note =
            "no column is titled `count`, so each row is one card; if there are counts, put them in such a column";
        (is_in_name || self.cells().any(|cell| count(cell).is_some())).then(|| self.input.about(self.header.line, note))
    }

    /// The section that the row's own cells put it in.
    fn aside(&self) -> Result<Option<Aside>> {
        let mut found: Option<Aside> = None;
        for (column, (title, cell)) in self.header.labels.iter().zip(self.cells()).enumerate() {
            if column == self.header.name || cell.is_empty() {
                continue;
            }
            let Some(aside) = marks(title, cell) else {
                let title = short(&self.header.titles[column]);
                let message = format!("`{}` under `{title}` does not say whether the card is in the deck", short(cell));
                let help = "write `main` or `sideboard` there; to keep every row, give the column another title";
                return Err(self.input.error(self.written(column), message, help));
            };
            found = found.or(aside);
        }
        Ok(found)
    }
}

/// The section that a cell marks, which is `Some(None)` for the deck itself, and `None` if the mark is unclear.
fn marks(title: &str, cell: &str) -> Option<Option<Aside>> {
    let flagged = match title {
        "sideboard" | "sideboarded" | "issideboard" | "side" | "sb" => Some(Aside::SIDEBOARD),
        "maybeboard" | "ismaybeboard" => Some(Aside::MAYBEBOARD),
        "board" | "section" | "zone" => None,
        "category" | "categories" => return Some(by_first_category(cell)),
        // `Commander` elsewhere is more likely a format or a set.
        _ if cell.eq_ignore_ascii_case("sideboard") => return Some(Some(Aside::SIDEBOARD)),
        _ if cell.eq_ignore_ascii_case("maybeboard") => return Some(Some(Aside::MAYBEBOARD)),
        _ => return Some(None),
    };
    match (heading(cell), label(cell).as_str()) {
        (Some(Heading::Aside(aside)), _) => Some(Some(aside)),
        (Some(_), _) => Some(None),
        (None, "side") => Some(Some(Aside::SIDEBOARD)),
        (None, "maybe") => Some(Some(Aside::MAYBEBOARD)),
        (None, "no" | "n" | "false" | "0") if flagged.is_some() => Some(None),
        // A `1` is not among these, since it may count further copies.
        (None, "yes" | "y" | "true" | "x") if flagged.is_some() => Some(flagged),
        (None, _) => None,
    }
}

/// Reads `4`, `4x` or a spreadsheet's `4.00`, but not `4.000`, which in many countries is four thousand.
fn count(cell: &str) -> Option<usize> {
    let whole = cell.split_once(['.', ',']).filter(|(_, places)| matches!(*places, "0" | "00"));
    whole_count(whole.map_or(cell, |(whole, _)| whole)).or_else(|| marked_count(cell))
}
