"""Runs the grpcurl commands in the docs.

A command is a fenced `sh` block that starts with `grpcurl` and uses the default address. If a
fenced `json` block follows, with only blank lines between, it is the expected output.
"""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

import pytest

from harness import ROOT, TIMEOUT_SECONDS, Worker, environment

DOCUMENTED_ADDRESS = "127.0.0.1:50051"
FENCE = re.compile(r"^ *```(?P<language>[^\n]*)\n(?P<text>.*?)^ *```\s*?$", re.M | re.S)


@dataclass(frozen=True)
class Command:
    place: str
    language: str
    text: str
    output: str | None


def find_commands() -> Iterator[Command]:
    """Also finds those that break the convention, so that they fail and are not skipped."""
    for path in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        page = path.read_text()
        for block in FENCE.finditer(page):
            if re.search(r"^[ $]*grpcurl\s", block["text"], re.M):
                after = FENCE.match(page[block.end() :].lstrip())
                output = after["text"] if after and after["language"] == "json" else None
                line = page.count("\n", 0, block.start()) + 1
                yield Command(f"{path.name}:{line}", block["language"], block["text"], output)


def json_values(text: str) -> list[object]:
    """Reads values one after another, as grpcurl prints a stream."""
    values = []
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:]
    return values


COMMANDS = list(find_commands())


def test_docs_have_grpcurl_commands() -> None:
    assert COMMANDS


@pytest.mark.parametrize(
    "command", COMMANDS, ids=lambda c: c.place + ("" if c.output is None else "-with-output")
)
def test_grpcurl(command: Command, open_worker: Worker) -> None:
    assert command.language == "sh" and command.text.lstrip().startswith("grpcurl")
    assert DOCUMENTED_ADDRESS in command.text
    text = command.text.replace(DOCUMENTED_ADDRESS, open_worker.address)
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", text],
        cwd=ROOT,
        env=environment(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert done.returncode == 0, done.stderr
    if command.output is not None:
        assert json_values(done.stdout) == json_values(command.output)
