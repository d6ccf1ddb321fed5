//! Many more performances of a form, to settle a doubt that its rehearsal has raised. No other check runs in them.

use super::rehearsal::{ENOUGH, PERFORMANCES};
use crate::source::Span;
use crate::value::Value;

const MANY_PERFORMANCES: u64 = 4000;

pub enum SecondLook {
    /// Whether the lists that these calls test are ever anything but empty. Each has the number of times that it was.
    EmptyLists { tests: Vec<(Span, usize)>, performances: usize },
    /// Whether any outcome changes when the hands from these places come in another order.
    HandOrder { hands: Vec<Span>, outcomes: Vec<Option<Value>>, pass: usize, performance: usize, matters: bool },
}

impl SecondLook {
    pub fn at_empty_lists(tests: impl Iterator<Item = Span>) -> SecondLook {
        SecondLook::EmptyLists { tests: tests.map(|test| (test, 0)).collect(), performances: 0 }
    }

    pub fn at_hand_order(hands: Vec<Span>) -> SecondLook {
        SecondLook::HandOrder { hands, outcomes: Vec::new(), pass: 0, performance: 0, matters: false }
    }

    /// Starts the next pass, if one is needed, and gives its number of performances. Hands are sorted in the odd passes,
    /// and a short pair of passes comes first, since most slips show at once.
    pub fn next_pass(&mut self) -> Option<u64> {
        match self {
            _ if self.is_settled() => None,
            SecondLook::EmptyLists { performances, .. } => (*performances == 0).then_some(MANY_PERFORMANCES),
            SecondLook::HandOrder { outcomes, pass, performance, .. } => {
                (*pass, *performance) = (*pass + 1, 0);
                match *pass {
                    1 | 3 => outcomes.clear(),
                    2 | 4 => return Some(outcomes.len() as u64),
                    _ => return None,
                }
                Some(if *pass == 1 { PERFORMANCES } else { MANY_PERFORMANCES })
            }
        }
    }

    pub fn is_settled(&self) -> bool {
        match self {
            SecondLook::EmptyLists { tests, .. } => tests.is_empty(),
            SecondLook::HandOrder { matters, .. } => *matters,
        }
    }

    /// Notes a call by its last argument, and gives how many cards to cut if its result is a hand that is to be disturbed.
    pub fn see(&mut self, at: Span, last: &Value) -> Option<usize> {
        match self {
            SecondLook::EmptyLists { tests, .. } => {
                let index = tests.iter().position(|&(test, _)| test == at)?;
                tests[index].1 += 1;
                tests.retain(|&(test, _)| test != at || last.as_list().is_some_and(|list| list.is_empty()));
                None
            }
            SecondLook::HandOrder { hands, pass, performance, .. } => {
                (*pass % 2 == 0 && hands.contains(&at)).then_some(*performance)
            }
        }
    }

    pub fn end_performance(&mut self, outcome: Option<&Value>) {
        match self {
            SecondLook::EmptyLists { performances, .. } => *performances += 1,
            SecondLook::HandOrder { outcomes, pass, .. } if *pass % 2 == 1 => outcomes.push(outcome.cloned()),
            SecondLook::HandOrder { outcomes, performance, matters, .. } => {
                *matters |= match (&outcomes[*performance], outcome) {
                    (Some(before), Some(now)) => before.footprint().holds_function() || !before.is_same(now),
                    (before, now) => before.is_some() != now.is_some(),
                };
                *performance += 1;
            }
        }
    }

    /// The tests whose lists were empty often enough to believe that they always are.
    pub fn always_empty(&self, is_one_case: bool) -> Vec<Span> {
        let SecondLook::EmptyLists { tests, .. } = self else { return Vec::new() };
        tests.iter().filter(|&&(_, times)| times >= if is_one_case { 1 } else { 100 }).map(|&(test, _)| test).collect()
    }

    /// If all the outcomes are alike, the one that the order would change may just be rare.
    pub fn order_makes_no_difference(&self) -> bool {
        matches!(self, SecondLook::HandOrder { outcomes, matters: false, .. }
            if outcomes.len() >= ENOUGH && outcomes.iter().any(|outcome| *outcome != outcomes[0]))
    }
}
