//! Where choices come from.
//!
//! Code that makes a choice just asks for one. The current [`Scene`] answers: at random in a performance or a trial,
//! from a [`Tape`] in an exact search, which runs the same code once for every case, or from a list in a replay.

pub mod choices;
mod dice;
mod forms;
mod journal;
#[cfg(test)]
mod oracle;
mod parallel;
mod rounds;
mod survey;
mod tally;
mod tape;
#[cfg(test)]
mod tests;
mod trials;

use std::time::Duration;

pub use forms::{Failure, Form, replay, survey};
pub use journal::Recall;
pub use parallel::Understudy;
pub use rounds::{each_result, merge_rounds, without_choices};
pub use tape::ENDLESS_GAME;

use self::choices::Choice;
use self::dice::Random;
use self::journal::Journal;
use self::tape::Tape;
use self::trials::Trials;
use crate::error::{Code, Error, Result, grouped};
use crate::limits::Budget;
use crate::source::Span;
use crate::value::Value;

/// The body of a form, or a step, together with the machine that runs it.
pub trait Player {
    fn chance(&mut self) -> &mut Chance;
    fn budget(&self) -> &Budget;
    /// Runs the body once. A step takes the deck, and a form ignores it.
    fn play(&mut self, deck: &Value) -> Result<Value>;
    /// A copy for other threads, unless it would be larger than `most_bytes`.
    fn understudy(&self, _most_bytes: u64) -> Option<Box<dyn Understudy + '_>> {
        None
    }
}

/// An operation that makes a choice, where it was called.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub operation: &'static str,
    pub span: Span,
}

/// One choice of one case.
#[derive(Clone)]
pub struct Pick<V = Value> {
    pub site: Site,
    pub value: V,
}

/// One machine's state of chance.
pub struct Chance {
    scene: Box<Scene>,
    counts: Counts,
    /// The choice with the most options so far, which is the one to blame if a search grows too large.
    widest: Option<(u64, Site)>,
    pub strategy: Strategy,
}

/// How searches are run. No strategy changes a result, which is what the tests use the others to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    /// Every shortcut, and threads for a search that outlasts the wait.
    Merged { wait: Duration },
    #[cfg(test)]
    Plain,
}

/// What the current `prove` or `odds` has used.
#[derive(Clone, Copy, Default)]
struct Counts {
    /// Cases, including those of the searches inside it.
    run: u64,
    dropped: u64,
}

struct Scene {
    source: Source,
    rules: Rules,
    journal: Journal,
    /// How many choices this case has made.
    position: usize,
}

enum Source {
    Performance(Random),
    Trials(Trials),
    Search(Tape),
    Replay(std::vec::IntoIter<Value>),
    /// The step given to this operation may make no choices.
    Refused(&'static str),
    #[cfg(test)]
    Oracle(oracle::Oracle),
}

/// What the forms and steps around the running code allow.
#[derive(Clone, Copy, Default)]
struct Rules {
    /// The innermost thing that runs this code many times over.
    repeated_by: Option<&'static str>,
    /// The innermost thing that promises an exact answer.
    exact_for: Option<&'static str>,
    /// The operation whose step this is, where a false `given` would lose a deck.
    step_of: Option<&'static str>,
    traced: bool,
    merging: Merging,
}

/// When `repeat` merges its rounds. A merge runs every case of them before the first case of what follows, which can
/// be a long wait for a proof that fails at once.
#[derive(Clone, Copy, Default, PartialEq)]
enum Merging {
    #[default]
    Always,
    WhileSmall,
    Never,
}

impl Scene {
    fn new(source: Source, rules: Rules) -> Box<Scene> {
        Box::new(Scene { source, rules, journal: Journal::default(), position: 0 })
    }

    /// Plays one case in this scene. The result is `None` if `given` dropped it.
    #[inline(always)]
    fn play(self: &mut Box<Scene>, player: &mut dyn Player, deck: &Value) -> Result<Option<Value>> {
        self.position = 0;
        self.journal.rewind();
        let chance = player.chance();
        match &mut self.source {
            Source::Trials(trials) => trials.start(),
            Source::Search(tape) => tape.start(&mut chance.counts),
            _ => {}
        }
        std::mem::swap(&mut chance.scene, self);
        let result = player.play(deck);
        std::mem::swap(&mut player.chance().scene, self);
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.code == Code::Dropped => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Chance {
    pub fn new(seed: u64) -> Chance {
        let scene = Scene::new(Source::Performance(Random::new(seed)), Rules::default());
        let strategy = Strategy::Merged { wait: Duration::from_millis(2) };
        Chance { scene, counts: Counts::default(), widest: None, strategy }
    }

    /// Starts the performance's random choices afresh.
    pub fn reseed(&mut self, seed: u64) {
        self.scene.source = Source::Performance(Random::new(seed));
    }

    /// The state of the performance's dice, so that a failed entry can put it back.
    pub fn save(&self) -> impl FnOnce(&mut Chance) + use<> {
        let dice = if let Source::Performance(dice) = &self.scene.source { Some(dice.clone()) } else { None };
        |chance| dice.into_iter().for_each(|dice| chance.scene.source = Source::Performance(dice))
    }

    #[inline(always)]
    pub fn pick(&mut self, choice: impl Choice, site: Site, budget: &Budget) -> Result<Value> {
        let scene = &mut *self.scene;
        let value = match &mut scene.source {
            Source::Performance(dice) | Source::Trials(Trials { dice, .. }) => choice.sample(dice, budget)?,
            Source::Search(tape) => {
                if tape.is_fresh(scene.position) {
                    let options = choice.options(budget)?;
                    if self.widest.is_none_or(|(most, _)| options.count() > most) {
                        self.widest = Some((options.count(), site));
                    }
                    tape.push(options, site, scene.journal.position())?;
                }
                tape.read(scene.position, &mut self.counts)?
            }
            Source::Replay(picks) => picks.next().ok_or_else(drop_case)?,
            Source::Refused(operation) => return Err(choice_refused(site.operation, operation)),
            #[cfg(test)]
            Source::Oracle(oracle) => choice.sample(oracle, budget)?,
        };
        scene.position += 1;
        Ok(value)
    }

    /// How many choices have been made: in this case, or outside any form, in the whole performance.
    pub fn choices_made(&self) -> usize {
        self.scene.position
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.scene.source, Source::Search(_))
    }

    pub fn merges_rounds(&self) -> bool {
        self.is_searching() && self.scene.rules.merging != Merging::Never
    }

    /// The form, or `reachable`, that runs the current code many times over.
    pub fn repeated_by(&self) -> Option<&'static str> {
        self.scene.rules.repeated_by
    }

    pub fn is_traced(&self) -> bool {
        self.scene.rules.traced
    }

    pub fn set_traced(&mut self, traced: bool) {
        self.scene.rules.traced = traced;
    }

    /// What a false `given` raises here.
    pub fn false_given(&self) -> Error {
        match self.scene.rules {
            Rules { step_of: Some(operation), .. } => Code::Slip
                .error(format!("`given` is false in the step of `{operation}`, which would lose a deck unseen"))
                .help("let the step give the deck back unchanged instead: `if … then move it else it`"),
            Rules { repeated_by: Some(_), .. } => drop_case(),
            _ => Code::Chance
                .error("this `given` is false, and there is no other case to go on with")
                .help("`given` drops cases inside `prove`, `odds` and `simulate`; to check a fact, use `expect`"),
        }
    }

    /// Counts a case of an exact search against the limit.
    #[inline]
    fn count_case(&mut self, most: u64) -> Result<()> {
        self.counts.run += 1;
        if self.counts.run > most { Err(self.too_many_cases(most)) } else { Ok(()) }
    }

    #[cold]
    fn too_many_cases(&self, most: u64) -> Error {
        let error = Code::Limit.error(format!("this search is past the limit of {} cases", grouped(most))).help(
            "choose from less (`map rank` first makes equal cards one case), estimate with `simulate`, or raise \
             `--max-cases`",
        );
        match self.widest {
            Some((count, site)) => error.label(
                site.span,
                format!("`{}` has {} results here, the most of any choice", site.operation, grouped(count)),
            ),
            None => error,
        }
    }
}

/// Leaves the current case without a result.
fn drop_case() -> Error {
    Code::Dropped.error(String::new())
}

fn choice_refused(chooser: &str, operation: &str) -> Error {
    Code::Chance
        .error(format!("`{chooser}` makes a choice, but what is given to `{operation}` must do the same every time"))
        .help("to list every deck that choices can lead to, use `reachable`")
}
