//! Reads a script and the files that it uses, and resolves them into one list of statements.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Script, Session};
use crate::error::{Code, Result};
use crate::frontend::{Event, Frontend};
use crate::inspect::{Finding, check_text};
use crate::limits::{MAX_FILE_BYTES, MAX_NESTING, too_deep, too_large_a_file};
use crate::optimize::optimize;
use crate::resolve::tree::Statement;
use crate::resolve::{self, Names, TopLevel};
use crate::source::Span;
use crate::syntax::{self, ast::StatementKind};
use crate::wording::clipped;

#[derive(Default)]
pub struct Reading {
    /// Each with whether its value is shown, which those of a used file are not.
    pub statements: Vec<(Statement, bool)>,
    /// For each statement, the warnings that its text calls for.
    pub findings: Vec<Vec<Finding>>,
    pub names: Names,
    pub files: HashMap<PathBuf, Names>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
}

impl Session {
    pub(super) fn read(&mut self, script: Script<'_>, frontend: &mut dyn Frontend) -> Result<Reading> {
        let mut reading = Reading::default();
        reading.open.extend(script.path.as_deref().map(|path| frontend.identify(path)));
        let older = std::mem::take(&mut self.names);
        let names = self.read_file(script, &older, true, &mut reading, frontend);
        self.names = older;
        Ok(Reading { names: names?, ..reading })
    }

    /// Gives the names that the file defines or brings in.
    fn read_file(
        &mut self,
        script: Script<'_>,
        older: &Names,
        is_main: bool,
        reading: &mut Reading,
        frontend: &mut dyn Frontend,
    ) -> Result<Names> {
        let Script { name, mut text, path } = script;
        if text.len() > MAX_FILE_BYTES {
            return Err(too_large_a_file(name));
        } else if text.contains('\r') || text.starts_with('\u{FEFF}') {
            text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
        }
        // The trees of a script take about this much for each token, which only a very large script need count.
        const BYTES_FOR_A_TOKEN: usize = 128;
        if self.budget.reserve(text.len(), BYTES_FOR_A_TOKEN).is_err() {
            self.budget.reserve(syntax::tokenize(&text, 0).len(), BYTES_FOR_A_TOKEN)?;
        }
        let is_full = || Code::Limit.error("this session has reached the limit of 4 GiB of source");
        let parsed = syntax::parse(self.sources.add(name, text).ok_or_else(is_full)?)?;
        let is_interactive = self.options.interactive && is_main;
        let mut top_level = TopLevel { older, newer: Names::default() };
        for statement in parsed {
            self.budget.poll().map_err(|error| error.at(statement.span))?;
            if let StatementKind::Use(used) = &statement.kind {
                let folder = path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
                top_level.newer.extend(self.use_file(&folder.join(used), statement.span, reading, frontend)?);
            } else {
                let source = self.sources.containing(statement.span);
                let first_function = self.program.functions.len();
                let mut resolved =
                    resolve::statement(&statement, source, &mut top_level, &mut self.program, is_interactive)?;
                optimize(&mut resolved, &mut self.program.functions[first_function..], self.options.shortcuts);
                reading.findings.push(check_text(&resolved.code.body, &self.program.functions, first_function));
                reading.statements.push((resolved, is_main));
            }
        }
        Ok(top_level.newer)
    }

    fn use_file(
        &mut self,
        path: &Path,
        span: Span,
        reading: &mut Reading,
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
        let decoded = bytes.and_then(|bytes| crate::load::decode(&name, bytes)).map_err(|error| error.at(span))?;
        if let Some(note) = &decoded.note {
            frontend.show(Event::Note(note), &self.budget)?;
        }

        reading.open.push(identity.clone());
        let script = Script { name: &name, text: decoded.text, path: Some(path.to_owned()) };
        let names = self.read_file(script, &Names::default(), false, reading, frontend).map_err(|mut error| {
            error.calls.push(span);
            error
        })?;
        reading.open.pop();
        self.collector.export(names.values().map(|global| global.index));
        reading.files.insert(identity, names.clone());
        Ok(names)
    }
}
