//! Tells from a failed first call that the address or the TLS settings are wrong.

use std::error::Error as StdError;
use std::io::{self, ErrorKind};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::rustls::AlertDescription::{
    BadCertificate, CertificateRequired, HandshakeFailure, UnknownCA,
};
use tokio_rustls::rustls::CertificateError::{
    NotValidForName, NotValidForNameContext, UnknownIssuer,
};
use tokio_rustls::rustls::Error::{
    self as TlsError, AlertReceived, InvalidCertificate, InvalidMessage,
};
use tonic::transport::Uri;
use tonic::{ConnectError, Status};

use super::error::{Error, describe};

/// Whether no host has this name, or none answers at it. One whose worker is restarting does answer.
pub(super) fn is_no_such_host(status: &Status) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset, UnexpectedEof};
    cause::<ConnectError>(status).is_some()
        && !matches!(
            cause::<io::Error>(status).map(io::Error::kind),
            Some(ConnectionRefused | ConnectionReset | BrokenPipe | UnexpectedEof)
        )
}

/// Whether the connection was made, and then broke. HTTP/2 mostly loses the reason for that.
pub(super) fn is_hang_up(status: &Status) -> bool {
    status.source().is_some() && cause::<ConnectError>(status).is_none()
}

/// What to change, if it was the TLS handshake that failed.
pub(super) fn in_handshake(status: &Status) -> Option<Error> {
    Some(Error::Setup(match cause::<TlsError>(status)? {
        InvalidMessage(_) => "the server does not speak TLS; use an http:// URL".into(),
        InvalidCertificate(UnknownIssuer) => {
            "the server's certificate is from an unknown CA; give that CA with --tls-ca".into()
        }
        InvalidCertificate(why @ (NotValidForName | NotValidForNameContext { .. })) => {
            format!("{why}; use a name from the certificate in the URL, or add this one to it")
        }
        InvalidCertificate(why) => {
            format!("the server's certificate cannot be trusted: {why}; check it, and --tls-ca")
        }
        AlertReceived(BadCertificate | CertificateRequired | HandshakeFailure | UnknownCA) => {
            return Some(client_certificate());
        }
        error => format!("TLS failed: {error}"),
    }))
}

pub(super) fn no_worker(status: &Status) -> Error {
    Error::Setup(format!("the server is not a worker; check the port ({})", describe(status)))
}

pub(super) fn client_certificate() -> Error {
    let advice = "the server ends each TLS session at once, as it does for want of a client \
                  certificate; give --client-cert and --client-key, from a CA that it trusts";
    Error::Setup(advice.into())
}

/// What to change, if the server at `uri` speaks something other than plain HTTP/2.
pub(super) async fn in_protocol(uri: &Uri) -> Option<Error> {
    const TLS_ALERT: u8 = 0x15;
    const HTTP2_SETTINGS: u8 = 4;
    // Some HTTP/1 servers hang up on the first, but so does a forwarder whose worker is away.
    let answer = match greet(uri, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").await {
        Some(answer) => answer,
        None => greet(uri, b"HEAD / HTTP/1.0\r\n\r\n").await?,
    };
    let advice = match answer {
        [TLS_ALERT, ..] => "the server speaks TLS; use an https:// URL",
        [.., HTTP2_SETTINGS] => return None,
        _ => "the server does not speak gRPC; check the port, and whether it needs an https:// URL",
    };
    Some(Error::Setup(advice.into()))
}

/// The start of the answer to `greeting`, if one comes soon.
async fn greet(uri: &Uri, greeting: &[u8]) -> Option<[u8; 4]> {
    const PATIENCE: Duration = Duration::from_secs(1);
    let address = format!("{}:{}", uri.host()?, uri.port_u16().unwrap_or(80));
    let ask = async {
        let (mut socket, mut answer) = (TcpStream::connect(address).await?, [0; 4]);
        socket.write_all(greeting).await?;
        socket.read_exact(&mut answer).await.map(|_| answer)
    };
    tokio::time::timeout(PATIENCE, ask).await.ok()?.ok()
}

/// The first cause of type `E`. An `io::Error` leaves the one that it wraps out of `source`.
fn cause<E: StdError + 'static>(status: &Status) -> Option<&E> {
    let mut causes =
        std::iter::successors(status.source(), |&cause| match cause.downcast_ref::<io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as _),
            None => cause.source(),
        });
    causes.find_map(|cause| cause.downcast_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_port_may_open_again_but_a_missing_host_is_a_mistake() {
        let failed = |kind| Status::from_error(ConnectError(io::Error::from(kind).into()).into());
        for kind in [ErrorKind::TimedOut, ErrorKind::HostUnreachable, ErrorKind::Other] {
            assert!(is_no_such_host(&failed(kind)));
        }
        assert!(!is_no_such_host(&failed(ErrorKind::ConnectionRefused)));
        assert!(!is_no_such_host(&Status::unavailable("the worker is full")));
    }
}
