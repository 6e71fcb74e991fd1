//! C++: one program, which forks for each case before the user's globals are made.

use std::{fs, io};

use super::{command, text};
use crate::running::language::{Language, Recipe, Setup, Tool};

pub static CPP: Language = Language {
    name: "C++",
    endings: &["cpp", "cc", "cxx", "c++"],
    tools: &[Tool { name: "g++", ask_path: &[], package: "g++" }],
    prepare,
    call: |values| format!("solution({})", text::arguments(values, "", ['{', '}'])),
    known_good: |spec| {
        let parameters = text::parameters(spec, "int ", "std::vector<std::vector<int>> ");
        let first = text::first(spec);
        format!("#include <vector>\nauto solution({parameters}) {{ return {first}; }}\n")
    },
};

fn prepare(setup: &Setup<'_>) -> io::Result<Recipe> {
    let (harness, unit) = ("harness/harness.cpp", "harness/unit.cpp");
    let write = |path, content: &str| fs::write(setup.folder.join(path), content);
    fs::create_dir(setup.folder.join("harness"))?;
    write(harness, include_str!("harnesses/harness.cpp"))?;
    write("harness/gridjudge.hpp", include_str!("harnesses/gridjudge.hpp"))?;
    write(unit, &translation_unit(setup)?)?;
    // The compiler quotes lines from this copy.
    write(setup.name, setup.source)?;

    let program = setup.folder.join("harness/program");
    let mut build = command![setup.tools[0], "-std=gnu++20", "-O2", "-fwhole-program", "-w"];
    build.extend(command!["-finput-charset=UTF-8", "-fmax-errors=10", "-pipe", "-pthread"]);
    // Line tables and fixed addresses are for backtraces. Early binding saves each fork the work.
    build.extend(command!["-g1", "-no-pie", "-Wl,-z,now", "-o", &program, unit, harness]);
    if let Some(beside) = setup.beside {
        build.extend(command!["-iquote", beside]);
    }
    Ok(Recipe { build: Some(build), run: command![program, setup.name] })
}

/// The user's code, with their line numbers, and then the call. Each local header is included
/// through a file that has a stand-in for it, in case it is missing.
fn translation_unit(setup: &Setup<'_>) -> io::Result<String> {
    let code = text::code_only(setup.source);
    // Their `main` never runs, and it may need a missing header or another compiler's library.
    let main = text::top_level(&code, "main").find_map(|at| text::body(&code, at));
    let main = main.unwrap_or_default();
    let mut source = setup.source.to_owned();
    source.replace_range(main.clone(), &directives_only(&source[main.clone()], &code[main]));

    // A file without these must have had the library from its missing header.
    let stand_in = if code.contains("<vector>") || code.contains("<bits/stdc++.h>") {
        ""
    } else {
        "#include <bits/stdc++.h>\nusing namespace std;\n"
    };
    let mut lines = String::new();
    for (index, (line, code)) in source.lines().zip(code.lines()).enumerate() {
        match line.split('"').nth(1).filter(|_| is_local_include(code)) {
            Some(header) => {
                let include = format!("#include \"{header}\"");
                let choice = format!("#if __has_include(\"{header}\")\n{include}\n#else\n");
                let file = format!("gridjudge-{index}.hpp");
                fs::write(
                    setup.folder.join("harness").join(&file),
                    [&choice, stand_in, "#endif\n"].concat(),
                )?;
                lines.extend(["#include \"", &file, "\"\n"]);
            }
            None => lines.extend([line, "\n"]),
        }
    }
    Ok(format!(
        "#include \"gridjudge.hpp\"\n#line 1 \"{}\"\n{lines}\n#line 1 \"the call of solution\"\n\
         {}static bool gridjudge_ran = gridjudge::run<{}>(solution);\n",
        setup.name,
        using_directives(&code),
        setup.spec.keys().count(),
    ))
}

/// Its quoted name is blank in `code`.
fn is_local_include(code: &str) -> bool {
    code.trim().strip_prefix('#').is_some_and(|directive| directive.trim() == "include")
}

/// Opens the file's own namespaces, if `solution` is not outside them.
fn using_directives(code: &str) -> String {
    if text::top_level(code, "solution").next().is_some() {
        return String::new();
    }
    let names = text::top_level(code, "namespace").filter_map(|at| {
        let (heading, _) = code[at..].split_once('{')?;
        (heading.split_whitespace().count() == 2 && !heading.contains(';')).then_some(heading)
    });
    names.flat_map(|heading| ["using ", heading, ";"]).collect()
}

/// Blanks the lines of `source`, but for those that belong to the preprocessor.
fn directives_only(source: &str, code: &str) -> String {
    let lines = source.split_inclusive('\n').zip(code.split_inclusive('\n'));
    let is_directive = |code: &str| code.trim_start().starts_with('#');
    lines
        .map(|(line, code)| if is_directive(code) { line.to_owned() } else { text::blank(line) })
        .collect()
}
