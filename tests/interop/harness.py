"""Starts workers, a balancer and example clients."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TOKEN = "a-token-for-the-interop-tests"
# Only there to turn a hang into a failure.
TIMEOUT_SECONDS = 120
BUILD_TIMEOUT_SECONDS = 900

Json = dict[str, Any]


def environment(**settings: str) -> dict[str, str]:
    """The caller's own GRIDJUDGE_ settings must not reach a worker or a client under test."""
    return {k: v for k, v in os.environ.items() if not k.startswith("GRIDJUDGE_")} | settings


@dataclass(frozen=True)
class Worker:
    address: str
    monitor: str
    process: subprocess.Popen[bytes]

    def is_busy(self) -> bool:
        url = f"http://{self.monitor}/metrics"
        with build_opener(ProxyHandler({})).open(url, timeout=TIMEOUT_SECONDS) as page:
            return b"\ngridjudge_calls_in_flight 1\n" in page.read()


@contextmanager
def serve(binary: str, *, may_die: bool = False, **settings: str) -> Iterator[Worker]:
    command = [binary, "serve", "--log-format", "json"]
    command += ["--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"]
    with TemporaryDirectory() as folder:
        # A file, because a pipe that nobody reads would fill and block the worker.
        log = Path(folder, "log")
        with log.open("wb") as stderr:
            process = subprocess.Popen(command, stderr=stderr, env=environment(**settings))
        try:
            yield wait_until_listening(process, log)
            assert may_die or process.poll() is None, f"the worker died:\n{log.read_text()}"
        finally:
            process.kill()
            process.wait()


def wait_until_listening(process: subprocess.Popen[bytes], log: Path) -> Worker:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for line in log.read_text().split("\n")[:-1]:
            if '"listening"' in line:
                event = json.loads(line)
                return Worker(event["address"], event["metrics"], process)
        time.sleep(0.02)
    raise AssertionError(f"the worker did not start:\n{log.read_text()}")


@contextmanager
def haproxy(workers: tuple[Worker, Worker, Worker]) -> Iterator[str]:
    """Gives the address of HAProxy, run with the configuration that we ship."""
    # It inherits a listening socket, so there is no port to guess and no start to wait for.
    with socket.create_server(("127.0.0.1", 0)) as front:
        address = f"127.0.0.1:{front.getsockname()[1]}"
        settings = {"FRONT": f"fd@{front.fileno()}"}
        for number, worker in enumerate(workers, 1):
            settings[f"WORKER_{number}"] = worker.address
            settings[f"MONITOR_PORT_{number}"] = worker.monitor.rpartition(":")[2]
        process = subprocess.Popen(
            ["haproxy", "-db", "-f", ROOT / "deploy/haproxy.cfg"],
            env=environment(**settings),
            pass_fds=[front.fileno()],
        )
    try:
        yield address
    finally:
        process.kill()
        process.wait()


@dataclass(frozen=True)
class Run:
    status: int
    stdout: bytes
    stderr: str

    def records(self) -> list[Json]:
        """What a run that must have succeeded printed."""
        assert self.status == 0, self.stderr
        return [json.loads(line) for line in self.stdout.splitlines()]

    def failure(self) -> str:
        """The one-line message of a run that must have failed."""
        assert self.status > 0, f"exit status {self.status}: {self.stderr}"
        assert self.stderr.startswith("error: ") and self.stderr.count("\n") == 1, self.stderr
        return self.stderr


@dataclass(frozen=True)
class Program:
    command: list[str | Path]
    address: str
    timeout: int = TIMEOUT_SECONDS

    def environment(self, **settings: str) -> dict[str, str]:
        defaults = {"GRIDJUDGE_SERVER": self.address, "GRIDJUDGE_TOKEN": TOKEN}
        return environment(**defaults | settings)

    def run(self, *args: str | Path, **settings: str) -> Run:
        done = subprocess.run(
            [*self.command, *args],
            env=self.environment(**settings),
            cwd=ROOT,
            capture_output=True,
            timeout=self.timeout,
        )
        return Run(done.returncode, done.stdout, done.stderr.decode())


def script(language: str, address: str) -> Program:
    """The one command that the docs give, which builds before it runs."""
    return Program([EXAMPLES / language / "run"], address, BUILD_TIMEOUT_SECONDS)


def built(language: str, address: str) -> Program:
    """What the script ends by running. It saves a build per test."""
    folder = EXAMPLES / language
    if language == "go":
        return Program([folder / "build/evaluate"], address)
    classpath = f"{folder}/target/classes:{(folder / 'target/classpath').read_text()}"
    return Program(["java", "-cp", classpath, "example.Evaluate"], address)
