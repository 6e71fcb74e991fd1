import json
import subprocess
from collections import deque, namedtuple

import numpy as np
import pytest
from support import BALL, BINARY, FRAME, MIB, PIECES, Worker

from gridjudge import CaseError, Failure, RefusedError

HUGE = {"n": 10**9, "m": 10**9, "x": 0, "y": 0, "queries": [[2, 999999998], [0, 999999998]]}


def test_a_ball_answer_is_exact(judge):
    right = 999999998000000001
    outputs = [right, np.int64(right), right - 1, float(right), 10**40]
    results = list(judge.evaluate({**HUGE, "output": output} for output in outputs))
    assert {result.answer for result in results} == {right}
    verdicts = ["accepted", "accepted", "wrong_answer", "malformed_output", "wrong_answer"]
    assert [result.verdict for result in results] == verdicts


def test_a_case_may_be_a_line_or_hold_arrays(judge):
    line = json.dumps(FRAME)
    arrays = {"n": np.int32(5), "build_frame": np.array(FRAME["build_frame"], ">i4")}
    for case in (line, line.encode(), arrays):
        assert judge.solve(case).answer == PIECES


def test_outputs_in_every_form(judge):
    piece = namedtuple("piece", "x y kind")
    endless = []
    endless.append(endless)
    outputs = {
        "accepted": [
            *(PIECES, "0 0 0\n0 1 1", b"[[0,0,0],[0,1,1]]", str(PIECES).encode("utf-16")),
            *(tuple(map(tuple, PIECES)), [piece(*row) for row in PIECES], deque(PIECES)),
            *(np.array(PIECES), np.asfortranarray(PIECES), np.array(PIECES, object)),
            list(np.array(PIECES)),
        ],
        "wrong_answer": [[], PIECES[::-1], [[10**30]]],
        "malformed_output": [
            *(b"\xff", "\ud800", np.array(PIECES, float), {(0, 0, 0)}, object(), endless),
            *(True, float("nan"), {(1,): 2}, 10**5000, b"0" * (20 * MIB)),
        ],
        "missing_output": [None],
        "failed_run": [Failure("time_limit"), Failure(139), Failure(""), {"failure": "crash"}],
    }
    for verdict, values in outputs.items():
        results = judge.evaluate({**FRAME, "output": value} for value in values)
        assert [result.verdict for result in results] == [verdict] * len(values)


def test_a_bad_case_costs_only_itself_and_has_no_answer(judge):
    bad = [{**BALL, "n": 2.0}, {**BALL, "n": 10**30}, "{", b"\xff", None, {(1,): 2}, ""]
    results = list(judge.evaluate(case for one in bad for case in (one, BALL)))
    assert [result.index for result in results] == list(range(2 * len(bad)))
    assert [result.answer for result in results[1::2]] == [4] * len(bad)
    for result in results[::2]:
        assert result.error.code in ("invalid_input", "limit_exceeded")
        with pytest.raises(CaseError, match="has no answer"):
            _ = result.answer


def test_what_does_not_fit_a_request(start, connect):
    judge = connect(start(Worker, "--max-request-mib=1").address)
    long = {**BALL, "id": "long", "queries": [[0, 1]] * 200_000}
    noisy = {**BALL, "output": "4" * 5 * MIB}
    results = list(judge.evaluate([long, json.dumps(long), noisy, json.dumps(noisy), BALL]))
    assert [(r.id, r.error.code) for r in results[:2]] == [("long", "limit_exceeded")] * 2
    assert [r.verdict for r in results[2:]] == ["malformed_output", "malformed_output", None]
    with pytest.raises(RefusedError, match="max-request-mib"):
        judge.solve(long)


def test_strict_and_ignored_keys(judge):
    case = {**BALL, "stdout": "4"}
    assert judge.solve(case).ignored_keys == ("stdout",)
    assert "stdout" in next(judge.evaluate([case], strict=True)).error.message
    with pytest.raises(RefusedError, match="stdout"):
        judge.solve(case, strict=True)


def test_an_output_that_raises_costs_only_itself(judge):
    class Broken:
        def tolist(self):
            raise RuntimeError

    assert judge.solve({**BALL, "output": Broken()}).verdict == "malformed_output"


def test_one_case_is_not_taken_for_many(judge):
    with pytest.raises(TypeError, match="not one dict"):
        list(judge.evaluate(BALL))


@pytest.mark.parametrize("problem", ["apps", "ball", "frame"])
def test_generate_gives_the_commands_cases(judge, problem):
    command = [BINARY, "generate", problem, "--seed=7", "--count=9"]
    cases = list(map(json.loads, subprocess.check_output(command).splitlines()))
    if problem == "ball":
        cases = [{**case, "expected": int(case["expected"])} for case in cases]
    assert list(judge.generate(problem, seed=7, count=9)) == cases


def test_generate_names_a_mistake(judge):
    with pytest.raises(RefusedError, match="expected apps, ball, frame"):
        next(judge.generate("bal"))
    with pytest.raises(RefusedError, match="nonesuch"):
        next(judge.generate("ball", families=["nonesuch"]))


def test_explain_and_describe(judge):
    first = judge.explain(FRAME, page_size=1)
    assert (first.result.answer, first.total_steps, first.svg) == (PIECES, 2, None)
    last = judge.explain(FRAME, first_step=first.next_step, picture=True)
    assert last.next_step is None
    assert "<svg" in last.svg
    assert last.frame["steps"][0]["piece"] == {"x": 0, "y": 1, "kind": "beam"}
    assert last.frame["steps"][0]["effect"] == "applied"
    assert judge.describe().limits["max_request_bytes"] == 16 * MIB
