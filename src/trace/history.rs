//! The records of recent statements, so that a trace can start with the moves that made its values.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::entry::{EntryKind, RecordEntry};
use crate::ops::Handling;
use crate::resolve::tree::Statement;

/// The oldest statements are forgotten past this many entries. Their cards are then laid out as they ended.
const MOST_KEPT: usize = 10_000;
/// Each statement plays its lead-up again, so that goes back only until it has this many entries.
const LONGEST_LEAD_UP: usize = 600;

#[derive(Default)]
pub struct RecentStatements {
    statements: VecDeque<Past>,
    size: usize,
}

struct Past {
    defines: Vec<usize>,
    reads: Vec<usize>,
    entries: Vec<RecordEntry>,
    size: usize,
}

impl RecentStatements {
    pub fn add(&mut self, statement: &Statement, entries: Vec<RecordEntry>) {
        if statement.defines.is_empty() {
            return;
        }
        // A long game counts for less than its size, or it would be forgotten at once.
        let size = (1 + entries.iter().map(RecordEntry::size).sum::<usize>()).min(MOST_KEPT / 4);
        let defines = statement.defines.iter().map(|&(_, global)| global).collect();
        self.statements.push_back(Past { defines, reads: reads(statement).collect(), entries, size });
        self.size += size;
        while self.size > MOST_KEPT
            && let Some(oldest) = self.statements.pop_front()
        {
            self.size -= oldest.size;
        }
    }

    /// The entries of the statements that made what this one reads, and what those read, oldest first. One that
    /// only names a card of those is among them, so that the card wears its name.
    pub fn lead_up(&self, statement: &Statement) -> Vec<&RecordEntry> {
        let mut wanted: HashSet<usize> = reads(statement).collect();
        let mut entries = Vec::new();
        let mut size = 0;
        for past in self.statements.iter().rev() {
            let has_wanted = |globals: &[usize]| globals.iter().any(|global| wanted.contains(global));
            let is_wanted = has_wanted(&past.defines) || (has_wanted(&past.reads) && only_names_cards(&past.entries));
            if is_wanted && size < LONGEST_LEAD_UP {
                wanted.extend(&past.reads);
                entries.extend(past.entries.iter().rev());
                size += past.size;
            }
        }
        entries.reverse();
        entries
    }

    /// Forgets the globals from an index on, as a failed run needs.
    pub fn truncate(&mut self, globals: usize) {
        self.statements.retain(|past| past.defines.iter().all(|&global| global < globals));
        self.size = self.statements.iter().map(|past| past.size).sum();
    }
}

fn only_names_cards(entries: &[RecordEntry]) -> bool {
    let gives_a_card = |call: &RecordEntry| {
        matches!(call.handling(), Handling::Moves | Handling::Picks)
            && call.result.as_ref().is_some_and(|result| result.address().is_none())
    };
    matches!(entries, [RecordEntry { kind: EntryKind::Let(_), inner, .. }] if !inner.is_empty() && inner.iter().all(gives_a_card))
}

/// What a form reads is no part of the statement's own performance.
fn reads(statement: &Statement) -> impl Iterator<Item = usize> {
    let is_outside_forms = |index: &usize| !statement.forms.iter().any(|form| form.reads.contains(index));
    (0..statement.reads.len()).filter(is_outside_forms).map(|index| statement.reads[index].0)
}
