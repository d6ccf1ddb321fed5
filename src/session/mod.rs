//! A session: the names defined so far, and the way from a script's text to its results.
//!
//! A script, with every file that it uses, is read and resolved whole before any of it runs. If it fails, the
//! session's names and dice are as they were. Seeding the dice and keeping time are the host's work.

mod checking;
mod collector;
mod randomness;
mod reading;

use std::cell::RefCell;
use std::path::PathBuf;

use foldhash::HashMap;

#[cfg(feature = "cli")]
pub use self::checking::Checked;
pub use self::checking::in_order;
use self::collector::Collector;
pub use self::reading::Reading;
use crate::chance::{Chance, Random};
use crate::error::Result;
use crate::eval::{Compiled, Explorations, Machine, Written, compile};
use crate::frontend::{Event, Frontend, Landmark, Occasion};
use crate::inspect::Inspector;
use crate::limits::stack;
use crate::limits::{Budget, Limits};
use crate::resolve::Names;
use crate::resolve::tree::{Outcome, Program, Statement};
use crate::seats::{EarlierChance, Thoughts};
use crate::solve;
use crate::source::{Sources, Span};
use crate::syntax::Mistakes;
use crate::trace::RecentStatements;
use crate::value::Value;

pub struct Session {
    pub budget: Budget,
    pub sources: Sources,
    pub chance: Chance,
    pub options: Options,
    pub inspector: RefCell<Inspector>,
    pub solver_settings: solve::Settings,
    /// Values from the host, which have these names during the next run.
    pub given: Vec<(String, Value)>,
    /// Present if the next statement may be run several times over, to wait for a person.
    pub thoughts: Option<Thoughts>,
    names: Names,
    /// The names of each file that has been used.
    files: HashMap<PathBuf, Names>,
    program: Program,
    compiled: Vec<Compiled>,
    /// The same functions as watched code, once a trace has needed them.
    watched: Vec<Compiled>,
    history: RecentStatements,
    explorations: Explorations,
    collector: Collector,
    /// The top-level names that hold what a choice gave, and so may hide something from a player. Unlike the inspector's
    /// random names, they do not include an estimate or the winner of a game.
    dealt: HashMap<usize, Span>,
}

pub struct Options {
    /// Whether `_` names the last value, as it does in the REPL.
    pub interactive: bool,
    /// Whether `shuffle | take 5` may become a draw, and a pipeline's cases may merge.
    pub shortcuts: bool,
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

    /// A script whose name is its path.
    pub fn in_file(name: &'a str, text: &str) -> Script<'a> {
        Script { path: Some(name.into()), ..Script::new(name, text) }
    }
}

impl Session {
    pub fn new(limits: Limits) -> Session {
        Session {
            budget: Budget::new(limits),
            sources: Sources::default(),
            chance: Chance::new(0),
            options: Options { interactive: false, shortcuts: true },
            inspector: RefCell::default(),
            solver_settings: solve::Settings::default(),
            given: Vec::new(),
            thoughts: None,
            names: Names::default(),
            files: HashMap::default(),
            program: Program::default(),
            compiled: Vec::new(),
            watched: Vec::new(),
            history: RecentStatements::default(),
            explorations: Explorations::default(),
            collector: Collector::default(),
            dealt: HashMap::default(),
        }
    }

    /// Starts the random choices afresh.
    pub fn set_seed(&mut self, seed: u64) {
        *self.chance.dice() = Random::new(seed);
    }

    /// Each top-level name and its value, in the order they were defined.
    pub fn names(&self) -> Vec<(&str, &Value)> {
        let mut names: Vec<_> = self.names.iter().map(|(name, global)| (global.index, name.as_str())).collect();
        names.sort_unstable();
        names.into_iter().map(|(index, name)| (name, &self.program.globals[index])).collect()
    }

    /// The top-level names in the order that they first appeared, without the first so many.
    #[cfg(feature = "cli")]
    pub fn names_after(&self, known: usize) -> impl Iterator<Item = &str> {
        self.names[known..].keys().map(String::as_str)
    }

    /// Whether `use` has run this file, named as [`Frontend::identify`] names it.
    #[cfg(feature = "cli")]
    pub fn has_used(&self, file: &std::path::Path) -> bool {
        self.files.contains_key(file)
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
            let reading = session.prepare(script, frontend)?;
            for (index, (statement, is_shown)) in reading.statements.iter().enumerate() {
                last = session.run_statement(&reading, index, frontend)?;
                if *is_shown {
                    observe(statement, last.as_ref());
                }
            }
            Ok(Some(reading))
        })?;
        Ok(last)
    }

    /// Reads a script and the files that it uses, and compiles their functions.
    pub fn prepare(&mut self, script: Script<'_>, frontend: &mut dyn Frontend) -> Result<Reading> {
        let mut reading = self.name_given_values();
        self.read(script, &mut reading, &Mistakes::stopping_at_first(), frontend)?;
        let Program { functions, globals, .. } = &mut self.program;
        let new_functions = &functions[self.compiled.len()..];
        self.compiled.extend(new_functions.iter().map(|function| compile(function, functions, globals, false)));
        if self.chance.is_traced() {
            let new_functions = &functions[self.watched.len()..];
            self.watched.extend(new_functions.iter().map(|function| compile(function, functions, globals, true)));
        }
        Ok(reading)
    }

    /// Runs the next statement of a prepared script. One that fails changes no name, so it can be run again.
    pub fn run_statement(
        &mut self,
        reading: &Reading,
        index: usize,
        frontend: &mut dyn Frontend,
    ) -> Result<Option<Value>> {
        let (statement, is_shown) = &reading.statements[index];
        if *is_shown {
            frontend.reach(Landmark::Statement(self.sources.place(statement.span)), &self.budget)?;
        }
        let is_last = index + 1 == reading.statements.len();
        let value =
            self.execute(statement, *is_shown, is_last, frontend).map_err(|error| error.or_at(statement.span))?;
        // Older values must stay until the script has succeeded.
        self.release(statement.hides.iter().filter(|&&global| global >= reading.first_global));
        Ok(value)
    }

    /// Does some work on a stack of known size. What it read is kept only if it is given back.
    fn attempt(&mut self, work: impl FnOnce(&mut Session) -> Result<Option<Reading>>) -> Result<()> {
        let functions = self.program.functions.len();
        let globals = self.program.globals.len();
        let statements = self.inspector.get_mut().vocabulary.statements.len();
        let dice = self.chance.dice().clone();
        stack::on_new_segment(|| match work(self) {
            Ok(Some(reading)) => {
                self.release(
                    reading.statements.iter().flat_map(|(statement, _)| &statement.hides).chain(&reading.given),
                );
                let own = reading.names.into_iter().filter(|(_, global)| !reading.given.contains(&global.index));
                self.names.extend(own);
                self.files.extend(reading.files);
                Ok(())
            }
            undone => {
                self.program.functions.truncate(functions);
                self.compiled.truncate(functions);
                // Even the older functions may have been compiled with constants that are about to go.
                self.watched.clear();
                self.history.truncate(globals);
                self.explorations = Explorations::default();
                self.program.globals.truncate(globals);
                self.collector.truncate(globals);
                self.dealt.retain(|&index, _| index < globals);
                self.inspector.get_mut().random_globals.retain(|&index, _| index < globals);
                self.inspector.get_mut().vocabulary.truncate(statements);
                *self.chance.dice() = dice;
                undone.map(drop)
            }
        })
    }

    /// Frees the values of names that have been given to something else, unless a function can still read them.
    fn release<'a>(&mut self, hidden: impl Iterator<Item = &'a usize>) {
        self.collector.hide(hidden.copied(), &self.compiled, &mut self.program.globals);
    }

    fn execute(
        &mut self,
        statement: &Statement,
        is_shown: bool,
        is_last: bool,
        frontend: &mut dyn Frontend,
    ) -> Result<Option<Value>> {
        if let Some(note) = randomness::check_forms(&self.inspector.get_mut().random_globals, statement, &self.sources)?
        {
            frontend.show(Event::Note(&note), &self.budget)?;
        }
        self.budget.report_progress(0, None);
        let choices = self.chance.choices_made();
        self.chance.settle_choices(0);
        let constants = self.program.globals.len();
        let is_traced = self.chance.is_traced();
        let code = compile(&statement.code, &self.program.functions, &mut self.program.globals, is_traced);
        let written = Some(Written {
            functions: &self.program.functions,
            sources: &self.sources,
            inspector: &self.inspector,
            solver_settings: self.solver_settings,
        });
        let mut machine =
            Machine::new(&self.compiled, &self.program.globals, &self.budget, &mut self.chance, frontend, written);
        if let Some(&(_, name)) = statement.reads.iter().find(|(index, _)| self.dealt.contains_key(index)) {
            machine.seats.earlier_chance = EarlierChance::Name(name);
        }
        machine.seats.thoughts = self.thoughts.take();
        self.inspector.borrow_mut().start_statement(statement.span);
        self.budget.stop.set_inspecting(true);
        let result = if is_traced {
            let (result, entries) = machine.run_watched(&code, &self.watched, &mut self.explorations);
            // A `let` has no result to be watched under, so its lead-up waits for the statement that uses it. But a person
            // who has played in it wants to see that game.
            let is_silent = !statement.defines.is_empty() && !is_last && result.is_ok() && !machine.seats.has_asked;
            let lead_up = if is_silent { Vec::new() } else { self.history.lead_up(statement) };
            let shown = if is_shown { machine.show_trace(Occasion::Statement, &lead_up, &entries) } else { Ok(()) };
            if result.is_ok() {
                self.history.add(statement, entries);
            }
            result.and_then(|result| shown.map(|()| result))
        } else {
            machine.run_statement(&code)
        };
        self.budget.stop.set_inspecting(false);
        self.thoughts = machine.seats.thoughts.take();
        self.program.globals.truncate(constants);
        let (value, mut frame) = result?;
        // The allocator may have raised the flag in the statement's very last step.
        self.budget.poll()?;

        for &(slot, index) in &statement.defines {
            self.program.globals[index] = std::mem::take(&mut frame[slot]);
            self.collector.define(index, &self.program.globals[index]);
        }
        let made_choices = self.chance.choices_made() > choices;
        randomness::note_definitions(&mut self.inspector.get_mut().random_globals, statement, made_choices);
        randomness::note_definitions(&mut self.dealt, statement, self.chance.loose_choices() > 0);
        match statement.outcome {
            Outcome::Shown(origin) if is_shown => {
                frontend.show(Event::Result(&value, origin), &self.budget).map(|()| Some(value))
            }
            Outcome::Quiet if is_shown => Ok(Some(value)),
            _ => Ok(None),
        }
    }
}
