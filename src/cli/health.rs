//! `gridjudge health`.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;

use super::connect::ClientTlsArgs;
use super::exit::Exit;
use super::serve::DEFAULT_ADDRESS;
use crate::client::{Options, is_serving};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The worker to ask
    #[arg(long, env = "GRIDJUDGE_SERVER", value_name = "URL", default_value = DEFAULT_ADDRESS)]
    server: String,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    timeout_seconds: u32,
    #[command(flatten)]
    tls: ClientTlsArgs,
}

#[tokio::main(flavor = "current_thread")]
pub(super) async fn run(args: &Args) -> Result<Exit> {
    let options = Options { tls: args.tls.config()?, ..Options::default() };
    let asked = is_serving(&args.server, options, Duration::from_secs(args.timeout_seconds.into()));
    let serving = asked.await.with_context(|| format!("cannot reach {}", args.server))?;
    // The status is the answer, whether or not anyone reads the word.
    _ = writeln!(std::io::stdout(), "{}", if serving { "SERVING" } else { "NOT_SERVING" });
    Ok(if serving { Exit::Finished } else { Exit::NotAccepted })
}
