//! `deploy/haproxy.cfg` before three workers, some of which die during a batch.

use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::process::{ChildStdout, Command, Stdio};

use serde_json::json;

use crate::support::arbitrary::{samples, small};
use crate::support::case::project_file;
use crate::support::command::Folder;
use crate::support::worker::{Process, Worker, until};

pub struct Cluster {
    pub workers: [Worker; 3],
    pub url: String,
    _haproxy: Process,
}

impl Cluster {
    pub async fn start() -> Self {
        let workers = [(); 3].map(|()| Worker::start("--workers 1 --drain-seconds 1"));
        let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut haproxy = Command::new("haproxy");
        haproxy.arg("-f").arg(project_file("deploy/haproxy.cfg")).env("FRONT", &front);
        for (worker, number) in workers.iter().zip(1..) {
            haproxy.env(format!("WORKER_{number}"), &worker.address);
            haproxy
                .env(format!("MONITOR_PORT_{number}"), worker.monitor.rsplit(':').next().unwrap());
        }
        let _haproxy =
            Process(haproxy.stderr(Stdio::null()).spawn().expect("HAProxy is not installed"));
        until("HAProxy", || TcpStream::connect(&front).ok()).await;
        Self { workers, url: format!("http://{front}"), _haproxy }
    }
}

/// A command that gets only as far as its output is read.
struct Paced {
    process: Process,
    output: BufReader<ChildStdout>,
    text: String,
}

impl Paced {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(arguments);
        let mut process =
            Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        Self {
            output: BufReader::new(process.0.stdout.take().unwrap()),
            process,
            text: String::new(),
        }
    }

    fn read(&mut self, lines: usize) {
        (0..lines).for_each(|_| _ = self.output.read_line(&mut self.text).unwrap());
    }

    /// The exit status, and standard error.
    fn finish(&mut self) -> (Option<i32>, String) {
        self.output.read_to_string(&mut self.text).unwrap();
        let errors = std::io::read_to_string(self.process.0.stderr.take().unwrap()).unwrap();
        (self.process.0.wait().unwrap().code(), errors)
    }
}

fn folder_with_cases() -> Folder {
    let (folder, cases) = (Folder::new(), samples(small(), 5_000));
    folder.write(
        "cases.jsonl",
        cases.iter().map(|case| case.line() + "\n").collect::<String>().repeat(100),
    );
    folder
}

async fn survives_a_kill_and_a_restart(folder: &Folder, command: &str, lines: usize) {
    let mut cluster = Cluster::start().await;
    let mut batch = Paced::start(folder, &format!("{command} --server {}", cluster.url));
    batch.read(lines / 5);
    assert!(cluster.workers.iter().all(|worker| worker.metric("cases_total") > 0));
    batch.read(lines / 10);
    cluster.workers[0].signal("KILL");

    batch.read(lines / 5);
    let restarted = &mut cluster.workers[1];
    restarted.signal("TERM");
    batch.read(lines / 5);
    assert!(restarted.exit().await.success());
    *restarted = Worker::start(&format!(
        "--listen {} --metrics-listen {}",
        restarted.address, restarted.monitor
    ));

    let (code, errors) = batch.finish();
    assert_eq!(code, Some(0), "{errors}");
    assert!(batch.text == folder.gridjudge(command).out && batch.text.lines().count() == lines);
}

#[tokio::test]
async fn eval_loses_no_case() {
    survives_a_kill_and_a_restart(&folder_with_cases(), "eval cases.jsonl", 500_000).await;
}

#[tokio::test]
async fn grade_loses_no_submission() {
    let folder = Folder::new();
    let submission = |id: u32| {
        json!({"id": id, "outputs": {"t3": id % 5, "t4": "0 0 0\n0 1 1"}}).to_string() + "\n"
    };
    folder.write("submissions.jsonl", (0..200_000).map(submission).collect::<String>());
    folder.write("tests.jsonl", std::fs::read(project_file("examples/tests.jsonl")).unwrap());
    survives_a_kill_and_a_restart(&folder, "grade --tests tests.jsonl submissions.jsonl", 200_000)
        .await;
}

#[tokio::test]
async fn with_every_worker_gone_eval_says_how_far_it_got() {
    let (folder, cluster) = (folder_with_cases(), Cluster::start().await);
    let mut batch =
        Paced::start(&folder, &format!("eval cases.jsonl --retries 3 --server {}", cluster.url));
    batch.read(50_000);
    cluster.workers.iter().for_each(|worker| worker.signal("KILL"));

    let (code, errors) = batch.finish();
    let stopped = format!("stopped after {} cases: no worker answered", batch.text.lines().count());
    assert!(code == Some(2) && errors.contains(&stopped), "{errors}");
    assert!(folder.gridjudge("eval cases.jsonl").out.starts_with(&batch.text));
}
