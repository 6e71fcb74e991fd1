"""The worker as plain grpcio stubs see it: typed columns, Grade and TLS."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import grpc
import pytest
from gridjudge.v1 import apps_pb2 as apps
from gridjudge.v1 import ball_pb2 as ball
from gridjudge.v1 import case_pb2 as case
from gridjudge.v1 import frame_pb2 as frame
from gridjudge.v1.grade_pb2 import EndOfTests, GradeRequest, Submission
from gridjudge.v1.judge_pb2 import EvaluateBatchRequest, SolveRequest
from gridjudge.v1.judge_pb2_grpc import JudgeServiceStub

from cases import EMPTY, HUGE
from harness import TIMEOUT_SECONDS, Worker, serve

DIRECT = [("grpc.enable_http_proxy", 0)]


@pytest.fixture
def judge(open_worker: Worker) -> Iterator[JudgeServiceStub]:
    with grpc.insecure_channel(open_worker.address, DIRECT) as channel:
        yield JudgeServiceStub(channel)


def test_typed_columns(judge: JudgeServiceStub) -> None:
    pushes = apps.AppsInput(
        board=apps.Board(rows=2, columns=3, cells=[1, 1, 0, 1, 1, 0]),
        app_ids=[1, 1, 1],
        arrows=[apps.ARROW_UP, apps.ARROW_LEFT, apps.ARROW_DOWN],
    )
    moves = ball.BallInput(
        n=10**9,
        m=10**9,
        x=0,
        y=0,
        directions=[ball.DIRECTION_UP, ball.DIRECTION_LEFT],
        distances=[999_999_998, 999_999_998],
    )
    pillar, beam = frame.PIECE_KIND_PILLAR, frame.PIECE_KIND_BEAM
    install, remove = frame.FRAME_ACTION_INSTALL, frame.FRAME_ACTION_REMOVE
    work = frame.FrameInput(
        n=5,
        xs=[1, 1, 1],
        ys=[0, 1, 0],
        kinds=[pillar, beam, pillar],
        actions=[install, install, remove],
    )
    cases = [case.TestCase(apps=pushes), case.TestCase(ball=moves), case.TestCase(frame=work)]
    responses = judge.EvaluateBatch(EvaluateBatchRequest(cases=cases), timeout=TIMEOUT_SECONDS)
    board, count, built = (result.answer for each in responses for result in each.results)

    assert board.apps == apps.Board(rows=2, columns=3, cells=[0, 1, 1, 0, 1, 1])
    assert count.ball == 999_999_998_000_000_001
    # The pillar cannot be removed, because the beam rests on it.
    pieces = zip(built.frame.xs, built.frame.ys, built.frame.kinds, strict=True)
    assert list(pieces) == [(1, 0, pillar), (1, 1, beam)]


def test_grade(judge: JudgeServiceStub) -> None:
    tests = [HUGE.input | {"id": "huge", "points": 30}, EMPTY.input | {"id": "empty", "points": 70}]
    outputs = [
        {"huge": 999_999_998_000_000_001, "empty": []},
        {"huge": 999_999_998_000_000_000, "empty": []},
        {"no-such-test": 1},
    ]
    lines = [json.dumps({"id": f"s{i}", "outputs": each}) for i, each in enumerate(outputs)]
    requests = [
        GradeRequest(tests=[case.TestCase(json=json.dumps(test)) for test in tests]),
        GradeRequest(end_of_tests=EndOfTests()),
        GradeRequest(submissions=[Submission(json=line) for line in lines]),
    ]
    responses = list(judge.Grade(iter(requests), timeout=TIMEOUT_SECONDS))
    right, rounded, stray = (report for each in responses for report in each.reports)

    assert (right.score.points, rounded.score.points) == (100, 70)
    assert "no-such-test" in stray.error.message and not stray.HasField("score")
    assert responses[-1].summary.submissions == 3


def self_signed(folder: Path, name: str) -> tuple[str, str]:
    cert, key = str(folder / f"{name}.pem"), str(folder / f"{name}.key")
    request = (
        "openssl req -x509 -days 1 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
        f" -subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True)
    return cert, key


def test_tls(binary: str, tmp_path: Path) -> None:
    cert, key = self_signed(tmp_path, "worker")
    other, _ = self_signed(tmp_path, "other")
    request = SolveRequest(test_case=case.TestCase(json=json.dumps(HUGE.input)))

    def trusting(ca: str, address: str) -> grpc.Channel:
        credentials = grpc.ssl_channel_credentials(Path(ca).read_bytes())
        return grpc.secure_channel(address, credentials, DIRECT)

    def solve(channel: grpc.Channel) -> object:
        with channel:
            response = JudgeServiceStub(channel).Solve(request, timeout=TIMEOUT_SECONDS)
        return json.loads(response.result.answer.json)

    with serve(binary, GRIDJUDGE_TLS_CERT=cert, GRIDJUDGE_TLS_KEY=key) as tls:
        assert solve(trusting(cert, tls.address)) == HUGE.answer
        with pytest.raises(grpc.RpcError, match="CERTIFICATE_VERIFY_FAILED"):
            solve(trusting(other, tls.address))
        with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
            solve(grpc.insecure_channel(tls.address, DIRECT))
