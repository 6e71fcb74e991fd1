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
    fs::write(setup.folder.join(&source), without_public_types(setup.source))?;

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

/// A public type would have to be in a file of the same name.
fn without_public_types(source: &str) -> String {
    const PUBLIC: &str = "public";
    let mut edited = source.to_owned();
    for at in text::top_level(&text::code_only(source), PUBLIC) {
        edited.replace_range(at..at + PUBLIC.len(), &text::blank(PUBLIC));
    }
    edited
}
