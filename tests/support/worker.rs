//! A real `gridjudge serve` process on a port of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use gridjudge::wire::pb::judge_service_client::JudgeServiceClient;
use serde_json::Value;
use tonic::transport::{Channel, Endpoint};

use super::command::binary;

pub type Stub = JudgeServiceClient<Channel>;

/// Only a broken worker makes a test wait this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `check` gives a value.
pub async fn until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

/// A process that ends with the test.
pub struct Process(pub Child);

impl Process {
    pub fn signal(&self, name: &str) {
        let kill =
            Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.0.id())).status();
        assert!(kill.unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Worker {
    process: Process,
    pub address: String,
    pub monitor: String,
    log: Arc<Mutex<Vec<Value>>>,
}

impl Worker {
    /// A worker with two threads, and otherwise the defaults but for `options`.
    pub fn start(options: &str) -> Self {
        Self::spawn(binary().arg("serve").args(options.split_whitespace()))
    }

    /// Runs a `serve` command. What it gives as options wins over these variables.
    pub fn spawn(serve: &mut Command) -> Self {
        serve.envs([
            ("GRIDJUDGE_LISTEN", "127.0.0.1:0"),
            ("GRIDJUDGE_METRICS_LISTEN", "127.0.0.1:0"),
            ("GRIDJUDGE_LOG_FORMAT", "json"),
            ("GRIDJUDGE_WORKERS", "2"),
        ]);
        let mut process = Process(serve.stderr(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stderr.take().unwrap()).lines().map(|line| {
            let line = line.unwrap();
            serde_json::from_str(&line).unwrap_or(Value::String(line))
        });
        let first = lines.next().unwrap();
        assert_eq!(first["message"], "listening", "{first}");
        let [address, monitor] =
            ["address", "metrics"].map(|key| first[key].as_str().unwrap().into());
        let log = Arc::new(Mutex::new(vec![first]));
        let shared = Arc::clone(&log);
        std::thread::spawn(move || lines.for_each(|line| shared.lock().unwrap().push(line)));
        Self { process, address, monitor, log }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn endpoint(&self) -> Endpoint {
        // Without this window, h2 hangs up on many small unread messages.
        Endpoint::new(self.url()).unwrap().initial_connection_window_size(i32::MAX as u32)
    }

    /// A generated client, on a new connection.
    pub async fn stub(&self) -> Stub {
        Stub::new(self.endpoint().connect().await.unwrap())
    }

    pub fn log(&self) -> Vec<Value> {
        self.log.lock().unwrap().clone()
    }

    /// Waits for a line of the log in which `key` is `value`.
    pub async fn logged(&self, key: &str, value: &str) -> Value {
        until(value, || self.log().into_iter().find(|line| line[key] == value)).await
    }

    /// The whole HTTP response for a path of the monitoring port.
    pub fn get(&self, path: &str) -> String {
        get(&self.monitor, path)
    }

    /// The sum of the samples whose lines start with `gridjudge_` and `name`.
    pub fn metric(&self, name: &str) -> u64 {
        let (metrics, name) = (self.get("/metrics"), format!("gridjudge_{name}"));
        let samples = metrics.lines().filter(|line| line.starts_with(&name));
        samples.map(|line| line.rsplit_once(' ').unwrap().1.parse::<u64>().unwrap()).sum()
    }

    pub async fn until_metric(&self, name: &str, wanted: impl Fn(u64) -> bool) {
        until(name, || wanted(self.metric(name)).then_some(())).await;
    }

    pub fn id(&self) -> u32 {
        self.process.0.id()
    }

    /// The most memory that it has held. Linux only.
    pub fn peak_mib(&self) -> u64 {
        peak_mib(self.id()).unwrap()
    }

    /// The memory that it holds now. Linux only.
    pub fn resident_mib(&self) -> u64 {
        status_mib(self.id(), "VmRSS:").unwrap()
    }

    /// The hundredths of a second that it has run for. Linux only.
    pub fn cpu_ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    pub async fn exit(&mut self) -> ExitStatus {
        until("the worker to exit", || self.process.0.try_wait().unwrap()).await
    }
}

/// The whole HTTP response for a path.
pub fn get(address: &str, path: &str) -> String {
    let (mut socket, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    write!(socket, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
    socket.read_to_string(&mut response).unwrap();
    response
}

pub fn peak_mib(process: u32) -> Option<u64> {
    status_mib(process, "VmHWM:")
}

fn status_mib(process: u32, key: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(key))?;
    Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? / 1024)
}
