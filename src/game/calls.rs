//! Calls and returns. A call gets a frame of bytecode only if the game may have to pause inside it: if it may make a
//! choice, or is given something hidden. Any other is handed to the ordinary evaluator.

use std::rc::Rc;

use smallvec::SmallVec;

use super::hidden::{Hidden, holds_hidden, is_hidden};
use super::interpreter::{Computation, Interpreter};
use super::leads::Lead;
use super::lower::{prelude_function, prelude_function_named};
use super::operations::hides_only_whole_items;
use super::run::{FAILS, Pause, Paused, Run, RunEnd};
use crate::chance::Form;
use crate::ops::check_seats;
use crate::ops::rule::{Rule, Search};
use crate::solve::OperationCall;
use crate::source::Span;
use crate::value::{Callable, Function, FunctionId, Kind, Value};

pub type CallArguments = SmallVec<[Value; 4]>;

impl Interpreter<'_> {
    pub fn call(
        &mut self,
        run: &mut Run,
        function: &Rc<Function>,
        mut arguments: CallArguments,
        span: Span,
    ) -> Paused<()> {
        if function.arity != arguments.len() {
            return Err(FAILS);
        }
        let may_choose = function.may_choose() || arguments.iter().any(|argument| argument.footprint().may_choose());
        let result = match function.callable {
            Callable::Native(id) => {
                if !function.captured.is_empty() {
                    arguments.insert_many(0, function.captured.iter().cloned());
                }
                let call = OperationCall { id, span };
                let rule = call.operation().rule;
                // Whether it is given a function that the game may have to pause in. `until` may go round for ever.
                let may_pause_inside = arguments.iter().any(|argument| argument.kind() == Kind::Function)
                    && (may_choose || rule == Rule::Until || arguments.iter().any(holds_hidden));
                let may_take_long = call.operation().chooses || arguments.iter().any(|it| it.kind() == Kind::Function);
                if may_take_long && !matches!(rule, Rule::Decide(_)) {
                    run.end_if_overdue()?;
                }
                if let Rule::Decide(asking) = rule
                    && let Some(arguments) = self.by_rule(run, asking, &arguments)?
                {
                    return self.enter(run, prelude_function_named("by_rule", self.program), None, arguments, span);
                } else if may_pause_inside && let Some(mapped) = self.map_at_once(run, call, &arguments)? {
                    mapped
                } else if may_pause_inside
                    && let Some(function) = prelude_function(id, self.program)
                    && self.suits_prelude(run, rule, &mut arguments, may_choose)?
                {
                    return self.enter_prelude(run, call, function, arguments);
                } else if call.operation().chooses
                    || (may_pause_inside && may_choose && !matches!(rule, Rule::Moves(_)))
                {
                    self.choose(run, call, &mut arguments)?
                } else {
                    self.operate(run, call, &mut arguments)?
                }
            }
            Callable::Script(id) => {
                run.end_if_overdue()?;
                let callee = Value::Function(function.clone());
                // If the only argument is a lumped card, no frame is needed. `compute` has the ordinary evaluator call
                // the function on each member of the class, which splits the class only if the results matter.
                let is_one_card =
                    matches!(&arguments[..], [card] if matches!(Hidden::of(card), Some(Hidden::Lumped(_))));
                let needs_frame =
                    may_choose || holds_hidden(&callee) || (!is_one_card && arguments.iter().any(holds_hidden));
                // The evaluator does not have the prelude's functions.
                if needs_frame || id.index() >= self.program.functions.len() {
                    return self.enter(run, id, Some(function), arguments, span);
                }
                arguments.insert(0, callee);
                self.compute(run, Computation::Call, &mut arguments, span)?
            }
        };
        // If the result is a card that this run has read, it is filled in now. That is cheaper than to fill it in
        // later, in every list that it has joined.
        let result = if is_hidden(&result) { run.up_to_date(&result, &self.classes) } else { result };
        run.finish_call(result);
        Ok(())
    }

    /// Does `map`, `count`, `keep` or `reject` with no frame for each card, if its function makes no choice and captures
    /// nothing hidden. `map` then leaves unread cards unread.
    fn map_at_once(&mut self, run: &Run, call: OperationCall, arguments: &[Value]) -> Paused<Option<Value>> {
        let rule = call.operation().rule;
        let [function @ Value::Function(inner), Value::List(list)] = arguments else { return Ok(None) };
        if !matches!(rule, Rule::Map | Rule::Search(Search::Count | Search::Keep | Search::Reject)) {
            return Ok(None);
        }
        if inner.arity != 1 || inner.may_choose() || holds_hidden(function) || !hides_only_whole_items(list) {
            return Ok(None);
        }
        let mapped = self.compute_for_each(run, Computation::Call, &arguments[..1], list, call.span)?;
        if rule == Rule::Map {
            // A hidden value may not stand for a function. The prelude's `map` makes closures that capture the cards.
            return Ok(self.can_only_be(&mapped, &|value| !value.footprint().holds_function()).then(|| mapped.into()));
        } else if !self.can_only_be(&mapped, &|value| value.kind() == Kind::Truth) {
            return Ok(None);
        } else if rule == Rule::Search(Search::Count) {
            return self.operate(run, call, &mut [Value::True, mapped.into()]).map(Some);
        }
        let truths = mapped.iter().map(|truth| self.reveal(run, truth)).collect::<Paused<Vec<_>>>()?;
        let wanted = Value::from(rule == Rule::Search(Search::Keep));
        let kept: Vec<_> = (0..list.len()).filter(|&index| truths[index] == wanted).collect();
        Ok(Some(list.gather(kept.into_iter()).into()))
    }

    /// Whether the prelude's function can take the operation's place. An operation checks the kinds of its arguments
    /// before it starts, and the prelude does not, so that is checked here.
    fn suits_prelude(&self, run: &Run, rule: Rule, arguments: &mut [Value], may_choose: bool) -> Paused<bool> {
        // A hidden number of rounds, or a hidden list, would not pass the check below. If the function may choose or
        // decide, the prelude is needed to pause in it, so that argument is revealed first.
        let checked = if rule == Rule::Repeat { 0 } else { arguments.len() - 1 };
        if may_choose && rule != Rule::Until && is_hidden(&arguments[checked]) {
            arguments[checked] = self.reveal(run, &arguments[checked])?;
        }
        let takes =
            |count: usize, function: &Value| matches!(function, Value::Function(function) if function.arity == count);
        Ok(match (rule, &*arguments) {
            (Rule::Until, [test, step, _]) => takes(1, test) && takes(1, step),
            (Rule::Repeat, [rounds, step, _]) => rounds.as_count().is_some() && takes(1, step),
            (Rule::Fold, [_, function, list]) => takes(2, function) && list.as_list().is_some(),
            (Rule::Seat, [seats, game]) => {
                matches!(seats, Value::Map(seats) if check_seats(seats).is_ok()) && takes(1, game)
            }
            (_, [.., function, list]) => takes(1, function) && list.as_list().is_some(),
            _ => false,
        })
    }

    fn enter_prelude(
        &mut self,
        run: &mut Run,
        call: OperationCall,
        function: FunctionId,
        mut arguments: CallArguments,
    ) -> Paused<()> {
        let rule = call.operation().rule;
        // A deck that a loop carries along is lumped, so that its orders are one state if they differ only within
        // classes. A list of three items or fewer is more likely a record, such as a score and a turn.
        let carried = match rule {
            Rule::Until | Rule::Repeat => arguments.last_mut(),
            Rule::Fold => arguments.first_mut(),
            _ => None,
        };
        if let Some(deck) = carried
            && let Some(cards) = deck.as_list().filter(|cards| cards.len() > 3)
        {
            *deck = self.lump(run, cards)?;
        }
        if rule == Rule::Until {
            run.loop_at = call.span;
            self.may_be_endless = true;
        } else if let (Rule::Seat, Value::Map(seats)) = (rule, &arguments[0]) {
            seats.entries().keys().for_each(|player| _ = self.seated.entry(player.clone()).or_default());
        }
        self.enter(run, function, None, arguments, call.span)
    }

    /// Starts a frame. To enter a function that calls itself is to start a round of a loop. Runs that have forked may
    /// meet again there, so the run may end.
    fn enter(
        &mut self,
        run: &mut Run,
        function: FunctionId,
        closure: Option<&Rc<Function>>,
        arguments: CallArguments,
        span: Span,
    ) -> Paused<()> {
        let code = self.bytecode(function);
        self.effort.spend(2 + code.instructions.len() / 16)?;
        let continuation = self.continuation_if_tail_call(run, &code)?;
        match continuation {
            Some(_) => run.pop_frame(),
            // While the caller waits, the slot for the result is live and so is part of the state. It is cleared, or
            // else what was left in it would make equal states look different.
            None => run.finish_call(Value::None),
        }
        let (is_round, is_prelude) = (code.calls_itself, code.is_prelude);
        run.push_frame(code, closure, arguments, continuation.map_or(Value::None, Into::into));
        if !is_round {
            return Ok(());
        } else if !is_prelude {
            run.loop_at = span;
            self.may_be_endless = true;
        }
        run.rounds += 1;
        // If a loop of the prelude, such as `repeat`, has only just come round and no card has been read, a state here
        // would be wasted. Its step usually starts with a choice, where the run will end anyway.
        let is_worth_a_state = run.has_forked && !(is_prelude && run.rounds == 1 && run.reads.is_empty());
        run.end_round(is_worth_a_state)
    }

    /// Returns from the running function. If that is the body of the form, its result is the outcome.
    pub fn leave(&mut self, run: &mut Run, result: Value) -> Paused<()> {
        let result = self.continue_with(run, result)?;
        if run.frames.len() > 1 {
            run.pop_frame();
            run.set(run.frame().result_slot(run.frame().next - 1), result);
            return Ok(());
        } else if run.is_for_summary {
            return Err(Pause::End(RunEnd::Gives(result)));
        }
        let is_count = matches!(Hidden::of(&result), Some(Hidden::Count { .. })) && !self.form.is_proof();
        let is_against_a_seat = self.form == Form::Worth && run.has_decided && !self.seated.is_empty();
        let outcome = match result {
            _ if is_count => self.as_outcome(&result)?,
            _ if is_against_a_seat && Lead::of(&result, &self.classes).is_some() => result,
            _ => self.reveal(run, &result)?,
        };
        let fails = match outcome.as_truth() {
            None if self.form.is_proof() => true,
            // A false claim disproves at once if no decision came before it, since no other play could avoid it.
            // `holds` does not stop at one, since another case may be an error, which it must report.
            Some(false) => self.form == Form::Prove && !run.has_decided,
            _ => outcome.footprint().holds_function(),
        };
        Err(if fails { FAILS } else { Pause::End(RunEnd::Gives(outcome)) })
    }
}
