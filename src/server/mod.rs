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
mod activity;
mod call;
mod connection;
mod describe;
mod ending;
mod gate;
mod listener;
mod log;
mod metrics;
mod monitor;
mod options;
mod requests;
mod responses;
mod run;
mod service;
mod tls;

pub(crate) use log::Log;
pub use options::Options;
pub use run::{ServeError, Server};
pub use tls::Tls;
