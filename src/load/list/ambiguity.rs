//! The deck lists that can be read two ways. Each is refused with a cure, and the tests try every cure.

use crate::error::{Error, Result};
use crate::load::deck_line::{Count, DeckLine, marked_count, whole_count};
use crate::load::input::Input;
use crate::load::mentions::Mentions;
use crate::load::number::is_number;
use crate::load::playing_cards::{
    CARD_SPELLINGS, card, items, leading_cards, leading_rank, suit, suit_first, suit_sign,
};
use crate::load::sections::heading;
use crate::load::text::{SEPARATORS, is_digits, is_space, short, strip_prefix_in_any_case, trim};

const ONE_OR_SEVERAL: &str = "put each card on its own line; if this is one name, put the name in double quotes";

/// Watches the lines of a list go by, since some doubts lie in one line and others in what all lines share.
pub struct Ambiguity<'a> {
    input: Input<'a>,
    lines: usize,
    first_counted: Option<&'a str>,
    first_bare: Option<&'a str>,
    /// The lines whose commas were taken to be part of a name.
    with_commas: Mentions<'a>,
    /// The first such line with no count, which needs a line with no comma to vouch for it.
    bare_with_comma: Option<&'a str>,
    /// How many lines are like `1 Mage`, `2 Rogue`, with their own position for a count, and how many of those
    /// hold playing cards.
    in_sequence: usize,
    cards_in_sequence: usize,
    /// Whether any line is like `1,Mage`. A table's first column often numbers its rows.
    has_cells: bool,
    /// How many lines are like `10 H` or `10,Hearts`.
    ranks_and_suits: usize,
    /// How many lines are like `Mage 4`. `Red 2` after `Red 1` is not, hence the name before the last number.
    numbers_last: usize,
    last_stem: &'a str,
    /// Whether the first line is like `4 Mage 2 Rogue`, which is suspect if it is the only one.
    inner_number: bool,
    /// A line like `24 Lands`, its count, and the copies listed under it so far.
    group: Option<(&'a str, usize, usize)>,
}

impl<'a> Ambiguity<'a> {
    pub fn new(input: Input<'a>) -> Ambiguity<'a> {
        Ambiguity {
            input,
            lines: 0,
            first_counted: None,
            first_bare: None,
            with_commas: Mentions::default(),
            bare_with_comma: None,
            in_sequence: 0,
            cards_in_sequence: 0,
            has_cells: false,
            ranks_and_suits: 0,
            numbers_last: 0,
            last_stem: "",
            inner_number: false,
            group: None,
        }
    }

    /// Gives the copies that a line stands for, if it is clear.
    pub fn check(&mut self, line: &'a str, entry: &DeckLine<'a>) -> Result<usize> {
        self.lines += 1;
        let copies = match entry.count {
            Count::Absent => 1,
            Count::Plain(copies) | Count::Cell(copies) | Count::Marked(copies) => copies,
            Count::Unclear => {
                let help = "give one whole count, as in `4x Mage`; if this is all one name, put `1x` before it and the \
                            name in double quotes; if the lines are only numbered, remove the numbers";
                return Err(self.error(line, "has no clear count", help));
            }
        };
        self.check_name(line, entry)?;
        if entry.count != Count::Absent {
            self.first_counted.get_or_insert(line);
        } else if entry.aside.is_none() {
            self.first_bare.get_or_insert(line);
            self.watch_bare(entry.name);
        }
        self.has_cells |= matches!(entry.count, Count::Cell(_));
        self.ranks_and_suits += usize::from(match entry.count {
            Count::Plain(2..=10) => suit_sign(entry.name).is_some(),
            Count::Cell(0..=14) => suit(entry.name).is_some(),
            _ => false,
        });
        if let Count::Plain(copies) | Count::Cell(copies) = entry.count {
            if copies == self.lines {
                self.in_sequence += 1;
                self.cards_in_sequence += usize::from(card(entry.name).is_some());
            }
            if heading(entry.name).is_some() {
                self.end_group()?;
                self.group = Some((line, copies, 0));
                return Ok(copies);
            }
        }
        if let Some((_, _, below)) = &mut self.group {
            *below = below.saturating_add(copies);
        }
        Ok(copies)
    }

    fn check_name(&mut self, line: &'a str, entry: &DeckLine<'a>) -> Result<()> {
        let name = entry.name;
        if name.is_empty() {
            return Err(self.error(line, "has no name", "add the name, or start the line with `# ` to skip it"));
        }
        let is_marked = matches!(entry.count, Count::Marked(_));
        if !is_marked && items(name).all(is_number) && items(name).next().is_some() {
            let help = "a file holds numbers or names, not both; if a name is a number, write it like `1x 7`, with a \
                        count on every line; start a title or a total with `# `";
            return Err(self.error(line, "is among names, but holds only numbers", help));
        }
        if entry.quoted {
            return Ok(());
        }
        if name.contains("</") || name.contains("/>") {
            return Err(self.error(line, "is markup, not a card", "save or export the deck as plain text"));
        }
        let is_bare = entry.count == Count::Absent;
        let may_be_cells = name.contains(SEPARATORS) && (is_bare || matches!(entry.count, Count::Cell(_)));
        // After `4,Jace`, a comma and a space are not the separator. After `4, Jace` they are.
        let is_spaced_row = !is_bare && line.split_once(SEPARATORS).is_some_and(|(_, rest)| rest.starts_with(is_space));
        if name.contains('\t') || (may_be_cells && (is_spaced_row || !has_commas_of_a_name(name))) {
            return Err(self.several_cells(line));
        }
        if counts_after_commas(name).any(|(number, words)| is_second_card(name, number, words))
            || has_several_cards(name)
        {
            return Err(self.error(line, "could be one name or several cards", ONE_OR_SEVERAL));
        }
        if is_bare && is_nearly_a_hand(name) {
            let help = format!("{CARD_SPELLINGS}; for names, {ONE_OR_SEVERAL}");
            return Err(self.error(line, "could be one name or several cards", help));
        }
        if may_be_cells && is_bare {
            self.bare_with_comma.get_or_insert(line);
        }
        if (may_be_cells && is_bare) || counts_after_commas(name).next().is_some() {
            self.with_commas.push(line);
            return Ok(());
        }
        if self.lines == 1 && !name.starts_with(char::is_numeric) {
            self.inner_number = name.split(is_space).rev().skip(1).any(is_count);
        }
        Ok(())
    }

    fn watch_bare(&mut self, name: &'a str) {
        if let Some((stem, last)) = name.rsplit_once(is_space) {
            self.numbers_last += usize::from(is_digits(last.trim_matches(['(', ')'])) && stem != self.last_stem);
            self.last_stem = stem;
        }
    }

    /// Called at each blank line and heading.
    pub fn end_group(&mut self) -> Result<()> {
        match self.group.take() {
            Some((line, copies, below)) if copies == below && copies > 0 => {
                let help = "write a heading like `Lands (24)`, and copies of a card like `24x Lands`";
                Err(self.error(line, "could be copies of a card, or a heading for the cards below it", help))
            }
            _ => Ok(()),
        }
    }

    /// Gives a note if a comma might have parted two cards.
    pub fn finish(mut self) -> Result<Option<String>> {
        self.end_group()?;
        if let Some(line) = self.bare_with_comma.filter(|_| self.with_commas.count == self.lines) {
            return Err(self.several_cells(line));
        }
        self.check_all_lines()?;
        Ok(self.with_commas.note(self.input, 3, |lines, quoted| {
            format!(
                "took the comma to be part of a name in {lines}: {quoted}; for several cards, give each its own line"
            )
        }))
    }

    fn check_all_lines(&self) -> Result<()> {
        let lines = self.lines;
        let is_numbered = (self.in_sequence == lines && lines >= if self.has_cells { 3 } else { 5 })
            || (self.cards_in_sequence == lines && lines >= 2);
        Err(match (self.first_bare, self.first_counted) {
            (Some(bare), Some(counted)) => {
                let fault = format!("has no count, though line {} has one", self.input.line_of(counted));
                let help = "if it is a card, put a count before it, such as `1x`; if it is a title, start it with `# `";
                self.error(bare, &fault, help)
            }
            (Some(bare), None) if self.numbers_last == lines => {
                let help =
                    "write a count like `Mage x4`; if the number is part of the name, put `1x` before every line";
                self.error(bare, "ends in a number that could be a count or part of the name", help)
            }
            (None, Some(first)) if is_numbered => {
                let help = "if they are positions, remove them; if they are counts, write the first like `1x Mage`";
                self.error(first, "starts a run of numbers that could be positions or counts", help)
            }
            (None, Some(first)) if self.ranks_and_suits == lines => {
                let help = format!(
                    "{CARD_SPELLINGS}, with no space; above two columns, put the header `rank,suit`; copies of a name \
                     are written like `10x H`"
                );
                self.error(first, "could be a playing card, or a count and a name", help)
            }
            (None, Some(only)) if lines == 1 && self.inner_number => {
                self.error(only, "could be one name or several cards", ONE_OR_SEVERAL)
            }
            _ => return Ok(()),
        })
    }

    fn several_cells(&self, line: &str) -> Error {
        let help =
            format!("{ONE_OR_SEVERAL}; above a table, put a header such as `name,count`; start a title with `# `");
        self.error(line, "could be one name, several names or a row of a table", help)
    }

    fn error(&self, line: &str, fault: &str, help: impl Into<String>) -> Error {
        self.input.error(line, format!("`{}` {fault}", short(line)), help.into())
    }
}

/// Such a name is a row of playing cards that has strayed among names. Its first words are enough to tell.
fn has_several_cards(name: &str) -> bool {
    items(name).nth(1).is_some() && items(name).take(1000).filter_map(card).nth(1).is_some()
}

/// Whether a name is like `H2 S5`, which might be dice or squares, like `SAK4 HJ3 D98 C54`, or like `AhKdQsJx`.
fn is_nearly_a_hand(name: &str) -> bool {
    let holds = |(item, suit): (&str, &str)| strip_prefix_in_any_case(item, suit).and_then(leading_rank).is_some();
    (items(name).nth(1).is_some() && items(name).take(1000).all(|item| suit_first(item).is_some()))
        || (items(name).zip(["S", "H", "D", "C"]).take_while(|pair| holds(*pair)).count() == 4
            && name.contains(char::is_numeric))
        || leading_cards(name).0.len() > 2
}

/// Whether the commas fall as in `Jace, Adept // Jace, Unbound`: one to a face, before a space and a word.
fn has_commas_of_a_name(name: &str) -> bool {
    let is_word = |rest: &str| rest.starts_with(is_space) && !rest.contains(',') && !is_number(trim(rest));
    !name.contains(';') && name.split("//").all(|face| face.split_once(',').is_none_or(|(_, rest)| is_word(rest)))
}

/// The number and the words after it, in each part of a name like `Mage, 2 Rogue`.
fn counts_after_commas(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let pieces = name.split(SEPARATORS).zip(name.split(SEPARATORS).skip(1));
    // The comma in `100,000 Arrows` follows a digit.
    let after_commas = pieces.filter(|(before, _)| !before.ends_with(char::is_numeric));
    after_commas.filter_map(|(_, after)| trim(after).split_once(is_space)).filter(|(word, _)| is_count(word))
}

/// Whether a number and its words are written like a second card after `name`, as `3 a.m.` and `2099 Edition` are not.
fn is_second_card(name: &str, number: &str, words: &str) -> bool {
    let is_abbreviation = words.split(is_space).next().is_some_and(|word| word.trim_end_matches('.').contains('.'));
    let is_in_same_case = name.starts_with(char::is_lowercase) == words.starts_with(char::is_lowercase);
    whole_count(number).is_none_or(|copies| copies < 100 && is_in_same_case && !is_abbreviation)
}

fn is_count(word: &str) -> bool {
    is_digits(word) || marked_count(word).is_some()
}
