"""The constructor that both clients share."""

from . import _settings
from ._link import Link
from ._settings import File


class BaseClient:
    """Options that are None come from the environment. Nothing is dialled before the first call.

    Args:
        address: `HOST:PORT`, or an `http://` or `https://` URL. GRIDJUDGE_SERVER by default, and
            then `127.0.0.1:50051`.
        token: The bearer token. GRIDJUDGE_TOKEN by default.
        token_file: A file that holds it. GRIDJUDGE_TOKEN_FILE by default.
        tls_ca: A PEM file with the CA of the worker's certificate. GRIDJUDGE_TLS_CA by default.
        tls_cert: A PEM file with a client certificate. GRIDJUDGE_CLIENT_CERT by default.
        tls_key: A PEM file with its key. GRIDJUDGE_CLIENT_KEY by default.
        retries: Further attempts in a row that may bring nothing. GRIDJUDGE_RETRIES by default, and
            then 20, which lasts about 40 seconds.
        timeout: Seconds without a sign of life, while a reply is due, that end an attempt.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        token_file: File | None = None,
        tls_ca: File | None = None,
        tls_cert: File | None = None,
        tls_key: File | None = None,
        retries: int | None = None,
        timeout: float = 30.0,
    ) -> None:
        self._link = Link(
            where := _settings.address(address),
            _settings.token(token, token_file),
            _settings.tls(where, tls_ca, tls_cert, tls_key),
            _settings.retries(retries),
            _settings.timeout(timeout),
        )
