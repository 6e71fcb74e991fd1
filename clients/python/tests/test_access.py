import subprocess

import pytest
from support import BALL, Worker, free_port

from gridjudge import Client, RefusedError, SetupError


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    for name in ("worker", "caller"):
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes "
            f"-keyout {name}.key -out {name}.pem -subj /CN={name} "
            "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return lambda name: str(folder / name)


def test_a_token(start, connect, monkeypatch, tmp_path):
    address = start(Worker, env={"GRIDJUDGE_TOKEN": "secret"}).address
    with pytest.raises(RefusedError, match="GRIDJUDGE_TOKEN") as raised:
        list(connect(address, token="wrong").evaluate([BALL]))
    assert raised.value.status == "unauthenticated"
    (tmp_path / "token").write_text("secret\r\n", "utf-16")
    assert connect(address, token_file=tmp_path / "token").solve(BALL).answer == 4
    monkeypatch.setenv("GRIDJUDGE_TOKEN", "secret")
    monkeypatch.setenv("GRIDJUDGE_SERVER", f"http://{address}")
    assert next(connect().evaluate([BALL])).answer == 4


def test_mutual_tls_and_its_mistakes(start, connect, monkeypatch, pem, worker):
    tls = ["--tls-cert", pem("worker.pem"), "--tls-key", pem("worker.key")]
    secure = start(Worker, *tls, "--tls-client-ca", pem("caller.pem"))
    trust = {"tls_ca": pem("worker.pem")}
    for address, options, advice in [
        (secure.address, {}, "use an https://"),
        (f"https://{secure.address}", {}, "give its CA"),
        (f"https://localhost:{secure.port}", trust, "use a name from the certificate"),
        (secure.address, trust, "give tls_cert"),
        (worker.address, trust, "does not speak TLS"),
        (f"127.0.0.1:{worker.monitor}", {}, "is not a worker"),
    ]:
        with pytest.raises(SetupError, match=advice):
            connect(address, retries=2, **options).solve(BALL)
    monkeypatch.setenv("GRIDJUDGE_TLS_CA", pem("worker.pem"))
    monkeypatch.setenv("GRIDJUDGE_CLIENT_CERT", pem("caller.pem"))
    monkeypatch.setenv("GRIDJUDGE_CLIENT_KEY", pem("caller.key"))
    assert connect(f"https://{secure.address}").solve(BALL).answer == 4


def test_a_proxy_does_not_capture_loopback(connect, worker, monkeypatch):
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    monkeypatch.delenv("no_proxy", raising=False)
    for host in ("127.0.0.1", "localhost"):
        assert connect(f"{host}:{worker.port}", retries=0).solve(BALL).answer == 4


@pytest.mark.parametrize(
    "options",
    [
        {"address": "localhost"},
        {"address": "ftp://localhost:1"},
        {"address": "localhost:99999"},
        {"address": "http://localhost:1", "tls_ca": __file__},
        {"token": " "},
        {"token": "a\nb"},
        {"token_file": "nonesuch"},
        {"tls_ca": __file__},
        {"tls_cert": __file__},
        {"retries": -1},
        {"timeout": 0},
    ],
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(SetupError):
        Client(**options)
