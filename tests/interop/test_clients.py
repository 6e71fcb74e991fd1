"""What the Go and the Java example must both do."""

import json
import os
import select
import subprocess
import time
from pathlib import Path

import pytest

import cases
from cases import EMPTY, HUGE, INVALID, OFFICIAL, ZERO, Known, result, write_batch, write_lines
from harness import TIMEOUT_SECONDS, Program, Run, Worker

MIB = 1 << 20


def check_batch(client: Program, path: Path, batch: list[Known]) -> None:
    run = client.run(write_batch(path, batch))
    records = run.records()
    assert len(records) == len(batch)
    for index, case in enumerate(batch):
        assert records[index] == result(index, case)
    assert run.stderr == f"{len(batch)} cases, 0 errors\n"


def test_official_examples_by_one_command(first_run: Run) -> None:
    assert first_run.records() == cases.official_results()


@pytest.mark.parametrize(
    "batch",
    [[HUGE], [ZERO], [EMPTY], []],
    ids=["999999998000000001", "zero", "empty-structure", "no-cases"],
)
def test_edge_answers(client: Program, tmp_path: Path, batch: list[Known]) -> None:
    check_batch(client, tmp_path / "cases", batch)


def test_invalid_case_in_mid_batch(client: Program, tmp_path: Path) -> None:
    run = client.run(write_batch(tmp_path / "cases", [ZERO, Known(INVALID, None), EMPTY]))
    before, invalid, after = run.records()
    assert (before, after) == (result(0, ZERO), result(2, EMPTY))
    assert invalid.pop("error")
    assert invalid == {"index": 1, "id": "c1", "code": "ERROR_CODE_INVALID_INPUT"}
    assert run.stderr == "3 cases, 1 errors\n"


def test_verdicts(client: Program, tmp_path: Path) -> None:
    # The two outputs are the same double, so only a client that sends lines unparsed passes.
    outputs = [999_999_998_000_000_001, 999_999_998_000_000_000]
    lines = [HUGE.input | {"id": f"c{i}", "output": output} for i, output in enumerate(outputs)]
    right, wrong = client.run(write_lines(tmp_path / "cases", lines)).records()
    assert right == result(0, HUGE) | {"verdict": "VERDICT_ACCEPTED", "detail": ""}
    assert wrong.pop("detail")
    assert wrong == result(1, HUGE) | {"verdict": "VERDICT_WRONG_ANSWER"}


def test_200000_query_cases_that_outgrow_one_request(client: Program, tmp_path: Path) -> None:
    batch = [cases.corner([9_999 - i] * 100_000, [9_000 + i] * 100_000) for i in range(9)]
    check_batch(client, tmp_path / "cases", batch)
    assert (tmp_path / "cases").stat().st_size > 16 * MIB


def test_results_that_outgrow_one_response(client: Program, tmp_path: Path) -> None:
    batch = [cases.lone_app(10, seed) for seed in range(25_000)]
    assert sum(len(json.dumps(case.answer, separators=(",", ":"))) for case in batch) > 4 * MIB
    check_batch(client, tmp_path / "cases", batch)


def test_file_written_on_windows(client: Program, tmp_path: Path) -> None:
    # Some line readers split at U+2028, and some locales cannot print Korean.
    ids = ["기둥과 보", 'a\u2028"b"\t\n']
    first, last = (json.dumps(ZERO.input | {"id": name}, ensure_ascii=False) for name in ids)
    path = tmp_path / "cases"
    path.write_bytes(f"\ufeff{first}\r\n\r\n \t\r\n{last}".encode())
    assert client.run(path, LC_ALL="C").records() == [
        {"index": index, "id": name, "answer": "0"} for index, name in enumerate(ids)
    ]


def test_without_a_token(client: Program, open_worker: Worker) -> None:
    run = client.run(OFFICIAL, GRIDJUDGE_SERVER=open_worker.address, GRIDJUDGE_TOKEN="")
    assert run.records() == cases.official_results()


@pytest.mark.parametrize("count", [1, 50_000], ids=["after-sending", "while-sending"])
def test_wrong_token(client: Program, tmp_path: Path, count: int) -> None:
    run = client.run(write_batch(tmp_path / "cases", [ZERO] * count), GRIDJUDGE_TOKEN="wrong")
    assert "unauthenticated" in run.failure().lower()
    assert run.stdout == b""


def test_missing_file(client: Program, tmp_path: Path) -> None:
    assert "cannot read" in client.run(tmp_path / "absent").failure()


def test_read_error_in_mid_file(client: Program, tmp_path: Path) -> None:
    path = write_batch(tmp_path / "cases", [ZERO] * 5_000)
    path.write_bytes(path.read_bytes() + b'{"id": "\xff"}\n' + path.read_bytes())
    assert "cannot read" in client.run(path).failure()


@pytest.mark.parametrize(
    ("name", "value"), [("GRIDJUDGE_RETRIES", "many"), ("GRIDJUDGE_TIMEOUT", "0")]
)
def test_bad_setting(client: Program, name: str, value: str) -> None:
    assert f'{name} is "{value}"' in client.run(OFFICIAL, **{name: value}).failure()


def test_flow_control(client: Program) -> None:
    """While nobody reads its output, a client must stop reading its input, and later go on."""
    # Well above what the buffers and HTTP/2 windows on the way can hold between them.
    limit = 96 * MIB
    # No longer than PIPE_BUF, so a pipe that reports room takes it without blocking.
    line = json.dumps({"id": "i" * 250} | cases.lone_app(10, 0).input).encode() + b"\n"
    with subprocess.Popen(
        [*client.command, "/dev/stdin"],
        env=client.environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            assert process.stdin and process.stdout
            sent = 0
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while True:
                assert time.monotonic() < deadline, "no result came while cases were being sent"
                # Until the first result, a pause may be no more than a slow start.
                started = select.select([process.stdout], [], [], 0)[0]
                if select.select([], [process.stdin], [], 2)[1]:
                    os.write(process.stdin.fileno(), line)
                    sent += 1
                    assert sent * len(line) < limit, "the client buffers without limit"
                elif started:
                    break
            stdout, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
        finally:
            process.kill()
    assert (process.returncode, stderr.decode()) == (0, f"{sent} cases, 0 errors\n")
    assert stdout.count(b"\n") == sent
