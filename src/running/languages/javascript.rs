//! JavaScript: a new context in a warm Node for each case.

use std::{fs, io};

use super::{command, text};
use crate::running::language::{Language, Recipe, Setup, Tool};

pub static JAVASCRIPT: Language = Language {
    name: "JavaScript",
    endings: &["js", "cjs", "mjs"],
    tools: &[Tool { name: "node", ask_path: &["-p", "process.execPath"], package: "nodejs" }],
    prepare,
    call: |values| format!("solution({})", text::arguments(values, "", ['[', ']'])),
    known_good: |spec| {
        let (parameters, first) = (text::parameters(spec, "", ""), text::first(spec));
        format!("function solution({parameters}) {{ return {first}; }}\n")
    },
};

fn prepare(setup: &Setup<'_>) -> io::Result<Recipe> {
    let (harness, source) = (setup.folder.join("harness.cjs"), setup.folder.join("source"));
    fs::write(&harness, include_str!("harnesses/harness.cjs"))?;
    fs::write(&source, setup.source)?;
    let run = command![
        setup.tools[0],
        format!("--max-old-space-size={}", setup.limits.memory_mib),
        format!("--max-semi-space-size={}", (setup.limits.memory_mib / 64).clamp(1, 16)),
        // V8 must notice an overflow while Node's own code still has room.
        format!("--stack-size={}", (setup.limits.stack_mib() - 1) * 1_024),
        // Threads that collect garbage would make the CPU time depend on the host's cores.
        "--single-threaded-gc",
        "--expose-gc",
        harness,
        source,
        setup.name,
        setup.beside.unwrap_or(setup.folder),
    ];
    Ok(Recipe { build: None, run })
}
