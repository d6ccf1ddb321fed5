//! Keeps track of the top-level names whose values came from chance, since a proof about one would prove nothing.

use foldhash::HashSet;

use crate::chance::Form;
use crate::error::{Code, Result};
use crate::resolve::tree::Statement;
use crate::source::Sources;
use crate::wording::one_line;

#[derive(Default)]
pub struct RandomGlobals(pub HashSet<usize>);

impl RandomGlobals {
    /// Takes note of a statement that has run.
    pub fn add(&mut self, statement: &Statement, made_choices: bool) {
        if made_choices || statement.reads.iter().any(|(index, _)| self.0.contains(index)) {
            self.0.extend(statement.defines.iter().map(|&(_, index)| index));
        }
    }

    /// Refuses a proof that reads a value from one performance. Any other form that does gets a note.
    pub fn check_forms(&self, statement: &Statement, sources: &Sources) -> Result<Option<String>> {
        let offences = statement.forms.iter().filter_map(|form| {
            let mut reads = statement.reads[form.reads.clone()].iter();
            reads.find(|(index, _)| self.0.contains(index)).map(|&(_, span)| (form.kind, span))
        });
        let Some((kind, span)) = offences.min_by_key(|&(kind, _)| kind != Form::Prove) else { return Ok(None) };
        let name = one_line(sources.text(span), 40);
        if kind == Form::Prove {
            let error =
                Code::Slip.error(format!("`{name}` came from chance, so this would prove just one performance"));
            return Err(error
                .at(span)
                .help("make the choices inside the braces of `prove`, where every one is covered"));
        }
        Ok(Some(format!(
            "`{name}` came from chance, so these odds are for the value it has this time; to count every value, make the choice inside the braces"
        )))
    }
}
