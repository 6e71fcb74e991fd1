//! Java: a new class loader in a warm JVM for each case.

use std::path::Path;
use std::{fs, io};

use super::{command, text};
use crate::running::language::{Language, Recipe, Setup, Tool};

pub static JAVA: Language = Language {
    name: "Java",
    endings: &["java"],
    tools: &[
        Tool { name: "javac", ask_path: &[], package: "default-jdk-headless" },
        Tool { name: "java", ask_path: &[], package: "default-jdk-headless" },
    ],
    prepare,
    call: |values| {
        let arguments = text::arguments(values, "new int[][] ", ['{', '}']);
        format!("new Solution().solution({arguments})")
    },
    known_good: |spec| {
        let (parameters, first) = (text::parameters(spec, "int ", "int[][] "), text::first(spec));
        format!("class Solution {{ Object solution({parameters}) {{ return {first}; }} }}\n")
    },
};

/// Left alone, the JVM picks its collector and threads by the host, and writes to `/tmp`.
const SAME_ON_EVERY_HOST: [&str; 4] =
    ["-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8"];
/// About what the JVM needs beside its heap.
const JVM_MIB: u64 = 64;

fn prepare(setup: &Setup<'_>) -> io::Result<Recipe> {
    let (harness, classes) = ("harness/Harness.java", setup.folder.join("classes"));
    let source = Path::new(setup.name).with_extension("java");
    fs::create_dir(setup.folder.join("harness"))?;
    fs::create_dir(&classes)?;
    fs::write(setup.folder.join(harness), include_str!("harnesses/Harness.java"))?;
    fs::write(setup.folder.join(&source), standing_alone(setup.source))?;

    let mut build = command![setup.tools[0], "-J-Xms64m", "-J-Xmx1g", "-J-XX:TieredStopAtLevel=1"];
    build.extend(SAME_ON_EVERY_HOST.map(|option| format!("-J{option}").into()));
    // Without `inline`, each case would link every `+` of strings again.
    build.extend(command!["-encoding", "UTF-8", "-nowarn", "-proc:none", "-XDstringConcat=inline"]);
    build.extend(command!["-cp", &classes, "-d", &classes, harness, source]);

    let heap = setup.limits.memory_mib.saturating_sub(JVM_MIB).max(16);
    let mut run = command![setup.tools[1]];
    run.extend(SAME_ON_EVERY_HOST.map(Into::into));
    run.extend(command![
        format!("-Xmx{heap}m"),
        format!("-Xms{}m", heap / 4),
        format!("-Xmn{}m", heap / 8),
        "-XX:-OmitStackTraceInFastThrow",
        "-cp",
        &classes,
        "gridjudge.harness.Harness",
        &classes,
        setup.name,
        setup.spec.numbers.len().to_string(),
        setup.spec.tables.len().to_string(),
        // An overflow costs the JVM about six times the stack.
        (setup.limits.stack_mib() / 4).to_string(),
    ]);
    Ok(Recipe { build: Some(build), run })
}

/// Blanks what would need a certain file name, or the rest of the author's project. Every other
/// character keeps its line.
fn standing_alone(source: &str) -> String {
    let code = &text::code_only(source);
    let public = text::top_level(code, "public").map(|at| at..at + "public".len());
    let imports = text::top_level(code, "import")
        .filter_map(|at| Some(at..at + code[at..].find(';')? + 1))
        .filter(|import| !is_at_hand(&code[import.clone()], code));
    let mains = text::find_word(code, "void main").filter_map(|at| text::body(code, at));
    let tests = ["@Test", "@DisplayName"].into_iter().flat_map(|mark| text::find_word(code, mark));
    let tests = tests.filter_map(|at| Some(at..text::body(code, at)?.end + 1));

    let mut edited = source.to_owned();
    for range in public.chain(imports).chain(mains).chain(tests) {
        edited.replace_range(range.clone(), &text::blank(&source[range]));
    }
    edited
}

/// Whether an import is from Java's library, or from a type in this file.
fn is_at_hand(import: &str, code: &str) -> bool {
    let path = import.trim_end_matches(';').split_whitespace();
    let path = path.skip_while(|word| ["import", "static"].contains(word)).collect::<String>();
    let is_declared = |name| {
        let kinds = ["class", "enum", "interface", "record"];
        kinds.iter().any(|kind| text::top_level(code, &format!("{kind} {name}")).next().is_some())
    };
    let owner = path.rsplit_once('.').map_or("", |(owner, _)| owner);
    path.starts_with("java.") || path.starts_with("javax.") || owner.split('.').any(is_declared)
}
