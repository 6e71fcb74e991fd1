//! `gridjudge serve`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::BoolishValueParser;
use clap::{ValueEnum, value_parser};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::connect::{TokenArgs, WorkerArgs, read};
use super::exit::Exit;
use super::signal::{hangup_signal, stop_signal};
use crate::limits::MIB;
use crate::server::{Log, Options, Server, Tls};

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
    /// Calls at one time; a further one takes an idle one's place, or gets UNAVAILABLE
    #[arg(long, env = "GRIDJUDGE_MAX_CALLS", value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    #[arg(default_value_t = Options::default().max_calls)]
    max_calls: u32,
    /// Memory that all calls together may hold [default: 512, or what the largest request needs]
    #[arg(long, env = "GRIDJUDGE_MAX_MEMORY_MIB", value_name = "MIB")]
    max_memory_mib: Option<u32>,
    /// End a call whose results stay unread, or whose request stays unfinished, for this long
    #[arg(long, env = "GRIDJUDGE_STALL_SECONDS", value_name = "SECONDS", value_parser = value_parser!(u32).range(1..))]
    #[arg(default_value_t = Options::default().stall.as_secs() as u32)]
    stall_seconds: u32,
    /// After SIGTERM, SIGHUP or Ctrl-C, let calls go on for this long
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
    let options = args.worker.options();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(options.workers.get().div_ceil(WORKERS_PER_IO_THREAD))
        .thread_name("io")
        .enable_all()
        .build()?;
    runtime.block_on(async {
        // These come first, so that a signal during start-up is not fatal.
        let (stop, hangup, stopping) = (stop_signal()?, hangup_signal()?, CancellationToken::new());
        let server = Server::new(Options {
            max_calls: args.max_calls,
            max_memory_bytes: args.max_memory_mib.map(|mib| mib as usize * MIB),
            stall: Duration::from_secs(args.stall_seconds.into()),
            drain: Duration::from_secs(args.drain_seconds.into()),
            token: args.token.token()?,
            tls: tls(&args)?,
            allow_anonymous: args.allow_anonymous,
            ..options
        })?;
        let _flush = start_logging(args.log_format, args.log_level)?;
        let listener = bind(&args.listen).await?;
        let monitor = match &args.metrics_listen {
            Some(address) => Some(bind(address).await?),
            None => None,
        };
        tokio::spawn(give_back_memory());
        let shutdown = async {
            tokio::select! {
                () = stop => {}
                () = hangup => {}
            }
            stopping.cancel();
        };
        // Only Ctrl-C cuts the drain short: some supervisors send SIGTERM twice.
        let impatient = async {
            stopping.cancelled().await;
            tokio::signal::ctrl_c().await
        };
        tokio::select! {
            served = server.run(listener, monitor, shutdown) => Ok(served.map(|()| Exit::Finished)?),
            Ok(()) = impatient => Ok(Exit::Unfinished),
        }
    })
}

/// The allocator gives freed memory back only as it is used, so an idle worker would keep its peak.
async fn give_back_memory() {
    loop {
        tokio::time::sleep(Duration::from_secs(5)).await;
        mimalloc::collect(true);
    }
}

fn tls(args: &Args) -> Result<Option<Tls>> {
    let Some((cert, key)) = args.tls_cert.as_ref().zip(args.tls_key.as_ref()) else {
        return Ok(None);
    };
    let client_ca = args.tls_client_ca.as_deref().map(read).transpose()?;
    Ok(Some(Tls { certificates: read(cert)?, key: read(key)?, client_ca }))
}

async fn bind(address: &str) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))
}

/// The result gives the last lines a moment to be written, when it is dropped.
fn start_logging(format: LogFormat, level: LevelFilter) -> Result<impl Sized> {
    let (writer, flush) = Log::to_stderr()?;
    let log =
        tracing_subscriber::fmt::layer().with_writer(move || writer.clone()).with_target(false);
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
    // The usual hook writes to standard error itself, and would wait for its reader.
    std::panic::set_hook(Box::new(|panic| tracing::error!(panic = panic.to_string(), "panic")));
    Ok(flush)
}
