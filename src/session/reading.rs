//! Reads a script and the files that it uses, and resolves them into one list of statements.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Script, Session};
use crate::error::{Code, Error, Result};
use crate::frontend::{Event, Frontend};
use crate::inspect::check_text;
use crate::limits::{MAX_FILE_BYTES, MAX_NESTING, too_deep, too_large_a_file};
use crate::load::{decode, with_line_feeds};
use crate::optimize::optimize;
use crate::resolve::tree::Statement;
use crate::resolve::{self, Global, Names, Reference, Resolved, TopLevel};
use crate::source::Span;
use crate::syntax::{self, Mistakes, ast::StatementKind};
use crate::wording::clipped;

#[derive(Default)]
pub struct Reading {
    /// Each with whether its value is shown, which those of a used file are not.
    pub statements: Vec<(Statement, bool)>,
    pub names: Names,
    /// The globals before this one belong to earlier runs.
    pub first_global: usize,
    /// The globals that hold the host's values.
    pub given: Vec<usize>,
    pub files: HashMap<PathBuf, Names>,
    /// What each name in the script itself stands for. A run has no use for them.
    pub references: Option<Vec<Reference>>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    /// Whether a `use` has failed, so that an unknown name may be one that it was to bring in.
    lacks_a_file: bool,
}

impl Session {
    /// The start of a reading, in which the host's values have their names.
    pub(super) fn name_given_values(&mut self) -> Reading {
        let mut reading = Reading { first_global: self.program.globals.len(), ..Reading::default() };
        for (name, value) in self.given.drain(..) {
            reading.given.push(self.program.globals.len());
            reading.names.insert(name, Global { index: self.program.globals.len(), signature: Default::default() });
            self.program.globals.push(value);
        }
        reading
    }

    /// Adds to `reading`, so what was read before a failure is there too.
    pub(super) fn read(
        &mut self,
        script: Script<'_>,
        reading: &mut Reading,
        mistakes: &Mistakes,
        frontend: &mut dyn Frontend,
    ) -> Result<()> {
        reading.open.extend(script.path.as_deref().map(|path| frontend.identify(path)));
        let older = std::mem::take(&mut self.names);
        let mut top_level = TopLevel { older: &older, newer: std::mem::take(&mut reading.names) };
        let outcome = self.read_file(script, &mut top_level, true, reading, mistakes, frontend);
        reading.names = top_level.newer;
        self.names = older;
        outcome
    }

    /// Adds the names that the file defines or brings in to `top_level`.
    fn read_file(
        &mut self,
        script: Script<'_>,
        top_level: &mut TopLevel<'_>,
        is_main: bool,
        reading: &mut Reading,
        mistakes: &Mistakes,
        frontend: &mut dyn Frontend,
    ) -> Result<()> {
        let Script { name, text, path } = script;
        if text.len() > MAX_FILE_BYTES {
            return Err(too_large_a_file(name));
        }
        let text = with_line_feeds(text.trim_start_matches('\u{FEFF}').to_owned());
        // The trees of a script take about this much for each token, which only a very large script need count.
        const BYTES_FOR_A_TOKEN: usize = 128;
        if self.budget.reserve(text.len(), BYTES_FOR_A_TOKEN).is_err() {
            self.budget.reserve(syntax::tokenize(&text, 0).len(), BYTES_FOR_A_TOKEN)?;
        }
        let is_full = || Code::Limit.error("this session has reached the limit of 4 GiB of source");
        let parsed = syntax::parse_past_mistakes(self.sources.add(name, text).ok_or_else(is_full)?, mistakes)?;
        let is_interactive = self.options.interactive && is_main;
        let mut unread = &parsed[..];
        while let [statement, later @ ..] = unread {
            let from_here = std::mem::replace(&mut unread, later);
            self.budget.poll().map_err(|error| error.at(statement.span))?;
            if let StatementKind::Use(used) = &statement.kind {
                let folder = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
                match self.use_file(&folder.join(used), statement.span, reading, mistakes, frontend) {
                    Ok(names) => top_level.newer.extend(names),
                    Err(error) => {
                        mistakes.add(error)?;
                        reading.lacks_a_file = true;
                    }
                }
                continue;
            }
            reading.lacks_a_file |= matches!(statement.kind, StatementKind::Broken { is_use: true, .. });
            let source = self.sources.containing(statement.span);
            let first_function = self.program.functions.len();
            let Resolved { statement: mut resolved, mistakes: found, is_doubtful, references, written } =
                resolve::past_mistakes(from_here, source, top_level, &mut self.program, is_interactive);
            unread = &from_here[written..];
            if let Some(kept) = reading.references.as_mut().filter(|_| is_main) {
                kept.extend(references);
            }
            for mistake in
                found.into_iter().filter(|mistake| !reading.lacks_a_file || mistake.code != Code::UnknownName)
            {
                mistakes.add(syntax::blame_slashes(mistake, source))?;
            }
            if !is_doubtful {
                optimize(&mut resolved, &mut self.program.functions[first_function..], self.options.shortcuts);
                for slip in check_text(&resolved.code.body, &self.program.functions, first_function, &self.sources) {
                    mistakes.add(slip)?;
                }
                self.inspector.get_mut().vocabulary.read(&resolved, &self.program.functions[first_function..]);
                reading.statements.push((resolved, is_main));
            }
        }
        Ok(())
    }

    fn use_file(
        &mut self,
        path: &Path,
        span: Span,
        reading: &mut Reading,
        mistakes: &Mistakes,
        frontend: &mut dyn Frontend,
    ) -> Result<Names> {
        let identity = frontend.identify(path);
        let name = path.to_string_lossy();
        if let Some(names) = self.files.get(&identity).or(reading.files.get(&identity)) {
            return Ok(names.clone());
        } else if reading.open.contains(&identity) {
            let error =
                Code::File.error(format!("`{}` uses itself, by way of this line", clipped(&name, 200))).at(span);
            return Err(error.help("move what the files share into another file, and let each use that"));
        } else if reading.open.len() > MAX_NESTING {
            return Err(too_deep("this chain of `use`").at(span));
        }
        // To `read`, a lone dash is standard input, which is for data.
        let bytes = frontend.read(if name == "-" { Path::new("./-") } else { path });
        let bytes = bytes
            .map_err(|error| error.or_path_help("the path after `use` starts at the folder of the file that says it"));
        let decoded = bytes.and_then(|bytes| decode(&name, bytes)).map_err(|error| error.at(span))?;
        if let Some(note) = &decoded.note {
            frontend.show(Event::Note(note), &self.budget)?;
        }

        reading.open.push(identity.clone());
        let script = Script { name: &name, text: decoded.text, path: Some(path.to_owned()) };
        let mut top_level = TopLevel { older: &Names::default(), newer: Names::default() };
        let reached_from_here = |mut error: Error| {
            error.calls.push(span);
            error
        };
        mistakes.amending(reached_from_here, || {
            self.read_file(script, &mut top_level, false, reading, mistakes, frontend)
        })?;
        let names = top_level.newer;
        reading.open.pop();
        self.collector.export(names.values().map(|global| global.index));
        reading.files.insert(identity, names.clone());
        Ok(names)
    }
}
