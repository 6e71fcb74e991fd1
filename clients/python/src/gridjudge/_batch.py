"""Carries a batch of any length. When a stream is lost, a new one gets what has no reply yet."""

import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, Generic, TypeVar

from . import _replies
from ._effects import Bell, Replies, Steps, Wait
from ._errors import ProtocolError
from ._link import Link
from ._outbox import Outbox
from ._packing import Unfit
from ._replies import Report, Result, parse
from ._retry import Lost
from ._stream import Stream
from .v1.grade_pb2 import EndOfTests, GradeRequest, GradeResponse
from .v1.judge_pb2 import EvaluateResponse

R = TypeVar("R")

_BETWEEN_LOOKS_FOR_CLOSE = 1.0


def find_lost_refusal(link: Link, test_set: Sequence[bytes], lost: Lost) -> Steps[None]:
    """Raises the refusal of a test set, if that is why its call was cut off.

    HAProxy drops a status that comes while more data is on the way. So this tries each of the
    earlier requests as a test set of its own.
    """
    end = GradeRequest(end_of_tests=EndOfTests()).SerializeToString()
    with suppress(Lost):
        for request in test_set[:-1] if lost.is_cut else ():
            with Stream(link, "Grade", iter([request + end]), Bell()) as stream:
                yield from stream.response()


class Batch(ABC, Generic[R]):
    method: str

    def __init__(
        self, link: Link, outbox: Outbox, *, opening: Sequence[bytes] = (), flags: bytes = b""
    ) -> None:
        """Each stream starts with `opening`, and each later request ends with `flags`."""
        self._link, self._outbox, self._opening, self._flags = link, outbox, opening, flags
        self._backoff = link.backoff()
        self._must_open = bool(opening)

    @abstractmethod
    def _unpack(self, response: bytes) -> tuple[Sequence[Any], int | None]:
        """The replies in a response, and the count in its summary."""

    @abstractmethod
    def _read(self, messages: Sequence[Any], first_index: int) -> Iterator[R]: ...

    @abstractmethod
    def _refusal(self, index: int, unfit: Unfit) -> R: ...

    def _opened(self, response: bytes) -> None:
        """Takes the response to `opening`."""
        raise ProtocolError("the worker answers what has not been sent")

    def run(self) -> Replies[R]:
        outbox = self._outbox
        try:
            yield outbox
            while self._must_open or not outbox.is_finished:
                if not (self._must_open or outbox.is_due):
                    self._link.check_open()
                    yield Wait(outbox.bell, _BETWEEN_LOOKS_FOR_CLOSE)
                    continue
                try:
                    yield from self._attempt()
                except Lost as lost:
                    if self._must_open:
                        yield from find_lost_refusal(self._link, self._opening, lost)
                    # A worker may give an idle stream's place away, which is no failure.
                    if self._must_open or outbox.is_due:
                        yield from self._backoff.after(lost)
        finally:
            if not sys.is_finalizing():  # By then, a stopped thread may hold a lock for ever.
                outbox.stop()
        if outbox.error is not None:
            raise outbox.error

    def _attempt(self) -> Replies[R]:
        outbox, go_on = self._outbox, threading.Event()
        requests = self._requests(go_on, outbox.requests(self._flags))
        try:
            with Stream(self._link, self.method, requests, outbox.bell) as stream:
                if self._opening:
                    self._opened((yield from stream.response()))
                    self._must_open = False
                go_on.set()
                start = outbox.settled
                while not outbox.is_finished:
                    if response := (yield from stream.poll(outbox.is_due)):
                        yield self._settle(response, outbox.settled - start)
                if outbox.error is None:
                    yield from self._confirm(stream, outbox.settled - start)
        finally:
            if not sys.is_finalizing():
                outbox.rewind()
                go_on.set()

    def _requests(self, go_on: threading.Event, items: Iterator[bytes]) -> Iterator[bytes]:
        yield from self._opening
        go_on.wait()  # Until the test set is accepted. See `find_lost_refusal`.
        yield from items

    def _settle(self, response: bytes, answered: int) -> Iterator[R]:
        outbox, (messages, _) = self._outbox, self._unpack(response)
        indices = [message.index for message in messages]
        if indices != list(range(answered, answered + len(indices))):
            raise ProtocolError(f"the worker's replies after {outbox.settled} are out of order")
        first = outbox.settled
        outbox.settle(len(indices))
        if indices:
            self._backoff.reset()
        replies, refusals = self._read(messages, first), {}
        while outbox.unfit and outbox.unfit[0][0] < outbox.settled:
            index, unfit = outbox.unfit.popleft()
            refusals[index] = self._refusal(index, unfit)
        if refusals:
            return (refusals.get(index, reply) for index, reply in enumerate(replies, first))
        return replies

    def _confirm(self, stream: Stream, answered: int) -> Steps[None]:
        for extra, total in map(self._unpack, (yield from stream.finish())):
            if extra or total not in (None, answered):
                raise ProtocolError(f"the worker's count is not the {answered} that were sent")


class Evaluation(Batch[Result]):
    method = "Evaluate"

    def _unpack(self, response: bytes) -> tuple[Sequence[Any], int | None]:
        message = parse(EvaluateResponse, response)
        return list(message.results), message.summary.cases if message.HasField("summary") else None

    def _read(self, messages: Sequence[Any], first_index: int) -> Iterator[Result]:
        return map(_replies.result, messages, count(first_index))

    def _refusal(self, index: int, unfit: Unfit) -> Result:
        return Result(index, unfit.id, None, unfit.error)


class Grading(Batch[Report]):
    method = "Grade"
    _digest = ""

    def _opened(self, response: bytes) -> None:
        digest = parse(GradeResponse, response).test_set.digest
        if not digest or self._digest not in ("", digest):
            raise ProtocolError("the workers do not agree on the test set")
        self._digest = digest

    def _unpack(self, response: bytes) -> tuple[Sequence[Any], int | None]:
        message = parse(GradeResponse, response)
        total = message.summary.submissions if message.HasField("summary") else None
        return list(message.reports), total

    def _read(self, messages: Sequence[Any], first_index: int) -> Iterator[Report]:
        return map(_replies.report, messages, count(first_index))

    def _refusal(self, index: int, unfit: Unfit) -> Report:
        return Report(index, unfit.id, self._digest, unfit.error)
