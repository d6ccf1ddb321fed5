//! How one form is to be run.

use super::context::{Chance, ChoiceContext, ChoiceSource, Rules, SearchBudget};
use super::form::{Form, Precision};
use super::messages;
use super::picks::Site;
use super::stack::Counts;
use crate::error::Result;

/// All that a thread needs, apart from the body, to walk a form's cases.
#[derive(Clone, Copy)]
pub struct Plan {
    pub form: Form,
    pub(super) rules: Rules,
    /// For `simulate`, how many trials there are, and the seed of the first.
    pub(super) trials: u64,
    pub(super) seed: u64,
    /// To the engines a `playtest` is a `simulate`, so that is its `form`.
    pub(super) is_playtest: bool,
    pub tolerance: f64,
    /// The search starts as if it had already run this many cases. One that is known to be too large is given nearly
    /// the whole limit here, so that it tries a few cases and then stops with the usual error.
    pub cases_forgone: u64,
}

/// The parts of [`Chance`] that an engine's turn replaces, kept so that they can be put back afterwards.
pub struct Around(Box<ChoiceContext>, Counts, Option<(u64, Site)>);

impl Chance {
    /// From here on, compiled code pauses when it comes to a choice, so that the solver or the engine for games can make it.
    pub fn leave_choices_to_an_engine(&mut self, plan: Plan) -> Around {
        // An engine's answer is always exact, even when it only finds the best play for a `simulate`. So the code that
        // it runs may not use `simulate`.
        let rules = Rules { exact_for: plan.rules.repeated_by, ..plan.rules };
        let context = std::mem::replace(&mut self.context, ChoiceContext::new(ChoiceSource::Elsewhere, rules));
        Around(context, std::mem::take(&mut self.counts), self.widest.take())
    }

    /// Ends the engine's turn, and gives how many cases the forms inside it have run.
    pub fn take_choices_back(&mut self, Around(context, counts, widest): Around) -> u64 {
        (self.context, self.widest) = (context, widest);
        std::mem::replace(&mut self.counts, counts).run
    }
}

impl Plan {
    /// The plan for a form that is about to run. It is an error to `simulate` inside a form whose answer must be exact,
    /// or in a step that may make no choices.
    pub fn new(form: Form, Precision { trials, tolerance }: Precision, chance: &mut Chance) -> Result<Plan> {
        let around = &mut *chance.context;
        let name = Some(form.name());
        let rules = Rules { repeated_by: name, exact_for: name, ..Rules::default() };
        // An exact answer cannot be made of rough ones, so within one, `worth` is exact too.
        let tolerance = if around.rules.exact_for.is_some() { 0.0 } else { tolerance };
        let (written, is_playtest) = (form.name(), form == Form::Playtest);
        let form = if is_playtest { Form::Simulate } else { form };
        let plan = Plan { form, rules, trials, is_playtest, seed: 0, tolerance, cases_forgone: 0 };
        match &around.source {
            _ if form != Form::Simulate => Ok(plan),
            ChoiceSource::Performance | ChoiceSource::Trial | ChoiceSource::Imagined(_)
                if around.rules.exact_for.is_none() =>
            {
                // Its seed comes from the dice, so to the code around it, `simulate` is one choice.
                around.choices_made += 1;
                Ok(Plan { rules: Rules { exact_for: None, ..rules }, seed: around.dice.next_seed(), ..plan })
            }
            ChoiceSource::Refused(operation) => Err(messages::choice_refused(written, operation)),
            _ => Err(messages::estimate_inside(written, around.rules.exact_for.unwrap_or("odds"))),
        }
    }

    /// The plan for a search that gives way to another engine if it has more than so many cases.
    pub fn giving_way_past(self, cases: Option<u64>) -> Plan {
        let search_budget = cases.map(|cases| SearchBudget { cases, repeats: 1 });
        Plan { rules: Rules { search_budget, ..self.rules }, ..self }
    }

    /// The plan for the odds of a proof's claim, in which a false claim is an outcome and not a failure.
    pub fn with_claim_as_outcome(self) -> Plan {
        Plan { form: Form::Odds, rules: Rules { claim_is_outcome: true, ..self.rules }, ..self }
    }

    /// The form's name as it was written.
    pub(super) fn name(self) -> &'static str {
        self.rules.repeated_by.unwrap_or(self.form.name())
    }
}
