//! The tests' oracle: a search too plain to be wrong.
//!
//! It runs each choice's *sampler*, tries every roll of its dice in turn, and adds up plain fractions. So it shares no
//! cursor, stack, memo, tally or thread with the real search, and where the two agree the samplers are right as well.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::context::{Body, ChoiceContext, ChoiceSource};
use super::dice::EveryRoll;
use super::messages;
use super::plan::{Findings, Form, Plan};
use crate::error::{Code, Result};
use crate::flow::{Exit, unboxed};
use crate::value::{Map, Value};

pub(super) fn run_form(body: &mut dyn Body, Plan { form, rules, .. }: Plan) -> Result<Findings> {
    let budget = body.budget().clone();
    let mut context = ChoiceContext::new(ChoiceSource::Oracle(EveryRoll::default()), rules);
    // Of outcomes that are equal but for the order of a map, the least stands for all.
    let mut outcomes: BTreeMap<Value, (Value, RBig)> = BTreeMap::new();
    let mut errors = Vec::new();
    if body.chance().repeated_by().is_none() {
        body.chance().counts.run = 0;
    }
    loop {
        let result = context.run_case(body, &Value::None);
        let ChoiceSource::Oracle(rolls) = &mut context.source else { unreachable!("a context keeps its source") };
        match unboxed(result) {
            Ok(outcome) if outcome.footprint().holds_function() => errors.push(messages::function_as_outcome()),
            Ok(outcome) => {
                let (least, total) = outcomes.entry(outcome.clone()).or_insert((outcome.clone(), RBig::ZERO));
                *least = std::cmp::min_by(least.clone(), outcome, Value::strict_cmp);
                *total += rolls.chance();
            }
            Err(Exit::Failed(error)) if error.code == Code::Limit => return Err(error),
            Err(Exit::Failed(error)) => errors.push(error),
            Err(_) => {}
        }
        body.chance().count_case(&budget)?;
        if !rolls.advance() {
            break;
        }
    }
    errors.extend((errors.is_empty() && outcomes.is_empty()).then(|| messages::all_dropped("case", form.name())));
    body.chance().oracle_errors.get_or_insert_default().extend(errors.iter().map(|error| error.message.clone()));
    errors.into_iter().next().map_or(Ok(()), Err)?;
    let kept = outcomes.values().fold(RBig::ZERO, |kept, (_, chance)| kept + chance);
    let odds = outcomes.into_values().map(|(outcome, chance)| Ok((outcome, Value::number(chance / &kept)?)));
    let value = if form == Form::Prove { Value::True } else { odds.collect::<Result<Map>>()?.into() };
    Ok(Findings { value, covered: 0u8.into(), dropped: 0u8.into(), joined_maps: false })
}
