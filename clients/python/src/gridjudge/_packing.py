"""Encodes cases and submissions so that each fits a request. A larger one would end the call."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, SupportsIndex

from . import _json, _outputs
from ._errors import CaseError, ErrorCode
from ._wire import field
from .v1 import case_pb2, grade_pb2, judge_pb2

Case = Mapping[str, Any] | str | bytes
"""An object of a case file, or its JSON text."""
Submission = Mapping[str, Any] | str | bytes
"""`{"id": ..., "outputs": {TEST: OUTPUT, ...}}`, or its JSON text."""

_FRAMING = 1 << 10
_PART_BYTES = 512 << 10
_LINE = (str, bytes, bytearray)

_case_json = field(case_pb2.TestCase, "json")
_case_output = field(case_pb2.TestCase, "output")
_submission_id = field(grade_pb2.Submission, "id")
_submission_json = field(grade_pb2.Submission, "json")
_submission_output = field(grade_pb2.Submission, "outputs")
_test_id = field(grade_pb2.TestOutput, "test_id")
_test_output = field(grade_pb2.TestOutput, "output")


class Unfit(Exception):
    """A case or a submission that cannot be sent."""

    def __init__(self, id: object, code: ErrorCode, message: str) -> None:
        self.id = str(id)[:256] if isinstance(id, str | int) else ""
        self.error = CaseError(code, message)


class Packer:
    """Encodes for one worker's limits. Its methods raise `Unfit`."""

    def __init__(self, limits: judge_pb2.Limits) -> None:
        self.max_tests = limits.max_tests
        self.max_bytes = limits.max_request_bytes - _FRAMING
        self._max_output = limits.max_output_bytes
        self._max_id = limits.max_id_bytes

    def case(self, case: Case) -> bytes:
        """A `TestCase`."""
        if type(case) is not dict:
            if isinstance(case, _LINE):
                return self._case_line(_utf8(case))
            case = dict(_mapping(case, "a case"))
        output = b""
        if "output" in case:
            case = dict(case)
            output = _case_output(_outputs.encode(case.pop("output"), self._max_output))
        try:
            encoded = _case_json(_json.dumps(case)) + output
        except ValueError as error:
            raise Unfit(case.get("id"), "invalid_input", f"the case is not JSON: {error}") from None
        if len(encoded) > self.max_bytes:
            raise self._too_long(case.get("id"), "the case")
        return encoded

    def _case_line(self, line: bytes) -> bytes:
        if len(line) <= self.max_bytes:
            return _case_json(line)
        members, encoded = _members("", line.decode()), b""
        if "output" in members:
            output = _outputs.from_json(members.pop("output"))
            encoded = _case_output(_outputs.encode(output, self._max_output))
        rest = ",".join(f"{json.dumps(key)}:{value}" for key, value in members.items())
        encoded += _case_json(f"{{{rest}}}".encode())
        if len(encoded) > self.max_bytes:
            raise self._too_long(_id_among(members), "the case")
        return encoded

    def submission(self, submission: Submission) -> list[bytes]:
        """One `Submission`, or several if it has to go in parts."""
        if not isinstance(submission, _LINE):
            fields = _mapping(submission, "a submission")
            return self.outputs(fields.get("id"), fields.get("outputs"))
        line = _utf8(submission)
        if len(line) <= self.max_bytes:
            return [_submission_json(line)]
        members = _members("", line.decode())
        id = _id_among(members)
        if "outputs" not in members:
            return self.outputs(id, None)
        spelled = _members(id, members["outputs"])
        return self.outputs(id, {test: _outputs.from_json(text) for test, text in spelled.items()})

    def outputs(self, id: object, outputs: object) -> list[bytes]:
        """The same, from an id and each test's output."""
        head = _submission_id(self._name(id, "the id", "" if id is None else id))
        # A misspelt key must not pass for a submission that solved nothing.
        if not isinstance(outputs, Mapping):
            raise Unfit(id, "invalid_input", "`outputs` must map each test's id to its output")
        encoded = [
            _submission_output(
                _test_id(self._name(id, "a test's id", test))
                + _test_output(_outputs.encode(output, self._max_output))
            )
            for test, output in outputs.items()
        ]
        if sum(map(len, encoded)) <= self.max_bytes:
            return [head + b"".join(encoded)]
        parts, size = [[head]], 0
        for test, output in zip(outputs, encoded, strict=True):
            if len(output) > self.max_bytes:
                raise self._too_long(id, f"the output for {test!r}")
            if size and size + len(output) > _PART_BYTES:
                parts.append([head])
                size = 0
            parts[-1].append(output)
            size += len(output)
        return [b"".join(part) for part in parts]

    def _name(self, id: object, what: str, name: object) -> bytes:
        if not isinstance(name, str):
            if isinstance(name, bool) or not isinstance(name, SupportsIndex):
                kind = type(name).__name__
                raise Unfit(id, "invalid_input", f"{what} must be text or an integer, not {kind}")
            name = str(name.__index__())
        try:
            encoded = name.encode()
        except UnicodeError:
            raise Unfit(id, "invalid_input", f"{what} is not valid Unicode") from None
        if len(encoded) > self._max_id:
            raise Unfit(id, "limit_exceeded", f"{what} is over {self._max_id} bytes")
        return encoded

    def _too_long(self, id: object, what: str) -> Unfit:
        limit = f"the {self.max_bytes} bytes that fit a request"
        return Unfit(id, "limit_exceeded", f"{what} is over {limit}; see serve --max-request-mib")


def _mapping(value: object, what: str) -> Mapping[str, Any]:
    if isinstance(value, Mapping):
        return value
    kind = type(value).__name__
    raise Unfit("", "invalid_input", f"{what} must be a dict or JSON text, not {kind}")


def _utf8(line: str | bytes | bytearray) -> bytes:
    try:
        if isinstance(line, str):
            return line.encode()
        if not line.isascii():
            line.decode()
        return bytes(line)
    except UnicodeError:
        raise Unfit("", "invalid_input", "the line is not UTF-8") from None


def _members(id: object, text: str) -> dict[str, str]:
    try:
        return _json.members(text)
    except ValueError as error:
        raise Unfit(id, "invalid_input", str(error)) from None


def _id_among(members: dict[str, str]) -> object:
    with suppress(ValueError):
        return json.loads(members.get("id", "null"))
    return members["id"]
