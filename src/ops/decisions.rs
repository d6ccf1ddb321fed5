//! Decisions, and the forms whose names are not keywords. The resolver makes a form of each, and `game/` answers it.

use std::cmp::Ordering;

use super::arguments::{comparable, typed};
use super::rule::Rule;
use super::{Context, Group, Operation};
use crate::chance::choices::OneOf;
use crate::chance::{Form, Observation};
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::value::{List, Value};

pub static GROUP: Group = Group {
    title: "Best play",
    about: "A player decides so as to make the outcome of the form around them as good as it can be on average, with \
            `true` as 1. They know `seen`, the options, and all that they saw and did at earlier decisions, and nothing \
            else.",
    operations: &[
        Operation::new("decide", &["options", "seen"], typed!(decide))
            .chooses()
            .verb("picked")
            .rule(Rule::Decide(Ordering::Greater))
            .search_words(&["decision", "optimal", "maximize", "maximise"])
            .related(&["decide_least", "strategy", "compare_plays", "choose"])
            .summary("The option that makes the outcome greatest on average. Of options that tie, it is the earliest.")
            .examples(&[(
                "odds { let r = choose 1..6; if decide [Keep, Reroll] r == Keep then r else choose 1..6 } | mean",
                "17/4",
            )]),
        Operation::new("decide_least", &["options", "seen"], typed!(decide))
            .chooses()
            .verb("picked")
            .rule(Rule::Decide(Ordering::Less))
            .search_words(&["minimize", "minimise"])
            .related(&["decide"])
            .summary("The option that makes the outcome least on average, such as a number of turns.")
            .examples(&[("odds { let r = choose 1..4; min [r, decide_least [2, 3] none] } | mean", "7/4")]),
        Operation::new("strategy", &["game"], typed!(without_braces))
            .form(Form::Strategy)
            .search_words(&["policy", "crib", "basic_strategy"])
            .related(&["decide", "compare_plays"])
            .summary(
                "For the game in the braces, a map from each thing seen to the best option. Where that depends on \
                 what came earlier, the entry lists the options.",
            )
            .examples(&[(
                "strategy { let r = choose 1..3; if decide [Keep, Reroll] r == Keep then r else choose 1..3 }",
                "[1: \"Reroll\", 2: \"Keep\", 3: \"Keep\"]",
            )]),
        Operation::new("compare_plays", &["game"], typed!(without_braces))
            .form(Form::ComparePlays)
            .related(&["decide", "strategy"])
            .summary(
                "For the first decision of the game in the braces, a map from each option to the mean outcome, with \
                 the best play after it.",
            )
            .examples(&[(
                "compare_plays { if decide [Keep, Reroll] 4 == Keep then 4 else choose 1..6 }",
                "[\"Keep\": 4, \"Reroll\": 7/2]",
            )]),
        Operation::new("holds", &["claim"], typed!(without_braces))
            .form(Form::Holds)
            .search_words(&["always", "provable"])
            .summary(
                "Whether `prove` would succeed on the braces, as a truth. Only a false claim gives `false`; other \
                 errors stay errors.",
            )
            .examples(&[(
                "2..6 | keep { holds { 1..it | repeat 2 (cut (choose 0..1)) | top <= 3 and it % 2 == 0 } }",
                "[2, 4, 6]",
            )]),
    ],
};

fn decide(cx: &mut Context<'_>, options: List, seen: Value) -> Flow<Value> {
    let observation = observe(cx, options.clone(), seen)?;
    let site = cx.site();
    let taken = cx.runtime.chance().decide(observation, site)?;
    cx.pick(OneOf(taken.map_or(options.clone(), |index| options.slice(index..index + 1))))
}

fn observe(cx: &Context<'_>, options: List, seen: Value) -> Result<Observation> {
    if options.is_empty() {
        let error = Code::BadValue.error("there are no options to decide between").blame(0, "[]".to_owned());
        return Err(error.help("if there may be none, test for that first, with `== []`"));
    }
    let options = Value::from(options);
    comparable(cx, 0, &options)
        .map_err(|error| error.help("decide between names, and then look up each one's move"))?;
    comparable(cx, 1, &seen).map(|()| Observation { options, seen })
}

fn without_braces(cx: &mut Context<'_>, _: Value) -> Result<Value> {
    let name = cx.operation.name;
    let error = Code::WrongKind.error(format!("`{name}` needs braces straight after it, with no `->` in them"));
    Err(error.help(format!("write it as you would `odds`: `{name} {{ … }}`")))
}
