//! Players who have a seat, and what the players are shown.
//!
//! A seat's rule is part of the game, as the dealer's play is at blackjack, so it is run like any other code. But the
//! players who think can learn from its open plays, and from `show`. So each of those is a state of its own, which has
//! one action and holds an announcement.
//!
//! To show each roll of a die gives a game several times the states. Yet a player whose `seen` tells them the state has nothing to
//! learn. So in a very large game, announcements are skipped for as long as no two decisions have the same observation.

use super::calls::CallArguments;
use super::interpreter::{Computation, Interpreter};
use super::lower::prelude_function_named;
use super::run::{FAILS, Pause, Paused, Run, RunEnd};
use crate::chance::{Announcement, Pick};
use crate::ops::rule::{Asking, Rule};
use crate::ops::{YOU, play_as_function};
use crate::solve::OperationCall;
use crate::value::{Same, Value};

impl Interpreter<'_> {
    pub fn player_asked(&self, run: &Run, asking: Asking, arguments: &[Value]) -> Paused<Value> {
        if let Asking::Alone(_) = asking { Ok(YOU.into()) } else { self.reveal(run, &arguments[0]) }
    }

    /// If the player of a decision has a seat, the arguments for the prelude's `by_rule`, which is run in its place.
    pub fn by_rule(&mut self, run: &Run, asking: Asking, arguments: &[Value]) -> Paused<Option<CallArguments>> {
        if self.seated.is_empty() {
            return Ok(None);
        }
        let player = self.player_asked(run, asking, arguments)?;
        let seat = prelude_function_named("seat", self.program);
        let rule = run.frames.iter().rev().filter(|frame| frame.code.function == seat).find_map(|frame| {
            let Value::Map(seats) = &run.slots[frame.base] else { unreachable!("the seats have been checked") };
            seats.entries().get(&player).cloned()
        });
        let Some(rule) = rule else { return Ok(None) };
        self.seated.insert(player.clone(), Some(asking));
        run.end_if_overdue()?;
        let play = play_as_function(if asking == Asking::Openly { player } else { Value::None });
        Ok(Some([rule, play].into_iter().chain(arguments[arguments.len() - 2..].iter().cloned()).collect()))
    }

    /// Runs `show` or `show_to`, or makes a seat's play. Only a secret play, or one that is skipped, gives its value at once.
    pub fn announce(&mut self, run: &mut Run, call: OperationCall, arguments: &mut [Value]) -> Paused<Value> {
        self.reveal_all(run, &mut *arguments)?;
        let announcement = match &*arguments {
            [by, ..] if call.operation().rule == Rule::Play => {
                let by = by.clone();
                let play = self.compute_directly(Computation::Operation(call.id), arguments, call.span)?;
                if by == Value::None {
                    run.record_picks(|| vec![Pick { site: call.site(), value: play.clone() }]);
                    return Ok(play);
                }
                Announcement::of_play(&by, play, true)
            }
            [to @ .., value] if to.iter().all(Value::is_player) && !value.footprint().holds_function() => {
                Announcement { to: to.first().cloned(), by: None, value: Same(value.clone()) }
            }
            _ => return Err(FAILS),
        };
        // A summary would outlive the guess that announcements can be skipped.
        if self.skips_announcements == Some(true) && !run.is_for_summary {
            run.record_picks(|| vec![Pick { site: call.site(), value: announcement.value.0.clone() }]);
            return Ok(announcement.value.0);
        }
        Err(Pause::End(RunEnd::Announces(announcement.into(), call.site())))
    }
}
