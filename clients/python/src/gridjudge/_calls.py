"""The clients' methods, each written once."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from . import _replies
from ._batch import Evaluation, Grading, find_lost_refusal
from ._effects import Bell, Gather, Replies, Source, Steps, collect
from ._errors import ProtocolError, RefusedError
from ._key import AnswerKey
from ._link import Link
from ._outbox import WINDOW_ITEMS, Item, Outbox, Parts
from ._packing import Case, Packer, Submission, Unfit
from ._replies import Description, Explanation, Report, Result, parse
from ._retry import Lost
from ._stream import Stream
from ._wire import field
from .v1.generate_pb2 import GenerateRequest, GenerateResponse
from .v1.grade_pb2 import (
    EndOfTests,
    GradeOneRequest,
    GradeOneResponse,
    GradeRequest,
    GradeResponse,
)
from .v1.judge_pb2 import (
    DescribeResponse,
    EvaluateRequest,
    ExplainRequest,
    ExplainResponse,
    SolveRequest,
    SolveResponse,
)

T = TypeVar("T")

# Bounds the reports that a window of tiny submissions can turn into.
_WINDOW_VERDICTS = 100_000

_solve_case = field(SolveRequest, "test_case")
_explain_case = field(ExplainRequest, "test_case")
_evaluate_case = field(EvaluateRequest, "cases")
_grade_test = field(GradeRequest, "tests")
_grade_key = field(GradeRequest, "answer_key")
_grade_part = field(GradeRequest, "submission_part")
_grade_submission = field(GradeRequest, "submissions")
_grade_one_submission = field(GradeOneRequest, "submission")
_WITH_DETAIL = GradeOneRequest(detail=True).SerializeToString()


def describe(link: Link) -> Steps[Description]:
    return _replies.description(parse(DescribeResponse, (yield from link.unary("Describe", b""))))


def solve(link: Link, case: Case, strict: bool) -> Steps[Result]:
    packer = yield from link.packer()
    request = _solve_case(_whole(packer, case)) + SolveRequest(strict=strict).SerializeToString()
    return _replies.result(parse(SolveResponse, (yield from link.unary("Solve", request))).result)


def explain(
    link: Link, case: Case, strict: bool, first_step: int, page_size: int, picture: bool
) -> Steps[Explanation]:
    page = ExplainRequest(
        strict=strict, first_step=first_step, page_size=page_size, picture=picture
    )
    packer = yield from link.packer()
    request = _explain_case(_whole(packer, case)) + page.SerializeToString()
    return _replies.explanation(parse(ExplainResponse, (yield from link.unary("Explain", request))))


def evaluate(link: Link, cases: Source[Case], strict: bool) -> Replies[Result]:
    packer = yield from link.packer()
    outbox = Outbox(
        _many(cases, "cases"), lambda case: _evaluate_case(packer.case(case)), _evaluate_case(b"")
    )
    flags = EvaluateRequest(strict=strict).SerializeToString()
    yield from Evaluation(link, outbox, flags=flags).run()


def generate(
    link: Link, problem: str, seed: int | None, count: int | None, families: Iterable[str]
) -> Replies[dict[str, Any]]:
    if problem not in _replies.PROBLEM_NUMBERS:
        known = ", ".join(_replies.PROBLEM_NUMBERS)
        raise RefusedError("invalid_argument", f"the problem is {problem!r}, expected {known}")
    request = GenerateRequest(
        problem=f"PROBLEM_{problem.upper()}",
        seed=seed,
        count=count,
        families=[families] if isinstance(families, str) else families,
    )
    yield from link.packer()  # The first call is the one that finds mistakes in the settings.
    backoff = link.backoff()
    while True:
        start, requests = request.skip, iter([request.SerializeToString()])
        try:
            with Stream(link, "Generate", requests, Bell()) as stream:
                while True:
                    response = parse(GenerateResponse, (yield from stream.response()))
                    if response.cases:
                        request.skip += len(response.cases)
                        request.fingerprint = response.fingerprint
                        backoff.reset()
                        yield map(_replies.generated, response.cases)
                    if response.HasField("summary"):
                        if response.summary.cases != request.skip - start:
                            raise ProtocolError("the worker's count is not that of its cases")
                        return
        except Lost as lost:
            yield from backoff.after(lost)


def answer_key(link: Link, tests: Source[Case], wide: bool) -> Steps[AnswerKey]:
    requests, _ = yield from _test_set(link, tests, wide)
    requests[-1] += GradeRequest(end_of_tests=EndOfTests(answer_key=True)).SerializeToString()
    backoff = link.backoff()
    while True:
        try:
            with Stream(link, "Grade", iter(requests), Bell()) as stream:
                response = parse(GradeResponse, (yield from stream.response()))
                if not response.HasField("answer_key"):
                    raise ProtocolError("the worker sent no answer key; upgrade it")
                yield from stream.finish()
                return AnswerKey(response.answer_key.SerializeToString())
        except Lost as lost:
            yield from find_lost_refusal(link, requests, lost)
            yield from backoff.after(lost)


def grade(
    link: Link,
    tests: Source[Case] | AnswerKey,
    submissions: Source[Submission],
    wide: bool,
    detail: bool,
) -> Replies[Report]:
    packer = yield from link.packer()
    if isinstance(tests, AnswerKey):
        opening, count = [_grade_key(bytes(tests))], len(tests.test_ids)
    else:
        opening, count = yield from _test_set(link, tests, wide)
    window = min(WINDOW_ITEMS, _WINDOW_VERDICTS // max(count, 1))
    outbox = Outbox(
        _many(submissions, "submissions"),
        lambda submission: _item(packer.submission(submission)),
        _grade_submission(b""),
        window,
    )
    opening[-1] += _end_of_tests(detail)
    yield from Grading(link, outbox, opening=opening).run()


def grade_one(
    link: Link, key: AnswerKey, id: str | int, outputs: Mapping[Any, object], detail: bool
) -> Steps[Report]:
    if not isinstance(key, AnswerKey):
        raise TypeError("the key must come from answer_key() or AnswerKey.from_bytes()")
    packer = yield from link.packer()
    try:
        parts = packer.outputs(id, outputs)
    except Unfit as unfit:
        return Report(0, unfit.id, key.digest, unfit.error)
    if len(parts) == 1 and len(key._request) + len(parts[0]) <= packer.max_bytes:
        request = key._request + _grade_one_submission(parts[0]) + _WITH_DETAIL * bool(detail)
        response = yield from link.unary("GradeOne", request)
        return _replies.report(parse(GradeOneResponse, response).report)
    opening = [_grade_key(bytes(key)) + _end_of_tests(detail)]
    (report,) = yield from collect(
        Grading(link, Outbox([parts], _item, b""), opening=opening).run()
    )
    return report


def _item(parts: list[bytes]) -> Item:
    last = _grade_submission(parts[-1])
    return Parts([*map(_grade_part, parts[:-1]), last]) if len(parts) > 1 else last


def _end_of_tests(detail: bool) -> bytes:
    return GradeRequest(end_of_tests=EndOfTests(detail=detail)).SerializeToString()


def _test_set(link: Link, tests: Source[Case], wide: bool) -> Steps[tuple[list[bytes], int]]:
    """The requests that carry `tests`, and the number of tests.

    The requests are as few as can be, so that the worker has nearly always read all of them before
    it refuses one. See `find_lost_refusal`.
    """
    packer = yield from link.packer()
    # One more than the limit is enough for the worker to refuse them.
    encoded = yield Gather(_many(tests, "tests"), partial(_whole, packer), packer.max_tests + 1)
    flags = GradeRequest(wide=wide).SerializeToString()
    chunks, size = [[flags]], 0
    for test in map(_grade_test, encoded):
        if size and size + len(test) > packer.max_bytes:
            chunks.append([flags])
            size = 0
        chunks[-1].append(test)
        size += len(test)
    return [b"".join(chunk) for chunk in chunks], len(encoded)


def _whole(packer: Packer, case: Case) -> bytes:
    """Encodes a case without which the call cannot go on."""
    try:
        return packer.case(case)
    except Unfit as unfit:
        name = f"{unfit.id!r}: " if unfit.id else ""
        raise RefusedError("invalid_argument", f"{name}{unfit.error}") from None


def _many(source: Source[T], name: str) -> Source[T]:
    """Refuses what would be taken apart into letters or keys."""
    if isinstance(source, str | bytes | Mapping):
        kind = type(source).__name__
        raise TypeError(f"{name} must be a list, an open file or another iterable, not one {kind}")
    return source
