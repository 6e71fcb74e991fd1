"""A client's options, with the command's environment variables as their defaults."""

import ipaddress
import os
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from ._errors import SetupError

File = str | os.PathLike[str]

# Enough for 36 to 48 seconds: a worker's whole drain, and its restart.
_DEFAULT_RETRIES = 20


@dataclass(frozen=True)
class Tls:
    """PEM files, for gRPC, and the same as a context, which tells what is wrong with them."""

    roots: bytes | None
    key: bytes | None = field(repr=False)
    chain: bytes | None
    context: ssl.SSLContext


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        try:
            ip = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host.rstrip(".").rpartition(".")[2] == "localhost"
        ip = getattr(ip, "ipv4_mapped", None) or ip
        return ip.is_loopback or ip.is_unspecified


def address(given: str | None) -> Address:
    text = given or os.environ.get("GRIDJUDGE_SERVER") or "127.0.0.1:50051"
    try:
        url = urlsplit(text if "://" in text else f"//{text}")
        port = url.port or {"http": 80, "https": 443}.get(url.scheme)
        is_bare = not (url.path.strip("/") or url.query or url.username)
        if url.hostname and port and url.scheme in ("", "http", "https") and is_bare:
            return Address(url.scheme, url.hostname.encode("idna").decode(), port)
    except ValueError:
        pass
    raise SetupError(f"{text!r} is not an address; write HOST:PORT, or https://HOST:PORT for TLS")


def token(given: str | None, file: File | None) -> str | None:
    if given is not None and file is not None:
        raise SetupError("give token or token_file, not both")
    if given is None:
        if file := file or os.environ.get("GRIDJUDGE_TOKEN_FILE"):
            data = _read("token_file", file)
            is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
            given = data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
        elif (given := os.environ.get("GRIDJUDGE_TOKEN")) is None:
            return None
    given = given.strip()
    if not (given and given.isascii() and given.isprintable()):
        raise SetupError("the token must be one line of printable ASCII, and not empty")
    return given


def tls(address: Address, ca: File | None, cert: File | None, key: File | None) -> Tls | None:
    if address.scheme == "http":
        if ca or cert or key:
            raise SetupError("the TLS options need an https:// address")
        return None
    ca = ca or os.environ.get("GRIDJUDGE_TLS_CA")
    cert = cert or os.environ.get("GRIDJUDGE_CLIENT_CERT")
    key = key or os.environ.get("GRIDJUDGE_CLIENT_KEY")
    if not (address.scheme or ca or cert or key):
        return None
    if bool(cert) != bool(key):
        raise SetupError("give both tls_cert and tls_key, or neither")
    ca = ca or ssl.get_default_verify_paths().cafile
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_alpn_protocols(["h2"])
    settings = Tls(
        _read("tls_ca", ca) if ca else None,
        _read("tls_key", key) if key else None,
        _read("tls_cert", cert) if cert else None,
        context,
    )
    try:
        if ca:
            context.load_verify_locations(ca)
        else:
            context.load_default_certs()
    except ssl.SSLError:
        raise SetupError(f"tls_ca: {ca} holds no certificate in PEM") from None
    try:
        if cert:
            context.load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        advice = "tls_cert and tls_key must be a certificate and its unencrypted key, in PEM"
        raise SetupError(advice) from None
    return settings


def retries(given: int | None) -> int:
    text = str(given) if given is not None else os.environ.get("GRIDJUDGE_RETRIES")
    if not text:
        return _DEFAULT_RETRIES
    if not text.isdecimal():
        raise SetupError(f"retries is {text!r}, expected a whole number from 0")
    return int(text)


def timeout(given: float) -> float:
    if not (isinstance(given, int | float) and 0 < given <= 86_400):
        raise SetupError(f"timeout is {given!r}, expected seconds above 0 and up to 86400")
    return given


def _read(option: str, file: File) -> bytes:
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise SetupError(f"{option}: cannot read {file}: {error.strerror}") from None
