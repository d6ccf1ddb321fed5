//! One turn of the solver or of the engine for games.
//!
//! These two are far more intricate than the plain search, so nothing that they say is taken on trust. A failure is
//! replayed here by the ordinary evaluator, and the portfolio checks an answer against random performances.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use crate::chance::{Attempt, Body, Engine, Failure, Form, Halt, Plan, Solution, Task, confirm, messages};
use crate::error::{Code, Error, Result};
use crate::flow::Restart;
use crate::game::play;
use crate::limits::Progress;
use crate::solve::{Evaluator, ProgramView, Settings, solve};
use crate::value::{Function, Value};

/// The code in the braces of a form, with what the engines need to know of it. The evaluator implements this.
pub trait Question: Body {
    /// Whether the code may *go round*: that is, come to `while` or `until`, or to a function that calls itself.
    fn may_go_round(&self) -> bool;

    /// Calls `engine` with the resolved tree of the braces and of the program, and with the evaluator. It does so on a
    /// stack with room for deep recursion. Gives `None` on a worker thread, which has only the compiled code.
    fn as_written(&mut self, engine: &mut WithProgram<'_>) -> Option<Result<Attempt>>;

    /// Lends the same code as it is compiled for a trace, which is slower, but notes its calls and comparisons. Gives `None` on a
    /// worker thread.
    fn watched(&mut self, work: &mut dyn FnMut(&mut dyn Body)) -> Option<()>;
}

pub type WithProgram<'a> = dyn FnMut(&Rc<Function>, ProgramView<'_>, &mut dyn Evaluator, Settings) -> Attempt + 'a;

/// How an engine's turn ended, if it found no failure. A failure is a [`Halt`].
pub enum Turn {
    Answered(Box<Solution>),
    /// With what to say if no other engine does better.
    GaveUp(Error),
    /// As `GaveUp`, and the other engine is the likelier to answer.
    Unsuited(Error),
    /// As `GaveUp`, and this engine is the likelier to answer.
    Promising(Error),
}

/// Where a turn lies among all those that a form may take, so that they can share one progress bar.
pub struct TurnShare {
    pub part: Range<u64>,
    pub total: u64,
}

impl TurnShare {
    pub fn progress(&self, done: u64, steps: u64) -> Progress {
        let TurnShare { part, total } = self;
        let share = (done as f64 / steps as f64).min(1.0);
        Progress { done: part.start + (share * (part.end - part.start) as f64) as u64, total: Some(*total) }
    }
}

pub fn take_turn(
    question: &mut dyn Question,
    plan: Plan,
    engine: Engine,
    steps: u64,
    share: TurnShare,
) -> Result<Turn, Halt> {
    let mut budget = question.budget().clone();
    let report = budget.on_progress.clone();
    budget.on_progress = Arc::new(move |progress| report(share.progress(progress.done, steps)));
    // If this form is inside code that may make only a few more calls, the engine gets no more steps than that.
    let steps = question.chance().calls_left.map_or(steps, |calls| steps.min(calls as u64));
    let task = Task { form: plan.form, steps, tolerance: plan.tolerance };
    let around = question.chance().leave_choices_to_an_engine(plan);
    let attempt = question.as_written(&mut |body, program, evaluator, settings| match engine {
        // To the engine for games, an example is a proof, which fails at any outcome but `true`.
        Engine::Game if plan.form == Form::Example => {
            play(body, program, evaluator, Task { form: Form::Prove, ..task }, &budget)
        }
        Engine::Game => play(body, program, evaluator, task, &budget),
        _ => solve(body, program, evaluator, task, settings, &budget),
    });
    let inner_cases = question.chance().take_choices_back(around);
    let attempt = attempt.map(|attempt| attempt.unwrap_or_else(Attempt::TooLarge));
    question.budget().report_progress(0, None);
    if let Err(mut stopped) = budget.poll() {
        if let Some(Attempt::TooLarge(error) | Attempt::Unsuited(error) | Attempt::Promising(error)) =
            attempt.filter(|_| stopped.code == Code::Limit)
        {
            // Time ran out during this turn. The engine's own error points at the code that took the time, so its
            // labels are used. So is its help, if it has any, which is better than the advice to allow more time.
            stopped.labels = error.labels.clone();
            stopped.help = error.help.clone().or(stopped.help.take());
        }
        return Err(stopped.into());
    }
    match attempt.ok_or(Halt::Restart(Restart::MainThread))? {
        Attempt::Solved(solution) if plan.form == Form::Example && !solution.coverage.covered.is_zero() => {
            Ok(Turn::Answered(Solution { value: Some(Value::True), ..*solution }.into()))
        }
        Attempt::Solved(solution) => Ok(Turn::Answered(solution)),
        Attempt::Fails(picks, remarks) => {
            if let Some(failure) = confirm(question, plan, &picks) {
                return Err(Failure { remarks, ..failure }.into());
            }
            // The replay did not fail. That should happen only if the engine's failure was the limit on cases: the
            // inner forms of all its cases count towards that together, but a replay runs only those of one case.
            debug_assert!(inner_cases >= budget.limits.max_cases, "a failure that an engine finds must fail on replay");
            Ok(Turn::GaveUp(messages::too_many_cases(&budget)))
        }
        Attempt::Refused(error) => Err(error.into()),
        Attempt::TooLarge(error) => Ok(Turn::GaveUp(error)),
        Attempt::Unsuited(error) => Ok(Turn::Unsuited(error)),
        Attempt::Promising(error) => Ok(Turn::Promising(error)),
    }
}
