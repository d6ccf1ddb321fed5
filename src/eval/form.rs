//! `prove`, `odds` and `simulate`: hands a compiled body to the search, on this thread and on others.

use std::path::Path;
use std::rc::Rc;

use foldhash::HashSet;

use super::compile::{Compiler, compile};
use super::operand::Part;
use super::{Code, Compiled, Machine, code};
use crate::chance::{self, Chance, Failure, Form, Player, Understudy};
use crate::error::{self, Error, Result};
use crate::frontend::{Event, Frontend};
use crate::limits::Budget;
use crate::ops::{Prepared, Runtime};
use crate::resolve::tree::{Expr, FormKind};
use crate::value::{Entry, Function, Items, Portable, Value};

impl Compiler<'_> {
    pub fn form(&mut self, kind: FormKind, parts: &[Expr]) -> Code {
        let (first, keyword) = (parts[0].span, parts[parts.len() - 1].span);
        let parts = self.operands(parts);
        code(move |machine, frame| {
            let form = match kind {
                FormKind::Prove => Form::Prove,
                FormKind::Odds => Form::Odds,
                FormKind::Simulate => trials(&parts[0].get(machine, frame)?).map_err(|error| error.at(first))?,
            };
            let body = parts[parts.len() - 1].get(machine, frame)?;
            machine.survey(form, &body).map_err(|error| error.or_at(keyword))
        })
    }
}

fn trials(count: &Value) -> Result<Form> {
    match count {
        &Value::Int(trials @ 1..) => Ok(Form::Simulate { trials: trials as u64 }),
        other => Err(error::Code::BadValue.error(format!(
            "`simulate` needs a whole number of trials from 1 to {}, but got {}",
            i64::MAX,
            other.described()
        ))),
    }
}

impl Machine<'_> {
    fn survey(&mut self, form: Form, body: &Value) -> Result<Value> {
        let is_outermost = self.chance.repeated_by().is_none();
        let findings = match chance::survey(&mut Body::new(self, body), form) {
            Ok(findings) => findings,
            Err(Failure { error, case: Some(case) }) if is_outermost => {
                return Err(self.replay(form, body, &case, error));
            }
            Err(failure) => return Err(failure.error),
        };
        if form == Form::Prove && is_outermost {
            self.frontend.show(Event::Proved { covered: findings.covered, dropped: findings.dropped }, self.budget)?;
        }
        if is_outermost && self.chance.is_traced() {
            let note = format!(
                "`{}` is traced only when a case fails; to watch one performance, run the lines in its braces on their own",
                form.name()
            );
            self.frontend.show(Event::Note(&note), self.budget)?;
        }
        findings.value.admitted(self.budget)
    }

    /// Runs a failing case once more, with every function watched, to trace it and to explain it better.
    #[cold]
    fn replay(&mut self, form: Form, body: &Value, case: &[chance::Pick<Portable>], error: Error) -> Error {
        let Some(stage) = self.stage else { return error };
        let mut globals = self.globals.to_vec();
        let functions = Vec::from_iter(
            stage.functions.iter().map(|function| compile(function, stage.functions, &mut globals, true)),
        );
        let traced = self.chance.is_traced();
        let mut machine = Machine::new(&functions, &globals, self.budget, self.chance, self.frontend, self.stage);
        machine.calls = self.calls;
        match chance::replay(&mut Body::new(&mut machine, body), form, case, traced) {
            Err(again) if again.code == error.code => again,
            outcome => {
                debug_assert!(
                    outcome.is_err_and(|stop| matches!(stop.code, error::Code::Limit | error::Code::Interrupted)),
                    "a failing case must fail on replay"
                );
                error
            }
        }
    }
}

/// The body of a form, ready to run on one machine.
struct Body<'m, 'a> {
    machine: &'m mut Machine<'a>,
    function: Rc<Function>,
    prepared: Prepared,
}

impl<'m, 'a> Body<'m, 'a> {
    fn new(machine: &'m mut Machine<'a>, body: &Value) -> Body<'m, 'a> {
        let Value::Function(function) = body else { unreachable!("the body of a form is resolved as a function") };
        let Entry::Script(code) = function.entry else { unreachable!("the body of a form is script code") };
        Body { prepared: machine.prepare(code, function), function: function.clone(), machine }
    }
}

impl Player for Body<'_, '_> {
    fn chance(&mut self) -> &mut Chance {
        self.machine.chance
    }

    fn budget(&self) -> &Budget {
        self.machine.budget
    }

    fn play(&mut self, _: &Value) -> Result<Value> {
        self.machine.run(&mut self.prepared)
    }

    fn understudy(&self, most_bytes: u64) -> Option<Box<dyn Understudy + '_>> {
        let Machine { functions, globals, calls, .. } = *self.machine;
        let body = Value::Function(self.function.clone());
        let needed = globals_needed(&body, functions, globals, most_bytes)?;
        Some(Box::new(Copied {
            functions,
            globals: needed.into_iter().map(|index| (index, Portable::from(&globals[index]))).collect(),
            global_count: globals.len(),
            body: Portable::from(&body),
            arguments: self.machine.frontend.arguments().to_vec(),
            calls,
        }))
    }
}

/// The globals that a function can come to read, unless they and it are larger than `most_bytes` together.
fn globals_needed(body: &Value, functions: &[Compiled], globals: &[Value], most_bytes: u64) -> Option<HashSet<usize>> {
    let (mut needed, mut visited) = (HashSet::default(), HashSet::default());
    let mut room = most_bytes.checked_sub(body.footprint().bytes)?;
    let (mut values, mut codes) = (vec![body], Vec::new());
    loop {
        match values.pop() {
            Some(value) if !value.footprint().holds_function() => {}
            Some(Value::Function(function)) => {
                values.extend(&function.captured);
                codes.extend(if let Entry::Script(code) = function.entry { Some(code) } else { None });
            }
            Some(Value::List(list)) if let Items::Values(items) = list.items() => values.extend(items),
            Some(Value::Map(map)) => values.extend(map.entries().values()),
            Some(_) => {}
            None => match codes.pop() {
                Some(code) if visited.insert(code) => {
                    codes.extend(&functions[code].functions);
                    for &index in functions[code].globals.iter().filter(|&&index| needed.insert(index)) {
                        room = room.checked_sub(globals[index].footprint().bytes)?;
                        values.push(&globals[index]);
                    }
                }
                Some(_) => {}
                None => return Some(needed),
            },
        }
    }
}

/// A body and the globals that it needs, from which each worker makes values of its own.
struct Copied<'a> {
    functions: &'a [Compiled],
    globals: Vec<(usize, Portable)>,
    global_count: usize,
    body: Portable,
    arguments: Vec<String>,
    calls: usize,
}

impl Understudy for Copied<'_> {
    fn with_player(&self, budget: &Budget, work: &mut dyn FnMut(&mut dyn Player)) {
        let mut globals = vec![Value::None; self.global_count];
        self.globals.iter().for_each(|(index, value)| globals[*index] = value.into());
        let (mut chance, mut backstage) = (Chance::new(0), Backstage(&self.arguments));
        let mut machine = Machine::new(self.functions, &globals, budget, &mut chance, &mut backstage, None);
        machine.calls = self.calls;
        work(&mut Body::new(&mut machine, &Value::from(&self.body)));
    }
}

/// A worker's frontend. Code inside a form is refused before it can print or read, so only the arguments matter.
struct Backstage<'a>(&'a [String]);

impl Frontend for Backstage<'_> {
    fn show(&mut self, _: Event<'_>, _: &Budget) -> Result<()> {
        Err(error::Code::Chance.error("nothing can be shown from inside a form"))
    }

    fn read(&mut self, _: &Path) -> Result<Vec<u8>> {
        Err(error::Code::Chance.error("nothing can be read from inside a form"))
    }

    fn arguments(&self) -> &[String] {
        self.0
    }
}
