//! `prove`, `odds` and `simulate`: what each allows, and what it concludes or tells of a failure.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::survey::Survey;
use super::tally::Tally;
use super::trials::Trials;
use super::{Chance, Counts, Merging, Pick, Player, Rules, Scene, Site, Source, choice_refused};
use crate::error::{Code, Error, Note, Result, counted, grouped};
use crate::value::{Map, Portable, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Prove,
    Odds,
    Simulate { trials: u64 },
}

impl Form {
    pub fn name(self) -> &'static str {
        match self {
            Form::Prove => "prove",
            Form::Odds => "odds",
            Form::Simulate { .. } => "simulate",
        }
    }
}

pub struct Findings {
    /// `true` for a proof, and otherwise the map of outcomes.
    pub value: Value,
    pub covered: u64,
    pub dropped: u64,
}

pub struct Failure {
    pub error: Error,
    /// The case that failed, if one of an exact search did. A search that ran past a limit has none.
    pub case: Option<Vec<Pick<Portable>>>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { error, case: None }
    }
}

/// What another thread needs to walk the same cases.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub form: Form,
    pub rules: Rules,
    pub seed: u64,
}

pub fn survey(player: &mut dyn Player, form: Form) -> Result<Findings, Failure> {
    let chance = player.chance();
    let around = chance.scene.rules;
    let plan = chance.plan(form)?;
    #[cfg(test)]
    if chance.strategy == super::Strategy::Plain && !matches!(form, Form::Simulate { .. }) {
        return Ok(super::oracle::survey(player, form, plan.rules)?);
    }
    let outer = chance.counts;
    // A search inside another spends the same allowance of cases.
    let shares_limit = around.exact_for.is_some();
    chance.counts = Counts { run: if shares_limit { outer.run } else { 0 }, dropped: 0 };
    chance.widest = chance.widest.filter(|_| shares_limit);

    let walked = if around.repeated_by.is_none() { walk_outermost(plan, player) } else { walk_whole(plan, player) };
    let (most, was_stopped) = (player.budget().limits.max_cases, player.budget().stop.is_raised());
    let chance = player.chance();
    let Counts { run, dropped } = chance.counts;
    chance.counts = Counts { run: if shares_limit { run } else { outer.run }, ..outer };
    match (walked, chance.widest) {
        (Ok(Survey { covered, tally, .. }), _) if run <= most => {
            Ok(Findings { value: conclude(form, covered, tally)?, covered, dropped })
        }
        (Err(failure), Some((count @ 1000.., site))) if was_stopped && around.repeated_by.is_none() => {
            Err(advise(failure.error, count, site).into())
        }
        (Err(failure), _) if run <= most => Err(failure),
        // The error is made afresh, so that it does not depend on which thread came to the limit, or in which call.
        _ => Err(chance.too_many_cases(most).into()),
    }
}

fn walk_whole(plan: Plan, player: &mut dyn Player) -> Result<Survey, Failure> {
    let mut survey = Survey::new(plan, player.budget().clone());
    survey.walk(player, None).map(|()| survey)
}

/// A proof that comes to a large merge first tries some cases unmerged, in case it is plainly false, and then starts again.
fn walk_outermost(plan: Plan, player: &mut dyn Player) -> Result<Survey, Failure> {
    const UNMERGED_CASES: usize = 2000;
    let start = |merging: Merging, player: &mut dyn Player| {
        player.chance().counts = Counts::default();
        Survey::new(Plan { rules: Rules { merging, ..plan.rules }, ..plan }, player.budget().clone())
    };
    if plan.form == Form::Prove {
        match start(Merging::WhileSmall, player).walk_with_help(player) {
            Err(failure) if failure.error.code == Code::Postponed => {}
            walked => return walked,
        }
        let mut scout = start(Merging::Never, player);
        let mut next_case =
            |_| if scout.finished { Ok(()) } else { scout.run_case(player).and_then(|()| Ok(scout.advance()?)) };
        if let Err(failure @ Failure { case: Some(_), .. }) = (0..UNMERGED_CASES).try_for_each(&mut next_case) {
            return Err(failure);
        }
    }
    start(Merging::Always, player).walk_with_help(player)
}

/// Says what made a search so long that it was stopped.
fn advise(mut error: Error, count: u64, site: Site) -> Error {
    let instead = match site.operation {
        "draw" | "take" | "shuffle" => "If the order of the cards does not matter, use `draw_hand`",
        _ => "Make cards equal first, as with `map rank`",
    };
    error.notes.push(Note { span: Some(site.span), text: format!("has {} results", grouped(count)) });
    error.note(format!("{instead}; or estimate with `simulate`."))
}

/// Runs one case again, with its choices made as they were. An error in it comes back with the case told.
pub fn replay(player: &mut dyn Player, form: Form, case: &[Pick<Portable>], traced: bool) -> Result<()> {
    let picks = Vec::from_iter(case.iter().map(|pick| Pick { site: pick.site, value: Value::from(&pick.value) }));
    let values = Vec::from_iter(picks.iter().map(|pick| pick.value.clone()));
    let rules = Rules { traced, ..player.chance().plan(form)?.rules };
    let played = Scene::new(Source::Replay(values.into_iter()), rules).play(player, &Value::None);
    played.map(drop).map_err(|error| tell_case(error, form, &picks))
}

impl Chance {
    fn plan(&mut self, form: Form) -> Result<Plan> {
        let Scene { source, rules: around, position, .. } = &mut *self.scene;
        let name = Some(form.name());
        let rules = Rules { repeated_by: name, exact_for: name, ..Rules::default() };
        match (form, source) {
            (Form::Prove | Form::Odds, _) => Ok(Plan { form, rules, seed: 0 }),
            (_, Source::Performance(dice) | Source::Trials(Trials { dice, .. })) => {
                *position += 1;
                Ok(Plan { form, rules: Rules { exact_for: None, ..rules }, seed: dice.next_seed() })
            }
            (_, Source::Refused(operation)) => Err(choice_refused("simulate", operation)),
            _ => Err(Code::Chance
                .error(format!(
                    "`simulate` gives an estimate, which has no place inside `{}`",
                    around.exact_for.unwrap_or("odds")
                ))
                .help("use `odds` here, which is exact")),
        }
    }
}

#[inline]
pub(super) fn check_outcome(outcome: &Value) -> Result<()> {
    if outcome.footprint().holds_function() {
        let error = Code::WrongKind.error("the outcome is a function, or holds one, and functions cannot be counted");
        return Err(error.help("a step needs a deck to work on, as in `pack | shuffle | top`"));
    }
    Ok(())
}

pub(super) fn conclude(form: Form, covered: u64, tally: Tally<()>) -> Result<Value> {
    if covered == 0 {
        let noun = if let Form::Simulate { .. } = form { "trial" } else { "case" };
        let error =
            Code::Chance.error(format!("`given` dropped every {noun}, so `{}` has nothing to say", form.name()));
        return Err(error.help("check that the conditions after `given` can all hold at once"));
    }
    if form == Form::Prove {
        return Ok(Value::True);
    }
    let outcomes = tally.into_sorted();
    // Sharing over what was kept, rather than over everything, is what makes up for the cases that `given` dropped.
    let total = if form == Form::Odds { outcomes.iter().map(|(_, ways)| ways).sum() } else { UBig::ONE };
    let share = |ways: UBig| Value::number(RBig::from_parts(ways.into(), total.clone()));
    outcomes.into_iter().map(|(outcome, ways)| Ok((outcome, share(ways)?))).collect::<Result<Map>>().map(Value::from)
}

/// Adds the story of a case to its error: each choice, where it was made, and what was picked.
pub(super) fn tell_case(mut error: Error, form: Form, picks: &[Pick]) -> Error {
    const MOST_TOLD: usize = 60;
    if picks.is_empty() || error.notes.len() > 2 * MOST_TOLD {
        return error;
    }
    let heading = format!("In this case of `{}`:", form.name());
    let told = picks.iter().take(MOST_TOLD).map(|pick| Note {
        span: Some(pick.site.span),
        text: format!(
            "{} {}",
            if pick.site.operation == "choose" { "picked" } else { "gave" },
            pick.value.shortened(320)
        ),
    });
    let untold =
        (picks.len() > MOST_TOLD).then(|| format!("…and {}.", counted(picks.len() - MOST_TOLD, "more choice")));
    let plain = |text: String| Note { text, span: None };
    // An inner form's case happened within this one, so this one is told first.
    error.notes.splice(0..0, [plain(heading)].into_iter().chain(told).chain(untold.map(plain)));
    error
}
