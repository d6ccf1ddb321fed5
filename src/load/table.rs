//! The rows of a CSV or TSV file, below its header.

use csv::StringRecord;

use super::Loaded;
use super::builder::{DeckBuilder, is_total};
use super::header::{Header, is_skipped, reader};
use super::input::{Input, is_digits, label, short, trim, unquoted};
use super::line::{Count, DeckLine, marked_count, whole_count};
use super::sections::{Aside, Heading, Section, heading, tagged};
use crate::error::{Code, Error, Result};

pub fn read<'a>(input: Input<'a>, header: &Header<'_>, body: &'a str) -> Result<Loaded> {
    let mut builder = DeckBuilder::new(input);
    let mut section = Section::default();
    let mut records = reader(body, header.separator);
    let mut cells = StringRecord::new();
    let mut start: usize = 0;
    while records.read_record(&mut cells).map_err(|error| Code::Data.error(error.to_string()))? {
        input.budget.poll()?;
        let end = records.position().byte() as usize;
        let row = Row { input, header, cells: &cells, text: body.get(start..end).unwrap_or(body).trim_matches('\n') };
        start = end;
        row.check_quotes()?;
        let filled = row.cells().filter(|cell| !cell.is_empty()).take(2).count();
        if let Some(heading) = row.heading().filter(|_| filled == 1) {
            section.enter(heading);
            if heading == Heading::Type && builder.notes.is_empty() {
                let note = format!("`{}` has no count, so it and rows like it were read as headings", short(row.text));
                builder.notes.push(input.about(row.text, note));
            }
        } else if filled > 0 && !is_skipped(row.text) && !row.repeats_header() {
            row.add_to(&mut builder, section.aside)?;
            section.has_cards = true;
        }
    }
    builder.finish()
}

struct Row<'a, 'r> {
    input: Input<'a>,
    header: &'r Header<'r>,
    cells: &'r StringRecord,
    text: &'a str,
}

impl<'a> Row<'a, '_> {
    fn add_to(&self, builder: &mut DeckBuilder<'a>, section: Option<Aside>) -> Result<()> {
        self.check_width()?;
        let name = self.cell(self.header.name);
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
            None if builder.copies == 0 && builder.notes.is_empty() => {
                builder.notes.extend(self.uncounted_note());
                1
            }
            None => 1,
        };
        match self.aside()?.or(section) {
            Some(aside) => builder.leave_out(aside, copies),
            None => builder.add(name, copies, self.text)?,
        }
        Ok(())
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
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
    fn heading(&self) -> Option<Heading> {
        let heading = heading(self.cells().find(|cell| !cell.is_empty())?)?;
        (self.header.count.is_some() || matches!(heading, Heading::Aside(_))).then_some(heading)
    }

    /// Files that were joined end to end repeat their header.
    fn repeats_header(&self) -> bool {
        self.header.titles.iter().enumerate().all(|(column, title)| self.cell(column).eq_ignore_ascii_case(title))
    }

    /// A quote that is never closed would swallow the rows below it.
    fn check_quotes(&self) -> Result<()> {
        let Some((first_line, _)) = self.text.split_once('\n') else { return Ok(()) };
        if self.text.matches('"').count() % 2 == 1 || self.cell(self.header.name).contains('\n') {
            let help = "close the quote on the same line, or remove it";
            return Err(self.input.error(first_line, "a double quote opens here and runs into the next row", help));
        }
        Ok(())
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
        "sideboard" | "sideboarded" | "issideboard" | "side" | "sb" => Some(Aside::Sideboard),
        "maybeboard" | "ismaybeboard" => Some(Aside::Maybeboard),
        "board" | "section" | "zone" => None,
        "category" | "categories" => return Some(tagged(cell)),
        // `Commander` elsewhere is more likely a format or a set.
        _ if cell.eq_ignore_ascii_case("sideboard") => return Some(Some(Aside::Sideboard)),
        _ if cell.eq_ignore_ascii_case("maybeboard") => return Some(Some(Aside::Maybeboard)),
        _ => return Some(None),
    };
    match (heading(cell), label(cell).as_str()) {
        (Some(Heading::Aside(aside)), _) => Some(Some(aside)),
        (Some(_), _) => Some(None),
        (None, "side") => Some(Some(Aside::Sideboard)),
        (None, "maybe") => Some(Some(Aside::Maybeboard)),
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

#[cfg(test)]
mod tests {
    use crate::load::tests::{assert_cured, assert_noted, assert_reads};

    #[test]
    fn rows_give_names_in_order() {
        let moxfield = "\"Count\",\"Tradelist Count\",\"Name\",\"Edition\"\n\"4\",\"1\",\"Jace, Adept\",\"m12\"";
        let manabox = "Binder Name,Binder Type,Name,Set code,Set name,Quantity\nBulk,deck,Opt,C21,Commander 2021,3";
        assert_reads(&[
            (moxfield, "4 Jace, Adept"),
            (manabox, "3 Opt"),
            ("name;count\nJace, Adept;4,0\nOpt;2x;;\nShock;0", "4 Jace, Adept|2 Opt"),
            ("count, name\n4.00, \"Ice\u{A0}Storm\"\n\n# note, 2\n,\nCOUNT, NAME\n1, Opt", "4 Ice Storm|1 Opt"),
            ("name,text\nMage,\"two\nlines\"\nLand,\nMage (RED),x", "1 Mage|1 Land|1 Mage (RED)"),
            ("name,count\nLand,24\nTotal War,1", "24 Land|1 Total War"),
            ("card,qty\nAce of Spades,2\njoker,1", "cards AS AS Joker"),
        ]);
    }

    #[test]
    fn what_is_left_out_is_noted() {
        let mtgo = "Card Name,Quantity,ID #,Sideboarded,\n\"Opt\",4,1,No,\n\"Duress\",2,2,Yes,";
        assert_noted(&[
            (mtgo, "4 Opt", "Sideboard (2 cards)"),
            ("Board,Qty,Name\nmain,4,Opt\nside,2,Duress\nmaybe,1,Shock", "4 Opt", "(2 cards), Maybeboard (1 card)"),
            ("qty,name,category\n4,Opt,Draw\n1,Atraxa,\"Commander,Ramp\"", "4 Opt", "Commander (1 card)"),
            ("qty,name,where\n4,Opt,box\n2,Duress,Sideboard", "4 Opt", "Sideboard (2 cards)"),
            ("qty,name\n4,Opt\nSideboard,\n2,Duress", "4 Opt", "Sideboard (2 cards)"),
            ("name,count\nOpt,4\nMage,2\nTOTAL:,6", "4 Opt|2 Mage", "line 4 of deck: skipped 1 row of totals"),
            ("set,name,count\nXLN,Opt,4\nTotal,,4", "4 Opt", "skipped 1 row of totals"),
            ("name,count\nOpt,4\nSubtotal,4\nMage,2\nSubtotal,2\n,6", "4 Opt|2 Mage", "skipped 3 rows of totals"),
            ("name,count\nLands,\nIsland,24", "24 Island", "`Lands,` has no count"),
            ("name,anzahl\nOpt,4", "1 Opt", "no column is titled `count`"),
        ]);
    }

    #[test]
    fn an_unclear_row_is_refused() {
        assert_cured(&[
            ("name,count\n4 Aces,«four»", "whole number", "name,count\n4 Aces,4", "4 4 Aces"),
            ("name,count\nOpt,«1.000»", "`1000`", "name,count\nOpt,1000", "1000 Opt"),
            ("name,count\n\"A, B\",«-1»", "`1`", "name,count\n\"A, B\",1", "1 A, B"),
            ("name,count\nOpt,4\n\n«Mage,»", "`# `", "name,count\nOpt,4\n\n# Mage,", "4 Opt"),
            ("name,count\nOpt,4\n«,3»", "fill in", "name,count\nOpt,4\nMage,3", "4 Opt|3 Mage"),
            ("count,name\n«4,Jace, Adept»", "double quotes", "count,name\n4,\"Jace, Adept\"", "4 Jace, Adept"),
            ("count,name,set\n«4,Jace, Adept,»", "quotes", "count,name,set\n4,\"Jace, Adept\",", "4 Jace, Adept"),
            ("name,qty,note\n«Opt,4,\"a»\nMage,2,b", "close", "name,qty,note\nOpt,4,\"a\"\nMage,2,b", "4 Opt|2 Mage"),
            ("name,count\nOpt,4\n«Total,5»", "correct", "name,count\nOpt,4\nTotal,4", "4 Opt"),
            ("name,qty,board\nOpt,4,«extra»", "another title", "name,qty,box\nOpt,4,extra", "4 Opt"),
            ("name,qty,sideboard\nOpt,4,«1»", "`main`", "name,qty,sideboard\nOpt,4,main", "4 Opt"),
            ("card,qty\nAS,1\nKH,1\n«1H,1»", "`10H`", "card,qty\nAS,1\nKH,1\nAH,1", "cards AS KH AH"),
        ]);
    }
}
