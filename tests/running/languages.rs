//! `gridjudge test` on solution files as their authors leave them, in each language.

use serde_json::json;

use crate::support::case::project_file;
use crate::support::command::{Finished, Folder, finish};

/// A second case goes wrong if it sees what the first one built.
const FRAMES: &str = r#"{"n":5,"build_frame":[[1,0,0,1],[1,1,1,1],[3,2,1,1],[1,0,0,0]]}
{"n":5,"build_frame":[[2,0,0,1],[0,0,0,1]]}
{"n":5,"build_frame":[[1,1,1,1]]}
"#;
/// The first answer is too large for a double, and the second is 0.
const BALLS: &str = r#"{"n":999999999,"m":999999999,"x":0,"y":0,"queries":[[0,1000000000],[2,1000000000]]}
{"n":2,"m":2,"x":0,"y":0,"queries":[[1,1]]}
{"n":2,"m":2,"x":0,"y":0,"queries":[[2,1],[0,1],[1,1],[0,1],[2,1]]}
"#;

/// What differs between the languages.
struct Language {
    ending: &'static str,
    /// What the report of a bad index in `faults` has.
    bad_index: [&'static str; 3],
    /// What the report of endless recursion has.
    overflow: [&'static str; 2],
    /// A file with a mistake on line 2, and how the compiler names that place.
    broken: [&'static str; 2],
}

const PYTHON: Language = Language {
    ending: "py",
    bad_index: ["IndexError", "\"faults.py\", line 2, in pick", "line 11, in solution"],
    overflow: ["RecursionError", "line 6, in forever"],
    broken: ["# 가\ndef solution(:\n", "\"broken.py\", line 2"],
};
const CPP: Language = Language {
    ending: "cpp",
    bad_index: ["std::out_of_range", "pick (faults.cpp:5)", "solution (faults.cpp:14)"],
    overflow: ["SIGSEGV", "forever (faults.cpp:10)"],
    broken: ["#include \"vector\"\nint solution(;\n", "broken.cpp:2:"],
};
const JAVA: Language = Language {
    ending: "java",
    bad_index: ["ArrayIndexOutOfBounds", "pick(faults.java:3)", "solution(faults.java:11)"],
    overflow: ["StackOverflowError", "forever(faults.java:7)"],
    broken: ["// 가\nclass Solution { int solution(; }\n", "broken.java:2:"],
};
const JAVASCRIPT: Language = Language {
    ending: "js",
    bad_index: ["TypeError", "pick (faults.js:2:", "solution (faults.js:10:"],
    overflow: ["Maximum call stack", "forever (faults.js:6:"],
    broken: ["// 가\nfunction solution(;\n", "broken.js:2"],
};

impl Language {
    /// Tests one of `tests/solutions` in an ASCII locale.
    fn test(&self, problem: &str, file: &str, cases: &str, options: &str) -> Finished {
        let folder = Folder::new();
        folder.write("tests.jsonl", cases);
        let file = project_file(&format!("tests/solutions/{file}.{}", self.ending));
        let arguments = format!("test {problem} --tests tests.jsonl {options}");
        finish(folder.command(arguments.trim()).arg(file).env("LC_ALL", "C"), b"")
    }

    /// `faults` picks its fault by `n`.
    fn fault(&self, n: u32, options: &str) -> Finished {
        let case = json!({"n": n, "m": 1, "x": 0, "y": 0, "queries": [[0, 1]]});
        self.test("ball", "faults/faults", &case.to_string(), options)
    }

    fn awkward_files_are_accepted(&self) {
        assert_says(&self.test("frame", "frame/기둥", FRAMES, ""), 0, &[]);
        assert_says(&self.test("ball", "ball/ball", BALLS, ""), 0, &[]);
    }

    fn a_crash_shows_the_users_own_lines(&self) {
        for (n, words) in [(7001, &self.bad_index[..]), (7013, &self.overflow)] {
            let run = self.fault(n, "--memory-limit-mib 256");
            assert_says(&run, 1, words);
            assert!(!run.out.contains("harness"), "{}", run.out);
        }
    }

    fn each_limit_is_named(&self) {
        assert_says(&self.fault(7027, "--time-limit 0.3"), 1, &["time_limit"]);
        assert_says(&self.fault(7039, "--memory-limit-mib 128"), 1, &["memory_limit"]);
        assert_says(&self.fault(7057, ""), 1, &["output_limit"]);
    }

    fn a_file_that_does_not_build_says_why(&self) {
        let (folder, name) = (Folder::new(), format!("broken.{}", self.ending));
        for [source, words] in [self.broken, ["\n", "solution"]] {
            folder.write("tests.jsonl", BALLS).write(&name, source);
            let run = folder.gridjudge(&format!("test ball {name} --tests tests.jsonl"));
            assert_says(&run, 3, &[words]);
        }
    }
}

#[track_caller]
fn assert_says(run: &Finished, code: i32, words: &[&str]) {
    let said = format!("{}{}", run.out, run.err);
    assert_eq!(run.code, code, "{said}");
    for words in words {
        assert!(said.contains(words), "no {words:?} in:\n{said}");
    }
}

macro_rules! for_each_language {
    ($($check:ident),*) => {$(
        mod $check {
            #[test]
            fn python() {
                super::PYTHON.$check();
            }

            #[test]
            fn cpp() {
                super::CPP.$check();
            }

            #[test]
            fn java() {
                super::JAVA.$check();
            }

            #[test]
            fn javascript() {
                super::JAVASCRIPT.$check();
            }
        }
    )*};
}

for_each_language!(
    awkward_files_are_accepted,
    a_crash_shows_the_users_own_lines,
    each_limit_is_named,
    a_file_that_does_not_build_says_why
);
