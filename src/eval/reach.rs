//! Which globals some values can come to read, through the functions that they hold.

use foldhash::HashSet;

use super::machine::Compiled;
use crate::value::{Callable, FunctionId, Items, Value};

pub struct Reach {
    pub globals: HashSet<usize>,
    /// The script's functions that they can come to.
    pub functions: HashSet<FunctionId>,
    /// Whether they can come to `while` or `until`, or to a function that calls itself.
    pub may_go_round: bool,
    /// How many values and functions were looked at.
    pub steps: u64,
}

pub fn reach<'a>(mut values: Vec<&'a Value>, functions: &[Compiled], globals: &'a [Value]) -> Reach {
    let mut found = Reach { globals: HashSet::default(), functions: HashSet::default(), may_go_round: false, steps: 0 };
    let mut codes = Vec::new();
    loop {
        found.steps += 1;
        match values.pop() {
            Some(value) if !value.footprint().holds_function() => {}
            Some(Value::Function(function)) => {
                values.extend(&function.captured);
                codes.extend(if let Callable::Script(code) = function.callable { Some(code) } else { None });
            }
            Some(Value::List(list)) if let Items::Values(items) = list.items() => values.extend(items),
            Some(Value::Map(map)) => values.extend(map.entries().values()),
            Some(_) => {}
            None => match codes.pop() {
                Some(code) if found.functions.insert(code) => {
                    found.may_go_round |= functions[code].goes_round;
                    codes.extend(&functions[code].functions);
                    let new = functions[code].globals.iter().filter(|&&index| found.globals.insert(index));
                    values.extend(new.map(|&index| &globals[index]));
                }
                Some(_) => {}
                None => return found,
            },
        }
    }
}
