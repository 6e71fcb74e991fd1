//! Where results go, and what is left when a command cannot finish.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::case::Case;
use crate::support::command::{Folder, finish};
use crate::support::worker::Process;

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::new();
    folder.write("many.jsonl", (Case::counting(2).line() + "\n").repeat(50_000));
    for command in [
        "eval many.jsonl",
        "generate ball",
        "generate ball -o /dev/stdout",
        "explain many.jsonl --id 1",
    ] {
        let mut child =
            folder.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{command}: {ended:?}");
    }
}

#[test]
fn an_output_file_appears_whole_or_not_at_all() {
    let folder = Folder::new();
    folder
        .write("good.jsonl", Case::counting(2).line())
        .write("broken.json", "[{")
        .write("out", "old");
    folder
        .gridjudge("eval good.jsonl broken.json -o out")
        .assert_failed("broken.json: invalid JSON");
    folder.gridjudge("eval good.jsonl -o ./good.jsonl").assert_failed("would be lost");
    assert_eq!((folder.read("out"), folder.names().len()), ("old".into(), 3));

    assert_eq!(folder.gridjudge("eval good.jsonl --output out").out, "");
    assert_eq!(folder.read("out"), folder.gridjudge("eval good.jsonl").out);
}

#[cfg(unix)]
#[test]
fn dev_stdout_adds_to_the_file_behind_it() {
    let folder = Folder::new();
    folder.write("log", "before\n").write("case.jsonl", Case::counting(2).line());
    let log = std::fs::File::options().append(true).open(folder.path().join("log")).unwrap();
    folder.command("eval case.jsonl -o /dev/stdout").stdout(log).output().unwrap();
    assert!(folder.read("log").starts_with("before\n{"));
}

/// Runs `gridjudge ARGUMENTS` in place of a shell that has first run `setup`.
fn after(setup: &str, folder: &Folder, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path()).arg("-c").arg(format!("{setup}\nexec \"$0\" {arguments}"));
    shell.arg(env!("CARGO_BIN_EXE_gridjudge"));
    shell
}

/// Starts an `eval -` and gives it more than a pipe holds, so that it is well under way.
fn under_way(mut eval: Command) -> Process {
    let eval = Process(eval.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let lines = (Case::counting(2).line() + "\n").repeat(50_000);
    eval.0.stdin.as_ref().unwrap().write_all(lines.as_bytes()).unwrap();
    eval
}

#[cfg(unix)]
#[test]
fn a_broken_pipe_elsewhere_is_a_failure() {
    let folder = Folder::new();
    let mut generate = after("mkfifo pipe; true <pipe &", &folder, "generate ball -o pipe");
    finish(&mut generate, b"").assert_failed("cannot write pipe: Broken pipe");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_half_set() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path().join("empty")).unwrap();
    for output in ["--out-dir new/set", "--out-dir empty", "--output set.jsonl"] {
        // A limit on a file's size fails a write as a full disk does, here after many small cases.
        let mut generate =
            after("trap '' XFSZ; ulimit -f 100", &folder, &format!("generate ball {output}"));
        finish(&mut generate, b"").assert_failed("cannot write");
        assert_eq!(folder.names(), ["empty"]);
        assert_eq!(folder.path().join("empty").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_set_goes_into_a_new_folder_or_the_current_one() {
    for (target, inside) in [(".", ""), ("a/b/", "a/b")] {
        let folder = Folder::new();
        assert_eq!(
            folder.gridjudge(&format!("generate apps --count 2 --out-dir {target}")).code,
            0
        );
        assert_eq!(folder.path().join(inside).read_dir().unwrap().count(), 4);
        assert!(folder.names().iter().all(|name| !name.starts_with('.')));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_no_draft() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        // Whoever runs the tests may be ignoring SIGHUP, which a child would inherit.
        let mut eval = Command::new("env");
        eval.args(["--default-signal", env!("CARGO_BIN_EXE_gridjudge"), "eval", "-", "-o", "out"]);
        eval.current_dir(folder.path());
        let mut eval = under_way(eval);
        let _open = eval.0.stdin.take();
        eval.signal(signal);
        assert_eq!((eval.0.wait().unwrap().code(), folder.names().len()), (Some(2), 0), "{signal}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_leaves_no_draft_folder() {
    let folder = Folder::new();
    let mut generate = folder.command("generate ball --family maximum --count 30 --out-dir set");
    let mut generate = Process(generate.stderr(Stdio::null()).spawn().unwrap());
    while folder.names().is_empty() && generate.0.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    generate.signal("TERM");
    assert_eq!((generate.0.wait().unwrap().code(), folder.names().len()), (Some(2), 0));
}

#[cfg(unix)]
#[test]
fn an_ignored_hangup_stays_ignored() {
    let folder = Folder::new();
    let mut eval = under_way(after("trap '' HUP", &folder, "eval - -o out"));
    eval.signal("HUP");
    assert!(eval.0.wait().unwrap().success());
    assert_eq!(folder.read("out").lines().count(), 50_000);
}
