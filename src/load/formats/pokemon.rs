//! Lists from Pokémon TCG Live, Pokémon TCG Online and Limitless, whose cards are like `4 Iono PAL 185`.

use super::Format;
use crate::error::Result;
use crate::load::deck::Loaded;
use crate::load::deck_line::{DeckLine, whole_count};
use crate::load::input::Input;
use crate::load::list::{self, Line, has_counts};
use crate::load::sections::{Heading, heading_label, numbers_in};
use crate::load::text::{is_comment, is_digits, split_last_word};

pub const FORMAT: Format = Format { recognises, read };

const POKEMON: [&str; 3] = ["pokémon", "pokemon", "pokémons"];
const OTHER_HEADINGS: [&str; 12] = [
    "trainer",
    "trainers",
    "dresseur",
    "entrenador",
    "allenatore",
    "treinador",
    "energy",
    "energies",
    "energie",
    "énergie",
    "energía",
    "energia",
];

/// The codes of the sets since 2011. They are only evidence: in a list that is known to be Pokémon, any code will do.
const SETS: &str = "BLW EPO NVI NXD DEX DRX DRV BCR PLS PLF PLB LTR KSS FLF FFI PHF PRC DCR ROS AOR BKT BKP GEN FCO \
                    STS EVO SUM GRI BUS SLG CIN UPR FLI CES DRM LOT TEU DET UNB UNM HIF CEC SSH RCL DAA CPA VIV SHF \
                    BST CRE EVS CEL FST BRS ASR PGO LOR SIT CRZ SVI SVE SVP PAL OBF MEW PAR PAF TEF TWM SFA SCR SSP \
                    PRE JTG DRI BLK WHT MEG MEE MEP PFL SVALT SWSHALT";

/// Words in capitals that end a name.
const NAME_ENDINGS: [&str; 5] = ["EX", "GX", "VMAX", "VSTAR", "BREAK"];

fn recognises(input: Input<'_>) -> bool {
    (evidence_of_headings(input) > 0 && has_counts(input, Line::parse)) || has_known_sets(input)
}

fn read(input: Input<'_>) -> Result<Loaded> {
    if evidence_of_headings(input) > 1 {
        list::read(input, |line| classify(line, looks_like_a_set))
    } else {
        // Little vouches for a new code here, and `4 Soldier MK 2` must keep its name.
        list::read(input, |line| {
            classify(line, |code| is_known_set(code) || (code.len() > 2 && looks_like_a_set(code)))
        })
    }
}

/// Other games have trainers and energy too, so those headings need a number, and count for half as much.
fn evidence_of_headings(input: Input<'_>) -> usize {
    let is_other = |line: &str| is_among(&OTHER_HEADINGS, line) && !is_comment(line) && line.contains(char::is_numeric);
    input.head().lines().map(|line| if is_among(&POKEMON, line) { 2 } else { usize::from(is_other(line)) }).sum()
}

/// `##Pokémon - 12` is a heading, but `# Pokémon` is only a comment.
fn is_among(labels: &[&str], line: &str) -> bool {
    heading_label(line).is_some_and(|label| labels.contains(&label.as_str()))
        && (!is_comment(line) || line.contains(char::is_numeric))
}

/// Whether at least half of the first lines end in a real set and a number.
fn has_known_sets(input: Input<'_>) -> bool {
    let lines = || input.head().content().take(100);
    let has_set = |line: &&str| split_printing(line, is_known_set).is_some_and(|(_, set, _)| !set.is_empty());
    let known = lines().filter(has_set).count();
    known > 0 && known * 2 >= lines().count()
}

fn is_known_set(code: &str) -> bool {
    let is_in_one_case = !(code.contains(char::is_lowercase) && code.contains(char::is_uppercase));
    let is_listed = |code: &str| SETS.split(' ').any(|set| set.eq_ignore_ascii_case(code));
    // Promotional sets are like `PR-SW`, trainer kits like `TK-Lycanroc`, and galleries like `CRZ-GG`.
    is_in_one_case
        && code
            .split_once('-')
            .map_or(is_listed(code), |(set, _)| ["PR", "TK"].contains(&&*set.to_uppercase()) || is_listed(set))
}

fn looks_like_a_set(code: &str) -> bool {
    let start = code.split('-').next().unwrap_or(code);
    let is_code = !start.contains(char::is_lowercase) || start.contains(char::is_numeric);
    let fits = code.len() >= 2 && start.len() <= 8 && start.chars().all(|sign| sign.is_ascii_alphanumeric());
    is_known_set(code) || (is_code && fits && !is_digits(code) && !NAME_ENDINGS.contains(&code))
}

fn classify(line: &str, is_set: fn(&str) -> bool) -> Line<'_> {
    if line.starts_with("***") {
        return Line::Remark;
    }
    if is_among(&POKEMON, line) || is_among(&OTHER_HEADINGS, line) {
        return Line::Heading(Heading::Type);
    }
    match Line::parse(line) {
        Line::Card(entry) => match (total(line), split_printing(entry.name, is_set)) {
            (Some(total), _) => Line::Total(total),
            (_, Some((name, set, number))) if !entry.quoted && entry.set.is_empty() => {
                Line::Card(DeckLine { name, set, number, ..entry })
            }
            _ => Line::Card(entry),
        },
        other => other,
    }
}

/// The number in the last line of a list in another language, such as `Karten insgesamt: 60`.
fn total(line: &str) -> Option<usize> {
    let label = heading_label(line).filter(|_| line.contains(':'))?;
    (label.contains("total") || label.contains("gesamt")).then(|| whole_count(numbers_in(line).next()?))?
}

/// The name, the set and the number. `PH` after them marks a foil.
fn split_printing(written: &str, is_set: fn(&str) -> bool) -> Option<(&str, &str, &str)> {
    let plain =
        split_last_word(written).filter(|(_, last)| last.eq_ignore_ascii_case("PH")).map_or(written, |(rest, _)| rest);
    let (rest, number) = split_last_word(plain)?;
    if !number.contains(char::is_numeric) || !number.chars().all(|sign| sign.is_ascii_alphanumeric()) {
        return None;
    }
    let (name, set) = split_last_word(rest)?;
    let is_energy = |text: &str| split_last_word(text).is_some_and(|(_, last)| last.eq_ignore_ascii_case("Energy"));
    // Basic energy may have no set, or the word `Energy` again in its place.
    if is_energy(rest) {
        return Some((if is_energy(name) { name } else { rest }, "", number));
    }
    is_set(set).then_some((name, set, number))
}
