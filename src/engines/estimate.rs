//! The estimate that is added to the error when a question is too large to answer exactly. It is made from random
//! performances.

use crate::chance::{Form, Performed};
use crate::value::{Distinct, Kind, Same, Value};
use crate::wording::grouped;

/// With fewer performances than this, a margin means little.
const FEWEST: usize = 100;

/// The calls that the trials which are suggested may make: a few seconds' work.
const CALLS_IN_TRIALS: usize = 100_000_000;

/// The notes that end the error for such a question. They estimate only what its form would have given.
pub fn notes(form: Form, performed: &Performed) -> Vec<String> {
    let Performed { outcomes, is_cut_short, .. } = performed;
    let count = outcomes.len();
    let from = format!("{} random performances", grouped(count));
    if form == Form::Example {
        let advice =
            "The search goes much further if the case is built one choice at a time, with a `given` after each.";
        return vec![advice.to_owned()];
    } else if count < FEWEST {
        return Vec::new();
    } else if *is_cut_short {
        // The long performances may be the very ones that decide the answer, so the rest cannot stand for them.
        return vec!["There is no estimate, since a random performance took too long to finish.".to_owned()];
    } else if form.is_proof() {
        // The statisticians' rule of three: a failure that comes once in n / 3 tries is missed by n tries only one time in
        // twenty.
        let often = grouped(count / 3);
        return vec![format!(
            "It held in {from}. That proves nothing, but it seems to fail less than once in {often}."
        )];
    }
    let numbers: Option<Vec<f64>> =
        outcomes.iter().map(|outcome| Some(outcome.as_number()?.to_f64().value())).collect();
    let finding = match numbers {
        Some(numbers) if matches!(form, Form::Mean | Form::Worth) => mean(&numbers),
        _ if form == Form::Mean => return vec![advice(form, performed)],
        _ => commonest(outcomes),
    };
    let estimate = finding.map_or_else(
        || format!("No outcome came often enough in {from} for its chance to be estimated."),
        |finding| format!("An estimate: {finding}, from {from}."),
    );
    vec![estimate, advice(form, performed)]
}

/// Suggests a round number of trials that will take seconds at most.
fn advice(form: Form, Performed { count, calls, .. }: &Performed) -> String {
    let affordable = (CALLS_IN_TRIALS / (calls / count).max(1)).clamp(1, 1_000_000);
    let trials = grouped(10usize.pow(affordable.ilog10())).replace(',', "_");
    let written = if form == Form::Worth { "`worth` and its error" } else { "`odds`" };
    format!("To carry on with estimates, write `simulate {trials}` in place of {written}.")
}

fn mean(numbers: &[f64]) -> Option<String> {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    let variance = numbers.iter().map(|number| (number - mean) * (number - mean)).sum::<f64>() / (count - 1.0);
    let margin = 2.0 * (variance / count).sqrt();
    // If one outcome makes up a tenth of the variance, the mean hangs on rare outcomes, and still rarer ones may not have
    // come up at all.
    let is_swayed = numbers.iter().any(|number| (number - mean) * (number - mean) > variance * count / 10.0);
    let caution = if is_swayed { " (or far off that, since rare outcomes sway it)" } else { "" };
    let figure = if margin == 0.0 { mean.to_string() } else { with_margin(mean, "", margin) };
    margin.is_finite().then(|| format!("the mean is about {figure}{caution}"))
}

/// The chance of `true`, or of the outcomes that came most often.
fn commonest(outcomes: &[Value]) -> Option<String> {
    let mut counts: Distinct<usize> = Distinct::default();
    outcomes.iter().for_each(|outcome| *counts.entry(Same(outcome.clone())).or_default() += 1);
    if outcomes.iter().all(|outcome| outcome.kind() == Kind::Truth) {
        counts = Distinct::from_iter([counts.swap_remove_entry(&Same(Value::True)).unwrap_or((Same(Value::True), 0))]);
    } else {
        counts.retain(|_, times| *times >= FEWEST / 2);
        counts.sort_by(|_, a, _, b| b.cmp(a));
    }
    let total = outcomes.len() as f64;
    let chance = |(Same(outcome), &times): (&Same, &usize)| {
        let share = times as f64 / total;
        // The usual margin would be zero for what never came, or always did.
        let margin = (2.0 * (share * (1.0 - share) / total).sqrt()).max(3.0 / total);
        format!("the chance of {} is about {}", outcome.brief(), with_margin(100.0 * share, "%", 100.0 * margin))
    };
    (!counts.is_empty()).then(|| counts.iter().take(2).map(chance).collect::<Vec<_>>().join(", and "))
}

/// Writes a figure with its margin of error, as in `12.3% ± 0.4`. The margin is rounded up at its first digit, or to a
/// whole number if it is over 1, and the figure gets as many decimal places. The callers' margins are for about 95%
/// confidence.
fn with_margin(figure: f64, unit: &str, margin: f64) -> String {
    let places = (0..12).find(|&places| margin * 10f64.powi(places) >= 1.0).unwrap_or(12);
    let scale = 10f64.powi(places);
    let (places, margin) = (places as usize, (margin * scale).ceil() / scale);
    format!("{figure:.places$}{unit} ± {margin:.places$}")
}
