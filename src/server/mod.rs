//! The gRPC worker: the tonic service, admission, access, metrics and shutdown.
//!
//! ```
//! use gridjudge::server::{Options, Server};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
//! let shutdown = async { /* wait for a signal here */ };
//! Server::new(Options::default())?.run(listener, None, shutdown).await?;
//! # Ok(()) }
//! ```

mod access;
mod call;
mod describe;
mod metrics;
mod monitor;
mod options;
mod requests;
mod run;
mod service;
mod status;
mod stream;

pub use options::{Options, Tls};
pub use run::{ServeError, Server};

/// The service's trait and router, over undecoded messages.
#[allow(clippy::all, reason = "generated code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/raw/gridjudge.v1.rs"));
}
