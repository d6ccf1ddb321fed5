//! The checks on what an operation is given.

use super::finding::Finding;
use super::inspector::Inspector;
use super::labels::Label;
use super::text::choice_in_match;
use crate::ops::Operation;
use crate::ops::concern::Concern;
use crate::ops::rule::{Drawing, Part, Rule, Search};
use crate::resolve::tree::Function;
use crate::source::Span;
use crate::value::{Callable, Kind, List, Value};
use crate::warning::{CHART_TOTAL, FLIP_ON_CARDS, HAND_ORDER, MAP_ORDER, PACKETS, WEIGHTS_LOST};

/// A call that is about to run.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub operation: &'static Operation,
    pub span: Span,
    pub arguments: &'a [Value],
}

/// The label that a call's result is to get.
pub struct ResultLabel(Option<Label>);

impl Seen<'_> {
    /// About how many items the checks would look at.
    pub fn size(&self) -> usize {
        let size = |argument: &Value| match argument {
            Value::List(list) => list.len(),
            Value::Map(map) => map.entries().len(),
            _ => 0,
        };
        self.arguments.iter().map(size).fold(8, usize::saturating_add) / 8
    }
}

impl Inspector {
    pub fn before(&mut self, call: Seen<'_>, functions: &[Function]) -> ResultLabel {
        let Some(last) = call.arguments.last() else { return ResultLabel(None) };
        let label = self.labels.get(last);
        self.check_step(call, functions);
        match last {
            Value::List(list) => self.check_list(call, list, label),
            Value::Map(map) => self.check_map(call, map, label),
            _ => {}
        }
        self.check_sought(call, label);
        ResultLabel(result_label(call, label))
    }

    pub fn after(&mut self, ResultLabel(label): ResultLabel, result: &Value) {
        label.into_iter().for_each(|label| self.labels.add(result, label));
    }

    /// A pattern is taking a list apart.
    pub fn taken_apart(&mut self, list: &Value, pattern: Span) {
        self.order_is_read(list, pattern);
    }

    pub(super) fn order_is_read(&mut self, list: &Value, at: Span) {
        if let Some(Label::Hand { drawn, .. }) = self.labels.get(list)
            && list.as_list().is_some_and(|cards| cards.len() > 1)
        {
            let error = HAND_ORDER.at(drawn, "this sorts the cards that it draws, and their order is then read");
            self.add(Finding::mended(error.label(at, "this reads their order"), drawn, "draw_hand", "draw"));
        }
    }

    fn check_step(&mut self, call: Seen<'_>, functions: &[Function]) {
        if let (true, Value::Function(test)) = (call.operation.takes_a_match(), &call.arguments[0])
            && let Callable::Script(code) = test.callable
            && let Some(choice) = functions[code].choice_in_step
        {
            self.choosing_steps.extend((!self.choosing_steps.contains(&choice)).then_some(choice));
            self.add(choice_in_match(choice));
        }
    }

    fn check_list(&mut self, Seen { operation, span, arguments }: Seen<'_>, list: &List, label: Option<Label>) {
        let name = operation.name;
        let has_only = |kind: Kind| !list.is_empty() && list.kinds().all(|found| found == kind);
        self.hold(list.iter());
        match operation.concern {
            Concern::Weaves if has_only(Kind::List) && (list.len() == 2 || label == Some(Label::Packets)) => {
                let error = PACKETS
                    .at(span, format!("`{name}` gets {} packets, and moves each as if it were one card", list.len()));
                self.add(Finding::mended(error, span, "", if operation.chooses { "interleave" } else { "weave" }));
            }
            Concern::Flips if has_only(Kind::Card) => {
                let error = FLIP_ON_CARDS.at(span, "`flip` swaps the top two cards, and turns none over");
                self.add(Finding::mended(error, span, name, "turn_over"));
            }
            _ => {}
        }
        let is_weighed = match operation.rule {
            Rule::Choose => self.rehearsals.last().is_some_and(|rehearsal| !rehearsal.is_proof),
            Rule::Mean | Rule::IgnoresOrder => has_only(Kind::Number) && operation.concern != Concern::Tallies,
            _ => false,
        };
        if is_weighed && label == Some(Label::Outcomes) {
            self.add(WEIGHTS_LOST.at(span, format!("`{name}` takes these outcomes to be equally likely")).into());
        }
        if reads_order(operation, arguments, list) {
            self.order_is_read(&arguments[arguments.len() - 1], span);
        }
        let draws = match operation.rule {
            Rule::Draws(drawing) => drawing != Drawing::Shuffle,
            Rule::Choose => has_only(Kind::Card),
            rule => rule == Rule::DrawUntil || operation.concern == Concern::Picks,
        };
        let is_in_match = self.choosing_steps.iter().any(|step| step.start <= span.start && span.end <= step.end);
        if let Some(rehearsal) = self.rehearsals.last_mut().filter(|_| operation.chooses && !list.holds_function()) {
            rehearsal.chose_from(list, (draws && !is_in_match).then_some(span));
        }
    }

    fn check_map(&mut self, Seen { operation, span, .. }: Seen<'_>, map: &crate::value::Map, label: Option<Label>) {
        if operation.rule == Rule::Choose {
            let keys: Vec<_> = map.entries().keys().cloned().collect();
            self.rehearsals
                .last_mut()
                .into_iter()
                .for_each(|rehearsal| rehearsal.chose_from(&keys.clone().into(), None));
            if label == Some(Label::Odds { joined_maps: true }) {
                self.add(
                    MAP_ORDER
                        .at(span, "these odds have joined maps that differ in order, and this gets just one of them")
                        .into(),
                );
            }
        } else if operation.concern == Concern::Charts {
            let weights: Vec<_> = map.entries().values().filter_map(Value::as_number).collect();
            let total = weights.iter().fold(dashu_ratio::RBig::ZERO, |total, weight| total + weight);
            if total > dashu_ratio::RBig::ONE && weights.iter().any(|weight| !weight.is_int()) {
                let error = CHART_TOTAL
                    .at(span, "these chances come to more than 1, so they are not the outcomes of one question");
                self.add(Finding::mended(error, span, operation.name, "plot"));
            }
        }
    }
}

fn reads_order(operation: &Operation, arguments: &[Value], list: &List) -> bool {
    match operation.rule {
        _ if matches!(operation.concern, Concern::KeepsHandOrder | Concern::Picks) => false,
        // To take all of a hand is to read none of its order.
        Rule::Moves(parts) => {
            parts.last() == Some(&Part::List) && (arguments.len() != 2 || arguments[0] != list.len().into())
        }
        Rule::Mixes(..) | Rule::OnTop | Rule::Turns | Rule::Search(Search::First | Search::Position(_)) => true,
        _ => false,
    }
}

fn result_label(Seen { operation, span, arguments }: Seen<'_>, before: Option<Label>) -> Option<Label> {
    let gives_ranks = |function: &Value| matches!(function, Value::Function(function) if matches!(function.callable, Callable::Native(id) if id.operation().concern == Concern::Ranks));
    match (operation.rule, operation.concern, before) {
        (Rule::Draws(Drawing::Hand), ..) => Some(Label::Hand { drawn: span, is_changed: false }),
        (Rule::Map | Rule::EachItem { .. }, _, Some(Label::Hand { drawn, .. })) => {
            Some(Label::Hand { drawn, is_changed: true })
        }
        (Rule::Map, ..) if gives_ranks(&arguments[0]) => Some(Label::Ranks),
        (Rule::Search(Search::Keep | Search::Reject) | Rule::Unique | Rule::Without, ..) => before,
        (Rule::Sort | Rule::Draws(_), _, Some(Label::Ranks | Label::Counts)) => before,
        (Rule::Sort, _, Some(Label::Outcomes)) => before,
        (_, Concern::KeepsHandOrder, _) if operation.parameters.len() == 1 => before,
        (_, Concern::MakesPackets, _) => Some(Label::Packets),
        (_, Concern::Tallies, _) => Some(Label::Tally),
        (_, Concern::Values, Some(Label::Tally)) => Some(Label::Counts),
        (_, Concern::Keys, Some(Label::Odds { .. })) | (_, Concern::Reaches, _) => Some(Label::Outcomes),
        _ => None,
    }
}
