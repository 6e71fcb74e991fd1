"""Tells after a failed first call whether the address or the TLS settings are wrong.

gRPC reports all of those as UNAVAILABLE, like a worker that is restarting, and its texts change
between releases. So this greets the server over a socket of its own.
"""

import socket
import ssl

from ._settings import Address, Tls

_PATIENCE = 2.0
_HTTP2_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_HTTP2_SETTINGS = 4
_TLS_ALERT = 0x15
_NAME_MISMATCHES = (62, 64)


def is_no_such_host(address: Address) -> bool:
    """Whether no host has this name, or none answers. One whose worker is away does answer."""
    try:
        socket.create_connection((address.host, address.port), _PATIENCE).close()
    except OSError as error:
        return not isinstance(error, ConnectionError)
    return False


def advice(address: Address, tls: Tls | None) -> str | None:
    """What to change, if another attempt cannot help."""
    try:
        # Some HTTP/1 servers hang up on the first, but so does a forwarder whose worker is away.
        answer = _greet(address, tls, _HTTP2_GREETING)
        answer = answer or _greet(address, tls, b"HEAD / HTTP/1.0\r\n\r\n")
    except ssl.SSLCertVerificationError as error:
        remedy = "give its CA as tls_ca"
        if error.verify_code in _NAME_MISMATCHES:
            remedy = "use a name from the certificate in the address"
        return f"the server's certificate cannot be trusted ({error.verify_message}); {remedy}"
    except ssl.SSLError as error:
        reason = error.reason or ""
        if "ALERT" in reason and any(word in reason for word in ("CERT", "_CA", "HANDSHAKE")):
            return "the server wants a client certificate that it trusts; give tls_cert and tls_key"
        if reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
            return "the server does not speak TLS; use an http:// address"
        return None
    except OSError:
        return None
    if len(answer) < 4 or (answer[3] == _HTTP2_SETTINGS and answer[0] != _TLS_ALERT):
        return None
    if answer[0] == _TLS_ALERT:
        return "the server speaks TLS; use an https:// address"
    return "the server does not speak gRPC; check the port"


def _greet(address: Address, tls: Tls | None, greeting: bytes) -> bytes:
    with socket.create_connection((address.host, address.port), _PATIENCE) as plain:
        link = tls.context.wrap_socket(plain, server_hostname=address.host) if tls else plain
        with link:
            # Over TLS a worker speaks first, and writing could lose its alert to a reset.
            if not tls:
                link.sendall(greeting)
            return link.recv(4)
