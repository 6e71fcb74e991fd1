//! Runs the real binary, as a shell would.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

/// The binary, free of any `GRIDJUDGE_*` setting of whoever runs the tests.
pub fn binary() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridjudge"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GRIDJUDGE_")) {
        command.env_remove(name);
    }
    command
}

#[derive(Debug)]
pub struct Finished {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Finished {
    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks for exit status 2 and one line on standard error that holds `cause`.
    #[track_caller]
    pub fn assert_failed(&self, cause: &str) {
        assert!(self.code == 2 && self.err.contains(cause), "expected {cause:?}: {self:?}");
        assert_eq!(self.err.lines().count(), 1, "{self:?}");
    }
}

/// The value of `key` in each line.
pub fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

pub fn finish(command: &mut Command, input: &[u8]) -> Finished {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let code = output.status.code().unwrap();
    Finished { code, out: text(output.stdout), err: text(output.stderr) }
}

/// Runs `gridjudge ARGUMENTS` in the project's folder, with `input` on standard input.
pub fn gridjudge(arguments: &str, input: impl AsRef<[u8]>) -> Finished {
    let mut command = binary();
    command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split_whitespace());
    finish(&mut command, input.as_ref())
}

/// A scratch folder to run commands in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of `examples/tests.jsonl`.
    pub fn with_example_tests() -> Self {
        let folder = Self::new();
        folder.write("tests.jsonl", include_str!("../../examples/tests.jsonl"));
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = binary();
        command.current_dir(self.path()).args(arguments.split_whitespace());
        command
    }

    pub fn gridjudge(&self, arguments: &str) -> Finished {
        finish(&mut self.command(arguments), b"")
    }
}
