//! `gridjudge serve`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{ValueEnum, value_parser};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tonic::transport::{Certificate, Identity};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::connect::{TokenArgs, WorkerArgs, read};
use super::exit::Exit;
use super::signal::stop_signal;
use crate::server::{Options, Server, Tls};

pub(super) const DEFAULT_ADDRESS: &str = "127.0.0.1:50051";

/// One I/O thread moves about as many typed cases as this many workers solve, on average.
const WORKERS_PER_IO_THREAD: usize = 4;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The address to serve gRPC on
    #[arg(long, env = "GRIDJUDGE_LISTEN", value_name = "HOST:PORT", default_value = DEFAULT_ADDRESS)]
    listen: String,
    #[command(flatten)]
    worker: WorkerArgs,
    /// Calls at one time; further ones get UNAVAILABLE
    #[arg(long, env = "GRIDJUDGE_MAX_CALLS", value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    #[arg(default_value_t = Options::default().max_calls)]
    max_calls: u32,
    /// End a call whose results stay unread for this long
    #[arg(long, env = "GRIDJUDGE_STALL_SECONDS", value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Options::default().stall.as_secs() as u32)]
    stall_seconds: u32,
    /// After SIGTERM or Ctrl-C, let calls go on for this long
    #[arg(long, env = "GRIDJUDGE_DRAIN_SECONDS", value_name = "SECONDS")]
    #[arg(default_value_t = Options::default().drain.as_secs() as u32)]
    drain_seconds: u32,

    #[command(flatten, next_help_heading = "Access")]
    token: TokenArgs,
    /// Serve TLS with this certificate chain, in PEM
    #[arg(long, env = "GRIDJUDGE_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The private key of --tls-cert, in PEM
    #[arg(long, env = "GRIDJUDGE_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Demand a client certificate signed by this CA, in PEM
    #[arg(long, env = "GRIDJUDGE_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Listen beyond loopback with neither a token nor client certificates
    #[arg(long, env = "GRIDJUDGE_ALLOW_ANONYMOUS", value_parser = BoolishValueParser::new())]
    allow_anonymous: bool,

    /// Serve /metrics and /healthz over plain HTTP on this address
    #[arg(
        long,
        env = "GRIDJUDGE_METRICS_LISTEN",
        value_name = "HOST:PORT",
        help_heading = "Monitoring"
    )]
    metrics_listen: Option<String>,
    /// The form of the log on standard error
    #[arg(long, env = "GRIDJUDGE_LOG_FORMAT", default_value = "text", help_heading = "Monitoring")]
    log_format: LogFormat,
    /// The least level logged: off, error, warn or info
    #[arg(long, env = "GRIDJUDGE_LOG_LEVEL", default_value = "info", help_heading = "Monitoring")]
    log_level: LevelFilter,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let options = Options {
        max_calls: args.max_calls,
        stall: Duration::from_secs(args.stall_seconds.into()),
        drain: Duration::from_secs(args.drain_seconds.into()),
        token: args.token.token()?,
        tls: tls(&args)?,
        allow_anonymous: args.allow_anonymous,
        ..args.worker.options()
    };
    start_logging(args.log_format, args.log_level);
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(options.workers.get().div_ceil(WORKERS_PER_IO_THREAD))
        .thread_name("io")
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = bind(&args.listen).await?;
        let monitor = match &args.metrics_listen {
            Some(address) => Some(bind(address).await?),
            None => None,
        };
        let (stop, stopping) = (stop_signal()?, CancellationToken::new());
        let shutdown = async {
            stop.await;
            stopping.cancel();
        };
        // Only Ctrl-C cuts the drain short: some supervisors send SIGTERM twice.
        let impatient = async {
            stopping.cancelled().await;
            tokio::signal::ctrl_c().await
        };
        tokio::select! {
            served = Server::new(options)?.run(listener, monitor, shutdown) => Ok(served.map(|()| Exit::Finished)?),
            Ok(()) = impatient => Ok(Exit::Unfinished),
        }
    })
}

fn tls(args: &Args) -> Result<Option<Tls>> {
    let Some((cert, key)) = args.tls_cert.as_ref().zip(args.tls_key.as_ref()) else {
        return Ok(None);
    };
    let client_ca = args.tls_client_ca.as_deref().map(read).transpose()?.map(Certificate::from_pem);
    Ok(Some(Tls { identity: Identity::from_pem(read(cert)?, read(key)?), client_ca }))
}

async fn bind(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}

fn start_logging(format: LogFormat, level: LevelFilter) {
    let log = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let log = match format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).boxed(),
        LogFormat::Json => log.json().flatten_event(true).boxed(),
    };
    // The libraries' debug lines can hold headers, and so the token.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    tracing_subscriber::registry()
        .with(log)
        .with(ours.with_default(level.min(LevelFilter::WARN)))
        .init();
}
