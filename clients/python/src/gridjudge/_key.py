"""The answer key."""

from typing import Self

from google.protobuf.message import DecodeError

from ._errors import RefusedError
from ._wire import field
from .v1 import grade_pb2

_in_grade_one = field(grade_pb2.GradeOneRequest, "answer_key")


class AnswerKey:
    """All that it takes to grade one test set. It holds the answers, so keep it from contestants.

    `bytes(key)` is the serialized `AnswerKey` message, which any language and any later release can
    read. The worker checks it for damage on each use.
    """

    __slots__ = ("_request", "_stored", "digest", "test_ids")

    def __init__(self, stored: bytes) -> None:
        self._stored = bytes(memoryview(stored))
        try:
            message = grade_pb2.AnswerKey.FromString(self._stored)
        except DecodeError:
            message = grade_pb2.AnswerKey()
        if not (message.tests and message.checksum):
            advice = "this is not an answer key, or it is damaged; make it again with answer_key()"
            raise RefusedError("invalid_argument", advice)
        self._request = _in_grade_one(self._stored)
        self.digest: str = message.digest
        self.test_ids: tuple[str, ...] = tuple(test.id for test in message.tests)

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """Opens what `bytes(key)` gave."""
        return cls(stored)

    def __bytes__(self) -> bytes:
        return self._stored

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (self._stored,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnswerKey) and self._stored == other._stored

    def __hash__(self) -> int:
        return hash(self._stored)

    def __repr__(self) -> str:
        return f"<AnswerKey of {len(self.test_ids)} tests, digest {self.digest}>"
