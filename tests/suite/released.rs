//! Programs keep working: each release's scripts, in tests/released/, print what they did then.
//!
//! Those files never change. What may differ is the number of cases in a proof, and the lines that are listed here.

use std::path::{Path, PathBuf};

use crate::support::{ROOT, trick_in};

/// The lines that depend on a seed's choices: the script, and a part of the line.
const SEEDED: &[(&str, &str)] = &[
    ("scripts/kruskal.trick", "You end on their card "),
    ("scripts/twenty_one.trick", "They thought of "),
    ("0.2/scripts/bridge.trick", "After one no-trump: 4"),
    ("0.2/scripts/four_aces.trick", ": "),
];

/// The results that were wrong: the script, the line as it was, the line as it is, and the reason.
const CORRECTED: &[(&str, &str, &str, &str)] =
    &[("0.1/language/charts.trick", "100000   100.00%", "100000   99.999%", "only certainty is 100%")];

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let scripts = |path: PathBuf| if path.is_dir() { scripts_in(&path) } else { vec![path] };
    paths.flat_map(scripts).filter(|path| path.extension().is_some_and(|extension| extension == "trick")).collect()
}

/// What must stay the same in a script's output.
fn promised<'a>(script: &Path, output: &'a str) -> Vec<&'a str> {
    let seeded = SEEDED.iter().filter(|(name, _)| script.ends_with(name)).map(|&(_, part)| part);
    let parts: Vec<_> = seeded.chain(["proved for "]).collect();
    output.lines().map(|line| parts.iter().copied().find(|part| line.contains(part)).unwrap_or(line)).collect()
}

#[test]
fn each_released_script_prints_what_it_did() {
    let scripts = scripts_in(&Path::new(ROOT).join("tests/released"));
    assert!(scripts.len() > 70, "{scripts:?}");
    for script in scripts {
        let mut expected = std::fs::read_to_string(script.with_extension("out")).unwrap();
        for (_, was, is, reason) in CORRECTED.iter().filter(|(name, ..)| script.ends_with(name)) {
            assert!(expected.contains(was), "{script:?} never printed {was}, which is corrected because {reason}");
            expected = expected.replace(was, is);
        }
        let run = trick_in(script.parent().unwrap(), &["--seed", "0", script.to_str().unwrap()]);
        // The wording of an error may change, but not its code.
        let (printed, failure) = expected.split_once("error: ").unwrap_or((&expected, ""));
        let code = failure.lines().next();
        assert_eq!(run.status, Some(code.is_some().into()), "{script:?}: {}", run.errors);
        assert!(run.errors.contains(code.unwrap_or_default()), "{script:?}: {}", run.errors);
        assert_eq!(promised(&script, &run.out), promised(&script, printed), "{script:?}");
    }
}
