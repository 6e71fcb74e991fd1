//! Accepts connections, and outlasts a shortage of file descriptors.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::time::Instant;

/// A new connection that has not said what it wants by now is dropped.
pub(super) const GREETING: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(50);
/// Failures this close together are one shortage, and one line in the log.
const ONE_SHORTAGE: Duration = Duration::from_mins(1);

pub(super) struct Listener {
    socket: TcpListener,
    last_failure: Option<Instant>,
}

impl Listener {
    pub fn new(socket: TcpListener) -> Self {
        Self { socket, last_failure: None }
    }

    pub async fn accept(&mut self) -> (TcpStream, SocketAddr) {
        loop {
            let error = match self.socket.accept().await {
                Ok(accepted) => return accepted,
                Err(error) if error.kind() == ErrorKind::ConnectionAborted => continue,
                Err(error) => error,
            };
            let last = self.last_failure.replace(Instant::now());
            if last.is_none_or(|last| last.elapsed() > ONE_SHORTAGE) {
                tracing::warn!(%error, "cannot accept connections; waiting for others to close");
            }
            tokio::time::sleep(PAUSE).await;
        }
    }
}
