//! A session: the names defined so far, and the way from a script's text to its results.
//!
//! A script, with every file that it uses, is read and resolved whole before any of it runs. If it fails, the
//! session's names are as they were.

mod reading;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use self::reading::Reading;
use crate::chance::Chance;
use crate::error::{Code, Result};
use crate::eval::{Compiled, Machine, Stage, compile};
use crate::frontend::{Event, Frontend};
use crate::limits::{Budget, Limits, STACK_BYTES, Stop};
use crate::resolve::tree::{FormKind, Outcome, Program, Statement};
use crate::resolve::{Names, Options};
use crate::source::Sources;
use crate::spelling::Spelling;
use crate::value::Value;

pub struct Session {
    pub budget: Budget,
    pub sources: Sources,
    pub chance: Chance,
    pub options: Options,
    seed: Seed,
    names: Names,
    /// The names of each file that has been used.
    files: HashMap<PathBuf, Names>,
    program: Program,
    compiled: Vec<Compiled>,
    /// The globals whose values came from chance.
    from_chance: HashSet<usize>,
    spelling: RefCell<Spelling>,
}

#[derive(Clone, Copy)]
struct Seed {
    value: u64,
    /// Whether the user chose it, and so expects the same choices every time.
    is_chosen: bool,
}

/// Source to run.
pub struct Script<'a> {
    /// What errors call it.
    pub name: &'a str,
    pub text: String,
    /// Its file, if it has one. The paths after `use` start from that file's folder.
    pub path: Option<PathBuf>,
}

impl<'a> Script<'a> {
    pub fn new(name: &'a str, text: &str) -> Script<'a> {
        Script { name, text: text.to_owned(), path: None }
    }
}

/// The standard library's hasher is keyed by the system's randomness. A short seed is easy to type back in.
pub fn random_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % 1_000_000_000_000
}

impl Session {
    pub fn new(limits: Limits) -> Session {
        let seed = random_seed();
        Session {
            budget: Budget::new(limits),
            sources: Sources::default(),
            chance: Chance::new(seed),
            options: Options { interactive: false, shortcuts: true },
            seed: Seed { value: seed, is_chosen: false },
            names: Names::default(),
            files: HashMap::default(),
            program: Program::default(),
            compiled: Vec::new(),
            from_chance: HashSet::default(),
            spelling: RefCell::default(),
        }
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.seed = Seed { value: seed, is_chosen: true };
        self.chance.reseed(seed);
    }

    /// Each top-level name and its value, in the order they were defined.
    pub fn names(&self) -> Vec<(&str, &Value)> {
        let mut names = Vec::from_iter(self.names.iter().map(|(name, global)| (global.index, name.as_str())));
        names.sort_unstable();
        names.into_iter().map(|(index, name)| (name, &self.program.globals[index])).collect()
    }

    /// Whether `use` has run this file, named as [`Frontend::identify`] names it.
    pub fn has_used(&self, file: &Path) -> bool {
        self.files.contains_key(file)
    }

    /// Reads and resolves a script without running it.
    pub fn check(&mut self, script: Script<'_>, frontend: &mut dyn Frontend) -> Result<()> {
        self.attempt(|session| session.read(script, frontend).map(|_| None::<Reading>)).map(drop)
    }

    /// Runs a script, and gives the value of its last statement if that is an expression.
    pub fn run(&mut self, script: Script<'_>, frontend: &mut dyn Frontend) -> Result<Option<Value>> {
        self.run_observed(script, frontend, &mut |_, _| {})
    }

    /// As [`Session::run`], and tells `observe` of each of the script's own statements once it has run.
    pub fn run_observed(
        &mut self,
        script: Script<'_>,
        frontend: &mut dyn Frontend,
        observe: &mut dyn FnMut(&Statement, Option<&Value>),
    ) -> Result<Option<Value>> {
        let mut last = None;
        self.attempt(|session| {
            let first_global = session.program.globals.len();
            let reading = session.read(script, frontend)?;
            let Program { functions, globals, .. } = &mut session.program;
            let new_functions = &functions[session.compiled.len()..];
            session.compiled.extend(new_functions.iter().map(|function| compile(function, functions, globals, false)));
            for (statement, is_shown) in &reading.statements {
                last = session.execute(statement, *is_shown, frontend).map_err(|error| error.or_at(statement.span))?;
                if *is_shown {
                    observe(statement, last.as_ref());
                }
                // Older values must stay until the script has succeeded.
                session.release(statement.hides.iter().filter(|&&index| index >= first_global));
            }
            Ok(Some(reading))
        })?;
        Ok(last)
    }

    /// Does some work on a stack of known size and under the timer. What it read is kept only if it is given back.
    fn attempt(&mut self, work: impl FnOnce(&mut Session) -> Result<Option<Reading>>) -> Result<()> {
        let (functions, globals) = (self.program.functions.len(), self.program.globals.len());
        let (choices, restore_dice) = (self.chance.choices_made(), self.chance.save());
        let _timer = self.budget.limits.timeout.map(|timeout| Timer::start(timeout, &self.budget));
        stacker::grow(STACK_BYTES, || match work(self) {
            Ok(Some(reading)) => {
                self.release(reading.statements.iter().flat_map(|(statement, _)| &statement.hides));
                self.names.extend(reading.names);
                self.files.extend(reading.files);
                Ok(())
            }
            undone => {
                self.program.functions.truncate(functions);
                self.compiled.truncate(functions);
                self.program.globals.truncate(globals);
                self.program.pinned.retain(|&index| index < globals);
                self.from_chance.retain(|&index| index < globals);
                // With no seed to honour, trying again should not meet the same bad luck.
                if self.seed.is_chosen {
                    restore_dice(&mut self.chance);
                }
                let seed = self.seed.value;
                undone.map(drop).map_err(|error| {
                    match self.chance.choices_made() > choices && !self.options.interactive {
                        true => {
                            error.note(format!("This run made random choices; `--seed {seed}` makes the same ones."))
                        }
                        false => error,
                    }
                })
            }
        })
    }

    /// Frees the values of names that have been given to something else, unless a function can still read them.
    fn release<'a>(&mut self, hidden: impl Iterator<Item = &'a usize>) {
        for &index in hidden.filter(|index| !self.program.pinned.contains(index)) {
            self.program.globals[index] = Value::None;
        }
    }

    fn execute(&mut self, statement: &Statement, is_shown: bool, frontend: &mut dyn Frontend) -> Result<Option<Value>> {
        self.check_forms(statement, frontend)?;
        self.budget.progress.set(0, None);
        let (choices, constants) = (self.chance.choices_made(), self.program.globals.len());
        let code =
            compile(&statement.code, &self.program.functions, &mut self.program.globals, self.chance.is_traced());
        let stage =
            Some(Stage { functions: &self.program.functions, sources: &self.sources, spelling: &self.spelling });
        let mut machine =
            Machine::new(&self.compiled, &self.program.globals, &self.budget, &mut self.chance, frontend, stage);
        let result = machine.run_statement(&code);
        self.spelling.get_mut().add_written(&statement.texts);
        self.spelling.get_mut().notes().iter().try_for_each(|note| frontend.show(Event::Note(note), &self.budget))?;
        let (value, mut frame) = result?;
        self.program.globals.truncate(constants);
        // The allocator may have raised the flag in the statement's very last step.
        self.budget.poll()?;

        let reads_chance = statement.reads.iter().any(|(index, _)| self.from_chance.contains(index));
        for &(slot, index) in &statement.defines {
            self.program.globals[index] = std::mem::take(&mut frame[slot]);
            if reads_chance || self.chance.choices_made() > choices {
                self.from_chance.insert(index);
            }
        }
        match statement.outcome {
            Outcome::Shown(origin) if is_shown => {
                frontend.show(Event::Result(&value, origin), &self.budget).map(|()| Some(value))
            }
            Outcome::Quiet if is_shown => Ok(Some(value)),
            _ => Ok(None),
        }
    }

    /// Refuses a proof that reads a value from one performance, and notes any other form that does.
    fn check_forms(&self, statement: &Statement, frontend: &mut dyn Frontend) -> Result<()> {
        let offences = statement.forms.iter().filter_map(|form| {
            let mut reads = statement.reads[form.reads.clone()].iter();
            reads.find(|(index, _)| self.from_chance.contains(index)).map(|&(_, span)| (form.kind, span))
        });
        let Some((kind, span)) = offences.min_by_key(|&(kind, _)| kind != FormKind::Prove) else { return Ok(()) };
        let name = crate::source::one_line(self.sources.text(span), 40);
        if kind == FormKind::Prove {
            let error =
                Code::Slip.error(format!("`{name}` came from chance, so this would prove just one performance"));
            return Err(error
                .at(span)
                .help("make the choices inside the braces of `prove`, where every one is covered"));
        }
        let note = format!(
            "`{name}` came from chance, so these odds are for the value it has this time; to count every value, make the choice inside the braces"
        );
        frontend.show(Event::Note(&note), &self.budget)
    }
}

/// Raises the stop flag after a time, unless it is dropped first.
struct Timer {
    cancel: Option<mpsc::Sender<()>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl Timer {
    fn start(timeout: Duration, budget: &Budget) -> Timer {
        let ((cancel, cancelled), stop) = (mpsc::channel(), budget.stop.clone());
        let thread = std::thread::Builder::new().spawn(move || {
            if cancelled.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout) {
                stop.raise(Stop::Timeout);
            }
        });
        // Work that cannot be timed is not allowed to start.
        Timer { cancel: Some(cancel), thread: thread.inspect_err(|_| budget.stop.raise(Stop::Timeout)).ok() }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // Waiting for the thread means that it cannot raise the flag on a later run.
        self.cancel.take();
        self.thread.take().map(std::thread::JoinHandle::join);
    }
}
