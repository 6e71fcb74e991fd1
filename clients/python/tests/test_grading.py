import json
import pickle

import pytest
from support import BALL, FRAME, MIB, PIECES, TESTS, Balancer, Worker

from gridjudge import AnswerKey, CaseError, Failure, RefusedError
from gridjudge.v1 import grade_pb2


def test_every_route_gives_the_same_report(judge, key):
    outputs = {"ball": "5", "frame": PIECES}
    report = judge.grade_one(key, "김", outputs, detail=True)
    assert (report.id, report.points, report.max_points) == ("김", 70, 100)
    assert report.verdicts == {"ball": "wrong_answer", "frame": "accepted"}
    assert (report.groups, list(report.details)) == ({"ball": 0, "frame": 70}, ["ball"])
    submission = {"id": "김", "outputs": outputs}
    for tests in (TESTS, key):
        for form in (submission, json.dumps(submission)):
            assert list(judge.grade(tests, [form], detail=True)) == [report]
    assert judge.grade_one(key, 7, outputs).details == {}


def test_a_stored_key_is_the_plain_message(judge, key):
    assert grade_pb2.AnswerKey.FromString(bytes(key)).tests[0].id == "ball"
    for stored in (AnswerKey.from_bytes(bytes(key)), pickle.loads(pickle.dumps(key))):
        assert judge.grade_one(stored, "s", {"ball": 4, "frame": Failure("crash")}).points == 30
    for damaged in (b"", bytes(key)[:-1], bytes(key).replace(b'"4"', b'"5"')):
        with pytest.raises(RefusedError):
            judge.grade_one(AnswerKey.from_bytes(damaged), "s", {"ball": 5})


def test_an_error_is_not_a_score(judge, key):
    bad = [{"outputs": {"nonesuch": 4}}, {"output": {}}, {"id": 1.5, "outputs": {}}, 3, "{"]
    *reports, last = judge.grade(key, [*bad, {"outputs": {"ball": 4}}])
    assert (len(reports), last.points) == (len(bad), 30)
    for report in [*reports, judge.grade_one(key, "s", [4]), judge.grade_one(key, "s" * 300, {})]:
        assert report.error
        for name in ("points", "max_points", "verdicts", "groups"):
            with pytest.raises(CaseError, match="has no score"):
                getattr(report, name)


def test_a_submission_larger_than_a_request(judge):
    key = judge.answer_key({"id": n, **BALL} for n in range(8))
    outputs = {str(n): "4" + " " * 3 * MIB for n in range(7)} | {"7": "4" + " " * 17 * MIB}
    submission = {"id": "big", "outputs": outputs}
    small = {"id": "small", "outputs": {0: 4}}
    reports = list(judge.grade(key, [small, submission, json.dumps(submission), small]))
    assert [report.points for report in reports] == [1, 7, 7, 1]
    assert judge.grade_one(key, "big", outputs).verdicts == reports[1].verdicts
    assert reports[1].verdicts["7"] == "malformed_output"


def test_an_unsound_test_set_is_refused_with_its_reason(start, connect):
    judge = connect(start(Balancer, [start(Worker, "--max-request-mib=1")]).address)
    broken = {"id": "broken", **BALL, "expected": 5}
    rest = [{"id": n, **BALL, "queries": [[0, 1]] * 100_000} for n in range(8)]
    for tests in ([broken], [broken, *rest]):
        with pytest.raises(RefusedError, match="broken"):
            judge.answer_key(tests)
        with pytest.raises(RefusedError, match="broken"):
            list(judge.grade(tests, []))


def test_wide_tests(judge):
    tests = [{"id": "t", **FRAME, "note": ""}]
    with pytest.raises(RefusedError, match="note"):
        judge.answer_key(tests)
    assert judge.answer_key(tests, wide=True).test_ids == ("t",)


def test_a_key_works_on_another_worker(start, connect, judge):
    tests = list(judge.generate("ball", seed=7, count=12))
    key, outputs = judge.answer_key(tests), {test["id"]: test["expected"] for test in tests}
    assert connect(start(Worker).address).grade_one(key, "s", outputs).points == 100
