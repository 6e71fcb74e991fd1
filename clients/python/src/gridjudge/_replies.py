"""What the methods return, and how it is read from the worker's messages."""

import reprlib
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import orjson
from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.message import DecodeError, Message

from ._errors import CaseError, ProtocolError
from .v1 import case_pb2, grade_pb2, judge_pb2

Problem = Literal["apps", "ball", "frame"]
Verdict = Literal["accepted", "wrong_answer", "malformed_output", "missing_output", "failed_run"]
Answer = int | list[list[int]]
"""A number for ball, and rows for apps and frame."""

M = TypeVar("M", bound=Message)


@dataclass(slots=True)
class Result:
    """What came of one case. If it has an `error`, reading its answer raises that error."""

    index: int
    id: str
    problem: Problem | None
    _outcome: Answer | CaseError
    verdict: Verdict | None = None
    """None unless the case has an output and an answer."""
    detail: str | None = None
    """Why the output was not accepted. It can reveal the answer."""
    ignored_keys: tuple[str, ...] = ()
    """Keys that mean nothing. One may be a slip, such as `stdout` for `output`."""

    @property
    def error(self) -> CaseError | None:
        """Why there is no answer."""
        return self._outcome if isinstance(self._outcome, CaseError) else None

    @property
    def answer(self) -> Answer:
        if isinstance(self._outcome, CaseError):
            message = f"case {self.id or self.index!r} has no answer: {self._outcome}"
            raise CaseError(self._outcome.code, message)
        return self._outcome

    def __repr__(self) -> str:
        outcome = f"error={self.error!r}" if self.error else f"answer={reprlib.repr(self.answer)}"
        return f"<Result {self.index} id={self.id!r} {outcome} verdict={self.verdict!r}>"


@dataclass(frozen=True, slots=True)
class _Score:
    points: int
    max_points: int
    groups: dict[str, int]
    verdicts: dict[str, Verdict]
    details: dict[str, str]


@dataclass(slots=True)
class Report:
    """What came of one submission. If it has an `error`, reading its score raises that error."""

    index: int
    id: str
    digest: str
    _outcome: _Score | CaseError

    @property
    def error(self) -> CaseError | None:
        """Why there is no score. This is not a score of 0."""
        return self._outcome if isinstance(self._outcome, CaseError) else None

    @property
    def points(self) -> int:
        return self._score().points

    @property
    def max_points(self) -> int:
        return self._score().max_points

    @property
    def groups(self) -> dict[str, int]:
        """The points earned, by group."""
        return self._score().groups

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """The verdicts, by test."""
        return self._score().verdicts

    @property
    def details(self) -> dict[str, str]:
        """With `detail=True`, why each output was not accepted. It can reveal answers."""
        return self._score().details

    def _score(self) -> _Score:
        if isinstance(self._outcome, CaseError):
            raise CaseError(self._outcome.code, f"{self.id!r} has no score: {self._outcome}")
        return self._outcome

    def __repr__(self) -> str:
        outcome = f"error={self.error!r}" if self.error else f"{self.points}/{self.max_points}"
        return f"<Report {self.id!r} {outcome}>"


@dataclass(frozen=True, slots=True)
class Explanation:
    """One page of a case's steps. The trace of its problem is set, with the schema's names."""

    result: Result
    total_steps: int
    next_step: int | None
    apps: dict[str, Any] | None
    ball: dict[str, Any] | None
    frame: dict[str, Any] | None
    svg: str | None


@dataclass(frozen=True, slots=True)
class Description:
    """What a worker is. `problems` and `limits` have the schema's field names."""

    version: str
    problems: list[dict[str, Any]]
    limits: dict[str, int]


class _Names(dict[int, Any]):
    """An enum's values as the command line prints them."""

    def __init__(self, enum: EnumDescriptor) -> None:
        words = sum(letter.isupper() for letter in enum.name)
        names = {value.number: value.name.lower().split("_", words)[-1] for value in enum.values}
        super().__init__({n: None if name == "unspecified" else name for n, name in names.items()})

    def __missing__(self, number: int) -> Any:
        raise ProtocolError(f"the worker sent the unknown code {number}; upgrade this package")


_PROBLEMS = _Names(case_pb2.Problem.DESCRIPTOR)
_VERDICTS = _Names(case_pb2.Verdict.DESCRIPTOR)
_CODES = _Names(case_pb2.ErrorCode.DESCRIPTOR)
PROBLEM_NUMBERS = {name: number for number, name in _PROBLEMS.items() if name}


def parse(kind: type[M], response: bytes) -> M:
    try:
        return kind.FromString(response)
    except DecodeError as error:
        raise ProtocolError(f"the worker's response cannot be read: {error}") from None


def result(message: case_pb2.CaseResult, index: int = 0) -> Result:
    problem, text = _PROBLEMS[message.problem], message.answer.json
    if text:
        answer = int(text[1:-1]) if problem == "ball" else orjson.loads(text)
        result = Result(index, message.id, problem, answer)
    else:
        result = Result(index, message.id, problem, _error(message))
    if message.HasField("judgement"):
        result.verdict = _VERDICTS[message.judgement.verdict]
        result.detail = message.judgement.detail or None
    if ignored := message.ignored_keys:
        result.ignored_keys = tuple(ignored)
    return result


def report(message: grade_pb2.Report, index: int = 0) -> Report:
    if not message.HasField("score"):
        return Report(index, message.id, message.digest, _error(message))
    score = message.score
    verdicts, details = {}, {}
    for test in score.verdicts:
        verdicts[test.test_id] = _VERDICTS[test.verdict]
        if test.detail:
            details[test.test_id] = test.detail
    groups = {group.name: group.points for group in score.groups}
    outcome = _Score(score.points, score.max_points, groups, verdicts, details)
    return Report(index, message.id, message.digest, outcome)


def _error(message: case_pb2.CaseResult | grade_pb2.Report) -> CaseError:
    if not message.HasField("error"):
        raise ProtocolError(f"the worker's reply for {message.id!r} has no outcome")
    return CaseError(_CODES[message.error.code], message.error.message)


def generated(message: case_pb2.TestCase) -> dict[str, Any]:
    case: dict[str, Any] = orjson.loads(message.json)
    if isinstance(case.get("expected"), str):
        case["expected"] = int(case["expected"])
    return case


def explanation(message: judge_pb2.ExplainResponse) -> Explanation:
    page = _plain(message)
    page.update(result=result(message.result), svg=message.svg or None)
    return Explanation(**page)


def description(message: judge_pb2.DescribeResponse) -> Description:
    return Description(**_plain(message))


def _plain(message: Message) -> dict[str, Any]:
    """Every field, with None for one that is not set, and with enums as names."""
    fields: dict[str, Any] = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        is_list = not isinstance(value, Message | int | str)
        items = list(value) if is_list else [value]
        if field.enum_type:
            names = _Names(field.enum_type)  # type: ignore[arg-type, unused-ignore]
            items = [names[item] for item in items]
        elif field.message_type:
            items = [_plain(item) for item in items]
        if field.has_presence and not message.HasField(field.name):
            items = [None]
        fields[field.name] = items if is_list else items[0]
    return fields
