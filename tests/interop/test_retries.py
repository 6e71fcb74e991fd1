"""The examples against "Retries" in docs/clients.md."""

import json
import socket
import subprocess
from itertools import pairwise
from pathlib import Path
from threading import Timer

import pytest
from grpc import StatusCode

import cases
from cases import EMPTY, OFFICIAL, result, write_batch
from faulty import Act, Call, serve_faulty
from harness import TIMEOUT_SECONDS, Program, Run, haproxy, serve

COUNT = 12
IDS = [f"c{index}" for index in range(COUNT)]
RESULTS = [result(index, EMPTY) for index in range(COUNT)]
NONE, ONE = range(0), range(1)


def play(client: Program, folder: Path, *script: Act, **settings: str) -> tuple[Run, list[Call]]:
    path = write_batch(folder / "cases", [EMPTY] * COUNT)
    with serve_faulty(*script) as (address, calls):
        return client.run(path, GRIDJUDGE_SERVER=address, **settings), calls


def gave_up(run: Run, results: int) -> str:
    """The last message of a run whose retries must have run out, after these many results."""
    assert run.status == 1, run.stderr
    assert [json.loads(line) for line in run.stdout.splitlines()] == RESULTS[:results]
    last = run.stderr.splitlines()[-1]
    assert last.startswith(f"error: gave up after {results} results: ")
    return last


def test_worker_killed_behind_haproxy(client: Program, binary: str, tmp_path: Path) -> None:
    # Far more than the client's window and the pipe hold, so the call is open at the kill.
    batch = [cases.mixed(index) for index in range(30_000)]
    with (
        serve(binary, may_die=True) as first,
        serve(binary, may_die=True) as second,
        serve(binary, may_die=True) as third,
        haproxy((first, second, third)) as address,
        subprocess.Popen(
            [*client.command, write_batch(tmp_path / "cases", batch)],
            # HAProxy sometimes leaves the stream open, and then only the timeout ends it.
            env=client.environment(GRIDJUDGE_SERVER=address, GRIDJUDGE_TIMEOUT="5"),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as process,
    ):
        assert process.stdout and process.stderr
        watchdog = Timer(TIMEOUT_SECONDS, process.kill)
        watchdog.start()
        try:
            lines = [process.stdout.readline() for _ in range(2_500)]
            (busy,) = (worker for worker in (first, second, third) if worker.is_busy())
            busy.process.kill()
            lines += process.stdout
            *retries, last = process.stderr.read().splitlines()
            assert (process.wait(), last) == (0, f"{len(batch)} cases, 0 errors")
        finally:
            watchdog.cancel()
            process.kill()
    assert retries and all(line.startswith("retrying after ") for line in retries)
    assert [json.loads(line) for line in lines] == [result(*each) for each in enumerate(batch)]


def test_each_retryable_ending(client: Program, tmp_path: Path) -> None:
    statuses = ["UNAVAILABLE", "CANCELLED", "INTERNAL", "UNKNOWN", "ABORTED", "DEADLINE_EXCEEDED"]
    endings = [Act(ONE, StatusCode[name], miscount=None) for name in statuses]
    # Status OK with results missing: no summary, one of the cases sent, one of the results.
    endings += [Act(ONE, miscount=None), Act(ONE), Act(ONE, miscount=-3)]
    # One retry is enough, because each call brings a result.
    run, calls = play(client, tmp_path, *endings, Act(), GRIDJUDGE_RETRIES="1")
    assert run.records() == RESULTS
    assert [call.ids for call in calls] == [IDS[done:] for done in range(len(endings) + 1)]
    assert all(call.peer != before.peer for before, call in pairwise(calls))


@pytest.mark.parametrize(
    "ending",
    [Act(miscount=None), Act(miscount=-1), Act(status=StatusCode.UNAVAILABLE)],
    ids=["no-summary", "wrong-summary", "bad-status"],
)
def test_bad_ending_after_the_last_result(client: Program, tmp_path: Path, ending: Act) -> None:
    run, calls = play(client, tmp_path, ending, Act())
    assert run.records() == RESULTS
    assert [call.ids for call in calls] == [IDS, []]


@pytest.mark.parametrize("status", [StatusCode.INVALID_ARGUMENT, StatusCode.RESOURCE_EXHAUSTED])
def test_refusal_is_not_retried(client: Program, tmp_path: Path, status: StatusCode) -> None:
    run, calls = play(client, tmp_path, Act(ONE, status, miscount=None), Act())
    assert "as the script says" in run.failure()
    assert (len(calls), json.loads(run.stdout)) == (1, RESULTS[0])


def test_skipped_result_is_not_printed_in_another_place(client: Program, tmp_path: Path) -> None:
    run, _ = play(client, tmp_path, Act(range(0, COUNT, 2)))
    assert "unexpected result" in run.failure()
    assert json.loads(run.stdout) == RESULTS[0]


def test_retries_run_out(client: Program, tmp_path: Path) -> None:
    script = (Act(answers, StatusCode.UNAVAILABLE, miscount=None) for answers in (range(5), NONE))
    run, calls = play(client, tmp_path, *script, GRIDJUDGE_RETRIES="3")
    assert "as the script says" in gave_up(run, 5)
    assert [call.ids for call in calls] == [IDS, IDS[5:], IDS[5:], IDS[5:]]


def test_no_worker(client: Program) -> None:
    # Bound but not listening, so the port is ours and refuses connections.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        run = client.run(OFFICIAL, GRIDJUDGE_SERVER=address, GRIDJUDGE_RETRIES="2")
    assert "refused" in gave_up(run, 0)
    assert run.stderr.count("retrying after 0 results") == 2


def test_silence_ends_a_call_and_heartbeats_do_not(client: Program, tmp_path: Path) -> None:
    # The heartbeats last longer than the timeout.
    script = Act(ONE, freezes=True), Act(heartbeats=13)
    run, calls = play(client, tmp_path, *script, GRIDJUDGE_TIMEOUT="2")
    assert run.records() == RESULTS
    assert "sent nothing in time" in run.stderr
    assert calls[-1].ids == IDS[1:]


def test_silence_costs_ten_retries(client: Program) -> None:
    # It listens but never accepts, as a frozen worker does.
    with socket.create_server(("127.0.0.1", 0)) as frozen:
        address = f"127.0.0.1:{frozen.getsockname()[1]}"
        run = client.run(
            OFFICIAL, GRIDJUDGE_SERVER=address, GRIDJUDGE_TIMEOUT="1", GRIDJUDGE_RETRIES="10"
        )
    assert "sent nothing in time" in gave_up(run, 0)
    assert run.stderr.count("retrying after") == 1
