//! The options that say which worker to use and how to get in.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use indicatif::ProgressBar;
use tonic::transport::{Certificate, ClientTlsConfig, Identity};

use super::batch::tell;
use super::records::decoded;
use crate::client::{self, Client, OnWait};
use crate::limits::MIB;
use crate::server::{self, Server};
use crate::transport::Token;

/// The size of a worker, whether it serves or runs inside a command.
#[derive(clap::Args)]
pub(super) struct WorkerArgs {
    /// Threads that solve cases [default: one per core]
    #[arg(long, env = "GRIDJUDGE_WORKERS", value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    workers: Option<u16>,
    /// The largest request, and so the largest case, in MiB
    #[arg(long, env = "GRIDJUDGE_MAX_REQUEST_MIB", value_name = "MIB", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(default_value_t = (server::Options::default().max_request_bytes / MIB) as u16)]
    max_request_mib: u16,
}

impl WorkerArgs {
    pub fn options(&self) -> server::Options {
        let defaults = server::Options::default();
        server::Options {
            workers: self
                .workers
                .and_then(|n| NonZeroUsize::new(n.into()))
                .unwrap_or(defaults.workers),
            max_request_bytes: usize::from(self.max_request_mib) * MIB,
            ..defaults
        }
    }
}

#[derive(clap::Args)]
pub(super) struct TokenArgs {
    /// A file with the bearer token; or put the token itself in GRIDJUDGE_TOKEN
    #[arg(long, env = "GRIDJUDGE_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

impl TokenArgs {
    /// The token is no option of its own, because a command line is public.
    pub fn token(&self) -> Result<Option<Token>> {
        let Some(path) = &self.token_file else {
            let token =
                std::env::var_os("GRIDJUDGE_TOKEN").map(|text| Token::new(&text.to_string_lossy()));
            return token.transpose().context("GRIDJUDGE_TOKEN");
        };
        let mut text = String::new();
        let name = || path.display().to_string();
        decoded(&*read(path)?).read_to_string(&mut text).with_context(name)?;
        Token::new(&text).map(Some).with_context(name)
    }
}

#[derive(clap::Args)]
pub(super) struct ClientTlsArgs {
    /// Trust this CA, in PEM, for the worker's certificate [default: the system's roots]
    #[arg(long, env = "GRIDJUDGE_TLS_CA", value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// Show this certificate, in PEM, to a worker that asks for one
    #[arg(long, env = "GRIDJUDGE_CLIENT_CERT", value_name = "FILE", requires = "client_key")]
    client_cert: Option<PathBuf>,
    /// The private key of --client-cert, in PEM
    #[arg(long, env = "GRIDJUDGE_CLIENT_KEY", value_name = "FILE", requires = "client_cert")]
    client_key: Option<PathBuf>,
}

impl ClientTlsArgs {
    pub fn config(&self) -> Result<Option<ClientTlsConfig>> {
        let roots = match &self.tls_ca {
            Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(path)?)),
            None if self.client_cert.is_some() => ClientTlsConfig::new().with_native_roots(),
            None => return Ok(None),
        };
        Ok(Some(match self.client_cert.as_ref().zip(self.client_key.as_ref()) {
            Some((cert, key)) => roots.identity(Identity::from_pem(read(cert)?, read(key)?)),
            None => roots,
        }))
    }
}

/// Where a batch is solved: here, or at `--server`.
#[derive(clap::Args)]
pub(super) struct ConnectArgs {
    #[command(flatten, next_help_heading = "Solving in this process")]
    worker: WorkerArgs,
    /// Send the work to this worker or load balancer, such as http://127.0.0.1:50051
    #[arg(long, env = "GRIDJUDGE_SERVER", value_name = "URL", help_heading = REMOTE)]
    server: Option<String>,
    /// Streams at one time, and so the most workers kept busy
    #[arg(long, env = "GRIDJUDGE_STREAMS", value_name = "N", help_heading = REMOTE)]
    #[arg(default_value_t = client::Options::default().streams as u16, value_parser = value_parser!(u16).range(1..=1024))]
    streams: u16,
    /// Attempts in a row to replace a lost stream before giving up; the default lasts about 40 seconds
    #[arg(long, env = "GRIDJUDGE_RETRIES", value_name = "N", help_heading = REMOTE)]
    #[arg(default_value_t = client::Options::default().retries)]
    retries: u32,
    #[command(flatten, next_help_heading = REMOTE)]
    token: TokenArgs,
    #[command(flatten, next_help_heading = REMOTE)]
    tls: ClientTlsArgs,
}

const REMOTE: &str = "Solving on a server";

impl ConnectArgs {
    /// The size of the worker in this process, unless there is a server.
    pub fn local(&self) -> Option<server::Options> {
        self.server.as_ref().is_none_or(String::is_empty).then(|| self.worker.options())
    }

    /// Connects, or starts a worker in this process.
    pub async fn client(&self, progress: &ProgressBar) -> Result<Client> {
        let url = self.server.as_deref().unwrap_or_default();
        if let Some(worker) = self.local() {
            // Each stream of `grade` solves the tests again, and two are enough to keep the pool fed.
            let streams = 2;
            let server = Server::new(server::Options { max_calls: streams as u32 + 1, ..worker })?;
            return Ok(Client::in_process(
                server.routes(),
                client::Options { streams, ..Default::default() },
            )
            .await?);
        }
        let (streams, retries) = (self.streams.into(), self.retries);
        let options = client::Options {
            token: self.token.token()?,
            tls: self.tls.config()?,
            streams,
            retries,
            on_wait: Some(say_so(url.into(), progress.clone())),
        };
        Client::connect(url, options).await.with_context(|| format!("cannot use {url}"))
    }
}

/// For a command that calls workers. Its lines are written on the command's own thread.
pub(super) fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}

fn say_so(url: String, progress: ProgressBar) -> OnWait {
    OnWait::new(move |error| {
        let (line, progress) = (format!("gridjudge: waiting for {url}: {error}"), progress.clone());
        // The bar is locked for as long as standard output blocks.
        tokio::task::spawn_blocking(move || progress.suspend(|| tell(&line)));
    })
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
