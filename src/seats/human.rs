//! What the people in a game are told. It is all read from the game's record, so it is right again after a move is taken back.
//!
//! A person is told nothing between their turns. That way each of several people at one screen gets only their own secrets.

use indexmap::IndexSet;

use super::{GameRecord, Seats};
use crate::chance::{Announcement, Sight};
use crate::frontend::{Feedback, Prompt};
use crate::value::{Distinct, List, Same, Value};

impl Seats {
    /// The record of the outermost game, of which any others are parts.
    fn whole_record(&self) -> Option<&GameRecord> {
        self.sittings.iter().find_map(|sitting| sitting.record.as_ref())
    }

    /// The players who are known to be people. One whose seat is a rule that calls `human` is known once they have played.
    fn people(&self) -> IndexSet<&Value> {
        let seated = self.sittings.iter().flat_map(|sitting| &sitting.people);
        let plays = self.whole_record().into_iter().flat_map(|record| &record.plays);
        seated.chain(plays.filter_map(|play| play.by_human.as_ref())).collect()
    }

    /// The prompt for the decision that a seat is making, which is then a person's. There is none outside a seat.
    pub fn prompt(&mut self, options: &List, seen: Value) -> Option<Prompt> {
        let decision = self.decision.as_mut()?;
        (decision.is_by_human, self.has_asked) = (true, true);
        let player = decision.player.clone();
        let feedback = self.taken_back.take().map(Feedback::Undone);
        let record = self.whole_record()?;
        let last_person = record.plays.iter().rev().find_map(|play| play.by_human.as_ref());
        let has_company = self.people().into_iter().any(|person| *person != player);
        let options: Distinct<()> = options.iter().map(|option| (Same(option), ())).collect();
        Some(Prompt {
            past: record.told_before(record.start_of_news(&player), &[&player]),
            news: record.news(&[&player]),
            seen,
            options: options.into_keys().map(|Same(option)| option).collect(),
            can_undo: record.last_turn(&player).is_some(),
            changes_seats: has_company && last_person != Some(&player) && feedback.is_none(),
            feedback,
            player,
        })
    }

    /// What the people have not yet been told, and all that has reached them. There is neither unless the game that is ending
    /// is the outermost one, and has people in it.
    pub fn last_news_and_history(&self) -> Option<[Vec<Announcement>; 2]> {
        let people = Vec::from_iter(self.people());
        let mut records = self.sittings.iter().filter_map(|sitting| sitting.record.as_ref());
        let is_ending = self.sittings.last().is_some_and(|sitting| sitting.record.is_some());
        match (records.next(), records.next()) {
            (Some(record), None) if is_ending && !people.is_empty() => {
                Some([record.news(&people), record.told_before(record.sights.len(), &people)])
            }
            _ => None,
        }
    }

    /// Whether a text that has just been shown is to be printed at once, as the commentary of a game that no person plays.
    pub fn prints_commentary(&mut self) -> bool {
        let prints = !self.sittings.is_empty() && self.decision.is_none() && self.people().is_empty();
        if prints {
            self.records().for_each(|record| record.commentary_printed = record.sights.len());
        }
        prints
    }
}

impl GameRecord {
    /// The index of the sight in which this person was asked for their last play.
    fn last_turn(&self, person: &Value) -> Option<usize> {
        let asked = (0..self.sights.len()).filter(|&index| matches!(self.sights[index], Sight::Asked(_)));
        asked.zip(&self.plays).filter(|(_, play)| play.by_human.as_ref() == Some(person)).last().map(|(index, _)| index)
    }

    /// The index of the first sight after this person's last play.
    fn start_of_news(&self, person: &Value) -> usize {
        // The sight after the question is their own answer.
        self.last_turn(person).map_or(0, |asked| asked + 2)
    }

    /// All that has reached any of these people, before the sight with this index.
    fn told_before(&self, end: usize, people: &[&Value]) -> Vec<Announcement> {
        let past = self.sights[..end].iter().filter_map(|sight| match sight {
            Sight::Told(told) if people.iter().any(|person| told.reaches(person)) => Some(told.clone()),
            _ => None,
        });
        past.collect()
    }

    /// All that has reached any of these people since their own last play.
    fn news(&self, people: &[&Value]) -> Vec<Announcement> {
        let starts = people.iter().map(|&person| (person, self.start_of_news(person)));
        let starts = Vec::from_iter(starts);
        let is_new = |index: usize, told: &Announcement| {
            let was_printed = index < self.commentary_printed && told.is_commentary();
            !was_printed && starts.iter().any(|&(person, start)| index >= start && told.reaches(person))
        };
        let news = self.sights.iter().enumerate().filter_map(|(index, sight)| match sight {
            Sight::Told(told) if is_new(index, told) => Some(told.clone()),
            _ => None,
        });
        news.collect()
    }
}
