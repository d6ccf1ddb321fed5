//! Long pipelines of plain arithmetic, run a block of numbers at a time with no list between the stages.
//!
//! That makes the `pipeline` benchmark several times as fast, in a tenth of the memory. Such stages can neither print nor
//! choose, so if anything unusual comes up, such as a fraction or an error, the ordinary code simply starts again.

use super::compile::Compiler;
use super::formula::{Formula, Names};
use super::machine::{Machine, Runnable, runnable};
use crate::flow::Flow;
use crate::ops::rule::{Rule, Search};
use crate::resolve::tree::{Binary, Call, Callee, Node, Slot};
use crate::value::{Items, List, Value};

/// Small enough to stay in the processor's nearest cache. A shorter list is not worth it.
const BLOCK: usize = 512;

/// A list that can be looked at with no effect, so that the ordinary code can still do so afterwards.
enum Source {
    Local(Slot),
    Global(usize),
    Range(Formula, Formula),
}

enum Stage {
    Map(Formula),
    /// Keeps the numbers for which the test gives this.
    Keep(Formula, bool),
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    List,
    Sum,
    Length,
}

struct Pipeline {
    source: Source,
    stages: Vec<Stage>,
    ending: Ending,
}

impl Compiler<'_> {
    /// Puts the quick way in front of a call's ordinary code, if the call ends such a pipeline.
    pub fn in_blocks(&self, call: &Call, ordinary: Runnable) -> Runnable {
        let Some(pipeline) = self.pipeline(call).filter(|pipeline| !self.watched && !pipeline.stages.is_empty()) else {
            return ordinary;
        };
        runnable(move |machine, frame| match pipeline.run(machine, frame)? {
            Some(result) => Ok(result),
            None => ordinary(machine, frame),
        })
    }

    fn pipeline(&self, call: &Call) -> Option<Pipeline> {
        let Callee::Operation(id) = call.callee else { return None };
        let function = |gives_truth: bool| Formula::of_function(call.arguments.first()?, gives_truth, self.program);
        let (stage, ending) = match id.operation().rule {
            Rule::Map => (Some(Stage::Map(function(false)?)), Ending::List),
            Rule::Search(Search::Keep) => (Some(Stage::Keep(function(true)?, true)), Ending::List),
            Rule::Search(Search::Reject) => (Some(Stage::Keep(function(true)?, false)), Ending::List),
            Rule::Search(Search::Count) => (Some(Stage::Keep(function(true)?, true)), Ending::Length),
            Rule::Sum => (None, Ending::Sum),
            Rule::Length => (None, Ending::Length),
            _ => return None,
        };
        let only = |source: Source| Pipeline { source, stages: Vec::new(), ending: Ending::List };
        let mut pipeline = match &call.piped.as_ref().or(call.arguments.last())?.unwrapped().node {
            Node::Call(earlier) => self.pipeline(earlier).filter(|earlier| earlier.ending == Ending::List)?,
            &Node::Local { slot, .. } => only(Source::Local(slot)),
            &Node::Global(index) => only(Source::Global(index)),
            Node::Binary(Binary::Range, ends) => only(Source::Range(Formula::of(&ends[0])?, Formula::of(&ends[1])?)),
            Node::Constant(Value::List(list)) if let Items::Range { start, len: len @ BLOCK.. } = list.items() => {
                only(Source::Range(Formula::Int(start), Formula::Int(start + (len - 1) as i64)))
            }
            _ => return None,
        };
        pipeline.stages.extend(stage);
        Some(Pipeline { ending, ..pipeline })
    }
}

impl Pipeline {
    fn run(&self, machine: &mut Machine<'_>, frame: &[Value]) -> Flow<Option<Value>> {
        let names = Names { frame, globals: machine.globals };
        let Some(source) = self.source.long_list(names) else { return Ok(None) };
        let budget = machine.budget;
        machine.inspect(source.len() / 8, |_, _| ())?;
        let mut list = Vec::new();
        if self.ending == Ending::List && self.stages.iter().all(|stage| matches!(stage, Stage::Map(_))) {
            if budget.reserve(source.len(), size_of::<i64>()).is_err() {
                return Ok(None);
            }
            list.reserve_exact(source.len());
        }
        let mut total = 0i128;
        for start in (0..source.len()).step_by(BLOCK) {
            budget.poll()?;
            let end = source.len().min(start + BLOCK);
            let block = match source.items() {
                Items::Ints(numbers) => numbers[start..end].to_vec(),
                Items::Range { start: first, .. } => (start..end).map(|index| first + index as i64).collect(),
                _ => return Ok(None),
            };
            let Some(block) = self.stages.iter().try_fold(block, |block, stage| stage.run(block, names)) else {
                return Ok(None);
            };
            match self.ending {
                Ending::Sum => total += block.into_iter().map(i128::from).sum::<i128>(),
                Ending::Length => total += block.len() as i128,
                Ending::List if budget.admit(0, size_of_val(&list[..]) as u64).is_err() => return Ok(None),
                Ending::List => list.extend(block),
            }
        }
        Ok(Some(if self.ending == Ending::List { list.into() } else { Value::number(total)? }))
    }
}

impl Source {
    fn long_list(&self, names: Names<'_>) -> Option<List> {
        let list = match self {
            Source::Local(slot) => names.frame[*slot].as_list()?,
            Source::Global(index) => names.globals[*index].as_list()?,
            Source::Range(first, last) => {
                let first = first.number(names)?;
                let len = usize::try_from(last.number(names)?.checked_sub(first)?.checked_add(1)?).ok()?;
                return (len >= BLOCK).then(|| List::range(first, len));
            }
        };
        (list.len() >= BLOCK).then(|| list.clone())
    }
}

impl Stage {
    fn run(&self, mut block: Vec<i64>, names: Names<'_>) -> Option<Vec<i64>> {
        match self {
            Stage::Map(formula) => formula.each(&block, names),
            Stage::Keep(test, wanted) => {
                let mut kept = 0;
                // Every number is written, which leaves the processor no branch to guess wrong.
                for (index, truth) in test.each(&block, names)?.into_iter().enumerate() {
                    block[kept] = block[index];
                    kept += usize::from((truth != 0) == *wanted);
                }
                block.truncate(kept);
                Some(block)
            }
        }
    }
}
