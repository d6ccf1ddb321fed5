//! The body of a form as the search sees it: something to run again and again, on this thread or on others.

use std::path::Path;
use std::rc::Rc;

use super::machine::{Compiled, Machine, Written};
use super::reach::reach;
use crate::chance::{Attempt, Body, Chance, Engine, SendableBody};
use crate::engines::{Question, WithProgram};
use crate::error::{Code, Result};
use crate::flow::Flow;
use crate::frontend::{Event, Frontend};
use crate::limits::Budget;
use crate::limits::stack::SEGMENT_BYTES;
use crate::ops::{Prepared, Runtime};
use crate::seats::EarlierChance;
use crate::solve::ProgramView;
use crate::value::{Callable, Function, Portable, Value};

/// The solver walks the tree and its diagrams by recursion, and gives up before this runs out.
const SOLVER_STACK_BYTES: usize = 3 * SEGMENT_BYTES;

/// The body of a form, ready to run on one machine.
pub struct FormBody<'m, 'a> {
    machine: &'m mut Machine<'a>,
    function: Rc<Function>,
    prepared: Prepared,
}

impl<'m, 'a> FormBody<'m, 'a> {
    pub fn new(machine: &'m mut Machine<'a>, body: &Value) -> FormBody<'m, 'a> {
        let Value::Function(function) = body else { unreachable!("the body of a form is resolved as a function") };
        let Callable::Script(code) = function.callable else { unreachable!("the body of a form is script code") };
        FormBody { prepared: machine.prepare(code, function), function: function.clone(), machine }
    }
}

impl Body for FormBody<'_, '_> {
    fn chance(&mut self) -> &mut Chance {
        self.machine.chance
    }

    fn budget(&self) -> &Budget {
        self.machine.budget
    }

    fn run(&mut self, _: &Value) -> Flow<Value> {
        self.machine.run(&mut self.prepared)
    }

    fn sendable(&self, most_bytes: u64) -> Option<Box<dyn SendableBody + '_>> {
        let Machine { functions, globals, calls, .. } = *self.machine;
        let body = Value::Function(self.function.clone());
        let room = most_bytes.checked_sub(body.footprint().bytes)?;
        let needed = reach(vec![&body], functions, globals).globals;
        needed.iter().try_fold(room, |room, &index| room.checked_sub(globals[index].footprint().bytes))?;
        Some(Box::new(CopiedBody {
            functions,
            globals: needed.into_iter().map(|index| (index, Portable::from(&globals[index]))).collect(),
            global_count: globals.len(),
            body: Portable::from(&body),
            arguments: self.machine.frontend.arguments().to_vec(),
            calls,
            engine: self.machine.chance.engine,
            earlier_chance: self.machine.seats.earlier_chance,
        }))
    }
}

impl Question for FormBody<'_, '_> {
    fn may_go_round(&self) -> bool {
        let Machine { functions, globals, .. } = *self.machine;
        reach(vec![&Value::Function(self.function.clone())], functions, globals).may_go_round
    }

    fn as_written(&mut self, engine: &mut WithProgram<'_>) -> Option<Result<Attempt>> {
        let Machine { written, globals, .. } = *self.machine;
        let Written { functions, solver_settings, .. } = written?;
        // If a function with a form in it recurses without end, each of those forms would try again on the way back out,
        // which doubles the work at every level.
        if let Some(error) = self.machine.earlier_overflow().filter(|_| self.machine.calls > 0) {
            return Some(Err(error));
        }
        let mut run = |machine: &mut Machine<'_>| {
            engine(&self.function, ProgramView { functions, globals }, machine, solver_settings)
        };
        // A form within a form that an engine is working on has that engine's large stack already.
        if stacker::remaining_stack().is_some_and(|bytes| bytes > SOLVER_STACK_BYTES / 2) {
            return Some(Ok(run(self.machine)));
        }
        // The stack is not counted as memory: an engine has an allowance of its own, and seldom touches much of this.
        Some(self.machine.on_more_stack(SOLVER_STACK_BYTES, 0, run))
    }

    fn watched(&mut self, work: &mut dyn FnMut(&mut dyn Body)) -> Option<()> {
        let body = Value::Function(self.function.clone());
        self.machine.with_watched_code(|machine| work(&mut FormBody::new(machine, &body)))
    }
}

/// A body and the globals that it needs, from which each worker makes values of its own.
struct CopiedBody<'a> {
    functions: &'a [Compiled],
    globals: Vec<(usize, Portable)>,
    global_count: usize,
    body: Portable,
    arguments: Vec<String>,
    calls: usize,
    engine: Option<Engine>,
    earlier_chance: EarlierChance,
}

impl SendableBody for CopiedBody<'_> {
    fn with_body(&self, budget: &Budget, work: &mut dyn FnMut(&mut dyn Body)) {
        let mut globals = vec![Value::None; self.global_count];
        self.globals.iter().for_each(|(index, value)| globals[*index] = value.into());
        let mut chance = Chance::new(0);
        chance.engine = self.engine;
        let mut frontend = NoFrontend(&self.arguments);
        let mut machine = Machine::new(self.functions, &globals, budget, &mut chance, &mut frontend, None);
        (machine.calls, machine.seats.earlier_chance) = (self.calls, self.earlier_chance);
        work(&mut FormBody::new(&mut machine, &Value::from(&self.body)));
    }
}

/// A worker's frontend. Code inside a form is refused before it can print or read, so only the arguments matter.
struct NoFrontend<'a>(&'a [String]);

impl Frontend for NoFrontend<'_> {
    fn show(&mut self, _: Event<'_>, _: &Budget) -> Result<()> {
        Err(Code::Chance.error("nothing can be shown from inside a form"))
    }

    fn read(&mut self, _: &Path) -> Result<Vec<u8>> {
        Err(Code::Chance.error("nothing can be read from inside a form"))
    }

    fn arguments(&self) -> &[String] {
        self.0
    }
}
