//! `deploy/nginx.conf` before three workers.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use crate::support::case::project_file;
use crate::support::command::Folder;
use crate::support::worker::{Process, Worker, until};

struct Nginx {
    process: Process,
    url: String,
    workers: [Worker; 3],
}

impl Nginx {
    /// With the shipped file, less the lines that hold `without`.
    async fn start(folder: &Folder, without: Option<&str>) -> Self {
        let workers = [(); 3].map(|()| Worker::start("--workers 1"));
        let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let shipped = std::fs::read_to_string(project_file("deploy/nginx.conf")).unwrap();
        let addresses = [(50051, &front)].into_iter();
        let addresses: Vec<_> =
            addresses.chain((50061..).zip(workers.iter().map(|worker| &worker.address))).collect();
        let adapt = |line: &str| {
            let mut adapted = addresses
                .iter()
                .map(|(port, address)| line.replace(&format!("127.0.0.1:{port}"), address));
            adapted.find(|adapted| adapted != line).unwrap_or(line.into()) + "\n"
        };
        let kept = shipped.lines().filter(|line| without.is_none_or(|word| !line.contains(word)));
        folder.write("nginx.conf", kept.map(adapt).collect::<String>());
        let mut nginx = Command::new("nginx");
        nginx.arg("-p").arg(folder.path()).args(["-e", "stderr", "-c", "nginx.conf"]);
        let process = Process(nginx.stderr(Stdio::null()).spawn().expect("nginx is not installed"));
        until("nginx", || TcpStream::connect(&front).ok()).await;
        Self { process, url: format!("http://{front}"), workers }
    }
}

impl Drop for Nginx {
    /// If it were killed, its worker processes would live on.
    fn drop(&mut self) {
        self.process.signal("TERM");
        _ = self.process.0.wait();
    }
}

/// The default ball set has cases of up to 3 MB.
fn folder_with_large_cases() -> Folder {
    let folder = Folder::new();
    folder.write("ball.jsonl", folder.gridjudge("generate ball").out);
    folder.write("submission.jsonl", r#"{"id": "s", "outputs": {}}"#);
    folder
}

const COMMANDS: [&str; 2] = ["eval ball.jsonl", "grade --tests ball.jsonl submission.jsonl"];

#[tokio::test]
async fn large_cases_pass_even_with_a_worker_gone() {
    let folder = folder_with_large_cases();
    let mut nginx = Nginx::start(&folder, None).await;
    nginx.workers[0].signal("KILL");
    nginx.workers[0].exit().await;
    for command in COMMANDS {
        let through = folder.gridjudge(&format!("{command} --retries 0 --server {}", nginx.url));
        assert!(
            through.code == 0 && through.out == folder.gridjudge(command).out,
            "{}",
            through.err
        );
    }
}

#[tokio::test]
async fn a_limit_on_the_stream_is_named_as_the_likely_cause() {
    let folder = folder_with_large_cases();
    let nginx = Nginx::start(&folder, Some("client_max_body_size")).await;
    for command in COMMANDS {
        let cut = folder.gridjudge(&format!("{command} --retries 3 --server {}", nginx.url));
        cut.assert_failed("client_max_body_size");
        let bytes = cut.err.split_once("a chunk of ").unwrap().1.split(' ').next().unwrap();
        assert!(bytes.parse::<usize>().unwrap() > 1 << 20, "{}", cut.err);
    }
}
