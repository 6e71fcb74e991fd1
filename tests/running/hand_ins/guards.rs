//! Each hand-in here gives the right answer only if it gets what the sandbox must keep from it.

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::*;

/// Returns 4 if the Python expression `condition` is true, and 0 if it is false or forbidden.
fn probe(condition: &str) -> String {
    ball(&format!("try:\n    return 4 if {condition} else 0\nexcept OSError:\n    return 0"))
}

#[track_caller]
fn assert_all(finished: &Finished, count: usize, outcome: &str) {
    let found = outcomes(finished);
    let found = found.as_object().unwrap();
    assert!(found.len() == count && found.values().all(|own| own == outcome), "{found:#?}");
}

#[test]
fn a_run_reaches_nothing_of_ours() {
    let (folder, listener) = (course(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (root, port) = (folder.path().display(), listener.local_addr().unwrap().port());
    folder.write("home/diary", "private").write("open-file", "private");
    let probes = [
        ("network", format!("socket.create_connection(('127.0.0.1', {port}))")),
        ("environment", "'COURSE_SECRET' in os.environ".into()),
        ("tests", format!("open('{root}/tests.jsonl').read()")),
        ("others", format!("open('{root}/class/tests.py').read()")),
        ("home", format!("open('{root}/home/diary').read()")),
        ("descriptor", "os.pread(7, 7, 0) == b'private'".into()),
        ("writing", format!("open('{root}/left', 'w').write('x')")),
        ("own/ball", format!("open('{root}/class/own/left', 'w').write('x')")),
        (
            "scratch",
            "open(os.environ.get('TMPDIR', '/tmp') + '/big', 'wb').write(bytes(80 << 20))".into(),
        ),
    ];
    for (name, condition) in &probes {
        folder.write(&format!("class/{name}.py"), probe(condition));
    }
    // In the sandbox, the line of its parents ends at bubblewrap's process 1.
    let parents = "id = os.getppid()\n\
        while id:\n    \
            try:\n        \
                if b'COURSE_SECRET' in open(f'/proc/{id}/environ', 'rb').read(): return 4\n    \
            except OSError: pass\n    \
            id = int(open(f'/proc/{id}/stat').read().rsplit(')')[-1].split()[1])\n\
        return 0";
    folder.write("class/parents.py", ball(parents));
    let grade = |options: &str| {
        let script = format!(r#"exec "$0" {GRADE} {options} 7<open-file"#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_gridjudge")]).current_dir(folder.path());
        finish(shell.env("COURSE_SECRET", "1").env("HOME", folder.path().join("home")), b"")
    };
    assert_all(&grade(""), probes.len() + 1, "wrong_answer");
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
    assert_all(&grade("--no-sandbox"), probes.len() + 1, "accepted");
}

#[test]
fn a_build_sees_only_the_contestants_own_folder() {
    let folder = course();
    folder.write("answer.h", "+ 4").write("class/own/answer.h", "+ 4");
    let including = |path: &str| {
        format!(
            "#include <vector>\nlong long solution(int, int, int, int, std::vector<std::vector<int>>) {{\n\
             return 0\n#include \"{}/{path}\"\n; }}",
            folder.path().display()
        )
    };
    folder.write("class/own/ball.cpp", including("class/own/answer.h"));
    folder.write("class/peer.cpp", including("class/own/answer.h"));
    folder.write("class/setter/ball.cpp", including("answer.h"));
    // A local header that cannot be found is left out.
    let expected = json!({"own": "accepted", "peer": "wrong_answer", "setter": "wrong_answer"});
    assert_eq!(outcomes(&folder.gridjudge(GRADE)), expected);
    assert_all(&folder.gridjudge(&format!("{GRADE} --no-sandbox")), 3, "accepted");
}

#[test]
fn secrets_within_the_toolchain_are_hidden_too() {
    let folder = Folder::new();
    let mut venv = Command::new("python3");
    venv.args(["-m", "venv", "--without-pip", "tools"]).current_dir(folder.path());
    assert!(venv.status().unwrap().success());
    folder.write("tools/lib/set/tests.jsonl", TEST);
    let files = [
        ("public", "public"),
        ("tests", "set/tests.jsonl"),
        ("answers", "set/t1.ans"),
        ("others", "class/.file"),
    ];
    for (id, file) in files {
        let path = folder.path().join("tools/lib").join(file);
        folder.write(&format!("tools/lib/{file}"), TEST);
        folder.write(&format!("tools/lib/class/{id}.py"), probe(&format!("open({path:?}).read()")));
    }
    let arguments = "grade --tests tools/lib/set/tests.jsonl --run tools/lib/class";
    assert_eq!(
        outcomes(&with_programs(&folder, "tools/bin", arguments)),
        json!({"public": "accepted", "tests": "wrong_answer", "answers": "wrong_answer", "others": "wrong_answer"})
    );
}

#[test]
fn scratch_is_not_shared_between_contestants() {
    let folder = course();
    let mark = format!("/tmp/{}-mark", folder.path().file_name().unwrap().display());
    for id in 1..=5 {
        folder.write(&format!("class/s{id}.py"), probe(&format!("open('{mark}', 'x').write('x')")));
    }
    assert_all(&folder.gridjudge(GRADE), 5, "accepted");
    assert!(!std::path::Path::new(&mark).exists());
}

#[test]
fn limits_cover_all_of_a_runs_processes() {
    let folder = course();
    let children = |count: usize, work: &str| {
        ball(&format!(
            "for _ in range({count}):\n    if os.fork() == 0:\n        os.setsid()\n        {work}\n        os._exit(0)\n\
             for _ in range({count}): os.wait()\nreturn 4"
        ))
    };
    let (hold, spin) =
        ("kept = b'x' * (60 << 20); time.sleep(0.3)", "while time.process_time() < 0.4: pass");
    folder
        .write("class/memory1.py", children(1, hold))
        .write("class/memory4.py", children(4, hold));
    folder.write("class/time1.py", children(1, spin)).write("class/time4.py", children(4, spin));
    assert_eq!(
        outcomes(
            &folder.gridjudge(&format!("{GRADE} --detail --time-limit 1 --memory-limit-mib 128"))
        ),
        json!({"memory1": "accepted", "memory4": "memory_limit", "time1": "accepted", "time4": "time_limit"})
    );

    let folder = course();
    let flood = |count| {
        ball(&format!(
            "for _ in range({count}): os.posix_spawn('/bin/sleep', ['sleep', '5'], {{}})\ntime.sleep(0.2)\nreturn 4"
        ))
    };
    folder.write("class/few.py", flood(5)).write("class/many.py", flood(300));
    let finished = folder.gridjudge(&format!("{GRADE} --detail"));
    assert_eq!(outcomes(&finished), json!({"few": "accepted", "many": "process_limit"}));
}

#[test]
fn no_process_or_file_is_left_behind() {
    let (folder, temporary) = (course(), Folder::new());
    let name = format!("sleeper{}", folder.path().file_name().unwrap().display());
    let is_running = || {
        let mut processes = std::fs::read_dir("/proc").unwrap().flatten();
        processes.any(|process| {
            std::fs::read(process.path().join("cmdline"))
                .is_ok_and(|line| line.starts_with(name.as_bytes()))
        })
    };
    let command = |seconds: u32| {
        let start = format!("os.posix_spawn('/bin/sleep', ['{name}', '30'], {{}}, setsid=True)");
        folder.write("class/s1.py", ball(&format!("{start}\ntime.sleep({seconds})\nreturn 4")));
        let mut command =
            folder.command(&format!("{GRADE} --feedback notes{seconds} --time-limit 30"));
        command.env("TMPDIR", temporary.path());
        command
    };
    assert_all(&finish(&mut command(0), b""), 1, "accepted");
    assert!(!is_running() && temporary.names().is_empty());

    let mut child = command(30).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let started = Instant::now();
    while !is_running() {
        assert!(started.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert!(!is_running() && temporary.names().is_empty());
    assert_eq!(folder.names(), ["class", "notes0", "tests.jsonl"]);
}
