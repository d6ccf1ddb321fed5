//! The modules depend on one another as docs/architecture.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::ROOT;

type Module = Vec<String>;

/// Each module's path and its code, without comments or tests.
fn read_modules(folder: &Path, parent: &[String], modules: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module = if name == "mod" || name == "lib" { parent.to_vec() } else { [parent, &[name]].concat() };
        if module.last().is_some_and(|name| ["tests", "generated", "main"].contains(&name.as_str())) {
            continue;
        } else if path.is_dir() {
            read_modules(&path, &module, modules);
        } else {
            let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            modules.insert(module, code.filter(|line| !line.trim_start().starts_with("//")).collect());
        }
    }
}

/// The paths at the start of some code, where `a::{b, c::d}` is two, and the code after them.
fn paths(code: &str) -> (Vec<Module>, &str) {
    if let Some(mut rest) = code.strip_prefix('{') {
        let mut all = Vec::new();
        while !rest.trim_start().starts_with('}') {
            let (some, after) = paths(rest.trim_start());
            all.extend(some);
            rest = after[after.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        return (all, &rest.trim_start()[1..]);
    }
    let (name, rest) = code.split_at(code.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(code.len()));
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths);
    (tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect(), rest)
}

/// The module that defines what a path names, past any re-exports.
fn home(from: &[String], path: &[String], modules: &BTreeMap<Module, String>) -> Module {
    let Some((first, rest)) = path.split_first() else { return from.to_vec() };
    let child = [from, &path[..1]].concat();
    match first.as_str() {
        "crate" => home(&[], rest, modules),
        "self" => home(from, rest, modules),
        "super" => home(&from[..from.len() - 1], rest, modules),
        _ if modules.contains_key(&child) => home(&child, rest, modules),
        _ => {
            let mut imports = modules[from].match_indices("use ").map(|(start, _)| modules[from].split_at(start));
            let mut imports = imports
                .by_ref()
                .filter(|(before, _)| !before.ends_with(char::is_alphabetic))
                .flat_map(|(_, code)| paths(&code["use ".len()..]).0);
            let import = imports.find(|import| import.len() > 1 && import.last() == Some(first));
            import.map_or(from.to_vec(), |import| home(from, &import, modules))
        }
    }
}

/// Each pair of a module and another in the same folder that it, or something inside it, uses.
fn uses() -> BTreeSet<(Module, Module)> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(ROOT).join("src"), &[], &mut modules);
    let mut uses = BTreeSet::new();
    for (user, code) in &modules {
        let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
        for path in starts.flat_map(|(start, _)| paths(&code[start..]).0) {
            let used = home(user, &path, &modules);
            if let Some(fork) = user.iter().zip(&used).position(|(a, b)| a != b) {
                uses.insert((user[..=fork].to_vec(), used[..=fork].to_vec()));
            }
        }
    }
    uses
}

#[test]
fn only_the_parser_has_modules_that_use_each_other() {
    let mut uses = uses();
    // What is left once the ends of every chain have been taken off is a cycle.
    loop {
        let before = uses.clone();
        uses.retain(|(user, used)| before.iter().any(|(a, _)| a == used) && before.iter().any(|(_, b)| b == user));
        if uses == before {
            break;
        }
    }
    let in_cycles: BTreeSet<_> = uses.iter().map(|(user, _)| user.join("::")).collect();
    assert_eq!(Vec::from_iter(in_cycles), ["syntax::expression", "syntax::primary", "syntax::statement"], "{uses:?}");
}

#[test]
fn each_module_uses_only_those_before_it_in_the_table() {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let cells = rows.take_while(|line| line.starts_with('|')).map(|row| row.split('|').nth(1).unwrap());
    let order: Vec<_> = cells.flat_map(|cell| cell.split(',')).map(|name| name.trim_matches([' ', '`', '/'])).collect();
    let place = |name: &str| order.iter().position(|known| *known == name).unwrap_or_else(|| panic!("no {name}"));
    let top_level: Vec<_> = uses().into_iter().filter(|(user, _)| user.len() == 1).collect();
    assert!(top_level.len() > 50, "{top_level:?}");
    for (user, used) in top_level {
        assert!(place(&used[0]) < place(&user[0]), "{user:?} uses {used:?}");
    }
}
