"""What only some of the examples show: typed columns, Grade, TLS and a very long stream."""

import json
import re
import subprocess
import time
from pathlib import Path

import pytest

import cases
from cases import EMPTY, HUGE, INVALID, OFFICIAL, ZERO, write_batch, write_lines
from harness import TOKEN, Json, Worker, built, script, serve


def test_python_typed_columns(worker: Worker) -> None:
    assert script("python", worker.address, "typed").run().records() == [
        {"id": "apps", "answer": [[0, 1, 1], [0, 1, 1]]},
        {"id": "ball", "answer": "999999998000000001"},
        # The pillar cannot be removed, because the beam rests on it.
        {"id": "frame", "answer": [[1, 0, 0], [1, 1, 1]]},
    ]


def test_node_typed_uint64(worker: Worker) -> None:
    records = script("node", worker.address, "typed").run().records()
    assert records == [{"id": "ball", "answer": "999999998000000001"}]


TESTS: list[Json] = [
    HUGE.input | {"id": "huge", "group": "ball", "points": 30},
    ZERO.input | {"id": "zero", "group": "ball"},
    EMPTY.input | {"id": "empty", "points": 70},
]
RIGHT: Json = {"huge": 999_999_998_000_000_001, "zero": "0\n", "empty": []}


def report(index: int, name: str, ball: int, empty: int, verdicts: str) -> Json:
    return {
        "index": index,
        "id": name,
        "points": ball + empty,
        "max_points": 100,
        "groups": {"ball": ball, "empty": empty},
        "verdicts": {
            test["id"]: f"VERDICT_{verdict}"
            for test, verdict in zip(TESTS, verdicts.upper().split(), strict=True)
        },
    }


def test_python_grade(worker: Worker, tmp_path: Path) -> None:
    submissions: list[Json] = [
        {"id": "rounded", "outputs": RIGHT | {"huge": 999_999_998_000_000_000}},
        {"id": "stray", "outputs": {"no-such-test": 1}},
        {"id": "broken", "outputs": {"huge": {"failure": "time_limit"}, "zero": "0.0"}},
        # Enough for several requests.
        *({"id": f"s{index}", "outputs": RIGHT} for index in range(3, 2_503)),
    ]
    run = script("python", worker.address, "grade").run(
        write_lines(tmp_path / "tests", TESTS), write_lines(tmp_path / "submissions", submissions)
    )
    rounded, stray, broken, *perfect = run.records()
    assert rounded == report(0, "rounded", 0, 70, "wrong_answer accepted accepted")
    assert "no-such-test" in stray.pop("error")
    assert stray == {"index": 1, "id": "stray", "code": "ERROR_CODE_INVALID_INPUT"}
    assert broken == report(2, "broken", 0, 0, "failed_run malformed_output missing_output")
    assert perfect == [report(i, f"s{i}", 30, 70, "accepted " * 3) for i in range(3, 2_503)]
    assert re.fullmatch(
        r"3 tests, 100 points, digest \S+\n2503 submissions, 1 errors, 2500 perfect\n", run.stderr
    )


def test_python_grade_with_a_bad_test_set(worker: Worker, tmp_path: Path) -> None:
    run = script("python", worker.address, "grade").run(
        write_lines(tmp_path / "tests", [*TESTS, INVALID | {"id": "off-the-grid"}]),
        write_lines(tmp_path / "submissions", [{"id": "s", "outputs": RIGHT}]),
    )
    assert re.search("INVALID_ARGUMENT.*off-the-grid", run.failure())
    assert run.stdout == b""


def self_signed(folder: Path, name: str) -> tuple[str, str]:
    cert, key = str(folder / f"{name}.pem"), str(folder / f"{name}.key")
    request = (
        "openssl req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        f" -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True)
    return cert, key


def test_python_over_tls(binary: str, tmp_path: Path) -> None:
    cert, key = self_signed(tmp_path, "worker")
    other, _ = self_signed(tmp_path, "other")
    with serve(
        binary, GRIDJUDGE_TOKEN=TOKEN, GRIDJUDGE_TLS_CERT=cert, GRIDJUDGE_TLS_KEY=key
    ) as tls:
        client = built("python", tls.address)
        assert client.run(OFFICIAL, GRIDJUDGE_TLS_CA=cert).records() == cases.official_results()
        # grpcio's core logs a failed handshake by itself.
        untrusted = client.run(OFFICIAL, GRIDJUDGE_TLS_CA=other, GRPC_VERBOSITY="NONE")
        assert "CERTIFICATE_VERIFY_FAILED" in untrusted.failure()
        assert "UNAVAILABLE" in client.run(OFFICIAL).failure()


def test_python_streams_a_million_cases(
    binary: str, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    count = 1_000_000
    path = write_batch(tmp_path / "cases", map(cases.mixed, range(count)))
    # A worker of its own, so that the peak belongs to this batch.
    with serve(binary, GRIDJUDGE_TOKEN=TOKEN) as worker:
        start = time.monotonic()
        run = built("python", worker.address).run(path)
        seconds, peak = time.monotonic() - start, worker.peak_mib()
    path.unlink()
    with capsys.disabled():
        print(f"\n{count:,} cases in {seconds:.1f} s; the worker's peak RSS was {peak:.1f} MiB")

    assert (run.status, run.stderr) == (0, f"{count} cases, 0 errors\n")
    lines = run.stdout.splitlines()
    assert len(lines) == count
    for index, line in enumerate(lines):
        assert json.loads(line) == cases.result(index, cases.mixed(index))
    assert peak < 200
