//! Reads `prelude.trick`.

use foldhash::HashMap;

use crate::optimize::optimize;
use crate::resolve::tree::{Function, Program};
use crate::resolve::{self, Names, TopLevel};
use crate::source::Sources;
use crate::value::OperationId;
use crate::{ops, syntax};

pub struct Prelude {
    pub functions: Vec<Function>,
    /// The function that stands in for each operation that has one.
    pub stand_ins: HashMap<OperationId, usize>,
}

impl Prelude {
    pub fn read() -> Prelude {
        let mut sources = Sources::default();
        let source = sources.add("prelude", include_str!("prelude.trick").to_owned()).expect("the prelude is short");
        let mut program = Program::default();
        let mut names = TopLevel { older: &Names::default(), newer: Names::default() };
        for statement in syntax::parse(source).expect("the prelude parses") {
            let first = program.functions.len();
            let resolved = resolve::statement(&statement, source, &mut names, &mut program, false);
            optimize(&mut resolved.expect("the prelude resolves"), &mut program.functions[first..], false);
        }
        let stand_ins = names.newer.iter().filter_map(|(name, global)| ops::named(name).zip(global.signature.code));
        Prelude { stand_ins: stand_ins.collect(), functions: program.functions }
    }
}
