//! What the checks remember, and how much they may look at.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::finding::Finding;
use super::kinds::Mixtures;
use super::labels::{Label, Labels};
use super::rehearsal::Rehearsal;
use crate::core::estimates::margin;
use crate::error::Result;
use crate::frontend::{Event, Frontend};
use crate::limits::Budget;
use crate::ops::facts::Content;
use crate::source::{Sources, Span};
use crate::value::{Text, Value};
use crate::warning::{FEW_TRIALS, HAND_ORDER, NOTHING_CHOSEN};
use crate::wording::{counted, grouped};

/// The calls and items that are looked at in one statement, or in one rehearsal.
const ALLOWANCE: usize = 20_000;
const REHEARSALS_OF_ONE_FORM: usize = 2;
const MOST_TEXTS: usize = 10_000;

#[derive(Default)]
pub struct Inspector {
    /// Whether a warning stops the script.
    pub is_strict: bool,
    pub(super) labels: Labels,
    pub(super) mixtures: Mixtures,
    /// The texts that have been in some deck, and those that the scripts have spelt out.
    pub(super) held: HashSet<Text>,
    pub(super) written: HashSet<Text>,
    /// The names of the cards that have come from files, and the texts that have been called misspelt.
    pub(super) loaded: IndexSet<Text>,
    pub(super) misspelt: HashSet<Text>,
    /// The forms being rehearsed, innermost last.
    pub(super) rehearsals: Vec<Rehearsal>,
    /// The steps that have been warned of for choosing in a match, whose draws need no second warning.
    pub(super) choosing_steps: Vec<Span>,
    pub(super) found: Vec<Finding>,
    /// How often this statement has rehearsed each form.
    rehearsed: HashMap<Span, usize>,
    allowance: usize,
    /// The statement's allowance, while a rehearsal has its own.
    put_aside: usize,
    warned: HashSet<Span>,
}

impl Inspector {
    pub fn start_statement(&mut self, texts: &[Text]) {
        self.written.extend(texts.iter().take(MOST_TEXTS.saturating_sub(self.written.len())).cloned());
        self.rehearsals.clear();
        self.rehearsed.clear();
        self.allowance = ALLOWANCE;
    }

    pub(super) fn hold(&mut self, texts: impl Iterator<Item = Value>) {
        let texts = texts.map_while(|item| if let Value::Text(text) = item { Some(text) } else { None });
        self.held.extend(texts.take(MOST_TEXTS.saturating_sub(self.held.len())));
    }

    /// Takes note of a deck of names or of rows.
    pub fn loaded(&mut self, deck: &Value) {
        for card in deck.as_list().into_iter().flat_map(|cards| cards.iter().take(MOST_TEXTS)) {
            let name = if let Value::Map(row) = &card { row.entries().get(&Value::from("name")) } else { Some(&card) };
            if let Some(Value::Text(name)) = name.filter(|_| self.loaded.len() < MOST_TEXTS) {
                self.loaded.insert(name.clone());
            }
        }
    }

    /// Gives whether there was that much left.
    pub fn spend(&mut self, work: usize) -> bool {
        self.allowance = self.allowance.saturating_sub(work);
        self.allowance > 0
    }

    pub fn is_rehearsing(&self) -> bool {
        !self.rehearsals.is_empty()
    }

    pub fn rehearsal_allowance(&self) -> Option<usize> {
        self.is_rehearsing().then_some(self.allowance)
    }

    /// Gives whether the form is to be rehearsed. A loop that comes to it again and again has shown what it does.
    pub fn start_rehearsal(&mut self, form: Span, is_proof: bool) -> bool {
        let times = self.rehearsed.entry(form).or_default();
        *times += 1;
        if *times > REHEARSALS_OF_ONE_FORM {
            return false;
        } else if !self.is_rehearsing() {
            self.put_aside = std::mem::replace(&mut self.allowance, ALLOWANCE);
        }
        self.rehearsals.push(Rehearsal::new(is_proof));
        true
    }

    /// The outcome is `None` if the performance did not come to its end.
    pub fn end_performance(&mut self, outcome: Option<&Value>) {
        if let Some((Label { content: Content::ChangedHand, made_at, own_cards: None }, Value::List(items))) =
            outcome.and_then(|outcome| Some((self.labels.get(outcome)?, outcome)))
            && !items.iter().is_sorted()
        {
            let error = HAND_ORDER
                .at(made_at, "the outcome keeps the order that this sorted the cards in, so equal hands count apart");
            self.found.push(error.help("end with `sort`, so that equal hands are one outcome").into());
        }
        self.rehearsals.last_mut().into_iter().for_each(|rehearsal| rehearsal.end_performance(outcome.is_some()));
    }

    pub fn end_rehearsal(&mut self) {
        self.found.extend(self.rehearsals.pop().iter().flat_map(Rehearsal::findings));
        if !self.is_rehearsing() {
            self.allowance = self.put_aside;
        }
    }

    pub fn nothing_chosen(&mut self, form: Span) {
        self.add(nothing_chosen(form));
    }

    pub fn odds_found(&mut self, odds: &Value, form: Span, joined_maps: bool) {
        let content = if joined_maps { Content::JoinedOdds } else { Content::Odds };
        self.labels.add(odds, Label { content, made_at: form, own_cards: None });
    }

    pub fn trials_kept(&mut self, form: Span, kept: u64, trials: u64) {
        if kept < 1000 && kept < trials / 4 {
            let points = (100.0 * margin(0.5, kept as f64)).ceil();
            let message = format!(
                "`given` left {} of {}, so a chance may be out by {points} percentage points",
                grouped(kept),
                counted(trials, "trial")
            );
            self.add(FEW_TRIALS.at(form, message).into());
        }
    }

    pub fn add(&mut self, finding: Finding) {
        self.found.push(finding);
    }

    /// Shows what has been found at places that have had no warning yet, or in a strict run fails with the first. It
    /// waits for the end of a rehearsal.
    pub fn report(&mut self, sources: &Sources, frontend: &mut dyn Frontend, budget: &Budget) -> Result<()> {
        if self.is_rehearsing() {
            return Ok(());
        }
        let is_new = |finding: &Finding| self.is_strict || self.warned.insert(finding.place());
        for warning in self.found.drain(..).filter(is_new).filter_map(|finding| finding.into_report(sources)) {
            if self.is_strict {
                return Err(warning);
            }
            frontend.show(Event::Warning(&warning, sources), budget)?;
        }
        Ok(())
    }
}

pub(super) fn nothing_chosen(form: Span) -> Finding {
    NOTHING_CHOSEN.at(form, "nothing is left to chance in these braces, so there is just one outcome").into()
}
