//! The deck lists that can be read two ways. Each is refused with a cure, and the tests try every cure.

use super::line::{ClassifiedLines, ListLine};
use crate::error::{Error, Result};
use crate::load::deck_line::{Count, DeckLine, marked_count};
use crate::load::number::is_number;
use crate::load::playing_cards::{CARD_SPELLINGS, card, items, leading_rank, suit, suit_sign};
use crate::load::sections::heading;
use crate::load::text::{
    SEPARATORS, has_columns, is_digits, is_space, label, starts_in_any_case, strip_prefix_in_any_case, trim,
};

const ONE_OR_SEVERAL: &str = "put each card on its own line; if this is one name, put the name in double quotes";

/// What all of this many lines share is taken to hold for the whole list.
const SAMPLE: usize = 1000;

/// Watches the lines of a list go by, since some doubts lie in one line and others in what all lines share.
pub struct Ambiguity<'a> {
    list: ClassifiedLines<'a>,
    sample: Vec<(&'a str, DeckLine<'a>)>,
    first_counted: Option<&'a str>,
    first_bare: Option<&'a str>,
}

impl<'a> Ambiguity<'a> {
    pub fn new(list: ClassifiedLines<'a>) -> Ambiguity<'a> {
        Ambiguity { list, sample: Vec::new(), first_counted: None, first_bare: None }
    }

    /// Gives the copies that a line stands for, if it is clear.
    pub fn check(&mut self, line: &'a str, entry: &DeckLine<'a>) -> Result<usize> {
        let input = self.list.input;
        let Some(copies) = entry.count.copies() else {
            let help = "give one whole count, as in `4x Mage`; if this is all one name, put `1x` before it and the \
                        name in double quotes; if the lines are only numbered, remove the numbers";
            return Err(input.refuse(line, "has no clear count", help));
        };
        self.check_name(line, entry)?;
        if may_head_a_group(entry) && copies > 0 && copies == self.copies_in_group_below(line) {
            let help = "write a heading like `Lands (24)`, and copies of a card like `24x Lands`";
            return Err(input.refuse(line, "could be copies of a card, or a heading for the cards below it", help));
        }
        let is_size = matches!(entry.count, Count::Plain(30..)) && starts_in_any_case(entry.name, "card ");
        if is_size || matches!(entry.count, Count::Plain(1900..2100) | Count::Cell(1900..2100)) {
            let help = format!("if it is a title, start it with `# `; if it is a count, write `{copies}x`");
            return Err(input.refuse(line, "starts with a number that could be a count, or part of a title", help));
        }
        if entry.count != Count::Absent {
            self.first_counted.get_or_insert(line);
        } else if entry.aside.is_none() {
            self.first_bare.get_or_insert(line);
        }
        if self.sample.len() < SAMPLE {
            self.sample.push((line, *entry));
        }
        Ok(copies)
    }

    fn check_name(&self, line: &str, entry: &DeckLine<'_>) -> Result<()> {
        let (input, name) = (self.list.input, entry.name);
        if name.is_empty() {
            return Err(input.refuse(line, "has no name", "add the name, or start the line with `# ` to skip it"));
        }
        if !matches!(entry.count, Count::Marked(_)) && items(name).all(is_number) && items(name).next().is_some() {
            let help = "a file holds numbers or names, not both; if a name is a number, write it like `1x 7`, with a \
                        count on every line; start a title or a total with `# `";
            return Err(input.refuse(line, "is among names, but holds only numbers", help));
        }
        let is_bare = entry.count == Count::Absent;
        let may_be_cells = name.contains(SEPARATORS) && (is_bare || matches!(entry.count, Count::Cell(_)));
        // After `4,Jace`, a comma and a space are not the separator. After `4, Jace` they are.
        let is_spaced_row = !is_bare && line.split_once(SEPARATORS).is_some_and(|(_, rest)| rest.starts_with(is_space));
        if entry.quoted {
            Ok(())
        } else if name.contains("</") || name.contains("/>") {
            Err(input.refuse(line, "is markup, not a card", "save or export the deck as plain text"))
        } else if name.contains('\t') || (may_be_cells && (is_spaced_row || !has_commas_of_a_name(name))) {
            Err(self.several_cells(line))
        } else if has_count_after_comma(name) && entry.number.is_empty() {
            Err(input.refuse(line, "could be one name or several cards", ONE_OR_SEVERAL))
        } else if has_several_cards(name) || (is_bare && is_hand_by_suits(name)) {
            let help = format!("{ONE_OR_SEVERAL}; {CARD_SPELLINGS}");
            Err(input.refuse(line, "could be one name or several cards", help))
        } else {
            Ok(())
        }
    }

    fn copies_in_group_below(&self, written: &str) -> usize {
        let group = self.list.below(written).lines().map_while(|(_, line)| match line {
            ListLine::Card(entry) if entry.count != Count::Absent && !may_head_a_group(&entry) => entry.count.copies(),
            ListLine::Card(_) | ListLine::Blank | ListLine::Heading(_) => None,
            ListLine::Comment | ListLine::Remark | ListLine::Total(_) => Some(0),
        });
        group.fold(0, usize::saturating_add)
    }

    /// Refuses what every line has in common, where one such line would pass.
    pub fn finish(&self) -> Result<()> {
        let input = self.list.input;
        let Some(&(first, entry)) = self.sample.first() else { return Ok(()) };
        let all = |test: fn(&DeckLine<'_>) -> bool| self.sample.iter().all(|(_, entry)| test(entry));
        // A few names with a comma or a bar are names, in a list whose other lines have one name each.
        let rows = Vec::from_iter(self.sample.iter().filter(|(_, entry)| may_be_a_row(entry)));
        // `(ice)` may tell two cards apart, unless every line has a set and some sets are plainly such.
        let has_sets = all(|entry| !entry.set.is_empty()) && !all(may_end_in_a_word);
        let word = self.sample.iter().find(|(_, entry)| may_end_in_a_word(entry) && !has_sets);
        // One line may be a link, a deck code, or `4 Mage 2 Rogue`.
        let is_alone = input.with_body(input.text).content().nth(1).is_none();
        let may_be_several = self.first_bare.is_some() || entry.name.split(is_space).rev().skip(1).any(is_count);
        // A table whose cells are parted by single spaces shows itself by its header, or by the numbers below that.
        let has_name_title = first.contains(is_space) && first.split(is_space).any(|word| label(word) == "name");
        let heads_numbers = self.sample.len() > 2 && self.all_end_in_numbers(1) && !self.all_end_in_numbers(0);
        let is_header = entry.count == Count::Absent && !entry.quoted && (has_name_title || heads_numbers);
        if rows.len() * 2 > self.sample.len() || is_header {
            Err(self.several_cells(if is_header { first } else { rows[0].0 }))
        } else if let Some((line, _)) = word {
            let help = "if it is a set, write it in capitals; if not, put the whole name in double quotes";
            Err(input.refuse(line, "ends in what could be a set's code, or part of the name", help))
        } else if let Some((bare, counted)) = self.first_bare.zip(self.first_counted) {
            let help = "put a count such as `1x` before every card, and a `:` after every title or heading";
            Err(input.refuse(bare, &format!("has no count, though line {} has one", input.line_of(counted)), help))
        } else if self.all_end_in_numbers(0) {
            let help = "write a count like `Mage x4`; if the number is part of the name, put `1x` before every line";
            Err(input.refuse(first, "ends in a number that could be a count or part of the name", help))
        } else if self.is_numbered() {
            let help = "if they are positions, remove them; if they are counts, write the first like `1x Mage`";
            Err(input.refuse(first, "starts a run of numbers that could be positions or counts", help))
        } else if all(is_rank_and_suit) {
            let help = format!(
                "{CARD_SPELLINGS}, with no space; above two columns, put the header `rank,suit`; copies of a name \
                 are written like `10x H`"
            );
            Err(input.refuse(first, "could be a playing card, or a count and a name", help))
        } else if is_alone && may_be_several && !entry.quoted && card(entry.name).is_none() {
            let help = format!("{ONE_OR_SEVERAL}; export a link or a code as text; read a range with `load_text`");
            Err(input.refuse(first, "is the only line, so it may not be the name of one card", help))
        } else {
            Ok(())
        }
    }

    /// Whether the lines are like `Mage 4`. `Red 2` after `Red 1` is not, so the words before the number must change.
    fn all_end_in_numbers(&self, skipped: usize) -> bool {
        let mut last_stem = "";
        self.sample[skipped..].iter().all(|(_, entry)| {
            let (stem, last) = entry.name.rsplit_once(is_space).unwrap_or_default();
            let is_new = std::mem::replace(&mut last_stem, stem) != stem;
            is_new && entry.count == Count::Absent && entry.aside.is_none() && is_digits(last.trim_matches(['(', ')']))
        })
    }

    /// Whether the counts run 1, 2, 3. Playing cards and the rows of a table are often numbered, so fewer of them do.
    fn is_numbered(&self) -> bool {
        let entries = || self.sample.iter().map(|(_, entry)| entry);
        let are_cards = entries().all(|entry| card(entry.name).is_some());
        let has_cells = entries().any(|entry| matches!(entry.count, Count::Cell(_)));
        let is_long = self.sample.len() >= if has_cells { 3 } else { 5 };
        (is_long || (are_cards && self.sample.len() > 1))
            && entries().zip(1..).all(|(entry, place)| [Count::Plain(place), Count::Cell(place)].contains(&entry.count))
    }

    fn several_cells(&self, line: &str) -> Error {
        let help =
            format!("{ONE_OR_SEVERAL}; above a table, put a header such as `name,count`; start a title with `# `");
        self.list.input.refuse(line, "could be one name, several names or a row of a table", help)
    }
}

/// Whether a line is like `24 Lands`.
fn may_head_a_group(entry: &DeckLine<'_>) -> bool {
    matches!(entry.count, Count::Plain(_) | Count::Cell(_)) && heading(entry.name).is_some()
}

/// Whether a line is like `Jace, Adept` or `Mage | 4`.
fn may_be_a_row(entry: &DeckLine<'_>) -> bool {
    !entry.quoted && (has_columns(entry.name) || (entry.count == Count::Absent && entry.name.contains(SEPARATORS)))
}

/// Whether a line is like `4 Dragon (ice)`, with nothing else that an app would write.
fn may_end_in_a_word(entry: &DeckLine<'_>) -> bool {
    let is_word = !entry.set.is_empty() && entry.set.chars().all(char::is_lowercase);
    is_word && !entry.quoted && entry.number.is_empty() && entry.category.is_empty()
}

/// Whether a line is like `10 H` or `10,Hearts`.
fn is_rank_and_suit(entry: &DeckLine<'_>) -> bool {
    match entry.count {
        Count::Plain(2..=10) => suit_sign(entry.name).is_some(),
        Count::Cell(0..=14) => suit(entry.name).is_some(),
        _ => false,
    }
}

/// Such a name is a row of playing cards that has strayed among names. Its first words are enough to tell.
fn has_several_cards(name: &str) -> bool {
    items(name).nth(1).is_some() && items(name).take(1000).filter_map(card).nth(1).is_some()
}

/// Whether a name is like `SAK4 HJ3 D98 C54`.
fn is_hand_by_suits(name: &str) -> bool {
    let holds = |(item, suit): (&str, &str)| strip_prefix_in_any_case(item, suit).and_then(leading_rank).is_some();
    items(name).zip(["S", "H", "D", "C"]).filter(|pair| holds(*pair)).count() == 4 && name.contains(char::is_numeric)
}

/// Whether the commas fall as in `Jace, Adept // Jace, Unbound`: one to a face, before a space and a word.
fn has_commas_of_a_name(name: &str) -> bool {
    let is_word = |rest: &str| rest.starts_with(is_space) && !rest.contains(',') && !is_number(trim(rest));
    !name.contains(';') && name.split("//").all(|face| face.split_once(',').is_none_or(|(_, rest)| is_word(rest)))
}

/// Whether a name is like `Mage, 2 Rogue`. The comma in `100,000 Arrows` follows a digit.
fn has_count_after_comma(name: &str) -> bool {
    let starts_with_count = |piece: &str| trim(piece).split_once(is_space).is_some_and(|(word, _)| is_count(word));
    let mut pieces = name.split(SEPARATORS).zip(name.split(SEPARATORS).skip(1));
    pieces.any(|(before, after)| !before.ends_with(char::is_numeric) && starts_with_count(after))
}

fn is_count(word: &str) -> bool {
    (is_digits(word) && word.len() <= 2) || marked_count(word).is_some()
}
