//! When the commands wait and when they give up, at default settings and on the real clock.
//!
//! Each scenario mostly sleeps, so they all run at once, as one test.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{FutureExt, StreamExt, future, stream};
use http_body::Frame;
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use tonic::Code;

use crate::balancer::Cluster;
use crate::support::case::Case;
use crate::support::command::Folder;
use crate::support::faulty::{ending, faulty, framed, message, results};
use crate::support::worker::{Process, Worker, until};

const SECOND: Duration = Duration::from_secs(1);
/// Longer than the silence that a client bears.
const LONG: u32 = 40;

#[tokio::test(flavor = "multi_thread")]
async fn commands_wait_for_the_slow_and_give_up_on_the_frozen() {
    let scenarios = [
        frozen_from_the_start().boxed(),
        a_tls_handshake_that_never_ends().boxed(),
        frozen_while_the_tests_are_sent().boxed(),
        frozen_mid_batch().boxed(),
        frozen_as_a_lane_is_closed().boxed(),
        one_of_three_frozen_behind_haproxy().boxed(),
        a_busy_worker().boxed(),
        a_response_that_trickles().boxed(),
        a_request_that_trickles().boxed(),
        an_idle_lane_is_evicted().boxed(),
        the_worker_is_away_for_a_drain_and_a_restart().boxed(),
    ];
    let outcomes = future::join_all(scenarios.map(tokio::spawn)).await;
    assert!(outcomes.iter().all(Result::is_ok), "{outcomes:?}");
}

/// A running command, and the lines that it has written.
struct Running {
    process: Process,
    out: Arc<Mutex<Vec<String>>>,
    err: Arc<Mutex<Vec<String>>>,
    readers: [std::thread::JoinHandle<()>; 2],
    _folder: Folder,
}

impl Running {
    fn start(arguments: &str) -> Self {
        let folder = Folder::with_example_tests();
        folder.write("case.jsonl", Case::counting(4).line());
        let mut command = folder.command(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = Process(command.spawn().unwrap());
        let collect = |pipe: Box<dyn std::io::Read + Send>, lines: Arc<Mutex<Vec<String>>>| {
            let keep = move |line: std::io::Result<_>| lines.lock().unwrap().push(line.unwrap());
            std::thread::spawn(move || BufReader::new(pipe).lines().for_each(keep))
        };
        let (out, err) = Default::default();
        let readers = [
            collect(Box::new(process.0.stdout.take().unwrap()), Arc::clone(&out)),
            collect(Box::new(process.0.stderr.take().unwrap()), Arc::clone(&err)),
        ];
        Self { process, out, err, readers, _folder: folder }
    }

    fn send(&self, text: &str) {
        let mut stdin = self.process.0.stdin.as_ref().unwrap();
        tokio::task::block_in_place(|| writeln!(stdin, "{text}")).unwrap();
    }

    async fn until_lines(&self, count: usize) {
        until("results", || (self.out.lock().unwrap().len() >= count).then_some(())).await;
    }

    /// Ends its input. Gives the exit status, the output, and standard error.
    async fn finish(mut self, seconds: u32) -> (i32, Vec<String>, String) {
        drop(self.process.0.stdin.take());
        let started = Instant::now();
        while !self.readers.iter().all(|reader| reader.is_finished()) {
            assert!(started.elapsed() < seconds * SECOND, "still running: {:?}", self.err);
            sleep(SECOND / 10).await;
        }
        let code = self.process.0.wait().unwrap().code().unwrap();
        (code, self.out.lock().unwrap().clone(), self.err.lock().unwrap().join("\n"))
    }

    /// Checks for a word within 45 seconds, and exit status 2 within 3 minutes.
    async fn gives_up(self) -> String {
        sleep(45 * SECOND).await;
        let said = self.err.lock().unwrap().join("\n");
        assert!(said.contains("waiting for") && said.contains("nothing came for 30 s"), "{said}");
        let (code, _, err) = self.finish(135).await;
        assert_eq!(code, 2, "{err}");
        err
    }

    /// Checks that it answers one case with no complaint.
    async fn just_answers(self) {
        let (code, out, err) = self.finish(120).await;
        assert!(code == 0 && out.len() == 1 && err.starts_with("1 case: 1 answered"), "{err}");
    }
}

fn eval(file: &str, url: &str) -> Running {
    Running::start(&format!("eval {file} --server {url}"))
}

async fn frozen_from_the_start() {
    let worker = Worker::start("");
    worker.signal("STOP");
    let (code, _, err) =
        Running::start(&format!("health --server {}", worker.url())).finish(30).await;
    assert!(code == 2 && err.contains("nothing came for 5 s"), "{err}");
    eval("case.jsonl", &worker.url()).gives_up().await;
}

async fn a_tls_handshake_that_never_ends() {
    let deaf = TcpListener::bind("127.0.0.1:0").await.unwrap();
    eval("case.jsonl", &format!("https://{}", deaf.local_addr().unwrap())).gives_up().await;
}

async fn frozen_while_the_tests_are_sent() {
    let url = faulty(|_| stream::pending()).await;
    Running::start(&format!("grade --tests tests.jsonl - --server {url}")).gives_up().await;
}

async fn frozen_mid_batch() {
    let worker = Worker::start("");
    let eval = eval("-", &worker.url());
    eval.send(&Case::counting(1).line());
    eval.until_lines(1).await;
    worker.signal("STOP");
    eval.send(&Case::counting(2).line());
    assert!(eval.gives_up().await.contains("stopped after 1 case"));
}

/// Every result is in, so the batch is finished.
async fn frozen_as_a_lane_is_closed() {
    let worker = Worker::start("");
    let eval = eval("-", &worker.url());
    eval.send(&Case::counting(1).line());
    eval.until_lines(1).await;
    worker.signal("STOP");
    assert_eq!(eval.finish(30).await.0, 0);
}

async fn one_of_three_frozen_behind_haproxy() {
    let cluster = Cluster::start().await;
    let lines: Vec<_> = (1..=100_000).map(|answer| Case::counting(answer).line()).collect();
    let folder = Folder::new();
    folder.write("first", lines[..50_000].join("\n")).write("second", lines[50_000..].join("\n"));
    let files = format!("{0}/first - {0}/second", folder.path().display());
    let expected = Running::start(&format!("eval {files}")).finish(60).await.1;

    // The batch pauses at standard input, with lanes open to every worker that it has used.
    let eval = eval(&files, &cluster.url);
    eval.until_lines(50_000).await;
    let busiest = cluster.workers.iter().max_by_key(|worker| worker.metric("calls_in_flight"));
    busiest.unwrap().signal("STOP");
    let (code, out, err) = eval.finish(60).await;
    assert!(code == 0 && out == expected && err.contains("nothing came"), "{err}");
}

async fn a_busy_worker() {
    let url = faulty(|_| {
        let beats = stream::iter(0..LONG / 10).then(|_| sleep(10 * SECOND));
        let rest = stream::iter([message(&results(&[0])), ending(Code::Ok)]);
        beats.map(|()| Frame::data(framed(&[]))).chain(rest)
    });
    eval("case.jsonl", &url.await).just_answers().await;
}

async fn a_response_that_trickles() {
    let url = faulty(|_| {
        let response = framed(&results(&[0]).encode_to_vec());
        let pause = LONG * SECOND / response.len() as u32;
        let byte = move |at| Frame::data(response.slice(at..=at));
        let bytes = (0..framed(&results(&[0]).encode_to_vec()).len()).map(byte);
        stream::iter(bytes).then(move |byte| sleep(pause).map(|()| byte))
    });
    eval("case.jsonl", &url.await).just_answers().await;
}

/// One case of 240 KB goes to a real worker at 6 KB a second.
async fn a_request_that_trickles() {
    const RATE: usize = 6_000;
    let (worker, listener) = (Worker::start(""), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let eval = eval("-", &format!("http://{}", listener.local_addr().unwrap()));
    let address = worker.address.clone();
    tokio::spawn(async move {
        while let Ok((caller, _)) = listener.accept().await {
            let (mut asks, mut to_caller) = caller.into_split();
            let (mut answers, mut to_worker) =
                TcpStream::connect(&address).await.unwrap().into_split();
            tokio::spawn(async move { tokio::io::copy(&mut answers, &mut to_caller).await });
            tokio::spawn(async move {
                let mut piece = [0; RATE / 10];
                while let Ok(read @ 1..) = asks.read(&mut piece).await
                    && to_worker.write_all(&piece[..read]).await.is_ok()
                {
                    sleep(SECOND / 10).await;
                }
            });
        }
    });
    let padding = " ".repeat(RATE * LONG as usize);
    eval.send(&Case::counting(4).line().replacen('{', &format!("{{{padding}"), 1));
    eval.just_answers().await;
}

async fn an_idle_lane_is_evicted() {
    let worker = Worker::start("--max-calls 1");
    let idle = eval("- --retries 0", &worker.url());
    idle.send(&Case::counting(1).line());
    idle.until_lines(1).await;
    assert_eq!(eval("case.jsonl", &worker.url()).finish(60).await.0, 0);
    worker.until_metric("calls_in_flight", |calls| calls == 0).await;
    idle.send(&Case::counting(2).line());
    let (code, out, err) = idle.finish(60).await;
    assert!(code == 0 && out.len() == 2 && err.starts_with("2 cases"), "{err}");
}

/// One command is under way when the worker stops, and another starts while it is away.
async fn the_worker_is_away_for_a_drain_and_a_restart() {
    let mut worker = Worker::start("");
    let early = eval("-", &worker.url());
    early.send(&Case::counting(1).line());
    early.until_lines(1).await;
    worker.signal("TERM");
    worker.exit().await;
    early.send(&Case::counting(2).line());
    let late = eval("case.jsonl", &worker.url());
    sleep(30 * SECOND).await;
    let _restarted = Worker::start(&format!("--listen {}", worker.address));
    for (command, lines) in [(early, 2), (late, 1)] {
        let (code, out, err) = command.finish(60).await;
        assert!(code == 0 && out.len() == lines && err.contains("waiting for http://"), "{err}");
    }
}
