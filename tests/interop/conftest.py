import signal
from collections.abc import Iterator

import pytest

from cases import OFFICIAL
from harness import ROOT, TOKEN, Program, Run, Worker, built, script, serve


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--binary", required=True, help="the gridjudge binary to test")


def pytest_configure() -> None:
    # So that the fixtures stop their workers when the run is told to end.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture(scope="session")
def binary(pytestconfig: pytest.Config) -> str:
    return str(pytestconfig.getoption("binary"))


@pytest.fixture(scope="session")
def worker(binary: str) -> Iterator[Worker]:
    with serve(binary, GRIDJUDGE_TOKEN=TOKEN) as started:
        yield started


@pytest.fixture(scope="session")
def open_worker(binary: str) -> Iterator[Worker]:
    """A worker with no token."""
    with serve(binary) as started:
        yield started


@pytest.fixture(scope="session", params=["go", "java"])
def language(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="session")
def first_run(language: str, worker: Worker) -> Run:
    """Builds a client by its one command, given a relative path to the official examples."""
    return script(language, worker.address).run(OFFICIAL.relative_to(ROOT))


@pytest.fixture(scope="session")
def client(language: str, worker: Worker, first_run: Run) -> Program:
    assert first_run.status == 0, first_run.stderr
    return built(language, worker.address)
