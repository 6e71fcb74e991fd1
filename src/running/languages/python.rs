//! Python: a fork of a warm interpreter for each case.

use std::{fs, io};

use super::{command, text};
use crate::running::language::{Language, Recipe, Setup, Tool};

pub static PYTHON: Language = Language {
    name: "Python",
    endings: &["py"],
    tools: &[Tool {
        name: "python3",
        ask_path: &[
            "-c",
            "import sys; print(sys.executable, sys.prefix, sys.base_prefix, sep='\\n')",
        ],
        package: "python3",
    }],
    prepare,
    call: |values| format!("solution({})", text::arguments(values, "", ['[', ']'])),
    known_good: |spec| {
        let (parameters, first) = (text::parameters(spec, "", ""), text::first(spec));
        format!("def solution({parameters}):\n    return {first}\n")
    },
};

fn prepare(setup: &Setup<'_>) -> io::Result<Recipe> {
    // Under its own name, a `json.py` would be imported in place of the library.
    let (harness, source) = (setup.folder.join("harness.py"), setup.folder.join("source"));
    fs::write(&harness, include_str!("harnesses/harness.py"))?;
    fs::write(&source, setup.source)?;
    let (arity, stack) = (setup.spec.keys().count(), setup.limits.stack_mib());
    let mut run = command![setup.tools[0], "-B", harness, source, setup.name];
    run.extend(command![arity.to_string(), stack.to_string()]);
    run.extend(setup.beside.map(Into::into));
    Ok(Recipe { build: None, run })
}
