"""Starts workers and example clients."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
    pid: int

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serve(binary: str, **settings: str) -> Iterator[Worker]:
    command = [binary, "serve", "--listen", "127.0.0.1:0", "--log-format", "json"]
    with TemporaryDirectory() as folder:
        # A file, because a pipe that nobody reads would fill and block the worker.
        log = Path(folder, "log")
        with log.open("wb") as stderr:
            process = subprocess.Popen(command, stderr=stderr, env=environment(**settings))
        try:
            yield Worker(wait_for_address(process, log), process.pid)
            assert process.poll() is None, f"the worker died:\n{log.read_text()}"
        finally:
            process.kill()
            process.wait()


def wait_for_address(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        for line in log.read_text().split("\n")[:-1]:
            if '"listening"' in line:
                return str(json.loads(line)["address"])
        time.sleep(0.02)
    raise AssertionError(f"the worker did not start:\n{log.read_text()}")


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


def script(language: str, address: str, program: str = "evaluate") -> Program:
    """The one command that the docs give, which builds before it runs."""
    choice = [program] if language in ("python", "node") else []
    return Program([EXAMPLES / language / "run", *choice], address, BUILD_TIMEOUT_SECONDS)


def built(language: str, address: str) -> Program:
    """What the script ends by running. It saves a build per test."""
    folder = EXAMPLES / language
    match language:
        case "python":
            return Program([sys.executable, folder / "evaluate.py"], address)
        case "node":
            return Program(["node", folder / "build/src/evaluate.js"], address)
        case "go":
            return Program([folder / "build/evaluate"], address)
        case _:
            classpath = f"{folder}/target/classes:{(folder / 'target/classpath').read_text()}"
            return Program(["java", "-cp", classpath, "example.Evaluate"], address)
