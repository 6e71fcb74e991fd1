//! A worker whose log is not read, or that has run out of file descriptors.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tonic::transport::Endpoint;

use crate::support::calls::evaluate;
use crate::support::case::Case;
use crate::support::command::binary;
use crate::support::worker::{PATIENCE, Process, Stub, Worker, get};

#[tokio::test]
async fn serving_never_waits_for_the_log() {
    let mut serve = binary();
    serve.args(
        "serve --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 --log-format json".split(' '),
    );
    let mut worker = Process(serve.stderr(Stdio::piped()).spawn().unwrap());
    let mut unread = BufReader::new(worker.0.stderr.take().unwrap()).lines();
    let first: Value = unread.next().unwrap().unwrap().parse().unwrap();
    let [address, monitor] = ["address", "metrics"].map(|key| first[key].as_str().unwrap());

    let stub =
        Stub::new(Endpoint::new(format!("http://{address}")).unwrap().connect().await.unwrap());
    for _ in 0..3_000 {
        tokio::time::timeout(PATIENCE, evaluate(&stub, [Case::counting(1).typed()])).await.unwrap();
    }
    let metrics = get(monitor, "/metrics");
    let dropped =
        metrics.lines().find_map(|line| line.strip_prefix("gridjudge_log_lines_dropped_total "));
    assert!((1_000..2_000).contains(&dropped.unwrap().parse().unwrap()), "{dropped:?}");
    worker.signal("TERM");
    assert!(tokio::task::spawn_blocking(move || worker.0.wait()).await.unwrap().unwrap().success());
}

#[tokio::test]
async fn silent_connections_are_dropped_and_a_shortage_of_descriptors_passes() {
    let mut serve = Command::new("sh");
    serve.args(["-c", r#"ulimit -n 64 && exec "$0" serve"#]).arg(binary().get_program());
    let worker = Worker::spawn(&mut serve);
    let greeted = worker.stub().await;
    let connect = |number: usize| {
        let address = if number % 10 == 0 { &worker.monitor } else { &worker.address };
        let mut socket = TcpStream::connect(address).unwrap();
        socket.write_all(&b"PRI * HTTP"[..number % 3 * 5]).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket
    };
    let silent: Vec<_> = (0..80).map(connect).collect();
    worker.logged("level", "WARN").await;
    let spent = worker.cpu_ticks();
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert!(worker.cpu_ticks() - spent < 100, "it spins");

    assert_eq!(evaluate(&worker.stub().await, [Case::counting(1).typed()]).await.len(), 1);
    for mut socket in silent.into_iter().take(30) {
        socket.read_to_end(&mut Vec::new()).unwrap();
    }
    assert_eq!(evaluate(&greeted, [Case::counting(1).typed()]).await.len(), 1);
    // At most one line for each of its two ports.
    assert!(worker.log().iter().filter(|line| line["level"] == "WARN").count() <= 2);
}
